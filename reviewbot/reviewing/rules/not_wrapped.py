from typing import ClassVar, Self

from reviewbot.facts import Need, Role
from reviewbot.resolve.semantics import Clash, Semantics, Usage
from reviewbot.reviewing.rules._demands import TracedRule
from reviewbot.reviewing.spelling import with_article


class NotWrapped(TracedRule, frozen=True):
    """Uses Rust's `?` or `unwrap`, or Go's `value, ok`, on a type that does not allow it."""

    name = "not-wrapped"
    roles: ClassVar[frozenset[Role]] = frozenset({Role.DEMAND})

    clash: Clash
    action: str

    @classmethod
    def check(cls, code: Semantics, usage: Usage) -> Self | None:
        demand = usage.demand
        if demand and demand.need in (Need.UNWRAP, Need.LOOK_UP) and (clash := code.clash(usage.source, demand)):
            return cls(clash, f"uses `{demand.name or '?'}` on" if demand.need is Need.UNWRAP else "looks up a key in")
        return None

    def explain(self) -> str:
        if self.clash.wanted:
            return f"{self.action} {with_article(self.clash.given)} in a function that gives `{self.clash.wanted}`"
        return f"{self.action} {with_article(self.clash.given)}, which no longer allows that"
