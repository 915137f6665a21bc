from collections.abc import Iterable
from typing import Self

from reviewbot.facts import AWAITED, Flag, Kind, Use
from reviewbot.resolve.semantics import CALLABLES, Def, Instance, Semantics, Source, Usage, Value, is_chained_on
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.diff.sites import Place
from reviewbot.reviewing.rules._results import UNKNOWN_RESULT, ResultRule
from reviewbot.reviewing.search import suspects
from reviewbot.reviewing.spelling import label


class NoLongerAsync(ResultRule, frozen=True):
    """Awaits a plain value.

    The function returns a future, the caller tests for one, or the language allows it.
    """

    name = "no-longer-async"

    is_chained: bool

    @classmethod
    def sites(cls, comparison: Comparison, edit: Edit) -> Iterable[Place]:
        """Ask for the calls that await a function whose new body may return something else."""
        users = suspects.users_of_new_result(comparison, edit)
        return (usage.place for usage in users if usage.site.use is Use.AWAITED)

    @classmethod
    def check_target(cls, code: Semantics, usage: Usage, target: Def) -> Self | None:
        source, site, _ = usage
        if target.kind not in CALLABLES or target.has(Flag.ASYNC | Flag.GENERATOR) or target.kind is Kind.CONSTRUCTOR:
            return None
        is_chained = source.traits.calls.futures_are_chained and is_chained_on(source, site)
        if not is_chained and (site.use is not Use.AWAITED or not source.traits.checks.await_needs_future):
            return None
        if any(map(usage.caller.sites_spelling, source.traits.calls.future_tests)):
            return None
        results = code.results(target)
        if any(_is_awaitable(code, source, result) for result in results):
            return None
        if all(map(code.is_plain, results)):
            return cls(target, is_chained)
        return None if is_chained else cls(target, is_chained, doubt=UNKNOWN_RESULT)

    def explain(self) -> str:
        return f"{'chains on' if self.is_chained else 'awaits'} {label(self.target)}, which is no longer async"


def _is_awaitable(code: Semantics, source: Source, value: Value) -> bool:
    if type(value) is Instance and value.type.name == source.traits.types.future_type:
        return True
    return any(code.member(value, name).hits for name in source.traits.members.future_members | {AWAITED})
