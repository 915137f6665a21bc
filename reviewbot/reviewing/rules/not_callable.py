from typing import Self

from reviewbot.facts import Kind
from reviewbot.resolve.semantics import NULL, Def, Semantics, Usage, options
from reviewbot.reviewing.rules._results import UNKNOWN_RESULT, ResultRule
from reviewbot.reviewing.spelling import label


class NotCallable(ResultRule, frozen=True):
    """Calls what is now a property or a plain value.

    Its value may be callable.
    """

    name = "not-callable"

    @classmethod
    def check_target(cls, code: Semantics, usage: Usage, target: Def) -> Self | None:
        if target.kind not in (Kind.PROPERTY, Kind.FIELD, Kind.VARIABLE):
            return None
        source, site, _ = usage
        values = options(code.value(source, usage.call.callee if usage.call else source.subject(site)))
        if any(code.is_callable(value, source) for value in values):
            return None
        if all(value is not NULL and code.is_plain(value) for value in values):
            return cls(target)
        return cls(target, doubt=UNKNOWN_RESULT) if target.kind is Kind.PROPERTY else None

    def explain(self) -> str:
        return f"calls {label(self.target)}, which is now a {self.target.kind.name.lower()}"
