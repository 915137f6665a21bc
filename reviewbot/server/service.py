"""One `serve` or `worker` process, from its start to its shutdown."""

import fcntl
import os
import signal
import socket
import threading
from importlib.metadata import version
from pathlib import Path

import uvicorn

from reviewbot.config import load_settings
from reviewbot.errors import ConfigError
from reviewbot.hosts.github.app import App
from reviewbot.server import logs
from reviewbot.server.database import Database, StoreError, store_errors
from reviewbot.server.handlers import Services
from reviewbot.server.mirrors import Mirrors
from reviewbot.server.periodic import PeriodicTask
from reviewbot.server.queue import Queue
from reviewbot.server.records import Records
from reviewbot.server.settings import ServerSettings, data_folder
from reviewbot.server.sweep import Sweeper
from reviewbot.server.web import create_app
from reviewbot.server.worker import Worker

_SWEEP_WAITS = (10, 60, 300)
_MOST_CONNECTIONS = 500


def run(settings: ServerSettings, host: str, port: int | None) -> None:
    """Receive webhooks if there is a secret, and run jobs if there is concurrency, until SIGTERM or SIGINT."""
    options, folder = settings.options, data_folder()
    logs.start()
    logs.add_secrets(settings.webhook_secret, os.environ.get("ANTHROPIC_API_KEY", ""), *options.secrets)
    logs.add_secrets(*(line for line in settings.private_key.splitlines() if "-----" not in line))
    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    listener = None if port is None else _listen(host, port)
    if not options.database_url:
        _lock_folder(folder)
    database = Database(options.database_url, folder)
    app, records = App(settings.host, settings.app_id, settings.private_key), Records(database)
    with store_errors():
        queue, worker_queue = (
            Queue(database, options.jobs_per_repository, wait_for_database=flag) for flag in (False, True)
        )

    worker = None
    if options.concurrency:
        mirrors = Mirrors(load_settings().cache_folder / "repositories", options.disk_max_mb * 1_000_000)
        worker = Worker(Services(settings, app, worker_queue, records, mirrors), database, stopping)
        worker.start()
        queue.on_added = worker.wake
    config = uvicorn.Config(
        create_app(settings, queue, records, stopping),
        log_config=None,
        access_log=False,
        server_header=False,
        lifespan="off",
        ws="none",
        limit_concurrency=_MOST_CONNECTIONS,
        timeout_graceful_shutdown=5,
    )
    web = uvicorn.Server(config)
    # Off the main thread uvicorn leaves signals to us, and so it goes on storing deliveries during the drain.
    web_thread = threading.Thread(target=web.run, args=([listener],), daemon=True)
    if listener:
        web_thread.start()
    if settings.webhook_secret:
        PeriodicTask(
            "sweep up missed deliveries", Sweeper(app, queue, records, options).sweep, _SWEEP_WAITS, stopping
        ).start()
    logs.info(
        "Started.",
        version=version("reviewbot"),
        host=listener and host,
        port=listener and listener.getsockname()[1],
        store="postgres" if database.is_shared else "sqlite",
        worker=worker and worker.id,
    )

    stopping.wait()
    logs.info("Draining.")
    if worker:
        worker.drain()
    web.should_exit = True
    if listener:
        web_thread.join()
    logs.info("Stopped.")


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise ConfigError(
            f"Cannot listen on {host}, port {port}: {reason}.", "Choose another --host or --port."
        ) from None
    # Connections inherit this. Without it, an answer's body waits for the client to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _lock_folder(folder: Path) -> None:
    """Lock the data folder until this process ends."""
    with store_errors():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise StoreError(
                f"Another `reviewbot serve` is using {folder}.",
                "Stop it first. To run several processes, set REVIEWBOT_DATABASE_URL to a Postgres database.",
            ) from None
