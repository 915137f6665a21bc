"""A node's named children, less what may stand anywhere: comments, line continuations and what the parser skipped."""

from tree_sitter import Node


def parts(node: Node | None) -> list[Node]:
    return [] if node is None else [child for child in node.named_children if not child.is_extra]


def first_part(node: Node | None) -> Node | None:
    for child in () if node is None else node.named_children:
        if not child.is_extra:
            return child
    return None
