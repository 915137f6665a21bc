"""Parsing, with repairs for valid Java that the grammar does not know."""

import re
from functools import cache
from typing import Final

import tree_sitter_java
from tree_sitter import Language, Parser, Tree

_UNKNOWN_SYNTAX: Final = tuple(
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        # An annotation on the dots of `String @Nullable ... names`.
        rb"(@[\w.]+)\s*\.\.\.",
        # `final` in a pattern, and the qualifier in `case Shape.Circle(var radius)`.
        rb"\bcase\s+(final)\s",
        rb"[(,]\s*(final)\s",
        rb"\b(?:case|instanceof)\s+((?:\w+\.)+)\w+\(",
        # The later patterns of `case Circle _, Square _`.
        rb"\bcase\s+[\w.]+\s+_((?:\s*,\s*[\w.]+\s+_)+)",
        rb"^(import\s+module\s+[\w.]+;)",
        rb"(\0)",
    )
)
_LATE_CONSTRUCTOR_CALL = re.compile(rb"^[ \t]*(?:this|super)(?=\()", re.MULTILINE)
"""It may follow other statements. In capitals the grammar takes it for the call of a method."""
_LAMBDA_IN_A_CASE = re.compile(rb"(\bcase [\w, ]+->) (\w+) (?=->)")
"""With no error, the grammar takes the label and the lambda's parameter for a lambda of their own."""


def parse(source: bytes) -> Tree:
    parser = Parser(_grammar())
    source = _LAMBDA_IN_A_CASE.sub(rb"\1(\2)", source)
    tree = parser.parse(source)
    if not tree.root_node.has_error:
        return tree
    mended = bytearray(_LATE_CONSTRUCTOR_CALL.sub(lambda match: match[0].upper(), source))
    for pattern in _UNKNOWN_SYNTAX:
        for match in pattern.finditer(source):
            mended[match.start(1) : match.end(1)] = re.sub(rb"[^\n]", b" ", match[1])
    return tree if mended == source else parser.parse(bytes(mended))


@cache
def _grammar() -> Language:
    return Language(tree_sitter_java.language())
