"""One repository's cache, in SQLite. On an error it is rebuilt or replaced by memory, so callers see none."""

import os
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Final, NamedTuple, TypeVar

from msgspec import json

from reviewbot.index import caches

CAPITALS: Final = b"!#%&()*+,-./:;<=>?@[]^{|}~"
"""FTS5 folds case, and names differ by it, so a stored word has these in place of A to Z."""
_FILE = "index.sqlite"
_WAIT_SECONDS = 30
_KEYS_PER_QUERY = 500
_SCHEMA = f"""
    CREATE TABLE entries (kind TEXT NOT NULL, key TEXT NOT NULL, value BLOB NOT NULL, UNIQUE (kind, key));
    CREATE TABLE blobs (number INTEGER PRIMARY KEY, blob TEXT NOT NULL UNIQUE, remark TEXT NOT NULL);
    CREATE VIRTUAL TABLE words USING fts5(
        text, content='', detail=none, columnsize=0, tokenize="ascii tokenchars '_${CAPITALS.decode()}'"
    );
"""
_Result = TypeVar("_Result")


class BlobWords(NamedTuple):
    blob: str
    remark: str
    words: str


class Store:
    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        """None once the cache is in memory."""
        self.notices: list[str] = []
        self.generation = 0
        """It rises when the database is replaced, which makes every blob's number invalid."""
        self.written = False
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.RLock()

    def get(self, kind: str, keys: Iterable[str]) -> dict[str, bytes]:
        """Return the stored values of these keys. `kind` keeps unrelated keys apart: "facts", "vector" and so on."""
        wanted = list(keys)

        def select(connection: sqlite3.Connection) -> dict[str, bytes]:
            found: dict[str, bytes] = {}
            for start in range(0, len(wanted), _KEYS_PER_QUERY):
                some = wanted[start : start + _KEYS_PER_QUERY]
                query = f"SELECT key, value FROM entries WHERE kind = ? AND key IN ({','.join('?' * len(some))})"
                found.update(connection.execute(query, (kind, *some)))
            return found

        return self._run(select) if wanted else {}

    def put(self, kind: str, values: Mapping[str, bytes]) -> None:
        rows = [(kind, key, value) for key, value in values.items()]
        if rows:
            self._write(lambda connection: connection.executemany("REPLACE INTO entries VALUES (?, ?, ?)", rows))

    def keys(self, kind: str) -> set[str]:
        query = "SELECT key FROM entries WHERE kind = ?"
        return self._run(lambda connection: {key for (key,) in connection.execute(query, (kind,))})

    def indexed_blobs(self, after: int) -> list[tuple[int, str, str]]:
        """Return the number, ID and remark of each blob whose words are stored, in order of number."""
        query = "SELECT number, blob, remark FROM blobs WHERE number > ? ORDER BY number"
        return self._run(lambda connection: connection.execute(query, (after,)).fetchall())

    def add_words(self, rows: Sequence[BlobWords]) -> None:
        def insert(connection: sqlite3.Connection) -> None:
            for blob, remark, words in rows:
                added = connection.execute("INSERT OR IGNORE INTO blobs (blob, remark) VALUES (?, ?)", (blob, remark))
                if added.rowcount:
                    connection.execute("INSERT INTO words (rowid, text) VALUES (?, ?)", (added.lastrowid, words))

        if rows:
            self._write(insert)

    def blobs_with(self, words: Iterable[str]) -> list[int]:
        """Return the numbers of the blobs that contain all of these stored words."""
        # A common word is in thousands of blobs, and one row is far quicker to fetch than one for each.
        query = "SELECT group_concat(rowid) FROM words WHERE words MATCH ?"
        match = " ".join(f'"{word}"' for word in words)
        (numbers,) = self._run(lambda connection: connection.execute(query, (match,)).fetchone())
        return json.decode(f"[{numbers or ''}]", type=list[int])

    def close(self) -> None:
        with self._lock, suppress(sqlite3.Error):
            connection, self._connection = self._connection, None
            self.generation += 1
            if connection:
                connection.close()

    def _write(self, action: Callable[[sqlite3.Connection], object]) -> None:
        def transact(connection: sqlite3.Connection) -> None:
            # A plain BEGIN fails at once, without waiting, when another writer gets in first.
            connection.execute("BEGIN IMMEDIATE")
            with connection:
                action(connection)

        self._run(transact)
        self.written = True

    def _run(self, action: Callable[[sqlite3.Connection], _Result]) -> _Result:
        with self._lock:
            while True:
                try:
                    self._connection = self._connection or _connect(self.folder)
                    return action(self._connection)
                except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
                    if self.folder is None:
                        raise
                    self._recover(self.folder, error)

    def _recover(self, folder: Path, error: Exception) -> None:
        self.close()
        if not self.notices and _is_damage(error) and caches.remove(folder):
            self.notices.append("The cache was damaged, and has been rebuilt.")
            return
        reason = error.strerror if isinstance(error, OSError) else error
        self.notices = [f"The cache in {folder.parent} cannot be used ({reason}), so this run was slower."]
        self.folder = None


def _is_damage(error: Exception) -> bool:
    """Return whether the file is corrupt, rather than busy, read-only or on a failing disk."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    external = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY)
    return not isinstance(error, OSError) and code not in external


def _connect(folder: Path | None) -> sqlite3.Connection:
    if folder is None:
        connection = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        connection.executescript(_SCHEMA)
        return connection
    if not folder.exists():
        _create(folder)
    with suppress(OSError):
        os.utime(folder)
    address = f"{(folder / _FILE).as_uri()}?mode=rw"
    connection = sqlite3.connect(
        address, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=True
    )
    try:
        connection.execute("PRAGMA synchronous = NORMAL")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _create(folder: Path) -> None:
    """Build the database elsewhere and rename it into place, since two processes cannot both switch it to WAL."""
    temporary = caches.temporary_name(folder)
    temporary.mkdir(mode=0o700, parents=True)
    try:
        with closing(sqlite3.connect(temporary / _FILE, isolation_level=None)) as connection:
            connection.executescript(f"PRAGMA synchronous = OFF; BEGIN; {_SCHEMA} COMMIT; PRAGMA journal_mode = WAL;")
        temporary.rename(folder)
    except OSError:
        if not folder.exists():
            raise
    finally:
        shutil.rmtree(temporary, ignore_errors=True)
