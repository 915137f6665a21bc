"""The order of findings: in tiers by what is known of them, and within a tier by relation to the changed behaviour."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Final, NamedTuple

from reviewbot.reviewing.model import Change, Finding
from reviewbot.reviewing.rank.documents import Documents
from reviewbot.reviewing.rank.signals import Candidate, add_meaning, measure

if TYPE_CHECKING:
    from reviewbot.reviewing.rank.embeddings import Embedder

MOST_EMBEDDED: Final = 24


class Weights(NamedTuple):
    """Of each signal's z-score over one review's candidates. `centrality` is the α of a factor 1 + α·centrality."""  # noqa: RUF002

    diff_words: float = 1.0
    edit_words: float = 0.5
    calls: float = 0.5
    distance: float = -0.5
    new_signature: float = 0.5
    meaning: float = 0.25
    centrality: float = 0.1


WEIGHTS: Final = Weights()
_BREAKS, _LIKELY_BREAKS, _RELIES, _DIRECT, _INDIRECT, _GUESSED, _EDITED = range(7)


def rank(
    findings: list[Finding], changes: list[Change], documents: Documents, embedder: Callable[[], Embedder | None]
) -> list[Finding]:
    """The findings in order, each with its score. The embedder is asked for only where it could alter the order."""
    candidates = measure(findings, changes, documents)
    if (close := worth_embedding(candidates)) and (model := embedder()):
        add_meaning(close, documents, model)
    return ordered(candidates, WEIGHTS)


def ordered(candidates: list[Candidate], weights: Weights) -> list[Finding]:
    for candidate, score in zip(candidates, _scores(candidates, weights), strict=True):
        for finding in candidate.findings:
            finding.score = round(score, 3)
    findings = [finding for candidate in candidates for finding in candidate.findings]
    return sorted(findings, key=lambda one: (one.suppressed, _tier(one), -one.score, one.path, one.line, one.changed))


def worth_embedding(candidates: list[Candidate]) -> list[Candidate]:
    """The first few of those whose order a reader leans on. Broken callers must all be mended, in any order."""
    ordered(candidates, WEIGHTS)
    tiers = [(min(map(_tier, candidate.findings)), candidate) for candidate in candidates]
    sizes = Counter(tier for tier, _ in tiers)
    open_order = [(tier, one) for tier, one in tiers if _RELIES <= tier <= _INDIRECT and sizes[tier] > 1]
    open_order.sort(key=lambda pair: (pair[0], -pair[1].findings[0].score))
    return [candidate for _, candidate in open_order[:MOST_EMBEDDED]]


def _tier(finding: Finding) -> int:
    if finding.verdict == "breaks":
        return _BREAKS
    if finding.likely_breaks:
        return _LIKELY_BREAKS
    if finding.in_diff:
        return _EDITED
    if finding.verdict == "ambiguous":
        return _GUESSED
    if finding.rule:
        return _RELIES
    return _DIRECT if finding.hops == 1 else _INDIRECT


def _scores(candidates: list[Candidate], weights: Weights) -> list[float]:
    """From 0 to 1."""
    totals = [0.0] * len(candidates)
    for signal, weight in weights._asdict().items():
        if signal != "centrality":
            for at, z_score in enumerate(_z_scores([getattr(candidate, signal) for candidate in candidates])):
                totals[at] += weight * z_score
    alpha = weights.centrality
    return [
        (1 + math.tanh(total / 8)) / 2 * (1 + alpha * candidate.centrality) / (1 + max(alpha, 0))
        for total, candidate in zip(totals, candidates, strict=True)
    ]


def _z_scores(values: Sequence[float | None]) -> list[float]:
    """What was not measured counts as average."""
    measured = [value for value in values if value is not None]
    if len(set(measured)) < 2:
        return [0.0] * len(values)
    # `statistics.pstdev` works in exact fractions, which is slow for thousands of callers.
    mean = math.fsum(measured) / len(measured)
    spread = math.dist(measured, [mean] * len(measured)) / math.sqrt(len(measured))
    return [0.0 if value is None else (value - mean) / spread for value in values]
