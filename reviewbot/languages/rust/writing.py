"""How Rust writes a path and a `use`."""

from collections.abc import Iterator, Sequence
from functools import partial

from tree_sitter import Node

from reviewbot.languages.name_nodes import enclosing
from reviewbot.languages.rust.modules import RustModules
from reviewbot.languages.writing import Move, Writer
from reviewbot.text import Replacement

_PATHS = ("scoped_identifier", "scoped_type_identifier")


class RustWriter(Writer):
    def __init__(self, modules: RustModules, path: str) -> None:
        super().__init__(modules.files, path)
        self._modules = modules

    def redirect(self, moves: Sequence[Move]) -> Iterator[Replacement]:
        lists: dict[Node, dict[Node, tuple[str, str]]] = {}
        for move in moves:
            node = self.node(move.start)
            module = self._modules.path_from(self.path, move.destination)
            if not module or enclosing(node.parent, "mod_item") == node.parent:
                continue
            *parents, name = filter(None, [*module, *move.outer, move.name])
            full, statement = "::".join([*parents, name]), enclosing(node, "use_declaration")
            written = node.parent if node.parent and node.parent.type in _PATHS and self.qualifier(node) else node
            if not statement:
                if written != node or self.qualifier(node):
                    yield Replacement(self._path_start(node), node.end_byte, full)
                else:
                    yield self.replace(node, name)
                    yield from self._use_beside(node, f"use {full};")
                continue
            item = (
                written.parent
                if written.parent and written.parent.type in ("use_as_clause", "use_wildcard")
                else written
            )
            rest, old = self.source[node.end_byte : item.end_byte].decode(), self.text(node)
            if not move.name and not rest and old not in (name, "self"):
                uses = self.rebind(old, name)
                rest = f" as {old}" if uses is None else ""
                yield from uses or ()
            if item.parent and item.parent.type == "use_list":
                place = (full, old + rest) if old == "self" else ("::".join(parents), name + rest)
                lists.setdefault(item.parent, {})[item] = place
            else:
                yield self.replace(item, full + rest)
        for braces, placed in lists.items():
            yield from self._list(braces, placed)

    def _list(self, braces: Node, placed: dict[Node, tuple[str, str]]) -> Iterator[Replacement]:
        statement, tree = enclosing(braces, "use_declaration"), braces.parent
        if not statement or not tree:
            return
        module = tree.child_by_field_name("path") if tree.parent == statement else None
        items = [item for item in braces.named_children if "comment" not in item.type]
        is_one_statement = module and len(placed) == len(items) and len({path for path, _ in placed.values()}) == 1
        # A second statement would lack the first one's `cfg`.
        if is_one_statement or not (statement.prev_sibling and statement.prev_sibling.type == "attribute_item"):
            yield from self.regroup(statement, module, items, placed, partial(_use, self.text(statement)))

    def _use_beside(self, node: Node, statement: str) -> Iterator[Replacement]:
        """Add a `use` to the file, unless the name is in an inner module, which would not see it."""
        if not enclosing(node, "mod_item"):
            yield from self.add_import(statement)

    def _path_start(self, name: Node) -> int:
        """Return where a path starts. In a macro's arguments its segments are only neighbours."""
        while (qualifier := self.qualifier(name)) is not None:
            name = qualifier
        return name.start_byte


def _use(like: str, module: str, items: list[str]) -> str:
    listed = items[0] if len(items) == 1 and not items[0].startswith("self") else f"{{{', '.join(items)}}}"
    return f"{like.partition('use')[0]}use {module}::{listed};"
