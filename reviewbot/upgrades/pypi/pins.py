"""Reads versions from `pyproject.toml`, requirements files, `uv.lock` and `poetry.lock`."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from posixpath import basename, dirname
from typing import Any, NamedTuple

import tomli
from msgspec import Struct, convert
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from reviewbot.paths import folders_from
from reviewbot.upgrades.ecosystem import ManifestError, Pin, Pins
from reviewbot.upgrades.manifests import MANIFESTS
from reviewbot.upgrades.pypi import versions
from reviewbot.upgrades.pypi.index import is_public

_POETRY_INTERPRETER = "python"
"""The key among Poetry's dependencies that names no package."""
_COMMENT = re.compile(r"(?:^|\s)#.*")
_HASH = re.compile(r"--hash[=\s]+(\w+:\w+)")
_NAME = re.compile(r"[a-z0-9][a-z0-9-]*")


class _Manifest(NamedTuple):
    pins: list[Pin]
    names_private_index: bool = False
    """Any package whose origin no lock file states may come from there."""


class PythonPins(Pins):
    def projects(self, manifest: str) -> Iterable[str]:
        """Return the nearest folder with Python code, since requirements are often kept in a folder of their own."""
        start = dirname(dirname(manifest)) if basename(dirname(manifest)) == "requirements" else dirname(manifest)
        return [next(folder for folder in folders_from(start) if folder in self._code_folders or not folder)]

    def read(self, folder: str) -> Iterator[Pin]:
        if folder not in self._manifests:
            return
        around = [manifest for above in folders_from(folder) for manifest in self._in(above)]
        settled = {pin.name for manifest in around for pin in manifest.pins if pin.version}
        for pin in (pin for manifest in self._in(folder) for pin in manifest.pins):
            if pin.version or pin.name not in settled:
                yield pin

    def private_by(self, package: str) -> str:
        for path in (path for paths in self._manifests.values() for path in paths):
            with suppress(ManifestError):
                manifest = self._manifest(path)
                is_private = any(pin.name == package and pin.is_public is False for pin in manifest.pins)
                if is_private or manifest.names_private_index:
                    return path
        return ""

    def _in(self, folder: str) -> Iterator[_Manifest]:
        return map(self._manifest, self._manifests.get(folder, ()))

    def _manifest(self, path: str) -> _Manifest:
        parse = {"toml": _pyproject, "lock": _lock}.get(path.rpartition(".")[2], _requirements)
        return self.parsed(path, partial(parse, path))

    @cached_property
    def _manifests(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in sorted(filter(MANIFESTS["pypi"].search, self.snapshot.blobs)):
            for folder in self.projects(path):
                found.setdefault(folder, []).append(path)
        return found

    @cached_property
    def _code_folders(self) -> set[str]:
        holders = {dirname(path) for path in self.snapshot.blobs if path.endswith((".py", "pyproject.toml"))}
        return {folder for holder in holders for folder in folders_from(holder)}


def _requirements(path: str, text: str) -> _Manifest:
    lines = [_COMMENT.sub("", line) for line in text.replace("\\\n", " ").split("\n")]
    pins = [
        pin._replace(hashes=frozenset(_HASH.findall(line)))
        for line in lines
        for pin in _pins(path, re.split(r"\s--", line)[:1])
    ]
    return _Manifest(pins)


def _pyproject(path: str, text: str) -> _Manifest:
    document = tomli.loads(text)
    listed = ("project.dependencies", "project.optional-dependencies.*", "dependency-groups.*")
    listed_by_tools = ("tool.uv.dev-dependencies", "tool.pdm.dev-dependencies.*")
    pins = list(_pins(path, [item for key in (*listed, *listed_by_tools) for item in _under(document, key)]))
    for key in ("dependencies", "dev-dependencies", "group.*.dependencies"):
        for table in _under(document, f"tool.poetry.{key}"):
            pins += _poetry_pins(path, table) if isinstance(table, dict) else ()
    redirected = {
        canonicalize_name(name)
        for table in _under(document, "tool.uv.sources")
        if isinstance(table, dict)
        for name in table
    }
    indexes = [
        index.get("url")
        for key in ("uv.index", "poetry.source", "pdm.source")
        for index in _under(document, f"tool.{key}")
        if isinstance(index, dict) and not index.get("explicit") and index.get("priority") != "explicit"
    ]
    pins = [pin._replace(is_public=False) if pin.name in redirected else pin for pin in pins]
    return _Manifest(pins, not all(is_public(str(url)) for url in indexes if url))


def _pins(path: str, requirements: Iterable[object]) -> Iterator[Pin]:
    """Yield a pin for each requirement that names a package of an index. Options, paths and URLs give none."""
    for text in requirements:
        with suppress(ValueError):
            if isinstance(text, str) and text.strip() and not (requirement := Requirement(text.strip())).url:
                yield _pin(path, requirement.name, requirement.specifier)


def _poetry_pins(path: str, table: dict[str, Any]) -> Iterator[Pin]:
    for name, entries in table.items():
        for entry in entries if isinstance(entries, list) else [entries]:
            fields = entry if isinstance(entry, dict) else {"version": entry}
            with suppress(ValueError):
                if name != _POETRY_INTERPRETER and isinstance(fields.get("version"), str):
                    pin = _pin(path, name, versions.from_poetry(fields["version"]))
                    yield pin._replace(is_public=False) if "source" in fields else pin


def _pin(path: str, name: str, specifiers: SpecifierSet) -> Pin:
    version = versions.exact(specifiers)
    return Pin(canonicalize_name(name, validate=True), path, version, "" if version else str(specifiers))


def _under(document: object, dotted: str) -> list[Any]:
    """Return the values under a dotted key, in which `*` is any name, with the items of lists in their place."""
    values = [document]
    for key in dotted.split("."):
        tables = [value for value in values if isinstance(value, dict)]
        found = [value for table in tables for name, value in table.items() if key in (name, "*")]
        values = [item for value in found for item in (value if isinstance(value, list) else [value])]
    return values


class _LockedFile(Struct):
    hash: str = ""


class _Locked(Struct):
    """A package as uv or Poetry locks it."""

    name: str
    version: str = ""
    source: dict[str, Any] = {}
    sdist: _LockedFile | None = None
    wheels: list[_LockedFile] = []
    files: list[_LockedFile] = []


class _Metadata(Struct):
    files: dict[str, list[_LockedFile]] = {}
    """Where Poetry kept the hashes before version 1.3."""


class _Lock(Struct):
    package: list[_Locked] = []
    metadata: _Metadata | None = None


def _lock(path: str, text: str) -> _Manifest:
    lock, pins = convert(tomli.loads(text), _Lock), []
    for package in lock.package:
        name, source = canonicalize_name(package.name), package.source
        is_local = source.keys() & {"editable", "virtual", "directory"} or source.get("type") == "directory"
        if is_local or not versions.is_version(package.version) or not _NAME.fullmatch(name):
            continue
        files = [package.sdist, *package.wheels, *package.files]
        files += lock.metadata.files.get(package.name, ()) if lock.metadata else ()
        hashes = frozenset(file.hash for file in files if file and file.hash)
        is_from_public = not source or is_public(str(source.get("registry") or source.get("url")))
        pins.append(Pin(name, path, package.version, hashes=hashes, is_public=is_from_public))
    return _Manifest(pins)
