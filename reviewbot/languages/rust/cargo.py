"""Reads Cargo manifests as data: which files are crates' roots, and which crates each package can name."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import tomli

from reviewbot.languages.language import Files
from reviewbot.languages.rust.versions import rules_out

MANIFEST = "Cargo.toml"
_DEPENDENCY_TABLES = (
    "dependencies",
    "dev-dependencies",
    "dev_dependencies",
    "build-dependencies",
    "build_dependencies",
)
_TARGET_TABLES = ("bin", "test", "example", "bench")
_TARGET_FOLDERS = ("src/bin", "tests", "examples", "benches")


@dataclass(frozen=True, eq=False)
class Package:
    folder: str
    manifest: dict[str, Any]
    """Empty if it cannot be read."""

    @property
    def name(self) -> str:
        return _text(self.manifest, "package", "name")

    @property
    def crate_name(self) -> str:
        return (_text(self.manifest, "lib", "name") or self.name).replace("-", "_")

    @property
    def is_2015(self) -> bool:
        """Return whether a package names no edition, or 2015. One that inherits its edition counts as newer."""
        return bool(self.name) and _table(self.manifest, "package").get("edition", "2015") == "2015"

    @property
    def library(self) -> str:
        return join(self.folder, _text(self.manifest, "lib", "path") or "src/lib.rs")

    @cached_property
    def roots(self) -> list[str]:
        """Return the files that start a crate by name or by a target's `path`, whether or not they exist."""
        targets = [target for table in _TARGET_TABLES for target in _list(self.manifest.get(table))]
        paths = ["src/main.rs", _text(self.manifest, "package", "build") or "build.rs"]
        paths += [path for target in targets if (path := _text(target, "path"))]
        return [self.library, *(join(self.folder, path) for path in paths)]

    def is_root(self, path: str) -> bool:
        folder, name = posixpath.split(path.removeprefix(f"{self.folder}/"))
        is_discovered = folder in _TARGET_FOLDERS or (
            name == "main.rs" and posixpath.dirname(folder) in _TARGET_FOLDERS
        )
        return (is_discovered and name != "mod.rs") or path in self.roots

    @cached_property
    def dependencies(self) -> dict[str, Any]:
        holders = [self.manifest, *_table(self.manifest, "target").values()]
        return {
            key: entry
            for holder in holders
            for table in _DEPENDENCY_TABLES
            for key, entry in _table(holder, table).items()
        }


class Packages:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._at: dict[str, Package | None] = {}
        self._crates: dict[Package, dict[str, Package | None]] = {}
        self._used: dict[str, bool] = {}

    def holding(self, path: str) -> Package | None:
        return next(self._around(posixpath.dirname(path)), None)

    def at(self, folder: str) -> Package | None:
        if folder not in self._at:
            path = join(folder, MANIFEST)
            self._at[folder] = Package(folder, self._read(path)) if path in self._files.paths else None
        return self._at[folder]

    def crates(self, package: Package) -> dict[str, Package | None]:
        """Return the crates that a package's code can name, each with its package if that is in the repository."""
        if package not in self._crates:
            crates = self._crates[package] = {}
            for key, entry in package.dependencies.items():
                found, is_renamed = self._dependency(package, key, entry)
                crates[found.crate_name if found and not is_renamed else key.replace("-", "_")] = found
            if package.library in self._files.paths:
                crates.setdefault(package.crate_name, package)
        return self._crates[package]

    def may_be_library(self, package: Package, name: str) -> bool:
        """Return whether an outside dependency may call its library this, as `tiny-bip39` does `bip39`.

        Only its own manifest says so. The sign is a part of its name, where no code uses the whole.
        """
        return any(
            found is None and name.replace("_", "") in crate.replace("_", "").lower() and not self._is_used(crate)
            for crate, found in self.crates(package).items()
        )

    def _is_used(self, crate: str) -> bool:
        if crate not in self._used:
            use = re.compile(rf"(?m)^[^/\n]*(?<![\w:]){re.escape(crate)}::")
            paths = (path for path in self._files.containing(crate) if path.endswith(".rs"))
            self._used[crate] = any(use.search(self._files.read(path) or "") for path in sorted(paths))
        return self._used[crate]

    def requirement(self, package: Package, name: str) -> str | None:
        """Return the versions that a package allows for a dependency: "" for any, None if it has no such one."""
        entry = package.dependencies.get(name)
        if _table(entry).get("workspace") and (workspace := self._workspace(package)):
            entry = _table(workspace.manifest, "workspace", "dependencies").get(name)
        return entry if entry is None or isinstance(entry, str) else _text(entry, "version")

    def _dependency(self, package: Package, key: str, entry: Any) -> tuple[Package | None, bool]:
        folder = package.folder
        if _table(entry).get("workspace") and (workspace := self._workspace(package)):
            folder, entry = workspace.folder, _table(workspace.manifest, "workspace", "dependencies").get(key)
        is_renamed = bool(_text(entry, "package"))
        if path := _text(entry, "path"):
            return self.at(join(folder, path)), is_renamed
        requirement = entry if isinstance(entry, str) else _text(entry, "version")
        return self._patched(package, _text(entry, "package") or key, requirement), is_renamed

    def _patched(self, package: Package, name: str, requirement: str) -> Package | None:
        """Return the package that a `[patch]` puts for a published one. Cargo ignores one of another version."""
        workspace = self._workspace(package) or package
        paths = [_text(source, name, "path") for source in _table(workspace.manifest, "patch").values()]
        patches = [self.at(join(workspace.folder, path)) for path in paths if path]
        return next((patch for patch in patches if patch and not rules_out(requirement, self._version(patch))), None)

    def _version(self, package: Package) -> str:
        if _table(package.manifest, "package", "version").get("workspace") and (workspace := self._workspace(package)):
            return _text(workspace.manifest, "workspace", "package", "version")
        return _text(package.manifest, "package", "version")

    def _workspace(self, package: Package) -> Package | None:
        if pointer := _text(package.manifest, "package", "workspace"):
            return self.at(join(package.folder, pointer))
        return next((outer for outer in self._around(package.folder) if "workspace" in outer.manifest), None)

    def _around(self, folder: str) -> Iterator[Package]:
        while True:
            if package := self.at(folder):
                yield package
            if not folder.strip("/"):
                return
            folder = posixpath.dirname(folder)

    def _read(self, path: str) -> dict[str, Any]:
        try:
            return tomli.loads((self._files.read(path) or "").removeprefix("\ufeff"))
        except (tomli.TOMLDecodeError, RecursionError):
            return {}


def join(*parts: str) -> str:
    path = posixpath.normpath(posixpath.join(*parts).replace("\\", "/"))
    return "" if path == "." else path


def _table(value: Any, *keys: str) -> dict[str, Any]:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def _text(value: Any, *keys: str) -> str:
    text = _table(value, *keys[:-1]).get(keys[-1])
    return text if isinstance(text, str) else ""


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
