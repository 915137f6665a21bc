"""A finding before it is worded: a place, the edit that it depends on, and the verdict."""

from msgspec import Struct

from reviewbot.facts import Role
from reviewbot.resolve.doubt import Odds
from reviewbot.resolve.resolution import CONFIDENT, Status, Usage
from reviewbot.resolve.source import Def
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.rule import BehaviourRule, BreakRule
from reviewbot.reviewing.spelling import label, verb
from reviewbot.reviewing.verdict import Decision, Standing, decide

_MOST_CANDIDATES = 20


class Claim(Struct, kw_only=True):
    edit: Edit
    caller: Def
    line: int
    confidence: float
    decision: Decision
    usage: Usage | None = None
    """None for a fault in a declaration."""
    declaration: Def | None = None
    fault: BreakRule | None = None
    relies_on: BehaviourRule | None = None
    note: str = ""
    """What a site with no fault does with the edited symbol."""
    is_incidental: bool = False
    """The site cannot see the change, is ready for it, or only registers the symbol."""
    hops: int = 1
    chain: tuple[Def, ...] = ()
    in_new_code: bool = False
    """The change writes the faulty line, and `edit` is the one that holds it."""

    @property
    def breaks(self) -> bool:
        return self.decision.verdict == "breaks"

    @property
    def rule(self) -> str | None:
        if not self.fault:
            return self.relies_on.name if self.relies_on else None
        is_remote = self.fault.doubt and self.fault.doubt.odds is Odds.REMOTE
        return None if is_remote or self.decision.standing is Standing.GUARDED else self.fault.name

    @property
    def severity(self) -> tuple[bool, bool, bool, int, bool]:
        """Return a sort key. Of several claims about one line and one symbol, the greatest is kept."""
        return self.breaks, self.decision.likely_breaks, self.confidence >= CONFIDENT, -self.hops, self.rule is not None

    @property
    def candidates(self) -> list[Def]:
        """Return the other symbols that a guessed site may mean."""
        if not self.usage or self.usage.resolution.status is not Status.GUESSED:
            return []
        targets = self.usage.resolution.targets[: _MOST_CANDIDATES + 1]
        return [target for target in targets if target is not self.edit.after][:_MOST_CANDIDATES]

    def explain(self) -> str:
        """Word the finding's reason."""
        fault = self.fault
        if not fault:
            return self.note
        if self.in_new_code:
            return fault.explain_new()
        match self.decision.standing:
            case Standing.GUARDED:
                return f"{fault.explain()}, but the code is ready for that to fail"
            case Standing.GUESSED:
                return self._explain_guess(fault)
        site = self.usage and self.usage.site
        if self.breaks and site and site.is_unevaluated and site.role is Role.IMPORT:
            return f"{fault.explain()} (only for type checking, so nothing fails at run time here)"
        return f"{fault.explain()} (unproven: {fault.doubt})" if fault.doubt and str(fault.doubt) else fault.explain()

    def _explain_guess(self, fault: BreakRule) -> str:
        """Word a guessed site's fault. Where the name is gone, the fault is of its namesakes, and is left out."""
        edit, usage = self.edit, self.usage
        if usage and edit.before and edit.removes_old_name and not (edit.after and usage.resolution.uses(edit.after)):
            return f"if it means {label(edit.before)}, it {verb(usage.site.role)} something that is gone"
        return f"if it means {label(edit.definition)}, it {fault.explain()}"


def valid_claim(
    usage: Usage, edit: Edit, note: str, relies_on: BehaviourRule | None = None, *, confidence: float | None = None
) -> Claim:
    """Return the claim for a site with no fault. Its confidence is that of the site's own edge, unless one is given."""
    confidence = usage.resolution.confidence if confidence is None else confidence
    return Claim(
        edit=edit,
        caller=usage.caller,
        line=usage.site.line,
        confidence=confidence,
        decision=decide(confidence),
        usage=usage,
        relies_on=relies_on,
        note=note,
    )
