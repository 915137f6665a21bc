"""A diff shows what changed; reviewbot shows who depended on it.

The names in `__all__` are the whole public API. Every module below this one is private, and may change.
"""

from __future__ import annotations

import os
from importlib import import_module
from typing import TYPE_CHECKING

from reviewbot.errors import ReviewbotError

if TYPE_CHECKING:
    from reviewbot.reviewing.model import Change, Finding, Gap, Mention, ReachingTest, Review

__all__ = ["Change", "Finding", "Gap", "Mention", "ReachingTest", "Review", "ReviewbotError", "review"]


def review(
    repo: str | os.PathLike[str] = ".",
    base: str | None = None,
    head: str | None = None,
    *,
    hops: int | None = None,
    embeddings: bool | None = None,
    llm: bool | None = None,
) -> Review:
    """Review what `head`, or else the working tree, adds since its merge base with `base`, or else the default branch.

    This is `reviewbot local`: an option left as None comes from the same files and variables. What a user can mend,
    such as an unknown ref, raises `ReviewbotError`.
    """
    from reviewbot import pipeline
    from reviewbot.git.repo import Repository
    from reviewbot.git.settings import local_settings

    with Repository.open(repo) as repository:
        settings = local_settings(repository, base, hops=hops, embeddings=embeddings, llm=llm)
        return pipeline.review(repository, base, head, settings)


def __getattr__(name: str) -> object:
    """Every command imports this module, and most never need the result's types."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("reviewbot.reviewing.model"), name)
