"""Guesses links from sections to similar symbols that they do not name. Reviews do not use these."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from reviewbot.documents import edges
from reviewbot.documents.library import Library
from reviewbot.documents.places import LinkableFiles
from reviewbot.resolve.graph.model import Edge
from reviewbot.resolve.source import CALLABLES, TYPES, Def
from reviewbot.reviewing.diff.edits import is_local
from reviewbot.reviewing.rank.embeddings import Embedder
from reviewbot.reviewing.vocabulary import is_common, words_of

_SHORTLIST = 8
_MOST_GUESSES = 3
_LEAST_COSINE = 0.5
_FEWEST_WORDS = 6
_CODE_LINES = 30


def guesses(library: Library, embedder: Embedder, node_ids: Collection[str] | None = None) -> Iterator[Edge]:
    """Yield guessed edges from all sections, or those named. Confidence is half the cosine, below any exact link's.

    Embedding a whole repository takes minutes, so a section is compared with the few symbols whose names share its
    rarest words. Vectors are cached by their text: a section that has not changed is not embedded again.
    """
    wanted = None if node_ids is None else {node_id.partition("::")[0] for node_id in node_ids}
    documents = [document for document in library.documents.values() if wanted is None or document.id in wanted]
    names = _Names(library) if documents else None
    for section, text in edges.passages(library, documents):
        words = words_of(text)
        if not names or len(words) < _FEWEST_WORDS or (node_ids is not None and section.id not in node_ids):
            continue
        named = {edge.target for edge in edges.from_node(library, section.id)}
        if not (candidates := [symbol for symbol in names.sharing(words) if symbol.id not in named]):
            continue
        vectors = embedder.embed([text, *(_text(library, symbol) for symbol in candidates)])
        scored = sorted(zip(map(float, vectors[1:] @ vectors[0]), candidates, strict=True), key=lambda pair: -pair[0])
        for cosine, target in scored[:_MOST_GUESSES]:
            if cosine >= _LEAST_COSINE:
                yield Edge(
                    "MENTIONS", section.id, target.id, section.path, section.start_line, target.data.line,
                    round(cosine / 2, 3), True, "similarity",
                )  # fmt: skip


class _Names:
    """The project's functions and types, by the words of their names."""

    def __init__(self, library: Library) -> None:
        graph, places = library.graph, LinkableFiles(library.graph, "")
        self._symbols = {
            definition.id: definition
            for source in graph.resolver.sources(filter(places.is_linkable, graph.files.sources))
            for definition in source.definitions
            if definition.is_symbol and definition.kind in CALLABLES | TYPES and not is_local(definition)
        }
        self._holders: defaultdict[str, list[str]] = defaultdict(list)
        for symbol, definition in self._symbols.items():
            for stem in _stems(words_of(definition.qualified_name)):
                self._holders[stem].append(symbol)

    def sharing(self, words: list[str]) -> list[Def]:
        scores: defaultdict[str, float] = defaultdict(float)
        for stem, count in _stems(words).items():
            holders = self._holders.get(stem, [])
            for symbol in holders:
                scores[symbol] += (1 + math.log(count)) * math.log(1 + len(self._symbols) / len(holders))
        return [self._symbols[symbol] for symbol in sorted(scores, key=lambda key: (-scores[key], key))[:_SHORTLIST]]


def _stems(words: list[str]) -> Counter[str]:
    return Counter(word[:4] for word in words if not is_common(word))


def _text(library: Library, symbol: Def) -> str:
    lines = library.graph.files.lines(symbol.path)[symbol.data.start_line - 1 : symbol.data.end_line]
    return " ".join(words_of(" ".join([symbol.qualified_name, *lines[:_CODE_LINES]])))
