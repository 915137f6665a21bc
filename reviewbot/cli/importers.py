"""`reviewbot importers`."""

from typing import Any

import click

from reviewbot.cli import asking
from reviewbot.queries.imports import importers


@click.command("importers")
@click.argument("module")
@asking.limit()
@asking.question
def command(module: str, limit: int, **where: Any) -> None:
    """List who imports a module: one from outside, by its name, or one of the repository's, by its path."""
    asking.show(lambda view: importers(view, module, limit=limit), **where)
