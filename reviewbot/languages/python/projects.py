"""The folders that Python would search for a top-level module, worked out from a repository's layout and config."""

import configparser
import re
from collections import defaultdict
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cached_property
from posixpath import basename, dirname, join, normpath

import tomli

from reviewbot.languages.framework import Frameworks
from reviewbot.languages.language import Files
from reviewbot.paths import folders_from

PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_SOURCE_FOLDERS = ("src", "lib", "python")
_SIDE_FOLDERS = frozenset(
    {"test", "tests", "testing", "testdata", "fixtures", "example", "examples", "samples", "doc", "docs", "templates",
     "vendor", "_vendor", "third_party", "site-packages", "stubs", "typings"}
)  # fmt: skip
_BUILT_FROM = (".pyx", ".pyd", ".so", ".c", ".cc", ".cpp", ".rs", ".py.in", ".pyx.in", ".pyx.tp", ".pyc")
_TOML_ROOTS = (
    "tool.setuptools.packages.find.where", "tool.setuptools.package-dir.", "tool.poetry.packages.from",
    "tool.pdm.build.package-dir", "tool.maturin.python-source", "tool.uv.build-backend.module-root",
    "tool.hatch.build.targets.wheel.sources",
)  # fmt: skip
_LISTS_DEPENDENCIES = re.compile(
    r"(?:^|/)(?:pyproject\.toml|setup\.(?:py|cfg)|Pipfile|\.gitmodules|environment\.ya?ml)$|requirements.*\.(?:txt|in)$"
)
_DEPENDENCY_ENDINGS = (".toml", "setup.py", ".cfg", "Pipfile", ".gitmodules", ".yml", ".yaml", ".txt", ".in")
_NAMES = {
    "pyproject.toml": re.compile(r"""(?m)^\[(?:project|tool\.poetry)\].*\n(?:(?!\[).*\n)*?name\s*=\s*["']([\w.-]+)"""),
    "setup.cfg": re.compile(r"(?m)^\[metadata\].*\n(?:(?!\[).*\n)*?name\s*=\s*([\w.-]+)"),
    "setup.py": re.compile(r"""(?s)\bsetup\(.*?\bname\s*=\s*["']([\w.-]+)"""),
}
_STAND_IN = re.compile(r"(?:^|[/_-])(?:fake|mock|stub)s?(?:[/_-]|$)")
_SETUP_ROOT = re.compile(r"""package_dir\s*=\s*\{\s*(?:""|'')\s*:\s*["']([^"']+)""")


class SourceTree:
    def __init__(self, files: Files, frameworks: Frameworks) -> None:
        self._files, self._frameworks = files, frameworks
        self.folders: set[str] = set()
        """Those with Python code in or below them."""
        self.projects: set[str] = set()
        self._holders: dict[str, set[str]] = defaultdict(set)
        """For the name of each module, the folders that hold one."""
        self._search_paths: dict[str, list[str]] = {}
        self._configured: dict[str, list[str]] = {}
        self._names: dict[str, str] = {}
        self._pyprojects: dict[str, object] = {}
        self._roots_by_name: dict[tuple[str, str], list[str]] = {}
        places = [path.rpartition("/") for path in files.paths if path.endswith((".py", ".pyi", ".toml", ".cfg"))]
        for folder, _, name in places:
            if name in PROJECT_FILES:
                self.projects.add(folder)
            stem, _, suffix = name.rpartition(".")
            if suffix in ("py", "pyi"):
                self._holders[stem].add(folder)
                if folder not in self.folders:
                    self._add_folder(folder)

    def _add_folder(self, folder: str) -> None:
        while folder and folder not in self.folders:
            self.folders.add(folder)
            folder, _, name = folder.rpartition("/")
            self._holders[name].add(folder)

    def file(self, stem: str) -> str | None:
        """Return a module's source, or else its stub."""
        return next((path for path in (f"{stem}.py", f"{stem}.pyi") if path in self._files.paths), None)

    def is_package(self, folder: str) -> bool:
        return self.file(join(folder, "__init__")) is not None

    def is_root(self, folder: str) -> bool:
        """Return whether a folder's modules can be imported by their own names."""
        return folder in self._project_roots or folder in self._search_path(folder)

    def holds_scripts(self, folder: str) -> bool:
        return not any(map(self.is_package, folders_from(folder)))

    def roots_containing(self, name: str, importer_folder: str) -> list[str]:
        """Return the folders in which an importer would find a top-level name, the likeliest first."""
        if (name, importer_folder) not in self._roots_by_name:
            self._roots_by_name[name, importer_folder] = self._find_roots(name, importer_folder)
        return self._roots_by_name[name, importer_folder]

    def is_on_path(self, path: str, importer_folder: str) -> bool:
        """Return whether a file's top-level package lies where an importer looks, or where a project installs from."""
        root = next((folder for folder in folders_from(dirname(path)) if not self.is_package(folder)), "")
        return root in self._project_roots or root in self._search_path(importer_folder)

    def installs(self, name: str) -> bool:
        """Return whether installing one of the projects gives a top-level module of this name."""
        return not self._project_roots.isdisjoint(self.roots_containing(name, ""))

    def installed_as(self, path: str) -> tuple[str, str] | None:
        """Return the folder that a file is installed from, and the top-level module that then holds it."""
        root = next((folder for folder in folders_from(dirname(path)) if folder in self._project_roots), None)
        if root is None:
            return None
        top = path.removeprefix(root).lstrip("/").partition("/")[0].partition(".")[0]
        return (root, top) if top.isidentifier() else None

    def project_name(self, folder: str) -> str:
        """Return the name under which the nearest project is published, or ""."""
        project = next((above for above in folders_from(folder) if above in self.projects), "")
        if project not in self._names:
            found = (pattern.search(self._files.read(join(project, file)) or "") for file, pattern in _NAMES.items())
            self._names[project] = next((match[1] for match in found if match), "")
        return self._names[project]

    def requirement(self, name: str) -> str | None:
        """Return the versions that a list of dependencies allows for a package: "" for any, None if none has it."""
        spelled = "[-_.]".join(map(re.escape, re.split(r"[-_.]+", name)))
        pattern = (
            rf"""(?im)(?:^[ \t]*|["']|egg=){spelled}(?:\[.*?\])?[ \t]*(?:([<>=!~]=?[ \d][\w.*,<>=!~ ]*)|["'@;=#]|$)"""
        )
        match = next(filter(None, (re.search(pattern, text) for text in self._dependency_lists)), None)
        return None if match is None else (match[1] or "").strip(" ,").removeprefix("==").rstrip("=")

    def _find_roots(self, name: str, importer_folder: str) -> list[str]:
        holders = self._holders.get(name)
        if not holders:
            return []
        near = [root for root in self._search_path(importer_folder) if root in holders]
        far = [root for root in holders if root not in near and self._is_shared(root, name, importer_folder)]
        far.sort(key=lambda root: (-len(set(folders_from(root)) & set(folders_from(importer_folder))), len(root), root))
        roots = [root for root in near + far if self._is_importable(join(root, name))]
        # Python takes a bare folder for a package only when the whole path has nothing better.
        return sorted(roots, key=lambda root: not self._is_regular(join(root, name)))

    def other_portions(self, stem: str) -> list[str]:
        """Return where a module of a namespace package would lie in the other projects."""
        roots = self._project_roots
        home = next((folder for folder in folders_from(dirname(stem)) if folder in roots), None)
        if home is None or self.is_package(dirname(stem)) or dirname(stem) == home:
            return []
        return [join(root, stem.removeprefix(home).lstrip("/")) for root in sorted(roots) if root != home]

    def may_be_built(self, stem: str) -> bool:
        """Return whether a module with no source may be compiled, generated or ignored by git."""
        name, paths = basename(stem), self._files.paths
        if name.endswith(("_pb2", "_pb2_grpc")) or any(stem + suffix in paths for suffix in _BUILT_FROM):
            return True
        return any(self._ignores(folder, stem) for folder in folders_from(dirname(stem)))

    def depends_on(self, module_path: str) -> bool:
        """Return whether a project requires a distribution named after this module, as `a-b` is after `a/b`."""
        name = "[-_.]".join(map(re.escape, re.findall(r"[^/_]+", module_path)))
        return re.search(rf"(?im)(?:^\s*|[\"']){name}(?![\w/])", self._requirements) is not None

    def may_supply(self, name: str) -> bool:
        """Return whether a dependency, a submodule or a folder on the path might hold this top-level module."""
        if any(not self.is_package(folder) for folder in self._holders.get(name, ())):
            return True
        pattern = "[-_.]".join(map(re.escape, name.strip("_").split("_")))
        return re.search(pattern, self._requirements, re.IGNORECASE) is not None

    @cached_property
    def _requirements(self) -> str:
        return "\n".join(self._dependency_lists)

    @cached_property
    def _dependency_lists(self) -> list[str]:
        paths = [path for path in self._files.paths if path.endswith(_DEPENDENCY_ENDINGS)]
        return [self._files.read(path) or "" for path in paths if _LISTS_DEPENDENCIES.search(path)]

    # ---- Roots

    def _search_path(self, folder: str) -> list[str]:
        if folder not in self._search_paths:
            roots = []
            for above in folders_from(folder):
                if above in self.projects or not above or not self.is_package(above):
                    roots += [above, *self.source_roots(above)]
            # A folder that lacks `__init__.py` inside a package is part of that package, so it comes last.
            inner = [root for root in roots if root and root not in self.projects and not self.holds_scripts(root)]
            self._search_paths[folder] = list(dict.fromkeys([root for root in roots if root not in inner] + inner))
        return self._search_paths[folder]

    def source_roots(self, folder: str) -> list[str]:
        """Return the folders that convention, or the config in this one, puts on the path."""
        if folder not in self._configured:
            usual = [root for name in _SOURCE_FOLDERS if not self.is_package(root := join(folder, name))]
            configured = [normpath(join(folder, root)) for root in self._configured_roots(folder)]
            self._configured[folder] = [root for root in configured + usual if root in self.folders]
        return self._configured[folder]

    @cached_property
    def _project_roots(self) -> set[str]:
        return {root for project in {"", *self.projects} for root in (project, *self.source_roots(project))}

    def _is_shared(self, root: str, name: str, importer_folder: str) -> bool:
        """Return whether a module off the importer's own path is likely installed, or put on the path, for its use."""
        around = set(folders_from(importer_folder))
        common = next(folder for folder in folders_from(root) if folder in around)
        is_below_importer = bool(common) and common == importer_folder
        way = root.removeprefix(common)
        if not is_below_importer and (not _SIDE_FOLDERS.isdisjoint(way.split("/")) or _STAND_IN.search(way)):
            return False
        if self.is_package(join(root, name)):
            return not self.is_package(root) and (
                root in self._project_roots or self.holds_scripts(root) or is_below_importer
            )
        return root in self._project_roots and name not in ("setup", "conftest", "tests", "test", "docs")

    def _is_regular(self, stem: str) -> bool:
        return self.is_package(stem) or self.file(stem) is not None

    def _is_importable(self, stem: str) -> bool:
        """Return whether a path is a module. A bare folder is not if it is a project, or is named after a library."""
        if self._is_regular(stem):
            return True
        folder, _, name = stem.rpartition("/")
        is_library = self.requirement(name) is not None and self.project_name(folder).replace("-", "_") != name
        return stem not in self.projects and not is_library

    # ---- Config, read as data

    def _configured_roots(self, folder: str) -> list[str]:
        roots = self.settings(folder, *_TOML_ROOTS)
        roots += [root for framework in self._frameworks for root in framework.import_roots(self, folder)]
        roots += self.settings(folder, "tool.pyright.extraPaths", "tool.mypy.mypy_path")
        roots += [dirname(str(package)) for package in self.settings(folder, "tool.hatch.build.targets.wheel.packages")]
        roots += _SETUP_ROOT.findall(self.read(folder, "setup.py"))
        roots += re.findall(r"(?m)^\s*=\s*(\S+)", "\n".join(self.ini(folder, "package_dir", ["setup.cfg"])))
        return [root for root in roots if isinstance(root, str)]

    def read(self, folder: str, name: str) -> str:
        path = join(folder, name)
        return (self._files.read(path) or "").removeprefix("\ufeff") if path in self._files.paths else ""

    def settings(self, folder: str, *keys: str) -> list[object]:
        """Return the values under some dotted keys of a folder's `pyproject.toml`."""
        if folder not in self._pyprojects:
            self._pyprojects[folder] = self._pyproject(folder)
        return [value for key in keys for value in _look_up(self._pyprojects[folder], key)]

    def _pyproject(self, folder: str) -> object:
        try:
            return tomli.loads(self.read(folder, "pyproject.toml"))
        except (tomli.TOMLDecodeError, RecursionError):
            return {}

    def ini(self, folder: str, option: str, names: Iterable[str]) -> list[str]:
        """Return an option's values in any section of these INI files."""
        values = []
        for name in names:
            if option not in (text := self.read(folder, name)):
                continue
            parser = configparser.ConfigParser(interpolation=None, strict=False)
            try:
                parser.read_string(text)
            except configparser.Error:
                continue
            values += [parser[section][option] for section in parser.sections() if option in parser[section]]
        return values

    def _ignores(self, folder: str, stem: str) -> bool:
        """Return whether a `.gitignore` names this module's file. Folders do not count: most name `lib`."""
        relative = stem.removeprefix(folder).lstrip("/") + ".py"
        patterns = [line.strip().removeprefix("**/") for line in self.read(folder, ".gitignore").splitlines()]
        return any(
            fnmatchcase(relative if "/" in pattern else basename(relative), pattern.lstrip("/")) for pattern in patterns
        )


def _look_up(config: object, dotted: str) -> list[object]:
    """Return the values under a dotted key, through any lists on the way."""
    values = [config]
    for key in dotted.split("."):
        found = [value[key] for value in values if isinstance(value, dict) and key in value]
        values = [item for value in found for item in (value if isinstance(value, list) else [value])]
    return values
