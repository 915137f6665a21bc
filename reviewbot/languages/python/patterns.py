"""The `match` statement."""

from tree_sitter import Node

from reviewbot.facts import NONE, Binder, InstanceOf, Member, Role
from reviewbot.languages.nodes import first_part, parts
from reviewbot.languages.python.narrowing import apply_narrowing, condition, narrow
from reviewbot.languages.python.state import Narrowing, State


def lower_match(state: State, node: Node) -> None:
    subjects = node.children_by_field_name("subject")
    values = [state.value(subject) for subject in subjects]
    body, frame = node.child_by_field_name("body"), state.frame
    for case in parts(body) if body is not None else ():
        outer, frame.until = frame.until, case.end_byte
        patterns = [part for part in parts(case) if part.type == "case_pattern"]
        paired = len(patterns) == len(subjects)
        for index, pattern in enumerate(patterns):
            matched = _pattern(state, pattern, values[index] if paired else NONE)
            if paired and matched != NONE:
                apply_narrowing(state, Narrowing(subjects[index], matched), pattern.end_byte, case.end_byte)
        guard = case.child_by_field_name("guard")
        if guard is not None and (test := first_part(guard)) is not None and condition(state, test):
            narrow(state, test, True, guard.end_byte, case.end_byte)
        state.run(case.child_by_field_name("consequence"))
        frame.until = outer


def _pattern(state: State, node: Node, value: int) -> int:
    """Bind a pattern's captures, and give the type that it shows the value to have."""
    kind, inner = node.type, parts(node)
    if kind in ("case_pattern", "union_pattern"):
        return state.union([_pattern(state, option, value) for option in inner])
    if kind == "dotted_name" and len(inner) > 1:
        _dotted(state, node)
    elif kind in ("dotted_name", "splat_pattern") and inner:
        _capture(state, inner[0], value if kind == "dotted_name" else NONE)
    elif kind == "as_pattern" and len(inner) == 2:
        matched = _pattern(state, inner[0], value)
        _capture(state, inner[1], value if matched == NONE else state.add(InstanceOf(matched)))
        return matched
    elif kind == "class_pattern" and inner:
        matched = _dotted(state, inner[0])
        instance = state.add(InstanceOf(matched))
        for argument in inner[1:]:
            is_keyword = (part := first_part(argument)) is not None and part.type == "keyword_pattern"
            _pattern(state, argument, instance if is_keyword else NONE)
        return matched
    elif kind == "keyword_pattern" and inner:
        member = state.add(Member(value, state.text(inner[0])))
        state.mark(Role.REFERENCE, member, inner[0])
        for part in inner[1:]:
            _pattern(state, part, member)
    elif kind in ("list_pattern", "tuple_pattern", "dict_pattern"):
        for part in inner:
            _pattern(state, part, NONE)
    return NONE


def _capture(state: State, name: Node, value: int) -> None:
    state.bind_name(state.text(name), Binder.VARIABLE, name.end_byte, value)


def _dotted(state: State, node: Node) -> int:
    value = state.value(first_part(node))
    for name in parts(node)[1:]:
        value = state.add(Member(value, state.text(name)))
        state.mark(Role.REFERENCE, value, name)
    return value
