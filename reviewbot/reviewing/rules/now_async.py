from typing import Self

from reviewbot.facts import Role, Use
from reviewbot.resolve.semantics import Def, Semantics, Usage, doubt, handling
from reviewbot.reviewing.rule import BreakRule, SiteChange
from reviewbot.reviewing.spelling import label


class NowAsync(BreakRule, frozen=True):
    """Indexes, iterates or reads a member of a result that is now a future.

    It awaits the result or hands it on.
    """

    name = "now-async"
    roles = frozenset({Role.CALL})

    target: Def

    @classmethod
    def check_target(cls, code: Semantics, usage: Usage, target: Def) -> Self | None:
        if not target.is_async or usage.site.use is Use.AWAITED:
            return None
        handled, members = handling(usage.source, usage.site), usage.source.traits.members
        if not handled.dereferenced or handled.escapes or members.future_members.intersection(handled.members):
            return None
        if members.absent_members_are_null and not handled.called:
            return cls(target, doubt=doubt("reading from a promise gives no error"))
        if members.has_extensions and handled.called:
            return cls(target, doubt=doubt("an extension may give futures that member"))
        return cls(target)

    def refine(self, change: SiteChange) -> Self | None:
        """Withdraw an unproven fault if the function was async already: whoever edited the call knew that."""
        before = change.comparison.pairing.in_base(self.target)
        return None if self.doubt and before and before.is_async else self

    def explain(self) -> str:
        return f"uses the result without awaiting it, and {label(self.target)} is now async"
