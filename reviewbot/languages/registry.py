"""Which language a path is in. The tables answer from the name alone; a family is imported on first need."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache, cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Final, NamedTuple

from reviewbot.errors import ConfigError

if TYPE_CHECKING:
    from reviewbot.config import ExtraLanguage
    from reviewbot.languages.language import Language

ENTRY_POINT_GROUP: Final = "reviewbot.languages"

_RESOLVED = (
    ("python", "python", "py pyi pyw"),
    ("typescript", "typescript", "ts mts cts"),
    ("tsx", "typescript", "tsx"),
    ("javascript", "typescript", "js jsx mjs cjs"),
    ("vue", "containers.vue", "vue"),
    ("svelte", "containers.svelte", "svelte"),
    ("astro", "containers.astro", "astro"),
    ("angular", "containers.angular", "component.html"),
    ("notebook", "containers.notebook", "ipynb"),
    ("go", "go", "go"),
    ("java", "java", "java"),
    ("rust", "rust", "rs"),
    ("template", "template", "djhtml j2 jinja jinja2"),
)
_SHALLOW = (
    ("bash", "tags", "sh bash"),
    ("c", "tags", "c"),
    ("cpp", "tags", "cc cpp cxx h hh hpp hxx"),
    ("csharp", "tags", "cs"),
    ("kotlin", "tags", "kt kts"),
    ("php", "tags", "php"),
    ("ruby", "tags", "rb rake"),
    ("scala", "tags", "scala sc"),
    ("swift", "tags", "swift"),
    ("sql", "sql", "sql"),
    ("markdown", "markdown", "md markdown"),
)

PACKAGES: Final = {dialect: package for dialect, package, _ in _RESOLVED + _SHALLOW}
"""For each dialect, the package in `reviewbot.languages` whose `LANGUAGES` holds it."""
_FAMILIES = frozenset({"go", "java", "markdown", "python", "rust", "typescript"})
SUFFIXES: Final = {suffix: dialect for dialect, _, suffixes in _RESOLVED + _SHALLOW for suffix in suffixes.split()}
_TEMPLATE = re.compile(r"(?:^|/)(?:templates|jinja2)/.*\.(?:html?|txt|xml|json|svg|eml|tex|csv|ics)$")
"""Files that are templates only because of their folder."""


class Entry(NamedTuple):
    """A language that has not been loaded yet."""

    name: str
    suffixes: tuple[str, ...]
    """In lower case, with their dot."""
    origin: str
    identity: str
    """Return all that a dialect's facts depend on, beyond a file's bytes and our own source."""
    load: Callable[[], Language]


class Registry:
    """The languages that the settings add, then the built-in ones, then those of installed packages."""

    def __init__(self, extras: Sequence[ExtraLanguage] = ()) -> None:
        self._configured = {f"config:{index}": _configured(extra) for index, extra in enumerate(extras)}

    def dialect_of(self, path: str, others: Collection[str] = ()) -> str | None:
        """Return a path's dialect. `others` are the paths of its snapshot."""
        return (
            _dialect_by_suffix(self._configured, path)
            or dialect_of(path, others)
            or _dialect_by_suffix(self._installed, path)
        )

    def dialects(self, paths: Iterable[str], others: Collection[str] = ()) -> dict[str, str]:
        """Return `dialect_of` for each path that has one, with a quick path for runs that add no language."""
        if self._configured or self._installed:
            return {path: dialect for path in paths if (dialect := self.dialect_of(path, others))}
        known = {f".{suffix}": dialect for suffix, dialect in SUFFIXES.items()}.get
        return {
            path: dialect
            for path in paths
            if (
                dialect := dialect_of(path, others)
                if path.endswith(".html") or "templates/" in path or "jinja2/" in path
                else known(path[path.rfind(".") :].lower())
            )
        }

    def language(self, dialect: str) -> Language:
        return language_named(dialect) if dialect in PACKAGES else self._added(dialect).load()

    def family(self, dialect: str) -> str:
        """Return a dialect's family, with nothing imported where its package is named after that."""
        package = PACKAGES.get(dialect, "")
        return package if package in _FAMILIES else self.language(dialect).family

    def identity(self, dialect: str) -> str:
        """Everything, beyond a file's bytes and our own source, on which its facts depend."""
        return dialect if dialect in PACKAGES else self._added(dialect).identity

    def searches_other_text(self, dialect: str) -> bool:
        """Return whether its language has a `searched_text`, with nothing imported."""
        return dialect in ("sql", "vue", "notebook")

    def code_in(self, dialect: str | None, text: bytes) -> bytes:
        """Return as much of a file as counts for its size, which a notebook's outputs do not."""
        searched_text = dialect and self.searches_other_text(dialect) and self.language(dialect).searched_text
        return min(text, searched_text(text), key=len) if searched_text else text

    def entries(self) -> Iterator[Entry]:
        """Yield every language, each with only the suffixes that it really gets."""
        built_in = {
            name: Entry(name, _dotted(suffixes.split()), "built in", name, partial(language_named, name))
            for name, _, suffixes in _RESOLVED + _SHALLOW
        }
        for dialect, entry in (built_in | self._configured | self._installed).items():
            yield entry._replace(
                suffixes=tuple(suffix for suffix in entry.suffixes if self.dialect_of(suffix) == dialect)
            )

    def _added(self, dialect: str) -> Entry:
        return self._configured.get(dialect) or self._installed[dialect]

    @cached_property
    def _installed(self) -> dict[str, Entry]:
        if not _has_plugins(tuple(sys.path)):
            return {}
        from reviewbot.languages.tags.custom import plugins

        return {
            f"plugin:{plugin.name}": Entry(
                plugin.name,
                _dotted(plugin.suffixes),
                plugin.package,
                f"{plugin.package}\n{plugin.name}\n{plugin.query}",
                plugin.load,
            )
            for plugin in plugins(ENTRY_POINT_GROUP)
        }


@cache
def _has_plugins(places: tuple[str, ...]) -> bool:
    """Return whether a package declares a language. Importing `importlib.metadata` costs a twentieth of a review."""
    declared = (file for place in places for file in Path(place).glob("*-info/entry_points.txt"))
    return any(ENTRY_POINT_GROUP.encode() in file.read_bytes() for file in declared)


def language_of(path: str) -> Language | None:
    dialect = dialect_of(path)
    return language_named(dialect) if dialect else None


def dialect_of(path: str, others: Collection[str] = ()) -> str | None:
    """Return the name of a path's built-in language, with nothing imported."""
    if _is_template(path):
        return (path.endswith(".html") and _page(path, others)) or "template"
    _, dot, suffix = path.rpartition(".")
    return (_page(path, others) if suffix == "html" else SUFFIXES.get(suffix.lower())) if dot else None


def _page(path: str, others: Collection[str]) -> str | None:
    """Return the dialect of an HTML file that is named as Angular's templates are, or has its class beside it."""
    if path.endswith(".component.html"):
        return "angular"
    folder = path if f"{path.removesuffix('.html')}.ts" in others else ""
    while folder:
        folder = folder.rpartition("/")[0]
        if any(f"{folder}/{name}".lstrip("/") in others for name in ("angular.json", "project.json")):
            return "angular"
    return None


def _is_template(path: str) -> bool:
    return ("templates/" in path or "jinja2/" in path) and bool(_TEMPLATE.search(path))


@cache
def language_named(dialect: str) -> Language:
    languages: dict[str, Language] = import_module(f"reviewbot.languages.{PACKAGES[dialect]}").LANGUAGES
    return languages[dialect]


def _configured(extra: ExtraLanguage) -> Entry:
    """Build a configured language at once, so that a fault in the config is an error and not a gap."""
    from reviewbot.languages.tags.custom import configured_language

    suffixes = _dotted(extra.suffixes)
    for suffix in suffixes:
        if (taken := dialect_of(suffix)) in [name for name, package, _ in _RESOLVED if "." not in package]:
            raise ConfigError(
                f"`languages` gives `{suffix}` to {extra.grammar}, but such files are read as {taken}.",
                "Remove that suffix. To leave some of them unread, use `exclude`.",
            )
    language = configured_language(extra.grammar, extra.query)
    return Entry(extra.grammar, suffixes, "config", f"{extra.grammar}\n{extra.query}", lambda: language)


def _dotted(suffixes: Sequence[str]) -> tuple[str, ...]:
    """Normalise suffixes: `lua`, `.lua` and `*.lua` are the same."""
    return tuple(f".{suffix.lstrip('*.').lower()}" for suffix in suffixes)


def _dialect_by_suffix(entries: dict[str, Entry], path: str) -> str | None:
    for dialect, entry in entries.items():
        if path.lower().endswith(entry.suffixes):
            return dialect
    return None
