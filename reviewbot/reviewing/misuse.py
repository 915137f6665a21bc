"""Sites whose target exists and takes their arguments, but which use it, or its result, as what it is not."""

from collections.abc import Callable, Iterator

from reviewbot.facts import AWAITED, NONE, Defined, Flag, Kind, Member, Name, Passing, Role, Space, Super, Tuple, Use
from reviewbot.resolve.arguments import Problem
from reviewbot.resolve.compatibility import REFUSED, describe
from reviewbot.resolve.fitting import ONLY_DESCRIBED
from reviewbot.resolve.graph.graph import Graph, Usage
from reviewbot.resolve.hierarchy import is_open
from reviewbot.resolve.resolver import Resolver
from reviewbot.resolve.source import CALLABLES, TYPES, Def, Source
from reviewbot.resolve.values import NULL, Instance, Sequence, Type, Value, options
from reviewbot.reviewing.faults import Fault, call_of, is_async, verb
from reviewbot.reviewing.members import members_of, unimplemented
from reviewbot.reviewing.results import handling, is_chained_on, receivers, stored
from reviewbot.reviewing.rules import Break
from reviewbot.reviewing.spelling import counted, label, quoted, with_article

UNKNOWN_RESULT = "what it returns may still suit that"
"""The doubt that falls away where the function's body is the same as before."""

_Check = Callable[[Resolver, Usage, Def], Fault | None]


def misuses(graph: Graph, usage: Usage) -> Iterator[Fault]:
    """Each way in which the site misuses every one of its possible targets."""
    targets = usage.resolution.targets
    if not usage.source.traits.checks.checks_types:
        targets = tuple([code for target in targets for code in target.implementations])
    for check in _CHECKS[usage.site.role] if targets else ():
        faults = (check(graph.resolver, usage, target) for target in targets)
        if (fault := next(faults)) and all(faults):
            decorator = next(filter(None, map(graph.resolver.result_decorators.unreadable, targets)), None)
            doubt = usage.resolution.doubt or (f"the decorator `{decorator}` may change it" if decorator else "")
            is_only_described = any(target.has(Flag.TYPE_CHECK_ONLY) for target in targets)
            yield Fault(fault.rule, fault.reason, doubt or fault.doubt or (ONLY_DESCRIBED if is_only_described else ""))


def _uses_future_as_value(_: Resolver, usage: Usage, target: Def) -> Fault | None:
    source, site, _resolution = usage
    if not is_async(target) or site.use is Use.AWAITED:
        return None
    handled = handling(source, site)
    if (
        not handled.dereferenced
        or handled.escapes
        or source.traits.members.future_members.intersection(handled.members)
    ):
        return None
    doubt = ""
    if source.traits.members.absent_members_are_null and not handled.called:
        doubt = "reading from a promise gives no error"
    elif source.traits.members.has_extensions:
        doubt = "an extension may give futures that member" if handled.called else ""
    return Fault(Break.NOW_ASYNC, f"uses the result without awaiting it, and {label(target)} is now async", doubt)


def _awaits_plain_value(resolver: Resolver, usage: Usage, target: Def) -> Fault | None:
    source, site, _ = usage
    is_chained = source.traits.calls.futures_are_chained and is_chained_on(source, site)
    if not is_chained and (site.use is not Use.AWAITED or not source.traits.checks.await_needs_future):
        return None
    if target.kind not in CALLABLES or target.has(Flag.ASYNC | Flag.GENERATOR) or target.kind is Kind.CONSTRUCTOR:
        return None
    results = _results(resolver, target)
    awaitable = source.traits.members.future_members | {AWAITED}
    if any(_has_any(resolver, result, awaitable) or _is_future(source, result) for result in results):
        return None
    is_plain = all(_is_plain(resolver, result) for result in results)
    if is_chained and not is_plain:
        return None
    reason = f"{'chains on' if is_chained else 'awaits'} {label(target)}, which is no longer async"
    return Fault(Break.NO_LONGER_ASYNC, reason, "" if is_plain else UNKNOWN_RESULT)


def _calls_a_value(resolver: Resolver, usage: Usage, target: Def) -> Fault | None:
    if target.kind not in (Kind.PROPERTY, Kind.FIELD, Kind.VARIABLE):
        return None
    source, site, _ = usage
    call = call_of(usage)
    values = options(resolver.evaluator.value(source, call.callee if call else source.subject(site)))
    if any(resolver.signatures.callees(value, source) or resolver.calls.as_function(value) for value in values):
        return None
    is_plain = all(value is not NULL and _is_plain(resolver, value) for value in values)
    if not is_plain and target.kind is not Kind.PROPERTY:
        return None
    reason = f"calls {label(target)}, which is now a {target.kind.name.lower()}"
    return Fault(Break.NOT_CALLABLE, reason, "" if is_plain else UNKNOWN_RESULT)


def _reads_a_method(_: Resolver, usage: Usage, target: Def) -> Fault | None:
    """A method may be handed on uncalled, so only what is done with it at once is proof."""
    source, site, _resolution = usage
    if target.kind is not Kind.METHOD:
        return None
    handled = handling(source, site)
    of_functions = any(name.startswith("__") or name in ("bind", "call", "apply") for name in handled.members)
    is_proof = site.use is Use.DEREFERENCED and not of_functions
    if source.traits.members.absent_members_are_null and not handled.called:
        is_proof = False
    reason = f"reads {label(target)} without calling it, and it is now a method"
    return Fault(Break.NOW_A_METHOD, reason, "" if is_proof else "the method itself may be meant")


def _writes_without_setter(_: Resolver, usage: Usage, target: Def) -> Fault | None:
    traits = usage.source.traits
    if target.kind is Kind.PROPERTY and not target.has(Flag.OPEN) and not traits.checks.ignores_refused_writes:
        siblings = [other for other in target.source.symbols[target.name] if other.parent is target.parent]
        if not any(other.has(Flag.SETTER) for other in siblings):
            return Fault(Break.READ_ONLY, f"assigns to {label(target)}, which is now read-only")
    initialises = target.holder in list(usage.source.definitions[usage.site.owner].outward())
    is_variable = target.kind is Kind.VARIABLE or (target.kind is Kind.FIELD and not initialises)
    if is_variable and target.has(Flag.CONSTANT) and traits.checks.checks_types:
        return Fault(Break.READ_ONLY, f"assigns to {label(target)}, which is now a constant")
    return None


def _lacks_instance(resolver: Resolver, usage: Usage, target: Def) -> Fault | None:
    """Where the receiver is a written parameter, the count of arguments already tells."""
    source, site, _ = usage
    named = source.expressions[source.subject(site)]
    kind = Kind.METHOD if site.role is Role.CALL else Kind.FIELD if source.traits.checks.fields_need_instance else None
    if target.kind is not kind or target.has(Flag.STATIC | Flag.CLASS_BOUND):
        return None
    if source.traits.calls.methods_are_functions or any(
        one.passing is Passing.RECEIVER for one in target.data.parameters[:1]
    ):
        return None
    if type(named) is Member and type(resolver.evaluator.value(source, named.owner)) is Type:
        return Fault(Break.NEEDS_INSTANCE, f"{verb(site)} {label(target)} on its type, but it is no longer static")
    if type(named) is Name and source.traits.names.implicit_this and not _has_instance(resolver, usage, target):
        return Fault(Break.NEEDS_INSTANCE, f"{verb(site)} {label(target)} with no instance, but it is no longer static")
    return None


def _lacks_receiver(resolver: Resolver, usage: Usage, target: Def) -> Fault | None:
    """Where a receiver is a written parameter, a function without one is no method. A namesake may take its place."""
    source, site, _ = usage
    named = source.expressions[source.subject(site)]
    if not source.traits.checks.statics_need_type or not target.has(Flag.STATIC) or type(named) is not Member:
        return None
    receiver = resolver.generics.concrete(resolver.evaluator.value(source, named.owner))
    if type(receiver) is not Instance or target.kind is not Kind.METHOD:
        return None
    others = [one for one in resolver.hierarchy.lineage(receiver) if one.definition is not target.holder]
    if any(is_open(one) or (one.definition and target.name in one.definition.members) for one in others):
        return None
    return Fault(Break.MISSING_MEMBER, f"calls {label(target)} on an instance, but it no longer takes one")


def _miscounts_fields(_: Resolver, usage: Usage, target: Def) -> Fault | None:
    """A pattern that leaves no field out lists them all. One that names a lost field is at fault in that name."""
    listed = usage.site.results
    if listed == NONE or not target.has(Flag.RECORD):
        return None
    fields = [one for one in members_of(target) if one.kind is Kind.FIELD]
    reason = f"matches {counted(listed, 'field')} of {label(target)}, which now has {len(fields) or 'none'}"
    if listed < sum(not one.has(Flag.OPTIONAL) for one in fields):
        return Fault(Problem.MISSING_FIELD, reason)
    is_positional = all(one.name.isdecimal() for one in fields)
    return Fault(Problem.UNKNOWN_FIELD, reason) if is_positional and listed > len(fields) else None


def _has_instance(resolver: Resolver, usage: Usage, member: Def) -> bool:
    """Whether a type around the site has the member, with no static code between the two."""
    for outer in usage.source.definitions[usage.site.owner].outward():
        if outer.kind in TYPES and member.holder in (outer, *resolver.hierarchy.supertypes(outer)):
            return True
        if outer.has(Flag.STATIC):
            return False
    return False


def _extends_final(_: Resolver, _usage: Usage, target: Def) -> Fault | None:
    is_final = target.kind is Kind.CLASS and target.has(Flag.FINAL)
    return Fault(Break.NOW_FINAL, f"extends {label(target)}, which is now final") if is_final else None


def _miscounts_results(resolver: Resolver, usage: Usage, target: Def) -> Fault | None:
    source, site, _ = usage
    function, call = target, call_of(usage)
    if (
        call
        and site.results != NONE
        and source.traits.checks.checks_types
        and target.kind in (Kind.FIELD, Kind.VARIABLE)
    ):
        held = resolver.calls.as_function(resolver.evaluator.value(source, call.callee))
        function = held.definitions[0] if held else target
    if site.results == NONE or function.kind not in CALLABLES or function.kind is Kind.CONSTRUCTOR:
        return None
    declared = function.source.expressions[function.data.type] if function.data.type != NONE else None
    if type(declared) is Tuple and (source.traits.checks.checks_types or not function.data.returns):
        counts = {len(declared.items)}
    elif source.traits.calls.results_always_declared:
        counts = {0 if declared is None else 1}
    else:
        results = _results(resolver, target)
        counts = {len(result.items) if type(result) is Sequence else site.results for result in results}
    if site.results in counts or is_async(target):
        return None
    reason = f"takes {counted(site.results, 'result')} from {label(target)}, which now gives {min(counts) or 'none'}"
    return Fault(Break.RESULT_COUNT, reason)


def _constructs_abstract(resolver: Resolver, usage: Usage, _: Def) -> Fault | None:
    source, site, _resolution = usage
    call = call_of(usage)
    made = resolver.evaluator.value(source, call.callee) if call else None
    if (
        type(made) is not Type
        or type(made.of) is not Instance
        or type(source.expressions[source.subject(site)]) is Super
    ):
        return None
    own = made.of.type
    if own not in resolver.evaluator.meaning(source, source.subject(site), narrowed=False).definitions:
        return None  # What only holds the type may be given a subtype.
    if source.traits.checks.abstract_fails_on_construction:
        lacking, doubt = unimplemented(resolver, own)
        reason = f"constructs {label(own)}, which does not implement {quoted(one.name for one in lacking)}"
        return Fault(Break.UNIMPLEMENTED, reason, doubt) if lacking else None
    has_body = any(
        not one.name and one.data.bases and one.data.start_line <= site.line <= one.data.end_line
        for one in source.definitions
    )
    if own.kind is Kind.CLASS and own.has(Flag.ABSTRACT) and not has_body:
        return Fault(Break.UNIMPLEMENTED, f"constructs {label(own)}, which is now abstract")
    return None


def _gives_wrong_type(resolver: Resolver, usage: Usage, _: Def) -> Fault | None:
    """The site's value is assigned or returned as a type that refuses it."""
    source, site, _resolution = usage
    owner = source.definitions[site.owner]
    wanted = [binding.type for binding in receivers(source, site.expression)]
    if site.expression in owner.data.returns and not owner.has(Flag.ASYNC | Flag.GENERATOR):
        wanted.append(owner.data.type)
    return next(filter(None, (_mismatch(resolver, source, one, site.expression) for one in wanted)), None)


def _stores_wrong_type(resolver: Resolver, usage: Usage, _: Def) -> Fault | None:
    """What is stored is bound with the type of the place that the site writes to."""
    source, site, _resolution = usage
    faults = (_mismatch(resolver, source, one.type, one.value) for one in stored(source, site.expression))
    return next(filter(None, faults), None)


def of_literal(graph: Graph, usage: Usage) -> Fault | None:
    """An object literal with a declared type is lowered to the argument of an unnamed function that takes that type."""
    source, call = usage.source, call_of(usage)
    callee = source.expressions[call.callee] if call and call.callee != NONE else None
    if not call or type(callee) is not Defined or len(call.arguments) != 1 or not source.traits.types.structural_types:
        return None
    parameters = source.definitions[callee.definition].data.parameters
    if [parameter.name for parameter in parameters] != [""]:
        return None
    return _mismatch(graph.resolver, source, parameters[0].type, call.arguments[0].value, fresh=True)


def _mismatch(resolver: Resolver, source: Source, declared: int, value: int, *, fresh: bool = False) -> Fault | None:
    if declared == NONE or not source.traits.checks.checks_types:
        return None
    expected, actual = resolver.evaluator.instance(source, declared), resolver.evaluator.value(source, value)
    match = resolver.compatibility.match(expected, actual, source, fresh=fresh)
    if match.cost != REFUSED:
        return None
    given = with_article(describe(actual)) if describe(actual) else "a value"
    wanted = with_article(describe(expected)) if describe(expected) else "its declared type"
    lack = {
        Problem.MISSING_METHOD: f"it lacks the method {quoted(match.names)}",
        Problem.MISSING_FIELD: f"it lacks {quoted(match.names)}",
        Problem.UNKNOWN_FIELD: f"that has no {quoted(match.names, 'or')}",
    }.get(match.problem, "that no longer fits")
    return Fault(match.problem, f"uses {given} as {wanted}, but {lack}")


def _results(resolver: Resolver, function: Def) -> tuple[Value, ...]:
    """What a function may give. Where types are unchecked, the returned values are the truth."""
    source, data = function.source, function.data
    if data.type != NONE and (source.traits.checks.checks_types or not data.returns):
        return options(resolver.evaluator.instance(source, data.type))
    if function.has(Flag.GENERATOR):
        return options(resolver.calls.declared_result(function))
    returned = [resolver.evaluator.value(source, one) for one in data.returns]
    return tuple(option for value in returned for option in options(value)) or (NULL,)


def _is_plain(resolver: Resolver, value: Value) -> bool:
    """It has no way to be called or awaited that cannot be seen."""
    if type(value) is not Instance:
        return value is NULL or type(value) is Sequence
    if value.type.source.in_prelude:
        return value.type.kind is Kind.CLASS and value.type is not resolver.hierarchy.root(value.type.source)
    return value.type.kind is not Kind.INTERFACE and resolver.hierarchy.is_closed(value)


def _has_any(resolver: Resolver, value: Value, names: frozenset[str]) -> bool:
    return any(resolver.members.find(value, name, Space.MEMBER).hits for name in names)


def _is_future(source: Source, value: Value) -> bool:
    return type(value) is Instance and value.type.name == source.traits.types.future_type


_CHECKS: dict[Role, list[_Check]] = {
    Role.CALL: [
        _calls_a_value,
        _lacks_instance,
        _lacks_receiver,
        _uses_future_as_value,
        _awaits_plain_value,
        _miscounts_results,
        _constructs_abstract,
        _gives_wrong_type,
    ],
    Role.REFERENCE: [_reads_a_method, _lacks_instance, _miscounts_fields, _gives_wrong_type],
    Role.WRITE: [_stores_wrong_type, _writes_without_setter, _lacks_instance],
    Role.IMPORT: [],
    Role.INHERIT: [_extends_final],
}
