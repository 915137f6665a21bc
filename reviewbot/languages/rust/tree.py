"""The module tree: which file each `mod name;` loads, and so which crate each file is in."""

import posixpath
import re

from reviewbot.facts import ModuleRef
from reviewbot.languages.language import Files
from reviewbot.languages.rust.cargo import Packages, join
from reviewbot.languages.rust.specifiers import Declaration

_ROOT_NAMES = ("lib.rs", "main.rs")
_WORD = re.compile(r"\w+")


class ModuleTree:
    def __init__(self, files: Files, packages: Packages) -> None:
        self._files = files
        self._packages = packages
        self._declarations: dict[str, list[Declaration]] = {}
        self._parents: dict[str, list[tuple[str, Declaration]]] = {}

    def ancestors(self, path: str) -> list[str]:
        """Return the file, the one that declares it, and so on. Of several that declare it, a library wins."""
        chain = [path]
        while (parents := self.parents(chain[-1])) and parents[0][0] not in chain:
            chain.append(parents[0][0])
        return chain

    def root(self, path: str) -> str | None:
        """Return the file that starts this one's crate. None for a file that no crate is seen to load."""
        top = self.ancestors(path)[-1]
        return top if self.is_root(top) else None

    def is_root(self, path: str) -> bool:
        package = self._packages.holding(path)
        if package is not None and package.name:
            return package.is_root(path)
        return posixpath.basename(path) in _ROOT_NAMES or (package is not None and package.is_root(path))

    def parents(self, path: str) -> list[tuple[str, Declaration]]:
        """Return each file that loads this one as a module, with its `mod` line."""
        if path not in self._parents:
            self._parents[path] = []  # Files may name each other in a ring.
            if posixpath.basename(path) not in _ROOT_NAMES or not self.is_root(path):
                usual = self._declaring(path, self._usual_parents(path))
                self._parents[path] = usual or self._declaring(path, self._mentioning(path))
        return self._parents[path]

    def target(self, parent: str, declaration: Declaration) -> str | None:
        """Return the file that a `mod` line loads."""
        return next((path for path in self.candidates(parent, declaration) if path in self._files.paths), None)

    def candidates(self, parent: str, declaration: Declaration) -> list[str]:
        if declaration.path and not declaration.folders:
            return [join(posixpath.dirname(parent), declaration.path)]
        folder = join(self._folder_of_children(parent), *declaration.folders)
        if declaration.path:
            return [join(folder, declaration.path)]
        return [join(folder, f"{declaration.name}.rs"), join(folder, declaration.name, "mod.rs")]

    def declarations(self, path: str) -> list[Declaration]:
        if path not in self._declarations:
            facts = self._files.facts(path) if path in self._files.paths else None
            values = (
                [facts.expressions[binding.value] for binding in facts.bindings if binding.value >= 0] if facts else []
            )
            parsed = [Declaration.parse(value.specifier) for value in values if type(value) is ModuleRef]
            self._declarations[path] = [declaration for declaration in parsed if declaration]
        return self._declarations[path]

    def _folder_of_children(self, path: str) -> str:
        """Return the folder of a file's modules: `a/` for `a.rs`, but its own for a root, `mod.rs` or `#[path]`."""
        folder, name = posixpath.split(path)
        if name == "mod.rs":
            return folder
        if parents := self.parents(path):
            return folder if parents[0][1].path else path.removesuffix(".rs")
        is_beside = self.is_root(path) or self._packages.holding(path) is None
        return folder if is_beside else path.removesuffix(".rs")

    def _declaring(self, path: str, candidates: list[str]) -> list[tuple[str, Declaration]]:
        name = module_name(path)
        return [
            (parent, declaration)
            for parent in candidates
            if parent != path
            for declaration in self.declarations(parent)
            if (declaration.path or declaration.name == name) and self.target(parent, declaration) == path
        ]

    def _usual_parents(self, path: str) -> list[str]:
        folder = posixpath.dirname(path.removesuffix("/mod.rs") if path != "mod.rs" else path)
        return [*(join(folder, name) for name in (*_ROOT_NAMES, "mod.rs")), f"{folder}.rs"]

    def _mentioning(self, path: str) -> list[str]:
        """Return the files whose text suggests that they load this one, nearest first."""
        name, file_name = module_name(path), posixpath.basename(path)
        # A pattern that starts with plain text is searched for many times faster than `\bmod|\bpath`.
        loads = [
            re.compile(rf"mod(?<!\wmod)\s+(?:r#)?{re.escape(name)}\s*;"),
            re.compile(rf'path(?<!\wpath)\s*=\s*r?#*"[^"]*{re.escape(file_name)}"'),
        ]
        words = _WORD.findall(name)
        with_mod = self._files.containing("mod")
        found = [
            other
            for other in (self._files.containing(words[-1]) if words else ())
            if other.endswith(".rs")
            and other in with_mod
            and any(load.search(self._files.read(other) or "") for load in loads)
        ]
        return sorted(found, key=lambda other: (-len(posixpath.commonprefix([other, path])), other))


def module_name(path: str) -> str:
    return posixpath.basename(path.removesuffix("/mod.rs")).removesuffix(".rs")
