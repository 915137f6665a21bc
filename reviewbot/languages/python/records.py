"""What an assignment in a class body means in a dataclass, an attrs class, a named tuple or an enum."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from reviewbot.facts import (
    NONE,
    Base,
    Binder,
    Binding,
    Definition,
    Flag,
    Intake,
    Kind,
    Member,
    ModuleRef,
    ScopeKind,
    Space,
)
from reviewbot.languages.nodes import parts
from reviewbot.languages.python.annotations import lower_annotation, outermost, special_form
from reviewbot.languages.python.state import ClassBody, State, is_constant, split_arguments

_FIELD_MAKERS = frozenset({"dataclasses.field", "attr.field", "attr.ib", "attr.attrib", "attr.attr"})
_TUPLE_MAKERS = ("collections.namedtuple", "typing.NamedTuple")
_MAY_HAVE_DEFAULT = re.compile(
    r"""^["']?(?:\w+\.)?(?:Optional\[|Any\b|object\b|Annotated\[|Union\[.*None)|\| *None["']?$|^None""", re.DOTALL
)
_STUB_INTAKE = "__intake"
"""How the stub of a library's base class states its `Intake`."""
_PLAIN_VALUES = ("identifier", "attribute", "string", "integer", "float", "true", "false", "none", "tuple")
_DEFAULTS = ("default", "default_factory", "factory")


def describe_field(state: State, body: ClassBody, index: int, annotation: Node | None, right: Node | None) -> None:
    definition = state.definitions[index]
    if body.is_enum:
        if right is not None and right.type != "lambda" and not definition.name.startswith("_"):
            definition.kind = Kind.VARIANT
        return
    if not body.record:
        _describe_intake(state, definition, annotation, right)
        return
    generic, _ = outermost(annotation)
    form = special_form(state, generic)
    if form == "KW_ONLY":
        body.keyword_only = True
        return
    if body.defaults_last and annotation is not None:
        definition.flags |= Flag.DEFAULTS_LAST | (Flag.COMPUTED if _is_computed(state, right) else 0)
    if form == "ClassVar" or (annotation is not None and "ClassVar[" in state.text(annotation)):
        definition.flags |= Flag.STATIC | Flag.NOT_PARAMETER
    elif right is not None and _makes_field(state, state.origin(right.child_by_field_name("function"))):
        _describe_made_field(state, body, definition, right)
    elif annotation is not None and body.record != "attr.ib":
        definition.flags |= Flag.PARAMETER | (Flag.OPTIONAL if right else 0)
        definition.flags |= Flag.KEYWORD_ONLY if body.keyword_only else 0
    if body.record.startswith("attr") and definition.flags & Flag.PARAMETER:
        definition.flags |= Flag.MOVES_LAST
        _rename_parameter(state, definition, right)
    if body.record == "NamedTuple" and definition.flags & Flag.PARAMETER:
        position = Binding(str(body.field_count), state.scope, Binder.VARIABLE, Space.VALUE, NONE, definition.type)
        state.facts.bindings.append(position)
        body.field_count += 1


def _describe_intake(state: State, field: Definition, annotation: Node | None, right: Node | None) -> None:
    """Say how a constructor would take a field. Only the resolver can tell whether a base makes one."""
    declared = "" if annotation is None else state.text(annotation)
    if field.name == _STUB_INTAKE and right is not None and right.type == "integer":
        state.definitions[field.parent].intake = int(state.text(right))
    elif not field.name.startswith("_") and "ClassVar" not in declared:
        field.intake = Intake.FIELD | (Intake.REQUIRED if right is None else 0)
        field.intake |= Intake.MAY_HAVE_DEFAULT if right is None and _MAY_HAVE_DEFAULT.search(declared) else 0


def _makes_field(state: State, origin: str) -> bool:
    return origin in _FIELD_MAKERS or any(origin in framework.field_makers for framework in state.frameworks)


def has_computed_options(state: State, arguments: Node | None) -> bool:
    """Return whether a call has a spread, or an option about the order of fields that is no plain truth value."""
    positional, keywords = split_arguments(state, arguments)
    return any(node.type.endswith("_splat") for node in positional) or any(
        keywords[name].type not in ("true", "false") for name in ("init", "kw_only") if name in keywords
    )


def _is_computed(state: State, value: Node | None) -> bool:
    """Return whether a dataclass field's value may describe the field in a way that cannot be read."""
    if value is None or value.type != "call":
        return value is not None and value.type not in _PLAIN_VALUES
    arguments = value.child_by_field_name("arguments")
    is_field = state.origin(value.child_by_field_name("function")) == "dataclasses.field"
    return not is_field or "MISSING" in state.text(value) or has_computed_options(state, arguments)


def _rename_parameter(state: State, field: Definition, right: Node | None) -> None:
    """Add a hidden field as the parameter for an attrs field `_x`, which is passed as `x` or its `alias`."""
    _, keywords = split_arguments(state, None if right is None else right.child_by_field_name("arguments"))
    name = state.string(keywords.get("alias")) or field.name.lstrip("_")
    if name != field.name:
        twin = len(state.definitions)
        state.definitions.append(replace(field, name=name))
        state.facts.bindings.append(Binding(f"{field.name}=", state.scope, Binder.VARIABLE, Space.VALUE, twin))
        state.frame.bindings[f"{field.name}="] = state.facts.bindings[-1]
        field.flags &= ~Flag.PARAMETER


def _describe_made_field(state: State, body: ClassBody, definition: Definition, call: Node) -> None:
    positional, keywords = split_arguments(state, call.child_by_field_name("arguments"))
    definition.value = NONE
    if is_constant(keywords.get("init"), "false"):
        definition.flags |= Flag.NOT_PARAMETER
        return
    definition.flags |= Flag.PARAMETER
    if any(argument.type != "ellipsis" for argument in positional) or any(key in keywords for key in _DEFAULTS):
        definition.flags |= Flag.OPTIONAL
    if is_constant(keywords.get("kw_only"), "true") or (body.keyword_only and "kw_only" not in keywords):
        definition.flags |= Flag.KEYWORD_ONLY


def is_named_tuple_call(state: State, node: Node) -> bool:
    return node.type == "call" and state.origin(node.child_by_field_name("function")) in _TUPLE_MAKERS


def define_named_tuple(state: State, index: int, call: Node) -> bool:
    """Make a definition the class that `namedtuple("P", "x y")` or `NamedTuple("P", [("x", int)])` builds."""
    positional, keywords = split_arguments(state, call.child_by_field_name("arguments"))
    listed = positional[1] if len(positional) > 1 else keywords.get("field_names")
    defaults = keywords.get("defaults")
    fields = [] if listed is None else _listed_fields(state, listed)
    if not fields or "rename" in keywords or (defaults is not None and defaults.type not in ("list", "tuple")):
        return False
    definition = state.definitions[index]
    definition.kind, definition.scope = Kind.CLASS, state.new_scope(ScopeKind.TYPE, index)
    definition.flags |= Flag.RECORD
    definition.bases = [Base(state.add(Member(state.add(ModuleRef("typing")), "NamedTuple")))]
    # The call is the class's signature, and its fields have no text of their own.
    definition.body_start = definition.end
    definition.signature = state.one_line(definition.start, definition.end)
    required = len(fields) - (0 if defaults is None else len(parts(defaults)))
    for position, (name, at, annotation) in enumerate(fields):
        member = state.define(Kind.FIELD, at, at)
        field = state.definitions[member]
        field.name, field.signature, field.parent, field.type = name, name, index, lower_annotation(state, annotation)
        field.body_start = field.end = field.start
        field.flags = Flag.PARAMETER | (Flag.OPTIONAL if position >= required else 0)
        state.facts.bindings.append(Binding(name, definition.scope, Binder.VARIABLE, Space.VALUE, member, field.type))
        state.facts.bindings.append(Binding(str(position), definition.scope, Binder.VARIABLE, type=field.type))
    return True


def _listed_fields(state: State, listed: Node) -> list[tuple[str, Node, Node | None]]:
    """Return each field's name, the string that holds it and its type, or nothing if any is computed."""
    if listed.type not in ("list", "tuple"):
        return [(name, listed, None) for name in (state.string(listed) or "").replace(",", " ").split()]
    fields = []
    for item in parts(listed):
        at, *annotation = (item.type == "tuple" and parts(item)) or [item]
        if not (name := state.string(at)):
            return []
        fields.append((name, at, annotation[0] if annotation else None))
    return fields
