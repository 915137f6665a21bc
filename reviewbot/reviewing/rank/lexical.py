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
    """Each word in lower case and, since an exact match says more, each compound identifier whole as well."""
    return list(chain.from_iterable(map(_split, _IDENTIFIER.findall(text))))


@lru_cache(maxsize=1 << 16)
def _split(identifier: str) -> tuple[str, ...]:
    words = _WORD.findall(identifier)
    return tuple(word.lower() for word in (words if len(words) < 2 else [*words, identifier]))


class Lexicon(BM25Okapi):  # type: ignore[misc]
    """Okapi's weight for a term falls to zero once half of the documents hold it, as happens among a few callers."""

    def __init__(self, documents: Sequence[Sequence[str]]) -> None:
        self._size = len(documents)
        self._is_empty = not any(documents)
        if not self._is_empty:
            super().__init__(documents)

    def scores(self, query: Iterable[str], among: Sequence[int] | None = None) -> list[float]:
        """One score for each document, or for each that is listed. A query's term counts once."""
        chosen = list(range(self._size) if among is None else among)
        if self._is_empty or not chosen:
            return [0.0] * len(chosen)
        found: list[float] = self.get_batch_scores(sorted(self.idf.keys() & set(query)), chosen)
        return found

    def _calc_idf(self, nd: dict[str, int]) -> None:
        for term, holders in nd.items():
            self.idf[term] = math.log(1 + (self.corpus_size - holders + 0.5) / (holders + 0.5))
