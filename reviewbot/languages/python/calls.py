"""Calls, and the built-in ones that are really part of the language: `super`, `type`, `cast`, `getattr`."""

from collections.abc import Callable

from tree_sitter import Node

from reviewbot.facts import (
    NONE,
    Argument,
    Flag,
    InstanceOf,
    Member,
    ModuleRef,
    Name,
    Operation,
    Otherwise,
    Role,
    ScopeKind,
    Spread,
    Super,
    Tuple,
    TypeOf,
    Use,
)
from reviewbot.languages.builder import argument_at
from reviewbot.languages.nodes import first_part, parts
from reviewbot.languages.python.annotations import lower_annotation, special_form
from reviewbot.languages.python.flow import EXPECTING, expect_errors
from reviewbot.languages.python.imports import list_exports
from reviewbot.languages.python.narrowing import apply_narrowing
from reviewbot.languages.python.parsing import field_id
from reviewbot.languages.python.state import CALL, DEREFERENCED, OTHER, FieldWrite, Narrowing, State, split_arguments

_FUNCTION, _ARGUMENTS, _OBJECT = map(field_id, ("function", "arguments", "object"))
_ATTRIBUTE, _NAME, _VALUE = map(field_id, ("attribute", "name", "value"))
# The grammar reads `*a.b()` as `(*a).b()`.
_MAY_HIDE_STAR = frozenset(
    {"call", "attribute", "subscript", "binary_operator", "boolean_operator", "conditional_expression"}
)
_SPREADS = {"list_splat": Spread.POSITIONAL, "dictionary_splat": Spread.KEYWORDS}


def lower_call(state: State, node: Node, use: Use) -> int:
    function, listed = node.child_by_field_id(_FUNCTION), node.child_by_field_id(_ARGUMENTS)
    if function is None or listed is None:
        state.run(node)
        return NONE
    kind, name, at = function.type, "", function
    if kind == "identifier":
        name = state.text(function)
        if name in _BUILT_IN and state.is_builtin(name):
            return _BUILT_IN[name](state, node, listed)
        callee = state.add(Name(name, state.scope, function.start_byte))
    elif kind == "attribute" and (attribute := function.child_by_field_id(_ATTRIBUTE)) is not None:
        name, at = state.text(attribute), attribute
        owner = state.value(function.child_by_field_id(_OBJECT), DEREFERENCED)
        callee = state.add(TypeOf(owner) if name == "__class__" else Member(owner, name))
    else:
        callee, at = state.value(function), listed
    if name == "cast" and special_form(state, function):
        return _cast(state, listed)
    arguments = _expecting(state, node, listed) if name in EXPECTING else _arguments(state, listed)
    if name in _NOTED:
        _NOTED[name](state, node, arguments)
    call = state.call(callee, arguments)
    site = state.mark(CALL, call, at, use)
    if listed.type == "argument_list":
        state.set_brackets(site, *listed.byte_range)
    if name in state.frame.probed:
        site.guarded = True
    elif name in state.frame.maybe_callable:
        site.guarded = site.guards_only_arguments = True
    elif site.guarded:
        site.guards_only_arguments = Role.REFERENCE not in state.tolerated
    return state.show_call(node, site)


def _arguments(state: State, listed: Node) -> list[Argument]:
    if listed.type != "argument_list":
        return [argument_at(listed, state.value(listed))]
    arguments = []
    for node in listed.named_children:
        kind = node.type
        if kind == "keyword_argument":
            if (keyword := node.child_by_field_id(_NAME)) is not None:
                value = node.child_by_field_id(_VALUE)
                arguments.append(argument_at(node, state.value(value), state.text(keyword), value_node=value))
        elif kind in _SPREADS:
            value = first_part(node)
            arguments.append(argument_at(node, state.value(value, DEREFERENCED), "", _SPREADS[kind], value))
        elif lowering := state.lowerings.get(kind):
            arguments.append(argument_at(node, lowering(state, node, OTHER)))
            if kind in _MAY_HIDE_STAR and state.source.startswith(b"*", node.start_byte):
                arguments[-1].spread, arguments[-1].value_offset = Spread.POSITIONAL, 1
        elif not node.is_extra:
            arguments.append(argument_at(node, state.value(node)))
    return arguments


def _expecting(state: State, call: Node, listed: Node) -> list[Argument]:
    """Lower the arguments of `assertRaises(TypeError, lambda: ...)` or the like."""
    outer = state.catches, state.tolerated
    expect_errors(state, call)
    arguments = _arguments(state, listed)
    state.catches, state.tolerated = outer
    return arguments


def _cast(state: State, listed: Node) -> int:
    target, *values = parts(listed) or [listed]
    declared = lower_annotation(state, target) if values else NONE
    given = [
        state.value(node.child_by_field_id(_VALUE) if node.type == "keyword_argument" else node) for node in values
    ]
    return NONE if declared == NONE else state.add(Otherwise(state.add(InstanceOf(declared)), given[0]))


# ---- Built-in functions


def _super(state: State, node: Node, listed: Node) -> int:
    arguments, holder = _arguments(state, listed), state.enclosing_class()
    if holder is None:
        return NONE
    named = first_part(listed) if arguments else None
    if named is not None and state.text(named).rpartition(".")[2] != state.definitions[holder.definition].name:
        return NONE
    return state.add(Super(holder.definition))


def _type(state: State, node: Node, listed: Node) -> int:
    arguments = _arguments(state, listed)
    return state.add(TypeOf(arguments[0].value)) if len(arguments) == 1 and arguments[0].value != NONE else NONE


def _checked_type(state: State, value: int) -> int:
    """Return the second argument of `isinstance`, as a type."""
    expression = None if value == NONE else state.expressions[value]
    if type(expression) is Tuple:
        return state.union([_checked_type(state, item) for item in expression.items])
    if type(expression) is Operation:
        return state.union(expression.operands)
    return value


def _instance_check(state: State, node: Node, listed: Node) -> int:
    arguments, subject = _arguments(state, listed), first_part(listed)
    if len(arguments) == 2 and subject is not None and (checked := _checked_type(state, arguments[1].value)) != NONE:
        is_subclass = state.source.startswith(b"issubclass", node.start_byte)
        # A class that goes by its own name is known better than any base of it.
        if not (is_subclass and state.text(subject).rpartition(".")[2][:1].isupper()):
            state.checks[node.id] = Narrowing(subject, state.add(TypeOf(checked)) if is_subclass else checked)
    return state.literal("bool")


def _named_member(state: State, listed: Node, role: Role, *, may_be_absent: bool) -> tuple[int, list[Argument]]:
    """Refer to the member that `getattr` or the like names in a string. Return it and the arguments."""
    arguments, nodes = _arguments(state, listed), parts(listed)
    name = state.string(nodes[1]) if len(nodes) == len(arguments) > 1 else None
    if not name:
        return NONE, arguments
    member = state.add(Member(arguments[0].value, name))
    state.mark(role, member, nodes[1]).guarded |= may_be_absent
    if may_be_absent:
        state.frame.probed.add(name)
    return member, arguments


def _getattr(state: State, node: Node, listed: Node) -> int:
    member, arguments = _named_member(state, listed, Role.REFERENCE, may_be_absent=len(parts(listed)) > 2)
    return member if len(arguments) == 2 else NONE


def _hasattr(state: State, node: Node, listed: Node) -> int:
    _named_member(state, listed, Role.REFERENCE, may_be_absent=True)
    return state.literal("bool")


def _callable(state: State, node: Node, listed: Node) -> int:
    """Lower `callable(x)`, after which the function is ready for `x` to be a plain value."""
    _arguments(state, listed)
    if (subject := first_part(listed)) is not None:
        state.frame.maybe_callable.add(state.text(subject).rpartition(".")[2])
    return state.literal("bool")


def _setattr(state: State, node: Node, listed: Node) -> int:
    _note_setattr(state, node, _arguments(state, listed))
    return NONE


def _note_setattr(state: State, node: Node, arguments: list[Argument]) -> None:
    """Record a `setattr`. A class or module that sets attributes by computed names may have any."""
    nodes, _ = split_arguments(state, node.child_by_field_id(_ARGUMENTS))
    if not nodes:
        return
    if len(nodes) > 2 and not (state.receiver_class(nodes[0]) and state.string(nodes[1])):
        state.alter(arguments[0].value)
    holder = state.receiver_class(nodes[0]) if len(nodes) > 2 else state.enclosing_class()
    if holder is None:
        if "modules[" in state.text(nodes[0]) or state.frame is state.module:
            state.definitions[0].flags |= Flag.OPEN
    elif holder.body is not None and len(nodes) > 1 and state.string(nodes[-2]):
        holder.body.writes.append(FieldWrite(nodes[-2], nodes[-2].children[1], NONE, arguments[-1].value))
    else:
        state.definitions[holder.definition].flags |= Flag.OPEN


def _namespace(state: State, node: Node, listed: Node) -> int:
    """Lower `globals()`, `locals()` or `vars()`, through which names can be added."""
    arguments, subject = _arguments(state, listed), first_part(listed)
    if may_be_written(state, node):
        state.alter(arguments[0].value if arguments else NONE)
        if (holder := state.receiver_class(subject)) is not None:
            state.definitions[holder.definition].flags |= Flag.OPEN
        elif subject is None:
            is_global = state.source.startswith(b"globals", node.start_byte)
            state.definitions[0 if is_global else state.frame.definition].flags |= Flag.OPEN
    return state.literal("dict")


def may_be_written(state: State, node: Node) -> bool:
    """Return whether a namespace may be written to here. A look-up or a spread is no write."""
    parent = node.parent
    if parent is None or parent.type in ("dictionary_splat", "comparison_operator", "binary_operator", "for_in_clause"):
        return False
    if parent.type == "attribute":
        return state.text(parent).endswith(("update", "setdefault", "__setitem__"))
    if parent.type == "subscript":
        return (outer := parent.parent) is not None and outer.child_by_field_name("left") == parent
    return True


def _exec(state: State, node: Node, listed: Node) -> int:
    if len(_arguments(state, listed)) == 1 and state.frame.kind is not ScopeKind.FUNCTION:
        state.definitions[state.frame.definition].flags |= Flag.OPEN
    return NONE


_BUILT_IN: dict[str, Callable[[State, Node, Node], int]] = {
    "super": _super,
    "type": _type,
    "isinstance": _instance_check,
    "issubclass": _instance_check,
    "getattr": _getattr,
    "hasattr": _hasattr,
    "callable": _callable,
    "setattr": _setattr,
    "globals": _namespace,
    "locals": _namespace,
    "vars": _namespace,
    "exec": _exec,
}


# ---- Ordinary calls that say something more


def _note_new(state: State, node: Node, arguments: list[Argument]) -> None:
    """Drop the receiver that `super().__new__(cls)` writes out, and other calls through `super()` imply.

    Passed another class, it makes the class whose `__new__` this is give something other than its instances.
    """
    frame, first = state.frame, first_part(node.child_by_field_id(_ARGUMENTS))
    if state.definitions[frame.definition].name == "__new__" and state.receiver_class(first) is None:
        state.alter(state.add(Name(frame.receiver, frame.scope, node.start_byte)))
    if arguments and arguments[0].spread is Spread.NO and state.source.startswith(b"super(", node.start_byte):
        del arguments[0]


def _note_extension(state: State, node: Node, arguments: list[Argument]) -> None:
    """Record `__all__.extend(...)`, `self.__dict__.update(...)` and the like."""
    function, listed = node.child_by_field_id(_FUNCTION), node.child_by_field_id(_ARGUMENTS)
    owner = None if function is None else function.child_by_field_id(_OBJECT)
    state.note_item(owner, NONE)
    if owner is None or listed is None or not state.source.endswith(b"__", 0, owner.end_byte):
        return
    if state.text(owner) == "__all__":
        list_exports(state, listed if state.text(node).startswith("__all__.append") else first_part(listed))
    elif (holder := state.receiver_class(owner.child_by_field_id(_OBJECT))) is not None:
        state.definitions[holder.definition].flags |= Flag.OPEN


def _note_assertion(state: State, node: Node, arguments: list[Argument]) -> None:
    nodes, _ = split_arguments(state, node.child_by_field_id(_ARGUMENTS))
    if len(nodes) > 1 and (checked := _checked_type(state, arguments[1].value)) != NONE:
        apply_narrowing(state, Narrowing(nodes[0], checked), node.end_byte, state.frame.until)


def _note_copy(state: State, node: Node, arguments: list[Argument]) -> None:
    """Record that `update_wrapper` alters its first argument, by copying the second's attributes."""
    state.alter(arguments[0].value if arguments else NONE)


def _note_import(state: State, node: Node, arguments: list[Argument]) -> None:
    nodes, _ = split_arguments(state, node.child_by_field_id(_ARGUMENTS))
    if len(nodes) == 1 and (name := state.string(nodes[0])) and all(map(str.isidentifier, name.split("."))):
        state.mark(Role.IMPORT, state.add(ModuleRef(name)), nodes[0])


_NOTED: dict[str, Callable[[State, Node, list[Argument]], None]] = {
    "import_module": _note_import,
    "update_wrapper": _note_copy,
    "__new__": _note_new,
    "__setattr__": _note_setattr,
    "append": _note_extension,
    "extend": _note_extension,
    "update": _note_extension,
    "setdefault": _note_extension,
    "assertIsInstance": _note_assertion,
}
