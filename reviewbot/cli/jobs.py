"""`reviewbot jobs`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from reviewbot.cli import console, options, serve
from reviewbot.errors import ReviewbotError
from reviewbot.text import printable

if TYPE_CHECKING:
    from reviewbot.server.queue import Entry, Queue

_STATES = ("waiting", "delayed", "running", "done", "unchanged", "skipped", "retried", "failed")


class _Jobs(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """With no subcommand, it is `list`."""
        is_named = args and (not args[0].startswith("-") or args[0] in ctx.help_option_names)
        return super().parse_args(ctx, args if is_named else ["list", *args])


@click.group("jobs", cls=_Jobs)
def command() -> None:
    """List or retry the server's jobs. Run it with the server's settings; the server may be running or not."""


@command.command("list")
@click.option("--state", type=click.Choice(_STATES, case_sensitive=False), multiple=True, help="Only these.")
@click.option("--repository", metavar="OWNER/NAME", help="Only this repository's.")
@click.option("--limit", type=click.IntRange(1), default=50, metavar="N", help="Default: 50.")
@options.output_format("text", "json")
@serve.env_file
def list_jobs(
    state: tuple[str, ...], repository: str | None, limit: int, output_format: str, env_file: Path | None
) -> None:
    """List jobs, the newest first."""
    with _queue(env_file) as queue:
        entries = [
            entry
            for entry in queue.newest(None if state or repository else limit + 1)
            if entry.state in (state or _STATES)
            and (not repository or _repository(entry).lower() == repository.lower())
        ]
    rows = [_row(entry) for entry in entries[:limit]]
    if output_format == "json":
        report = {"schema": 1, "jobs": rows, "truncated": len(entries) > limit}
        console.write(msgspec.json.format(msgspec.json.encode(report).decode()) + "\n")
        return
    table = [[name.upper() for name in rows[0]]] if rows else []
    table += [[printable(" ".join(cell.split())) for cell in row.values()] for row in rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    console.write("".join("  ".join(map(str.ljust, line, widths)).rstrip() + "\n" for line in table) or "No jobs.\n")
    if len(entries) > limit:
        console.notice("There are older jobs: raise --limit.")


@command.command("retry")
@click.argument("job_ids", metavar="[ID]...", nargs=-1)
@click.option("--failed", is_flag=True, help="Every job that has failed for good.")
@serve.env_file
def retry(job_ids: tuple[str, ...], failed: bool, env_file: Path | None) -> None:
    """Run jobs again, now. A delivery's ID names its job. Nothing is posted twice."""
    if bool(job_ids) == failed:
        raise click.UsageError("Give either the IDs of jobs, or --failed.")
    with _queue(env_file) as queue:
        entries = queue.failed() if failed else [_last_try(queue, job_id) for job_id in job_ids]
        for entry in entries:
            if entry.state == "delayed":
                queue.run_now(entry.id)
                console.write(f"{entry.id} no longer waits for its time.\n")
            elif entry.is_finished and (fresh := queue.retry(entry)):
                console.write(f"{entry.id} will run again as {fresh}.\n")
            else:
                console.write(f"{entry.id} is in the queue already.\n")
    if not entries:
        console.write("No job has failed.\n")


@contextmanager
def _queue(env_file: Path | None) -> Iterator[Queue]:
    serve.prepare("jobs", env_file)
    from reviewbot.server import logs
    from reviewbot.server.database import Database, store_errors
    from reviewbot.server.queue import Queue
    from reviewbot.server.settings import data_folder, load_options

    settings = load_options()
    logs.add_secrets(*settings.secrets)
    database = Database(settings.database_url, data_folder(), create=False)
    try:
        with store_errors():
            yield Queue(database, settings.jobs_per_repository)
    finally:
        database.engine.dispose()


def _last_try(queue: Queue, job_id: str) -> Entry:
    if entry := queue.last_try(job_id.strip()):
        return entry
    raise ReviewbotError(f"There is no job {job_id}.", "`reviewbot jobs` lists those that are kept.")


def _repository(entry: Entry) -> str:
    place = getattr(entry.job, "repository", None)
    return place.name if place else ""


def _row(entry: Entry) -> dict[str, str]:
    from reviewbot.server.jobs import subject_of

    return {
        "id": entry.id,
        "created": entry.created.strftime("%Y-%m-%dT%H:%M:%SZ"),
        "kind": entry.job.kind,
        "subject": subject_of(entry.job),
        "state": entry.state,
        "detail": entry.detail,
    }
