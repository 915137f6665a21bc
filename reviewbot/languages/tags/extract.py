"""Facts from the matches of a tags query. docs/languages/adding.md lists the captures."""

from collections import Counter
from collections.abc import Iterator
from typing import Final, NamedTuple

from tree_sitter import Node, Query, QueryCursor, Tree

from reviewbot.facts import NONE, Call, FileFacts, Flag, Kind, Member, Name, Role, ScopeKind, Space
from reviewbot.languages.builder import Builder

KINDS: Final = {
    "definition.class": Kind.CLASS,
    "definition.constant": Kind.VARIABLE,
    "definition.enum": Kind.ENUM,
    "definition.field": Kind.FIELD,
    "definition.function": Kind.FUNCTION,
    "definition.interface": Kind.INTERFACE,
    "definition.macro": Kind.FUNCTION,
    "definition.method": Kind.METHOD,
    "definition.module": Kind.NAMESPACE,
    "definition.type": Kind.CLASS,
    "definition.variable": Kind.VARIABLE,
}
ROLES: Final = {
    "reference.call": Role.CALL,
    "reference.class": Role.CALL,
    "reference.implementation": Role.INHERIT,
    "reference.type": Role.REFERENCE,
    "reference.value": Role.REFERENCE,
}
_TYPES = frozenset({Kind.CLASS, Kind.INTERFACE, Kind.ENUM, Kind.NAMESPACE})
_FUNCTIONS = frozenset({Kind.FUNCTION, Kind.METHOD})
_SPACES = Space.VALUE | Space.TYPE


class _Tag(NamedTuple):
    capture: str
    name: Node
    node: Node
    has_receiver: bool
    owner: Node | None


def extract(tree: Tree, source: bytes, query: Query) -> FileFacts:
    return _Extractor(tree, source).run(query)


def _tags(root: Node, query: Query) -> Iterator[_Tag]:
    """Yield one tag for each name. Of several patterns that capture it, the first in the query wins."""
    taken = set()
    for _, captures in sorted(QueryCursor(query).matches(root), key=lambda match: match[0]):
        capture = next((key for key in captures if key in KINDS or key in ROLES), "")
        for name in captures.get("name", ()):
            if name.start_byte < name.end_byte and name.start_byte not in taken and (capture or "ignore" in captures):
                taken.add(name.start_byte)
                if capture:
                    owner = captures["owner"][0] if "owner" in captures else None
                    yield _Tag(capture, name, captures[capture][0], "receiver" in captures, owner)


def _place(tag: _Tag) -> tuple[int, int, int]:
    """Return a key for source order, with a definition before whatever lies inside it."""
    if tag.capture in KINDS:
        return tag.node.start_byte, -tag.node.end_byte, tag.name.start_byte
    return tag.name.start_byte, 0, 0


def _body(node: Node) -> Node | None:
    body = node.child_by_field_name("body") or node.child_by_field_name("value")
    return body or next((child for child in node.named_children if child.type.endswith("body")), None)


class _Extractor(Builder):
    def run(self, query: Query) -> FileFacts:
        self.definitions[0].flags |= Flag.OPEN
        for tag in sorted(_tags(self.root, query), key=_place):
            self._leave_what_ended(tag)
            if tag.capture in KINDS:
                self._definition(tag)
            else:
                self._reference(tag)
        self._bind_unique_names()
        return self.finish()

    def _leave_what_ended(self, tag: _Tag) -> None:
        """Leave the definitions that end before a tag. Two names of one declaration are siblings."""
        position = _place(tag)[0]
        span = tag.node.byte_range if tag.capture in KINDS else None
        owner = self.definitions[self.owner]
        while self.owner and (owner.end <= position or (owner.start, owner.end) == span):
            self.owner = owner.parent
            owner = self.definitions[self.owner]
        self.scope = owner.scope

    def _definition(self, tag: _Tag) -> None:
        kind = KINDS[tag.capture]
        if self.definitions[self.owner].kind in _TYPES - {Kind.NAMESPACE}:
            kind = {Kind.FUNCTION: Kind.METHOD, Kind.VARIABLE: Kind.FIELD}.get(kind, kind)
        if tag.owner:
            self.owner = self.define(Kind.EXTENSION, tag.owner, tag.node, tag.node)
            self.scope = self.definitions[self.owner].scope = self.new_scope(ScopeKind.TYPE, self.owner)
        self.owner = self.define(kind, tag.name, tag.node, _body(tag.node))
        definition = self.definitions[self.owner]
        definition.name = self._spelling(tag.name)
        if kind in _TYPES:
            definition.flags |= Flag.OPEN
        scope_kind = ScopeKind.FUNCTION if kind in _FUNCTIONS else ScopeKind.BLOCK
        definition.scope = self.new_scope(ScopeKind.TYPE if kind in _TYPES else scope_kind, self.owner)

    def _reference(self, tag: _Tag) -> None:
        role = ROLES[tag.capture]
        if tag.has_receiver:
            target = self.add(Member(NONE, self._spelling(tag.name), _SPACES))
        else:
            target = self.add(Name(self._spelling(tag.name), self.scope, tag.name.start_byte, _SPACES))
        if role is Role.CALL:
            self.site(role, self.add(Call(target)), tag.name, brackets=tag.node.child_by_field_name("arguments"))
        else:
            self.site(role, target, tag.name)

    def _spelling(self, name: Node) -> str:
        """Return a name without the colon of a Ruby symbol, or the quotes around it."""
        written = " ".join(self.text(name).split())
        return written.removeprefix(":").strip("`\"'") or written

    def _bind_unique_names(self) -> None:
        """Bind the names that a scope defines once. Overloads stay unbound, so each becomes a guess."""
        counts = Counter((definition.parent, definition.name) for definition in self.definitions)
        for index, definition in enumerate(self.definitions):
            if index and definition.kind is not Kind.EXTENSION and counts[definition.parent, definition.name] == 1:
                self.scope = self.definitions[definition.parent].scope
                self.bind_definition(index, _SPACES)
