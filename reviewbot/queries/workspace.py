"""An open repository for queries, and its views of single snapshots."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, cast

from reviewbot.config import Settings
from reviewbot.documents.model import INGESTED
from reviewbot.git.repo import Repository
from reviewbot.git.snapshot import Snapshot
from reviewbot.index import Index, Progress
from reviewbot.queries.answers import Answer, DamagedError
from reviewbot.queries.as_of import commit_as_of
from reviewbot.queries.live import GraphReader, LiveGraph
from reviewbot.resolve.graph.graph import Graph

if TYPE_CHECKING:
    from reviewbot.documents.library import Library

_Answer = TypeVar("_Answer", bound=Answer)
_Result = TypeVar("_Result")
_VIEWS_KEPT = 3
_LONGEST_QUOTE = 160
_GAPS_NAMED = 3


class Workspace:
    """An open repository and its index. Use it in a `with`, from one thread at a time."""

    def __init__(self, repo: Repository, settings: Settings, progress: Progress | None = None) -> None:
        self.repo = repo
        self.settings = settings
        self.progress: Progress = progress or (lambda stage, done, total: None)
        self.index = Index(repo, settings, progress)
        self._views: dict[str | None, View] = {}

    def view(self, ref: str | None = None, as_of: str | None = None) -> View:
        """Return a view of a ref, or of the working tree. In a bare repository the default is the default branch."""
        if ref is None and self.repo.root is None:
            ref = self.repo.default_branch()
        if as_of is not None:
            ref = commit_as_of(self.repo, ref or "HEAD", as_of)
        snapshot = self.repo.snapshot(ref)
        view = self._views.pop(snapshot.commit, None)
        if view is None or not view.is_current(snapshot):
            view = View(self, snapshot)
        self._views[snapshot.commit] = view
        if len(self._views) > _VIEWS_KEPT:
            del self._views[next(iter(self._views))]
        return view

    def ask(self, question: Callable[[View], _Result], ref: str | None = None, as_of: str | None = None) -> _Result:
        try:
            return question(self.view(ref, as_of))
        except DamagedError:
            self._views.clear()
            self.index.notices.append("The cached graph was damaged, and has been rebuilt.")
            return question(self.view(ref, as_of))

    def close(self) -> None:
        self._views.clear()
        self.index.close()

    def __enter__(self) -> Workspace:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class View:
    """One snapshot. Nothing is read until a query needs it."""

    def __init__(self, workspace: Workspace, snapshot: Snapshot) -> None:
        self.workspace = workspace
        self.snapshot = snapshot
        self.files = workspace.index.files(snapshot)
        self.graph = Graph(self.files)
        self.live = LiveGraph(self.graph, snapshot, lambda: self.library)
        self.links: GraphReader = self.live
        """The quickest reader that is open. `stored_graph` puts its own here; both give the same edges."""
        self.ingested_state = ""
        """Once `library` is open: what was ingested, and the commit up to which its links follow the code."""
        self._library: Library | None = None
        self._built: dict[object, Any] = {}

    def is_current(self, snapshot: Snapshot) -> bool:
        if self.snapshot is not snapshot and self.snapshot.blobs != snapshot.blobs:
            return False
        return self._library is None or self.ingested_state == self._ingested_state(self._new_library())

    def once(self, build: Callable[[View], _Result]) -> _Result:
        """Return `build(self)`, which is called only the first time."""
        if build not in self._built:
            self._built[build] = build(self)
        return cast(_Result, self._built[build])

    @property
    def library(self) -> Library:
        if self._library is None:
            self._library = self._new_library()
            self.ingested_state = self._ingested_state(self._library)
        return self._library

    @property
    def gaps(self) -> dict[str, str]:
        """The files that were needed so far and could not be read, and why."""
        return (self._library.problems if self._library else {}) | self.files.problems | self.links.gaps

    def quote(self, path: str, line: int) -> str:
        lines = self.lines(path)
        return shortened(lines[line - 1]) if 0 < line <= len(lines) else ""

    def with_commit_and_gaps(self, answer: _Answer) -> _Answer:
        """Add the snapshot's commit, the unread files and the cache's notices to an answer."""
        answer.commit = self.snapshot.commit
        gaps = [f"{path} ({reason})" for path, reason in sorted(self.gaps.items())]
        if gaps:
            more = f", and {len(gaps) - _GAPS_NAMED:,} more" if len(gaps) > _GAPS_NAMED else ""
            answer.notices.append(f"Not seen: {', '.join(gaps[:_GAPS_NAMED])}{more}")
        answer.notices = list(dict.fromkeys([*answer.notices, *self.workspace.index.notices]))
        return answer

    def lines(self, path: str) -> Sequence[str]:
        if path in self.snapshot.blobs:
            return self.files.lines(path)
        return self.library.lines(path) if path.startswith(INGESTED) else []

    def _new_library(self) -> Library:
        from reviewbot.documents.library import Library

        return Library(self.workspace.index, self.graph, self.snapshot)

    def _ingested_state(self, library: Library) -> str:
        if not library.store.file.exists():
            return ""
        return f"{library.version}{self.snapshot.commit or self.workspace.repo.find('HEAD')}"


def shortened(line: str) -> str:
    line = line.strip()
    return line if len(line) <= _LONGEST_QUOTE else line[: _LONGEST_QUOTE - 1] + "…"
