"""Try a job once. If it fails, queue another try or report the failure on the pull request."""

import random
import time
from collections.abc import Callable

from sqlalchemy.exc import SQLAlchemyError

from reviewbot.errors import GitError, ReviewbotError
from reviewbot.hosts.errors import HostError, TransientError
from reviewbot.hosts.github.app import NotInstalledError
from reviewbot.server import handlers, jobs, logs, metrics
from reviewbot.server.handlers import Handler, Services
from reviewbot.server.jobs import Result
from reviewbot.server.queue import delivery_of, due_time, next_try
from reviewbot.server.supervisor import CrashError, JobReleasedError

_TRIES_AFTER_A_CRASH = 3
_MOST_STARTS = 5
"""A job that was running each time its worker died is probably the cause."""
_LONGEST_WAIT_SECONDS = 3_600


def attempt(services: Services, job_id: str, job: jobs.Job, failures: int, owns_job: Callable[[], bool]) -> Result:
    with logs.context(delivery=delivery_of(job_id), job=job_id, kind=job.kind, subject=jobs.subject_of(job)):
        started = time.monotonic()
        result = _Attempt(services, job_id, job, failures, owns_job).result()
        result = Result(result.outcome, logs.redact(result.detail)[:1_000])
        seconds = time.monotonic() - started
        metrics.jobs.labels(job.kind, result.outcome).inc()
        metrics.job_seconds.labels(job.kind).observe(seconds)
        log = logs.warning if result.outcome == "failed" else logs.info
        log("A job ended.", outcome=result.outcome, detail=result.detail, seconds=round(seconds, 3))
        return result


class _Attempt:
    def __init__(
        self, services: Services, job_id: str, job: jobs.Job, failures: int, owns_job: Callable[[], bool]
    ) -> None:
        self._services, self._id, self._job, self._failures = services, job_id, job, failures
        self._options = services.settings.options
        self._handler = None if isinstance(job, jobs.Removal) else Handler(services, job_id, job, failures, owns_job)

    def result(self) -> Result:
        try:
            return self._run()
        except JobReleasedError:
            self._services.queue.add(next_try(self._id), self._job, failures=self._failures, delay=1)
            return Result("retried", "its worker stopped or lost its lease")
        except Exception as error:
            return self._handle_error(_as_reviewbot_error(error))

    def _run(self) -> Result:
        job = self._job
        if status := self._services.queue.status(self._id):
            metrics.wait_seconds.observe(max(0, time.time() - due_time(status)))
            if (status.recovery_attempts or 0) > _MOST_STARTS:
                raise ReviewbotError(
                    f"The server stopped {_MOST_STARTS} times during this job.",
                    "Ask its operator to look at its log, and at how much memory it has.",
                )
        if isinstance(job, jobs.Removal):
            return handlers.remove(self._services, job)
        assert self._handler
        try:
            return self._handler.run()
        except NotInstalledError as error:
            handlers.forget(self._services, job.repository.installation, [job.repository.id])
            return Result("skipped", error.cause)

    def _handle_error(self, error: ReviewbotError) -> Result:
        if isinstance(error, HostError) and error.status:
            self._services.app.drop_grants(jobs.installation_of(self._job))
        if self._may_retry(error):
            return self._retry(error)
        try:
            if self._handler:
                self._handler.report_failure(error)
        except Exception as second:
            if self._may_retry(report_error := _as_reviewbot_error(second)):
                return self._retry(report_error)
            logs.warning("The failure could not be reported on GitHub.", detail=report_error.cause)
        return Result("failed", f"{error.cause} {error.remedy}")

    def _may_retry(self, error: ReviewbotError) -> bool:
        # A 401 is a revoked token, or credentials that the operator has yet to mend.
        is_transient = isinstance(error, TransientError) or (isinstance(error, HostError) and error.status == 401)
        may_be_transient = isinstance(error, CrashError | GitError) or getattr(error, "status", 0) in (403, 404)
        most = self._options.max_attempts
        return self._failures + 1 < (
            most if is_transient else min(most, _TRIES_AFTER_A_CRASH) if may_be_transient else 1
        )

    def _retry(self, error: ReviewbotError) -> Result:
        wait = min(self._options.retry_seconds * 3**self._failures, _LONGEST_WAIT_SECONDS)
        # Jobs that failed together should not all come back together.
        wait = max(wait, getattr(error, "retry_after", None) or 0) * random.uniform(1, 1.2)
        self._services.queue.add(next_try(self._id), self._job, failures=self._failures + 1, delay=wait)
        return Result("retried", f"{error.cause} The next try is in {wait:,.0f} s.")


def _as_reviewbot_error(error: Exception) -> ReviewbotError:
    if isinstance(error, ReviewbotError):
        return error
    if isinstance(error, SQLAlchemyError):
        return TransientError("The job store did not answer.")
    if isinstance(error, OSError):
        return TransientError(f"The server cannot use its disk or start a process: {error.strerror}.")
    logs.exception("The job met a bug.")
    return CrashError("The job met a bug in reviewbot.")
