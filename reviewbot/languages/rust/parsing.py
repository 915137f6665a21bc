"""Parsing, with repairs for the valid code that the grammar rejects. A repair keeps every byte in its place."""

import re
from collections.abc import Iterator

from tree_sitter import Node, Parser, Tree

from reviewbot.languages.repairs import Edits, blank, parse_with_repairs
from reviewbot.languages.rust.tokens import GRAMMAR

_PRIMITIVE_MACRO = re.compile(rb"\b(?:try|str|bool|char|[iuf](?:\d+|size))(?=!\s*[(\[{])")
_UNKNOWN_SYNTAX = [
    re.compile(pattern)
    for pattern in (
        rb"\b(safe)\s+(?:fn|static)\b",
        rb"\b(unsafe)\s+static\b",
        rb"\b(for<[\w\s',]*>)\s*(?:move\s*)?\|",  # A closure's lifetimes.
        rb"\bdyn\s+('\w+\s*\+)",
        rb"\bstruct\s+\w+(?:<[^;{}()]*>)?\s+(where\b[^;{}]*);",
        rb"\bconst\s+\w+\s*:\s*i\w+\s*=\s*(-)\d+\s*[,>]",
        rb"::<\s*(-)\d",
        rb"\b(pub(?:\([\w ]+\))?)\s+type\s+\w+\s*;",  # A type in an `extern` block.
    )
]
_UNIT_BOUND = re.compile(rb"(?:\bwhere|,)\s*(\(\)):\s")
_ATTRIBUTE_START = re.compile(rb"\s*(#\[)")
_BRACKET_OR_TEXT = re.compile(rb"""(?s)r(#*)".*?"\1|"(?:\\.|[^\\"])*"|'\\?.'|//[^\n]*|[\[\]]""")
_ITEM_START = re.compile(rb"\s*(?:///|(?:pub|const|enum|extern|fn|impl|mod|static|struct|trait|type|use|async fn)\b)")


def parse(source: bytes) -> Tree:
    repairs = _rename_macros, _hide_attributes, _hide_unknown_syntax, _replace_stray_tokens
    return parse_with_repairs(Parser(GRAMMAR), source, repairs)


def _rename_macros(source: bytes, tree: Tree) -> Edits:
    """Put in capitals a macro that is named `try` or like a primitive."""
    for name in _PRIMITIVE_MACRO.finditer(source):
        yield name.start(), name[0].upper()


def _hide_attributes(source: bytes, tree: Tree) -> Edits:
    """Hide attributes where the grammar takes none, as in patterns and expressions, or just one, as on a parameter."""
    position = 0
    while (position := source.find(b"#[", position)) >= 0:
        run = list(_attributes_from(source, position))
        position = run[-1][1] if run else position + 1
        if _ITEM_START.match(source, position) or not any(_is_rejected(tree, start) for start, _ in run):
            continue
        if len(run) > 1:
            # A `cfg` makes its parameter optional, so that is the one to keep.
            run.remove(next((span for span in run if source.startswith(b"#[cfg(", span[0])), run[0]))
        yield from ((start, blank(source[start:end])) for start, end in run)


def _attributes_from(source: bytes, position: int) -> Iterator[tuple[int, int]]:
    """Yield the span of each attribute in a row."""
    while opening := _ATTRIBUTE_START.match(source, position):
        depth = 0
        for token in _BRACKET_OR_TEXT.finditer(source, opening.start(1), opening.end() + 4000):
            depth += (token[0] == b"[") - (token[0] == b"]")
            if not depth:
                position = token.end()
                yield opening.start(1), position
                break
        else:
            return


def _is_rejected(tree: Tree, position: int) -> bool:
    """Return whether the parser stumbled at the attribute that starts at a position."""
    near = _around(tree, position)[:2]
    if near and near[-1].type == "attribute_item":
        near += filter(None, (near[-1].parent, near[-1].prev_sibling, near[-1].next_sibling))
    return any(node.is_error for node in near) and near[0].type in ("#", "ERROR")


def _around(tree: Tree, position: int) -> list[Node]:
    """Return the token at a position and the nodes that hold it, innermost first."""
    nodes, node = [], tree.root_node.descendant_for_byte_range(position, position + 1)
    while node is not None:
        nodes.append(node)
        node = node.parent
    return nodes


def _hide_unknown_syntax(source: bytes, tree: Tree) -> Edits:
    for pattern in _UNKNOWN_SYNTAX:
        for match in pattern.finditer(source):
            yield match.start(1), blank(match[1])
    for match in _UNIT_BOUND.finditer(source):
        yield match.start(1), b"u8"


def _replace_stray_tokens(source: bytes, tree: Tree) -> Edits:
    """Replace a `~` or a lone `$` among a macro's tokens by a sign that the grammar knows."""
    for match in re.finditer(rb"~|\$(?![\w(])", source):
        around = _around(tree, match.start())
        is_in_macro = any(node.type.startswith(("token_", "macro_")) for node in around)
        if is_in_macro and not around[0].type.endswith(("comment", "content", "literal")):
            yield match.start(), b"^"
