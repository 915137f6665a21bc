"""Decide what a review has to say, and about which symbol first. The review itself keeps every finding."""

from dataclasses import dataclass, field

from reviewbot.review.model import Change, Finding, Review


@dataclass
class Impact:
    """One changed symbol with the findings that nobody suppressed, each list in rank order."""

    symbol: str
    change: Change | None
    """None where the symbol changed on the base branch, and the pull request holds only its caller."""
    breaks: list[Finding] = field(default_factory=list)
    likely: list[Finding] = field(default_factory=list)
    affected: list[Finding] = field(default_factory=list)
    ambiguous: list[Finding] = field(default_factory=list)

    @property
    def findings(self) -> list[Finding]:
        return [*self.breaks, *self.likely, *self.affected, *self.ambiguous]

    @property
    def deserves_comment(self) -> bool:
        """The author has already seen the callers that the change edits, so those matter only if they break."""
        return bool(self.breaks or self.likely) or any(not finding.in_diff for finding in self.findings)

    def add(self, finding: Finding) -> None:
        if finding.verdict == "breaks":
            self.breaks.append(finding)
        elif finding.likely_breaks:
            self.likely.append(finding)
        elif finding.verdict == "affected":
            self.affected.append(finding)
        else:
            self.ambiguous.append(finding)


def impacts(review: Review) -> list[Impact]:
    """The symbols that have findings: those that break a caller, then those that likely do, then by best finding."""
    changes = {change.old_symbol: change for change in review.changes if change.old_symbol}
    # Overloads share an ID, and the first stands for them all.
    changes |= {change.symbol: change for change in reversed(review.changes)}
    by_symbol: dict[str, Impact] = {}
    for finding in review.findings:
        if not finding.suppressed:
            change = changes.get(finding.changed)
            symbol = change.symbol if change else finding.changed
            by_symbol.setdefault(symbol, Impact(symbol, change)).add(finding)
    return sorted(
        by_symbol.values(), key=lambda impact: (not impact.breaks, not impact.likely, not impact.deserves_comment)
    )


def overall(review: Review) -> Impact:
    """The findings of every symbol together."""
    total = Impact("", None)
    for finding in review.findings:
        if not finding.suppressed:
            total.add(finding)
    return total


def has_news(review: Review) -> bool:
    """Whether the review is worth a comment. An accepted break and a blind spot both are."""
    return (
        overall(review).deserves_comment
        or any(finding.suppressed and finding.verdict == "breaks" for finding in review.findings)
        or any(mention.stale for mention in review.mentions)
        or bool(review.markers or review.gaps)
    )


def is_in_head(finding: Finding, review: Review) -> bool:
    """A break after the merge may lie on the base branch, where the head's lines mean nothing."""
    return not finding.after_merge or finding.commit == review.head
