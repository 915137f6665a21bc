"""`reviewbot index`."""

from pathlib import Path

import click

from reviewbot.cli import asking, console, options
from reviewbot.errors import ConfigError, GitError
from reviewbot.queries.warming import Warmed, changes, warm
from reviewbot.render.wording import plural
from reviewbot.text import printable


@click.command("index")
@options.repo
@asking.ref
@click.option("--graph", is_flag=True, help="Also build the full graph, which sql, context and search use.")
@click.option("--vectors", is_flag=True, help="Also embed every symbol, for search by meaning. It can be resumed.")
@click.option("--watch", is_flag=True, help="Go on after each edit, and keep a graph or vectors that exist up to date.")
def command(repo_path: Path, ref: str | None, graph: bool, vectors: bool, watch: bool) -> None:
    """Parse every source that the cache lacks, so that later reviews are quick."""
    for is_later, _ in enumerate(changes(repo_path, ref) if watch else [None]):
        try:
            with console.progress_bar() as progress:
                _show(warm(repo_path, ref, progress, graph=graph, vectors=vectors, upkeep=watch))
        except (ConfigError, GitError) as error:
            if not is_later:
                raise
            # The settings may be half typed, and the next edit may mend them.
            console.notice(f"{error.cause} {error.remedy}")


def _show(warmed: Warmed) -> None:
    for text in warmed.notices:
        console.notice(text)
    lines = [f"{plural(warmed.sources, 'source')}, {warmed.parsed:,} newly parsed."]
    if warmed.resolved is not None:
        lines.append(f"The graph: {plural(warmed.resolved, 'file')} newly resolved.")
    if built := warmed.vectors:
        why = " The model has changed." if built.model_changed else ""
        lines.append(f"{plural(built.total, 'vector')}, {built.embedded:,} newly embedded.{why}")
    lines += [printable(f"Not seen: {path} ({reason})") for path, reason in warmed.problems.items()]
    console.write("\n".join(lines) + "\n")
