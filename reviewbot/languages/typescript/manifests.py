"""`tsconfig.json` and `package.json`, read as data. What is malformed counts as absent."""

import json
import posixpath
import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from functools import cache, cached_property, lru_cache
from typing import Any, Final

from msgspec import Struct, field

from reviewbot.languages.language import Files
from reviewbot.paths import folders_above

UNIMPORTED: Final = "#components/"
"""Before a component's name, the specifier of one that a template uses and does not import."""
OWNER: Final = "<component>"
"""In a template, the specifier of the file that names it, and the name under which that exports its class."""

_STRING = r'("(?:[^"\\\n]|\\.)*")'
_COMMENT = re.compile(rf"{_STRING}|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|,(?=\s*[\]}}])")
_PNPM_PACKAGES = re.compile(r"^packages:(.*?)(?=^\w|\Z)", re.MULTILINE | re.DOTALL)
_PNPM_PATTERN = re.compile(r"""(?:^\s*-|[\[,])\s*["']?([^"'\s,\]#]+)""", re.MULTILINE)
_DEPENDENCY_FIELDS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_CONFIG_NAME = re.compile(r"[tj]sconfig(?:[.-].*)?\.json")
_ONE_MAJOR = re.compile(r"[~^=]?v?(\d+)(?:\.[\w.+*-]+)?")
_MANIFEST_NAMES = frozenset({"package.json", "pnpm-workspace.yaml", "lerna.json"})


class Config(Struct):
    """What a tsconfig says of module resolution and of null, with every path taken from the repository's root."""

    base_url: str | None = None
    paths: dict[str, list[str]] = field(default_factory=dict)
    paths_folder: str = ""
    root_folders: list[str] = field(default_factory=list)
    output_folder: str | None = None
    source_folder: str | None = None
    include: list[str] | None = None
    exclude: list[str] = field(default_factory=list)
    is_strict: bool = False
    checks_null: bool | None = None
    """None where it follows `is_strict`."""
    isolates_modules: bool = False
    skips_declarations: bool = False
    checks_types: bool = True
    """False for a linter's config, and for that of ts-jest if it translates each module alone."""

    def aliases(self) -> dict[str, list[str]]:
        folder = self.paths_folder if self.base_url is None else self.base_url
        return {pattern: [join(folder, target) for target in targets] for pattern, targets in self.paths.items()}

    def includes(self, path: str) -> bool:
        return self.include is None or _matches(path, self.include)


def _matches(path: str, patterns: list[str]) -> bool:
    globs = (pattern.replace("**/", "*") for pattern in patterns)
    return any(fnmatchcase(path, glob) or fnmatchcase(path, f"{glob}/*") or not glob for glob in globs)


class Manifests:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._documents: dict[str, dict[str, Any]] = {}
        self._configs: dict[str, Config] = {}
        self._folder_configs: dict[str, list[Config]] = {}
        self._null_checks: dict[str, bool] = {}
        self.configs = cache(self._find_configs)
        self.package_folders = cache(self._find_package_folders)
        self._is_member = cache(self._lists_member)

    def document(self, path: str) -> dict[str, Any]:
        if path not in self._documents:
            self._documents[path] = _parse(self._files.read(path) or "") if path in self._files.paths else {}
        return self._documents[path]

    # ---- tsconfig.json

    def _find_configs(self, path: str) -> list[Config]:
        """Return the configs that may govern a file: nearest first, and in one folder those that include it first."""
        return [
            config
            for folder in folders_above(path)
            for config in sorted(self.configs_in(folder), key=lambda own: not own.includes(path))
        ]

    def checks_null(self, path: str) -> bool:
        """Return whether each of the nearest configs that include a file turns `strictNullChecks` on.

        So must any in a nearer folder, which may reach the file through imports.
        """
        if path not in self._null_checks:
            nearest: list[Config] = []
            including: list[Config] = []
            for folder in folders_above(path):
                including = [own for own in self.configs_in(folder) if own.includes(path)]
                nearest += including or self.configs_in(folder)
                if including:
                    break
            settings = {config.is_strict if config.checks_null is None else config.checks_null for config in nearest}
            self._null_checks[path] = bool(including) and settings == {True}
        return self._null_checks[path]

    def is_excluded(self, path: str) -> bool:
        """Return whether the compiler has configs above a file, and each leaves it out or lists it in `exclude`."""
        configs = [config for config in self.configs(path) if config.checks_types]
        return bool(configs) and all(not config.includes(path) or _matches(path, config.exclude) for config in configs)

    def all_configs(self) -> list[Config]:
        return [self._config(path) for paths in self._config_files.values() for path in paths]

    def configs_in(self, folder: str) -> list[Config]:
        """Return a folder's own config, those that it refers to, and its variants, such as `tsconfig.app.json`."""
        if folder not in self._folder_configs:
            main = [path for name in ("tsconfig.json", "jsconfig.json") if self.document(path := join(folder, name))]
            references = [
                self._config_file(folder, reference["path"])
                for path in main
                for reference in _listed(self.document(path).get("references"))
                if isinstance(reference, dict) and isinstance(reference.get("path"), str)
            ]
            paths = dict.fromkeys([*main, *filter(None, references), *self._config_files.get(folder, ())])
            self._folder_configs[folder] = [self._config(path) for path in paths]
        return self._folder_configs[folder]

    @cached_property
    def _config_files(self) -> dict[str, list[str]]:
        by_folder: dict[str, list[str]] = {}
        for path in sorted(path for path in self._files.paths if "sconfig" in path):
            folder, name = posixpath.split(path)
            if _CONFIG_NAME.fullmatch(name):
                by_folder.setdefault(folder, []).append(path)
        return by_folder

    def _config(self, path: str) -> Config:
        if path not in self._configs:
            config = self._configs[path] = Config()
            folder, document = posixpath.dirname(path), self.document(path)
            for source in self._extended(path, set()):
                _apply(config, self.document(source), posixpath.dirname(source), folder)
            name = posixpath.basename(path)
            config.checks_types = "eslint" not in name and not ("jest" in name and config.isolates_modules)
            if config.include is None:
                config.include = [] if "files" in document else [folder]
            config.include += [join(folder, name) for name in strings(document.get("files"))]
        return self._configs[path]

    def _extended(self, path: str, seen: set[str]) -> list[str]:
        """Return a config and all that it extends, in the order in which they apply."""
        seen.add(path)
        order = []
        for specifier in strings(self.document(path).get("extends")):
            if specifier.startswith("."):
                base = self._config_file(posixpath.dirname(path), specifier)
            else:
                name, subpath = split_package(specifier)
                folders = self.packages.get(name)
                base = self._config_file(folders[0], subpath) if folders else None
            if base and base not in seen:
                order += self._extended(base, seen)
        return [*order, path]

    def _config_file(self, folder: str, specifier: str) -> str | None:
        path = join(folder, specifier)
        candidates = (path, f"{path}.json", join(path, "tsconfig.json"))
        return next((candidate for candidate in candidates if candidate in self._files.paths), None)

    # ---- package.json

    def package(self, folder: str) -> dict[str, Any]:
        return self.document(join(folder, "package.json"))

    def _find_package_folders(self, path: str) -> list[str]:
        """Return the packages that hold a file, innermost first."""
        return [folder for folder in folders_above(path) if join(folder, "package.json") in self._files.paths]

    @cached_property
    def packages(self) -> dict[str, list[str]]:
        """Return the folders of the repository's packages, by name, outermost first."""
        found: dict[str, list[str]] = {}
        manifests = (path for path in self._files.paths if f"/{path}".endswith("/package.json"))
        for path in sorted(manifests, key=lambda path: (path.count("/"), path)):
            if "node_modules/" not in path and isinstance(name := self.document(path).get("name"), str):
                found.setdefault(name, []).append(posixpath.dirname(path))
        return found

    def dependency(self, importer: str, name: str) -> tuple[str, str] | None:
        """Return the folder of the nearest package that depends on this name, and the version that it asks for."""
        for folder in self.package_folders(importer):
            for section in _DEPENDENCY_FIELDS:
                if isinstance(version := mapping(self.package(folder).get(section)).get(name), str):
                    return folder, version
        return None

    def linked_package(self, importer: str, name: str) -> str | None:
        """Return the folder that a package manager would link under this name, rather than download."""
        dependent, version = self.dependency(importer, name) or (None, "")
        if dependent is not None and version.startswith(("file:", "link:", "portal:")):
            return join(dependent, version.partition(":")[2])
        folders = self.packages.get(name, [])
        folders = [folder for folder in folders if not _rules_out(version, self.package(folder).get("version"))]
        if not folders or version.startswith("npm:"):
            return None
        for root in folders_above(importer):
            members = [folder for folder in folders if self._is_member(root, folder)]
            if members and (dependent in (None, root) or self._is_member(root, dependent or "")):
                return members[0]
        if version.startswith("workspace:"):
            return folders[0]
        return next((folder for folder in folders if not version and is_inside(importer, folder)), None)

    def _lists_member(self, root: str, folder: str) -> bool:
        declared = self.package(root).get("workspaces")
        patterns = strings(mapping(declared).get("packages") or declared)
        patterns += strings(self.document(join(root, "lerna.json")).get("packages"))
        pnpm = join(root, "pnpm-workspace.yaml")
        if pnpm in self._files.paths and (section := _PNPM_PACKAGES.search(self._files.read(pnpm) or "")):
            patterns += _PNPM_PATTERN.findall(section[1])
        return any(fnmatchcase(folder, join(root, pattern).replace("**/", "*")) for pattern in patterns)


def _rules_out(wanted: str, version: object) -> bool:
    """Return whether a plain range asks for another major version, so the published package is installed."""
    asked = _ONE_MAJOR.fullmatch(wanted.strip())
    return bool(asked and isinstance(version, str) and version.partition(".")[0] not in (asked[1], "0"))


def is_manifest(path: str) -> bool:
    name = posixpath.basename(path)
    return name in _MANIFEST_NAMES or (name.endswith(".json") and "sconfig" in path) or "typescript-config/" in path


def _apply(config: Config, document: dict[str, Any], folder: str, final_folder: str) -> None:
    """Add one file's settings. Its paths start from its own folder, or with `${configDir}` from the final config's."""

    def anchored(path: str) -> str:
        return path.replace("${configDir}", f"/{final_folder}")

    def located(paths: object) -> list[str]:
        return [join(folder, anchored(path)) for path in strings(paths)]

    options = mapping(document.get("compilerOptions"))
    config.base_url = next(iter(located(options.get("baseUrl"))), config.base_url)
    config.output_folder = next(iter(located(options.get("outDir"))), config.output_folder)
    config.source_folder = next(iter(located(options.get("rootDir"))), config.source_folder)
    config.root_folders = located(options.get("rootDirs")) or config.root_folders
    config.is_strict = options.get("strict", config.is_strict) is True
    config.isolates_modules = options.get("isolatedModules", config.isolates_modules) is True
    config.skips_declarations = options.get("skipLibCheck", config.skips_declarations) is True
    if "strictNullChecks" in options:
        config.checks_null = options["strictNullChecks"] is True
    if "paths" in options:
        config.paths = {key: list(map(anchored, strings(value))) for key, value in mapping(options["paths"]).items()}
        config.paths_folder = folder
    if "include" in document:
        config.include = located(document["include"])
    if "exclude" in document:
        config.exclude = located(document["exclude"])


def parse_json(text: str) -> object:
    """Parse JSON that may have comments and trailing commas, or be blank, as a tsconfig may."""
    try:
        return json.loads(text)
    except ValueError:
        return json.loads(_without_comments(text).strip() or "{}")


def _parse(text: str) -> dict[str, Any]:
    try:
        return dict(mapping(parse_json(text.lstrip("\ufeff"))))
    except (ValueError, RecursionError):
        return {}


def _without_comments(text: str) -> str:
    return _TRAILING_COMMA.sub(r"\1", _COMMENT.sub(r"\1", text))


def best_match(patterns: Mapping[str, Any], specifier: str) -> tuple[str, str] | None:
    """Return the key that equals a specifier, or has its longest prefix, and what its `*` stands for."""
    if specifier in patterns:
        return specifier, ""
    for pattern in sorted(patterns, key=lambda pattern: (-pattern.find("*"), -len(pattern))):
        prefix, star, suffix = pattern.partition("*")
        if star and specifier.startswith(prefix) and specifier[len(prefix) :].endswith(suffix):
            return pattern, specifier[len(prefix) : len(specifier) - len(suffix)]
    return None


def split_package(specifier: str) -> tuple[str, str]:
    """Split `@scope/name/a/b` into the package's name and the subpath `./a/b`."""
    parts = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:length]), "/".join([".", *parts[length:]])


def mapping(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}


def strings(value: object) -> list[str]:
    return [item for item in _listed(value) if isinstance(item, str)]


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


@lru_cache(maxsize=20_000)
def join(folder: str, path: str) -> str:
    """Return a path from the repository's root, which is the empty folder."""
    joined = posixpath.normpath(posixpath.join(folder, path)).lstrip("/")
    return "" if joined == "." else joined


def is_inside(path: str, folder: str) -> bool:
    return not folder or path.startswith(f"{folder}/")
