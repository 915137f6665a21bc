"""Read a repository's policy from its working tree or from a commit."""

from __future__ import annotations

import os
import posixpath
from functools import partial
from typing import TYPE_CHECKING, Any

from reviewbot.config import Settings, load_settings
from reviewbot.config.loading import Reader, read_file, unreadable

if TYPE_CHECKING:
    from pathlib import Path

    from reviewbot.git.repo import Repository

_LINK_FAULTS = {
    b"symlink": "it is a link out of the repository",
    b"dangling": "it is a link to no file of the repository",
    b"notdir": "it is a link to no file of the repository",
    b"loop": "it is a link to itself",
}
"""By the first word of the answer of `git cat-file --follow-symlinks`."""


def local_settings(repository: Repository, policy_ref: str | None = None, **flags: Any) -> Settings:
    """Load the working tree's policy or, in a bare repository, that of `policy_ref` or the default branch."""
    if repository.root is not None:
        return load_settings(partial(_read_working_file, repository, repository.root), **flags)
    commit = repository.resolve(policy_ref or repository.default_branch())
    return load_settings(commit_reader(repository, commit), **flags)


def commit_reader(repository: Repository, commit: str) -> Reader:
    """Return a reader of a commit's files. It follows links within the repository, as a checkout would."""
    return partial(_read_committed_file, repository, commit)


def _read_working_file(repository: Repository, root: Path, path: str) -> bytes | None:
    """Read from disk, or from `HEAD` where a sparse checkout or a clone without a checkout has left the file out."""
    git_dir = repository.git_dir
    is_partial = (git_dir / "info" / "sparse-checkout").exists() or not (git_dir / "index").exists()
    head = repository.find("HEAD") if is_partial and not os.path.exists(root / path) else None
    data = _read_committed_file(repository, head, path) if head else None
    return read_file(root / path) if data is None else data


def _read_committed_file(repository: Repository, commit: str, path: str) -> bytes | None:
    path = posixpath.normpath(path)
    if path.partition("/")[0] in ("", ".", "..") or "\n" in path:
        return None
    question = os.fsencode(f"{commit}:{path}\n")
    answer = repository.run("cat-file", "--batch-check", "--follow-symlinks", stdin=question).split()
    if fault := _LINK_FAULTS.get(answer[0]):
        raise unreadable(path, fault)
    if answer[-1] == b"missing":
        # Git says the same of a path that the commit lacks and of a blob that the clone lacks.
        if repository.run("--literal-pathspecs", "ls-tree", "--full-tree", commit, "--", path):
            raise unreadable(path, "its content is not in this clone")
        return None
    if answer[1] != b"blob":
        raise unreadable(path, "it is not a file")
    data = repository.objects.read(answer[0].decode())
    if not isinstance(data, bytes):
        raise unreadable(path, f"it is {data.value}")
    return data
