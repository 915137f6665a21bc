"""Gives on-demand access to one snapshot's documents: the repository's own, and the ingested ones."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from reviewbot.documents.model import Citation, Document, Markup, Outline, Text
from reviewbot.documents.places import sample_folder_of
from reviewbot.documents.store import DocumentStore
from reviewbot.errors import ReviewbotError
from reviewbot.git.snapshot import Snapshot
from reviewbot.index import Index
from reviewbot.index.skipping import Skipping
from reviewbot.resolve.graph.graph import Graph
from reviewbot.reviewing.vocabulary import is_about_the_past

if TYPE_CHECKING:
    from reviewbot.documents.linker import Link, Linker

_MARKUPS: dict[str, Markup] = {"md": "markdown", "markdown": "markdown", "mdx": "markdown", "rst": "rst", "rest": "rst"}
_SUFFIXES = frozenset(f".{suffix}" for suffix in (*_MARKUPS, "txt"))
_NOT_DOCUMENTS = re.compile(r"(?:^|/)(?:testdata|fixtures|__fixtures__|__snapshots__)/|^tests?/.*/")
_OUTLINE = "outline"
_DECODER = msgspec.msgpack.Decoder(Outline)


class Library:
    """One snapshot's documents. `address` is the repository's URL, for a clone that has no remote."""

    def __init__(self, index: Index, graph: Graph, snapshot: Snapshot, address: str | None = None) -> None:
        self.index, self.graph, self.snapshot = index, graph, snapshot
        self.problems: dict[str, str] = {}
        """The documents that were wanted and could not be read, and why."""
        self.store = DocumentStore(index.settings.data_folder, index.repo, address)
        self._outlines: dict[Document, Outline] = {}
        self._lines: dict[str, list[str]] = {}
        self._linkers: dict[tuple[Graph, str], Linker] = {}

    @cached_property
    def documents(self) -> dict[str, Document]:
        return self._own | self._ingested

    @property
    def version(self) -> str:
        """A hash that changes whenever a document is ingested or removed."""
        return hashlib.blake2b(repr(sorted(self._ingested.values())).encode(), digest_size=8).hexdigest()

    @cached_property
    def code_digest(self) -> str:
        """A hash of every file except the documents, since a manifest too can change what a name means."""
        settings = self.index.settings
        others = sorted(entry for entry in self.snapshot.blobs.items() if entry[0] not in self._own)
        policy = settings.exclude, settings.include, settings.languages, settings.max_file_bytes
        return hashlib.blake2b(msgspec.msgpack.encode((others, policy)), digest_size=12).hexdigest()

    def warm(self) -> None:
        """Cache the words of the repository's documents, and the outlines of those that a review may search."""
        documents = [
            document for same in self._searchable.values() for document in same if not is_about_the_past(document.id)
        ]
        stored = self.index.store.keys(_OUTLINE)
        self.cache_outlines(
            (document, self._content(document)) for document in documents if _key(document) not in stored
        )

    def containing(self, word: str) -> list[Document]:
        """Return the documents that contain an identifier, and perhaps a few more."""
        holders = self._searchable
        spellings = {word, word.replace("_", "\\_")} if holders else ()
        blobs = {blob for spelling in spellings for blob in holders.keys() & self.index.words.holding(spelling)}
        found = [document for blob in blobs for document in holders[blob]]
        if self._ingested:
            found += filter(None, map(self._ingested.get, self.store.containing(word)))
        return sorted(found)

    def citing(self, name: str, documents: Iterable[Document]) -> Iterator[tuple[Document, Citation]]:
        for document, outline in self.outlines(documents).items():
            yield from ((document, citation) for citation in outline.citing(name))

    def outline(self, document: Document) -> Outline:
        return self._outlines.get(document) or self.outlines((document,))[document]

    def outlines(self, documents: Iterable[Document]) -> dict[Document, Outline]:
        wanted = list(documents)
        keys = {document: _key(document) for document in wanted if document not in self._outlines}
        stored = self.index.store.get(_OUTLINE, keys.values())
        self._outlines |= {document: _DECODER.decode(stored[key]) for document, key in keys.items() if key in stored}
        self.cache_outlines((document, self._content(document)) for document, key in keys.items() if key not in stored)
        return {document: self._outlines[document] for document in wanted}

    def cache_outlines(self, contents: Iterable[tuple[Document, Text]]) -> None:
        """Make the outlines of these documents, and cache them."""
        fresh = {}
        for document, content in contents:
            from reviewbot.documents.markup import outline

            self._outlines[document] = outline(content)
            if document.id not in self.problems:
                fresh[_key(document)] = msgspec.msgpack.encode(self._outlines[document])
        self.index.store.put(_OUTLINE, fresh)

    def lines(self, document_id: str) -> list[str]:
        if document_id not in self._lines:
            document = self.documents.get(document_id)
            self._lines[document_id] = self._content(document).text.split("\n") if document else []
        return self._lines[document_id]

    def line(self, document_id: str, number: int) -> str:
        return "".join(self.lines(document_id)[number - 1 : number]).strip()

    def link(self, document: Document, citation: Citation, graph: Graph | None = None) -> Link:
        """Resolve a citation in this snapshot or, with `graph`, in another."""
        return self.linker(document, graph).link(citation)

    def linker(self, document: Document, graph: Graph | None = None) -> Linker:
        key = graph or self.graph, "" if document.ingested else sample_folder_of(document.id)
        if key not in self._linkers:
            from reviewbot.documents.linker import Linker

            self._linkers[key] = Linker(*key)
        return self._linkers[key]

    def _content(self, document: Document) -> Text:
        if document.ingested:
            return self.store.content(document.name)
        if (text := self.graph.files.read(document.id)) is None:
            self.problems[document.id] = "too large, or not text"
        return Text(document.markup, text or "")

    @cached_property
    def _own(self) -> dict[str, Document]:
        """The repository's documents by path. A `.txt` file counts only below a Sphinx `conf.py`."""
        blobs, settings = self.snapshot.blobs, self.index.settings
        skipping, found = Skipping(blobs), {}
        sphinx = tuple([path.removesuffix("conf.py") for path in blobs if "/conf.py" in path and _is_sphinx(path)])
        for path in sorted([path for path in blobs if path[path.rfind(".") :].lower() in _SUFFIXES]):
            markup = _MARKUPS.get(path.rpartition(".")[2].lower()) or ("rst" if path.startswith(sphinx) else None)
            if not markup or settings.excludes(path):
                continue
            if not (skipping.reason(path) or _NOT_DOCUMENTS.search(path)) or settings.includes(path):
                found[path] = Document(path, markup, blobs[path])
        return found

    @cached_property
    def _ingested(self) -> dict[str, Document]:
        try:
            return {entry.document.id: entry.document for entry in self.store.entries()}
        except ReviewbotError:
            # This may be posted, so it names no file.
            self.problems["ingested documents"] = "their store cannot be read; `reviewbot ingest --list` says why"
            return {}

    @cached_property
    def _searchable(self) -> dict[str, list[Document]]:
        holders: dict[str, list[Document]] = {}
        for document in self._own.values():
            holders.setdefault(document.digest, []).append(document)
        words = self.index.words
        words.cover(holders)
        for blob in words.unread.keys() & holders.keys():
            self.problems |= {document.id: words.unread[blob].value for document in holders.pop(blob)}
        return holders


def _is_sphinx(path: str) -> bool:
    return path.endswith("/conf.py") and "doc" in path


def _key(document: Document) -> str:
    return f"{reader_version()}:{document.markup}:{document.digest}"


@cache
def reader_version() -> str:
    """Hash the code that reads and links documents, so that nothing cached by other code is used."""
    here = Path(__file__).parent
    files = [*here.glob("markup/*.py"), *(here / f"{name}.py" for name in ("model", "linker", "places"))]
    files.append(here.parent / "reviewing" / "vocabulary.py")
    return hashlib.blake2b(b"".join(file.read_bytes() for file in sorted(files)), digest_size=8).hexdigest()
