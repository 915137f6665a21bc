from collections.abc import Iterator
from typing import Self

from msgspec.structs import replace

from reviewbot.facts import NONE, Binder, Member, Name, Role
from reviewbot.resolve.semantics import ModuleValue, Semantics, Usage
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.diff.sites import Place
from reviewbot.reviewing.rule import BreakRule, SiteChange
from reviewbot.reviewing.rules._missing import MissingRule, lost_target
from reviewbot.reviewing.rules.missing_module import MissingModule
from reviewbot.reviewing.search import suspects
from reviewbot.reviewing.spelling import verb


class MissingName(MissingRule, frozen=True):
    """Imports or uses a name that is gone or no longer exported.

    The module has `__getattr__`, a wildcard from outside, or a syntax error.
    """

    name = "missing-name"

    member: str = ""
    """The name that the site spells, where it is imported from the type that is gone."""

    @classmethod
    def sites(cls, comparison: Comparison, edit: Edit) -> Iterator[Place]:
        """Ask for the calls that built a record by the positions of its fields."""
        field = edit.before
        if field and field.name == "0" and field.holder and edit.removes_old_name:
            yield from suspects.earlier_users(comparison, field.holder)

    @classmethod
    def check(cls, code: Semantics, usage: Usage) -> Self | None:
        missing = usage.resolution.missing
        return cls.for_missing(code, usage, missing) if missing and not missing.type and not missing.is_module else None

    @classmethod
    def check_change(cls, change: SiteChange) -> Self | None:
        gone = lost_target(change)
        return cls.for_lost_target(change, gone) if gone and not gone.holder else None

    def refine(self, change: SiteChange) -> BreakRule | None:
        """Tell apart a name that stood for a module, which only the base shows."""
        refined, missing = super().refine(change), change.now.resolution.missing
        if not isinstance(refined, MissingName) or not missing:
            return refined
        if change.now.source.traits.checks.checks_types and _qualified_by_module(change, missing.name):
            return MissingModule(self.role, missing, doubt=refined.doubt)
        return replace(refined, member=_imported_member(change.now, missing.name))

    def explain(self) -> str:
        reason = super().explain()
        return reason.replace(verb(self.role), f"{verb(self.role)} `{self.member}` from", 1) if self.member else reason


def _qualified_by_module(change: SiteChange, name: str) -> bool:
    source, index = change.then.source, change.then.source.subject(change.then.site)
    while index != NONE and type(member := source.expressions[index]) is Member:
        index = member.owner
        if source.spelling(index) == name:
            return type(change.old.value(source, index)) is ModuleValue
    return False


def _imported_member(usage: Usage, owner: str) -> str:
    source, subject = usage.source, usage.subject
    if type(subject) is not Name or subject.name == owner or usage.site.role is Role.IMPORT:
        return ""
    imports = (binding for binding in source.bindings[0].get(subject.name, ()) if binding.binder is Binder.IMPORT)
    return subject.name if any(source.spelling(binding.value) == subject.name for binding in imports) else ""
