"""`reviewbot index`."""

from pathlib import Path

import click

from reviewbot.cli import console, options
from reviewbot.errors import ReviewbotError
from reviewbot.git.repo import Repository
from reviewbot.index import Index
from reviewbot.render.wording import plural
from reviewbot.text import printable


@click.command("index")
@options.repo
@options.ref
def command(repo_path: Path, ref: str | None) -> None:
    """Parse every source that the cache lacks, so that later reviews are quick."""
    with Repository.open(repo_path) as repo, console.progress_bar() as progress:
        settings = options.local_settings(repo)
        snapshot = repo.snapshot(ref or (None if repo.root else repo.default_branch()))
        with Index(repo, settings, progress) as index:
            files = index.files(snapshot)
            parsed = files.warm()
    if index.store.folder is None:
        raise ReviewbotError(index.notices[-1], "Free some space, or set REVIEWBOT_CACHE_DIR to a folder of yours.")
    for text in index.notices:
        console.notice(text)
    lines = [f"{plural(len(files.sources), 'source')}, {parsed:,} newly parsed."]
    lines += [printable(f"Not seen: {path} ({reason})") for path, reason in files.problems.items()]
    console.write("\n".join(lines) + "\n")
