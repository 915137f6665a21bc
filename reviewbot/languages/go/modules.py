"""How Go's files find each other: a folder is a package, and `go.mod` gives it an import path."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache, cached_property
from pathlib import Path
from posixpath import basename, dirname
from typing import TYPE_CHECKING

from reviewbot.languages.go.manifests import Manifest, check_manifest, folder_at, read_manifest
from reviewbot.languages.go.variants import Header, can_build, read_header
from reviewbot.languages.language import PRELUDE, Distribution, Files, Module, ModuleMap, Origin
from reviewbot.languages.manifest_syntax import syntax_error

if TYPE_CHECKING:
    from reviewbot.languages.writing import Writer

_BUILTIN = Module("builtin", Origin.PRELUDE, (f"{PRELUDE}go/builtin.go",), "builtin")
_STUBS = {stub.stem.replace("_", "/"): stub.name for stub in (Path(__file__).parent / "prelude").glob("*.go")}
_HOSTED_IMPORT = re.compile(r'^(?:import)?\s*(?:[\w.]+\s+)?"([\w-]+\.[\w.-]+/[\w./-]+)"\s*$', re.MULTILINE)


def is_test_file(path: str) -> bool:
    return path.endswith("_test.go")


class GoModules(ModuleMap):
    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self._header = cache(self._read_header)
        self._manifest = cache(self._find_manifest)
        self._roots = cache(self._find_roots)
        self._imported = cache(self._find_imported)
        self._package = cache(self._find_package)

    def resolve(self, importer: str, specifier: str) -> Module:
        if importer.startswith(PRELUDE):
            return _outside(specifier)
        return self._imported(dirname(importer), specifier, is_test_file(importer))

    def surroundings(self, path: str, space: int) -> Sequence[Module]:
        if path.startswith(PRELUDE):
            return (_BUILTIN,)
        return self._package(dirname(path), self._header(path), is_test_file(path)), _BUILTIN

    def importers(self, path: str) -> Collection[str]:
        """Return the files that spell the folder's name or, at a module's root, the module's name."""
        folder = dirname(path)
        manifest = self._manifest(folder, "go.mod")
        at_root = folder == (manifest.folder if manifest else "")
        ending = basename(manifest.module if manifest and at_root else folder)
        words = re.findall(r"[^\W\d]\w*", ending)
        if not words or not ending[0].isalpha():
            return [member for members in self._folders.values() for member in members]
        return self.files.containing(words[0])

    def offered(self, importer: str, specifier: str) -> Module | None:
        prefix = next((prefix for prefix in _upward(specifier) if prefix in self._published), None)
        if prefix is None or (folder := folder_at(self._published[prefix], specifier[len(prefix) + 1 :])) is None:
            return None
        if module := self._importable(folder, with_tests=False):
            return module
        was_here = self.earlier and any(dirname(path) == folder for path in self.earlier.sources)
        is_gone = was_here and not self._may_be_generated(folder)
        return Module(specifier, Origin.MISSING, name=_usual_name(specifier)) if is_gone else None

    @cached_property
    def _published(self) -> dict[str, str]:
        """Return the folder of each module, by its path."""
        manifests = (self._manifest(dirname(path), "go.mod") for path in self.paths_ending("go.mod"))
        return {manifest.module: manifest.folder for manifest in manifests if manifest and manifest.module}

    def distribution(self, path: str) -> Distribution | None:
        manifest = self._manifest(dirname(path), "go.mod")
        words = re.findall(r"\b[^\W\d]\w*", re.sub(r"[/.]v\d+$", "", manifest.module)) if manifest else []
        return Distribution(manifest.module, words[-1]) if manifest and words else None

    def required(self, importer: str, name: str) -> str | None:
        manifest = self._manifest(dirname(importer), "go.mod")
        return manifest.required.get(name) if manifest else None

    def extenders(self, path: str) -> Collection[str]:
        """Return the package's files, since a method is declared in its type's package."""
        if path.startswith(PRELUDE):
            return (path,)
        return self._package(dirname(path), self._header(path), True).files

    def writer(self, path: str) -> "Writer":
        from reviewbot.languages.go.writing import GoWriter

        return GoWriter(self, path)

    def project(self, path: str) -> str:
        manifest = self._manifest(dirname(path), "go.mod")
        return manifest.folder if manifest else ""

    def shares_package(self, user: str, definer: str) -> bool:
        if definer.startswith(PRELUDE):
            return True
        return dirname(user) == dirname(definer) and self._header(user).package == self._header(definer).package

    def configures(self, path: str) -> bool:
        return basename(path) in ("go.mod", "go.work")

    def manifest_error(self, path: str) -> str:
        return syntax_error(self.files.read(path), check_manifest)

    # ---- Packages

    @cached_property
    def _folders(self) -> dict[str, list[str]]:
        """Return the Go files by folder. The go command skips a file whose name begins with `_` or `.`."""
        folders = defaultdict(list)
        for path in sorted(self.files.paths):
            if path.endswith(".go") and not basename(path).startswith(("_", ".")):
                folders[dirname(path)].append(path)
        return dict(folders)

    def _read_header(self, path: str) -> Header:
        return read_header(path, self.files.read(path) or "")

    def _find_package(self, folder: str, user: Header, with_tests: bool) -> Module:
        """Return the files that are compiled together with a file that has this header."""
        # A file that no build takes is run by its name, perhaps with others like it.
        members = tuple(
            path
            for path in self._folders.get(folder, ())
            if (with_tests or not is_test_file(path))
            and (header := self._header(path)).package in (user.package, "")
            and (header == user or can_build(user.constraint, header.constraint))
        )
        key = f"{folder or '.'} ({user.package} {user.constraint}{' with tests' if with_tests else ''})"
        return Module(key, Origin.REPOSITORY, members, user.package)

    def _importable(self, folder: str, *, with_tests: bool) -> Module | None:
        """Return a folder's importable files. To save time, only those that no build may use are read."""
        maybe_ignored = self.files.containing("ignore")
        members = [
            path
            for path in self._folders.get(folder, ())
            if not is_test_file(path) and (path not in maybe_ignored or can_build(self._header(path).constraint))
        ]
        if not members:
            return None
        names = (self._header(path).package for path in members)
        name = next((name for name in names if name not in ("", "main")), basename(folder))
        if with_tests:
            return self._package(folder, Header(name, ""), True)
        return Module(folder or ".", Origin.REPOSITORY, tuple(members), name)

    # ---- Import paths

    def import_path(self, folder: str) -> str:
        """Return the path by which a folder's package is imported, or "" if that is unknown."""
        manifest = self._manifest(folder, "go.mod")
        module, root = (
            (manifest.module, manifest.folder) if manifest else (min(self._roots_without_manifest, default=""), "")
        )
        return module and f"{module}/{folder[len(root) :].lstrip('/')}".rstrip("/")

    def _find_imported(self, start: str, specifier: str, in_test: bool) -> Module:
        if specifier.startswith("."):
            folder, certain = folder_at(start, specifier), False
        else:
            folder, certain = self._folder_of(start, specifier)
        if folder is None:
            return _outside(specifier)
        # A package's external tests also see what its own test files declare.
        if module := self._importable(folder, with_tests=in_test and folder == start):
            return module
        if certain and not self._may_be_generated(folder):
            return Module(specifier, Origin.MISSING, name=_usual_name(specifier))
        return _outside(specifier)

    def _folder_of(self, start: str, specifier: str) -> tuple[str | None, bool]:
        """Return a package's folder in the module with the longest matching path, and whether `go.mod` says so."""
        manifest = self._manifest(start, "go.mod")
        roots = self._roots(manifest.folder) if manifest else self._roots_without_manifest
        for prefix in _upward(specifier):
            if prefix not in roots:
                continue
            root = roots[prefix]
            folder = None if root is None else folder_at(root, specifier[len(prefix) + 1 :])
            holder = None if folder is None else self._manifest(folder, "go.mod")
            if holder and holder.folder != root:
                return None, False
            return folder, holder is not None
        return None, False

    def _find_roots(self, folder: str) -> dict[str, str | None]:
        """Return the folder of each module that this one builds with. A required module that neither `replace` nor
        `go.work` points at is a published version, which no change here can break, even if its source is here."""
        manifest = self._manifest(folder, "go.mod") or Manifest(folder)
        workspace = self._manifest(folder, "go.work")
        if not workspace or folder not in workspace.used:
            workspace = Manifest(folder, used=[folder])
        modules = [module for used in workspace.used if (module := self._manifest(used, "go.mod"))]
        roots: dict[str, str | None] = dict.fromkeys(manifest.required)
        for manifest in (*modules, workspace):
            roots |= manifest.replaced
        return roots | {module.module: module.folder for module in modules if module.module}

    def _find_manifest(self, folder: str, name: str) -> Manifest | None:
        """Return the nearest file of that name, in this folder or above it."""
        path = posixpath.join(folder, name)
        if path in self.files.paths:
            return read_manifest(folder, self.files.read(path) or "")
        return self._manifest(dirname(folder), name) if folder else None

    @cached_property
    def _roots_without_manifest(self) -> dict[str, str | None]:
        """Infer the repository's path with no `go.mod`: the `host/owner/name` under which most folders are imported."""
        texts = (self.files.read(path) or "" for path in self.files.sources if path.endswith(".go"))
        imports = [path.split("/") for path in {path for text in texts for path in _HOSTED_IMPORT.findall(text)}]
        votes = Counter("/".join(path[:3]) for path in imports if path[3:] and "/".join(path[3:]) in self._folders)
        best = votes.most_common(2)
        return {best[0][0]: ""} if best and (len(best) == 1 or best[0][1] > best[1][1]) else {}

    def _may_be_generated(self, folder: str) -> bool:
        """Return whether a `.gitignore` hides this folder, or Go files in general, which a build may then supply."""
        names = set(folder.split("/"))
        lasts = (basename(pattern.rstrip("/*")) for _, pattern in self._ignored(folder))
        return any(last in names or ("*" in last and last.endswith(".go")) for last in lasts)

    def may_gain_files(self, path: str) -> bool:
        folder = dirname(path)
        for above, pattern in self._ignored(folder):
            where = posixpath.join(above, dirname(pattern.lstrip("/")) if "/" in pattern else "**").rstrip("/")
            if pattern.endswith(".go") and fnmatchcase(folder, where.replace("/**", "*").replace("**/", "*")):
                return True
        return False

    def _ignored(self, folder: str) -> Iterator[tuple[str, str]]:
        """Yield the patterns of each `.gitignore` in or above a folder, each after that file's own folder."""
        for above in (*_upward(folder), ""):
            for line in (self.files.read(posixpath.join(above, ".gitignore")) or "").splitlines():
                if not line.startswith(("#", "!")):
                    yield above, line.strip()


def _outside(specifier: str) -> Module:
    if stub := _STUBS.get(specifier):
        return Module(specifier, Origin.PRELUDE, (f"{PRELUDE}go/{stub}",), basename(specifier))
    return Module(specifier, Origin.EXTERNAL, name=_usual_name(specifier))


def _usual_name(specifier: str) -> str:
    """Guess an unseen package's name: `yaml` for `yaml.v3`, `go-yaml`, `yaml-go` and `yaml/v2`."""
    head, _, last = specifier.rpartition("/")
    # Versions begin at 2, so `core/v1` is a package named `v1`.
    if head and re.fullmatch(r"v(?:[2-9]|[1-9]\d+)", last):
        last = basename(head)
    return re.sub(r"^go-|[.-]go$|\.v\d+$", "", last).replace("-", "")


def _upward(path: str) -> Iterator[str]:
    while path.strip("/"):
        yield path
        path = dirname(path)
