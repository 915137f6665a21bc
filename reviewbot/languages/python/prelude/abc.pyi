@__closed
class ABC:
    __abstractmethods__: frozenset[str]
    @classmethod
    def register[T](cls, subclass: T) -> T: ...
