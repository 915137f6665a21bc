"""`reviewbot find`."""

from typing import Any

import click

from reviewbot.cli import asking
from reviewbot.queries.symbols import find


@click.command("find")
@click.argument("name", shell_complete=asking.complete_symbol)
@asking.kind
@asking.under
@asking.limit()
@asking.question
def command(name: str, kind: str | None, under: str | None, limit: int, **where: Any) -> None:
    """Find symbols by name, by a part of it, or by a pattern with * and ?."""
    asking.show(lambda view: find(view, name, kind=kind, under=under, limit=limit), **where)
