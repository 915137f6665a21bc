"""Lowers `use`, `mod name;` and `extern crate`."""

from tree_sitter import Node, Tree

from reviewbot.facts import (
    NONE,
    Binder,
    Binding,
    Flag,
    Member,
    ModuleRef,
    Name,
    Otherwise,
    Role,
    ScopeKind,
    Space,
    Visibility,
    Wildcard,
)
from reviewbot.languages.rust import specifiers
from reviewbot.languages.rust.attributes import Attributes
from reviewbot.languages.rust.macros import Macros
from reviewbot.languages.rust.nodes import COMMENTS, first_child, first_named
from reviewbot.languages.rust.type_syntax import ITEM_VALUE

_IMPORTED = ITEM_VALUE | Space.TYPE | Space.MACRO
_KEYWORDS = ("self", "super", "crate", "$crate", "Self")


class Imports(Macros):
    def __init__(self, tree: Tree, source: bytes) -> None:
        super().__init__(tree, source)
        self.folders: list[str] = []
        """What the inline modules around the current position add to the path of a `mod name;`."""
        self._heads: list[int] = []
        """The first name of each `use` path. What it means is settled once all of the file's names are known."""
        self._unconditional: list[Binding] = []

    def visibility(self, node: Node) -> Visibility:
        """Return the visibility of an item or a modifier. `pub(super)` and `pub(in a)` count as `pub(crate)`."""
        modifier = node if node.type == "visibility_modifier" else first_child(node)
        if modifier is None or modifier.type != "visibility_modifier":
            return Visibility.PACKAGE
        reach = "".join(self.text(modifier).split())
        if reach == "pub(self)" or (reach == "pub(super)" and self.namespaces):
            return Visibility.PACKAGE
        return Visibility.PUBLIC if reach == "pub" else Visibility.PROJECT

    def file_module(self, node: Node, name: Node, attributes: Attributes) -> None:
        for path in attributes.paths or [""]:
            declaration = specifiers.Declaration(self.text(name), tuple(self.folders), path, attributes.macro_use)
            self._bind_module(declaration.specifier(), name, node)

    def extern_crate(self, node: Node, attributes: Attributes) -> None:
        if name := node.child_by_field_name("name"):
            specifier = specifiers.CRATE if self.text(name) == "self" else specifiers.EXTERN + self.text(name)
            if attributes.macro_use and specifier != specifiers.CRATE:
                specifier = specifiers.MACRO_USE + specifier
            self._bind_module(specifier, node.child_by_field_name("alias") or name, node)

    def _bind_module(self, specifier: str, name: Node, item: Node) -> None:
        module = self.add(ModuleRef(specifier))
        self.bind(self.text(name), Binder.IMPORT, Space.TYPE, value=module).visibility = self.visibility(item)
        self.site(Role.IMPORT, module, name)

    # ---- `use`

    def use_declaration(self, node: Node, attributes: Attributes) -> None:
        first = len(self.facts.bindings)
        if tree := node.child_by_field_name("argument"):
            self._use_tree(tree, [], self.visibility(node))
        if not (attributes.flags | self.inherited_flags) & Flag.CONDITIONAL:
            self._unconditional += self.facts.bindings[first:]

    def _use_tree(self, node: Node, prefix: list[Node], visibility: Visibility) -> None:
        match node.type:
            case "use_list":
                for child in node.named_children:
                    if child.type not in COMMENTS:
                        self._use_tree(child, prefix, visibility)
            case "scoped_use_list":
                if listed := node.child_by_field_name("list"):
                    self._use_tree(listed, prefix + _segments(first_child(node)), visibility)
            case "use_wildcard":
                self._use_all(prefix + _segments(first_named(node)))
            case "use_as_clause":
                path = prefix + _segments(node.child_by_field_name("path"))
                self._use_name(path, node.child_by_field_name("alias"), visibility)
            case _:
                self._use_name(prefix + _segments(node), None, visibility)

    def _use_all(self, path: list[Node]) -> None:
        source = self._use_path(path, Space.TYPE) if path else self.add(ModuleRef(specifiers.ROOT))
        if source == NONE:
            return
        self.facts.wildcards.append(Wildcard(self.scope, source))
        if path and self.text(path[-1]) not in ("self", "super"):
            self.site(Role.IMPORT, source, path[-1])

    def _use_name(self, path: list[Node], alias: Node | None, visibility: Visibility) -> None:
        if not path:
            return
        at, space = path[-1], _IMPORTED
        if len(path) > 1 and at.type == "self":
            path, space = path[:-1], Space.TYPE
        name = self.text(alias or path[-1])
        if len(path) > 1 and name == self.text(path[0]):
            # In `use glob::glob`, the name must stay free to mean the crate.
            space &= ~Space.TYPE
        value = self._use_path(path, space)
        if value != NONE:
            self.site(Role.IMPORT, value, at)
        if name != "_":
            self.bind(name, Binder.IMPORT, space, value=value).visibility = visibility

    def _use_path(self, path: list[Node], space: int) -> int:
        first, *rest = path
        text = self.text(first)
        if first.type == "::":
            value = self.add(ModuleRef(specifiers.ROOT))
        elif text in ("self", "super"):
            value = self.module_above(sum(segment.type == "super" for segment in path))
            rest = [segment for segment in rest if segment.type != "super"]
        else:
            value = self.path(first, Space.TYPE if rest else space)[0]
            if value != NONE and text not in _KEYWORDS:
                self._heads.append(value)
        for segment in rest:
            value = self.member(value, self.text(segment), space if segment is rest[-1] else Space.TYPE)
        return value

    def resolve_imports(self) -> None:
        bindings: dict[tuple[int, str], list[Binding]] = {}
        for binding in self.facts.bindings:
            if binding.binder is not Binder.VARIABLE or binding.definition != NONE:
                bindings.setdefault((binding.scope, binding.name), []).append(binding)
        for imported in self._unconditional:
            # `use std::env` beside `fn env` cannot be bringing a value, or the two would clash.
            for other in bindings[imported.scope, imported.name]:
                if other.definition != NONE or other.space == Space.TYPE != imported.space:
                    imported.space &= ~other.space
        self._resolve_path_starts(bindings)

    def _resolve_path_starts(self, bindings: dict[tuple[int, str], list[Binding]]) -> None:
        """Resolve the start of each `use` path: a name in scope, else a crate, or the root in the 2015 edition."""
        unbound: dict[int, Name] = {}
        for index in self._heads:
            name = self.expressions[index]
            assert type(name) is Name
            for scope in self._scopes_in_module(name.scope):
                if any(
                    binding.space & name.space and binding.value != index
                    for binding in bindings.get((scope, name.name), ())
                ):
                    name.scope = scope
                    break
            else:
                unbound[index] = name
        # A glob may bring the head of another path. Asking only globs with a settled head leaves no cycle.
        settled = [wildcard for wildcard in self.facts.wildcards if self._head_of(wildcard.source) not in unbound]
        root = self.add(ModuleRef(specifiers.ROOT))
        for index, name in unbound.items():
            scopes = self._scopes_in_module(name.scope)
            self.expressions[index] = outside = Member(root, name.name, name.space)
            globbed = [self.member(glob.source, name.name, name.space) for glob in settled if glob.scope in scopes]
            is_open = self.definitions[self.facts.scopes[scopes[-1]].definition].flags & Flag.OPEN
            if name.space == Space.TYPE and (globbed or is_open):
                self.expressions[index] = Otherwise(self.add(outside), self.first_known(globbed))

    def _head_of(self, path: int) -> int:
        while type(member := self.expressions[path]) is Member and member.owner != NONE:
            path = member.owner
        return path

    def _scopes_in_module(self, scope: int) -> list[int]:
        scopes = [scope]
        while (current := self.facts.scopes[scopes[-1]]).kind is not ScopeKind.MODULE:
            scopes.append(current.parent)
        return scopes


def _segments(path: Node | None) -> list[Node]:
    """Return a path's names, after its leading `::` if it has one."""
    segments = []
    while path is not None and path.type == "scoped_identifier":
        segments.append(path.child_by_field_name("name") or path)
        path = first_child(path)
    return [path, *segments[::-1]] if path else segments[::-1]
