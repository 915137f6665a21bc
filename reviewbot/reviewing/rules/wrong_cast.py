from typing import ClassVar, Self

from reviewbot.facts import Call, Demand, Need, Role
from reviewbot.resolve.semantics import Clash, Semantics, Type, Usage
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.diff.sites import Place
from reviewbot.reviewing.rules._demands import TracedRule
from reviewbot.reviewing.search import suspects
from reviewbot.reviewing.spelling import with_article


class WrongCast(TracedRule, frozen=True):
    """Casts or converts a value to a type that it cannot become, such as a Go struct with other fields."""

    name = "wrong-cast"
    roles: ClassVar[frozenset[Role]] = frozenset({Role.CALL, Role.DEMAND})

    clash: Clash

    @classmethod
    def sites(cls, comparison: Comparison, edit: Edit) -> list[Place]:
        """Ask for the conversions where the values of a struct with other fields go."""
        if not edit.definition.source.traits.calls.calling_type_converts or not suspects.shapes_construction(edit):
            return []
        types = suspects.reshaped_types(comparison, edit)
        places = (place for own in types for place in suspects.downstream(comparison, own.symbol))
        return [place for place in places if place[1].role is Role.CALL and _conversion(comparison.new, place)]

    @classmethod
    def check(cls, code: Semantics, usage: Usage) -> Self | None:
        demand = usage.demand or _conversion(code, usage.place)
        clash = code.clash(usage.source, demand) if demand and demand.need is Need.CONVERT else None
        return cls(clash) if clash else None

    def explain(self) -> str:
        return f"converts {with_article(self.clash.given)} to `{self.clash.wanted}`, which is no longer possible"


def _conversion(code: Semantics, place: Place) -> Demand | None:
    """Return what a call demands if it is a conversion, which only its callee's meaning tells."""
    source, site = place
    call = source.expressions[site.expression] if source.traits.calls.calling_type_converts else None
    if (
        type(call) is not Call
        or call.fields
        or len(call.arguments) != 1
        or type(code.value(source, call.callee)) is not Type
    ):
        return None
    return Demand(Need.CONVERT, call.arguments[0].value, call.callee)
