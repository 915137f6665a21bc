"""Names, members, calls, constructions, lambdas and method references."""

from typing import Final

from tree_sitter import Node

from reviewbot.facts import (
    NONE,
    Apply,
    Binder,
    Defined,
    Kind,
    Member,
    Need,
    Passed,
    Role,
    ScopeKind,
    Space,
    Super,
    This,
    TypeOf,
    Use,
)
from reviewbot.languages.java.declarations import anonymous_class
from reviewbot.languages.java.members import lower_arguments, read_parameters
from reviewbot.languages.java.names import package, package_length, segments
from reviewbot.languages.java.targets import expect, pass_element_type
from reviewbot.languages.java.types import (
    count_dimensions,
    intersection,
    named_type,
    without_arguments,
    written_arguments,
)
from reviewbot.languages.java.walker import CONSTRUCTOR, Handler, Walker, child_of_type
from reviewbot.languages.nodes import first_part, parts

_QUALIFIER: Final = Space.VALUE | Space.TYPE
_NULL_TESTS: Final = frozenset({"isNull", "nonNull", "ofNullable", "requireNonNullElse", "requireNonNullElseGet"})
_BOXES: Final = {
    "boolean": "Boolean", "byte": "Byte", "char": "Character", "short": "Short", "int": "Integer", "long": "Long",
    "float": "Float", "double": "Double", "void": "Void",
}  # fmt: skip


# ---- Names and members


def _identifier(walker: Walker, node: Node, use: Use) -> int:
    return walker.reference(walker.name(node), node, use)


def _qualifier(walker: Walker, node: Node | None) -> int:
    """Lower what stands before a dot: a value, a type or a package."""
    if node is None:
        return NONE
    if node.type == "identifier":
        return walker.reference(walker.name(node, _space_of_qualifier(walker, node)), node, Use.DEREFERENCED)
    if node.type == "field_access":
        return _member(walker, node, Role.REFERENCE, Use.DEREFERENCED, _QUALIFIER)
    return walker.visit(node, Use.DEREFERENCED)


def _space_of_qualifier(walker: Walker, node: Node) -> int:
    # The builder drops the sites of locals only where it is sure that they are values.
    name = walker.text(node)
    return Space.VALUE if name in walker.variables and name[:1].islower() else _QUALIFIER


def _field_access(walker: Walker, node: Node, use: Use) -> int:
    return _member(walker, node, Role.REFERENCE, use, Space.VALUE)


def _member(walker: Walker, node: Node, role: Role, use: Use, space: int) -> int:
    name, owner = node.child_by_field_name("field"), node.child_by_field_name("object")
    if name is None or owner is None:
        return NONE
    if name.type == "this":
        return walker.add(This(index)) if (index := _enclosing_type(walker, owner)) != NONE else NONE
    if space == _QUALIFIER and (names := _package_names(walker, owner, name)):
        member = walker.member(package(walker, names), name, Space.TYPE)
    else:
        member = walker.member(_receiver(walker, node, owner), name, space)
    walker.site(role, member, name, use)
    return member


def _package_names(walker: Walker, owner: Node, name: Node) -> list[Node] | None:
    """Return the names of `owner` if `owner.name` reads as a package's type, not as a variable's field."""
    text = walker.text(name)
    if text[:1].islower() or not (names := segments(owner)) or walker.text(names[0]) in walker.variables:
        return None
    is_constant_of_inherited_field = len(names) == 1 and text.isupper()
    return names if package_length(walker, names) == len(names) and not is_constant_of_inherited_field else None


def _receiver(walker: Walker, node: Node, owner: Node) -> int:
    if node.named_child_count > 2 and owner.type != "super" and child_of_type(node, "super"):
        return _qualified_super(walker, owner)
    return _qualifier(walker, owner)


def _qualified_super(walker: Walker, qualifier: Node) -> int:
    """Lower `Outer.super` to an enclosing class's base, and `Interface.super` to the interface itself."""
    if (index := _enclosing_type(walker, qualifier)) != NONE:
        return walker.add(Super(index))
    return walker.instance(_qualifier(walker, qualifier))


def _enclosing_type(walker: Walker, qualifier: Node) -> int:
    name = walker.text(qualifier).rpartition(".")[2].strip()
    return next((index for index in reversed(walker.enclosing_types) if walker.definitions[index].name == name), NONE)


def _this(walker: Walker, _node: Node, _use: Use) -> int:
    return walker.add(This(walker.enclosing_types[-1])) if walker.enclosing_types else NONE


def _super(walker: Walker, _node: Node, _use: Use) -> int:
    return walker.add(Super(walker.enclosing_types[-1])) if walker.enclosing_types else NONE


def _written(walker: Walker, node: Node | None) -> int:
    if node is not None and node.type == "identifier":
        return walker.site(Role.WRITE, walker.name(node), node).expression
    if node is not None and node.type == "field_access":
        return _member(walker, node, Role.WRITE, Use.OTHER, Space.VALUE)
    return walker.visit(node)


def _assignment(walker: Walker, node: Node, _use: Use) -> int:
    target = _written(walker, node.child_by_field_name("left"))
    operator, right = node.child_by_field_name("operator"), node.child_by_field_name("right")
    value = walker.visit(right)
    if target != NONE and operator and operator.type == "=" and right:
        declared = walker.add(TypeOf(target))
        walker.must_fit(value, declared, right)
        expect(walker, value, declared)
    return target


# ---- Calls


def _invocation(walker: Walker, node: Node, use: Use) -> int:
    """Lower a chain of calls in a loop from the innermost, since a builder's may be hundreds long."""
    chain = [node]
    while (owner := chain[-1].child_by_field_name("object")) is not None and owner.type == "method_invocation":
        chain.append(owner)
    value = None if owner is None else _receiver(walker, chain[-1], owner)
    for link in reversed(chain):
        value = _call(walker, link, value, use if link is node else Use.DEREFERENCED)
    return NONE if value is None else value


def _call(walker: Walker, node: Node, receiver: int | None, use: Use) -> int:
    name = node.child_by_field_name("name")
    if name is None:
        return NONE
    if receiver is None and walker.is_constructor_call(node):
        return _constructor_invocation(walker, node, use)
    callee = walker.name(name, Space.METHOD) if receiver is None else walker.member(receiver, name, Space.METHOD)
    if type_arguments := node.child_by_field_name("type_arguments"):
        callee = walker.add(Apply(callee, [walker.visit(argument) for argument in parts(type_arguments)]))
    arguments = lower_arguments(walker, node)
    if arguments and receiver is not None:
        pass_element_type(walker, receiver, walker.text(name), arguments)
    if arguments and arguments[0].value != NONE and walker.text(name) in _NULL_TESTS:
        walker.facts.tested.append(arguments[0].value)
    call = walker.call(callee, arguments)
    site = walker.site(Role.CALL, call, name, use, node.child_by_field_name("arguments"))
    if use is not Use.DISCARDED:
        site.results = 1
    return walker.show_call(node, site)


def value_or_statement(walker: Walker, node: Node, use: Use) -> int:
    """Lower an expression after an arrow, where a call to a `void` method may be allowed."""
    value = walker.visit(node, use)
    if node.type == "method_invocation" and walker.facts.sites:
        walker.facts.sites[-1].results = NONE
    return value


def _construction(walker: Walker, node: Node, use: Use) -> int:
    type_node = node.child_by_field_name("type")
    if type_node is None:
        return NONE
    if (outer := node.child(0)) is not None and outer.is_named:
        # `outer.new Inner()` finds the class among the members of `outer`.
        name = type_node if type_node.type == "type_identifier" else first_part(type_node)
        type_ = walker.member(walker.visit(outer, Use.DEREFERENCED), name, Space.TYPE) if name else NONE
    else:
        type_, name = named_type(walker, type_node)
    arguments = lower_arguments(walker, node)
    if name is None:
        return NONE
    if body := child_of_type(node, "class_body"):
        walker.reference(without_arguments(walker, type_), name)
        return anonymous_class(walker, type_, name, arguments, node, body)
    site = walker.site(Role.CALL, walker.call(type_, arguments), name, use, node.child_by_field_name("arguments"))
    site.type_arguments = written_arguments(walker, type_)
    return walker.show_call(node, site)


def _constructor_invocation(walker: Walker, node: Node, use: Use) -> int:
    keyword = node.child_by_field_name("constructor") or node.child_by_field_name("name")
    walker.field(node, "object")
    is_own = keyword is not None and walker.text(keyword) == "this"
    callee = (_this if is_own else _super)(walker, node, use)
    arguments = lower_arguments(walker, node)
    if keyword is not None and callee != NONE:
        callee = walker.add(TypeOf(callee)) if is_own else callee
        call = walker.call(callee, arguments)
        walker.site(Role.CALL, call, keyword, Use.DISCARDED, node.child_by_field_name("arguments"))
    return NONE


# ---- Functions as values


def _lambda(walker: Walker, node: Node, _use: Use) -> int:
    body = node.child_by_field_name("body")
    index = walker.define(Kind.FUNCTION, None, node, body)
    with walker.inside(index, ScopeKind.FUNCTION) as definition:
        first_binding = len(walker.facts.bindings)
        definition.parameters = read_parameters(walker, node.child_by_field_name("parameters"))
        for position, binding in enumerate(walker.facts.bindings[first_binding:]):
            if binding.binder is Binder.VARIABLE and binding.type == NONE:
                binding.value = walker.add(Passed(index, position))
        if body is not None and body.type == "block":
            walker.visit(body)
        elif body is not None:
            definition.returns.append(value_or_statement(walker, body, Use.RETURNED))
    return walker.add(Defined(index))


def _method_reference(walker: Walker, node: Node, _use: Use) -> int:
    owner_node, name = node.child(0), node.child(node.child_count - 1)
    if owner_node is None or name is None:
        return NONE
    # The grammar reads the `Light.super` of `Light.super::dim` as a type's name.
    names = parts(owner_node) if owner_node.type == "scoped_type_identifier" else []
    is_super = len(names) == 2 and walker.text(names[1]) == "super"
    owner = _qualified_super(walker, names[0]) if is_super else _qualifier(walker, owner_node)
    if name.type != "new":
        return walker.reference(walker.member(owner, name, Space.METHOD), name)
    if owner_node.type != "array_type" and owner != NONE:
        # A class need not declare a constructor, so the lack of one proves nothing.
        walker.site(Role.REFERENCE, walker.add(Member(owner, CONSTRUCTOR, Space.METHOD)), name).guarded = True
    return owner


# ---- The rest


def _parenthesized(walker: Walker, node: Node, use: Use) -> int:
    return walker.visit(first_part(node), use)


def _cast(walker: Walker, node: Node, _use: Use) -> int:
    type_ = intersection(walker, [part for part in node.children_by_field_name("type") if part.is_named])
    value = walker.field(node, "value")
    expect(walker, value, type_)
    walker.demand(Need.CONVERT, value, node, type_)
    return walker.instance(type_)


def _conditional(walker: Walker, node: Node, use: Use) -> int:
    scope = walker.scope
    options = []
    rest: Node | None = node
    while rest is not None and rest.type == "ternary_expression":
        walker.condition(rest.child_by_field_name("condition"))
        options.append(walker.field(rest, "consequence", use))
        rest = rest.child_by_field_name("alternative")
    options.append(walker.visit(rest, use))
    walker.scope = scope
    return walker.either(options)


def _array_access(walker: Walker, node: Node, _use: Use) -> int:
    array = walker.field(node, "array", Use.DEREFERENCED)
    walker.field(node, "index")
    return walker.implicit_call(array, "$element")


def _array_creation(walker: Walker, node: Node, _use: Use) -> int:
    element = walker.field(node, "type")
    dimensions = node.children_by_field_name("dimensions")
    for size in dimensions:
        walker.visit(size)
    walker.field(node, "value")
    return walker.instance(walker.array_of(element, sum(map(count_dimensions, dimensions))))


def _class_literal(walker: Walker, node: Node, _use: Use) -> int:
    type_node = first_part(node)
    box = _BOXES.get(walker.text(type_node)) if type_node else None
    type_ = walker.builtin(box) if box else walker.visit(type_node)
    return walker.instance(walker.add(Apply(walker.builtin("Class"), [type_])))


HANDLERS: Final[dict[str, Handler]] = {
    "identifier": _identifier,
    "field_access": _field_access,
    "this": _this,
    "super": _super,
    "assignment_expression": _assignment,
    "update_expression": lambda walker, node, _use: _written(walker, first_part(node)),
    "method_invocation": _invocation,
    "object_creation_expression": _construction,
    "explicit_constructor_invocation": _constructor_invocation,
    "lambda_expression": _lambda,
    "method_reference": _method_reference,
    "parenthesized_expression": _parenthesized,
    "cast_expression": _cast,
    "ternary_expression": _conditional,
    "array_access": _array_access,
    "array_creation_expression": _array_creation,
    "class_literal": _class_literal,
}
