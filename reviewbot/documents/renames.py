"""Keeps an ingested document with its symbols when they are renamed: nobody edits an old email."""

import re
from collections.abc import Iterator

from reviewbot.documents.library import Library
from reviewbot.documents.model import Citation, Document
from reviewbot.documents.store import Anchor
from reviewbot.git.command import CommandError
from reviewbot.git.diff import changed_files
from reviewbot.resolve.graph.graph import Graph
from reviewbot.resolve.source import Def
from reviewbot.reviewing.diff.pairing import Pairing

_MOST_STEPS = 10
_SUCCESSOR = "successor"


class RenameTracker:
    """A name that the code still has means what it means now. Any other means what became of its first symbol."""

    def __init__(self, library: Library, graph: Graph) -> None:
        self._library, self._graph, self._commit = library, graph, library.snapshot.commit or "HEAD"
        self._now: dict[str, list[Def]] = {}

    def links(self, *, only: Document | None = None) -> Iterator[tuple[Document, Citation, Def]]:
        """Those that linking by name does not give."""
        return (found for found in self.anchored(only=only) if not self.is_linked(*found[:2]))

    def is_linked(self, document: Document, citation: Citation) -> bool:
        return self._library.link(document, citation, self._graph).exact

    def anchored(
        self, *, paths: set[str] | None = None, only: Document | None = None
    ) -> Iterator[tuple[Document, Citation, Def]]:
        """With `paths`, only for symbols that were in those files, or in files that are gone."""
        library, store = self._library, self._library.store
        if not any(one.ingested for one in library.documents.values()):
            return
        if paths is not None:
            paths = {path for path in store.anchored_paths() if path in paths or path not in self._graph.files.paths}
        for document_id, anchor in store.anchors(only.name if only else None, paths):
            if document := library.documents.get(document_id):
                yield from self._follow(document, anchor)

    def _follow(self, document: Document, anchor: Anchor) -> Iterator[tuple[Document, Citation, Def]]:
        symbol = f"{anchor.path}::{anchor.qualified_name}"
        if symbol not in self._now:
            self._now[symbol] = self._successors(symbol)
        for target in self._now[symbol][:1]:
            for citation in self._library.outline(document).citing(anchor.name):
                if (citation.line, citation.column) == (anchor.line, anchor.column):
                    yield document, citation, target

    def _successors(self, symbol: str) -> list[Def]:
        for _ in range(_MOST_STEPS):
            if not symbol or (found := self._graph.definitions(symbol)):
                return found if symbol else []
            symbol = self._step(symbol)
        return []

    def _step(self, symbol: str) -> str:
        """What the commit that did away with a symbol made of it: "" if nothing, or if the history does not reach."""
        index = self._library.index
        tip = index.repo.find(self._commit)
        key = f"{tip}:{symbol}"
        if known := index.store.get(_SUCCESSOR, [key]):
            return known[key].decode()
        successor = next(filter(None, (self._across(commit, symbol) for commit in self._commits(tip, symbol))), "")
        if successor or not index.repo.is_shallow():
            index.store.put(_SUCCESSOR, {key: successor.encode()})
        return successor

    def _commits(self, tip: str | None, symbol: str) -> list[str]:
        """The latest that changed how often its file writes one of the names in its ID."""
        path, _, qualified = symbol.partition("::")
        log = ["--literal-pathspecs", "log", "-3", "--format=%H", "--no-patch", "--no-renames", "--no-textconv"]
        try:
            return [
                commit
                for name in (reversed(qualified.split(".")) if tip else ())
                for commit in self._library.index.repo.run(
                    *log, f"-S(^|[^[:alnum:]_]){re.escape(name)}([^[:alnum:]_]|$)", "--pickaxe-regex", str(tip),
                    "--", path, env={"GIT_NO_LAZY_FETCH": "1"},
                ).decode().split()
            ]  # fmt: skip
        except CommandError:
            return []

    def _across(self, commit: str, symbol: str) -> str:
        index, path = self._library.index, symbol.partition("::")[0]
        if not (parent := index.repo.find(f"{commit}^")):
            return ""
        snapshots = index.repo.snapshot(parent), index.repo.snapshot(commit)
        before, after = (Graph(index.files(snapshot)) for snapshot in snapshots)
        if not (old := before.definitions(symbol)) or after.definitions(symbol):
            return ""
        changed = [one for one in changed_files(*snapshots) if one.old_path in (path, None)]
        new = Pairing(before, after, changed).in_head(old[0])
        return new.id if new else ""
