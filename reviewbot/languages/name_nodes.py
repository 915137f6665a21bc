"""What a syntax tree makes of one occurrence of a name. The node types are those of all the core grammars."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node


def enclosing(node: Node | None, *types: str) -> Node | None:
    """Return the nearest node of one of these types, starting with `node` itself."""
    while node and node.type not in types:
        node = node.parent
    return node


def is_shorthand(node: Node) -> bool:
    """Return whether the name stands for both a key and a variable, as in `{name}`."""
    return "shorthand" in node.type or bool(node.parent and "shorthand" in node.parent.type)


def is_key(node: Node) -> bool:
    """Return whether the name is that of a member or a keyword argument, rather than of a variable."""
    if is_shorthand(node) or node.type in ("property_identifier", "field_identifier"):
        return True
    if node.prev_sibling and node.prev_sibling.type == ".":
        return True
    parent = _outermost_starting_with(node)
    return parent.type in ("keyword_argument", "keyword_pattern", "keyed_element", "element_value_pair") or (
        parent.type == "case_pattern" and any(child.type == "keyword_pattern" for child in parent.children)
    )


def is_keyword_of(name: Node, callee: Node) -> bool:
    """Return whether the name is the keyword of one of the arguments that follow a callee."""
    argument = _outermost_starting_with(name)
    is_keyed = argument.child_count > 1 and argument.children[1].type in ("=", ":")
    call = argument.parent.parent if argument.parent else None
    follows = call is not None and call.start_byte <= callee.start_byte < name.start_byte
    return follows and (is_keyed or "shorthand" in argument.type)


def _outermost_starting_with(node: Node) -> Node:
    while node.parent and node.parent.start_byte == node.start_byte:
        node = node.parent
    return node
