"""Sorts findings: into tiers by verdict and evidence, and within a tier by a weighted sum of signals."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Final, NamedTuple

from reviewbot.reviewing.model import Finding, Review
from reviewbot.reviewing.rank.signals import Candidate, add_embedding_signal, measure_signals
from reviewbot.reviewing.rank.texts import RankingTexts
from reviewbot.reviewing.selection import worth_a_comment

if TYPE_CHECKING:
    from reviewbot.reviewing.rank.embeddings import Embedder

MOST_EMBEDDED: Final = 24


class Weights(NamedTuple):
    """The weight of each signal's z-score. Centrality instead multiplies the score by 1 + weight * centrality."""

    diff_words: float = 1.0
    edit_words: float = 0.5
    calls: float = 0.5
    distance: float = -0.5
    new_signature: float = 0.5
    meaning: float = 0.25
    centrality: float = 0.1


WEIGHTS: Final = Weights()
_BREAKS, _LIKELY_BREAKS, _RELIES, _DIRECT, _INDIRECT, _GUESSED, _EDITED = range(7)


def rank(review: Review, texts: RankingTexts, embedder: Callable[[], Embedder | None]) -> list[Finding]:
    """Score the findings and return them in order. The embedder is loaded only if it could reorder a comment's rows."""
    candidates = measure_signals(review.findings, review.changes, texts)
    listed = [impact.concerned for impact in worth_a_comment(review)]
    rivals = {id(finding) for rows in listed if len({row.caller for row in rows}) > 1 for finding in rows}
    chosen = candidates_to_embed([entry for entry in candidates if not rivals.isdisjoint(map(id, entry.findings))])
    if chosen and (model := embedder()):
        add_embedding_signal(chosen, texts, model)
    return score_and_sort(candidates, WEIGHTS)


def score_and_sort(candidates: list[Candidate], weights: Weights) -> list[Finding]:
    for candidate, score in zip(candidates, _scores(candidates, weights), strict=True):
        for finding in candidate.findings:
            finding.score = round(score, 3)
    findings = [finding for candidate in candidates for finding in candidate.findings]
    return sorted(findings, key=_sort_key)


def candidates_to_embed(candidates: list[Candidate]) -> list[Candidate]:
    """Return the top candidates of the tiers in which order matters. Breaks must all be fixed, so theirs does not."""
    score_and_sort(candidates, WEIGHTS)
    tiers = [(min(map(_tier, candidate.findings)), candidate) for candidate in candidates]
    sizes = Counter(tier for tier, _ in tiers)
    eligible = [(tier, candidate) for tier, candidate in tiers if _RELIES <= tier <= _INDIRECT and sizes[tier] > 1]
    eligible.sort(key=lambda pair: (pair[0], -pair[1].findings[0].score))
    return [candidate for _, candidate in eligible[:MOST_EMBEDDED]]


def _sort_key(finding: Finding) -> tuple[bool, int, float, str, int, str]:
    return finding.suppressed, _tier(finding), -finding.score, finding.path, finding.line, finding.changed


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
    """Return each candidate's score, from 0 to 1."""
    totals = [0.0] * len(candidates)
    for signal, weight in weights._asdict().items():
        if signal != "centrality":
            for index, z_score in enumerate(_z_scores([getattr(candidate, signal) for candidate in candidates])):
                totals[index] += weight * z_score
    alpha = weights.centrality
    return [
        (1 + math.tanh(total / 8)) / 2 * (1 + alpha * candidate.centrality) / (1 + max(alpha, 0))
        for total, candidate in zip(totals, candidates, strict=True)
    ]


def _z_scores(values: Sequence[float | None]) -> list[float]:
    """Standardise the values. None counts as the mean."""
    measured = [value for value in values if value is not None]
    if len(set(measured)) < 2:
        return [0.0] * len(values)
    # `statistics.pstdev` works in exact fractions, which is slow for thousands of callers.
    mean = math.fsum(measured) / len(measured)
    deviation = math.dist(measured, [mean] * len(measured)) / math.sqrt(len(measured))
    return [0.0 if value is None else (value - mean) / deviation for value in values]
