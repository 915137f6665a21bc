"""Syntax trees, for the few questions that facts cannot answer."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import TYPE_CHECKING, NamedTuple

from reviewbot.queries.answers import SyntaxChange
from reviewbot.queries.workspace import View
from reviewbot.resolve.source import Def, Source

if TYPE_CHECKING:
    from tree_sitter import Node

_LONGEST_TEXT = 120
_MOST_SIBLINGS_ALIGNED = 300


class _Shape(NamedTuple):
    """A node without its comments and layout. Equal shapes have equal numbers."""

    number: int
    node: Node
    parts: list[_Shape]


def root_of(view: View, source: Source) -> Node:
    """Parse a source in this process. That is safe, since a child has parsed it without crashing."""
    return source.language.parse("\n".join(view.lines(source.path)).encode()).root_node


def syntax_changes(base: View, old: list[Def], head: View, new: list[Def]) -> list[SyntaxChange]:
    """Return the smallest nodes that differ."""
    numbers: dict[object, int] = {}
    return list(_between(_shapes(base, old, numbers), _shapes(head, new, numbers)))


def _shapes(view: View, definitions: list[Def], numbers: dict[object, int]) -> list[_Shape]:
    if not definitions:
        return []
    root, layout = root_of(view, definitions[0].source), definitions[0].source.language.layout

    def shape(node: Node) -> _Shape:
        canonical = layout.canonical(node) if layout.canonical and node.is_named else None
        # Text between the children, as around an escape in a string, has no node of its own.
        is_whole = canonical is not None or not node.child_count or "string" in node.type
        children = () if is_whole else node.children
        parts = [shape(child) for child in children if child.type not in layout.ignored and "comment" not in child.type]
        key = node.type, (canonical or node.text) if is_whole else tuple(part.number for part in parts)
        return _Shape(numbers.setdefault(key, len(numbers)), node, parts)

    return [
        shape(node)
        for definition in definitions
        for node in _covering(root, definition.data.start, definition.data.end)
    ]


def _covering(root: Node, start: int, end: int) -> list[Node]:
    """Return the outermost nodes within a span, which may include a decorator beside its definition."""
    node = root.descendant_for_byte_range(start, max(start, min(end, root.end_byte))) or root
    inside = [child for child in node.children if child.start_byte >= start and child.end_byte <= end]
    return (
        [node] if node.start_byte >= start or not inside else [child for child in inside if "comment" not in child.type]
    )


def _between(old: list[_Shape], new: list[_Shape]) -> Iterator[SyntaxChange]:
    is_long = len(new) > _MOST_SIBLINGS_ALIGNED
    matcher = SequenceMatcher(None, [shape.number for shape in old], [shape.number for shape in new], autojunk=is_long)
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if tag != "equal":
            yield from _replaced(old[old_start:old_end], new[new_start:new_end])


def _replaced(old: list[_Shape], new: list[_Shape]) -> Iterator[SyntaxChange]:
    """Compare two runs of nodes, pairing those of the same type."""
    matcher = SequenceMatcher(None, [shape.node.type for shape in old], [shape.node.type for shape in new])
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        before, after = old[old_start:old_end], new[new_start:new_end]
        if len(before) != len(after):
            yield from (_change(shape.node, None) for shape in before)
            yield from (_change(None, shape.node) for shape in after)
            continue
        for was, now in zip(before, after, strict=True):
            if tag == "equal" and was.parts and now.parts:
                yield from _between(was.parts, now.parts)
            elif was.number != now.number:
                yield _change(was.node, now.node)


def _change(old: Node | None, new: Node | None) -> SyntaxChange:
    node = new or old
    assert node
    return SyntaxChange(
        change="replaced" if old and new else "added" if new else "removed",
        node=(node if node.is_named else node.parent or node).type,
        old_line=old.start_point[0] + 1 if old else None,
        new_line=new.start_point[0] + 1 if new else None,
        old=_text(old),
        new=_text(new),
    )


def _text(node: Node | None) -> str:
    text = " ".join((node.text or b"").decode(errors="replace").split()) if node else ""
    return text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…"
