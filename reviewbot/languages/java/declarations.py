"""Classes, interfaces, enums, records and anonymous classes, with the members that the compiler adds to them."""

from typing import Final

from tree_sitter import Node

from reviewbot.facts import (
    NONE,
    Apply,
    Argument,
    Base,
    Binder,
    Defined,
    Definition,
    Flag,
    Kind,
    Member,
    ModuleRef,
    Parameter,
    Relation,
    Role,
    ScopeKind,
    Space,
    Super,
    This,
    TypeOf,
    Use,
    Visibility,
)
from reviewbot.languages.java.members import (
    default_visibility,
    held_type,
    implicit_super_call,
    lower_arguments,
    read_parameter,
    signature_text,
)
from reviewbot.languages.java.types import last_name, read_modifiers, type_parameters, type_site
from reviewbot.languages.java.walker import CONSTRUCTOR, Handler, Walker, child_of_type
from reviewbot.languages.nodes import first_part, parts

_KINDS: Final = {
    "class_declaration": Kind.CLASS,
    "record_declaration": Kind.CLASS,
    "enum_declaration": Kind.ENUM,
    "interface_declaration": Kind.INTERFACE,
    "annotation_type_declaration": Kind.INTERFACE,
}
_COMPLETE_STUB: Final = "$Complete"
"""Marks a type of the prelude whose stub lists every member."""


def _type_declaration(walker: Walker, node: Node, _use: Use) -> int:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name is None:
        return NONE
    owner = walker.definitions[walker.owner]
    index = walker.define(_KINDS[node.type], name, node, body)
    binding = walker.bind_definition(index, Space.TYPE)
    if walker.facts.scopes[walker.scope].kind is ScopeKind.BLOCK:
        binding.start = node.start_byte
    with walker.inside(index) as type_:
        _header(walker, node, type_, owner)
        # The bases see the type's parameters but not its members, so they stand in a scope between.
        with walker.block():
            type_.type_parameters = type_parameters(walker, node)
            _bases(walker, node, type_)
            _members(walker, node, index, name)
    return NONE


def _header(walker: Walker, node: Node, type_: Definition, owner: Definition) -> None:
    modifiers = read_modifiers(walker, node, default_visibility(owner))
    walker.annotations[walker.owner] = modifiers.annotations
    type_.signature = signature_text(walker, node, type_.body_start)
    type_.visibility = modifiers.visibility
    type_.flags |= modifiers.flags | (Flag.ABSTRACT if type_.kind is Kind.INTERFACE else 0)
    if owner.kind is not Kind.MODULE and (node.type != "class_declaration" or owner.kind is Kind.INTERFACE):
        type_.flags |= Flag.STATIC
    if node.type == "record_declaration":
        type_.flags |= Flag.RECORD
    if _COMPLETE_STUB in modifiers.annotations:
        type_.flags |= Flag.CLOSED


def _bases(walker: Walker, node: Node, type_: Definition) -> None:
    if node.type == "enum_declaration":
        type_.bases.append(Base(walker.add(Apply(walker.builtin("Enum"), [walker.add(Defined(walker.owner))]))))
    elif node.type == "record_declaration":
        type_.bases.append(Base(walker.builtin("Record")))
    elif node.type == "annotation_type_declaration":
        package = walker.add(ModuleRef("java.lang.annotation"))
        type_.bases.append(Base(walker.add(Member(package, "Annotation", Space.TYPE))))
    for clause in node.named_children:
        if clause.type == "superclass":
            type_.bases += [Base(type_site(walker, base, Role.INHERIT)) for base in parts(clause)]
        elif clause.type in ("super_interfaces", "extends_interfaces"):
            relation = Relation.IMPLEMENTS if clause.type == "super_interfaces" else Relation.EXTENDS
            type_.bases += [Base(type_site(walker, base, Role.INHERIT), relation) for base in parts(first_part(clause))]
        elif clause.type == "permits":
            walker.visit(clause)


def _members(walker: Walker, node: Node, index: int, name: Node) -> None:
    body = node.child_by_field_name("body")
    walker.enclosing_types.append(index)
    with walker.inside(index, ScopeKind.TYPE) as type_:
        # They are bound again here, where they hide inherited member types of the same name.
        for member, definition in walker.members_of(index).items():
            if definition.kind is Kind.TYPE_PARAMETER:
                walker.bind_definition(member, Space.TYPE)
        if node.type == "record_declaration":
            _record_body(walker, node, name)
        else:
            walker.visit(body)
        if type_.kind is Kind.ENUM:
            _enum_methods(walker, index)
    if not type_.flags & Flag.OPEN and not (body and child_of_type(body, "constructor_declaration")):
        implicit_super_call(walker, index, name)
    walker.enclosing_types.pop()


def anonymous_class(walker: Walker, base: int, at: Node, arguments: list[Argument], node: Node, body: Node) -> int:
    """Define an unnamed subclass that passes the arguments to its base's constructor. Return an instance."""
    index = walker.define(Kind.CLASS, None, body, body)
    anonymous = walker.definitions[index]
    # A missing method is reported where the base is named, which may be lines above the brace.
    anonymous.line, anonymous.column = at.start_point[0] + 1, at.start_point[1]
    anonymous.start_line = anonymous.line
    anonymous.bases = [Base(base)]
    call = walker.call(walker.add(Super(index)), arguments)
    walker.enclosing_types.append(index)
    with walker.inside(index, ScopeKind.TYPE):
        walker.site(Role.CALL, call, at, brackets=node.child_by_field_name("arguments"))
        walker.visit(body)
    walker.enclosing_types.pop()
    return walker.instance(walker.add(Defined(index)))


# ---- Enums


def _enum_constant(walker: Walker, node: Node, _use: Use) -> int:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name is None:
        return NONE
    enum = walker.definitions[walker.owner]
    own_type = walker.add(TypeOf(walker.add(This(walker.owner))))
    enum_type = walker.add(Defined(walker.owner))
    index = walker.define(Kind.VARIANT, name, node, node.child_by_field_name("arguments") or body)
    walker.bind_definition(index)
    with walker.inside(index) as constant:
        read_modifiers(walker, node)
        constant.flags |= Flag.STATIC | Flag.CONSTANT
        arguments = lower_arguments(walker, node)
        if body is None:
            walker.site(
                Role.CALL, walker.call(own_type, arguments), name, brackets=node.child_by_field_name("arguments")
            )
        else:
            enum.flags |= Flag.ABSTRACT
            anonymous_class(walker, enum_type, name, arguments, node, body)
    return NONE


def _enum_methods(walker: Walker, index: int) -> None:
    enum = walker.add(Defined(index))
    walker.implied_method("values", [], walker.array_of(enum), Flag.STATIC)
    walker.implied_method("valueOf", [Parameter("name", type=walker.builtin("String"))], enum, Flag.STATIC)


# ---- Records


def _record_body(walker: Walker, node: Node, name: Node) -> None:
    """Define a record's fields, and the accessors and the constructor that it does not write out."""
    record = walker.owner
    header, body = node.child_by_field_name("parameters"), node.child_by_field_name("body")
    components = [(part, *read_parameter(walker, part)) for part in parts(header)]
    parameters = [parameter for _part, _name, parameter in components]
    walker.variables.update(parameter.name for parameter in parameters)
    walker.visit(body)
    members = walker.members_of(record).values()
    methods = {member.name: member for member in members if member.kind is Kind.METHOD and not member.parameters}
    for position, (part, component_name, parameter) in enumerate(components):
        if component_name is None:
            continue
        # A record pattern reads the fields by position.
        for spelling in (parameter.name, str(position)):
            walker.bind(spelling, Binder.VARIABLE).type = held_type(walker, parameter)
        if written := methods.get(parameter.name):
            # On an accessor, `@Override` refers to the component and needs no base.
            written.flags &= ~Flag.OVERRIDE
        else:
            accessor = walker.define(Kind.METHOD, component_name, part)
            walker.definitions[accessor].type = held_type(walker, parameter)
            walker.bind_method(parameter.name, accessor)
    if header is not None:
        _canonical_constructor(walker, name, header, body, parameters)


def _canonical_constructor(
    walker: Walker, name: Node, header: Node, body: Node | None, parameters: list[Parameter]
) -> None:
    record = walker.definitions[walker.owner]
    written = [member for member in parts(body) if member.type == "constructor_declaration"]
    wanted = _written_types(walker, header)
    if any(_written_types(walker, member.child_by_field_name("parameters")) == wanted for member in written):
        return
    compact = child_of_type(body, "compact_constructor_declaration") if body else None
    members = walker.members_of(walker.owner).values()
    constructor = next((member for member in members if compact and member.start == compact.start_byte), None)
    if constructor is None:
        index = walker.define(Kind.CONSTRUCTOR, name, header)
        walker.bind_method(CONSTRUCTOR, index)
        constructor = walker.definitions[index]
        constructor.visibility = record.visibility if record.visibility is Visibility.PRIVATE else Visibility.PUBLIC
    constructor.parameters = parameters
    constructor.signature = record.name + walker.one_line(header.start_byte, header.end_byte)


def _written_types(walker: Walker, parameters: Node | None) -> list[str]:
    types = [next((it for it in parts(part) if it.type != "modifiers"), part) for part in parts(parameters)]
    return [last_name(walker, type_) for type_ in types]


HANDLERS: Final[dict[str, Handler]] = dict.fromkeys(_KINDS, _type_declaration) | {"enum_constant": _enum_constant}
