"""A type's structure as text, so that one with no name can be compared between snapshots."""

from collections.abc import Iterable

from reviewbot.facts import Flag, Space
from reviewbot.resolve.compatibility import describe
from reviewbot.resolve.resolver import Resolver
from reviewbot.resolve.source import Def
from reviewbot.resolve.values import Function, Instance, Options, Sequence, Value
from reviewbot.reviewing.diff.edits import FUNCTIONS

_DEEPEST = 3


def given_by(resolver: Resolver, definition: Def) -> str:
    return _shape(resolver, value_of(resolver, definition), 0)


def of_each(resolver: Resolver, values: Iterable[Value]) -> set[str]:
    return {_shape(resolver, value, 0) for value in values}


def value_of(resolver: Resolver, definition: Def) -> Value:
    """Return a function's result, or what a variable holds."""
    if definition.kind in FUNCTIONS:
        return resolver.calls.declared_result(definition)
    return resolver.evaluator.value(definition.source, definition.data.value)


def _shape(resolver: Resolver, value: Value, depth: int) -> str:
    """Return a value's type as text. A named type is only its name, since a change to its members is another edit."""

    def inner(part: Value) -> str:
        return _shape(resolver, part, depth + 1) if depth < _DEEPEST else ""

    if isinstance(value, (Options, Sequence)):
        return f"({','.join(map(inner, value.options if isinstance(value, Options) else value.items))})"
    if type(value) is Function:
        parameters = enumerate(value.definitions[0].data.parameters)
        taken = [
            (parameter.default is None, inner(resolver.calls.parameter_value(value, at)))
            for at, parameter in parameters
        ]
        return f"{taken}"
    if type(value) is not Instance:
        return describe(value)
    if value.type.name:
        return f"{value.type.name}<{','.join(inner(argument) for _, argument in value.arguments)}>"
    members = []
    for holder, *_ in resolver.hierarchy.lineage(value):
        if holder and holder.name:
            members.append(holder.name)
            continue
        for name in holder.members if holder else ():
            meaning = resolver.members.find(value, name, Space.VALUE)
            is_optional = any(definition.has(Flag.OPTIONAL) for definition in meaning.definitions)
            members.append(f"{name}{'?' * is_optional}:{inner(resolver.bindings.value(meaning))}")
    return f"{{{','.join(sorted(members))}}}"
