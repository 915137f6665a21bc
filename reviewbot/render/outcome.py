"""Whether a review fails. The exit status and the check run's conclusion both follow it."""

from reviewbot.config import FailOn
from reviewbot.reviewing.model import Finding, Review


def fails(review: Review, fail_on: FailOn) -> bool:
    return any(meets(finding, fail_on) for finding in review.findings)


def meets(finding: Finding, fail_on: FailOn) -> bool:
    """Each level includes the graver ones. A plain guess and a suppressed finding meet none."""
    if finding.suppressed or fail_on == "never":
        return False
    if finding.verdict == "breaks":
        return True
    if finding.likely_breaks:
        return fail_on != "breaks"
    return finding.verdict == "affected" and fail_on == "affected"
