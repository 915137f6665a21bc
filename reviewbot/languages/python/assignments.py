"""Assignments: locals, module variables, fields, type aliases and type variables."""

import re

from tree_sitter import Node

from reviewbot.facts import (
    END,
    NONE,
    Binder,
    Call,
    Defined,
    Definition,
    Flag,
    InstanceOf,
    Kind,
    Member,
    Name,
    Otherwise,
    Role,
    ScopeKind,
    Use,
)
from reviewbot.languages.nodes import first_part, parts
from reviewbot.languages.python.annotations import (
    declare_type_parameters,
    is_special_form,
    lower_annotation,
    outermost,
    special_form,
)
from reviewbot.languages.python.imports import list_exports
from reviewbot.languages.python.parsing import field_id
from reviewbot.languages.python.records import define_named_tuple, describe_field, is_named_tuple_call
from reviewbot.languages.python.state import (
    DEREFERENCED,
    FUNCTION,
    VARIABLE,
    FieldWrite,
    Lowering,
    State,
    Statement,
    split_arguments,
    unwrapped,
)
from reviewbot.languages.python.type_comments import lower_comment, type_after
from reviewbot.languages.spelling import Speller

_LEFT, _RIGHT, _TYPE = map(field_id, ("left", "right", "type"))
_SEQUENCES = frozenset({"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list"})
_WRAPPED = frozenset({"as_pattern_target", "parenthesized_expression"})
_STARRED = frozenset({"list_splat_pattern", "list_splat"})
_CONTAINERS = ("dict", "dictionary", "list", "set", "tuple", "deque", "queue", "counter", "future")
_DESCRIPTIONS = frozenset(
    {"__doc__", "__name__", "__qualname__", "__module__", "__annotations__", "__signature__", "__wrapped__", "__test__",
     "__cause__", "__context__", "__traceback__", "__suppress_context__", "__notes__", "__version__"}
)  # fmt: skip
"""The special attributes that can be assigned to with no effect on what the object does."""
_TYPE_NAME = re.compile(r"_*[A-Z]\w*[a-z]\w*")
_TYPE_UNION = re.compile(r"[\w.\s|\[\],\"'()]+")


def _assignment(state: State, node: Node, use: Use) -> int:
    target, right = node.child_by_field_id(_LEFT), node.child_by_field_id(_RIGHT)
    if target is None:
        return state.value(right)
    annotation = node.child_by_field_id(_TYPE)
    if target.type == "identifier" and state.frame.kind is not FUNCTION:
        return _define(state, node, target, annotation, right)
    declared, hides_value = _declared(state, node, annotation)
    if target.type in _SEQUENCES:
        value = _unpacked(state, target, right)
    else:
        value = _expected(state, state.value(right), declared)
    bind_target(state, target, NONE if hides_value else value, node.end_byte, declared, node)
    return value


def _expected(state: State, value: int, declared: int) -> int:
    """Give a lambda that is assigned to a typed name its parameters' types from there."""
    if declared != NONE and value != NONE and type(defined := state.expressions[value]) is Defined:
        state.definitions[defined.definition].context = state.add(InstanceOf(declared))
    return value


def _declared(state: State, assignment: Node, annotation: Node | None) -> tuple[int, bool]:
    """Return the target's type, and whether it may hold anything, as with `Any` but not a bare `Final`."""
    if annotation is not None:
        declared = lower_annotation(state, annotation)
    elif state.has_type_comments and (annotation := type_after(state, assignment)):
        declared = lower_comment(state, annotation)
    else:
        return NONE, False
    return declared, declared == NONE and special_form(state, unwrapped(annotation)) not in ("Final", "ClassVar")


def _unpacked(state: State, target: Node, right: Node | None) -> int:
    value = state.value(right, DEREFERENCED)
    items, sites = parts(target), state.facts.sites
    if sites and sites[-1].expression == value and len(items) > 1 and not any(item.type in _STARRED for item in items):
        sites[-1].results = len(items)
    return value


def bind_target(
    state: State, target: Node | None, value: int, start: int, declared: int = NONE, assignment: Node | None = None
) -> None:
    """Give a value to whatever stands left of `=`, or after `for` or `as`."""
    if target is None:
        return
    kind = target.type
    if kind == "identifier":
        _bind_variable(state, target, value, start, declared, assignment)
    elif kind == "attribute":
        _write_member(state, target, value, start, declared)
    elif kind in _WRAPPED or (kind == "tuple_pattern" and target.child_count == 3):
        bind_target(state, first_part(target), value, start, declared, assignment)
    elif kind in _SEQUENCES:
        after_star = False
        for index, item in enumerate(parts(target)):
            if item.type in _STARRED:
                after_star = True
                bind_target(state, first_part(item), state.literal("list"), start, NONE, assignment)
            else:
                part = NONE if after_star or value == NONE else _nth(state, value, index)
                bind_target(state, item, part, start, NONE, assignment)
    else:
        _write_item(state, target, value)


def _nth(state: State, value: int, index: int) -> int:
    return state.add(Otherwise(state.add(Member(value, str(index))), state.element(value)))


def _bind_variable(state: State, target: Node, value: int, start: int, declared: int, assignment: Node | None) -> None:
    name, frame = state.text(target), state.frame
    if name in frame.shared:
        state.mark(Role.WRITE, state.name(target), target)
    binding = state.bind_name(name, VARIABLE, start, value)
    binding.type = declared
    if frame.members:
        _forget_members(state, target)
    if frame.kind is FUNCTION:
        return
    if frame.kind is ScopeKind.BLOCK:
        frame.variables.add(name)
    elif assignment is not None:
        binding.definition = _new_variable(state, target, assignment, assignment.child_by_field_id(_RIGHT))
        state.definitions[binding.definition].value = value


def _forget_members(state: State, target: Node) -> None:
    prefix, members = state.source[target.start_byte : target.end_byte] + b".", state.frame.members
    for path in [path for path in members if path.startswith(prefix)]:
        del members[path]


def _write_member(state: State, target: Node, value: int, start: int, declared: int) -> None:
    owner, name = target.child_by_field_name("object"), target.child_by_field_name("attribute")
    if name is None:
        return
    written_to, text = state.value(owner, DEREFERENCED), state.text(name)
    member = state.add(Member(written_to, text))
    if text.startswith("__") and text.endswith("__") and text not in _DESCRIPTIONS:
        state.alter(written_to)
    state.mark(Role.WRITE, member, name)
    if (holder := state.receiver_class(owner)) is not None and holder.body is not None:
        holder.body.writes.append(FieldWrite(target, name, declared, value))
        if state.text(name) == "__dict__":
            state.definitions[holder.definition].flags |= Flag.OPEN
    members, path = state.frame.members, state.source[target.start_byte : target.end_byte]
    _forget_members(state, target)
    members.pop(path, None)
    if _accepts_anything(state, value):
        members[path] = NONE, start, state.frame.until
    elif declared == NONE and _is_call_result(state, value):
        members[path] = value, start, state.frame.until


def _accepts_anything(state: State, value: int) -> bool:
    """Return whether a framework says that a value accepts any use, whatever type its place declares."""
    held = None if value == NONE else state.expressions[value]
    if type(held) is Name and (binding := state.frame.bindings.get(held.name)):
        value = binding.value
    return any(_callee_name(state, value).endswith(framework.untyped_makers) for framework in state.frameworks)


def _is_call_result(state: State, value: int) -> bool:
    """Return whether a call gave the value. A new, empty container does not count: a declaration says more."""
    return bool(name := _callee_name(state, value)) and not name.lower().endswith(_CONTAINERS)


def _callee_name(state: State, value: int) -> str:
    """Return the name that is called to give a value, or ""."""
    call = None if value == NONE else state.expressions[value]
    return Speller(state.expressions).spelling(call.callee) if type(call) is Call else ""


def _write_item(state: State, target: Node, value: int) -> None:
    state.value(target)
    container = target.child_by_field_name("value")
    if container is None:
        return
    state.note_item(container, value)
    if state.origin(container) == "sys.modules" and "__name__" in state.text(target):
        state.definitions[0].flags |= Flag.OPEN


def _augmented(state: State, node: Node, use: Use) -> int:
    target, right = node.child_by_field_id(_LEFT), node.child_by_field_id(_RIGHT)
    state.facts.altered.append(state.value(target, DEREFERENCED))
    state.value(right, DEREFERENCED)
    if target is not None and state.frame is state.module and state.text(target) == "__all__":
        list_exports(state, right)
    return NONE


# ---- Assignments that define symbols


def _define(state: State, node: Node, target: Node, annotation: Node | None, right: Node | None) -> int:
    """Define `name = value` in a module or a class."""
    name = state.text(target)
    if name == "__all__" and state.frame is state.module:
        list_exports(state, right, replace=True)
    index = _new_variable(state, target, node, right)
    definition = state.definitions[index]
    outer, state.owner = state.owner, index
    if right is None or not _define_type(state, index, annotation, unwrapped(right)):
        definition.type, hides_value = _declared(state, node, annotation)
        value = _expected(state, state.value(right), definition.type)
        definition.value = NONE if hides_value or (right and is_named_tuple_call(state, right)) else value
        if state.frame.body is not None:
            describe_field(state, state.frame.body, index, annotation, right)
    state.owner = outer
    if definition.kind in (Kind.VARIABLE, Kind.FIELD):
        binding = state.bind_name(name, VARIABLE, node.end_byte, definition.value)
        binding.type = definition.type
    else:
        binding = state.bind_name(name, Binder.DEFINITION, node.end_byte)
    binding.definition = index
    return definition.value


def _new_variable(state: State, target: Node, node: Node, right: Node | None) -> int:
    in_class = state.frame.kind is ScopeKind.TYPE
    index = state.define(Kind.FIELD if in_class else Kind.VARIABLE, target, node, right)
    definition = state.definitions[index]
    definition.parent = state.frame.definition
    if state.frame.until != END:
        definition.flags |= Flag.CONDITIONAL
    if definition.name.isupper():
        definition.flags |= Flag.CONSTANT
    return index


def _define_type(state: State, index: int, annotation: Node | None, right: Node) -> bool:
    """Make a variable an alias, a type parameter or a named tuple, if it is one."""
    definition = state.definitions[index]
    if is_named_tuple_call(state, right):
        return define_named_tuple(state, index, right)
    if annotation is None and right.type == "call":
        return _define_type_by_call(state, definition, right)
    if annotation is not None:
        is_alias = state.text(annotation).strip("\"'").endswith("TypeAlias")
    else:
        is_alias = _looks_like_type(state, definition.name, right)
    if is_alias:
        state.used_type_variables = {}
        definition.kind, definition.type = Kind.ALIAS, lower_annotation(state, right)
        definition.type_parameters = list(state.used_type_variables.values())
    return is_alias


def _looks_like_type(state: State, name: str, right: Node) -> bool:
    if right.type == "binary_operator":
        text = state.text(right)
        return bool(_TYPE_NAME.fullmatch(name) and "|" in text and _TYPE_UNION.fullmatch(text)) and "(" not in text
    generic, arguments = outermost(right)
    if generic is None or not arguments:
        return False
    is_generic = bool(special_form(state, generic)) or state.text(generic) in ("list", "dict", "set", "frozenset")
    return is_special_form(state, generic) or (is_generic and bool(_TYPE_NAME.fullmatch(name)))


def _define_type_by_call(state: State, definition: Definition, call: Node) -> bool:
    form = special_form(state, call.child_by_field_name("function"))
    if form not in ("TypeVar", "ParamSpec", "TypeVarTuple", "NewType", "TypeAliasType"):
        return False
    positional, keywords = split_arguments(state, call.child_by_field_name("arguments"))
    choices = positional[1:] + [keywords[key] for key in ("bound", "tp", "value") if key in keywords]
    definition.type = state.union([lower_annotation(state, choice) for choice in choices])
    if form in ("NewType", "TypeAliasType"):
        definition.kind = Kind.ALIAS
    else:
        definition.kind, definition.value = Kind.TYPE_PARAMETER, lower_annotation(state, keywords.get("default"))
        state.type_variables.add(definition.name)
    return True


def _type_statement(state: State, node: Node) -> None:
    left, right = node.child_by_field_id(_LEFT), node.child_by_field_id(_RIGHT)
    if left is None:
        return
    left = unwrapped(left)
    name, *brackets = parts(left) if left.type == "generic_type" else [left]
    if name.type != "identifier":
        # The grammar takes `type(x).y = z` for an alias.
        state.run(node)
        return
    index = state.define(Kind.ALIAS, name, node, right)
    outer = state.owner, state.type_parameters
    state.owner = index
    state.definitions[index].scope = state.new_scope(ScopeKind.BLOCK, index)
    declare_type_parameters(state, index, brackets[0] if brackets else None)
    state.definitions[index].type = lower_annotation(state, right)
    state.owner, state.type_parameters = outer
    state.bind_name(state.text(name), Binder.DEFINITION, node.start_byte).definition = index


def _global_or_nonlocal(state: State, node: Node) -> None:
    """Record a `global` or `nonlocal` statement."""
    for name in map(state.text, parts(node)):
        holder = state.module
        if node.type == "nonlocal_statement":
            around = []
            frame = state.frame.outer
            while frame is not None:
                if frame.kind is FUNCTION:
                    around.append(frame)
                frame = frame.outer
            holder = next((frame for frame in around if name in frame.bindings), around[0] if around else state.frame)
        if holder is not state.frame:
            state.frame.shared[name] = holder


LOWERINGS: dict[str, Lowering] = {"assignment": _assignment, "augmented_assignment": _augmented}
STATEMENTS: dict[str, Statement] = {
    "type_alias_statement": _type_statement,
    "global_statement": _global_or_nonlocal,
    "nonlocal_statement": _global_or_nonlocal,
}
