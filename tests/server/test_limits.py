"""Time, memory, disk, crashes, fairness, and the operator's Claude key."""

import os
import signal
import threading

import pytest

from reviewbot.server.mirrors import Mirrors
from tests.support.fake_github import Response
from tests.support.fake_github.web import listen
from tests.support.servers import is_alive, until
from tests.support.shop import BREAKING, SHOP


def summary(pull):
    [run] = pull.check_runs
    assert run["conclusion"] == "failure"
    return run["output"]["summary"]


def test_a_review_past_its_time_is_ended_and_explained(site):
    site.serve(job_seconds=1)
    pull = site.repository().open_pull(BREAKING)
    gate = site.gate("GET", "/compare/")
    assert site.settle(site.app.announce(pull)) == ["failed"]
    assert "more than 1 s" in summary(pull) and "`REVIEWBOT_JOB_SECONDS`" in summary(pull)
    assert not any(map(is_alive, site.server.descendants()))
    gate.open()


def test_a_review_past_its_memory_is_ended_and_explained(site):
    site.serve(job_memory_mb=16)
    pull = site.repository().open_pull(BREAKING)
    assert site.settle(site.app.announce(pull)) == ["failed"]
    assert "more than 16 MB of memory" in summary(pull)


def test_a_repository_larger_than_the_disks_cap_is_explained_and_not_kept(site):
    site.serve(disk_max_mb=1)
    pull = site.repository(SHOP | {"noise.bin": os.urandom(1_500_000)}).open_pull(BREAKING)
    gate = site.gate("GET", "/pulls/1/files")
    assert site.settle(site.app.announce(pull)) == ["failed"]
    assert "more than 1 MB of disk" in summary(pull)
    assert not site.mirror(pull.repository).exists()
    gate.open()


def test_a_review_that_keeps_crashing_is_tried_three_times_and_explained(served):
    served.settle()
    pull = served.repository().open_pull(BREAKING)

    def crash():
        [child] = [process for process in served.server.descendants() if process.ppid() == served.server.popen.pid]
        child.send_signal(signal.SIGKILL)

    served.github.before("GET", f"/{pull.repository.name}/compare/", crash, times=3)
    assert served.settle(served.app.announce(pull)) == ["retried", "retried", "failed"]
    assert "ended with signal 9" in summary(pull)


def test_a_busy_repository_has_one_job_running_and_leaves_the_rest_of_the_worker_to_others(served):
    busy, quiet = served.repository(), served.repository()
    pull = busy.open_pull({"notes.txt": "one"})
    gate = served.gate("GET", f"/{busy.name}/pulls/1$")
    flood = [served.app.announce(pull, "labeled") for _ in range(20)]
    gate.wait()
    other = quiet.open_pull({"notes.txt": "one"})
    served.app.announce(other)
    until(lambda: other.check_runs)
    assert sorted(entry.state for entry in served.jobs(*flood)) == ["running"] + ["waiting"] * 19
    pull.state = "closed"
    gate.open()
    assert set(served.settle(*flood)) == {"skipped"}


def test_with_more_jobs_per_repository_its_pull_requests_run_at_once_but_none_twice(site):
    site.serve(jobs_per_repository=2)
    shop = site.repository()
    pulls = [shop.open_pull({"notes.txt": text}) for text in ("one", "two")]
    gates = [site.gate("GET", f"/pulls/{pull.number}$") for pull in pulls]
    deliveries = [site.app.announce(pull) for pull in pulls * 2]
    for gate in gates:
        gate.wait()
    running = [entry.job.number for entry in site.jobs(*deliveries) if entry.state == "running"]
    assert sorted(running) == [1, 2]
    for gate in gates:
        gate.open()
    assert sorted(site.settle(*deliveries)) == ["done", "done", "unchanged", "unchanged"]
    assert [len(pull.check_runs) for pull in pulls] == [1, 1]


def test_claude_is_asked_only_with_the_operators_leave_and_never_for_a_strangers_fork(site):
    pytest.importorskip("anthropic")
    asked = []

    def refuse(request):
        asked.append(request.json)
        return Response({"type": "error", "error": {"type": "invalid_request_error", "message": "No."}}, 400)

    with listen(refuse) as claude:
        threading.Thread(target=claude.serve_forever, args=(0.01,), daemon=True).start()
        keys = {
            "ANTHROPIC_API_KEY": "the-operators-key",
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{claude.server_port}",
        }
        site.serve(site.environment(llm="true", llm_model="chosen", llm_repositories="acme/*") | keys)
        files, change = SHOP | {".reviewbot.toml": "llm = true"}, {"pay.py": "def charge(card):\n    return None\n"}
        unlisted = site.repository(files, owner="guests").open_pull(change)
        fork = site.repository(files).open_pull(change, fork="stranger")
        assert site.settle(site.app.announce(unlisted), site.app.announce(fork)) == ["done", "done"]
        assert asked == []
        site.settle(site.app.announce_comment(fork, fork.say("/reviewbot review", "maintainer")))
        claude.shutdown()
    assert {request["model"] for request in asked} == {"chosen"}
    assert "the-operators-key" not in site.server.log.read_text()


def fill(mirrors, repository, size):
    with mirrors.use(repository) as folder:
        (folder / "pack").write_bytes(bytes(size))
    os.utime(folder, (repository, repository))


def kept(root):
    return sorted(int(folder.name) for folder in root.iterdir())


def test_the_least_recently_used_mirror_goes_first_unless_it_is_in_use(tmp_path):
    mirrors = Mirrors(tmp_path, 250)
    for repository in (1, 2, 3, 4):
        fill(mirrors, repository, 100)
    with mirrors.use(1) as folder:
        os.utime(folder, (0, 0))
        assert (mirrors.trim(), mirrors.remove(1)) == (200, False)
    assert kept(tmp_path) == [1, 4]


def test_a_mirror_that_could_never_fit_does_not_push_out_the_others(tmp_path):
    mirrors = Mirrors(tmp_path, 250)
    for repository, size in ((1, 100), (2, 100), (3, 300)):
        fill(mirrors, repository, size)
    assert (mirrors.trim(), kept(tmp_path)) == (200, [1, 2])


def test_a_worker_drops_the_mirrors_that_another_has_forgotten(tmp_path):
    mirrors = Mirrors(tmp_path, 1_000)
    for repository in (1, 2):
        fill(mirrors, repository, 1)
    (tmp_path / "3.0a0b.leaving").mkdir()
    mirrors.keep_only(lambda: {2})
    assert kept(tmp_path) == [2]
