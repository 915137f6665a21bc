"""Adds documents to the store, skipping those that it already has."""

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
        self._by_origin = {entry.origin: entry for entry in library.store.entries()}
        self._by_digest = {entry.digest: entry for entry in self._by_origin.values()}

    def add(self, name: str, origin: str, reading: Reading) -> Outcome:
        """Store a document, replacing any from the same origin. The same content from another origin is skipped."""
        content = reading.content
        digest = hashlib.sha256(msgspec.msgpack.encode(content)).hexdigest()
        earlier = self._by_origin.get(origin)
        if earlier and earlier.digest == digest:
            return Outcome(earlier.name, "unchanged", notes=reading.notes)
        if not earlier and (twin := self._by_digest.get(digest)) and self._by_origin[twin.origin] is twin:
            return Outcome(twin.name, "unchanged", notes=[f"{origin} has the same text, so it was not added."])
        name, *other_names = _names(name, origin)
        entry = Entry(name, origin, reading.format, content.markup, digest, f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}")
        anchors = self._anchors(entry, content)
        entry = self._library.store.add(entry, content, anchors, other_names)
        self._by_origin[origin] = self._by_digest[digest] = entry
        symbols = dict.fromkeys(f"{anchor.path}::{anchor.qualified_name}" for anchor in anchors)
        return Outcome(entry.name, "updated" if earlier else "added", list(symbols), reading.notes)

    def _anchors(self, entry: Entry, content: Text) -> list[Anchor]:
        anchors = []
        self._library.cache_outlines([(entry.document, content)])
        for citation in self._library.outline(entry.document).citations():
            if (link := self._library.link(entry.document, citation)).exact:
                target = link.targets[0]
                anchors.append(
                    Anchor(citation.name, citation.line, citation.column, target.path, target.qualified_name)
                )
        return anchors


def _names(name: str, origin: str) -> list[str]:
    """Return names to try in order, each with more of the origin's folders. `::` would end a document's ID."""
    parts = PurePath(origin).parts
    longer = ("/".join(parts[-count:]) for count in range(2, len(parts)))
    return [candidate.replace("::", ":") for candidate in (name, *longer, origin)]
