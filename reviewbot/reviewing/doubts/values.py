"""Follows a value back to where it was made, and names what could have given it another type on the way."""

from collections.abc import Iterator

from reviewbot.facts import (
    NONE,
    Apply,
    Binder,
    Call,
    Expression,
    Flag,
    Kind,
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
from reviewbot.resolve.doubt import Doubt, doubt
from reviewbot.resolve.obligations import members_of
from reviewbot.resolve.resolver import Resolver
from reviewbot.resolve.scopes import first_binding_scope
from reviewbot.resolve.source import Def, Source
from reviewbot.resolve.values import Function, Instance, Type, Value, Variable, either, options
from reviewbot.reviewing.doubts import classes
from reviewbot.reviewing.doubts.changes import changes_variable
from reviewbot.reviewing.spelling import label

Place = tuple[Source, int]
"""An expression in its file."""


def origins(resolver: Resolver, start: list[Place]) -> Iterator[Place]:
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


def expression_doubts(resolver: Resolver, place: Place) -> Iterator[Doubt]:
    """Yield why an expression may give another value than the one that was worked out."""
    source, index = place
    expression = source.expressions[index]
    if type(expression) is Call:
        called = resolver.evaluator.value(source, expression.callee)
        for made in classes_of(resolver, called) if type(called) is Type else ():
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


def replacement_doubts(resolver: Resolver, place: Place) -> Iterator[Doubt]:
    """Yield doubts about a member whose type is inferred from one value, where another may stand in its place."""
    source, index = place
    if type(member := source.expressions[index]) is not Member or member.owner == NONE:
        return
    hits = [hit for hit in resolver.evaluator.member(source, member).hits if not hit.source.in_prelude]
    inferred = [found for hit in hits for found in hit.definitions if found.data.type == NONE]
    holders = [found.holder for found in inferred if found.kind is Kind.FIELD and found.holder]
    if any(holder.has(Flag.OPEN) and not holder.has(Flag.OPEN_BY_METACLASS) for holder in holders):
        yield doubt("code that sets members by computed names may replace `{}`", member.name)
    receiver = resolver.evaluator.value(source, member.owner)
    if inferred:
        below = (subtype for own in classes_of(resolver, receiver) for subtype in resolver.search.subtypes(own))
        for override in (own for subtype in below for own in members_of(subtype, member.name)):
            if not _gives_subtype(resolver, override, inferred):
                yield doubt("{} may give another value", label(override))
    if hits and type(receiver) is Instance and not receiver.type.name:
        parts = [ancestor.definition for ancestor in resolver.hierarchy.lineage(receiver)]
        if sum(not part or member.name in part.members for part in parts) > 1:
            yield doubt("another of the merged objects may give `{}`", member.name)


def _gives_subtype(resolver: Resolver, override: Def, overridden: list[Def]) -> bool:
    """Return whether what a member holds or returns is of the class that those do, or of one below it."""

    def given(member: Def) -> list[Def]:
        if member.kind is Kind.FIELD:
            return list(classes_of(resolver, resolver.evaluator.value(member.source, member.data.value)))
        return list(classes_of(resolver, resolver.calls.declared_result(member)))

    expected, found = {own for member in overridden for own in given(member)}, given(override)
    return bool(found) and all(expected & {own, *resolver.hierarchy.supertypes(own)} for own in found)


def _is_set_from_outside(resolver: Resolver, field: Def, user: Source) -> bool:
    """Return whether code outside a field's class assigns to it, in the class's file or in the user's."""
    return any(
        site.role is Role.WRITE
        and all(outer is not field.holder for outer in source.definitions[site.owner].outward())
        and field in resolver.resolve(source, site).targets
        for source in {field.source, user}
        for site in source.sites.get(field.name, ())
    )


def classes_of(resolver: Resolver, value: Value) -> Iterator[Def]:
    """Yield the classes that a value is, or is an instance of."""
    for option in options(value):
        for instance in options(resolver.generics.concrete(option.of if type(option) is Type else option)):
            if type(instance) is Instance:
                yield instance.type
