"""`reviewbot callees`."""

from typing import Any

import click

from reviewbot.cli import asking
from reviewbot.queries.walks import callees


@click.command("callees")
@asking.symbol
@asking.hops("--depth", 1, "How far to follow callees of callees.")
@asking.min_confidence(0)
@asking.limit()
@asking.question
def command(symbol: str, depth: int, min_confidence: float, limit: int, **where: Any) -> None:
    """List the calls that a symbol makes into the repository.

    SYMBOL is a name, a dotted name, an ID (path::qualified.name) or a position (path:line).
    """
    asking.show(lambda view: callees(view, symbol, depth=depth, min_confidence=min_confidence, limit=limit), **where)
