"""Lists a branch's recent merges, each with the base and head of its pull request."""

from typing import NamedTuple

from reviewbot.errors import GitError
from reviewbot.git.repo import Repository


class Merge(NamedTuple):
    commit: str
    subject: str
    base: str
    head: str


def recent_merges(repo: Repository, branch: str | None, count: int) -> list[Merge]:
    """Return a branch's last `count` merges, newest first.

    Every first-parent commit counts, because a squashed or rebased pull request looks the same as a push.
    """
    name = branch or repo.default_branch()
    form = "--format=%H %P%x00%s"
    listing = repo.run("rev-list", "--first-parent", f"--max-count={count}", form, repo.resolve(name), "--")
    merges = []
    for line in listing.decode(errors="replace").split("\n"):
        commits, is_entry, subject = line.partition("\0")
        commit, *parents = commits.split(" ")
        if is_entry and any(parents):
            merges.append(Merge(commit, subject, parents[0], parents[1] if len(parents) == 2 else commit))
    if not merges:
        remedy = "Run: git fetch --unshallow" if repo.is_shallow() else "Name a branch with some history, with --base."
        raise GitError(f"{name} has no commit with a parent, so there is nothing to replay.", remedy)
    return merges
