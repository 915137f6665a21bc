from typing import ClassVar, Self

from reviewbot.facts import Need, Role
from reviewbot.resolve.semantics import Clash, Semantics, Usage
from reviewbot.reviewing.rules._demands import TracedRule
from reviewbot.reviewing.spelling import with_article


class WrongOperand(TracedRule, frozen=True):
    """Compares, combines or matches two values whose types no longer go together.

    One of the types may define that operator.
    """

    name = "wrong-operand"
    roles: ClassVar[frozenset[Role]] = frozenset({Role.DEMAND})

    clash: Clash
    operator: str
    """Empty for a pattern or a label."""

    @classmethod
    def check(cls, code: Semantics, usage: Usage) -> Self | None:
        demand = usage.demand
        if demand and demand.need in (Need.OPERAND, Need.PATTERN) and (clash := code.clash(usage.source, demand)):
            return cls(clash, demand.name if demand.need is Need.OPERAND else "")
        return None

    def explain(self) -> str:
        given, wanted = self.clash.given, self.clash.wanted
        if self.operator:
            return f"applies `{self.operator}` to `{given}` and `{wanted}`, which are no longer compatible"
        return f"matches {with_article(given)} against `{wanted}`, which no longer fits it"
