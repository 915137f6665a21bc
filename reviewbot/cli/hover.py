"""`reviewbot hover`."""

from typing import Any

import click

from reviewbot.cli import asking
from reviewbot.queries.symbols import SOURCE_LINES, hover


@click.command("hover")
@asking.symbol
@click.option("--source", is_flag=True, help="Show its code too.")
@click.option("--from-line", type=click.IntRange(0), default=0, metavar="N", help="Start the code at this line.")
@asking.limit(SOURCE_LINES, "lines of code")
@asking.question
def command(symbol: str, source: bool, from_line: int, limit: int, **where: Any) -> None:
    """Show a symbol's signature, documentation and bases.

    SYMBOL is a name, a dotted name, an ID (path::qualified.name) or a position (path:line).
    """
    asking.show(lambda view: hover(view, symbol, source=source, from_line=from_line, limit=limit), **where)
