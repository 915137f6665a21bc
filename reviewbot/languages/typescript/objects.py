"""Object and array literals, and JSX elements, which call their component with an object of props."""

from tree_sitter import Node

from reviewbot.facts import (
    NONE,
    Argument,
    Base,
    Binder,
    Defined,
    Flag,
    Kind,
    Relation,
    ScopeKind,
    Tuple,
    Use,
)
from reviewbot.languages.nodes import first_part, parts
from reviewbot.languages.typescript.calls import call_site, callee_of
from reviewbot.languages.typescript.functions import FUNCTION_VALUES, define_function, function_value
from reviewbot.languages.typescript.members import define_method
from reviewbot.languages.typescript.types import with_type_arguments
from reviewbot.languages.typescript.walker import ELEMENT, Handler, Walker

_LONGEST_TUPLE = 8
_FRAMEWORK_PROPS = frozenset({"key", "ref", "children", "css", "tw"})

Properties = list[tuple[str, int]]


def _object(walker: Walker, node: Node, use: Use) -> int:
    """Lower an object literal. Its functions are symbols, unless it is an argument inside a function."""
    index = walker.define(Kind.OBJECT, None, node)
    definition = walker.definitions[index]
    definition.scope = walker.new_scope(ScopeKind.TYPE, index)
    named = not (walker.in_argument and walker.function)
    # A callee may run the methods of its argument on any receiver.
    this = NONE
    if not walker.in_argument:
        this = walker.receivers[index] = walker.add(Defined(index))
    properties: Properties = []
    outer, walker.owner = walker.owner, index
    for part in node.named_children:
        if part.type == "spread_element":
            definition.bases.insert(0, Base(walker.visit(first_part(part)), Relation.DELEGATES))
        elif part.type == "method_definition":
            properties += _method(walker, part, this, named)
        elif key := part if part.type == "shorthand_property_identifier" else part.child_by_field_name("key"):
            properties += _property(walker, key, part, this, named)
    walker.owner = outer
    return walker.defined(index, properties)


def entries(walker: Walker, node: Node | None) -> list[tuple[str, Node, Node]]:
    """Return the name, key and value of each plainly named property, if the node is an object literal."""
    found = []
    for part in parts(node) if node is not None and node.type == "object" else ():
        key = part.child_by_field_name("key") or part.child_by_field_name("name") or part
        if part.type != "spread_element" and (name := walker.key(key)):
            found.append((name, key, part.child_by_field_name("value") or part))
    return found


def _method(walker: Walker, node: Node, this: int, named: bool) -> Properties:
    method = define_method(walker, node, this, named=named)
    if method == NONE:
        return []
    # The body was read in the scope around the literal, where its siblings are not names.
    binding = next(binding for binding in reversed(walker.facts.bindings) if binding.definition == method)
    binding.scope = walker.definitions[walker.owner].scope
    return [(binding.name, function_value(walker, method))]


def _property(walker: Walker, key: Node, node: Node, this: int, named: bool) -> Properties:
    holder = walker.definitions[walker.owner]
    name, source = walker.key(key), node.child_by_field_name("value") or node
    if name is None:
        holder.flags |= Flag.OPEN
        walker.visit(key)
        walker.visit(source)
        return []
    if source.type in FUNCTION_VALUES:
        method = define_function(walker, Kind.METHOD, key if named else None, source, node if named else None, this)
        binding = walker.bind(name, Binder.DEFINITION)
        binding.definition, value = method, function_value(walker, method)
    else:
        value = walker.passed(source) if walker.in_argument else walker.visit(source)
        is_alias = source.type in ("identifier", "shorthand_property_identifier") and not walker.in_argument
        if is_alias and walker.definitions[walker.function].type_parameters:
            # An alias leads straight to the variable, past the type arguments that the object was made with.
            local = walker.declaration(walker.text(source), walker.scope)
            is_alias = local is None or local.definition != NONE
        binding = walker.bind(name, Binder.IMPORT if is_alias else Binder.VARIABLE, value=value)
    binding.scope = holder.scope
    return [(name, value)]


def _array(walker: Walker, node: Node, use: Use) -> int:
    """Lower an array. A short one is a tuple, since code often returns one to be destructured."""
    items, is_fixed = [], True
    for part in parts(node):
        if part.type == "spread_element":
            items.append(walker.member(walker.visit(first_part(part), Use.DEREFERENCED), ELEMENT))
            is_fixed = False
        else:
            items.append(walker.visit(part))
    if is_fixed and 0 < len(items) <= _LONGEST_TUPLE:
        array = walker.add(Tuple(items))
    else:
        array = walker.array_of(walker.either(items[:_LONGEST_TUPLE]))
    walker.pass_context_to_all(array, ELEMENT, items)
    return array


def _element(walker: Walker, node: Node, use: Use) -> int:
    tag = node.child_by_field_name("open_tag") or node
    name = tag.child_by_field_name("name")
    content = node.named_children[1:-1] if tag != node else []
    outer, walker.in_argument = walker.in_argument, True
    if name is not None and _is_component(walker, name):
        callee, at = callee_of(walker, name)
        callee = with_type_arguments(walker, callee, tag)
        attributes = tag.children_by_field_name("attribute")
        props = Argument(_props(walker, node, attributes, content))
        call_site(walker, callee, [props], at, [*attributes, *content], is_element=True)
    else:
        for part in (*tag.children_by_field_name("attribute"), *content):
            walker.visit(part.named_children[-1] if part.type == "jsx_attribute" else part)
    walker.in_argument = outer
    return walker.literal("__Element")


def _is_component(walker: Walker, name: Node) -> bool:
    if name.type != "identifier":
        return name.type == "member_expression"
    text = walker.text(name)
    return not text[:1].islower() and "-" not in text


def _props(walker: Walker, node: Node, attributes: list[Node], content: list[Node]) -> int:
    written: Properties = []
    tolerated: Properties = []
    spreads = []
    for attribute in attributes:
        nodes = parts(attribute)
        if attribute.type != "jsx_attribute":
            spreads.append(walker.visit(first_part(nodes[0])) if nodes else NONE)
        elif nodes:
            name = walker.text(nodes[0])
            value = walker.passed(nodes[1]) if len(nodes) > 1 else walker.literal("Boolean")
            (tolerated if name in _FRAMEWORK_PROPS or "-" in name or ":" in name else written).append((name, value))
    if values := [walker.visit(part) for part in content if not _is_blank(walker, part)]:
        tolerated.append(("children", values[0] if len(values) == 1 else NONE))
    # A component need not declare these props, and what arrives by a spread is never surplus.
    if tolerated:
        spreads.append(walker.add(Defined(_plain_object(walker, node, tolerated))))
    index = _plain_object(walker, node, written)
    definition = walker.definitions[index]
    definition.bases = [Base(spread, Relation.DELEGATES) for spread in reversed(spreads)]
    return walker.defined(index, written + tolerated)


def _is_blank(walker: Walker, node: Node) -> bool:
    if node.type == "jsx_text":
        return "\n" in (text := walker.text(node)) and text.isspace()
    return node.type == "jsx_expression" and first_part(node) is None


def _plain_object(walker: Walker, node: Node, properties: Properties) -> int:
    index = walker.define(Kind.OBJECT, None, node)
    scope = walker.definitions[index].scope = walker.new_scope(ScopeKind.TYPE, index)
    for name, value in properties:
        walker.bind(name, Binder.VARIABLE, value=value).scope = scope
    return index


OBJECTS: dict[str, Handler] = {
    "object": _object,
    "array": _array,
    "jsx_element": _element,
    "jsx_self_closing_element": _element,
}
