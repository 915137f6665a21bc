"""GitHub issues: a document for each, with a section for each comment."""

from collections.abc import Iterator
from typing import Protocol, TypeVar

from msgspec import Struct

from reviewbot.documents.readers import Reading
from reviewbot.documents.readers.pages import Pages

_Shape = TypeVar("_Shape")


class Api(Protocol):
    """The part of the GitHub client that reads."""

    def get(self, path: str, shape: type[_Shape]) -> _Shape: ...

    def pages(self, path: str, shape: type[_Shape], *, state: str = ...) -> Iterator[_Shape]: ...


class _User(Struct):
    login: str
    type: str = "User"


class _Comment(Struct):
    user: _User | None
    created_at: str
    body: str | None = None


class Issue(Struct):
    number: int
    title: str
    html_url: str
    comments: int
    body: str | None = None
    pull_request: object = None


def list_issues(api: Api, repository: str, number: int | None) -> Iterator[Issue]:
    """Yield one issue, or all open and closed ones, without the pull requests that GitHub lists too."""
    if number is not None:
        yield api.get(f"/repos/{repository}/issues/{number}", Issue)
    else:
        yield from (
            issue for issue in api.pages(f"/repos/{repository}/issues", Issue, state="all") if not issue.pull_request
        )


def read_issue(api: Api, repository: str, issue: Issue) -> Reading:
    """Read an issue and its comments, except those of bots, which include reviewbot's own."""
    pages = Pages("markdown")
    pages.heading(issue.title)
    pages.post(issue.body or "")
    for comment in api.pages(f"/repos/{repository}/issues/{issue.number}/comments", _Comment) if issue.comments else ():
        if not comment.user or comment.user.type != "Bot":
            pages.heading(f"{comment.user.login if comment.user else 'ghost'}, {comment.created_at}", 2)
            pages.post(comment.body or "")
    return Reading("issue", pages.finish(), [])
