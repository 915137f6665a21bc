"""A reason why an apparent fault may be none. It is data until a finding is worded."""

from enum import Enum, auto
from typing import Final

from msgspec import Struct


class Odds(Enum):
    """How likely the fault is to be real in spite of the doubt."""

    LIKELY = auto()
    POSSIBLE = auto()
    """The finding names its rule, but is no likely break."""
    MEANT = auto()
    """The change itself adds what may settle it, so no comment shows the finding either."""
    REMOTE = auto()
    """The finding does not even name its rule."""


class Doubt(Struct, frozen=True):
    template: str
    """A clause, with `{}` for each of `names`. It is empty where the fault's own wording says enough."""
    names: tuple[str, ...] = ()
    odds: Odds = Odds.LIKELY

    def __str__(self) -> str:
        return self.template.format(*self.names)


def doubt(template: str, *names: str) -> Doubt:
    return Doubt(template, names)


UNSEEN_MEANING: Final = Doubt("it may also be something that cannot be seen")
TYPE_CHECK_ONLY: Final = Doubt("what a type checker is told may not be what runs")
