"""Decides a finding's verdict. Nothing else says `breaks`."""

from enum import Enum, auto
from typing import NamedTuple

from reviewbot.resolve.doubt import Odds
from reviewbot.resolve.resolution import CONFIDENT
from reviewbot.reviewing.model import Verdict
from reviewbot.reviewing.rule import BreakRule


class Standing(Enum):
    """What is known of a site's fault. The wording of the finding follows it."""

    NO_FAULT = auto()
    GUARDED = auto()
    GUESSED = auto()
    DOUBTED = auto()
    PROVED = auto()


class Decision(NamedTuple):
    verdict: Verdict
    standing: Standing
    likely_breaks: bool = False


def decide(
    confidence: float, fault: BreakRule | None = None, *, is_guarded: bool = False, has_spread: bool = False
) -> Decision:
    """Judge a site from the confidence of its edge, and from any fault that it has in the head and lacked in the base.

    A guarded site is ready to fail. A spread may hide whatever an unproved fault rests on.
    """
    is_guess = confidence < CONFIDENT
    unproved: Verdict = "ambiguous" if is_guess else "affected"
    if fault is None:
        return Decision(unproved, Standing.NO_FAULT)
    if is_guarded:
        return Decision(unproved, Standing.GUARDED)
    if is_guess:
        return Decision(unproved, Standing.GUESSED, fault.supports_guess and not has_spread)
    if fault.doubt:
        return Decision(unproved, Standing.DOUBTED, fault.doubt.odds is Odds.LIKELY and not has_spread)
    return Decision("breaks", Standing.PROVED)
