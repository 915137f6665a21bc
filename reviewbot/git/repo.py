"""A git repository: where it is, what its refs mean, and its snapshots."""

from __future__ import annotations

import os
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Final

from reviewbot.errors import GitError, UnrelatedHistoryError
from reviewbot.git.command import CommandError, run_git
from reviewbot.git.objects import Objects
from reviewbot.git.snapshot import Snapshot, commit_snapshot, working_snapshot

OLDEST_GIT: Final = (2, 29)
_USUAL_DEFAULT_BRANCHES = ("main", "master", "trunk", "develop")


class Repository:
    def __init__(self, root: Path | None, git_dir: Path, common_dir: Path, algorithm: str) -> None:
        self.root = root
        """The top of the working tree, or None in a bare repository."""
        self.git_dir = git_dir
        self.common_dir = common_dir
        """The git folder that all linked worktrees share."""
        self._folder = root or git_dir
        self.objects = Objects(self._folder, common_dir, algorithm)
        self._commits: set[str] = set()
        """IDs known to name a commit. Unlike a branch's name, they need not be resolved again."""
        self._snapshots: weakref.WeakValueDictionary[str, Snapshot] = weakref.WeakValueDictionary()
        weakref.finalize(self, self.objects.close)

    @classmethod
    def open(cls, path: str | os.PathLike[str] = ".") -> Repository:
        """Open the repository that holds a folder: a working tree at any depth, a linked worktree or a bare one."""
        folder = Path(path).absolute()
        if not folder.is_dir():
            raise GitError(f"{folder} is not a folder.", "Give a git repository's folder with --repo DIR.")
        questions = ["--show-object-format", "--is-inside-work-tree", "--absolute-git-dir", "--git-common-dir"]
        try:
            answers = os.fsdecode(run_git(folder, ["rev-parse", *questions, "--show-cdup"])).split("\n")
        except CommandError as error:
            raise _open_error(folder, error) from None
        algorithm, inside, git_dir, common_dir, to_root = answers[:5]
        if algorithm not in ("sha1", "sha256"):
            raise GitError("This git is too old.", "Install git {}.{} or later.".format(*OLDEST_GIT))
        root = (folder / to_root).resolve() if inside == "true" else None
        return cls(root, Path(git_dir), (folder / common_dir).resolve(), algorithm)

    def run(
        self,
        *arguments: str,
        stdin: bytes | None = None,
        env: Mapping[str, str] | None = None,
        timeout: float | None = None,
    ) -> bytes:
        """Run git here and return its output. `env` adds to the environment. A failure raises `CommandError`."""
        return run_git(self._folder, arguments, stdin=stdin, env=env, timeout=timeout)

    def snapshot(self, ref: str | None) -> Snapshot:
        """Return a commit's files or, for None, the working tree's current files, including untracked ones."""
        if ref is None:
            if self.root is None:
                raise GitError(f"{self.git_dir} has no working tree.", "Name a commit or branch, with --head or --ref.")
            return working_snapshot(self.root, self.objects)
        commit = self.resolve(ref)
        snapshot = self._snapshots.get(commit) or commit_snapshot(self._folder, self.objects, commit)
        self._snapshots[commit] = snapshot
        return snapshot

    def resolve(self, ref: str) -> str:
        """Return the commit that a ref names, trying `origin`'s branch of that name if there is no local one."""
        if commit := self.find(ref) or self.find(f"refs/remotes/origin/{ref}"):
            return commit
        raise self._unknown_ref_error(ref)

    def find(self, ref: str) -> str | None:
        """Return the commit that a ref names, or None if this repository lacks it."""
        if ref in self._commits:
            return ref
        if not ref or ref.startswith(("-", "^")) or "\0" in ref:
            return None
        try:
            answer = self.run("rev-parse", "--verify", "--quiet", f"{ref}^{{commit}}", env={"GIT_NO_LAZY_FETCH": "1"})
        except CommandError:
            return None
        return self._remember_commit(answer)

    def merge_base(self, base: str, head: str | None, tip: str | None = None) -> str:
        """Return the commit at which `head`, or else the working tree, left `base`. `tip` is that ref's commit.

        During a merge the working tree already holds the other side, so that side counts as its parent too.
        """
        first, parents = tip or self.resolve(base), [self.resolve(head or "HEAD")]
        if head is None and (self.git_dir / "MERGE_HEAD").is_file():
            parents += map(self.resolve, (self.git_dir / "MERGE_HEAD").read_text(encoding="ascii").split())
        if first in parents:
            return first
        try:
            return self._remember_commit(self.run("merge-base", first, *parents))
        except CommandError as error:
            if error.stderr:
                raise
        if self.is_shallow():
            raise GitError(
                f"This clone is too shallow to hold the merge base of {base} and {head or 'HEAD'}.",
                "Run: git fetch --unshallow",
            )
        raise UnrelatedHistoryError(
            f"{base} and {head or 'HEAD'} share no history.", "Give the branch that the change forked from with --base."
        )

    def default_branch(self) -> str:
        """Return the branch that changes are usually merged into: the remote's if there is one, else the local."""
        listing = self.run("for-each-ref", "--format=%(refname) %(symref)", "refs/heads", "refs/remotes")
        refs = dict(line.split(" ") for line in os.fsdecode(listing).split("\n") if line)
        candidates = [refs.get(f"refs/remotes/{remote}/HEAD", "") for remote in ("upstream", "origin")]
        if self.root is None:
            candidates.append(self._try_run("symbolic-ref", "--quiet", "HEAD"))
        for name in _USUAL_DEFAULT_BRANCHES:
            candidates += [f"refs/remotes/origin/{name}", f"refs/heads/{name}"]
        if found := next((ref for ref in candidates if ref in refs), None):
            return found.split("/", 2)[2]
        branches = [ref.removeprefix("refs/heads/") for ref in refs if ref.startswith("refs/heads/")]
        if len(branches) == 1:
            return branches[0]
        if (configured := self._try_run("config", "init.defaultBranch")) in branches:
            return configured
        if not refs and self.find("HEAD") is None:
            raise self._no_commits_error()
        raise GitError("The default branch cannot be told from this repository's refs.", "Name it with --base BRANCH.")

    def base_for(self, head: str | None) -> str:
        """Return the default branch, unless it may only look like that because the clone has no other branch."""
        branch = self.default_branch()
        if self.resolve(branch) != self.resolve(head or "HEAD"):
            return branch
        remotes = self._try_run("remote").split()
        listing = self._try_run("for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes").split()
        names = {ref.split("/", 2 if ref.startswith("refs/heads/") else 3)[-1] for ref in listing}
        is_remote_default = "HEAD" in names
        names.discard("HEAD")
        if not remotes or len(names) > 1:
            return branch
        fetches_all = "*" in self._try_run("config", "--get-regexp", r"^remote\..*\.fetch$") and not self.is_shallow()
        if fetches_all and (is_remote_default or names <= set(_USUAL_DEFAULT_BRANCHES[:3])):
            return branch
        if is_remote_default and head is None and self._try_run("status", "--porcelain"):
            return branch
        name = names.pop()
        raise GitError(
            f"This clone has no branch but `{name}`, which would be compared with itself.",
            f"Fetch the base branch and name it: git fetch{' --unshallow' * self.is_shallow()} {remotes[0]} "
            f"main:refs/remotes/{remotes[0]}/main, then --base {remotes[0]}/main. For uncommitted work: --base HEAD",
        )

    def is_shallow(self) -> bool:
        return (self.common_dir / "shallow").exists()

    def close(self) -> None:
        """End the git process that reads blobs. Another starts if one is needed again."""
        self.objects.close()

    def __enter__(self) -> Repository:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _remember_commit(self, answer: bytes) -> str:
        commit = answer.decode().strip()
        self._commits.add(commit)
        return commit

    def _try_run(self, *arguments: str) -> str:
        """Run git and return its output as text, or "" if it fails."""
        try:
            return os.fsdecode(self.run(*arguments)).strip()
        except CommandError:
            return ""

    def _unknown_ref_error(self, ref: str) -> GitError:
        from difflib import get_close_matches
        from shlex import quote

        names = self._try_run("for-each-ref", "--format=%(refname:short)").split()
        if not names and self.find("HEAD") is None:
            return self._no_commits_error()
        cause = f"`{ref}` names no commit in this repository."
        if ref == "HEAD":
            return GitError("The current branch has no commits yet.", "Commit first, or name a commit with --head.")
        if ".." in ref:
            return GitError(cause, "Give the two ends of a range apart: --base A --head B")
        # A remote's branch is also known by its own name. A local one of that name comes first.
        remotes = self._try_run("remote").split()
        spellings = {name.removeprefix(f"{remote}/"): name for remote in remotes for name in names}
        spellings |= {name: name for name in names}
        # `origin/` alone would make any two of its branches alike.
        wanted = next((ref.removeprefix(f"{remote}/") for remote in remotes if ref.startswith(f"{remote}/")), ref)
        if near := get_close_matches(wanted, spellings, n=1, cutoff=0.7):
            meant = ref.removesuffix(wanted) + near[0]
            meant = meant if meant in names else spellings[near[0]]
            return GitError(cause, f"Did you mean `{meant}`? `git branch --all` lists the branches.")
        if self.is_shallow() and ("~" in ref or "^" in ref):
            return GitError(f"{cause} The clone is shallow.", "Run: git fetch --unshallow")
        if "origin" in remotes and ref.replace("/", "").replace("-", "_").isidentifier():
            branch = ref.removeprefix("origin/")
            fetch = quote(f"{branch}:refs/remotes/origin/{branch}")
            return GitError(cause, f"If it is a branch of the remote, run: git fetch origin {fetch}")
        return GitError(cause, "Name a branch, tag or commit. `git branch --all` lists the branches.")

    def _no_commits_error(self) -> GitError:
        return GitError(
            "This repository has no commits, so there is nothing to compare with.",
            "Make the first one: git add --all && git commit",
        )


def _open_error(folder: Path, error: CommandError) -> GitError:
    if "not a git repository" in error.stderr:
        return GitError(f"{folder} is not in a git repository.", "Run this inside one, or name one with --repo DIR.")
    if "dubious ownership" in error.stderr:
        return GitError(
            f"Git does not trust {folder}, because another user owns it.",
            f"If you do, run: {error.stderr.splitlines()[-1].strip()}",
        )
    return error
