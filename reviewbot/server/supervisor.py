"""Run one task in a child process, within the limits of time, memory and disk."""

import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec
import psutil

from reviewbot.errors import ReviewbotError
from reviewbot.git.command import stop
from reviewbot.server.messages import TaskRequest, TaskResult
from reviewbot.server.mirrors import size_of
from reviewbot.server.settings import SECRET_VARIABLES, Options

_TICK_SECONDS = 0.25
_DISK_SECONDS = 5
_MEGABYTE = 1_000_000


class LimitError(ReviewbotError):
    def __init__(self, needed: str, variable: str) -> None:
        super().__init__(
            f"The review needs more than {needed}, which is this server's limit.",
            f"Leave large folders out with `exclude` in `.reviewbot.toml`, or ask the operator to raise `{variable}`.",
        )


class CrashError(ReviewbotError):
    """The child ended without a result, or met a bug. The operator's log has the details."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause, "Ask the server's operator to look at its log, and to report this as a bug.")


class JobReleasedError(Exception):
    """The worker is stopping, or may have been taken for dead, so the job must go back to the queue."""


def run_in_child(request: TaskRequest, options: Options, owns_job: Callable[[], bool]) -> TaskResult:
    if not owns_job():
        raise JobReleasedError
    # With SQLite no other worker could take the job over, so the child keeps waiting for a slow worker.
    silence = options.worker_timeout_seconds / 3 if options.database_url else 0
    child = subprocess.Popen(
        [sys.executable, "-P", "-m", "reviewbot.server.child", str(silence)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=_environment(request),
        # Not a new session: Linux may share the cores equally among sessions, whatever the child's niceness.
        process_group=0,
    )
    try:
        output = _wait_for_output(child, request, options, owns_job)
    finally:
        with suppress(OSError):
            os.killpg(child.pid, signal.SIGKILL)
        stop(child)
    with suppress(ValueError):
        return msgspec.json.decode(output, type=TaskResult)
    if not owns_job():
        raise JobReleasedError
    ending = f"signal {-child.returncode}" if child.returncode < 0 else f"status {child.returncode}"
    raise CrashError(f"The review's process ended with {ending}.")


def _wait_for_output(
    child: "subprocess.Popen[bytes]", request: TaskRequest, options: Options, owns_job: Callable[[], bool]
) -> bytes:
    assert child.stdin and child.stdout
    output, started = b"", time.monotonic()
    measured = started
    with suppress(BrokenPipeError):
        child.stdin.write(msgspec.json.encode(request) + b"\n")
        child.stdin.flush()
    poll = select.poll()
    poll.register(child.stdout, select.POLLIN)
    while True:
        if poll.poll(_TICK_SECONDS * 1000):
            if not (more := os.read(child.stdout.fileno(), 1 << 16)):
                return output
            output += more
            continue
        if not owns_job():
            raise JobReleasedError
        with suppress(BrokenPipeError):
            os.write(child.stdin.fileno(), b".")
        if time.monotonic() - started > options.job_seconds:
            raise LimitError(f"{options.job_seconds:,} s", "REVIEWBOT_JOB_SECONDS")
        if _memory(child.pid) > options.job_memory_mb * _MEGABYTE:
            raise LimitError(f"{options.job_memory_mb:,} MB of memory", "REVIEWBOT_JOB_MEMORY_MB")
        if time.monotonic() - measured > _DISK_SECONDS:
            measured = time.monotonic()
            if size_of(Path(request.folder)) > options.disk_max_mb * _MEGABYTE:
                raise LimitError(f"{options.disk_max_mb:,} MB of disk", "REVIEWBOT_DISK_MAX_MB")


def _memory(pid: int) -> int:
    """Return the bytes that the child, its parsers and git use. Mapped files, such as git's packs, do not count."""
    total = 0
    with suppress(psutil.Error):
        child = psutil.Process(pid)
        for process in (child, *child.children(recursive=True)):
            with suppress(psutil.Error):
                used = process.memory_info()
                total += used.rss - getattr(used, "shared", 0)
    return total


def _environment(request: TaskRequest) -> dict[str, str]:
    withheld = (*SECRET_VARIABLES, "GITHUB_TOKEN", "GH_TOKEN", *(() if request.may_ask_claude else ("ANTHROPIC_",)))
    return {name: value for name, value in os.environ.items() if not name.startswith(withheld)}
