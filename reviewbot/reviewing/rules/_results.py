"""The base of the rules whose fault depends on what a function returns."""

from typing import ClassVar, Final, Self

from msgspec.structs import replace

from reviewbot.facts import Role
from reviewbot.resolve.semantics import Def, Doubt
from reviewbot.reviewing.rule import BreakRule, SiteChange

UNKNOWN_RESULT: Final = Doubt("what it returns may still suit that")


class ResultRule(BreakRule, frozen=True):
    roles: ClassVar[frozenset[Role]] = frozenset({Role.CALL})
    rests_on_result = True

    target: Def

    def refine(self, change: SiteChange) -> Self | None:
        """Drop the doubt about the result where the body is as it was: only the declaration made the result suit."""
        edit = change.edit
        before, after = edit.before, edit.after
        is_redeclared = before and after and (before.kind, before.is_async) != (after.kind, after.is_async)
        has_same_body = is_redeclared and "body" not in edit.kinds
        return replace(self, doubt=None) if self.doubt is UNKNOWN_RESULT and has_same_body else self
