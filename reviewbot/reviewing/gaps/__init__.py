"""Works out what a review could not see, and whether that leaves it incomplete."""

from msgspec.structs import replace

from reviewbot.config import Settings
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.gaps import changed_files, manifests, unchanged_files
from reviewbot.reviewing.model import Gap

_HOW_TO_ACCEPT = "To accept it, list its path in `ignore-paths` on the base branch."


def collect(comparison: Comparison, settings: Settings, *, with_files: bool = True) -> list[Gap]:
    """Return the searches that were cut short and, `with_files`, the files that were not read, the gravest first."""
    gaps = list(comparison.gaps)
    if with_files:
        names = unchanged_files.altered_names(comparison)
        file_gaps = [*changed_files.gaps(comparison, names, settings), *manifests.gaps(comparison, names)]
        named = {gap.path for gap in file_gaps if gap.hides}
        further = [gap for gap in unchanged_files.gaps(comparison, names) if gap.path not in named]
        # A gap that says which name a file holds replaces the one that only says that it changed.
        named = {gap.path for gap in further}
        gaps += [gap for gap in file_gaps if gap.path not in named] + further
    settled = {_with_acceptance(gap, settings) for gap in gaps}
    return sorted(settled, key=lambda gap: (not gap.hides, gap.routine, gap.path, gap.reason))


def _with_acceptance(gap: Gap, settings: Settings) -> Gap:
    if settings.ignores_path(gap.path):
        return replace(gap, routine=True, hides=None, remedy="")
    return replace(gap, remedy=f"{gap.remedy} {_HOW_TO_ACCEPT}".strip() if gap.hides else "")
