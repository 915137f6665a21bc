"""A repository that is open for questions, and its views of single snapshots."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, TypeVar

from reviewbot.config import Settings
from reviewbot.git.repo import Repository
from reviewbot.git.snapshot import Snapshot
from reviewbot.graph.graph import Graph
from reviewbot.index import Index, Progress
from reviewbot.queries.answers import Answer
from reviewbot.queries.live import LiveGraph
from reviewbot.queries.moments import commit_as_of

if TYPE_CHECKING:
    from reviewbot.queries.stored.database import StoredGraph

_Answer = TypeVar("_Answer", bound=Answer)
_VIEWS_KEPT = 3
_TEXTS_KEPT = 256
_LONGEST_QUOTE = 160
_GAPS_NAMED = 3


class Workspace:
    """Use it in a `with`, from one thread at a time."""

    def __init__(self, repo: Repository, settings: Settings, progress: Progress | None = None) -> None:
        self.repo = repo
        self.settings = settings
        self.progress: Progress = progress or (lambda stage, done, total: None)
        self.index = Index(repo, settings, progress)
        self._views: dict[str | None, View] = {}

    def view(self, ref: str | None = None, as_of: str | None = None) -> View:
        """The working tree as it is now, or a ref. A bare repository has its default branch for a working tree."""
        if ref is None and self.repo.root is None:
            ref = self.repo.default_branch()
        if as_of is not None:
            ref = commit_as_of(self.repo, ref or "HEAD", as_of)
        snapshot = self.repo.snapshot(ref)
        view = self._views.pop(snapshot.commit, None)
        if view is None or (view.snapshot is not snapshot and view.snapshot.blobs != snapshot.blobs):
            view = View(self, snapshot)
        self._views[snapshot.commit] = view
        if len(self._views) > _VIEWS_KEPT:
            del self._views[next(iter(self._views))]
        return view

    def close(self) -> None:
        self._views.clear()
        self.index.close()

    def __enter__(self) -> Workspace:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class View:
    """One snapshot. It costs nothing to make."""

    def __init__(self, workspace: Workspace, snapshot: Snapshot) -> None:
        self.workspace = workspace
        self.snapshot = snapshot
        self.files = workspace.index.files(snapshot)
        self.graph = Graph(self.files)
        self.live = LiveGraph(self.graph, snapshot)
        self.lines: Callable[[str], list[str]] = lru_cache(_TEXTS_KEPT)(self._lines)

    @cached_property
    def stored(self) -> StoredGraph:
        """The full graph, which is built if the cache lacks it."""
        from reviewbot.queries.stored.shelf import stored_graph

        return stored_graph(self)

    @property
    def links(self) -> LiveGraph | StoredGraph:
        """The full graph once it is open, since it is quicker. Both give the same edges between symbols."""
        return self.stored if "stored" in vars(self) else self.live

    def quote(self, path: str, line: int) -> str:
        lines = self.lines(path)
        text = lines[line - 1].strip() if 0 < line <= len(lines) else ""
        return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"

    def signed(self, answer: _Answer) -> _Answer:
        """The answer, with the commit that it holds for and with what could not be seen."""
        answer.commit = self.snapshot.commit
        gaps = [f"{path} ({reason})" for path, reason in sorted((self.files.problems | self.links.gaps).items())]
        if gaps:
            more = f", and {len(gaps) - _GAPS_NAMED:,} more" if len(gaps) > _GAPS_NAMED else ""
            answer.notices.append(f"Not seen: {', '.join(gaps[:_GAPS_NAMED])}{more}")
        answer.notices = list(dict.fromkeys([*answer.notices, *self.workspace.index.notices]))
        return answer

    def _lines(self, path: str) -> list[str]:
        return (self.files.read(path) or "").split("\n") if path in self.snapshot.blobs else []
