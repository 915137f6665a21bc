from typing import Self

from reviewbot.facts import Flag, Kind, Space
from reviewbot.resolve.semantics import NULL, Def, ModuleValue, Semantics, Usage, options
from reviewbot.reviewing.rules._results import UNKNOWN_RESULT, ResultRule
from reviewbot.reviewing.spelling import label


class NotCallable(ResultRule, frozen=True):
    """Calls what is now a property or a plain value.

    Its value may be callable.
    """

    name = "not-callable"

    @classmethod
    def check(cls, code: Semantics, usage: Usage) -> Self | None:
        """Find a call of a module that exports an object of names, and so is its own default."""
        source, default = usage.source, usage.source.traits.names.default_export
        called = code.value(source, usage.call.callee) if usage.call and default else None
        if type(called) is not ModuleValue or code.member(called, default, Space.VALUE).values != (called,):
            return None
        modules = [file.definitions[0] for file in code.module_files(called)]
        is_whole = len(modules) == 1 and not modules[0].has(Flag.OPEN | Flag.DAMAGED)
        return cls(modules[0]) if is_whole and not modules[0].source.in_prelude else None

    @classmethod
    def check_target(cls, code: Semantics, usage: Usage, target: Def) -> Self | None:
        if target.kind not in (Kind.PROPERTY, Kind.FIELD, Kind.VARIABLE):
            return None
        source, site, _ = usage
        if usage.call and usage.call.fields and source.traits.calls.elements_call_constructors:
            return None  # An element's tag may be a string.
        values = options(code.value(source, usage.call.callee if usage.call else source.subject(site)))
        if any(code.is_callable(value, source) for value in values):
            return None
        if all(value is not NULL and code.is_plain(value) for value in values):
            return cls(target)
        return cls(target, doubt=UNKNOWN_RESULT) if target.kind is Kind.PROPERTY else None

    def explain(self) -> str:
        if self.target.kind is Kind.MODULE:
            return f"calls what {label(self.target)} exports, which is now an object"
        return f"calls {label(self.target)}, which is now a {self.target.kind.name.lower()}"
