"""The order in which a type's members are searched: itself, its extensions, then its bases."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from reviewbot.facts import NONE, Binder, Flag, Kind, Name, Relation, Space, TypeOf
from reviewbot.languages.language import Origin
from reviewbot.resolve.source import TYPES, Def, Source
from reviewbot.resolve.values import (
    NOTHING,
    UNKNOWN,
    External,
    Instance,
    Substitution,
    Type,
    Value,
    Variable,
    is_known,
    options,
    substitute,
)

if TYPE_CHECKING:
    from reviewbot.resolve.resolver import Resolver


class Ancestor(NamedTuple):
    definition: Def | None
    """None for a base that cannot be read."""
    arguments: Substitution = ()
    delegation: int = 0
    """How many delegations away it is. What is only delegated to is no supertype."""
    external: External | None = None


Lineage = tuple[Ancestor, ...]
_UNREADABLE: Lineage = (Ancestor(None),)


class Hierarchy:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._memo = resolver.memo

    def lineage(self, instance: Instance) -> Lineage:
        alone = (Ancestor(instance.type, instance.arguments),)
        return self._memo.answer(instance, alone, alone + _UNREADABLE, self._lineage, instance)

    def _lineage(self, instance: Instance) -> Lineage:
        definition = instance.type
        own = [Ancestor(definition, self._resolver.generics.completed(instance))]
        own += [self.extended(extension, instance) for extension in self.extensions(definition)]
        inherited: list[Lineage] = []
        delegated: list[Ancestor] = []
        for holder, arguments, _, _ in own:
            assert holder
            for base in holder.data.bases:
                value = substitute(self._base_value(holder, base.type), dict(arguments))
                if not holder.name and holder.source.traits.types.functional_interfaces:
                    value = self._with_inferred_arguments(value)
                # An intersection with a union has the members of only one of its options.
                is_intersection = not holder.name or holder.source.traits.types.structural_types
                if base.relation is Relation.DELEGATES or (is_intersection and len(options(value)) > 1):
                    delegated += [a._replace(delegation=a.delegation + 1) for a in self.lineage_of(value)]
                elif value != instance:
                    unseen = _UNREADABLE if type(value) is Instance and self._may_be_subtype(holder, base.type) else ()
                    inherited.append(unseen + self.lineage_of(value))
                if type(value) is Variable and not holder.name and holder.source.traits.types.structural_types:
                    delegated.append(Ancestor(None, delegation=1))  # It may have more than its bound has.
        root = self.root(definition.source)
        merged = [
            ancestor for ancestor in _linearise(inherited) + delegated if not root or ancestor.definition is not root
        ]
        last = [Ancestor(root)] if root and root is not definition else []
        return (*own, *sorted(merged, key=lambda ancestor: ancestor.delegation), *last)

    def _may_be_subtype(self, holder: Def, base: int) -> bool:
        """Return whether a base is some value's class, or a variable of whose class only checkers are told."""
        source = holder.source
        if source.traits.checks.checks_types or holder.kind is Kind.OBJECT:
            return False
        if type(expression := source.expressions[base]) is not Name:
            return type(expression) is TypeOf
        meaning = self._resolver.evaluator.meaning(source, base)
        if any(own.kind not in TYPES and own.has(Flag.TYPE_CHECK_ONLY) for own in meaning.definitions):
            return True
        bindings = (bound for hit in meaning.hits for bound in hit.bindings)
        return any(bound.binder is Binder.VARIABLE and bound.type != NONE for bound in bindings)

    def _with_inferred_arguments(self, base: Value) -> Value:
        """Return an anonymous class's base, with unknown type arguments where it leaves them to the compiler."""
        if type(base) is not Instance or base.arguments:
            return base
        return self._resolver.generics.applied(base.type, [UNKNOWN] * len(base.type.data.type_parameters))

    def _base_value(self, holder: Def, expression: int) -> Value:
        """Return the value of a base. An object's spread names a value, and every other base names a type."""
        evaluator = self._resolver.evaluator
        if holder.kind is Kind.OBJECT and type(value := evaluator.value(holder.source, expression)) is not Type:
            return value
        return evaluator.instance(holder.source, expression)

    def lineage_of(self, value: Value) -> Lineage:
        if type(value) is Variable:
            value = self._resolver.generics.bound(value)
        if type(value) is Instance:
            return self.lineage(value)
        if type(value) is External:
            return (Ancestor(None, external=value),)
        if len(several := options(value)) > 1:
            # One declaration in several parts, or one base chosen at run time: more members may be seen than exist.
            several = tuple(sorted(several, key=lambda option: type(option) is not External))
            return (*[ancestor for option in several for ancestor in self.lineage_of(option)], *_UNREADABLE)
        return () if value is NOTHING else _UNREADABLE

    def root(self, source: Source) -> Def | None:
        return self.prelude_type(source, source.traits.types.root_type)

    def prelude_type(self, source: Source, name: str) -> Def | None:
        found = self._resolver.names.builtin(source, name, Space.VALUE | Space.TYPE).definitions if name else []
        return next((definition for definition in found if definition.kind in TYPES), None)

    def supertypes(self, definition: Def) -> list[Def]:
        """Return the types that it extends or implements, however far up, nearest first."""
        return [
            ancestor.definition
            for ancestor in self.lineage(Instance(definition))[1:]
            if ancestor.definition and not ancestor.delegation and ancestor.definition.kind is not Kind.EXTENSION
        ]

    def is_closed(self, instance: Instance) -> bool:
        """Return whether all of its members are known."""
        return not any(is_open(ancestor) for ancestor in self.lineage(instance))

    def is_enum(self, value: Value) -> bool:
        return any(base and base.kind is Kind.ENUM for base, *_ in self.lineage_of(value))

    # ---- Extensions

    def extensions(self, definition: Def) -> tuple[Def, ...]:
        """Return a type's extensions, those that implement something last. A prelude's type gets only the prelude's."""
        if (
            not definition.source.traits.members.has_extensions
            or not definition.name
            or definition.kind is Kind.EXTENSION
        ):
            return ()
        return self._memo.answer(("extensions", definition), (), (), self._extensions, definition)

    def _extensions(self, definition: Def) -> tuple[Def, ...]:
        source = definition.source
        if source.in_prelude:
            around = source.modules.surroundings(source.path, Space.TYPE)
            paths = {path for module in around if module.origin is Origin.PRELUDE for path in module.files}
            sources = self._resolver.sources({source.path, *paths})
        else:
            sources = self._resolver.sources_containing(definition.name, source, source.modules.extenders(source.path))
        found = [
            extension
            for extender in sources
            for extension in extender.extensions
            if any(type(target) is Instance and target.type is definition for target in options(self.target(extension)))
        ]
        return tuple(sorted(found, key=lambda extension: bool(extension.data.bases)))

    def target(self, extension: Def) -> Value:
        """Return the instance that an extension extends."""
        if extension.data.type == NONE:
            return UNKNOWN
        instance = self._resolver.evaluator.instance
        return self._memo.answer(
            ("target", extension), NOTHING, UNKNOWN, instance, extension.source, extension.data.type
        )

    def extended(self, extension: Def, receiver: Value) -> Ancestor:
        """Return an extension, with its type parameters as this receiver has them."""
        given: dict[Def, Value] = {}
        if extension.data.type_parameters:
            self._resolver.generics.match_arguments(self.target(extension), receiver, given)
        return Ancestor(extension, tuple(given.items()))

    def type_of(self, holder: Def) -> Def | None:
        """Return the type whose members a type or an extension holds."""
        if holder.kind is not Kind.EXTENSION:
            return holder
        return next((target.type for target in options(self.target(holder)) if type(target) is Instance), None)


def is_open(ancestor: Ancestor) -> bool:
    definition = ancestor.definition
    if definition is None:
        return True
    if definition.source.in_prelude and definition.kind is not Kind.EXTENSION:
        return not definition.has(Flag.CLOSED)
    return definition.has(Flag.OPEN | Flag.DAMAGED)


def _linearise(lineages: list[Lineage]) -> list[Ancestor]:
    """Merge lineages by C3: each type before its bases, and bases as written. On a conflict the first wins."""
    if len(lineages) < 2:
        return list(lineages[0]) if lineages else []
    pending = [list(reversed(lineage)) for lineage in lineages if lineage]
    waiting = Counter(ancestor.definition for rest in pending for ancestor in rest[:-1] if ancestor.definition)
    # A generic base that is reached twice takes its arguments from the last way that states them.
    stated = {
        ancestor.definition: ancestor
        for lineage in lineages
        for ancestor in lineage
        if ancestor.arguments and not ancestor.delegation and all(is_known(value) for _, value in ancestor.arguments)
    }
    merged: list[Ancestor] = []
    seen: set[Def] = set()
    while pending:
        rest = next((rest for rest in pending if not (head := rest[-1].definition) or not waiting[head]), pending[0])
        ancestor = rest.pop()
        if not rest:
            pending = [other for other in pending if other]
        elif following := rest[-1].definition:
            waiting[following] -= 1
        if ancestor.definition not in seen:
            merged.append(ancestor if ancestor.delegation else stated.get(ancestor.definition, ancestor))
        if ancestor.definition:
            seen.add(ancestor.definition)
    return merged
