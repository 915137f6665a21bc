"""Puts other packages' files beside a repository's, so that its imports reach them by the packages' names.

Each side keeps its own `Files` and module maps, and knows nothing of the other. An import that leaves the repository
is put to each package's `ModuleMap.offered`. A package's file has the path `<package NAME>/PATH`.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

from reviewbot.languages.bodies import Part, Span
from reviewbot.languages.fingerprints import Extent, Fingerprint
from reviewbot.languages.language import PRELUDE, Files, Language, Module, ModuleMap, Origin
from reviewbot.languages.packed import Facts

_PREFIX = re.compile(r"<package [^>]+>/")


class Mount(NamedTuple):
    """One version of a package: a published release, or a snapshot of its repository."""

    name: str
    files: Files
    importers: Collection[str]
    """The repository's files whose imports may reach it. For any other it stays external."""
    earlier: Files | None = None
    """The version that it is compared with, which tells a deleted module from one that it never had."""

    @property
    def prefix(self) -> str:
        return f"<package {self.name}>/"


def is_mounted(path: str) -> bool:
    return path[:1] == "<" and _PREFIX.match(path) is not None


def unmounted(text: str) -> str:
    """Return a path, a symbol's ID or a sentence with each package's paths as the package itself has them."""
    return _PREFIX.sub("", text)


class MountedFiles:
    """Implements `Files` for a repository and its packages together."""

    def __init__(
        self,
        own: Files,
        mounts: Iterable[Mount],
        *,
        sources: Collection[str] | None = None,
        searched: Collection[str] | None = None,
        parsed: Collection[str] | None = None,
    ) -> None:
        """`sources` and `searched` limit the files that are listed, and that a word search finds. Imports reach all.

        With `parsed`, the repository's other files have no facts.
        """
        self._mounts = {mount.prefix: mount for mount in mounts}
        self._parts = {"": own} | {prefix: mount.files for prefix, mount in self._mounts.items()}
        self._sources, self._searched, self._parsed = sources, searched, parsed
        self._languages: dict[Language, Language] = {}
        self._containing: dict[str, Collection[str]] = {}

    @cached_property
    def paths(self) -> Collection[str]:
        return dict.fromkeys(prefix + path for prefix, part in self._parts.items() for path in part.paths).keys()

    @cached_property
    def sources(self) -> Collection[str]:
        return _among((prefix + path for prefix, part in self._parts.items() for path in part.sources), self._sources)

    @property
    def problems(self) -> Mapping[str, str]:
        return {prefix + path: why for prefix, part in self._parts.items() for path, why in part.problems.items()}

    def why_unread(self, path: str) -> str | None:
        part, inner = self._locate(path)
        return part.why_unread(inner)

    def read(self, path: str) -> str | None:
        part, inner = self._locate(path)
        return part.read(inner)

    def lines(self, path: str) -> Sequence[str]:
        part, inner = self._locate(path)
        return part.lines(inner)

    def facts(self, path: str) -> Facts | None:
        part, inner = self._locate(path)
        return part.facts(inner) if self._is_parsed(path) else None

    def language(self, path: str) -> Language | None:
        """Return the file's language, with a module map that spans the repository and its packages."""
        part, inner = self._locate(path)
        if (language := part.language(inner)) is None:
            return None
        if language not in self._languages:
            self._languages[language] = replace(language, modules=partial(self._module_map, language))
        return self._languages[language]

    def is_generated(self, path: str) -> bool:
        """A package's sites are searched only where its signatures can hand on a type that nobody else names."""
        if not is_mounted(path):
            return self._parts[""].is_generated(path)
        return not ((language := self.language(path)) and language.traits.types.structural_types)

    def fingerprints(self, wanted: Mapping[str, list[Extent]]) -> Mapping[str, Sequence[Fingerprint]]:
        found: dict[str, Sequence[Fingerprint]] = {}
        for prefix, paths in self._by_part(wanted).items():
            made = self._parts[prefix].fingerprints({path: wanted[prefix + path] for path in paths})
            found |= {prefix + path: fingerprints for path, fingerprints in made.items()}
        return found

    def bodies(self, wanted: Mapping[str, list[Span]]) -> Mapping[str, Sequence[Part]]:
        found: dict[str, Sequence[Part]] = {}
        for prefix, paths in self._by_part(wanted).items():
            made = self._parts[prefix].bodies({path: wanted[prefix + path] for path in paths})
            found |= {prefix + path: bodies for path, bodies in made.items()}
        return found

    def prefetch(self, paths: Iterable[str]) -> None:
        for prefix, inner in self._by_part(filter(self._is_parsed, paths)).items():
            self._parts[prefix].prefetch(inner)

    def containing(self, word: str) -> Collection[str]:
        if word not in self._containing:
            holders = (prefix + path for prefix, part in self._parts.items() for path in part.containing(word))
            self._containing[word] = _among(holders, self._searched)
        return self._containing[word]

    def leads_outside(self, importer: str, names: Sequence[str]) -> bool:
        return self._parts[""].leads_outside(importer, names)

    def may_supply(self, names: Sequence[str]) -> bool:
        return self._parts[""].may_supply(names)

    def unread_containing(self, word: str, family: str) -> Mapping[str, str]:
        return self._parts[""].unread_containing(word, family)

    def _module_map(self, language: Language, files: Files) -> ModuleMap:
        """Return the map for `files`, which may be another snapshot's: a comparison uses one language for both."""
        mounted = files if isinstance(files, MountedFiles) else self
        return _MountedModules(files, language, mounted._parts[""], mounted._mounts, mounted._sources)

    def _is_parsed(self, path: str) -> bool:
        return self._parsed is None or path in self._parsed or path.startswith(PRELUDE) or is_mounted(path)

    def _locate(self, path: str) -> tuple[Files, str]:
        prefix, inner = _split(path, self._mounts)
        return self._parts[prefix], inner

    def _by_part(self, paths: Iterable[str]) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in paths:
            prefix, inner = _split(path, self._mounts)
            found[prefix].append(inner)
        return found


class _MountedModules(ModuleMap):
    """Passes each question to the map of the side that it is about, and translates the paths."""

    def __init__(
        self, files: Files, language: Language, own: Files, mounts: Mapping[str, Mount], listed: Collection[str] | None
    ) -> None:
        super().__init__(files)
        self._mounts, self._listed = mounts, listed
        self._resolved: dict[tuple[str, str], Module] = {}
        self._maps = {"": language.modules(own)}
        for prefix, mount in mounts.items():
            self._maps[prefix] = language.modules(mount.files)
            self._maps[prefix].earlier = mount.earlier

    def resolve(self, importer: str, specifier: str) -> Module:
        if (found := self._resolved.get((importer, specifier))) is None:
            found = self._resolved[importer, specifier] = self._resolve(importer, specifier)
        return found

    def _resolve(self, importer: str, specifier: str) -> Module:
        prefix, modules, inner = self._locate(importer)
        module = modules.resolve(inner, specifier)
        # What seems missing may be a package that shares the repository's namespace.
        if not prefix and module.origin is not Origin.REPOSITORY:
            return self._offered(importer, specifier) or module
        return _placed(prefix, module)

    def _offered(self, importer: str, specifier: str) -> Module | None:
        for prefix, mount in self._mounts.items():
            if importer in mount.importers and (found := self._maps[prefix].offered(importer, specifier)):
                return _placed(prefix, found._replace(name=found.name or specifier))
        return None

    def surroundings(self, path: str, space: int) -> Sequence[Module]:
        prefix, modules, inner = self._locate(path)
        return [_placed(prefix, module) for module in modules.surroundings(inner, space)]

    def importers(self, path: str) -> Collection[str]:
        prefix, modules, inner = self._locate(path)
        inside = [prefix + importer for importer in modules.importers(inner)]
        return _among([*inside, *(self._mounts[prefix].importers if prefix else ())], self._listed)

    def has_submodule(self, path: str, name: str) -> bool:
        _, modules, inner = self._locate(path)
        return modules.has_submodule(inner, name)

    def child(self, module: Module, name: str) -> Module | None:
        prefix, modules, inner = self._locate_module(module)
        found = modules.child(inner, name)
        is_external = found and not prefix and found.origin is Origin.EXTERNAL
        if found and is_external and (leaving := modules.leaving_import(inner, found)):
            return self._offered(*leaving) or found
        return found and _placed(prefix, found)

    def supplier(self, module: Module, space: int) -> Module | None:
        prefix, modules, inner = self._locate_module(module)
        found = modules.supplier(inner, space)
        return found and _placed(prefix, found)

    def extenders(self, path: str) -> Collection[str] | None:
        prefix, modules, inner = self._locate(path)
        if (inside := modules.extenders(inner)) is None or not prefix:
            return inside
        return [*(prefix + extender for extender in inside), *(self._maps[""].extenders(path) or ())]

    def project(self, path: str) -> str:
        prefix, modules, inner = self._locate(path)
        return prefix + modules.project(inner)

    def shares_package(self, user: str, definer: str) -> bool:
        (prefix, modules, inner), (other, _, other_inner) = self._locate(user), self._locate(definer)
        return prefix == other and modules.shares_package(inner, other_inner)

    def configures(self, path: str) -> bool:
        _, modules, inner = self._locate(path)
        return modules.configures(inner)

    def manifest_error(self, path: str) -> str:
        _, modules, inner = self._locate(path)
        return modules.manifest_error(inner)

    def _locate(self, path: str) -> tuple[str, ModuleMap, str]:
        prefix, inner = _split(path, self._mounts)
        return prefix, self._maps[prefix], inner

    def _locate_module(self, module: Module) -> tuple[str, ModuleMap, Module]:
        prefix, modules, key = self._locate(module.key)
        if prefix:
            module = module._replace(key=key, files=tuple(path.removeprefix(prefix) for path in module.files))
        return prefix, modules, module


def _split(path: str, mounts: Collection[str]) -> tuple[str, str]:
    """Return the prefix of the package that holds a path, or "" for the repository, and the rest of the path."""
    match = _PREFIX.match(path)
    return (match[0], path[match.end() :]) if match and match[0] in mounts else ("", path)


def _placed(prefix: str, module: Module) -> Module:
    if not prefix or module.origin is not Origin.REPOSITORY:
        return module
    files = tuple(path if path.startswith(PRELUDE) else prefix + path for path in module.files)
    return module._replace(key=prefix + module.key, files=files)


def _among(paths: Iterable[str], allowed: Collection[str] | None) -> Collection[str]:
    return dict.fromkeys(path for path in paths if allowed is None or path in allowed).keys()
