"""styled-components and Emotion, whose `styled(Button)` takes the props of `Button`."""

from tree_sitter import Node

from reviewbot.facts import (
    NONE,
    Argument,
    Base,
    Call,
    Defined,
    Expected,
    Kind,
    Parameter,
    ScopeKind,
    Site,
    TypeOf,
    Union,
)
from reviewbot.languages.framework import Framework
from reviewbot.languages.nodes import first_part
from reviewbot.languages.typescript.walker import Walker


class Styled(Framework[Walker]):
    triggers = (b"styled-components", b"@emotion/styled", b"@mui/material/styles")

    def call(self, node: Node, name: str, site: Site) -> int | None:
        """Give the result of styling a component. With `attrs` or `defaultProps` it may need fewer, and is unknown."""
        walker, maker = self.builder, node.child_by_field_name("function")
        if maker is not None and maker.type == "instantiation_expression":
            maker = first_part(maker)
        callee = maker and maker.child_by_field_name("function")
        if not maker or not callee or walker.text(callee) != "styled" or walker.has_default_props:
            return None
        inner = walker.call_sites.get(maker.end_byte)
        wrapped = [argument.value for argument in walker.arguments_of(inner)] if inner else []
        if not wrapped or not walker.spelling(wrapped[0]):
            return None
        props = walker.add(TypeOf(walker.add(Expected(walker.add(Call(wrapped[0], [Argument(NONE)], True)), 0))))
        # With `as` it is another component, whose props are not known.
        options = [self._interface(node, bases=[Base(props)]), self._interface(node, required="as")]
        function = walker.define_at(Kind.FUNCTION, "", node)
        walker.definitions[function].parameters = [Parameter("props", type=walker.add(Union(options)))]
        walker.definitions[function].type = walker.unknown_type
        return walker.add(Defined(function))

    def _interface(self, node: Node, bases: list[Base] | None = None, required: str = "") -> int:
        walker = self.builder
        index = walker.define_at(Kind.INTERFACE, "", node)
        with walker.inside(index, ScopeKind.TYPE) as interface:
            interface.bases = bases or []
            if required:
                walker.bind_definition(walker.define_at(Kind.FIELD, "", node)).name = required
        return walker.add(Defined(index))
