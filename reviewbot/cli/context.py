"""`reviewbot context`."""

from typing import Any

import click

from reviewbot.cli import asking
from reviewbot.queries.answers import Direction
from reviewbot.queries.walks import PLAUSIBLE, context
from reviewbot.resolve.graph.model import EdgeType


@click.command("context")
@click.argument("seeds", metavar="NODE...", nargs=-1, required=True, shell_complete=asking.complete_symbol)
@asking.hops("--hops", 2, "How far to walk.")
@asking.edge_types
@click.option(
    "--direction",
    type=click.Choice(["both", "in", "out"], case_sensitive=False),
    default="both",
    help="Against the edges, along them, or both. Default: both.",
)
@asking.min_confidence(PLAUSIBLE)
@asking.similar
@asking.limit(unit="nodes")
@asking.question
def command(
    seeds: tuple[str, ...],
    hops: int,
    types: tuple[EdgeType, ...],
    direction: Direction,
    min_confidence: float,
    similar: bool,
    limit: int,
    **where: Any,
) -> None:
    """Walk the graph breadth first from some symbols, files, sections or outside modules (module:NAME)."""
    asking.show(
        lambda view: context(
            view,
            seeds,
            hops=hops,
            types=types,
            direction=direction,
            min_confidence=min_confidence,
            similar=similar,
            limit=limit,
        ),
        **where,
    )
