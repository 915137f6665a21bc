from collections.abc import Iterator
from typing import Self

from reviewbot.facts import NONE, Call, Flag, Kind, Name, Tuple, Use
from reviewbot.resolve.semantics import (
    Def,
    External,
    Instance,
    Semantics,
    Usage,
    handling,
    is_tested,
    names_spelling,
)
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import are_functions
from reviewbot.reviewing.rule import BehaviourRule, Note
from reviewbot.reviewing.rules._values import is_null


class MayReturnNull(BehaviourRule, frozen=True):
    """Uses or hands on, unchecked, a result that can now be `None`, `null` or `nil`."""

    name = "may-return-null"
    order = 40
    lies_in_body = is_new_failure = True

    function: Def

    @classmethod
    def detect(cls, comparison: Comparison, before: Def, after: Def) -> Iterator[Self]:
        had_result = are_functions(before, after) and before.data.returns and not before.has(Flag.GENERATOR)
        is_new = had_result and not _may_give_null(comparison.old, before) and _may_give_null(comparison.new, after)
        if is_new and not _returns_variable_once_null(before, after) and not _returns_look_up(before):
            yield cls(after)

    def summary(self) -> str:
        return f"can now return `{self.function.source.traits.names.null_name}`"

    def note(self, comparison: Comparison, usage: Usage) -> Note | None:
        if not usage.runs(self.function):
            return None
        handled, null = handling(usage.source, usage.site), self.function.source.traits.names.null_name
        namesakes = usage.caller.sites_spelling(self.function.name)
        before = (site for site in namesakes if site.line == usage.site.line and site.start < usage.site.start)
        if handled.tested or any(handling(usage.source, site).tested for site in before):
            return Note("checks the result")
        if handled.dereferenced:
            return Note(f"uses the result unchecked, and it can now be `{null}`", relies=True)
        if usage.site.use is Use.DISCARDED:
            return Note("does not use the result")
        # Whatever it is passed to may well take a null, so that alone is no ground for a comment.
        return Note(f"passes the result on unchecked, and it can now be `{null}`", relies=True, is_faint=True)


def _may_give_null(code: Semantics, function: Def) -> bool:
    source, data = function.source, function.data
    if source.traits.types.null_is_empty_value:
        # There a null slice, map or error is an ordinary value, and a null beside an error is expected.
        declared = source.expressions[data.type] if data.type != NONE else None
        first = code.instance(source, [*declared.items, NONE][0] if type(declared) is Tuple else data.type)
        if type(first) is not External and (type(first) is not Instance or _is_built_in(code, first)):
            return False
    return any(is_null(source, index) for index in (data.type, *data.returns))


def _returns_variable_once_null(before: Def, after: Def) -> bool:
    """Return whether the old version returns a variable that it sets to null, or that the new one tests for that."""
    source = before.source
    returned = (source.expressions[index] for index in before.data.returns if index != NONE)
    names = {name.name for name in returned if type(name) is Name}
    if any(is_null(source, bound.value) for name in names for bound in before.members.get(name, ())):
        return True
    names -= {parameter.name for parameter in before.data.parameters}
    uses = (use for name in names for use in names_spelling(after.source, name))
    inside = (index for index, name in uses if after.data.start <= name.position < after.data.end)
    return before.data.raises == after.data.raises and any(is_tested(after.source, index) for index in inside)


def _returns_look_up(function: Def) -> bool:
    """Return whether a function returns what a mapping has for a key, which is null if it has nothing."""
    source, syntax = function.source, function.source.language.body_syntax
    returned = (source.expressions[index] for index in function.data.returns if index != NONE)
    calls = (call for call in returned if type(call) is Call and len(call.arguments) == 1)
    return syntax is not None and any(source.spelling(call.callee) in syntax.key_methods for call in calls)


def _is_built_in(code: Semantics, value: Instance) -> bool:
    """Return whether a type is the language's own, or is only defined as one, as a named slice is."""
    own = value.type
    is_defined_as = own.kind is Kind.CLASS and len(own.data.bases) == 1 and not own.members
    defined = code.instance(own.source, own.data.bases[0].type) if is_defined_as else value
    return type(defined) is Instance and defined.type.source.in_prelude
