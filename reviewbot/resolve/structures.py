"""Proofs of a misfit where types are structural, beyond the members that the repository's own types declare."""

from __future__ import annotations

from typing import TYPE_CHECKING

from reviewbot.facts import AWAITED, NONE, Flag, Kind, Mark, Name, Otherwise, Passing, Relation, Space
from reviewbot.resolve.source import Def, Source
from reviewbot.resolve.values import NULL, Function, Instance, Value, constants, options, substitute

if TYPE_CHECKING:
    from reviewbot.resolve.resolver import Resolver


class Structures:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def lacks(self, owner: Instance, name: str, *, is_exact: bool = False) -> bool:
        """Return whether a value certainly lacks a member. A repository may add its own to a prelude's type.

        A scalar may be part of an intersection, unless its type `is_exact`.
        """
        meaning, own = self._resolver.members.find(owner, name, Space.MEMBER), owner.type
        complete = own.source.traits.types.complete_members.get(own.name) if own.source.in_prelude else None
        is_partly_seen = own.name in own.source.traits.types.scalars and not (is_exact or owner.constant)
        if complete is None or meaning.hits or is_partly_seen:
            return bool(meaning.missing)
        is_extended = any(part.kind is Kind.INTERFACE for part in self._resolver.search.named(own.name, own.source))
        return name.isidentifier() and name not in complete and not is_extended

    def lacking_for_builtin(self, expected: Instance, actual: Instance) -> tuple[str, ...]:
        """Return what a value lacks of a prelude's type: the keys of a keyed type, or the members of a complete one."""
        wanted, types = expected.type, expected.type.source.traits.types
        names = self._keys(expected)
        if complete := types.complete_members.get(wanted.name):
            members = self._resolver.members.named(expected)
            names = [name for name, member in members.items() if name in complete and _is_required(member)]
        return tuple(name for name in names if self.lacks(actual, name))

    def unimplemented_keys(self, keyed: Instance, own: Def) -> tuple[str, ...]:
        """Return the keys that a class lacks. It is open through the keyed type itself, which supplies nothing."""
        if own.has(Flag.OPEN | Flag.DAMAGED) or len(own.data.bases) != 1 or len(own.siblings) != 1:
            return ()
        return tuple(key for key in self._keys(keyed) if key.isidentifier() and key not in own.members)

    def _keys(self, keyed: Instance) -> list[str]:
        """Return the keys of a keyed type, if each of them is a constant."""
        if keyed.type.name != keyed.type.source.traits.types.keyed_type or not keyed.arguments:
            return []
        return [key.strip("'") for key in constants(keyed.arguments[0][1])]

    def is_misread(self, source: Source, index: int) -> bool:
        """Return whether an expression's type may have members that its value lacks.

        A variable that a test gave another type keeps its own too, and one that starts with no value has none. A
        future stands for a result that is unknown.
        """
        if index == NONE or not source.traits.types.structural_types:
            return False
        evaluator, expression = self._resolver.evaluator, source.expressions[index]
        if type(expression) is Otherwise and source.spelling(expression.first) == AWAITED:
            value, find = evaluator.value(source, index), self._resolver.members.find
            return any(find(value, name, Space.MEMBER).hits for name in source.traits.members.future_members)
        if type(expression) is not Name:
            return False
        meaning = evaluator.meaning(source, index, narrowed=False)
        hits = (*meaning.hits, *evaluator.meaning(source, index).hits)
        marks = (hit.source.facts.marks.get(binding.value, "") for hit in hits for binding in hit.bindings)
        if any(Mark.OPAQUE in mark for mark in marks):
            return True
        declared = self._resolver.bindings.value(meaning)
        return not set(options(evaluator.value(source, index))) <= set(options(declared))

    def intersected(self, whole: Instance) -> list[Value]:
        """Return the types that an intersection joins. A value must fit each, whatever the others say of a member.

        One is left out if it may have dropped a member that another declares.
        """
        own, instance = whole.type, self._resolver.evaluator.instance
        bases = own.data.bases if own.kind is Kind.INTERFACE and not own.name and len(own.data.bases) > 1 else ()
        binding = [base.type for base in bases if base.relation is not Relation.DELEGATES]
        parts = [substitute(instance(own.source, part), dict(whole.arguments)) for part in binding]
        return [part for at, part in enumerate(parts) if not self._may_yield(part, parts[:at] + parts[at + 1 :])]

    def _may_yield(self, part: Value, others: list[Value]) -> bool:
        lineage_of = self._resolver.hierarchy.lineage_of
        return any(
            not holder.members.keys().isdisjoint(rival.members)
            for holder, _, delegation, _ in lineage_of(part)
            if holder and delegation
            for other in others
            for rival, *_ in lineage_of(other)
            if rival and not rival.source.in_prelude
        )

    def refuses_property(self, owner: Instance, literal: Def, name: str, expected: Value) -> bool:
        """Return whether a field refuses an option of what a literal writes for it, which no spread may replace."""
        unions, source = self._resolver.unions, literal.source
        if literal.data.bases or not source.traits.checks.checks_types:
            return False
        return bool(unions.refused(source, literal.members[name][-1].value, unions.of_field(owner, name), expected))

    def needs_more_arguments(self, actual: Function, wanted: Function) -> bool:
        """Return whether a function requires more arguments than a function type passes."""
        if len(actual.definitions) != 1 or len(wanted.definitions) != 1:
            return False
        function, model = actual.definitions[0], wanted.definitions[0]
        if any(own.source.in_prelude or own.data.decorators for own in (function, model)):
            return False
        if not function.source.traits.checks.checks_types or not model.source.traits.checks.checks_types:
            return False
        passed, taken = (self._resolver.signatures.function_callee(own).signatures[0].slots for own in (wanted, actual))
        if any(slot.parameter.passing is not Passing.POSITIONAL for slot in passed):
            return False
        return any(
            slot.parameter.default is None
            and slot.parameter.passing is Passing.POSITIONAL
            and (slot.parameter.type == NONE or self._resolver.signatures.slot_value(slot) is not NULL)
            for slot in taken[len(passed) :]
        )

    def parameter_pairs(self, actual: Function, wanted: Function) -> list[tuple[Value, Value]]:
        """Return each parameter's declared type beside the type that is passed for it."""
        if len(actual.definitions) != 1 or len(wanted.definitions) != 1 or actual.definitions[0].data.decorators:
            return []
        declared = self._resolver.calls.parameter_value
        count = min(len(function.definitions[0].data.parameters) for function in (actual, wanted))
        return [(declared(actual, at), declared(wanted, at)) for at in range(count)]


def _is_required(member: Def) -> bool:
    return not member.has(Flag.OPTIONAL | Flag.STATIC) and member.kind is not Kind.CONSTRUCTOR
