from collections.abc import Iterator

from reviewbot.reviewing.repairs.calls import Rebinding
from reviewbot.reviewing.rules._arguments import ArgumentRule, explain_unknown
from reviewbot.text import Replacement


class UnknownKeyword(ArgumentRule, frozen=True):
    """Names a parameter that is gone.

    The function takes any keyword.
    """

    name = "unknown-keyword"

    def explain(self) -> str:
        return explain_unknown(self.refusal)

    @classmethod
    def mend(cls, call: Rebinding) -> Iterator[Replacement]:
        """Give each keyword the new name of its parameter."""
        for argument, old, new in call.passed:
            if argument.keyword and new.name != old.name:
                yield Replacement(argument.start, argument.start + len(argument.keyword.encode()), new.name)
