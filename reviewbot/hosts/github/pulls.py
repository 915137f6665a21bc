"""A pull request as GitHub has it now, and the three commits that its review needs."""

from typing import Annotated
from urllib.parse import quote

from msgspec import Meta, Struct

from reviewbot.hosts.errors import HostError
from reviewbot.hosts.github.client import Client
from reviewbot.hosts.host import Commits, PullState

Sha = Annotated[str, Meta(pattern=r"\A(?:[0-9a-f]{40}|[0-9a-f]{64})\Z")]
RepositoryName = Annotated[str, Meta(pattern=r"\A[\w.-]+/[\w.-]+\Z")]


class Label(Struct):
    name: str


class Repository(Struct):
    full_name: RepositoryName


class ListedRepository(Struct):
    id: int
    full_name: RepositoryName
    default_branch: str
    private: bool = True
    """True for an enterprise's internal repository too."""
    archived: bool = False
    pushed_at: str | None = None


class Head(Struct):
    sha: Sha
    repo: Repository | None = None
    """None once a fork has been deleted."""


class Base(Struct):
    ref: str
    sha: Sha
    """The base branch's tip at some earlier moment: neither its tip now nor the merge base."""
    repo: Repository


class PullRequest(Struct):
    number: int
    state: str
    head: Head
    base: Base
    draft: bool = False
    labels: list[Label] = []
    updated_at: str = ""
    """An ISO 8601 time in UTC, so later times sort later."""

    @property
    def repository(self) -> str:
        """The repository's current name. After a rename GitHub redirects, but PyGithub follows that only for reads."""
        return self.base.repo.full_name

    @property
    def path(self) -> str:
        return f"/repos/{self.repository}/pulls/{self.number}"

    @property
    def is_from_fork(self) -> bool:
        return self.head.repo != self.base.repo

    def is_older_than_event(self, updated_at: str, replaced_head: str) -> bool:
        """Return whether GitHub's API has yet to show an event. Times are in whole seconds, so the head also tells."""
        return (
            self.updated_at < updated_at if updated_at not in ("", self.updated_at) else self.head.sha == replaced_head
        )

    @property
    def pull_state(self) -> PullState:
        return PullState(self.head.sha, self.state == "open", self.draft, tuple(label.name for label in self.labels))


class _User(Struct):
    login: str


class PostedComment(Struct):
    id: int
    body: str = ""
    path: str = ""
    line: int | None = None
    side: str = "RIGHT"
    user: _User | None = None
    in_reply_to_id: int | None = None

    def is_by(self, client: Client) -> bool:
        """Return whether the token's own account wrote it. Anyone can paste a marker."""
        return self.user is not None and self.user.login in (client.login, f"{client.login}[bot]")


class _Comparison(Struct):
    base_commit: Head
    merge_base_commit: Head


def read_pull(client: Client, repository: str, number: int) -> PullRequest:
    return client.get(f"/repos/{repository}/pulls/{number}", PullRequest)


def open_pulls(client: Client, repository: str, **filters: str) -> list[PullRequest]:
    """Return the open pull requests. The filters are `base=BRANCH` and `head=OWNER:BRANCH`."""
    return list(client.pages(f"/repos/{repository}/pulls", PullRequest, key=None, by_cursor=False, **filters))


def commits_of(client: Client, pull: PullRequest) -> Commits | None:
    """Ask GitHub for the base's tip and the merge base. Return None if the diff is too large for it to compare."""
    # Once merged, the head is part of the base branch, and comparing the two would show no change.
    base = quote(pull.base.ref) if pull.state == "open" else pull.base.sha
    try:
        comparison = client.get(f"/repos/{pull.repository}/compare/{base}...{pull.head.sha}", _Comparison, per_page=1)
    except HostError as error:
        if error.status == 422:
            return None
        raise
    return Commits(comparison.base_commit.sha, comparison.merge_base_commit.sha, pull.head.sha)
