"""The job store: its format, `reviewbot jobs`, and what happens when it does not answer."""

import json
import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import msgspec
import psycopg
import pytest

from reviewbot.hosts.github.pulls import PullRequest
from reviewbot.server import jobs
from reviewbot.server.database import Database
from reviewbot.server.queue import Queue
from reviewbot.server.records import Records
from tests.support.repos import run_reviewbot
from tests.support.servers import until
from tests.support.shop import BREAKING, counts

STORE_1 = Path(__file__).parents[2] / "fixtures/server/store-format-1.sql"
"""A dump of a store that the first release wrote. Never regenerate it: add another for a new format."""


@pytest.fixture
def old_store(site):
    folder = site.folder / "data/server"
    folder.mkdir(parents=True)
    with closing(sqlite3.connect(folder / "jobs.sqlite")) as store:
        store.executescript(STORE_1.read_text())
    return folder


def run(site, *arguments):
    return run_reviewbot(*arguments, env=site.environment())


def listed(site, *arguments):
    return json.loads(run(site, "jobs", "--format", "json", *arguments).stdout)


def test_a_store_in_format_1_opens_and_its_waiting_jobs_are_run(site, old_store):
    shop = site.repository()
    shop.id, shop.installation.id = 2, 1
    site.app.installations = {1: shop.installation}
    pull = shop.open_pull(BREAKING)
    assert {job["id"]: (job["kind"], job["subject"], job["state"]) for job in listed(site)["jobs"]} == {
        "review": ("review", "acme/shop1#1", "waiting"),
        "command": ("command", "acme/shop1#1", "waiting"),
        "push": ("push", "acme/shop1@side", "waiting"),
        "rerun": ("rerun", "acme/shop1@aaaaaaaaaa", "waiting"),
        "removal": ("removal", "installation 9", "waiting"),
        "group": ("merge-group", "acme/shop1@bbbbbbbbbb", "failed"),
    }
    site.serve(keep_jobs_days=3_650)
    site.settle()
    assert {job["state"] for job in listed(site)["jobs"] if job["id"] != "group"} == {"done", "skipped"}
    assert counts(pull) == (1, 1, 1)
    assert Records(Database("", old_store, create=False)).last_review(2, 7) == ("state", "skip-reviewbot", "c" * 40)


def test_every_field_that_format_1_stored_is_read_back(tmp_path):
    with closing(sqlite3.connect(tmp_path / "jobs.sqlite")) as store:
        store.executescript(STORE_1.with_name("store-format-1-every-field.sql").read_text())
    database, place = Database("", tmp_path), jobs.InstalledRepository(1, 2, "acme/shop1")
    assert {entry.id: entry.job for entry in Queue(database).newest()} == {
        "review": jobs.Review(repository=place, number=1, cause="base", replaces="d" * 40),
        "command": jobs.Command(
            repository=place, number=1, comment=jobs.Comment(5, "maintainer", 4), text="callers charge"
        ),
        "push": jobs.Push(repository=place, branch="main", is_default=True),
        "rerun": jobs.Rerun(repository=place, head="a" * 40),
        "group": jobs.MergeGroup(repository=place, base="a" * 40, head="b" * 40, number=1),
        "removal": jobs.Removal(installation=9, repositories=(3, 4)),
    }
    records, base = Records(database), {"ref": "main", "sha": "c" * 40, "repo": {"full_name": place.name}}
    pull = msgspec.convert({"number": 1, "state": "open", "head": {"sha": "a" * 40}, "base": base}, PullRequest)
    assert (records.last_review(2, 1).matches(pull), records.repositories(1), records.mark("swept-until")) == (
        True,
        {2},
        1767225600,
    )
    database.engine.dispose()


@pytest.mark.parametrize("command", [["jobs"], ["serve", "--port", "0"]])
def test_a_store_in_a_newer_format_is_refused_and_left_alone(site, old_store, command):
    with closing(sqlite3.connect(old_store / "jobs.sqlite")) as store:
        with store:
            store.execute("UPDATE reviewbot_marks SET value = ? WHERE name = 'format'", [jobs.FORMAT_VERSION + 1])
        before = list(store.iterdump())
        process = site.start(*command)
        assert process.popen.wait() == 2
        assert f"is in format {jobs.FORMAT_VERSION + 1}" in process.log.read_text()
        assert list(store.iterdump()) == before


def test_jobs_filters_and_says_when_there_are_more(site, old_store):
    assert [job["id"] for job in listed(site, "--state", "failed")["jobs"]] == ["group"]
    assert len(listed(site, "--repository", "ACME/shop1")["jobs"]) == 5
    assert listed(site, "--limit", "2")["truncated"]
    header, row = run(site, "jobs", "list", "--state", "failed").stdout.splitlines()
    assert header.split() == ["ID", "CREATED", "KIND", "SUBJECT", "STATE", "DETAIL"]
    assert row.index("failed") == header.index("STATE")


def test_retry_queues_a_failed_job_once_and_hurries_a_delayed_one(site, old_store):
    assert run(site, "jobs", "retry", "--failed").stdout == "group will run again as group~2.\n"
    assert run(site, "jobs", "retry", "--failed").stdout == "No job has failed.\n"
    assert run(site, "jobs", "retry", "group").stdout == "group~2 is in the queue already.\n"
    site.queue.add("later", jobs.Removal(installation=5), delay=3_600)
    assert "no longer waits" in run(site, "jobs", "retry", "later").stdout
    status = site.queue.status("later")
    assert status.delay_until_epoch_ms < status.created_at + 600_000
    unknown = run(site, "jobs", "retry", "nothing")
    assert (unknown.exit_code, unknown.stderr.splitlines()[0]) == (2, "error: There is no job nothing.")


def test_only_finished_jobs_expire(site, old_store):
    site.queue.remove_finished(timedelta(days=36_500))
    assert len(site.queue.newest()) == 6
    site.queue.remove_finished(timedelta(days=-36_500))
    assert [entry.state for entry in site.queue.newest()] == ["waiting"] * 5


def test_jobs_names_a_store_that_is_missing_or_damaged(site):
    assert "There is no job store" in run(site, "jobs").stderr
    (site.folder / "data/server").mkdir(parents=True)
    (site.folder / "data/server/jobs.sqlite").write_bytes(b"not a database" * 100)
    assert "The job store cannot be used: file is not a database" in run(site, "jobs").stderr


def test_a_job_that_was_running_at_every_death_of_its_server_is_given_up_and_explained(site, old_store):
    shop = site.repository()
    pull = shop.open_pull(BREAKING)
    site.queue.add(
        "poison", jobs.Review(repository=jobs.InstalledRepository(shop.installation.id, shop.id, shop.name), number=1)
    )
    with closing(sqlite3.connect(old_store / "jobs.sqlite")) as store, store:
        store.execute("UPDATE workflow_status SET status = 'PENDING', executor_id = 'local', recovery_attempts = 5")
        store.execute("DELETE FROM workflow_status WHERE workflow_uuid != 'poison'")
    site.serve()
    site.settle()
    assert "stopped 5 times during this job" in pull.check_runs[0]["output"]["summary"]


def test_while_postgres_is_away_the_webhook_says_so_and_afterwards_nothing_is_lost(shared_site, postgres_url):
    site = shared_site
    server = site.serve()
    running, refused = (site.repository().open_pull(BREAKING) for _ in range(2))
    gate = site.gate("POST", "/check-runs")
    site.app.announce(running)
    gate.wait()
    address, _, name = postgres_url.rpartition("/")
    with psycopg.connect(f"{address}/postgres", autocommit=True) as admin:
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        admin.execute("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s", [name])
        gate.open()
        delivery = site.app.announce(refused)
        assert (delivery.status, server.get("/healthz").status_code) == (503, 503)
        assert server.metric("reviewbot_store_up") == 0
        until(lambda: running.check_runs)
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert site.app.redeliver(delivery).status == 202
    site.settle()
    assert [(counts(pull), len(pull.check_runs)) for pull in (running, refused)] == [((1, 1, 1), 1)] * 2
