"""The members that Lombok adds to a class.

Lombok's settings live outside the file, so such a class stays open. Its usual accessors and its builder are
supplied all the same, because calls chain through them.
"""

from typing import Final

from msgspec.structs import replace
from tree_sitter import Node

from reviewbot.facts import NONE, Defined, Definition, Flag, Kind, Name, Parameter, Passing, ScopeKind, Visibility
from reviewbot.languages.framework import Framework
from reviewbot.languages.java.members import extends_a_class
from reviewbot.languages.java.walker import CONSTRUCTOR, Walker

_GENERATING: Final = frozenset({
    "AllArgsConstructor", "Builder", "CommonsLog", "CustomLog", "Data", "Delegate", "EqualsAndHashCode",
    "ExtensionMethod", "FieldDefaults", "FieldNameConstants", "Flogger", "Getter", "JBossLog", "Log", "Log4j", "Log4j2",
    "NoArgsConstructor", "RequiredArgsConstructor", "Setter", "Slf4j", "StandardException", "SuperBuilder",
    "UtilityClass", "Value", "With", "WithBy", "Wither", "XSlf4j",
})  # fmt: skip
_TAKING_FIELDS: Final = frozenset({"AllArgsConstructor", "RequiredArgsConstructor", "Data", "Value", "Builder"})
_CONSTRUCTING: Final = _TAKING_FIELDS | {"NoArgsConstructor", "StandardException", "SuperBuilder"}
_OWN_PARTS: Final = frozenset({Kind.FIELD, Kind.METHOD, Kind.CONSTRUCTOR})
"""The annotations of any other member, which is a nested type, are about that type."""


class Lombok(Framework[Walker]):
    triggers = (b"lombok",)

    def class_body(self, index: int, node: Node) -> None:
        if name := node.child_by_field_name("name"):
            _add_members(self.builder, index, name)


def _add_members(walker: Walker, index: int, name: Node) -> None:
    type_ = walker.definitions[index]
    members = walker.members_of(index)
    on_type = _lombok_annotations(walker, index)
    on_members = {at: _lombok_annotations(walker, at) for at, member in members.items() if member.kind in _OWN_PARTS}
    if not on_type and not any(on_members.values()):
        return
    type_.flags |= Flag.OPEN
    written = {member.name for member in members.values() if member.kind is not Kind.FIELD}
    methods = {(member.name, len(member.parameters)) for member in members.values() if member.kind is Kind.METHOD}
    fields = {member: field for member, field in members.items() if field.kind is Kind.FIELD}
    for member, field in fields.items():
        _accessors(walker, field, on_members[member] | (set() if field.flags & Flag.STATIC else on_type), methods)
    for nested in members.values():
        if nested.kind is Kind.CLASS and nested.name.endswith(("Builder", "BuilderImpl")):
            nested.flags |= Flag.OPEN  # Lombok adds the rest of a builder that is written in part.
    if "Builder" in on_type and not written & {"builder", f"{type_.name}Builder"}:
        _builder(walker, name, list(fields.values()))
    on_anything = on_type.union(*on_members.values())
    if on_anything & _CONSTRUCTING:
        _constructors(walker, name, members, on_anything)
    _adjust_modifiers(list(members.values()), on_type)


def _lombok_annotations(walker: Walker, index: int) -> set[str]:
    found = set()
    for written in walker.annotations.get(index, ()):
        name = written.rpartition(".")[2]
        is_imported = "lombok" in (walker.import_roots[name] or walker.import_roots["*"])
        if name in _GENERATING and (is_imported or written.startswith("lombok.")):
            found.add(name)
    return found


def _accessors(walker: Walker, field: Definition, annotations: set[str], written: set[tuple[str, int]]) -> None:
    """Add a field's accessors, unless methods with their names and numbers of parameters are written."""
    type_ = walker.expressions[field.type] if field.type != NONE else None
    is_boolean = type(type_) is Name and type_.name == "boolean"
    stem = field.name[:1].upper() + field.name[1:]
    if is_boolean and field.name.startswith("is") and field.name[2:3].isupper():
        stem = field.name[2:]
    getter, setter = ("is" if is_boolean else "get") + stem, "set" + stem
    if annotations & {"Getter", "Data", "Value"} and (getter, 0) not in written:
        _accessor(walker, field, getter, [], field.type)
    if annotations & {"Setter", "Data"} and not field.flags & Flag.CONSTANT and (setter, 1) not in written:
        # A setter returns nothing or its receiver, as the settings say.
        _accessor(walker, field, setter, [Parameter(field.name, type=field.type)], NONE)


def _accessor(walker: Walker, field: Definition, name: str, parameters: list[Parameter], result: int) -> None:
    """Add a method at its field's position, so that a change to the field reaches its callers."""
    method = replace(
        field, kind=Kind.METHOD, name=name, flags=field.flags & Flag.STATIC, visibility=Visibility.PUBLIC,
        signature=f"{name}({field.name if parameters else ''})", type=result, value=NONE, parameters=parameters,
    )  # fmt: skip
    walker.definitions.append(method)
    walker.bind_method(name, len(walker.definitions) - 1)


def _constructors(walker: Walker, at: Node, members: dict[int, Definition], annotations: set[str]) -> None:
    """Add the generated constructor. A lone one takes the class's fields. Beside others, it may take anything."""
    type_ = walker.definitions[walker.owner]
    wanted = annotations & _CONSTRUCTING
    wanted = {name for name in wanted if name.endswith("ArgsConstructor")} or wanted
    is_alone = len(wanted) == 1 and all(member.kind is not Kind.CONSTRUCTOR for member in members.values())
    is_plain = type_.kind is Kind.CLASS and not extends_a_class(type_) and "FieldDefaults" not in annotations
    if is_alone and is_plain and wanted <= _TAKING_FIELDS:
        type_.flags |= Flag.RECORD
        for index, field in members.items():
            if field.kind is Kind.FIELD and _is_taken(field, walker.annotations[index], wanted, annotations):
                field.flags |= Flag.PARAMETER
    else:
        index = walker.implied(Kind.CONSTRUCTOR, at)
        walker.definitions[index].parameters = [Parameter("values", Passing.REST)]
        walker.bind_method(CONSTRUCTOR, index)


def _is_taken(field: Definition, own: tuple[str, ...], wanted: set[str], annotations: set[str]) -> bool:
    names = {annotation.rpartition(".")[2] for annotation in own}
    is_final = bool(field.flags & Flag.CONSTANT) or ("Value" in annotations and "NonFinal" not in names)
    is_initialised = field.body_start < field.end
    if field.flags & Flag.STATIC or field.name.startswith("$"):
        return False
    if wanted & {"RequiredArgsConstructor", "Data"}:
        return not is_initialised and (is_final or "NonNull" in names)
    return not (is_final and is_initialised) or "Default" in names


def _builder(walker: Walker, at: Node, fields: list[Definition]) -> None:
    built = walker.add(Defined(walker.owner))
    index = walker.implied(Kind.CLASS, at)
    builder = walker.add(Defined(index))
    with walker.inside(index, ScopeKind.TYPE) as definition:
        definition.flags |= Flag.OPEN
        walker.implied_method("build", [], built)
        for field in fields:
            walker.implied_method(field.name, [Parameter(field.name)], builder)
    walker.implied_method("builder", [], builder, Flag.STATIC)
    walker.implied_method("toBuilder", [], builder)


def _adjust_modifiers(members: list[Definition], on_type: set[str]) -> None:
    for member in members:
        if "UtilityClass" in on_type and member.kind in (Kind.FIELD, Kind.METHOD):
            member.flags |= Flag.STATIC
        if "FieldDefaults" in on_type and member.kind is Kind.FIELD and member.visibility is Visibility.PACKAGE:
            # The level is an argument of the annotation. The widest cannot prove anything false.
            member.visibility = Visibility.PUBLIC
