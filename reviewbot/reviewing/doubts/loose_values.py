"""Where no compiler checks the code: values whose type is a good guess, too loose for a proof about a new site."""

from collections.abc import Iterator
from typing import NamedTuple

from reviewbot.facts import (
    NONE,
    Apply,
    Binder,
    Binding,
    Call,
    InstanceOf,
    Kind,
    Member,
    Name,
    Operation,
    Otherwise,
    Role,
    Tuple,
    Union,
    Use,
)
from reviewbot.resolve.semantics import Semantics, Source, Usage
from reviewbot.resolve.source import CALLABLES, Def
from reviewbot.resolve.values import External, Type, is_known, options
from reviewbot.reviewing.rule import BreakRule

_MOST_STEPS = 200


class _Step(NamedTuple):
    source: Source
    at: int
    is_item: bool
    """Something is taken out of this value on the way to the site."""


def rests_on_loose_value(code: Semantics, usage: Usage, fault: BreakRule) -> bool:
    """Return whether what a site uses may well be of another type than the one that was worked out.

    So it is with an item of a collection that declares no type, with what an operator or a standard function makes of
    several values, with a decorated function's result, with a variable that is assigned out of sight or declared to
    hold some class, and with a callee that may also be a library's.
    """
    if usage.source.traits.checks.checks_types:
        return False
    if usage.call and any(type(option) is External for option in options(code.value(usage.source, usage.call.callee))):
        return True
    steps = [_Step(usage.source, usage.call.callee if usage.call else usage.source.subject(usage.site), False)]
    for target in usage.resolution.targets if fault.rests_on_result else ():
        steps += _results(target, is_item=False)
    seen = set(steps)
    for step in steps:
        if usage.source.in_test and _is_products_parameter(code, step):
            return True
        for origin in _origins(code, step, is_subject=step is steps[0]) if step.at != NONE else ():
            if origin is None or len(seen) > _MOST_STEPS:
                return True
            if origin not in seen:
                seen.add(origin)
                steps.append(origin)
    return False


def _is_products_parameter(code: Semantics, step: _Step) -> bool:
    """Return whether a value was passed to product code. A test often passes a double, whatever type is declared."""
    source, index, _ = step
    name = source.expressions[index] if index != NONE and not source.in_test else None
    hits = code.meaning(source, index).hits if type(name) is Name else ()
    return any(
        bound.binder is Binder.VARIABLE and bound.definition == NONE and bound.value == NONE
        for hit in hits
        for bound in hit.bindings
    )


def _origins(code: Semantics, step: _Step, *, is_subject: bool) -> Iterator[_Step | None]:
    """Yield where a value comes from, and None if it is loose."""
    source, index, is_item = step
    match expression := source.expressions[index]:
        case InstanceOf() if is_item:
            yield None
        case Tuple(items=parts):
            yield from [None] if is_item else (_Step(source, part, False) for part in parts)
        case Union(options=parts):
            yield from (_Step(source, part, is_item) for part in parts)
        case Otherwise(first=first, second=second):
            yield _Step(source, first if is_known(code.value(source, first)) else second, is_item)
        case Operation(operands=parts):
            yield None if parts[1:] else _Step(source, parts[0], is_item)
        case Apply(generic=owner):
            yield _Step(source, owner, True)
        case Call():
            yield from _call_origins(code, source, expression, is_item=is_item)
        case Name() | Member():
            meaning = code.meaning(source, index)
            if is_item and _is_added_to(source, expression.name):
                yield None
            if type(expression) is Member:
                is_standard = not is_subject and any(hit.source.in_prelude for hit in meaning.hits)
                yield _Step(source, expression.owner, is_standard or (is_item and expression.name.isdecimal()))
            for hit in meaning.hits:
                for bound in hit.bindings if not hit.source.in_prelude else ():
                    if bound.type == NONE and bound.value != NONE:
                        is_unseen = _is_assigned_unseen(hit.source, bound, expression)
                        yield None if is_unseen else _Step(hit.source, bound.value, is_item)
                    elif bound.binder is Binder.VARIABLE and type(code.instance(hit.source, bound.type)) is Type:
                        yield None
                getters = (getter for getter in hit.definitions if getter.kind is Kind.PROPERTY)
                yield from (origin for getter in getters for origin in _results(getter, is_item=is_item))


def _call_origins(code: Semantics, source: Source, call: Call, *, is_item: bool) -> Iterator[_Step | None]:
    if call.callee == NONE:
        return
    callee = source.expressions[call.callee]
    called = [signature.definition for found in code.callees(source, call) for signature in found.signatures]
    if any(function.source.in_prelude and function.kind in CALLABLES for function in called):
        is_method = type(callee) is Member and any(function.kind is Kind.METHOD for function in called)
        given = [callee.owner] if is_method and type(callee) is Member else []
        given += [argument.value for argument in call.arguments]
        yield from [None] if given[1:] else (_Step(source, part, True) for part in given)
        return
    yield _Step(source, call.callee, False)
    for function in called:
        if function.kind in (Kind.FUNCTION, Kind.METHOD):
            is_wrapped = code.unreadable_decorator(function, of_result=True)
            yield from [None] if is_wrapped else _results(function, is_item=is_item)


def _results(function: Def, *, is_item: bool) -> Iterator[_Step]:
    for returned in function.data.returns if function.data.type == NONE else ():
        yield _Step(function.source, returned, is_item)


def _is_assigned_unseen(source: Source, bound: Binding, read: Name | Member) -> bool:
    """Return whether a literal's property is also assigned to, or a variable after an inner function has read it."""
    if isinstance(read, Member):
        return bound.definition == NONE and any(site.role is Role.WRITE for site in source.sites.get(read.name, ()))
    others = source.bindings[bound.scope].get(bound.name, ())
    is_outer = bound.definition == NONE and read.scope != bound.scope
    return is_outer and any(other.value != NONE and other.start > read.position for other in others)


def _is_added_to(source: Source, name: str) -> bool:
    """Return whether a file calls a method of a variable or a field for its effect alone, and passes it something."""
    calls = (source.expressions[site.expression] for site in source.facts.sites if site.use is Use.DISCARDED)
    methods = (call.callee for call in calls if type(call) is Call and call.arguments and call.callee != NONE)
    return any(
        type(method := source.expressions[at]) is Member and source.spelling(method.owner) == name for at in methods
    )
