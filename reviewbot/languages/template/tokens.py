"""Splits a template into its tags, and each tag into tokens."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TAG = re.compile(rb"\{\{|\{%|\{#")
_CLOSERS = {b"{{": b"}}", b"{%": b"%}", b"{#": b"#}"}
_TOKEN = re.compile(rb""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\w\x80-\xff]+|[=!<>]=|\S""", re.DOTALL)
_UNREAD_BLOCKS = frozenset({"comment", "verbatim", "raw"})


class Token(NamedTuple):
    text: str
    start: int
    end: int

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end

    @property
    def string(self) -> str | None:
        """Return the text between its quotes, if it has any."""
        return self.text[1:-1] if len(self.text) > 1 and self.text[0] in "'\"" else None


class Tag(NamedTuple):
    name: Token | None
    """None for `{{ value }}`."""
    tokens: list[Token]


def tags(source: bytes) -> Iterator[Tag]:
    """Yield the tags that the engine runs: none from a comment or a verbatim block."""
    position, awaited = 0, ""
    unclosed = set()
    while opening := _TAG.search(source, position):
        end = -1 if opening[0] in unclosed else source.find(_CLOSERS[opening[0]], opening.end())
        if end < 0:
            unclosed.add(opening[0])
        position = opening.end()
        if end < 0 or (awaited and opening[0] != b"{%"):
            continue
        position = end + 2
        start = opening.end() + (source[opening.end()] in b"-+")
        found = () if opening[0] == b"{#" else _TOKEN.finditer(source, start, end)
        tokens = [Token(match[0].decode(errors="replace"), *match.span()) for match in found]
        if not tokens:
            continue
        if awaited:
            awaited = "" if tokens[0].text == awaited else awaited
        elif opening[0] == b"{{":
            yield Tag(None, tokens)
        elif tokens[0].text in _UNREAD_BLOCKS:
            awaited = f"end{tokens[0].text}"
        else:
            yield Tag(tokens[0], tokens[1:])
