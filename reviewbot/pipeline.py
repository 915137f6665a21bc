"""A review from start to end. This is the only place where the stages meet.

An empty diff should cost next to nothing, and most reviews need only some stages, so each is imported on first need.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from reviewbot.config import Settings
from reviewbot.git.diff import FileChange, changed_files
from reviewbot.git.repo import Repository
from reviewbot.git.snapshot import Snapshot
from reviewbot.review.model import Review

if TYPE_CHECKING:
    from reviewbot.graph.graph import Graph
    from reviewbot.index import Index, Progress
    from reviewbot.rank.embeddings import Embedder, VectorCache
    from reviewbot.scip.overlay import ScipOverlay


def review(
    repo: Repository,
    base: str | None,
    head: str | None,
    settings: Settings,
    *,
    merge_base: str | None = None,
    progress: Progress | None = None,
    vectors: VectorCache | None = None,
) -> Review:
    """Review what `head`, or else the working tree, adds since its merge base with `base`.

    Give `merge_base` where the history is too shallow to find it, and `vectors` to keep embeddings somewhere other
    than in the repository's cache.
    """
    tip = repo.resolve(base or repo.default_branch())
    fork = merge_base or repo.merge_base(base or tip, head or "HEAD")
    before, after = repo.snapshot(fork), repo.snapshot(head)
    changed = changed_files(before, after)
    result = Review(base=fork, head=after.commit)
    if changed:
        from reviewbot.index import Index

        with Index(repo, settings, progress) as index:
            stages = _Stages(index, before, after, changed, result)
            stages.analyse()
            stages.rank(vectors or index.store)
            if tip != fork:
                stages.merge_with(repo.snapshot(tip))
            result.notices += index.notices
    return result


class _Stages:
    """Each stage adds its part to the result."""

    def __init__(self, index: Index, base: Snapshot, head: Snapshot, changed: list[FileChange], result: Review) -> None:
        self._index = index
        self._settings = index.settings
        self._base, self._head = base, head
        self._changed = changed
        self._result = result
        self._graphs: dict[Snapshot, Graph] = {}
        self._scip = self._read_scip() if self._settings.scip else None

    def analyse(self) -> None:
        from reviewbot.review.analysis import analyse

        analysis = analyse(self._graph(self._base), self._graph(self._head), self._changed, self._settings)
        result = self._result
        result.changes, result.findings = analysis.changes, analysis.findings
        result.gaps, result.markers = analysis.gaps, analysis.markers
        for finding in result.findings:
            finding.commit = result.head

    def rank(self, vectors: VectorCache) -> None:
        result = self._result
        if not result.findings:
            return
        from reviewbot.rank.documents import Documents
        from reviewbot.rank.model_files import ModelError
        from reviewbot.rank.score import rank

        documents = Documents(self._graph(self._base).files, self._graph(self._head).files, self._changed)
        try:
            result.findings = rank(result.findings, result.changes, documents, lambda: self._embedder(vectors))
        except ModelError as error:
            result.notices.append(f"Callers are ranked by BM25 alone. {error.cause} {error.remedy}")
            result.findings = rank(result.findings, result.changes, documents, lambda: None)

    def merge_with(self, tip: Snapshot) -> None:
        from reviewbot.merge.findings import after_merge
        from reviewbot.merge.snapshot import Side

        result = self._result
        head = Side(self._head, self._changed)
        found = after_merge(self._index.repo, self._base, head, tip, self._graph, self._settings)
        result.findings = found.added_to(result.findings)
        result.gaps += found.gaps

    def _embedder(self, vectors: VectorCache) -> Embedder | None:
        if not self._settings.embeddings:
            self._result.notices.append("Callers are ranked by BM25 alone, since embeddings are off.")
            return None
        from reviewbot.rank.embeddings import Embedder
        from reviewbot.rank.model_files import get_model

        return Embedder(get_model(self._settings.embedding_model), vectors)

    def _graph(self, snapshot: Snapshot) -> Graph:
        from reviewbot.graph.graph import Graph

        if snapshot not in self._graphs:
            self._graphs[snapshot] = Graph(self._index.files(snapshot), self._scip)
        return self._graphs[snapshot]

    def _read_scip(self) -> ScipOverlay:
        from reviewbot.scip.overlay import ScipOverlay

        overlay = ScipOverlay(Path(self._settings.scip), self._index.files(self._head))
        self._result.notices += overlay.notices
        return overlay
