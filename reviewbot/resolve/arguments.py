"""Which parameter each argument of a call fills, and whether the call is valid by count and by name."""

from collections.abc import Sequence
from enum import StrEnum

from msgspec import Struct

from reviewbot.facts import Argument, Passing, Spread
from reviewbot.resolve.doubt import Doubt, doubt
from reviewbot.resolve.signatures import Signature

_BY_POSITION = (Passing.RECEIVER, Passing.POSITIONAL, Passing.EITHER)
_BY_NAME = (Passing.RECEIVER, Passing.EITHER, Passing.KEYWORD)
_RESTS = (Passing.REST, Passing.KEYWORD_REST)


class Problem(StrEnum):
    MISSING_ARGUMENT = "missing-argument"
    SURPLUS_ARGUMENT = "surplus-argument"
    UNKNOWN_KEYWORD = "unknown-keyword"
    KEYWORD_ONLY = "keyword-only"
    """It passes by position what must be named."""
    POSITIONAL_ONLY = "positional-only"
    """It names what must be passed by position."""
    DUPLICATE_ARGUMENT = "duplicate-argument"
    WRONG_TYPE = "wrong-type"
    MISSING_FIELD = "missing-field"
    """An object literal, a struct literal or a JSX element lacks a required field."""
    UNKNOWN_FIELD = "unknown-field"
    MISSING_METHOD = "missing-method"
    """An argument's type lacks a method of the interface that is asked for."""
    NO_OVERLOAD = "no-overload"


class Valid(Struct, frozen=True):
    signature: Signature
    filled: tuple[tuple[int, int], ...]
    """Pairs of an argument's index and the index of its slot."""
    spread: bool = False
    """A spread may fill further slots."""


class Invalid(Struct, frozen=True):
    signature: Signature
    problem: Problem
    names: tuple[str, ...] = ()
    """The parameters, keywords, fields or methods at fault."""
    detail: str = ""
    """For a wrong type, the type that is passed; for a surplus, how many positional arguments are."""
    within: str = ""
    """The property of an argument whose own value has the fault, as a dotted path."""


class Undecided(Struct, frozen=True):
    why: Doubt
    otherwise: Valid | Invalid | None = None
    """The answer but for that one unknown. A spread that may fill a gap gives `Valid` here."""


Fit = Valid | Invalid | Undecided


def bind(signature: Signature, arguments: Sequence[Argument], *, may_omit: bool = False) -> Fit:
    """Bind arguments to parameters by Python's rules, of which the other languages' are special cases."""
    parameters = [slot.parameter for slot in signature.slots]
    positional = [at for at, parameter in enumerate(parameters) if parameter.passing in _BY_POSITION]
    rest, keyword_rest = (
        next((at for at, parameter in enumerate(parameters) if parameter.passing is passing), None)
        for passing in _RESTS
    )
    spreads = {argument.spread for argument in arguments} - {Spread.NO}
    filled: list[tuple[int, int]] = []
    plain = [at for at, argument in enumerate(arguments) if not argument.keyword and not argument.spread]
    if len(plain) > len(positional) and rest is None:
        return _surplus(signature, arguments, len(plain), len(positional))
    first_spread = next(
        (at for at, argument in enumerate(arguments) if argument.spread is Spread.POSITIONAL), len(arguments)
    )
    for place, at in enumerate(plain):
        if at < first_spread:
            filled.append((at, positional[place] if place < len(positional) else rest or 0))
    taken = set(positional[: len(plain)])
    by_name = {parameter.name: at for at, parameter in enumerate(parameters) if parameter.passing in _BY_NAME}
    for at, argument in enumerate(arguments):
        if not argument.keyword:
            continue
        slot = by_name.get(argument.keyword, keyword_rest)
        if slot is None:
            known = {"", *by_name, *(parameters[at].name for at in positional)}
            if argument.keyword in known:
                return Invalid(signature, Problem.POSITIONAL_ONLY, (argument.keyword,))
            unknown = tuple(other.keyword for other in arguments if other.keyword not in known)
            return Invalid(signature, Problem.UNKNOWN_KEYWORD, unknown)
        if slot in taken and slot != keyword_rest:
            return Invalid(signature, Problem.DUPLICATE_ARGUMENT, (argument.keyword,))
        taken.add(slot)
        filled.append((at, slot))
    valid = Valid(signature, tuple(filled), bool(spreads))
    lacking = [
        parameter
        for at, parameter in enumerate(parameters)
        if at not in taken and parameter.default is None and parameter.passing not in _RESTS and not may_omit
    ]
    if certain := [parameter.name for parameter in lacking if not _may_be_spread(parameter.passing, spreads)]:
        return Invalid(signature, Problem.MISSING_ARGUMENT, tuple(certain))
    return Undecided(doubt("a spread may supply what is not written"), valid) if lacking else valid


def _may_be_spread(passing: Passing, spreads: set[Spread]) -> bool:
    return (Spread.POSITIONAL in spreads and passing in _BY_POSITION) or (
        Spread.KEYWORDS in spreads and passing in _BY_NAME
    )


def _surplus(signature: Signature, arguments: Sequence[Argument], given: int, room: int) -> Invalid:
    named = {argument.keyword for argument in arguments}
    unnamed = [
        slot.parameter.name
        for slot in signature.slots
        if slot.parameter.passing is Passing.KEYWORD and slot.parameter.name not in named
    ]
    if len(unnamed) >= given - room:
        return Invalid(signature, Problem.KEYWORD_ONLY, tuple(unnamed[: given - room]), str(given))
    return Invalid(signature, Problem.SURPLUS_ARGUMENT, (), str(given))
