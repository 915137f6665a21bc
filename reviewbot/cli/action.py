"""`reviewbot action`."""

import os
from functools import partial

import click

from reviewbot.config import load_settings


@click.command("action")
@click.option("--fail-on", envvar="INPUT_FAIL_ON", metavar="LEVEL", help="Overrides the repository's fail-on.")
@click.option("--config", envvar="INPUT_CONFIG", metavar="PATH", help="The config file's path on the base branch.")
def command(fail_on: str | None, config: str | None) -> None:
    """Review the pull request of a GitHub Actions job, and post the result.

    Reads GITHUB_TOKEN and the runner's other GITHUB_* variables.
    Exit status: 0 done, 1 done and fail-on was met, 2 could not review.
    """
    from reviewbot.hosts.github import action
    from reviewbot.hosts.github.runner import Runner

    raise SystemExit(action.run(Runner(os.environ), partial(load_settings, config=config, fail_on=fail_on)))
