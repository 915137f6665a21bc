"""Which blobs hold an identifier. It is the cheap search that finds the few files worth parsing."""

import re
from collections.abc import Collection, Iterable, Iterator
from operator import itemgetter
from string import ascii_lowercase, ascii_uppercase, digits
from typing import Final

from reviewbot.git.objects import Objects, Unread
from reviewbot.index.skipping import BUILT, origin
from reviewbot.index.store import CAPITALS, BlobWords, Store
from reviewbot.languages.registry import language_named
from reviewbot.text import normalise

_KEPT = (ascii_lowercase + digits + "_$").encode() + bytes(range(0x80, 0x100))
_SEPARATORS = bytes(byte for byte in range(0x80) if byte not in _KEPT and chr(byte) not in ascii_uppercase)
_STORED_FORM = bytes.maketrans(ascii_uppercase.encode() + _SEPARATORS, CAPITALS + b" " * len(_SEPARATORS))
_INNER_BREAK = re.compile(r"[^\w\x00-\x7f]|\$")
_AS_DOLLARS = bytes(range(0x80)) + b"$" * 0x80
"""One byte is found far faster than any of many."""
_DOLLARS = re.compile(rb"\$\$*")
_JOINT = re.compile(rb"__(?<=[^ _]__)(?=[^ _])")
_ASCII_RUN = re.compile(r"[!-\x7f]+")
_BYTES_PER_TRANSACTION = 8 << 20
READ_AS: Final = "~"
"""Between a blob's ID and a dialect, it names that language's `searched_text` of the blob."""


class WordIndex:
    def __init__(self, store: Store, objects: Objects) -> None:
        self.unread: dict[str, Unread] = {}
        """The covered blobs that no search can find."""
        self.built: set[str] = set()
        """Those whose origin is `BUILT`."""
        self._store = store
        self._objects = objects
        self._covered: dict[str, None] = {}
        """In order of path, so that the holders of a word come nearly sorted."""
        self._generation = store.generation
        self._blobs: dict[int, str] = {}
        self._stored: set[str] = set()
        self._origins: dict[str, str] = {}
        self._holding: dict[str, list[str]] = {}
        """The answers since a blob was last added. The base, the head and the documents each ask for a word."""

    def cover(self, blobs: Collection[str]) -> None:
        """Make these blobs searchable. Only those that the cache has never seen are read."""
        self._covered |= dict.fromkeys(blobs)
        self._index_missing()

    def holding(self, word: str) -> list[str]:
        """Return the covered blobs that hold this identifier, and perhaps others. Each part of `a.b` must be there."""
        words = " ".join(filter(None, _words(word.encode(errors="replace")).split(" ")))
        while words:
            if words in self._holding:
                return self._holding[words]
            numbers = self._store.blobs_with(words.split(" "))
            if self._generation == self._store.generation:
                return self._holding.setdefault(words, list(filter(None, map(self._blobs.get, numbers))))
            self._index_missing()
        return list(self._covered)

    def origin(self, blob: str) -> str:
        """Return what `skipping.origin` says of a blob. A covered one is not read again."""
        if blob not in self._origins and blob not in self._stored:
            data = self._objects.read(blob.partition(READ_AS)[0])
            self._origins[blob] = "" if isinstance(data, Unread) else origin(_searched(blob, normalise(data) or b""))
        return self._origins.get(blob, "")

    def _index_missing(self) -> None:
        """Index the covered blobs that are not yet stored, starting again if the store is replaced meanwhile."""
        while True:
            if self._generation != self._store.generation:
                self._generation, self._blobs, self._stored = self._store.generation, {}, set()
            self._load_numbers()
            if new := self._covered.keys() - self._stored - self.unread.keys():
                self._add(filter(new.__contains__, self._covered))
                self._load_numbers()
            if self._generation == self._store.generation:
                return

    def _load_numbers(self) -> None:
        rows = self._store.indexed_blobs(after=next(reversed(self._blobs), 0))
        if rows:
            self._holding.clear()
        self._blobs.update(map(itemgetter(0, 1), rows))
        self._stored.update(map(itemgetter(1), rows))
        self._origins |= {blob: remark for _, blob, remark in rows if remark}
        self.built |= {blob for blob, remark in self._origins.items() if remark == BUILT}

    def _add(self, blobs: Iterable[str]) -> None:
        rows, size = [], 0
        by_blob: dict[str, list[str]] = {}
        for name in blobs:
            by_blob.setdefault(name.partition(READ_AS)[0], []).append(name)
        for blob, data in self._objects.read_many(by_blob):
            names = by_blob[blob]
            if isinstance(data, Unread):
                self.unread |= dict.fromkeys(names, data)
                continue
            source = normalise(data) or b""
            for name in names:
                words = _words(text := _searched(name, source))
                rows.append(BlobWords(name, origin(text), words))
                size += len(words)
            if size > _BYTES_PER_TRANSACTION:
                self._store.add_words(rows)
                rows, size = [], 0
        self._store.add_words(rows)


def _searched(name: str, source: bytes) -> bytes:
    dialect = name.partition(READ_AS)[2]
    searched_text = language_named(dialect).searched_text if dialect else None
    return searched_text(source) if searched_text else source


def _words(source: bytes) -> str:
    """Return the words in stored form, between spaces. One with `$`, `__` or more than ASCII also counts as its parts.

    SQLite drops repeats faster than Python can, so they are left in.
    """
    words = source.translate(_STORED_FORM)
    words = b" ".join([words, *(_JOINT.sub(b" ", word) for word in _holding(words, _JOINT.finditer(words)))])
    if words.isascii() and b"$" not in words:
        return words.decode()
    parts = _INNER_BREAK.split(b"$".join(_holding(words, _DOLLARS.finditer(words.translate(_AS_DOLLARS)))).decode())
    return " ".join([words.decode(), *parts, *_ASCII_RUN.findall(" ".join(parts))])


def _holding(words: bytes, matches: Iterable[re.Match[bytes]]) -> Iterator[bytes]:
    """Yield the words at some places. Those are few, so the others are never split apart."""
    end = 0
    for match in matches:
        if match.start() >= end:
            end = words.find(b" ", match.end()) % (len(words) + 1)  # With no space left, that is the text's end.
            yield words[words.rfind(b" ", 0, match.start()) + 1 : end]
