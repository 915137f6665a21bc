from reviewbot.reviewing.rules._arguments import ArgumentRule, them
from reviewbot.reviewing.spelling import quoted


class PositionalOnly(ArgumentRule, frozen=True):
    """Names what must now be passed by position."""

    name = "positional-only"

    def explain(self) -> str:
        return f"passes {quoted(self.refusal.names)} by name, but must now pass {them(self.refusal.names)} by position"
