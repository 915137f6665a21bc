"""What a Vue component's script gives its template and its parents, by `<script setup>` or by options."""

import re
from collections.abc import Collection
from typing import NamedTuple

from tree_sitter import Node

from reviewbot.facts import NONE, Binder, Call, Defined, Flag, InstanceOf, Kind, Scope, ScopeKind, Wildcard
from reviewbot.languages.containers.component import Props, calls_of, defaulted_names, top_level_names
from reviewbot.languages.nodes import first_part, parts
from reviewbot.languages.typescript.objects import entries
from reviewbot.languages.typescript.walker import Walker, unwrapped

_HYPHEN = re.compile(r"-(\w)")
_MAKERS = ("defineComponent", "defineNuxtComponent", "Vue.extend")
_STATE_FUNCTIONS = ("setup", "data", "asyncData")
_UNDERSTOOD = frozenset(
    """name props emits components directives filters methods computed watch model provide expose inheritAttrs render
    beforeCreate created beforeMount mounted beforeUpdate updated activated deactivated beforeDestroy destroyed
    beforeUnmount unmounted errorCaptured beforeRouteEnter beforeRouteUpdate beforeRouteLeave head layout middleware
    fetch scrollToTop transition setup data asyncData""".split()  # noqa: SIM905
)
"""Any other option, such as `mixins`, may add names."""


class Script(NamedTuple):
    scope: int
    """Where the template looks up names."""
    tags: int
    """A scope for the components that it uses with no import."""
    visible: Collection[str]
    """The script's names that can be tags."""
    registered: Collection[str]
    components: int
    """The object that holds the `registered` components."""


def camel_case(name: str) -> str:
    return _HYPHEN.sub(lambda match: match[1].upper(), name)


def pascal_case(name: str) -> str:
    return name[:1].upper() + camel_case(name[1:])


def read_script(walker: Walker, *, has_setup: bool) -> Script:
    visible = top_level_names(walker) if has_setup else set()
    scope, tags = (_scope(walker, parent) for parent in (0 if has_setup else NONE, NONE))
    exported = next((node for node in walker.root.named_children if _is_default_export(node)), None)
    written = _options(walker, exported)
    options = {name: value for name, _, value in entries(walker, written)}
    macro = next(iter(calls_of(walker, "defineProps")), None)
    declared = macro or options.get("props")
    props = Props(walker, declared.byte_range if declared else (0, 0))
    if macro:
        _define_props(walker, props, macro)
    elif declared:
        _list_props(walker, props, declared)
    for call in calls_of(walker, "defineModel"):
        named = first_part(call.child_by_field_name("arguments"))
        name = walker.text(named)[1:-1] if named and named.type == "string" else "modelValue"
        props.add(camel_case(name), call.byte_range, call.byte_range)
    for name, _, value in entries(walker, options.get("model")):
        props.give_defaults([walker.text(value)[1:-1]] if name == "prop" else [])
    suppliers = [walker.instance(props.type), *_state(walker, options, props)]
    is_understood = _UNDERSTOOD.issuperset(options) and len(options) == len(parts(written))
    if (written is None and (exported or not has_setup)) or not is_understood:
        suppliers.insert(0, NONE)
        props.interface.flags |= Flag.OPEN
    walker.facts.wildcards += [Wildcard(scope, supplier, behind_file=has_setup) for supplier in suppliers]
    registered = [name for name, _, _ in entries(walker, options.get("components"))]
    return Script(scope, tags, visible, registered, _defined(walker, options.get("components")))


def _scope(walker: Walker, parent: int) -> int:
    walker.facts.scopes.append(Scope(ScopeKind.BLOCK, parent))
    return len(walker.facts.scopes) - 1


def _is_default_export(node: Node) -> bool:
    return node.type == "export_statement" and any(child.type == "default" for child in node.children)


def _options(walker: Walker, exported: Node | None) -> Node | None:
    value = unwrapped(exported and exported.child_by_field_name("value"))
    if value and (maker := value.child_by_field_name("function")) and walker.text(maker) in _MAKERS:
        value = first_part(value.child_by_field_name("arguments"))
    return value if value and value.type == "object" else None


def _definition(walker: Walker, node: Node | None) -> int:
    """Return the object or function that a node was lowered to."""
    for index, found in enumerate(walker.definitions) if node else ():
        is_value = found.kind in (Kind.OBJECT, Kind.METHOD)
        if node and is_value and found.end == node.end_byte and (node.type == "object") == (found.kind is Kind.OBJECT):
            return index
    return NONE


def _defined(walker: Walker, node: Node | None) -> int:
    return NONE if (index := _definition(walker, node)) == NONE else walker.add(Defined(index))


def _state(walker: Walker, options: dict[str, Node], props: Props) -> list[int]:
    """Return the objects whose members the options give to the template. `NONE` stands for an unknown one."""
    found = [_defined(walker, options[name]) for name in ("methods", "computed") if name in options]
    if (computed := _definition(walker, options.get("computed"))) != NONE:
        for binding in walker.facts.bindings:
            if binding.scope == walker.definitions[computed].scope and binding.binder is Binder.DEFINITION:
                walker.definitions[binding.definition].kind = Kind.PROPERTY
            elif binding.scope == walker.definitions[computed].scope:
                binding.binder, binding.value = Binder.VARIABLE, NONE
    for name in (name for name in _STATE_FUNCTIONS if name in options):
        function = _defined(walker, options[name])
        found.append(NONE if function == NONE else walker.awaited(walker.add(Call(function))))
    if (setup := _definition(walker, options.get("setup"))) != NONE:
        for parameter in walker.definitions[setup].parameters[:1]:
            parameter.type = props.type if parameter.type == NONE else parameter.type
    for base in (base for found in walker.definitions if found.kind is Kind.OBJECT for base in found.bases):
        call = walker.expressions[base.type] if base.type != NONE else None
        if type(call) is Call and call.arguments and getattr(walker.expressions[call.callee], "name", "") == "toRefs":
            base.type = call.arguments[0].value
    return found


# ---- Props


def _define_props(walker: Walker, props: Props, call: Node) -> None:
    if declared := first_part(call.child_by_field_name("type_arguments")):
        props.add_type(declared)
    elif listed := first_part(call.child_by_field_name("arguments")):
        _list_props(walker, props, listed)
    calls = [call]
    for outer in calls_of(walker, "withDefaults"):
        calls.append(outer)
        for defaults in parts(outer.child_by_field_name("arguments"))[1:]:
            written = [name for name, _, _ in entries(walker, defaults)]
            every = [found.name for found in walker.definitions if found.kind is Kind.FIELD] + [""]
            props.give_defaults(written if written and len(written) == len(parts(defaults)) else every)
    holder = calls[-1].parent
    props.give_defaults(defaulted_names(walker, holder and holder.child_by_field_name("name")))
    for macro in calls:
        site = walker.call_sites[macro.end_byte]
        walker.expressions[site.expression], site.expression = InstanceOf(props.type), NONE


def _list_props(walker: Walker, props: Props, node: Node) -> None:
    """Take the props from `["a", "b"]` or `{a: {type, required}}`."""
    strings = [item for item in parts(node) if item.type == "string" and node.type == "array"]
    for item in strings:
        props.add(camel_case(walker.text(item)[1:-1]), item.byte_range, item.byte_range)
    listed = entries(walker, node)
    for name, key, value in listed:
        settings = {setting: written for setting, _, written in entries(walker, value)}
        is_required = "required" in settings and settings["required"].type == "true" and "default" not in settings
        type_, whole = _prop_type(walker, settings.get("type", value)), (key.start_byte, value.end_byte)
        props.add(camel_case(name), key.byte_range, whole, required=is_required, type_=type_)
    if node.type not in ("array", "object") or len(strings) + len(listed) < len(parts(node)):
        props.interface.flags |= Flag.OPEN


def _prop_type(walker: Walker, node: Node) -> int:
    """Return the type in `Object as PropType<T>` or `Object as () => T`."""
    cast = parts(node)[-1] if node.type == "as_expression" else None
    declared = None
    if cast and cast.type == "function_type" and not walker.text(node).startswith("Function"):
        declared = cast.child_by_field_name("return_type")
    elif cast and walker.text(cast).startswith("PropType<"):
        declared = first_part(cast.child_by_field_name("type_arguments"))
    known = len(walker.facts.sites)
    type_ = walker.type(declared)
    del walker.facts.sites[known:]
    return type_
