"""What each language's test command is built from. reviewbot prints these commands, and never runs them."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Final, NamedTuple, TypeVar

if TYPE_CHECKING:
    from reviewbot.languages.language import Files

MOST_NAMED: Final = 40
"""Past this many tests a command names their files, packages or classes, so that it can still be pasted."""
Command = tuple[str, list[str]]
"""The folder in which to run it, and its words."""
_Key = TypeVar("_Key")


class TestCase(NamedTuple):
    path: str
    name: str
    qualified_name: str
    package: str
    classes: tuple[str, ...]
    """The types around it, outermost first."""
    tests_in_file: int


def grouped(tests: Iterable[TestCase], key: Callable[[TestCase], _Key]) -> dict[_Key, list[TestCase]]:
    groups: dict[_Key, list[TestCase]] = {}
    for test in tests:
        groups.setdefault(key(test), []).append(test)
    return groups


def by_manifest(tests: list[TestCase], name: str, files: Files) -> dict[str, list[TestCase]]:
    return grouped(tests, lambda test: next(folders_holding(test.path, name, files), ""))


def folders_holding(path: str, name: str, files: Files) -> Iterator[str]:
    """Yield the folders above a file that hold a file called `name`, nearest first."""
    while path:
        path = posixpath.dirname(path)
        if posixpath.join(path, name) in files.paths:
            yield path


def relative(folder: str) -> str:
    return folder if folder == "." else f"./{folder}"


def operand(path: str) -> str:
    """Spell a path so that a runner cannot take it for an option, or for a file of options."""
    return relative(path) if path.startswith(("-", "@")) else path
