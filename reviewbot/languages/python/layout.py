"""Which edits to Python code change nothing: docstrings, quotes, commas, parentheses and the spelling of numbers."""

import re
from collections.abc import Callable

from tree_sitter import Node

from reviewbot.languages.language import Layout
from reviewbot.languages.nodes import parts

_ESCAPED = re.compile(rb"\\(.)", re.DOTALL)
_UNESCAPED = {b"'": b"'", b'"': b'"', b"\n": b""}
_MOST_PIECES = 32


def _canonical(node: Node) -> bytes | None:
    spell = _SPELLINGS.get(node.type)
    return spell(node) if spell else None


def _statement(node: Node) -> bytes | None:
    """Drop a statement that is only a string or `...`, which does nothing."""
    only = node.named_child(0) if node.named_child_count == 1 else None
    is_inert = only is not None and (only.type == "ellipsis" or (only.type == "string" and _string([only])))
    return b"" if is_inert else None


def _piece(node: Node) -> bytes | None:
    """Spell adjacent strings as one, in the place of the first."""
    before, after = node.prev_sibling, node.next_sibling
    is_alone = (before is None or not before.is_named) and (after is None or not after.is_named)
    if is_alone or (parent := node.parent) is None or parent.type != "concatenated_string":
        return _string([node])
    if parent.child_count > _MOST_PIECES or (whole := _string(parts(parent))) is None:
        return _string([node])
    return whole if before is None else b""


def _prefix(node: Node) -> bytes:
    return bytes(sorted((node.text or b"").lower().rstrip(b"\"'")))


def _number(node: Node) -> bytes:
    return (node.text or b"").lower().replace(b"_", b"")


def _arguments(node: Node) -> bytes | None:
    """Spell an empty argument list, which tells `f()` from `f`. But `class A():` is `class A:`."""
    if node.named_child_count and parts(node):
        return None
    return b"" if node.parent is not None and node.parent.type == "class_definition" else b"()"


def _short_tuple(node: Node) -> bytes | None:
    """Spell a short tuple, since with commas ignored nothing else tells `(a,)` from `a`."""
    items = parts(node)[node.type == "subscript" :]
    if len(items) > 1 or (items and not any(child.type == "," for child in node.children)):
        return None
    tokens, pending = [b"tuple"], parts(node)[::-1]
    while pending:
        part = pending.pop()
        if part.type == "string" and (text := _string([part])):
            tokens.append(text)
        elif part.child_count:
            pending += reversed(part.children)
        elif part.type != "," and not part.is_extra:
            tokens.append(part.text or b"")
    return b" ".join(tokens)


def _string(strings: list[Node]) -> bytes | None:
    """Return one spelling for a string, however it is quoted or split, or None if it has code inside."""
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


_SPELLINGS: dict[str, Callable[[Node], bytes | None]] = {
    "string": _piece,
    "string_start": _prefix,
    "string_content": lambda node: b"text:" + _unescaped(node.text or b""),
    "expression_statement": _statement,
    "argument_list": _arguments,
    **dict.fromkeys(("integer", "float"), _number),
    **dict.fromkeys(("pass_statement", "string_end"), lambda node: b""),
    **dict.fromkeys(("tuple", "expression_list", "tuple_pattern", "pattern_list", "subscript"), _short_tuple),
}

LAYOUT = Layout(
    ignored=frozenset({",", ";", "(", ")"}),
    transparent=frozenset({"parenthesized_expression", "concatenated_string"}),
    canonical=_canonical,
)
