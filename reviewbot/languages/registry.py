"""Which language a path is in. The tables answer from the name alone; a family is imported on first need."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:
    from reviewbot.config import ExtraLanguage
    from reviewbot.languages.language import Language

PACKAGES: Final = {
    "python": "python",
    "typescript": "typescript",
    "tsx": "typescript",
    "javascript": "typescript",
    "go": "go",
    "java": "java",
    "rust": "rust",
}
"""For each dialect, the package in `reviewbot.languages` whose `LANGUAGES` holds it."""

SUFFIXES: Final = {
    "py": "python",
    "pyi": "python",
    "pyw": "python",
    "ts": "typescript",
    "mts": "typescript",
    "cts": "typescript",
    "tsx": "tsx",
    "js": "javascript",
    "jsx": "javascript",
    "mjs": "javascript",
    "cjs": "javascript",
    "go": "go",
    "java": "java",
    "rs": "rust",
}


class Registry:
    """The built-in languages, then those that the settings add."""

    def __init__(self, extras: Sequence[ExtraLanguage] = ()) -> None:
        self._extras = {f"extra:{index}": extra for index, extra in enumerate(extras)}
        self._built: dict[str, Language] = {}

    def dialect_of(self, path: str) -> str | None:
        if dialect := dialect_of(path):
            return dialect
        for name, extra in self._extras.items():
            if path.lower().endswith(tuple(suffix.lower() for suffix in extra.suffixes)):
                return name
        return None

    def language(self, dialect: str) -> Language:
        if dialect not in self._extras:
            return language_named(dialect)
        if dialect not in self._built:
            self._built[dialect] = import_module("reviewbot.languages.tags.custom").build(self._extras[dialect])
        return self._built[dialect]

    def identity(self, dialect: str) -> str:
        """Everything, beyond a file's bytes and our own source, on which its facts depend."""
        extra = self._extras.get(dialect)
        return f"{extra.grammar}\n{extra.query}" if extra else dialect


def language_of(path: str) -> Language | None:
    dialect = dialect_of(path)
    return language_named(dialect) if dialect else None


def dialect_of(path: str) -> str | None:
    """The name of a path's language, with nothing imported."""
    _, dot, suffix = path.rpartition(".")
    return SUFFIXES.get(suffix.lower()) if dot else None


@cache
def language_named(dialect: str) -> Language:
    languages: dict[str, Language] = import_module(f"reviewbot.languages.{PACKAGES[dialect]}").LANGUAGES
    return languages[dialect]
