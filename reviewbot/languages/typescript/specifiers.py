"""Which file a specifier names, by the rules that TypeScript, Node and the bundlers share."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from enum import Enum, auto
from functools import cached_property
from typing import Any

from reviewbot.config.settings import path_matcher
from reviewbot.languages.language import Files
from reviewbot.languages.typescript.manifests import (
    Manifests,
    best_match,
    is_inside,
    join,
    mapping,
    split_package,
    strings,
)
from reviewbot.paths import folders_above

TYPED_SUFFIXES = (".ts", ".tsx", ".mts", ".cts")
PLAIN_SUFFIXES = (".js", ".jsx", ".mjs", ".cjs")
_TYPED_PROBES = (".ts", ".tsx", ".d.ts", ".mts", ".cts")
_SOURCES_OF_OUTPUT = {
    ".js": (".ts", ".tsx", ".d.ts", ".jsx"),
    ".jsx": (".tsx", ".ts"),
    ".mjs": (".mts", ".d.mts"),
    ".cjs": (".cts", ".d.cts"),
}
_OTHER_PROBES = (".json", ".vue", ".svelte", ".node", ".coffee", ".mdx", ".wasm")
_PLATFORMS = (".web", ".native", ".ios", ".android")
_OUTPUT_FOLDERS = frozenset({"dist", "build", "lib", "out", "esm", "es", "cjs", "umd", "types", "commonjs"})
_OUTPUT_SUFFIX = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_GENERATED = re.compile(r"(?:^|/)(?:node_modules|dist|_*generated_*|\.[\w-]+)/|\.(?:gen|generated)(?:\.|$)")
_BUNDLERS = tuple(f"{tool}.config.{kind}" for tool in ("vite", "tsup", "tsdown") for kind in ("ts", "mts", "js", "mjs"))
_BUNDLE_ENTRY = re.compile(r"""\bentry:\s*(?:\[\s*)?["']([\w./-]+)["'](?!\s*,\s*["'])""")
_ENTRY_FIELDS = ("source", "types", "typings", "module", "main")
_USUAL_CONDITIONS = frozenset({"types", "import", "require", "node", "default"})
_DEEPEST_CONDITION = 8
_NODE_MODULES_WITH_SUBPATHS = frozenset({"assert", "dns", "fs", "path", "readline", "stream", "timers", "util"})


class Unresolved(Enum):
    EXTERNAL = auto()
    MISSING = auto()


Target = str | Unresolved


class Specifiers:
    def __init__(self, files: Files, manifests: Manifests) -> None:
        self._files = files
        self._paths = files.paths
        self._manifests = manifests
        self._probed: dict[tuple[bool, str], str | None] = {}

    def resolve(self, importer: str, specifier: str) -> Target:
        # With a query or a loader, a bundler makes some other module of the file.
        if not specifier or any(mark in specifier for mark in "?!:") or specifier.startswith("/"):
            return Unresolved.EXTERNAL
        if specifier.partition("/")[0] in (".", ".."):
            return self._relative(importer, specifier)
        aliased = self._aliased(importer, specifier)
        if isinstance(aliased, str):
            return aliased
        if specifier.startswith("#"):
            return self._package_import(importer, specifier) or aliased
        name, subpath = split_package(specifier)
        folder = self._manifests.linked_package(importer, name)
        if folder is not None:
            return self._in_package(importer, folder, subpath)
        return Unresolved.EXTERNAL if self._manifests.dependency(importer, name) else aliased

    def at(self, importer: str, path: str) -> Target:
        """Resolve a path from the repository's root, which an alias gave."""
        return self._probe(importer, path) or self._absent([path])

    def _relative(self, importer: str, specifier: str) -> Target:
        path = join(posixpath.dirname(importer), specifier)
        is_folder = specifier.rpartition("/")[2] in ("", ".", "..")
        found = self._folder(importer, path) if is_folder else self._probe(importer, path)
        others = [] if found else list(self._in_other_roots(importer, path))
        return found or self._first(importer, others) or self._absent([path, *others])

    def _in_other_roots(self, importer: str, path: str) -> Iterator[str]:
        for config in self._manifests.configs(importer):
            for root in config.root_folders:
                if is_inside(path, root):
                    yield from (join(other, path[len(root) :].lstrip("/")) for other in config.root_folders)

    def _aliased(self, importer: str, specifier: str) -> Target:
        """Resolve by `paths` and `baseUrl`. Only a miss under an alias is certain: other names may be packages."""
        claimed: list[str] = []
        for config in self._manifests.configs(importer):
            candidates = []
            if match := best_match(config.paths, specifier):
                candidates = [join("", target.replace("*", match[1])) for target in config.aliases()[match[0]]]
                claimed = claimed or ([] if match[0].startswith("*") else candidates)
            if config.base_url is not None:
                candidates = [*candidates, join(config.base_url, specifier)]
            if found := self._first(importer, candidates):
                return found
            if config.base_url is not None and not claimed and self._starts_in_folder(config.base_url, specifier):
                claimed = candidates
            if claimed:
                return self._absent(claimed)
        # No package can be named so. It is an alias in a bundler's config, which by custom means the sources.
        if specifier.startswith(("@/", "~/")):
            folder = next(iter(self._manifests.package_folders(importer)), "")
            candidates = [join(join(folder, root), specifier[2:]) for root in ("src", "")]
            return self._first(importer, candidates) or Unresolved.EXTERNAL
        return Unresolved.EXTERNAL

    def _starts_in_folder(self, base: str, specifier: str) -> bool:
        first, slash, _ = specifier.partition("/")
        return bool(slash) and first not in _NODE_MODULES_WITH_SUBPATHS and join(base, first) in self._folders

    @cached_property
    def _folders(self) -> set[str]:
        return {folder for path in self._paths for folder in folders_above(path)}

    # ---- Packages

    def _package_import(self, importer: str, specifier: str) -> str | None:
        for folder in self._manifests.package_folders(importer)[:1]:
            imports = mapping(self._manifests.package(folder).get("imports"))
            return self._built_from(importer, folder, _mapped(imports, specifier))
        return None

    def installed(self, importer: str, folder: str, subpath: str) -> Target:
        """Resolve a subpath for another project. A built package is read as it stands, and any other by its sources."""
        if any(mark in subpath for mark in "?!"):
            return Unresolved.EXTERNAL
        if not self._entry(importer, folder, "."):
            return self._entry(importer, folder, subpath) or self._in_package(importer, folder, subpath)
        if found := self._entry(importer, folder, subpath):
            return found
        manifest = self._manifests.package(folder)
        is_listed = "typesVersions" in manifest or best_match(mapping(_exports(manifest)), subpath)
        return self._in_package(importer, folder, subpath) if is_listed else Unresolved.MISSING

    def _entry(self, importer: str, folder: str, subpath: str) -> str | None:
        """Return a file that the manifest itself names: its types for a compiler, and its code for the runtime."""
        manifest = self._manifests.package(folder)
        targets = _mapped(mapping(_exports(manifest)), subpath, _USUAL_CONDITIONS)
        if subpath == ".":
            targets += [entry for name in _ENTRY_FIELDS[1:] for entry in strings(manifest.get(name))] or ["index"]
        paths = [join(folder, target) for target in (*targets, *([] if subpath == "." else [subpath]))]
        found = [file for path in paths if (file := self._probe(importer, path))]
        wanted = PLAIN_SUFFIXES if importer.endswith(PLAIN_SUFFIXES) else TYPED_SUFFIXES
        return min(found, key=lambda file: not file.endswith(wanted), default=None)

    def _in_package(self, importer: str, folder: str, subpath: str) -> Target:
        manifest = self._manifests.package(folder)
        exports = _exports(manifest)
        targets = _mapped(mapping(exports), subpath)
        is_exported = bool(targets) or exports is None
        if subpath == ".":
            targets += [entry for name in _ENTRY_FIELDS for entry in strings(manifest.get(name))]
        found = self._built_from(importer, folder, targets)
        if found is None and is_exported:
            found = self._first(importer, [join(join(folder, "src"), subpath)])
        if found := found or self._built_from(importer, folder, [subpath]):
            return found
        is_source = [target.endswith(TYPED_SUFFIXES) and ".d." not in target for target in targets]
        if not is_exported or (targets and all(is_source)):
            return self._absent([join(folder, target) for target in targets])
        return Unresolved.EXTERNAL

    def _built_from(self, importer: str, folder: str, targets: list[str]) -> str | None:
        """Return the source behind a package's entry points, which usually name what a build writes."""
        paths = [join(folder, target) for target in targets]
        sources = [source for path in paths for source in self._sources_of(folder, path)]
        written = [path for path in paths if "/dist/" not in f"/{path}"]
        typed = [path for path in written if path.endswith(TYPED_SUFFIXES) and ".d." not in path]
        return self._first(importer, [*typed, *sources, *written, *paths])

    def _sources_of(self, folder: str, path: str) -> Iterator[str]:
        if not is_inside(path, folder):
            return
        stem = _OUTPUT_SUFFIX.sub("", path)
        yield from (
            entry
            for entry in self._bundled(folder)
            if _OUTPUT_SUFFIX.sub("", entry).endswith(f"/{posixpath.basename(stem)}")
        )
        for config in self._manifests.configs_in(folder):
            if config.output_folder and is_inside(stem, config.output_folder):
                inner = stem[len(config.output_folder) + 1 :]
                yield join(join(folder, "src") if config.source_folder is None else config.source_folder, inner)
        parts = stem[len(folder) :].lstrip("/").split("/")
        is_written = any(spelling in self._paths for spelling in (path, f"{stem}.ts", f"{stem}.tsx"))
        if parts[0] in _OUTPUT_FOLDERS and not is_written:
            while parts[1:] and parts[0] in _OUTPUT_FOLDERS:
                parts = parts[1:]
                yield from (join(join(folder, root), "/".join(parts)) for root in ("src", "source", "lib", ""))
            if len(parts) == 1 and ("." in parts[0] or parts[0] == posixpath.basename(folder)):
                yield join(folder, "src/index")

    def _bundled(self, folder: str) -> list[str]:
        """Return the source at which a package's bundler starts, if its config names just one."""
        texts = (self._files.read(path) or "" for name in _BUNDLERS if (path := join(folder, name)) in self._paths)
        return [join(folder, entry) for text in texts for entry in _BUNDLE_ENTRY.findall(text)]

    # ---- Files

    def _first(self, importer: str, candidates: Iterable[str]) -> str | None:
        return next((found for path in candidates if (found := self._probe(importer, path))), None)

    def _probe(self, importer: str, path: str) -> str | None:
        key = importer.endswith(PLAIN_SUFFIXES), path
        if key not in self._probed:
            self._probed[key] = self._file(importer, path) or self._folder(importer, path)
        return self._probed[key]

    def _file(self, importer: str, path: str) -> str | None:
        """Find the file for a path. A compiler prefers a file's types, and the runtime the file itself."""
        stem, suffix = posixpath.splitext(path)
        sources = [stem + other for other in _SOURCES_OF_OUTPUT.get(suffix, ())]
        if importer.endswith(PLAIN_SUFFIXES):
            candidates, probes = [path, *sources], (*PLAIN_SUFFIXES, *_TYPED_PROBES)
        else:
            candidates, probes = [*sources, path], (*_TYPED_PROBES, *PLAIN_SUFFIXES)
        if path in self._paths and not suffix:
            candidates = []
        candidates += [path + probe for probe in (*probes, *_OTHER_PROBES)]
        found = next((candidate for candidate in candidates if candidate in self._paths), None)
        if found == f"{path}.d.ts" and any(f"{path}/index{probe}" in self._paths for probe in probes):
            return None  # A bundler loads the folder. The declarations beside it are about something else.
        variants = (path + platform + probe for platform in _PLATFORMS for probe in probes)
        return found or next((variant for variant in variants if variant in self._paths), None)

    def _folder(self, importer: str, folder: str) -> str | None:
        manifest = self._manifests.package(folder)
        entries = [join(folder, entry) for name in _ENTRY_FIELDS for entry in strings(manifest.get(name))]
        sources = [source for entry in entries for source in self._sources_of(folder, entry)]
        candidates = (*entries, *(join(entry, "index") for entry in entries), *sources, join(folder, "index"))
        files = (found for path in candidates if (found := self._file(importer, path)))
        if importer.endswith(PLAIN_SUFFIXES):  # The runtime loads the code, which has more than its declarations say.
            return min(files, key=lambda file: ".d." in posixpath.basename(file), default=None)
        return next(files, None)

    def _absent(self, candidates: list[str]) -> Unresolved:
        """Return a module with no file. It is missing only if no build or checkout could supply it."""
        for path in candidates:
            if path.startswith("..") or _GENERATED.search(path) or path in self._paths or self._is_ignored(path):
                return Unresolved.EXTERNAL
        return Unresolved.MISSING

    def _is_ignored(self, path: str) -> bool:
        stem = _OUTPUT_SUFFIX.sub("", path)
        spellings = [path, f"{stem}.ts", f"{stem}.tsx", f"{path}/index.ts", f"{stem}.json"]
        for folder in folders_above(path):
            if (name := join(folder, ".gitignore")) not in self._paths:
                continue
            lines = (self._files.read(name) or "").splitlines()
            # `*.js` hides what the compiler writes, which cannot outlive its source.
            patterns = tuple(line for line in lines if not line.rstrip().endswith(("*.js", "*.d.ts")))
            try:
                ignores = path_matcher(patterns)
            except (ValueError, re.error):
                return True
            if any(ignores(spelling[len(folder) :].lstrip("/")) for spelling in (*spellings, f"{stem}.js")):
                return True
        return False


def _exports(manifest: Mapping[str, Any]) -> Any:
    """Return a manifest's `exports` by subpath, or None if it has none."""
    exports = manifest.get("exports")
    is_short = exports is not None and not any(key.startswith(".") for key in mapping(exports))
    return {".": exports} if is_short else exports


def _mapped(entries: Any, specifier: str, conditions: Collection[str] | None = None) -> list[str]:
    """Return every file that `exports` or `imports` gives for a specifier, under these conditions or else any."""
    match = best_match(entries, specifier)
    return [target.replace("*", match[1]) for target in _targets(entries[match[0]], conditions, 0)] if match else []


def _targets(value: object, conditions: Collection[str] | None, depth: int) -> list[str]:
    if isinstance(value, str):
        return [value]
    chosen = [part for key, part in mapping(value).items() if conditions is None or key in conditions]
    parts = [] if depth == _DEEPEST_CONDITION else value if isinstance(value, list) else chosen
    return [target for part in parts for target in _targets(part, conditions, depth + 1)]
