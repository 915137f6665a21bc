"""Hashes of each definition's structure, which comments and layout leave alone.

A file is flattened to its tokens, each with the depth at which it joins the token before it. Those depths fix the
tree's shape, so a dedent counts although it keeps the tokens, and they let any span be hashed on its own.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from hashlib import blake2b
from itertools import accumulate
from typing import TYPE_CHECKING

from reviewbot.facts import NONE, FileFacts, Fingerprint, Kind
from reviewbot.languages.language import Layout

if TYPE_CHECKING:
    from tree_sitter import Node, Tree

_Span = tuple[int, int]
_FUNCTIONS = frozenset({Kind.FUNCTION, Kind.METHOD, Kind.CONSTRUCTOR, Kind.PROPERTY})


def fingerprints(tree: Tree, source: bytes, facts: FileFacts, layout: Layout) -> list[Fingerprint]:
    """One for each definition. An unnamed one is part of what holds it, and its own is blank."""
    tokens = _Tokens(tree.root_node, source, layout)
    line_starts = [0, *accumulate(len(line) + 1 for line in source.split(b"\n"))]
    members = _member_spans(facts)
    result = []
    for index, definition in enumerate(facts.definitions):
        if not definition.name:
            result.append(Fingerprint(0, 0))
            continue
        name_start = line_starts[definition.line - 1] + definition.column if index else NONE
        signature = tokens.digest((definition.start, definition.body_start), [], name_start)
        body = tokens.digest((definition.body_start, definition.end), sorted(members[index]), name_start)
        result.append(Fingerprint(signature, body))
    return result


def _member_spans(facts: FileFacts) -> defaultdict[int, list[_Span]]:
    """For each definition, the named ones that change apart from it. What a function defines is part of its body."""
    definitions = facts.definitions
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
    def __init__(self, root: Node, source: bytes, layout: Layout) -> None:
        self.starts: list[int] = []
        self.texts: list[bytes] = []
        self.joins: list[int] = []
        """The depth of the lowest node that holds both a token and the one before it."""
        self._source = source
        self._layout = layout
        self._flatten(root)

    def digest(self, span: _Span, holes: list[_Span], name_start: int) -> int:
        """The hash of the tokens that start in the span and in none of the holes, which are in order."""
        kept: list[int] = []
        position, end = span
        for hole_start, hole_end in [*holes, (end, end)]:
            kept += range(bisect_left(self.starts, position), bisect_left(self.starts, min(hole_start, end)))
            position = max(position, hole_end)
        kept = [index for index in kept if self.starts[index] != name_start]
        joins = [self.joins[index] for index in kept[1:]]
        top = min(joins, default=0)
        shape = repr([join - top for join in joins]).encode()
        digest = blake2b(b"\0".join([shape, *(self.texts[index] for index in kept)]), digest_size=7)
        return int.from_bytes(digest.digest())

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
        """A node's children, and any text between them for which the grammar has no node, as around an escape."""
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
