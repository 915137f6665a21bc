"""`import` and `export` statements."""

from tree_sitter import Node

from reviewbot.facts import NONE, Binder, Member, ModuleRef, Role, Use, Wildcard
from reviewbot.languages.nodes import first_part, parts
from reviewbot.languages.typescript.commonjs import export_as_module, export_value
from reviewbot.languages.typescript.types import type_name
from reviewbot.languages.typescript.walker import DEFAULT, EVERY_SPACE, Handler, Walker


def _import(walker: Walker, node: Node, use: Use) -> int:
    clause = first_part(node)
    source = node.child_by_field_name("source") or (clause and clause.child_by_field_name("source"))
    if clause is None or source is None:
        return NONE
    if walker.scope == 0:
        walker.export_scope()
    module = walker.add(ModuleRef(walker.text(source)[1:-1]))
    first_site = len(walker.facts.sites)
    for part in parts(clause) if clause.type == "import_clause" else [clause]:
        if part.type == "identifier":
            _bind_import(walker, part, _imported(walker, module, DEFAULT, part))
        elif part.type == "named_imports":
            for name, alias in _specifiers(part):
                _bind_import(walker, alias, _imported(walker, module, walker.key(name) or "", name))
        elif part.type in ("namespace_import", "import_require_clause"):
            _bind_import(walker, first_part(part) or part, module)
            walker.site(Role.IMPORT, module, source)
    if len(walker.facts.sites) == first_site:
        walker.site(Role.IMPORT, module, source)
    return NONE


def _specifiers(clause: Node) -> list[tuple[Node, Node]]:
    """Return each name between the braces, with the name that it takes."""
    named = ((part, part.child_by_field_name("name")) for part in clause.named_children)
    return [(name, part.child_by_field_name("alias") or name) for part, name in named if name]


def _imported(walker: Walker, module: int, name: str, at: Node) -> int:
    member = walker.add(Member(module, name, EVERY_SPACE))
    walker.site(Role.IMPORT, member, at)
    return member


def _bind_import(walker: Walker, name: Node, value: int) -> None:
    walker.bind(walker.text(name), Binder.IMPORT, EVERY_SPACE, value=value)


def _import_alias(walker: Walker, node: Node, use: Use) -> int:
    """Lower `import Short = Long.Name`."""
    nodes = parts(node)
    if len(nodes) == 2:
        _bind_import(walker, nodes[0], type_name(walker, nodes[1], space=EVERY_SPACE))
    return NONE


def _export(walker: Walker, node: Node, use: Use) -> int:
    declaration = node.child_by_field_name("declaration")
    keywords = {child.type for child in node.children}
    # A namespace's members are looked up in its own scope, so only the file needs a list of exports.
    if walker.scope != 0 and declaration is None and "export_clause" not in keywords:
        return NONE
    if declaration is not None:
        _export_declaration(walker, node, declaration, "default" in keywords)
    elif value := node.child_by_field_name("value"):
        export_value(walker, DEFAULT, None, node, value)
    elif "=" in keywords and (value := first_part(node)):
        export_as_module(walker, node, value)
    elif "namespace" not in keywords:
        _export_list(walker, node)
    return NONE


def _export_declaration(walker: Walker, node: Node, declaration: Node, is_default: bool) -> None:
    first_definition, first_binding = len(walker.definitions), len(walker.facts.bindings)
    walker.visit(declaration)
    if (decorators := node.children_by_field_name("decorator")) and first_definition < len(walker.definitions):
        with walker.inside(first_definition) as definition:
            definition.start, definition.start_line = node.start_byte, node.start_point[0] + 1
            for decorator in decorators:
                walker.visit(decorator)
    if walker.scope == 0:
        for binding in walker.facts.bindings[first_binding:]:
            if binding.scope == 0 and binding.binder is not Binder.NARROWING:
                walker.export_name(DEFAULT if is_default else binding.name, binding.name, binding.space)


def _export_list(walker: Walker, node: Node) -> None:
    """Lower `export {a as b}`, with or without a source, `export * from` and `export * as name from`."""
    source, clause = node.child_by_field_name("source"), first_part(node)
    scope = walker.scope or walker.export_scope()
    module = walker.add(ModuleRef(walker.text(source)[1:-1])) if source else NONE
    if clause is not None and clause.type == "export_clause":
        for name, alias in _specifiers(clause):
            if source:
                value = _imported(walker, module, walker.key(name) or "", name)
            else:
                value = walker.reference(walker.name(name, EVERY_SPACE), name)
            if walker.scope == 0 or source or alias != name:
                walker.bind(walker.key(alias) or "", Binder.IMPORT, EVERY_SPACE, value=value).scope = scope
    elif source is not None:
        walker.site(Role.IMPORT, module, source)
        if clause is not None and clause.type == "namespace_export":
            walker.export(walker.key(clause.children[-1]) or "", module)
        else:
            walker.facts.wildcards.append(Wildcard(scope, module))


IMPORTS: dict[str, Handler] = {"import_statement": _import, "import_alias": _import_alias, "export_statement": _export}
