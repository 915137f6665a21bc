"""The value of an expression. Values and types share one evaluator, since a type is a value."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from reviewbot import facts
from reviewbot.facts import NONE, Kind, Space
from reviewbot.resolve.meaning import UNKNOWN_MEANING, Meaning
from reviewbot.resolve.source import Source
from reviewbot.resolve.values import (
    NOTHING,
    NULL,
    UNKNOWN,
    Bases,
    External,
    Function,
    Instance,
    ModuleValue,
    Sequence,
    Type,
    Value,
    Variable,
    either,
    holds_repository_type,
    instance_of,
    is_known,
    options,
    substitute,
)

if TYPE_CHECKING:
    from reviewbot.resolve.resolver import Resolver


class Evaluator:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._memo = resolver.memo
        self._rules: dict[type, Callable[[Source, Any], Value]] = {
            facts.Name: lambda source, name: resolver.names.value(source, name),
            facts.Member: lambda source, member: resolver.bindings.value(self.member(source, member)),
            facts.ModuleRef: lambda source, ref: resolver.bindings.value(
                resolver.modules.imported(source, ref.specifier)
            ),
            facts.Call: lambda source, call: resolver.calls.result(source, call),
            facts.Expected: lambda source, expected: resolver.calls.expected(source, expected),
            facts.Passed: self._passed,
            facts.Apply: self._apply,
            facts.Literal: self._literal,
            facts.Tuple: lambda source, node: Sequence(tuple([self.value(source, item) for item in node.items])),
            facts.Union: lambda source, node: either([self.value(source, option) for option in node.options]),
            facts.Otherwise: self._otherwise,
            facts.Defined: lambda source, node: resolver.bindings.defined(source.definitions[node.definition]),
            facts.InstanceOf: self._instance_of,
            facts.TypeOf: self._type_of,
            facts.This: lambda source, node: Variable(source.definitions[node.definition]),
            facts.Super: lambda source, node: Bases(source.definitions[node.definition]),
            facts.Operation: self._operation,
            facts.Computed: lambda source, node: _as_type(resolver.computed.result(source, node, {})),
            facts.Demand: lambda source, demand: UNKNOWN,
            facts.Key: self._key,
        }

    def value(self, source: Source, index: int) -> Value:
        if index == NONE:
            return UNKNOWN
        value = source.values.get(index)
        if value is None:
            cuts = self._memo.cuts
            expression = source.expressions[index]
            value = self._rules[type(expression)](source, expression)
            if cuts == self._memo.cuts:
                source.values[index] = value
        return value

    def instance(self, source: Source, index: int) -> Value:
        """Return some value of the type that an expression names."""
        value = self.value(source, index)
        if type(value) is ModuleValue and (default := source.traits.names.default_export):
            value = self._resolver.bindings.value(self._resolver.modules.member(value, default, Space.VALUE))
        if type(value) is Type and value.alias:
            generics = self._resolver.generics
            return substitute(value.of, dict(generics.defaults(generics.parameters(value.alias), {})))
        return instance_of(value)

    def meaning(self, source: Source, index: int, space: int = 0, *, narrowed: bool = True) -> Meaning:
        """Return what an expression names, in its own namespace unless another is given."""
        if index == NONE:
            return UNKNOWN_MEANING
        expression = source.expressions[index]
        if type(expression) is facts.Member:
            return self.member(source, expression, space)
        if type(expression) is facts.Name:
            return self._resolver.names.find(source, expression, space or expression.space, narrowed=narrowed)
        if type(expression) is facts.ModuleRef:
            return self._resolver.modules.imported(source, expression.specifier)
        return Meaning(values=(self.value(source, index),))

    def member(self, source: Source, member: facts.Member, space: int = 0) -> Meaning:
        owner = self.value(source, member.owner)
        if owner is UNKNOWN:
            return self._missing_module(source, member.owner) or UNKNOWN_MEANING
        return self._resolver.members.find(owner, member.name, space or member.space, source)

    def _missing_module(self, source: Source, index: int) -> Meaning | None:
        """Return the meaning of an owner that is a missing module, whose members are then missing too."""
        expression = source.expressions[index] if index != NONE else None
        while isinstance(expression, facts.Member) and expression.owner != NONE:
            expression = source.expressions[expression.owner]
        if not isinstance(expression, (facts.Name, facts.ModuleRef)):
            return None
        meaning = self.meaning(source, index)
        missing = meaning.missing
        if missing is None or missing.type:
            return None
        return meaning if missing.is_module or missing.owner or source.traits.checks.checks_types else None

    def _key(self, source: Source, key: facts.Key) -> Value:
        return self._memo.answer(("key", source, key), NOTHING, UNKNOWN, self._resolver.keys.value, source, key)

    def _passed(self, source: Source, passed: facts.Passed) -> Value:
        function = source.definitions[passed.definition]
        parameters = function.data.parameters
        if passed.index < len(parameters) and parameters[passed.index].type != NONE:
            return self.instance(source, parameters[passed.index].type)
        if function.data.context == NONE:
            return UNKNOWN
        calls = self._resolver.calls
        context = self._memo.answer(("context", function), NOTHING, UNKNOWN, self.value, source, function.data.context)
        expected = [found for option in options(context) if (found := calls.as_function(option))]
        if not expected:
            return context if context is NOTHING or (type(context) is External and not context.carries) else UNKNOWN
        unseen = [UNKNOWN] if source.traits.types.structural_types and UNKNOWN in options(context) else []
        return either([*[calls.parameter_value(found, passed.index) for found in expected], *unseen])

    def _apply(self, source: Source, apply: facts.Apply) -> Value:
        computed = self._resolver.computed
        alias = computed.alias(source, apply.generic) if source.traits.types.structural_types else None
        if alias and computed.computes(alias):
            return _as_type(computed.expanded(alias, [self.instance(source, argument) for argument in apply.arguments]))
        return either([self._applied(source, generic, apply) for generic in options(self.value(source, apply.generic))])

    def _applied(self, source: Source, generic: Value, apply: facts.Apply) -> Value:
        generics = self._resolver.generics
        if not isinstance(generic, (Type, Function, External)):
            return self._indexed(source, generic, apply)
        arguments = [self.instance(source, argument) for argument in apply.arguments]
        if isinstance(generic, External):
            return External(generic.name, generic.carries or any(map(holds_repository_type, arguments)))
        if isinstance(generic, Function):
            given = [
                pair for definition in generic.definitions for pair in generics.applied(definition, arguments).arguments
            ]
            return Function(generic.definitions, (*generic.arguments, *given), generic.through)
        if generic.alias:
            known = dict(generics.applied(generic.alias, arguments).arguments)
            generics.defaults(generics.parameters(generic.alias), known)
            return Type(substitute(generic.of, known))
        own = generics.concrete(generic.of) if source.traits.members.classes_take_keys else None
        if type(own) is Instance and not own.type.data.type_parameters:
            if self._resolver.hierarchy.is_enum(own):
                return generic.of
            keys = [self.value(source, argument) for argument in apply.arguments if argument != NONE]
            if not all(isinstance(key, (Type, External)) for key in keys):
                return UNKNOWN
        if type(generic.of) is Instance and not generic.of.arguments:
            return Type(generics.applied(generic.of.type, arguments))
        return generic

    def _indexed(self, source: Source, container: Value, apply: facts.Apply) -> Value:
        if not is_known(container) or not source.traits.members.index_member:
            return NOTHING if container is NOTHING else UNKNOWN
        meaning = self._resolver.members.find(container, source.traits.members.index_member, Space.MEMBER, source)
        call = facts.Call(NONE, [facts.Argument(argument) for argument in apply.arguments])
        return self._resolver.calls.result_of_calling(source, self._resolver.bindings.value(meaning), call)

    def _literal(self, source: Source, literal: facts.Literal) -> Value:
        if not literal.type:
            return NULL
        definition = self._resolver.hierarchy.prelude_type(source, literal.type)
        return Instance(definition, (), literal.constant) if definition else External(literal.type)

    def _otherwise(self, source: Source, otherwise: facts.Otherwise) -> Value:
        first = self.value(source, otherwise.first)
        if is_known(first) and type(first) is not External:
            return first
        second = self.value(source, otherwise.second)
        return second if is_known(second) or not is_known(first) else first

    def _instance_of(self, source: Source, node: facts.InstanceOf) -> Value:
        value = self.value(source, node.type)
        if type(value) is Instance and value.type.kind is Kind.ENUM:
            for definition in self.meaning(source, node.type).definitions:
                if definition.kind is Kind.VARIANT:
                    return Instance(definition)
        return self.instance(source, node.type)

    def _type_of(self, source: Source, node: facts.TypeOf) -> Value:
        return _as_type(self.value(source, node.value))

    def _operation(self, source: Source, operation: facts.Operation) -> Value:
        first = self.value(source, operation.operands[0]) if operation.operands else UNKNOWN
        if first is NOTHING or (type(first) is External and not first.carries):
            return first
        return first if type(first) is Instance and first.type.source.in_prelude else UNKNOWN


def _as_type(value: Value) -> Value:
    return Type(value) if is_known(value) and type(value) is not External else value
