"""`reviewbot tests`."""

from pathlib import Path

import click

from reviewbot import pipeline
from reviewbot.cli import console, options
from reviewbot.git.repo import Repository


@click.command("tests")
@options.repo
@options.base
@options.head
@options.output_format("text", "json")
def command(repo_path: Path, base: str | None, head: str | None, output_format: str) -> None:
    """Print the commands that run the tests from which a path leads to the change.

    It follows every path, where a review stops at those that are cheap to find.
    """
    with Repository.open(repo_path) as repo, console.progress_bar() as progress:
        found = pipeline.tests(repo, base, head, options.local_settings(repo, base), progress=progress)
    for text in [*found.notices, *(f"Not seen: {gap.path} ({gap.reason})" for gap in found.gaps)]:
        console.notice(text)
    if output_format == "json":
        console.write_json({name: getattr(found, name) for name in ("schema", "tests", "test_commands", "gaps")})
    elif found.test_commands:
        console.write("".join(f"{line}\n" for line in found.test_commands))
    else:
        console.notice("No path was found from a test to the change." if found.changes else "No symbol changed.")
