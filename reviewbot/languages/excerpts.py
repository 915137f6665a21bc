"""Parses only the part of a file that a question is about, by blanking the functions and types around it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate
from typing import TYPE_CHECKING

from reviewbot.facts import Definition, Kind
from reviewbot.languages.bodies import Span
from reviewbot.languages.language import Language

if TYPE_CHECKING:
    from tree_sitter import Tree

_HOLDERS = frozenset({Kind.CLASS, Kind.INTERFACE, Kind.EXTENSION, Kind.NAMESPACE})
_BLANKED = _HOLDERS | {Kind.FUNCTION, Kind.METHOD, Kind.CONSTRUCTOR, Kind.PROPERTY}


def spans_beside(definitions: Iterable[Definition], wanted: Iterable[Span]) -> list[Span]:
    """Return the top-level functions and types, and the members of types, that overlap no wanted span."""
    ordered = sorted(wanted)
    starts, ends = [start for start, _ in ordered], [0, *accumulate((end for _, end in ordered), max)]
    entered, found = {0}, []
    for index, definition in enumerate(definitions):
        if definition.kind in _BLANKED and definition.parent in entered:
            if ends[bisect_left(starts, definition.end)] <= definition.start:
                found.append((definition.start, definition.end))
            elif definition.kind in _HOLDERS:
                entered.add(index)
    return found


def parse_without(language: Language, source: bytes, spans: Iterable[Span]) -> tuple[Tree, bytes]:
    """Return a tree and its text, with blanks for the spans that fill their lines, unless that spoils the syntax."""
    text = bytearray(source)
    for start, end in spans:
        before, after = source[source.rfind(b"\n", 0, start) + 1 : start], source[end : end + 1]
        if not before.strip() and not after.strip(b"\n"):
            text[start:end] = b" " * (end - start)
    if text != source and not (tree := language.parse(excerpt := bytes(text))).root_node.has_error:
        return tree, excerpt
    return language.parse(source), source
