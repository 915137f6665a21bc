"""The filters and tags that Python code gives to Django's and Jinja's templates."""

from tree_sitter import Node

from reviewbot.facts import Key, KeySpace, Site
from reviewbot.frameworks.python import _syntax as syntax
from reviewbot.languages.framework import Effect, Framework
from reviewbot.languages.python.decorators import decorator_nodes, decorator_origin
from reviewbot.languages.python.state import State
from reviewbot.languages.template_keys import FILTERS, LIBRARIES, TAGS

_SPACES = {
    "register.filter": FILTERS,
    "template_filter": FILTERS,
    "app_template_filter": FILTERS,
    "add_template_filter": FILTERS,
    **dict.fromkeys(("register.tag", "register.simple_tag", "register.inclusion_tag"), TAGS),
    "register.simple_block_tag": TAGS,
}


class TemplateLibraries(Framework[State]):
    triggers = (b"Library(", b"@register.", b"template_filter", b".filters[")

    def decorator(self, node: Node) -> Effect | None:
        return Effect.UNCHANGED if self._space(decorator_origin(self.builder, node)) else None

    def function(self, index: int, node: Node) -> None:
        state = self.builder
        for decorator in decorator_nodes(node):
            if space := self._space(decorator_origin(state, decorator)):
                written = self._written_name(decorator)
                name = syntax.pattern(state, written) if written else state.definitions[index].name
                state.provides(Key(space, name), index)

    def call(self, node: Node, name: str, site: Site) -> None:
        """Read `register.filter("name", function)` and `register.filter(function)`."""
        state = self.builder
        if name == "Library" and state.frame is state.module:
            state.provides(Key(LIBRARIES, ""), 0)
        space = self._space(syntax.callee_origin(state, node))
        if space and node.parent and node.parent.type != "decorator":
            written = self._written_name(node) or next(iter(syntax.arguments(state, node)[0]), node)
            self._define(space, state.string(written) or state.text(written).rpartition(".")[2], written, node)

    def string(self, node: Node, text: str) -> None:
        """Read `environment.filters["name"] = function`."""
        item = node.parent
        if item is None or item.type != "subscript" or not self.builder.text(item.children[0]).endswith(".filters"):
            return
        if item.parent and item.parent.child_by_field_name("left") == item:
            self._define(FILTERS, text, node, item.parent)

    def _define(self, space: KeySpace, name: str, at: Node, whole: Node) -> None:
        if name.isidentifier():
            index = self.builder.define_key(name, at, whole)
            self.builder.provides(Key(space, name), index)
            self.builder.adopt_sites(index)

    def _space(self, origin: str) -> KeySpace | None:
        return _SPACES.get(".".join(origin.split(".")[-2:])) or _SPACES.get(origin.rpartition(".")[2])

    def _written_name(self, call: Node) -> Node | None:
        positional, keywords = syntax.arguments(self.builder, call)
        if "name" in keywords or syntax.callee_name(self.builder, call) == "inclusion_tag":
            return keywords.get("name")
        return next((argument for argument in positional if argument.type == "string"), None)
