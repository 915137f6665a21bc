"""The messages between a worker and its child process. They are never stored."""

from typing import Literal

from msgspec import Struct

from reviewbot.hosts.github.endpoints import Endpoints
from reviewbot.hosts.github.pulls import ListedRepository, PullRequest


class Siblings(Struct):
    """The installation's other repositories that may depend on the one under review."""

    token: str = ""
    folders: list[tuple[ListedRepository, str]] = []
    """Each with the folder of its mirror."""
    unseen: str = ""
    """Why some are left out."""


class ReviewTask(Struct, tag=True):
    pull: PullRequest
    request_id: str = ""
    """Set when a person asked: the ID of their request."""
    siblings: Siblings | None = None
    """None until a child has asked for them. Only the worker can make their token."""


class CallersTask(Struct, tag=True):
    pull: PullRequest
    symbol: str


class GroupTask(Struct, tag=True):
    base: str
    head: str
    number: int | None


class Candidate(Struct):
    """A pull request, and the tip of its base at which its review was last known to hold."""

    number: int
    head: str
    base_tip: str


class PushTask(Struct, tag=True):
    branch: str
    candidates: list[Candidate]
    open_pulls: list[int] | None = None
    """All of the repository's open pull requests, on a push to the default branch."""


Task = ReviewTask | CallersTask | GroupTask | PushTask


class TaskRequest(Struct):
    task: Task
    host: Endpoints
    token: str
    repository: str
    repository_id: int
    folder: str
    commit: str
    """Any commit of the repository, which tells its hash."""
    may_ask_claude: bool
    chroma_url: str


class TaskError(Struct):
    kind: Literal["transient", "host", "git", "config", "other", "bug"]
    cause: str
    remedy: str = ""
    status: int | None = None
    retry_after: float | None = None


class TaskResult(Struct, kw_only=True):
    fault: TaskError | None = None
    summary: str = ""
    skipped: bool = False
    stale: bool = False
    skip_label: str = ""
    base_tip: str = ""
    touched: list[int] = []
    wanted_siblings: int = 0
    """The change is to a package, so nothing was done: ask again, with at most this many `siblings`."""
    colliding: list[int] = []
    reply: str = ""
    notices: list[str] = []
    vectors_reused: int = 0
    vectors_embedded: int = 0
