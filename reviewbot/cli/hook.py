"""`reviewbot hook`: a review before each push, and a warm cache after each commit."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_args

import click

from reviewbot.cli import COULD_NOT_RUN, console, hook_files, options
from reviewbot.config import FailOn
from reviewbot.errors import ReviewbotError, UnrelatedHistoryError
from reviewbot.git.repo import Repository
from reviewbot.render.outcome import fails
from reviewbot.render.select import is_worth_posting

_BRANCHES = "refs/heads/"


@click.group("hook")
def command() -> None:
    """Review before every push, or warm the cache after every commit."""


@command.command()
@click.argument("name", type=click.Choice(hook_files.NAMES), default="pre-push")
@options.repo
@click.option("--fail-on", type=click.Choice(get_args(FailOn)), help="Stop the push on such a finding.")
def install(name: str, repo_path: Path, fail_on: str | None) -> None:
    """Add a hook, by default pre-push. One that is there already keeps working."""
    if fail_on and name != "pre-push":
        raise click.UsageError("--fail-on goes with the pre-push hook only.")
    with Repository.open(repo_path) as repo, _explaining_file_errors():
        hook = hook_files.add_lines(repo, name, fail_on)
    console.write(f"Installed {hook}\n")


@command.command()
@click.argument("name", type=click.Choice(hook_files.NAMES), required=False)
@options.repo
def uninstall(name: str | None, repo_path: Path) -> None:
    """Remove reviewbot's lines from one hook or both."""
    with Repository.open(repo_path) as repo, _explaining_file_errors():
        hooks = [hook_files.remove_lines(repo, hook_name) for hook_name in ([name] if name else hook_files.NAMES)]
    removed = "".join(f"Removed reviewbot from {hook}\n" for hook in hooks if hook)
    console.write(removed or "reviewbot's hook is not installed.\n")


@command.command()
def warm() -> None:
    """Bring the cache up to date, unless another process is doing so. The post-commit hook runs this."""
    from reviewbot.queries.warming import catch_up

    catch_up(Path())


@command.command()
@options.base
@options.review_settings
def run(base: str | None, **flags: Any) -> None:
    """Review the branches being pushed, as git lists them on standard input. Prints nothing if there is no news."""
    statuses = {_review_branch(branch, commit, base, flags) for commit, branch in _pushed_branches().items()} - {0}
    if statuses:
        reason = "The review met fail-on" if 1 in statuses else "A branch that was not reviewed may hold a break"
        console.notice(f"{reason}. To push all the same: git push --no-verify")
        raise SystemExit(min(statuses))


def _review_branch(branch: str, commit: str, base: str | None, flags: dict[str, Any]) -> int:
    """Show one branch's review, and return its exit status."""
    from reviewbot import pipeline

    fail_on = flags["fail_on"]  # If the settings cannot be read, this stays None: they may set it.
    try:
        with Repository.open() as repo:
            settings = options.local_settings(repo, base, **flags)
            fail_on = settings.fail_on
            review = pipeline.review(repo, base, commit, settings)
    except UnrelatedHistoryError:
        console.notice(f"{branch} was not reviewed: it shares no history with the base.")
        return 0
    except ReviewbotError as error:
        console.notice(f"{branch} was not reviewed. {error.cause} {error.remedy}")
        return 0 if fail_on == "never" else COULD_NOT_RUN
    failed = fails(review, fail_on)
    if failed or is_worth_posting(review):
        console.notice(f"Review of {branch}:")
        console.show_review(review, "text", show_all=False)
    return int(failed)


def _pushed_branches() -> dict[str, str]:
    """Return the name of the branch for each commit that is pushed to one."""
    if os.environ.get("PRE_COMMIT"):
        return _branch_from_pre_commit()
    if sys.stdin.isatty():
        return {"HEAD": "HEAD"}
    # Each line is: local ref, local commit, remote ref, remote commit. A deletion's commit is all zeros.
    rows = [row[-3:-1] for line in os.fsdecode(sys.stdin.buffer.read()).splitlines() if len(row := line.split()) >= 4]
    return {
        commit: ref.removeprefix(_BRANCHES) for commit, ref in rows if commit.strip("0") and ref.startswith(_BRANCHES)
    }


def _branch_from_pre_commit() -> dict[str, str]:
    """pre-commit consumes git's list and passes on only its first ref, with no commit if the push holds a root."""
    ref = os.environ.get("PRE_COMMIT_REMOTE_BRANCH") or "HEAD"
    if ref.startswith("refs/") and not ref.startswith(_BRANCHES):
        console.notice(f"pre-commit named only {ref}, which is no branch. `reviewbot hook install` sees every ref.")
        return {}
    commit = os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH") or "HEAD"
    return {commit: ref.removeprefix(_BRANCHES)}


@contextmanager
def _explaining_file_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"The hook cannot be changed: {error.strerror} ({error.filename})."
        raise ReviewbotError(cause, "Check its permissions and the free space.") from None
