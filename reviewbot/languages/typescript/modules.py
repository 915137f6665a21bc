"""How TypeScript and JavaScript files find each other."""

import posixpath
import re
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from reviewbot.languages.language import PRELUDE, Distribution, Files, Module, ModuleMap, Origin
from reviewbot.languages.manifest_syntax import syntax_error
from reviewbot.languages.typescript.conventions import Conventions
from reviewbot.languages.typescript.manifests import (
    Manifests,
    is_inside,
    is_manifest,
    join,
    mapping,
    parse_json,
    split_package,
)
from reviewbot.languages.typescript.specifiers import PLAIN_SUFFIXES, TYPED_SUFFIXES, Specifiers, Target, Unresolved
from reviewbot.languages.typescript.walker import THIS_MODULE
from reviewbot.paths import folders_above

if TYPE_CHECKING:
    from reviewbot.languages.writing import Writer

_LISTS_EXPORTS = re.compile(r"^export\s*(?:=|(?:type\s*)?\{)", re.MULTILINE)
_SUFFIXES = (*TYPED_SUFFIXES, *PLAIN_SUFFIXES, ".vue", ".svelte", ".astro")
_GLOBALS = Module("globalThis", Origin.PRELUDE, (f"{PRELUDE}typescript/globals.ts",))
_TEST_FILE = re.compile(
    r"(?:^|/)(?:__tests__|__mocks__|tests?|specs?|e2e)/|[./_-](?:test|spec|test-d|cy|e2e)\.[cm]?[jt]sx?$"
)
_EXPORTS = re.compile(r"^export (default \{)?", re.MULTILINE)
_DEFINES = re.compile(r"^[ \t]*define\(", re.MULTILINE)
_SPECIFIER = re.compile(
    r"""(?:\bfrom|\bimport|\b(?:import|require|\w+Actual|mock|doMock)\s*(?:<.*>)?\()\s*["'`]([^"'`\n]*)"""
)
_MODULE_SYNTAX = re.compile(r"^(?:import|export)\b", re.MULTILINE)
_GLOBAL_BLOCK = re.compile(r"\bdeclare\s+global\b")
_DECLARED = re.compile(r"\b(?:class|const(?:\s+enum)?|enum|function|interface|let|namespace|type|var)\s+([\w$]+)")
_MODULE_BLOCK = re.compile(r"""\bdeclare\s+module\s*["']""")
_PLATFORM_NAME = re.compile(
    r"(?:HTML|SVG)\w*(?:Element|Collection|Matrix|Point|Rect)\w*|\w+Event(?:Map|Init)|\w+Decorator|\w+ArrayConstructor"
    r"|(?:CSS|DOM|GPU|IDB|MIDI|RTC|XR|Canvas|FileSystem|FontFace|Performance|ServiceWorker|Speech|WebGL)[A-Z]\w+"
    r"|(?:Media(?:Query|Stream|Track|Recorder|Device|Source)|(?:Readable|Writable|Transform)Stream|\w+Observer)\w*"
)
_MODULE_WORDS = ("import", "export", "require", "exports")


def is_test_file(path: str) -> bool:
    return bool(_TEST_FILE.search(f"/{path}"))


class TypeScriptModules(ModuleMap):
    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self._manifests = Manifests(files)
        self._specifiers = Specifiers(files, self._manifests)
        self._modules: dict[tuple[str, str], Module] = {}
        self._imported: dict[str, set[str]] = {}
        self._importers: dict[str, list[str]] = {}
        self._surroundings: dict[tuple[str, bool], list[Module]] = {}

    @cached_property
    def _conventions(self) -> list[Conventions]:
        kinds = [framework.conventions for framework in self.frameworks if framework.conventions]
        return [kind(self, self._manifests, self._specifiers) for kind in kinds]

    @cached_property
    def _stubs(self) -> dict[str, str]:
        return {name: stub for framework in self.frameworks for name, stub in framework.stubbed_modules.items()}

    def resolve(self, importer: str, specifier: str) -> Module:
        if specifier == THIS_MODULE:
            return Module(importer, Origin.PRELUDE if importer.startswith(PRELUDE) else Origin.REPOSITORY, (importer,))
        if importer.startswith(PRELUDE):
            return Module(specifier, Origin.EXTERNAL)
        if (module := self._modules.get((importer, specifier))) is None:
            claimed = (conventions.resolve(importer, specifier) for conventions in self._conventions)
            target = next(filter(None, claimed), None) or self._specifiers.resolve(importer, specifier)
            module = self._modules[importer, specifier] = self._module(target, specifier)
        return module

    def offered(self, importer: str, specifier: str) -> Module | None:
        name, subpath = split_package(specifier)
        if not (folders := self._manifests.packages.get(name)):
            return None
        target = self._specifiers.installed(importer, folders[0], subpath)
        # Declarations may leave out what the runtime has, and no compiler holds plain JavaScript to them.
        is_only_declared = isinstance(target, str) and target.endswith((".d.ts", ".d.mts", ".d.cts"))
        return None if is_only_declared and importer.endswith(PLAIN_SUFFIXES) else self._module(target, specifier)

    def distribution(self, path: str) -> Distribution | None:
        names = (self._manifests.package(folder).get("name") for folder in self._manifests.package_folders(path))
        name = next((name for name in names if isinstance(name, str)), "")
        words = re.findall(r"\b[^\W\d]\w*", name)
        return Distribution(name, words[-1]) if words else None

    def required(self, importer: str, name: str) -> str | None:
        found = self._manifests.dependency(importer, name)
        return found[1] if found else None

    def _module(self, target: Target, specifier: str) -> Module:
        if target is Unresolved.MISSING:
            return Module(specifier, Origin.MISSING)
        if isinstance(target, str):
            is_read = target.endswith(_SUFFIXES) and target in self.files.sources
            return Module(target, Origin.REPOSITORY, (target,)) if is_read else Module(target, Origin.EXTERNAL)
        if specifier in self._stubs:
            return Module(specifier, Origin.PRELUDE, (f"{PRELUDE}typescript/{self._stubs[specifier]}",))
        return Module(specifier.removeprefix("node:"), Origin.EXTERNAL)

    # ---- Globals

    def is_stub(self, path: str) -> bool:
        return path.endswith((".d.ts", ".d.mts", ".d.cts")) and not path.startswith(PRELUDE)

    def exports_unlisted(self, path: str) -> bool:
        return self.is_stub(path) and not _LISTS_EXPORTS.search(self.files.read(path) or "")

    def surroundings(self, path: str, space: int) -> Sequence[Module]:
        """Return the ambient declarations of the packages above a file. Only scripts see plain JavaScript scripts."""
        if path.startswith(PRELUDE):
            return [_GLOBALS]
        project, is_script = self.project(path), path in self._scripts
        if (found := self._surroundings.get((project, is_script))) is None:
            ambient = [file for file in self._ambient if is_inside(path, self.project(file))]
            scripts = [
                file
                for file in self._scripts
                if (is_script or file.endswith(TYPED_SUFFIXES)) and self.project(file) == project
            ]
            files = tuple(dict.fromkeys(file for file in (*ambient, *scripts) if not _is_runnable_test(file)))
            own = [Module(f"<globals {project} {is_script}>", Origin.REPOSITORY, files)] if files else []
            found = self._surroundings[project, is_script] = [*own, _GLOBALS]
        return [*found, *(module for conventions in self._conventions for module in conventions.surroundings(path))]

    def may_have(self, importer: str, module: Module, name: str) -> bool:
        """Return whether a JSDoc comment may declare the name as a type, or a loader, as in AMD, gives the exports.

        A transpiler may also hand plain JavaScript a module's only export, a default object, as the module itself.
        """
        plain = [path for path in module.files if path.endswith(PLAIN_SUFFIXES)]
        texts = [self.files.read(path) or "" for path in plain]
        may_be_type = any(name in text and ("@typedef" in text or "@callback" in text) for text in texts)
        if importer.endswith(PLAIN_SUFFIXES) and any(_EXPORTS.findall(text) == ["default {"] for text in texts):
            return True
        facts = filter(None, map(self.files.facts, plain))
        return may_be_type or any(_DEFINES.search(text) for text in texts) or any(not own.exports for own in facts)

    def checks_null(self, path: str) -> bool:
        return self._manifests.checks_null(path)

    def is_unchecked(self, path: str) -> bool:
        if self.is_stub(path) and any(config.skips_declarations for config in self._manifests.configs(path)):
            return True
        is_component = path.endswith((".vue", ".svelte", ".astro"))
        if is_component and not self.checks_templates(path):
            return True
        if path.endswith(PLAIN_SUFFIXES):
            return False
        # The compiler also checks whatever the files that it is given import.
        pending, seen = [path], {path}
        for file in pending:
            if not self._manifests.is_excluded(file):
                return False
            pending += [user for user in self.importers(file) if user not in seen]
            seen.update(pending)
        return True

    def checks_templates(self, path: str) -> bool:
        return any(conventions.checks_templates(path) for conventions in self._conventions)

    def may_be_supplied(self, path: str, name: str) -> bool:
        return any(conventions.may_be_supplied(path, name) for conventions in self._conventions)

    def child(self, module: Module, name: str) -> Module | None:
        """Return a global that exists but is not read: the web platform's, or one that a source file declares."""
        exists = module is _GLOBALS and (_PLATFORM_NAME.fullmatch(name) or name in self._declared_by_sources)
        exists = exists or any(conventions.supplies(module, name) for conventions in self._conventions)
        return Module(name, Origin.EXTERNAL) if exists else None

    @cached_property
    def _declared_by_sources(self) -> set[str]:
        """Return the names in each `declare global`. Such a file is not ambient, or its exports would be global."""
        declaring, words = self.files.containing("declare"), self.files.containing("global")
        paths = (path for path in declaring if path in words and path.endswith(TYPED_SUFFIXES))
        texts = (self.files.read(path) or "" for path in paths if not path.endswith(".d.ts"))
        blocks = (block for text in texts for block in _GLOBAL_BLOCK.split(text)[1:])
        return {name for block in blocks for name in _DECLARED.findall(block.partition("\n}")[0])}

    @cached_property
    def _scripts(self) -> dict[str, None]:
        """Return the files with no import or export, whose top-level names are global."""
        modules = [self.files.containing(word) for word in _MODULE_WORDS]
        return dict.fromkeys(
            path
            for path in self.files.sources
            if path.endswith((".js", ".jsx", ".ts", ".tsx")) and not any(path in found for found in modules)
        )

    @cached_property
    def _ambient(self) -> list[str]:
        declaring = self.files.containing("declare")
        texts = {
            path: self.files.read(path) or ""
            for path in self.files.sources
            if path.endswith(".d.ts") and path in declaring
        }
        return [
            *(path for path in self._scripts if path.endswith(".d.ts")),
            *(path for path, text in texts.items() if _GLOBAL_BLOCK.search(text) or not _MODULE_SYNTAX.search(text)),
        ]

    def extenders(self, path: str) -> Collection[str]:
        return self._augmenting

    @cached_property
    def _augmenting(self) -> list[str]:
        declaring, words = self.files.containing("declare"), self.files.containing("module")
        typed = sorted(path for path in declaring if path in words and path.endswith(TYPED_SUFFIXES))
        return [path for path in typed if _MODULE_BLOCK.search(self.files.read(path) or "")]

    # ---- Importers

    def importers(self, path: str) -> Collection[str]:
        if path not in self._importers:
            self._importers[path] = self._find_importers(path)
        return self._importers[path]

    def _find_importers(self, path: str) -> list[str]:
        """Return the files that spell a word by which this one can be named, and whose specifiers do lead to it."""
        candidates = {found for word in self._spellings(path) for found in self.files.containing(word)}
        folder, name = posixpath.split(path)
        packages = self._manifests.package_folders(path)[:1]
        # `.` and `..` name a folder's index, or its package's entry, without a word.
        for root in [folder, *packages] if name.startswith("index.") else packages:
            if self._specifiers.resolve(join(root, name), ".") == path:
                candidates.update(source for source in self.files.sources if is_inside(source, root))
        written = {found for found in candidates if found.endswith(_SUFFIXES) and path in self._imports_of(found)}
        return sorted(written.union(*(conventions.importers(path) for conventions in self._conventions)))

    def _spellings(self, path: str) -> set[str]:
        folder, name = posixpath.split(path)
        stem = name.lstrip(".").partition(".")[0]
        words = {stem, posixpath.basename(folder)} if stem == "index" else {stem}
        for package in self._manifests.package_folders(path):
            manifest = self._manifests.package(package)
            words |= {posixpath.basename(package), str(manifest.get("name", ""))}
            words |= {key.partition("*")[0] for key in mapping(manifest.get("imports"))}
        for config in self._manifests.all_configs():
            for alias, targets in config.aliases().items():
                if any(path.startswith(posixpath.dirname(target.partition("*")[0])) for target in targets):
                    words.add(alias.partition("*")[0])
        return {word for word in words if re.search(r"\w", word)}

    def _imports_of(self, path: str) -> set[str]:
        if path not in self._imported:
            specifiers = set(_SPECIFIER.findall(self.files.read(path) or ""))
            self._imported[path] = {file for specifier in specifiers for file in self.resolve(path, specifier).files}
        return self._imported[path]

    def writer(self, path: str) -> "Writer":
        from reviewbot.languages.typescript.writing import TypeScriptWriter

        return TypeScriptWriter(self, path)

    def project(self, path: str) -> str:
        paths = self.files.paths
        markers = ("package.json", "tsconfig.json", "jsconfig.json")
        return next((f for f in folders_above(path) if any(join(f, marker) in paths for marker in markers)), "")

    def shares_package(self, user: str, definer: str) -> bool:
        return False

    def configures(self, path: str) -> bool:
        return is_manifest(path)

    def manifest_error(self, path: str) -> str:
        return syntax_error(self.files.read(path), parse_json) if path.endswith(".json") else ""


def _is_runnable_test(path: str) -> bool:
    """Return whether a file is a test, to which a runner gives a scope of its own."""
    return is_test_file(path) and not path.endswith(".d.ts")
