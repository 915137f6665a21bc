"""Finds a name's occurrences in a file's text, and says what the syntax tree makes of each."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, partial
from itertools import accumulate
from typing import TYPE_CHECKING

from reviewbot.queries.syntax import root_of
from reviewbot.queries.workspace import View
from reviewbot.resolve.source import Source

if TYPE_CHECKING:
    from tree_sitter import Node

Position = tuple[int, int]
"""A line from 1, and a column in bytes from 0."""


class Tokens:
    """The occurrences of one name, as a whole word."""

    def __init__(self, view: View, name: str) -> None:
        self.pattern = re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")
        self.root = cache(partial(root_of, view))
        self._view = view
        self._line_starts = cache(lambda path: [0, *accumulate(len(line.encode()) + 1 for line in view.lines(path))])

    def on_lines(self, path: str, first: int, last: int) -> Iterator[Position]:
        for line, text in enumerate(self._view.lines(path)[first - 1 : last], first):
            yield from ((line, len(text[: match.start()].encode())) for match in self.pattern.finditer(text))

    def within(self, source: Source, node: Node) -> list[Position]:
        positions = self.on_lines(source.path, node.start_point[0] + 1, node.end_point[0] + 1)
        return [position for position in positions if node.start_byte <= self.offset(source, position) < node.end_byte]

    def offset(self, source: Source, position: Position) -> int:
        return self._line_starts(source.path)[position[0] - 1] + position[1]

    def node(self, source: Source, position: Position) -> Node:
        root, start = self.root(source), self.offset(source, position)
        return root.descendant_for_byte_range(start, start + 1) or root


def enclosing(node: Node | None, *types: str) -> Node | None:
    """Return the nearest node of one of these types, starting with `node` itself."""
    while node and node.type not in types:
        node = node.parent
    return node


def is_shorthand(node: Node) -> bool:
    """Return whether the name stands for both a key and a variable, as in `{name}`."""
    return "shorthand" in node.type or bool(node.parent and "shorthand" in node.parent.type)


def is_key(node: Node) -> bool:
    """Return whether the name is that of a member or a keyword argument, rather than of a variable."""
    if is_shorthand(node) or node.type in ("property_identifier", "field_identifier"):
        return True
    if node.prev_sibling and node.prev_sibling.type == ".":
        return True
    parent = _outermost_starting_with(node)
    return parent.type in ("keyword_argument", "keyword_pattern", "keyed_element", "element_value_pair") or (
        parent.type == "case_pattern" and any(child.type == "keyword_pattern" for child in parent.children)
    )


def is_keyword_of(name: Node, callee: Node) -> bool:
    """Return whether the name is the keyword of one of the arguments that follow a callee."""
    argument = _outermost_starting_with(name)
    is_keyed = argument.child_count > 1 and argument.children[1].type in ("=", ":")
    call = argument.parent.parent if argument.parent else None
    follows = call is not None and call.start_byte <= callee.start_byte < name.start_byte
    return follows and (is_keyed or "shorthand" in argument.type)


def _outermost_starting_with(node: Node) -> Node:
    while node.parent and node.parent.start_byte == node.start_byte:
        node = node.parent
    return node
