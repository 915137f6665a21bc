from typing import Self

from reviewbot.facts import Flag, Kind, Name, Role
from reviewbot.resolve.semantics import Def, Semantics, Usage
from reviewbot.reviewing.rule import BreakRule, Stage
from reviewbot.reviewing.spelling import label, verb


class NotVisible(BreakRule, frozen=True):
    """Uses what is now private to another scope."""

    name = "not-visible"

    role: Role
    target: Def

    @classmethod
    def check(cls, code: Semantics, usage: Usage) -> Self | None:
        hidden = code.hidden_target(usage)
        if hidden and hidden.holder and hidden.holder.kind is Kind.EXTENSION and hidden.holder.has(Flag.OPEN):
            return None  # A macro is given the block, and may publish the member or move it out of another's way.
        if hidden and type(usage.subject) is Name and _is_declared_further_out(usage, hidden):
            return None  # What cannot be seen is not inherited, and so hides nothing.
        return cls(usage.site.role, hidden, doubt=usage.resolution.doubt) if hidden else None

    def holds_in_new_code(self, code: Semantics, usage: Usage) -> bool:
        """A wildcard passes over its module's private imports, and so the name may come from further out."""
        return not (usage.resolution.gate and usage.source.facts.wildcards and self.role is not Role.IMPORT)

    def explain(self) -> str:
        return f"{verb(self.role)} {label(self.target)}, which is no longer visible from here"

    @property
    def stage(self) -> Stage:
        return Stage.NAME


def _is_declared_further_out(usage: Usage, hidden: Def) -> bool:
    around = usage.source.definitions[usage.site.owner].outward()
    return bool(hidden.holder) and any(outer is not hidden.holder and hidden.name in outer.members for outer in around)
