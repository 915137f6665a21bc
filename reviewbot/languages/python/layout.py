"""Which edits to Python code change nothing: docstrings, quotes, commas, parentheses and the spelling of numbers."""

import re

from tree_sitter import Node

from reviewbot.languages.language import Layout
from reviewbot.languages.python.state import parts

_ESCAPED = re.compile(rb"\\(.)", re.DOTALL)
_UNESCAPED = {b"'": b"'", b'"': b'"', b"\n": b""}
_STRINGS = ("string", "concatenated_string")


def _canonical(node: Node) -> bytes | None:
    kind = node.type
    if kind in _STRINGS:
        return _string(parts(node) if kind == "concatenated_string" else [node])
    if kind == "expression_statement":
        only = node.named_child(0) if node.named_child_count == 1 else None
        is_inert = only is not None and (only.type == "ellipsis" or (only.type == "string" and _string([only])))
        return b"" if is_inert else None
    if kind in ("pass_statement", "line_continuation", "string_start", "string_end"):
        return b""
    if kind in ("integer", "float"):
        return (node.text or b"").lower().replace(b"_", b"")
    if kind == "string_content":
        return b"text:" + _unescaped(node.text or b"")
    if kind == "argument_list" and node.named_child_count == 0:
        return b"" if node.parent is not None and node.parent.type == "class_definition" else None
    return None


def _string(strings: list[Node]) -> bytes | None:
    """One spelling for a string, however it is quoted or split. None for one with code inside."""
    kind, text = b"str:", b""
    for string in strings:
        pieces = string.children
        if not pieces or any(piece.type == "interpolation" for piece in pieces):
            return None
        prefix = (pieces[0].text or b"").lower()
        content = b"".join(piece.text or b"" for piece in pieces[1:-1])
        if b"f" in prefix:
            content = content.replace(b"{{", b"{").replace(b"}}", b"}")
        kind = b"bytes:" if b"b" in prefix else kind
        text += content.replace(b"\\", b"\\\\") if b"r" in prefix else _unescaped(content)
    return kind + text


def _unescaped(content: bytes) -> bytes:
    return _ESCAPED.sub(lambda match: _UNESCAPED.get(match[1], match[0]), content)


LAYOUT = Layout(
    ignored=frozenset({",", ";", "(", ")"}),
    transparent=frozenset({"parenthesized_expression"}),
    canonical=_canonical,
)
