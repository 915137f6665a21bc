"""Sites that are valid on their own side and invalid in the merge. Each side's change is reviewed against the other."""

from typing import NamedTuple

from msgspec.structs import replace

from reviewbot.config import Settings
from reviewbot.git.diff import ChangedLines, changed_files, changed_lines
from reviewbot.git.repo import Repository
from reviewbot.git.snapshot import Snapshot
from reviewbot.resolve.graph.graph import Graph
from reviewbot.reviewing.claims import Claim
from reviewbot.reviewing.consumer import Consumer, review_consumer
from reviewbot.reviewing.graphs import Graphs
from reviewbot.reviewing.merge.snapshot import Side, merge
from reviewbot.reviewing.model import Finding, Gap

_CONFLICT = "conflicts with the base branch, so what breaks after the merge could not be seen here"


class AfterMerge(NamedTuple):
    findings: list[Finding]
    gaps: list[Gap]

    def added_to(self, ranked: list[Finding]) -> list[Finding]:
        """Return the ranked findings with these after the other breaks, replacing milder findings at the same site."""
        broken = {site_key(finding) for finding in ranked if finding.verdict == "breaks"}
        fresh = [finding for finding in self.findings if site_key(finding) not in broken]
        places = {(finding.changed, finding.commit, finding.path, finding.line) for finding in fresh}
        kept = [
            finding for finding in ranked if (finding.changed, finding.commit, finding.path, finding.line) not in places
        ]
        return sorted([*kept, *fresh], key=lambda finding: (finding.suppressed, finding.verdict != "breaks"))


def site_key(finding: Finding) -> tuple[str, str, str]:
    """Return a key for a finding's site that is the same on both sides, where line numbers are not."""
    return finding.changed, finding.caller, finding.code


def after_merge(
    repo: Repository,
    fork: Snapshot,
    head: Side,
    tip: Snapshot,
    graphs: Graphs,
    settings: Settings,
) -> AfterMerge:
    """Return what breaks only in the merge. A finding's path, line and commit are from the side that wrote the site."""
    merged = merge(repo, fork, head, Side(tip, changed_files(fork, tip)))
    conflicts = set(merged.conflicts)
    findings, gaps = [], []
    for side, paths in ((tip, merged.tip_paths), (head.snapshot, merged.head_paths)):
        # A conflicted file stands as one side has it, so neither its sites nor its definitions are the merge's.
        arriving = [change for change in changed_files(side, merged.snapshot) if conflicts.isdisjoint(change)]
        own, result = graphs.of(side), graphs.compared_with(side, merged.snapshot, arriving)
        analysis = review_consumer(Consumer(own, result, arriving, paths.keys() - conflicts), settings)
        gaps += [
            replace(gap, reason=f"after the merge, {gap.reason}") for gap in analysis.gaps if gap.hides == "breaks"
        ]
        unsure = {(claim.caller.path, claim.line) for claim in analysis.broken if _rests_on(claim, conflicts)}
        for finding in (finding for finding in analysis.findings if (finding.path, finding.line) not in unsure):
            if finding.verdict == "breaks" and _move_to_side(
                finding, paths[finding.path], own, result, graphs.of(fork)
            ):
                finding.after_merge, finding.commit, finding.score = True, side.commit, 1.0
                finding.in_diff = side is head.snapshot
                findings.append(finding)
    files = graphs.of(head.snapshot).files
    for path in merged.conflicts:
        if path in files.sources:
            gaps.append(Gap(path, _CONFLICT, routine=True, cause="conflict"))
    return AfterMerge(findings, gaps)


def _rests_on(claim: Claim, paths: set[str]) -> bool:
    """Return whether a site's target lies in one of these files."""
    return claim.usage is not None and any(target.path in paths for target in claim.usage.resolution.targets)


def _move_to_side(finding: Finding, path: str, side: Graph, merged: Graph, fork: Graph) -> bool:
    """Renumber a finding as its side has the file. False if that side did not write the site's statement."""
    text = side.files.read(path) or ""
    line = old_line(changed_lines(text, merged.files.read(finding.path) or ""), finding.line)
    if line is None:
        return False
    shift = line - finding.line
    first, last = finding.caller_lines or (finding.line, finding.line)
    added = changed_lines(fork.files.read(path) or "", text).added
    if line not in added and not (finding.caller_lines and added & set(range(first + shift, last + shift + 1))):
        return False
    finding.caller = f"{path}::{finding.caller.partition('::')[2]}"
    finding.path, finding.line = path, line
    finding.caller_lines = finding.caller_lines and (first + shift, last + shift)
    return True


def old_line(diff: ChangedLines, line: int) -> int | None:
    if line in diff.added:
        return None
    return line + sum(len(hunk.old) - len(hunk.new) for hunk in diff.hunks if hunk.new.stop <= line)
