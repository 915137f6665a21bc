from collections.abc import Iterator

from reviewbot.facts import Passing
from reviewbot.reviewing.repairs.calls import Rebinding
from reviewbot.reviewing.rules._arguments import ArgumentRule, them
from reviewbot.reviewing.spelling import quoted
from reviewbot.text import Replacement


class KeywordOnly(ArgumentRule, frozen=True):
    """Passes by position what must now be named."""

    name = "keyword-only"

    def explain(self) -> str:
        return f"passes {quoted(self.refusal.names)} by position, but must now name {them(self.refusal.names)}"

    @classmethod
    def mend(cls, call: Rebinding) -> Iterator[Replacement]:
        """Name each argument whose parameter can no longer be filled by position."""
        for argument, _, new in call.passed:
            if not argument.keyword and new.passing is Passing.KEYWORD and ":=" not in call.text(argument):
                yield Replacement(argument.start, argument.start, f"{new.name}=")
