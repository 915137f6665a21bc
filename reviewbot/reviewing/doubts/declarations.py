"""Where a compiler checks the code: the declarations that it reads and the resolver does not."""

from collections.abc import Iterator

from reviewbot.facts import (
    NONE,
    VOID,
    Apply,
    Computed,
    Kind,
    Literal,
    Member,
    Name,
    Operator,
    Otherwise,
    Passing,
    TypeOf,
    Union,
)
from reviewbot.resolve.arguments import Invalid, Problem
from reviewbot.resolve.doubt import Doubt, doubt
from reviewbot.resolve.obligations import other_declarations
from reviewbot.resolve.resolution import Usage
from reviewbot.resolve.resolver import Resolver
from reviewbot.resolve.source import Def, Source
from reviewbot.resolve.values import Bases, Instance, options
from reviewbot.reviewing.rule import BreakRule
from reviewbot.reviewing.spelling import label


def doubts(resolver: Resolver, usage: Usage, fault: BreakRule) -> Iterator[Doubt]:
    """Yield why the compiler may accept the site in spite of the fault."""
    source, site, resolution = usage
    if (missing := resolution.missing) and missing.type:
        for part in other_declarations(resolver, missing.type, [missing.name]):
            yield doubt("another declaration of {} may supply it", label(part))
        if source.traits.types.structural_types and _is_from_unread_intersection(resolver, usage):
            yield doubt("a part of its type that cannot be read may supply it")
    if usage.call and not missing:
        yield from _doubts_about_callee(resolver, usage)
    fit = resolver.fit(source, site) if fault.about_arguments and source.traits.calls.void_is_optional else None
    if type(fit) is Invalid and fit.problem is Problem.MISSING_ARGUMENT:
        required = [slot for slot in fit.signature.slots if slot.parameter.passing is not Passing.REST]
        omitted = [slot for slot in required if slot.parameter.name in fit.names]
        if omitted and all(_may_be_void(resolver, slot.source, slot.parameter.type) for slot in omitted):
            yield doubt("a parameter whose type may be `void` can be left out")


def _doubts_about_callee(resolver: Resolver, usage: Usage) -> Iterator[Doubt]:
    """Yield the other declarations that a call may mean: an interface's that merges, or another build's class."""
    source, member = usage.source, usage.subject
    if source.traits.members.has_augmentations and type(member) is Member and member.owner != NONE:
        receivers = (own for own in options(resolver.evaluator.value(source, member.owner)) if type(own) is Instance)
        for part in (part for own in receivers for part in other_declarations(resolver, own.type, [member.name])):
            if all(target.holder is not part for target in usage.resolution.targets):
                yield doubt("another declaration of {} may take it", label(part))
    built = resolver.evaluator.value(source, usage.call.callee) if usage.call else None
    if type(built) is Bases:
        bases = (resolver.evaluator.value(built.type.source, base.type) for base in built.type.data.bases)
        if any(options(base)[1:] for base in bases):
            yield doubt("its base is declared once for each of several builds")


def _is_from_unread_intersection(resolver: Resolver, usage: Usage) -> bool:
    """Return whether the receiver is a member of an intersection, and so also has the type that another part gives."""
    source, link = usage.source, usage.subject
    if type(link) is not Member or link.owner == NONE or type(link := source.expressions[link.owner]) is not Member:
        return False
    return any(
        ancestor.external
        for holder in options(resolver.evaluator.value(source, link.owner))
        if type(holder) is Instance and not holder.type.name
        for ancestor in resolver.hierarchy.lineage(holder)
    )


def _may_be_void(
    resolver: Resolver, source: Source, index: int, seen: frozenset[Def] = frozenset(), *, in_union: bool = False
) -> bool:
    """Return whether a type may be a union with `void`. Its value cannot say, since a union drops its null options."""
    places: list[tuple[Source, int]] = []
    match source.expressions[index] if index != NONE else None:
        case Literal(constant=constant, type=""):
            return in_union and constant == VOID
        case Union(options=parts):
            places, in_union = [(source, part) for part in parts], True
        case Computed(operator=Operator.CHOICE):
            return True  # What it infers from a type argument may be anything.
        case Computed(operands=parts):
            places, in_union = [(source, part) for part in parts], True
        case Otherwise(first=first, second=second):
            places = [(source, first), (source, second)]
        case TypeOf(value=inner) | Apply(generic=inner):
            places = [(source, inner)]
        case Name() | Member():
            named = set(resolver.evaluator.meaning(source, index).definitions) - seen
            places = [place for definition in named for place in _possible_types(resolver, definition)]
            seen |= named
    return any(_may_be_void(resolver, *place, seen, in_union=in_union) for place in places)


def _possible_types(resolver: Resolver, definition: Def) -> Iterator[tuple[Source, int]]:
    """Yield an alias's or a field's type.

    For a type parameter, its default and each argument that its generic is given.
    """
    if definition.kind is not Kind.TYPE_PARAMETER:
        yield definition.source, definition.data.type
        return
    yield definition.source, definition.data.value
    generic = definition.parent
    for source, names in resolver.search.spellings(generic).items() if generic and generic.name else ():
        for applied in source.expressions:
            if type(applied) is Apply and source.spelling(applied.generic) in names:
                yield from ((source, argument) for argument in applied.arguments)
