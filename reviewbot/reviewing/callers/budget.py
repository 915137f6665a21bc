"""Limits the files that are read to find callers which stay valid. What can prove a break is never limited."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

from reviewbot.config import Settings
from reviewbot.resolve.resolver import ReadingLimitError
from reviewbot.reviewing.callers import direct, effects
from reviewbot.reviewing.claims import Claim
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import FUNCTIONS, Edit
from reviewbot.reviewing.model import Gap
from reviewbot.reviewing.rule import BehaviourRule
from reviewbot.reviewing.spelling import label

_Item = TypeVar("_Item")
_ORDINARY_CHANGE, _LEAST_SHARE = 200, 10
_SMALL_CHANGE, _LEAST_SPARE_SHARE = 2, 40


def allowance(most: int, changed_files: int) -> int:
    """Return `most` or, for a change of over 200 files, less: down to a tenth, since no more of it can be shown."""
    return _share(most, changed_files, _ORDINARY_CHANGE, _LEAST_SHARE)


def _share(most: int, changed_files: int, whole_up_to: int, least_share: int) -> int:
    return max(most // least_share, min(most, most * whole_up_to // max(changed_files, 1)))


class Budget:
    def __init__(self, comparison: Comparison, settings: Settings) -> None:
        self._comparison = comparison
        most, pairing = settings.max_searched_files, comparison.pairing
        self._most = self._left = self._spare = allowance(most, len(pairing.changed))
        self._must_list_all = settings.fail_on == "affected"
        if not self._must_list_all:
            self._spare = min(self._most, _share(most, len(pairing.sources), _SMALL_CHANGE, _LEAST_SPARE_SHARE))
        self._lists_all = self._spare == self._most
        self._cut: set[Edit] = set()

    @property
    def spare(self) -> int:
        """Return how many files may still be read for callers that are only listed, which no comment would show."""
        return min(self._spare, self._left)

    def callers(self, behaviour: Mapping[Edit, list[BehaviourRule]]) -> Iterator[Claim]:
        """Yield the first hop of each edit, the rarest names first."""
        files, plain = self._comparison.head.files, []
        for edit in sorted(behaviour, key=lambda edit: len(files.containing(edit.definition.name))):
            if edit.alters_use or behaviour[edit] or self._lists_all:
                yield from self.attempt(edit, direct.claims, behaviour[edit])
            else:
                plain.append(edit)
        yield from self._callers_of_bodies(plain)

    def _callers_of_bodies(self, edits: list[Edit]) -> Iterator[Claim]:
        """Yield the callers that the spare files give, and beyond those only the ones that a comment could show."""
        comparison = self._comparison
        costly: list[Edit] = []
        for edit in edits:
            left = self._left
            yield from comparison.attempt(edit, self._spend, self.spare, costly.append, direct.claims, [])
            self._spare = max(self._spare - (left - self._left), 0)
        telling = effects.may_have_consequence(comparison, costly)
        for edit in costly:
            if edit in telling:
                yield from self.attempt(edit, direct.claims, [])
            else:
                self._note_unlisted(edit)

    def attempt(self, edit: Edit, work: Callable[..., Iterable[_Item]], *arguments: object) -> list[_Item]:
        """Return what `Comparison.attempt` does, as far as the budget goes. The rest is a gap."""
        return self._comparison.attempt(edit, self._spend, self._left, self._note_cut, work, *arguments)

    def _spend(
        self,
        comparison: Comparison,
        edit: Edit,
        files: int,
        cut: Callable[[Edit], None],
        work: Callable[..., Iterable[_Item]],
        *arguments: object,
    ) -> Iterator[_Item]:
        """Yield the items of some work until it would read over so many files, and then call `cut`."""
        resolver = comparison.head.resolver
        read = len(resolver.paths_read)
        try:
            with resolver.reading_at_most(read + files):
                yield from work(comparison, edit, *arguments)
        except ReadingLimitError:
            comparison.base.resolver.memo.abandon()
            cut(edit)
        finally:
            self._left = max(self._left - (len(resolver.paths_read) - read), 0)

    def _note_unlisted(self, edit: Edit) -> None:
        reason = f"the callers of {label(edit.definition)} are not all listed, since no comment would show them"
        self._comparison.gaps.append(Gap(edit.definition.path, reason, routine=True, cause="limit"))

    def _note_cut(self, edit: Edit) -> None:
        if edit in self._cut:
            return
        self._cut.add(edit)
        is_value = edit.definition.kind not in FUNCTIONS and not edit.alters_use and not self._must_list_all
        if is_value and not effects.may_have_consequence(self._comparison, [edit]):
            self._note_unlisted(edit)
        else:
            name = label(edit.definition)
            reason = f"the callers of {name} were not all searched for: that would read over {self._most:,} files"
            gap = Gap(
                edit.definition.path, reason, cause="limit", hides="affected", remedy="Raise `max-searched-files`."
            )
            self._comparison.gaps.append(gap)
