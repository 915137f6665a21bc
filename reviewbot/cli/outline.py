"""`reviewbot outline`."""

from typing import Any

import click

from reviewbot.cli import asking
from reviewbot.queries.symbols import OUTLINE_LIMIT, outline


@click.command("outline")
@click.argument("path", shell_complete=asking.complete_file)
@asking.limit(OUTLINE_LIMIT)
@asking.question
def command(path: str, limit: int, **where: Any) -> None:
    """List a file's symbols."""
    asking.show(lambda view: outline(view, path, limit=limit), **where)
