"""A definition's body as a small tree that no language owns, so that two versions can be compared.

Each language states its node types in a `BodySyntax`. A node that it does not list keeps its type, tokens and children,
so an unknown construct can only make two bodies differ.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from typing import TYPE_CHECKING, Final

from msgspec import Struct

if TYPE_CHECKING:
    from tree_sitter import Node, Tree

Span = tuple[int, int]
_DEEPEST = 60
"""Below this a node is one token, so that code which walks the tree can recurse freely."""
_KEYWORDS = {"True": "true", "False": "false", "None": "null", "nil": "null"} | {
    word: word for word in ("true", "false", "null", "undefined")
}
_NUMBER = re.compile(r"-?\d[\d_]*(\.\d+)?")
_STRING = re.compile(r"""[ru]?(["'`])((?:(?!\1|\$\{)[^\\]|\\.)*)\1""")
_PUNCTUATION = frozenset(",;(){}\n\0")


class Shape(IntEnum):
    OTHER = auto()
    """`text` is the grammar's type."""
    TOKEN = auto()
    """An operator or keyword, or the name of a member or key."""
    NAME = auto()
    CONSTANT = auto()
    """`text` is as `constant_of` spells it."""
    BLOCK = auto()
    IF = auto()
    """A condition and two branches, as a statement or an expression."""
    SWITCH = auto()
    """The subject, and then each `CASE`."""
    CASE = auto()
    """A `SEQUENCE` of labels, empty for the default, and a body. `text` is `FALLS` if it may run on into the next."""
    LOOP = auto()
    BREAK = auto()
    RETURN = auto()
    RAISE = auto()
    ASSIGN = auto()
    """A target and a value."""
    UPDATE = auto()
    """Any other write, such as `+=`. Its first part is the target."""
    CALL = auto()
    """The callee, and then each argument."""
    MEMBER = auto()
    """An owner and a `TOKEN`."""
    INDEX = auto()
    NOT = auto()
    BINARY = auto()
    """Two operands. `text` is the operator."""
    PAIR = auto()
    """A key, keyword or attribute, and its value."""
    MAPPING = auto()
    SEQUENCE = auto()
    FUNCTION = auto()
    MARKUP = auto()


FALLS: Final = "falls"


@dataclass(frozen=True, slots=True)
class Part:
    """A piece of a body. Two that are written alike are equal, wherever they stand."""

    shape: Shape
    text: str = ""
    parts: tuple[Part, ...] = ()
    start: int = field(default=0, compare=False)
    end: int = field(default=0, compare=False)

    @property
    def statements(self) -> tuple[Part, ...]:
        return self.parts if self.shape is Shape.BLOCK else (self,)

    def walk(self, *, into_functions: bool = True) -> Iterator[Part]:
        """Yield this part and all within it, in the order of the text."""
        pending = [self]
        while pending:
            yield (part := pending.pop())
            if into_functions or part.shape is not Shape.FUNCTION:
                pending += reversed(part.parts)

    def holding(self, parts: Sequence[Part]) -> Part:
        """Return the same construct around other parts."""
        return (
            block(parts) if self.shape is Shape.BLOCK else Part(self.shape, self.text, (*parts,), self.start, self.end)
        )


EMPTY: Final = Part(Shape.BLOCK)


class BodySyntax(Struct, frozen=True, kw_only=True):
    """What one grammar calls each construct."""

    shapes: Mapping[str, Shape]
    operands: Mapping[str, tuple[str | int, ...]] = {}
    """For a node whose parts are not just its named children: each one's field, or its place among those."""
    transparent: frozenset[str] = frozenset()
    """Nodes that stand for their operands: parentheses, casts, lists of arguments or of labels."""
    dropped: frozenset[str] = frozenset()
    """Nodes that do nothing at run time, such as types."""
    declarations: frozenset[str] = frozenset()
    """Nodes whose `type` field only declares what follows it."""
    labels: frozenset[str] = frozenset()
    """The fields and node types that hold a `CASE`'s labels."""
    falling: frozenset[str] = frozenset()
    """The types of a case that runs on into the next, or of a last statement that makes it do so."""
    shorthands: frozenset[str] = frozenset()
    """Nodes that are both a key and the name of its value."""
    tail_is_result: bool = False
    """A block's last expression is its value."""
    equality_methods: frozenset[str] = frozenset()
    mapping_calls: frozenset[str] = frozenset()
    """The functions that make a mapping from keys and values in turn."""
    key_methods: frozenset[str] = frozenset()
    """The methods that read a mapping's key."""
    absent_key_fails: bool = False
    """Indexing a mapping by a key that it lacks raises."""
    sizing_functions: frozenset[str] = frozenset()
    """The built-in functions that take a list and refuse a generator."""


def shapes_of(**types: str) -> dict[str, Shape]:
    """Make a table from each shape's name, in lower case with an optional `_`, to its node types."""
    return {kind: Shape[name.rstrip("_").upper()] for name, kinds in types.items() for kind in kinds.split()}


def constant_of(text: str) -> str | None:
    """Return one spelling for a literal of any language, or None if the text is no plain literal."""
    if string := _STRING.fullmatch(text):
        return f'"{string[2]}'
    return text.replace("_", "") if _NUMBER.fullmatch(text) else _KEYWORDS.get(text)


def block(parts: Sequence[Part]) -> Part:
    """Return statements as one part, with no block directly in another."""
    flat = [statement for part in parts for statement in part.statements]
    if len(flat) < 2:
        return flat[0] if flat else EMPTY
    return Part(Shape.BLOCK, "", tuple(flat), flat[0].start, flat[-1].end)


def bodies(tree: Tree, source: bytes, spans: Sequence[Span], syntax: BodySyntax) -> list[Part]:
    """Return the code in each span. Where that is an expression, as a variable's value is, it is a `RETURN`."""
    lowering, found = _Lowering(source, syntax), []
    for start, end in spans:
        nodes = list(_nodes_within(tree.root_node, start, end))
        body = block([lowering.part(node, 0) for node in nodes])
        is_value = not any(syntax.shapes.get(node.type) is Shape.BLOCK for node in nodes)
        found.append(lowering.returning(body) if is_value or syntax.tail_is_result else body)
    return found


def _nodes_within(root: Node, start: int, end: int) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if start <= node.start_byte and node.end_byte <= end and node is not root:
            yield node
        elif node.start_byte < end and start < node.end_byte:
            pending += reversed(node.named_children)


class _Lowering:
    def __init__(self, source: bytes, syntax: BodySyntax) -> None:
        self._source = source
        self._syntax = syntax

    def part(self, node: Node | None, depth: int) -> Part:
        syntax = self._syntax
        if node is None or _is_comment(node) or node.type in syntax.dropped:
            return EMPTY
        shape, span = syntax.shapes.get(node.type, Shape.OTHER), (node.start_byte, node.end_byte)
        if depth > _DEEPEST:
            return Part(Shape.TOKEN, " ".join(self._text(*span).split()), (), *span)
        if node.type in syntax.shorthands:
            name = self._text(*span)
            return Part(Shape.PAIR, "", (Part(Shape.TOKEN, name, (), *span), Part(Shape.NAME, name, (), *span)), *span)
        if shape in (Shape.CONSTANT, Shape.NAME, Shape.NOT):
            if (constant := constant_of(text := self._text(*span))) is not None:
                return Part(Shape.CONSTANT, constant, (), *span)
            if shape is Shape.NAME:
                return Part(shape, text, (), *span)
            shape = shape if shape is Shape.NOT else Shape.OTHER
        if node.type in syntax.transparent:
            if not (items := self._operands(node, depth)):
                return EMPTY
            return items[0] if len(items) == 1 else Part(Shape.SEQUENCE, "", tuple(items), *span)
        built = self._built(node, shape, depth)
        return built if shape is Shape.BLOCK or built.end else replace(built, start=span[0], end=span[1])

    def returning(self, part: Part) -> Part:
        """Return code with its last expression, in each branch, made a `RETURN`."""
        parts = part.parts
        match part.shape:
            case Shape.BLOCK | Shape.CASE:
                return part.holding([*parts[:-1], *map(self.returning, parts[-1:])])
            case Shape.IF | Shape.SWITCH if self._syntax.tail_is_result:
                return part.holding([parts[0], *map(self.returning, parts[1:])])
            case Shape.RETURN | Shape.RAISE | Shape.LOOP | Shape.ASSIGN | Shape.UPDATE if self._syntax.tail_is_result:
                return part
        is_statement = self._syntax.tail_is_result and self._source[part.end : part.end + 1] == b";"
        return part if is_statement else Part(Shape.RETURN, "", (part,), part.start, part.end)

    def _built(self, node: Node, shape: Shape, depth: int) -> Part:
        match shape:
            case Shape.BLOCK:
                statements = self._operands(node, depth)
                return block([part for part in statements if self._syntax.tail_is_result or not _is_lone_string(part)])
            case Shape.IF:
                return self._if(node, [], depth)
            case Shape.SWITCH:
                return self._switch(node, depth)
            case Shape.CALL:
                return self._call(node, depth)
            case Shape.BINARY if len(operands := self._operands(node, depth)) == 2:
                operator = " ".join(child.type for child in node.children if not child.is_named)
                return Part(shape, operator, tuple(operands))
            case Shape.NOT if node.children[0].type in ("!", "not"):
                return Part(shape, "", tuple(self._operands(node, depth)))
            case Shape.ASSIGN if (written := node.child_by_field_name("operator")) and written.type != "=":
                shape = Shape.UPDATE
            case Shape.ASSIGN if not node.child_by_field_name("alternative"):
                operands = [self.part(child, depth + 1) for child in self._children(node)]
                return EMPTY if operands[1] == EMPTY else Part(shape, "", tuple(operands))
            case Shape.MEMBER | Shape.PAIR if len(operands := self._operands(node, depth)) == 2:
                at = shape is Shape.MEMBER
                if operands[at].shape is Shape.NAME and (at or node.type in self._syntax.operands):
                    operands[at] = replace(operands[at], shape=Shape.TOKEN)
                return Part(shape, "", tuple(operands))
            case Shape.RETURN | Shape.RAISE | Shape.MAPPING | Shape.SEQUENCE | Shape.INDEX | Shape.MARKUP:
                is_list = shape is Shape.SEQUENCE and node.children[0].type in ("[", "{")
                return Part(shape, node.children[0].type if is_list else "", tuple(self._operands(node, depth)))
        kept = shape if shape in (Shape.LOOP, Shape.BREAK, Shape.FUNCTION, Shape.UPDATE) else Shape.OTHER
        if not node.child_count:
            return Part(Shape.TOKEN if kept is Shape.OTHER else kept, self._text(node.start_byte, node.end_byte))
        return Part(kept, node.type, tuple(self._pieces(node, depth)))

    def _children(self, node: Node) -> list[Node | None]:
        named = [child for child in node.named_children if not _is_comment(child)]
        if node.type in self._syntax.declarations:
            return [child for child in named if child != node.child_by_field_name("type")]
        if node.type not in self._syntax.operands:
            return [*named]
        return [
            node.child_by_field_name(key) if isinstance(key, str) else next(iter(named[key:]), None)
            for key in self._syntax.operands[node.type]
        ]

    def _operands(self, node: Node, depth: int) -> list[Part]:
        return [part for child in self._children(node) if (part := self.part(child, depth + 1)) != EMPTY]

    def _spread(self, node: Node, depth: int) -> list[Part]:
        """Return the items of a list of arguments or labels. A label with a guard or a sign stays whole."""
        if node.type not in self._syntax.transparent or depth > _DEEPEST:
            return [self.part(node, depth + 1)]
        if any(child.type in ("if", "-") for child in node.children):
            return [Part(Shape.OTHER, node.type, tuple(self._pieces(node, depth)))]
        return [part for child in self._children(node) if child for part in self._spread(child, depth + 1)]

    def _pieces(self, node: Node, depth: int) -> Iterator[Part]:
        """Yield all of a node's children, and any text between them that the grammar has no node for."""
        position = node.start_byte
        for child in [*node.children, None]:
            until = child.start_byte if child else node.end_byte
            if between := self._text(position, until).strip(" \t\n\\"):
                yield Part(Shape.TOKEN, between, (), position, until)
            if child is None:
                return
            position = child.end_byte
            is_block = self._syntax.shapes.get(child.type) is Shape.BLOCK
            if child.type not in _PUNCTUATION and ((part := self.part(child, depth + 1)) != EMPTY or is_block):
                yield part

    def _if(self, node: Node, later: list[Node], depth: int) -> Part:
        span = node.start_byte, node.end_byte
        if node.type in self._syntax.operands:
            return Part(Shape.IF, "", tuple(self.part(child, depth + 1) for child in self._children(node)), *span)
        following = [*node.children_by_field_name("alternative"), *later]
        if len(following) > 1 and depth <= _DEEPEST:
            otherwise = self._if(following[0], following[1:], depth + 1)
        else:
            otherwise = block([self.part(branch, depth + 1) for branch in following])
        first, condition, then = (
            self.part(node.child_by_field_name(name), depth + 1) for name in ("initializer", "condition", "consequence")
        )
        return block([first, Part(Shape.IF, "", (condition, then, otherwise), *span)])

    def _switch(self, node: Node, depth: int) -> Part:
        subject, holder = self._children(node)
        cases = [
            child for child in (holder or node).named_children if self._syntax.shapes.get(child.type) is Shape.CASE
        ]
        tested = self.part(subject, depth + 1) if subject else Part(Shape.CONSTANT, "true")
        parts = tested, *(self._case(case, depth + 1) for case in cases)
        first = self.part(node.child_by_field_name("initializer"), depth + 1)
        return block([first, Part(Shape.SWITCH, "", parts, node.start_byte, node.end_byte)])

    def _case(self, node: Node, depth: int) -> Part:
        syntax = self._syntax
        labels: list[Part] = []
        statements: list[Part] = []
        for at, child in enumerate(node.children):
            if child.type in syntax.labels or node.field_name_for_child(at) in syntax.labels:
                labels += self._spread(child, depth)
            elif child.is_named:
                statements += self.part(child, depth + 1).statements
        falls = node.type in syntax.falling or any(last.text in syntax.falling for last in statements[-1:])
        parts = Part(Shape.SEQUENCE, "", tuple(labels)), block(statements)
        return Part(Shape.CASE, FALLS if falls else "", parts, node.start_byte, node.end_byte)

    def _call(self, node: Node, depth: int) -> Part:
        *path, arguments = self._children(node)
        *owner, callee = [self.part(child, depth + 1) for child in path if child] or [EMPTY]
        if owner:
            callee = Part(Shape.MEMBER, "", (owner[0], replace(callee, shape=Shape.TOKEN)), owner[0].start, callee.end)
        passed = self._spread(arguments, depth) if arguments else []
        rest = [child for child in node.named_children if arguments and child.start_byte >= arguments.end_byte]
        passed += [self.part(child, depth + 1) for child in rest]  # The body of an anonymous class.
        return Part(Shape.CALL, "", (callee, *(part for part in passed if part != EMPTY)))

    def _text(self, start: int, end: int) -> str:
        return self._source[start:end].decode(errors="replace")


def _is_comment(node: Node) -> bool:
    return node.type.endswith("comment") or (node.is_extra and not node.is_error)


def _is_lone_string(part: Part) -> bool:
    return (part.shape is Shape.CONSTANT and part.text.startswith('"')) or part.text == "string"
