"""The baseline that the graph has to beat: the functions of a whole repository that most resemble a text."""

from collections.abc import Collection

from reviewbot.resolve.graph.graph import Graph
from reviewbot.resolve.source import CALLABLES, Def
from reviewbot.reviewing.rank.lexical import Lexicon, terms

_MOST_TERMS = 300


def plain_top(graph: Graph, text: str, without: Collection[str], count: int) -> list[Def]:
    """By BM25 over each function's name and source. `without` holds the IDs to leave out."""
    functions: list[Def] = []
    documents = []
    for source in graph.resolver.sources(graph.files.sources):
        lines = graph.files.lines(source.path)
        for one in source.definitions:
            if one.kind in CALLABLES and one.is_symbol and one.id not in without:
                functions.append(one)
                documents.append(
                    terms("\n".join([one.qualified_name, *lines[one.data.start_line - 1 : one.data.end_line]]))
                )
    scores = Lexicon(documents).scores(list(dict.fromkeys(terms(text)))[:_MOST_TERMS])
    return [functions[at] for at in sorted(range(len(functions)), key=lambda at: -scores[at])[:count]]
