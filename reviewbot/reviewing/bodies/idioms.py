"""Gives one form to the idioms that linters and people exchange for each other.

Two idioms may still differ in a corner, so this decides only what is worth a comment, never that two bodies are one.
"""

import operator
import re
from collections.abc import Callable
from contextlib import suppress
from math import prod

from reviewbot.languages.bodies import Part, Shape
from reviewbot.reviewing.bodies.parts import chain, last_name, rewrite

_NUMBER = re.compile(r"(-?(?:0[xX][\da-fA-F]+|0[oObB]\d+|\d+(?:\.\d*)?(?:[eE]-?\d+)?))(?:[LlfFdDn]|[iuf](?:\d+|size))?")
_OLD_OCTAL = re.compile(r"0[0-7]+")
_OPERATIONS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "**": operator.pow,
    "<<": lambda number, places: number * 2**places,
}
_NEUTRAL = {"+": 0, "-": 0, "*": 1, "/": 1}
_KEEPING_METHODS = re.compile(
    r"[lr]?strip|trim\w*|remove(?:pre|suf)fix|keys|copy|clone|cloned|copied|to_owned|to_string|toString|into"
    r"|expect|unwrap"
)
_KEEPING_FUNCTIONS = re.compile(
    r"round|bytes|str|bool|list|tuple|dict|string|u?int\d+|float\d*|fspath|escape|encodeURI\w*|Trim\w*|Clean|resolve"
)
_SIZES = frozenset({"len", "length", "size"})
_EQUAL, _UNEQUAL = frozenset({"==", "===", "is"}), frozenset({"!=", "!==", "is not"})
_ERROR = Part(Shape.TOKEN, "error")
_BORROW = Part(Shape.TOKEN, "&")
_PRIVATE_NAME = re.compile(r"_[a-z]\w*")
_ERROR_NAME = re.compile(r"(?:\w+E|e)rr\d?")


def plain(part: Part) -> Part:
    """Return code with its numbers worked out, and without the steps that only convert, copy, tidy or wrap a value."""
    return rewrite(part, _plain)


def number_in(text: str) -> float | None:
    """Return the value of a number as any of the languages writes it, or None."""
    if not (match := _NUMBER.fullmatch(text.replace("_", ""))):
        return None
    with suppress(ValueError, OverflowError):
        return float(int(match[1], 8 if _OLD_OCTAL.fullmatch(match[1]) else 0))
    with suppress(ValueError):
        return float(match[1])
    return None


def _plain(part: Part) -> Part:
    match part.shape:
        case Shape.CONSTANT | Shape.TOKEN if (number := number_in(part.text)) is not None:
            return _constant(number)
        case Shape.NAME if _ERROR_NAME.fullmatch(part.text):
            return _ERROR
        case Shape.NAME | Shape.TOKEN if _PRIVATE_NAME.fullmatch(part.text):
            return Part(part.shape, part.text[1:])  # A property stands for the field behind it.
        case Shape.UPDATE:
            return _as_assignment(part)
        case Shape.BINARY:
            return _arithmetic(part) or _truth_test(part) or part
        case Shape.CALL:
            return _call(part)
        case Shape.MEMBER if last_name(part) in _SIZES:
            return Part(Shape.OTHER, "size", part.parts[:1])
        case Shape.IF | Shape.NOT if part.parts and (tested := _sized(part.parts[0])):
            return part.holding([tested, *part.parts[1:]])
        case Shape.OTHER if len(part.parts) == 2 and part.parts[0] == _BORROW:
            return part.parts[1]
        case Shape.INDEX if len(part.parts) == 2:
            return _from_the_end(part)
    return part


def _constant(number: float) -> Part:
    return Part(Shape.CONSTANT, repr(number))


def _number(part: Part) -> float | None:
    return number_in(part.text) if part.shape is Shape.CONSTANT else None


def _as_assignment(update: Part) -> Part:
    match update.parts:
        case (target, Part(text="++" | "--" as sign)):
            value = Part(Shape.BINARY, sign[0], (target, _constant(1.0)))
        case (target, Part(shape=Shape.TOKEN, text=sign), operand) if sign[:-1] in _NEUTRAL:
            value = Part(Shape.BINARY, sign[:-1], (target, operand))
        case _:
            return update
    return Part(Shape.ASSIGN, "", (target, _arithmetic(value) or value))


def _arithmetic(part: Part) -> Part | None:
    left, right = (_number(part.parts[at]) for at in (0, -1))
    if left is not None and right is not None and part.text in _OPERATIONS:
        with suppress(ArithmeticError):
            return _constant(_OPERATIONS[part.text](left, right))
    if right is not None and right == _NEUTRAL.get(part.text):
        return part.parts[0]
    if part.text != "*":
        return part.parts[-1] if part.text == "+" and part.parts[0].text == '"' else None
    factors = _factors(part)
    numbers = [number for number in map(_number, factors) if number is not None]
    return part.holding(
        [*sorted((each for each in factors if _number(each) is None), key=hash), _constant(prod(numbers))]
    )


def _factors(part: Part) -> list[Part]:
    is_product = part.shape is Shape.BINARY and part.text == "*"
    return [factor for inner in part.parts for factor in _factors(inner)] if is_product else [part]


def _truth_test(test: Part) -> Part | None:
    """Return `x` for `x == true` and for `len(x) > 0`, and its negation for their opposites."""
    value, other = test.parts
    if other.text == "true" and test.text in _EQUAL:
        return value
    if (sized := _sized(value)) and _number(other) == 0 and test.text in {*_EQUAL, *_UNEQUAL, ">"}:
        return Part(Shape.NOT, "", (sized,)) if test.text in _EQUAL else sized
    return None


def _sized(part: Part) -> Part | None:
    return part.parts[0] if part.shape is Shape.OTHER and part.text == "size" else None


def _from_the_end(index: Part) -> Part:
    owner, at = index.parts
    is_counted_back = at.shape is Shape.BINARY and at.text == "-" and _sized(at.parts[0]) == owner
    steps = _number(at.parts[1]) if is_counted_back else None
    return index if steps is None else index.holding([owner, _constant(-steps)])


def _call(call: Part) -> Part:
    (callee, *arguments), name = call.parts, last_name(call)
    if name in ("Errorf", "Wrap", "Wrapf") or chain(call) == ["errors", "New"]:
        return next((part for part in arguments if last_name(part).startswith("Err")), _ERROR)
    if _sized(callee) or (name in _SIZES and len(arguments) == 1):
        return callee if _sized(callee) else Part(Shape.OTHER, "size", (*arguments,))
    if callee.shape is Shape.MEMBER and name == "at" and len(arguments) == 1:
        return Part(Shape.INDEX, "", (callee.parts[0], *arguments))
    if callee.shape is Shape.MEMBER and _KEEPING_METHODS.fullmatch(name):
        return callee.parts[0]
    is_conversion = callee.shape is Shape.NAME and name[:1].isupper() and len(arguments) == 1
    return arguments[0] if arguments and (is_conversion or _KEEPING_FUNCTIONS.fullmatch(name)) else call
