"""`reviewbot search`."""

from typing import Any

import click

from reviewbot.cli import asking
from reviewbot.queries.occurrences import find_text
from reviewbot.queries.search.ranking import HITS, search


@click.command("search")
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option("--near", metavar="SYMBOL", shell_complete=asking.complete_symbol, help="Rank only its neighbourhood.")
@asking.hops("--hops", 2, "How far the neighbourhood reaches.")
@asking.kind
@asking.under
@click.option("--exact", is_flag=True, help="List the lines of any file that hold this very text, without ranking.")
@asking.limit(HITS)
@asking.question
def command(
    words: tuple[str, ...],
    near: str | None,
    hops: int,
    kind: str | None,
    under: str | None,
    exact: bool,
    limit: int,
    **where: Any,
) -> None:
    """Search symbols and documents: by BM25 for an identifier, and by meaning too for several words.

    Search by meaning needs vectors. Build them with: reviewbot index --vectors
    """
    text = " ".join(words)
    if not exact:
        asking.show(lambda view: search(view, text, near=near, hops=hops, kind=kind, under=under, limit=limit), **where)
    elif near or kind:
        raise click.UsageError("--exact goes with --under, but not with --near or --kind.")
    else:
        asking.show(lambda view: find_text(view, text, under=under, limit=limit), **where)
