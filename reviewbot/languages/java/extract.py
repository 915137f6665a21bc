"""A Java file's facts."""

from typing import Final

from tree_sitter import Node, Tree

from reviewbot.facts import NONE, Binder, Binding, FileFacts, Kind, Role, Scope, ScopeKind, Space, Use
from reviewbot.languages.framework import Frameworks
from reviewbot.languages.java import declarations, expressions, members, operators, statements, types
from reviewbot.languages.java.names import import_declaration, segments
from reviewbot.languages.java.walker import Handler, Walker
from reviewbot.languages.nodes import parts

_TYPES: Final = (Kind.CLASS, Kind.INTERFACE, Kind.ENUM)


def extract(tree: Tree, source: bytes, frameworks: Frameworks = ()) -> FileFacts:
    walker = Walker(tree, source, _HANDLERS)
    walker.start_frameworks(frameworks)
    walker.visit(walker.root)
    _export_types(walker.facts)
    return walker.finish()


def _export_types(facts: FileFacts) -> None:
    """Export the file's top-level types, and not its imports, to the package's other files."""
    facts.exports = len(facts.scopes)
    facts.scopes.append(Scope(ScopeKind.MODULE, NONE, 0))
    for index, definition in enumerate(facts.definitions):
        if definition.parent == 0 and definition.name and definition.kind in _TYPES:
            facts.bindings.append(Binding(definition.name, facts.exports, Binder.DEFINITION, Space.TYPE, index))


def _package(walker: Walker, node: Node, _use: Use) -> int:
    for part in parts(node):
        if names := segments(part):
            walker.facts.package = ".".join(map(walker.text, names))
        else:
            walker.visit(part)
    return NONE


def _module(walker: Walker, node: Node, _use: Use) -> int:
    """Record the services in `module-info.java`. Its other names are of modules and packages."""
    for directive in parts(node.child_by_field_name("body")):
        if directive.type in ("uses_module_directive", "provides_module_directive"):
            for name in parts(directive):
                types.type_site(walker, name, Role.REFERENCE)
    return NONE


_HANDLERS: Final[dict[str, Handler]] = {
    "package_declaration": _package,
    "import_declaration": import_declaration,
    "module_declaration": _module,
    **declarations.HANDLERS,
    **members.HANDLERS,
    **statements.HANDLERS,
    **expressions.HANDLERS,
    **operators.HANDLERS,
    **types.HANDLERS,
}
