"""kill -9, frozen workers and SIGTERM. Whatever happens, each pull request ends with exactly one review."""

import signal

from tests.support.servers import is_alive, until
from tests.support.shop import BREAKING, counts


def assert_reviewed_once(*pulls):
    for pull in pulls:
        assert (counts(pull), [run["conclusion"] for run in pull.check_runs]) == ((1, 1, 1), ["neutral"])


def hold_at_each_stage(site):
    """Three running reviews: in mid-review, with its review posted but unanswered, and with all posted."""
    pulls = [site.repository().open_pull(BREAKING) for _ in range(3)]
    names = [pull.repository.name for pull in pulls]
    gates = [
        site.gate("POST", f"/{names[0]}.git/git-upload-pack"),
        site.gate("POST", f"/{names[1]}/pulls/1/reviews", took_effect=True),
        site.gate("POST", f"/{names[2]}/check-runs", took_effect=True),
    ]
    for pull in pulls:
        site.app.announce(pull)
    for gate in gates:
        gate.wait()
    assert [counts(pull) for pull in pulls] == [(0, 0, 0), (1, 1, 0), (1, 1, 1)]
    return pulls, gates


def assert_no_secret_in_processes(site, process):
    descendants = process.descendants()
    arguments = " ".join(word for process in descendants for word in process.cmdline())
    assert "remote-http" in arguments
    assert [secret for secret in site.secrets() if secret in arguments] == []
    # Git is given its token through the environment. The App's own secrets are no child's business.
    inherited = {name for process in descendants for name in process.environ()}
    assert not inherited & {"REVIEWBOT_WEBHOOK_SECRET", "REVIEWBOT_PRIVATE_KEY_FILE", "REVIEWBOT_DATABASE_URL"}


def test_kill_9_at_every_stage_with_sqlite(site):
    server = site.serve(concurrency=3)
    pulls, gates = hold_at_each_stage(site)
    not_started = site.repository().open_pull(BREAKING)
    stored = site.app.announce(not_started)
    assert (stored.status, [entry.state for entry in site.jobs(stored)]) == (202, ["waiting"])
    assert [server.metric("reviewbot_queue_depth", state=state) for state in ("running", "waiting")] == [3, 1]
    assert_no_secret_in_processes(site, server)

    server.kill()
    for gate in gates:
        gate.open()
    missed = site.repository().open_pull(BREAKING)
    assert site.app.announce(missed).status == 0
    site.serve(concurrency=5)
    until(lambda: missed.check_runs)
    assert site.settle(*site.app.deliveries) == ["done"] * 5
    assert_reviewed_once(*pulls, not_started, missed)


def test_kill_9_at_every_stage_with_two_workers_on_postgres_one_of_which_never_returns(shared_site):
    site = shared_site
    site.settings["worker_timeout_seconds"] = 9
    doomed = site.start("worker", concurrency=3, cache_dir=site.folder / "cache-doomed")
    server = site.serve(concurrency=0)
    pulls, gates = hold_at_each_stage(site)
    not_started = site.repository().open_pull(BREAKING)
    stored = site.app.announce(not_started)
    assert [entry.state for entry in site.jobs(stored)] == ["waiting"]
    assert_no_secret_in_processes(site, doomed)

    doomed.kill()
    server.kill()
    for gate in gates:
        gate.open()
    survivor = site.start("worker", "--port", "0", worker_timeout_seconds=30).ready()
    assert site.settle(*site.app.deliveries) == ["done"] * 4
    assert_reviewed_once(*pulls, not_started)
    assert len(survivor.lines(outcome="done")) == 4
    assert survivor.get("/healthz").json() == {"status": "ok", "workers": 1}
    assert not any(
        site.settings["database_url"].split(":")[2].split("@")[0] in process.log.read_text()
        for process in site.processes
    )


def test_a_frozen_worker_does_not_post_beside_the_one_that_takes_over(shared_site):
    site = shared_site
    frozen = site.serve(worker_timeout_seconds=9)
    pull = site.repository().open_pull(BREAKING)
    gate = site.gate("GET", "/pulls/1/files")
    site.app.announce(pull)
    gate.wait()
    site.start("worker").ready()
    children = frozen.descendants()
    frozen.popen.send_signal(signal.SIGSTOP)
    until(lambda: pull.reviews)
    assert children and not any(map(is_alive, children))

    gate.open()
    frozen.popen.send_signal(signal.SIGCONT)
    until(lambda: frozen.lines(outcome="retried"))
    site.settle()
    assert_reviewed_once(pull)


def test_sigterm_lets_a_review_finish_and_hands_back_one_that_cannot(site):
    server = site.serve(drain_seconds=6)
    quick, slow, late = (site.repository().open_pull(BREAKING) for _ in range(3))
    gates = [
        site.gate("POST", f"/{quick.repository.name}/check-runs"),
        site.gate("GET", f"/{slow.repository.name}/pulls/1/files"),
    ]
    deliveries = [site.app.announce(pull) for pull in (quick, slow)]
    for gate in gates:
        gate.wait()
    children = server.descendants()
    server.popen.send_signal(signal.SIGTERM)
    until(lambda: server.get("/healthz").status_code == 503)
    gates[0].open()
    until(lambda: server.lines(outcome="done"))
    deliveries.append(site.app.announce(late))
    assert server.popen.wait() == 0
    assert not any(map(is_alive, children))
    states = [[entry.state for entry in site.jobs(delivery)] for delivery in deliveries]
    assert (states[0], states[1][0], states[2]) == (["done"], "retried", ["waiting"])

    site.serve()
    site.settle()
    assert_reviewed_once(quick, slow, late)
    gates[1].open()
