"""Measures the signals that relate a caller to a change. `score` weighs them."""

from __future__ import annotations

import math
from collections import Counter
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec import Struct

from reviewbot.reviewing.model import Change, Finding
from reviewbot.reviewing.rank.lexical import Bm25Index, distinct_terms, terms
from reviewbot.reviewing.rank.texts import RankingTexts

if TYPE_CHECKING:
    from reviewbot.reviewing.rank.embeddings import Embedder

_QUERY_TOKENS = 256


class Candidate(Struct):
    """One caller of one changed symbol, with its sites. A signal that was not measured is None."""

    findings: list[Finding]
    change: Change | None
    sites: float
    """The logarithm of one more than the number of the caller's direct uses of anything that changed."""
    concrete: float
    """1 where the change's summary can quote what changed."""
    new_body: float
    new_signature: float
    confidence: float
    distance: float
    """Folder steps from the changed symbol."""
    in_test: float
    diff_words: float | None = None
    """BM25 of its window against the whole diff."""
    edit_words: float | None = None
    """The same against the lines removed from the changed symbol."""
    edit_size: float | None = None
    """The logarithm of one more than the number of the changed symbol's lines that differ."""
    meaning: float | None = None
    """The cosine between its window and the changed lines."""


def candidates_of(findings: list[Finding], changes: list[Change]) -> list[Candidate]:
    """Group findings into candidates, with the signals that need no text."""
    by_symbol = {change.symbol: change for change in changes}
    groups: dict[tuple[str, str], list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.changed, finding.caller), []).append(finding)
    sites = Counter(finding.caller for finding in findings if finding.hops == 1)
    candidates = []
    for (changed, caller), group in groups.items():
        first, change = group[0], by_symbol.get(changed)
        candidates.append(
            Candidate(
                group,
                change,
                sites=math.log1p(sites.get(caller, 0)),
                concrete=change is not None and "`" in change.summary,
                new_body=change is not None and "body" in change.kinds,
                new_signature=change is not None and "signature" in change.kinds,
                confidence=first.confidence,
                distance=_folder_steps(first.path.rpartition("/")[0], changed.partition("::")[0].rpartition("/")[0]),
                in_test=first.in_test,
            )
        )
    return candidates


def add_words(candidates: list[Candidate], texts: RankingTexts) -> None:
    bm25 = Bm25Index([Counter(terms(texts.window(candidate.findings))) for candidate in candidates])
    for candidate, score in zip(candidates, bm25.scores(distinct_terms(texts.whole_diff())), strict=True):
        candidate.diff_words, candidate.edit_words = score, 0.0
    for change, indexes in _indexes_by_change(candidates):
        edit = texts.edit_text(change)
        size = math.log1p(len(edit.removed.splitlines()) + len(edit.added.splitlines()))
        for index, score in zip(indexes, bm25.scores(distinct_terms(edit.removed or edit.added), indexes), strict=True):
            candidates[index].edit_words, candidates[index].edit_size = score, size


def add_meaning(candidates: list[Candidate], texts: RankingTexts, embedder: Embedder) -> None:
    for change, indexes in _indexes_by_change(candidates):
        edit = texts.edit_text(change)
        changed = _distinct_words(f"{change.symbol.partition('::')[2]} {edit.removed} {edit.added}")
        query = embedder.embed([changed], _QUERY_TOKENS)[0]
        windows = [_distinct_words(texts.window(candidates[index].findings)) for index in indexes]
        for index, cosine in zip(indexes, embedder.embed(windows) @ query, strict=True):
            candidates[index].meaning = float(cosine)


def _distinct_words(code: str) -> str:
    """Reduce code to its distinct words, so that the model's tokens do not go on punctuation and repeats."""
    return " ".join(term for term in distinct_terms(code) if "_" not in term)


def _indexes_by_change(candidates: list[Candidate]) -> list[tuple[Change, list[int]]]:
    groups: dict[str, tuple[Change, list[int]]] = {}
    for index, candidate in enumerate(candidates):
        if candidate.change:
            groups.setdefault(candidate.change.symbol, (candidate.change, []))[1].append(index)
    return list(groups.values())


@lru_cache(maxsize=1 << 12)
def _folder_steps(origin: str, destination: str) -> int:
    """Count the folders to leave and to enter on the way from one to another."""
    start, end = origin.split("/") if origin else [], destination.split("/") if destination else []
    shared = sum(start[:depth] == end[:depth] for depth in range(1, min(len(start), len(end)) + 1))
    return len(start) + len(end) - 2 * shared
