"""What a call gives back, and what it expects of its arguments."""

from __future__ import annotations

from typing import TYPE_CHECKING

from reviewbot.facts import NONE, Call, Defined, Expected, Flag, Kind, Member, Passing, Space
from reviewbot.resolve.overloads import accepted
from reviewbot.resolve.signatures import Callee, Signature
from reviewbot.resolve.source import Def, Source
from reviewbot.resolve.values import (
    EXTERNAL,
    NOTHING,
    NULL,
    UNKNOWN,
    External,
    Function,
    Instance,
    Sequence,
    Type,
    Value,
    Variable,
    either,
    holds_repository_type,
    instance_of,
    is_generic,
    is_known,
    options,
    substitute,
)

if TYPE_CHECKING:
    from reviewbot.resolve.resolver import Resolver


class Calls:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._memo = resolver.memo
        self._evaluator = resolver.evaluator

    def callees(self, source: Source, call: Call, value: Value) -> list[Callee]:
        """Return what a call may reach, given its callee's value."""
        signatures = self._resolver.signatures
        if type(value) is Instance and value.type.kind is Kind.ENUM:
            named = self._evaluator.meaning(source, source.without_type_arguments(call.callee)).definitions
            return [signatures.variant_callee(variant) for variant in named if variant.kind is Kind.VARIANT]
        return signatures.callees(value, source, fields=call.fields)

    # ---- Results

    def result(self, source: Source, call: Call) -> Value:
        """Return a call's result. It is cached even inside a cycle, since each overload asks again for nested calls."""
        return self._memo.answer((source, id(call)), NOTHING, UNKNOWN, self._result, source, call)

    def _result(self, source: Source, call: Call) -> Value:
        return self.result_of_calling(source, self._evaluator.value(source, call.callee), call)

    def result_of_calling(self, source: Source, value: Value, call: Call) -> Value:
        results: list[Value] = []
        for option in options(value):
            if type(option) is External:
                results.append(self._external_result(source, option, call))
            elif callees := self.callees(source, call, option):
                results += [self._callee_result(source, call, callee) for callee in callees]
            else:
                results.append(NOTHING if option is NOTHING else UNKNOWN)
        return results[0] if len(results) == 1 else either(results)

    def _external_result(self, source: Source, callee: External, call: Call) -> Value:
        """Return an external call's result, which can be of a repository's type only if it was given one."""
        given = callee.carries or any(
            holds_repository_type(self._evaluator.value(source, argument.value)) for argument in call.arguments
        )
        if callee.name[:1].isupper() and source.traits.names.capitals_mark_types:
            return External(callee.name, given)
        return UNKNOWN if given else EXTERNAL

    def _callee_result(self, source: Source, call: Call, callee: Callee) -> Value:
        made = callee.constructs
        generics = self._resolver.generics
        if made is not None and source.traits.calls.constructors_return_anything and self._returns_other_type(callee):
            return self._signature_result(source, call, callee.signatures[0])
        if made is not None and not (type(made) is Instance and not made.arguments and made.type.data.type_parameters):
            return made
        chosen = self._resolver.overloads.choose(source, call, callee)
        if type(made) is Instance:
            given = self._inferred(source, call, chosen[0]) if chosen else {}
            return Instance(
                made.type, tuple((own, given[own]) for own in generics.parameters(made.type) if own in given)
            )
        results = [self._signature_result(source, call, signature) for signature in chosen]
        if len(results) > 1 and not source.traits.calls.first_overload_gives_result:
            return either(results)
        return results[0] if results else UNKNOWN

    def _returns_other_type(self, callee: Callee) -> bool:
        """Return whether a constructor declares a result that is no instance of its type."""
        if not callee.is_plain or (maker := callee.signatures[0].definition).data.type == NONE:
            return False
        declared = self.declared_result(maker)
        return type(declared) is Sequence or (
            type(declared) is Instance
            and maker.holder is not None
            and declared.type not in (maker.holder, *self._resolver.hierarchy.supertypes(maker.holder))
        )

    def _signature_result(self, source: Source, call: Call, signature: Signature) -> Value:
        function = signature.definition
        if function.data.decorators and not self._resolver.result_decorators.keeps_result(function):
            return UNKNOWN
        if function.source.in_prelude and self._is_sliced(source, call, function):
            return UNKNOWN
        result, computed = self.declared_result(function), self._resolver.computed
        if function.source.traits.types.blanket_implementations:
            result = self._associated_result(signature) or result
        if function.data.decorators and function.source.traits.calls.decorators_rewrite:
            result = either([result, UNKNOWN])
        if function.data.type_parameters and computed.is_computed(function.source, function.data.type):
            valid = accepted(self._resolver.overloads.bind(source, call, signature))
            if valid and (passed := computed.passed_constants(source, call, valid)):
                result = computed.instance(function.source, function.data.type, passed | dict(signature.arguments))
        if not is_generic(result):
            return result
        given = self._inferred(source, call, signature)
        assumed = self._resolver.generics.defaults(self._resolver.generics.parameters(function), given)
        # No argument is seen to fix these, so the result's place may. A bound is only the least that the result has.
        given |= {parameter: either([value, UNKNOWN]) for parameter, value in assumed}
        return substitute(result, given)

    def _is_sliced(self, source: Source, call: Call, stub: Def) -> bool:
        """Return whether a function that gives the item at a position is passed a range of positions."""
        parameters = stub.data.parameters
        if not parameters or parameters[-1].name != "__position" or not call.arguments:
            return False
        given = self._evaluator.value(source, call.arguments[-1].value)
        name = given.type.name if type(given) is Instance else given.name if type(given) is External else ""
        return name in source.traits.types.range_types

    def _associated_result(self, signature: Signature) -> Value | None:
        """Return a result that is the receiver's associated type, where a type parameter's bound says more of that."""
        function = signature.definition
        written = function.source.expressions[function.data.type] if function.data.type != NONE else None
        if type(written) is not Member or not function.holder:
            return None
        receiver = dict(signature.arguments).get(function.holder)
        if type(receiver) is not Variable or self._evaluator.instance(function.source, written.owner) != Variable(
            function.holder
        ):
            return None
        meaning = self._resolver.members.find(Type(receiver), written.name, Space.TYPE)
        is_bounded = any(not alias.name for alias in meaning.definitions)
        # It may also have bounds of its own, beside the one that is seen.
        return (
            either([instance_of(self._resolver.bindings.value(meaning)), self.declared_result(function)])
            if is_bounded
            else None
        )

    def declared_result(self, function: Def) -> Value:
        """Return a function's result as it is declared or else inferred, with its type parameters still in place."""
        return self._memo.answer(("result", function), NOTHING, UNKNOWN, self._declared_result, function)

    def _declared_result(self, function: Def) -> Value:
        source, data = function.source, function.data
        if data.type != NONE:
            result = self._evaluator.instance(source, data.type)
        elif function.has(Flag.GENERATOR):
            return UNKNOWN
        else:
            result = either([self._evaluator.value(source, returned) for returned in data.returns] or [NULL])
            if result is NULL:
                result = UNKNOWN  # A default that subclasses replace, as a rule.
        if not function.has(Flag.ASYNC) or function.has(Flag.GENERATOR):
            return result
        future = self._resolver.hierarchy.prelude_type(source, source.traits.types.future_type)
        if future is None:
            return result
        return either(
            [
                option
                if type(option) is Instance and option.type is future
                else self._resolver.generics.applied(future, [option])
                for option in options(result)
            ]
        )

    def result_of(self, function: Function) -> Value:
        return substitute(self.declared_result(function.definitions[0]), dict(function.arguments))

    def _inferred(
        self, source: Source, call: Call, signature: Signature, before: int | None = None
    ) -> dict[Def, Value]:
        """Infer type arguments from the receiver and the arguments.

        Lambdas count last, and only those `before` an index.
        """
        given = dict(signature.arguments)
        valid = accepted(self._resolver.overloads.bind(source, call, signature))
        inferred: dict[Def, Value] = {}
        filled = [(self._is_lambda(source, call, at), at, slot) for at, slot in (valid.filled if valid else ())]
        for is_lambda, at, slot in sorted(filled):
            if is_lambda and before is not None and at >= before:
                continue
            pattern = self._resolver.signatures.slot_value(signature.slots[slot])
            if is_generic(pattern) and at != before:
                pattern = substitute(pattern, given) if signature.definition.kind is Kind.CONSTRUCTOR else pattern
                actual = self._evaluator.value(source, call.arguments[at].value)
                if signature.slots[slot].parameter.passing is Passing.REST and len(call.arguments) == slot + 1:
                    actual = self._spread(actual, pattern, source)
                self._resolver.generics.unify(pattern, actual, inferred, source)
                if signature.slots[slot].parameter.passing is Passing.REST and not source.traits.checks.checks_types:
                    alone: dict[Def, Value] = {}
                    self._resolver.generics.unify(pattern, actual, alone, source)
                    shared = (key for key in inferred if substitute(pattern, {key: UNKNOWN}) != pattern)
                    inferred |= {key: either([inferred[key], alone.get(key, UNKNOWN)]) for key in shared}
                if type(pattern) is Variable and source.traits.checks.checks_types:
                    first = inferred.get(pattern.parameter)
                    if type(first) is Instance and type(actual) is Instance and first.type is not actual.type:
                        inferred[pattern.parameter] = either([first, UNKNOWN])  # It is some base that they share.
        if source.traits.checks.checks_types and signature.definition.kind is Kind.METHOD:
            # A receiver's type arguments were fixed before the call, perhaps as something wider.
            own = self._resolver.generics.parameters(signature.definition)
            inferred = {key: value if key in own else either([value, UNKNOWN]) for key, value in inferred.items()}
        return inferred | {key: value for key, value in given.items() if is_known(value) or key not in inferred}

    def _spread(self, actual: Value, pattern: Value, source: Source) -> Value:
        """Return the element type of an array that is passed for a whole rest parameter, and otherwise the value."""
        compatibility = self._resolver.compatibility
        element = compatibility.element(actual)
        is_spread = element and not compatibility.is_primitive(element, source) and not compatibility.element(pattern)
        return element if element and is_spread else actual

    def _is_lambda(self, source: Source, call: Call, at: int) -> bool:
        index = call.arguments[at].value
        return index != NONE and type(source.expressions[index]) is Defined

    # ---- Expectations

    def expected(self, source: Source, expected: Expected) -> Value:
        call = source.expressions[expected.call]
        if type(call) is not Call:
            return UNKNOWN  # A framework has put its own meaning in the call's place.
        value = self._evaluator.value(source, call.callee)
        overloads = self._resolver.overloads
        for callee in self.callees(source, call, value):
            for signature in overloads.choose(source, call, callee):
                valid = accepted(overloads.bind(source, call, signature))
                slot = dict(valid.filled).get(expected.index) if valid else None
                if slot is None:
                    continue
                wanted = self._resolver.signatures.slot_value(signature.slots[slot])
                if is_generic(wanted):
                    given = self._inferred(source, call, signature, before=expected.index)
                    if type(callee.constructs) is Instance:
                        given.update(callee.constructs.arguments)
                    # The result's place or an unread argument may fix these, so a bound is only the least they have.
                    generics = self._resolver.generics
                    free = [own for own in generics.parameters(signature.definition) if own not in given]
                    given |= {own: either([generics.bound(Variable(own)), UNKNOWN]) for own in free}
                    wanted = generics.concrete(substitute(wanted, given))
                if is_known(wanted):
                    # Where types are structural, no one of several callees may stand for the rest in a proof.
                    is_one_of_several = source.traits.types.structural_types and len(options(value)) > 1
                    return either([wanted, UNKNOWN]) if is_one_of_several else wanted
        return value if value is NOTHING else UNKNOWN

    def as_function(self, value: Value) -> Function | None:
        """Return a value as a function: itself, its call signature, or its interface's only abstract method."""
        if type(value) is Variable:
            value = self._resolver.generics.bound(value)
        if type(value) is Function:
            return value
        if type(value) is not Instance:
            return None
        traits = value.type.source.traits
        if traits.types.functional_interfaces and value.type.kind is Kind.INTERFACE:
            return next(iter(self.abstract_methods(value)), None)
        member = self._member(value, traits.members.call_member) if traits.members.call_member else UNKNOWN
        return member if type(member) is Function else None

    def abstract_methods(self, interface: Instance) -> list[Function]:
        """Return what a lambda would have to implement. The root type's methods need no implementation."""
        root = self._resolver.hierarchy.root(interface.type.source)
        return [
            Function((signature.definition,), member.arguments, member.through)
            for name in self._resolver.members.named(interface, Space.METHOD)
            if type(member := self._member(interface, name)) is Function and not (root and name in root.members)
            for signature in self._resolver.signatures.function_callee(member).signatures
            if signature.definition.has(Flag.ABSTRACT)
        ]

    def _member(self, owner: Instance, name: str) -> Value:
        return self._resolver.bindings.value(self._resolver.members.find(owner, name, Space.MEMBER))

    def parameter_value(self, function: Function, index: int) -> Value:
        """Return what a function's parameter is declared to take, counting from after the receiver."""
        definition = function.definitions[0]
        parameters = [
            parameter for parameter in definition.data.parameters if parameter.passing is not Passing.RECEIVER
        ]
        if index >= len(parameters) and not (parameters and parameters[-1].passing is Passing.REST):
            return UNKNOWN
        parameter = parameters[min(index, len(parameters) - 1)]
        return substitute(self._evaluator.instance(definition.source, parameter.type), dict(function.arguments))
