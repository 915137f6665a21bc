"""`reviewbot rename`."""

from typing import Any

import click

from reviewbot.cli import asking
from reviewbot.queries.rename.plan import rename


@click.command("rename")
@click.argument("old", shell_complete=asking.complete_symbol)
@click.argument("new")
@click.option("--apply", is_flag=True, help="Write the files: all of them, or none.")
@click.option("--force", is_flag=True, help="With --apply, write even if a possible use keeps the old name.")
@asking.limit(unit="sites left alone")
@asking.question
def command(old: str, new: str, apply: bool, force: bool, limit: int, **where: Any) -> None:
    """Preview the renaming of the symbol OLD to the name NEW. Guessed sites are listed, and never edited."""
    asking.show(lambda view: rename(view, old, new, apply=apply, force=force, limit=limit), **where)
