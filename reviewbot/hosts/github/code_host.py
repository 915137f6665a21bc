"""GitHub as a `CodeHost`."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from reviewbot.config import Settings
from reviewbot.git.repo import Repository
from reviewbot.hosts.checks import Check
from reviewbot.hosts.errors import HeadMovedError, HostError, InlineRefusedError, NotAllowedError, TransientError
from reviewbot.hosts.fetch import fetch_branch, fetch_commits, fetch_history
from reviewbot.hosts.github.check_runs import has_check, publish_check
from reviewbot.hosts.github.client import Client
from reviewbot.hosts.github.pulls import PostedComment, PullRequest, commits_of, read_pull
from reviewbot.hosts.host import Comment, Commits, DiffFile, PullState, Thread
from reviewbot.hosts.markers import Marker, version_of
from reviewbot.reviewing.model import Gap

if TYPE_CHECKING:
    from reviewbot.reviewing.merge.collisions import OpenPull

# A submitted review can never be deleted, so its body says nothing that a push could make untrue.
_REVIEW_BODY = Marker("review").stamp("Who depends on what this pull request changes. See also reviewbot's summary.")
_BAD_POSITION = re.compile(r"(?:line|path|position) (?:could not be resolved|is invalid|must)|diff hunk", re.IGNORECASE)
_THREADS_QUERY = """
query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      reviewThreads(first: 100, after: $after) {
        pageInfo { hasNextPage endCursor }
        nodes { isResolved comments(first: 1) { nodes { fullDatabaseId } } }
      }
    }
  }
}
"""


class _File(Struct):
    filename: str
    previous_filename: str | None = None
    patch: str | None = None


class _GitHub:
    """What a pull request and a merge group share. `shallow` says whether commits are fetched without history."""

    def __init__(self, client: Client, repository: str, state: PullState, shallow: bool) -> None:
        self.state, self.retry = state, client.retry
        self.repository_url = client.endpoints.repository_url(repository)
        self._client, self._repository, self._shallow = client, repository, shallow
        self._remote = client.remote(repository)

    def permalink(self, commit: str, path: str, line: int) -> str:
        return self._client.endpoints.permalink(self._repository, commit, path, line)


class GitHubPull(_GitHub):
    """`request_id` identifies a person's request for this review, which always gets a new check run."""

    embeds_permalinks = True
    open_threads_block = False
    """Resolving a thread would need `contents: write`."""

    def __init__(self, client: Client, pull: PullRequest, *, shallow: bool = True, request_id: str = "") -> None:
        super().__init__(client, pull.repository, pull.pull_state, shallow)
        self._pull, self._request_id = pull, request_id
        self._conversation = f"/repos/{pull.repository}/issues/{pull.number}/comments"

    def fetch(self, repo: Repository) -> Commits:
        commits = commits_of(self._client, self._pull) or self._compare_with_git(repo)
        wanted = {"base": commits.base_tip, "merge-base": commits.merge_base, "head": commits.head}
        refs = {f"pull/{self._pull.number}/{name}": commit for name, commit in wanted.items()}
        fetch_commits(repo, self._remote, refs, shallow=self._shallow)
        return commits

    def others(self, repo: Repository, tip: str, settings: Settings) -> "Iterator[OpenPull | Gap]":
        """Yield the other open pull requests against the same base."""
        if self.state.is_open and settings.max_open_pulls:
            from reviewbot.hosts.github.open_pulls import other_pulls

            yield from other_pulls(self._client, self._pull, repo, tip, settings, shallow=self._shallow)

    def require_unmoved(self) -> None:
        now = read_pull(self._client, self._repository, self._pull.number)
        if (now.head.sha, now.base.ref) != (self._pull.head.sha, self._pull.base.ref):
            raise HeadMovedError

    def diff(self) -> Iterator[DiffFile]:
        try:
            for file in self._client.pages(f"{self._pull.path}/files", _File):
                yield DiffFile(file.previous_filename or file.filename, file.filename, file.patch or "")
        except HostError as error:
            raise _as_refusal(error) from None

    def conversation(self) -> list[Comment]:
        comments = self._client.pages(self._conversation, PostedComment)
        return [Comment(comment.id, comment.body) for comment in comments if self._is_ours(comment)]

    def threads(self) -> list[Comment]:
        comments = list(self._client.pages(f"{self._pull.path}/comments", PostedComment))
        if not (ours := [comment for comment in comments if self._is_ours(comment)]):
            return []
        touched = {comment.in_reply_to_id for comment in comments} | set(self._resolved())
        return [
            Comment(
                comment.id,
                comment.body,
                comment.path,
                comment.id in touched,
                comment.line if comment.side == "RIGHT" else None,
            )
            for comment in ours
        ]

    def add_comment(self, body: str) -> None:
        self._client.write("POST", self._conversation, {"body": body})

    def add_threads(self, threads: list[Thread]) -> None:
        if not threads:
            return
        # A renamed file goes by its new name on both sides.
        comments = [
            {
                "path": at.new_path,
                "line": at.new_line or at.old_line,
                "side": "RIGHT" if at.new_line else "LEFT",
                "body": body,
            }
            for at, body in ((thread.position, thread.body) for thread in threads)
        ]
        review = {"commit_id": self.state.head, "event": "COMMENT", "body": _REVIEW_BODY, "comments": comments}
        try:
            self._client.write("POST", f"{self._pull.path}/reviews", review)
        except HostError as error:
            raise _as_refusal(error) from None

    def edit(self, comment: Comment, body: str, *, resolved: bool = False) -> None:
        self._change("PATCH", comment, {"body": body})

    def delete(self, comment: Comment) -> None:
        self._change("DELETE", comment, None)

    def awaits_check(self) -> bool:
        return has_check(self._client, self._repository, self.state.head)

    def set_check(self, check: Check) -> None:
        publish_check(self._client, self._repository, self.state.head, check, self._pull.number, self._request_id)

    def _compare_with_git(self, repo: Repository) -> Commits:
        """Find the merge base from the whole history of both sides."""
        tip = fetch_branch(repo, self._remote, self._pull.base.ref) if self.state.is_open else None
        base, head = tip or self._pull.base.sha, self.state.head
        fetch_history(repo, self._remote, [base, head])
        return Commits(base, repo.merge_base(base, head), head)

    def _is_ours(self, comment: PostedComment) -> bool:
        return bool(version_of(comment.body)) and not comment.in_reply_to_id and comment.is_by(self._client)

    def _resolved(self) -> Iterator[int]:
        """Yield the first comment of each resolved thread. Only GraphQL has this."""
        owner, name = self._repository.split("/")
        after = None
        while True:
            data = self._client.query(_THREADS_QUERY, owner=owner, name=name, number=self._pull.number, after=after)
            page = data["repository"]["pullRequest"]["reviewThreads"]
            for thread in page["nodes"]:
                if thread and thread["isResolved"]:
                    yield from (int(first["fullDatabaseId"]) for first in thread["comments"]["nodes"] if first)
            if not page["pageInfo"]["hasNextPage"]:
                return
            after = page["pageInfo"]["endCursor"]

    def _change(self, method: str, comment: Comment, body: dict[str, Any] | None) -> None:
        path = f"/repos/{self._repository}/{'pulls' if comment.path else 'issues'}/comments/{comment.id}"
        try:
            self._client.write(method, path, body)
        except NotAllowedError as error:
            if error.status != 404:
                raise
            raise TransientError("A comment was deleted while it was being updated.", retry_after=0) from None


class GitHubMergeGroup(_GitHub):
    """The commit that a merge queue is about to merge. `number` is the pull request that it adds."""

    def __init__(
        self, client: Client, repository: str, base: str, head: str, number: int | None, *, shallow: bool = True
    ) -> None:
        # A break that the label accepted must not keep the pull request out of the queue.
        labels = read_pull(client, repository, number).pull_state.labels if number else ()
        super().__init__(client, repository, PullState(head, labels=labels), shallow)
        self._base = base

    def fetch(self, repo: Repository) -> Commits:
        fetch_commits(repo, self._remote, {"base": self._base, "head": self.state.head}, shallow=self._shallow)
        return Commits(self._base, self._base, self.state.head)

    def require_unmoved(self) -> None:
        """A merge group's commit never changes."""

    def awaits_check(self) -> bool:
        return True

    def set_check(self, check: Check) -> None:
        publish_check(self._client, self._repository, self.state.head, check)


def _as_refusal(error: HostError) -> HostError:
    """Translate a 422: the diff is too large for GitHub, the user has a pending review, or a line takes no comment."""
    is_final = bool(_BAD_POSITION.search(error.cause))
    return InlineRefusedError(error.cause, is_final=is_final) if error.status == 422 else error
