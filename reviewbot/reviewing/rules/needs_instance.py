from typing import Self

from reviewbot.facts import Flag, Kind, Name, Passing, Role
from reviewbot.languages.traits import Hook
from reviewbot.resolve.semantics import TYPES, Def, Semantics, Type, Usage
from reviewbot.reviewing.rule import BreakRule
from reviewbot.reviewing.spelling import label, verb


class NeedsInstance(BreakRule, frozen=True):
    """Uses without an instance a member that is no longer static."""

    name = "needs-instance"
    roles = frozenset({Role.CALL, Role.REFERENCE, Role.WRITE})
    rests_on_hooks = Hook.MEMBERS

    role: Role
    target: Def
    through_type: bool

    @classmethod
    def check_target(cls, code: Semantics, usage: Usage, target: Def) -> Self | None:
        traits, role = usage.source.traits, usage.site.role
        kind = Kind.METHOD if role is Role.CALL else Kind.FIELD if traits.checks.fields_need_instance else None
        if target.kind is not kind or target.has(Flag.STATIC | Flag.CLASS_BOUND):
            return None
        takes_receiver = any(parameter.passing is Passing.RECEIVER for parameter in target.data.parameters[:1])
        if takes_receiver or traits.calls.methods_are_functions:
            return None  # The count of arguments already tells.
        if type(code.receiver(usage)) is Type:
            return cls(role, target, through_type=True)
        if type(usage.subject) is Name and traits.names.implicit_this and not _has_instance(code, usage, target):
            return cls(role, target, through_type=False)
        return None

    def explain(self) -> str:
        how = "on its type" if self.through_type else "with no instance"
        return f"{verb(self.role)} {label(self.target)} {how}, but it is no longer static"


def _has_instance(code: Semantics, usage: Usage, member: Def) -> bool:
    """Return whether a type around the site has the member, with no static code between the two."""
    for outer in usage.source.definitions[usage.site.owner].outward():
        if outer.kind in TYPES and member.holder in (outer, *code.supertypes(outer)):
            return True
        if outer.has(Flag.STATIC):
            return False
    return False
