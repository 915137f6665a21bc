from typing import Self

from reviewbot.facts import Apply, Flag, Kind, Name, Space
from reviewbot.resolve.semantics import NULL, Def, Instance, ModuleValue, Semantics, Source, Status, Usage, options
from reviewbot.reviewing.rules._results import UNKNOWN_RESULT, ResultRule
from reviewbot.reviewing.spelling import label


class NotCallable(ResultRule, frozen=True):
    """Calls what is now a property or a plain value.

    Its value may be callable.
    """

    name = "not-callable"

    local: str = ""
    """The name that is called, where `target` is only the type that it holds."""

    @classmethod
    def check(cls, code: Semantics, usage: Usage) -> Self | None:
        return cls._check_module(code, usage) or cls._check_local(code, usage)

    @classmethod
    def _check_local(cls, code: Semantics, usage: Usage) -> Self | None:
        """Find a call of a local variable that holds an object."""
        source, call, callee = usage.source, usage.call, usage.subject
        if not call or call.fields or type(callee) is not Name or not source.traits.checks.checks_types:
            return None
        if usage.resolution.status is not Status.UNKNOWN or not source.traits.types.structural_types:
            return None
        held = code.value(source, call.callee)
        if type(held) is not Instance or held.type.source.in_prelude:
            return None
        is_plain = code.is_closed(held) and held.type.members and not code.is_callable(held, source)
        return cls(held.type, local=callee.name) if is_plain else None

    def holds_in_new_code(self, code: Semantics, usage: Usage) -> bool:
        """What is awaited counts as a future. A table that is declared to hold instances often holds their classes."""
        if usage.call and not usage.source.traits.checks.checks_types and _is_item(usage.source, usage.call.callee):
            return False
        values = options(code.value(usage.source, usage.call.callee)) if usage.call else ()
        future = usage.source.traits.types.future_type
        return not self.local and not any(type(value) is Instance and value.type.name == future for value in values)

    @classmethod
    def _check_module(cls, code: Semantics, usage: Usage) -> Self | None:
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
        if self.local:
            return f"calls `{self.local}`, which is no longer a function"
        return f"calls {label(self.target)}, which is now a {self.target.kind.name.lower()}"


def _is_item(source: Source, expression: int) -> bool:
    return type(source.expressions[expression]) is Apply
