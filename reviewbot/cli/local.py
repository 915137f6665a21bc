"""`reviewbot local`."""

import gc
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from reviewbot.cli import console, options
from reviewbot.git.repo import Repository
from reviewbot.render.outcome import fails
from reviewbot.reviewing.model import Review

if TYPE_CHECKING:
    from reviewbot.editing.rewrite import Rewrite


@click.command("local")
@options.repo
@options.base
@options.head
@options.output_format(*console.REVIEW_FORMATS)
@options.show_all
@click.option("--fix", is_flag=True, help="Write the safe fixes into the working tree, then report what is left.")
@click.option("--diff", is_flag=True, help="Print the safe fixes as a patch for `git apply`, and write nothing.")
@options.review_settings
def command(
    repo_path: Path,
    base: str | None,
    head: str | None,
    output_format: str,
    show_all: bool,
    fix: bool,
    diff: bool,
    **flags: Any,
) -> None:
    """Review what the head adds since its merge base with the base.

    Exit status: 0 done, 1 done and --fail-on was met, 2 could not review.
    """
    from reviewbot import pipeline

    if fix and (head or diff):
        raise click.UsageError(
            f"--fix writes to the working tree, so it cannot go with {'--head' if head else '--diff'}."
        )
    gc.disable()  # Nearly all that a review builds is needed until it ends.
    with Repository.open(repo_path) as repo, console.progress_bar() as progress:
        settings = options.local_settings(repo, base, **flags)
        review = pipeline.review(repo, base, head, settings, progress=progress)
        if diff:
            console.write(b"".join(rewrite.patch() for rewrite in _rewrites(repo, review)))
        elif fix and _write_fixes(repo, review):
            review = pipeline.review(repo, base, head, settings, progress=progress)
    if not diff:
        console.show_review(review, output_format, show_all=show_all)
    if fails(review, settings.fail_on):
        raise SystemExit(1)


def _rewrites(repo: Repository, review: Review) -> "list[Rewrite]":
    from reviewbot.editing.files import read_file
    from reviewbot.reviewing.fixes.applying import rewrites_of

    if review.head is None and (root := repo.root):
        return rewrites_of(review, lambda path: read_file(root, path))
    snapshot = repo.snapshot(review.head)
    return rewrites_of(review, lambda path: snapshot.read(path) or b"")


def _write_fixes(repo: Repository, review: Review) -> bool:
    """Write every safe fix or none, and return whether there was one."""
    from reviewbot.editing.files import write_all

    if not repo.root or not (rewrites := _rewrites(repo, review)):
        console.notice("Nothing has a safe fix, so no file was changed.")
        return False
    write_all(repo.root, rewrites)
    for rewrite in rewrites:
        console.notice(f"Fixed {rewrite.path}")
    return True
