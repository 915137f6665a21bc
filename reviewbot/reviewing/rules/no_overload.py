from reviewbot.reviewing.rules._arguments import ArgumentRule
from reviewbot.reviewing.spelling import label


class NoOverload(ArgumentRule, frozen=True):
    """Fits none of the overloads that remain.

    A base that cannot be read may have one.
    """

    name = "no-overload"

    def explain(self) -> str:
        return f"passes arguments that no overload of {label(self.refusal.signature.definition)} now takes"
