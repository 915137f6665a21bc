from collections.abc import Iterator

from reviewbot.languages.writing import Writer
from reviewbot.resolve.semantics import Semantics, Usage
from reviewbot.reviewing.repairs.calls import Rebinding
from reviewbot.reviewing.rule import Repair
from reviewbot.reviewing.rules._arguments import ArgumentRule, explain_unknown
from reviewbot.reviewing.spelling import label, quoted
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

    def fix_new(self, code: Semantics, usage: Usage, writer: Writer) -> Repair | None:
        from reviewbot.reviewing.repairs.near_names import near_keywords

        return near_keywords(usage, self.refusal)

    def explain_new(self) -> str:
        return f"passes {quoted(self.refusal.names)}, which {label(self.refusal.signature.definition)} does not take"
