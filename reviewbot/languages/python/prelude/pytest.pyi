class ExceptionInfo[E]:
    value: E

def raises[E](expected: type[E] = ..., *args, **kwargs) -> __ContextManager[ExceptionInfo[E]]: ...
