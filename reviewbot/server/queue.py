"""Jobs as DBOS workflows: adding, finding and removing them. `worker` runs them.

A job's ID is its delivery's. What it leads to adds `:NUMBER`, and each further try of the same job adds `~COUNT`. DBOS
runs an ID once, so a duplicate delivery, or a job that is repeated after a crash, adds nothing twice.
"""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, Final

import msgspec
from dbos import DBOSClient, DBOSPortableJSONSerializer, EnqueueOptions, WorkflowStatus
from dbos import error as dbos_error

from reviewbot.server import jobs
from reviewbot.server.database import Database

APPLICATION: Final = "reviewbot"
QUEUE: Final = "jobs"
WORKFLOW: Final = "job"
VERSION: Final = f"format-{jobs.FORMAT_VERSION}"
"""DBOS's application version. It outlasts releases, so that a new one finishes the jobs of the old."""
UNFINISHED: Final = {"ENQUEUED": "waiting", "DELAYED": "delayed", "PENDING": "running"}
_FINISHED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]
_BATCH = 500


@dataclass(frozen=True)
class Entry:
    id: str
    job: jobs.Job
    state: str
    """One of `UNFINISHED`'s values, or the outcome."""
    detail: str
    created: datetime

    @property
    def is_finished(self) -> bool:
        return self.state not in UNFINISHED.values()


class Queue:
    def __init__(self, database: Database, jobs_per_repository: int = 1, *, wait_for_database: bool = False) -> None:
        """With `wait_for_database`, a lost connection is retried instead of raised."""
        self.on_added: Callable[[], None] = lambda: None
        self._jobs_per_repository = jobs_per_repository
        self._client = DBOSClient(
            system_database_engine=database.engine,
            serializer=DBOSPortableJSONSerializer(),
            application_name=APPLICATION,
            retry_connection_errors=wait_for_database,
        )

    def add(self, job_id: str, job: jobs.Job, *, failures: int = 0, delay: float = 0) -> bool:
        """Queue a job. Return False if a job has had this ID before."""
        options: EnqueueOptions = {
            "workflow_name": WORKFLOW,
            "queue_name": QUEUE,
            "workflow_id": job_id,
            "workflow_id_reuse_policy": "reject",
            "app_version": VERSION,
            "queue_partition_key": self._partition(job),
            "priority": 2 if isinstance(job, jobs.Push) or getattr(job, "cause", "") == "base" else 1,
            # It is the one field of our own choosing by which both databases can list jobs.
            "authenticated_user": str(jobs.installation_of(job)),
        }
        if delay:
            options["delay_seconds"] = delay
        try:
            self._client.enqueue(options, msgspec.to_builtins(job), failures)
        except dbos_error.DBOSWorkflowIDInUseError:
            return False
        self.on_added()
        return True

    def deliver(self, delivery: str, job: jobs.Job) -> bool:
        """Queue a delivery's job. Return False for a duplicate. A delivery that has failed for good runs again."""
        if self.add(delivery, job):
            return True
        last = self.last_try(delivery)
        return bool(last and last.state == "failed" and self.retry(last))

    def retry(self, entry: Entry) -> str | None:
        """Queue another try, even of an unchanged pull request. Return its ID, or None if it is queued already."""
        job = entry.job
        if isinstance(job, jobs.Review) and job.cause != "request":
            job = msgspec.structs.replace(job, cause="retry")
        return next_try(entry.id) if self.add(next_try(entry.id), job) else None

    def last_try(self, job_id: str) -> Entry | None:
        found = None
        while entries := self._entries(workflow_ids=[job_id]):
            found, job_id = entries[0], next_try(job_id)
        return found

    def run_now(self, job_id: str) -> None:
        self._client.set_workflow_delay(job_id, delay_seconds=0)

    def newest(self, limit: int | None = None) -> list[Entry]:
        # An older SQLite notes the time in whole seconds.
        entries = self._entries(limit=limit, sort_desc=True)
        return sorted(entries, key=lambda entry: (entry.created, entry.id), reverse=True)

    def failed(self) -> list[Entry]:
        """Return the failed jobs that have not been tried again since."""
        entries = self._entries()
        ids = {entry.id for entry in entries}
        return [entry for entry in entries if entry.state == "failed" and next_try(entry.id) not in ids]

    def of_installation(self, installation: int) -> list[Entry]:
        return self._entries(user=str(installation))

    def known(self, job_ids: list[str]) -> set[str]:
        batches = (job_ids[start : start + _BATCH] for start in range(0, len(job_ids), _BATCH))
        return {status.workflow_id for batch in batches for status in self._statuses(workflow_ids=batch)}

    def unfinished(self) -> list[WorkflowStatus]:
        return self._statuses(status=list(UNFINISHED))

    def busy_workers(self) -> set[str]:
        return {status.executor_id for status in self._statuses(status="PENDING") if status.executor_id}

    def status(self, job_id: str) -> WorkflowStatus | None:
        return next(iter(self._statuses(workflow_ids=[job_id])), None)

    def remove(self, job_ids: Collection[str]) -> None:
        ordered = list(job_ids)
        for start in range(0, len(ordered), _BATCH):
            self._client.delete_workflows(ordered[start : start + _BATCH])

    def remove_finished(self, older_than: timedelta) -> None:
        before = (datetime.now(UTC) - older_than).isoformat()
        while old := self._statuses(status=_FINISHED, end_time=before, limit=_BATCH):
            self.remove([status.workflow_id for status in old])

    def _partition(self, job: jobs.Job) -> str:
        """Return a job's partition. DBOS runs one job of each at a time, and picks the next partition at random."""
        if isinstance(job, jobs.Removal):
            return f"installation-{job.installation}"
        number = job.number if isinstance(job, jobs.Review | jobs.Command) else 0
        return f"{job.repository.id}-{number % self._jobs_per_repository}"

    def _statuses(self, **filters: Any) -> list[WorkflowStatus]:
        return self._client.list_workflows(load_input=False, load_output=False, **filters)

    def _entries(self, **filters: Any) -> list[Entry]:
        return [_entry(status) for status in self._client.list_workflows(name=WORKFLOW, **filters) if status.input]


def next_try(job_id: str) -> str:
    first, _, count = job_id.partition("~")
    return f"{first}~{int(count or 1) + 1}"


def follow_up_id(job_id: str, number: int) -> str:
    """Return the ID for a review that this job queues. It is the same on each of its tries."""
    return f"{job_id.partition('~')[0]}:{number}"


def delivery_of(job_id: str) -> str:
    return re.split("[:~]", job_id)[0]


def due_time(status: WorkflowStatus) -> float:
    return (status.delay_until_epoch_ms or status.created_at or 0) / 1000


def _entry(status: WorkflowStatus) -> Entry:
    assert status.input
    if status.status == "SUCCESS":
        result = msgspec.convert(status.output, jobs.Result)
        state, detail = str(result.outcome), result.detail
    else:
        state = UNFINISHED.get(status.status, "failed")
        detail = f"DBOS ended it as {status.status}." if state == "failed" else ""
    job: jobs.Job = msgspec.convert(status.input["args"][0], jobs.Job)
    return Entry(status.workflow_id, job, state, detail, datetime.fromtimestamp((status.created_at or 0) / 1000, UTC))
