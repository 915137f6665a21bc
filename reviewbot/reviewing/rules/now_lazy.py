from collections.abc import Iterator
from typing import Self

from reviewbot.facts import Flag, Use
from reviewbot.languages.bodies import Shape
from reviewbot.resolve.semantics import Def, Status, Usage
from reviewbot.reviewing.bodies.results import result_uses
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import are_functions
from reviewbot.reviewing.rule import BehaviourRule, Note


class NowLazy(BehaviourRule, frozen=True):
    """Drops, tests, indexes or reads twice the result of a function that is now a generator."""

    name = "now-lazy"
    order = 35
    lies_in_body = True

    function: Def

    @classmethod
    def detect(cls, comparison: Comparison, before: Def, after: Def) -> Iterator[Self]:
        is_lazy = are_functions(before, after) and after.has(Flag.GENERATOR) and not before.has(Flag.GENERATOR)
        if is_lazy and not after.data.decorators:
            yield cls(after)

    def summary(self) -> str:
        return "is now a generator"

    def note(self, comparison: Comparison, usage: Usage) -> Note | None:
        if not usage.runs(self.function) or usage.resolution.status is not Status.FOUND:
            return None
        if usage.site.use is Use.DISCARDED:
            return Note("drops the generator, so its code never runs", relies=True)
        uses = result_uses(comparison.new, usage)
        if any(use.parent.shape in (Shape.INDEX, Shape.MEMBER) and use.parent.parts[0] is use.value for use in uses):
            return Note("uses the generator as a list", relies=True)
        if any(use.parent.shape in (Shape.IF, Shape.NOT) and use.parent.parts[0] is use.value for use in uses):
            return Note("tests the result, and a generator is true even when it is empty", relies=True)
        if len(uses) > 1:
            return Note("reads the result more than once, and a generator is then empty", relies=True)
        if usage.site.use is Use.RETURNED:
            return Note("returns the generator to its own callers", relies=True)
        return Note("reads the result once")
