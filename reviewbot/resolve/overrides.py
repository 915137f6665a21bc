"""Which members replace or implement which. A call goes to the declared target; these are the other candidates."""

from __future__ import annotations

from typing import TYPE_CHECKING

from reviewbot.facts import NONE, Flag, Kind, Space, Visibility
from reviewbot.languages.traits import Overloading
from reviewbot.resolve.hierarchy import Lineage
from reviewbot.resolve.meaning import Hit
from reviewbot.resolve.members import own_members
from reviewbot.resolve.memo import Table
from reviewbot.resolve.source import Def, Source
from reviewbot.resolve.values import UNKNOWN, Function, Instance, Substitution

if TYPE_CHECKING:
    from reviewbot.resolve.resolver import Resolver

_OVERRIDING = frozenset({Kind.FUNCTION, Kind.METHOD, Kind.PROPERTY})


class Overrides:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._common: dict[tuple[str, str], dict[Def, list[Def]]] = {}
        self._overridden: Table[Def, list[Def]] = resolver.table()
        self._declarations: Table[tuple[str, str], list[tuple[Def, Def]]] = resolver.lasting_table()
        self._satisfied: Table[tuple[Def, Def], bool] = resolver.table()

    def overridden(self, member: Def) -> list[Def]:
        """Return the members of bases and interfaces that this overrides, nearest first, including the prelude's."""
        if (found := self._overridden.get(member)) is None:
            found = self._overridden[member] = self._find(member) if _can_override(member) else []
        return found

    def overriders(self, member: Def) -> list[Def]:
        """Return the members that override this one, directly or indirectly."""
        if not member.holder or member.name in member.source.traits.members.constructors:
            return []
        search = self._resolver.search
        if search.is_sought_everywhere(member):
            return self._by_overridden(member.name, member.source).get(member, [])
        if member.source.traits.types.implicit_interfaces:
            namesakes = search.named(member.name, member.source)  # A type need not import what it implements.
        else:
            namesakes = [found for source in search.spellings(member) for found in source.symbols.get(member.name, ())]
        return [namesake for namesake in namesakes if member in self.overridden(namesake)]

    def _by_overridden(self, name: str, like: Source) -> dict[Def, list[Def]]:
        """Return all members of a common name by what they override, so that its namesakes share one pass."""
        key = like.language.family, name
        if key not in self._common:
            found: dict[Def, list[Def]] = {}
            for namesake in self._resolver.search.named(name, like):
                for member in self.overridden(namesake):
                    found.setdefault(member, []).append(namesake)
            self._common[key] = found
        return self._common[key]

    def _find(self, member: Def) -> list[Def]:
        found = [
            other
            for ancestor in self._above(member)
            if (base := ancestor.definition) and not ancestor.delegation and base.kind is not Kind.EXTENSION
            for other in Hit(base.source, own_members(base, member.name, Space.MEMBER)).definitions
            if other.data.visibility is not Visibility.PRIVATE
            and not other.has(Flag.SETTER)
            and not (member.source.traits.types.structural_types and other.has(Flag.STATIC) != member.has(Flag.STATIC))
            and self._has_same_parameters(member, other, ancestor.arguments)
        ]
        return found + self._implicitly_implemented(member)

    def _above(self, member: Def) -> Lineage:
        holder = member.holder
        assert holder
        hierarchy = self._resolver.hierarchy
        if holder.kind is not Kind.OBJECT:
            return hierarchy.lineage(Instance(holder))[1:]
        if holder.data.context == NONE:
            return ()
        return hierarchy.lineage_of(self._resolver.evaluator.value(holder.source, holder.data.context))

    def _implicitly_implemented(self, member: Def) -> list[Def]:
        holder = member.holder
        own = (
            self._resolver.hierarchy.type_of(holder)
            if holder and member.source.traits.types.implicit_interfaces
            else None
        )
        if own is None or own.kind is Kind.INTERFACE:
            return []
        return [
            other
            for interface, other in self._declaring(member)
            if self._has_same_parameters(member, other, ()) and self._satisfies(own, interface)
        ]

    def _declaring(self, member: Def) -> list[tuple[Def, Def]]:
        """Return each interface with a member of the same name, and that member."""
        key = member.source.language.family, member.name
        if (found := self._declarations.get(key)) is None:
            namesakes = self._resolver.search.named(member.name, member.source)
            found = [
                (namesake.holder, namesake)
                for namesake in namesakes
                if namesake.holder and namesake.holder.kind is Kind.INTERFACE
            ]
            self._declarations[key] = found
        return found

    def _satisfies(self, own: Def, interface: Def) -> bool:
        if (satisfies := self._satisfied.get((own, interface))) is None:
            satisfies = not self._resolver.compatibility.lacking_methods(Instance(own), interface)
            self._satisfied[own, interface] = satisfies
        return satisfies

    def _has_same_parameters(self, member: Def, other: Def, arguments: Substitution) -> bool:
        traits = member.source.traits
        if traits.calls.overloading is not Overloading.MOST_SPECIFIC and not traits.types.implicit_interfaces:
            return True
        function_callee = self._resolver.signatures.function_callee
        mine = function_callee(Function((member,), (), UNKNOWN)).signatures[0]
        theirs = function_callee(Function((other,), arguments, UNKNOWN)).signatures[0]
        return other.kind in _OVERRIDING and self._resolver.overloads.same_parameters(mine, theirs)


def _can_override(member: Def) -> bool:
    if member.source.traits.members.is_private(member.name):
        return False
    if member.kind not in _OVERRIDING or not member.holder or member.name in member.source.traits.members.constructors:
        return False
    return not member.has(Flag.SETTER) and (
        member.source.traits.members.statics_override or not member.has(Flag.STATIC)
    )
