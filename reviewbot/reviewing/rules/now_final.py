from collections.abc import Iterator
from typing import Self

from reviewbot.facts import Flag, Kind, Role
from reviewbot.resolve.semantics import Def, Semantics, Usage
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.rule import BreakRule
from reviewbot.reviewing.rules._overrides import kept_overrides
from reviewbot.reviewing.spelling import label


class NowFinal(BreakRule, frozen=True):
    """Extends a class, or overrides a method, that is now final."""

    name = "now-final"
    roles = frozenset({Role.INHERIT})

    target: Def

    @classmethod
    def check_target(cls, code: Semantics, usage: Usage, target: Def) -> Self | None:
        return cls(target) if target.kind is Kind.CLASS and target.has(Flag.FINAL) else None

    @classmethod
    def check_declarations(cls, comparison: Comparison, edit: Edit) -> Iterator[tuple[Def, Self]]:
        before, after = edit.before, edit.after
        if before and after and after.kind is Kind.METHOD and after.has(Flag.FINAL) and not before.has(Flag.FINAL):
            overrides = kept_overrides(comparison, edit)
            yield from ((override.new, cls(after)) for override in overrides if after in override.overridden)

    @classmethod
    def check_definition(cls, code: Semantics, definition: Def) -> Self | None:
        may_override = definition.kind is Kind.METHOD and definition.holder and definition.holder.data.bases
        overridden = (
            code.overridden(definition) if may_override and definition.source.traits.checks.checks_types else []
        )
        return next((cls(member) for member in overridden if member.has(Flag.FINAL)), None)

    def explain(self) -> str:
        return (
            f"{'extends' if self.target.kind is Kind.CLASS else 'overrides'} {label(self.target)}, which is now final"
        )
