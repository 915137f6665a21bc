"""`reviewbot hook`: a review before each push, and a warm cache after each commit."""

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

_SIGNATURE = "# reviewbot {} hook, format 1."
_EARLIER = "{}.before-reviewbot"
# `python -I` keeps a file of the repository, such as json.py, from being imported in place of the real module.
_PRE_PUSH = """\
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
_POST_COMMIT = """\
#!/bin/sh
{signature} Remove it with: reviewbot hook uninstall
earlier="$(dirname "$0")/{earlier}"
if [ -x "$earlier" ]; then "$earlier" "$@"; fi
python={python}
if [ ! -x "$python" ]; then echo "reviewbot has moved. Run: reviewbot hook install post-commit" >&2; exit 0; fi
unset GIT_INDEX_FILE
nice "$python" -I -c 'from reviewbot.cli import main; main()' hook warm </dev/null >/dev/null 2>&1 &
"""
_SCRIPTS = {"pre-push": _PRE_PUSH, "post-commit": _POST_COMMIT}
_BY_HAND = {"pre-push": "reviewbot hook run", "post-commit": "reviewbot hook warm &"}


@click.group("hook")
def command() -> None:
    """Review before every push, or warm the cache after every commit."""


@command.command()
@click.argument("name", type=click.Choice(list(_SCRIPTS)), default="pre-push")
@options.repo
@click.option("--fail-on", type=click.Choice(get_args(FailOn)), help="Stop the push on such a finding.")
def install(name: str, repo_path: Path, fail_on: str | None) -> None:
    """Add a hook, by default pre-push. One that is there already is kept, and runs first."""
    if fail_on and name != "pre-push":
        raise click.UsageError("--fail-on goes with the pre-push hook only.")
    with Repository.open(repo_path) as repo:
        hook = _hook_path(repo, name)
    script = _SCRIPTS[name].format(
        signature=_SIGNATURE.format(name),
        earlier=_EARLIER.format(name),
        python=shlex.quote(Path(sys.executable).as_posix()),
        options=f" --fail-on {fail_on}" if fail_on else "",
    )
    if hook.parent.resolve() != repo.common_dir / "hooks":
        raise _not_ours(hook, f"The hooks in {hook.parent} are another tool's, or shared with other repositories")
    try:
        hook.parent.mkdir(exist_ok=True)
        _set_aside(hook)
        hook.write_bytes(os.fsencode(script))
        hook.chmod(0o755)
    except OSError as error:
        raise ReviewbotError(f"{hook} cannot be written: {error.strerror}.", "Mend its permissions.") from None
    console.write(f"Installed {hook}\n")


@command.command()
@click.argument("name", type=click.Choice(list(_SCRIPTS)), required=False)
@options.repo
def uninstall(name: str | None, repo_path: Path) -> None:
    """Remove one hook or both, and put back what each found."""
    with Repository.open(repo_path) as repo:
        hooks = [_hook_path(repo, one) for one in _SCRIPTS if name in (one, None)]
    if not (ours := list(filter(_is_ours, hooks))):
        console.write("reviewbot's hook is not installed.\n")
    for hook in ours:
        try:
            hook.unlink()
            if _earlier(hook).exists():
                _earlier(hook).rename(hook)
        except OSError as error:
            raise ReviewbotError(f"{hook} cannot be removed: {error.strerror}.", "Mend its permissions.") from None
        console.write(f"Removed reviewbot from {hook}\n")


@command.command()
def warm() -> None:
    """Bring the cache up to date, unless another process is at it. The post-commit hook runs this."""
    from reviewbot.queries.warming import catch_up

    catch_up(Path())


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


def _hook_path(repo: Repository, name: str) -> Path:
    folder = os.fsdecode(repo.run("rev-parse", "--git-path", "hooks")).removesuffix("\n")
    return (repo.root or repo.git_dir) / folder / name


def _set_aside(hook: Path) -> None:
    if hook.is_symlink():
        # Such a link usually leads to one script that tells the hooks apart by the name that it was called by.
        raise _not_ours(hook, f"{hook} is a link, which might not work under another name")
    if hook.exists() and not _is_ours(hook):
        if _earlier(hook).exists():
            raise _not_ours(hook, f"Both {hook} and {_earlier(hook).name} exist, and neither is reviewbot's")
        hook.rename(_earlier(hook))


def _earlier(hook: Path) -> Path:
    return hook.with_name(_EARLIER.format(hook.name))


def _is_ours(hook: Path) -> bool:
    return hook.is_file() and _SIGNATURE.format(hook.name).encode() in hook.read_bytes()


def _not_ours(hook: Path, cause: str) -> ReviewbotError:
    return ReviewbotError(
        f"{cause}, so nothing was changed.", f"Add this line to your {hook.name} hook: {_BY_HAND[hook.name]}"
    )
