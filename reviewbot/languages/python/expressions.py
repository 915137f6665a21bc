"""Names, members, operators, literals and comprehensions."""

from tree_sitter import Node

from reviewbot.facts import (
    NONE,
    Apply,
    Binder,
    Binding,
    Member,
    Name,
    Operation,
    Otherwise,
    ScopeKind,
    Tuple,
    TypeOf,
    Use,
)
from reviewbot.languages.nodes import first_part, parts
from reviewbot.languages.python.annotations import is_special_form, lower_annotation
from reviewbot.languages.python.assignments import bind_target
from reviewbot.languages.python.calls import may_be_written
from reviewbot.languages.python.narrowing import condition, narrow, note_type_comparison
from reviewbot.languages.python.parsing import field_id
from reviewbot.languages.python.state import DEREFERENCED, OTHER, REFERENCE, Frame, Lowering, State

_OBJECT, _ATTRIBUTE, _KEY, _VALUE = map(field_id, ("object", "attribute", "key", "value"))
_COMPREHENSION_TYPES = {
    "list_comprehension": "list",
    "set_comprehension": "set",
    "dictionary_comprehension": "dict",
    "generator_expression": "__Generator",
}


def _identifier(state: State, node: Node, use: Use) -> int:
    start = node.start_byte
    name = state.source[start : node.end_byte].decode(errors="replace")
    expressions = state.expressions
    index = len(expressions)
    expressions.append(Name(name, state.scope, start))
    if name not in state.frame.variables:
        state.mark(REFERENCE, index, node, use)
    return index


def _attribute(state: State, node: Node, use: Use) -> int:
    owner = state.value(node.child_by_field_id(_OBJECT), DEREFERENCED)
    attribute = node.child_by_field_id(_ATTRIBUTE)
    if attribute is None:
        return NONE
    name = state.text(attribute)
    if name == "__class__":
        return NONE if owner == NONE else state.add(TypeOf(owner))
    if name == "__dict__" and may_be_written(state, node):
        state.alter(owner)
    member = len(state.expressions)
    state.expressions.append(Member(owner, name))
    site = state.mark(REFERENCE, member, attribute, use)
    frame = state.frame
    if name in frame.probed:
        site.guarded = True
    if frame.members and (known := frame.members.get(state.source[node.start_byte : node.end_byte])):
        value, start, until = known
        if start <= node.start_byte < until:
            return NONE if value == NONE else state.add(Otherwise(value, member))
    return member


def _subscript(state: State, node: Node, use: Use) -> int:
    base, *indexes = parts(node) or [node]
    if not indexes:
        return NONE
    if is_special_form(state, base):
        return lower_annotation(state, node)
    owner = state.value(base, DEREFERENCED)
    arguments = [state.value(index) for index in indexes]
    if owner == NONE:
        return NONE
    kind = indexes[0].type
    if kind == "slice":
        return state.add(Operation([owner]))
    item = state.add(Apply(owner, arguments))
    if kind == "integer" and len(indexes) == 1:
        return state.add(Otherwise(state.add(Member(owner, state.text(indexes[0]))), item))
    return item


def _inner(state: State, node: Node, use: Use) -> int:
    return state.value(first_part(node), use)


def _spread(state: State, node: Node, use: Use) -> int:
    """Lower what is spread. The grammar reads `*a.b()` as `(*a).b()`, so the parent looks for the star."""
    return state.value(first_part(node), DEREFERENCED)


def _await(state: State, node: Node, use: Use) -> int:
    return state.awaited(state.value(first_part(node), Use.AWAITED))


def _yield(state: State, node: Node, use: Use) -> int:
    operand = first_part(node)
    value = state.literal() if operand is None else state.value(operand)
    delegates = any(child.type == "from" for child in node.children)
    state.frame.yields.append(state.element(value) if delegates else value)
    return NONE


# ---- Operators


def _left_chain(node: Node) -> list[Node]:
    """Return the operands of `a + b + c`, found without recursion, since real code has very long chains."""
    kind, operands = node.type, []
    current: Node | None = node
    while current is not None and current.type == kind:
        if right := current.child_by_field_name("right"):
            operands.append(right)
        current = current.child_by_field_name("left")
    if current is not None:
        operands.append(current)
    return operands[::-1]


def _arithmetic(state: State, node: Node, use: Use) -> int:
    nodes = _left_chain(node)
    # Anything at all can be formatted into a string.
    use = OTHER if nodes and nodes[0].type in ("string", "concatenated_string") else DEREFERENCED
    operands = [state.value(operand, use) for operand in nodes]
    return state.add(Operation(operands)) if operands and operands[0] != NONE else NONE


def _unary(state: State, node: Node, use: Use) -> int:
    operand = state.value(node.child_by_field_name("argument"), DEREFERENCED)
    return NONE if operand == NONE else state.add(Operation([operand]))


def _boolean(state: State, node: Node, use: Use) -> int:
    """Lower `and` and `or`. Each operand is narrowed by the outcome of those before it."""
    chain = [node]
    while (left := chain[-1].child_by_field_name("left")) is not None and left.type == "boolean_operator":
        chain.append(left)
    checks = len(state.checks)
    options = [state.value(left)]
    for link in reversed(chain):
        right = link.child_by_field_name("right")
        if left is None or right is None:
            break
        if options[-1] != NONE:
            state.facts.tested.append(options[-1])
        is_and = (operator := link.child_by_field_name("operator")) is not None and operator.type == "and"
        if len(state.checks) != checks:
            narrow(state, left, is_and, right.start_byte, right.end_byte)
        if is_and:
            # What `and` gives in place of its last operand is false, and nothing is called on that.
            options.clear()
        options.append(state.value(right))
        left = link
    return state.union(options)


def _not(state: State, node: Node, use: Use) -> int:
    condition(state, node.child_by_field_name("argument"))
    return state.literal("bool")


def _comparison(state: State, node: Node, use: Use) -> int:
    nodes = parts(node)
    operands = [state.value(operand) for operand in nodes]
    if len(nodes) == 2:
        if nodes[1].type == "none":
            if operands[0] != NONE:
                state.facts.tested.append(operands[0])
        elif nodes[0].type == "call":
            note_type_comparison(state, node, nodes[0], operands[1])
    return state.literal("bool")


def _conditional(state: State, node: Node, use: Use) -> int:
    nodes = parts(node)
    if len(nodes) != 3:
        state.run(node)
        return NONE
    chosen, test, other = nodes
    if condition(state, test):
        narrow(state, test, True, chosen.start_byte, chosen.end_byte)
        narrow(state, test, False, other.start_byte, other.end_byte)
    return state.union([state.value(chosen, use), state.value(other, use)])


# ---- Literals


def _constant(type_name: str) -> Lowering:
    return lambda state, node, use: state.literal(type_name)


def _nothing(state: State, node: Node, use: Use) -> int:
    return NONE


def _string(state: State, node: Node, use: Use) -> int:
    start = node.start_byte
    if state.string_hooks and (text := state.string(node)) is not None:
        for hook in state.string_hooks:
            hook(node, text)
    if state.source[start] in b"\"'":
        return state.literal("str")
    prefix = state.source[start : start + 2].lower()
    if b"f" in prefix or b"t" in prefix:
        for piece in node.named_children:
            if piece.type == "interpolation":
                state.run(piece)
    return state.literal("bytes" if prefix in (b"br", b"rb", b'b"', b"b'") else "str")


def _concatenated(state: State, node: Node, use: Use) -> int:
    return state.union([state.value(piece) for piece in parts(node)])


def _items(state: State, nodes: list[Node]) -> list[int]:
    source = state.source
    return [
        state.element(state.value(item)) if source.startswith(b"*", item.start_byte) else state.value(item)
        for item in nodes
    ]


def _tuple(state: State, node: Node, use: Use) -> int:
    nodes = parts(node)
    items = _items(state, nodes)
    if not nodes or any(state.source.startswith(b"*", item.start_byte) for item in nodes):
        return state.container("tuple", state.union(items))
    return state.add(Tuple(items))


def _collection(state: State, node: Node, use: Use) -> int:
    return state.container(node.type, state.union(_items(state, parts(node))))


def _dictionary(state: State, node: Node, use: Use) -> int:
    keys, values = [], []
    for item in parts(node):
        if item.type == "pair":
            keys.append(state.value(item.child_by_field_id(_KEY)))
            values.append(state.value(item.child_by_field_id(_VALUE)))
        else:
            state.value(item)
            keys.append(NONE)
            values.append(NONE)
    return state.container("dict", state.union(keys), state.union(values))


def _comprehension(state: State, node: Node, use: Use) -> int:
    """Lower a comprehension. Its variables have their own scope, which includes the result before them."""
    body, *clauses = parts(node) or [node]
    outer_scope, outer = state.scope, state.frame
    scope = state.new_scope(ScopeKind.BLOCK)
    frame = Frame(ScopeKind.BLOCK, scope, outer.definition, outer, variables=set(outer.variables), probed=outer.probed)
    frame.members, frame.yields = outer.members, outer.yields
    for clause in clauses:
        if clause.type == "for_in_clause":
            # The first iterable is evaluated outside.
            iterables = [state.value(right, DEREFERENCED) for right in clause.children_by_field_name("right")]
            state.scope, state.frame = scope, frame
            item = state.element(state.union(iterables), is_async=clause.children[0].type == "async")
            bind_target(state, clause.child_by_field_name("left"), item, node.start_byte)
        elif (test := first_part(clause)) is not None and condition(state, test):
            narrow(state, test, True, body.start_byte, body.end_byte)
    if body.type == "pair":
        contents = [state.value(body.child_by_field_name("key")), state.value(body.child_by_field_name("value"))]
    else:
        contents = [state.value(body) if clauses else NONE]
    state.scope, state.frame = outer_scope, outer
    return state.container(_COMPREHENSION_TYPES[node.type], *contents)


def _named(state: State, node: Node, use: Use) -> int:
    """Lower `name := value`. It binds in the function, even from inside a comprehension."""
    value = state.value(node.child_by_field_name("value"))
    if name := node.child_by_field_name("name"):
        inner, start = state.frame, node.end_byte
        while state.frame.kind is ScopeKind.BLOCK and state.frame.outer is not None:
            state.frame = state.frame.outer
        if inner is not state.frame:
            state.facts.bindings.append(Binding(state.text(name), inner.scope, Binder.VARIABLE, value=value))
        state.bind_name(state.text(name), Binder.VARIABLE, start, value)
        state.frame = inner
    return value


def _aliased(state: State, node: Node, use: Use) -> int:
    """Lower an `as`, which the grammar attaches to `c` alone in `with a if b else c as d`."""
    value = state.value(first_part(node))
    bind_target(state, node.child_by_field_name("alias"), NONE, node.end_byte)
    return value


LOWERINGS: dict[str, Lowering] = {
    "identifier": _identifier,
    "attribute": _attribute,
    "subscript": _subscript,
    "parenthesized_expression": _inner,
    "type": _inner,
    "list_splat": _spread,
    "dictionary_splat": _spread,
    "await": _await,
    "yield": _yield,
    "binary_operator": _arithmetic,
    "unary_operator": _unary,
    "boolean_operator": _boolean,
    "not_operator": _not,
    "comparison_operator": _comparison,
    "conditional_expression": _conditional,
    "named_expression": _named,
    "as_pattern": _aliased,
    "string": _string,
    "concatenated_string": _concatenated,
    "integer": _constant("int"),
    "float": _constant("float"),
    "true": _constant("bool"),
    "false": _constant("bool"),
    "none": _constant(""),
    "ellipsis": _nothing,
    "tuple": _tuple,
    "expression_list": _tuple,
    "list": _collection,
    "set": _collection,
    "dictionary": _dictionary,
    **dict.fromkeys(_COMPREHENSION_TYPES, _comprehension),
}
