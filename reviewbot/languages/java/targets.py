"""Infers from an expression's place a lambda's interface, and a generic call's type argument.

In `people.sort(comparing(p -> p.age()))` only the list says what `p` is. The JDK's comparator and collector factories
are where that matters, so their first type argument is written out for them.
"""

from typing import Final

from reviewbot.facts import NONE, Apply, Argument, Call, Defined, Member, Name, TypeOf, Union
from reviewbot.languages.java.walker import Walker

_CONSUMERS: Final = frozenset({"collect", "sort", "sorted", "min", "max"})
_FACTORIES: Final = frozenset({
    "comparing", "comparingDouble", "comparingInt", "comparingLong", "groupingBy", "mapping", "partitioningBy",
    "summingDouble", "summingInt", "summingLong", "toList", "toMap", "toSet", "toUnmodifiableList",
    "toUnmodifiableMap", "toUnmodifiableSet",
})  # fmt: skip


def expect(walker: Walker, value: int, type_: int) -> None:
    """Give a value its declared type as its context."""
    if value == NONE or type_ == NONE:
        return
    expression, declared = walker.expressions[value], walker.expressions[type_]
    if type(expression) is Defined:
        walker.definitions[expression.definition].context = walker.instance(type_)
    elif type(expression) is Union:
        for option in expression.options:
            expect(walker, option, type_)
    elif type(declared) is Apply and _spelling(walker, declared.generic) in ("Comparator", "Collector"):
        _supply(walker, value, declared.arguments[0])


def pass_element_type(walker: Walker, receiver: int, method: str, arguments: list[Argument]) -> None:
    if method in _CONSUMERS and len(arguments) == 1 and receiver != NONE:
        _supply(walker, arguments[0].value, walker.add(TypeOf(walker.element(receiver))))


def _supply(walker: Walker, value: int, element: int) -> None:
    call = walker.expressions[value] if value != NONE else None
    if type(call) is Call and (name := _spelling(walker, call.callee)) in _FACTORIES:
        call.callee = walker.add(Apply(call.callee, [element]))
        if name in ("groupingBy", "partitioningBy") and call.arguments:
            _supply(walker, call.arguments[-1].value, element)


def _spelling(walker: Walker, index: int) -> str:
    expression = walker.expressions[index] if index != NONE else None
    return expression.name if isinstance(expression, (Name, Member)) else ""
