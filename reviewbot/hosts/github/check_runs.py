"""Publish a check as a check run."""

import hashlib
import re
from dataclasses import replace
from typing import Any

import msgspec
from msgspec import Struct

from reviewbot.hosts.checks import Check
from reviewbot.hosts.github.client import Client
from reviewbot.render import markdown

NAME = "reviewbot"
_ANNOTATIONS_A_REQUEST = 50
_EXTERNAL_ID = re.compile(r"reviewbot:v1:(?P<pull>\d+):[0-9a-f]+")


class _Output(Struct):
    annotations_count: int = 0


class _Run(Struct):
    id: int
    status: str
    output: _Output
    external_id: str | None = None


def publish_check(
    client: Client, repository: str, head: str, check: Check, pull_number: int | None = None, request_id: str = ""
) -> None:
    """Make `check` the commit's newest check run of ours, unless it is already.

    A new `request_id` gets a new run even for the same verdict: after "Re-run", GitHub waits for one.
    """
    content = replace(check, summary=markdown.without_run_notes(check.summary))
    digest = hashlib.sha256(f"{content!r}{request_id}".encode()).hexdigest()[:20]
    external_id = f"reviewbot:v1:{pull_number or 0}:{digest}"
    client.retry(lambda: _attempt(client, repository, head, check, external_id))


def has_check(client: Client, repository: str, head: str) -> bool:
    return _newest_run(client, repository, head) is not None


def pull_number_of(external_id: str | None) -> int | None:
    """Return the pull request of a check run of ours. GitHub's own event names none for a fork."""
    match = _EXTERNAL_ID.fullmatch(external_id or "")
    return int(match["pull"]) or None if match else None


def _attempt(client: Client, repository: str, head: str, check: Check, external_id: str) -> None:
    run = _newest_run(client, repository, head)
    # Annotations can only be appended, so another verdict on the same commit needs a new run.
    if run is None or (run.external_id, run.status) != (external_id, "completed"):
        # It is created completed, since an Action's token may be refused a later change of its status.
        verdict = {"status": "completed", "conclusion": check.conclusion}
        identity = {"name": NAME, "head_sha": head, "external_id": external_id}
        created = client.write("POST", f"/repos/{repository}/check-runs", identity | verdict | _batch(check, 0))
        run_id, sent = msgspec.convert(created["id"], int), _ANNOTATIONS_A_REQUEST
    else:
        run_id, sent = run.id, run.output.annotations_count
    for start in range(sent, len(check.annotations), _ANNOTATIONS_A_REQUEST):
        client.write("PATCH", f"/repos/{repository}/check-runs/{run_id}", _batch(check, start))


def _newest_run(client: Client, repository: str, head: str) -> _Run | None:
    path = f"/repos/{repository}/commits/{head}/check-runs"
    runs = client.pages(path, _Run, key="check_runs", check_name=NAME, filter="all")
    own = [run for run in runs if _EXTERNAL_ID.fullmatch(run.external_id or "")]
    return max(own, key=lambda run: run.id, default=None)


def _batch(check: Check, start: int) -> dict[str, Any]:
    """Return the request body that sends the annotations from `start` on."""
    end = start + _ANNOTATIONS_A_REQUEST
    annotations = [
        {
            "path": annotation.path,
            "start_line": annotation.line,
            "end_line": annotation.line,
            "annotation_level": "failure" if check.conclusion == "failure" else "warning",
            "title": annotation.title,
            "message": annotation.message,
            **dict(zip(("start_column", "end_column"), annotation.columns or (), strict=False)),
        }
        for annotation in check.annotations[start:end]
    ]
    return {"output": {"title": check.title, "summary": check.summary, "annotations": annotations}}
