"""`reviewbot rename`."""

from typing import Any

import click

from reviewbot.cli import asking
from reviewbot.queries.rename.plan import rename


@click.command("rename")
@click.argument("old", shell_complete=asking.complete_symbol)
@click.argument("new")
@click.option("--apply", is_flag=True, help="Write the files: all of them, or none.")
@asking.limit(unit="sites left alone")
@asking.question
def command(old: str, new: str, apply: bool, limit: int, **where: Any) -> None:
    """Preview the renaming of the symbol OLD to the name NEW. Guessed sites are listed, and never edited."""
    asking.show(lambda view: rename(view, old, new, apply=apply, limit=limit), **where)
