"""`reviewbot path`."""

from typing import Any

import click

from reviewbot.cli import asking
from reviewbot.queries.walks import PLAUSIBLE, path


@click.command("path")
@click.argument("source", shell_complete=asking.complete_symbol)
@click.argument("target", shell_complete=asking.complete_symbol)
@asking.hops("--max-hops", 8, "The longest path to look for.")
@asking.min_confidence(PLAUSIBLE)
@asking.question
def command(source: str, target: str, max_hops: int, min_confidence: float, **where: Any) -> None:
    """Show the shortest chain of calls and references by which SOURCE reaches TARGET."""
    asking.show(lambda view: path(view, source, target, max_hops=max_hops, min_confidence=min_confidence), **where)
