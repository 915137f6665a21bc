"""Which language a path is in. The tables answer from the name alone; a family is imported on first need."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:
    from reviewbot.languages.language import Language

FAMILIES: Final = {
    "python": "python",
    "typescript": "typescript",
    "tsx": "typescript",
    "javascript": "typescript",
    "go": "go",
    "java": "java",
    "rust": "rust",
}
"""Each dialect's family: the package in `reviewbot.languages` whose `LANGUAGES` holds it."""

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


def language_of(path: str) -> Language | None:
    dialect = dialect_of(path)
    return language_named(dialect) if dialect else None


def dialect_of(path: str) -> str | None:
    """The name of a path's language, with nothing imported."""
    _, dot, suffix = path.rpartition(".")
    return SUFFIXES.get(suffix.lower()) if dot else None


@cache
def language_named(dialect: str) -> Language:
    languages: dict[str, Language] = import_module(f"reviewbot.languages.{FAMILIES[dialect]}").LANGUAGES
    return languages[dialect]
