from collections.abc import Iterator
from typing import Self

from reviewbot.facts import Use
from reviewbot.resolve.semantics import Def, Status, Usage
from reviewbot.reviewing.bodies.results import destructured_keys, result_uses
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.rule import BehaviourRule, Note
from reviewbot.reviewing.rules._keys import lost_keys
from reviewbot.reviewing.spelling import quoted


class KeyDropped(BehaviourRule, frozen=True):
    """Reads a key or field that the returned mapping, object or struct is no longer given."""

    name = "key-dropped"
    order = 35
    lies_in_body = True

    function: Def
    lost: list[str]
    gained: list[str]

    @classmethod
    def detect(cls, comparison: Comparison, before: Def, after: Def) -> Iterator[Self]:
        if keys := lost_keys(comparison, before, after):
            yield cls(after, sorted(keys[0]), sorted(keys[1]))

    def summary(self) -> str:
        if len(self.lost) == len(self.gained) == 1:
            return f"now returns `{self.gained[0]}` in place of `{self.lost[0]}`"
        return f"no longer returns {quoted(self.lost, 'or')}"

    def note(self, comparison: Comparison, usage: Usage) -> Note | None:
        syntax = usage.source.language.body_syntax
        if not syntax or not usage.runs(self.function) or usage.resolution.status is not Status.FOUND:
            return None
        if usage.site.use is Use.DISCARDED:
            return Note("does not use the result")
        uses = result_uses(comparison.new, usage)
        read = [destructured_keys(use) or [use.key(syntax) or ""] for use in uses]
        keys = [key for found in read for key in found]
        if gone := [key for key in self.lost if key in keys]:
            return Note(f"reads {quoted(gone)}, which is no longer in the result", relies=True)
        return Note(f"reads only {quoted(keys)}") if keys and all(keys) else None
