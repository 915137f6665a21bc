"""How Python writes an import."""

import re
from collections.abc import Iterator, Sequence
from posixpath import dirname, relpath

from tree_sitter import Node

from reviewbot.languages.name_nodes import enclosing
from reviewbot.languages.python.modules import PythonModules
from reviewbot.languages.writing import Move, Writer
from reviewbot.text import Replacement

_TOP_LEVEL_IMPORT = re.compile(r"^(?:from|import) +([\w.]+)", re.MULTILINE)
_STATEMENTS = ("import_statement", "import_from_statement")


class PythonWriter(Writer):
    def __init__(self, modules: PythonModules, path: str) -> None:
        super().__init__(modules.files, path)
        self._modules = modules

    def redirect(self, moves: Sequence[Move]) -> Iterator[Replacement]:
        by_statement: dict[Node, list[Move]] = {}
        for move in moves:
            node = self.node(move.start)
            if move.outer or self._closes_a_cycle(node, move):
                continue
            if statement := enclosing(node, "import_from_statement"):
                by_statement.setdefault(statement, []).append(move)
            elif enclosing(node, "import_statement"):
                yield from self._plain_import(node, move)
            elif qualifier := self.qualifier(node):
                yield from self._qualified(qualifier, node, move)
            elif dotted := self._dotted("", move):
                yield self.replace(node, move.name)
                yield from self.add_import(f"from {dotted} import {move.name}")
        for statement, own in by_statement.items():
            yield from self._from_import(statement, own)

    def relisted(self, old: str, new: str) -> Iterator[Replacement]:
        for start, node in self.occurrences(old):
            statement = enclosing(node, "assignment", "augmented_assignment", "call")
            if statement and self.text(node) == old and self.text(statement).startswith("__all__"):
                yield Replacement(start, node.end_byte, new)

    def _from_import(self, statement: Node, moves: list[Move]) -> Iterator[Replacement]:
        module, items = statement.child_by_field_name("module_name"), statement.children_by_field_name("name")
        if not module:
            return
        placed = {}
        for move in moves:
            item = next((item for item in items if item.start_byte == move.start), None)
            old = self.text(self.node(move.start))
            written = self.text(module)
            if item and not move.name:
                written += old if written.endswith(".") else f".{old}"
            if not (dotted := self._dotted(written, move)):
                continue
            if not item:
                yield self.replace(module, dotted)
                continue
            name, rest = move.name, self.text(item)[len(old) :]
            if not name:
                dotted, name = _parent_and_name(dotted)
                if name != old and not rest:
                    uses = self.rebind(old, name)
                    rest = f" as {old}" if uses is None else ""
                    yield from uses or ()
            if move.destination == self.path and not rest:
                placed[item] = "", ""
            elif dotted:
                placed[item] = dotted, name + (f" as {name}" if rest.split() == ["as", old] and move.name else rest)
        yield from self.regroup(statement, module, items, placed, _from_statement)

    def _plain_import(self, node: Node, move: Move) -> Iterator[Replacement]:
        path = enclosing(node, "dotted_name")
        if not path or not (dotted := self._dotted(old := self.text(path), move)):
            return
        head, new_head = old.partition(".")[0], dotted.partition(".")[0]
        if not (path.parent and path.parent.type == "aliased_import"):
            if not self.only_imports(head) or not self.only_imports(new_head):
                return
            for use in self.variables(head):
                while self.text(use) != old and use.parent and use.parent.type == "attribute":
                    use = use.parent
                if self.text(use) == old:
                    yield self.replace(use, dotted)
        yield self.replace(path, dotted)

    def _qualified(self, qualifier: Node, name: Node, move: Move) -> Iterator[Replacement]:
        """Import the new module in the way that the old one is."""
        head = self.text(qualifier).partition(".")[0]
        statement = next(filter(None, (enclosing(node, *_STATEMENTS) for _, node in self.occurrences(head))), None)
        if not statement or not move.name:
            return
        package = statement.child_by_field_name("module_name")
        is_relative = package is not None and self.text(package).startswith(".")
        if not (dotted := self._dotted("." if is_relative else "", move)):
            return
        parent, last = _parent_and_name(dotted)
        spelled, added = (last, f"from {parent} import {last}") if package and parent else (dotted, f"import {dotted}")
        yield Replacement(qualifier.start_byte, name.end_byte, f"{spelled}.{move.name}")
        is_imported = re.search(rf"(?m)^{added}$", self.source.decode()) if "." in spelled else self.is_taken(spelled)
        if not is_imported:
            yield from self.line_after(statement, added)

    def _dotted(self, written: str, move: Move) -> str:
        """Return the destination's name, relative if `written` is and they share a package. Empty if it has none."""
        stem, folder = _stem(move.destination), dirname(self.path)
        parts, candidates = stem.split("/"), []
        if written.startswith("."):
            steps = relpath(stem or ".", folder or ".").split("/")
            ups = steps.count("..")
            shared = "/".join(folder.split("/")[: -ups or None])
            if ups < len(written) - len(written.lstrip(".")) or (shared and self._modules.tree.is_package(shared)):
                candidates.append("." * (ups + 1) + ".".join(step for step in steps[ups:] if step != "."))
        old_root = f"/{_stem(move.origin)}".removesuffix("/" + written.replace(".", "/")).count("/")
        packages = [at for at in range(len(parts)) if self._modules.tree.is_package("/".join(parts[: at + 1]))]
        starts = [old_root, *packages[:1], *range(parts[0] == "src", len(parts))]
        candidates += [".".join(parts[start:]) for start in starts if all(map(str.isidentifier, parts[start:]))]
        resolved = ((name, self._modules.resolve(self.path, name)) for name in candidates if name)
        return next((name for name, module in resolved if stem in map(_stem, module.files)), "")

    def _closes_a_cycle(self, node: Node, move: Move) -> bool:
        """Return whether the destination imports this file as it loads, and this file would do the same."""
        statement = enclosing(node, *_STATEMENTS)
        if (statement and statement.parent != self.root) or _stem(self.path) == dirname(self.path):
            return False
        specifiers = _TOP_LEVEL_IMPORT.findall(self.files.read(move.destination) or "")
        return any(self.path in self._modules.resolve(move.destination, name).files for name in specifiers)


def _stem(path: str) -> str:
    return f"/{path.rpartition('.')[0]}".removesuffix("/__init__")[1:]


def _parent_and_name(dotted: str) -> tuple[str, str]:
    parent, dot, name = dotted.rpartition(".")
    return parent if parent.strip(".") else parent + dot, name


def _from_statement(module: str, items: list[str]) -> str:
    return f"from {module} import {', '.join(items)}"
