"""Guessed links from documents. They need the embedding model, so the stored graph does not have them."""

from collections.abc import Collection, Iterator

from reviewbot.queries.answers import QueryError
from reviewbot.queries.workspace import View
from reviewbot.resolve.graph.model import Edge


def guessed_mentions(view: View, sections: Collection[str] | None = None) -> Iterator[Edge]:
    """Return edges from these sections, or from all, to the symbols that they resemble."""
    settings = view.workspace.settings
    if not settings.embeddings:
        raise QueryError(
            "Similar code is found by embeddings, which are off.", "Remove `embeddings = false` from the settings."
        )
    from reviewbot.documents.similar import guesses
    from reviewbot.reviewing.rank.embeddings import Embedder
    from reviewbot.reviewing.rank.model_files import get_model

    return guesses(view.library, Embedder(get_model(settings.embedding_model), view.workspace.index.store), sections)
