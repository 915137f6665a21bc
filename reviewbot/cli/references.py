"""`reviewbot references`."""

from typing import Any

import click

from reviewbot.cli import asking
from reviewbot.queries.walks import references
from reviewbot.resolve.graph.model import EdgeType


@click.command("references")
@asking.symbol
@asking.edge_types
@asking.min_confidence(0)
@asking.limit()
@asking.question
def command(symbol: str, types: tuple[EdgeType, ...], min_confidence: float, limit: int, **where: Any) -> None:
    """List every use of a symbol: calls, imports, subtypes, overrides, plain references and mentions.

    SYMBOL is a name, a dotted name, an ID (path::qualified.name) or a position (path:line).
    """
    asking.show(lambda view: references(view, symbol, types=types, min_confidence=min_confidence, limit=limit), **where)
