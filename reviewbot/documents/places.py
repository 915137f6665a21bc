"""Finds the modules that a dotted path in a document may mean, from the paths of their files."""

import re
from collections import defaultdict
from functools import cached_property, lru_cache

from reviewbot.documents.model import Words
from reviewbot.languages.language import Module, Origin
from reviewbot.resolve.graph.graph import Graph
from reviewbot.resolve.source import Source
from reviewbot.resolve.values import ModuleValue

_PACKAGE_STEMS = frozenset({"__init__", "index", "mod", "lib"})
"""The stems of files that are imported by their folder's name."""
_SAMPLE_FOLDER = re.compile(
    r"(?:^|/)(?:_?examples?|samples?|demos?)/(?:[^/]+/)?"
    r"|^(?:docs?|website|bench\w*|tests?|testing|e2e)/|(?:^|/)(?:testdata|fixtures|__fixtures__|__tests__)/"
    r"|(?:^|/)(?:flow-typed|typings|@types|typeshed)/"
)
_MOST_SAMPLE_FILES = 20
_MANIFESTS = {
    "package.json": r'"name"\s*:\s*"([^"]+)"',
    "Cargo.toml": r'\[package\][^\[]*?\bname\s*=\s*"([^"]+)"',
    "go.mod": r"(?m)^module \S*?([\w-]+)(?:/v\d+)?$",
}


@lru_cache(maxsize=1 << 14)
def sample_folder_of(path: str) -> str:
    """Return the example, fixture or outside-declarations folder that holds a file, or "" for none."""
    found = _SAMPLE_FOLDER.search(path)
    if not found or "/java/" in path[: found.start() + 1]:
        return ""
    return path[: found.end()]


def affects_module_paths(path: str) -> bool:
    """Return whether a file can change what a dotted path means without being named in it."""
    name = path.rpartition("/")[2]
    return name in _MANIFESTS or name.partition(".")[0] in _PACKAGE_STEMS


@lru_cache(maxsize=1 << 14)
def dotted(path: str) -> Words:
    """Return a file's module path, from the top of the repository."""
    *folders, name = path.replace("-", "_").split("/")
    stem = name.partition(".")[0]
    return (*(folder for folder in folders if folder != "src"), *(() if stem in _PACKAGE_STEMS else (stem,)))


class LinkableFiles:
    """The files that a document can link to. Tests and examples count only for a document in their own folder."""

    def __init__(self, graph: Graph, sample_folder: str) -> None:
        self._graph = graph
        self._files = graph.files
        self._sample_folder = sample_folder
        self._near: dict[str, list[str]] = {}
        self._fitting: dict[tuple[Words, bool], list[str]] = {}
        self._is_linkable: dict[str, bool] = {}

    def is_linkable(self, path: str) -> bool:
        if (known := self._is_linkable.get(path)) is None:
            language, sample_folder = self._files.language(path), sample_folder_of(path)
            is_code = language is not None and language.is_code and not language.is_test_file(path)
            is_near = not sample_folder or (
                sample_folder == self._sample_folder and not sample_folder.startswith("doc")
            )
            known = self._is_linkable[path] = is_code and is_near
        return known

    def sources_with(self, *words: str) -> list[Source]:
        paths, *others = sorted(map(self._files.containing, words), key=len)
        for other in others:
            paths = [path for path in paths if path in other]
        return self._graph.resolver.sources(filter(self.is_linkable, paths))

    def is_defined_in_samples(self, name: str) -> bool:
        """Return whether tests or examples define a name too, as with a framework's setting."""
        paths = [path for path in self._files.containing(name) if not self.is_linkable(path)][:_MOST_SAMPLE_FILES]
        return any(name in source.symbols for source in self._graph.resolver.sources(paths))

    def modules(self, path: Words, *, whole: bool, member: str = "") -> list[ModuleValue]:
        """Return the modules whose path ends in `path`. With `whole`, no package may lie above its start.

        Where there are many, only those that hold the word `member` are read.
        """
        if (files := self._fitting.get((path, whole))) is None:
            files = [file for file in self._files_near(path[-1]) if self._fits(file, path, whole)]
            self._fitting[path, whole] = files
        if member and len(files) > 2:
            holders = self._graph.resolver.files.containing(member)
            files = [file for file in files if file in holders]
        modules = []
        for source in self._graph.resolver.sources(files):
            # Where files say which package they are in, the folder is the module, and otherwise the file.
            own = self._written(source.path.rpartition("/")[0] + "/lib" if source.facts.package else source.path)
            package = self._package_of(source.path)[1]
            is_partial = own != path and not whole and own[-len(path) - 1 :] != (*package, *path)
            if own[-len(path) :] == path and not (is_partial and self._is_standard(source, path[0])):
                module = Module(source.path, Origin.REPOSITORY, (source.path,))
                modules.append(ModuleValue(module, source.modules))
        return modules

    def _files_near(self, name: str) -> list[str]:
        """Return the files that have this name, or belong to a folder or package that has it."""
        if name not in self._near:
            sources, spellings = self._files.sources, dict.fromkeys((name, name.replace("_", "-")))
            near = [path for word in spellings for path in self._by_name.get(word, ())]
            if folders := tuple(folder for folder, package in self._packages if name in package):
                near += [path for path in sources if path.startswith(folders) and self._is_named_by_manifest(path)]
            self._near[name] = [path for path in dict.fromkeys(near) if name in self._written(path)[-2:]]
        return self._near[name]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        """Each source under its own stem and under its folder's name."""
        table = defaultdict(list)
        for path in self._files.sources:
            folder, _, name = path.rpartition("/")
            table[name.partition(".")[0]].append(path)
            table[folder.removesuffix("/src").rpartition("/")[2]].append(path)
        return dict(table)

    def _fits(self, file: str, path: Words, whole: bool) -> bool:
        own = self._written(file)
        language = self._files.language(file) if own[-len(path) - 1 : -1] == path else None
        fits = own[-len(path) :] == path or (language and language.folder_is_module)
        if not fits or not self.is_linkable(file):
            return False
        above = f"/{file}".rpartition(f"/{path[0]}")[0]
        return not whole or f"{above}/__init__.py"[1:] not in self._files.paths

    def _written(self, file: str) -> Words:
        file = file.lstrip("/")
        folder, package = self._package_of(file) if self._is_named_by_manifest(file) else ("", ())
        return (*package, *dotted(file.removeprefix(folder)))

    def _is_named_by_manifest(self, file: str) -> bool:
        language = self._files.language(file)
        return language is None or language.manifest_names_package

    def _is_standard(self, source: Source, name: str) -> bool:
        """Return whether a name is a standard library module, which wins over the repository's own."""
        if source.language.standard_modules is not None:
            return name in source.language.standard_modules
        return source.modules.resolve(source.path, name).origin is Origin.PRELUDE

    def _package_of(self, file: str) -> tuple[str, Words]:
        """Return the folder and name of the nearest package above a file."""
        return next((package for package in self._packages if file.startswith(package[0])), ("", ()))

    @cached_property
    def _packages(self) -> list[tuple[str, Words]]:
        """Each package's folder, and the name in its manifest, deepest first."""
        manifests = [
            path for path in self._files.paths if path.endswith(tuple(_MANIFESTS)) and not sample_folder_of(path)
        ]
        names: dict[str, Words] = {}
        for manifest, pattern in _MANIFESTS.items():
            for path in (path for path in manifests if path.rpartition("/")[2] == manifest):
                if found := re.search(pattern, self._files.read(path) or ""):
                    names.setdefault(path.removesuffix(manifest), tuple(re.findall(r"\w+", found[1].replace("-", "_"))))
        return sorted(names.items(), reverse=True)
