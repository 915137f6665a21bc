"""The value of what a name was found to mean."""

from __future__ import annotations

from typing import TYPE_CHECKING

from reviewbot.facts import NONE, Binder, Binding, Flag, Kind, Name
from reviewbot.languages.traits import Overloading
from reviewbot.resolve.meaning import Hit, Meaning
from reviewbot.resolve.memo import Table
from reviewbot.resolve.source import CALLABLES, Def, Source
from reviewbot.resolve.values import (
    NOTHING,
    NULL,
    UNKNOWN,
    Function,
    Instance,
    Namespace,
    Options,
    Type,
    Value,
    Variable,
    either,
    is_known,
    options,
    substitute,
)

if TYPE_CHECKING:
    from reviewbot.resolve.resolver import Resolver


class Bindings:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._memo = resolver.memo
        self._evaluator = resolver.evaluator
        self._values: Table[Meaning, Value] = resolver.table()

    def value(self, meaning: Meaning) -> Value:
        if (value := self._values.get(meaning)) is None:
            cuts = self._memo.cuts
            value = self._meaning_value(meaning)
            if cuts == self._memo.cuts:
                self._values[meaning] = value
        return value

    def _meaning_value(self, meaning: Meaning) -> Value:
        if meaning.missing:
            return UNKNOWN
        if len(meaning.hits) == 1 and not meaning.values:
            return self._hit_value(meaning.hits[0])
        return either([*_joined([self._hit_value(hit) for hit in meaning.hits]), *meaning.values])

    def _hit_value(self, hit: Hit) -> Value:
        source = hit.source
        functions: list[Def] = []
        values: list[Value] = []
        for binding in hit.bindings:
            if binding.binder is not Binder.DEFINITION:
                values.append(_as_method(self.variable(source, binding), hit, binding))
            elif (definition := source.definitions[binding.definition]).kind in CALLABLES:
                functions.append(definition)
            elif not definition.has(Flag.SETTER):
                values.append(self.defined(definition))
        value = values[0] if len(values) == 1 else either(values)
        if hit.arguments:
            value = substitute(value, dict(hit.arguments))
        if functions:
            visible = [function for function in functions if function.has(Flag.OVERLOAD)] or functions
            return either([Function(tuple(visible), hit.arguments, hit.through), value])
        if hit.fallback and not all(map(is_known, options(value))):
            inherited = self._hit_value(hit.fallback)
            return inherited if is_known(inherited) else value
        return value

    def variable(self, source: Source, binding: Binding) -> Value:
        return self._memo.answer((source, id(binding)), NOTHING, UNKNOWN, self._variable_value, source, binding)

    def defined(self, definition: Def) -> Value:
        kind = definition.kind
        if kind in CALLABLES:
            return Function((definition,))
        if kind is Kind.PROPERTY:
            return self._resolver.calls.declared_result(definition)
        if kind is Kind.OBJECT:
            return Instance(definition)
        if kind is Kind.NAMESPACE:
            return Namespace(definition)
        if kind is Kind.TYPE_PARAMETER:
            return Type(Variable(definition))
        if kind is Kind.VARIANT:
            return Instance(definition.parent or definition)
        if kind is Kind.ALIAS:
            return self._memo.answer(("alias", definition), UNKNOWN, UNKNOWN, self._alias_value, definition)
        return Type(Instance(definition))

    def _alias_value(self, alias: Def) -> Value:
        target = self._evaluator.value(alias.source, alias.data.type)
        if target is NULL or (not alias.data.type_parameters and type(target) is Type and not target.alias):
            return target
        instance = self._evaluator.instance(alias.source, alias.data.type)
        return Type(instance, alias if alias.data.type_parameters else None) if is_known(instance) else UNKNOWN

    def _variable_value(self, source: Source, binding: Binding) -> Value:
        if binding.binder is Binder.NARROWING:
            return self._narrowed(source, binding)
        declared = self._declared(source, binding)
        if declared is None:
            return self._evaluator.value(source, binding.value)
        if binding.value == NONE or (binding.type != NONE and is_known(declared) and type(declared) is not Options):
            return declared
        if not is_known(declared) and source.traits.checks.checks_types:
            return declared
        # An assignment says which of the declared options it is, but a field or a global may be assigned elsewhere.
        if source.facts.scopes[binding.scope].definition != NONE and binding.definition != NONE and is_known(declared):
            return declared
        assigned = self._evaluator.value(source, binding.value)
        if not is_known(declared):
            return UNKNOWN if assigned is NULL else assigned
        if source.traits.checks.checks_types and type(declared) is not Options:
            return declared
        return assigned if all(type(option) is Instance for option in options(assigned)) else declared

    def _declared(self, source: Source, binding: Binding) -> Value | None:
        """Return its declared type: its own, or that of the declaration which it assigns to."""
        if binding.type != NONE:
            return self._evaluator.instance(source, binding.type)
        if not source.traits.types.declaration_types_assignments:
            return None
        for other in source.bindings[binding.scope][binding.name]:
            if other.type != NONE and other.binder is Binder.VARIABLE and other.space & binding.space:
                return self._evaluator.instance(source, other.type)
        return None

    def _narrowed(self, source: Source, binding: Binding) -> Value:
        if binding.type == NONE:
            tested = self._evaluator.value(source, binding.value)
            return (
                self._overlap(self._before(source, binding), tested)
                if source.traits.types.narrowing_intersects
                else tested
            )
        narrow = self._evaluator.instance(source, binding.type)
        wanted = {option.type for option in options(narrow) if type(option) is Instance}
        previous = self._before(source, binding)
        lineage_of = self._resolver.hierarchy.lineage_of
        kept = [
            option
            for option in options(previous)
            if any(ancestor.definition in wanted and not ancestor.delegation for ancestor in lineage_of(option))
        ]
        if binding.excludes:
            rest = [option for option in options(previous) if option not in kept]
            # Where no compiler checks it, a test that leaves nothing shows the declared type to be wrong.
            return either(rest or [UNKNOWN if kept and not source.traits.checks.checks_types else previous])
        unread = [option for option in options(narrow) if type(option) is not Instance]
        return either([*kept, *unread]) if kept and all(map(is_known, options(previous))) else narrow

    def _before(self, source: Source, narrowing: Binding) -> Value:
        name = Name(narrowing.name, narrowing.scope, narrowing.start - 1, narrowing.space)
        return self.value(self._resolver.names.find(source, name, narrowing.space))

    def _overlap(self, previous: Value, tested: Value) -> Value:
        """Return a value's type after it passed a type test. It keeps all the members that it had."""
        if tested == previous:
            return tested
        known, found = self._resolver.generics.concrete(previous), []
        for option in options(tested):
            if narrower := [earlier for earlier in options(previous) if self._descends(earlier, option)]:
                found += narrower
            elif type(known) is Instance and type(option) is Instance and not self._descends(option, known):
                found += [option, previous]
            else:
                found.append(option)
        return either(found)

    def _descends(self, value: Value, base: Value) -> bool:
        if type(base) is not Instance or (type(value) is Instance and value.type is base.type and base.arguments):
            return value == base
        return any(ancestor.definition is base.type for ancestor in self._resolver.hierarchy.lineage_of(value))


def _joined(values: list[Value]) -> list[Value]:
    """Merge the functions taken from one receiver, or from the files of one module, into one."""
    joined: list[Value] = []
    for value in values:
        last = joined[-1] if joined else None
        if (
            type(value) is Function
            and type(last) is Function
            and value.through is not None
            and (value.through == last.through or _overload_each_other(value, last))
        ):
            joined[-1] = Function(last.definitions + value.definitions, last.arguments + value.arguments, last.through)
        else:
            joined.append(value)
    return joined


def _overload_each_other(first: Function, other: Function) -> bool:
    """Return whether both are static methods of one name that are imported from different types."""
    overloading = first.definitions[0].source.traits.calls.overloading
    return overloading is Overloading.MOST_SPECIFIC and type(first.through) is type(other.through) is Type


def _as_method(value: Value, hit: Hit, binding: Binding) -> Value:
    """Return a class's other name for one of its own methods as that method, reached as the name was."""
    if type(value) is not Function or value.through or not hit.source.traits.calls.methods_are_functions:
        return value
    is_alias = binding.value != NONE and type(hit.source.expressions[binding.value]) is Name
    is_own = all(method.holder and method.holder.data.scope == binding.scope for method in value.definitions)
    return Function(value.definitions, hit.arguments, hit.through) if is_alias and is_own else value
