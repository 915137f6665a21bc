"""A review from start to end. This is the only place where the stages meet."""

from __future__ import annotations

from typing import TYPE_CHECKING

from reviewbot.config import Settings
from reviewbot.git.diff import changed_files
from reviewbot.git.repo import Repository
from reviewbot.review.model import Review

if TYPE_CHECKING:
    from reviewbot.index import Progress


def review(
    repo: Repository,
    base: str | None,
    head: str | None,
    settings: Settings,
    *,
    merge_base: str | None = None,
    progress: Progress | None = None,
) -> Review:
    """Review what `head`, or else the working tree, adds since its merge base with `base`.

    Give `merge_base` where the history is too shallow to find it.
    """
    base = base or repo.default_branch()
    fork = merge_base or repo.merge_base(base, head or "HEAD")
    before, after = repo.snapshot(fork), repo.snapshot(head)
    result = Review(base=fork, head=after.commit if head else None)
    changed = changed_files(before, after)
    if not changed:
        return result

    # An empty diff should cost next to nothing, so the stages are imported only now.
    from reviewbot.graph.graph import Graph
    from reviewbot.index import Index
    from reviewbot.review.analysis import analyse

    with Index(repo, settings, progress) as index:
        analysis = analyse(Graph(index.files(before)), Graph(index.files(after)), changed, settings)
        result.changes, result.findings = analysis.changes, analysis.findings
        result.gaps, result.markers = analysis.gaps, analysis.markers
        for finding in result.findings:
            finding.commit = result.head
        result.notices += index.notices
    return result
