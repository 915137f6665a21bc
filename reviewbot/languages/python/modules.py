"""Which file an import means."""

import re
import sys
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from configparser import ConfigParser
from functools import cache, cached_property
from itertools import takewhile
from pathlib import Path
from posixpath import basename, dirname, join, split
from types import ModuleType
from typing import TYPE_CHECKING

import tomli

from reviewbot.facts import Space
from reviewbot.languages.language import PRELUDE, Distribution, Files, Module, ModuleMap, Origin
from reviewbot.languages.manifest_syntax import syntax_error
from reviewbot.languages.python.projects import PROJECT_FILES, SourceTree
from reviewbot.languages.python.written_imports import Import, imports_by_last_name, written_imports
from reviewbot.paths import folders_from

if TYPE_CHECKING:
    from reviewbot.languages.writing import Writer

PRELUDE_FOLDER = Path(__file__).parent / "prelude"
_PRELUDE = f"{PRELUDE}python/"
_STUBS_OF = {"typing_extensions": "typing", "collections.abc": "typing"}
_MODULE_ATTRIBUTES = frozenset({*vars(ModuleType("")), "__file__", "__path__", "__dict__", "__annotations__"})
_INSTALLED_BY_GETTEXT = ("_", "ngettext", "pgettext", "npgettext")
_PREPENDS_TO_PATH = re.compile(r"sys\.path(?:\.insert\(|(?:\[.*\])? *= )")
_SUPPLIES_MODULES = re.compile(r"sys\.modules(?:\[.*\]\s*=[^=]|\.update|\.setdefault)|__path__\s*=|sys\.meta_path")


def is_test_file(path: str) -> bool:
    *folders, name = path.split("/")
    if name.startswith("test_") or name.endswith(("_test.py", "_tests.py")) or name in ("conftest.py", "tests.py"):
        return True
    if any(
        folder in ("tests", "unittests") or folder.startswith("tests_") or folder.endswith("_tests")
        for folder in folders
    ):
        return True
    return folders[:1] in (["test"], ["testing"])


class PythonModules(ModuleMap):
    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self._resolved: dict[tuple[str, str], Module] = {}
        self._imports = cache(lambda user: imports_by_last_name(files.read(user) or ""))
        self._providers: dict[str, list[Module]] = {}

    @cached_property
    def tree(self) -> SourceTree:
        return SourceTree(self.files, self.frameworks)

    @cached_property
    def _earlier_tree(self) -> SourceTree | None:
        return SourceTree(self.earlier, self.frameworks) if self.earlier else None

    @cached_property
    def _removed_names(self) -> set[str]:
        removed = [path for path in self.earlier.paths if path not in self.files.paths] if self.earlier else []
        return {name for path in removed if path.endswith(".py") for name in path[:-3].split("/")}

    def resolve(self, importer: str, specifier: str) -> Module:
        if importer.startswith(PRELUDE):
            made = (framework.module(self.files, specifier) for framework in self.frameworks)
            return next(filter(None, made), None) or self.outside(specifier)
        key = dirname(importer), specifier
        if (module := self._resolved.get(key)) is None:
            find = self._relative if specifier.startswith(".") else self.absolute
            module = self._resolved[key] = find(*key)
        return module

    def offered(self, importer: str, specifier: str) -> Module | None:
        top = specifier.partition(".")[0]
        if not top or top in sys.stdlib_module_names:
            return None
        if not self.tree.installs(top):
            was_installed = self._earlier_tree is not None and self._earlier_tree.installs(top)
            return Module(specifier, Origin.MISSING) if was_installed and self._was_removed(top, "") else None
        module = self.absolute("", specifier)
        # Other distributions may add to a namespace package.
        parent = self.absolute("", specifier.rpartition(".")[0] or top)
        is_shared = not self.absolute("", top).files and not parent.files
        return None if module.origin is Origin.MISSING and is_shared else module

    def distribution(self, path: str) -> Distribution | None:
        found = self.tree.installed_as(path)
        return Distribution(self.tree.project_name(found[0]), found[1]) if found else None

    def required(self, importer: str, name: str) -> str | None:
        return self.tree.requirement(name)

    def child(self, module: Module, name: str) -> Module | None:
        if module.origin is not Origin.REPOSITORY:
            inner = self.outside(f"{module.key}.{name}")
            return inner if inner.origin is Origin.PRELUDE else None
        if name in _MODULE_ATTRIBUTES:
            return Module(name, Origin.EXTERNAL)
        if not module.key.endswith("/"):
            return None
        stem = join(module.key.rstrip("/"), name)
        found = self._at(stem) or self._in_other_portion(stem)
        if found is None and (self.tree.may_be_built(stem) or self.files.leads_outside(stem, [name])):
            return Module(stem, Origin.EXTERNAL)
        return found

    def may_have(self, importer: str, module: Module, name: str) -> bool:
        is_package = module.key.endswith("/")
        if importer in module.files and not is_package:
            return True  # A file that imports its own name means an installed package.
        return not self._is_certain(dirname(importer), module) or (is_package and self.files.may_supply([name]))

    def may_be_shadowed(self, importer: str, path: str) -> bool:
        """Return whether the importer prepends to `sys.path`, and names a folder that has a module of the same name."""
        text = self.files.read(importer) or ""
        if not _PREPENDS_TO_PATH.search(text):
            return False
        written = (name for specifier, names in written_imports(text) for name in ([specifier] if specifier else names))
        stems = {name.replace(".", "/") for name in written if path in self.resolve(importer, name).files}
        words = {*re.findall(r"[\w-]+", text)}
        folders = (folder for folder in self.tree.folders if basename(folder) in words)
        twins = (self._at(join(folder, stem)) for folder in folders for stem in stems)
        return any(twin and twin.files and path not in twin.files for twin in twins)

    def is_stub(self, path: str) -> bool:
        return path.endswith(".pyi") and not path.startswith(PRELUDE)

    def may_be_fragment(self, path: str) -> bool:
        return self.tree.holds_scripts(dirname(path)) and not is_test_file(path)

    def may_be_supplied(self, path: str, name: str) -> bool:
        """Return whether some code adds a name to the built-ins, itself or through `gettext`, or IPython does."""
        if name == "get_ipython":
            return True
        word = re.escape(name)
        adding = rf"""builtins(?:\.{word}|\.__dict__\[["']{word}["']\]) *=[^=]|setattr\(\W*builtins\W+{word}["']"""
        library, pattern = ("gettext", r"\.install\(") if name in _INSTALLED_BY_GETTEXT else ("builtins", adding)
        return any(re.search(pattern, self.files.read(user) or "") for user in self.files.containing(library))

    def has_submodule(self, path: str, name: str) -> bool:
        return basename(path).startswith("__init__.") and self.child(self.resolve(path, "."), name) is not None

    def surroundings(self, path: str, space: int) -> Sequence[Module]:
        if space != Space.INJECTED or path.startswith(PRELUDE):
            return (self.outside("builtins"),)
        folder = dirname(path)
        if folder not in self._providers:
            self._providers[folder] = [
                module for framework in self.frameworks for module in framework.providers(self, folder)
            ]
        return [module for module in self._providers[folder] if path not in module.files]

    def importers(self, path: str) -> Collection[str]:
        """Return the files that can name a module: from inside its package, by the package's name, or as a root's."""
        folder, stem = dirname(path), basename(path).partition(".")[0]
        if stem != "__init__" and (not folder or not self.tree.is_package(folder) or self.tree.is_root(folder)):
            return self.files.containing(stem)
        naming = self.files.containing(basename(folder)) if folder else self.files.sources
        sources = self._sorted_sources
        inside = sources[bisect_left(sources, f"{folder}/") : bisect_left(sources, f"{folder}0")]
        if stem == "__init__":
            return {*naming, *inside}
        holders = self.files.containing(stem)
        if len(holders) < len(naming) + len(inside):
            return [user for user in holders if user in naming or user.startswith(f"{folder}/")]
        return sorted(user for user in {*naming, *inside} if user in holders)

    def may_import(self, user: str, path: str) -> bool:
        """Return whether a file imports a module, or names it in a dotted path in its code or in a string."""
        folder, stem = _place_of_module(path)
        key = f"{join(folder, stem)}/" if basename(path).startswith("__init__.") else path
        if not folder or self.tree.is_root(folder) or any(self._imports_of(user, key)):
            return True
        text = self.files.read(user) or ""
        if not _holds_name(text, f".{stem}"):
            return False
        packages = list(takewhile(lambda above: above and not self.tree.is_root(above), folders_from(folder)))
        dotted = ".".join([*map(basename, reversed(packages[:2])), stem])
        is_relative = user.startswith(f"{folder}/") and "import_module" in text
        return _holds_name(text, dotted) or is_relative or any(self._holds(user, f"{package}/") for package in packages)

    def may_hold_module(self, user: str, path: str) -> bool:
        folder, stem = _place_of_module(path)
        return any(self._holds(user, key) for key in (path, f"{join(folder, stem)}/", f"{folder}/"))

    def _holds(self, user: str, key: str) -> bool:
        return any(written.is_held for written in self._imports_of(user, key))

    def _imports_of(self, user: str, key: str) -> Iterator[Import]:
        """Yield a file's imports of the module with this key. Only those that end in its name are resolved."""
        imports, name = self._imports(user), basename(key.rstrip("/")).partition(".")[0]
        for written in (*imports.get(name, ()), *imports.get("", ())):
            module: Module | None = self.resolve(user, written.specifier)
            if module and written.name:
                is_package = module.origin is Origin.REPOSITORY and module.key.endswith("/")
                module = self._at(module.key + written.name) if is_package else None
            if module and module.key == key:
                yield written

    @cached_property
    def _sorted_sources(self) -> list[str]:
        return sorted(self.files.sources)

    def writer(self, path: str) -> "Writer":
        from reviewbot.languages.python.writing import PythonWriter

        return PythonWriter(self, path)

    def extenders(self, path: str) -> Collection[str]:
        return {found for framework in self.frameworks for found in framework.extenders(self.files)}

    def project(self, path: str) -> str:
        return next((folder for folder in folders_from(dirname(path)) if folder in self.tree.projects), "")

    def configures(self, path: str) -> bool:
        return path.rpartition("/")[2] in self._config_files

    def layout(self, manifest: str) -> Sequence[str]:
        return self.tree.source_roots(dirname(manifest))

    @cached_property
    def _config_files(self) -> set[str]:
        return {*PROJECT_FILES, *(name for framework in self.frameworks for name in framework.config_files)}

    def manifest_error(self, path: str) -> str:
        parse = tomli.loads if path.endswith(".toml") else ConfigParser(interpolation=None, strict=False).read_string
        return "" if path.endswith(".py") else syntax_error(self.files.read(path), parse)

    def outside(self, name: str) -> Module:
        """Return a module from outside the repository, with its stub if the prelude has one."""
        stub = f"{_STUBS_OF.get(name, name)}.pyi"
        if stub in _stubs() or any(stub in framework.stubs for framework in self.frameworks):
            return Module(name, Origin.PRELUDE, (_PRELUDE + stub,))
        return Module(name, Origin.EXTERNAL)

    # ---- Imports

    def _relative(self, folder: str, specifier: str) -> Module:
        dotted = specifier.lstrip(".")
        for _ in range(len(specifier) - len(dotted) - 1):
            if not folder:
                return Module(specifier, Origin.EXTERNAL)
            folder = dirname(folder)
        if not dotted:
            return self._package(folder)
        stem = join(folder, dotted.replace(".", "/"))
        return self._at(stem) or self._in_other_portion(stem) or self._absent(folder, folder, dotted, specifier)

    def absolute(self, folder: str, specifier: str) -> Module:
        top = specifier.partition(".")[0]
        roots = self.tree.roots_containing(top, folder)
        if top in sys.stdlib_module_names:
            # Only a script's own folder comes before the standard library, and a stub is too useful to lose to that.
            is_shadowed = self.tree.holds_scripts(folder) and self.outside(top).origin is not Origin.PRELUDE
            is_shadowed = is_shadowed and folder in roots and bool(self.tree.file(join(folder, top)))
            roots = [folder] if is_shadowed and not self._is_imported(folder) else []
        for root in roots:
            if module := self._at(join(root, specifier.replace(".", "/"))):
                return module
        if roots:
            absent = [self._absent(folder, root, specifier, specifier) for root in roots]
            return min(absent, key=lambda module: module.origin is Origin.MISSING)
        return Module(specifier, Origin.MISSING) if self._was_removed(top, folder) else self.outside(specifier)

    def _is_imported(self, folder: str) -> bool:
        """Return whether code imports from a bare folder by its name, which makes it a namespace package."""
        name = basename(folder)
        imports = (written_imports(self.files.read(path) or "") for path in self.files.containing(name) if name)
        specifiers = (found for own in imports for specifier, names in own for found in (specifier, *names))
        return any(found.partition(".")[0] == name for found in specifiers)

    def _was_removed(self, name: str, folder: str) -> bool:
        """Return whether the base held a top-level module that is now nowhere, and no dependency replaces it."""
        if name not in self._removed_names or name in sys.stdlib_module_names or self._earlier_tree is None:
            return False
        roots = self._earlier_tree.roots_containing(name, folder)
        return bool(roots) and not (self.tree.may_be_built(join(roots[0], name)) or self.tree.may_supply(name))

    def _was_at(self, stem: str) -> bool:
        """Return whether the base had a module at a path without its suffix."""
        earlier = self._earlier_tree if basename(stem) in self._removed_names else None
        return earlier is not None and bool(earlier.file(stem) or stem in earlier.folders)

    def _at(self, stem: str) -> Module | None:
        """Return the module at a path without its suffix: a package, else a file, else a bare folder."""
        if self.tree.is_package(stem):
            return self._package(stem)
        if path := self.tree.file(stem):
            return Module(path, Origin.REPOSITORY, (path,))
        return self._package(stem) if stem in self.tree.folders else None

    def _package(self, folder: str) -> Module:
        path = self.tree.file(join(folder, "__init__"))
        return Module(f"{folder}/", Origin.REPOSITORY, (path,) if path else ())

    def _in_other_portion(self, stem: str) -> Module | None:
        """Find a module of a namespace package in the part that another project holds."""
        return next(filter(None, map(self._at, self.tree.other_portions(stem))), None)

    def _is_certain(self, folder: str, module: Module) -> bool:
        return bool(module.files) and self.tree.is_on_path(module.files[0], folder)

    def _absent(self, folder: str, root: str, dotted: str, specifier: str) -> Module:
        """Return a module with no file: missing, unless a build step or its parent's code may supply it."""
        stem, parent = root, self._package(root)
        for name in dotted.split("."):
            stem = join(stem, name)
            if (module := self._at(stem)) is None:
                break
            parent = module
        is_supplied = any(_SUPPLIES_MODULES.search(self.files.read(path) or "") for path in parent.files)
        # Other distributions may add to a namespace package.
        is_supplied = is_supplied or (not parent.files and self.tree.depends_on(stem.removeprefix(root)))
        # An installed package comes before a bare folder, and before a namesake that is off the path.
        is_own = specifier.startswith(".") or self._is_certain(folder, parent)
        is_supplied = is_supplied or not (is_own or self._was_at(stem))
        return Module(specifier, Origin.EXTERNAL if is_supplied or self.tree.may_be_built(stem) else Origin.MISSING)


def _holds_name(text: str, dotted: str) -> bool:
    at = text.find(dotted)
    while at >= 0 and text[at + len(dotted) : at + len(dotted) + 1].isidentifier():
        at = text.find(dotted, at + len(dotted))
    return at >= 0


def _place_of_module(path: str) -> tuple[str, str]:
    """Return the folder that holds a module, and its name there. A package is held by the folder above its own."""
    folder, _, name = path.rpartition("/")
    return split(folder) if name.startswith("__init__.") else (folder, name.partition(".")[0])


@cache
def _stubs() -> frozenset[str]:
    return frozenset(path.name for path in PRELUDE_FOLDER.glob("*.pyi"))
