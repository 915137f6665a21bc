"""Calls and constructions, with those that load a module or declare a test."""

import re

from tree_sitter import Node

from reviewbot.facts import (
    NONE,
    Apply,
    Argument,
    Call,
    Expected,
    Flag,
    Kind,
    Mark,
    Member,
    Role,
    Spread,
    TypeOf,
    Union,
    Use,
)
from reviewbot.languages.builder import argument_at
from reviewbot.languages.nodes import first_part, parts
from reviewbot.languages.typescript import commonjs, promises
from reviewbot.languages.typescript.functions import FUNCTION_VALUES, define_function, function_value
from reviewbot.languages.typescript.types import with_type_arguments
from reviewbot.languages.typescript.walker import Handler, Walker

_TEST = re.compile(
    rb"(?:describe|suite|it|test|specify|Deno\.test)"
    rb"(?:\.(?:describe|only|skip|concurrent|serial|sequential|fails|failing|each|for|runIf|skipIf))*\s*[(`]"
)
_READERS = frozenset(
    {"keys", "values", "entries", "fromEntries", "create", "is", "has", "hasOwn", "get", "ownKeys", "freeze", "seal",
     "isFrozen", "getOwnPropertyNames", "getOwnPropertySymbols", "getOwnPropertyDescriptor"}
)  # fmt: skip
"""The functions of `Object` and `Reflect` that add nothing to their first argument."""
_NEVER_CALLED_BARE = frozenset({"arrow_function", "binary_expression", "ternary_expression"})
_SPECIAL_CALLEES = tuple(name.encode() for name in (*commonjs.LOADERS, *commonjs.ASYNC_LOADERS))


def _call(walker: Walker, node: Node, use: Use) -> int:
    function = node.child_by_field_name("function") or node.child_by_field_name("constructor")
    if function is None:
        return NONE
    # The grammar reads `await f<T>(x)` as a call of `await f`.
    if function.type == "await_expression" and (awaited := first_part(function)):
        result = walker.awaited(_call_of(walker, node, awaited, Use.AWAITED))
        # In `await f<T>(x).member`, it is the member that is awaited.
        return NONE if (parent := node.parent) and parent.type == "member_expression" else result
    if function.type == "unary_expression" and (operand := function.child_by_field_name("argument")):
        _call_of(walker, node, operand, Use.OTHER)
        return NONE
    # It also reads ``() => a && tag<T>`text` `` as a call of all that stands before the template.
    applied = first_part(function) if function.type == "instantiation_expression" else function
    if applied and applied.type in _NEVER_CALLED_BARE:
        walker.visit(function)
        walker.visit(node.child_by_field_name("arguments"))
        return NONE
    return _call_of(walker, node, function, use)


def _call_of(walker: Walker, node: Node, function: Node, use: Use) -> int:
    if walker.source.startswith(_SPECIAL_CALLEES, function.start_byte) and (module := _load(walker, node, function)):
        return module
    callee, at = callee_of(walker, function)
    written = node.child_by_field_name("arguments")
    if written is not None and walker.source.startswith(b"?.", function.end_byte):
        walker.facts.tested.append(callee)
    nodes = parts(written)
    outer, walker.in_argument = walker.in_argument, True
    if written is not None and written.type == "template_string":
        substitutions = [part for part in nodes if part.type == "template_substitution"]
        arguments = [Argument(NONE), *(argument_at(part, walker.visit(part)) for part in substitutions)]
    elif (
        len(nodes) > 1
        and nodes[0].type in ("string", "template_string")
        and _TEST.match(walker.source, node.start_byte)
    ):
        arguments = [_test_argument(walker, part, nodes[0]) for part in nodes]
    else:
        arguments = [_argument(walker, part) for part in nodes]
    walker.in_argument = outer
    generic = with_type_arguments(walker, callee, node)
    call = walker.values[node.end_byte] = call_site(walker, generic, arguments, at, nodes, use)
    if call != NONE:
        walker.call_sites[node.end_byte] = site = walker.facts.sites[-1]
        if walker.typed and type(applied := walker.expressions[generic]) is Apply and generic != callee:
            site.type_arguments = applied.arguments
        if written is not None:
            walker.set_brackets(site, *written.byte_range)
        call = walker.values[node.end_byte] = walker.show_call(node, site)
    return (
        _reflect(walker, function, callee, nodes, arguments)
        or promises.settle(walker, function, callee, nodes, arguments)
        or call
    )


def callee_of(walker: Walker, function: Node) -> tuple[int, Node]:
    """Return what is called, with no site of its own, and where its name stands."""
    while function.type in ("non_null_expression", "parenthesized_expression") and (inner := first_part(function)):
        function = inner
    if function.type == "identifier":
        return walker.name(function), function
    if function.type == "super":
        return walker.visit(function), function
    if function.type == "member_expression" and (name := function.child_by_field_name("property")):
        return walker.add(Member(member_owner(walker, function), walker.text(name))), name
    index = function.child_by_field_name("index")
    if index is not None and index.type == "string":
        return walker.add(Member(member_owner(walker, function), walker.text(index)[1:-1])), index
    value = walker.visit(function, Use.DEREFERENCED)
    if index is not None and value != NONE:
        value = walker.add(Union([value]))  # What is taken from a container has no name that could be missing.
    return value, function.children[-1] if function.child_count else function


def member_owner(walker: Walker, access: Node) -> int:
    """Return what stands before a dot or a bracket."""
    owner = access.child_by_field_name("object")
    if access.child_by_field_name("optional_chain"):
        return walker.test(owner)
    value = walker.visit(owner, Use.DEREFERENCED)
    # The parser is not shown the `!` of `value!.member`.
    return walker.marked(value, Mark.OPAQUE) if owner and walker.source.startswith(b"!", owner.end_byte) else value


def call_site(
    walker: Walker,
    callee: int,
    arguments: list[Argument],
    at: Node,
    nodes: list[Node],
    use: Use = Use.OTHER,
    *,
    is_element: bool = False,
) -> int:
    if callee == NONE:
        return NONE
    call = walker.add(Call(callee, arguments, is_element))
    for index, argument in enumerate(arguments):
        if argument.value in walker.parts:
            walker.expect(argument.value, walker.add(Expected(call, index)))
    site = walker.site(Role.CALL, call, at, use)
    # Brackets are how TypeScript reaches what is private or undeclared.
    if at.type == "string" or (walker.unchecked_lines and _has_unchecked_part(walker, nodes)):
        site.guarded = True
    return call


def _has_unchecked_part(walker: Walker, arguments: list[Node]) -> bool:
    """Return whether a directive to the compiler excuses an argument, or a property of one."""
    properties = [part for argument in arguments if argument.type == "object" for part in argument.named_children]
    return any(part.start_point[0] + 1 in walker.unchecked_lines for part in (*arguments, *properties))


def _argument(walker: Walker, node: Node) -> Argument:
    if node.type == "spread_element":
        value = first_part(node)
        return argument_at(node, walker.visit(value, Use.DEREFERENCED), "", Spread.POSITIONAL, value)
    return argument_at(node, walker.passed(node))


def _test_argument(walker: Walker, node: Node, title: Node) -> Argument:
    """Lower a test's argument. Its callback is a symbol, named by the title that a runner selects it by."""
    name = " ".join(walker.text(title)[1:-1].split())
    if node.type not in FUNCTION_VALUES or not name or "${" in name:
        return _argument(walker, node)
    index = define_function(walker, Kind.FUNCTION, title, node)
    definition = walker.definitions[index]
    definition.name = name
    definition.flags |= Flag.TEST
    definition.start_line = definition.line
    return argument_at(node, function_value(walker, index))


def _load(walker: Walker, node: Node, function: Node) -> int | None:
    """Return the result of a call that loads a module, or None for any other call."""
    name = walker.text(function) if function.type != "call_expression" else ""
    specifier = commonjs.specifier_argument(walker, node)
    if name not in commonjs.LOADERS and name not in commonjs.ASYNC_LOADERS:
        return None
    if specifier is None:
        walker.visit(node.child_by_field_name("arguments"))
        return NONE
    if name in commonjs.LOADERS:
        walker.export_scope()
        module = commonjs.load(walker, specifier)
        return walker.marked(module, Mark.UNCHECKED) if walker.typed else module
    is_handled = walker.source.startswith(b".catch", node.end_byte)
    module = commonjs.load(walker, specifier, optional=is_handled and not walker.typed)
    if (parent := node.parent) and parent.type == "await_expression":
        return module
    return walker.instance(walker.generic("Promise", walker.add(TypeOf(module))))


def _reflect(walker: Walker, function: Node, callee: int, nodes: list[Node], arguments: list[Argument]) -> int | None:
    """Note what `Object` and `Reflect` alter. Return the function itself if the call only binds its receiver."""
    if callee == NONE or type(member := walker.expressions[callee]) is not Member:
        return None
    if arguments and walker.text(function).startswith(("Object.", "Reflect.")) and member.name not in _READERS:
        walker.alter(arguments[0].value)
    if member.name == "bind" and len(arguments) == 1 and nodes[0].type in ("this", "null"):
        return member.owner
    return None


CALLS: dict[str, Handler] = {"call_expression": _call, "new_expression": _call}
