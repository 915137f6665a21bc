"""Classes, their bases, and the fields that their methods assign."""

from tree_sitter import Node

from reviewbot.facts import (
    END,
    NONE,
    Apply,
    Argument,
    Base,
    Binder,
    Binding,
    Defined,
    Definition,
    Flag,
    Kind,
    Role,
    ScopeKind,
    Space,
    Spread,
)
from reviewbot.languages.python.annotations import (
    declare_type_parameters,
    lower_annotation,
    outermost,
    resolve_forward_names,
    special_form,
)
from reviewbot.languages.python.decorators import Decorators
from reviewbot.languages.python.records import define_named_tuple, has_computed_options, is_named_tuple_call
from reviewbot.languages.python.state import ClassBody, FieldWrite, Frame, State, is_constant, split_arguments

_ENUMS = frozenset({"enum.Enum", "enum.IntEnum", "enum.StrEnum", "enum.Flag", "enum.IntFlag", "enum.ReprEnum"})
_DYNAMIC_ACCESS = ("__getattr__", "__getattribute__")


def define_class(state: State, whole: Node, node: Node, decorators: Decorators) -> None:
    block = node.child_by_field_name("body")
    index = state.define(Kind.CLASS, node.child_by_field_name("name"), whole, block)
    definition = state.definitions[index]
    definition.signature = state.header(node, block)
    definition.scope = state.new_scope(ScopeKind.TYPE, index)
    definition.flags |= decorators.flags & (Flag.CLOSED | Flag.EXTENSIBLE | Flag.CONSTANT)
    if state.frame.until != END:
        definition.flags |= Flag.CONDITIONAL
    outer = state.owner, state.type_parameters
    state.owner = index
    definition.decorators = decorators.lower(state)
    declare_type_parameters(state, index, node.child_by_field_name("type_parameters"))
    body = ClassBody()
    _read_bases(state, definition, body, node.child_by_field_name("superclasses"))
    _read_record_options(state, definition, body, decorators)

    frame = state.enter(ScopeKind.TYPE, index)
    frame.body = body
    state.run(block)
    _type_empty_containers(state, body)
    _bind_fields(state, frame, body.writes)
    resolve_forward_names(state, frame, body.forward_names)
    if body.record:
        definition.flags |= Flag.RECORD
    if any(name in frame.bindings for name in _DYNAMIC_ACCESS):
        definition.flags |= Flag.OPEN
    if definition.metaclasses and not definition.flags & Flag.OPEN:
        definition.flags |= Flag.OPEN | Flag.OPEN_BY_METACLASS
    state.show_class_body(index)
    state.leave(frame)
    state.owner, state.type_parameters = outer
    state.bind_name(definition.name, Binder.DEFINITION, definition.end).definition = index


def _read_bases(state: State, definition: Definition, body: ClassBody, arguments: Node | None) -> None:
    bases, keywords = split_arguments(state, arguments)
    is_plain, listed = "metaclass" not in keywords, None
    state.used_type_variables = {}
    for node in bases:
        generic, type_arguments = outermost(node)
        form, origin = special_form(state, generic), state.origin(generic)
        base = _base(state, node, generic, type_arguments)
        if form in ("Generic", "Protocol") and base != NONE and type(applied := state.expressions[base]) is Apply:
            listed = applied.arguments
        if form == "Protocol":
            definition.kind = Kind.INTERFACE
        elif form == "NamedTuple":
            body.record = form
            definition.flags |= Flag.CONSTANT
        elif origin in _ENUMS:
            definition.kind, body.is_enum = Kind.ENUM, True
        is_plain = is_plain and (form in ("Generic", "object") or origin in state.plain_classes)
        definition.bases.append(Base(base))
    definition.type_parameters += state.used_type_variables.values() if listed is None else listed
    body.type_variables = frozenset(state.used_type_variables)
    for keyword, value in keywords.items():
        lowered = state.value(value)
        if keyword == "metaclass" and state.origin(value) != "abc.ABCMeta":
            definition.metaclasses = [lowered]
        elif keyword != "metaclass":
            definition.class_keywords = [*definition.class_keywords, Argument(lowered, keyword)]
    if any(node.type == "dictionary_splat" for node in bases):
        definition.class_keywords = [*definition.class_keywords, Argument(NONE, spread=Spread.KEYWORDS)]
    makers = {state.origin(node) for node in (*bases, keywords.get("metaclass"))}
    if definition.kind is Kind.INTERFACE or not makers.isdisjoint(("abc.ABC", "abc.ABCMeta")):
        definition.flags |= Flag.CHECKS_ABSTRACT
    # Only ABCMeta refuses to construct a class that has abstract methods.
    body.enforces_abstract = not is_plain
    if is_plain:
        state.plain_classes.add(definition.name)


def _base(state: State, node: Node, generic: Node | None, type_arguments: list[Node]) -> int:
    if is_named_tuple_call(state, node) and define_named_tuple(
        state, index := state.define(Kind.CLASS, None, node), node
    ):
        return state.add(Defined(index))
    sites = state.facts.sites
    base = state.value(generic)
    if sites and sites[-1].expression == base and sites[-1].role is Role.REFERENCE:
        sites[-1].role = Role.INHERIT
    if node.type in ("list_splat", "dictionary_splat"):
        return NONE
    if not type_arguments or base == NONE:
        return base
    arguments = [lower_annotation(state, argument) for argument in type_arguments]
    if special_form(state, generic) in ("tuple", "Tuple") and type_arguments[-1].type != "ellipsis":
        arguments = [state.union(arguments)]  # The prelude's tuple has one type for all of its items.
    return state.add(Apply(base, arguments))


def _read_record_options(state: State, definition: Definition, body: ClassBody, decorators: Decorators) -> None:
    if not decorators.record:
        return
    _, options = split_arguments(state, decorators.record_options)
    body.keyword_only = is_constant(options.get("kw_only"), "true")
    definition.flags |= Flag.CONSTANT if is_constant(options.get("frozen"), "true") else 0
    body.defaults_last = decorators.defaults_last
    definition.flags |= Flag.DEFAULTS_LAST if body.defaults_last else 0
    definition.flags |= Flag.COMPUTED if has_computed_options(state, decorators.record_options) else 0
    if not is_constant(options.get("init"), "false"):
        body.record = "attr" if is_constant(options.get("auto_attribs"), "true") else decorators.record


def _type_empty_containers(state: State, body: ClassBody) -> None:
    """Give a field that starts as `{}` the type of what the methods store in it."""
    for at, write in enumerate(body.writes):
        items = body.items.get(state.text(write.name))
        assigned = write.target.parent and write.target.parent.child_by_field_name("right")
        if items and write.type == NONE and assigned and state.text(assigned) == "{}":
            body.writes[at] = write._replace(value=state.container("dict", NONE, state.union(items)))


def _bind_fields(state: State, frame: Frame, writes: list[FieldWrite]) -> None:
    """Bind each `self.name = value` as one option for the member. The class's own body does not see them."""
    end = state.definitions[frame.definition].end
    fields = {name: binding.definition for name, binding in frame.bindings.items()}
    for write in writes:
        name = state.text(write.name)
        index = fields.get(name, NONE)
        if index == NONE:
            # It spans only its target, so that the assigned value remains part of the method.
            index = fields[name] = state.define(Kind.FIELD, write.name, write.target)
            state.definitions[index].type, state.definitions[index].value = write.type, write.value
        elif state.definitions[index].kind is not Kind.FIELD:
            continue
        binding = Binding(name, frame.scope, Binder.VARIABLE, Space.VALUE, index, write.type, write.value, end, end)
        state.facts.bindings.append(binding)
