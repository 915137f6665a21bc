"""Vue's refs, and what Nuxt and the unplugins give a file with no import: aliases, components and composables."""

import posixpath
import re
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import ClassVar

from reviewbot.languages.framework import Framework
from reviewbot.languages.language import PRELUDE, Files, Module, Origin
from reviewbot.languages.typescript.conventions import Conventions
from reviewbot.languages.typescript.manifests import UNIMPORTED, is_inside, join
from reviewbot.languages.typescript.specifiers import Target, Unresolved
from reviewbot.languages.typescript.walker import Walker

_STUB = """
export interface Ref<T> { value: T; __held: T }
export type ShallowRef<T> = Ref<T>
export type ComputedRef<T> = Ref<T>
export type WritableComputedRef<T> = Ref<T>
export declare function ref<T>(value?: T): Ref<T>
export declare function shallowRef<T>(value?: T): Ref<T>
export declare function computed<T>(read: () => T, options?: any): Ref<T>
export declare function reactive<T>(target: T): T
export declare function markRaw<T>(target: T): T
"""
_CONFIG = re.compile(r"(?:^|/)(nuxt|vite)\.config\.[cm]?[jt]s$")
_SOURCE_FOLDER = re.compile(r"""\bsrcDir\s*:\s*["']([^"']*)""")
_IN_APP = r"(?:composables|utils|stores)/(?:[^/]+/index|[^/]+)"
_IN_SERVER = r"utils/.+"
_IN_SHARED = r"(?:utils|types)/[^/]+"
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z\d]+")
_ALIASES = frozenset({"~", "@", "~~", "@@", "#shared", "#server"})
_OWN = "<automatic imports>"


class _Project:
    """A folder whose build imports by itself."""

    def __init__(self, files: Files, path: str) -> None:
        self._files, self._config = files, files.read(path) or ""
        self.root, self.is_nuxt = posixpath.dirname(path), posixpath.basename(path).startswith("nuxt")
        self.imports_names = "defineNuxtConfig" in self._config or "unplugin-auto-import" in self._config
        self.imports_components = self.is_nuxt or "unplugin-vue-components" in self._config

    @cached_property
    def folder(self) -> str:
        """Return the folder of its sources."""
        if stated := _SOURCE_FOLDER.search(self._config):
            return join(self.root, stated[1])
        usual = join(self.root, "app" if self.is_nuxt else "src")
        starts = tuple(f"{usual}/{name}" for name in ("app.vue", "pages/", "components/"))
        return usual if any(path.startswith(starts) for path in self._files.paths) else self.root

    @cached_property
    def components(self) -> dict[str, str]:
        """Return the path of each component, by the name that templates use."""
        found: dict[str, str] = {}
        folder = join(self.folder, "components")
        has_prefix = self.is_nuxt and not re.search(r"pathPrefix\s*:\s*false", self._config)
        for path in self._files.sources if self.imports_components else ():
            if path.endswith(".vue") and is_inside(path, folder):
                *folders, name = path[len(folder) + 1 :].removeprefix("global/").partition(".")[0].split("/")
                prefix = [part for part in folders if not part.startswith("(")] if has_prefix else []
                found.setdefault(_component_name(prefix or folders[-1:] * (name == "index"), name), path)
        return found

    def exporters(self, for_server: bool) -> tuple[str, ...]:
        """Return the files whose exports need no import."""
        own = (join(self.root, "server"), _IN_SERVER) if for_server else (self.folder, _IN_APP)
        places = [own, (join(self.root, "shared"), _IN_SHARED)]
        scanned = "|".join(re.escape(f"{folder}/".lstrip("/")) + files for folder, files in places)
        is_scanned = re.compile(rf"(?:{scanned})\.[cm]?[jt]s").fullmatch
        return tuple(
            path
            for path in (self._files.sources if self.is_nuxt else ())
            if is_scanned(path) and not path.endswith((".test.ts", ".spec.ts"))
        )


def _component_name(folders: list[str], stem: str) -> str:
    """Join a file's folders to its name, less the words that the name begins by repeating."""
    before, own = _WORD.findall("/".join(folders)), [] if stem.lower() == "index" else _WORD.findall(stem)
    spelled = "/".join([*own, ""]).lower()
    repeats = (at for at in range(len(before)) if spelled.startswith("/".join([*before[at:], ""]).lower()))
    return "".join(word[0].upper() + word[1:] for word in before[: next(repeats, None)] + own)


def _projects(files: Files | None) -> list[_Project]:
    """Return the projects, innermost first."""
    configs = [path for path in files.paths if ".config." in path and _CONFIG.search(path)] if files else []
    found = [_Project(files, path) for path in sorted(configs, key=len, reverse=True) if files]
    return [project for project in found if project.imports_names or project.imports_components]


def _around(projects: list[_Project], path: str) -> _Project | None:
    return next((project for project in projects if is_inside(path, project.root)), None)


class _Automatic(Conventions):
    @cached_property
    def _projects(self) -> list[_Project]:
        return _projects(self.files)

    @cached_property
    def _earlier_projects(self) -> list[_Project]:
        return _projects(self.earlier)

    @cached_property
    def _surroundings(self) -> dict[str, list[Module]]:
        return {}

    def resolve(self, importer: str, specifier: str) -> Target | None:
        project = _around(self._projects, importer)
        if specifier.startswith(UNIMPORTED):
            names = [name := specifier.removeprefix(UNIMPORTED), name.removeprefix("Lazy")]
            if project and (path := next(filter(None, map(project.components.get, names)), None)):
                return path
            before = project and _around(self._earlier_projects, importer)
            return Unresolved.MISSING if before and before.components.keys() & names else Unresolved.EXTERNAL
        alias, _, rest = specifier.partition("/")
        if not project or not project.is_nuxt or alias not in _ALIASES or "?" in rest:
            return None
        folder = project.folder if len(alias) == 1 else join(project.root, alias.strip("~@#"))
        found = self.specifiers.at(importer, join(folder, rest))
        return found if isinstance(found, str) else self._unless_found(importer, specifier, found)

    def _unless_found(self, importer: str, specifier: str, absence: Target) -> Target:
        usual = self.specifiers.resolve(importer, specifier)
        return usual if isinstance(usual, str) else absence

    def importers(self, path: str) -> Collection[str]:
        project = _around(self._projects, path) if path.endswith(".vue") else None
        names = [name for name, found in project.components.items() if found == path] if project else []
        return [user for name in names for word in (name, f"Lazy{name}") for user in self.files.containing(word)]

    def surroundings(self, path: str) -> Sequence[Module]:
        if not (project := _around(self._projects, path)) or not project.imports_names:
            return ()
        for_server = is_inside(path, join(project.root, "server"))
        if (key := f"{_OWN}{for_server:d}{project.root}/") not in self._surroundings:
            vue = Module("vue", Origin.PRELUDE, (f"{PRELUDE}typescript/vue.ts",))
            self._surroundings[key] = [Module(key, Origin.REPOSITORY, project.exporters(for_server)), vue]
        return self._surroundings[key]

    def supplies(self, module: Module, name: str) -> bool:
        """Take any name for a package's, unless one of the project's own files exported it in the base."""
        if not module.key.startswith(_OWN):
            return False
        for_server, root = module.key[len(_OWN)] == "1", module.key[len(_OWN) + 1 :].lstrip("/")
        before = _around(self._earlier_projects, root)
        exported = re.compile(rf"\bexport\s+(?:(?:\w+\s+)+|\{{[^}}]*?\b){re.escape(name)}\b")
        holders = self.earlier.containing(name) if self.earlier and before else ()
        paths = [path for path in before.exporters(for_server) if path in holders] if before and holders else []
        return not any(self.earlier and exported.search(self.earlier.read(path) or "") for path in paths)

    def checks_templates(self, path: str) -> bool:
        return path.endswith(".vue") and bool(self.manifests.dependency(path, "vue-tsc"))

    def may_be_supplied(self, path: str, name: str) -> bool:
        project = _around(self._projects, path)
        files = self.files
        is_global = any(f"globalProperties.{name} " in (files.read(other) or "") for other in files.containing(name))
        return (
            is_global or name.startswith(UNIMPORTED) or bool(project and project.imports_names and name.isidentifier())
        )


class Vue(Framework[Walker]):
    triggers = ()
    stubs: ClassVar = {"vue.ts": _STUB}
    stubbed_modules: ClassVar = dict.fromkeys(("vue", "@vue/composition-api", "@nuxtjs/composition-api"), "vue.ts")
    conventions = _Automatic
