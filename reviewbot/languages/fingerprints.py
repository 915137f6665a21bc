"""Hashes of each definition's structure, which comments and layout leave alone.

A file is flattened to its tokens, each with the depth at which it joins the token before it. Those depths fix the
tree's shape, so a dedent counts although it keeps the tokens, and they let any span be hashed on its own.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from itertools import accumulate
from typing import TYPE_CHECKING

from msgspec import Struct

from reviewbot.facts import NONE, Definition, Kind
from reviewbot.languages.language import Layout

if TYPE_CHECKING:
    from tree_sitter import Node, Tree

_Span = tuple[int, int]
_FUNCTIONS = frozenset({Kind.FUNCTION, Kind.METHOD, Kind.CONSTRUCTOR, Kind.PROPERTY})


class Fingerprint(Struct, array_like=True, frozen=True, gc=False):
    """Hashes of one definition's structure, blind to comments, layout and, for a type or module, its members."""

    signature: int
    """Without its own name, so that a rename keeps it."""
    body: int


class Extent(Struct, array_like=True, gc=False):
    """The parts of a file that make up one definition."""

    signature: _Span
    body: list[_Span]
    """What lies between its members."""
    name_start: int

    @property
    def span(self) -> _Span:
        return self.signature[0], self.body[-1][1]


def extents(definitions: Sequence[Definition], source: bytes, indexes: Iterable[int]) -> list[Extent]:
    line_starts = [0, *accumulate(len(line) + 1 for line in source.split(b"\n"))]
    members, found = _member_spans(definitions), []
    for index in indexes:
        definition, body = definitions[index], []
        position = definition.body_start
        for start, end in [*sorted(members[index]), (definition.end, definition.end)]:
            body.append((position, min(start, definition.end)))
            position = max(position, end)
        name_start = line_starts[definition.line - 1] + definition.column if index and source else NONE
        found.append(Extent((definition.start, definition.body_start), body, name_start))
    return found


def fingerprints(tree: Tree, source: bytes, wanted: Sequence[Extent], layout: Layout) -> list[Fingerprint]:
    tokens = _Tokens(
        tree.root_node, source, layout, [span for extent in wanted for span in (extent.signature, *extent.body)]
    )
    return [
        Fingerprint(tokens.digest([extent.signature], extent.name_start), tokens.digest(extent.body, extent.name_start))
        for extent in wanted
    ]


def _member_spans(definitions: Sequence[Definition]) -> defaultdict[int, list[_Span]]:
    """Return the spans of each definition's named members. What a function defines is part of its body."""
    spans = defaultdict(list)
    for definition in definitions[1:]:
        if definition.name and definition.kind is not Kind.TYPE_PARAMETER:
            owner = definition.parent
            while owner > 0 and not definitions[owner].name and definitions[owner].kind not in _FUNCTIONS:
                owner = definitions[owner].parent
            if definitions[owner].kind not in _FUNCTIONS:
                spans[owner].append((definition.start, definition.end))
    return spans


class _Tokens:
    """A node that lies outside every wanted span is taken for one token, which leaves the others' depths alone."""

    def __init__(self, root: Node, source: bytes, layout: Layout, wanted: list[_Span]) -> None:
        self.starts: list[int] = []
        self.texts: list[bytes] = []
        self.joins: list[int] = []
        """The depth of the lowest node that holds both a token and the one before it."""
        self._source = source
        self._layout = layout
        spans = sorted(span for span in wanted if span[0] < span[1])
        self._wanted_starts = [start for start, _ in spans]
        self._wanted_until = list(accumulate((end for _, end in spans), max))
        self._flatten(root)

    def digest(self, spans: list[_Span], name_start: int) -> int:
        """Return the hash of the tokens that start in these spans, which are in order."""
        starts = self.starts
        inside = (range(bisect_left(starts, start), bisect_left(starts, end)) for start, end in spans)
        kept = [index for indexes in inside for index in indexes if starts[index] != name_start]
        joins = [self.joins[index] for index in kept[1:]]
        top = min(joins, default=0)
        shape = repr([join - top for join in joins]).encode()
        digest = blake2b(b"\0".join([shape, *(self.texts[index] for index in kept)]), digest_size=7)
        return int.from_bytes(digest.digest())

    def _is_wanted(self, node: Node) -> bool:
        first = bisect_right(self._wanted_until, node.start_byte)
        return first < len(self._wanted_starts) and self._wanted_starts[first] < node.end_byte

    def _flatten(self, root: Node) -> None:
        layout, source = self._layout, self._source
        pending: list[tuple[Node | _Span, int]] = [(root, 0)]
        join = 0
        while pending:
            node, depth = pending.pop()
            join = min(join, depth)
            if isinstance(node, tuple):
                start, text = node[0], source[node[0] : node[1]]
            else:
                kind = node.type
                if kind in layout.ignored or kind.endswith("comment") or (node.is_extra and not node.is_error):
                    continue
                canonical = layout.canonical(node) if layout.canonical and node.is_named else None
                if canonical is None and node.child_count and not self._is_wanted(node):
                    canonical = b"..."
                if canonical is None and node.child_count:
                    if kind in layout.transparent:
                        pending += [(child, depth) for child in reversed(node.named_children)]
                    else:
                        pending += [(part, depth + 1) for part in reversed(self._parts(node))]
                    continue
                start = node.start_byte
                text = source[start : node.end_byte] if canonical is None else canonical
                if not text:
                    continue
                # With quotes ignored, only the node's type tells the string "a" from the name a.
                text = b"%s %s" % (kind.encode() if canonical is None else b"", text)
            self.starts.append(start)
            self.texts.append(text)
            self.joins.append(join)
            join = depth

    def _parts(self, node: Node) -> list[Node | _Span]:
        """Return a node's children, and any text between them that has no node, as around an escape."""
        parts: list[Node | _Span] = []
        position = node.start_byte
        for child in node.children:
            start = child.start_byte
            if (
                start > position
                and not self._source[position:start].isspace()
                and self._says_something(position, start)
            ):
                parts.append((position, start))
            parts.append(child)
            position = child.end_byte
        if position < node.end_byte and self._says_something(position, node.end_byte):
            parts.append((position, node.end_byte))
        return parts

    def _says_something(self, start: int, end: int) -> bool:
        text = self._source[start:end].strip(b" \t\n\r\f\\")
        return bool(text) and text.decode(errors="replace") not in self._layout.ignored
