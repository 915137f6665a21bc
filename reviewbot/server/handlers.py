"""What each kind of job does. The worker asks GitHub how things stand; a child process reads the repository."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Final

from reviewbot.errors import ConfigError, GitError, ReviewbotError
from reviewbot.hosts.checks import Check
from reviewbot.hosts.errors import HostError, TransientError
from reviewbot.hosts.fetch import basic_credentials
from reviewbot.hosts.github import replies
from reviewbot.hosts.github.app import App, GoneError, Grant
from reviewbot.hosts.github.check_runs import publish_check
from reviewbot.hosts.github.client import Client
from reviewbot.hosts.github.pulls import PullRequest, commits_of, open_pulls, read_pull
from reviewbot.render.escape import code, prose
from reviewbot.server import jobs, logs, metrics, orders
from reviewbot.server.jobs import Result
from reviewbot.server.ledger import UNDER_WAY, Ledger, Seen
from reviewbot.server.mirrors import Mirrors
from reviewbot.server.queue import Queue, delivery_of, follower, next_try
from reviewbot.server.settings import ServerSettings
from reviewbot.server.supervisor import CrashError, run_order
from reviewbot.server.vectors import Chroma, ChromaError

_USAGE: Final = (
    "reviewbot knows two commands:\n\n"
    "- `/reviewbot review` reviews this pull request now, even as a draft.\n"
    "- `/reviewbot callers SYMBOL` lists who calls a function, method or class."
)
_ANY_TIP = "unknown"
"""No commit has this name, so every push to the base brings another review."""
_TOKEN_MARGIN_SECONDS = 300


@dataclass(frozen=True)
class Services:
    settings: ServerSettings
    app: App
    queue: Queue
    ledger: Ledger
    mirrors: Mirrors


def remove(services: Services, job: jobs.Removal) -> Result:
    """An installation's ID is never used again. A repository may have been added back since, so GitHub is asked."""
    held = services.ledger.repositories(job.installation)
    entries = services.queue.of_installation(job.installation)
    known = held | {entry.job.place.id for entry in entries if not isinstance(entry.job, jobs.Removal)}
    if job.repositories is not None:
        known = {one for one in known.intersection(job.repositories) if _is_gone(services.app, job.installation, one)}
    forget(services, job.installation, known)
    return Result("done", f"repositories forgotten: {len(known):,}")


def forget(services: Services, installation: int, repositories: Collection[int]) -> None:
    """Delete all that is kept of these repositories. Other workers drop their mirrors on reading the ledger."""
    services.app.drop_grants(installation)
    services.queue.remove(
        [
            entry.id
            for entry in services.queue.of_installation(installation)
            if not isinstance(entry.job, jobs.Removal)
            and entry.job.place.id in repositories
            and entry.state != "running"
        ]
    )
    # A repository that was transferred belongs to another installation by now.
    own = set(repositories) - (services.ledger.repositories() - services.ledger.repositories(installation))
    for repository in own:
        services.ledger.forget(repository)
        services.mirrors.remove(repository)
    if own and (url := services.settings.options.chroma_url):
        try:
            Chroma(url).forget(own)
        except ChromaError as error:
            raise TransientError(f"The vectors could not be deleted from Chroma ({error}).") from None


def _is_gone(app: App, installation: int, repository: int) -> bool:
    try:
        app.grant(installation, repository)
    except GoneError:
        return True
    return False


@dataclass
class Handler:
    """One try at one job in a repository."""

    services: Services
    id: str
    job: jobs.RepositoryJob
    failures: int
    may_go_on: Callable[[], bool]
    _pull_read: PullRequest | None = None
    # Not `cached_property`: in Python 3.11 it holds one lock for all instances, so a slow answer would stall each job.
    _access: tuple[Grant, Client] | None = None

    def run(self) -> Result:
        if not self.services.settings.options.allows(self._repository.partition("/")[0]):
            return Result("skipped", "the owner is not allowed")
        match job := self.job:
            case jobs.Review():
                return self._review(job)
            case jobs.Rerun():
                pulls = [pull for pull in open_pulls(self._client, self._repository) if pull.head.sha == job.head]
                for pull in pulls:
                    self._follow(jobs.Review(place=job.place, number=pull.number, cause="request"))
                return Result("done") if pulls else Result("skipped", "no open pull request has that head")
            case jobs.Command():
                return self._command(job)
            case jobs.Push():
                return self._push(job)
            case jobs.MergeGroup():
                return _result(self._in_child(orders.GroupTask(job.base, job.head, job.number), job.head))

    def explain(self, error: ReviewbotError) -> None:
        """Tell the pull request why there is no answer."""
        job = self.job
        why = f"{prose(logs.redact(error.cause), 1_000)}\n\nWhat to do: {prose(_remedy(error), 1_000)}"
        why += f"\n\nThe operator can find this in the server's log as {code(delivery_of(self.id))}."
        check = Check("failure", "The review could not be made", f"No review was made. {why}")
        if isinstance(job, jobs.Review):
            pull = self._pull(job.number)
            publish_check(self._client, pull.repository, pull.head.sha, check, pull.number)
            if not isinstance(error, HostError):
                tip = _ANY_TIP if isinstance(error, ConfigError) else ""
                self.services.ledger.note_seen(job.place.id, job.number, Seen.of(pull, "", tip))
        elif isinstance(job, jobs.MergeGroup):
            publish_check(self._client, self._repository, job.head, check)
        elif isinstance(job, jobs.Command) and self._may_command(job):
            self._reply(job, f"That could not be answered. {why}")

    def _review(self, job: jobs.Review) -> Result:
        ledger, pull = self.services.ledger, self._pull(job.number)
        if pull.state != "open" and job.cause != "request":
            ledger.note_seen(job.place.id, job.number, None)
            return Result("skipped", "the pull request is closed")
        may_wait = self.failures + 1 < self.services.settings.options.max_attempts
        if may_wait and pull.is_older_than_event(job.updated_at, job.replaces):
            raise TransientError("GitHub's API does not show the event yet.")
        seen = ledger.seen(job.place.id, job.number)
        if seen and seen.holds_for(pull) and not self._is_called_for(job, pull, seen):
            return Result("unchanged")
        ledger.note_seen(job.place.id, job.number, UNDER_WAY)
        asked = job.cause == "request"
        # Anyone can open a pull request from a fork, and must not spend the operator's key by that.
        task = orders.ReviewTask(pull, request_id=delivery_of(self.id) if asked else "")
        report = self._in_child(task, pull.head.sha, is_trusted=asked or not pull.is_from_fork)
        if report.stale:
            self.services.queue.add(next_try(self.id), job)
            return Result("retried", "the pull request changed during the review")
        ledger.note_seen(job.place.id, job.number, Seen.of(pull, report.skip_label, report.base_tip))
        return _result(report)

    def _is_called_for(self, job: jobs.Review, pull: PullRequest, seen: Seen) -> bool:
        """Whether to review a pull request that is itself as it was."""
        if job.cause == "base":
            commits = commits_of(self._client, pull)
            return commits is None or commits.base_tip != seen.base_tip
        return job.cause != "event"

    def _command(self, job: jobs.Command) -> Result:
        if not self._may_command(job):
            return Result("skipped", "the comment's author may not write to the repository")
        verb, argument = [*job.text.split(maxsplit=1), "", ""][:2]
        if verb.lower().rstrip(".!,") == "review":
            self._follow(jobs.Review(place=job.place, number=job.number, cause="request"))
            replies.acknowledge(self._client, self._repository, job.comment.id, inline=job.comment.thread is not None)
        elif verb.lower() == "callers" and (symbol := argument.strip("`'\" ")):
            pull = self._pull(job.number)
            self._reply(job, self._in_child(orders.CallersTask(pull, symbol), pull.head.sha).reply)
        else:
            self._reply(job, _USAGE)
        return Result("done")

    def _may_command(self, job: jobs.Command) -> bool:
        return replies.may_write(self._client, self._repository, job.comment.author)

    def _reply(self, job: jobs.Command, text: str) -> None:
        replies.reply(self._client, self._repository, job.number, job.comment.id, job.comment.thread, text)

    def _push(self, job: jobs.Push) -> Result:
        ledger = self.services.ledger
        pulls = open_pulls(self._client, self._repository, None if job.is_default else job.branch)
        candidates, noted = [], {}
        for pull in pulls:
            seen = ledger.seen(job.place.id, pull.number) if pull.base.ref == job.branch else None
            if seen == UNDER_WAY:
                self._follow(jobs.Review(place=job.place, number=pull.number, cause="base"))
            elif seen and seen.base_tip and seen.holds_for(pull):
                candidates.append(orders.Candidate(pull.number, pull.head.sha, seen.base_tip))
                noted[pull.number] = seen
        if not (candidates or job.is_default):
            return Result("skipped", "no reviewed pull request has this base")
        numbers = [pull.number for pull in pulls] if job.is_default else None
        report = self._in_child(orders.PushTask(job.branch, candidates, numbers), job.commit)
        for number, seen in noted.items() if report.base_tip else ():
            if number in report.touched:
                self._follow(jobs.Review(place=job.place, number=number, cause="base"))
            else:
                ledger.advance(job.place.id, number, seen, report.base_tip)
        return _result(report)

    def _follow(self, review: jobs.Review) -> None:
        self.services.queue.add(follower(self.id, review.number), review)

    def _in_child(self, task: orders.Task, commit: str, *, is_trusted: bool = True) -> orders.Report:
        settings, mirrors, place = self.services.settings, self.services.mirrors, self.job.place
        self.services.ledger.note_repository(place)
        try:
            with mirrors.use(place.id) as folder:
                order = orders.Order(
                    task,
                    settings.host,
                    self._connect()[0].token,
                    self._repository,
                    place.id,
                    str(folder),
                    commit,
                    may_ask_claude=is_trusted and settings.options.may_ask_claude(self._repository),
                    chroma_url=settings.options.chroma_url,
                )
                report = run_order(order, settings.options, self.may_go_on)
        finally:
            metrics.disk_bytes.set(mirrors.trim())
        if report.fault:
            # A killed git leaves lock files behind. The next try starts from nothing.
            if report.fault.kind == "git":
                mirrors.remove(place.id)
            raise _error(report.fault)
        for notice in report.notices:
            logs.warning(notice)
        metrics.vectors.labels("reused").inc(report.vectors_reused)
        metrics.vectors.labels("embedded").inc(report.vectors_embedded)
        return report

    def _pull(self, number: int) -> PullRequest:
        self._pull_read = self._pull_read or read_pull(self._client, self._repository, number)
        return self._pull_read

    @property
    def _repository(self) -> str:
        return self._connect()[0].repository

    @property
    def _client(self) -> Client:
        return self._connect()[1]

    def _connect(self) -> tuple[Grant, Client]:
        if self._access is None:
            place, settings = self.job.place, self.services.settings
            seconds = settings.options.job_seconds + _TOKEN_MARGIN_SECONDS
            grant = self.services.app.grant(place.installation, place.id, place.name, seconds=seconds)
            logs.hide(grant.token, basic_credentials(grant.token), seconds=2 * 3_600)
            self._access = grant, Client(settings.host, grant.token, max_wait=0)
        return self._access


def _result(report: orders.Report) -> Result:
    return Result("skipped" if report.skipped else "done", report.summary)


def _remedy(error: ReviewbotError) -> str:
    """The usual remedies for these speak of a token or a clone, which a pull request's author has no part in."""
    if isinstance(error, TransientError | GitError):
        return "Press Re-run, or comment `/reviewbot review`."
    if isinstance(error, HostError) and error.status in (401, 403, 404):
        return "Check that the App's installation has accepted all its permissions, then press Re-run."
    return error.remedy


def _error(fault: orders.Fault) -> ReviewbotError:
    match fault.kind:
        case "passing":
            return TransientError(fault.cause, fault.retry_after)
        case "github":
            return HostError(fault.cause, fault.remedy, fault.status)
        case "bug":
            logs.warning("The review met a bug.", traceback=fault.cause)
            return CrashError("The review met a bug in reviewbot.")
    return {"git": GitError, "config": ConfigError}.get(fault.kind, ReviewbotError)(fault.cause, fault.remedy)
