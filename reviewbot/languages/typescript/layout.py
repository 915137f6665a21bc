"""The differences that a formatter makes, which are no change to the code."""

import re

from tree_sitter import Node

from reviewbot.languages.language import Layout

_HOLE = re.compile(rb"[\[,]\s*,")


def _canonical(node: Node) -> bytes | None:
    match node.type:
        case "string":
            content = (node.text or b"")[1:-1].replace(b"\\'", b"'").replace(b'\\"', b'"')
            return b'"' + content + b'"'
        case "number":
            return (node.text or b"").lower()
        case "jsx_text":
            return b" ".join((node.text or b"").split())
        case "jsx_expression" if (node.text or b"") in (b"{' '}", b'{" "}') or _is_only_comments(node):
            return b""
        case "arguments" if _is_only_comments(node):
            return b"()"
        case "array_pattern" if _HOLE.search(node.text or b""):
            return b"".join((node.text or b"").split())
        case "empty_statement":
            return b""
    return None


def _is_only_comments(node: Node) -> bool:
    return all(child.is_extra for child in node.named_children)


# A formatter puts `|` before a union's first option. No other operator is left out, so `a | b` stays distinct.
LAYOUT = Layout(
    ignored=frozenset({",", ";", "(", ")", "|"}),
    transparent=frozenset({"parenthesized_expression", "parenthesized_type"}),
    canonical=_canonical,
)
