"""Checks everything that a site's fault rests on, and names the first thing that is not understood.

The resolver gives its best reading of the code, which is right for an edge. A proof needs more, so it is asked for
here, once, after the fault is found. A doubt changes no edge.
"""

from collections.abc import Iterator

from reviewbot.facts import (
    AWAITED,
    NONE,
    Apply,
    Binder,
    Call,
    Expression,
    Flag,
    Key,
    Kind,
    Mark,
    Member,
    Name,
    Operation,
    Otherwise,
    Role,
    Super,
    Tuple,
    Union,
)
from reviewbot.languages.traits import Hook
from reviewbot.resolve.doubt import Doubt, Odds, doubt
from reviewbot.resolve.resolution import Usage
from reviewbot.resolve.resolver import Resolver
from reviewbot.resolve.scopes import first_binding_scope
from reviewbot.resolve.source import CALLABLES, Def, Source
from reviewbot.resolve.values import Function, Instance, Type, Value, Variable, either, options
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.doubts import classes, declarations, implementations, mocks, modules
from reviewbot.reviewing.doubts.changes import changes_variable
from reviewbot.reviewing.rule import BreakRule
from reviewbot.reviewing.spelling import label

Place = tuple[Source, int]
"""An expression in its file."""


def doubt_about(resolver: Resolver, usage: Usage, fault: BreakRule) -> Doubt | None:
    """Return why the site may be valid in spite of the fault, or None if the fault is proved."""
    if type(usage.subject) is Key:
        return None
    source, missing = usage.source, usage.resolution.missing
    if missing and not missing.owner and source.modules.may_be_supplied(source.path, missing.name):
        return doubt("a package or a macro may supply it with no import")
    if usage.site.in_template and not fails_at_run_time(usage) and not source.modules.checks_templates(source.path):
        return doubt("no compiler is set to check this template")
    if (fault.about_types or missing) and not fails_at_run_time(usage) and source.modules.is_unchecked(source.path):
        # A member that its type has lost may well be gone from the value too.
        return Doubt("no compiler is set to check this file", odds=Odds.LIKELY if missing else Odds.POSSIBLE)
    if missing and missing.type and _is_awaited_future(resolver, usage, missing.type):
        return doubt("awaiting {} may give another value", label(missing.type))
    if usage.source.traits.checks.checks_types:
        return next(_compiler_doubts(resolver, usage, fault), None)
    return next(_run_time_doubts(resolver, usage, fault), None)


def _is_awaited_future(resolver: Resolver, usage: Usage, own: Def) -> bool:
    """Return whether a site's receiver was awaited, and is of a type whose members make it a future."""
    source = usage.source
    if not source.traits.types.structural_types or source.traits.members.future_members.isdisjoint(own.members):
        return False
    origins = _value_origins(resolver, [(source, source.subject(usage.site))])
    return any(home.spelling(index) == AWAITED for home, index in origins)


def fails_at_run_time(usage: Usage) -> bool:
    """Return whether a site's fault is more than a disagreement with types: a lost name, or a prop not passed."""
    if usage.source.modules.is_stub(usage.source.path):
        return False
    if missing := usage.resolution.missing:
        return missing.type is None or missing.type.kind is Kind.CLASS
    return bool(usage.call and usage.call.fields)


def doubt_about_override(comparison: Comparison, override: Def, member: Def) -> Doubt | None:
    """Return why an override may take the calls of a member in spite of their different signatures."""
    resolver = comparison.head.resolver
    if name := resolver.decorators.unreadable(override) or resolver.decorators.unreadable(member):
        return doubt("the decorator `{}` may change what it takes", name)
    if override.source.traits.checks.checks_types:
        return None
    if override.holder and (found := next(classes.doubts(resolver, override.holder, Hook.READS), None)):
        return found
    is_open = member.holder and member.holder.has(Flag.OPEN)
    return doubt("{} sets members at run time", label(member.holder)) if member.holder and is_open else None


def _compiler_doubts(resolver: Resolver, usage: Usage, fault: BreakRule) -> Iterator[Doubt]:
    yield from declarations.doubts(resolver, usage, fault)
    if usage.source.traits.types.structural_types and not (usage.resolution.missing and fails_at_run_time(usage)):
        passed = [own.value for own in usage.call.arguments] if usage.call and fault.name == "wrong-type" else []
        origins = _value_origins(resolver, [(usage.source, at) for at in (usage.source.subject(usage.site), *passed)])
        if any(Mark.UNCHECKED in source.facts.marks.get(index, "") for source, index in origins):
            yield doubt("the compiler takes the value for `any`")
    if usage.source.traits.types.blanket_implementations:
        yield from implementations.doubts(resolver, usage, fault)
    if usage.source.traits.calls.decorators_rewrite:
        yield from modules.macro_doubts(resolver, usage)


def _run_time_doubts(resolver: Resolver, usage: Usage, fault: BreakRule) -> Iterator[Doubt]:
    source, site, resolution = usage
    subject = source.subject(site)
    yield from mocks.doubts(resolver, usage, _value_origins(resolver, [(source, subject)]))
    if any(source.modules.may_be_shadowed(source.path, target.path) for target in resolution.targets):
        yield doubt("this file puts a module of the same name on the import path")
    if resolution.missing and not resolution.missing.type:
        yield from modules.doubts(resolver, usage)
    start = [(source, subject)]
    if fault.rests_on_result:
        start += [(target.source, returned) for target in resolution.targets for returned in target.data.returns]
    for place in _value_origins(resolver, start):
        yield from _expression_doubts(resolver, place)
        if place != (source, subject):
            yield from _replacement_doubts(resolver, place)
    named = source.expressions[subject] if subject != NONE else None
    if type(named) is Member:
        relied_on = Hook.MEMBERS if resolution.missing else Hook.READS | fault.rests_on_hooks
        relied_on |= Hook.WRITES if site.role is Role.WRITE else Hook(0)
        for owner in _classes(resolver, resolver.evaluator.value(source, named.owner)):
            yield from classes.doubts(resolver, owner, relied_on)
        if source.traits.members.is_private(named.name) and any(
            target.holder and target.holder not in source.definitions[site.owner].outward()
            for target in resolution.targets
        ):
            yield doubt("`{}` is another member in each class", named.name)
    if call := usage.call:
        called = resolver.evaluator.value(source, call.callee)
        relied_on = Hook.CONSTRUCTION if type(called) is Type else Hook.READS
        relied_on |= fault.rests_on_hooks
        checked = () if fault.rests_on_hooks else resolution.targets
        for own in _classes(resolver, called):
            yield from classes.doubts(resolver, own, relied_on, checked)
    for target in resolution.targets:
        yield from _reassignment_doubts(resolver, target, source)


def _value_origins(resolver: Resolver, start: list[Place]) -> Iterator[Place]:
    """Yield the expressions from which these take their value, through variables, members and results."""
    pending, seen = list(start), set(start)
    for source, index in pending:
        if index != NONE and not source.in_prelude:
            yield source, index
            fresh = [place for place in _inputs(resolver, source, index) if place not in seen]
            seen.update(fresh)
            pending += fresh


def _inputs(resolver: Resolver, source: Source, index: int) -> Iterator[Place]:
    expression = source.expressions[index]
    yield from ((source, part) for part in _parts(expression))
    if isinstance(expression, (Name, Member)):
        if type(expression) is Name and expression.scope != NONE and source.traits.checks.checks_types:
            # A meaning has followed the imports, and so has passed over how they were written.
            own = source.bindings[first_binding_scope(source, expression)[0]].get(expression.name, ())
            yield from ((source, binding.value) for binding in own if binding.binder is Binder.IMPORT)
        for hit in resolver.evaluator.meaning(source, index).hits:
            yield from ((hit.source, binding.value) for binding in hit.bindings if binding.type == NONE)
            yield from _results([getter for getter in hit.definitions if getter.kind is Kind.PROPERTY])
    elif type(expression) is Call:
        for called in options(resolver.evaluator.value(source, expression.callee)):
            yield from _results(list(called.definitions)) if type(called) is Function else ()


def _parts(expression: Expression) -> list[int]:
    match expression:
        case Member(owner=part) | Call(callee=part) | Apply(generic=part):
            return [part]
        case Union(options=parts) | Operation(operands=parts) | Tuple(items=parts):
            return parts
        case Otherwise(first=first, second=second):
            return [first, second]
    return []


def _results(functions: list[Def]) -> Iterator[Place]:
    """Yield what the functions return, where their result is inferred from that."""
    inferred = [function for function in functions if function.data.type == NONE]
    return ((function.source, returned) for function in inferred for returned in function.data.returns)


def _expression_doubts(resolver: Resolver, place: Place) -> Iterator[Doubt]:
    source, index = place
    expression = source.expressions[index]
    if type(expression) is Call:
        called = resolver.evaluator.value(source, expression.callee)
        for made in _classes(resolver, called) if type(called) is Type else ():
            yield from classes.doubts(resolver, made, Hook.RESULT)
        for callee in resolver.calls.callees(source, expression, called):
            chosen = [signature.definition for signature in resolver.overloads.choose(source, expression, callee)]
            if not callee.constructs and len({resolver.calls.declared_result(overload) for overload in chosen}) > 1:
                yield doubt("another overload of {} may give the result", label(chosen[0]))
    elif isinstance(expression, (Name, Member)):
        if changes_variable(resolver, source, index):
            yield doubt("other code may change what `{}` holds", expression.name)
        if type(expression) is Member and expression.owner != NONE:
            yield from _member_doubts(resolver, source, expression)


def _member_doubts(resolver: Resolver, source: Source, member: Member) -> Iterator[Doubt]:
    if type(above := source.expressions[member.owner]) is Super:
        yield from classes.other_orders(resolver, source.definitions[above.definition], member.name)
    meaning = resolver.evaluator.member(source, member)
    receiver = resolver.evaluator.value(source, member.owner)
    if (
        type(receiver) is Variable
        and receiver.parameter.kind is Kind.CLASS
        and member.name not in receiver.parameter.members
    ):
        yield from classes.other_orders(resolver, receiver.parameter, member.name)
    for field in meaning.definitions:
        if field.kind is Kind.FIELD and field.data.type == NONE and _is_set_from_outside(resolver, field, source):
            yield doubt("other code gives {} a value of its own", label(field))
    stored = [
        resolver.evaluator.value(own.source, own.data.value) for own in meaning.definitions if own.kind is Kind.METHOD
    ]
    if any(field.kind is Kind.FIELD for field in meaning.definitions):
        stored.append(resolver.bindings.value(meaning))
    for held in options(either(stored)):
        yield from classes.doubts(resolver, held.type, Hook.STAND_IN) if type(held) is Instance else ()


def _replacement_doubts(resolver: Resolver, place: Place) -> Iterator[Doubt]:
    """Yield doubts about a member whose type is inferred from one value, where another may stand in its place."""
    source, index = place
    if type(member := source.expressions[index]) is not Member or member.owner == NONE:
        return
    hits = [hit for hit in resolver.evaluator.member(source, member).hits if not hit.source.in_prelude]
    inferred = [found for hit in hits for found in hit.definitions if found.data.type == NONE]
    if any(found.kind is Kind.FIELD and found.holder and found.holder.has(Flag.OPEN) for found in inferred):
        yield doubt("code that sets members by computed names may replace `{}`", member.name)
    receiver = resolver.evaluator.value(source, member.owner)
    if inferred:
        below = (subtype for own in _classes(resolver, receiver) for subtype in resolver.search.subtypes(own))
        if subtype := next((subtype for subtype in below if member.name in subtype.members), None):
            yield doubt("{} has a `{}` of its own", label(subtype), member.name)
    if hits and type(receiver) is Instance and not receiver.type.name:
        parts = [ancestor.definition for ancestor in resolver.hierarchy.lineage(receiver)]
        if sum(not part or member.name in part.members for part in parts) > 1:
            yield doubt("another of the merged objects may give `{}`", member.name)


def _is_set_from_outside(resolver: Resolver, field: Def, user: Source) -> bool:
    """Return whether code outside a field's class assigns to it, in the class's file or in the user's."""
    return any(
        site.role is Role.WRITE
        and all(outer is not field.holder for outer in source.definitions[site.owner].outward())
        and field in resolver.resolve(source, site).targets
        for source in {field.source, user}
        for site in source.sites.get(field.name, ())
    )


def _classes(resolver: Resolver, value: Value) -> Iterator[Def]:
    """Yield the classes that a value is, or is an instance of."""
    for option in options(value):
        for instance in options(resolver.generics.concrete(option.of if type(option) is Type else option)):
            if type(instance) is Instance:
                yield instance.type


def _reassignment_doubts(resolver: Resolver, target: Def, user: Source) -> Iterator[Doubt]:
    """Yield doubts about a function or property that its own file, or its user's, also assigns to."""
    holder, source = target.holder, target.source
    if target.kind not in CALLABLES | {Kind.PROPERTY}:
        return
    is_rebound = target.kind is Kind.PROPERTY and any(
        binding.binder is Binder.VARIABLE and binding.start > target.data.start
        for binding in (holder.members.get(target.name, ()) if holder else ())
    )
    is_assigned = holder is not None and any(
        site.role is Role.WRITE
        and type(member := source.expressions[site.expression]) is Member
        and (target.kind is Kind.METHOD or source.spelling(member.owner) == holder.name)
        for site in source.sites.get(target.name, ())
    )
    is_replaced = target.kind is not Kind.PROPERTY and any(
        site.role is Role.WRITE and target in resolver.resolve(file, site).targets
        for file in {source, user}
        for site in file.sites.get(target.name, ())
    )
    if is_rebound or is_assigned or is_replaced:
        yield doubt("an assignment may replace {}", label(target))
