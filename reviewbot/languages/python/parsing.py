"""Parsing, with repairs for valid code that the grammar rejects."""

import re

import tree_sitter_python
from tree_sitter import Language, Node, Parser, Range, Tree

_TOKEN = re.compile(
    rb'''(?P<string>"""(?:[^\\]|\\.)*?"""|\'\'\'(?:[^\\]|\\.)*?\'\'\'|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')'''
    rb"|(?P<comment>#[^\n]*)"
    rb"|(?P<generic>\b(?:def|class|type)[ \t]+\w+[ \t]*\[)"
    rb"|(?P<open>[(\[{])|(?P<close>[)\]}])|(?P<newline>\n)|(?P<equals>=)|(?P<comma>,)",
    re.DOTALL,
)


_GRAMMAR = Language(tree_sitter_python.language())


def field_id(name: str) -> int:
    """Return a field's ID, by which a child is found much faster than by name."""
    return _GRAMMAR.field_id_for_name(name) or 0


def parse(source: bytes) -> Tree:
    tree = Parser(_GRAMMAR).parse(source)
    if not tree.root_node.has_error:
        return tree
    mended = _parse_mended(source)
    return tree if mended is None or mended.root_node.has_error else mended


def _parse_mended(source: bytes) -> Tree | None:
    """Parse around the defaults of type parameters, and around the line ends inside brackets.

    The grammar knows no `[T = int]`, and takes a short indent inside brackets for the end of a block. What it is not
    shown is left out of the parser's ranges, so every node keeps its place.
    """
    hidden = spans_to_hide(source)
    if not hidden:
        return None
    ranges, start, point = [], 0, (0, 0)
    for hidden_start, hidden_end in (*hidden, (len(source), len(source))):
        end_point = _advance(source, point, start, hidden_start)
        if start < hidden_start:
            ranges.append(Range(point, end_point, start, hidden_start))
        start, point = hidden_end, _advance(source, end_point, hidden_start, hidden_end)
    return parse_ranges(source, ranges)


def parse_ranges(source: bytes, ranges: list[Range]) -> Tree:
    return Parser(_GRAMMAR, included_ranges=ranges).parse(source)


def first_error(source: bytes) -> int | None:
    """Return the position of a syntax error, with no repair tried, or None."""
    node = Parser(_GRAMMAR).parse(source).root_node
    while not node.is_error and (inner := next((child for child in node.children if child.has_error), None)):
        node = inner
    return node.start_byte if node.has_error else None


def _advance(source: bytes, point: tuple[int, int], start: int, end: int) -> tuple[int, int]:
    if lines := source.count(b"\n", start, end):
        return point[0] + lines, end - source.rfind(b"\n", start, end) - 1
    return point[0], point[1] + end - start


def spans_to_hide(source: bytes) -> list[tuple[int, int]]:
    spans = []
    depth, in_type_parameters, default = 0, False, -1
    for token in _TOKEN.finditer(source):
        kind = token.lastgroup
        if default >= 0 and depth == 1 and kind in ("comma", "close"):
            spans.append((default, token.start()))
            default = -1
        if kind in ("open", "generic"):
            in_type_parameters = in_type_parameters if depth else kind == "generic"
            depth += 1
        elif kind == "close":
            depth = max(depth - 1, 0)
        elif default >= 0 or not depth:
            continue
        elif kind == "equals" and in_type_parameters and depth == 1:
            default = token.start()
        elif kind == "comment" or (kind == "newline" and not source.startswith(b"\\", token.start() - 1)):
            spans.append(token.span())
    return spans


def parse_within(source: bytes, *ranges: Range) -> Node | None:
    """Parse the expression inside a string or a comment, keeping the file's own positions."""
    tree = Parser(_GRAMMAR, included_ranges=list(ranges)).parse(source)
    statement = tree.root_node.named_child(0) if tree.root_node.named_child_count == 1 else None
    if statement is None or statement.type != "expression_statement" or tree.root_node.has_error:
        return None
    return statement.named_child(0)
