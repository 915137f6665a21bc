"""What test frameworks connect by name: tests, pytest's fixtures, and the targets of `mock.patch`."""

from collections.abc import Callable

from tree_sitter import Node

from reviewbot.facts import (
    END,
    NONE,
    Argument,
    Binder,
    Binding,
    Call,
    Definition,
    Flag,
    Member,
    ModuleRef,
    Name,
    Otherwise,
    Passing,
    Role,
    Scope,
    ScopeKind,
    Space,
    Super,
    This,
)
from reviewbot.languages.nodes import parts
from reviewbot.languages.python.decorators import Decorators
from reviewbot.languages.python.state import State, WrittenParameter, is_constant, split_arguments


def note_test(state: State, definition: Definition, decorators: Decorators) -> bool:
    """Flag a test, and say whether pytest supplies this function's parameters."""
    if decorators.fixture is not None:
        return True
    frame = state.frame
    if frame.kind is ScopeKind.FUNCTION or not definition.name.startswith("test") or decorators.is_property:
        return False
    # A mixin's tests run only under the name of a subclass.
    if frame.body is None or frame.body.holds_tests:
        definition.flags |= Flag.TEST
    return True


def inject(
    state: State, definition: Definition, written: list[WrittenParameter], decorators: Decorators
) -> dict[str, int]:
    """Refer to the fixture that each parameter names, and give its value."""
    named = [each for each in written if each.parameter.passing in (Passing.EITHER, Passing.KEYWORD)]
    # An unknown mark may fill a parameter, and a fixture's are looked up from whichever test asks for it.
    is_certain = not definition.decorators and not state.has_unread_marks and decorators.fixture is None
    own_name = _fixture_name(state, definition, decorators.fixture) if decorators.fixture else ""
    values = {}
    for parameter, node in named[decorators.mocks :]:
        if parameter.default is None and parameter.name not in state.parametrized:
            overrides = parameter.name == own_name
            values[parameter.name] = _fixture(state, parameter.name, node, overrides=overrides, is_certain=is_certain)
    return values


def _fixture(state: State, name: str, at: Node, *, overrides: bool = False, is_certain: bool = True) -> int:
    """The value of the fixture of this name. One that asks for its own name means the one that it overrides."""
    scope, holder = state.scope, state.enclosing_class()
    if overrides and (scope := state.facts.scopes[scope].parent) == NONE:
        scope = len(state.facts.scopes)
        state.facts.scopes.append(Scope(ScopeKind.BLOCK, NONE))
    fixture = state.add(Name(name, scope, END - 1, Space.INJECTED))
    site = state.mark(Role.REFERENCE, fixture, at)
    # In a class, a base or a subclass may supply it.
    site.guarded = not is_certain or holder is not None
    value = state.add(Call(fixture))
    if holder is None or not state.definitions[holder.definition].bases:
        return value
    owner = state.add(Super(holder.definition) if overrides else This(holder.definition))
    inherited = state.add(Member(owner, name, Space.INJECTED))
    state.mark(Role.REFERENCE, inherited, at).guarded = True
    return state.add(Otherwise(state.add(Call(inherited)), value))


def _fixture_name(state: State, definition: Definition, decorator: Node) -> str:
    _, options = split_arguments(state, decorator.child_by_field_name("arguments"))
    return state.string(options.get("name")) or definition.name


def offer_generated(state: State) -> None:
    """What `pytest_generate_tests` parametrizes is supplied as a fixture would be."""
    for name in sorted(state.parametrized):
        state.facts.bindings.append(Binding(name, state.scope, Binder.VARIABLE, Space.INJECTED))


def offer_fixture(state: State, index: int, decorator: Node) -> None:
    definition = state.definitions[index]
    name = _fixture_name(state, definition, decorator)
    binding = Binding(name, state.scope, Binder.DEFINITION, Space.INJECTED, index, start=definition.end)
    if name != definition.name:
        binding.binder, binding.value = Binder.VARIABLE, state.add(Name(definition.name, state.scope, definition.end))
    state.facts.bindings.append(binding)
    # pytest runs a fixture itself, and hands over what it yields or returns.
    definition.flags &= ~(Flag.ASYNC | Flag.GENERATOR)


def _note_parametrize(state: State, node: Node, arguments: list[Argument]) -> None:
    positional, keywords = split_arguments(state, node.child_by_field_name("arguments"))
    names = positional[0] if positional else keywords.get("argnames")
    if names is None or is_constant(keywords.get("indirect"), "true"):
        return
    listed = set(_names(state, names))
    state.has_unread_marks |= not listed
    if (indirect := keywords.get("indirect")) is not None:
        listed -= set(_names(state, indirect))
    state.parametrized |= listed


def _names(state: State, node: Node) -> list[str]:
    if node.type == "string":
        return (state.string(node) or "").replace(",", " ").split()
    return [name for part in parts(node) for name in _names(state, part)]


def _note_fixture_names(state: State, node: Node, arguments: list[Argument]) -> None:
    for argument in split_arguments(state, node.child_by_field_name("arguments"))[0]:
        if name := state.string(argument):
            _fixture(state, name, argument)


def _note_patch(state: State, node: Node, arguments: list[Argument]) -> None:
    """`patch("a.b.c")`, `patch.object(a, "b")`, and `monkeypatch.setattr` in both of those forms."""
    origin = state.origin(node.child_by_field_name("function"))
    if not any(word in origin for word in ("mock", "monkeypatch", "MonkeyPatch")) and origin not in _SHORT_PATCHERS:
        return
    positional, keywords = split_arguments(state, node.child_by_field_name("arguments"))
    if not positional or arguments[0].keyword:
        return
    at = positional[0]
    if (dotted := state.string(at)) is not None:
        target = _dotted_target(state, dotted)
    elif len(positional) > 1 and (name := state.string(at := positional[1])) and not origin.endswith("patch"):
        target = state.add(Member(arguments[0].value, name))
    else:
        return
    may_be_absent = is_constant(keywords.get("create"), "true") or is_constant(keywords.get("raising"), "false")
    state.mark(Role.REFERENCE, target, at).guarded |= may_be_absent


def _dotted_target(state: State, dotted: str) -> int:
    first, *names = dotted.split(".")
    if not names or not all(name.isidentifier() for name in (first, *names)):
        return NONE
    target = state.add(ModuleRef(first))
    for name in names:
        target = state.add(Member(target, name))
    return target


_SHORT_PATCHERS = frozenset({"m.setattr", "mp.setattr", "m.delattr", "mp.delattr"})
NOTED_CALLS: dict[str, Callable[[State, Node, list[Argument]], None]] = {
    "parametrize": _note_parametrize,
    "usefixtures": _note_fixture_names,
    "getfixturevalue": _note_fixture_names,
    **dict.fromkeys(("patch", "object", "spy", "setattr", "delattr"), _note_patch),
}
