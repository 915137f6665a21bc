"""`reviewbot hook`: a review before each push."""

import os
import shlex
import sys
from pathlib import Path
from typing import Any, get_args

import click

from reviewbot.cli import console, options
from reviewbot.config import FailOn
from reviewbot.errors import ReviewbotError
from reviewbot.git.repo import Repository
from reviewbot.render.outcome import fails
from reviewbot.render.select import has_news

_SIGNATURE = "# reviewbot pre-push hook, format 1."
_EARLIER = "pre-push.before-reviewbot"
# `python -I` keeps a file of the repository, such as json.py, from being imported in place of the real module.
_SCRIPT = """\
#!/bin/sh
{signature} Remove it with: reviewbot hook uninstall
refs=$(cat)
pushed() {{ [ -z "$refs" ] || printf '%s\\n' "$refs"; }}
earlier="$(dirname "$0")/{earlier}"
if [ -x "$earlier" ]; then pushed | "$earlier" "$@" || exit; fi
python={python}
if [ ! -x "$python" ]; then echo "reviewbot has moved. Run: reviewbot hook install" >&2; exit 0; fi
pushed | "$python" -I -c 'from reviewbot.cli import main; main()' hook run{options}
"""


@click.group("hook")
def command() -> None:
    """Review before every push."""


@command.command()
@options.repo
@click.option("--fail-on", type=click.Choice(get_args(FailOn)), help="Stop the push on such a finding.")
def install(repo_path: Path, fail_on: str | None) -> None:
    """Add a pre-push hook. One that is there already is kept, and runs first."""
    with Repository.open(repo_path) as repo:
        hook = _hook_path(repo)
    script = _SCRIPT.format(
        signature=_SIGNATURE,
        earlier=_EARLIER,
        python=shlex.quote(Path(sys.executable).as_posix()),
        options=f" --fail-on {fail_on}" if fail_on else "",
    )
    if hook.parent.resolve() != repo.common_dir / "hooks":
        raise _not_ours(f"The hooks in {hook.parent} are another tool's, or shared with other repositories")
    try:
        hook.parent.mkdir(exist_ok=True)
        _set_aside(hook)
        hook.write_bytes(os.fsencode(script))
        hook.chmod(0o755)
    except OSError as error:
        raise ReviewbotError(f"{hook} cannot be written: {error.strerror}.", "Mend its permissions.") from None
    console.write(f"Installed {hook}\n")


@command.command()
@options.repo
def uninstall(repo_path: Path) -> None:
    """Remove the hook, and put back the one that it found."""
    with Repository.open(repo_path) as repo:
        hook = _hook_path(repo)
    if not _is_ours(hook):
        console.write("reviewbot's hook is not installed.\n")
        return
    try:
        hook.unlink()
        if (earlier := hook.with_name(_EARLIER)).exists():
            earlier.rename(hook)
    except OSError as error:
        raise ReviewbotError(f"{hook} cannot be removed: {error.strerror}.", "Mend its permissions.") from None
    console.write(f"Removed reviewbot from {hook}\n")


@command.command()
@options.base
@options.review_settings
def run(base: str | None, **flags: Any) -> None:
    """Review the branches being pushed, as git lists them on standard input. Prints nothing if there is no news."""
    from reviewbot import pipeline

    failed = False
    try:
        with Repository.open() as repo:
            for commit in _pushed_commits():
                settings = options.local_settings(repo, base, **flags)
                review = pipeline.review(repo, base, commit, settings)
                if has_news(review):
                    console.show_review(review, "text", show_all=False)
                failed |= fails(review, settings.fail_on)
    except ReviewbotError as error:
        # Our own trouble is no reason to stop a push.
        console.notice(f"The push was not reviewed. {error.cause} {error.remedy}")
    if failed:
        console.notice("The review met fail-on. To push all the same: git push --no-verify")
        raise SystemExit(1)


def _pushed_commits() -> list[str]:
    # pre-commit consumes git's list, and passes one commit on in a variable.
    if os.environ.get("PRE_COMMIT") or sys.stdin.isatty():
        return [os.environ.get("PRE_COMMIT_TO_REF") or "HEAD"]
    # Each line is: local ref, local commit, remote ref, remote commit. A deletion's commit is all zeros.
    rows = [row for line in os.fsdecode(sys.stdin.buffer.read()).splitlines() if len(row := line.split()) >= 4]
    return list(dict.fromkeys(row[-3] for row in rows if row[-3].strip("0") and row[-2].startswith("refs/heads/")))


def _hook_path(repo: Repository) -> Path:
    folder = os.fsdecode(repo.run("rev-parse", "--git-path", "hooks")).removesuffix("\n")
    return (repo.root or repo.git_dir) / folder / "pre-push"


def _set_aside(hook: Path) -> None:
    if hook.is_symlink():
        # Such a link usually leads to one script that tells the hooks apart by the name that it was called by.
        raise _not_ours(f"{hook} is a link, which might not work under another name")
    if hook.exists() and not _is_ours(hook):
        if hook.with_name(_EARLIER).exists():
            raise _not_ours(f"Both {hook} and {_EARLIER} exist, and neither is reviewbot's")
        hook.rename(hook.with_name(_EARLIER))


def _is_ours(hook: Path) -> bool:
    return hook.is_file() and _SIGNATURE.encode() in hook.read_bytes()


def _not_ours(cause: str) -> ReviewbotError:
    return ReviewbotError(
        f"{cause}, so nothing was changed.", "Add this line to your pre-push hook: reviewbot hook run"
    )
