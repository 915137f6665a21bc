from collections.abc import Iterable
from typing import Self

from reviewbot.facts import NONE, Kind, Tuple
from reviewbot.resolve.semantics import CALLABLES, Def, Semantics, TupleValue, Usage
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.diff.sites import Place
from reviewbot.reviewing.rules._results import ResultRule
from reviewbot.reviewing.search import suspects
from reviewbot.reviewing.spelling import counted, label


class ResultCount(ResultRule, frozen=True):
    """Takes another number of results than it is given.

    It drops them all.
    """

    name = "result-count"

    taken: int
    given: int

    @classmethod
    def sites(cls, comparison: Comparison, edit: Edit) -> Iterable[Place]:
        """Ask for the calls that unpack what a new body returns."""
        return (usage.place for usage in suspects.users_of_new_result(comparison, edit) if usage.site.results > 1)

    @classmethod
    def check_target(cls, code: Semantics, usage: Usage, target: Def) -> Self | None:
        source, taken, function = usage.source, usage.site.results, target
        if taken == NONE or target.is_async:
            return None
        if usage.call and source.traits.checks.checks_types and target.kind in (Kind.FIELD, Kind.VARIABLE):
            held = code.as_function(code.value(source, usage.call.callee))
            function = held.definitions[0] if held else target
        if function.kind not in CALLABLES or function.kind is Kind.CONSTRUCTOR:
            return None
        declared = function.source.expressions[function.data.type] if function.data.type != NONE else None
        if type(declared) is Tuple and (source.traits.checks.checks_types or not function.data.returns):
            counts = {len(declared.items)}
        elif source.traits.calls.results_always_declared:
            counts = {0 if declared is None else 1}
        else:
            counts = {len(result.items) if type(result) is TupleValue else taken for result in code.results(target)}
        return None if taken in counts else cls(target, taken, min(counts))

    def explain(self) -> str:
        return (
            f"takes {counted(self.taken, 'result')} from {label(self.target)}, which now gives {self.given or 'none'}"
        )
