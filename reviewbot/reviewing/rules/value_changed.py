from collections.abc import Iterator
from typing import Self

from reviewbot.facts import Flag, Role
from reviewbot.resolve.semantics import Def, Usage
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.rule import BehaviourRule, Note
from reviewbot.reviewing.rules._values import changed_value, from_to


class ValueChanged(BehaviourRule, frozen=True):
    """Reads a constant or variable whose value changed."""

    name = "value-changed"
    lies_in_body = True

    variable: Def
    old: str
    new: str

    @classmethod
    def detect(cls, comparison: Comparison, before: Def, after: Def) -> Iterator[Self]:
        if texts := changed_value(comparison, before, after):
            yield cls(after, *texts)

    def summary(self) -> str:
        change = from_to(self.old, self.new)
        return f"has a new value{change}" if change and not self.variable.has(Flag.PARAMETER) else ""

    def note(self, comparison: Comparison, usage: Usage) -> Note | None:
        change = from_to(self.old, self.new)
        is_read = usage.site.role is Role.REFERENCE and usage.resolution.uses(self.variable)
        is_plain_value = bool(change) or self.variable.has(Flag.CONSTANT)
        return Note(f"reads the new value{change}", relies=True) if is_read and is_plain_value else None
