from collections.abc import Iterator
from typing import Self

from reviewbot.facts import Flag, Kind, Role
from reviewbot.resolve.semantics import Def, Instance, Semantics, Type, Usage, members_of
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.diff.sites import Place
from reviewbot.reviewing.rule import BreakRule
from reviewbot.reviewing.search import suspects
from reviewbot.reviewing.spelling import label


class ReadOnly(BreakRule, frozen=True):
    """Assigns to a property with no setter, a constant, or a field of a frozen record."""

    name = "read-only"
    roles = frozenset({Role.WRITE})

    target: Def

    @classmethod
    def sites(cls, comparison: Comparison, edit: Edit) -> Iterator[Place]:
        """Ask for the assignments that a frozen record may now refuse, or a property that a subclass hides."""
        edited = edit.definition
        if suspects.alters_type_signature(edit) and edited.has(Flag.CONSTANT):
            users = (usage for field in members_of(edited) for usage in comparison.new.users(field))
            yield from (usage.place for usage in users if usage.site.role is Role.WRITE)
        may_refuse = edited.kind is Kind.PROPERTY and (edit.after or edited.has(Flag.SETTER))
        if may_refuse and edited.source.traits.members.dynamic_members:
            for own in suspects.reshaped_types(comparison, edit):
                for subtype in comparison.new.subtypes(own):
                    writes = (site for site in subtype.sites_spelling(edited.name) if site.role is Role.WRITE)
                    yield from ((subtype.source, site) for site in writes)

    @classmethod
    def check_target(cls, code: Semantics, usage: Usage, target: Def) -> Self | None:
        checks = usage.source.traits.checks
        if usage.source.traits.members.dynamic_members and type(code.receiver(usage)) is Type:
            return None  # Assigning through the class replaces the member.
        target = _inherited_property(code, usage, target) or target
        if target.kind is Kind.PROPERTY and not target.has(Flag.OPEN) and not checks.ignores_refused_writes:
            return None if any(accessor.has(Flag.SETTER) for accessor in target.siblings) else cls(target)
        if target.has(Flag.PARAMETER) and target.holder and target.holder.has(Flag.CONSTANT):
            return cls(target)
        if target.kind is Kind.VARIABLE and type(code.receiver(usage)) is Instance:
            return None  # The object's property only took its first value from the constant.
        initialises = target.holder in list(usage.source.definitions[usage.site.owner].outward())
        is_variable = target.kind is Kind.VARIABLE or (target.kind is Kind.FIELD and not initialises)
        return cls(target) if is_variable and target.has(Flag.CONSTANT) and checks.checks_types else None

    def explain(self) -> str:
        what = "a constant" if self.target.has(Flag.CONSTANT) else "read-only"
        return f"assigns to {label(self.target)}, which is now {what}"


def _inherited_property(code: Semantics, usage: Usage, field: Def) -> Def | None:
    """Return the base's property that takes an assignment, where the field exists only because methods assign it."""
    if field.kind is not Kind.FIELD or not field.holder or not usage.source.traits.members.dynamic_members:
        return None

    def declares(holder: Def) -> bool:
        return any(binding.until != holder.data.end for binding in holder.members.get(field.name, ()))

    for ancestor in code.lineage(code.concrete(code.receiver(usage))):
        if not (holder := ancestor.definition) or _lists_slot(code, holder, field.name):
            break
        if declares(holder):
            found = [member for member in members_of(holder, field.name) if member.kind is Kind.PROPERTY]
            return found[0] if found and not any(map(declares, code.subtypes(field.holder))) else None
    return None


def _lists_slot(code: Semantics, holder: Def, name: str) -> bool:
    """Return whether a class's body gives a hook a member's name in a string, which may make that member."""
    hooks = (hook for named in holder.source.traits.members.hooks for hook in members_of(holder, named))
    return any(hook.kind is Kind.FIELD and name in code.body_text(hook) for hook in hooks)
