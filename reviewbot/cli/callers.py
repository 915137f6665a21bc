"""`reviewbot callers`."""

from typing import Any

import click

from reviewbot.cli import asking
from reviewbot.queries.walks import callers


@click.command("callers")
@asking.symbol
@asking.hops("--depth", 1, "How far to follow callers of callers.")
@asking.min_confidence(0)
@asking.limit()
@asking.question
def command(symbol: str, depth: int, min_confidence: float, limit: int, **where: Any) -> None:
    """List the calls of a symbol.

    SYMBOL is a name, a dotted name, an ID (path::qualified.name) or a position (path:line).
    """
    asking.show(lambda view: callers(view, symbol, depth=depth, min_confidence=min_confidence, limit=limit), **where)
