import re
from collections.abc import Iterator
from typing import Self

from reviewbot.facts import NONE, Call, Expected, Role, Space, Use
from reviewbot.resolve.semantics import Def, Semantics, Usage, handling, is_chained_on
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import are_functions
from reviewbot.reviewing.rule import BehaviourRule, Note
from reviewbot.reviewing.spelling import spell

_LISTENS = re.compile(r"add(?:Event)?Listener|on|once|set(?:Timeout|Interval)")


class NotAwaited(BehaviourRule, frozen=True):
    """Does not await a function that is now async, or drops the future that it now returns."""

    name = "not-awaited"
    order = 10

    is_async: bool
    was_detached: bool
    """It already left work running after it returned, and a call starts it even if nobody awaits it."""

    @classmethod
    def detect(cls, comparison: Comparison, before: Def, after: Def) -> Iterator[Self]:
        if not are_functions(before, after):
            return
        if _gives_future(after) and not _gives_future(before) and not _returns_future(comparison.old, before):
            traits = before.source.traits
            chains = any(map(before.sites_spelling, traits.members.future_members))
            yield cls(after.is_async, chains and traits.calls.futures_run_unawaited)

    def summary(self) -> str:
        return "is now async" if self.is_async else "now returns a future"

    def note(self, comparison: Comparison, usage: Usage) -> Note | None:
        source, site, _ = usage
        if site.role is not Role.CALL:
            return None
        if site.use is Use.AWAITED or (self.is_async and is_chained_on(source, site)) or _is_run_by_callee(usage):
            return Note("awaits it")
        if not self.is_async:
            reason = "drops the future that it now returns, without waiting for it"
            return Note(reason, relies=True) if site.use is Use.DISCARDED else None
        if site.use is Use.DISCARDED or handling(source, site).tested:
            is_faint = (self.was_detached or site.in_template) and site.use is Use.DISCARDED
            return Note("does not await it, and it is now async", relies=True, is_faint=is_faint)
        if site.use is Use.RETURNED:
            is_flattened = source.traits.calls.futures_run_unawaited and _hands_on(source.definitions[site.owner])
            is_faint = is_flattened or site.in_template  # There it is an event's handler.
            return Note("returns the result, which must now be awaited", relies=True, is_faint=is_faint)
        return Note("does not await the result here, and it is now async", relies=True)


def _is_run_by_callee(usage: Usage) -> bool:
    """Return whether the result is passed straight to a function that runs futures."""
    source = usage.source
    takers = (site for name in source.traits.calls.future_takers for site in source.sites.get(name, ()))
    calls = (source.expressions[site.expression] for site in takers)
    passed = (argument.value for call in calls if type(call) is Call for argument in call.arguments)
    return usage.site.expression in passed


def _hands_on(function: Def) -> bool:
    """Return whether a future that a function returns is waited for: it gives one itself, or is a step of a chain.

    Nobody waits for a listener, but nobody wants its result either.
    """
    source, context = function.source, function.data.context
    place = source.expressions[context] if context != NONE else None
    call = source.expressions[place.call] if type(place) is Expected else None
    taker = source.spelling(call.callee) if type(call) is Call else ""
    return taker in source.traits.members.future_members or bool(_LISTENS.fullmatch(taker)) or _gives_future(function)


def _gives_future(function: Def) -> bool:
    words = re.findall(r"\w+", spell(function.source, function.data.type))
    return function.is_async or not function.source.traits.types.future_names.isdisjoint(words)


def _returns_future(code: Semantics, function: Def) -> bool:
    """Return whether a function's result has a future's members, as it is declared or as it is returned."""
    source, data = function.source, function.data
    values = [code.instance(source, data.type), *(code.value(source, returned) for returned in data.returns)]
    names = source.traits.members.future_members
    return any(code.member(value, name, Space.MEMBER).hits for value in values for name in names)
