"""From a Python syntax tree to facts."""

import re

from tree_sitter import Node, Tree

from reviewbot.facts import FileFacts, Flag, Role
from reviewbot.languages.framework import Frameworks
from reviewbot.languages.python import assignments, calls, classes, expressions, flow, functions, imports, patterns
from reviewbot.languages.python.decorators import read_decorators
from reviewbot.languages.python.state import Lowering, State, Statement

_IGNORED_ERROR = re.compile(rb"# *type: *ignore\[[\w, -]*?(attr-defined|name-defined|call-arg|call-overload)")


def extract(tree: Tree, source: bytes, frameworks: Frameworks = ()) -> FileFacts:
    state = State(tree, source, _LOWERINGS, _STATEMENTS)
    state.start_frameworks(frameworks)
    state.run(state.root)
    if "__getattr__" in state.module.bindings:
        state.definitions[0].flags |= Flag.OPEN
    imports.finish_exports(state)
    facts = state.finish()
    if b": ignore[" in source or b":ignore[" in source:
        _guard_ignored_lines(facts, source)
    if state.too_deep:
        facts.errors = sorted({*facts.errors, *state.too_deep})
        state.definitions[0].flags |= Flag.DAMAGED
    return facts


def _guard_ignored_lines(facts: FileFacts, source: bytes) -> None:
    """Guard the sites on lines that tell a type checker to ignore a missing name or a wrong call."""
    lines, line, position = set(), 1, 0
    for match in _IGNORED_ERROR.finditer(source):
        line, position = line + source.count(b"\n", position, match.start()), match.start()
        lines.add((line, match[1].startswith(b"call")))
    for site in facts.sites:
        site.guards_only_arguments &= (site.line, False) not in lines
        site.guarded |= (site.line, False) in lines or (site.role is Role.CALL and (site.line, True) in lines)


def _definition(state: State, whole: Node) -> None:
    node = whole.child_by_field_name("definition") if whole.type == "decorated_definition" else whole
    if node is None or node.child_by_field_name("name") is None:
        state.run(whole)
        return
    define = classes.define_class if node.type == "class_definition" else functions.define_function
    define(state, whole, node, read_decorators(state, whole))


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
