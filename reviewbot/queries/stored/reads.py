"""Records which parts of a snapshot each answer of the resolver depends on, including through memoised answers."""

from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import Any
from zlib import crc32

_SPAN = 1 << 31


class Read(StrEnum):
    """A part of a snapshot that can change on its own. Finding nothing there is a read too."""

    FILE = "file"
    """That a file can be read, and what holds for all of its names, such as its wildcard imports."""
    NAME = "name"
    """What a file binds to one name, outside its functions."""
    MEMBERS = "members"
    """Which names one type of a file has."""
    SYMBOLS = "symbols"
    """A file's symbols of one name, at any depth."""
    ALIASES = "aliases"
    """A file's aliases for one name."""
    DERIVED = "derived"
    """A file's types that have bases."""
    DECLARED = "declared"
    """Anything about the symbols, parameters and modules of one name, in any file. Only documents read it."""
    EXTENSIONS = "extensions"
    KEYS = "keys"
    """The keys that a file provides and mounts."""
    EVERYTHING = "everything"
    """Anything in a file."""
    NAMESAKES = "namesakes"
    """The symbols of one name, in any file."""
    QUESTION = "question"
    """The answer of a module map or of the word index, which is checked by asking again."""


def read(kind: Read, *parts: str) -> int:
    """Hash a read to a number. A collision only causes a file to be resolved again needlessly."""
    return crc32("\0".join((kind, *parts)).encode(errors="replace"))


class Trail:
    """A log of reads. A negative entry refers to an earlier range of the log: the reads behind a memoised answer."""

    def __init__(self) -> None:
        self.entries = array("q")
        self.note = self.entries.append
        self.question_start = 0
        self._flattened: dict[int, array[int]] = {}

    def begin_question(self) -> None:
        self.question_start = len(self.entries)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Drop the reads made inside the block. It must memoise nothing, and the caller logs a narrower read."""
        start = len(self.entries)
        yield
        del self.entries[start:]

    def since(self, start: int) -> set[int]:
        """Return the reads from a position to the end, with every range expanded."""
        whole = _stretch(start, len(self.entries))
        pending = [whole]
        while pending:
            first, last = divmod(-pending[-1], _SPAN)
            entries = set(self.entries[first:last])
            earlier = [entry for entry in entries if entry < 0 and -entry // _SPAN < first]
            if lacking := [stretch for stretch in earlier if stretch not in self._flattened]:
                pending += lacking
                continue
            reads = {entry for entry in entries if entry >= 0}.union(*(self._flattened[stretch] for stretch in earlier))
            self._flattened[pending.pop()] = array("I", reads)
        return set(self._flattened.pop(whole))


class TracedTable:
    """A memo table that records the reads between a failed look-up and the storing of its answer."""

    __slots__ = ("_kept", "_started", "_trail")

    def __init__(self, trail: Trail) -> None:
        self._trail = trail
        self._kept: dict[Any, tuple[Any, int | None]] = {}
        self._started: dict[Any, int] = {}

    def get(self, key: Any, /) -> Any:
        kept = self._kept.get(key)
        if kept is None:
            self._started.setdefault(key, len(self._trail.entries))
            return None
        if kept[1] is not None:
            self._trail.note(kept[1])
        return kept[0]

    def __setitem__(self, key: Any, value: Any, /) -> None:
        entries = self._trail.entries
        start, end = max(self._started.pop(key, 0), self._trail.question_start), len(entries)
        self._kept[key] = value, None if end == start else entries[start] if end == start + 1 else _stretch(start, end)


def _stretch(start: int, end: int) -> int:
    return -(start * _SPAN + end)
