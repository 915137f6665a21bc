"""Finds the declaration from which a value takes its type."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from reviewbot import facts
from reviewbot.facts import NONE, Apply, Binder, Call, Flag, Kind, Mark, Member, Name, Passing, Space
from reviewbot.resolve.exact.types import ANY, Exact, Form, unify
from reviewbot.resolve.meaning import Meaning
from reviewbot.resolve.source import CALLABLES, Def, Source
from reviewbot.resolve.values import Function, Instance, Type, options

if TYPE_CHECKING:
    from reviewbot.resolve.resolver import Resolver


class ExactValues:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._types = resolver.exact_types

    def of(self, source: Source, index: int) -> Exact:
        """Return the type of the value that an expression gives."""
        if index == NONE:
            return ANY
        return self._resolver.memo.answer(("exact value", source, index), ANY, ANY, self._marked, source, index)

    def _marked(self, source: Source, index: int) -> Exact:
        return self._types.with_marks(self._unmarked(source, index), source, index)

    def _unmarked(self, source: Source, index: int) -> Exact:
        match expression := source.expressions[index]:
            case facts.Literal(type=name):
                return Exact(self._resolver.hierarchy.prelude_type(source, name) if name else Form.NULL)
            case Name():
                return self._bound(source, self._resolver.evaluator.meaning(source, index), ANY)
            case Member():
                return self._member(source, expression)
            case Call():
                return self._result(source, expression)
            case Apply(generic=container):
                return self._element(self.of(source, container), source.traits.members.index_member)
            case facts.InstanceOf(type=written):
                return self._types.of(source, written)
            case facts.This(definition=holder) if source.definitions[holder].kind is Kind.EXTENSION:
                return self._types.of(source, source.definitions[holder].data.type)
            case facts.Defined(definition=function):
                return self._types.function(source.definitions[function], {})
            case facts.Tuple(items=items):
                return Exact(Form.TUPLE, tuple(self.of(source, item) for item in items))
            case facts.Otherwise(first=first, second=second):
                own = (exact := self.of(source, first)).definition
                return self.of(source, second) if own and own.name in source.traits.types.untyped else exact
            case facts.Union(options=[only]):
                return self.of(source, only)
            case facts.Union(options=operands) | facts.Operation(operands=operands):
                return self._shared_scalar(source, [self.of(source, operand) for operand in operands])
        return ANY

    def _shared_scalar(self, source: Source, operands: list[Exact]) -> Exact:
        """Return an operator's result if its operands are of one scalar type, which a literal takes from the rest."""
        scalars = source.traits.types.scalars
        left = operands[0].definition if operands else None
        if (
            left
            and left.source.in_prelude
            and left.name in scalars
            and self._resolver.exact_fit.may_delegate(operands[0])
        ):
            return Exact(left)  # Text that owns its bytes takes borrowed text on its right.
        heads = dict.fromkeys(operand.definition for operand in operands)
        names = {head.name if head and head.source.in_prelude else "" for head in heads}
        if names <= scalars.keys():
            for head in filter(None, heads):
                if all(name == head.name or head.name in scalars[name] for name in names):
                    return Exact(head)
        return ANY

    # ---- Names and members

    def _member(self, source: Source, member: Member) -> Exact:
        owner = self.of(source, member.owner)
        if owner.head is Form.TUPLE and member.name.isdecimal():
            return owner.arguments[int(member.name)] if int(member.name) < len(owner.arguments) else ANY
        return self._bound(source, self._resolver.evaluator.member(source, member), owner)

    def _bound(self, asker: Source, meaning: Meaning, owner: Exact) -> Exact:
        if len(meaning.hits) != 1 or len(meaning.hits[0].bindings) != 1 or meaning.values or meaning.doubt:
            return ANY
        hit = meaning.hits[0]
        source, (binding,) = hit.source, hit.bindings
        if binding.binder is Binder.VARIABLE:
            holder = source.facts.scopes[binding.scope].definition
            is_own = owner.definition and holder != NONE and owner.definition is source.definitions[holder]
            if binding.type == NONE:
                return self.of(source, binding.value)
            given = self._types.given(source.definitions[holder], owner.arguments) if is_own else {}
            return self._types.of(source, binding.type, given)
        definition = source.definitions[binding.definition] if binding.binder is Binder.DEFINITION else None
        if definition and definition.kind is Kind.VARIANT and not definition.members:
            return Exact(definition.parent)
        if definition and definition.kind in CALLABLES and not source.in_prelude:
            if self._resolver.exact_fit.may_have_twins(definition):
                return ANY
            with_receiver = type(hit.through) is Type and not definition.has(Flag.STATIC)
            return self._types.function(definition, {}, with_receiver=with_receiver)
        return ANY

    def _element(self, container: Exact, accessor: str) -> Exact:
        """Return what a prelude's method gives on a collection, or on a type that is defined as one."""
        container = self._types.underlying(container)
        own = container.definition
        if not own or not own.source.in_prelude or not accessor:
            return ANY
        found = self._resolver.members.find(Instance(own), accessor, Space.MEMBER).definitions
        if len(found) != 1:
            return ANY
        return self._types.of(found[0].source, found[0].data.type, self._from_receiver(found[0], container))

    # ---- Calls

    def _result(self, source: Source, call: Call) -> Exact:
        called = self._resolver.evaluator.value(source, call.callee)
        if type(called) is Type:
            return self._types.of(source, call.callee)
        if type(called) is Instance and called.type.kind is Kind.ENUM:
            named = self._resolver.evaluator.meaning(source, source.without_type_arguments(call.callee)).definitions
            return Exact(called.type) if [variant.kind for variant in named] == [Kind.VARIANT] else ANY
        if type(called) is not Function or len(called.definitions) != 1:
            held = self._types.underlying(self.of(source, call.callee)) if len(options(called)) == 1 else ANY
            return held.arguments[-1] if held.head is Form.FUNCTION else ANY
        (function,) = called.definitions
        if function.is_async or function.data.decorators:
            return ANY
        receiver = self.receiver(source, call, called)
        if function.source.in_prelude and function.holder:
            return self._stub_result(source, call, function, receiver)
        return self._declared_result(source, call, function, receiver)

    def _stub_result(self, source: Source, call: Call, method: Def, receiver: Exact) -> Exact:
        """Return the result of a prelude's method. The evaluator may have found it on a type that is only similar."""
        receiver = self._types.underlying(receiver) if method.name.startswith("__") else receiver
        own = receiver.definition
        if not own or (own.kind is Kind.INTERFACE and source.traits.types.loose_stubs):
            return ANY
        declared = method.source.expressions[method.data.type] if method.data.type != NONE else None
        if type(declared) is not facts.TypeOf or type(method.source.expressions[declared.value]) is not facts.This:
            return self._declared_result(source, call, method, receiver)
        if not method.has(Flag.CLOSED) or self._resolver.exact_fit.may_delegate(receiver):
            return ANY
        return replace(receiver, pointers=Mark.LOOSE if receiver.pointers[1:] or receiver.is_loose else "")

    def _declared_result(self, source: Source, call: Call, function: Def, receiver: Exact) -> Exact:
        if function.source.in_prelude and source.traits.types.loose_stubs and not function.has(Flag.CLOSED):
            return self._types.of(function.source, function.data.type)
        given = self.type_arguments(source, call, function, receiver)
        taken = [parameter for parameter in function.data.parameters if parameter.passing is not Passing.RECEIVER]
        if function.data.type_parameters and len(taken) == len(call.arguments) and not function.holder:
            for parameter, argument in zip(taken, call.arguments, strict=True):
                if not argument.spread:
                    unify(self._types.pattern(function.source, parameter.type), self.of(source, argument.value), given)
        return self._types.of(function.source, function.data.type, given)

    def receiver(self, source: Source, call: Call, called: Function) -> Exact:
        """Return the value or the type from which a call takes its method."""
        index = source.without_type_arguments(call.callee)
        member = source.expressions[index] if index != NONE else None
        if type(member) is not Member or called.through is None:
            return ANY
        return self._types.of(source, member.owner) if type(called.through) is Type else self.of(source, member.owner)

    def type_arguments(self, source: Source, call: Call, function: Def, receiver: Exact) -> dict[Def, Exact]:
        """Return the type arguments that a call writes out, and those of its receiver."""
        given = self._from_receiver(function, receiver)
        if type(applied := source.expressions[call.callee]) is Apply:
            given |= self._types.given(function, [self._types.of(source, written) for written in applied.arguments])
        return given

    def _from_receiver(self, method: Def, receiver: Exact) -> dict[Def, Exact]:
        holder = method.holder
        if holder and holder is receiver.definition:
            return self._types.given(holder, receiver.arguments)
        given: dict[Def, Exact] = {}
        if holder and holder.kind is Kind.EXTENSION:
            extended = self._types.pattern(holder.source, holder.data.type)
            if extended.arguments:
                unify(extended, receiver, given)
        return given
