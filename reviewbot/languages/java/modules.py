"""Which files make up a Java package, across source roots and build modules."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import cache, cached_property
from pathlib import Path
from posixpath import basename, commonpath, dirname, join
from typing import TYPE_CHECKING, Final

from reviewbot.languages.language import PRELUDE, Distribution, Files, Module, ModuleMap, Origin

if TYPE_CHECKING:
    from reviewbot.languages.writing import Writer

_STUBS: Final = f"{PRELUDE}java/"
_BUILD_FILES: Final = ("pom.xml", "build.gradle", "build.gradle.kts", "build.xml", "BUILD.bazel", "BUILD")
_OTHER_SOURCES: Final = (".kt", ".scala", ".groovy", ".aj", ".aidl", ".avsc", ".proto", ".g4", ".jj", ".jflex")
"""Files from which a build makes classes that Java code can use."""
_COMMENT: Final = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_PACKAGE_CLAUSE: Final = re.compile(r"^[ \t\ufeff]*package\s+([\w.$\s]+);", re.MULTILINE)
_SHARED_PREFIX: Final = re.compile(
    r"""(?: org\.apache\.commons | com\.fasterxml\.jackson | (?:com|io)\.github\.\w+
        | org\.(?:apache|codehaus|eclipse|glassfish|jboss|jetbrains|openjdk|springframework)
        | com\.(?:alibaba|android|facebook|google|ibm|microsoft|netflix|oracle|squareup|sun)
        | com | org | net | edu | gov | dev | [a-z]{2} | javax? | jakarta | jdk | sun | androidx? )\.""",
    re.VERBOSE,
)
"""Beginnings that unrelated libraries have in common."""
_DEPENDENCY: Final = re.compile(
    r"""<artifactId>|\b(?:api|implementation|compileOnly|annotationProcessor|id)[ (]|["']@"""
)
_SMALLEST_SHARE: Final = 20
"""A namespace of the project's own holds at least one in so many of its files."""
_ARTIFACT: Final = re.compile(r"<artifactId>\s*([^<\s]+)")


class JavaModules(ModuleMap):
    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self._modules: dict[tuple[str, str], Module] = {}
        self._projects: dict[str, str] = {}
        self._names: dict[str, str] = {}

    def resolve(self, importer: str, specifier: str) -> Module:
        if importer.startswith(PRELUDE):
            return _outside(specifier)
        key = self.project(importer), specifier
        if key not in self._modules:
            self._modules[key] = self._package(*key)
        return self._modules[key]

    def surroundings(self, path: str, space: int) -> Sequence[Module]:
        facts = self.files.facts(path)
        own = self.resolve(path, facts.package if facts else "")
        return [own, _outside("java.lang")] if own.files else [_outside("java.lang")]

    def brings_outside_code(self, path: str, added: str) -> bool:
        """Return whether a build file gains a dependency or a plugin, or a generator's input gains anything."""
        if path.endswith((".proto", ".avsc", ".thrift", ".xsd", ".wsdl", ".g4")):
            return True
        return path.rpartition("/")[2] in _BUILD_FILES and bool(_DEPENDENCY.search(added))

    def importers(self, path: str) -> Collection[str]:
        """Return the files of the package, and those that spell the last word of its name."""
        package = self._package_of.get(path, "")
        found = set(self._packages.get(package, ()))
        if package:
            words = [self.files.containing(word) for word in package.split(".")[-2:]]
            found.update(other for other in words[-1] if other in words[0] and other.endswith(".java"))
        return found

    def offered(self, importer: str, specifier: str) -> Module | None:
        if specifier in self._packages:
            return self._package("", specifier) if specifier else None
        is_gone = specifier in self._earlier_packages and not self._unread_in(specifier)
        return Module(specifier, Origin.MISSING) if is_gone else None

    @cached_property
    def _earlier_packages(self) -> Collection[str]:
        return JavaModules(self.earlier)._packages if self.earlier else ()

    def distribution(self, path: str) -> Distribution | None:
        package = self._package_of.get(path, "")
        word = (_namespace(package) or package).rpartition(".")[2]
        return Distribution(self._published_name(self.project(path)), word) if word else None

    def required(self, importer: str, name: str) -> str | None:
        """Read the project's build files, then the root's, and Gradle's catalogue of versions."""
        paths = [join(folder, file) for folder in (self.project(importer), "") for file in _BUILD_FILES]
        text = "\n".join(self.files.read(path) or "" for path in (*paths, "gradle/libs.versions.toml"))
        artifact = re.escape(name)
        maven = rf"<dependency>(?:(?!</dependency>).)*?<artifactId>\s*{artifact}\s*</artifactId>(.*?)</dependency>"
        versions = [_tag("version", rest) for rest in re.findall(maven, text, re.DOTALL)]
        versions += re.findall(rf"""["'][\w.-]+:{artifact}(?::([^"':@]*)|["'])""", text)
        if not versions:
            return None
        version = next(filter(None, versions), "")
        return _tag(version.strip("${}"), text) if version.startswith("$") else version

    def _published_name(self, project: str) -> str:
        if project not in self._names:
            settings = " ".join(self.files.read(f"settings.gradle{kind}") or "" for kind in ("", ".kts"))
            root = re.search(r"""rootProject\.name\s*=\s*["']([\w.-]+)""", settings)
            self._names[project] = self._artifact(project) or (root[1] if root else "")
        return self._names[project]

    def child(self, module: Module, name: str) -> Module | None:
        package, _, project = module.key.partition("@")
        dotted = f"{package}.{name}" if package else name
        if module.origin is not Origin.REPOSITORY:
            return None
        if dotted in self._packages:
            return self._package(project, dotted)
        if not self._is_own(package) or any(self._may_define(path, name) for path in self._unread_in(package)):
            return Module(dotted, Origin.EXTERNAL)
        return None

    def writer(self, path: str) -> "Writer":
        from reviewbot.languages.java.writing import JavaWriter

        return JavaWriter(self.files, path)

    def project(self, path: str) -> str:
        folder = dirname(path)
        if folder not in self._projects:
            is_root = not folder or any(join(folder, name) in self.files.paths for name in _BUILD_FILES)
            self._projects[folder] = folder if is_root else self.project(folder)
        return self._projects[folder]

    def shares_package(self, user: str, definer: str) -> bool:
        first, second = self.files.facts(user), self.files.facts(definer)
        return first is None or second is None or first.package == second.package

    # ---- Packages

    def _package(self, project: str, package: str) -> Module:
        paths = self._packages.get(package)
        if not paths:
            return Module(package, Origin.MISSING) if self._is_missing_package(package) else _outside(package)
        by_name = defaultdict(list)
        for path in paths:
            by_name[basename(path)].append(path)
        chosen = [path for name, twins in by_name.items() for path in self._nearest(project, name, twins)]
        key = package if len(chosen) == len(paths) else f"{package}@{project}"
        return Module(key, Origin.REPOSITORY, tuple(chosen))

    def _is_missing_package(self, package: str) -> bool:
        """Return whether a package with no files had some earlier. Otherwise a library may share the namespace."""
        return package in self._earlier_packages and self._is_own(package) and not self._unread_in(package)

    def _is_own(self, package: str) -> bool:
        """Return whether a package's namespace holds a fair share of the files. Else it is a library's, patched."""
        return self._namespace_sizes[_namespace(package)] * _SMALLEST_SHARE >= len(self._package_of)

    @cached_property
    def _namespace_sizes(self) -> Counter[str]:
        return Counter(map(_namespace, self._package_of.values()))

    def _nearest(self, project: str, name: str, twins: list[str]) -> list[str]:
        """Choose among classes of one full name: the project's own, else a dependency's, else the closest."""
        if len(twins) == 1 or name == "package-info.java":
            return twins
        build = " ".join(self.files.read(join(project, name)) or "" for name in _BUILD_FILES)
        mentioned = set(re.findall(r"[\w.-]+", build))

        def closeness(path: str) -> tuple[bool, bool, int]:
            other = self.project(path)
            return other == project, self._artifact(other) in mentioned, len(commonpath([project, other]))

        best = max(map(closeness, twins))
        return [path for path in twins if closeness(path) == best]

    def _artifact(self, project: str) -> str:
        """Return the name by which other build files depend on a project."""
        pom = self.files.read(join(project, "pom.xml")) or ""
        match = _ARTIFACT.search(pom.partition("</parent>")[2] or pom)
        return match[1] if match else basename(project)

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        packages = defaultdict(list)
        for path, package in self._package_of.items():
            packages[package].append(path)
        return dict(packages)

    @cached_property
    def _package_of(self) -> dict[str, str]:
        """Return a file's package. Where a folder's first file agrees with its path, the others are not read."""
        folders = defaultdict(list)
        for path in sorted(path for path in self.files.sources if path.endswith(".java")):
            if basename(path) != "module-info.java":
                folders[dirname(path)].append(path)
        found: dict[str, str] = {}
        for folder, paths in folders.items():
            package = self._clause(paths[0])
            is_regular = bool(package) and f"/{folder}".endswith("/" + package.replace(".", "/"))
            found |= {path: package if is_regular else self._clause(path) for path in paths}
        return found

    def _clause(self, path: str) -> str:
        text = self.files.read(path) or ""
        end = 0
        # Comments are skipped only as far as the clause, since a string further on may look like one.
        while match := _PACKAGE_CLAUSE.search(text, end):
            comment = _COMMENT.search(text, end, match.end())
            if comment is None or comment.start() > match.start():
                return "".join(match[1].split())
            end = (_COMMENT.match(text, comment.start()) or comment).end()
        return ""

    # ---- Classes that are not read

    def _unread_in(self, package: str) -> list[str]:
        suffix = "/" + package.replace(".", "/")
        paths = self._unread_sources.get(package.rpartition(".")[2], ())
        return [path for path in paths if f"/{dirname(path)}".endswith(suffix)]

    def _may_define(self, path: str, name: str) -> bool:
        if basename(path).partition(".")[0] == name:
            return True
        declaration = rf"\b(?:class|interface|object|trait|enum|record|message)\s+{re.escape(name)}\b"
        return not name.islower() and re.search(declaration, self.files.read(path) or "") is not None

    @cached_property
    def _unread_sources(self) -> dict[str, list[str]]:
        """Return the unread JVM sources by their folder's name: other languages, templates and generated Java."""
        found = defaultdict(list)
        for path in self.files.paths:
            if path.endswith(_OTHER_SOURCES) or (".java" in path and path not in self.files.sources):
                found[basename(dirname(path))].append(path)
        return dict(found)


def _tag(name: str, text: str) -> str:
    """Return the text of the first XML element of this name, or ""."""
    match = re.search(rf"<{re.escape(name)}>\s*([^<\s]+)", text)
    return match[1] if match else ""


def _namespace(package: str) -> str:
    """Return the part of a package's name that belongs to one project or its owner."""
    shared = _SHARED_PREFIX.match(package + ".")
    end = package.find(".", shared.end() if shared else 0)
    return package if end < 0 else package[:end]


@cache
def _stub_packages() -> frozenset[str]:
    return frozenset(path.stem for path in (Path(__file__).parent / "prelude").glob("*.java"))


def _outside(package: str) -> Module:
    if package in _stub_packages():
        return Module(package, Origin.PRELUDE, (f"{_STUBS}{package}.java",))
    return Module(package, Origin.EXTERNAL)
