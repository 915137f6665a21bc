"""`reviewbot gitlab`."""

import os
from functools import partial

import click

from reviewbot.cli import console
from reviewbot.config import load_settings
from reviewbot.extras import require


@click.command("gitlab")
@click.option("--fail-on", metavar="LEVEL", help="Overrides the repository's fail-on.")
@click.option("--config", metavar="PATH", help="The config file's path on the target branch.")
def command(fail_on: str | None, config: str | None) -> None:
    """Review the merge request of a GitLab CI job, write gl-code-quality-report.json, and post the result.

    Reads GITLAB_TOKEN and the job's CI_* variables.
    Exit status: 0 done, 1 done and fail-on was met, 2 could not review.
    """
    require("`reviewbot gitlab`", "gitlab", "gitlab")
    from reviewbot.hosts.gitlab import job
    from reviewbot.hosts.gitlab.variables import Pipeline

    load = partial(load_settings, config=config or None, fail_on=fail_on or None)
    if job.run(Pipeline.from_environment(os.environ), load, console.write, console.notice):
        raise SystemExit(1)
