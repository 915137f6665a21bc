"""The two snapshots side by side: what every stage of the analysis starts from."""

from reviewbot.git.diff import FileChange
from reviewbot.graph.graph import Graph
from reviewbot.reviewing.edits import Edits
from reviewbot.reviewing.model import Gap
from reviewbot.reviewing.pairing import Pairing
from reviewbot.reviewing.sites import SitePairs


class Comparison:
    def __init__(self, base: Graph, head: Graph, changed: list[FileChange], skipped: list[FileChange]) -> None:
        self.base, self.head = base, head
        self.pairing = Pairing(base, head, changed, skipped)
        self.edits = Edits(self.pairing)
        self.sites = SitePairs(self.pairing)
        self.gaps: list[Gap] = []
        """The searches that were cut short."""
