"""The interface that a code host implements, and the values that pass through it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from reviewbot.git.repo import Repository
from reviewbot.hosts.checks import Check
from reviewbot.hosts.retry import Retrier


@dataclass(frozen=True)
class PullState:
    head: str
    is_open: bool = True
    is_draft: bool = False
    labels: tuple[str, ...] = ()

    def has_label(self, name: str) -> bool:
        return name.casefold() in (label.casefold() for label in self.labels)


@dataclass(frozen=True)
class Commits:
    base_tip: str
    merge_base: str
    head: str


@dataclass(frozen=True)
class DiffFile:
    old_path: str
    new_path: str
    patch: str
    """The host's own hunks, without a file header. Empty for a large or binary file."""


@dataclass(frozen=True)
class Position:
    """A line of the diff. An added line has no `old_line`, and a removed one no `new_line`."""

    old_path: str
    new_path: str
    old_line: int | None
    new_line: int | None


@dataclass(frozen=True)
class Comment:
    """A comment that the token's own account wrote, and that starts with a marker."""

    id: int
    """A later comment has a greater one."""
    body: str
    path: str = ""
    """The file of an inline comment. Empty for one in the conversation."""
    touched: bool = False
    """A person replied to it or resolved it, so it is never deleted."""
    line: int | None = None
    """The line of the head that it is on, unless it is outdated or on a removed line."""
    resolved: bool | None = None
    """None where that is not ours to change: a person decided it, or the host does not let us."""


@dataclass(frozen=True)
class Thread:
    """An inline comment to post."""

    position: Position
    body: str
    resolved: bool = False
    """It does not meet `fail-on`, and would block the merge if it were left open."""


class Revision(Protocol):
    """A head to review and give a verdict on. Methods raise the errors of `hosts.errors`."""

    state: PullState
    """The pull request as it was when the review began."""
    repository_url: str

    def fetch(self, repo: Repository) -> Commits:
        """Bring the commits that the review needs into `repo`."""

    def permalink(self, commit: str, path: str, line: int) -> str:
        """Return the web address of a line."""

    def require_unmoved(self) -> None:
        """Raise `HeadMovedError` if the head or the base branch is no longer the one that was reviewed."""

    def awaits_check(self) -> bool:
        """Return whether the head needs a check even if it is skipped, as after an earlier one."""

    def set_check(self, check: Check) -> None:
        """Make `check` the head's verdict, unless it is already."""


class CodeHost(Revision, Protocol):
    """One pull request on a code host.

    A method that writes sends its request once. After a `TransientError` the caller reads the comments again, and
    sends only what is missing.
    """

    retry: Retrier
    embeds_permalinks: bool
    """A bare permalink is shown as its line of code."""

    @property
    def open_threads_block(self) -> bool:
        """Return whether an open thread bars the merge, and we can resolve it."""

    def diff(self) -> Iterable[DiffFile]:
        """Return the changed files, which are read only as far as needed. It may raise `InlineRefusedError`."""

    def conversation(self) -> list[Comment]:
        """Return our comments that are not on a line, the oldest first."""

    def threads(self) -> list[Comment]:
        """Return our inline comments that start a thread."""

    def add_comment(self, body: str) -> None:
        """Post a comment in the conversation."""

    def add_threads(self, threads: list[Thread]) -> None:
        """Post these, if any, as one review, and drop what a crash left unposted. It may raise `InlineRefusedError`."""

    def edit(self, comment: Comment, body: str, *, resolved: bool = False) -> None:
        """Replace a comment's body, and its `resolved` unless that is None. Raise `TransientError` if it is deleted."""

    def delete(self, comment: Comment) -> None:
        """Delete a comment. Raise `TransientError` if it has been deleted."""
