"""Next.js's route handlers and API routes, which answer at their file's path."""

from reviewbot.facts import Kind
from reviewbot.frameworks import _routes as routes
from reviewbot.languages.typescript.walker import DEFAULT, Walker
from reviewbot.languages.url_keys import METHODS

_HANDLERS = r"^(?:(?:.*/)?src/|(?:.*?/)??)app/((?:[^/_][^/]*/)*)route\.[jt]sx?$"
"""`src/app` goes before a package that is named `app`. A folder that starts with `_` is private."""
_API_ROUTES = r"(?:^|/)pages/(api/.*?)(?:(?<=/)index)?\.[jt]sx?$"


class NextRoutes(routes.Routing[Walker]):
    triggers = (*(f" {method}".encode() for method in METHODS), b"NextApi", b"(req, res)")

    def finish(self) -> None:
        walker = self.builder
        own = {
            found.name: index
            for index, found in enumerate(walker.definitions)
            if found.parent == 0 and found.kind in (Kind.FUNCTION, Kind.VARIABLE)
        }
        exported = [binding for binding in walker.facts.bindings if binding.scope == walker.facts.exports > 0]
        for name, value in {binding.name: binding.value for binding in exported}.items():
            handler = own.get(walker.spelling(value), own.get(name, 0))
            if name in METHODS:
                self.serve([name], "", handler, file=_HANDLERS)
            elif name == DEFAULT and (b"NextApi" in walker.source or b"(req, res)" in walker.source):
                self.serve([], "", handler, file=_API_ROUTES)
