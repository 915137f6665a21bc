"""BM25 over identifiers, split into their words."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

_K1, _B = 1.5, 0.75
_IDENTIFIER = re.compile(r"\w+")
_WORD = re.compile(r"[A-Z]+(?![^\W\d_A-Z])|[A-Z]?[^\W\d_A-Z]+|\d+")


def terms(text: str) -> list[str]:
    """Split a text into lower-case words. Compound identifiers are also kept whole, so exact matches score higher."""
    return list(chain.from_iterable(map(_split, _IDENTIFIER.findall(text))))


@lru_cache(maxsize=1 << 16)
def _split(identifier: str) -> tuple[str, ...]:
    words = _WORD.findall(identifier)
    return tuple(word.lower() for word in (words if len(words) < 2 else [*words, identifier]))


class Bm25Index:
    """A BM25 index in which every term has a positive weight.

    Okapi's own weight falls to zero once half of the documents contain a term, which is common among a few callers.
    """

    def __init__(self, documents: Sequence[Sequence[str]]) -> None:
        self._counts = [Counter(document) for document in documents]
        self._mean_length = sum(map(len, documents)) / max(len(documents), 1) or 1.0
        holders = Counter(chain.from_iterable(self._counts))
        self._weights = {term: math.log(1 + (len(documents) - n + 0.5) / (n + 0.5)) for term, n in holders.items()}

    def scores(self, query: Iterable[str], among: Sequence[int] | None = None) -> list[float]:
        """Return a score for each document, or for each index in `among`. A repeated query term counts once."""
        wanted = set(query)
        chosen = self._counts if among is None else [self._counts[index] for index in among]
        return [self._score(counts, wanted) for counts in chosen]

    def _score(self, counts: Counter[str], query: set[str]) -> float:
        damping = _K1 * (1 - _B + _B * counts.total() / self._mean_length)
        found = counts.keys() & query
        return math.fsum(self._weights[term] * counts[term] * (_K1 + 1) / (counts[term] + damping) for term in found)
