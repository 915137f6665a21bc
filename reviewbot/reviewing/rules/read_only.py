from typing import Self

from reviewbot.facts import Flag, Kind, Role
from reviewbot.resolve.semantics import Def, Semantics, Type, Usage
from reviewbot.reviewing.rule import BreakRule
from reviewbot.reviewing.spelling import label


class ReadOnly(BreakRule, frozen=True):
    """Assigns to a property with no setter, or to a constant."""

    name = "read-only"
    roles = frozenset({Role.WRITE})

    target: Def

    @classmethod
    def check_target(cls, code: Semantics, usage: Usage, target: Def) -> Self | None:
        checks = usage.source.traits.checks
        if usage.source.traits.members.dynamic_members and type(code.receiver(usage)) is Type:
            return None  # Assigning through the class replaces the member.
        if target.kind is Kind.PROPERTY and not target.has(Flag.OPEN) and not checks.ignores_refused_writes:
            return None if any(accessor.has(Flag.SETTER) for accessor in target.siblings) else cls(target)
        initialises = target.holder in list(usage.source.definitions[usage.site.owner].outward())
        is_variable = target.kind is Kind.VARIABLE or (target.kind is Kind.FIELD and not initialises)
        return cls(target) if is_variable and target.has(Flag.CONSTANT) and checks.checks_types else None

    def explain(self) -> str:
        what = "read-only" if self.target.kind is Kind.PROPERTY else "a constant"
        return f"assigns to {label(self.target)}, which is now {what}"
