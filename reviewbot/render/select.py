"""Decide what a review has to say, and about which symbol first. The review itself keeps every finding."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from reviewbot.reviewing.model import Change, Finding, Review


@dataclass
class Impact:
    """One changed symbol with the findings that nobody suppressed, each list in rank order but with tests last."""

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
        """Return whether there is a break, a likely break, or a direct caller that the change does not edit."""
        if self.breaks or self.likely:
            return True
        is_minor = self.change is not None and self.change.minor
        return not is_minor and any(finding.hops == 1 and not finding.in_diff for finding in self.findings)

    @property
    def weight(self) -> tuple[bool, bool, bool, bool]:
        """Return a sort key: the most severe first, and among equals a symbol that only tests depend on last."""
        gravest = self.breaks or self.likely or [finding for finding in self.findings if not finding.in_diff]
        return not self.breaks, not self.likely, not gravest, all(finding.in_test for finding in gravest)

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
    """Return the symbols that have findings, by weight and then by best finding."""
    changes = {change.old_symbol: change for change in review.changes if change.old_symbol}
    # Overloads share an ID, and the first stands for them all.
    changes |= {change.symbol: change for change in reversed(review.changes)}
    by_symbol: dict[str, Impact] = {}
    for finding in _shown(review):
        change = changes.get(finding.changed)
        symbol = change.symbol if change else finding.changed
        by_symbol.setdefault(symbol, Impact(symbol, change)).add(finding)
    return sorted(by_symbol.values(), key=lambda impact: impact.weight)


def overall(review: Review) -> Impact:
    """Return the findings of every symbol together."""
    total = Impact("", None)
    for finding in _shown(review):
        total.add(finding)
    return total


def without_redundant_routes(findings: list[Finding], impact: Impact) -> list[Finding]:
    """Keep one route to the symbol for each caller: its direct calls, or else its best indirect one."""
    listed = {finding.caller for finding in impact.findings if finding.hops == 1 and finding.verdict != "ambiguous"}
    kept = []
    for finding in findings:
        if finding.hops == 1 or finding.opinion or finding.caller not in listed:
            kept.append(finding)
            listed.add(finding.caller)
    return kept


def is_worth_posting(review: Review) -> bool:
    """Return whether a review has findings worth a comment, an accepted break, a new gap or a notable mention."""
    return (
        any(impact.deserves_comment for impact in impacts(review))
        or any(finding.suppressed and finding.verdict == "breaks" for finding in review.findings)
        or any(mention.stale or mention.ingested for mention in review.mentions)
        or any(not gap.routine for gap in review.gaps)
        or bool(review.markers)
    )


def for_github(review: Review, *, publish_ingested: bool) -> Review:
    """Return the review without mentions in ingested documents, which may be private, unless `publish_ingested`."""
    return replace(
        review, mentions=[mention for mention in review.mentions if publish_ingested or not mention.ingested]
    )


def is_in_head(finding: Finding, review: Review) -> bool:
    """Return whether a finding's line is in the head. A break after the merge may lie on the base branch."""
    return not finding.after_merge or finding.commit == review.head


def _shown(review: Review) -> list[Finding]:
    """Return the unsuppressed findings, tests last, so that tests do not take all the rows of a shortened list."""
    return sorted(
        (finding for finding in review.findings if not finding.suppressed), key=lambda finding: finding.in_test
    )
