"""The paths of Django's and Django REST framework's routes. It runs after `django_routes`, and shares its symbols."""

import re

from tree_sitter import Node

from reviewbot.facts import COMPUTED, NONE, PARAMETER, Kind, ModuleRef, Site
from reviewbot.frameworks import _routes as routes
from reviewbot.frameworks.python import _syntax as syntax
from reviewbot.languages.nodes import parts
from reviewbot.languages.python.state import State
from reviewbot.languages.url_keys import REST, SEGMENTS

_ROUTES = frozenset({"path", "re_path", "url"})
_GROUP = re.compile(r"\((?!\?:)(?:[^()]|\([^()]*\))*\)")

_ANY_TEXT = re.compile(r"\((?:\?P<\w+>)?\.([*+])\??\)")


class DjangoUrls(routes.Routing[State]):
    triggers = (b"urlpatterns",)

    def call(self, node: Node, name: str, site: Site) -> None:
        state = self.builder
        if name not in _ROUTES and name != "register":
            return
        positional, origin = self._arguments(node), syntax.callee_origin(state, node)
        if len(positional) < 2:
            return
        if name == "register" and "router" in origin.lower():
            path = _from_regex(self.texts.of(positional[0]))
            symbols = self._symbols(node) or [self._define(path, positional[0], node)]
            self.serve([], path, symbols[0], syntax.receiver(state, site))
            self.serve([], f"{path}/{PARAMETER}", symbols[-1], syntax.receiver(state, site))
        elif name in _ROUTES and origin.startswith("django."):
            (prefix, group), view = self._place(node), positional[1]
            path = _joined(prefix, self._path(node))
            if syntax.callee_name(state, view) == "include":
                for included in syntax.arguments(state, view)[0][:1]:
                    self._include(path, included, group)
            elif not state.text(view).endswith("urls"):
                route = (self._symbols(node) or [self._define(path, positional[0], node)])[0]
                self.serve([], path, route, group)
                if name != "path" and self.texts.of(positional[0]).endswith("/"):  # With no `$`, anything may follow.
                    self.serve([], path + REST, route, group)

    def finish(self) -> None:
        for name, value in syntax.assignments(self.builder, self.builder.root):
            if name == "urlpatterns":
                self._include("", value, NONE)

    def _arguments(self, call: Node) -> list[Node]:
        positional, keywords = syntax.arguments(self.builder, call)
        return [*positional, *(keywords[name] for name in ("route", "view") if name in keywords)]

    def _symbols(self, call: Node) -> list[int]:
        latest = list(enumerate(self.builder.definitions))[-2:]
        return [index for index, found in latest if found.kind is Kind.KEY and found.start == call.start_byte]

    def _define(self, path: str, at: Node, call: Node) -> int:
        index = self.define_route([], path, at, call)
        self.builder.adopt_sites(index)
        return index

    def _path(self, call: Node) -> str:
        text = self.texts.of(next(iter(self._arguments(call)), None))
        return text if syntax.callee_name(self.builder, call) == "path" else _from_regex(text)

    def _place(self, node: Node) -> tuple[str, int]:
        """Return the paths that are written around a pattern, and the variable or file that holds it."""
        state, prefix = self.builder, ""
        while node.parent is not None and not node.type.endswith("assignment"):
            node = node.parent
            if syntax.callee_name(state, node) in _ROUTES:
                prefix = _joined(self._path(node), prefix)
        target = node.child_by_field_name("left")
        if target is None or state.text(target) == "urlpatterns":
            return prefix, NONE
        return prefix, syntax.module_variable(state, state.text(target))

    def _include(self, prefix: str, node: Node, parent: int) -> None:
        state = self.builder
        if node.type in ("tuple", "list", "binary_operator", "list_splat"):
            for part in parts(node)[: 1 if node.type == "tuple" else None]:
                self._include(prefix, part, parent)
        elif dotted := state.string(node):
            self.mount(prefix, state.add(ModuleRef(dotted)), parent)
        elif node.type in ("identifier", "attribute") and state.text(node) != "urlpatterns":
            is_router = state.text(node).lower().endswith(("router.urls", ".urlpatterns"))
            self.mount(prefix, syntax.expression(state, node.children[0] if is_router else node), parent)


def _joined(prefix: str, path: str) -> str:
    """Django puts no slash between the two. A prefix that cannot be read is taken to end with one."""
    return f"{prefix}/{path}" if prefix.endswith(COMPUTED) else prefix + path


def _from_regex(pattern: str) -> str:
    path = _ANY_TEXT.sub(lambda group: REST if group[1] == "*" else SEGMENTS, pattern)
    path = _GROUP.sub(PARAMETER, path).removeprefix("^").removesuffix("$").removesuffix(r"\Z")
    path = re.sub(r"/\?$", "/", path)
    path = re.sub(r"\\([./-])", r"\1", path)
    return re.sub(r"(?:[\\(\[+|]|(?<!\{)[?*]).*", COMPUTED, path)
