"""The two snapshots side by side: what every stage of the analysis starts from."""

from collections.abc import Callable, Collection, Iterable
from typing import TypeVar

from reviewbot.errors import ReviewbotError
from reviewbot.git.diff import FileChange
from reviewbot.resolve.graph.graph import Graph
from reviewbot.resolve.semantics import Semantics
from reviewbot.reviewing.diff.edits import Edit, Edits
from reviewbot.reviewing.diff.pairing import Pairing
from reviewbot.reviewing.diff.sites import SitePairs
from reviewbot.reviewing.model import Gap
from reviewbot.reviewing.spelling import label

_Item = TypeVar("_Item")


class Comparison:
    def __init__(
        self,
        base: Graph,
        head: Graph,
        changed: list[FileChange],
        skipped: Collection[FileChange] = (),
        reformatted: Collection[FileChange] = (),
    ) -> None:
        """Compare the changed files, except the `skipped` and the `reformatted`, which are known to have no edit."""
        self.base, self.head = base, head
        self.old, self.new = Semantics(base), Semantics(head)
        """The base and the head as rules see them."""
        self.pairing = Pairing(base, head, changed, skipped, reformatted)
        self.edits = Edits(self.pairing)
        self.sites = SitePairs(self.pairing)
        self.gaps: list[Gap] = []
        """The searches that were cut short."""

    def attempt(self, edit: Edit, work: Callable[..., Iterable[_Item]], *arguments: object) -> list[_Item]:
        """Return the items of `work(self, edit, ...)`.

        An unexpected exception ends that work, and is reported as a gap.
        """
        found: list[_Item] = []
        try:
            found.extend(work(self, edit, *arguments))
        except ReviewbotError:
            raise
        except Exception as error:
            self.base.resolver.memo.abandon()
            self.head.resolver.memo.abandon()
            reason = f"a bug in reviewbot cut short the review of {label(edit.definition)} ({error!r:.200})"
            self.gaps.append(Gap(edit.definition.path, reason, cause="bug", hides="breaks", remedy="Please report it."))
        return found
