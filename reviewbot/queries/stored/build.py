"""Builds or updates a snapshot's full graph. A fresh build is an update in which every file is new."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from itertools import chain
from typing import Any

import apsw

from reviewbot.documents import edges
from reviewbot.documents.library import Library
from reviewbot.documents.model import Document
from reviewbot.git.snapshot import Snapshot
from reviewbot.queries.stored.caching import RebuildNeededError, Recipe, cached_database
from reviewbot.queries.stored.database import INDEXES, SCHEMA, StoredGraph
from reviewbot.queries.stored.questions import WORDS, Answerer, encoded, fingerprint
from reviewbot.queries.stored.reads import Read, read
from reviewbot.queries.stored.surface import changed_reads, moved_lines
from reviewbot.queries.stored.tables import Tables
from reviewbot.queries.stored.tracing import TracedResolver
from reviewbot.queries.workspace import View
from reviewbot.resolve.graph.export import edges_of, nodes_of
from reviewbot.resolve.graph.graph import Graph

_SURROUNDINGS, _HISTORY = "/surroundings", "/history"
"""Inputs that are not files: what else the links of all documents depend on, and what those of ingested ones do."""
_NO_BLOB = "-"
"""The prefix of the hash of an input that is not a source."""


def stored_graph(view: View) -> StoredGraph:
    """Return the view's full graph, building it if the cache lacks it."""
    return view.once(_open)


def _open(view: View) -> StoredGraph:
    build = _Build(view)
    connection = cached_database(view, Recipe("graph", SCHEMA, build.inputs, build.update))
    view.links = graph = StoredGraph(connection, build.resolved)
    return graph


class _Build:
    def __init__(self, view: View) -> None:
        self._view = view
        self._documents = view.library.documents
        self.inputs = {path: _NO_BLOB + document.markup + document.digest for path, document in self._documents.items()}
        self.inputs |= {path: view.snapshot.blobs[path] for path in view.files.sources}
        self.inputs |= {_SURROUNDINGS: _NO_BLOB + _surroundings(view), _HISTORY: _NO_BLOB + view.ingested_state}
        self.resolved = 0

    def update(self, connection: apsw.Connection, earlier: Mapping[str, str]) -> None:
        files, tables = self._view.files, Tables(connection)
        edited = {path for path, _ in self.inputs.items() ^ earlier.items()}
        code = {path for path in edited if path in files.sources}
        files.prefetch(sorted(code))
        was_unread = tables.unread()
        unread = (was_unread - edited) | {path for path in code if not files.facts(path)}
        answerer = Answerer(files, unread)
        stale = set(edited)
        if earlier:
            before = {
                path: blob
                for path in edited - was_unread
                if not (blob := earlier.get(path, _NO_BLOB)).startswith(_NO_BLOB)
            }
            stale.update(tables.readers(self._compare(tables, edited, before) | _changed_answers(connection, answerer)))
            for path in stale:
                tables.remove(path)
        resolver = self._resolve(tables, sorted((stale & self.inputs.keys()) - {_SURROUNDINGS, _HISTORY}))
        words = [encoded((WORDS, "", (word,))) for word in resolver.words]
        answers = chain(resolver.answers.items(), ((question, answerer.answer(question)) for question in words))
        connection.executemany("INSERT OR REPLACE INTO _questions VALUES (?, ?)", answers)
        connection.execute(INDEXES)
        tables.list_modules()
        if not earlier:
            connection.execute("PRAGMA analysis_limit = 1000; ANALYZE").fetchall()

    def _compare(self, tables: Tables, edited: Collection[str], before: Mapping[str, str]) -> set[int]:
        """Return the reads that the edits changed, and update the lines of edge targets that only moved."""
        view = self._view
        # Facts are cached by blob, so they outlive the bytes of an edit that was never committed.
        old = Graph(view.workspace.index.files(Snapshot(view.snapshot.objects, None, before)))
        old.files.prefetch(before)
        changed: set[int] = set()
        for path in edited:
            was, now = old.source(path), view.graph.source(path) if path in view.files.sources else None
            if path in before and was is None:
                raise RebuildNeededError
            changed |= changed_reads(path, was, now)
            if was and now:
                tables.move_targets(moved_lines(was, now))
        return changed

    def _resolve(self, tables: Tables, paths: list[str]) -> TracedResolver:
        view = self._view
        graph = Graph(view.files)
        resolver = graph.resolver = TracedResolver(view.files)
        library = Library(view.workspace.index, graph, view.snapshot)
        view.files.prefetch(path for path in paths if path in view.files.sources)
        view.workspace.progress("Reading documents", 0, 1)
        library.outlines(self._documents[path] for path in paths if path in self._documents)
        for done, path in enumerate(paths):
            view.workspace.progress("Resolving", done, len(paths))
            resolver.trail.begin_question()
            start = resolver.trail.question_start
            is_read = None
            if path not in view.files.sources:
                problem = library.problems.get(path)
            elif is_read := bool(source := resolver.source(path)):
                assert source
                tables.add(path, chain(nodes_of(source, self.inputs[path]), edges_of(graph, source)))
                problem = "nested too deeply" if path in resolver.too_deep else None
            else:
                problem = view.files.problems.get(path)
            dependencies: set[int] = set()
            if document := self._documents.get(path):
                tables.add(path, edges.of_document(library, document))
                dependencies = _reads_of(library, document)
            tables.describe(path, problem, is_read, resolver.trail.since(start) | dependencies)
        view.workspace.progress("Resolving", len(paths), len(paths))
        self.resolved = len(paths)
        return resolver


def _reads_of(library: Library, document: Document) -> set[int]:
    """Return the reads behind a document's links. The linker searches by word and path, which is not traced."""
    outside = (_SURROUNDINGS, _HISTORY) if document.ingested else (_SURROUNDINGS,)
    declared = {read(Read.DECLARED, word) for word in edges.words(library, document)}
    return declared | {read(Read.EVERYTHING, name) for name in outside}


def _surroundings(view: View) -> str:
    """Hash what links depend on beyond their words, including the top files, which a manifest names."""
    at_top = [path for path in view.files.sources if path.count("/") <= path.count("src/")]
    return f"{edges.surroundings(view.library)}{fingerprint(at_top)}"


def _changed_answers(connection: apsw.Connection, answerer: Answerer) -> set[int]:
    """Return the reads of the stored questions whose answers changed, and delete those questions."""
    known: list[Any] = connection.execute("SELECT question, answer FROM _questions").fetchall()
    changed: list[bytes] = [question for question, answer in known if answerer.answer(question) != answer]
    connection.executemany("DELETE FROM _questions WHERE question = ?", [(question,) for question in changed])
    return {read(Read.QUESTION, question.decode()) for question in changed}
