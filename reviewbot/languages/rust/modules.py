"""How Rust files find each other: through `mod` lines within a crate, and through Cargo's manifests between crates."""

import posixpath
import re
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import tomli

from reviewbot.facts import Binder, ModuleRef, Space, Visibility
from reviewbot.languages.language import PRELUDE, Distribution, Files, Module, ModuleMap, Origin
from reviewbot.languages.manifest_syntax import syntax_error
from reviewbot.languages.records import Filled
from reviewbot.languages.rust import specifiers
from reviewbot.languages.rust.cargo import MANIFEST, Package, Packages
from reviewbot.languages.rust.specifiers import Declaration
from reviewbot.languages.rust.tree import ModuleTree, module_name

if TYPE_CHECKING:
    from reviewbot.languages.writing import Writer

_GLOBALS = Module("std::prelude", Origin.PRELUDE, (f"{PRELUDE}rust/globals.rs",))
_STD = Module("std", Origin.PRELUDE, (f"{PRELUDE}rust/std.rs",))
_STANDARD_CRATES = {
    "std": _STD,
    "core": _STD,
    "alloc": _STD,
    "proc_macro": Module("proc_macro", Origin.EXTERNAL),
    "test": Module("test", Origin.EXTERNAL),
}
_FOREIGN_MACROS = Module("macros of other crates", Origin.EXTERNAL)
_ONLY_READING = ("assert", "debug_assert", "dbg", "matches", "try", "vec", "write")
_CRATES_OF = "crates of "
"""With a file's path, the key of the module whose members are the crates that the file can name."""


class RustModules(ModuleMap):
    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self._projects = Filled(self._find_project)
        self._packages = Packages(files)
        self._tree = ModuleTree(files, self._packages)
        self._exporters: dict[str, Module] = {}
        self._macro_files: dict[str, tuple[str, ...]] = {}

    def resolve(self, importer: str, specifier: str) -> Module:
        if importer.startswith(PRELUDE):
            return self._crates_module(importer) if specifier == specifiers.ROOT else _GLOBALS
        if specifier == specifiers.SELF:
            return _file_module(importer)
        if specifier == specifiers.ROOT and not self._is_2015(importer):
            return self._crates_module(importer)
        if specifier in (specifiers.CRATE, specifiers.ROOT):
            root = self._tree.root(importer)
            return _file_module(root) if root else Module(specifiers.CRATE, Origin.EXTERNAL)
        if specifier.removeprefix(specifiers.MACRO_USE).startswith(specifiers.EXTERN):
            name = specifier.partition(specifiers.EXTERN)[2]
            return self._crate(importer, name) or Module(name, Origin.EXTERNAL)
        if declaration := Declaration.parse(specifier):
            if target := self._tree.target(importer, declaration):
                return _file_module(target)
            return Module(self._tree.candidates(importer, declaration)[0], Origin.MISSING)
        return self._above(importer, specifier.count(specifiers.SUPER))

    def surroundings(self, path: str, space: int) -> Sequence[Module]:
        if path.startswith(PRELUDE):
            return [self._crates_module(path), _GLOBALS]
        if space == Space.MACRO:
            return self._macro_modules(path)
        return [self._crates_module(path), _GLOBALS] if space & Space.TYPE else [_GLOBALS]

    def child(self, module: Module, name: str) -> Module | None:
        if module.key.startswith(_CRATES_OF):
            path = module.key.removeprefix(_CRATES_OF)
            return _STANDARD_CRATES.get(name) if path.startswith(PRELUDE) else self._crate_in_reach(path, name)
        if module is _FOREIGN_MACROS:
            return Module("std", Origin.EXTERNAL)
        if name in ("std", "core") and module.origin is Origin.REPOSITORY and self._is_2015(module.key):
            return _STD
        return None

    def offered(self, importer: str, specifier: str) -> Module | None:
        package = self._libraries.get(specifier.rpartition(specifiers.EXTERN)[2])
        return _file_module(package.library) if package else None

    @cached_property
    def _libraries(self) -> dict[str, Package]:
        packages = filter(None, map(self._packages.holding, self.paths_ending(MANIFEST)))
        return {package.crate_name: package for package in packages if package.library in self.files.paths}

    def leaving_import(self, module: Module, child: Module) -> tuple[str, str] | None:
        return (module.key.removeprefix(_CRATES_OF), child.key) if module.key.startswith(_CRATES_OF) else None

    def distribution(self, path: str) -> Distribution | None:
        package = self._packages.holding(path)
        if package and package.name and package.library in self.files.paths:
            return Distribution(package.name, package.crate_name)
        return None

    def required(self, importer: str, name: str) -> str | None:
        package = self._packages.holding(importer)
        return self._packages.requirement(package, name) if package else None

    def supplier(self, module: Module, space: int) -> Module | None:
        is_crate = (
            module.origin is Origin.REPOSITORY and module.files == (module.key,) and self._tree.is_root(module.key)
        )
        return self._exported_macros(module.key) if is_crate and space & Space.MACRO else None

    def importers(self, path: str) -> Collection[str]:
        words = {module_name(path), *(declaration.name for _, declaration in self._tree.parents(path))}
        if self._tree.is_root(path):
            package = self._packages.holding(path)
            words |= {"crate", package.crate_name} if package and package.crate_name else {"crate"}
        found = {other for word in words for other in self.files.containing(word)}
        below = posixpath.dirname(path)
        found.update(other for other in self.files.containing("super") if other.startswith(below))
        return {path, *(other for other in found if other.endswith(".rs"))}

    def writer(self, path: str) -> "Writer":
        from reviewbot.languages.rust.writing import RustWriter

        return RustWriter(self, path)

    def project(self, path: str) -> str:
        return self._projects[path]

    def _find_project(self, path: str) -> str:
        """Return the library, or else the package, whose programs and tests often load the same files."""
        root = self._tree.root(path)
        package = self._packages.holding(root or path)
        if package is None:
            return ""
        return (
            package.library
            if root in (None, package.library) and self._has_separate_library(package)
            else package.folder
        )

    def _has_separate_library(self, package: Package) -> bool:
        """Return whether the package has a library from which no program of its own takes files."""
        library, *others = package.roots
        loaded = [
            self._tree.target(root, declaration) for root in others for declaration in self._tree.declarations(root)
        ]
        return library in self.files.paths and all(self._tree.root(path) != library for path in loaded if path)

    def may_have(self, importer: str, module: Module, name: str) -> bool:
        """Return whether an attribute is given the name alone, and so may define it."""
        pattern = re.compile(rf"#\[(?!derive|cfg)[\w:]+\({re.escape(name)}\)\]")
        return any(pattern.search(self.files.read(path) or "") for path in module.files)

    def is_stray(self, path: str) -> bool:
        return not self._tree.is_root(path) and not self._tree.parents(path)

    def may_be_supplied(self, path: str, name: str) -> bool:
        """Return whether a name comes first, or heads a block, in a macro that stands as a statement."""
        first = rf"[({{]\s*{re.escape(name)}\s*[,:=)]"
        heading = rf"\{{\s*(?:\w+\s*\{{[^{{}}]*\}}\s*)*{re.escape(name)}\s*\{{"
        pattern = rf"(?m)^[ \t]*(?:\w+::)*(\w+)!\s*(?:{first}|{heading})"
        macros = re.findall(pattern, self.files.read(path) or "")
        return any(not macro.startswith(_ONLY_READING) for macro in macros)

    def shares_package(self, user: str, definer: str) -> bool:
        """Return whether `user` is in the module of `definer` or below it, where private items are seen."""
        seen, pending = set(), [user]
        while pending:
            path = pending.pop()
            parents = self._tree.parents(path)
            if path == definer or not (parents or self._tree.is_root(path)):
                return True
            seen.add(path)
            pending += [parent for parent, _ in parents if parent not in seen]
        return False

    def configures(self, path: str) -> bool:
        return posixpath.basename(path) == MANIFEST

    def manifest_error(self, path: str) -> str:
        return syntax_error(self.files.read(path), tomli.loads)

    def path_from(self, user: str, target: str) -> list[str]:
        """Return the segments by which one file names another's module, as far as those are visible to it."""
        root, package = self._tree.root(target), self._packages.holding(target)
        is_own = root == self._tree.root(user)
        if not root or not package:
            return []
        segments = [specifiers.CRATE if is_own else package.crate_name]
        for path in reversed(self._tree.ancestors(target)[:-1]):
            parent, declaration = self._tree.parents(path)[0]
            facts = self.files.facts(parent)
            bindings = [bound for bound in (facts.bindings if facts else ()) if bound.name == declaration.name]
            reach = max(
                (bound.visibility for bound in bindings if bound.space == Space.TYPE), default=Visibility.PUBLIC
            )
            is_near = is_own and (reach is Visibility.PROJECT or self.shares_package(user, parent))
            if reach is not Visibility.PUBLIC and not is_near:
                break
            segments += [*declaration.folders, declaration.name]
        return segments

    def _above(self, path: str, steps: int) -> Module:
        for _ in range(steps):
            parents = self._tree.parents(path)
            if not parents:
                return Module(specifiers.SUPER, Origin.EXTERNAL)
            path, declaration = parents[0]
            steps -= 1 + len(declaration.folders)
            if steps <= 0:
                break
        # A step that ends in an inline module ends in something that is no file.
        return _file_module(path) if steps == 0 else Module(specifiers.SUPER, Origin.EXTERNAL)

    # ---- Other crates

    def _is_2015(self, path: str) -> bool:
        package = self._packages.holding(path)
        return package is not None and package.is_2015

    def _crates_module(self, path: str) -> Module:
        return Module(_CRATES_OF + path, Origin.REPOSITORY, name=path)

    def _crate_in_reach(self, path: str, name: str) -> Module | None:
        if not name.islower():
            return None
        if crate := self._crate(path, name):
            return crate
        root = self._tree.root(path)
        if root and (specifier := self._extern_crates(root).get(name)):
            return self.resolve(root, specifier)
        package = self._packages.holding(root or path)
        is_absent = package and package.name and not self._packages.may_be_library(package, name)
        return None if is_absent else Module(name, Origin.EXTERNAL)

    def _crate(self, path: str, name: str) -> Module | None:
        package = self._packages.holding(self._tree.root(path) or path)
        crates = self._packages.crates(package) if package else {}
        if name not in crates:
            return _STANDARD_CRATES.get(name)
        found = crates[name]
        if found is None or found.library not in self.files.paths:
            return Module(name, Origin.EXTERNAL)
        return _file_module(found.library)

    def _extern_crates(self, root: str) -> dict[str, str]:
        """Return the root's `extern crate a as b` names, which every module sees."""
        facts = self.files.facts(root)
        return {
            binding.name: value.specifier
            for binding in (facts.bindings if facts else ())
            if facts and binding.binder is Binder.IMPORT and binding.scope == 0 and binding.value >= 0
            if type(value := facts.expressions[binding.value]) is ModuleRef and not Declaration.parse(value.specifier)
        }

    # ---- Macros

    def _macro_modules(self, path: str) -> list[Module]:
        modules = [_file_module(source) for source in self._macro_sources(path)]
        root = self._tree.root(path)
        if root is None:
            return [*modules, _GLOBALS, _FOREIGN_MACROS]
        is_closed = True
        for specifier in self._extern_crates(root).values():
            if specifier.startswith(specifiers.MACRO_USE):
                is_closed = False
                modules += [self._exported_macros(library) for library in self.resolve(root, specifier).files]
        return [*modules, self._exported_macros(root), _GLOBALS, *(() if is_closed else (_FOREIGN_MACROS,))]

    def _exported_macros(self, root: str) -> Module:
        """Return the files with a `#[macro_export]`, which puts a macro at its crate's root."""
        if root not in self._exporters:
            folder = posixpath.dirname(root)
            near = [path for path in self.files.containing("macro_export") if path.startswith(folder)]
            # A file that tests share is a root of its own too.
            loaded = {self._tree.target(root, declaration) for declaration in self._tree.declarations(root)}
            own = (path for path in near if path in loaded or (path.endswith(".rs") and self._tree.root(path) == root))
            paths = sorted(own)
            self._exporters[root] = Module(f"macros of {root}", Origin.REPOSITORY, tuple(paths))
        return self._exporters[root]

    def _macro_sources(self, path: str) -> list[str]:
        """Return the files whose macros need no import: those above, and their `#[macro_use]` modules."""
        sources = [source for ancestor in self._tree.ancestors(path) for source in self._macros_through(ancestor)]
        return [source for source in dict.fromkeys(sources) if source != path]

    def _macros_through(self, path: str) -> tuple[str, ...]:
        if path not in self._macro_files:
            self._macro_files[path] = ()
            used = [declaration for declaration in self._tree.declarations(path) if declaration.macro_use]
            targets = [target for declaration in used if (target := self._tree.target(path, declaration))]
            self._macro_files[path] = (path, *(source for target in targets for source in self._macros_through(target)))
        return self._macro_files[path]


def _file_module(path: str) -> Module:
    return Module(path, Origin.REPOSITORY, (path,))
