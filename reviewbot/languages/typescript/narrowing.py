"""What a condition tells of a variable's or a member's type, over the code that it guards."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from reviewbot.facts import NONE, Binder, Mark, Member, Name, Otherwise, Space
from reviewbot.languages.nodes import first_part, parts
from reviewbot.languages.typescript.walker import GUARDED_ARGUMENTS, Walker, operator_of, unwrapped

_EXITS = frozenset({"return_statement", "throw_statement", "continue_statement", "break_statement"})
_PATH = re.compile(r"[\w$#.]+")
_ASSERTS_CONDITION = re.compile(r"assert|invariant|^t\.true$|^ok$", re.IGNORECASE)
_ASSERTS_TYPE = re.compile(r"ensure|require|expect[A-Z]|check|validate|verify|must", re.IGNORECASE)
_LONGEST_ASSERTION = 60

CONDITIONS = frozenset({"call_expression", "binary_expression", "unary_expression"})


def narrow(walker: Walker, condition: Node | None, holds: bool, start: int, until: int) -> None:
    """Narrow by a visited condition that is known to be true, or false, between two positions."""
    _record(walker, _knowledge(walker, condition, holds), start, until)


def _record(walker: Walker, known: dict[str, int], start: int, until: int) -> None:
    for name, value in known.items():
        if "." in name:
            walker.narrowed_members.setdefault(name.rpartition(".")[2], []).append((name, start, until, value))
        else:
            binding = walker.bind(name, Binder.NARROWING, value=value)
            binding.start, binding.until = start, until
            walker.narrowed_variables.setdefault(name, []).append(binding)


def forget_after_assignment(walker: Walker, assignment: Node) -> None:
    """End what was known of a variable or a path, for the rest of the block that assigns to it."""
    target = assignment.child_by_field_name("left")
    name, start, until = walker.text(target) if target else "", assignment.end_byte, walker.block_end
    if "." in name and (paths := walker.narrowed_members.get(name.rpartition(".")[2])):
        paths.append((name, start, until, None))
    for binding in walker.narrowed_variables.pop(name, ()):
        if binding.start <= start < binding.until:
            rest, binding.until = replace(binding, start=until), start
            if until < rest.until:
                walker.facts.bindings.append(rest)
                walker.narrowed_variables.setdefault(name, []).append(rest)
        elif start < binding.start:
            walker.narrowed_variables.setdefault(name, []).append(binding)


def narrowed_member(walker: Walker, node: Node, name: str) -> int | None:
    """Return what a path such as `this.parent` is known to hold at this place."""
    for path, start, until, value in reversed(walker.narrowed_members.get(name, ())):
        if start <= node.start_byte < until and path == walker.text(node):
            return value
    return None


def narrow_after_assertion(walker: Walker, call: Node) -> None:
    """Narrow the rest of a block after `assert(condition)`, `invariant(condition)` or `assertIsUser(value)`."""
    callee = call.child_by_field_name("function")
    if callee is None or callee.end_byte - callee.start_byte > _LONGEST_ASSERTION:
        return
    if _PATH.fullmatch(name := walker.text(callee)) and (_ASSERTS_TYPE.search(name) or _ASSERTS_CONDITION.search(name)):
        argument = first_part(call.child_by_field_name("arguments"))
        known = _guard(walker, call)
        if _ASSERTS_CONDITION.search(name):
            known |= _knowledge(walker, argument, True)
        _record(walker, known, call.end_byte, walker.block_end)


def leaves(statement: Node | None) -> bool:
    """Return whether control never reaches the statement's end."""
    while statement is not None and statement.type == "statement_block":
        inner = parts(statement)
        statement = inner[-1] if inner else None
    return statement is not None and statement.type in _EXITS


def _knowledge(walker: Walker, condition: Node | None, holds: bool) -> dict[str, int]:
    condition = unwrapped(condition)
    if condition is None:
        return {}
    if condition.type == "identifier":
        # A constant may hold a test. While that is read it holds none, so that `const a = !a` comes to an end.
        key = id(walker.declaration(walker.text(condition), walker.scope))
        if (test := walker.conditions.pop(key, None)) is None:
            return {}
        known_there = _knowledge(walker, test, holds)
        walker.conditions[key] = test
        return known_there
    if condition.type == "call_expression":
        return _guard(walker, condition) if holds else _failed_array_test(walker, condition)
    match operator_of(condition):
        case "!":
            return _knowledge(walker, condition.child_by_field_name("argument"), not holds)
        case "instanceof" if holds:
            return _instance_test(walker, condition)
        case "instanceof":
            return _failed_test(walker, condition.child_by_field_name("left"))
        case "&&" | "||" as symbol:
            known = [_knowledge(walker, operand, holds) for operand in _chain(condition, symbol)]
            if holds == (symbol == "&&"):
                return {name: value for branch in known for name, value in branch.items()}
            shared = [name for name in known[0] if all(name in branch for branch in known)]
            return {name: walker.either([branch[name] for branch in known]) for name in shared}
    return {}


def _chain(node: Node, symbol: str) -> list[Node | None]:
    operands = []
    left: Node | None = node
    while left is not None and operator_of(left) == symbol:
        operands.append(left.child_by_field_name("right"))
        left = left.child_by_field_name("left")
    return [left, *reversed(operands)]


def _is_narrowable(walker: Walker, node: Node) -> bool:
    if node.type == "member_expression":
        return node.end_byte in walker.values and bool(_PATH.fullmatch(walker.text(node)))
    return node.type == "identifier" and walker.text(node) in walker.variable_names


def _instance_test(walker: Walker, test: Node) -> dict[str, int]:
    subject, class_ = test.child_by_field_name("left"), test.child_by_field_name("right")
    if subject is None or class_ is None or not _is_narrowable(walker, subject):
        return {}
    first, *rest = walker.text(class_).split(".")
    type_ = walker.add(Name(first, walker.scope, class_.start_byte, Space.VALUE))
    for name in rest:
        type_ = walker.add(Member(type_, name))
    return {walker.text(subject): walker.instance(type_)}


def _guard(walker: Walker, call: Node) -> dict[str, int]:
    """Narrow by a call that may be of a type guard. If it is not, the variable stays what it was."""
    result = walker.values.get(call.end_byte, NONE)
    if result == NONE or not walker.typed:
        return {}
    subjects = dict(zip(GUARDED_ARGUMENTS, parts(call.child_by_field_name("arguments")), strict=False))
    if (callee := call.child_by_field_name("function")) and (receiver := callee.child_by_field_name("object")):
        subjects["Receiver"] = receiver
    known = {}
    for ending, subject in subjects.items():
        if _is_narrowable(walker, subject):
            before = walker.name(subject) if subject.type == "identifier" else walker.values[subject.end_byte]
            known[walker.text(subject)] = walker.add(Otherwise(walker.member(result, f"__narrowed{ending}"), before))
    return known


def _failed_array_test(walker: Walker, call: Node) -> dict[str, int]:
    is_test = walker.source.startswith(b"Array.isArray(", call.start_byte)
    return _failed_test(walker, first_part(call.child_by_field_name("arguments"))) if is_test else {}


def _failed_test(walker: Walker, subject: Node | None) -> dict[str, int]:
    """Keep a variable's value, but not as its type: if it was sure to pass the test, the compiler gives it `never`."""
    if not walker.typed or subject is None or subject.type != "identifier" or not _is_narrowable(walker, subject):
        return {}
    return {walker.text(subject): walker.marked(walker.name(subject), Mark.OPAQUE)}
