"""Says how well a request's path fits a route's. A request whose base is unknown starts with `COMPUTED`."""

import re
from functools import lru_cache

from reviewbot.facts import COMPUTED, PARAMETER, Key

_BASE = r"(?:/(?:api|rest|v\d+))*"
"""What a client's base may add. Any prefix would let `/admin/users` stand in for a lost `/users`."""
_WORD = re.compile(r"\w")
_ANY_PREFIX = re.compile(f"^{_BASE}(?:/{re.escape(COMPUTED)})+")


def distance(used: Key, provided: Key) -> tuple[int, ...] | None:
    """Return how far a request is from a route that serves it, or None. Of several, the nearest answers."""
    route, is_prefix_unknown = _ANY_PREFIX.subn("", provided.name)
    if not _allows(used, provided) or COMPUTED in route or not _WORD.search(route):
        return None
    path = used.name.removeprefix(COMPUTED)
    if is_prefix_unknown:
        is_served = _pattern(route, ".*").fullmatch(path)
        return (2, -route.count("/"), route.count(PARAMETER)) if is_served else None
    if _pattern(route).fullmatch(path):
        return 0, route.count(PARAMETER)
    below_base = re.sub(f"^{_BASE}(?=/)", "", route)
    bases = route.removesuffix(below_base).split("/")[1:] if path != used.name else []
    for kept in range(len(bases)):
        if _pattern("".join(f"/{step}" for step in bases[len(bases) - kept :]) + below_base).fullmatch(path):
            return 1, route.count(PARAMETER), len(bases) - kept
    return None


def may_serve(used: Key, provided: Key) -> bool:
    """Return whether a route would serve a request, given a mount or a part of its path that cannot be read."""
    spelled = _WORD.search(re.sub(f"^{_BASE}(?=/)", "", provided.name))  # A catch-all mostly answers "not found".
    fits = _pattern(provided.name, ".*").fullmatch(used.name.removeprefix(COMPUTED))
    return bool(spelled and fits) and _allows(used, provided)


def _allows(used: Key, provided: Key) -> bool:
    return not used.variant or not provided.variant or used.variant == provided.variant


@lru_cache(maxsize=4096)
def _pattern(route: str, before: str = "") -> re.Pattern[str]:
    return re.compile(
        before + re.escape(route).replace(re.escape(PARAMETER), "[^/]+").replace(re.escape(COMPUTED), ".*")
    )
