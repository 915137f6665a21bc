"""The settings for a repository on the user's own machine."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from reviewbot.config import Settings, load_settings

if TYPE_CHECKING:
    from reviewbot.git.repo import Repository


def local_settings(repository: Repository, policy_ref: str | None = None, **flags: Any) -> Settings:
    """The policy is the working tree's. A bare repository's is that of `policy_ref`, or of the default branch."""
    if repository.root is not None:
        return load_settings(repository.root, **flags)
    commit = repository.resolve(policy_ref or repository.default_branch())
    return load_settings(lambda path: repository.read(commit, path), **flags)
