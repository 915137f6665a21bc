"""Blocks, local variables, control flow and patterns."""

from typing import Final

from tree_sitter import Node

from reviewbot.facts import NONE, Member, Need, Role, ScopeKind, Space, Tuple, Use
from reviewbot.languages.java.expressions import value_or_statement
from reviewbot.languages.java.targets import expect
from reviewbot.languages.java.types import declared_type, last_name, read_modifiers, type_site, with_dimensions
from reviewbot.languages.java.walker import Handler, Walker, child_of_type
from reviewbot.languages.nodes import first_part, parts

_CATCH_ALL: Final = frozenset({"Exception", "Throwable"})
_EXITS: Final = frozenset({"return_statement", "throw_statement", "break_statement", "continue_statement"})
_PLAIN: Final = frozenset({"block", "expression_statement", "local_variable_declaration"})
"""Endings after which control certainly goes on. A block is an ending only if it is empty."""


def _block(walker: Walker, node: Node, _use: Use) -> int:
    outer, walker.scope = walker.scope, walker.new_scope(ScopeKind.BLOCK)
    for statement in node.named_children:
        walker.visit(statement, Use.DISCARDED)
    walker.scope = outer
    return NONE


def _expression_statement(walker: Walker, node: Node, _use: Use) -> int:
    scope = walker.scope
    walker.visit(node.child(0), Use.DISCARDED)
    walker.scope = scope
    return NONE


def _local_variables(walker: Walker, node: Node, _use: Use) -> int:
    read_modifiers(walker, node)
    shared_type = declared_type(walker, node.child_by_field_name("type"))
    for declarator in node.children_by_field_name("declarator"):
        _initialise(walker, declarator, with_dimensions(walker, shared_type, declarator))
    return NONE


def _initialise(walker: Walker, declarator: Node, type_: int) -> None:
    scope = walker.scope
    value = walker.field(declarator, "value")
    walker.scope = scope
    expect(walker, value, type_)
    walker.must_fit(value, type_, declarator.child_by_field_name("value") or declarator)
    walker.declare(declarator.child_by_field_name("name"), type_, value)


def _return(walker: Walker, node: Node, _use: Use) -> int:
    if returned := first_part(node):
        function = walker.definitions[walker.owner]
        function.returns.append(walker.visit(returned, Use.RETURNED))
        walker.must_fit(function.returns[-1], function.type, returned)
        expect(walker, function.returns[-1], function.type)
    return NONE


def _throw(walker: Walker, node: Node, _use: Use) -> int:
    thrown = first_part(node)
    walker.visit(thrown)
    if thrown and thrown.type == "object_creation_expression" and (type_ := thrown.child_by_field_name("type")):
        name, raises = last_name(walker, type_), walker.definitions[walker.owner].raises
        if name not in raises and name not in walker.catches and "*" not in walker.catches:
            raises.append(name)
    return NONE


# ---- Branches and loops


def _if(walker: Walker, node: Node, _use: Use) -> int:
    """Lower an `if`. A pattern's variables hold in one branch and, if the other exits, after both."""
    branch: Node | None = node
    after = walker.scope
    while branch is not None and branch.type == "if_statement":
        before = walker.scope
        condition = branch.child_by_field_name("condition")
        walker.condition(condition)
        matched = walker.scope
        when_true, when_false = (matched != before and _matches_when(condition, holds) for holds in (True, False))
        consequence, alternative = branch.child_by_field_name("consequence"), branch.child_by_field_name("alternative")
        lasts = (when_false and _ending(consequence) not in _PLAIN) or (when_true and _ending(alternative) in _EXITS)
        if lasts and branch is node:
            after = matched
        walker.scope = matched if when_true else before
        walker.visit(consequence, Use.DISCARDED)
        walker.scope = matched if when_false else before
        branch = alternative
    walker.visit(branch, Use.DISCARDED)
    walker.scope = after
    return NONE


def _matches_when(condition: Node | None, holds: bool) -> bool:
    """Return whether a pattern in the condition has certainly matched when the condition has this outcome."""
    pending = [(condition, holds)] if condition else []
    while pending:
        node, holds = pending.pop()
        if node.type == "instanceof_expression":
            if holds and (node.child_by_field_name("name") or node.child_by_field_name("pattern")):
                return True
            continue
        symbol = operator.type if (operator := node.child_by_field_name("operator")) else ""
        if node.type == "parenthesized_expression" or symbol in ("!", "&&" if holds else "||"):
            pending += [(operand, holds != (symbol == "!")) for operand in parts(node)]
    return False


def _ending(statement: Node | None) -> str:
    """Return the type of the statement that this one ends with."""
    while statement is not None and statement.type == "block" and (inner := parts(statement)):
        statement = inner[-1]
    return statement.type if statement else ""


def _for(walker: Walker, node: Node, _use: Use) -> int:
    condition = node.child_by_field_name("condition")
    with walker.block():
        for part in node.named_children:
            walker.visit(part, Use.OTHER if part == condition else Use.DISCARDED)
    return NONE


def _while(walker: Walker, node: Node, _use: Use) -> int:
    before, condition = walker.scope, node.child_by_field_name("condition")
    walker.condition(condition)
    walker.field(node, "body", Use.DISCARDED)
    if walker.scope != before and not _matches_when(condition, False):
        walker.scope = before
    return NONE


def _for_each(walker: Walker, node: Node, _use: Use) -> int:
    iterable = walker.field(node, "value", Use.DEREFERENCED)
    modifiers = child_of_type(node, "modifiers")
    walker.visit(modifiers)
    type_ = with_dimensions(walker, declared_type(walker, node.child_by_field_name("type")), node)
    element = walker.element(iterable)
    walker.must_fit(element, type_, node.child_by_field_name("value") or node)
    with walker.block():
        walker.declare(node.child_by_field_name("name"), type_, element if type_ == NONE else NONE)
        walker.field(node, "body", Use.DISCARDED)
    return NONE


def _labelled(walker: Walker, node: Node, _use: Use) -> int:
    for statement in parts(node)[1:]:
        walker.visit(statement, Use.DISCARDED)
    return NONE


def _try(walker: Walker, node: Node, _use: Use) -> int:
    clauses = [part for part in node.named_children if part.type == "catch_clause"]
    caught = [last_name(walker, type_) for clause in clauses for type_ in _caught_types(clause)]
    outer = walker.catches
    walker.catches = (*outer, *caught, *(("*",) if _CATCH_ALL.intersection(caught) else ()))
    with walker.block():
        for resource in parts(node.child_by_field_name("resources")):
            if type_node := resource.child_by_field_name("type"):
                read_modifiers(walker, resource)
                _initialise(walker, resource, declared_type(walker, type_node))
            else:
                walker.visit(resource)
        walker.field(node, "body")
    walker.catches = outer
    for clause in clauses:
        with walker.block():
            type_ = walker.either([walker.visit(type_) for type_ in _caught_types(clause)])
            if parameter := child_of_type(clause, "catch_formal_parameter"):
                walker.declare(parameter.child_by_field_name("name"), type_)
            walker.field(clause, "body")
    walker.visit(child_of_type(node, "finally_clause"))
    return NONE


def _caught_types(clause: Node) -> list[Node]:
    parameter = child_of_type(clause, "catch_formal_parameter")
    return parts(child_of_type(parameter, "catch_type")) if parameter else []


# ---- Switches and patterns


def _switch(walker: Walker, node: Node, use: Use) -> int:
    selector = walker.field(node, "condition", Use.DEREFERENCED)
    outer, walker.yields = walker.yields, []
    covered: list[int] = []
    with walker.block():
        for case in parts(node.child_by_field_name("body")):
            scope = walker.scope
            for part in parts(case):
                if part.type == "switch_label":
                    covered += _label(walker, part, selector)
                elif case.type == "switch_rule" and part.type == "expression_statement" and (value := part.child(0)):
                    given = value_or_statement(walker, value, use)
                    # The grammar may take `case A -> x -> f(x)` for a label that is a lambda, and the body for the arm.
                    is_misread = any(child_of_type(label, "lambda_expression") for label in parts(case)[:1])
                    walker.yields.append(NONE if is_misread else given)
                else:
                    walker.visit(part, Use.DISCARDED)
            if case.type == "switch_rule":
                walker.scope = scope
    if use is not Use.DISCARDED and NONE not in covered and node.parent and node.parent.type != "do_statement":
        walker.demand(Need.COVER, selector, node, walker.add(Tuple(covered)))
    values, walker.yields = walker.yields, outer
    return NONE if use is Use.DISCARDED else walker.either(values)


def _label(walker: Walker, node: Node, selector: int) -> list[int]:
    """Lower a label, and return the enum constants that it names, with `NONE` for anything else."""
    named = []
    for part in parts(node):
        constant = NONE
        if part.type != "identifier":
            walker.demand(Need.PATTERN, selector, part, walker.visit(part))
        elif walker.text(part) != "default":
            # A bare name is a constant of the selector's enum or, for a number or string, a constant in scope.
            if selector != NONE:
                constant = walker.reference(walker.member(selector, part, Space.VALUE), part)
            in_scope = walker.site(Role.REFERENCE, walker.name(part), part)
            in_scope.guarded = True
            walker.demand(Need.PATTERN, selector, part, in_scope.expression, walker.text(part))
        named.append(constant)
    return named or [NONE]


def _yield(walker: Walker, node: Node, _use: Use) -> int:
    value = walker.visit(first_part(node))
    walker.yields.append(value)
    return NONE


def _instanceof(walker: Walker, node: Node, _use: Use) -> int:
    if (tested := walker.field(node, "left")) != NONE:
        walker.facts.tested.append(tested)
    type_ = walker.field(node, "right")
    if name := node.child_by_field_name("name"):
        _pattern_variable(walker, name, type_)
    walker.field(node, "pattern")
    return walker.literal("boolean")


def _type_pattern(walker: Walker, node: Node, _use: Use, matched: int = NONE) -> int:
    inner = parts(node)
    type_ = declared_type(walker, inner[0]) if len(inner) > 1 else NONE
    if inner and inner[-1].type == "identifier":
        _pattern_variable(walker, inner[-1], type_, matched)
    return NONE


def _record_pattern(walker: Walker, node: Node, _use: Use) -> int:
    type_node = first_part(node)
    record = walker.instance(type_site(walker, type_node, Role.REFERENCE)) if type_node else NONE
    for position, component in enumerate(parts(child_of_type(node, "record_pattern_body"))):
        if component.type == "record_pattern_component":
            _type_pattern(walker, component, Use.OTHER, walker.add(Member(record, str(position))))
        else:
            walker.visit(component)
    return NONE


def _pattern_variable(walker: Walker, name: Node, type_: int, value: int = NONE) -> None:
    """Open a scope for a pattern's variable. The statement around the pattern closes it."""
    walker.scope = walker.new_scope(ScopeKind.BLOCK)
    walker.declare(name, type_, value)


def _nothing(_walker: Walker, _node: Node, _use: Use) -> int:
    return NONE


HANDLERS: Final[dict[str, Handler]] = {
    "block": _block,
    "constructor_body": _block,
    "expression_statement": _expression_statement,
    "local_variable_declaration": _local_variables,
    "return_statement": _return,
    "throw_statement": _throw,
    "if_statement": _if,
    "for_statement": _for,
    "while_statement": _while,
    "enhanced_for_statement": _for_each,
    "labeled_statement": _labelled,
    "try_statement": _try,
    "try_with_resources_statement": _try,
    "switch_expression": _switch,
    "yield_statement": _yield,
    "instanceof_expression": _instanceof,
    "type_pattern": _type_pattern,
    "record_pattern": _record_pattern,
    "break_statement": _nothing,
    "continue_statement": _nothing,
    "line_comment": _nothing,
    "block_comment": _nothing,
}
