"""Type annotations, with `typing`'s special forms and quoted types lowered to plain expressions."""

import re
from collections.abc import Callable

from tree_sitter import Node

from reviewbot.facts import (
    END,
    NONE,
    Apply,
    Binder,
    Binding,
    Defined,
    Flag,
    Kind,
    Member,
    Name,
    Parameter,
    Passing,
    Role,
    ScopeKind,
    This,
    Tuple,
    TypeOf,
)
from reviewbot.languages.nodes import parts
from reviewbot.languages.python.parsing import parse_within
from reviewbot.languages.python.state import VALUE_AND_TYPE, Frame, State, unwrapped

_FORM_MODULES = frozenset({"typing", "collections.abc", "dataclasses", "builtins"})
_WRAPPERS = frozenset({"ClassVar", "Final", "Required", "NotRequired", "ReadOnly", "InitVar"})
_UNKNOWN = frozenset(
    {"Any", "NoReturn", "Never", "TypeAlias", "Callable", "Type", "type", "object", "Unpack", "Concatenate", *_WRAPPERS}
)
# How type variables are named, by which an imported one is recognised.
_TYPE_VARIABLE = re.compile(r"_?(?:[A-Z]|[A-Z]\w*[a-z]T|[KV]T|T[A-Z_]\w*[a-z]\w*)\d?(?:_co|_contra)?")


def lower_annotation(state: State, node: Node | None) -> int:
    """Return the type that an annotation names, with a site for each name in it."""
    if node is None:
        return NONE
    sites, inner = state.facts.sites, unwrapped(node)
    first = len(sites)
    lowered = _lower(state, inner)
    if inner.type == "string" or (state.defers_annotations and node.type == "type"):
        for site in sites[first:]:
            site.is_unevaluated = True
    return lowered


def _lower(state: State, node: Node) -> int:
    kind = node.type
    if kind in ("identifier", "attribute", "member_type"):
        return _bare(state, node)
    if kind in ("subscript", "generic_type"):
        return _applied(state, node)
    if kind in ("binary_operator", "union_type"):
        return state.union([lower_annotation(state, option) for option in _options(node)])
    if kind == "none":
        return state.literal()
    if kind == "string":
        return _quoted(state, node)
    if kind in ("list", "splat_type", "list_splat", "tuple"):
        for part in parts(node):
            lower_annotation(state, part)
    else:
        state.value(node)
    return NONE


def special_form(state: State, node: Node | None) -> str:
    """Return the name of the special form, such as one from `typing`, that a node spells, or ""."""
    if node is None:
        return ""
    module, _, name = state.origin(node).rpartition(".")
    if module:
        # Projects often import these through a compatibility module of their own.
        return name if module in _FORM_MODULES or ("typing" in module or "compat" in module) else ""
    if name in ("type", "tuple", "object"):
        return "" if name in state.frame.variables else name
    return name if "typing" in state.starred_modules and state.is_builtin(name) else ""


def is_special_form(state: State, node: Node) -> bool:
    return special_form(state, node) in _FORMS


def outermost(annotation: Node | None) -> tuple[Node | None, list[Node]]:
    """Return an annotation's generic and its arguments."""
    if annotation is None:
        return None, []
    node = unwrapped(annotation)
    if node.type not in ("subscript", "generic_type"):
        return node, []
    generic, *arguments = parts(node) or [node]
    if node.type == "generic_type" and arguments:
        arguments = parts(arguments[0])
    return generic, [unwrapped(argument) for argument in arguments]


def _options(node: Node) -> list[Node]:
    options, pending = [], [node]
    while pending:
        current = unwrapped(pending.pop())
        if current.type in ("binary_operator", "union_type"):
            pending += reversed(parts(current))
        else:
            options.append(current)
    return options


def _bare(state: State, node: Node) -> int:
    form = special_form(state, node)
    if form == "Self":
        holder = state.enclosing_class()
        return NONE if holder is None else state.add(TypeOf(state.add(This(holder.definition))))
    if form in _UNKNOWN:
        return NONE
    return state.builtin("str") if form == "LiteralString" else _reference(state, node)


def _reference(state: State, node: Node) -> int:
    node = unwrapped(node)
    if node.type == "identifier":
        if (parameter := state.type_parameters.get(state.text(node), NONE)) != NONE:
            return parameter
        expression, name = _late_name(state, state.text(node)), node
    elif node.type in ("attribute", "member_type") and len(inner := parts(node)) == 2:
        name = inner[1]
        expression = state.add(Member(_reference(state, inner[0]), state.text(name)))
    else:
        return state.value(node)
    state.mark(Role.REFERENCE, expression, name)
    return expression


def _late_name(state: State, name: str) -> int:
    """Add a name that may be defined later. In a class it sees nested types, but not fields or methods."""
    frame = state.frame
    index = state.add(Name(name, state.scope, END - 1))
    if frame.body is not None:
        frame.body.forward_names.append(index)
    if name in state.type_variables or (name in state.imported and _TYPE_VARIABLE.fullmatch(name)):
        state.used_type_variables.setdefault(name, index)
    return index


def resolve_forward_names(state: State, frame: Frame, names: list[int]) -> None:
    """Make the names in a class's annotations skip its fields and methods, once all of those are known."""
    for index in names:
        name = state.expressions[index]
        if type(name) is Name and (binding := frame.bindings.get(name.name)) and not _names_type(state, binding):
            name.scope = state.facts.scopes[frame.scope].parent


def _names_type(state: State, binding: Binding) -> bool:
    if binding.definition == NONE:
        return binding.binder is Binder.IMPORT
    definition = state.definitions[binding.definition]
    return definition.kind in (Kind.CLASS, Kind.INTERFACE, Kind.ENUM, Kind.ALIAS, Kind.TYPE_PARAMETER)


def declare_type_parameters(state: State, owner: int, brackets: Node | None) -> None:
    """Define the `[T: Bound]` of a function, class or alias. The caller restores `state.type_parameters`."""
    if brackets is None:
        return
    definition = state.definitions[owner]
    state.type_parameters = dict(state.type_parameters)
    for node in map(unwrapped, parts(brackets)):
        name, *bounds = [node] if node.type == "identifier" else map(unwrapped, parts(node) or [node])
        if name.type != "identifier":
            continue
        index = state.define(Kind.TYPE_PARAMETER, name, node)
        text = state.text(name)
        state.facts.bindings.append(Binding(text, definition.scope, Binder.DEFINITION, VALUE_AND_TYPE, index))
        state.type_parameters[text] = state.add(Defined(index))
        definition.type_parameters.append(state.type_parameters[text])
        choices = [choice for bound in bounds for choice in (parts(bound) if bound.type == "tuple" else [bound])]
        state.definitions[index].type = state.union([lower_annotation(state, choice) for choice in choices])


def _quoted(state: State, node: Node) -> int:
    """Parse and lower a quoted type where it stands, so that its names have their true positions."""
    pieces = node.children
    if len(pieces) != 3 or pieces[1].type != "string_content":
        return NONE
    content = pieces[1]
    if (text := state.text(content)).isidentifier() and not _may_be_special(state, text):
        if (parameter := state.type_parameters.get(text, NONE)) != NONE:
            return parameter
        expression = _late_name(state, text)
        state.mark(Role.REFERENCE, expression, content)
        return expression
    return lower_annotation(state, parse_within(state.source, content.range))


def _may_be_special(state: State, name: str) -> bool:
    return name in _UNKNOWN or name == "None" or state.origin_of(name).startswith("typing.")


# ---- Forms with arguments


def _applied(state: State, node: Node) -> int:
    generic, arguments = outermost(node)
    if generic is None or not arguments:
        return NONE
    if form := _FORMS.get(special_form(state, generic)):
        return form(state, arguments)
    base = _reference(state, generic)
    return state.add(Apply(base, [lower_annotation(state, argument) for argument in arguments]))


def _union(state: State, arguments: list[Node]) -> int:
    return state.union([lower_annotation(state, argument) for argument in arguments])


def _optional(state: State, arguments: list[Node]) -> int:
    return state.union([_union(state, arguments), state.literal()])


def _annotated(state: State, arguments: list[Node]) -> int:
    for extra in arguments[1:]:
        state.value(extra)
    return lower_annotation(state, arguments[0])


def _class_of(state: State, arguments: list[Node]) -> int:
    instance = _union(state, arguments)
    return NONE if instance == NONE else state.add(TypeOf(instance))


def _literal(state: State, arguments: list[Node]) -> int:
    values = [state.value(argument) for argument in arguments]
    return NONE if (value := state.union(values)) == NONE else state.add(TypeOf(value))


def _guard(state: State, arguments: list[Node]) -> int:
    _union(state, arguments)
    return state.builtin("bool")


def _unknown(state: State, arguments: list[Node]) -> int:
    _union(state, arguments)
    return NONE


def _tuple(state: State, arguments: list[Node]) -> int:
    items = [lower_annotation(state, argument) for argument in arguments]
    if arguments[-1].type == "ellipsis":
        return state.add(Apply(state.builtin("tuple"), items[:1]))
    return state.add(Tuple(items))


def _callable(state: State, arguments: list[Node]) -> int:
    listed = arguments[0]
    if listed.type == "list":
        parameters = [Parameter("", Passing.POSITIONAL, lower_annotation(state, item)) for item in parts(listed)]
    else:
        lower_annotation(state, listed)
        parameters = [Parameter("args", Passing.REST), Parameter("kwargs", Passing.KEYWORD_REST)]
    result = _union(state, arguments[1:])
    index = state.define(Kind.FUNCTION, None, listed)
    definition = state.definitions[index]
    definition.parameters, definition.type = parameters, result
    definition.flags |= Flag.TYPE_CHECK_ONLY
    definition.scope = state.new_scope(ScopeKind.FUNCTION, index)
    return state.add(TypeOf(state.add(Defined(index))))


_FORMS: dict[str, Callable[[State, list[Node]], int]] = {
    "Union": _union,
    "Optional": _optional,
    "Annotated": _annotated,
    "Type": _class_of,
    "type": _class_of,
    "Literal": _literal,
    "TypeGuard": _guard,
    "TypeIs": _guard,
    "Unpack": _unknown,
    "Concatenate": _unknown,
    "Tuple": _tuple,
    "tuple": _tuple,
    "Callable": _callable,
    **dict.fromkeys(_WRAPPERS, _union),
}
