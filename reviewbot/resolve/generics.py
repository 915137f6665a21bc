"""Type parameters: their bounds, the arguments given for them, and what a call's arguments say of them."""

from __future__ import annotations

from collections.abc import Sequence as Items
from typing import TYPE_CHECKING

from reviewbot.facts import NONE, Kind, Passing
from reviewbot.resolve.source import Def, Source
from reviewbot.resolve.values import (
    NOTHING,
    UNKNOWN,
    Function,
    Instance,
    Options,
    Sequence,
    Substitution,
    Type,
    Value,
    Variable,
    either,
    is_generic,
    is_known,
    options,
    substitute,
    widened,
)

if TYPE_CHECKING:
    from reviewbot.resolve.resolver import Resolver

_DEEPEST_MATCH = 4


class Generics:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._memo = resolver.memo

    def parameters(self, definition: Def) -> tuple[Def, ...]:
        if not definition.data.type_parameters:
            return ()
        return self._memo.answer(("type parameters", definition), (), (), self._parameters, definition)

    def _parameters(self, definition: Def) -> tuple[Def, ...]:
        named = [self._resolver.evaluator.instance(definition.source, at) for at in definition.data.type_parameters]
        return tuple(dict.fromkeys(value.parameter for value in named if type(value) is Variable))

    def applied(self, definition: Def, arguments: Items[Value]) -> Instance:
        return Instance(definition, tuple(zip(self.parameters(definition), arguments, strict=False)))

    def completed(self, instance: Instance) -> Substitution:
        """Return its arguments, with the default or else the bound of each parameter that has none."""
        given = dict(instance.arguments)
        return (*instance.arguments, *self.defaults(self.parameters(instance.type), given))

    def defaults(self, parameters: Items[Def], given: dict[Def, Value]) -> Substitution:
        added = []
        for parameter in parameters:
            if parameter not in given:
                given[parameter] = value = substitute(self._default(parameter), given)
                added.append((parameter, value))
        return tuple(added)

    def _default(self, parameter: Def) -> Value:
        if parameter.data.value == NONE:
            return self.bound(Variable(parameter))
        instance = self._resolver.evaluator.instance
        return self._memo.answer(
            ("default", parameter), UNKNOWN, UNKNOWN, instance, parameter.source, parameter.data.value
        )

    def bound(self, variable: Variable) -> Value:
        """Return the most that is known of a variable's values. It is never a variable itself."""
        return self._memo.answer(variable, NOTHING, UNKNOWN, self._bound, variable.parameter)

    def _bound(self, parameter: Def) -> Value:
        if parameter.kind is Kind.EXTENSION:
            value = self._resolver.hierarchy.target(parameter)
        elif parameter.kind is Kind.TYPE_PARAMETER:
            value = self._resolver.evaluator.instance(parameter.source, parameter.data.type)
        else:
            value = self.applied(parameter, [Variable(own) for own in self.parameters(parameter)])
        return self.concrete(value)

    def concrete(self, value: Value) -> Value:
        return either([self.bound(option) if type(option) is Variable else option for option in options(value)])

    # ---- Unification

    def unify(self, pattern: Value, actual: Value, given: dict[Def, Value], asker: Source, depth: int = 0) -> None:
        """Add to `given` what the pattern's type parameters must be for it to describe the actual value."""
        if not is_known(actual) or depth > _DEEPEST_MATCH or not is_generic(pattern):
            return
        if type(pattern) is Variable:
            if pattern.parameter.kind is Kind.TYPE_PARAMETER:
                given.setdefault(pattern.parameter, widened(actual))
                self.unify(self.bound(pattern), actual, given, asker, depth + 1)
        elif type(pattern) is Options:
            # `T | list[T]` given a list: the option with more structure says more, even where it says nothing of `T`.
            alike: list[Value] = [
                own for own in pattern.options if type(own) is type(actual) is Instance and own.type is actual.type
            ]
            alike += [own for own in pattern.options if type(own) is type(actual) is Function]
            for option in alike or sorted(pattern.options, key=lambda option: type(option) is Variable):
                self.unify(option, actual, given, asker, depth)
        elif type(actual) is Options:
            self._unify_options(pattern, actual, given, asker, depth)
        elif type(pattern) is Type and type(actual) is Type:
            self.unify(pattern.of, actual.of, given, asker, depth + 1)
        elif type(pattern) is Sequence and type(actual) is Sequence:
            for wanted, item in zip(pattern.items, actual.items, strict=False):
                self.unify(wanted, item, given, asker, depth + 1)
        elif type(pattern) is Function or isinstance(actual, (Function, Type)):
            self._unify_callables(pattern, actual, given, asker, depth)
        elif type(pattern) is Instance:
            self._unify_instances(pattern, actual, given, asker, depth)

    def _unify_options(
        self, pattern: Value, actual: Options, given: dict[Def, Value], asker: Source, depth: int
    ) -> None:
        """Unify with each option. Where types prove breaks, no one option may stand for the rest."""
        each: list[dict[Def, Value]] = [{} for _ in actual.options]
        for option, own in zip(actual.options, each, strict=True):
            self.unify(pattern, option, own, asker, depth)
        for own in each:
            for parameter, value in own.items():
                if parameter not in given:
                    every = (other.get(parameter, UNKNOWN) for other in each)
                    given[parameter] = either(every) if asker.traits.checks.checks_types else value

    def _unify_instances(
        self, pattern: Instance, actual: Value, given: dict[Def, Value], asker: Source, depth: int
    ) -> None:
        if type(actual) is Sequence:
            actual = self._resolver.members.as_tuple(actual, asker) or UNKNOWN
        if type(actual) is Instance and actual.type is pattern.type:
            held = dict(actual.arguments)
        else:
            lineage = self._resolver.hierarchy.lineage_of(actual)
            held = next((dict(found.arguments) for found in lineage if found.definition is pattern.type), {})
        for parameter, wanted in pattern.arguments:
            self.unify(wanted, held.get(parameter, UNKNOWN), given, asker, depth + 1)

    def _unify_callables(
        self, pattern: Value, actual: Value, given: dict[Def, Value], asker: Source, depth: int
    ) -> None:
        calls = self._resolver.calls
        wanted = calls.as_function(pattern)
        if wanted is None:
            return
        if type(actual) is Type:
            self.unify(calls.result_of(wanted), actual.of, given, asker, depth + 1)
        elif function := calls.as_function(actual):
            overloads = function.definitions if asker.traits.types.functional_interfaces else ()
            if len(set(map(calls.declared_result, overloads))) > 1:
                return  # The place of a reference picks among its overloads.
            if is_generic(result := calls.result_of(wanted)):
                self.unify(result, calls.result_of(function), given, asker, depth + 1)
            for index in range(sum(p.passing is not Passing.RECEIVER for p in wanted.definitions[0].data.parameters)):
                taken, declared = calls.parameter_value(wanted, index), calls.parameter_value(function, index)
                self.unify(taken, declared, given, asker, depth + 1)
                # A type that is written there outweighs the other arguments, even if it is `any` or cannot be read.
                is_written = any(own.type != NONE for own in function.definitions[0].data.parameters[index : index + 1])
                is_opaque = is_written and not is_known(declared) and asker.traits.types.structural_types
                if is_opaque and type(taken) is Variable:
                    given[taken.parameter] = UNKNOWN

    def match_arguments(self, pattern: Value, receiver: Value, given: dict[Def, Value]) -> None:
        """Unify two forms of one type. Unlike `unify` it never looks at bases, so a lineage can be built with it."""
        if type(pattern) is Variable:
            given.setdefault(pattern.parameter, receiver)
        elif type(pattern) is Sequence and type(receiver) is Sequence:
            for wanted, item in zip(pattern.items, receiver.items, strict=False):
                self.match_arguments(wanted, item, given)
        elif type(pattern) is Instance:
            same = type(receiver) is Instance and receiver.type is pattern.type
            held = dict(receiver.arguments) if same and type(receiver) is Instance else {}
            for parameter, wanted in pattern.arguments:
                self.match_arguments(wanted, held.get(parameter, UNKNOWN), given)
