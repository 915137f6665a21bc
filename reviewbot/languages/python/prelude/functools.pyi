from typing import Callable

def _same[F](function: F) -> F:
    return function

def cache[F](function: F) -> F:
    return function

def update_wrapper[F](wrapper: F, wrapped, *args, **kwargs) -> F:
    return wrapper

def wraps(wrapped, *args, **kwargs):
    return _same

def lru_cache(maxsize=..., typed=...):
    if callable(maxsize):
        return maxsize
    return _same

def partial[R](function: Callable[..., R], /, *args, **kwargs) -> Callable[..., R]: ...
def reduce(function, items, initial=...): ...
