"""`reviewbot sql`."""

from typing import Any

import click

from reviewbot.cli import asking
from reviewbot.queries.sql import ROW_LIMIT, SECONDS, TABLES, sql


# A query may begin with a comment, which looks like an option.
@click.command("sql", epilog=f"\b\n{TABLES}", context_settings={"ignore_unknown_options": True})
@click.argument("query")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=SECONDS,
    metavar="SECONDS",
    help=f"Default: {SECONDS:g}.",
)
@asking.limit(ROW_LIMIT, "rows")
@asking.question
def command(query: str, timeout: float, limit: int, **where: Any) -> None:
    """Run one SELECT statement on the graph. Its tables and table functions are below."""
    asking.show(lambda view: sql(view, query, limit=limit, seconds=timeout), **where)
