"""Whether a call fits a signature, by count, name and type, and which of several signatures it means."""

from __future__ import annotations

from typing import TYPE_CHECKING

from reviewbot.facts import NONE, Argument, Call, Defined, Kind, Passing, Spread, Visibility
from reviewbot.languages.traits import Overloading
from reviewbot.resolve import records
from reviewbot.resolve.arguments import Fit, Invalid, Problem, Undecided, Valid, bind
from reviewbot.resolve.compatibility import describe
from reviewbot.resolve.match import PERHAPS, REFUSED, UNLIKELY, Match
from reviewbot.resolve.signatures import Callee, Signature
from reviewbot.resolve.source import Def, Source
from reviewbot.resolve.specificity import most_specific
from reviewbot.resolve.values import NULL, UNKNOWN, External, Instance, Sequence, Value, Variable, is_known, substitute

if TYPE_CHECKING:
    from reviewbot.resolve.resolver import Resolver

_AS_FIELDS = {Problem.MISSING_ARGUMENT: Problem.MISSING_FIELD, Problem.UNKNOWN_KEYWORD: Problem.UNKNOWN_FIELD}


class Overloads:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def choose(self, source: Source, call: Call, callee: Callee) -> list[Signature]:
        """Return the signatures that the call may mean: several if its arguments do not tell, none if none takes it."""
        if callee.is_plain:
            return list(callee.signatures)
        bound = [valid for signature in callee.signatures if (valid := accepted(self.bind(source, call, signature)))]
        if source.traits.calls.overloading is Overloading.MOST_SPECIFIC and len(bound) > 1:
            bound = self._visible_overloads(source, call, bound)
        if len(bound) == 1 and callee.complete:
            return [bound[0].signature]
        costs = [(valid, [match.cost for match in self._matches(source, call, valid)]) for valid in bound]
        likely = [pair for pair in costs if max(pair[1], default=0) < UNLIKELY]
        if not likely and callee.complete:
            likely = [pair for pair in costs if max(pair[1], default=0) < REFUSED]
        if source.traits.calls.overloading is Overloading.MOST_SPECIFIC:
            return most_specific(self._resolver, source, call, likely)
        for position, (chosen, own) in enumerate(likely):
            if max(own, default=0) < PERHAPS:
                # Where constants are not kept apart in types, overloads that differ only by one look the same.
                later = () if source.traits.checks.checks_types else likely[position + 1 :]
                twins = [valid for valid, _ in later if self.same_parameters(chosen.signature, valid.signature)]
                return [valid.signature for valid in (*(valid for valid, _ in likely[: position + 1]), *twins)]
        return [valid.signature for valid, _ in likely]

    def _visible_overloads(self, source: Source, call: Call, bound: list[Valid]) -> list[Valid]:
        """Return the overloads that are visible to the caller, or all of them if no visible one takes the call."""
        reached = [valid for valid in bound if _may_reach(source, valid.signature.definition)]
        if len(reached) == len(bound):
            return bound
        costs = (max((match.cost for match in self._matches(source, call, valid)), default=0) for valid in reached)
        return reached if any(cost < REFUSED for cost in costs) else bound

    def without_overridden(self, signatures: list[Signature]) -> tuple[Signature, ...]:
        """Return the signatures without inherited ones that an earlier one with the same parameter types hides."""
        if len({signature.definition.parent for signature in signatures}) < 2:
            return tuple(signatures)
        kept: list[Signature] = []
        for signature in signatures:
            holder = signature.definition.parent
            if not any(
                earlier.definition.parent is not holder and self.same_parameters(earlier, signature) for earlier in kept
            ):
                kept.append(signature)
        return tuple(kept)

    def same_parameters(self, first: Signature, other: Signature) -> bool:
        """Return whether two signatures have the same parameter types. One that cannot be read counts as the same."""
        if len(first.slots) != len(other.slots):
            return False
        element = self._resolver.compatibility.element
        for at in range(len(first.slots)):
            mine, theirs = self.erased(self._declared(first, at)), self.erased(self._declared(other, at))
            while (inner := element(mine)) and (other_inner := element(theirs)):
                mine, theirs = inner, other_inner
            if mine != theirs and is_known(mine) and is_known(theirs):
                return False
        return True

    def _declared(self, signature: Signature, slot: int) -> Value:
        """Return a parameter's type as its function sees it, which for a rest parameter may be an array."""
        expected, source = self.expected(signature, slot), signature.definition.source
        if type(expected) is Variable and not self._is_settled(expected.parameter, signature):
            return UNKNOWN
        if source.traits.types.array_type and signature.slots[slot].parameter.passing is Passing.REST:
            return self._resolver.compatibility.array_of(expected, source)
        return expected

    def _is_settled(self, parameter: Def, signature: Signature) -> bool:
        """Return whether a type parameter that is left in a signature means the same to every subtype.

        That of an enclosing type does not, nor one whose bound has a type parameter that a subtype fills.
        """
        function = signature.definition
        if parameter.parent is function:
            bound = self._resolver.evaluator.instance(parameter.source, parameter.data.type)
            return type(bound) is not Variable or bound.parameter not in dict(signature.arguments)
        return not function.holder or parameter.parent not in list(function.holder.outward())[1:]

    def erased(self, value: Value) -> Value:
        value = self._resolver.generics.concrete(value)
        if type(value) is Instance and (element := self._resolver.compatibility.element(value)):
            return self._resolver.generics.applied(value.type, [self.erased(element)])
        if type(value) is External:
            return External(value.name)
        return Instance(value.type) if type(value) is Instance else value

    def expected(self, signature: Signature, slot: int) -> Value:
        key = (
            "slot",
            signature.definition,
            signature.slots[slot].parameter.type,
            signature.slots[slot].source,
            signature.arguments,
        )
        return self._resolver.memo.answer(key, UNKNOWN, UNKNOWN, self._expected, signature, slot)

    def _expected(self, signature: Signature, slot: int) -> Value:
        return substitute(self._resolver.signatures.slot_value(signature.slots[slot]), dict(signature.arguments))

    # ---- One signature

    def fit(self, source: Source, call: Call, signature: Signature) -> Fit:
        fit = self.bind(source, call, signature)
        if type(fit) is Invalid and call.fields and any(argument.keyword for argument in call.arguments):
            return Invalid(signature, _AS_FIELDS.get(fit.problem, fit.problem), fit.names, fit.detail)
        if type(fit) is not Valid or not (
            source.traits.checks.checks_types and signature.definition.source.traits.checks.checks_types
        ):
            return fit
        if source.traits.types.marks_pointers and self._resolver.exact_fit.may_have_twins(signature.definition):
            return fit
        for (at, slot), match in zip(fit.filled, self._matches(source, call, fit), strict=True):
            if match.cost == REFUSED and not self._resolver.structures.is_misread(source, call.arguments[at].value):
                passed = describe(self._argument(source, call, at))
                names = match.names or (signature.slots[slot].parameter.name,)
                return Invalid(signature, match.problem, names, passed, match.within)
        if source.traits.types.marks_pointers:
            return self._resolver.exact_fit.refused_argument(source, call, fit) or fit
        if source.traits.types.structural_types and not fit.spread:
            return self._refused_option(source, call, fit) or fit
        return fit

    def bind(self, source: Source, call: Call, signature: Signature) -> Fit:
        if signature.intake:
            return records.fit(self._resolver, source, call, signature)
        traits, arguments = source.traits, call.arguments
        may_omit = (
            call.fields and traits.calls.literals_may_omit_fields and all(argument.keyword for argument in arguments)
        )
        if self._may_spread_results(source, call):
            passed = self._resolver.evaluator.value(source, arguments[0].value)
            if type(passed) is Sequence:
                arguments = [Argument(NONE)] * len(passed.items)
            elif type(passed) is not Instance and not self._is_one_result(source, arguments[0].value):
                arguments = [Argument(NONE, spread=Spread.POSITIONAL)]
        fit = bind(signature, arguments, may_omit=may_omit)
        if arguments is not call.arguments and type(fit) is Valid:
            return Valid(signature, (), spread=True)
        if type(fit) is Invalid and self._is_props(source, call):
            return Valid(signature, ((0, 0),) if signature.slots else ())
        is_short = type(fit) is Invalid and fit.problem is Problem.MISSING_ARGUMENT
        if is_short and traits.calls.void_is_optional and self._rest_is_void(signature, len(arguments)):
            return Valid(signature, tuple((at, at) for at in range(len(arguments))))
        if type(fit) is Invalid and not (
            traits.checks.checks_argument_count and signature.definition.source.traits.checks.checks_argument_count
        ):
            return Valid(signature, tuple((at, at) for at in range(min(len(arguments), len(signature.slots)))))
        return fit

    def _rest_is_void(self, signature: Signature, given: int) -> bool:
        """Return whether each omitted parameter is optional or may be `void`, which cannot be told from null here."""
        return all(
            slot.parameter.default is not None
            or slot.parameter.passing is Passing.REST
            or self.expected(signature, at) is NULL
            for at, slot in enumerate(signature.slots[given:], given)
        )

    def _is_one_result(self, source: Source, index: int) -> bool:
        """Return whether a call declares one result, even of a type that is not known."""
        call = source.expressions[index]
        assert type(call) is Call
        callees = self._resolver.calls.callees(source, call, self._resolver.evaluator.value(source, call.callee))
        return {signature.definition.result_count for callee in callees for signature in callee.signatures} == {1}

    def _may_spread_results(self, source: Source, call: Call) -> bool:
        if not source.traits.calls.spreads_results or len(call.arguments) != 1 or call.fields:
            return False
        only = call.arguments[0]
        return not only.spread and only.value != NONE and type(source.expressions[only.value]) is Call

    def _is_props(self, source: Source, call: Call) -> bool:
        """Return whether a call is an element with props, which are passed whether or not the component takes them."""
        return call.fields and len(call.arguments) == 1 and self._is_object_literal(source, call.arguments[0].value)

    def _is_object_literal(self, source: Source, index: int) -> bool:
        expression = source.expressions[index] if index != NONE else None
        return type(expression) is Defined and source.definitions[expression.definition].kind is Kind.OBJECT

    def _argument(self, source: Source, call: Call, at: int) -> Value:
        return self._resolver.evaluator.value(source, call.arguments[at].value) if at < len(call.arguments) else UNKNOWN

    def _expected_by(self, source: Source, call: Call, valid: Valid, position: int) -> Value:
        """Return what a parameter takes in one call, which may be computed from the constant passed for another."""
        computed, signature = self._resolver.computed, valid.signature
        slot = signature.slots[position]
        if signature.definition.data.type_parameters and computed.is_computed(slot.source, slot.parameter.type):
            given = computed.passed_constants(source, call, valid) | dict(signature.arguments)
            return computed.instance(slot.source, slot.parameter.type, given)
        return self.expected(signature, position)

    def _refused_option(self, source: Source, call: Call, valid: Valid) -> Invalid | None:
        """Return the refusal of an argument that is declared as a union, for one of its options."""
        unions, signature = self._resolver.unions, valid.signature
        for at, position in valid.filled:
            slot, argument = signature.slots[position], call.arguments[at]
            place = unions.of_parameter(slot.source, slot.parameter)
            if passed := unions.refused(source, argument.value, place, self.expected(signature, position)):
                return Invalid(signature, Problem.WRONG_TYPE, (slot.parameter.name,), passed)
        return None

    def _matches(self, source: Source, call: Call, valid: Valid) -> list[Match]:
        match = self._resolver.compatibility.match
        found = []
        for at, slot in valid.filled:
            expected, actual = self._expected_by(source, call, valid, slot), self._argument(source, call, at)
            result = match(expected, actual, source, fresh=self._is_object_literal(source, call.arguments[at].value))
            if (
                result.cost >= PERHAPS
                and source.traits.types.array_type
                and len(call.arguments) == len(valid.signature.slots)
            ):
                whole = match(self._declared(valid.signature, slot), actual, source)
                result = min(result, whole, key=lambda candidate: candidate.cost)
            found.append(result)
        return found


def accepted(fit: Fit) -> Valid | None:
    """Return the binding, unless the call is certainly invalid."""
    answer = fit.otherwise if type(fit) is Undecided else fit
    return answer if type(answer) is Valid else None


def _may_reach(source: Source, function: Def) -> bool:
    visibility = function.data.visibility
    if function.source is source or visibility < Visibility.PACKAGE:
        return True
    return visibility is Visibility.PACKAGE and source.modules.shares_package(source.path, function.path)
