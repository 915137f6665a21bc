"""Puts what was read on a repository's shelf, once."""

import hashlib
from datetime import UTC, datetime
from pathlib import PurePath
from typing import Literal

import msgspec
from msgspec import Struct

from reviewbot.documents.library import Library
from reviewbot.documents.model import Text
from reviewbot.documents.readers import Reading
from reviewbot.documents.store import Anchor, Entry


class Outcome(Struct):
    name: str
    status: Literal["added", "updated", "unchanged", "failed"]
    symbols: list[str] = []
    """Those that it names, if it was added or updated."""
    notes: list[str] = []


class Ingestion:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._entries = {entry.name: entry for entry in library.shelf.entries()}

    def add(self, name: str, origin: str, reading: Reading) -> Outcome:
        """A document from the same origin is replaced. The same content from another is not added again."""
        content = reading.content
        digest = hashlib.sha256(msgspec.msgpack.encode(content)).hexdigest()
        earlier = next((entry for entry in self._entries.values() if entry.origin == origin), None)
        for same in (earlier,) if earlier else self._entries.values():
            if same.digest == digest:
                twin = [] if earlier else [f"{origin} has the same text, so it was not added."]
                return Outcome(same.name, "unchanged", notes=reading.notes + twin)
        added = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        name = earlier.name if earlier else self._free_name(name, origin)
        entry = Entry(name, origin, reading.format, content.markup, digest, added)
        anchors = self._anchors(entry, content)
        self._library.shelf.add(entry, content, anchors)
        self._entries[name] = entry
        symbols = dict.fromkeys(f"{anchor.path}::{anchor.qualified_name}" for anchor in anchors)
        return Outcome(name, "updated" if earlier else "added", list(symbols), reading.notes)

    def _free_name(self, name: str, origin: str) -> str:
        """Where another document has the name, folders tell them apart. `::` would end a document's ID."""
        parts = PurePath(origin).parts
        names = (name, *("/".join(parts[-count:]) for count in range(2, len(parts))), origin)
        return next(one for one in (one.replace("::", ":") for one in names) if one not in self._entries)

    def _anchors(self, entry: Entry, content: Text) -> list[Anchor]:
        anchors = []
        self._library.take_in([(entry.document, content)])
        for citation in self._library.outline(entry.document).citations():
            if (link := self._library.link(entry.document, citation)).exact:
                target = link.targets[0]
                anchors.append(
                    Anchor(citation.name, citation.line, citation.column, target.path, target.qualified_name)
                )
        return anchors
