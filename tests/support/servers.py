"""Real `reviewbot serve` and `reviewbot worker` processes, against the fake GitHub."""

import json
import os
import signal
import subprocess
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

import psutil
import psycopg
import requests
from prometheus_client.parser import text_string_to_metric_families

from reviewbot.hosts.fetch import basic_credentials
from reviewbot.server.database import Database
from reviewbot.server.queue import Queue, delivery_of
from tests.support.fake_github import FakeGitHub
from tests.support.fake_github.app import FakeApp
from tests.support.repos import GIT_ENV, REVIEWBOT
from tests.support.shop import SHOP

PATIENCE = 120
"""Seconds. It is only ever used up by a test that fails."""


def until(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.1)
    return value


class Process:
    def __init__(self, arguments, environment, log):
        self.log = log
        with log.open("wb") as output:
            self.popen = subprocess.Popen(arguments, env=environment, stdout=output, stderr=output)

    def lines(self, **fields):
        """The log's lines that have these fields. Each must be JSON."""
        text = self.log.read_text()
        assert not text or text.startswith("{"), text
        lines = map(json.loads, text.split("\n")[:-1])
        return [line for line in lines if fields.items() <= line.items()]

    def ready(self):
        until(lambda: self.lines(message="Started.") or self.popen.poll() is not None)
        [started] = self.lines(message="Started.")
        self.url = f"http://127.0.0.1:{started.get('port')}"
        return self

    def get(self, path):
        return requests.get(self.url + path, timeout=PATIENCE)

    def metric(self, name, **labels):
        samples = (
            sample for family in text_string_to_metric_families(self.get("/metrics").text) for sample in family.samples
        )
        return sum(
            sample.value for sample in samples if sample.name == name and labels.items() <= sample.labels.items()
        )

    def descendants(self):
        return psutil.Process(self.popen.pid).children(recursive=True)

    def kill(self):
        """kill -9 of this process alone. What it started must then end by itself."""
        descendants = self.descendants() if self.popen.poll() is None else []
        self.popen.kill()
        self.popen.wait()
        until(lambda: not any(map(is_alive, descendants)))

    def terminate(self):
        self.popen.send_signal(signal.SIGTERM)
        return self.popen.wait(PATIENCE)


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Gate:
    """Holds one request at the fake, before or after it takes effect, until it is opened."""

    def __init__(self, github, method, pattern, *, took_effect=False, dropped=False):
        self._reached, self._opened = threading.Event(), threading.Event()

        def act(request, proceed):
            answer = proceed() if took_effect else None
            self._reached.set()
            self._opened.wait(PATIENCE)
            return None if dropped else answer or proceed()

        github.intercept(method, pattern, act)

    def wait(self):
        assert self._reached.wait(PATIENCE), "The request never came."

    def open(self):
        self._opened.set()


class Site:
    """A fake GitHub with the App on it, and the processes that serve it. `settings` are variables less `REVIEWBOT_`."""

    def __init__(self, github, folder, settings):
        self.github, self.folder, self.settings = github, folder, settings
        self.app = FakeApp(github)
        self.processes = []
        self._numbers = count(1)
        self._database = None
        (folder / "key.pem").write_text(self.app.pem)

    def environment(self, **settings):
        usual = {
            "app_id": self.app.id,
            "private_key_file": self.folder / "key.pem",
            "webhook_secret": self.app.secret,
            "data_dir": self.folder / "data",
            "cache_dir": self.folder / "cache",
            "user_config": self.folder / "config.toml",
            "embeddings": "false",
            "retry_seconds": 0,
        }
        ours = {f"REVIEWBOT_{name.upper()}": str(value) for name, value in (usual | self.settings | settings).items()}
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith(("REVIEWBOT_", "GITHUB_"))
        }
        return inherited | GIT_ENV | self.github.environment() | ours

    def start(self, command, *arguments, environment=None, **settings):
        log = self.folder / f"{command}-{len(self.processes)}.log"
        variables = self.environment(**settings) if environment is None else environment
        self.processes.append(Process([*REVIEWBOT, command, *arguments], variables, log))
        return self.processes[-1]

    def serve(self, environment=None, **settings):
        self.server = self.start("serve", "--port", "0", environment=environment, **settings).ready()
        self.app.hook_url = f"{self.server.url}/webhook"
        return self.server

    def repository(self, files=SHOP, *, owner="acme", source=None, **options):
        """A new one, in an installation of its own."""
        repository = self.github.create_repository(f"{owner}/shop{next(self._numbers)}", files, source=source)
        self.app.install(repository, **options)
        return repository

    def gate(self, method, pattern, **options):
        return Gate(self.github, method, pattern, **options)

    def mirror(self, repository, cache="cache"):
        return self.folder / cache / "repositories" / str(repository.id)

    @property
    def queue(self):
        if self._database is None:
            self._database = Database(self.settings.get("database_url", ""), self.folder / "data/server", create=False)
            self._queue = Queue(self._database)
        return self._queue

    def settle(self, *deliveries):
        """Wait until the queue is empty, and give the states of these deliveries' jobs, oldest first."""
        until(lambda: not self.queue.unfinished())
        return [entry.state for entry in self.jobs(*deliveries)]

    def jobs(self, *deliveries):
        guids = {delivery.guid for delivery in deliveries}
        return [entry for entry in reversed(self.queue.newest()) if delivery_of(entry.id) in guids]

    def secrets(self):
        tokens = list(self.github.tokens)
        key = [line for line in self.app.pem.splitlines() if len(line) == 64]
        return [*tokens, *map(basic_credentials, tokens), *self.app.jwts, *key, self.app.secret]

    def leaks(self):
        """The files that hold a secret, among the logs, the job store, the mirrors and the caches."""
        files = [file for pattern in ("*.log", "data/**/*", "cache*/**/*") for file in self.folder.glob(pattern)]
        contents = {file: file.read_bytes() for file in files if file.is_file() and file.name != "app.env"}
        secrets = [secret.encode() for secret in self.secrets()]
        return [file for file, data in contents.items() if any(secret in data for secret in secrets)]

    def close(self):
        for process in self.processes:
            process.kill()
        if self._database:
            self._database.engine.dispose()


@contextmanager
def running_site(folder, *, enterprise=False, **settings):
    """Leaving the block ends the processes, and fails if a secret was written anywhere."""
    with ExitStack() as stack:
        site = Site(stack.enter_context(FakeGitHub(folder, enterprise=enterprise)), Path(folder), settings)
        with ExitStack() as processes:
            processes.callback(site.close)
            yield site
        assert site.leaks() == []


@contextmanager
def scratch_database(server):
    """The address of a new database on the Postgres at `server`. It is dropped afterwards."""
    name = f"reviewbot_test_{os.urandom(6).hex()}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield f"{server.rpartition('/')[0]}/{name}"
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")
