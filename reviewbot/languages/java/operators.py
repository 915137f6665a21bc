"""Literals and operators. Their exact types matter, because they choose between overloads."""

from typing import Final

from tree_sitter import Node

from reviewbot.facts import NONE, Argument, Call, Literal, Member, Space, Use
from reviewbot.languages.java.walker import Handler, Walker

_LOGICAL: Final = frozenset({"&&", "||", "==", "!=", "<", ">", "<=", ">="})
_SHIFTS: Final = frozenset({"<<", ">>", ">>>"})
_PROMOTIONS: Final = ("int", "long", "float", "double")
_LONGEST_TYPED_CHAIN: Final = 12


def _binary(walker: Walker, node: Node, _use: Use) -> int:
    """Lower `a + b + c` in a loop, since it nests to the left and may be thousands long."""
    chain = []
    left: Node | None = node
    while left is not None and left.type == "binary_expression":
        operator = left.child_by_field_name("operator")
        chain.append((operator.type if operator else "", left.child_by_field_name("right")))
        left = left.child_by_field_name("left")
    value = walker.visit(left, _operand_use(chain[-1][0]))
    for depth, (symbol, right) in enumerate(reversed(chain)):
        if depth >= _LONGEST_TYPED_CHAIN and _literal_type(walker, value) is None:
            value = NONE
        other = walker.visit(right, _operand_use(symbol))
        if right and symbol != "+":
            walker.must_agree(value, symbol, other, right.prev_sibling or right)
        value = _result(walker, symbol, value, other)
    return value


def _operand_use(symbol: str) -> Use:
    # Null may be compared, and joined to a string.
    return Use.OTHER if symbol in ("==", "!=", "+") else Use.DEREFERENCED


def _result(walker: Walker, symbol: str, left: int, right: int) -> int:
    types = _literal_type(walker, left), _literal_type(walker, right)
    if symbol in _LOGICAL:
        if "" in types and (tested := left if types[1] == "" else right) != NONE:
            walker.facts.tested.append(tested)
        return walker.literal("boolean")
    if symbol == "+" and "String" in types:
        return walker.literal("String")
    if symbol in _SHIFTS:
        return _promoted(walker, left)
    if types[0] in _PROMOTIONS and types[1] in _PROMOTIONS:
        return left if _PROMOTIONS.index(types[0]) > _PROMOTIONS.index(types[1]) else right
    return _operator_call(walker, "plus" if symbol == "+" else "arithmetic", left, right)


def _promoted(walker: Walker, operand: int) -> int:
    if _literal_type(walker, operand) in _PROMOTIONS:
        return operand
    return _operator_call(walker, "arithmetic", operand, walker.literal("int"))


def _operator_call(walker: Walker, method: str, left: int, right: int) -> int:
    """Lower an operator to a call of the prelude's overloads, which state numeric promotion."""
    if NONE in (left, right):
        return NONE
    callee = walker.add(Member(walker.builtin("$operators"), method, Space.METHOD))
    return walker.add(Call(callee, [Argument(left), Argument(right)]))


def _literal_type(walker: Walker, value: int) -> str | None:
    return literal.type if value != NONE and type(literal := walker.expressions[value]) is Literal else None


def _unary(walker: Walker, node: Node, _use: Use) -> int:
    operand = walker.field(node, "operand", Use.DEREFERENCED)
    if not walker.source.startswith(b"!", node.start_byte):
        return _promoted(walker, operand)
    walker.must_fit(operand, walker.builtin("boolean"), node)
    return walker.literal("boolean")


def _integer(walker: Walker, node: Node, _use: Use) -> int:
    return walker.literal("long" if walker.source.endswith((b"l", b"L"), 0, node.end_byte) else "int")


def _fraction(walker: Walker, node: Node, _use: Use) -> int:
    return walker.literal("float" if walker.source.endswith((b"f", b"F"), 0, node.end_byte) else "double")


def _string(walker: Walker, node: Node, _use: Use) -> int:
    walker.show_string(node, 3 if walker.source.startswith(b'"""', node.start_byte) else 1)
    return walker.literal("String")


def _literal(type_name: str) -> Handler:
    return lambda walker, _node, _use: walker.literal(type_name)


HANDLERS: Final[dict[str, Handler]] = {
    "binary_expression": _binary,
    "unary_expression": _unary,
    "decimal_integer_literal": _integer,
    "hex_integer_literal": _integer,
    "octal_integer_literal": _integer,
    "binary_integer_literal": _integer,
    "decimal_floating_point_literal": _fraction,
    "hex_floating_point_literal": _fraction,
    "true": _literal("boolean"),
    "false": _literal("boolean"),
    "character_literal": _literal("char"),
    "string_literal": _string,
    "null_literal": _literal(""),
}
