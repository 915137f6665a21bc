"""Which of one name's bindings in one scope a use can see. There is no control-flow graph, only ranges."""

from collections.abc import Sequence

from reviewbot.facts import END, NONE, Binder, Binding, Flag, Kind, Name, ScopeKind
from reviewbot.resolve.source import Source

LAST = END - 1
"""The position from which a scope is seen once all of it has run."""
BODIES = frozenset({ScopeKind.FUNCTION, ScopeKind.BLOCK})
_FUNCTION, _VARIABLE = ScopeKind.FUNCTION, Binder.VARIABLE


def reaching(source: Source, bindings: Sequence[Binding], position: int) -> Sequence[Binding]:
    """Return the bindings whose value a use at this position may get, in source order."""
    if len(bindings) == 1 and (only := bindings[0]).start <= position < only.until:
        return bindings
    seen: list[Binding] = []
    certain: Binding | None = None
    for binding in reversed(bindings):
        if binding.start > position or (binding.binder is Binder.NARROWING and position >= binding.until):
            continue
        if certain and (binding.start != certain.start or certain.binder is Binder.NARROWING):
            break
        seen.append(binding)
        if position < binding.until:
            certain = binding
    seen.reverse()
    settled_at = certain.start if certain else 0
    seen += [later for later in bindings if later.start > position and settled_at <= later.loop <= position]
    return _with_overloads_and_accessors(source, seen, bindings)


def first_binding_scope(source: Source, name: Name) -> tuple[int, bool]:
    """Return the innermost scope that may bind a name, and whether a function is left on the way to it."""
    scopes, index, left_function = source.facts.scopes, name.scope, False
    while (scope := scopes[index]).kind in BODIES and scope.parent != NONE:
        if name.name in source.bindings[index] or index in source.wildcards:
            break
        left_function = left_function or scope.kind is _FUNCTION
        index = scope.parent
    return index, left_function


def sole_local(source: Source, name: Name, scope: int) -> Binding | None:
    """Return a variable that a body binds once, before this use. Most names are such, and need no search."""
    bindings = source.bindings[scope].get(name.name)
    if not bindings or len(bindings) > 1 or source.facts.scopes[scope].kind not in BODIES:
        return None
    only = bindings[0]
    is_seen = only.start <= name.position < only.until and only.space & name.space
    return only if is_seen and only.binder is _VARIABLE else None


def is_outside_bodies(source: Source, index: int) -> bool:
    while index != NONE and (scope := source.facts.scopes[index]).kind not in BODIES:
        index = scope.parent
    return index == NONE


def _with_overloads_and_accessors(source: Source, seen: list[Binding], bindings: Sequence[Binding]) -> list[Binding]:
    """Return the bindings seen, with the overloads and accessors that an implementation or a setter does not hide."""
    if not any(binding.binder is Binder.DEFINITION for binding in seen):
        return seen
    definitions = source.facts.definitions
    taken = {id(binding) for binding in seen}
    return [
        binding
        for binding in bindings
        if id(binding) in taken
        or (
            binding.definition != NONE
            and ((data := definitions[binding.definition]).flags & Flag.OVERLOAD or data.kind is Kind.PROPERTY)
        )
    ]


def in_space(bindings: Sequence[Binding], space: int) -> Sequence[Binding]:
    if len(bindings) == 1:
        return bindings if bindings[0].space & space else ()
    return [binding for binding in bindings if binding.space & space]


def without_narrowing(bindings: Sequence[Binding]) -> list[Binding]:
    return [binding for binding in bindings if binding.binder is not Binder.NARROWING]


def is_type_parameter(source: Source, binding: Binding) -> bool:
    return binding.definition != NONE and source.facts.definitions[binding.definition].kind is Kind.TYPE_PARAMETER
