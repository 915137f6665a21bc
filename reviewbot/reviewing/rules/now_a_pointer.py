from collections.abc import Iterator
from typing import Self

from reviewbot.facts import Kind, Role, Visibility
from reviewbot.resolve.semantics import Def, Usage, handling
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.rule import BehaviourRule, Note


class NowAPointer(BehaviourRule, frozen=True):
    """Uses, unchecked, a member of a Go field or variable that was a value and can now be `nil`."""

    name = "now-a-pointer"

    variable: Def

    @classmethod
    def detect(cls, comparison: Comparison, before: Def, after: Def) -> Iterator[Self]:
        if after.kind in (Kind.FIELD, Kind.VARIABLE) and after.source.traits.types.null_is_empty_value:
            old = _written_type(before)
            if old and _written_type(after) == [f"*{old[0]}"]:
                yield cls(after)

    def summary(self) -> str:
        return f"is now a pointer, and can be `{self.variable.source.traits.names.null_name}`"

    def note(self, comparison: Comparison, usage: Usage) -> Note | None:
        source, site, _ = usage
        if site.role is not Role.REFERENCE or not handling(source, site).dereferenced:
            return None
        if any(handling(source, other).tested for other in usage.caller.sites_spelling(self.variable.name)):
            return Note("checks it")
        # Only its own package can leave a private one empty, and would then test for that somewhere.
        is_faint = self.variable.data.visibility is not Visibility.PUBLIC and not self._is_tested_anywhere(comparison)
        return Note("uses it unchecked", relies=True, is_faint=is_faint)

    def _is_tested_anywhere(self, comparison: Comparison) -> bool:
        return any(handling(source, site).tested for source, site, _ in comparison.new.users(self.variable))


def _written_type(variable: Def) -> list[str]:
    """Return the first word after the name, if any."""
    return variable.data.signature.partition(variable.name)[2].split()[:1]
