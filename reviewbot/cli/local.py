"""`reviewbot local`."""

import gc
from pathlib import Path
from typing import Any

import click

from reviewbot.cli import console, options
from reviewbot.git.repo import Repository
from reviewbot.render.outcome import fails


@click.command("local")
@options.repo
@options.base
@options.head
@options.output_format(*console.REVIEW_FORMATS)
@options.show_all
@options.review_settings
def command(
    repo_path: Path, base: str | None, head: str | None, output_format: str, show_all: bool, **flags: Any
) -> None:
    """Review what the head adds since its merge base with the base.

    Exit status: 0 done, 1 done and --fail-on was met, 2 could not review.
    """
    from reviewbot import pipeline

    gc.disable()  # Nearly all that a review builds is needed until it ends.
    with Repository.open(repo_path) as repo, console.progress_bar() as progress:
        settings = options.local_settings(repo, base, **flags)
        review = pipeline.review(repo, base, head, settings, progress=progress)
    console.show_review(review, output_format, show_all=show_all)
    if fails(review, settings.fail_on):
        raise SystemExit(1)
