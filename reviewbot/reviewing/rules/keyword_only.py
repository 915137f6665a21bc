from reviewbot.reviewing.rules._arguments import ArgumentRule, them
from reviewbot.reviewing.spelling import quoted


class KeywordOnly(ArgumentRule, frozen=True):
    """Passes by position what must now be named."""

    name = "keyword-only"

    def explain(self) -> str:
        return f"passes {quoted(self.refusal.names)} by position, but must now name {them(self.refusal.names)}"
