"""BM25 over identifiers, split into their words."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

from rank_bm25 import BM25Okapi

_IDENTIFIER = re.compile(r"\w+")
_WORD = re.compile(r"[A-Z]+(?![^\W\d_A-Z])|[A-Z]?[^\W\d_A-Z]+|\d+")


def terms(text: str) -> list[str]:
    """Split a text into lower-case words. Compound identifiers are also kept whole, so exact matches score higher."""
    return list(chain.from_iterable(map(_split, _IDENTIFIER.findall(text))))


@lru_cache(maxsize=1 << 16)
def _split(identifier: str) -> tuple[str, ...]:
    words = _WORD.findall(identifier)
    return tuple(word.lower() for word in (words if len(words) < 2 else [*words, identifier]))


class Bm25Index(BM25Okapi):  # type: ignore[misc]
    """A BM25 index in which every term has a positive weight.

    Okapi's own weight falls to zero once half of the documents contain a term, which is common among a few callers.
    """

    def __init__(self, documents: Sequence[Sequence[str]]) -> None:
        self._size = len(documents)
        self._is_empty = not any(documents)
        if not self._is_empty:
            super().__init__(documents)

    def scores(self, query: Iterable[str], among: Sequence[int] | None = None) -> list[float]:
        """Return a score for each document, or for each index in `among`. A repeated query term counts once."""
        chosen = list(range(self._size) if among is None else among)
        if self._is_empty or not chosen:
            return [0.0] * len(chosen)
        found: list[float] = self.get_batch_scores(sorted(self.idf.keys() & set(query)), chosen)
        return found

    def _calc_idf(self, nd: dict[str, int]) -> None:
        for term, document_count in nd.items():
            self.idf[term] = math.log(1 + (self.corpus_size - document_count + 0.5) / (document_count + 0.5))
