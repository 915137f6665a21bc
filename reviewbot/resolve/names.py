"""Bare names: outward through the scopes, then through the file's surroundings and wildcards."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from reviewbot.facts import NONE, Binding, Flag, Name, Scope, ScopeKind, Space, Visibility
from reviewbot.languages.language import Origin
from reviewbot.resolve.meaning import NO_MEANING, UNKNOWN_MEANING, Hit, Meaning, Missing, outside
from reviewbot.resolve.memo import Table
from reviewbot.resolve.scopes import (
    LAST,
    first_binding_scope,
    in_space,
    is_outside_bodies,
    is_type_parameter,
    reaching,
    sole_local,
    without_narrowing,
)
from reviewbot.resolve.source import Source
from reviewbot.resolve.values import ModuleValue, Value, Variable

if TYPE_CHECKING:
    from reviewbot.resolve.resolver import Resolver

_IMPORTED = Space.ANY & ~Space.INJECTED


class Names:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._modules = resolver.modules
        self._memo = resolver.memo
        self._outer: Table[tuple[Source, int, str, int, bool], Meaning] = resolver.table()

    def value(self, source: Source, name: Name) -> Value:
        bindings = self._resolver.bindings
        if name.scope == NONE:
            return bindings.value(self.builtin(source, name.name, name.space))
        scope, left_function = first_binding_scope(source, name)
        if local := sole_local(source, name, scope):
            return bindings.variable(source, local)
        return bindings.value(self._look_up_from(scope, left_function, source, name, name.space, True))

    def find(self, source: Source, name: Name, space: int, *, narrowed: bool = True) -> Meaning:
        """Return what a name means where it stands.

        Without `narrowed`, that is the variable and not what is known of it.
        """
        if name.scope == NONE:
            return self.builtin(source, name.name, space)
        scope, left_function = first_binding_scope(source, name)
        if space == name.space and (local := sole_local(source, name, scope)):
            return Meaning((Hit(source, (local,)),))
        return self._look_up_from(scope, left_function, source, name, space, narrowed)

    def _look_up_from(
        self, scope: int, left_function: bool, source: Source, name: Name, space: int, narrowed: bool
    ) -> Meaning:
        """Return a name's meaning from a scope outward.

        What is outside all bodies is the same everywhere, so is cached.
        """
        if not left_function:
            return self._best(self._candidates(scope, False, source, name, space, narrowed), source, name, space)
        key = source, scope, name.name, space, narrowed
        if (meaning := self._outer.get(key)) is None:
            cuts = self._memo.cuts
            meaning = self._best(self._candidates(scope, True, source, name, space, narrowed), source, name, space)
            if cuts == self._memo.cuts and is_outside_bodies(source, scope):
                self._outer[key] = meaning
        return meaning

    def _best(self, candidates: Iterator[Meaning], source: Source, name: Name, space: int) -> Meaning:
        second_best = NO_MEANING
        for meaning in candidates:
            if meaning.is_found or (meaning.imported and meaning.exists):
                return meaning
            if (
                meaning.imported
                and meaning.missing
                and (space == _IMPORTED or self.find(source, name, _IMPORTED).missing)
            ):
                return meaning  # An import of nothing at all still hides a global of its name.
            if not second_best.exists and (meaning.exists or not second_best.missing):
                second_best = meaning
        if second_best is not NO_MEANING:
            return second_best
        if source.traits.names.guess_names or source.definitions[0].has(Flag.OPEN | Flag.DAMAGED):
            return UNKNOWN_MEANING
        is_outside = source.in_prelude or self._modules.may_name_package(source, name.name)
        return outside(name.name) if is_outside else Meaning(missing=Missing(name.name))

    def builtin(self, source: Source, name: str, space: int) -> Meaning:
        key = "builtin", source.modules, name, space
        return self._memo.answer(key, NO_MEANING, UNKNOWN_MEANING, self._builtin, source, name, space)

    def _builtin(self, source: Source, name: str, space: int) -> Meaning:
        for module in source.modules.surroundings(source.path, space):
            if module.origin is Origin.PRELUDE:
                meaning = self._modules.member(ModuleValue(module, source.modules), name, space)
                if meaning.is_found:
                    return meaning
        return outside(name)

    def _candidates(
        self, index: int, deferred: bool, source: Source, name: Name, space: int, narrowed: bool
    ) -> Iterator[Meaning]:
        """Yield what each place from one scope outward says of the name.

        It is `deferred` once a function has been left.
        """
        traits, scopes, table = source.traits, source.facts.scopes, source.bindings
        left_body = deferred
        bound_later: Sequence[Binding] = ()
        uninherited: list[Meaning] = []
        while index != NONE:
            scope = scopes[index]
            kind = scope.kind
            bindings: Sequence[Binding] = table[index].get(name.name, ())
            if bindings:
                bindings = in_space(bindings if narrowed else without_narrowing(bindings), space)
            if kind is ScopeKind.TYPE and (left_body or not traits.names.type_body_is_scope):
                yield from self._in_type(source, scope, bindings, name.name, space, uninherited)
            elif bindings:
                # A function runs after its module has, so it sees the module's last binding.
                position = LAST if deferred and kind is ScopeKind.MODULE else name.position
                if seen := reaching(source, bindings, position):
                    yield self._modules.follow(source, seen, space)
                elif kind is ScopeKind.MODULE or kind is ScopeKind.TYPE:
                    bound_later = without_narrowing(bindings)
                elif traits.names.late_names and (seen := without_narrowing(bindings)):
                    yield self._modules.follow(source, seen, space)
            wildcards = source.wildcards.get(index) if index else None
            if wildcards and not (wildcards[0].behind_file and name.name in source.bindings[0]):
                yield self._modules.through_wildcards(source, index, name.name, space)
            if kind is ScopeKind.MODULE and traits.names.sealed_namespaces:
                break
            deferred = deferred or kind is ScopeKind.FUNCTION
            left_body = left_body or kind is not ScopeKind.BLOCK
            index = scope.parent
        key = "around", source, name.name, space, index <= 0
        around = self._memo.answer(key, NO_MEANING, UNKNOWN_MEANING, self._around, source, name.name, space, index <= 0)
        yield around
        yield from uninherited
        if bound_later:
            yield self._modules.follow(source, bound_later, space)

    def _in_type(
        self,
        source: Source,
        scope: Scope,
        bindings: Sequence[Binding],
        name: str,
        space: int,
        uninherited: list[Meaning],
    ) -> Iterator[Meaning]:
        if parameters := [binding for binding in bindings if is_type_parameter(source, binding)]:
            yield Meaning((Hit(source, parameters),))
        if source.traits.names.implicit_this and scope.definition != NONE:
            holder = source.definitions[scope.definition]
            meaning = self._resolver.members.find(Variable(holder), name, space)
            found = meaning.definitions
            if found and all(
                definition.data.visibility is Visibility.PRIVATE and definition.holder is not holder
                for definition in found
            ):
                # A base's private member is not inherited, so it is meant only if nothing further out has the name.
                uninherited.append(meaning)
            elif meaning.exists:
                yield meaning
            elif bindings and not meaning.missing:
                # The bases are still being worked out, and one of them names a member.
                yield Meaning((Hit(source, bindings),))

    def _around(self, source: Source, name: str, space: int, sees_wildcards: bool) -> Meaning:
        second_best = NO_MEANING
        for meaning in self._surroundings(source, name, space, sees_wildcards):
            if meaning.is_found or (meaning.imported and meaning.exists):
                return meaning
            if meaning.exists and not second_best.exists:
                second_best = meaning
        return second_best

    def _surroundings(self, source: Source, name: str, space: int, sees_wildcards: bool) -> Iterator[Meaning]:
        modules = [ModuleValue(module, source.modules) for module in source.modules.surroundings(source.path, space)]
        yield self._modules.package_named(source, name)
        for value in modules:
            if value.module.origin is Origin.REPOSITORY:
                yield self._modules.bound_member(value, name, space)
        if sees_wildcards and 0 in source.wildcards:
            yield self._modules.through_wildcards(source, 0, name, space)
        for value in modules:
            if value.module.origin is Origin.PRELUDE:
                meaning = self._modules.bound_member(value, name, space)
                # A builtin that is a stub's import of something external still exists.
                yield replace(meaning, imported=True) if meaning.external else meaning
        for value in modules:
            if child := source.modules.child(value.module, name):
                yield self._modules.meaning_of(child, source.modules, name)
