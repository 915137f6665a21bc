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
        """The author has seen the callers that the change edits, and their own callers are their own comment's."""
        if self.breaks or self.likely:
            return True
        is_minor = self.change is not None and self.change.minor
        return not is_minor and any(finding.hops == 1 and not finding.in_diff for finding in self.findings)

    @property
    def weight(self) -> tuple[bool, bool, bool, bool]:
        """Sorts the gravest first, and among equals a symbol that only tests depend on last."""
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
    """The symbols that have findings, by weight and then by best finding."""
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
    """The findings of every symbol together."""
    total = Impact("", None)
    for finding in _shown(review):
        total.add(finding)
    return total


def without_detours(findings: list[Finding], impact: Impact) -> list[Finding]:
    """One way to the symbol is enough for each caller: its own calls, or else its best way through another."""
    listed = {finding.caller for finding in impact.findings if finding.hops == 1 and finding.verdict != "ambiguous"}
    kept = []
    for finding in findings:
        if finding.hops == 1 or finding.opinion or finding.caller not in listed:
            kept.append(finding)
            listed.add(finding.caller)
    return kept


def has_news(review: Review) -> bool:
    """Whether the review is worth a comment. An accepted break, a new blind spot and outside knowledge all are."""
    return (
        any(impact.deserves_comment for impact in impacts(review))
        or any(finding.suppressed and finding.verdict == "breaks" for finding in review.findings)
        or any(mention.stale or mention.ingested for mention in review.mentions)
        or any(not gap.routine for gap in review.gaps)
        or bool(review.markers)
    )


def for_github(review: Review, *, publish_ingested: bool) -> Review:
    """An ingested document may be private, so it reaches GitHub only where the operator allows that."""
    return replace(review, mentions=[one for one in review.mentions if publish_ingested or not one.ingested])


def is_in_head(finding: Finding, review: Review) -> bool:
    """A break after the merge may lie on the base branch, where the head's lines mean nothing."""
    return not finding.after_merge or finding.commit == review.head


def _shown(review: Review) -> list[Finding]:
    """Every list is cut somewhere, and a symbol's many tests must not take the rows of the product's code."""
    return sorted((finding for finding in review.findings if not finding.suppressed), key=lambda one: one.in_test)
