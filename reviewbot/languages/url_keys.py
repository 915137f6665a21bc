"""The sort of key that joins a request to the route that serves it, in any two languages."""

import re
from typing import Final

from reviewbot.facts import PARAMETER, KeySpace

TYPED_RESPONSES: Final = "fastapi"
"""Only a repository with this word has routes whose response has a known type."""
REST: Final = "{*}"
"""In a route, any number of segments, or none."""
SEGMENTS: Final = f"{PARAMETER}/{REST}"
"""In a route, one segment or more."""
NUMBER: Final = "{#}"
UUID: Final = "{-}"
"""In a route, parameters that take only such values."""
END: Final = "{$}"
"""It ends a route for which a trailing slash matters."""
METHODS: Final = ("GET", "POST", "PUT", "PATCH", "DELETE")
ROUTES: Final = KeySpace(
    "route",
    (TYPED_RESPONSES, "flask", "def route", "def router", "def app get", "def app post", "include_router",
     "register_blueprint", "urlpatterns", "express", "koa", "req res", "_req res", "router ctx", "NextApiRequest",
     *(f"export {method}" for method in METHODS), "springframework bind", "http HandleFunc", "http Handle",
     "rest_framework action", "rest_framework viewsets"),
    separator="/",
    doubt="a proxy or another server may answer it",
    is_url=True,
)  # fmt: skip


def normal_path(path: str) -> str:
    """Return a path with one slash before each segment, and none after the last."""
    return "/" + "/".join(filter(None, path.split("/")))


def requested_path(path: str) -> str:
    """Return the normal form of a request's path, which keeps its trailing slash."""
    return normal_path(path).rstrip("/") + "/" * path.endswith("/")


def parameters(route: str) -> int:
    return sum(map(route.count, (PARAMETER, NUMBER, UUID)))


def path_of_file(path: str, pattern: str) -> str | None:
    """Return the route of a file that fits a pattern. `[id]` is a parameter; `(group)` and `@slot` are left out."""
    if not (match := re.search(pattern, path)):
        return None
    route = re.sub(r"(?<![^/])(?:\([^/]*\)|@[^/]*)(?=/)", "", match[1])
    route = re.sub(r"\[\.\.\.[\w-]+\]", SEGMENTS, re.sub(r"\[\[\.\.\.[\w-]+\]\]", REST, route))
    return re.sub(r"\[[\w-]+\]", PARAMETER, route)
