"""What in a class may change its members or its construction at run time."""

from collections.abc import Collection, Iterator

from reviewbot.facts import NONE, Binder, Call, InstanceOf, Kind, Member, Name, Passing, Role, Space, This, TypeOf
from reviewbot.languages.traits import Hook
from reviewbot.resolve.doubt import Doubt, Odds, doubt
from reviewbot.resolve.obligations import members_of
from reviewbot.resolve.resolver import Resolver
from reviewbot.resolve.source import CALLABLES, Def, Source
from reviewbot.resolve.values import Bases, External, Instance, Type, options
from reviewbot.reviewing.doubts.changes import call_changes, changes_parameter, object_behind
from reviewbot.reviewing.spelling import label

_CLASS_EFFECTS = ~Hook.STAND_IN
"""All that code can change once it holds the class itself."""


def doubts(resolver: Resolver, own: Def, relied_on: Hook, checked: Collection[Def] = ()) -> Iterator[Doubt]:
    """Yield each construct in a class or its bases that may change what a proof relies on.

    `checked` ones are part of it.
    """
    lineage = resolver.hierarchy.lineage(Instance(own))
    holders = [holder for holder, *_ in lineage if holder and not holder.source.in_prelude]
    for holder in holders:
        none: list[tuple[Hook, str, Def | None]] = []
        found = resolver.memo.answer(("constructs", holder), none, none, _unknown_constructs, resolver, holder)
        for effect, what, member in found:
            spares_itself = holder is own and member and Hook.SUBCLASSES in effect
            if effect & relied_on and member not in checked and not spares_itself:
                # What stands in for a descriptor is seldom like it, so the fault is not even likely.
                odds = Odds.REMOTE if member and Hook.STAND_IN in effect else Odds.LIKELY
                yield Doubt("{} may change how {} works", (what, label(own)), odds)
    # This comes last, since it reads every file that names one of the classes.
    for holder in holders if Hook.MEMBERS in relied_on else ():
        if what := resolver.memo.answer(("changed elsewhere", holder), "", "", _changed_elsewhere, resolver, holder):
            yield doubt("{} may change how {} works", what, label(own))


def other_orders(resolver: Resolver, own: Def, name: str) -> Iterator[Doubt]:
    """Yield doubts about a call of a base's member, where a subclass puts another base between the two."""
    bases = {ancestor.definition for ancestor in resolver.hierarchy.lineage(Instance(own))}
    for subtype in resolver.search.subtypes(own):
        order = [ancestor.definition for ancestor in resolver.hierarchy.lineage(Instance(subtype))]
        for base in order[order.index(own) + 1 :] if own in order else ():
            if base is None or name in base.members:
                if base not in bases:
                    yield doubt("in {} another base comes first", label(subtype))
                break


def _unknown_constructs(resolver: Resolver, holder: Def) -> list[tuple[Hook, str, Def | None]]:
    """Return each construct that is not understood: what it may change, its description, and its member."""
    found = list(_hooks(resolver, holder))
    for effect, what in (
        *_decorator_and_metaclass_effects(resolver, holder),
        *_effects_of_code(resolver, holder, holder.source),
    ):
        found.append((effect, what, None))
    return found


def _hooks(resolver: Resolver, holder: Def) -> Iterator[tuple[Hook, str, Def | None]]:
    """Yield the members that the interpreter itself consults.

    A result that one declares is believed, like any other.
    """
    for name, effect in holder.source.traits.members.hooks.items():
        for member in members_of(holder, name):
            if Hook.RESULT in effect and _returns_own_instance(resolver, member):
                continue
            if Hook.SUBCLASSES not in effect or _changes_class(resolver, member):
                declared = Hook.RESULT if member.data.type != NONE else Hook(0)
                yield effect & ~declared, f"`{member.qualified_name}`", member
    for name in holder.source.traits.members.constructors:
        if any(binding.binder is not Binder.DEFINITION for binding in holder.members.get(name, ())):
            yield Hook.CONSTRUCTION, f"the assignment to `{name}`", None
    for field in members_of(holder):
        held = resolver.evaluator.value(holder.source, field.data.value) if field.kind is Kind.FIELD else None
        for name, effect in holder.source.traits.members.hooks.items() if type(held) is Instance else ():
            if held and Hook.HOLDER in effect:
                for hook in resolver.members.find(held, name, Space.MEMBER).definitions:
                    if _changes_class(resolver, hook, position=1):
                        yield _CLASS_EFFECTS & ~Hook.SUBCLASSES, f"`{hook.qualified_name}`", None


def _returns_own_instance(resolver: Resolver, maker: Def) -> bool:
    """Return whether a constructor returns only what its base's or the root's constructor makes."""
    source, parameters = maker.source, maker.data.parameters
    if maker.kind is not Kind.CONSTRUCTOR or not parameters or len(maker.members.get(parameters[0].name, ())) != 1:
        return False

    def is_made(index: int) -> bool:
        call = source.expressions[index] if index != NONE else None
        callee = source.expressions[call.callee] if type(call) is Call and call.callee != NONE else None
        if type(callee) is not Member or callee.name != maker.name:
            return False
        owner = resolver.evaluator.value(source, callee.owner)
        return type(owner) is Bases or (
            type(owner) is Type and type(owner.of) is Instance and owner.of.type.source.in_prelude
        )

    def values(index: int) -> list[int]:
        name = source.expressions[index] if index != NONE else None
        held = maker.members.get(name.name, ()) if type(name) is Name else ()
        return [binding.value for binding in held] or [index]

    return bool(maker.data.returns) and all(
        is_made(value) for returned in maker.data.returns for value in values(returned)
    )


def _decorator_and_metaclass_effects(resolver: Resolver, holder: Def) -> Iterator[tuple[Hook, str]]:
    """Yield its decorators and its metaclass, unless their code can be read and leaves the class as it is."""
    source = holder.source
    for decorator in holder.data.decorators:
        values = options(resolver.evaluator.value(source, decorator))
        if any(type(value) is External and value.name in source.traits.calls.plain_decorators for value in values):
            continue
        functions = resolver.decorators.functions(source, decorator)
        if (
            not functions
            or resolver.decorators.unreadable(holder)
            or any(_changes_class(resolver, function, position=_receivers(function)) for function in functions)
        ):
            yield _CLASS_EFFECTS, f"a decorator of {label(holder)}"
    for metaclass in holder.data.metaclasses:
        lineage = resolver.hierarchy.lineage_of(resolver.evaluator.instance(source, metaclass))
        effect = Hook(0) if lineage[0].definition else _CLASS_EFFECTS
        for maker in (ancestor.definition for ancestor in lineage):
            for name in maker.members if maker and not maker.source.in_prelude else ():
                effect |= source.traits.members.metaclass_hooks.get(name, Hook(0))
        yield effect, f"the metaclass of {label(holder)}"


def _changes_class(resolver: Resolver, function: Def, position: int = 0) -> bool:
    """Return whether a function that is passed a class may change it, also by assigning over a method."""
    if function.kind not in CALLABLES or len(function.data.parameters) <= position:
        return True
    source, name = function.source, function.data.parameters[position].name
    return changes_parameter(resolver, function, name, strict=True) or any(
        site.role is Role.WRITE
        and type(member := source.expressions[site.expression]) is Member
        and source.spelling(object_behind(source, member.owner)) == name
        and not member.name.isupper()
        for site in function.sites
    )


def _receivers(function: Def) -> int:
    return sum(parameter.passing is Passing.RECEIVER for parameter in function.data.parameters)


def _changed_elsewhere(resolver: Resolver, holder: Def) -> str:
    """Describe the first code in another file that may change a class's members, or return ""."""
    others = [
        source for source in (resolver.search.spellings(holder) if holder.name else ()) if source is not holder.source
    ]
    return next((what for source in others for _, what in _effects_of_code(resolver, holder, source)), "")


def _effects_of_code(resolver: Resolver, holder: Def, source: Source) -> Iterator[tuple[Hook, str]]:
    """Yield the effects of a file's code that alters the class or an instance, or passes one to something that may.

    A callee that cannot be read counts only while the class or the instance is being made.
    """
    is_home, what = source is holder.source, f"code in `{source.path}`"

    def is_class(index: int) -> bool:
        return _may_be_class_or_instance(resolver, source, index, holder, as_class=True)

    def is_instance(index: int) -> bool:
        return _may_be_class_or_instance(resolver, source, index, holder, as_class=False)

    for altered in filter(is_class, source.facts.altered):
        yield _CLASS_EFFECTS if is_home and not _is_for_subclasses(holder, altered) else Hook.MEMBERS, what
    if is_home and any(map(is_instance, source.facts.altered)):
        yield Hook.MEMBERS, what
    for site in source.facts.sites:
        if site.role is not Role.CALL or type(source.expressions[site.expression]) is not Call:
            continue
        if not is_home:
            if call_changes(resolver, source, site, is_class, strict=False):
                yield Hook.MEMBERS, what
            continue
        around = source.definitions[site.owner].outward()
        function = next((outer for outer in around if outer.kind in CALLABLES and outer.name), None)
        is_constructor = bool(function and function.kind is Kind.CONSTRUCTOR and function.holder is holder)
        if not function and call_changes(resolver, source, site, is_class, strict=False):
            yield _CLASS_EFFECTS, what
        elif call_changes(resolver, source, site, is_class, strict=not function) or call_changes(
            resolver, source, site, is_instance, strict=is_constructor
        ):
            yield Hook.MEMBERS, what


def _is_for_subclasses(holder: Def, index: int) -> bool:
    """Return whether a name stands in a hook that runs only for subclasses, with which its effect is counted."""
    name = holder.source.expressions[index]
    return type(name) is Name and any(
        member.data.start <= name.position < member.data.end
        for hook, effect in holder.source.traits.members.hooks.items()
        if Hook.SUBCLASSES in effect
        for member in members_of(holder, hook)
    )


def _may_be_class_or_instance(resolver: Resolver, source: Source, index: int, holder: Def, *, as_class: bool) -> bool:
    """Return whether an expression may be the class or its prototype, or else an instance."""
    written = source.expressions[index] if index != NONE else None
    if not isinstance(written, (Name, Member, This, InstanceOf, TypeOf)):
        return False
    is_prototype = type(written) is InstanceOf
    return any(
        type(instance) is Instance and instance.type is holder
        for option in options(resolver.evaluator.value(source, index))
        if as_class == (type(option) is Type or is_prototype)
        for instance in options(resolver.generics.concrete(option.of if type(option) is Type else option))
    )
