from collections.abc import Iterable
from typing import Self

from reviewbot.facts import Key, Kind
from reviewbot.resolve.semantics import Def, Doubt, Instance, Odds, Semantics, Usage, Value
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.diff.sites import Place
from reviewbot.reviewing.rule import BreakRule, SiteChange
from reviewbot.reviewing.search import keys
from reviewbot.reviewing.spelling import label


class LostResponseField(BreakRule, frozen=True):
    """Reads a field that a route's response model has lost, or gives the response a type that still has it.

    It is at most `likely_breaks`, since other code may add to a response.
    """

    name = "lost-response-field"

    field: str
    model: Def
    expected: Def | None = None

    @classmethod
    def sites(cls, comparison: Comparison, edit: Edit) -> Iterable[Place]:
        return keys.requests_for_responses(comparison, edit)

    @classmethod
    def check_change(cls, change: SiteChange) -> Self | None:
        key, old, new = change.now.subject, change.comparison.old, change.comparison.new
        if type(key) is not Key or not key.space.is_url:
            return None
        before, after = _model(old, change.then), _model(new, change.now)
        if not before or not after:
            return None
        lost = _fields(old, before) - _fields(new, after)
        text = change.comparison.pairing.head.text(after.path, after.data.start, after.data.end)
        written = change.now.site.type_arguments
        expected = _declared(new.instance(change.now.source, written[0])) if written else None
        for name in new.members(expected) if expected else [key.member]:
            if _plain(name) in lost and f'"{name}"' not in text and f"'{name}'" not in text:
                return cls(name, after, expected, doubt=Doubt("", odds=Odds.POSSIBLE if expected else Odds.LIKELY))
        return None

    def explain(self) -> str:
        if self.expected:
            return f"expects {label(self.expected)} with `{self.field}`, which the response no longer has"
        return f"reads `{self.field}`, which the response {label(self.model)} no longer has"


def _model(code: Semantics, usage: Usage) -> Def | None:
    routes = usage.resolution.targets
    is_typed = len(routes) == 1 and routes[0].kind is Kind.KEY
    return _declared(code.value(routes[0].source, routes[0].data.value)) if is_typed else None


def _declared(value: Value) -> Def | None:
    """Return the repository's type of a value, or of a list's items."""
    if type(value) is not Instance:
        return None
    if value.type.source.in_prelude:
        return _declared(value.arguments[0][1]) if len(value.arguments) == 1 else None
    return value.type


def _fields(code: Semantics, model: Def) -> set[str]:
    members = code.members(model).values()
    own = [member for member in members if member.kind in (Kind.FIELD, Kind.PROPERTY) and not member.source.in_prelude]
    return {_plain(name) for member in own for name in (member.name, *member.data.keywords)}


def _plain(name: str) -> str:
    """Return what `opens_at` and `opensAt` share, since a model may rename all of its fields."""
    return name.replace("_", "").lower()
