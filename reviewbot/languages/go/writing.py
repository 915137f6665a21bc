"""How Go writes an import."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from posixpath import dirname

from tree_sitter import Node

from reviewbot.languages.go.modules import GoModules
from reviewbot.languages.name_nodes import enclosing
from reviewbot.languages.writing import Move, Writer
from reviewbot.text import Replacement


class GoWriter(Writer):
    def __init__(self, modules: GoModules, path: str) -> None:
        super().__init__(modules.files, path)
        self._modules = modules

    def redirect(self, moves: Sequence[Move]) -> Iterator[Replacement]:
        """Requalify the uses, then import what they need and drop what they leave unused, which is an error."""
        uses: dict[Node, Move] = {}
        needed: dict[str, str] = {}
        emptied = []
        for move in moves:
            node, path = self.node(move.start), self._import_path(move.destination)
            if path is None:
                continue
            if not (spec := enclosing(node, "import_spec")):
                uses[node] = move
                continue
            emptied.append(spec)
            old = self._name(spec, move.origin)
            users = [user.next_named_sibling for user in self.variables(old)]
            is_renamed = self._package_name(move.destination) != old
            if not path or path in self._specs or (is_renamed and self._may_rename(spec, old, move)):
                uses |= {user: move._replace(name=self.text(user)) for user in users if user and user not in uses}
            else:
                needed[path] = f"{old} " if is_renamed or spec.child_by_field_name("name") else ""
        replaced = set()
        for node, move in uses.items():
            path, qualifier = self._import_path(move.destination) or "", self.qualifier(node)
            name = self._name(self._specs[path]) if path in self._specs else self._package_name(move.destination)
            if path and path not in self._specs:
                needed.setdefault(path, "")
            replaced.add(qualifier)
            yield Replacement((qualifier or node).start_byte, node.end_byte, f"{name}." * bool(path) + move.name)
        for spec in self._specs.values():
            if (
                spec not in emptied
                and (users_left := self.variables(self._name(spec)))
                and replaced.issuperset(users_left)
            ):
                emptied.append(spec)
        yield from self._update_imports(sorted(needed.items()), emptied)

    def _update_imports(self, needed: list[tuple[str, str]], emptied: list[Node]) -> Iterator[Replacement]:
        for path, alias in needed:
            line = f'{alias}"{path}"'
            kin = [spec for other, spec in self._specs.items() if other.split("/")[0] == path.split("/")[0]]
            kin = [
                spec for spec in kin or self._specs.values() if spec.parent and spec.parent.type == "import_spec_list"
            ]
            later = next((spec for spec in kin if self._path(spec) > path), None)
            beside = [*[spec for spec in kin if self._path(spec) < path][-1:], later]
            if reused := next((spec for spec in emptied if spec in beside or spec not in kin), None):
                emptied.remove(reused)
                yield self.replace(reused, line)
            elif later:
                yield self.line_before(later, line)
            else:
                yield from self.line_after(kin[-1], line) if kin else self.add_import(f"import {line}")
        for spec in emptied:
            yield from self.remove_lines(
                spec.parent if spec.parent and spec.parent.type == "import_declaration" else spec
            )

    @cached_property
    def _specs(self) -> dict[str, Node]:
        """Return the file's imports by their path."""
        declared = [
            child for node in self.root.children if node.type == "import_declaration" for child in node.children
        ]
        nodes = (spec for child in declared for spec in (child, *child.children) if spec.type == "import_spec")
        return {self._path(spec): spec for spec in nodes}

    def _path(self, spec: Node) -> str:
        return self.text(spec.child_by_field_name("path") or spec)[1:-1]

    def _name(self, spec: Node, origin: str = "") -> str:
        """Return the name that an import binds. `origin` is a file that its package had in the base."""
        if alias := spec.child_by_field_name("name"):
            return self.text(alias)
        facts = self._modules.earlier.facts(origin) if origin and self._modules.earlier else None
        return facts.package if facts else self._modules.resolve(self.path, self._path(spec)).name

    def _may_rename(self, spec: Node, old: str, move: Move) -> bool:
        is_free = self.only_imports(old) and not self.is_taken(self._package_name(move.destination))
        return is_free and not spec.child_by_field_name("name")

    def _package_name(self, path: str) -> str:
        facts = self.files.facts(path)
        return facts.package if facts else ""

    def _import_path(self, target: str) -> str | None:
        """Return "" for the file's own package, and None for one that it may not import."""
        if self._modules.shares_package(self.path, target):
            return ""
        owner, is_internal, _ = f"/{target}".rpartition("/internal/")
        path, own = self._modules.import_path(dirname(target)), self._modules.import_path(dirname(self.path))
        if (
            not path
            or self._package_name(target) == "main"
            or (is_internal and not f"/{self.path}".startswith(f"{owner}/"))
        ):
            return None
        texts = (self.files.read(file) or "" for file in self._modules.resolve(self.path, path).files)
        is_cycle = not self._package_name(self.path).endswith("_test") and any(f'"{own}"' in text for text in texts)
        return None if is_cycle else path
