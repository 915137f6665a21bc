"""How well a value fits a type, as a cost."""

from typing import Final

from msgspec import Struct

from reviewbot.resolve.arguments import Problem
from reviewbot.resolve.source import Source
from reviewbot.resolve.values import Instance, Value

ANYTHING: Final = 50
"""The cost of fitting a type that takes every value. A closer fit costs its distance."""
PERHAPS: Final = 100
UNLIKELY: Final = 200
REFUSED: Final = 300


class Match(Struct, frozen=True):
    cost: int
    problem: Problem = Problem.WRONG_TYPE
    names: tuple[str, ...] = ()
    within: str = ""
    """The property of an object literal whose own value has the fault, as a dotted path."""


POSSIBLE, DOUBTFUL, REFUSAL = Match(PERHAPS), Match(UNLIKELY), Match(REFUSED)


def is_scalar(value: Value, asker: Source) -> bool:
    return type(value) is Instance and value.type.source.in_prelude and value.type.name in asker.traits.types.scalars
