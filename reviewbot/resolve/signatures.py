"""What can be called, as lists of parameters: functions, constructors, and constructors made from fields."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from reviewbot.facts import Flag, Intake, Kind, Parameter, Passing, Relation, Space
from reviewbot.languages.traits import Overloading
from reviewbot.resolve.hierarchy import Ancestor, Lineage, is_open
from reviewbot.resolve.meaning import Hit
from reviewbot.resolve.members import own_members
from reviewbot.resolve.scopes import in_space
from reviewbot.resolve.source import CALLABLES, Def, Source
from reviewbot.resolve.values import (
    Bases,
    Function,
    Instance,
    ModuleValue,
    Substitution,
    Type,
    Value,
    Variable,
    options,
)

if TYPE_CHECKING:
    from reviewbot.resolve.resolver import Resolver


class Slot(NamedTuple):
    """A parameter, with the file in which its type is written."""

    parameter: Parameter
    source: Source
    field: Def | None = None


class Signature(Struct, frozen=True):
    definition: Def
    """A function or constructor or, where it is made from fields or takes nothing, the type."""
    slots: tuple[Slot, ...]
    arguments: Substitution = ()
    intake: int = 0
    """The `Intake` of a type that a library constructs from its fields."""


class Callee(Struct, frozen=True):
    """One thing that a call may reach."""

    signatures: tuple[Signature, ...]
    """Its overloads. None where they cannot be known."""
    constructs: Value | None = None
    complete: bool = True
    """It has no signatures beyond these."""

    @property
    def is_plain(self) -> bool:
        """Return whether every call means its one signature, whatever the arguments."""
        return len(self.signatures) == 1 and self.complete


class Signatures:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._hierarchy = resolver.hierarchy

    def callees(self, value: Value, asker: Source, *, fields: bool = False, depth: int = 0) -> list[Callee]:
        """Return what calling a value may reach. Options that cannot be read are left out."""
        found: list[Callee] = []
        for option in options(value):
            if type(option) is Function:
                found.append(self.function_callee(option))
            elif type(option) is Type:
                found += [self._type_callee(of, asker, fields) for of in options(option.of)]
            elif type(option) is Bases:
                lineage = self._hierarchy.lineage_of(Variable(option.type))[1:]
                found.append(self._constructor(lineage, Variable(option.type), fields=False))
            elif depth < 2 and (name := _member_for_calling(option, asker)):
                member = self._resolver.bindings.value(self._resolver.members.find(option, name, Space.MEMBER, asker))
                found += self.callees(member, asker, depth=depth + 1)
        return found

    def function_callee(self, function: Function) -> Callee:
        signatures = [
            self._signature(definition, function.arguments, function.through) for definition in function.definitions
        ]
        if function.definitions[0].source.traits.calls.overloading is not Overloading.MOST_SPECIFIC:
            return Callee(tuple(signatures))
        receiver = function.through.of if type(function.through) is Type else function.through
        lineage = self._hierarchy.lineage_of(receiver) if receiver else ()
        root = self._hierarchy.root(function.definitions[0].source)
        complete = not any(is_open(ancestor) for ancestor in lineage if not root or ancestor.definition is not root)
        return Callee(self._resolver.overloads.without_overridden(signatures), complete=complete)

    def _signature(self, function: Def, arguments: Substitution, through: Value | None) -> Signature:
        parameters = function.data.parameters
        if parameters and parameters[0].passing is Passing.RECEIVER and _fills_receiver(function, through):
            parameters = parameters[1:]
        elif _takes_unwritten_receiver(function, through):
            parameters = [Parameter("", Passing.RECEIVER), *parameters]
        return Signature(function, tuple([Slot(parameter, function.source) for parameter in parameters]), arguments)

    def _type_callee(self, of: Value, asker: Source, fields: bool) -> Callee:
        is_look_up = asker.traits.members.classes_take_keys and self._hierarchy.is_enum(of)
        if is_look_up or (asker.traits.calls.calling_type_converts and not fields):
            return Callee((), of, complete=False)
        return self._constructor(self._hierarchy.lineage_of(of), of, fields)

    def variant_callee(self, variant: Def) -> Callee:
        slots = self._field_slots(self._hierarchy.lineage(Instance(variant))[:1], every_field=True)
        return Callee((Signature(variant, slots),), Instance(variant.parent or variant))

    def _extended(self, lineage: list[Ancestor]) -> list[Ancestor]:
        """Return a lineage up to the first class that extends nothing. What that implements gives it no code."""
        for position, (holder, *_) in enumerate(lineage):
            bases = holder.data.bases if holder and holder.kind is Kind.CLASS else ()
            if {base.relation for base in bases} == {Relation.IMPLEMENTS}:
                return lineage[: position + 1]
        return lineage

    def _constructor(self, lineage: Lineage, constructs: Value, fields: bool) -> Callee:
        own = lineage[0].definition if lineage else None
        if own is None:
            return Callee((), constructs, complete=False)
        traits, root = own.source.traits, self._hierarchy.root(own.source)
        inherited = [ancestor for ancestor in lineage if not ancestor.delegation]
        if traits.members.interfaces_only_describe and not fields:
            inherited = self._extended(inherited)
        complete = True
        for position, ancestor in enumerate(inherited if traits.members.inherits_constructors else inherited[:1]):
            holder = ancestor.definition
            if holder is None:
                complete = False
            elif holder is root and own is not root:
                break
            elif holder.data.intake & Intake.BASE and holder.source.in_prelude:
                return self._made_from_fields(tuple(inherited), constructs)
            elif (not fields or traits.calls.elements_call_constructors) and (found := _constructors(holder)):
                arguments = ancestor.arguments if position else ()
                signatures = [self._signature(definition, arguments, constructs) for definition in found]
                return Callee(tuple(signatures), constructs, complete)
            elif holder.has(Flag.RECORD):
                rest = tuple(inherited[position:])
                complete = complete and not any(
                    a.definition is None for a in rest if traits.members.inherits_constructors and not fields
                )
                slots = self._field_slots(rest, every_field=False)
                intake = holder.data.intake & (Intake.KEEPS_OTHERS | Intake.IGNORES_OTHERS)
                others = (Slot(Parameter("", Passing.KEYWORD_REST), holder.source),) if intake else ()
                signature = Signature(holder, slots + others, intake=intake)
                return Callee((signature,), constructs, complete and not holder.has(Flag.DAMAGED))
            elif is_open(ancestor):
                complete = False
        takes_nothing = (
            complete and bool(traits.members.constructors) and own.kind is Kind.CLASS and not own.source.in_prelude
        )
        return Callee((Signature(own, ()),) if takes_nothing else (), constructs, takes_nothing)

    def _made_from_fields(self, lineage: Lineage, constructs: Value) -> Callee:
        from reviewbot.resolve import records

        holders = [ancestor.definition for ancestor in lineage]
        if not all(holder and not holder.has(Flag.DAMAGED | Flag.RECORD) for holder in holders):
            return Callee((), constructs, complete=False)
        return Callee((records.signature(self._resolver, lineage),), constructs)

    def _field_slots(self, lineage: Lineage, *, every_field: bool) -> tuple[Slot, ...]:
        """Return fields as parameters, keyword-only ones last.

        A redeclared field keeps its first place and last form, and a base's value is its default.
        """
        slots: dict[str, Slot] = {}
        with_value: set[str] = set()
        for holder in filter(None, (ancestor.definition for ancestor in reversed(lineage))):
            has_fields = every_field or holder.has(Flag.RECORD)
            for field in _fields(holder):
                if field.has(Flag.MOVES_LAST) or (has_fields and field.has(Flag.NOT_PARAMETER)):
                    slots.pop(field.name, None)
                if has_fields and (every_field or field.has(Flag.PARAMETER)):
                    passing = Passing.KEYWORD if field.has(Flag.KEYWORD_ONLY) else Passing.EITHER
                    is_bare = field.data.body_start == field.data.end
                    default = "" if field.has(Flag.OPTIONAL) or (is_bare and field.name in with_value) else None
                    slots[field.name] = Slot(
                        Parameter(field.name, passing, field.data.type, default), field.source, field
                    )
                if field.data.body_start < field.data.end and holder.source.traits.names.type_body_is_scope:
                    with_value.add(field.name)
        return tuple(sorted(slots.values(), key=lambda slot: slot.parameter.passing))

    def slot_value(self, slot: Slot) -> Value:
        """Return some value of the parameter's declared type, with its type parameters still in place."""
        return self._resolver.evaluator.instance(slot.source, slot.parameter.type)


def _fields(holder: Def) -> list[Def]:
    """Return a type's own fields in order, also those that a property of the same name replaces."""
    bindings = [binding for named in holder.members.values() for binding in in_space(named, Space.VALUE)]
    found = {member for member in Hit(holder.source, bindings).definitions if member.kind is Kind.FIELD}
    return sorted(found, key=lambda field: field.index)


def _constructors(holder: Def) -> list[Def]:
    for name in holder.source.traits.members.constructors:
        found = [
            definition
            for definition in Hit(holder.source, own_members(holder, name, Space.ANY)).definitions
            if definition.kind in CALLABLES
        ]
        if found:
            return [definition for definition in found if definition.has(Flag.OVERLOAD)] or found
    return []


def _fills_receiver(function: Def, through: Value | None) -> bool:
    if function.has(Flag.TASK):
        return True
    if through is None or (function.has(Flag.STATIC) and not function.has(Flag.CLASS_BOUND)):
        return False
    return type(through) is not Type or function.has(Flag.CLASS_BOUND)


def _takes_unwritten_receiver(function: Def, through: Value | None) -> bool:
    """Return whether a method is taken from its type, and so takes a receiver that is not among its parameters."""
    if type(through) is not Type or not function.source.traits.calls.receiver_stands_apart or function.has(Flag.STATIC):
        return False
    return function.kind is Kind.METHOD and all(p.passing is not Passing.RECEIVER for p in function.data.parameters)


def _member_for_calling(value: Value, asker: Source) -> str:
    if type(value) is ModuleValue:
        return asker.traits.names.default_export
    return asker.traits.members.call_member if isinstance(value, (Instance, Variable)) else ""
