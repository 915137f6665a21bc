"""Starts child processes that run one of our modules. Each talks through pipes, and ends when they close."""

import os
import subprocess
import sys
from pathlib import Path

from reviewbot.config import Settings
from reviewbot.errors import ReviewbotError

_MOST_WORKERS = 8
_PREAMBLE = "import sys; sys.path[:] = sys.argv[1:]; "


def worker_count(settings: Settings) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return settings.workers or min(cores, _MOST_WORKERS)


def start_child(program: str) -> subprocess.Popen[bytes]:
    """Start a child with our import path, less the current folder, which may hold the code under review."""
    home = os.fspath(Path(__file__).parents[2])
    places = [place for place in sys.path if os.path.isabs(place) and not _is_current_folder(place)]
    command = [sys.executable, "-I", "-S", "-c", _PREAMBLE + program, *(places if home in places else [home, *places])]
    try:
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    except OSError as error:
        raise ReviewbotError(
            f"A worker process cannot be started: {error.strerror}.", "Free some memory, or set REVIEWBOT_WORKERS=1."
        ) from None


def _is_current_folder(place: str) -> bool:
    try:
        return os.path.samefile(place, os.curdir)
    except OSError:
        return False
