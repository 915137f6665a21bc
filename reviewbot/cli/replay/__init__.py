"""`reviewbot replay`."""

import gc
from pathlib import Path
from typing import Any

import click

from reviewbot.cli import console, options
from reviewbot.git.repo import Repository


@click.command("replay")
@options.repo
@click.option("--base", metavar="REF", help="The branch whose history is replayed. Default: the default branch.")
@click.option("--last", type=click.IntRange(1, 10_000), default=50, metavar="N", help="How many merges. Default: 50.")
@click.option("--eval", "evaluates", is_flag=True, help="Also score the ranking against what authors really changed.")
@options.output_format("text", "markdown", "json")
@options.hops
@options.embeddings
@options.config
def command(repo_path: Path, base: str | None, last: int, evaluates: bool, output_format: str, **flags: Any) -> None:
    """Show what would have been posted on each recent merge, under today's settings. Nothing is posted.

    Text gives each comment's headline, and Markdown the comments in full.
    """
    from reviewbot.cli.replay import evaluation, posts, report
    from reviewbot.cli.replay.history import recent_merges

    replayed, trials = [], []
    with Repository.open(repo_path) as repo, console.progress_bar() as progress:
        settings = options.local_settings(repo, base, llm=False, **flags)
        merges = recent_merges(repo, base, last)
        for done, merge in enumerate(merges):
            if progress:
                progress("Replaying", done, len(merges))
            replayed.append(posts.posts_for_merge(repo, merge, settings))
            if evaluates and (trial := evaluation.run_trial(repo, merge, settings)):
                trials.append(trial)
            gc.collect()  # A review's graphs have reference cycles, so only a collection frees them.
    if evaluates and not trials:
        console.notice("None of these merges changed functions in two files, so there is nothing to score.")
    replay = report.Replay(merges=replayed, totals=posts.totals(replayed), evaluation=evaluation.evaluate(trials))
    console.write(report.render(replay, output_format))
