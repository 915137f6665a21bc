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
    Passing,
    Role,
    ScopeKind,
    Space,
)
from reviewbot.languages.python.decorators import Decorators
from reviewbot.languages.python.state import State, WrittenParameter, is_constant, parts, split_arguments


def note_test(state: State, definition: Definition, decorators: Decorators) -> bool:
    """Flag a test, and say whether pytest supplies this function's parameters."""
    if decorators.fixture is not None:
        return True
    frame = state.frame
    is_collected = frame.kind is ScopeKind.MODULE or (frame.body is not None and frame.body.holds_tests)
    if is_collected and definition.name.startswith("test") and not decorators.is_property:
        definition.flags |= Flag.TEST
        return True
    return False


def inject(
    state: State, definition: Definition, written: list[WrittenParameter], decorators: Decorators
) -> dict[str, int]:
    """Refer to the fixture that each parameter names, and give its value."""
    named = [each for each in written if each.parameter.passing in (Passing.EITHER, Passing.KEYWORD)]
    values = {}
    for parameter, node in named[decorators.mocks :]:
        if parameter.default is None and parameter.name not in state.parametrized:
            # A fixture that asks for its own name means the one that it overrides.
            overrides = decorators.fixture is not None and parameter.name == definition.name
            scope = state.facts.scopes[state.scope].parent if overrides else state.scope
            values[parameter.name] = state.add(Call(_fixture(state, parameter.name, node, scope)))
    return values


def _fixture(state: State, name: str, at: Node, scope: int) -> int:
    fixture = state.add(Name(name, scope, END - 1, Space.INJECTED))
    # A plugin that the repository does not hold may supply any fixture, so a lost one proves nothing.
    state.mark(Role.REFERENCE, fixture, at)
    return fixture


def offer_fixture(state: State, index: int, decorator: Node) -> None:
    definition = state.definitions[index]
    _, options = split_arguments(state, decorator.child_by_field_name("arguments"))
    name = state.string(options.get("name")) or definition.name
    state.facts.bindings.append(Binding(name, state.scope, Binder.DEFINITION, Space.INJECTED, index))
    # pytest runs a fixture itself, and hands over what it yields or returns.
    definition.flags &= ~(Flag.ASYNC | Flag.GENERATOR)


def _note_parametrize(state: State, node: Node, arguments: list[Argument]) -> None:
    positional, keywords = split_arguments(state, node.child_by_field_name("arguments"))
    names = positional[0] if positional else keywords.get("argnames")
    if names is None or is_constant(keywords.get("indirect"), "true"):
        return
    listed = set(_names(state, names))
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
            _fixture(state, name, argument, state.scope)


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
