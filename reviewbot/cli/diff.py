"""`reviewbot diff`."""

from typing import Any

import click

from reviewbot.cli import asking
from reviewbot.queries.compare import base_of, diff


@click.command("diff")
@asking.symbol
@click.option(
    "--base",
    metavar="REF",
    shell_complete=asking.complete_ref,
    help="The earlier side. Default: the merge base with the default branch.",
)
@click.option(
    "--base-as-of",
    metavar="TIME",
    help="The earlier side as it stood then. Its default is then the later side's branch.",
)
@click.option("--head", metavar="REF", shell_complete=asking.complete_ref, help="The later side; the same as --ref.")
@asking.limit()
@asking.question
def command(symbol: str, base: str | None, base_as_of: str | None, head: str | None, limit: int, **where: Any) -> None:
    """Compare one symbol between two refs: its text, its syntax tree, who uses it and what it uses."""
    where["ref"] = head or where["ref"]
    asking.show(lambda view: diff(base_of(view, base, base_as_of), view, symbol, limit=limit), **where)
