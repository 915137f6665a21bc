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
