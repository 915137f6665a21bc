from reviewbot.reviewing.rules._arguments import ArgumentRule, explain_unknown


class UnknownKeyword(ArgumentRule, frozen=True):
    """Names a parameter that is gone.

    The function takes any keyword.
    """

    name = "unknown-keyword"

    def explain(self) -> str:
        return explain_unknown(self.refusal)
