"""What can be measured of one caller's tie to one change. `score` weighs these."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from reviewbot.reviewing.model import Change, Finding
from reviewbot.reviewing.rank.documents import Documents

if TYPE_CHECKING:
    from reviewbot.reviewing.rank.embeddings import Embedder

_QUERY_TOKENS = 256
_FAINT = 0.2
"""A call of a name that more than five symbols share. There may be thousands, and their words decide nothing."""


@dataclass
class Candidate:
    """One caller of one changed symbol, with its sites."""

    findings: list[Finding]
    change: Change | None
    window: str = ""
    diff_words: float = 0.0
    """BM25 of its window against the whole diff."""
    edit_words: float = 0.0
    """The same against the lines removed from the changed symbol."""
    calls: float = 0.0
    """The logarithm of its number of sites."""
    distance: float = 0.0
    """Folder steps from the changed symbol."""
    new_signature: float = 0.0
    """1 where the symbol's signature changed, and not only its body."""
    meaning: float | None = None
    """The cosine between it and the changed lines, if it was embedded."""
    centrality: float = 0.0


def measure(findings: list[Finding], changes: list[Change], documents: Documents) -> list[Candidate]:
    """Everything but `meaning`, which is dear."""
    by_symbol = {change.symbol: change for change in changes}
    groups: dict[tuple[str, str], list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.changed, finding.caller), []).append(finding)
    candidates = [Candidate(group, by_symbol.get(changed)) for (changed, _), group in groups.items()]
    for candidate in candidates:
        candidate.calls = math.log(len(candidate.findings))
        candidate.distance = _folder_steps(candidate.findings[0].path, candidate.findings[0].changed)
        candidate.new_signature = float(bool(candidate.change and "signature" in candidate.change.kinds))
    if any(finding.verdict != "breaks" for finding in findings):
        _add_words([one for one in candidates if max(each.confidence for each in one.findings) >= _FAINT], documents)
    _add_centrality(candidates)
    return candidates


def _add_words(candidates: list[Candidate], documents: Documents) -> None:
    from reviewbot.reviewing.rank.lexical import Lexicon, terms

    for candidate in candidates:
        candidate.window = documents.window(candidate.findings)
    lexicon = Lexicon([terms(candidate.window) for candidate in candidates])
    for candidate, score in zip(candidates, lexicon.scores(terms(documents.whole_diff())), strict=True):
        candidate.diff_words = score
    for change, among in _by_change(candidates):
        edit = documents.edit_of(change)
        for at, score in zip(among, lexicon.scores(terms(edit.removed or edit.added), among), strict=True):
            candidates[at].edit_words = score


def add_meaning(candidates: list[Candidate], documents: Documents, embedder: Embedder) -> None:
    for change, among in _by_change(candidates):
        edit = documents.edit_of(change)
        changed = _as_words(f"{change.symbol.partition('::')[2]} {edit.removed} {edit.added}")
        query = embedder.embed([changed], _QUERY_TOKENS)[0]
        cosines = embedder.embed([_as_words(candidates[at].window) for at in among]) @ query
        for at, cosine in zip(among, cosines, strict=True):
            candidates[at].meaning = float(cosine)


def _as_words(code: str) -> str:
    """The model was trained on prose, and would spend most of its tokens on punctuation and repeats."""
    from reviewbot.reviewing.rank.lexical import terms

    return " ".join(dict.fromkeys(term for term in terms(code) if "_" not in term))


def _by_change(candidates: list[Candidate]) -> list[tuple[Change, list[int]]]:
    groups: dict[str, tuple[Change, list[int]]] = {}
    for at, candidate in enumerate(candidates):
        if candidate.change:
            groups.setdefault(candidate.change.symbol, (candidate.change, []))[1].append(at)
    return list(groups.values())


def _folder_steps(path: str, symbol: str) -> int:
    one, other = path.split("/")[:-1], symbol.partition("::")[0].split("/")[:-1]
    shared = next((at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]), None)
    return len(one) + len(other) - 2 * (min(len(one), len(other)) if shared is None else shared)


def _add_centrality(candidates: list[Candidate]) -> None:
    """A caller's degree in the subgraph around the change, from 0 to 1. The rest of the graph is never resolved."""
    edges = {
        (finding.caller, finding.chain[0] if finding.chain else finding.changed)
        for candidate in candidates
        for finding in candidate.findings
        if finding.verdict != "ambiguous"
    }
    if len({caller for caller, _ in edges}) == len(edges) == sum(c.findings[0].hops == 1 for c in candidates):
        return  # Every caller has one edge, so all are equally central.
    import networkx

    degree = networkx.degree_centrality(networkx.DiGraph(sorted(edges)))
    degrees = [degree.get(candidate.findings[0].caller, 0.0) for candidate in candidates]
    highest = max(degrees) or 1.0
    for candidate, own in zip(candidates, degrees, strict=True):
        candidate.centrality = own / highest
