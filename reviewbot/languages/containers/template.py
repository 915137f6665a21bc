"""Lowers the expressions in markup. Each is parsed where it stands, and walked like the file's other code."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from tree_sitter import Node, Range

from reviewbot.facts import (
    NONE,
    Argument,
    Base,
    Binder,
    Call,
    Defined,
    Expected,
    Kind,
    Member,
    Name,
    Otherwise,
    Relation,
    Role,
    ScopeKind,
    Site,
    Space,
    Use,
)
from reviewbot.languages.containers.markup import Span
from reviewbot.languages.nodes import first_part, parts
from reviewbot.languages.typescript.narrowing import narrow
from reviewbot.languages.typescript.parsing import typescript_parser
from reviewbot.languages.typescript.patterns import bind_pattern
from reviewbot.languages.typescript.walker import Walker

_ENTITY = re.compile(rb"&(amp|lt|gt|quot|apos|#39|#34);")
_ENTITIES = {b"amp": b"&", b"lt": b"<", b"gt": b">"}
_ONLY_COMMENTS = re.compile(rb"(?:\s|//[^\n]*+|/\*(?:[^*]|\*(?!/))*+\*/)*+")


class Prop(NamedTuple):
    name: str
    value: int = NONE
    at: Span | None = None
    """Where it is named, if it is."""


class Template:
    def __init__(self, walker: Walker) -> None:
        self.walker = walker
        self.source = walker.source
        self.errors: list[int] = []
        """The lines of the expressions that do not parse."""
        self._parser = typescript_parser()
        self._first_site = len(walker.facts.sites)

    def finish(self) -> None:
        for site in self.walker.facts.sites[self._first_site :]:
            site.in_template = True

    def text(self, span: Span) -> str:
        return self.source[span[0] : span[1]].decode(errors="replace")

    def code(self, span: Span) -> bytes:
        """Return the text to parse for a span, which must be as long."""
        return self.source[span[0] : span[1]]

    # ---- Expressions

    def value(self, span: Span | None, use: Use = Use.OTHER) -> int:
        return self.walker.visit(self.expression(span), use)

    def expression(self, span: Span | None) -> Node | None:
        return first_part(first_part(self._statement(span, b"(", b")")))

    def condition(self, span: Span | None, until: int) -> int:
        """Lower a test that holds up to a position."""
        node = self.expression(span)
        value = self.walker.test(node)
        if node is not None:
            narrow(self.walker, node, True, node.end_byte, until)
        return value

    def handler(self, span: Span | None) -> None:
        """Lower what an event runs: one expression, or statements."""
        self.walker.visit(self._statement(span, b"(", b")", may_fail=True) or self._statement(span, b"{", b"}"))

    def bind(self, span: Span | None, values: Sequence[int] = ()) -> None:
        """Bind a list of parameters, such as `{ id }, index`, in the current scope."""
        function = first_part(self._statement(span, b"(", b")=>0"))
        for index, parameter in enumerate(parts(function and function.child_by_field_name("parameters"))):
            declared = self.walker.type(parameter.child_by_field_name("type"))
            value = values[index] if index < len(values) else NONE
            self.walker.visit(parameter.child_by_field_name("value"))
            pattern = parameter.child_by_field_name("pattern")
            bind_pattern(self.walker, pattern, value if declared == NONE else self.walker.instance(declared))

    def name(self, name: str, position: int) -> int:
        """Return a plain or dotted name that has no node, with a site for each part but the last."""
        walker, (first, *members) = self.walker, name.split(".")
        named, length = walker.add(Name(first, walker.scope, position)), len(first.encode())
        for member in members:
            walker.site_at(Role.REFERENCE, named, (position, position + length))
            named, position, length = walker.member(named, member), position + length + 1, len(member.encode())
        return named

    def _statement(self, span: Span | None, opening: bytes, closing: bytes, *, may_fail: bool = False) -> Node | None:
        """Parse a span between brackets, which the parser is shown in place of the bytes around it."""
        if span is None or _ONLY_COMMENTS.fullmatch(self.source, *span):
            return None
        start, text = span[0], opening + self.code(span) + b"\n" + closing
        points = [(line - 1, column) for line, column in map(self.walker.point, (start - 1, start))]
        last = points[1][0] + text.count(b"\n"), len(closing)
        self._parser.included_ranges = [
            Range(points[0], points[1], start - 1, start),
            Range(points[1], last, start, start - 1 + len(text)),
        ]
        root = self._parser.parse(lambda offset, _: text[offset - start + 1 :]).root_node
        if root.has_error or len(parts(root)) != 1:
            self.errors += [] if may_fail else [points[1][0] + 1]
            return None
        return first_part(root)

    # ---- Components

    def component(self, callee: int, at: Span, props: Sequence[Prop], spreads: Sequence[int]) -> None:
        """Call a component with its props. One that it does not declare is no error, and no value's type is checked."""
        walker = self.walker
        given = [plain_object(walker, at, props), *spreads]
        call = walker.add(Call(callee, [Argument(plain_object(walker, at, (), given))], fields=True))
        walker.site_at(Role.CALL, call, at)
        self.refer_to_props(walker.add(Expected(call, 0)), props)

    def refer_to_props(self, declared: int, props: Sequence[Prop]) -> None:
        """Make each written prop a use of its declaration, if it has one."""
        if written := [(prop.name, prop.at) for prop in props if prop.at]:
            unknown = self.walker.literal("__Element")
            holder = plain_object(
                self.walker, written[0][1], (), [self.walker.add(Otherwise(declared, unknown)), unknown]
            )
            for name, at in written:
                self.walker.site_at(Role.REFERENCE, self.walker.member(holder, name), at).sees_private = True

    # ---- Names that the markup gives a meaning of its own

    @contextmanager
    def free_names(self, rewrite: Callable[[int, Name, list[Site]], None]) -> Iterator[None]:
        """Afterwards, pass each name that the lowered markup uses and does not bind, with the sites that spell it."""
        facts = self.walker.facts
        expressions, sites, bindings = len(facts.expressions), len(facts.sites), len(facts.bindings)
        outer = self.walker.scope
        with self.walker.block():
            yield
        bound = {(new.scope, new.name) for new in facts.bindings[bindings:] if new.binder is not Binder.NARROWING}
        by_name = sites_by_subject(self.walker, facts.sites[sites:])
        for index, name in enumerate(facts.expressions[expressions:], expressions):
            if type(name) is Name and name.scope > outer and name.space == Space.VALUE:
                scope = name.scope
                while scope > outer and (scope, name.name) not in bound:
                    scope = facts.scopes[scope].parent
                if scope <= outer:
                    rewrite(index, name, by_name.get(index, []))


def sites_by_subject(walker: Walker, sites: Sequence[Site]) -> dict[int, list[Site]]:
    found: dict[int, list[Site]] = {}
    for site in sites:
        written = walker.expressions[site.expression] if site.expression != NONE else None
        found.setdefault(written.callee if type(written) is Call else site.expression, []).append(site)
    return found


def plain_object(walker: Walker, at: Span, props: Sequence[Prop], spreads: Sequence[int] = ()) -> int:
    index = walker.define_at(Kind.OBJECT, "", at)
    definition = walker.definitions[index]
    definition.scope = walker.new_scope(ScopeKind.TYPE, index)
    definition.bases = [Base(spread, Relation.DELEGATES) for spread in spreads]
    for prop in props:
        walker.bind(prop.name, Binder.VARIABLE, value=prop.value).scope = definition.scope
    return walker.add(Defined(index))


def without_entities(code: bytes) -> bytes:
    """Return an attribute's text as HTML reads it, padded to its length."""
    code = code.replace(b"&amp;&amp;", b"&&".ljust(10))
    return _ENTITY.sub(lambda entity: _ENTITIES.get(entity[1], b'"').rjust(len(entity[0])), code)


def member_of(walker: Walker, owner: int, name: str) -> int:
    """Return a member that the value may lack, in which case it is the value itself."""
    return walker.add(Otherwise(walker.add(Member(owner, name)), owner))
