from reviewbot.reviewing.rules._arguments import ArgumentRule
from reviewbot.reviewing.spelling import quoted


class DuplicateArgument(ArgumentRule, frozen=True):
    """Now fills one parameter twice."""

    name = "duplicate-argument"

    def explain(self) -> str:
        return f"now passes {quoted(self.refusal.names)} twice, by position and by name"
