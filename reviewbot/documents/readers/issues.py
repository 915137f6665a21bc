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
    """One, or all that are open or closed. GitHub lists pull requests among them."""
    if number is not None:
        yield api.get(f"/repos/{repository}/issues/{number}", Issue)
    else:
        yield from (one for one in api.pages(f"/repos/{repository}/issues", Issue, state="all") if not one.pull_request)


def read_issue(api: Api, repository: str, issue: Issue) -> Reading:
    """Bots' comments are left out, or our own would come back as knowledge."""
    pages = Pages("markdown")
    pages.heading(issue.title)
    pages.post(issue.body or "")
    for comment in api.pages(f"/repos/{repository}/issues/{issue.number}/comments", _Comment) if issue.comments else ():
        if not comment.user or comment.user.type != "Bot":
            pages.heading(f"{comment.user.login if comment.user else 'ghost'}, {comment.created_at}", 2)
            pages.post(comment.body or "")
    return Reading("issue", pages.finish(), [])
