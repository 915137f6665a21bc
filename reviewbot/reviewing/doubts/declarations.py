"""Where a compiler checks the code: the declarations that it reads and the resolver does not."""

from collections.abc import Iterator

from reviewbot.facts import NONE, VOID, Apply, Kind, Literal, Member, Name, Otherwise, Passing, TypeOf, Union
from reviewbot.resolve.arguments import Invalid, Problem
from reviewbot.resolve.graph.graph import Usage
from reviewbot.resolve.hierarchy import is_open
from reviewbot.resolve.resolver import Resolver
from reviewbot.resolve.source import Def, Source
from reviewbot.resolve.values import Type
from reviewbot.reviewing.faults import Fault
from reviewbot.reviewing.members import members_of, other_declarations
from reviewbot.reviewing.rules import Break
from reviewbot.reviewing.spelling import label


def doubts(resolver: Resolver, usage: Usage, fault: Fault) -> Iterator[str]:
    """Why the compiler may accept the site in spite of the fault."""
    source, site, resolution = usage
    if (missing := resolution.missing) and missing.type:
        for part in other_declarations(resolver, missing.type, [missing.name]):
            yield f"another declaration of {label(part)} may supply it"
    if fault.rule is Break.NOT_VISIBLE and source.traits.members.skips_hidden_members:
        yield from _members_behind(resolver, usage)
    is_short = fault.rule in (Problem.MISSING_ARGUMENT, Problem.NO_OVERLOAD) and source.traits.calls.void_is_optional
    if is_short and type(fit := resolver.fit(source, site)) is Invalid:
        required = [slot for slot in fit.signature.slots if slot.parameter.passing is not Passing.REST]
        omitted = [slot for slot in required if slot.parameter.name in fit.names]
        if omitted and all(_may_be_void(resolver, slot.source, slot.parameter.type, frozenset()) for slot in omitted):
            yield "a parameter whose type may be `void` can be left out"


def _members_behind(resolver: Resolver, usage: Usage) -> Iterator[str]:
    """The look-up goes on past a member that the site may not use."""
    source, site, resolution = usage
    member = source.expressions[source.subject(site)]
    if type(member) is not Member:
        return
    owner = resolver.evaluator.value(source, member.owner)
    for ancestor in resolver.hierarchy.lineage_of(owner.of if type(owner) is Type else owner):
        others = members_of(ancestor.definition, member.name) if ancestor.definition else []
        is_field = {target.kind is Kind.FIELD for target in resolution.targets}
        if (ancestor.delegation and is_open(ancestor)) or any(
            other not in resolution.targets and (other.kind is Kind.FIELD) in is_field for other in others
        ):
            yield f"another `{member.name}` may be found behind it"


def _may_be_void(resolver: Resolver, source: Source, index: int, seen: frozenset[Def]) -> bool:
    """Whether a type may admit `void`. A type's value cannot say, since it drops null from a union."""
    match source.expressions[index] if index != NONE else None:
        case Literal(constant=constant, type=""):
            return constant == VOID
        case Union(options=parts):
            pass
        case Otherwise(first=first, second=second):
            parts = [first, second]
        case TypeOf(value=value):
            parts = [value]
        case Apply(generic=generic, arguments=arguments):
            is_alias = any(one.kind is Kind.ALIAS for one in resolver.evaluator.meaning(source, generic).definitions)
            parts = [generic, *arguments] if is_alias else []
        case Name() | Member():
            named = set(resolver.evaluator.meaning(source, index).definitions) - seen
            return any(_stands_for_void(resolver, definition, seen | named) for definition in named)
        case _:
            return False
    return any(_may_be_void(resolver, source, part, seen) for part in parts)


def _stands_for_void(resolver: Resolver, definition: Def, seen: frozenset[Def]) -> bool:
    source, data, holder = definition.source, definition.data, definition.parent
    if definition.kind is not Kind.TYPE_PARAMETER:
        return _may_be_void(resolver, source, data.type, seen)
    return _may_be_void(resolver, source, data.value, seen) or _is_given_void(resolver, holder, seen)


def _is_given_void(resolver: Resolver, generic: Def | None, seen: frozenset[Def]) -> bool:
    """Whether any code applies a generic to a type that may admit `void`."""
    return any(
        _may_be_void(resolver, source, argument, seen)
        for source, names in (resolver.search.spellings(generic).items() if generic and generic.name else ())
        for applied in source.expressions
        if type(applied) is Apply and source.spelling(applied.generic) in names
        for argument in applied.arguments
    )
