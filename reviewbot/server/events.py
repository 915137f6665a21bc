"""From a webhook's payload to the job that it calls for, if any. No address in a payload is ever read."""

import re
from collections.abc import Callable, Iterator
from typing import Annotated, Any, Final

import msgspec
from msgspec import Meta, Struct

from reviewbot.hosts.github import check_runs
from reviewbot.hosts.github.events import MergeGroupEvent, PushEvent
from reviewbot.hosts.github.pulls import RepositoryName, Sha
from reviewbot.server import jobs
from reviewbot.server.settings import Options

DELIVERY_ID: Final = re.compile(r"[A-Za-z0-9][\w.-]{0,99}", re.ASCII)
_Id = Annotated[int, Meta(ge=1, le=2**63 - 1)]
_COMMAND = re.compile(r" {0,3}/reviewbot(?:\s+(.*))?", re.IGNORECASE)
_LONGEST_COMMAND = 500


class MalformedError(Exception):
    """The payload is not what GitHub sends for its event."""


class _Identified(Struct):
    id: _Id


class _Repository(_Identified):
    full_name: RepositoryName
    default_branch: str = ""


class _Action(Struct):
    action: str | None = None


class _InRepository(_Action, kw_only=True):
    installation: _Identified
    repository: _Repository

    @property
    def installed(self) -> jobs.InstalledRepository:
        return jobs.InstalledRepository(self.installation.id, self.repository.id, self.repository.full_name)


class _Numbered(Struct):
    number: _Id
    pull_request: dict[str, Any] | None = None
    updated_at: Annotated[str, Meta(max_length=40)] = ""


class _PullEvent(Struct):
    pull_request: _Numbered
    action: str
    before: Sha | None = None
    changes: dict[str, Any] = {}


class _User(Struct):
    login: Annotated[str, Meta(max_length=100)]
    type: str = "User"


class _Comment(_Identified):
    user: _User | None = None
    body: str | None = None
    in_reply_to_id: _Id | None = None


class _CommentEvent(Struct):
    comment: _Comment
    issue: _Numbered | None = None
    pull_request: _Numbered | None = None


class _Check(Struct):
    head_sha: Sha
    name: str = check_runs.NAME
    external_id: str | None = None


class _CheckEvent(Struct):
    check_run: _Check | None = None
    check_suite: _Check | None = None


class _InstallationEvent(Struct):
    installation: _Identified
    repositories_removed: list[_Identified] = []


def job_for(event: str, payload: bytes, options: Options) -> jobs.Job | None:
    try:
        if not is_used(event, msgspec.json.decode(payload, type=_Action).action):
            return None
        job = _READERS[event][1](payload)
    except (ValueError, RecursionError) as error:
        raise MalformedError(str(error)[:200]) from None
    if job and not isinstance(job, jobs.Removal) and not options.allows(job.repository.name.partition("/")[0]):
        return None
    return job


def is_used(event: str, action: str | None) -> bool:
    return event in _READERS and action in _READERS[event][0]


def _installed_repository(payload: bytes) -> jobs.InstalledRepository:
    return msgspec.json.decode(payload, type=_InRepository).installed


def _pull_request(payload: bytes) -> jobs.Job | None:
    event = msgspec.json.decode(payload, type=_PullEvent)
    if event.action == "edited" and "base" not in event.changes:
        return None
    pull = event.pull_request
    return jobs.Review(
        repository=_installed_repository(payload),
        number=pull.number,
        replaces=event.before or "",
        updated_at=pull.updated_at,
    )


def _push(payload: bytes) -> jobs.Job | None:
    push = msgspec.json.decode(payload, type=PushEvent)
    if push.deleted or not push.ref.startswith("refs/heads/"):
        return None
    event, branch = msgspec.json.decode(payload, type=_InRepository), push.ref.removeprefix("refs/heads/")
    return jobs.Push(
        repository=event.installed,
        branch=branch,
        is_default=branch == event.repository.default_branch,
        commit=push.after,
    )


def _comment(payload: bytes) -> jobs.Job | None:
    event = msgspec.json.decode(payload, type=_CommentEvent)
    comment, pull = event.comment, event.pull_request
    if event.issue and event.issue.pull_request is not None:
        pull = event.issue
    text = next(_commands(comment.body or ""), None)
    if text is None or pull is None or comment.user is None or comment.user.type == "Bot":
        return None
    thread = None if event.issue else comment.in_reply_to_id or comment.id
    asked = jobs.Comment(comment.id, comment.user.login, thread)
    return jobs.Command(
        repository=_installed_repository(payload), number=pull.number, comment=asked, text=text[:_LONGEST_COMMAND]
    )


def _commands(body: str) -> Iterator[str]:
    """A command starts a line. One in a quotation or a code block is only being talked about."""
    fenced = False
    for line in body.splitlines():
        fenced ^= line.lstrip().startswith(("```", "~~~"))
        if not fenced and (match := _COMMAND.fullmatch(line)):
            yield (match[1] or "").strip()


def _check(payload: bytes) -> jobs.Job | None:
    event = msgspec.json.decode(payload, type=_CheckEvent)
    check = event.check_run or event.check_suite
    if check is None or check.name != check_runs.NAME:
        return None
    if number := check_runs.pull_number_of(check.external_id):
        return jobs.Review(repository=_installed_repository(payload), number=number, cause="request")
    return jobs.Rerun(repository=_installed_repository(payload), head=check.head_sha)


def _merge_group(payload: bytes) -> jobs.Job:
    group = msgspec.json.decode(payload, type=MergeGroupEvent).merge_group
    return jobs.MergeGroup(
        repository=_installed_repository(payload), base=group.base_sha, head=group.head_sha, number=group.pull_number
    )


def _installation(payload: bytes) -> jobs.Job:
    return jobs.Removal(installation=msgspec.json.decode(payload, type=_InstallationEvent).installation.id)


def _repositories(payload: bytes) -> jobs.Job:
    event = msgspec.json.decode(payload, type=_InstallationEvent)
    removed = tuple(repository.id for repository in event.repositories_removed)
    return jobs.Removal(installation=event.installation.id, repositories=removed)


def _repository(payload: bytes) -> jobs.Job:
    installed = _installed_repository(payload)
    return jobs.Removal(installation=installed.installation, repositories=(installed.id,))


_PULL_ACTIONS = {"opened", "reopened", "synchronize", "ready_for_review", "edited", "labeled", "unlabeled", "closed"}
_READERS: dict[str, tuple[set[str] | set[None], Callable[[bytes], jobs.Job | None]]] = {
    "pull_request": (_PULL_ACTIONS, _pull_request),
    "push": ({None}, _push),
    "issue_comment": ({"created"}, _comment),
    "pull_request_review_comment": ({"created"}, _comment),
    "check_run": ({"rerequested"}, _check),
    "check_suite": ({"rerequested"}, _check),
    "merge_group": ({"checks_requested"}, _merge_group),
    "repository": ({"deleted"}, _repository),
    "installation": ({"deleted"}, _installation),
    "installation_repositories": ({"removed"}, _repositories),
}
SUBSCRIPTIONS: Final = [event for event in _READERS if not event.startswith("installation")]
"""Every App gets the events about its installations, and may not ask for them."""
