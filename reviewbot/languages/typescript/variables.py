"""Declaring variables and assigning to them."""

from tree_sitter import Node

from reviewbot.facts import (
    NONE,
    Binder,
    Binding,
    Defined,
    Flag,
    Kind,
    Literal,
    Mark,
    Member,
    Role,
    ScopeKind,
    Space,
    This,
    TypeOf,
    Use,
)
from reviewbot.languages.nodes import parts
from reviewbot.languages.typescript import commonjs, jsdoc
from reviewbot.languages.typescript.calls import member_owner
from reviewbot.languages.typescript.declarations import CLASS_SPACES, define_class
from reviewbot.languages.typescript.functions import FUNCTION_VALUES, define_function, function_value
from reviewbot.languages.typescript.narrowing import CONDITIONS
from reviewbot.languages.typescript.patterns import bind_local, bind_pattern, destructure
from reviewbot.languages.typescript.walker import EVERY_SPACE, Handler, Walker, operator_of, unwrapped


def _declaration(walker: Walker, node: Node, use: Use) -> int:
    scope = walker.function_scope if node.type == "variable_declaration" else walker.scope
    is_constant = walker.source.startswith(b"const", node.start_byte)
    for declarator in parts(node):
        if name := declarator.child_by_field_name("name"):
            declare(walker, name, declarator, declarator.child_by_field_name("value"), scope, is_constant)
    return NONE


def declare(walker: Walker, name: Node, node: Node, value: Node | None, scope: int, is_constant: bool) -> None:
    """Declare a name or a pattern as a function, class, import or variable, according to its value."""
    annotation, inner = node.child_by_field_name("type"), unwrapped(value)
    is_name = name.type not in ("object_pattern", "array_pattern")
    if inner is not None and annotation is None:
        if is_name and inner.type in FUNCTION_VALUES:
            walker.bind_definition(define_function(walker, Kind.FUNCTION, name, inner, node)).scope = scope
            return
        if is_name and inner.type == "class":
            walker.bind_definition(define_class(walker, name, inner, node), CLASS_SPACES).scope = scope
            return
        if commonjs.is_import(walker, inner):
            _declare_imports(walker, name, walker.visit(inner), scope)
            return
    if scope == walker.scope and walker.at_top:
        _define_variables(walker, name, node, value, is_constant)
        return
    type_, initial = _typed_value(walker, node, value, is_name)
    if is_name and (earlier := walker.declared.get((scope, walker.text(name)))):
        earlier.value = walker.either([earlier.value, initial]) if value else earlier.value
    elif is_name:
        variable = bind_local(walker, name, initial, scope)
        variable.type = type_
        if is_constant and inner is not None and inner.type in CONDITIONS:
            walker.conditions[id(variable)] = inner
    else:
        bind_pattern(walker, name, initial if type_ == NONE else walker.instance(type_), scope)


def _typed_value(walker: Walker, node: Node, value: Node | None, is_name: bool) -> tuple[int, int]:
    annotation = node.child_by_field_name("type")
    type_ = walker.type(annotation) if walker.typed or annotation else jsdoc.variable_type(walker, node)
    if value is None:
        return type_, walker.literal() if type_ == NONE else NONE
    initial = walker.visit(value, Use.OTHER if is_name else Use.DEREFERENCED)
    is_literal = initial in walker.parts
    walker.store(initial, type_, value)
    # A declared type hides a literal's own shape.
    return type_, NONE if type_ == walker.unknown_type or (type_ != NONE and is_literal) else initial


def _declare_imports(walker: Walker, pattern: Node, imported: int, scope: int) -> None:
    def take(name: Node, value: int) -> None:
        walker.bind(walker.text(name), Binder.IMPORT, EVERY_SPACE, value=value).scope = scope
        walker.loaded[walker.text(name)] = value

    destructure(walker, pattern, imported, take)


def _define_variables(walker: Walker, pattern: Node, node: Node, value: Node | None, is_constant: bool) -> None:
    def define(name: Node) -> int:
        index = walker.define(Kind.VARIABLE, name, node, value)
        walker.definitions[index].flags |= Flag.CONSTANT if is_constant else 0
        return index

    def bind(index: int, initial: int) -> None:
        variable = walker.definitions[index]
        variable.value = initial
        walker.variable_names.add(variable.name)
        walker.declared[walker.scope, variable.name] = walker.bind_definition(index)
        if walker.scope == 0 and initial != NONE and type(defined := walker.expressions[initial]) is Defined:
            walker.holders[variable.name] = defined.definition

    if pattern.type in ("object_pattern", "array_pattern"):
        type_, whole = _typed_value(walker, node, value, False)
        whole = whole if type_ == NONE else walker.instance(type_)
        destructure(walker, pattern, whole, lambda name, part: bind(define(name), part))
        return
    index = define(pattern)
    with walker.inside(index) as variable:
        variable.type, initial = _typed_value(walker, node, value, True)
    bind(index, initial)


def _assignment(walker: Walker, node: Node, use: Use) -> int:
    target, source = unwrapped(node.child_by_field_name("left")), node.child_by_field_name("right")
    if target is None or source is None:
        return NONE
    if walker.source.startswith(b"using", node.start_byte) and node.start_byte < target.start_byte:
        declare(walker, target, node, source, walker.scope, True)
        return NONE
    if (exported := commonjs.assign_export(walker, node, target, source)) is not None:
        return exported
    if not walker.typed and walker.owner == 0 and (attached := _attach(walker, node, target, source)) is not None:
        return attached
    value = walker.visit(source)
    destructure(walker, target, value, lambda part, each: assign(walker, part, each, node))
    return value


def assign(walker: Walker, target: Node, value: int, node: Node) -> None:
    """Write a value to a name, a member or an element."""
    written = NONE
    if target.type in ("identifier", "shorthand_property_identifier_pattern"):
        written = walker.name(target)
        walker.site(Role.WRITE, written, target)
        walker.assignments.append((walker.scope, walker.text(target), value))
    elif target.type == "member_expression" and (name := target.child_by_field_name("property")):
        owner = member_owner(walker, target)
        written = walker.add(Member(owner, walker.text(name)))
        if walker.text(name) in ("prototype", "__proto__"):
            walker.alter(owner)
        # In JavaScript, writing a member that is not there creates it.
        walker.site(Role.WRITE, written, name).guarded |= not walker.typed
        if not walker.typed and owner != NONE and type(this := walker.expressions[owner]) is This:
            walker.assigned_fields.append((this.definition, name, jsdoc.variable_type(walker, node), value))
    else:
        written = walker.visit(target)
        if written != NONE and type(element := walker.expressions[written]) is Member:
            walker.alter(element.owner)
    if walker.typed and not _is_part_of_untyped_variable(walker, target):
        if (
            node.type == "assignment_expression"
            and target == node.child_by_field_name("left")
            and value not in walker.parts
        ):
            given = walker.constant(node.child_by_field_name("right")) or value
            walker.must_have_type(given, _declared_type(walker, target, written), target)
        walker.expect(value, written, checked=target.type == "member_expression")


def _is_part_of_untyped_variable(walker: Walker, target: Node) -> bool:
    """Return whether a target is a member of a variable that is declared with no type and no value."""
    root, dot, _ = walker.text(target).partition(".")
    variable = walker.declaration(root, walker.scope) if dot else None
    return variable is not None and variable.type == NONE and _is_empty(walker, variable)


def _is_empty(walker: Walker, variable: Binding) -> bool:
    return variable.value != NONE and walker.expressions[variable.value] == Literal()


def _declared_type(walker: Walker, target: Node, written: int) -> int:
    """Return the type of a variable or a member that is assigned to."""
    if target.type == "member_expression":
        return walker.add(TypeOf(written))
    variable = walker.declaration(walker.text(target), walker.scope) if target.type == "identifier" else None
    return variable.type if variable else NONE


def _attach(walker: Walker, node: Node, target: Node, source: Node) -> int | None:
    """Define the method of a top-level `Type.prototype.name = function` or `object.name = function`."""
    name = target.child_by_field_name("property")
    if name is None or source.type not in FUNCTION_VALUES:
        return None
    path = walker.text(target).split(".")[:-1]
    holder = walker.holders.get(path[0], NONE) if path[1:] in ([], ["prototype"]) else NONE
    if holder == NONE or walker.definitions[holder].kind is Kind.FUNCTION:
        owner = walker.visit(target.child_by_field_name("object"), Use.DEREFERENCED)
        walker.site(Role.WRITE, walker.add(Member(owner, walker.text(name))), name).guarded = True
        return function_value(walker, define_function(walker, Kind.METHOD, name, source, node))
    is_class = walker.definitions[holder].kind is Kind.CLASS
    is_static = is_class and len(path) == 1
    this = walker.add(This(holder) if is_class else Defined(holder))
    with walker.inside(holder):
        index = define_function(
            walker, Kind.METHOD, name, source, node, walker.add(TypeOf(this)) if is_static else this
        )
    walker.definitions[index].flags |= Flag.STATIC if is_static else 0
    walker.bind_definition(index, Space.VALUE).scope = walker.definitions[holder].scope
    return function_value(walker, index)


def _compound_assignment(walker: Walker, node: Node, use: Use) -> int:
    target = unwrapped(node.child_by_field_name("left"))
    if target is None or operator_of(node) not in ("??=", "||=", "&&="):
        walker.marked(walker.visit(target, Use.DEREFERENCED), Mark.OPAQUE)
        walker.visit(node.child_by_field_name("right"))
        return NONE
    value = walker.visit(node.child_by_field_name("right"))
    assign(walker, target, value, node)
    return value


def bind_assigned_values(walker: Walker) -> None:
    """Give each variable the values assigned to it, unless TypeScript took its type from the first."""
    assigned: dict[tuple[int, str], list[int]] = {}
    captured: set[tuple[int, str]] = set()
    for scope, name, value in walker.assignments:
        if variable := walker.declaration(name, scope):
            assigned.setdefault((variable.scope, name), []).append(value)
            if _leaves_function(walker, scope, variable.scope):
                captured.add((variable.scope, name))
    for key, values in assigned.items():
        binding = walker.declared[key]
        is_empty = _is_empty(walker, binding)
        if binding.type != NONE:
            binding.value = NONE
        elif is_empty or not walker.typed:
            binding.value = walker.either(values if is_empty else [binding.value, *values])
            if walker.typed:  # The compiler follows the assignments of one function only.
                binding.value = walker.marked(binding.value, Mark.UNCHECKED * (key in captured) + Mark.OPAQUE)
            if binding.definition != NONE:
                walker.definitions[binding.definition].value = binding.value


def _leaves_function(walker: Walker, inner: int, outer: int) -> bool:
    scopes = walker.facts.scopes
    while inner != outer and scopes[inner].kind is not ScopeKind.FUNCTION:
        inner = scopes[inner].parent
    return inner != outer


VARIABLES: dict[str, Handler] = {
    **dict.fromkeys(("lexical_declaration", "variable_declaration", "using_declaration"), _declaration),
    "assignment_expression": _assignment,
    "augmented_assignment_expression": _compound_assignment,
}
