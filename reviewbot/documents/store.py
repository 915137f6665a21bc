"""Ingested documents, in one SQLite file in the data folder. It is the user's data, so it is never rebuilt."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Final, NamedTuple

import msgspec

from reviewbot.documents.model import INGESTED, Document, Heading, Markup, Text
from reviewbot.errors import ReviewbotError
from reviewbot.git.command import CommandError
from reviewbot.git.repo import Repository
from reviewbot.reviewing.vocabulary import UNSPACED, words_of

FORMAT_VERSION: Final = 1
_FILE = "documents.sqlite"
_WAIT_SECONDS = 60
_SCHEMA = (
    """CREATE TABLE documents (
        number INTEGER PRIMARY KEY, repository TEXT NOT NULL, name TEXT NOT NULL, origin TEXT NOT NULL,
        format TEXT NOT NULL, markup TEXT NOT NULL, digest TEXT NOT NULL, added TEXT NOT NULL, headings TEXT NOT NULL,
        text TEXT NOT NULL, UNIQUE (repository, name)
    )""",
    """CREATE TABLE anchors (
        document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE, name TEXT NOT NULL, line INTEGER NOT NULL,
        position INTEGER NOT NULL, path TEXT NOT NULL, qualified_name TEXT NOT NULL
    )""",
    "CREATE INDEX documents_by_origin ON documents (repository, origin)",
    "CREATE INDEX anchors_by_document ON anchors (document)",
    "CREATE VIRTUAL TABLE words USING fts5(text, content=documents, content_rowid=number)",
    """CREATE TRIGGER added AFTER INSERT ON documents
        BEGIN INSERT INTO words (rowid, text) VALUES (new.number, new.text); END""",
    """CREATE TRIGGER removed AFTER DELETE ON documents
        BEGIN INSERT INTO words (words, rowid, text) VALUES ('delete', old.number, old.text); END""",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)
_REMOTE = re.compile(r"(?:\w[\w+]*://)?(?:[^/@]*@)?(?P<host>[\w.-]+)(?::\d+/|[:/])/?(?P<path>.+?)(?:\.git)?/?")
_IN_REPOSITORY = "repository IN (?, ?)"


class Entry(NamedTuple):
    name: str
    origin: str
    """The file or address that it was read from."""
    format: str
    markup: Markup
    digest: str
    added: str

    @property
    def document(self) -> Document:
        return Document(INGESTED + self.name, self.markup, self.digest)


class Anchor(NamedTuple):
    """The symbol that a name in a document meant when the document was ingested."""

    name: str
    line: int
    column: int
    path: str
    qualified_name: str


class DocumentStore:
    """One repository's part of the store.

    A repository is known by the address of its `origin`, so that every clone and the server share its documents, and
    by its folder where it has none.
    """

    def __init__(self, folder: Path, repo: Repository, address: str | None = None) -> None:
        self.file = folder / _FILE
        self._repo, self._address = repo, address

    def entries(self) -> list[Entry]:
        query = f"SELECT {', '.join(Entry._fields)} FROM documents WHERE {_IN_REPOSITORY} ORDER BY name"
        return [Entry(*row) for row in self._select(query)]

    def content(self, name: str) -> Text:
        rows = self._select(f"SELECT markup, text, headings FROM documents WHERE {_IN_REPOSITORY} AND name = ?", name)
        for markup, text, headings in rows:
            return Text(markup, text, msgspec.json.decode(headings, type=tuple[Heading, ...]))
        return Text("plain", "")

    def containing(self, name: str) -> list[str]:
        """Return the IDs of the documents that contain a name, or its words in a row."""
        phrases = " OR ".join(f'"{phrase}"' for phrase in (name.replace('"', " "), " ".join(words_of(name))))
        matches = "SELECT rowid FROM words WHERE words MATCH ?"
        query = f"SELECT name FROM documents WHERE {_IN_REPOSITORY} AND number IN ({matches})"
        names = {found for (found,) in self._select(query, phrases)}
        names.update(found for found, text in self._unspaced_texts.items() if name in text)
        return [INGESTED + found for found in names]

    def anchors(self, name: str | None = None, paths: Iterable[str] | None = None) -> list[tuple[str, Anchor]]:
        """Return anchors with their documents' IDs: all, those of one document, or those into some files."""
        query = f"""SELECT documents.name, anchors.name, line, position, path, qualified_name
            FROM anchors JOIN documents ON document = number WHERE {_IN_REPOSITORY} AND ? IN ('', documents.name)"""
        values = [name or ""]
        if paths is not None:
            query += " AND path IN (SELECT value FROM json_each(?))"
            values.append(msgspec.json.encode(list(paths)).decode())
        return [(INGESTED + found, Anchor(*row)) for found, *row in self._select(query, *values)]

    def anchored_paths(self) -> list[str]:
        query = f"SELECT DISTINCT path FROM anchors JOIN documents ON document = number WHERE {_IN_REPOSITORY}"
        return [path for (path,) in self._select(query)]

    def add(self, entry: Entry, content: Text, anchors: Iterable[Anchor], other_names: Iterable[str]) -> Entry:
        """Add a document in one transaction, replacing any from the same origin and keeping that one's name.

        The name is settled under the lock, since another run may have taken it meanwhile.
        """
        with self._writing() as connection:
            holding = f"SELECT name FROM documents WHERE {_IN_REPOSITORY} AND "
            earlier = connection.execute(f"{holding} origin = ?", (*self._keys, entry.origin)).fetchone()
            connection.execute(
                f"DELETE FROM documents WHERE {_IN_REPOSITORY} AND origin = ?", (*self._keys, entry.origin)
            )
            for name in earlier or (entry.name, *other_names):
                entry = entry._replace(name=name)
                if not connection.execute(f"{holding} name = ?", (*self._keys, name)).fetchone():
                    break
            row = self._keys[0], *entry, msgspec.json.encode(content.headings).decode(), content.text
            added = connection.execute(f"INSERT INTO documents VALUES (NULL{', ?' * len(row)})", row)
            rows = [(added.lastrowid, *anchor) for anchor in anchors]
            connection.executemany("INSERT INTO anchors VALUES (?, ?, ?, ?, ?, ?)", rows)
        return entry

    def remove(self, names: Iterable[str]) -> None:
        with self._writing() as connection:
            rows = [(*self._keys, name) for name in names]
            connection.executemany(f"DELETE FROM documents WHERE {_IN_REPOSITORY} AND name = ?", rows)
            # Until its index is merged, FTS5 keeps the words of a deleted row.
            connection.execute("INSERT INTO words (words) VALUES ('optimize')")

    @cached_property
    def _unspaced_texts(self) -> dict[str, str]:
        """The texts in which FTS5 may take a name and the letters around it for one word, by document name."""
        is_not_ascii = "length(text) < length(CAST(text AS BLOB))"
        query = f"SELECT name, text FROM documents WHERE {_IN_REPOSITORY} AND {is_not_ascii} AND text GLOB ?"
        return {name: text.replace("\\_", "_") for name, text in self._select(query, f"*[{UNSPACED}]*")}

    @cached_property
    def _keys(self) -> tuple[str, str]:
        """The repository's keys: that for new documents, and that from before it had a remote."""
        folder = self._repo.common_dir.as_uri()
        try:
            address = self._address or self._repo.run("config", "remote.origin.url").decode(errors="replace").strip()
        except CommandError:
            address = ""
        remote = _REMOTE.fullmatch(address) if ":" in address[2:] and not address.startswith("file:") else None
        return f"{remote['host']}/{remote['path']}".lower() if remote else folder, folder

    def _select(self, query: str, *values: str) -> list[sqlite3.Row]:
        with self._explaining_errors():
            if not self.file.exists():
                return []
            with self._connect() as connection:
                return connection.execute(query, (*self._keys, *values)).fetchall() if self._version(connection) else []

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._explaining_errors():
            self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.file.touch(mode=0o600)
            with self._connect() as connection:
                connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; BEGIN IMMEDIATE")
                with connection:
                    for statement in () if self._version(connection) else _SCHEMA:
                        connection.execute(statement)
                    yield connection

    def _connect(self) -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(self.file, timeout=_WAIT_SECONDS, isolation_level=None))

    def _version(self, connection: sqlite3.Connection) -> int:
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT_VERSION:
            raise ReviewbotError(
                f"The ingested documents in {self.file} have format {version}, which is newer than this reviewbot.",
                "Upgrade reviewbot.",
            )
        return version

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise ReviewbotError(
                f"The ingested documents in {self.file} cannot be used: {reason}.",
                "Check its permissions and the free space. If it is damaged, move it away and ingest again.",
            ) from None
