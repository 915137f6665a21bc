"""`reviewbot definition`."""

from typing import Any

import click

from reviewbot.cli import asking
from reviewbot.queries.positions import definition


@click.command("definition")
@click.argument("position", metavar="PATH:LINE[:COLUMN]", shell_complete=asking.complete_file)
@asking.limit()
@asking.question
def command(position: str, limit: int, **where: Any) -> None:
    """Show the definition of the name at a position or, without a column, of every name on the line."""
    asking.show(lambda view: definition(view, position, limit=limit), **where)
