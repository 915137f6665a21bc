"""Says how well a request's path fits a route's. A request whose base is unknown starts with `COMPUTED`."""

import re
from functools import lru_cache

from reviewbot.facts import COMPUTED, PARAMETER, Key
from reviewbot.languages.url_keys import REST

_BASE = r"(?:/(?:api|rest|v\d+))*"
"""What a client's base may add. Any prefix would let `/admin/users` stand in for a lost `/users`."""
_WORD = re.compile(r"\w")
_ANY_PREFIX = re.compile(f"^{_BASE}(?:/{re.escape(COMPUTED)})+")


def distance(used: Key, provided: Key) -> tuple[int, ...] | None:
    """Return how far a request is from a route that serves it, or None. Of several, the nearest answers."""
    found = _distance(used, provided)
    if not found or REST not in provided.name:
        return found
    return (3, -provided.name.count("/"), *found) if _is_spelled(provided) else None


def _distance(used: Key, provided: Key) -> tuple[int, ...] | None:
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
    fits = _pattern(provided.name, ".*").fullmatch(used.name.removeprefix(COMPUTED))
    return bool(fits) and _is_spelled(provided) and _allows(used, provided)


def _is_spelled(route: Key) -> bool:
    """Return whether a route has a word beyond its base. A catch-all with none mostly answers "not found"."""
    return bool(_WORD.search(re.sub(f"^{_BASE}(?=/)", "", route.name)))


def _allows(used: Key, provided: Key) -> bool:
    return not used.variant or not provided.variant or used.variant == provided.variant


@lru_cache(maxsize=4096)
def _pattern(route: str, before: str = "") -> re.Pattern[str]:
    pattern = re.escape(route)
    for hole, fits in ((f"/{REST}", "(?:/.*)?"), (REST, ".*"), (COMPUTED, ".*"), (PARAMETER, "[^/]+")):
        pattern = pattern.replace(re.escape(hole), fits)
    return re.compile(before + pattern)
