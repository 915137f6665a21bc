"""`reviewbot worker`."""

from dataclasses import replace
from pathlib import Path

import click

from reviewbot.cli import serve
from reviewbot.errors import ConfigError


@click.command("worker")
@serve.host
@click.option("--port", type=serve.PORT, metavar="N", help="A port for /healthz and /metrics. Default: none.")
@serve.env_file
def command(host: str | None, port: int | None, env_file: Path | None) -> None:
    """Run the jobs that `reviewbot serve` stores in Postgres.

    It needs REVIEWBOT_DATABASE_URL, and the App's ID and key as `serve` does. Start as many as you like, anywhere.
    """
    serve.prepare("worker", env_file)
    from reviewbot.server.settings import load_options, load_server_settings

    options = load_options()
    if not options.database_url:
        raise ConfigError(
            "A worker shares its queue through Postgres, and REVIEWBOT_DATABASE_URL is not set.",
            "Set it here and for `reviewbot serve`. On one machine, `serve` alone does the work.",
        )
    if not options.concurrency:
        raise ConfigError("With REVIEWBOT_CONCURRENCY=0 this worker would run nothing.", "Set that only for `serve`.")
    settings = replace(load_server_settings(receives=False), webhook_secret="")
    from reviewbot.server.service import run

    run(settings, *serve.address(host, port))
