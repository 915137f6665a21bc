from reviewbot.reviewing.rules._arguments import ArgumentRule
from reviewbot.reviewing.spelling import counted, label


class SurplusArgument(ArgumentRule, frozen=True):
    """Passes too many arguments."""

    name = "surplus-argument"

    def explain(self) -> str:
        passed = counted(int(self.refusal.detail), "argument")
        return f"passes {passed}, more than {label(self.refusal.signature.definition)} now takes"
