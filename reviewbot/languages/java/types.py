"""Types, type parameters, modifiers and annotations."""

import re
from typing import Final, NamedTuple

from tree_sitter import Node

from reviewbot.facts import (
    NONE,
    Apply,
    Base,
    Defined,
    Flag,
    InstanceOf,
    Kind,
    Member,
    Role,
    ScopeKind,
    Space,
    Use,
    Visibility,
)
from reviewbot.languages.java.names import segments, type_name
from reviewbot.languages.java.walker import Handler, Walker, child_of_type
from reviewbot.languages.nodes import parts

_INFERRED: Final = frozenset({"var", "val"})
_ANNOTATIONS: Final = frozenset({"annotation", "marker_annotation"})
_FLAGS: Final = {"static": Flag.STATIC, "abstract": Flag.ABSTRACT, "final": Flag.FINAL}
_VISIBILITIES: Final = {"public": Visibility.PUBLIC, "protected": Visibility.PROTECTED, "private": Visibility.PRIVATE}


class Modifiers(NamedTuple):
    flags: int
    visibility: Visibility
    annotations: tuple[str, ...]
    """As written, so perhaps with a package."""


def read_modifiers(walker: Walker, declaration: Node, visibility: Visibility = Visibility.PACKAGE) -> Modifiers:
    """Return a declaration's modifiers, given its default visibility. Its annotations get sites."""
    node = declaration.child(0)
    flags = 0
    annotations = []
    for child in node.children if node and node.type == "modifiers" else ():
        if (kind := child.type) in _ANNOTATIONS:
            _annotation(walker, child, Use.OTHER)
            annotations.append(walker.text(child.child_by_field_name("name") or child))
        else:
            flags |= _FLAGS.get(kind, 0)
            visibility = _VISIBILITIES.get(kind, visibility)
    return Modifiers(flags, visibility, tuple(annotations))


def named_type(walker: Walker, node: Node) -> tuple[int, Node | None]:
    """Return a class type and its last name, whose site the caller records."""
    kind = node.type
    if kind in ("type_identifier", "identifier"):
        return walker.name(node, Space.TYPE), node
    if names := segments(node):
        return type_name(walker, names), names[-1]
    inner = []
    for part in parts(node):
        if part.type in _ANNOTATIONS:
            walker.visit(part)
        else:
            inner.append(part)
    if kind == "generic_type" and len(inner) == 2:
        generic, name = named_type(walker, inner[0])
        arguments = [walker.visit(argument) for argument in parts(inner[1])]
        return (walker.add(Apply(generic, arguments)) if arguments and generic != NONE else generic), name
    if kind == "scoped_type_identifier" and len(inner) == 2:
        if names := segments(inner[0]):
            return type_name(walker, [*names, inner[1]]), inner[1]
        return walker.member(walker.visit(inner[0]), inner[1], Space.TYPE), inner[1]
    if kind == "annotated_type" and inner:
        return named_type(walker, inner[-1])
    return NONE, None


def type_site(walker: Walker, node: Node, role: Role) -> int:
    type_, name = named_type(walker, node)
    if name is not None and type_ != NONE:
        walker.site(role, without_arguments(walker, type_), name).type_arguments = written_arguments(walker, type_)
    return type_


def without_arguments(walker: Walker, type_: int) -> int:
    expression = walker.expressions[type_]
    return expression.generic if type(expression) is Apply else type_


def written_arguments(walker: Walker, type_: int) -> list[int] | None:
    """Return a type's arguments, or None for a raw type or a diamond."""
    expression = walker.expressions[type_] if type_ != NONE else None
    return expression.arguments if type(expression) is Apply else None


def last_name(walker: Walker, type_node: Node) -> str:
    return walker.text(type_node).partition("<")[0].rpartition(".")[2].strip()


def declared_type(walker: Walker, node: Node | None) -> int:
    """Return a local variable's type, which is NONE where the compiler infers it."""
    if node is None or (node.end_byte - node.start_byte == 3 and walker.text(node) in _INFERRED):
        return NONE
    return walker.visit(node)


def with_dimensions(walker: Walker, type_: int, declarator: Node) -> int:
    """Return the type with the brackets that may follow the name, as in `int counts[]`."""
    dimensions = declarator.child_by_field_name("dimensions")
    return walker.array_of(type_, count_dimensions(dimensions)) if dimensions else type_


def count_dimensions(node: Node) -> int:
    return sum(child.type == "[" for child in node.children)


def type_parameters(walker: Walker, declaration: Node) -> list[int]:
    """Define and bind a declaration's type parameters in the current scope."""
    expressions = []
    for node in parts(declaration.child_by_field_name("type_parameters")):
        if name := child_of_type(node, "type_identifier"):
            index = walker.define(Kind.TYPE_PARAMETER, name, node)
            walker.bind_definition(index, Space.TYPE)
            bounds = parts(child_of_type(node, "type_bound"))
            parameter = walker.definitions[index]
            parameter.type = intersection(walker, bounds) if bounds else walker.builtin("Object")
            if not bounds or _is_inferred_from_target(walker, declaration, name):
                parameter.value = walker.add(InstanceOf(NONE))
            expressions.append(walker.name(name, Space.TYPE))
    return expressions


def _is_inferred_from_target(walker: Walker, declaration: Node, name: Node) -> bool:
    """Return whether no argument fixes a method's type parameter, so that the call's place chooses it."""
    parameters = declaration.child_by_field_name("parameters")
    return parameters is not None and walker.text(name) not in re.findall(r"[\w$]+", walker.text(parameters))


def intersection(walker: Walker, nodes: list[Node]) -> int:
    types = [walker.visit(node) for node in nodes]
    if len(types) < 2:
        return types[0] if types else NONE
    index = walker.implied(Kind.INTERFACE, nodes[0])
    with walker.inside(index, ScopeKind.TYPE) as definition:
        definition.flags |= Flag.ABSTRACT
        definition.bases = [Base(type_) for type_ in types]
    return walker.add(Defined(index))


def _class_type(walker: Walker, node: Node, _use: Use) -> int:
    return type_site(walker, node, Role.REFERENCE)


def _primitive(walker: Walker, node: Node, _use: Use) -> int:
    return walker.builtin(walker.text(node))


def _array_type(walker: Walker, node: Node, _use: Use) -> int:
    return with_dimensions(walker, walker.field(node, "element"), node)


def _last_part(walker: Walker, node: Node, _use: Use) -> int:
    """Lower an annotated type to its type, and a wildcard to its bound."""
    lowered = [walker.visit(part) for part in parts(node) if part.type != "super"]
    return lowered[-1] if lowered else NONE


def _annotation(walker: Walker, node: Node, _use: Use) -> int:
    name = node.child_by_field_name("name")
    if name is None:
        return NONE
    walker.show_decorator(node)
    type_ = type_site(walker, name, Role.REFERENCE)
    for argument in parts(node.child_by_field_name("arguments")):
        if key := argument.child_by_field_name("key"):
            walker.reference(walker.member(walker.instance(type_), key, Space.METHOD), key)
            walker.field(argument, "value")
        else:
            implied = walker.add(Member(walker.instance(type_), "value", Space.METHOD))
            walker.site(Role.REFERENCE, implied, argument).name_length = 0
            walker.visit(argument)
    return NONE


HANDLERS: Final[dict[str, Handler]] = {
    "type_identifier": _class_type,
    "scoped_type_identifier": _class_type,
    "generic_type": _class_type,
    "integral_type": _primitive,
    "floating_point_type": _primitive,
    "boolean_type": _primitive,
    "void_type": lambda walker, _node, _use: walker.void,
    "array_type": _array_type,
    "annotated_type": _last_part,
    "wildcard": _last_part,
    "annotation": _annotation,
    "marker_annotation": _annotation,
}
