"""What each kind of job does. The worker reads GitHub's API; a child process reads the repository."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Final

from reviewbot.errors import ConfigError, GitError, ReviewbotError
from reviewbot.hosts.checks import Check
from reviewbot.hosts.errors import HostError, TransientError
from reviewbot.hosts.fetch import basic_credentials
from reviewbot.hosts.github import replies
from reviewbot.hosts.github.app import App, Grant, NotInstalledError
from reviewbot.hosts.github.check_runs import publish_check
from reviewbot.hosts.github.client import Client
from reviewbot.hosts.github.pulls import PullRequest, commits_of, open_pulls, read_pull
from reviewbot.render.escape import code, prose
from reviewbot.server import jobs, logs, messages, metrics
from reviewbot.server.jobs import Result
from reviewbot.server.mirrors import Mirrors
from reviewbot.server.queue import Queue, delivery_of, follow_up_id, next_try
from reviewbot.server.records import IN_PROGRESS, LastReview, Records
from reviewbot.server.settings import ServerSettings
from reviewbot.server.siblings import siblings_of
from reviewbot.server.supervisor import CrashError, run_in_child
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
    records: Records
    mirrors: Mirrors


def remove(services: Services, job: jobs.Removal) -> Result:
    """Delete a removed installation's or repository's data. GitHub is asked first whether a repository is back."""
    held = services.records.repositories(job.installation)
    entries = services.queue.of_installation(job.installation)
    known = held | {entry.job.repository.id for entry in entries if not isinstance(entry.job, jobs.Removal)}
    if job.repositories is not None:
        known = {
            repository
            for repository in known.intersection(job.repositories)
            if _is_uninstalled(services.app, job.installation, repository)
        }
    forget(services, job.installation, known)
    return Result("done", f"repositories forgotten: {len(known):,}")


def forget(services: Services, installation: int, repositories: Collection[int]) -> None:
    """Delete all that is kept of these repositories. Other workers delete their mirrors at their next clean-up."""
    services.app.drop_grants(installation)
    services.queue.remove(
        [
            entry.id
            for entry in services.queue.of_installation(installation)
            if not isinstance(entry.job, jobs.Removal)
            and entry.job.repository.id in repositories
            and entry.state != "running"
        ]
    )
    # A repository that was transferred belongs to another installation by now.
    own = set(repositories) - (services.records.repositories() - services.records.repositories(installation))
    for repository in own:
        services.records.forget(repository)
        services.mirrors.remove(repository)
    if own and (url := services.settings.options.chroma_url):
        try:
            Chroma(url).forget(own)
        except ChromaError as error:
            raise TransientError(f"The vectors could not be deleted from Chroma ({error}).") from None


def _is_uninstalled(app: App, installation: int, repository: int) -> bool:
    try:
        app.grant(installation, repository)
    except NotInstalledError:
        return True
    return False


@dataclass
class Handler:
    """One try at one job in a repository."""

    services: Services
    id: str
    job: jobs.RepositoryJob
    failures: int
    owns_job: Callable[[], bool]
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
                    self._queue_review(jobs.Review(repository=job.repository, number=pull.number, cause="request"))
                return Result("done") if pulls else Result("skipped", "no open pull request has that head")
            case jobs.Command():
                return self._command(job)
            case jobs.Push():
                return self._push(job)
            case jobs.MergeGroup():
                return _job_result(self._in_child(messages.GroupTask(job.base, job.head, job.number), job.head))

    def report_failure(self, error: ReviewbotError) -> None:
        """Say on the pull request why the job failed."""
        job = self.job
        why = f"{prose(logs.redact(error.cause), 1_000)}\n\nWhat to do: {prose(_remedy(error), 1_000)}"
        why += f"\n\nThe operator can find this in the server's log as {code(delivery_of(self.id))}."
        check = Check("failure", "The review could not be made", f"No review was made. {why}")
        if isinstance(job, jobs.Review):
            pull = self._pull(job.number)
            publish_check(self._client, pull.repository, pull.head.sha, check, pull.number)
            if not isinstance(error, HostError):
                tip = _ANY_TIP if isinstance(error, ConfigError) else ""
                self.services.records.set_last_review(job.repository.id, job.number, LastReview.of(pull, "", tip))
        elif isinstance(job, jobs.MergeGroup):
            publish_check(self._client, self._repository, job.head, check)
        elif isinstance(job, jobs.Command) and self._may_command(job):
            self._reply(job, f"That could not be answered. {why}")

    def _review(self, job: jobs.Review) -> Result:
        records, pull = self.services.records, self._pull(job.number)
        if pull.state != "open" and job.cause != "request":
            records.set_last_review(job.repository.id, job.number, None)
            self._update_collisions(job, [])
            return Result("skipped", "the pull request is closed")
        may_wait = self.failures + 1 < self.services.settings.options.max_attempts
        if may_wait and pull.is_older_than_event(job.updated_at, job.replaces):
            raise TransientError("GitHub's API does not show the event yet.")
        last = records.last_review(job.repository.id, job.number)
        if last and last.matches(pull) and not self._needs_review(job, pull, last):
            return Result("unchanged")
        records.set_last_review(job.repository.id, job.number, IN_PROGRESS)
        asked = job.cause == "request"
        # Anyone can open a pull request from a fork, and must not spend the operator's key by that.
        task = messages.ReviewTask(pull, request_id=delivery_of(self.id) if asked else "")
        result = self._review_in_child(task, is_trusted=asked or not pull.is_from_fork)
        if result.stale:
            self.services.queue.add(next_try(self.id), job)
            return Result("retried", "the pull request changed during the review")
        records.set_last_review(job.repository.id, job.number, LastReview.of(pull, result.skip_label, result.base_tip))
        self._update_collisions(job, result.colliding)
        return _job_result(result)

    def _review_in_child(self, task: messages.ReviewTask, *, is_trusted: bool) -> messages.TaskResult:
        services, head = self.services, task.pull.head.sha
        result = self._in_child(task, head, is_trusted=is_trusted)
        if not (most := result.wanted_siblings):
            return result
        with siblings_of(self.job.repository, most, services.app, services.records, services.mirrors) as task.siblings:
            return self._in_child(task, head, is_trusted=is_trusted)

    def _update_collisions(self, job: jobs.Review, colliding: list[int]) -> None:
        """Record whom this review names, and review again those that name it or now should.

        Such a further review starts no more, so two pull requests cannot keep each other going.
        """
        records, repository = self.services.records, job.repository.id
        records.set_collisions(repository, job.number, colliding)
        if job.cause != "retry":
            for number in sorted({*colliding, *records.pulls_naming(repository, job.number)}):
                if records.last_review(repository, number):
                    self._queue_review(jobs.Review(repository=job.repository, number=number, cause="retry"))

    def _needs_review(self, job: jobs.Review, pull: PullRequest, last: LastReview) -> bool:
        """Return whether to review a pull request that has not itself changed."""
        if job.cause == "base":
            commits = commits_of(self._client, pull)
            return commits is None or commits.base_tip != last.base_tip
        return job.cause != "event"

    def _command(self, job: jobs.Command) -> Result:
        if not self._may_command(job):
            return Result("skipped", "the comment's author may not write to the repository")
        verb, argument = [*job.text.split(maxsplit=1), "", ""][:2]
        if verb.lower().rstrip(".!,") == "review":
            self._queue_review(jobs.Review(repository=job.repository, number=job.number, cause="request"))
            replies.acknowledge(self._client, self._repository, job.comment.id, inline=job.comment.thread is not None)
        elif verb.lower() == "callers" and (symbol := argument.strip("`'\" ")):
            pull = self._pull(job.number)
            self._reply(job, self._in_child(messages.CallersTask(pull, symbol), pull.head.sha).reply)
        else:
            self._reply(job, _USAGE)
        return Result("done")

    def _may_command(self, job: jobs.Command) -> bool:
        return replies.may_write(self._client, self._repository, job.comment.author)

    def _reply(self, job: jobs.Command, text: str) -> None:
        replies.reply(self._client, self._repository, job.number, job.comment.id, job.comment.thread, text)

    def _push(self, job: jobs.Push) -> Result:
        records = self.services.records
        pulls = open_pulls(self._client, self._repository, **({} if job.is_default else {"base": job.branch}))
        candidates, last_reviews = [], {}
        for pull in pulls:
            last = records.last_review(job.repository.id, pull.number) if pull.base.ref == job.branch else None
            if last == IN_PROGRESS:
                self._queue_review(jobs.Review(repository=job.repository, number=pull.number, cause="base"))
            elif last and last.base_tip and last.matches(pull):
                candidates.append(messages.Candidate(pull.number, pull.head.sha, last.base_tip))
                last_reviews[pull.number] = last
        if not (candidates or job.is_default):
            return Result("skipped", "no reviewed pull request has this base")
        numbers = [pull.number for pull in pulls] if job.is_default else None
        result = self._in_child(messages.PushTask(job.branch, candidates, numbers), job.commit)
        for number, last in last_reviews.items() if result.base_tip else ():
            if number in result.touched:
                self._queue_review(jobs.Review(repository=job.repository, number=number, cause="base"))
            else:
                records.advance(job.repository.id, number, last, result.base_tip)
        return _job_result(result)

    def _queue_review(self, review: jobs.Review) -> None:
        self.services.queue.add(follow_up_id(self.id, review.number), review)

    def _in_child(self, task: messages.Task, commit: str, *, is_trusted: bool = True) -> messages.TaskResult:
        settings, mirrors, installed = self.services.settings, self.services.mirrors, self.job.repository
        self.services.records.add_repository(installed)
        try:
            with mirrors.use(installed.id) as folder:
                request = messages.TaskRequest(
                    task,
                    settings.host,
                    self._connect()[0].token,
                    self._repository,
                    installed.id,
                    str(folder),
                    commit,
                    may_ask_claude=is_trusted and settings.options.may_ask_claude(self._repository),
                    chroma_url=settings.options.chroma_url,
                )
                result = run_in_child(request, settings.options, self.owns_job)
        finally:
            metrics.disk_bytes.set(mirrors.trim())
        if result.fault:
            # A killed git leaves lock files behind. The next try starts from nothing.
            if result.fault.kind == "git":
                mirrors.remove(installed.id)
            raise _error(result.fault)
        for notice in result.notices:
            logs.warning(notice)
        metrics.vectors.labels("reused").inc(result.vectors_reused)
        metrics.vectors.labels("embedded").inc(result.vectors_embedded)
        return result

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
            installed, settings = self.job.repository, self.services.settings
            seconds = settings.options.job_seconds + _TOKEN_MARGIN_SECONDS
            grant = self.services.app.grant(installed.installation, installed.id, installed.name, seconds=seconds)
            logs.add_secrets(grant.token, basic_credentials(grant.token), seconds=2 * 3_600)
            self._access = grant, Client(settings.host, grant.token, max_wait=0)
        return self._access


def _job_result(result: messages.TaskResult) -> Result:
    return Result("skipped" if result.skipped else "done", result.summary)


def _remedy(error: ReviewbotError) -> str:
    """Return a remedy that the pull request's author can follow. The usual ones need a token or a clone."""
    if isinstance(error, TransientError | GitError):
        return "Press Re-run, or comment `/reviewbot review`."
    if isinstance(error, HostError) and error.status in (401, 403, 404):
        return "Check that the App's installation has accepted all its permissions, then press Re-run."
    return error.remedy


def _error(fault: messages.TaskError) -> ReviewbotError:
    match fault.kind:
        case "transient":
            return TransientError(fault.cause, fault.retry_after)
        case "host":
            return HostError(fault.cause, fault.remedy, fault.status)
        case "bug":
            logs.warning("The review met a bug.", traceback=fault.cause)
            return CrashError("The review met a bug in reviewbot.")
    return {"git": GitError, "config": ConfigError}.get(fault.kind, ReviewbotError)(fault.cause, fault.remedy)
