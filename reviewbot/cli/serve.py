"""`reviewbot serve`, and the options that the App's other commands share with it."""

import os
from pathlib import Path

import click

from reviewbot import extras
from reviewbot.errors import ConfigError, ReviewbotError

env_file = click.option(
    "--env-file",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="PATH",
    help="A file of settings, as `reviewbot setup` writes. Default: server/app.env in the data folder.",
)
host = click.option("--host", metavar="ADDRESS", help="The address to listen on. Default: 127.0.0.1.")
PORT = click.IntRange(0, 65535)


@click.command("serve")
@host
@click.option("--port", type=PORT, metavar="N", help="The port to listen on. Default: 8000.")
@env_file
def command(host: str | None, port: int | None, env_file: Path | None) -> None:
    """Run the GitHub App: receive its webhooks, and review.

    It needs REVIEWBOT_APP_ID, REVIEWBOT_PRIVATE_KEY_FILE and REVIEWBOT_WEBHOOK_SECRET, or the file that
    `reviewbot setup` writes. Routes: POST /webhook, GET /healthz, GET /metrics. SIGTERM lets running reviews finish.
    """
    prepare("serve", env_file)
    from reviewbot.server.settings import load_server_settings

    settings = load_server_settings(receives=True)
    if not (settings.options.concurrency or settings.options.database_url):
        raise ConfigError(
            "With REVIEWBOT_CONCURRENCY=0 and no Postgres, nothing would ever run a job.",
            "Raise it, or set REVIEWBOT_DATABASE_URL and start `reviewbot worker`.",
        )
    from reviewbot.server.service import run

    run(settings, *address(host, port, default_port=8000))


def prepare(name: str, env_file: Path | None) -> None:
    require_extra(name)
    from reviewbot.server.settings import load_env_file

    load_env_file(env_file)


def require_extra(name: str) -> None:
    if os.name != "posix":
        raise ReviewbotError(f"`reviewbot {name}` needs Linux or macOS.", "Run it in a container, or under WSL.")
    extras.require(
        f"`reviewbot {name}`", "server", "dbos", "dotenv", "fastapi", "prometheus_client", "psutil", "uvicorn"
    )


def address(host: str | None, port: int | None, default_port: int | None = None) -> tuple[str, int | None]:
    """Return the flags, or else the variables. These have long names since Kubernetes sets REVIEWBOT_PORT."""
    if port is None and (text := os.environ.get("REVIEWBOT_LISTEN_PORT", "").strip()):
        if not (text.isascii() and text.isdecimal() and int(text) <= 65535):
            raise ConfigError("REVIEWBOT_LISTEN_PORT has a bad value.", "Give a whole number from 0 to 65535.")
        port = int(text)
    host = host or os.environ.get("REVIEWBOT_LISTEN_HOST", "").strip() or "127.0.0.1"
    return host, default_port if port is None else port
