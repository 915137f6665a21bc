"""What changed in a definition that callers can still use, and whether each of them relies on it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from reviewbot.facts import NONE, Flag, Kind, Literal, Name, Passing, Role, Space, Tuple, Union, Use
from reviewbot.graph.graph import Usage
from reviewbot.resolve.arguments import Valid
from reviewbot.resolve.overloads import accepted
from reviewbot.resolve.resolver import Resolver
from reviewbot.resolve.source import Def, Source
from reviewbot.resolve.values import Instance, instance_of
from reviewbot.review.comparison import Comparison
from reviewbot.review.edits import FUNCTIONS, Edit
from reviewbot.review.faults import call_of, is_async
from reviewbot.review.pairing import Side
from reviewbot.review.results import handling
from reviewbot.review.rules import Behaviour
from reviewbot.review.spelling import quoted, spell

_LONGEST_VALUE = 40


class Note(NamedTuple):
    reason: str
    rule: Behaviour | None = None
    """Set only where the site relies on what changed."""


class Shift(NamedTuple):
    summary: str
    note: Callable[[Usage], Note | None]


def shifts(comparison: Comparison, edit: Edit) -> list[Shift]:
    """The most telling first."""
    before, after = edit.before, edit.after
    if not before or not after or not edit.alters_code:
        return []
    if before.kind in FUNCTIONS and after.kind in FUNCTIONS:
        finders = (_now_async, _reordered, _defaults, _nullable, _exceptions, _result_type)
        return [shift for find in finders for shift in find(comparison, before, after)]
    if after.kind in (Kind.VARIABLE, Kind.FIELD, Kind.VARIANT) and before.kind is after.kind and "body" in edit.kinds:
        return list(_value(comparison, before, after))
    return []


def _now_async(_: Comparison, before: Def, after: Def) -> Iterator[Shift]:
    def note(usage: Usage) -> Note | None:
        if usage.site.role is not Role.CALL:
            return None
        if usage.site.use is Use.AWAITED:
            return Note("awaits it")
        if usage.site.use is Use.DISCARDED or handling(usage.source, usage.site).tested:
            return Note("does not await it, and it is now async", Behaviour.NOT_AWAITED)
        if usage.site.use is Use.RETURNED:
            return Note("returns the result, which must now be awaited", Behaviour.NOT_AWAITED)
        return Note("does not await the result here, and it is now async", Behaviour.NOT_AWAITED)

    if is_async(after) and not is_async(before):
        yield Shift("is now async", note)


def _reordered(comparison: Comparison, before: Def, after: Def) -> Iterator[Shift]:
    old, new = _positional(before), _positional(after)
    moved = [name for at, name in enumerate(old) if name and name in new and new.index(name) != at]
    if not moved:
        return

    def note(usage: Usage) -> Note | None:
        then, call = comparison.sites.earlier(usage.source, usage.site), call_of(usage)
        old_call = call_of(then) if then else None
        if not then or not call or not old_call:
            return None
        was, now = _filled(comparison.base.resolver, then), _filled(comparison.head.resolver, usage)
        for at in sorted(was.keys() & now.keys()):
            is_same = comparison.pairing.base.line(then.source.path, then.site.line) == comparison.pairing.head.line(
                usage.source.path, usage.site.line
            )
            is_same = is_same and spell(then.source, then.site.expression) == spell(usage.source, usage.site.expression)
            if is_same and was[at] in moved and was[at] != now[at]:
                return Note(
                    f"passes `{was[at]}` by position, where `{now[at]}` now stands", Behaviour.PARAMETERS_REORDERED
                )
        return None

    swapped = [name for name in old if name in new] != [name for name in new if name in old]
    yield Shift(f"takes {quoted(name for name in new if name in moved)} in another order" if swapped else "", note)


def _positional(function: Def) -> list[str]:
    return [one.name for one in function.data.parameters if one.passing in (Passing.POSITIONAL, Passing.EITHER)]


def _binding(resolver: Resolver, usage: Usage) -> Valid | None:
    return accepted(resolver.fitting.fit(*usage)) if call_of(usage) else None


def _filled(resolver: Resolver, usage: Usage) -> dict[int, str]:
    """The parameter that each argument fills."""
    valid = _binding(resolver, usage)
    return {at: valid.signature.slots[slot].parameter.name for at, slot in valid.filled} if valid else {}


def _defaults(comparison: Comparison, before: Def, after: Def) -> Iterator[Shift]:
    old = {one.name: one.default for one in before.data.parameters}
    for parameter in after.data.parameters:
        was, now = old.get(parameter.name), parameter.default
        if was is not None and now is not None and _bare(was) != _bare(now):
            change = _from_to(was, now)
            yield Shift(
                f"has a new default for `{parameter.name}`{change}", _default_note(comparison, parameter.name, change)
            )


def _default_note(comparison: Comparison, name: str, change: str) -> Callable[[Usage], Note | None]:
    def note(usage: Usage) -> Note | None:
        if not (valid := _binding(comparison.head.resolver, usage)):
            return None
        if any(valid.signature.slots[slot].parameter.name == name for _, slot in valid.filled):
            return Note(f"passes its own `{name}`")
        relies = "may rely" if valid.spread else "relies"
        return Note(f"{relies} on the default of `{name}`{change}", Behaviour.DEFAULT_CHANGED)

    return note


def _bare(code: str) -> str:
    """Without what a formatter may change."""
    return code.translate(str.maketrans("'", '"', " \t\n(),"))


def _from_to(old: str, new: str) -> str:
    is_showable = all(0 < len(text) <= _LONGEST_VALUE and not set(text) & set("`\n") for text in (old, new))
    return f" (now `{new}`, was `{old}`)" if is_showable else ""


def _value(comparison: Comparison, before: Def, after: Def) -> Iterator[Shift]:
    change = _from_to(_value_text(comparison.pairing.base, before), _value_text(comparison.pairing.head, after))
    as_default = _default_note(comparison, after.name, change)

    def note(usage: Usage) -> Note | None:
        if not usage.resolution.uses(after):
            return as_default(usage)
        is_read = usage.site.role is Role.REFERENCE and (bool(change) or after.has(Flag.CONSTANT))
        return Note(f"reads the new value{change}", Behaviour.VALUE_CHANGED) if is_read else None

    yield Shift(f"has a new {'default' if after.has(Flag.PARAMETER) else 'value'}{change}", note)


def _value_text(side: Side, variable: Def) -> str:
    return side.text(variable.path, variable.data.body_start, variable.data.end).strip().strip("=;, ")


def _nullable(comparison: Comparison, before: Def, after: Def) -> Iterator[Shift]:
    def note(usage: Usage) -> Note | None:
        if usage.site.role is not (Role.REFERENCE if after.kind is Kind.PROPERTY else Role.CALL):
            return None
        handled = handling(usage.source, usage.site)
        if handled.tested:
            return Note("checks the result")
        if handled.dereferenced:
            return Note(f"uses the result unchecked, and it can now be `{null}`", Behaviour.MAY_RETURN_NULL)
        if usage.site.use is Use.DISCARDED:
            return Note("does not use the result")
        return Note(f"passes the result on unchecked, and it can now be `{null}`", Behaviour.MAY_RETURN_NULL)

    null = after.source.rules.null_name
    had_result = before.data.returns and not before.has(Flag.GENERATOR)
    if (
        had_result
        and not _may_give_null(comparison.base.resolver, before)
        and _may_give_null(comparison.head.resolver, after)
    ):
        yield Shift(f"can now return `{null}`", note)


def _may_give_null(resolver: Resolver, function: Def) -> bool:
    source, data = function.source, function.data
    if source.rules.spreads_results:
        # There a null slice, map or error is an ordinary value, and a null beside an error is expected.
        declared = source.expressions[data.type] if data.type != NONE else None
        first = resolver.evaluator.instance(source, declared.items[0] if type(declared) is Tuple else data.type)
        if type(first) is not Instance or first.type.source.in_prelude:
            return False
    return any(_is_null(source, index) for index in (data.type, *data.returns))


def _is_null(source: Source, index: int) -> bool:
    expression = source.expressions[index] if index != NONE else None
    if type(expression) is Union:
        return any(_is_null(source, option) for option in expression.options)
    if type(expression) is Tuple and source.rules.spreads_results:
        return all(_is_null(source, item) for item in (*expression.items[:1], *expression.items[-1:]))
    if type(expression) is Literal:
        return not expression.type
    return source.spelling(index) == source.rules.null_name


def _exceptions(comparison: Comparison, before: Def, after: Def) -> Iterator[Shift]:
    resolver = comparison.head.resolver
    raised = {name: _catchers(resolver, after, name) for name in after.data.raises if name not in before.data.raises}
    # A caller that was ready for the old exception is ready for a kind of it.
    raised = {name: catchers for name, catchers in raised.items() if name and catchers.isdisjoint(before.data.raises)}

    def note(usage: Usage) -> Note | None:
        if usage.site.role is not (Role.REFERENCE if after.kind is Kind.PROPERTY else Role.CALL):
            return None
        catches = usage.site.catches
        if not (uncaught := [name for name, catchers in raised.items() if catchers.isdisjoint(catches)]):
            return Note(f"catches {quoted(raised)}")
        reason = f"does not catch {quoted(uncaught, 'or')}" + (f", only {quoted(catches)}" if catches else "")
        return Note(reason, Behaviour.NEW_EXCEPTION)

    if raised:
        yield Shift(f"now raises {quoted(raised)}", note)


def _catchers(resolver: Resolver, function: Def, name: str) -> set[str]:
    """The names under which an exception is caught: its own and those of its bases."""
    source = function.source
    spelled = (
        site for site in source.sites.get(name, ()) if function.data.start_line <= site.line <= function.data.end_line
    )
    if site := next(spelled, None):
        value = resolver.evaluator.value(source, source.subject(site))
    else:
        value = resolver.bindings.value(resolver.names.find(source, Name(name, 0, function.data.end), Space.ANY))
    lineage = resolver.hierarchy.lineage_of(instance_of(value))
    return {"*", name, *(base.name for ancestor in lineage if (base := ancestor.definition or ancestor.external))}


def _result_type(_: Comparison, before: Def, after: Def) -> Iterator[Shift]:
    def note(usage: Usage) -> Note | None:
        if usage.site.role is not Role.CALL:
            return None
        if usage.site.use is Use.DISCARDED:
            return Note("does not use the result")
        return Note("uses the result, which has another type now", Behaviour.RESULT_TYPE_CHANGED)

    old, new = (spell(one.source, one.data.type) for one in (before, after))
    is_declared = NONE not in (before.data.type, after.data.type) or after.source.rules.spreads_results
    if is_declared and old != new and is_async(before) == is_async(after):
        # Where no compiler reads them, annotations are respelled far more often than results change.
        yield Shift("has a new result type", note if after.source.rules.checks_types else lambda _: None)
