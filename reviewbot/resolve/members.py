"""Resolves `owner.name` for every kind of owner."""

from __future__ import annotations

from collections.abc import Iterator
from collections.abc import Sequence as Items
from typing import TYPE_CHECKING

from msgspec.structs import replace

from reviewbot.facts import NONE, Binder, Binding, Flag, Kind, Space
from reviewbot.languages.traits import Overloading
from reviewbot.resolve.doubt import Doubt, Odds, doubt
from reviewbot.resolve.hierarchy import Ancestor, Lineage, is_open
from reviewbot.resolve.meaning import NO_MEANING, UNKNOWN_MEANING, Hit, Meaning, Missing, merge, outside
from reviewbot.resolve.scopes import LAST, in_space, is_type_parameter, reaching
from reviewbot.resolve.source import CALLABLES, TYPES, Def, Source
from reviewbot.resolve.values import (
    NOTHING,
    UNKNOWN,
    Bases,
    External,
    Function,
    Instance,
    ModuleValue,
    Namespace,
    Options,
    Sequence,
    Type,
    Value,
    Variable,
    either,
    options,
)

if TYPE_CHECKING:
    from reviewbot.resolve.resolver import Resolver

_TYPED = frozenset({Instance, Variable, Type, Bases})
_SIDED = frozenset({Kind.METHOD, Kind.PROPERTY, Kind.FIELD})
_EXTERNAL_UNKNOWN_VALUE = Meaning(values=(UNKNOWN,), external=True)
"""A member from outside whose value may well be the repository's."""


class Members:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._hierarchy = resolver.hierarchy

    def find(self, owner: Value, name: str, space: int, asker: Source | None = None) -> Meaning:
        if type(owner) in _TYPED:
            key = owner, name, space
            found = self._resolver.memo.answer(key, NO_MEANING, UNKNOWN_MEANING, self._typed_member, owner, name, space)
            if asker and asker.traits.members.skips_hidden_members and self._are_hidden(found.definitions, asker):
                return self._visible_member(owner, name, space, asker) or found
            return found
        if type(owner) is ModuleValue:
            return self._resolver.modules.member(owner, name, space)
        if type(owner) is Namespace:
            return self._resolver.modules.namespace_member(owner.definition, name, space)
        if type(owner) is Options:
            return merge([self.find(option, name, space, asker) for option in owner.options])
        if type(owner) is External:
            if asker and asker.traits.members.has_extensions and space == Space.METHOD:
                question = "extended", owner.name, name, asker.modules
                work = self._external_extension_member
                added = self._resolver.memo.answer(question, NO_MEANING, NO_MEANING, work, owner, name, asker)
                if added.exists:
                    return added
            return _EXTERNAL_UNKNOWN_VALUE if owner.carries else outside(name)
        if type(owner) is Sequence:
            return self._sequence_member(owner, name, space, asker)
        if type(owner) is Function:
            return self._function_member(owner.definitions[-1], name, space, asker)
        return NO_MEANING if owner is NOTHING else UNKNOWN_MEANING

    def _are_hidden(self, members: list[Def], asker: Source) -> bool:
        reaches = self._resolver.fitting.reaches
        return bool(members) and not any(
            member.source is asker or reaches(asker, member.path, member.data.visibility) for member in members
        )

    def _visible_member(self, owner: Value, name: str, space: int, asker: Source) -> Meaning | None:
        """Return what a name means without the members that the asker may not use, or None."""
        subject = owner.of if type(owner) is Type else owner
        lineage = self._hierarchy.lineage_of(subject)
        rest = tuple(
            ancestor
            for ancestor in lineage
            if not (holder := ancestor.definition)
            or not self._are_hidden(Hit(holder.source, own_members(holder, name, space)).definitions, asker)
        )
        for _, hit in self._hits(rest, subject, owner, name, space):
            return Meaning((hit,))
        return UNKNOWN_MEANING if any(ancestor.delegation and is_open(ancestor) for ancestor in rest) else None

    def _function_member(self, function: Def, name: str, space: int, asker: Source | None) -> Meaning:
        """Return a member of the object that a decorator may have put in a function's place."""
        if not function.data.decorators:
            return _EXTERNAL_UNKNOWN_VALUE
        evaluate = self._resolver.evaluator.value
        key = "decorated", function
        replaced = self._resolver.memo.answer(key, NOTHING, UNKNOWN, evaluate, function.source, function.data.value)
        if all(type(option) is Instance and not option.type.source.in_prelude for option in options(replaced)):
            return self.find(replaced, name, space, asker)
        return UNKNOWN_MEANING

    def _external_extension_member(self, owner: External, name: str, asker: Source) -> Meaning:
        """Return a method of the repository's interface that is implemented for a type from outside.

        Such types are known by name alone, so under another name or none the method is only a guess.
        """
        meaning, receiver = NO_MEANING, External(owner.name)
        for method in self._resolver.search.named(name, asker):
            interface = method.holder
            if interface is None or interface.kind is not Kind.INTERFACE:
                continue
            for source in self._resolver.sources_containing(interface.name, asker):
                for extension in source.extensions:
                    target = self._hierarchy.target(extension)
                    if not isinstance(target, (External, Variable)):
                        continue
                    lineage = self._hierarchy.lineage(Instance(extension))
                    if all(ancestor.definition is not interface for ancestor in lineage):
                        continue
                    if type(target) is External and owner.name and target.name == owner.name:
                        for _, hit in self._hits(lineage, receiver, receiver, name, Space.METHOD):
                            return Meaning((hit,))
                    meaning = UNKNOWN_MEANING
        return meaning

    def _sequence_member(self, owner: Sequence, name: str, space: int, asker: Source | None) -> Meaning:
        if name.isdecimal():
            return Meaning(values=(owner.items[int(name)],)) if int(name) < len(owner.items) else UNKNOWN_MEANING
        instance = self.as_tuple(owner, asker) if asker else None
        return self.find(instance, name, space) if instance else _EXTERNAL_UNKNOWN_VALUE

    def as_tuple(self, sequence: Sequence, asker: Source) -> Instance | None:
        tuple_type = self._hierarchy.prelude_type(asker, asker.traits.types.tuple_type)
        return self._resolver.generics.applied(tuple_type, [either(sequence.items)]) if tuple_type else None

    def _typed_member(self, owner: Instance | Variable | Type | Bases, name: str, space: int) -> Meaning:
        if type(owner) is Bases:
            receiver = Variable(owner.type)
            lineage = self._hierarchy.lineage_of(receiver)[1:]
            return self._search(lineage, owner.type, receiver, receiver, name, space)
        subject = owner.of if type(owner) is Type else owner
        if type(subject) is Options:
            return merge([self.find(Type(option), name, space) for option in subject.options])
        concrete = self._resolver.generics.bound(subject) if type(subject) is Variable else subject
        meanings = []
        for option in options(concrete):
            if type(option) is Instance:
                lineage = self._lineage_from(subject, option)
                found = self._search(lineage, option.type, subject, owner, name, space)
                meanings.append(outside(name) if found.missing and _is_built_in(owner, option.type, name) else found)
            else:
                meanings.append(self._in_own_extension(subject, owner, name, space) or self.find(option, name, space))
        return merge(meanings)

    def _lineage_from(self, subject: Value, instance: Instance) -> Lineage:
        """Return an instance's lineage. Inside an extension it includes that extension, even of an external type."""
        lineage = self._hierarchy.lineage(instance)
        inside = subject.parameter if type(subject) is Variable else None
        if inside and inside.kind is Kind.EXTENSION and all(ancestor.definition is not inside for ancestor in lineage):
            return (*lineage, *self._hierarchy.lineage(Instance(inside)))
        return lineage

    def _in_own_extension(self, subject: Value, owner: Value, name: str, space: int) -> Meaning | None:
        if type(subject) is not Variable or subject.parameter.kind is not Kind.EXTENSION:
            return None
        hits = list(self._hits(self._hierarchy.lineage(Instance(subject.parameter)), subject, owner, name, space))
        return Meaning((hits[0][1],)) if hits else None

    def _search(self, lineage: Lineage, of: Def, receiver: Value, through: Value, name: str, space: int) -> Meaning:
        hits = self._hits(lineage, receiver, through, name, space)
        first = next(hits, None)
        if first is None:
            return (
                self._by_outside_name(lineage, receiver, through, name, space)
                or self._from_foreign_extensions(lineage, of, receiver, through, name, space)
                or self._from_augmentations(lineage, of, name, space)
                or self._from_attachments(lineage, of, through, name, space)
                or _absent(lineage, of, name)
            )
        position, hit = first
        if meant := self._on_its_side(lineage, of, position, receiver, through, name, space):
            return meant
        if imports := [binding for binding in hit.bindings if binding.binder is Binder.IMPORT]:
            imported = self._resolver.modules.follow(hit.source, imports, space)
            is_bound = type(through) is not Type and any(found.kind in CALLABLES for found in imported.definitions)
            return replace(imported, doubt=doubt("`{}` makes a method of it", of.name)) if is_bound else imported
        why = None
        if of.source.traits.members.dynamic_members and any(
            ancestor.definition is None for ancestor in lineage[:position]
        ):
            odds = Odds.POSSIBLE if name in of.source.traits.members.constructors else Odds.LIKELY  # Most have one.
            why = Doubt("a base of `{}` that cannot be read may also define it", (of.name,), odds)
        # What an intersection has only as an option may be dropped, and declared anew by a part that cannot be read.
        is_optional = of.source.traits.types.structural_types and not of.name and lineage[position].delegation
        is_unsure = is_optional and any(ancestor.external and not ancestor.delegation for ancestor in lineage)
        related = self._with_related_hits(hit, lineage, position, hits)
        return Meaning(related, values=(UNKNOWN,) if is_unsure else (), doubt=why)

    def _on_its_side(
        self, lineage: Lineage, of: Def, position: int, receiver: Value, through: Value, name: str, space: int
    ) -> Meaning | None:
        """Return what a name means past its first holder's, where a class and its instances have separate members.

        None if that holder's is on the right side, or if nothing else can be meant.
        """
        first, is_static = lineage[position].definition, type(through) is Type
        assert first
        traits = first.source.traits
        has_sides = of.kind is Kind.CLASS and traits.types.structural_types
        if not has_sides or first.source.in_prelude:
            return None
        is_other = {_is_on_other_side(first, binding, is_static) for binding in first.members[name]}
        if type(receiver) is Variable and receiver.parameter is of and lineage[0].definition is not of:
            return UNKNOWN_MEANING if len(is_other) > 1 else None  # `super` stands for either side.
        if not any(is_other):
            return None
        for at, hit in self._hits(lineage, receiver, through, name, space):
            holder = lineage[at].definition
            assert holder
            seen = in_space(holder.members[name], space)
            if own := [binding for binding in seen if not _is_on_other_side(holder, binding, is_static)]:
                return Meaning((replace(hit, bindings=own),))
        root = self._hierarchy.root(first.source)
        return UNKNOWN_MEANING if any(is_open(base) and base.definition is not root for base in lineage) else None

    def _hits(
        self, lineage: Lineage, receiver: Value, through: Value, name: str, space: int
    ) -> Iterator[tuple[int, Hit]]:
        for position, (holder, arguments, delegation, _) in enumerate(lineage):
            if holder and name in holder.members and (bindings := own_members(holder, name, space)):
                this = Instance(holder, arguments) if delegation and holder.kind is not Kind.EXTENSION else receiver
                if holder.kind is Kind.EXTENSION and delegation:
                    yield position, Hit(holder.source, bindings, arguments, through)
                else:
                    yield position, Hit(holder.source, bindings, (*arguments, (holder, this)), through)

    def _with_related_hits(
        self, hit: Hit, lineage: Lineage, position: int, later: Iterator[tuple[int, Hit]]
    ) -> tuple[Hit, ...]:
        """Return the first hit with its inherited overloads, sibling extensions, declared type or other options."""
        traits, found, own = hit.source.traits, lineage[position], lineage[0].definition
        assert found.definition
        if found.delegation and traits.types.structural_types and not (own and own.kind is Kind.OBJECT):
            return (hit, *[other for _, other in later])  # It is the member of one option of an intersected union.
        if all(binding.binder is Binder.VARIABLE and binding.type == NONE for binding in hit.bindings):
            if traits.types.structural_types and not found.definition.name and hit.definitions:
                # An unnamed type drops its bases' member. Another part of an intersection may declare it anew.
                dropped = {ancestor.definition for ancestor in self._hierarchy.lineage(Instance(found.definition))}
                later = ((at, other) for at, other in later if lineage[at].definition not in dropped)
            typed = (other for _, other in later if any(_has_type_or_value(binding) for binding in other.bindings))
            return (replace(hit, fallback=next(typed, None)),)
        if traits.calls.overloading is Overloading.MOST_SPECIFIC and _is_callable(hit):
            return (hit, *[other for _, other in later if _is_callable(other)])
        if found.definition.kind is Kind.EXTENSION:
            return (hit, *[other for at, other in later if _are_sibling_extensions(found, lineage[at])])
        return (hit,)

    def _by_outside_name(
        self, lineage: Lineage, receiver: Value, through: Value, name: str, space: int
    ) -> Meaning | None:
        """Return the private member that goes by this name outside its class."""
        for ancestor in lineage if name.startswith("_") else ():
            if holder := ancestor.definition:
                own = name.removeprefix(f"_{holder.name.lstrip('_')}")
                if own != name and holder.source.traits.members.outside_name(holder.name, own) == name:
                    for _, hit in self._hits((ancestor,), receiver, through, own, space):
                        return Meaning((hit,))
        return None

    def _from_foreign_extensions(
        self, lineage: Lineage, of: Def, receiver: Value, through: Value, name: str, space: int
    ) -> Meaning | None:
        """Return a member that the repository adds to a prelude's type, or to every type within a bound."""
        if not of.source.traits.members.has_extensions or not space & Space.METHOD:
            return None
        types = {ancestor.definition for ancestor in lineage}
        for source in self._resolver.sources_containing(name, of.source) if self._extends_anything(of) else ():
            for extension in source.extensions:
                if self._applies(extension, types):
                    own = self._hierarchy.extended(extension, receiver)
                    extended = self._hierarchy.lineage(Instance(extension, own.arguments))
                    for _, hit in self._hits(extended, receiver, through, name, space):
                        if not hit.source.in_prelude:
                            return Meaning((hit,))
        return None

    def _from_augmentations(self, lineage: Lineage, of: Def, name: str, space: int) -> Meaning | None:
        """Return a member added by a module augmentation, which may name the repository by its published name."""
        if not of.source.traits.members.has_augmentations or of.source.in_prelude:
            return None
        resolver = self._resolver
        types = {
            holder.name: holder for holder, *_ in lineage if holder and holder.name and not holder.source.in_prelude
        }
        for source in resolver.sources(of.source.modules.extenders(of.path) or ()) if types else ():
            for part in (part for own in types for part in source.symbols.get(own, ())):
                if not (around := part.parent) or around.kind is not Kind.NAMESPACE or part is types[part.name]:
                    continue
                if bindings := own_members(part, name, space):
                    module = resolver.bindings.value(resolver.modules.imported(source, around.name))
                    augmented = self.find(module, part.name, Space.TYPE)
                    if types[part.name] in augmented.definitions:
                        return Meaning((Hit(source, bindings),))
                    if augmented.external:
                        return UNKNOWN_MEANING
        return None

    def _from_attachments(self, lineage: Lineage, of: Def, through: Value, name: str, space: int) -> Meaning | None:
        """Return a member that an extension gives to a subtype of an `EXTENSIBLE` type, as a reverse relation does."""
        if not any(holder and holder.has(Flag.EXTENSIBLE) for holder, *_ in lineage):
            return None
        none: dict[str, list[Def]] = {}
        by_name = self._resolver.memo.answer(("attached", of.source.modules), none, none, self._attachments, of.source)
        types = {ancestor.definition for ancestor in lineage}
        hits = [
            Hit(extension.source, bindings, (), through)
            for extension in by_name.get(name, ())
            if (bindings := own_members(extension, name, space))
            and self._hierarchy.type_of(extension) in types - {None}
        ]
        if hits:
            return Meaning(tuple(hits))
        is_unplaced = any(not self._hierarchy.type_of(extension) for extension in by_name.get(name, ()))
        return UNKNOWN_MEANING if of.source.in_prelude or is_unplaced else None

    def _attachments(self, like: Source) -> dict[str, list[Def]]:
        found: dict[str, list[Def]] = {}
        for source in self._resolver.sources(like.modules.extenders("") or ()):
            for extension in source.extensions:
                for name in extension.members:
                    found.setdefault(name, []).append(extension)
        return found

    def _extends_anything(self, of: Def) -> bool:
        return of.source.modules.extenders(of.path) is None

    def _applies(self, extension: Def, types: set[Def | None]) -> bool:
        target = self._hierarchy.target(extension)
        if type(target) is Variable:
            bound = self._resolver.generics.bound(target)
            if type(bound) is Function:
                return False
            wanted = [option.type for option in options(bound) if type(option) is Instance]
            # Several bounds make one type with no name. A derive may meet any that is not the repository's.
            joined = [base for own in wanted if not own.name for base in self._hierarchy.supertypes(own)]
            needed = [own for own in wanted if own.name] + [base for base in joined if not base.source.in_prelude]
            return types.issuperset(needed)
        return type(target) is Instance and target.type.source.in_prelude and target.type in types

    def named(self, instance: Instance, space: int = Space.MEMBER) -> dict[str, Def]:
        """Return each member's nearest definition, by name. The root type's are left out."""
        found: dict[str, Def] = {}
        root = self._hierarchy.root(instance.type.source)
        for ancestor in self._hierarchy.lineage(instance):
            holder = ancestor.definition
            if holder and holder is not root:
                for name in holder.members:
                    if definitions := Hit(holder.source, own_members(holder, name, space)).definitions:
                        found.setdefault(name, definitions[-1])
        return found


def own_members(holder: Def, name: str, space: int) -> Items[Binding]:
    """Return a holder's own bindings of a name.

    All assignments count, but a definition replaces what came before it.
    """
    bindings = holder.members.get(name)
    if not bindings:
        return ()
    source = holder.source
    seen = [
        binding
        for binding in in_space(bindings, space)
        if binding.binder is not Binder.NARROWING and not is_type_parameter(source, binding)
    ]
    if space & Space.QUERY:
        return [binding for binding in seen if _is_declared_field(source, binding)]
    if len(seen) < 2:
        return seen
    defined = [binding for binding in seen if binding.binder is Binder.DEFINITION]
    if not defined:
        return seen
    if any(source.definitions[binding.definition].kind is Kind.PROPERTY for binding in defined):
        return defined
    return reaching(source, seen, LAST)


def _is_built_in(owner: Value, own: Def, name: str) -> bool:
    """Return whether the language may supply a member: to any class, or to an enum's string or number."""
    traits = own.source.traits
    if type(owner) is Type:
        return name in traits.members.class_members
    return own.kind is Kind.ENUM and any(name in names for names in traits.types.complete_members.values())


def _is_on_other_side(holder: Def, binding: Binding, is_static: bool) -> bool:
    """Return whether a class's member is static where an instance's is wanted, or the reverse."""
    if binding.definition == NONE or holder.kind is not Kind.CLASS:
        return False
    member = holder.source.definitions[binding.definition]
    return member.kind in _SIDED and member.has(Flag.STATIC) != is_static


def _is_declared_field(source: Source, binding: Binding) -> bool:
    data = None if binding.definition == NONE else source.definitions[binding.definition].data
    return data is not None and data.kind is Kind.FIELD and data.body_start < data.end


def _absent(lineage: Lineage, of: Def, name: str) -> Meaning:
    unseen = [ancestor for ancestor in lineage if is_open(ancestor)]
    # A closed pointer, such as `Box`, lacks what its target lacks.
    target = next(
        (
            ancestor.definition
            for ancestor in lineage
            if ancestor.delegation
            and ancestor.definition
            and ancestor.definition.kind in TYPES
            and not ancestor.definition.source.in_prelude
        ),
        None,
    )
    if of.source.in_prelude and of.has(Flag.CLOSED) and target:
        of = target
    if of.source.in_prelude:
        if of.name == of.source.traits.types.root_type and of.source.traits.members.dynamic_members:
            return UNKNOWN_MEANING
        return _EXTERNAL_UNKNOWN_VALUE if of.data.type_parameters else outside(name)
    if not unseen:
        return Meaning(missing=Missing(name, of.name, type=of))
    if all(ancestor.external or _is_plain_stub(ancestor.definition) for ancestor in unseen):
        return _EXTERNAL_UNKNOWN_VALUE
    return UNKNOWN_MEANING


def _is_plain_stub(definition: Def | None) -> bool:
    return definition is not None and definition.source.in_prelude and not definition.has(Flag.DAMAGED)


def _has_type_or_value(binding: Binding) -> bool:
    return binding.type != NONE or binding.value != NONE


def _is_callable(hit: Hit) -> bool:
    return any(definition.kind in CALLABLES for definition in hit.definitions)


def _are_sibling_extensions(first: Ancestor, other: Ancestor) -> bool:
    """Return whether two extensions are build variants, or implement one generic interface differently."""
    earlier, later = first.definition, other.definition
    if not (earlier and later and later.kind is Kind.EXTENSION and first.delegation == other.delegation):
        return False
    return earlier.name == later.name and bool(earlier.data.bases) == bool(later.data.bases)
