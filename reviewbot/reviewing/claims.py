"""What the review has to say of one place, before it is dressed as a finding."""

from msgspec import Struct

from reviewbot.resolve.graph.graph import Usage
from reviewbot.resolve.resolution import CONFIDENT, Status
from reviewbot.resolve.source import Def
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.model import Verdict
from reviewbot.reviewing.rules import Rule

_MOST_CANDIDATES = 20


class Claim(Struct, kw_only=True):
    edit: Edit
    caller: Def
    line: int
    confidence: float
    reason: str
    rule: Rule | None = None
    breaks: bool = False
    likely: bool = False
    hops: int = 1
    chain: tuple[Def, ...] = ()
    candidates: tuple[Def, ...] = ()

    @property
    def verdict(self) -> Verdict:
        if self.confidence < CONFIDENT:
            return "ambiguous"
        return "breaks" if self.breaks else "affected"

    @property
    def gravity(self) -> tuple[bool, bool, bool, int, bool]:
        """Of several claims about one line and one symbol, the greatest is kept."""
        return self.breaks, self.likely, self.confidence >= CONFIDENT, -self.hops, self.rule is not None


def claim_at(usage: Usage, edit: Edit, reason: str, rule: Rule | None = None) -> Claim:
    resolution = usage.resolution
    others = resolution.targets[: _MOST_CANDIDATES + 1] if resolution.status is Status.GUESSED else ()
    return Claim(
        edit=edit,
        caller=usage.caller,
        line=usage.site.line,
        confidence=resolution.confidence,
        reason=reason,
        rule=rule,
        candidates=tuple([one for one in others if one is not edit.after][:_MOST_CANDIDATES]),
    )
