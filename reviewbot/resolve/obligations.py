"""Finds the abstract members that a type must implement, and the types that implement a base."""

from collections.abc import Iterator

from reviewbot.facts import Flag, Kind, Relation, Space
from reviewbot.languages.traits import Overloading
from reviewbot.resolve.doubt import Doubt, doubt
from reviewbot.resolve.hierarchy import Ancestor
from reviewbot.resolve.meaning import Hit
from reviewbot.resolve.members import own_members
from reviewbot.resolve.resolver import Resolver
from reviewbot.resolve.signatures import Signature
from reviewbot.resolve.source import CALLABLES, TYPES, Def
from reviewbot.resolve.values import UNKNOWN, Function, Instance, Substitution


def unimplemented(resolver: Resolver, holder: Def) -> tuple[list[Def], Doubt | None]:
    """Return the abstract members that a type or an extension lacks, and any doubt about that."""
    nothing: tuple[list[Def], Doubt | None] = [], None
    return resolver.memo.answer(("unimplemented", holder), nothing, nothing, _unimplemented, resolver, holder)


def _unimplemented(resolver: Resolver, holder: Def) -> tuple[list[Def], Doubt | None]:
    lineage = [ancestor for ancestor in resolver.hierarchy.lineage(Instance(holder)) if not ancestor.delegation]
    if holder.kind is Kind.EXTENSION:
        lineage = lineage[:2]  # What its interface extends is implemented by other extensions.
    none: tuple[Def, ...] = ()
    lacking = [
        member
        for ancestor in lineage
        if ancestor.definition and not ancestor.definition.source.in_prelude
        for member in resolver.memo.answer(
            ("required", ancestor.definition), none, none, _required, ancestor.definition
        )
        if not _is_supplied(resolver, member, ancestor, lineage)
    ]
    unseen = [ancestor for ancestor in lineage if not ancestor.definition or _is_open(resolver, ancestor.definition)]
    if lacking and holder.source.traits.checks.abstract_fails_on_construction:
        # Only what comes before the abstract member in the order of look-up can stand in for it.
        first = min(at for at, ancestor in enumerate(lineage) if any(ancestor.definition is m.holder for m in lacking))
        unseen = [ancestor for ancestor in lineage[:first] if ancestor in unseen]
    if lacking and any(other_declarations(resolver, holder, [member.name for member in lacking])):
        return lacking, doubt("another declaration of the type may supply it")
    return lacking, doubt("a base that cannot be read may supply it") if unseen else None


def _required(holder: Def) -> tuple[Def, ...]:
    """Return a type's own members that a concrete subtype must supply."""
    abstract = (member for member in members_of(holder) if member.has(Flag.ABSTRACT))
    return tuple(member for member in abstract if member.kind not in TYPES and not member.has(Flag.OPTIONAL))


def members_of(holder: Def, name: str | None = None) -> list[Def]:
    names = holder.members if name is None else [name]
    found = [
        member
        for member_name in names
        for member in Hit(holder.source, own_members(holder, member_name, Space.ANY)).definitions
    ]
    return list(dict.fromkeys(found))


def other_declarations(resolver: Resolver, own: Def, names: list[str]) -> Iterator[Def]:
    """Yield the interfaces that may merge with a class or one of its bases, and give it one of these members."""
    if not own.source.traits.members.has_augmentations:
        return
    for merged in (own, *resolver.hierarchy.supertypes(own)):
        is_readable = merged.kind is Kind.CLASS and merged.name and not merged.source.in_prelude
        for part in resolver.search.named(merged.name, merged.source) if is_readable else ():
            if part.kind is Kind.INTERFACE and _may_merge(resolver, part, merged):
                lineage = resolver.hierarchy.lineage(Instance(part))
                if any(not base or not base.members.keys().isdisjoint(names) for base, *_ in lineage):
                    yield part


def _may_merge(resolver: Resolver, part: Def, own: Def) -> bool:
    """Return whether an interface is in the class's file, is global, or augments a module that may export the class."""
    around = part.parent
    if not around or around.kind is not Kind.NAMESPACE or part.source is own.source:
        return part.source is own.source or part.has(Flag.OPEN)
    module = resolver.bindings.value(resolver.modules.imported(part.source, around.name))
    augmented = resolver.members.find(module, part.name, Space.TYPE)
    return part.has(Flag.OPEN) and (own in augmented.definitions or augmented.external or augmented.unknown)


def implementers(resolver: Resolver, supertype: Def) -> Iterator[Def]:
    """Yield the types, unnamed ones too, and the extensions that declare a type as their base, however far down."""
    seen = set()
    none: tuple[Def, ...] = ()
    for above in (supertype, *resolver.search.subtypes(supertype)):
        for holder in resolver.memo.answer(("declaring", above), none, none, _declaring, resolver, above):
            if holder not in seen:
                seen.add(holder)
                yield holder


def bound_signature(resolver: Resolver, member: Def, arguments: Substitution = ()) -> Signature:
    """Return a method's signature as a call on an instance sees it."""
    return resolver.signatures.function_callee(Function((member,), arguments, UNKNOWN)).signatures[0]


def _declaring(resolver: Resolver, supertype: Def) -> tuple[Def, ...]:
    sources = resolver.search.spellings(supertype) if supertype.name else ()
    return tuple(
        definition
        for source in sources
        for definition in source.definitions
        if _declares(resolver, definition, supertype)
    )


def _declares(resolver: Resolver, holder: Def, supertype: Def) -> bool:
    if holder.kind is Kind.OBJECT or all(base.relation is Relation.DELEGATES for base in holder.data.bases):
        return False
    bases = (resolver.evaluator.instance(holder.source, base.type) for base in holder.data.bases)
    return any(type(base) is Instance and base.type is supertype for base in bases)


def _is_open(resolver: Resolver, holder: Def) -> bool:
    if holder.source.in_prelude:
        is_root = holder is resolver.hierarchy.root(holder.source)
        return holder.kind is Kind.CLASS and not is_root and not holder.has(Flag.CLOSED)
    return holder.has(Flag.DAMAGED) or (holder.has(Flag.OPEN) and not holder.source.traits.members.dynamic_members)


def _is_supplied(resolver: Resolver, abstract: Def, declarer: Ancestor, lineage: list[Ancestor]) -> bool:
    traits = abstract.source.traits
    for ancestor in lineage:
        if ancestor is declarer and traits.checks.abstract_fails_on_construction:
            return False
        if ancestor.definition is None or ancestor is declarer:
            continue
        if ancestor.definition.kind is Kind.INTERFACE and traits.members.interfaces_only_describe:
            if (
                not ancestor.definition.name
                and ancestor.definition.data.bases
                and abstract.name in ancestor.definition.members
            ):
                return True  # The type is made by dropping it.
            continue
        if abstract.name in ancestor.definition.members and not members_of(ancestor.definition, abstract.name):
            return True
        for member in members_of(ancestor.definition, abstract.name):
            if member.has(Flag.ABSTRACT) and not _has_standard_implementer(resolver, ancestor.definition, lineage):
                continue
            if traits.calls.overloading is not Overloading.MOST_SPECIFIC:
                return True
            if member.kind in CALLABLES and resolver.overloads.same_parameters(
                bound_signature(resolver, member, ancestor.arguments),
                bound_signature(resolver, abstract, declarer.arguments),
            ):
                return True
    return False


def _has_standard_implementer(resolver: Resolver, interface: Def, lineage: list[Ancestor]) -> bool:
    """Return whether a standard class among the bases implements an interface. Its stub does not repeat the methods."""
    return interface.source.in_prelude and any(
        base and base.kind is Kind.CLASS and base.source.in_prelude and interface in resolver.hierarchy.supertypes(base)
        for base, *_ in lineage
    )
