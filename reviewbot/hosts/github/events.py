"""The few fields of an event that the Action reads. An event is a hint: the pull request itself is read afresh."""

import re
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from reviewbot.errors import ConfigError
from reviewbot.hosts.github.pulls import PullRequest, Sha

T = TypeVar("T")


class PullRequestEvent(Struct):
    pull_request: PullRequest
    before: str = ""
    """After a push, the head that it replaced."""


class _Owner(Struct):
    login: str


class _HeadRepository(Struct):
    owner: _Owner


class _Run(Struct):
    head_sha: Sha
    head_branch: str | None = None
    head_repository: _HeadRepository | None = None


class WorkflowRunEvent(Struct):
    workflow_run: _Run


class _Group(Struct):
    base_sha: Sha
    head_sha: Sha
    head_ref: str = ""

    @property
    def pull_number(self) -> int | None:
        """Return the pull request that the group adds to its base. Only the queue's branch names it."""
        match = re.search(r"/pr-(\d{1,10})-[0-9a-f]+\Z", self.head_ref)
        return int(match[1]) if match else None


class MergeGroupEvent(Struct):
    merge_group: _Group


class PushEvent(Struct):
    ref: str
    after: Sha
    deleted: bool = False


class _AnyEvent(Struct):
    after: str = ""
    pull_request: PullRequest | None = None
    workflow_run: _Run | None = None
    merge_group: _Group | None = None


def any_commit(path: str) -> str:
    """Return a commit ID from an event of any kind. Its length tells the repository's hash."""
    event = read_event(path, _AnyEvent)
    run = event.workflow_run or event.merge_group
    return event.pull_request.head.sha if event.pull_request else run.head_sha if run else event.after


def read_event(path: str, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(Path(path).read_bytes().decode("utf-8-sig"), type=shape)
    except (OSError, ValueError, RecursionError) as error:
        raise ConfigError(
            f"The event in {path} cannot be read: {error}.",
            "GITHUB_EVENT_PATH must name the JSON payload of the event in GITHUB_EVENT_NAME.",
        ) from None
