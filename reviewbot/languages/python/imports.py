"""Import statements, and the names that a module offers to `import *`."""

from tree_sitter import Node

from reviewbot.facts import Binder, Member, ModuleRef, Role, ScopeKind, Space, Wildcard
from reviewbot.languages.nodes import parts
from reviewbot.languages.python.state import State, Statement

_LISTS = ("list", "tuple", "expression_list", "argument_list")


def _import(state: State, node: Node) -> None:
    for item in node.children_by_field_name("name"):
        path, alias = _name_and_alias(item)
        dotted = _dotted(state, path)
        module = state.add(ModuleRef(dotted))
        state.mark(Role.IMPORT, module, path)
        if alias is not None:
            name = state.text(alias)
        elif (name := dotted.partition(".")[0]) != dotted:
            dotted, module = name, state.add(ModuleRef(name))
        earlier = state.frame.bindings.get(name)
        if earlier is None or state.imported.get(name) != dotted or earlier.until < node.end_byte:
            state.bind_name(name, Binder.IMPORT, node.end_byte, module)
        state.note_import(name, dotted)


def _import_from(state: State, node: Node) -> None:
    path = node.child_by_field_name("module_name")
    if path is None:
        return
    dotted = _dotted(state, path)
    module = state.add(ModuleRef(dotted))
    items = node.children_by_field_name("name")
    if not items:
        state.mark(Role.IMPORT, module, path)
        state.facts.wildcards.append(Wildcard(state.scope, module))
        state.starred_modules.append(dotted)
    for item in items:
        original, alias = _name_and_alias(item)
        member = state.text(original)
        name = state.text(alias) if alias else member
        value = state.add(Member(module, member))
        site = state.mark(Role.IMPORT, value, original)
        # A missing name raises a plain `ImportError`, which `except ModuleNotFoundError` lets through.
        site.guards_only_module = site.guarded and {"ImportError", "*"}.isdisjoint(state.catches)
        binding = state.bind_name(name, Binder.IMPORT, node.end_byte, value)
        if state.frame.kind is ScopeKind.MODULE and name.islower():
            # A framework can inject an imported name too.
            binding.space |= Space.INJECTED
        state.note_import(name, f"{dotted}.{member}")


def _name_and_alias(item: Node) -> tuple[Node, Node | None]:
    if item.type != "aliased_import":
        return item, None
    return item.child_by_field_name("name") or item, item.child_by_field_name("alias")


def _dotted(state: State, node: Node) -> str:
    return "".join(state.text(node).replace("\\", "").split())


def list_exports(state: State, names: Node | None, *, replace: bool = False) -> None:
    """Record `__all__ = names` or `__all__ += names`. A computed list may hold any name."""
    items = parts(names) if names and names.type in _LISTS else None
    listed = [state.string(item) for item in items or ()]
    if items is None or None in listed:
        state.exports_unknown = True
    known = [] if replace and state.frame.until > len(state.source) else state.facts.starred or []
    state.facts.starred = known + [name for name in listed if name]


def finish_exports(state: State) -> None:
    if state.exports_unknown:
        state.facts.starred = None


STATEMENTS: dict[str, Statement] = {"import_statement": _import, "import_from_statement": _import_from}
