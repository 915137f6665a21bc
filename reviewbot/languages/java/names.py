"""Dotted names, where only Java's naming conventions tell a package from a type without looking at other files."""

from tree_sitter import Node

from reviewbot.facts import NONE, Binder, ModuleRef, Role, Space, Use, Wildcard
from reviewbot.languages.java.walker import Walker, child_of_type
from reviewbot.languages.nodes import parts

_DOTTED = frozenset({"scoped_identifier", "scoped_type_identifier", "field_access"})
_SIMPLE = frozenset({"identifier", "type_identifier"})


def import_declaration(walker: Walker, node: Node, _use: Use) -> int:
    names = next((found for part in parts(node) if (found := segments(part))), None)
    if not names:
        return NONE
    is_static = child_of_type(node, "static") is not None
    is_wildcard = child_of_type(node, "asterisk") is not None
    # A static import ends in a type and a member, so those cannot be part of the package.
    longest = len(names) - is_static - (not is_wildcard)
    length = package_length(walker, names[: max(longest, 0)])
    value = package(walker, names[:length])
    last = walker.text(names[-1])
    space = Space.VALUE | Space.TYPE | Space.METHOD if is_static and not is_wildcard else Space.TYPE
    for name in names[length:]:
        value = walker.member(value, name, space if name is names[-1] else Space.TYPE)
    site = walker.site(Role.IMPORT, value, names[-1])
    if length == len(names):
        site.name_offset, site.name_length = names[0].start_byte - site.start, names[-1].end_byte - names[0].start_byte
    if is_wildcard:
        walker.facts.wildcards.append(Wildcard(walker.scope, value))
    else:
        walker.bind(last, Binder.IMPORT, space, value=value)
    walker.import_roots["*" if is_wildcard else last].add(walker.text(names[0]))
    return NONE


def type_name(walker: Walker, names: list[Node]) -> int:
    """Return the type that `a.b.C.D` names. Its qualifiers get sites; the last name's is left to the caller."""
    length = package_length(walker, names[:-1])
    value = package(walker, names[:length]) if length else NONE
    for name in names[length:]:
        value = walker.name(name, Space.TYPE) if value == NONE else walker.member(value, name, Space.TYPE)
        if name is not names[-1]:
            walker.reference(value, name)
    return value


def segments(node: Node) -> list[Node] | None:
    """Return the names in `a.b.c`, or None if the node is anything more than names and dots."""
    names = []
    while node.type in _DOTTED:
        inner = parts(node)
        if len(inner) != 2 or inner[1].type not in _SIMPLE:
            return None
        node = inner[0]
        names.append(inner[1])
    return [node, *reversed(names)] if node.type in _SIMPLE else None


def package_length(walker: Walker, names: list[Node]) -> int:
    """Return how many of the names begin in lower case, as a package's do."""
    for length, name in enumerate(names):
        if not walker.text(name)[:1].islower():
            return length
    return len(names)


def package(walker: Walker, names: list[Node]) -> int:
    return walker.add(ModuleRef(".".join(map(walker.text, names))))
