"""Answering a person's comment on a pull request."""

from contextlib import suppress
from urllib.parse import quote

from msgspec import Struct

from reviewbot.hosts.errors import HostError, NotAllowedError
from reviewbot.hosts.github.client import Client
from reviewbot.hosts.github.pulls import PostedComment
from reviewbot.hosts.markers import Marker, read_marker


class _Access(Struct):
    permission: str


def may_write(client: Client, repository: str, login: str) -> bool:
    """Return whether a user has write access. `author_association` does not tell: a member may have only read."""
    try:
        access = client.get(f"/repos/{repository}/collaborators/{quote(login, safe='')}/permission", _Access)
    except NotAllowedError as error:
        if error.status == 404:
            return False
        raise
    return access.permission in ("admin", "write")


def acknowledge(client: Client, repository: str, comment: int, *, inline: bool) -> None:
    """React to a command, to show that it arrived. A refusal is ignored, since the review follows anyway."""
    path = f"/repos/{repository}/{'pulls' if inline else 'issues'}/comments/{comment}/reactions"
    with suppress(HostError):
        client.write("POST", path, {"content": "eyes"})


def reply(client: Client, repository: str, number: int, comment: int, thread: int | None, text: str) -> None:
    """Answer a comment once, in its thread if it has one. `text` is Markdown, escaped already."""
    marker = Marker("reply", f"{comment:x}")
    path = f"/repos/{repository}/{'pulls' if thread else 'issues'}/{number}/comments"

    def attempt() -> None:
        answers = (old for old in client.pages(path, PostedComment) if read_marker(old.body) == marker)
        if not any(old.is_by(client) for old in answers):
            client.write("POST", f"{path}/{thread}/replies" if thread else path, {"body": marker.stamp(text)})

    client.retry(attempt)
