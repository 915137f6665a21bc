"""`reviewbot pr`."""

import os
import re
from functools import partial
from pathlib import Path
from typing import Any

import click

from reviewbot.cli import console, options
from reviewbot.config import load_settings
from reviewbot.errors import ReviewbotError
from reviewbot.hosts.errors import HeadMovedError
from reviewbot.hosts.github.endpoints import Endpoints, personal_token
from reviewbot.index.caches import scratch_folder

_REPOSITORY = r"(?P<repository>[A-Za-z0-9][\w-]*/(?!\.\.?[/#])[\w.-]+)"
_SHORT_FORM = re.compile(rf"{_REPOSITORY}#(?P<number>\d{{1,10}})", re.ASCII)
_ADDRESS = re.compile(rf"(?P<server>https?://[^/@]+)/{_REPOSITORY}/pull/(?P<number>\d{{1,10}})(?:[/?#].*)?", re.ASCII)


@click.command("pr")
@click.argument("pull_request", metavar="OWNER/REPO#NUMBER")
@click.option("--post", is_flag=True, help="Also post the review, as the token's owner.")
@options.output_format(*console.REVIEW_FORMATS)
@options.show_all
@options.review_settings
def command(pull_request: str, post: bool, output_format: str, show_all: bool, **flags: Any) -> None:
    """Review a pull request on GitHub, named in short or by its address. No clone is needed.

    The token is GITHUB_TOKEN, GH_TOKEN or that of the `gh` command. For an Enterprise Server, set GITHUB_SERVER_URL,
    and GH_ENTERPRISE_TOKEN in place of GH_TOKEN.
    Exit status: 0 done, 1 done and --fail-on was met, 2 could not review or post.
    """
    from reviewbot.hosts.fetch import open_bare
    from reviewbot.hosts.github.client import Client
    from reviewbot.hosts.github.code_host import GitHubPull
    from reviewbot.hosts.github.pulls import read_pull
    from reviewbot.hosts.reviewer import publish, review_pull

    host = Endpoints.from_environment(os.environ)
    repository, number = _parse(pull_request, host)
    client = Client(host, personal_token(host), max_wait=70)
    if post and not client.token:
        raise ReviewbotError("Posting needs a token.", "Set GITHUB_TOKEN, or run: gh auth login")
    pull = read_pull(client, repository, number)
    folder, github = _objects_folder(host, pull.repository), GitHubPull(client, pull)
    with open_bare(folder, like=pull.head.sha) as repo, console.progress_bar() as progress:
        outcome = review_pull(
            github, repo, load=partial(load_settings, **flags), on_request=True, progress=progress, others=github.others
        )
    assert outcome.review
    console.show_review(outcome.review, output_format, show_all=show_all)
    if post:
        publish(github, outcome)
        for warning in outcome.warnings:
            console.notice(warning)
        # A person's token is always refused a check run, so only the comments decide.
        if outcome.stale or "comments" in outcome.refusals:
            raise outcome.refusals.get("comments") or HeadMovedError()
        console.notice(f"The comments on {host.repository_url(pull.repository)}/pull/{number} are up to date.")
    if outcome.failed:
        raise SystemExit(1)


def _parse(text: str, host: Endpoints) -> tuple[str, int]:
    match = _SHORT_FORM.fullmatch(text.strip()) or _ADDRESS.fullmatch(text.strip())
    if match is None:
        raise ReviewbotError(
            "That does not name a pull request.", "Write it as OWNER/REPO#NUMBER, or give its address."
        )
    # The token belongs to the configured host, and a pasted address must not send it to another.
    if (server := match.groupdict().get("server")) and server.lower() != host.server_url.lower():
        raise ReviewbotError(
            f"{server} is not the configured GitHub, which is {host.server_url}.",
            "If it is your Enterprise Server, set GITHUB_SERVER_URL to it, and GH_ENTERPRISE_TOKEN to its token.",
        )
    return match["repository"], int(match["number"])


def _objects_folder(host: Endpoints, repository: str) -> Path:
    """Return the bare repository's folder. It is in the cache, so that the next review fetches only what is new."""
    cache = load_settings().cache_folder
    try:
        folder = scratch_folder(cache, label=f"{repository}-clone", identity=host.repository_url(repository))
    except OSError as error:
        cause = f"The cache in {cache} cannot be written: {error.strerror}."
        raise ReviewbotError(cause, "Set REVIEWBOT_CACHE_DIR to a folder of yours.") from None
    return folder / f"{repository.partition('/')[2]}.git"
