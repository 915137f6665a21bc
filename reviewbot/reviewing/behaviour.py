"""What changed in a definition that callers can still use, and whether each of them relies on it."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from reviewbot.facts import NONE, PANIC, Apply, Flag, Kind, Literal, Name, Passing, Role, Space, Tuple, Union, Use
from reviewbot.resolve.arguments import Valid
from reviewbot.resolve.graph.graph import Usage
from reviewbot.resolve.overloads import accepted
from reviewbot.resolve.resolver import Resolver
from reviewbot.resolve.source import Def, Source
from reviewbot.resolve.values import External, Instance, instance_of
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import FUNCTIONS, Edit
from reviewbot.reviewing.diff.pairing import Side
from reviewbot.reviewing.faults import call_of, is_async
from reviewbot.reviewing.results import handling, is_chained_on
from reviewbot.reviewing.rules import Behaviour
from reviewbot.reviewing.spelling import quoted, spell

_LONGEST_VALUE = 40
_NULL_OPTION = re.compile(r"\|<>|<>\|")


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
        finders = (
            _now_async,
            _now_future,
            _reordered,
            _defaults,
            _property_defaults,
            _nullable,
            _exceptions,
            _failures,
            _panics,
            _result_type,
        )
        return [shift for find in finders for shift in find(comparison, before, after)]
    if after.kind in (Kind.VARIABLE, Kind.FIELD, Kind.VARIANT) and before.kind is after.kind and "body" in edit.kinds:
        return list(_value(comparison, before, after))
    return []


def _now_async(_: Comparison, before: Def, after: Def) -> Iterator[Shift]:
    def note(usage: Usage) -> Note | None:
        if usage.site.role is not Role.CALL:
            return None
        if usage.site.use is Use.AWAITED or is_chained_on(usage.source, usage.site):
            return Note("awaits it")
        if usage.site.use is Use.DISCARDED or handling(usage.source, usage.site).tested:
            return Note("does not await it, and it is now async", Behaviour.NOT_AWAITED)
        if usage.site.use is Use.RETURNED:
            return Note("returns the result, which must now be awaited", Behaviour.NOT_AWAITED)
        return Note("does not await the result here, and it is now async", Behaviour.NOT_AWAITED)

    if is_async(after) and not is_async(before):
        yield Shift("is now async", note)


def _now_future(_: Comparison, before: Def, after: Def) -> Iterator[Shift]:
    def note(usage: Usage) -> Note | None:
        if usage.site.role is not Role.CALL:
            return None
        if usage.site.use is Use.DISCARDED:
            return Note("drops the future that it now returns, without waiting for it", Behaviour.NOT_AWAITED)
        return Note("awaits it") if usage.site.use is Use.AWAITED else None

    if _gives_future(after) and not _gives_future(before) and not is_async(after):
        yield Shift("now returns a future", note)


def _gives_future(function: Def) -> bool:
    words = re.findall(r"\w+", spell(function.source, function.data.type))
    return is_async(function) or not function.source.traits.types.future_names.isdisjoint(words)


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


def _property_defaults(comparison: Comparison, before: Def, after: Def) -> Iterator[Shift]:
    for slot, (old, new) in enumerate(zip(before.data.parameters, after.data.parameters, strict=False)):
        earlier = dict(old.property_defaults)
        for name, now in new.property_defaults:
            if _bare(earlier.get(name, now)) != _bare(now):
                change = _from_to(earlier[name], now)
                yield Shift(f"has a new default for `{name}`{change}", _property_note(comparison, slot, name, change))


def _property_note(comparison: Comparison, slot: int, name: str, change: str) -> Callable[[Usage], Note | None]:
    def note(usage: Usage) -> Note | None:
        resolver, call = comparison.head.resolver, call_of(usage)
        if not call or not (valid := _binding(resolver, usage)):
            return None
        is_sure = not valid.spread
        for at in (at for at, filled in valid.filled if filled == slot):
            meaning = resolver.members.find(
                resolver.evaluator.value(usage.source, call.arguments[at].value), name, Space.VALUE
            )
            if meaning.hits and not any(one.has(Flag.OPTIONAL) for one in meaning.definitions):
                return Note(f"passes its own `{name}`")
            is_sure = bool(meaning.missing)
        relies = "relies" if is_sure else "may rely"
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
    data = variable.data
    return data.implied_value or side.text(variable.path, data.body_start, data.end).strip().strip("=;, ")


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

    null = after.source.traits.names.null_name
    had_result = before.data.returns and not before.has(Flag.GENERATOR)
    if (
        had_result
        and not _may_give_null(comparison.base.resolver, before)
        and _may_give_null(comparison.head.resolver, after)
    ):
        yield Shift(f"can now return `{null}`", note)


def _may_give_null(resolver: Resolver, function: Def) -> bool:
    source, data = function.source, function.data
    if source.traits.types.null_is_empty_value:
        # There a null slice, map or error is an ordinary value, and a null beside an error is expected.
        declared = source.expressions[data.type] if data.type != NONE else None
        first = resolver.evaluator.instance(
            source, [*declared.items, NONE][0] if type(declared) is Tuple else data.type
        )
        if type(first) is not External and (type(first) is not Instance or first.type.source.in_prelude):
            return False
    return any(_is_null(source, index) for index in (data.type, *data.returns))


def _is_null(source: Source, index: int) -> bool:
    expression = source.expressions[index] if index != NONE else None
    if type(expression) is Union:
        return any(_is_null(source, option) for option in expression.options)
    if type(expression) is Tuple and source.traits.calls.several_results:
        return all(_is_null(source, item) for item in (*expression.items[:1], *expression.items[-1:]))
    if type(expression) is Apply and source.spelling(expression.generic) == source.traits.types.future_type != "":
        return any(_is_null(source, argument) for argument in expression.arguments[-1:])
    if type(expression) is Literal:
        return not expression.type
    return source.spelling(index) == source.traits.names.null_name


def _exceptions(comparison: Comparison, before: Def, after: Def) -> Iterator[Shift]:
    resolver = comparison.head.resolver
    known = (PANIC, *before.data.raises)
    raised = {name: _catchers(resolver, after, name) for name in after.data.raises if name not in known}
    # A caller that was ready for the old exception is ready for a kind of it.
    raised = {name: catchers for name, catchers in raised.items() if name and catchers.isdisjoint(before.data.raises)}

    def note(usage: Usage) -> Note | None:
        if usage.site.role is not (Role.REFERENCE if after.kind is Kind.PROPERTY else Role.CALL):
            return None
        # A future that is dropped or returned fails after the handlers around its call have been left.
        is_left = is_async(after) and usage.site.use in (Use.DISCARDED, Use.RETURNED)
        catches = () if is_left and after.source.traits.calls.futures_run_unawaited else usage.site.catches
        if not (uncaught := [name for name, catchers in raised.items() if catchers.isdisjoint(catches)]):
            return Note(f"catches {quoted(raised)}")
        declared = (
            usage.source.definitions[usage.site.owner].data.raises if usage.source.traits.checks.checks_types else ()
        )
        if not (uncaught := [name for name in uncaught if raised[name].isdisjoint(declared)]):
            return Note(f"lets {quoted(raised)} out, as its own callers expect")
        reason = f"does not catch {quoted(uncaught, 'or')}" + (f", only {quoted(catches)}" if catches else "")
        return Note(reason, Behaviour.NEW_EXCEPTION)

    if raised:
        yield Shift(f"now raises {quoted(raised)}", note)


def _catchers(resolver: Resolver, function: Def, name: str) -> set[str]:
    """The names under which an exception is caught: its own and those of its bases."""
    source = function.source
    if spelled := function.sites_spelling(name):
        value = resolver.evaluator.value(source, source.subject(spelled[0]))
    else:
        value = resolver.bindings.value(resolver.names.find(source, Name(name, 0, function.data.end), Space.ANY))
    lineage = resolver.hierarchy.lineage_of(instance_of(value))
    return {"*", name, *(base.name for ancestor in lineage if (base := ancestor.definition or ancestor.external))}


def _failures(_: Comparison, before: Def, after: Def) -> Iterator[Shift]:
    """Errors that are results. One that checks for any error is ready for a new one, unless it tells them apart."""
    old = before.data.failures
    new = [name for name in after.data.failures if name and name not in old]
    phrase = f"can now fail with {quoted(new, 'or')}" if new else "can now fail"

    def note(usage: Usage) -> Note | None:
        if usage.site.role is not Role.CALL:
            return None
        if handling(usage.source, usage.site).unhandled:
            return Note(f"does not handle the error, and it {phrase}", Behaviour.NEW_EXCEPTION)
        told_apart, lacking = _named_in(usage.caller, old), [n for n in new if not _named_in(usage.caller, [n])]
        if told_apart and lacking:
            reason = f"handles {quoted(told_apart)}, but not the new {quoted(lacking, 'or')}"
            return Note(reason, Behaviour.NEW_EXCEPTION)
        return Note("takes the error, to check it or pass it on")

    if new or (after.data.failures and not old):
        yield Shift(phrase, note)


def _named_in(function: Def, names: list[str]) -> list[str]:
    """Those of the errors that a function names, other than to fail with them itself."""
    return [name for name in names if name and name not in function.data.failures and function.sites_spelling(name)]


def _panics(_: Comparison, before: Def, after: Def) -> Iterator[Shift]:
    def note(usage: Usage) -> Note | None:
        if usage.site.role is not Role.CALL:
            return None
        if usage.site.catches:
            return Note("recovers from a panic")
        return Note("does not recover from a panic, and it can now panic", Behaviour.NEW_EXCEPTION)

    if PANIC in after.data.raises and PANIC not in before.data.raises:
        yield Shift("can now panic", note)


def _result_type(_: Comparison, before: Def, after: Def) -> Iterator[Shift]:
    def note(usage: Usage) -> Note | None:
        if usage.site.role is not Role.CALL:
            return None
        if usage.site.use is Use.DISCARDED:
            return Note("does not use the result")
        return Note("uses the result, which has another type now", Behaviour.RESULT_TYPE_CHANGED)

    # That it may be null is a shift of its own.
    old, new = (_NULL_OPTION.sub("", spell(one.source, one.data.type)) for one in (before, after))
    is_declared = NONE not in (before.data.type, after.data.type) or after.source.traits.calls.results_always_declared
    if is_declared and old != new and is_async(before) == is_async(after):
        # Where no compiler reads them, annotations are respelled far more often than results change.
        yield Shift("has a new result type", note if after.source.traits.checks.checks_types else lambda _: None)
