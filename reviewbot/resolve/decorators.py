"""Whether a decorator leaves a function's callers facing that function's own signature.

It does if it hands the function back, or wraps it in one that takes anything and passes all of it on unchanged.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from reviewbot.facts import (
    AWAITED,
    NONE,
    Binder,
    Call,
    Defined,
    Flag,
    InstanceOf,
    Member,
    Name,
    Otherwise,
    Passing,
    Role,
    Spread,
    Union,
)
from reviewbot.resolve.source import CALLABLES, Def, Source
from reviewbot.resolve.values import Function, options

if TYPE_CHECKING:
    from reviewbot.resolve.resolver import Resolver

_RESTS = [Passing.REST, Passing.KEYWORD_REST]
_DEEPEST = 6


class Decorators:
    """Analyses decorators. With `and_result`, a wrapper must also return the function's result unchanged."""

    def __init__(self, resolver: Resolver, *, and_result: bool = False) -> None:
        self._resolver = resolver
        self._and_result = and_result

    def unreadable(self, definition: Def) -> str | None:
        """Return the name of the first decorator that may change what callers must pass."""
        source = definition.source
        if source.traits.checks.checks_types and not source.traits.calls.decorators_rewrite:
            return None  # The compiler holds callers to the declaration, whatever a decorator does.
        for decorator in definition.data.decorators:
            key = "decorator", source, decorator, self._and_result
            if not self._resolver.memo.answer(key, False, False, self._is_transparent, source, decorator, 0):
                return _spelling(source, decorator) or "a decorator"
        return None

    def keeps_result(self, function: Def) -> bool:
        """Return whether decorators keep a function's result.

        An unreadable one is assumed to, if the result is declared.
        """
        return function.data.type != NONE or self.unreadable(function) is None

    def functions(self, source: Source, decorator: int) -> list[Def]:
        """Return the functions that are passed what is decorated, or none if they are not all known."""
        return self._functions(source, decorator, 0)

    def _is_transparent(self, source: Source, decorator: int, depth: int) -> bool:
        functions = self._functions(source, decorator, depth)
        return bool(functions) and all(self._preserves_signature(function, depth) for function in functions)

    def _functions(self, source: Source, index: int, depth: int) -> list[Def]:
        """Return the functions that an expression may be, or none if it may be anything else."""
        if index == NONE or depth > _DEEPEST:
            return []
        expression = source.expressions[index]
        if type(expression) is Call:
            # A factory is read through its code: its declared result says nothing of what the wrapper does.
            made = [
                self._functions(factory.source, returned, depth + 1)
                for factory in self._functions(source, expression.callee, depth + 1)
                for returned in factory.data.returns or [NONE]
                if not self._is_bare_use(factory, returned)
            ]
            return [function for some in made for function in some] if all(made) else []
        values = options(self._resolver.evaluator.value(source, index))
        if not all(type(value) is Function for value in values):
            return []
        found = [definition for value in values if type(value) is Function for definition in value.definitions]
        return [implementation for definition in found for implementation in definition.implementations]

    def _is_bare_use(self, factory: Def, returned: int) -> bool:
        """Return whether this is the return for use without parentheses, in a decorator that works both ways."""
        return (
            returned != NONE
            and len(factory.data.returns) > 1
            and self._takes_same_arguments(factory, returned, _DEEPEST - 1)
        )

    def _preserves_signature(self, decorator: Def, depth: int) -> bool:
        returns = decorator.data.returns
        if not _decorated_parameter(decorator) or not returns or depth > _DEEPEST:
            return False
        kept = [self._takes_same_arguments(decorator, returned, depth) for returned in returns]
        # The other returns of a decorator with optional parentheses are the decorators that it makes.
        return any(kept) and all(
            keeps or self._is_transparent(decorator.source, returned, depth + 1)
            for keeps, returned in zip(kept, returns, strict=True)
        )

    def _takes_same_arguments(self, decorator: Def, index: int, depth: int) -> bool:
        """Return whether an expression inside a decorator takes the same arguments as the decorated function."""
        source = decorator.source
        expression = source.expressions[index] if index != NONE and depth <= _DEEPEST else None
        if type(expression) is Union:
            return all(self._takes_same_arguments(decorator, option, depth + 1) for option in expression.options)
        if type(expression) is Otherwise:
            return any(
                self._takes_same_arguments(decorator, part, depth + 1) for part in (expression.first, expression.second)
            )
        if type(expression) is Defined:
            return self._only_forwards(source.definitions[expression.definition], decorator)
        if type(expression) is Call and expression.arguments:
            return self._takes_same_arguments(
                decorator, expression.arguments[0].value, depth + 1
            ) and self._is_transparent(source, expression.callee, depth + 1)
        if type(expression) is not Name:
            return type(expression) is InstanceOf and self._declares_same_type(decorator)
        meaning = self._resolver.names.find(source, expression, expression.space, narrowed=False)
        bindings = [binding for hit in meaning.hits if hit.source is source for binding in hit.bindings]
        return bool(bindings) and all(
            self._only_forwards(source.definitions[binding.definition], decorator)
            if binding.binder is Binder.DEFINITION
            else _is_decorated_parameter(decorator, binding.name, binding.scope, binding.start)
            or self._takes_same_arguments(decorator, binding.value, depth + 1)
            for binding in bindings
        )

    def _declares_same_type(self, decorator: Def) -> bool:
        """Return whether a decorator is declared as `(f: F) -> F`, which promises the same signature."""
        taken = next(parameter for parameter in decorator.data.parameters if parameter.passing is not Passing.RECEIVER)
        spelling = decorator.source.spelling
        return bool(spelling(taken.type)) and spelling(taken.type) == spelling(decorator.data.type)

    def _only_forwards(self, wrapper: Def, decorator: Def) -> bool:
        source, parameters = wrapper.source, wrapper.data.parameters
        if wrapper.kind not in CALLABLES or [parameter.passing for parameter in parameters[-2:]] != _RESTS:
            return False
        names = [parameter.name for parameter in parameters]
        if any(len(wrapper.members.get(name, ())) > 1 for name in names) or _may_change_keywords(wrapper, names[-2:]):
            return False
        calls = [
            call
            for site in source.sites.get(_decorated_parameter(decorator), ())
            if site.role is Role.CALL
            and wrapper in source.definitions[site.owner].outward()
            and type(call := source.expressions[site.expression]) is Call
        ] or [
            call
            for returned in wrapper.data.returns
            if returned != NONE
            and type(call := source.expressions[returned]) is Call
            and source.spelling(call.callee) == _decorated_parameter(decorator)
        ]
        spreads = [Spread.NO] * (len(names) - 2) + [Spread.POSITIONAL, Spread.KEYWORDS]
        return (
            bool(calls)
            and not wrapper.has(Flag.GENERATOR)
            and (not self._and_result or _returns_call_result(wrapper, calls))
            and all(
                [(source.spelling(argument.value), argument.spread, argument.keyword) for argument in call.arguments]
                == [(name, spread, "") for name, spread in zip(names, spreads, strict=True)]
                for call in calls
            )
        )


def _returns_call_result(wrapper: Def, calls: list[Call]) -> bool:
    """Return whether each return gives one of the calls, directly or by a variable, awaited if the wrapper is async."""
    source = wrapper.source

    def gives(index: int, awaited: bool, depth: int) -> bool:
        expression = source.expressions[index] if index != NONE and depth <= _DEEPEST else None
        if type(expression) is Name:
            held = wrapper.members.get(expression.name, ())
            return bool(held) and all(gives(binding.value, awaited, depth + 1) for binding in held)
        if type(expression) is Member and expression.name == AWAITED and not awaited:
            return gives(expression.owner, True, depth + 1)
        return awaited == wrapper.has(Flag.ASYNC) and any(expression is call for call in calls)

    return bool(wrapper.data.returns) and all(gives(returned, False, 0) for returned in wrapper.data.returns)


def _decorated_parameter(decorator: Def) -> str:
    """Return the parameter that takes the decorated function."""
    return next(
        (parameter.name for parameter in decorator.data.parameters if parameter.passing is not Passing.RECEIVER), ""
    )


def _is_decorated_parameter(decorator: Def, name: str, scope: int, start: int) -> bool:
    return (
        name == _decorated_parameter(decorator)
        and scope == decorator.data.scope
        and decorator.members[name][0].start == start
    )


def _may_change_keywords(wrapper: Def, rests: list[str]) -> bool:
    """Return whether the wrapper may add to or take from its keywords, by anything but reading them."""
    source = wrapper.source
    for expression in source.expressions:
        owner = getattr(expression, "owner", getattr(expression, "generic", NONE))
        name = source.expressions[owner] if owner != NONE else None
        if (
            type(name) is Name
            and name.name == rests[-1]
            and wrapper.data.start <= name.position < wrapper.data.end
            and getattr(expression, "name", "") not in _READERS
        ):
            return True
    return False


_READERS = frozenset({"get", "items", "keys", "values"})


def _spelling(source: Source, index: int) -> str:
    while index != NONE and type(call := source.expressions[index]) is Call:
        index = call.callee
    return source.spelling(index)
