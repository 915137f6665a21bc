"""The process in which a repository's content is read. It reads a task on stdin and writes the result on stdout.

After the task, the worker keeps writing for as long as the job is still its own. When that stops, this process ends
with all that it started, so it never posts beside the worker that takes the job over.
"""

import gc
import os
import select
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path


def main() -> None:
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must not reach the pipe.
    request = sys.stdin.buffer.readline()
    threading.Thread(target=_watch_worker, args=(float(sys.argv[1]) or None,), daemon=True).start()
    # When cores or memory run short, the webhook comes first.
    os.nice(5)
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")
    gc.set_threshold(100_000, 20, 20)

    from reviewbot.server.tasks import run_task

    results.write(run_task(request))
    results.flush()
    os._exit(0)


def _watch_worker(seconds: float | None) -> None:
    while select.select([0], [], [], seconds)[0] and os.read(0, 4096):
        continue
    # The worker made this process the leader of a group of its own.
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    main()
