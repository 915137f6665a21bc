"""Methods, constructors and fields."""

from typing import Final

from tree_sitter import Node

from reviewbot.facts import (
    NONE,
    Argument,
    Definition,
    Flag,
    Kind,
    Parameter,
    Passing,
    Relation,
    Role,
    ScopeKind,
    Super,
    Use,
    Visibility,
)
from reviewbot.languages.builder import argument_at
from reviewbot.languages.java.targets import expect
from reviewbot.languages.java.types import (
    Modifiers,
    declared_type,
    last_name,
    read_modifiers,
    type_parameters,
    with_dimensions,
)
from reviewbot.languages.java.walker import CONSTRUCTOR, Handler, Walker, child_of_type
from reviewbot.languages.nodes import parts

_TEST_ANNOTATIONS: Final = frozenset(
    {"Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory", "Property"}
)


def _method(walker: Walker, node: Node, _use: Use) -> int:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name is None:
        return NONE
    owner = walker.definitions[walker.owner]
    index = walker.define(Kind.FUNCTION if owner.kind is Kind.MODULE else Kind.METHOD, name, node, body)
    walker.bind_method(walker.text(name), index)
    with walker.inside(index, ScopeKind.FUNCTION) as method:
        modifiers = _signature(walker, node, method, owner)
        method.type = with_dimensions(walker, walker.field(node, "type"), node)
        method.flags |= modifiers.flags
        if body is None and owner.kind is Kind.INTERFACE:
            method.flags |= Flag.ABSTRACT
        if "Override" in modifiers.annotations or "java.lang.Override" in modifiers.annotations:
            method.flags |= Flag.OVERRIDE
        if _is_test(walker, method, owner, modifiers):
            method.flags |= Flag.TEST
        walker.visit(body or node.child_by_field_name("value"))
    return NONE


def _is_test(walker: Walker, method: Definition, owner: Definition, modifiers: Modifiers) -> bool:
    if any(annotation.rpartition(".")[2] in _TEST_ANNOTATIONS for annotation in modifiers.annotations):
        return True
    # JUnit 3 runs the `public void test...()` methods of a `TestCase`.
    is_runnable = method.visibility is Visibility.PUBLIC and method.type == walker.void and not method.parameters
    return is_runnable and method.name.startswith("test") and "Test" in owner.name and extends_a_class(owner)


def _constructor(walker: Walker, node: Node, _use: Use) -> int:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name is None:
        return NONE
    owner_index = walker.owner
    owner = walker.definitions[owner_index]
    index = walker.define(Kind.CONSTRUCTOR, name, node, body)
    walker.bind_method(CONSTRUCTOR, index)
    with walker.inside(index, ScopeKind.FUNCTION) as constructor:
        walker.annotations[index] = _signature(walker, node, constructor, owner).annotations
        if body is not None and not any(map(walker.is_constructor_call, body.named_children)):
            implicit_super_call(walker, owner_index, name)
        walker.visit(body)
    return NONE


def implicit_super_call(walker: Walker, class_index: int, at: Node) -> None:
    """Record the `super()` that begins a constructor which calls no other. It fails if the base needs arguments."""
    if extends_a_class(walker.definitions[class_index]):
        walker.site(Role.CALL, walker.call(walker.add(Super(class_index)), []), at, Use.DISCARDED)


def extends_a_class(type_: Definition) -> bool:
    is_plain_class = type_.kind is Kind.CLASS and not type_.flags & Flag.RECORD
    return is_plain_class and any(base.relation is Relation.EXTENDS for base in type_.bases)


def _signature(walker: Walker, node: Node, function: Definition, owner: Definition) -> Modifiers:
    modifiers = read_modifiers(walker, node, default_visibility(owner))
    function.visibility = modifiers.visibility
    function.signature = signature_text(walker, node, function.body_start)
    function.type_parameters = type_parameters(walker, node)
    function.parameters = read_parameters(walker, node.child_by_field_name("parameters"))
    for thrown in parts(child_of_type(node, "throws")):
        function.throws.append(walker.visit(thrown))
        function.raises.append(last_name(walker, thrown))
    if any(annotation.endswith("SneakyThrows") for annotation in modifiers.annotations):
        walker.catches = ("*",)
    return modifiers


def default_visibility(owner: Definition) -> Visibility:
    return Visibility.PUBLIC if owner.kind is Kind.INTERFACE else Visibility.PACKAGE


def signature_text(walker: Walker, node: Node, end: int) -> str:
    """Return the declaration without its leading annotations, which can run to many lines."""
    first = node.child(0)
    words = [*first.children, *node.children[1:]] if first and first.type == "modifiers" else [node]
    start = next((word for word in words if not word.is_extra and not word.type.endswith("annotation")), node)
    return walker.one_line(start.start_byte, end)


def read_parameters(walker: Walker, node: Node | None) -> list[Parameter]:
    """Declare a function's parameters in the current scope, and return them."""
    parameters = []
    for part in [node] if node and node.type == "identifier" else parts(node):
        name, parameter = read_parameter(walker, part)
        if name is not None:
            walker.declare(name, held_type(walker, parameter))
            parameters.append(parameter)
    return parameters


def read_parameter(walker: Walker, node: Node) -> tuple[Node | None, Parameter]:
    if node.type == "identifier":
        return node, Parameter(walker.text(node))
    read_modifiers(walker, node)
    if node.type == "spread_parameter" and (declarator := child_of_type(node, "variable_declarator")):
        name, passing = declarator.child_by_field_name("name"), Passing.REST
        type_ = walker.visit(next((part for part in parts(node) if part.type != "modifiers"), None))
    else:
        name, passing = node.child_by_field_name("name"), Passing.POSITIONAL
        type_ = with_dimensions(walker, declared_type(walker, node.child_by_field_name("type")), node)
    return name, Parameter(walker.text(name) if name else "", passing, type_)


def held_type(walker: Walker, parameter: Parameter) -> int:
    return walker.array_of(parameter.type) if parameter.passing is Passing.REST else parameter.type


def _fields(walker: Walker, node: Node, _use: Use) -> int:
    owner = walker.definitions[walker.owner]
    declarators = node.children_by_field_name("declarator")
    modifiers, shared_type = None, NONE
    for declarator in declarators:
        name, value = declarator.child_by_field_name("name"), declarator.child_by_field_name("value")
        if name is None:
            continue
        index = walker.define(Kind.FIELD, name, node if len(declarators) == 1 else declarator, value)
        with walker.inside(index) as field:
            modifiers = modifiers or read_modifiers(walker, node, default_visibility(owner))
            shared_type = walker.field(node, "type") if shared_type == NONE else shared_type
            field.type = with_dimensions(walker, shared_type, declarator)
            field.value = walker.visit(value)
            walker.must_fit(field.value, field.type, value or name)
            expect(walker, field.value, field.type)
        field.signature = f"{signature_text(walker, node, declarators[0].start_byte)} {field.name}"
        field.visibility = modifiers.visibility
        field.flags |= Flag.STATIC if owner.kind is Kind.INTERFACE else modifiers.flags & ~Flag.FINAL
        if owner.kind is Kind.INTERFACE or modifiers.flags & Flag.FINAL:
            field.flags |= Flag.CONSTANT
        walker.bind_definition(index)
        walker.variables.add(field.name)
        walker.annotations[index] = modifiers.annotations
    return NONE


def lower_arguments(walker: Walker, call: Node) -> list[Argument]:
    return [argument_at(node, walker.visit(node)) for node in parts(call.child_by_field_name("arguments"))]


HANDLERS: Final[dict[str, Handler]] = {
    "method_declaration": _method,
    "annotation_type_element_declaration": _method,
    "constructor_declaration": _constructor,
    "compact_constructor_declaration": _constructor,
    "field_declaration": _fields,
    "constant_declaration": _fields,
}
