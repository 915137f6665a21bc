"""From a Python syntax tree to facts."""

from tree_sitter import Node, Tree

from reviewbot.facts import FileFacts, Flag
from reviewbot.languages.python import assignments, calls, classes, expressions, flow, functions, imports, patterns
from reviewbot.languages.python.decorators import read_decorators
from reviewbot.languages.python.state import Lowering, State, Statement


def extract(tree: Tree, source: bytes) -> FileFacts:
    state = State(tree, source, _LOWERINGS, _STATEMENTS)
    state.run(state.root)
    if "__getattr__" in state.module.bindings:
        state.definitions[0].flags |= Flag.OPEN
    imports.settle_exports(state)
    facts = state.finish()
    if state.too_deep:
        facts.errors = sorted({*facts.errors, *state.too_deep})
        state.definitions[0].flags |= Flag.DAMAGED
    return facts


def _definition(state: State, whole: Node) -> None:
    node = whole.child_by_field_name("definition") if whole.type == "decorated_definition" else whole
    if node is None or node.child_by_field_name("name") is None:
        state.run(whole)
        return
    parametrized = state.parametrized
    define = classes.define_class if node.type == "class_definition" else functions.define_function
    define(state, whole, node, read_decorators(state, whole))
    state.parametrized = parametrized


_LOWERINGS: dict[str, Lowering] = {
    **expressions.LOWERINGS,
    **assignments.LOWERINGS,
    "call": calls.lower_call,
    "lambda": functions.lower_lambda,
}
_STATEMENTS: dict[str, Statement] = {
    **flow.STATEMENTS,
    **imports.STATEMENTS,
    **assignments.STATEMENTS,
    "match_statement": patterns.lower_match,
    "class_definition": _definition,
    "function_definition": _definition,
    "decorated_definition": _definition,
}
