"""Decides whether a value fits a declared type. A refusal counts as proof, so doubtful cases are accepted."""

from __future__ import annotations

from typing import TYPE_CHECKING

from reviewbot.facts import Flag, Kind, Passing, Space
from reviewbot.resolve.arguments import Problem
from reviewbot.resolve.hierarchy import Ancestor, is_open
from reviewbot.resolve.match import ANYTHING, DOUBTFUL, PERHAPS, POSSIBLE, REFUSAL, REFUSED, UNLIKELY, Match, is_scalar
from reviewbot.resolve.source import CALLABLES, TYPES, Def, Source
from reviewbot.resolve.structural import Structural
from reviewbot.resolve.values import (
    NULL,
    UNKNOWN,
    External,
    Function,
    Instance,
    Options,
    Sequence,
    Type,
    Value,
    Variable,
    is_known,
    options,
)

if TYPE_CHECKING:
    from reviewbot.resolve.resolver import Resolver


class Compatibility:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._hierarchy = resolver.hierarchy
        self._structural = Structural(resolver)

    def match(self, expected: Value, actual: Value, asker: Source, *, fresh: bool = False, depth: int = 0) -> Match:
        """Return how well `actual` fits. A `fresh` object literal is written at this very place.

        With a `depth`, `expected` is only a part of the place's type, so the literal may have further members.
        """
        if not asker.traits.types.structural_types:
            return self._match(expected, actual, asker, fresh, depth)
        # Unions of structures are matched option by option, and the same pairs meet at many sites.
        key = "match", expected, actual, asker.language, asker.facts.dialect, fresh, depth
        return self._resolver.memo.answer(key, POSSIBLE, POSSIBLE, self._match, expected, actual, asker, fresh, depth)

    def _match(self, expected: Value, actual: Value, asker: Source, fresh: bool, depth: int) -> Match:
        if type(expected) is Variable:
            bound = self._resolver.generics.bound(expected)
            if not is_known(bound):
                return Match(ANYTHING)
            inner = self.match(bound, actual, asker, depth=depth)
            is_final = expected.parameter.kind is not Kind.TYPE_PARAMETER or asker.traits.types.structural_types
            return inner if is_final else Match(min(inner.cost, UNLIKELY))
        if type(expected) is Instance and expected.type is self._hierarchy.root(asker):
            exact = type(actual) is Instance and actual.type is expected.type
            return Match(0 if exact else ANYTHING)
        actual = self._resolver.generics.concrete(actual)
        if type(actual) is Options:
            matches = [self.match(expected, option, asker, depth=depth) for option in actual.options]
            worst = max(matches, key=lambda match: match.cost)
            if asker.traits.types.structural_types and any(match.cost < REFUSED for match in matches):
                worst = Match(
                    min(worst.cost, UNLIKELY)
                )  # The options may be only what the evaluator cannot tell apart.
            return worst if worst.cost < UNLIKELY or all(m.cost >= UNLIKELY for m in matches) else POSSIBLE
        if type(expected) is Options:
            # A property that one option lacks may belong to another, so a union has no surplus properties.
            matches = [self.match(option, actual, asker, fresh=fresh, depth=depth + 1) for option in expected.options]
            return min(matches, key=lambda match: (match.cost, match.problem is Problem.WRONG_TYPE))
        if not is_known(expected):
            return POSSIBLE
        if not is_known(actual):
            return DOUBTFUL if actual is NULL and self.is_primitive(expected, asker) else POSSIBLE
        return self._match_known(expected, actual, asker, fresh, depth)

    def _match_known(self, expected: Value, actual: Value, asker: Source, fresh: bool, depth: int) -> Match:
        if type(actual) is Function:
            return self._match_function(expected, actual, asker)
        if type(expected) is External:
            return self._match_external(expected, actual, asker)
        if type(expected) is Instance and type(actual) is Instance:
            return self._match_instances(expected, actual, asker, fresh, depth)
        if type(expected) is Instance and type(actual) is External:
            if actual.name == expected.type.name:
                return Match(0)
            nominal = not asker.traits.types.structural_types and not expected.type.source.in_prelude
            # A name in lower case or in capitals is a field's or a constant's, and says nothing of its type.
            names_type = actual.name[:1].isupper() and not actual.name.isupper()
            if nominal and not names_type and actual.name and asker.traits.types.functional_interfaces:
                nominal = not self._is_functional(expected)  # It may be a reference to a method.
            is_final = is_scalar(expected, asker) or self.element(expected)
            return DOUBTFUL if nominal or (names_type and is_final) else POSSIBLE
        if type(expected) is Instance and type(actual) is Sequence and asker.traits.types.structural_types:
            return self._structural.match_items(expected, actual, asker, depth)
        if type(expected) is Function and is_scalar(actual, asker):
            return REFUSAL
        if type(expected) is Type and type(actual) is Type and not asker.traits.checks.checks_types:
            return Match(min(self.match(expected.of, actual.of, asker, depth=depth).cost, UNLIKELY))
        if isinstance(expected, (Function, Type, Sequence)) and type(expected) is type(actual):
            return Match(1)
        return DOUBTFUL if is_scalar(expected, asker) else POSSIBLE

    def _match_function(self, expected: Value, actual: Function, asker: Source) -> Match:
        if is_scalar(expected, asker):
            return REFUSAL
        wanted = self._resolver.calls.as_function(expected)
        if wanted is None:
            return DOUBTFUL if type(expected) is Instance and expected.type.kind is Kind.CLASS else POSSIBLE
        if asker.traits.types.exact_function_types and type(actual.through) is not Type:
            fits = any(self._has_same_shape(definition, wanted.definitions[0]) for definition in actual.definitions)
            return Match(1) if fits else REFUSAL
        if not asker.traits.types.functional_interfaces:
            is_checked = asker.traits.types.structural_types and asker.traits.checks.checks_types
            return REFUSAL if is_checked and self._structural.refuses_callback(wanted, actual, asker) else Match(1)
        methods = self._resolver.calls.abstract_methods(expected) if type(expected) is Instance else []
        if len({method.definitions[0].name for method in methods}) > 1:
            return DOUBTFUL  # It is no functional interface.
        if actual.definitions[0].name:
            fits = self._may_take(actual, _arity(wanted.definitions[0])) or not self._is_functional(expected)
            return Match(1) if fits else REFUSAL
        if _arity(wanted.definitions[0]) != _arity(actual.definitions[0]):
            return REFUSAL if self._is_functional(expected) else DOUBTFUL
        wants_value = self._resolver.calls.result_of(wanted) != Sequence(())
        return Match(1 if wants_value == self._returns_value(actual.definitions[0]) else 2)

    def _may_take(self, reference: Function, count: int) -> bool:
        """Return whether a named method may be passed so many arguments.

        Taken from its type, the first is its receiver.
        """
        return not self._resolver.signatures.function_callee(reference).complete or any(
            definition.source.in_prelude
            or any(parameter.passing is Passing.REST for parameter in definition.data.parameters)
            or _arity(definition) + (type(reference.through) is Type and not definition.has(Flag.STATIC)) == count
            for definition in reference.definitions
        )

    def _is_functional(self, interface: Value) -> bool:
        """Return whether an interface certainly has exactly one abstract method."""
        if type(interface) is not Instance or not self._hierarchy.is_closed(interface):
            return False
        return len(self._resolver.calls.abstract_methods(interface)) == 1

    def _returns_value(self, function: Def) -> bool:
        """Return whether a lambda returns a value.

        One with parameters is not evaluated, since their types depend on the overload being chosen.
        """
        returns = function.data.returns
        return bool(returns) and (
            bool(_arity(function)) or self._resolver.calls.declared_result(function) != Sequence(())
        )

    def _match_external(self, expected: External, actual: Value, asker: Source) -> Match:
        for distance, ancestor in enumerate(self._hierarchy.lineage_of(actual)):
            if ancestor.external and expected.name and ancestor.external.name == expected.name:
                return Match(distance)
        sealed = type(actual) is Instance and (
            is_scalar(actual, asker)
            or self._all_bases_known(actual)
            or (
                asker.traits.types.stubs_state_bases
                and actual.type.source.in_prelude
                and actual.type.kind is Kind.CLASS
            )
        )
        return DOUBTFUL if sealed and not asker.traits.types.structural_types else POSSIBLE

    def _match_instances(self, expected: Instance, actual: Instance, asker: Source, fresh: bool, depth: int) -> Match:
        traits, wanted = asker.traits, expected.type
        if expected.constant and actual.type is wanted and actual.constant != expected.constant:
            return REFUSAL if actual.constant else POSSIBLE
        if (
            traits.types.named_types_differ
            and actual.type is not wanted
            and (interface := self._underlying_interface(expected))
        ):
            return self.match(interface, actual, asker)
        if traits.types.named_types_differ and self._are_distinct(expected, actual, asker):
            return REFUSAL
        lineage = self._hierarchy.lineage(actual)
        for distance, ancestor in enumerate(lineage):
            # What a fresh literal writes beside a spread of the wanted type must still belong to that type.
            if ancestor.definition is wanted and not (fresh and ancestor.delegation):
                if traits.types.invariant_type_arguments and (
                    refusal := self._match_arguments(expected, ancestor, asker)
                ):
                    return refusal
                is_container = wanted.source.in_prelude and wanted.name != traits.types.keyed_type
                if traits.types.structural_types and is_container and not ancestor.delegation:
                    held = dict(ancestor.arguments)
                    pairs = [(argument, held.get(parameter, UNKNOWN)) for parameter, argument in expected.arguments]
                    if refusal := self._structural.first_refusal(pairs, asker, depth):
                        return refusal
                return POSSIBLE if ancestor.delegation else Match(min(distance, ANYTHING - 1))
        if is_scalar(actual, asker) and wanted.source.in_prelude:
            accepting = traits.types.scalars[actual.type.name]
            if wanted.name in accepting:
                return Match(1 + accepting.index(wanted.name))
            if (
                traits.types.implicit_interfaces
                and wanted.kind is Kind.INTERFACE
                and self.lacking_methods(actual, wanted)
            ):
                return REFUSAL
            return REFUSAL if self._has_known_conversions(expected, asker) else DOUBTFUL
        if traits.types.structural_types:
            return self._structural.match_structure(expected, actual, asker, fresh, depth)
        if traits.types.implicit_interfaces and wanted.kind is Kind.INTERFACE:
            lacking = self.lacking_methods(actual, wanted)
            if lacking and self._hierarchy.is_closed(actual):
                return Match(REFUSED, Problem.MISSING_METHOD, lacking)
            return POSSIBLE if lacking else Match(1)
        if wanted.kind is Kind.INTERFACE and traits.types.blanket_implementations:
            return DOUBTFUL  # An extension of every type within some bound may implement it.
        if actual.type.kind is Kind.INTERFACE and traits.types.infers_from_place:
            return DOUBTFUL  # It may be the bound of a type that only the place itself determines.
        if any(ancestor.definition is None and not ancestor.external for ancestor in lineage):
            return POSSIBLE
        if (
            wanted.source.in_prelude
            and not is_scalar(expected, asker)
            and any(ancestor.external for ancestor in lineage)
        ):
            return POSSIBLE
        return (
            REFUSAL
            if self._has_known_conversions(expected, asker) and self._has_known_conversions(actual, asker)
            else DOUBTFUL
        )

    def _underlying_interface(self, named: Instance) -> Value | None:
        """Return the interface that a type is defined as, or unknown if it may be one. A type with methods is none."""
        for ancestor in self._hierarchy.lineage(named):
            definition = ancestor.definition
            if definition is None:
                return UNKNOWN if ancestor.delegation else None
            if definition.kind is Kind.INTERFACE:
                return Instance(definition, ancestor.arguments) if ancestor.delegation else None
            if definition.kind is not Kind.CLASS or definition.has(Flag.RECORD) or definition.source.in_prelude:
                return None
        return None

    def _are_distinct(self, first: Value, other: Value, asker: Source) -> bool:
        """Return whether two non-interface types differ in name or, for the prelude's, in a type argument."""
        if type(first) is not Instance or type(other) is not Instance:
            return False
        if first.type.name == other.type.name:
            given = dict(other.arguments) if first.type.name in asker.traits.types.unconverted else {}
            return any(self._are_distinct(wanted, given.get(key, UNKNOWN), asker) for key, wanted in first.arguments)
        if any(value.type.kind is not Kind.CLASS or not value.type.name for value in (first, other)):
            return False
        if any(
            own.source.facts.marks.get(base.type)
            for own in (first.type, other.type)
            for base in own.data.bases
            if not own.has(Flag.RECORD)
        ):
            return False  # One is defined as a pointer, which has no name to differ by.
        if is_scalar(first, asker) and is_scalar(other, asker):
            return first.type.name not in asker.traits.types.scalars[other.type.name]
        # A constant with no type, or a collection with no name, is converted to a named type that is made of it.
        return all(
            not value.type.source.in_prelude
            or (is_scalar(value, asker) and value.type.name not in asker.traits.types.untyped)
            for value in (first, other)
        )

    def _match_arguments(self, expected: Instance, actual: Ancestor, asker: Source) -> Match | None:
        """Return how type arguments fit, where that is worse than their types do.

        Either may have been a wildcard's bound.
        """
        held = dict(actual.arguments)
        for parameter, wanted in expected.arguments:
            given = held.get(parameter, UNKNOWN)
            if self.element(expected):
                if given != wanted and (self.is_primitive(given, asker) or self.is_primitive(wanted, asker)):
                    return DOUBTFUL if is_known(given) and is_known(wanted) else POSSIBLE
                if (inner := self.match(wanted, given, asker)).cost >= PERHAPS:
                    return inner
            elif self._are_unrelated_classes(wanted, given, asker):
                return REFUSAL
        return None

    def _are_unrelated_classes(self, first: Value, other: Value, asker: Source) -> bool:
        if not all(type(value) is Instance and value.type.kind is not Kind.INTERFACE for value in (first, other)):
            return False
        return self.match(first, other, asker).cost == self.match(other, first, asker).cost == REFUSED

    def array_of(self, element: Value, asker: Source) -> Value:
        array = self._hierarchy.prelude_type(asker, asker.traits.types.array_type)
        return self._resolver.generics.applied(array, [element]) if array else UNKNOWN

    def element(self, value: Value) -> Value | None:
        """Return what an array holds, or None for anything else."""
        if (
            type(value) is not Instance
            or value.type.name != value.type.source.traits.types.array_type
            or not value.type.name
        ):
            return None
        return value.arguments[0][1] if value.arguments else UNKNOWN

    def _has_known_conversions(self, value: Instance, asker: Source) -> bool:
        """Return whether every conversion to and from a type is known."""
        if is_scalar(value, asker):
            return True
        definition = value.type
        if definition.source.in_prelude and definition.name in asker.traits.types.unconverted:
            return True
        if definition.source.in_prelude:
            # The root is also what a type argument falls back on where inference fails.
            return asker.traits.types.stubs_state_bases and definition is not self._hierarchy.root(asker)
        if definition.kind not in TYPES or not definition.name:
            return False
        return not any(ancestor.delegation for ancestor in self._hierarchy.lineage(value))

    def lacking_methods(self, instance: Instance, interface: Def) -> tuple[str, ...]:
        """Return the interface's methods that an instance lacks, or has with other parameters or results."""
        members = self._resolver.members
        return tuple(
            name
            for name, method in members.named(Instance(interface)).items()
            if method.kind in CALLABLES
            and not any(
                found.kind in CALLABLES and self._has_same_shape(found, method)
                for found in members.find(instance, name, Space.MEMBER).definitions
            )
        )

    def _has_same_shape(self, first: Def, other: Def) -> bool:
        if (_arity(first), first.result_count) != (_arity(other), other.result_count):
            return False
        exact = self._resolver.exact_types.function
        return not self._resolver.exact_fit.differ(exact(first, {}), exact(other, {}), first.source)

    def _all_bases_known(self, instance: Instance) -> bool:
        root = self._hierarchy.root(instance.type.source)
        return not any(is_open(found) for found in self._hierarchy.lineage(instance) if found.definition is not root)

    def is_primitive(self, value: Value, asker: Source) -> bool:
        """Return whether a value is a primitive: a scalar whose type's name is in lower case."""
        return is_scalar(value, asker) and type(value) is Instance and value.type.name.islower()


def _arity(function: Def) -> int:
    return sum(parameter.passing is not Passing.RECEIVER for parameter in function.data.parameters)


def describe(value: Value) -> str:
    """Return a type's name for people, or "" if it has none."""
    if type(value) is Instance and value.constant:
        return value.constant
    if type(value) is Instance:
        traits, held = value.type.source.traits, [describe(argument) for _, argument in value.arguments]
        if traits.types.array_type and value.type.name == traits.types.array_type:
            return f"{''.join(held)}[]"
        return (
            f"{value.type.name}<{', '.join(held)}>"
            if traits.types.invariant_type_arguments and held and all(held)
            else value.type.name.removeprefix("__" if value.type.source.in_prelude else "")
        )
    if type(value) is External:
        return value.name
    if type(value) is Variable:
        return value.parameter.name
    names = [describe(option) for option in options(value)] if type(value) is Options else []
    return " | ".join(names) if all(names) else ""
