"""What conditions show about types."""

from tree_sitter import Node

from reviewbot.facts import NONE, Binder, Binding, InstanceOf, Space
from reviewbot.languages.nodes import first_part, parts
from reviewbot.languages.python.state import Narrowing, State, split_arguments, unwrapped

_EXITS = frozenset({"return_statement", "raise_statement", "continue_statement", "break_statement"})
_EXITING_CALLS = frozenset({"sys.exit", "os._exit", "self.fail", "typing.assert_never"})
_DEEPEST_CONDITION = 16


def condition(state: State, node: Node | None) -> bool:
    """Lower an expression that is tested for truth, and say whether it checks a type."""
    checks = len(state.checks)
    if (value := state.value(node)) != NONE:
        state.facts.tested.append(value)
        if node is not None and node.type == "boolean_operator":
            state.facts.tested.append(len(state.expressions) - 1)
    return len(state.checks) != checks


def narrow(state: State, test: Node, outcome: bool, start: int, until: int) -> None:
    """Record what holds from `start` to `until`, given that a lowered condition came out this way."""
    for narrowing in _shown(state, test, outcome, _DEEPEST_CONDITION):
        apply_narrowing(state, narrowing, start, until)


def narrow_unless_replaced(state: State, test: Node, block: Node) -> None:
    """Narrow x after `if not isinstance(x, T): x = convert(x)` to the new value or the tested type."""
    for narrowing in _shown(state, test, False, _DEEPEST_CONDITION):
        binding = state.frame.bindings.get(state.text(narrowing.subject))
        if binding is not None and binding.until == block.end_byte and binding.start > block.start_byte:
            # The block's own narrowing must hide an exclusion, and must not hide a type.
            apply_narrowing(
                state, narrowing, test.end_byte if narrowing.excludes else binding.start - 1, state.frame.until
            )


def apply_narrowing(state: State, narrowing: Narrowing, start: int, until: int) -> None:
    subject = unwrapped(narrowing.subject)
    if subject.type == "named_expression":
        subject = subject.child_by_field_name("name") or subject
    if subject.type == "identifier":
        name = state.text(subject)
        binding = Binding(name, state.scope, Binder.NARROWING, Space.VALUE, NONE, narrowing.type, NONE, start, until)
        binding.excludes = narrowing.excludes
        state.facts.bindings.append(binding)
    elif subject.type == "attribute" and not narrowing.excludes:
        path = state.source[subject.start_byte : subject.end_byte]
        state.frame.members[path] = state.add(InstanceOf(narrowing.type)), start, until


def _shown(state: State, node: Node | None, outcome: bool, depth: int) -> list[Narrowing]:
    if node is None or depth == 0:
        return []
    node = unwrapped(node)
    if node.type == "not_operator":
        return _shown(state, node.child_by_field_name("argument"), not outcome, depth - 1)
    if node.type != "boolean_operator":
        check = state.checks.get(node.id)
        if check is None or outcome != _is_negated(node):
            return [check] if check else []
        # An object that is not exactly of a type may still be of a subtype.
        return [check._replace(excludes=True)] if node.type == "call" else []
    left = _shown(state, node.child_by_field_name("left"), outcome, depth - 1)
    right = _shown(state, node.child_by_field_name("right"), outcome, depth - 1)
    operator = node.child_by_field_name("operator")
    if (operator is not None and operator.type == "and") == outcome:
        return left + right
    return [
        Narrowing(first.subject, state.union([first.type, other.type]))
        for first in left[-1:]
        for other in right[-1:]
        if not (first.excludes or other.excludes) and state.text(first.subject) == state.text(other.subject)
    ]


def _is_negated(node: Node) -> bool:
    return node.type == "comparison_operator" and any(child.type in ("is not", "!=") for child in node.children)


def note_type_comparison(state: State, comparison: Node, call: Node, compared: int) -> None:
    """Record the check `type(x) is T`."""
    if compared == NONE or state.origin(call.child_by_field_name("function")) != "type":
        return
    arguments, _ = split_arguments(state, call.child_by_field_name("arguments"))
    if len(arguments) == 1 and any(child.type in ("is", "is not", "==", "!=") for child in comparison.children):
        state.checks[comparison.id] = Narrowing(arguments[0], compared)


def last_statement(block: Node | None) -> Node | None:
    if block is not None:
        for index in range(block.named_child_count - 1, -1, -1):
            if (node := block.named_child(index)) is not None and not node.is_extra:
                return node
    return None


def exits(state: State, block: Node | None) -> bool:
    """Return whether control certainly never reaches the end of a block."""
    node = last_statement(block)
    if node is None:
        return False
    kind = node.type
    if kind == "expression_statement":
        call = first_part(node)
        origin = state.origin(call.child_by_field_name("function")) if call else ""
        return origin in _EXITING_CALLS or any(origin in framework.exiting_calls for framework in state.frameworks)
    if kind == "with_statement":
        return exits(state, node.child_by_field_name("body"))
    if kind == "if_statement":
        others = node.children_by_field_name("alternative")
        blocks = [node.child_by_field_name("consequence"), *map(last_statement, others)]
        return bool(others) and others[-1].type == "else_clause" and all(exits(state, branch) for branch in blocks)
    if kind == "try_statement":
        clauses = {part.type: part for part in parts(node)}
        handlers = [last_statement(part) for part in parts(node) if part.type == "except_clause"]
        ending = last_statement(clauses["else_clause"]) if "else_clause" in clauses else clauses.get("block")
        return all(exits(state, branch) for branch in (ending, *handlers))
    return kind in _EXITS
