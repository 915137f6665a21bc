"""Declarations of functions, classes, interfaces, aliases, enums and namespaces."""

from tree_sitter import Node

from reviewbot.facts import (
    NONE,
    Apply,
    Base,
    Binder,
    Defined,
    Flag,
    Kind,
    Relation,
    Role,
    ScopeKind,
    Space,
    This,
    Use,
)
from reviewbot.languages.nodes import first_part, parts
from reviewbot.languages.typescript.functions import bind_signature, define_function
from reviewbot.languages.typescript.members import define_members, mapped_clause
from reviewbot.languages.typescript.types import base_type, declare_type_parameters, with_type_arguments
from reviewbot.languages.typescript.walker import EVERY_SPACE, NAMESPACE, Handler, Walker

CLASS_SPACES = Space.VALUE | Space.TYPE
_CLOSED_MARK = b"{ // closed"
"""How the prelude says that a stub lists all of a type's members."""


def _function(walker: Walker, node: Node, use: Use) -> int:
    name = node.child_by_field_name("name")
    if name is None:
        return NONE
    text = walker.text(name)
    if not walker.typed and walker.scope == 0 and text[:1].isupper() and f"{text}.prototype".encode() in walker.source:
        return _constructor_function(walker, name, node)
    index = define_function(walker, Kind.FUNCTION, name, node)
    bind_signature(walker, index, text, has_body=node.type != "function_signature")
    return NONE


def _constructor_function(walker: Walker, name: Node, node: Node) -> int:
    """Define a function with a prototype as a class, whose members are assigned later."""
    index = walker.define(Kind.CLASS, name, node, node.child_by_field_name("body"))
    walker.bind_definition(index, CLASS_SPACES)
    walker.holders[walker.text(name)] = index
    with walker.inside(index, ScopeKind.TYPE) as definition:
        definition.flags |= Flag.OPEN
        constructor = define_function(walker, Kind.CONSTRUCTOR, None, node, this=walker.add(This(index)))
        walker.bind("constructor", Binder.DEFINITION).definition = constructor
    return NONE


def define_class(walker: Walker, name: Node | None, node: Node, span: Node | None = None) -> int:
    """Define the class at `node`, as part of the wider declaration `span`. The caller binds it."""
    body = node.child_by_field_name("body")
    index = walker.define(Kind.CLASS, name, span or node, body)
    if name and walker.scope == 0:
        walker.holders[walker.text(name)] = index
    outer = walker.this, walker.enclosing_class, walker.in_argument
    with walker.block():
        if node.type == "class" and (own := node.child_by_field_name("name")):
            walker.bind(walker.text(own), Binder.DEFINITION, CLASS_SPACES).definition = index
        with walker.inside(index, ScopeKind.TYPE) as definition:
            if node.type == "abstract_class_declaration":
                definition.flags |= Flag.ABSTRACT
            declare_type_parameters(walker, index, node)
            for child in node.named_children:
                if child.type == "decorator":
                    decorator = walker.visit(first_part(child))
                    definition.decorators += [] if walker.typed else [decorator]
                elif child.type == "class_heritage":
                    definition.bases = [base for clause in parts(child) for base in _bases(walker, clause)]
            walker.this, walker.enclosing_class, walker.in_argument = walker.add(This(index)), index, False
            define_members(walker, body)
    walker.this, walker.enclosing_class, walker.in_argument = outer
    return index


def _bases(walker: Walker, clause: Node) -> list[Base]:
    if clause.type == "implements_clause":
        return [Base(base_type(walker, type_), Relation.IMPLEMENTS) for type_ in parts(clause)]
    written = clause.child_by_field_name("value") if clause.type == "extends_clause" else clause
    base = walker.visit(written)
    sites = walker.facts.sites
    if sites and sites[-1].expression == base and sites[-1].role is Role.REFERENCE:
        sites[-1].role = Role.INHERIT
    return [Base(with_type_arguments(walker, base, clause) if clause.type == "extends_clause" else base)]


def _class(walker: Walker, node: Node, use: Use) -> int:
    walker.bind_definition(define_class(walker, node.child_by_field_name("name"), node), CLASS_SPACES)
    return NONE


def _class_expression(walker: Walker, node: Node, use: Use) -> int:
    return walker.add(Defined(define_class(walker, node.child_by_field_name("name"), node)))


def _interface(walker: Walker, node: Node, use: Use) -> int:
    """Define an interface, or an alias of an object type, which is used in the same ways."""
    body = node.child_by_field_name("body") or node.child_by_field_name("value")
    index = walker.define(Kind.INTERFACE, node.child_by_field_name("name"), node, body)
    walker.bind_definition(index, Space.TYPE)
    outer = walker.this, walker.names_members
    with walker.inside(index, ScopeKind.TYPE) as definition:
        walker.this, walker.names_members = walker.add(This(index)), True
        declare_type_parameters(walker, index, node)
        for clause in node.named_children:
            if clause.type == "extends_type_clause":
                definition.bases = [Base(base_type(walker, type_)) for type_ in parts(clause)]
        define_members(walker, body)
        if walker.source.startswith(_CLOSED_MARK, definition.body_start):
            definition.flags |= Flag.CLOSED
    walker.this, walker.names_members = outer
    return NONE


def _alias(walker: Walker, node: Node, use: Use) -> int:
    value = node.child_by_field_name("value")
    if value is not None and value.type == "object_type" and not mapped_clause(value):
        return _interface(walker, node, use)
    index = walker.define(Kind.ALIAS, node.child_by_field_name("name"), node)
    walker.bind_definition(index, Space.TYPE)
    outer, walker.names_members = walker.names_members, True
    with walker.inside(index, ScopeKind.BLOCK) as definition:
        declare_type_parameters(walker, index, node)
        definition.type = walker.type(value)
    walker.names_members = outer
    return NONE


def _enum(walker: Walker, node: Node, use: Use) -> int:
    body = node.child_by_field_name("body")
    index = walker.define(Kind.ENUM, node.child_by_field_name("name"), node, body)
    walker.bind_definition(index, EVERY_SPACE)
    with walker.inside(index, ScopeKind.TYPE):
        for member in parts(body):
            name, value = member.child_by_field_name("name") or member, member.child_by_field_name("value")
            variant = walker.define(Kind.VARIANT, name, member, value)
            with walker.inside(variant) as definition:
                definition.name = walker.key(name) or definition.name
                definition.flags |= Flag.STATIC
                walker.visit(value)
            walker.bind_definition(variant, CLASS_SPACES)
    return NONE


def _namespace(walker: Walker, node: Node, use: Use) -> int:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    names: list[Node] = []
    while name is not None and name.type in ("nested_identifier", "member_expression"):
        names[:0] = filter(None, [name.child_by_field_name("property")])
        name = name.child_by_field_name("object")
    if name is not None:
        _nested_namespaces(walker, [name, *names], node, body)
    return NONE


def _nested_namespaces(walker: Walker, names: list[Node], node: Node, body: Node | None) -> None:
    index = walker.define(Kind.NAMESPACE, names[0], node, body)
    first_binding, outer_scope = len(walker.facts.bindings), walker.function_scope
    with walker.inside(index, ScopeKind.MODULE) as definition:
        walker.function_scope = walker.scope
        if names[1:]:
            _nested_namespaces(walker, names[1:], node, body)
        else:
            for statement in parts(body):
                walker.visit(statement)
    walker.function_scope = outer_scope
    if names[0].type == "string":
        # `declare module "name"` adds to a module elsewhere, so its types are only parts of that module's.
        definition.name = definition.name[1:-1]
        _open_types(walker, index)
        return
    members = (binding for binding in walker.facts.bindings[first_binding:] if binding.scope == definition.scope)
    has_values = any(binding.space & Space.VALUE for binding in members)
    walker.bind_definition(index, NAMESPACE | Space.VALUE if has_values else NAMESPACE)


def _ambient(walker: Walker, node: Node, use: Use) -> int:
    declaration = first_part(node)
    if declaration is None or declaration.type != "statement_block":
        return walker.visit(declaration)
    # `declare global`.
    first_definition, first_binding = len(walker.definitions), len(walker.facts.bindings)
    for statement in parts(declaration):
        walker.visit(statement)
    _open_types(walker, first_definition)
    for binding in walker.facts.bindings[first_binding:]:
        if binding.scope == 0:
            walker.export_name(binding.name, binding.name, binding.space)
    return NONE


def _open_types(walker: Walker, first: int) -> None:
    for definition in walker.definitions[first:]:
        if definition.kind in (Kind.INTERFACE, Kind.NAMESPACE) and definition.name:
            definition.flags |= Flag.OPEN


def merge_declarations(walker: Walker) -> None:
    """Merge a scope's declarations of one name: the class or first interface gets the others as bases."""
    groups: dict[tuple[int, str], list[int]] = {}
    for position, binding in enumerate(walker.facts.bindings):
        if binding.binder is Binder.DEFINITION and binding.space != Space.VALUE:
            groups.setdefault((binding.scope, binding.name), []).append(position)
    for positions in groups.values():
        if len(positions) > 1:
            _merge(walker, positions)


def _merge(walker: Walker, positions: list[int]) -> None:
    pairs = [(binding := walker.facts.bindings[at], walker.definitions[binding.definition]) for at in positions]
    types = sorted((pair for pair in pairs if pair[1].kind in (Kind.CLASS, Kind.INTERFACE)), key=lambda p: p[1].kind)
    for binding, definition in types[1:]:
        main = types[0][1]
        if definition.kind is Kind.INTERFACE:
            part = walker.add(Apply(walker.add(Defined(binding.definition)), main.type_parameters))
            main.bases.append(Base(part, Relation.DELEGATES if main.kind is Kind.CLASS else Relation.EXTENDS))
            binding.space = 0
    values = [definition for binding, definition in pairs if binding.space & (Space.VALUE | NAMESPACE)]
    for definition in values if len(values) > 1 else ():
        definition.flags |= Flag.OPEN


def define_assigned_fields(walker: Walker) -> None:
    """Define the JavaScript fields that only `this.name = value` declares."""
    members = {(binding.scope, binding.name) for binding in walker.facts.bindings} if walker.assigned_fields else ()
    fields: dict[tuple[int, str], list[tuple[Node, int, int]]] = {}
    for holder, name, type_, value in walker.assigned_fields:
        fields.setdefault((holder, walker.text(name)), []).append((name, type_, value))
    for (holder, text), assignments in fields.items():
        walker.owner, walker.scope = holder, walker.definitions[holder].scope
        if (walker.scope, text) not in members:
            name, type_, _ = assignments[0]
            index = walker.define(Kind.FIELD, name, name)
            walker.definitions[index].type = type_
            walker.definitions[index].value = walker.either([value for _, _, value in assignments])
            walker.bind_definition(index)
    walker.owner = walker.scope = 0


DECLARATIONS: dict[str, Handler] = {
    **dict.fromkeys(("function_declaration", "generator_function_declaration", "function_signature"), _function),
    **dict.fromkeys(("class_declaration", "abstract_class_declaration"), _class),
    **dict.fromkeys(("internal_module", "module"), _namespace),
    "class": _class_expression,
    "interface_declaration": _interface,
    "type_alias_declaration": _alias,
    "enum_declaration": _enum,
    "ambient_declaration": _ambient,
}
