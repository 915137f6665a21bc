"""Statements that steer control: branches, loops, `try`, `with`, `return` and `raise`."""

from tree_sitter import Node

from reviewbot.facts import (
    NONE,
    Binder,
    Call,
    Flag,
    InstanceOf,
    Operation,
    Otherwise,
    Role,
    ScopeKind,
    Site,
    Tuple,
    Use,
)
from reviewbot.languages.nodes import first_part, parts
from reviewbot.languages.python.assignments import bind_target
from reviewbot.languages.python.narrowing import condition, exits, last_statement, narrow, narrow_unless_replaced
from reviewbot.languages.python.state import DISCARDED, State, Statement, split_arguments, unwrapped

_USES = frozenset({Role.CALL, Role.REFERENCE, Role.WRITE})
_IMPORTS = frozenset({Role.IMPORT})
_TOLERATED_BY = {
    "ImportError": _IMPORTS,
    "ModuleNotFoundError": _IMPORTS,
    "TypeError": frozenset({Role.CALL}),
    "AttributeError": _USES,
    "NameError": _USES,
    # A catch-all around a call reports its failure. Around an import it makes the import optional.
    "*": _IMPORTS,
}
_CATCH_ALL = frozenset({"Exception", "BaseException"})
_OF_INVALID_USE = (b"typeerror", b"nameerror", b"attribute", b"argument", b"not defined")
EXPECTING = frozenset({"raises", "assertRaises", "assertRaisesRegex", "assertRaisesMessage", "assert_raises"})


def _expression_statement(state: State, node: Node) -> None:
    for child in node.named_children:
        state.value(child, DISCARDED)


def _if(state: State, node: Node) -> None:
    test, block = node.child_by_field_name("condition"), node.child_by_field_name("consequence")
    others = node.children_by_field_name("alternative")
    if test is not None and state.text(test).endswith("TYPE_CHECKING") and state.origin(test):
        _for_type_checkers(state, test, block, others)
        return
    all_exit = True
    for clause in (node, *others):
        if clause.type == "else_clause":
            state.branch(clause.child_by_field_name("body"))
            break
        test, block = clause.child_by_field_name("condition"), clause.child_by_field_name("consequence")
        if not condition(state, test) or test is None or block is None:
            state.branch(block)
            all_exit = all_exit and bool(others) and exits(state, block)
            continue
        narrow(state, test, True, block.start_byte, block.end_byte)
        state.branch(block)
        all_exit = all_exit and exits(state, block)
        narrow(state, test, False, block.end_byte + 1, state.frame.until if all_exit else node.end_byte)
        if clause is node and not others and not all_exit:
            narrow_unless_replaced(state, test, block)


def _for_type_checkers(state: State, test: Node, block: Node | None, others: list[Node]) -> None:
    """Lower `if TYPE_CHECKING`, and prefer its bindings to the stand-ins that `else` gives."""
    state.value(test)
    bindings = state.facts.bindings
    first, defined, used = len(bindings), len(state.definitions), len(state.facts.sites)
    state.run(block)
    for site in state.facts.sites[used:]:
        site.is_unevaluated = True
    for definition in state.definitions[defined:]:
        definition.flags |= Flag.TYPE_CHECK_ONLY
    described = {binding.name for binding in bindings[first:] if binding.scope == state.scope}
    first = len(bindings)
    for clause in others:
        state.value(clause.child_by_field_name("condition"))
        state.branch(last_statement(clause))
    for binding in bindings[first:]:
        if binding.scope == state.scope and binding.name in described and binding.binder is Binder.VARIABLE:
            binding.start = binding.until = 0


def _assert(state: State, node: Node) -> None:
    test, *message = parts(node) or [node]
    if test is not node and condition(state, test):
        narrow(state, test, True, node.end_byte, state.frame.until)
    for part in message:
        state.value(part)


def _loop(state: State, node: Node) -> None:
    frame, body = state.frame, node.child_by_field_name("body")
    iterable = state.value(node.child_by_field_name("right"), Use.DEREFERENCED)
    if body is None:
        return
    outer = frame.until, frame.loop
    if frame.loop == NONE:
        frame.loop = body.start_byte if node.type == "for_statement" else node.start_byte
    if (test := node.child_by_field_name("condition")) is not None and condition(state, test):
        narrow(state, test, True, body.start_byte, body.end_byte)
    frame.until = body.end_byte
    if target := node.child_by_field_name("left"):
        item = state.element(iterable, is_async=_is_async(state, node))
        if iterable != NONE and type(sliced := state.expressions[iterable]) is Operation and not sliced.operands[1:]:
            item = state.add(Otherwise(item, state.element(sliced.operands[0]))) if sliced.operands else item
        bind_target(state, target, item, body.start_byte)
    state.run(body)
    frame.until, frame.loop = outer
    state.branch(node.child_by_field_name("alternative"))


def _is_async(state: State, node: Node) -> bool:
    return state.source.startswith(b"async", node.start_byte)


def _try(state: State, node: Node) -> None:
    clauses = parts(node)
    outer = state.catches, state.tolerated
    recovers = False
    for handler in clauses:
        if handler.type == "except_clause":
            names = _exception_names(state, handler.children_by_field_name("value")) or ["*"]
            state.catches += tuple(name for name in names if name not in state.catches)
            block = last_statement(handler)
            recovers = recovers or not exits(state, block)
            if (last := last_statement(block)) is None or last.type != "raise_statement" or _falls_back(block):
                _tolerate(state, names)
    body, first_site = node.child_by_field_name("body"), len(state.facts.sites)
    if recovers:
        state.branch(body)
    else:
        state.run(body)
    state.catches, state.tolerated = outer
    tried = state.facts.sites[first_site:]
    for clause in clauses:
        if clause.type == "except_clause":
            first_site = len(state.facts.sites)
            _handler(state, clause)
            if "TypeError" in _exception_names(state, clause.children_by_field_name("value")):
                _guard_retries(state, tried, state.facts.sites[first_site:])
        elif clause.type == "else_clause":
            state.branch(clause)
        elif clause != body:
            state.run(clause)


def _guard_retries(state: State, tried: list[Site], later: list[Site]) -> None:
    """Guard the arguments of a call that repeats a refused one, since it is written for another signature."""

    def callee(site: Site) -> str:
        call = state.expressions[site.expression]
        return state.spelling(call.callee) if type(call) is Call else ""

    names = set(map(callee, tried)) - {""}
    for site in later:
        if not site.guarded and callee(site) in names:
            site.guarded = site.guards_only_arguments = True


def _falls_back(block: Node | None) -> bool:
    """Return whether a handler that ends in `raise` may leave another way first."""
    return block is not None and any(statement.type in ("if_statement", "try_statement") for statement in parts(block))


def _tolerate(state: State, names: list[str]) -> None:
    for name in names:
        state.tolerated |= _TOLERATED_BY.get(name, frozenset())


def _exception_names(state: State, nodes: list[Node]) -> list[str]:
    names = []
    for node in map(unwrapped, nodes):
        if node.type in ("as_pattern", "tuple"):
            names += _exception_names(state, [part for part in parts(node) if part.type != "as_pattern_target"])
        elif node.type in ("identifier", "attribute"):
            name = state.text(node).rpartition(".")[2]
            names.append("*" if name in _CATCH_ALL else name)
    return names


def _handler(state: State, node: Node) -> None:
    frame = state.frame
    outer, frame.until = frame.until, node.end_byte
    for part in parts(node):
        if part.type != "as_pattern":
            state.value(part)
            continue
        caught = state.value(first_part(part))
        if caught != NONE and type(several := state.expressions[caught]) is Tuple:
            caught = state.union(several.items)
        is_group = any(child.type == "*" for child in node.children)
        error = NONE if caught == NONE or is_group else state.add(InstanceOf(caught))
        bind_target(state, part.child_by_field_name("alias"), error, part.end_byte)
    frame.until = outer


def _with(state: State, node: Node) -> None:
    outer = state.catches, state.tolerated
    clause = first_part(node)
    for item in parts(clause) if clause is not None else ():
        if (manager := item.child_by_field_name("value")) is not None:
            _enter(state, unwrapped(manager), is_async=_is_async(state, node))
    state.run(node.child_by_field_name("body"))
    state.catches, state.tolerated = outer


def _enter(state: State, node: Node, *, is_async: bool) -> None:
    target = node.child_by_field_name("alias") if node.type == "as_pattern" else None
    manager = (first_part(node) or node) if target else node
    value = state.value(manager, Use.DEREFERENCED)
    if target is not None:
        entered = state.implicit_call(value, "__aenter__" if is_async else "__enter__")
        bind_target(state, target, state.awaited(entered) if is_async else entered, node.end_byte)
    if manager.type != "call":
        return
    callee = state.origin(manager.child_by_field_name("function")).rpartition(".")[2]
    if callee == "suppress" or callee in EXPECTING:
        names = expect_errors(state, manager, every_argument=callee == "suppress")
        if callee in EXPECTING and "*" in names and not _examines_other_error(state, target):
            state.tolerated |= _USES


def expect_errors(state: State, call: Node, *, every_argument: bool = False) -> list[str]:
    """Expect from here on the exceptions that a call's first argument names, and return them."""
    arguments, _ = split_arguments(state, call.child_by_field_name("arguments"))
    names = _exception_names(state, arguments if every_argument else arguments[:1])
    state.catches += tuple(names)
    _tolerate(state, names)
    return names


def _examines_other_error(state: State, target: Node | None) -> bool:
    """Return whether a test keeps the error that it expects, and goes on with no word of an invalid use."""
    if target is None:
        return False
    rest = state.source[target.end_byte : state.definitions[state.frame.definition].end].lower()
    return state.text(target).lower().encode() + b"." in rest and not any(word in rest for word in _OF_INVALID_USE)


def _return(state: State, node: Node) -> None:
    operand = first_part(node)
    value = state.literal() if operand is None else state.value(operand, Use.RETURNED)
    if state.frame.kind is ScopeKind.FUNCTION:
        state.definitions[state.frame.definition].returns.append(value)


def _raise(state: State, node: Node) -> None:
    state.run(node)
    error = first_part(node)
    if error is not None and error.type == "call":
        error = error.child_by_field_name("function")
    name = state.origin(error).rpartition(".")[2]
    if name.lstrip("_")[:1].isupper() and state.frame.kind is ScopeKind.FUNCTION:
        raises = state.definitions[state.frame.definition].raises
        if name not in raises and name not in state.catches and "*" not in state.catches:
            raises.append(name)


def _skip(state: State, node: Node) -> None:
    pass


STATEMENTS: dict[str, Statement] = {
    "expression_statement": _expression_statement,
    "if_statement": _if,
    "assert_statement": _assert,
    "for_statement": _loop,
    "while_statement": _loop,
    "try_statement": _try,
    "with_statement": _with,
    "return_statement": _return,
    "raise_statement": _raise,
    "comment": _skip,
    "pass_statement": _skip,
    "future_import_statement": _skip,
}
