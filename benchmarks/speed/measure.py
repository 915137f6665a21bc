"""Measures a command's time and memory, with every process that it starts."""

import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from statistics import median
from typing import NamedTuple

import psutil

_SAMPLE_SECONDS = 0.05
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    cpu: float
    """Seconds, user and system."""
    wall: float
    memory: float
    """MB resident at the peak, summed over the processes alive at that moment."""
    cache: float = 0.0
    """MB left on disk."""

    def then(self, later):
        return Cost(self.cpu + later.cpu, self.wall + later.wall, max(self.memory, later.memory), later.cache)


def medians(costs):
    return Cost(*map(median, zip(*costs, strict=True)))


def measure(command, folder, *, env=None, statuses=(0,), read_output=True):
    """Run a command, and return its cost and its output."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=errors)
        with _MemorySampler(process.pid) as memory:
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in statuses:
            errors.seek(0)
            sys.exit(f"{command} ended with status {process.returncode}:\n{errors.read().decode(errors='replace')}")
        output.seek(0)
        # A child inherits its parent's peak, so its figure is its own only if it is higher.
        is_own = usage.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        peak = max(memory.peak, usage.ru_maxrss * _RSS_UNIT * is_own)
        return Cost(usage.ru_utime + usage.ru_stime, wall, peak / 1e6), output.read() if read_output else b""


def megabytes(folder):
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6


class _MemorySampler(threading.Thread):
    """Samples the summed memory of a process tree. The kernel reports only the largest single process."""

    def __init__(self, pid):
        super().__init__(daemon=True)
        self.peak = 0
        self._pid = pid
        self._ended = threading.Event()

    def run(self):
        while not self._ended.wait(_SAMPLE_SECONDS):
            with suppress(psutil.Error):
                root = psutil.Process(self._pid)
                family = [
                    (process.ppid(), process.pid, process.memory_info())
                    for process in (root, *root.children(recursive=True))
                ]
                # Until a new child runs its own program, it shows its parent's memory.
                sizes = {pid: memory.vms for _, pid, memory in family}
                self.peak = max(self.peak, sum(own.rss for parent, _, own in family if own.vms != sizes.get(parent)))

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self._ended.set()
        self.join()
