"""Bring a pull request's comments in line with a review.

<<<<<<< Updated upstream
Each attempt starts from what the host holds, so a run that stopped half way is finished, never repeated.
"""

from dataclasses import dataclass, field

from reviewbot.hosts.anchors import Diff
from reviewbot.hosts.errors import HostError, InlineRefusedError
from reviewbot.hosts.host import CodeHost, Comment
from reviewbot.hosts.markers import FORMAT_VERSION, Marker, read_marker, version_of
from reviewbot.hosts.plan import Limits, plan_threads
from reviewbot.render import markdown
from reviewbot.render.links import Links
from reviewbot.render.select import for_github, has_news
from reviewbot.reviewing.model import Review


def publish_comments(host: CodeHost, review: Review, limits: Limits, *, publish_ingested: bool = False) -> list[str]:
    """Post, edit and delete comments, and return any warnings."""
    links = Links(host.permalink, host.state.head)
    reconciliation = _Reconciliation(host, review, limits, links, publish_ingested)
    host.retry(reconciliation.attempt)
=======
Each attempt starts from what GitHub holds, so a run that died or got a 502 half way is finished, never repeated.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from msgspec import Struct

from reviewbot.hosts.github.anchors import Diff, DiffFile, Place
from reviewbot.hosts.github.client import Client
from reviewbot.hosts.github.errors import GitHubError, NotAllowedError, PassingError
from reviewbot.hosts.github.markers import FORMAT_VERSION, Marker, read_marker, version_of
from reviewbot.hosts.github.plan import Limits, Plan, Thread, plan_threads
from reviewbot.hosts.github.pulls import PullRequest, require_unmoved
from reviewbot.render import markdown
from reviewbot.render.links import Links
from reviewbot.render.select import Impact, for_github, has_news
from reviewbot.reviewing.model import Review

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


class _User(Struct):
    login: str


class Comment(Struct):
    id: int
    body: str = ""
    path: str = ""
    user: _User | None = None
    in_reply_to_id: int | None = None


def publish_comments(
    client: Client, pull: PullRequest, review: Review, limits: Limits, *, publish_ingested: bool = False
) -> list[str]:
    """Return warnings. Raises HeadMovedError if the review is stale, and NotAllowedError if the token cannot write."""
    links = Links(client.host.repository_url(pull.repository), pull.head.sha)
    reconciliation = _Reconciliation(client, pull, review, limits, links, publish_ingested)
    client.persist(reconciliation.attempt)
>>>>>>> Stashed changes
    return reconciliation.warnings


@dataclass
class _Reconciliation:
<<<<<<< Updated upstream
    host: CodeHost
=======
    client: Client
    pull: PullRequest
>>>>>>> Stashed changes
    review: Review
    limits: Limits
    links: Links
    publish_ingested: bool
<<<<<<< Updated upstream
    refused_head: str = ""
    """Set if the host will never take new inline comments on this head. The summary's marker stores it."""
    warnings: list[str] = field(default_factory=list)

    def attempt(self) -> None:
        head, summaries = self.host.state.head, _with_marker(self.host.conversation(), "summary")
        if any(read_marker(summary.body) == Marker("summary", head) for summary in summaries):
            self.refused_head = head
        try:
            inline = self._update_threads(may_add=not (self.refused_head or self.warnings))
        except InlineRefusedError as error:
            self.refused_head = head if error.is_final else ""
            self.warnings.append(f"New inline comments are in the summary instead. {error.cause}")
            inline = self._update_threads(may_add=False)
        self._update_summary(summaries, inline)

    def _update_threads(self, *, may_add: bool) -> set[str]:
        """Return the symbols that now have an inline comment."""
        host = self.host
        threads = _with_marker(host.threads(), "symbol", "fixed")
        diff = Diff(host.diff() if may_add else [], host.state.head)
        plan = plan_threads(self.review, threads, self.limits, self.links, diff.position)
        if plan.delete or plan.edit:
            host.require_unmoved()
        for comment in plan.delete:
            host.delete(comment)
        for comment, body in plan.edit.items():
            host.edit(comment, body)
        if plan.create:
            host.require_unmoved()
            host.add_threads(plan.create)
        return plan.inline

    def _update_summary(self, summaries: list[Comment], inline: set[str]) -> None:
        text = markdown.render(self.review, self.links, inline=inline, publish_ingested=self.publish_ingested)
        body = Marker("summary", self.refused_head).stamp(text)
        is_current = [markdown.without_run_notes(old.body) == markdown.without_run_notes(body) for old in summaries]
        is_news = has_news(for_github(self.review, publish_ingested=self.publish_ingested))
        if is_current == [True] or not (summaries or is_news):
            return
        self.host.require_unmoved()
        if not summaries:
            self.host.add_comment(body)
        elif not is_current[0]:
            self.host.edit(summaries[0], body)
        # Two runs at once can each have posted one.
        for duplicate in summaries[1:]:
            self.host.delete(duplicate)


def _with_marker(comments: list[Comment], *kinds: str) -> list[Comment]:
    """Return the comments of these kinds. One in a newer format is an error, since skipping it would repeat it."""
    if (version := max((version_of(comment.body) or 0 for comment in comments), default=0)) > FORMAT_VERSION:
        raise HostError(
            f"A newer reviewbot has commented here, in format {version}; this one reads format {FORMAT_VERSION}.",
            "Upgrade reviewbot, or delete those comments.",
        )
    return [comment for comment in comments if (marker := read_marker(comment.body)) and marker.kind in kinds]
=======
    refused: bool = False
    """GitHub refused new inline comments on this head, so the summary carries them."""
    warnings: list[str] = field(default_factory=list)

    def attempt(self) -> None:
        summaries = self._own_summaries()
        self.refused |= any(read_marker(old.body) == Marker("summary", self.pull.head.sha) for old in summaries)
        try:
            plan = self._plan()
            self._update_threads(plan)
            if plan.create:
                self._post_review(plan)
        except GitHubError as error:
            # The diff is too large for GitHub, a review of the user's is pending, or a line takes no comment.
            if error.status != 422:
                raise
            self.refused = bool(_BAD_POSITION.search(error.cause))
            self.warnings.append(f"New inline comments are in the summary instead. {error.cause}")
            plan = self._plan()
            self._update_threads(plan)
        self._update_summary(summaries, plan.inline)

    def _plan(self) -> Plan:
        return plan_threads(self.review, self._own_threads(), self.limits, self.links, self._placer())

    def _placer(self) -> Callable[[Impact], Place | None]:
        if self.refused or self.warnings:
            return lambda impact: None
        return Diff(self.client.pages(f"{self.pull.path}/files", DiffFile), self.pull.head.sha).place

    def _own_summaries(self) -> list[Comment]:
        comments = self.client.pages(self._conversation, Comment)
        return [comment for comment in comments if self._own_marker(comment, "summary")]

    def _own_threads(self) -> list[Thread]:
        comments = list(self.client.pages(f"{self.pull.path}/comments", Comment))
        own = [(comment, marker) for comment in comments if (marker := self._own_marker(comment, "symbol", "fixed"))]
        if not own:
            return []
        touched = {comment.in_reply_to_id for comment in comments} | set(self._resolved())
        return [
            Thread(comment.id, marker.value, comment.path, comment.body, comment.id in touched)
            for comment, marker in own
        ]

    def _own_marker(self, comment: Comment, *kinds: str) -> Marker | None:
        version = version_of(comment.body)
        if not (version and not comment.in_reply_to_id and comment.user and self.client.wrote(comment.user.login)):
            return None
        if version > FORMAT_VERSION:
            # Passing over comments that cannot be read would post each of them again.
            raise GitHubError(
                f"A newer reviewbot has commented here, in format {version}; this one reads format {FORMAT_VERSION}.",
                "Upgrade reviewbot, or delete those comments.",
            )
        marker = read_marker(comment.body)
        return marker if marker and marker.kind in kinds else None

    def _resolved(self) -> Iterator[int]:
        """The first comment of each resolved thread. Only GraphQL tells."""
        owner, name = self.pull.repository.split("/")
        after = None
        while True:
            data = self.client.query(_THREADS_QUERY, owner=owner, name=name, number=self.pull.number, after=after)
            page = data["repository"]["pullRequest"]["reviewThreads"]
            for thread in page["nodes"]:
                if thread and thread["isResolved"]:
                    yield from (int(first["fullDatabaseId"]) for first in thread["comments"]["nodes"] if first)
            if not page["pageInfo"]["hasNextPage"]:
                return
            after = page["pageInfo"]["endCursor"]

    def _update_threads(self, plan: Plan) -> None:
        if plan.delete or plan.edit:
            require_unmoved(self.client, self.pull)
        for comment_id in plan.delete:
            self._change("DELETE", f"pulls/comments/{comment_id}")
        for comment_id, body in plan.edit.items():
            self._change("PATCH", f"pulls/comments/{comment_id}", {"body": body})

    def _post_review(self, plan: Plan) -> None:
        comments = [{"path": at.path, "line": at.line, "side": at.side, "body": body} for at, body in plan.create]
        review = {"commit_id": self.pull.head.sha, "event": "COMMENT", "body": _REVIEW_BODY, "comments": comments}
        require_unmoved(self.client, self.pull)
        self.client.write("POST", f"{self.pull.path}/reviews", review)

    def _update_summary(self, summaries: list[Comment], inline: set[str]) -> None:
        text = markdown.render(self.review, self.links, inline=inline, publish_ingested=self.publish_ingested)
        body = Marker("summary", self.pull.head.sha if self.refused else "").stamp(text)
        is_true = [markdown.without_run_notes(old.body) == markdown.without_run_notes(body) for old in summaries]
        is_news = has_news(for_github(self.review, publish_ingested=self.publish_ingested))
        if is_true == [True] or not (summaries or is_news):
            return
        require_unmoved(self.client, self.pull)
        if not summaries:
            self.client.write("POST", self._conversation, {"body": body})
            return
        if not is_true[0]:
            self._change("PATCH", f"issues/comments/{summaries[0].id}", {"body": body})
        # Two runs at once can each have posted one.
        for twin in summaries[1:]:
            self._change("DELETE", f"issues/comments/{twin.id}")

    def _change(self, method: str, path: str, body: dict[str, Any] | None = None) -> None:
        try:
            self.client.write(method, f"/repos/{self.pull.repository}/{path}", body)
        except NotAllowedError as error:
            if error.status != 404:
                raise
            raise PassingError("A comment was deleted while it was being updated.", retry_after=0) from None

    @property
    def _conversation(self) -> str:
        return f"/repos/{self.pull.repository}/issues/{self.pull.number}/comments"
>>>>>>> Stashed changes
