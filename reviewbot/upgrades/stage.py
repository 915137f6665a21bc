"""The stage of a review that checks its upgrades. What fetches and compares is loaded only if there is one."""

from contextlib import closing

from reviewbot.errors import ReviewbotError
from reviewbot.git.snapshot import Snapshot
from reviewbot.index import Index
from reviewbot.resolve.graph.graph import Graph
from reviewbot.reviewing.model import Gap, Review
from reviewbot.upgrades.candidates import find_candidates
from reviewbot.upgrades.ecosystem import ManifestError, UncheckedError


def add_upgrades(
    review: Review, manifests: dict[str, list[str]], index: Index, base: Snapshot, head: Snapshot, graph: Graph
) -> None:
    """Check the moves in some changed manifests, which are listed by ecosystem. `graph` is the head's."""
    candidates = []
    for ecosystem, paths in manifests.items():
        try:
            candidates += find_candidates(ecosystem, paths, base, head, graph)
        except ManifestError as error:
            if all(gap.path != error.path for gap in review.gaps):
                reason = "it cannot be parsed, so upgrades were not checked"
                review.gaps.append(Gap(error.path, reason, routine=True, cause="syntax-error"))
    if not candidates:
        return
    from reviewbot.upgrades.reporting import Reporter

    most = index.settings.max_upgrades
    with closing(Reporter(review, index, base, head, graph)) as reporter:
        for position, candidate in enumerate(sorted(candidates, key=lambda candidate: candidate.priority)):
            try:
                if position >= most:
                    raise UncheckedError(
                        f"the change moves more imported packages than `max-upgrades`, {most}", "limit"
                    )
                reporter.add(candidate)
            except UncheckedError as error:
                pin = candidate.move.new
                reason = f"the upgrade of `{pin.name}` was not checked: {error.reason}"
                review.gaps.append(Gap(pin.path, reason, routine=error.routine, cause=error.cause))
            except ReviewbotError:
                raise
            except Exception as error:
                pin = candidate.move.new
                reason = f"a bug in reviewbot cut short the upgrade of `{pin.name}` ({type(error).__name__})"
                review.gaps.append(Gap(pin.path, reason, cause="bug"))
    review.findings.sort(key=lambda found: (found.suppressed, found.verdict != "breaks", not found.likely_breaks))
