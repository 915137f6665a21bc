"""Real processes that share a cache, are killed, or run out of disk. The next review is right."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time

import pytest

from reviewbot.config import Settings
from tests.support.repos import REVIEWBOT

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="these use signals, terminals and resource limits")
CALLERS = 30
REVIEW = [*REVIEWBOT, "local", "--format", "json"]


@pytest.fixture
def change(repo):
    callers = {f"job{number}.py": f"from pay import charge\ncharge({number})\n" for number in range(CALLERS)}
    repo.commit(callers | {"pay.py": "def charge(card): ...\n"})
    repo.write({"pay.py": "def charge(card, currency): ...\n"})
    return repo


@pytest.fixture
def indexing(change):
    """`reviewbot index` on a terminal and in a process group of its own, once its progress bar shows."""
    import pty

    change.write({f"filler/{number}.py": f"f{number}(g(1))\n" * 1000 for number in range(1000)})
    screen, terminal = pty.openpty()
    options = {"stderr": terminal, "start_new_session": True, "env": os.environ | {"TERM": "xterm"}}
    # A shell's background job ignores Ctrl-C, and so would its children.
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen([*REVIEWBOT, "index"], cwd=change.path, **options) as process:
        os.close(terminal)
        assert b"Parsing [" in os.read(screen, 1000)
        change.git("clean", "--force", "--quiet", "filler")
        yield process
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    os.close(screen)


def notices_of_a_right_review(output):
    review = json.loads(output)
    assert ([finding["verdict"] for finding in review["findings"]], review["gaps"]) == (["breaks"] * CALLERS, [])
    return [notice for notice in review["notices"] if "cache" in notice]


def survivors(group):
    """An orphan that has ended stays listed until something reaps it, which in a container nothing may."""
    rows = subprocess.check_output(["ps", "-A", "-o", "pgid=", "-o", "stat="], text=True).splitlines()
    return [row for row in rows if int(row.split()[0]) == group and not row.split()[1].startswith("Z")]


def test_eight_reviews_at_once_share_an_empty_cache(change):
    runs = [subprocess.Popen(REVIEW, cwd=change.path, stdout=subprocess.PIPE) for _ in range(8)]
    assert [notices_of_a_right_review(run.communicate()[0]) for run in runs] == [[]] * 8
    assert len(os.listdir(Settings().cache_folder)) == 1


@pytest.mark.parametrize("send", [os.killpg, os.kill], ids=["to the group, as Ctrl-C", "to the parent alone"])
def test_interrupt_leaves_no_child(change, indexing, send):
    send(indexing.pid, signal.SIGINT)
    assert indexing.wait(60) == 130
    assert survivors(indexing.pid) == []
    assert notices_of_a_right_review(subprocess.check_output(REVIEW, cwd=change.path)) == []


def test_children_end_by_themselves_after_kill_9(change, indexing):
    assert len(survivors(indexing.pid)) > 1
    indexing.kill()
    indexing.wait()
    deadline = time.monotonic() + 60
    while survivors(indexing.pid):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    assert notices_of_a_right_review(subprocess.check_output(REVIEW, cwd=change.path)) == []


@pytest.mark.parametrize("room", [0, 40_000])
def test_disk_with_no_room_costs_only_time(change, room, tmp_path):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    # Python would leave its bytecode cut short under the limit, so a first run writes that.
    subprocess.check_output(REVIEW, cwd=change.path, env=os.environ | {"REVIEWBOT_CACHE_DIR": str(tmp_path / "other")})
    output = subprocess.check_output(REVIEW, cwd=change.path, preexec_fn=limit, stderr=subprocess.PIPE)
    (notice,) = notices_of_a_right_review(output)
    assert "cannot be used" in notice
    assert notices_of_a_right_review(subprocess.check_output(REVIEW, cwd=change.path)) == []
