"""Makes the graphs of a review."""

from reviewbot.git.diff import FileChange
from reviewbot.git.snapshot import Snapshot
from reviewbot.index import Index, SnapshotFiles
from reviewbot.resolve.graph.graph import Graph
from reviewbot.resolve.resolver import Refine
from reviewbot.reviewing.limits import most_holders


class Graphs:
    """Holds the graphs of a review's base and head, and makes those of other snapshots."""

    def __init__(
        self, index: Index, base: Snapshot, head: Snapshot, changed: list[FileChange], refine: Refine | None
    ) -> None:
        self._index, self._refine = index, refine
        self._most_holders = most_holders(len(index.dialects(head)), len(changed))
        self._made: dict[Snapshot, tuple[SnapshotFiles, Graph]] = {}
        self._made[head] = self._make(head, base, changed)
        self.base, self.head = self.of(base), self.of(head)

    def of(self, snapshot: Snapshot) -> Graph:
        return self._kept(snapshot)[1]

    def files_of(self, snapshot: Snapshot) -> SnapshotFiles:
        return self._kept(snapshot)[0]

    def compared_with(self, earlier: Snapshot, later: Snapshot, changed: list[FileChange]) -> Graph:
        """Return a new graph of `later`. What is missing or skipped depends on `earlier`, so it is not shared."""
        return self._make(later, earlier, changed)[1]

    def _kept(self, snapshot: Snapshot) -> tuple[SnapshotFiles, Graph]:
        if snapshot not in self._made:
            self._made[snapshot] = self._make(snapshot, None, [])
        return self._made[snapshot]

    def _make(
        self, snapshot: Snapshot, earlier: Snapshot | None, changed: list[FileChange]
    ) -> tuple[SnapshotFiles, Graph]:
        base = self._kept(earlier)[0] if earlier else None
        files = self._index.files(snapshot, base, changed)
        return files, Graph(files, self._refine, earlier=base, most_holders=self._most_holders)
