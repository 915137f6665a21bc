"""Take jobs from the queue, show that this process lives, and pass on the jobs of those that do not."""

import math
import os
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

import msgspec
from dbos import DBOS, DBOSPortableJSONSerializer
from dbos import error as dbos_error

from reviewbot.server import jobs, logs, metrics, queue
from reviewbot.server.attempts import attempt
from reviewbot.server.chores import Chore
from reviewbot.server.database import Database, explained
from reviewbot.server.handlers import Services

_POLL_SECONDS = 0.5
_SECONDS_TO_RECORD = 0.03
"""About how long DBOS takes to note that a job has ended. Only then has the worker room for the next."""
_SECONDS_TO_LET_GO = 10
_TIDY_SECONDS = 60


class Worker:
    def __init__(self, services: Services, database: Database, stopping: threading.Event) -> None:
        self._services, self._database = services, database
        self._options = services.settings.options
        # DBOS itself resumes the jobs that a process of the same name left behind. With SQLite there is only one.
        self.id = f"{socket.gethostname()}-{os.getpid()}-{os.urandom(3).hex()}" if database.is_shared else "local"
        self._recalled = threading.Event()
        self._stopped = threading.Event()
        self._sure_until = 0.0
        self._lapses = 0
        beat_seconds = self._options.worker_timeout_seconds / 6
        self._chores = [
            Chore("show that this worker lives", self._beat, [beat_seconds], self._stopped),
            Chore("look for dead workers", self._adopt, [beat_seconds], stopping),
            Chore("tidy up", self._tidy, [_TIDY_SECONDS], stopping),
        ]

    def start(self) -> None:
        self._register_workflow()
        with explained():
            self._beat()
            DBOS(
                config={
                    "name": queue.APPLICATION,
                    "system_database_url": self._database.url,
                    "sys_db_pool_size": self._options.concurrency + 4,
                    "application_version": queue.VERSION,
                    "executor_id": self.id,
                    "serializer": DBOSPortableJSONSerializer(),
                    "run_migrations": False,
                    "enable_otlp": False,
                    "log_level": "WARNING",
                }
            )
            DBOS.launch()
            DBOS.register_queue(
                queue.QUEUE,
                worker_concurrency=self._options.concurrency,
                partition_concurrency=1,
                polling_interval_sec=_POLL_SECONDS,
                on_conflict="always_update",
            )
        for chore in self._chores:
            chore.start()

    def wake(self) -> None:
        """Look at the queue now, rather than at the next poll."""
        with suppress(dbos_error.DBOSException):
            DBOS.wake_queue(queue.QUEUE)

    def drain(self) -> None:
        """Start no more jobs. Those that do not end in time go back to the queue."""
        deadline = threading.Timer(self._options.drain_seconds, self._recalled.set)
        deadline.daemon = True
        deadline.start()
        DBOS.destroy(workflow_completion_timeout_sec=self._options.drain_seconds + _SECONDS_TO_LET_GO)
        self._recalled.set()
        self._stopped.set()
        with suppress(Exception):
            self._services.ledger.drop_workers([self.id])

    def _register_workflow(self) -> None:
        @DBOS.step(name="attempt")
        def step(stored: dict[str, Any], failures: int) -> Any:
            job: jobs.Job = msgspec.convert(stored, jobs.Job)
            return msgspec.to_builtins(attempt(self._services, DBOS.workflow_id or "", job, failures, self._claim()))

        @DBOS.workflow(name=queue.WORKFLOW)
        def workflow(stored: dict[str, Any], failures: int) -> Any:
            result = step(stored, failures)
            threading.Timer(_SECONDS_TO_RECORD, self.wake).start()
            return result

    def _claim(self) -> Callable[[], bool]:
        """Tells whether a job that starts now is still this worker's alone."""
        lapses = self._lapses
        return lambda: not self._recalled.is_set() and lapses == self._lapses and time.monotonic() < self._sure_until

    def _beat(self) -> None:
        """Others wait a whole timeout. This worker gives up at half, and its children a third later by themselves."""
        began, timeout = time.monotonic(), self._options.worker_timeout_seconds
        self._services.ledger.beat(self.id, timeout)
        self._lapses += time.monotonic() >= self._sure_until
        self._sure_until = began + timeout / 2 if self._database.is_shared else math.inf

    def _adopt(self) -> None:
        # A worker beats before it takes a job, so the jobs are read first.
        busy = self._services.queue.busy_workers()
        if dead := sorted(busy - self._services.ledger.live_workers() - {self.id}):
            adopted = [handle.workflow_id for handle in DBOS.recover_workflows(dead)]
            logs.warning("The jobs of dead workers are back in the queue.", workers=dead, jobs=adopted)

    def _tidy(self) -> None:
        services = self._services
        services.mirrors.keep_only(services.ledger.repositories)
        metrics.disk_bytes.set(services.mirrors.trim())
        services.queue.remove_finished(timedelta(days=self._options.keep_jobs_days))
        services.ledger.drop_workers()
