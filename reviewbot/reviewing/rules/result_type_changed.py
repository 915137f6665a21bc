import re
from collections.abc import Iterator
from typing import Self

from reviewbot.facts import NONE, Role, Use
from reviewbot.resolve.semantics import Def, Usage
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import are_functions
from reviewbot.reviewing.rule import BehaviourRule, Note
from reviewbot.reviewing.spelling import spell

_NULL_OPTION = re.compile(r"\|<>|<>\|")


class ResultTypeChanged(BehaviourRule, frozen=True):
    """Uses a result whose declared type changed, in a compiled language."""

    name = "result-type-changed"
    order = 60

    is_checked: bool
    """Where no compiler reads them, annotations are respelled far more often than results change."""

    @classmethod
    def detect(cls, comparison: Comparison, before: Def, after: Def) -> Iterator[Self]:
        """Compare the declared results. That one may now be null is another rule's."""
        traits = after.source.traits
        is_declared = NONE not in (before.data.type, after.data.type) or traits.calls.results_always_declared
        if are_functions(before, after) and is_declared and before.is_async == after.is_async:
            old, new = (_NULL_OPTION.sub("", spell(version.source, version.data.type)) for version in (before, after))
            if old != new and not _follows_a_type(comparison, old, new):
                yield cls(traits.checks.checks_types)

    def summary(self) -> str:
        return "has a new result type"

    def note(self, comparison: Comparison, usage: Usage) -> Note | None:
        if not self.is_checked or usage.site.role is not Role.CALL:
            return None
        if usage.site.use is Use.DISCARDED:
            return Note("does not use the result")
        return Note("uses the result, which has another type now", relies=True)


def _follows_a_type(comparison: Comparison, old: str, new: str) -> bool:
    """Return whether two types differ only in names that the change renames or removes."""
    was, now = (re.split(r"(\w+)", spelled) for spelled in (old, new))
    gone = {*comparison.edits.renamed, *(own.name for own in comparison.pairing.removed)}
    return len(was) == len(now) and all(word == other or word in gone for word, other in zip(was, now, strict=True))
