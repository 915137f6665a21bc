"""The ways to wait for a promise, or to catch its failure, with no `await` or `try`."""

from tree_sitter import Node

from reviewbot.facts import NONE, Argument, Member, Tuple, TypeOf, Use
from reviewbot.languages.nodes import parts
from reviewbot.languages.typescript.walker import Walker

_COMBINATORS = frozenset({"all", "allSettled", "any", "race"})


def settle(walker: Walker, function: Node, callee: int, nodes: list[Node], arguments: list[Argument]) -> int | None:
    """Mark the calls that a promise's method waits for. Return the result, where the prelude cannot state it."""
    if callee == NONE or type(method := walker.expressions[callee]) is not Member:
        return None
    if method.name == "catch" or (method.name == "then" and len(nodes) > 1):
        _catch_chain(walker, function)
    if method.name not in _COMBINATORS or not nodes or walker.text(function) != f"Promise.{method.name}":
        return None
    for item in parts(nodes[0]) if nodes[0].type == "array" else ():
        if item.type == "call_expression" and (site := walker.call_sites.get(item.end_byte)):
            site.use = Use.AWAITED
    items = walker.expressions[arguments[0].value] if arguments[0].value != NONE else None
    if method.name != "all" or type(items) is not Tuple:
        return None
    results = walker.add(Tuple([walker.awaited(item) for item in items.items]))
    return walker.instance(walker.generic("Promise", walker.add(TypeOf(results))))


def _catch_chain(walker: Walker, access: Node | None) -> None:
    while access and (call := access.child_by_field_name("object")) and call.type == "call_expression":
        if site := walker.call_sites.get(call.end_byte):
            site.catches = ("*",)
        access = call.child_by_field_name("function")
