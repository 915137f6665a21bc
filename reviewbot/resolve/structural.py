"""Matches a value with a type part by part, where types are structural. `Compatibility` asks it."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from reviewbot.facts import NONE, Flag, Kind, Space, Visibility
from reviewbot.resolve.arguments import Problem
from reviewbot.resolve.match import DOUBTFUL, POSSIBLE, REFUSAL, REFUSED, Match, is_scalar
from reviewbot.resolve.source import Def, Source
from reviewbot.resolve.values import UNKNOWN, External, Function, Instance, Sequence, Value, options

if TYPE_CHECKING:
    from reviewbot.resolve.resolver import Resolver

_DEEPEST_PART = 4


class Structural:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._hierarchy = resolver.hierarchy

    def match_structure(self, expected: Instance, actual: Instance, asker: Source, fresh: bool, depth: int) -> Match:
        if actual.type.kind is Kind.OBJECT and self._spreads_untyped(actual.type):
            return POSSIBLE
        if is_scalar(expected, asker):
            return REFUSAL if actual.type.kind is Kind.OBJECT else DOUBTFUL
        structures = self._resolver.structures
        if expected.type.source.in_prelude and (lacking := structures.lacking_for_builtin(expected, actual)):
            return Match(REFUSED, Problem.MISSING_FIELD, lacking)
        if expected.type.source.in_prelude or expected.type.kind is Kind.ENUM:
            return DOUBTFUL if actual.type.source.in_prelude else POSSIBLE
        members = self._resolver.members
        empty: tuple[dict[str, Def], list[str]] = {}, []
        wanted, required = self._resolver.memo.answer(("shape", expected), empty, empty, self._shape, expected)
        is_literal = fresh and actual.type.kind is Kind.OBJECT
        refusal = self._refused_property(expected, actual, wanted, asker, depth) if is_literal else None
        lacking = tuple(name for name in required if structures.lacks(actual, name))
        # As an option of a union, a type is first told from the others by a property's value.
        if lacking and not (refusal and depth):
            return Match(REFUSED, Problem.MISSING_FIELD, tuple(_for_people(name, asker) for name in lacking))
        written = [name for name in actual.type.members if name.isidentifier()] if is_literal and not depth else ()
        if wanted and (surplus := tuple(n for n in written if members.find(expected, n, Space.MEMBER).missing)):
            return Match(REFUSED, Problem.UNKNOWN_FIELD, surplus)
        parts: list[tuple[Value, Value]] = [(part, actual) for part in structures.intersected(expected)]
        if refusal := refusal or self.first_refusal(parts, asker, depth, fresh=fresh):
            return refusal
        if is_scalar(actual, asker) and not all(members.find(actual, name, Space.MEMBER).hits for name in required):
            return DOUBTFUL
        return Match(1) if is_literal else POSSIBLE

    def _spreads_untyped(self, literal: Def) -> bool:
        spreads = (self._resolver.evaluator.value(literal.source, base.type) for base in literal.data.bases)
        return any(map(_may_be_untyped, spreads))

    def _refused_property(
        self, expected: Instance, actual: Instance, wanted: dict[str, Def], asker: Source, depth: int
    ) -> Match | None:
        """Return the refusal of a value that an object literal writes for one of the `wanted` members."""
        members, structures = self._resolver.members, self._resolver.structures
        value = self._resolver.bindings.value
        # Where a union is part of the type, a name that several options declare may have the type of any.
        declared_by = Counter(
            name
            for ancestor in self._hierarchy.lineage(expected)
            if ancestor.delegation and ancestor.definition
            for name in ancestor.definition.members
        )
        for name in actual.type.members:
            if declared_by[name] > 1 or not name.isidentifier():
                continue
            if name in wanted and wanted[name].kind is Kind.FIELD and wanted[name].data.type != NONE:
                declared = value(members.find(expected, name, Space.MEMBER))
                given = value(members.find(actual, name, Space.MEMBER))
                if structures.is_misread(actual.type.source, actual.type.members[name][-1].value):
                    continue
                if inner := self.first_refusal([(declared, given)], asker, depth, fresh=True):
                    within = f"{name}.{inner.within}".rstrip(".") if inner.names else ""
                    return Match(REFUSED, inner.problem, inner.names or (name,), within)
                if structures.refuses_property(expected, actual.type, name, declared):
                    return Match(REFUSED, Problem.WRONG_TYPE, (name,))
        return None

    def _shape(self, expected: Instance) -> tuple[dict[str, Def], list[str]]:
        """Return a type's members, and those that a value must have. What it only delegates to is not required."""
        named = self._resolver.members.named(expected)
        wanted = {name: member for name, member in named.items() if _is_instance_member(member)}
        own = {ancestor.definition for ancestor in self._hierarchy.lineage(expected) if not ancestor.delegation}
        if expected.type.members and expected.type.data.bases and not expected.type.name and any(map(_is_keyed, own)):
            return wanted, []  # Dropping a member from such a type leaves only its index.
        # A type that is mapped from a class has only its public members, and may be taken for the class.
        public = (name for name, member in wanted.items() if member.data.visibility is Visibility.PUBLIC)
        return wanted, [name for name in public if wanted[name].parent in own and not wanted[name].has(Flag.OPTIONAL)]

    def match_items(self, expected: Instance, actual: Sequence, asker: Source, depth: int) -> Match:
        """Return how a tuple fits, which it does only where an array of its items would."""
        if is_scalar(expected, asker):
            return REFUSAL
        if not expected.type.source.in_prelude or expected.type.name != asker.traits.types.tuple_type:
            return POSSIBLE
        if any(map(_may_be_untyped, actual.items)):
            return POSSIBLE
        pairs = [(element, item) for _, element in expected.arguments for item in actual.items]
        return self.first_refusal(pairs, asker, depth) or POSSIBLE

    def first_refusal(
        self, pairs: list[tuple[Value, Value]], asker: Source, depth: int, *, fresh: bool = False
    ) -> Match | None:
        """Match parts of a place's type, each with what it is given."""
        matches = (
            self._resolver.compatibility.match(*pair, asker, fresh=fresh, depth=depth + 1)
            for pair in pairs
            if depth <= _DEEPEST_PART
        )
        return next((match for match in matches if match.cost == REFUSED), None)

    def refuses_callback(self, wanted: Function, actual: Function, asker: Source) -> bool:
        """Return whether a callback needs more arguments, or takes a type that fits in neither direction."""
        structures = self._resolver.structures
        return structures.needs_more_arguments(actual, wanted) or any(
            type(taken) is type(passed) is Instance
            and self._resolver.compatibility.match(taken, passed, asker).cost
            == self._resolver.compatibility.match(passed, taken, asker).cost
            == REFUSED
            for taken, passed in structures.parameter_pairs(actual, wanted)
        )


def _is_keyed(own: Def | None) -> bool:
    """Return whether a type takes any key."""
    if own is None:
        return False
    return own.name == own.source.traits.types.keyed_type if own.source.in_prelude else own.has(Flag.OPEN)


def _may_be_untyped(value: Value) -> bool:
    """Return whether a value may have the type that fits every place. A literal around it then has that too."""
    return any(option is UNKNOWN or type(option) is External for option in options(value))


def _for_people(member: str, asker: Source) -> str:
    return "(…)" if member == asker.traits.members.call_member else member


def _is_instance_member(member: Def) -> bool:
    return not member.has(Flag.STATIC) and member.kind is not Kind.CONSTRUCTOR and not member.source.in_prelude
