"""Parses a macro's loose tokens a second time, as code, at their true positions."""

from collections.abc import Iterator

import tree_sitter_rust
from tree_sitter import Language, Node, Parser, Range

from reviewbot.languages.rust.nodes import COMMENTS, first_child

GRAMMAR = Language(tree_sitter_rust.language())
TREES = frozenset({"token_tree", "token_repetition"})
_WORDS = frozenset({"identifier", "self", "super", "crate", "metavariable", "primitive_type", "default"})
_NOT_BEFORE_A_USE = frozenset({"fn", "struct", "enum", "trait", "mod", "type", "for", ".", "::", "$", "#", "'"})
_STATEMENT_END = b";"
_ARM_END = b"=>loop{}}"


class Reparser:
    """Shows the parser a part of the file, and then an ending that is kept behind the file's last line."""

    def __init__(self, source: bytes) -> None:
        self._parser = Parser(GRAMMAR)
        self._buffer = bytearray(source)
        self._endings: dict[bytes, Range] = {}
        row = source.count(b"\n")
        for ending in (_STATEMENT_END, _ARM_END):
            row, start = row + 1, len(self._buffer) + 1
            self._buffer += b"\n" + ending
            self._endings[ending] = Range((row, 0), (row, len(ending)), start, len(self._buffer))

    def statements(self, first: Node, last: Node) -> list[Node] | None:
        """Return the statements or items that the tokens from `first` to `last` spell, or None if they are not Rust."""
        root = self._parse(first, last, _STATEMENT_END)
        return None if root.has_error else [node for node in root.named_children if node.type != "empty_statement"]

    def expression(self, first: Node, last: Node) -> Node | None:
        nodes = self.statements(first, last)
        return first_child(nodes[0]) if nodes and len(nodes) == 1 and nodes[0].type == "expression_statement" else None

    def match(self, name: Node, tree: Node) -> Node | None:
        """Parse `matches!(value, pattern if guard)` as the `match` with one arm that it stands for."""
        tokens = inside(tree)
        commas = [index for index, token in enumerate(tokens) if token.type == ","]
        if not commas or commas[0] == len(tokens) - 1:
            return None
        last = tokens[commas[1] - 1] if len(commas) > 1 else tokens[-1]
        start, comma = name.start_byte, tokens[commas[0]].start_byte
        original = self._buffer[start : comma + 1]
        opening = original[: tree.start_byte + 1 - start]
        self._buffer[start : start + len(opening)] = b"match" + bytes(10 if byte == 10 else 32 for byte in opening[5:])
        self._buffer[comma] = ord("{")
        root = self._parse(name, last, _ARM_END)
        self._buffer[start : comma + 1] = original
        statement = first_child(root)
        return None if root.has_error or statement is None else first_child(statement)

    def _parse(self, first: Node, last: Node, ending: bytes) -> Node:
        shown = Range(first.start_point, last.end_point, first.start_byte, last.end_byte)
        self._parser.included_ranges = [shown, self._endings[ending]]
        return self._parser.parse(self._buffer).root_node


def inside(tree: Node) -> list[Node]:
    """Return the tokens between a tree's brackets."""
    return [token for token in tree.children[1:-1] if token.type not in COMMENTS]


def chains(tokens: list[Node], source: bytes) -> Iterator[list[Node]]:
    """Split tokens into the longest runs that look like `a::b(c).d()?`. A tree that is in no run stands alone."""
    index = 0
    while index < len(tokens):
        start, token = index, tokens[index]
        index += 1
        if token.type in _WORDS and not (start and tokens[start - 1].type in _NOT_BEFORE_A_USE):
            while step := _continuation(tokens[index : index + 2], source):
                index += step
            if index > start + 1:
                yield tokens[start:index]
        elif token.type in TREES:
            yield [token]


def _continuation(tokens: list[Node], source: bytes) -> int:
    """Return how many of these tokens go on with a chain."""
    match [token.type for token in tokens]:
        case ["." | "::", word] if word in _WORDS or word in ("await", "integer_literal"):
            return 2
        case ["!", "token_tree"]:
            return 2
        case ["token_tree", *_]:
            return source[tokens[0].start_byte] in b"(["
        case ["?", *_]:
            return 1
    return 0
