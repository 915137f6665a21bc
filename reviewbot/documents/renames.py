"""Follows an ingested document's links through renames in the git history, since its text is never updated."""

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
    """Resolves a name that the code no longer has to the successor of the symbol that it first meant."""

    def __init__(self, library: Library, graph: Graph) -> None:
        self._library, self._graph, self._commit = library, graph, library.snapshot.commit or "HEAD"
        self._now: dict[str, list[Def]] = {}

    def links(self, *, only: Document | None = None) -> Iterator[tuple[Document, Citation, Def]]:
        """Yield the followed links that linking by name does not give."""
        return (found for found in self.anchored(only=only) if not self.is_linked(*found[:2]))

    def is_linked(self, document: Document, citation: Citation) -> bool:
        return self._library.link(document, citation, self._graph).exact

    def anchored(
        self, *, paths: set[str] | None = None, only: Document | None = None
    ) -> Iterator[tuple[Document, Citation, Def]]:
        """Yield each stored link with its present target. `paths` keeps those into these or deleted files."""
        library, store = self._library, self._library.store
        if not any(document.ingested for document in library.documents.values()):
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
            symbol = self._next_id(symbol)
        return []

    def _next_id(self, symbol: str) -> str:
        """Return a symbol's ID after the commit that removed it, or "" if it has no successor in the history."""
        index = self._library.index
        tip = index.repo.find(self._commit)
        key = f"{tip}:{symbol}"
        if known := index.store.get(_SUCCESSOR, [key]):
            return known[key].decode()
        successor = next(
            filter(None, (self._successor_in(commit, symbol) for commit in self._commits(tip, symbol))), ""
        )
        if successor or not index.repo.is_shallow():
            index.store.put(_SUCCESSOR, {key: successor.encode()})
        return successor

    def _commits(self, tip: str | None, symbol: str) -> list[str]:
        """Return the latest commits that changed how often the symbol's file has a name from its ID."""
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

    def _successor_in(self, commit: str, symbol: str) -> str:
        index, path = self._library.index, symbol.partition("::")[0]
        if not (parent := index.repo.find(f"{commit}^")):
            return ""
        snapshots = index.repo.snapshot(parent), index.repo.snapshot(commit)
        before, after = (Graph(index.files(snapshot)) for snapshot in snapshots)
        if not (old := before.definitions(symbol)) or after.definitions(symbol):
            return ""
        changed = [change for change in changed_files(*snapshots) if change.old_path in (path, None)]
        new = Pairing(before, after, changed).in_head(old[0])
        return new.id if new else ""
