"""Which file an import means, and where pytest looks for fixtures."""

import re
import sys
import tomllib
from collections.abc import Collection, Sequence
from configparser import ConfigParser
from functools import cache, cached_property
from pathlib import Path
from posixpath import basename, dirname, join
from types import ModuleType

from reviewbot.facts import Space
from reviewbot.languages.language import PRELUDE, Files, Module, ModuleMap, Origin
from reviewbot.languages.manifest_syntax import syntax_error
from reviewbot.languages.python.projects import CONFIG_FILES, SourceTree, ancestors

PRELUDE_FOLDER = Path(__file__).parent / "prelude"
_PRELUDE = f"{PRELUDE}python/"
_STUBS_OF = {"typing_extensions": "typing", "collections.abc": "typing", "mock": "unittest.mock"}
_MODULE_ATTRIBUTES = frozenset({*vars(ModuleType("")), "__file__", "__path__", "__dict__", "__annotations__"})
_PLUGIN_LIST = re.compile(r"^pytest_plugins\b[^=\n]*=\s*(\[[^\]]*\]|\([^)]*\)|.*)", re.MULTILINE)
_SUPPLIES_MODULES = re.compile(r"sys\.modules(?:\[.*\]\s*=[^=]|\.update|\.setdefault)|__path__\s*=|sys\.meta_path")
_QUOTED_MODULE = re.compile(r"""["']([\w.]+)["']""")


def is_test_file(path: str) -> bool:
    *folders, name = path.split("/")
    if name.startswith("test_") or name.endswith(("_test.py", "_tests.py")) or name in ("conftest.py", "tests.py"):
        return True
    return "tests" in folders or folders[:1] in (["test"], ["testing"])


class PythonModules(ModuleMap):
    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self._resolved: dict[tuple[str, str], Module] = {}
        self._providers: dict[str, list[Module]] = {}

    @cached_property
    def _tree(self) -> SourceTree:
        return SourceTree(self.files)

    @cached_property
    def _earlier_tree(self) -> SourceTree | None:
        return SourceTree(self.earlier) if self.earlier else None

    @cached_property
    def _removed_names(self) -> set[str]:
        removed = [path for path in self.earlier.paths if path not in self.files.paths] if self.earlier else []
        return {name for path in removed if path.endswith(".py") for name in path[:-3].split("/")}

    def resolve(self, importer: str, specifier: str) -> Module:
        if importer.startswith(PRELUDE):
            return _outside(specifier)
        key = dirname(importer), specifier
        if (module := self._resolved.get(key)) is None:
            find = self._relative if specifier.startswith(".") else self._absolute
            module = self._resolved[key] = find(*key)
        return module

    def child(self, module: Module, name: str) -> Module | None:
        if module.origin is not Origin.REPOSITORY:
            inner = _outside(f"{module.key}.{name}")
            return inner if inner.origin is Origin.PRELUDE else None
        if name in _MODULE_ATTRIBUTES:
            return Module(name, Origin.EXTERNAL)
        if not module.key.endswith("/"):
            return None
        stem = join(module.key.rstrip("/"), name)
        found = self._at(stem) or self._in_other_portion(stem)
        if found is None and self._tree.may_be_built(stem):
            return Module(stem, Origin.EXTERNAL)
        return found

    def has_submodule(self, path: str, name: str) -> bool:
        return basename(path).startswith("__init__.") and self.child(self.resolve(path, "."), name) is not None

    def surroundings(self, path: str, space: int) -> Sequence[Module]:
        if space != Space.INJECTED or path.startswith(PRELUDE):
            return (_outside("builtins"),)
        folder = dirname(path)
        if folder not in self._providers:
            self._providers[folder] = self._fixture_providers(folder)
        return [module for module in self._providers[folder] if path not in module.files]

    def importers(self, path: str) -> Collection[str]:
        folder, stem = dirname(path), basename(path).partition(".")[0]
        if stem != "__init__":
            holders = self.files.containing(stem)
            return self._within_reach(holders, folder, stem) if self._tree.is_package(folder) and folder else holders
        below = [source for source in self.files.sources if source.startswith(f"{folder}/" if folder else "")]
        return {*below, *(self.files.containing(basename(folder)) if folder else ())}

    def project(self, path: str) -> str:
        return next((folder for folder in ancestors(dirname(path)) if folder in self._tree.projects), "")

    def configures(self, path: str) -> bool:
        return basename(path) in CONFIG_FILES

    def manifest_error(self, path: str) -> str:
        parse = tomllib.loads if path.endswith(".toml") else ConfigParser(interpolation=None, strict=False).read_string
        return "" if path.endswith(".py") else syntax_error(self.files.read(path), parse)

    # ---- Imports

    def _within_reach(self, paths: Collection[str], package: str, module: str) -> set[str]:
        """Return the files that can name a package's module: from inside it, by the package's name, or as a root's."""
        naming = self.files.containing(basename(package))
        return {
            path
            for path in paths
            if path in naming
            or path.startswith(f"{package}/")
            or package in self._tree.roots_offering(module, dirname(path))
        }

    def _relative(self, folder: str, specifier: str) -> Module:
        dotted = specifier.lstrip(".")
        for _ in range(len(specifier) - len(dotted) - 1):
            if not folder:
                return Module(specifier, Origin.EXTERNAL)
            folder = dirname(folder)
        if not dotted:
            return self._package(folder)
        stem = join(folder, dotted.replace(".", "/"))
        return self._at(stem) or self._in_other_portion(stem) or self._absent(folder, dotted, specifier)

    def _absolute(self, folder: str, specifier: str) -> Module:
        top = specifier.partition(".")[0]
        roots = self._tree.roots_offering(top, folder)
        if top in sys.stdlib_module_names:
            # Only a script's own folder comes before the standard library, and a stub is too useful to lose to that.
            is_shadowed = self._tree.holds_scripts(folder) and _outside(top).origin is not Origin.PRELUDE
            roots = [root for root in roots if is_shadowed and root == folder and self._tree.file(join(root, top))]
        for root in roots:
            if module := self._at(join(root, specifier.replace(".", "/"))):
                return module
        if roots:
            return self._absent(roots[0], specifier, specifier)
        return Module(specifier, Origin.MISSING) if self._has_vanished(top, folder) else _outside(specifier)

    def _has_vanished(self, name: str, folder: str) -> bool:
        """A top-level module that is nowhere is a dependency, unless the repository held it and none replaces it."""
        if name not in self._removed_names or name in sys.stdlib_module_names or self._earlier_tree is None:
            return False
        roots = self._earlier_tree.roots_offering(name, folder)
        return bool(roots) and not (self._tree.may_be_built(join(roots[0], name)) or self._tree.may_supply(name))

    def _at(self, stem: str) -> Module | None:
        """The module at a path without its suffix. A package wins over a file, and a file over a bare folder."""
        if self._tree.is_package(stem):
            return self._package(stem)
        if path := self._tree.file(stem):
            return Module(path, Origin.REPOSITORY, (path,))
        return self._package(stem) if stem in self._tree.folders else None

    def _package(self, folder: str) -> Module:
        path = self._tree.file(join(folder, "__init__"))
        return Module(f"{folder}/", Origin.REPOSITORY, (path,) if path else ())

    def _in_other_portion(self, stem: str) -> Module | None:
        """Several projects may each hold a part of one namespace package."""
        return next(filter(None, map(self._at, self._tree.other_portions(stem))), None)

    def _absent(self, root: str, dotted: str, specifier: str) -> Module:
        """A module that has no file is missing, unless a build step or its parent's code may supply it."""
        stem, parent = root, self._package(root)
        for name in dotted.split("."):
            stem = join(stem, name)
            if (module := self._at(stem)) is None:
                break
            parent = module
        is_supplied = any(_SUPPLIES_MODULES.search(self.files.read(path) or "") for path in parent.files)
        # Other distributions may add to a namespace package.
        is_supplied = is_supplied or (not parent.files and self._tree.depends_on(stem.removeprefix(root)))
        return Module(specifier, Origin.EXTERNAL if is_supplied or self._tree.may_be_built(stem) else Origin.MISSING)

    # ---- Fixtures

    def _fixture_providers(self, folder: str) -> list[Module]:
        """The `conftest.py` files from a folder upward, the plugins that they and the project name, and pytest's."""
        paths = [path for above in ancestors(folder) if (path := join(above, "conftest.py")) in self.files.paths]
        plugins = [self._absolute(folder, name) for name in self._tree.pytest_plugins(folder)]
        paths += [path for plugin in plugins if plugin.origin is Origin.REPOSITORY for path in plugin.files]
        for path in paths:  # It grows, since a plugin may name further plugins.
            for listed in _PLUGIN_LIST.findall(self.files.read(path) or ""):
                for name in _QUOTED_MODULE.findall(listed):
                    plugins.append(plugin := self.resolve(path, name))
                    if plugin.origin is Origin.REPOSITORY:
                        paths += [file for file in plugin.files if file not in paths]
        if (own := self._absolute(folder, "_pytest")).origin is Origin.REPOSITORY:
            paths += sorted(path for path in self.files.containing("fixture") if path.startswith(own.key))
        unseen = [_outside("_any_fixture")] if any(plugin.origin is not Origin.REPOSITORY for plugin in plugins) else []
        return [*(Module(path, Origin.REPOSITORY, (path,)) for path in paths), _outside("_fixtures"), *unseen]


@cache
def _stubs() -> frozenset[str]:
    return frozenset(path.stem for path in PRELUDE_FOLDER.glob("*.pyi"))


def _outside(name: str) -> Module:
    stub = _STUBS_OF.get(name, name)
    return (
        Module(name, Origin.PRELUDE, (f"{_PRELUDE}{stub}.pyi",)) if stub in _stubs() else Module(name, Origin.EXTERNAL)
    )
