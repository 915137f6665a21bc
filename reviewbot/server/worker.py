"""Run jobs from the queue, send heartbeats, and queue the jobs of dead workers again."""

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
from reviewbot.server.database import Database, store_errors
from reviewbot.server.handlers import Services
from reviewbot.server.periodic import PeriodicTask

_POLL_SECONDS = 0.5
_SECONDS_TO_RECORD = 0.03
"""About how long DBOS takes to record that a job has ended. Only then has the worker room for the next."""
_SECONDS_TO_RELEASE = 10
_CLEAN_UP_SECONDS = 60


class Worker:
    def __init__(self, services: Services, database: Database, stopping: threading.Event) -> None:
        self._services, self._database = services, database
        self._options = services.settings.options
        # DBOS itself resumes the jobs that a process of the same name left behind. With SQLite there is only one.
        self.id = f"{socket.gethostname()}-{os.getpid()}-{os.urandom(3).hex()}" if database.is_shared else "local"
        self._released = threading.Event()
        self._stopped = threading.Event()
        self._lease_until = 0.0
        self._expired_leases = 0
        heartbeat_seconds = self._options.worker_timeout_seconds / 6
        self._periodic_tasks = [
            PeriodicTask("send a heartbeat", self._heartbeat, [heartbeat_seconds], self._stopped),
            PeriodicTask("look for dead workers", self._recover_jobs_of_dead_workers, [heartbeat_seconds], stopping),
            PeriodicTask("clean up", self._clean_up, [_CLEAN_UP_SECONDS], stopping),
        ]

    def start(self) -> None:
        self._register_workflow()
        with store_errors():
            self._heartbeat()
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
        for task in self._periodic_tasks:
            task.start()

    def wake(self) -> None:
        """Look at the queue now, rather than at the next poll."""
        with suppress(dbos_error.DBOSException):
            DBOS.wake_queue(queue.QUEUE)

    def drain(self) -> None:
        """Start no more jobs. Those that do not end in time go back to the queue."""
        deadline = threading.Timer(self._options.drain_seconds, self._released.set)
        deadline.daemon = True
        deadline.start()
        DBOS.destroy(workflow_completion_timeout_sec=self._options.drain_seconds + _SECONDS_TO_RELEASE)
        self._released.set()
        self._stopped.set()
        with suppress(Exception):
            self._services.records.drop_workers([self.id])

    def _register_workflow(self) -> None:
        @DBOS.step(name="attempt")
        def step(stored: dict[str, Any], failures: int) -> Any:
            job: jobs.Job = msgspec.convert(stored, jobs.Job)
            return msgspec.to_builtins(
                attempt(self._services, DBOS.workflow_id or "", job, failures, self._ownership_check())
            )

        @DBOS.workflow(name=queue.WORKFLOW)
        def workflow(stored: dict[str, Any], failures: int) -> Any:
            result = step(stored, failures)
            threading.Timer(_SECONDS_TO_RECORD, self.wake).start()
            return result

    def _ownership_check(self) -> Callable[[], bool]:
        """Return a function that tells whether a job that starts now is still this worker's alone."""
        expired_leases = self._expired_leases
        return lambda: (
            not self._released.is_set()
            and expired_leases == self._expired_leases
            and time.monotonic() < self._lease_until
        )

    def _heartbeat(self) -> None:
        """Renew the lease. Others wait a whole timeout; this worker stops at half, and its children a third later."""
        began, timeout = time.monotonic(), self._options.worker_timeout_seconds
        self._services.records.heartbeat(self.id, timeout)
        self._expired_leases += time.monotonic() >= self._lease_until
        self._lease_until = began + timeout / 2 if self._database.is_shared else math.inf

    def _recover_jobs_of_dead_workers(self) -> None:
        # A worker sends a heartbeat before it takes a job, so the jobs are read first.
        busy = self._services.queue.busy_workers()
        if dead := sorted(busy - self._services.records.live_workers() - {self.id}):
            recovered = [handle.workflow_id for handle in DBOS.recover_workflows(dead)]
            logs.warning("The jobs of dead workers are back in the queue.", workers=dead, jobs=recovered)

    def _clean_up(self) -> None:
        services = self._services
        services.mirrors.keep_only(services.records.repositories)
        metrics.disk_bytes.set(services.mirrors.trim())
        services.queue.remove_finished(timedelta(days=self._options.keep_jobs_days))
        services.records.drop_workers()
