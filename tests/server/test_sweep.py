"""Deliveries that never reached the job store."""

import pytest

from reviewbot.hosts.errors import TransientError
from reviewbot.hosts.github.app import App
from reviewbot.hosts.github.endpoints import Endpoints
from reviewbot.server.database import Database
from reviewbot.server.queue import Queue
from reviewbot.server.records import Records
from reviewbot.server.settings import Options
from reviewbot.server.sweep import Sweeper
from tests.support.fake_github import Response


@pytest.fixture
def new_sweeper(site):
    """Each stands for a new process on the same store."""
    database = Database("", site.folder / "data/server")
    app = App(Endpoints.from_environment(site.github.environment()), str(site.app.id), site.app.pem)
    return lambda: Sweeper(app, Queue(database), Records(database), Options())


@pytest.fixture
def pull(site):
    return site.repository().open_pull({"notes.txt": "one"})


def stored(site):
    return {entry.id for entry in site.queue.newest()}


def payloads_read(site):
    return sum("/deliveries/" in request.path for request in site.github.requests)


def test_every_missed_delivery_is_recovered_once_from_any_page_and_after_a_fault(site, new_sweeper, pull):
    first = site.app.announce(pull)
    site.app.redeliver(first)
    for _ in range(120):
        site.app.deliver("star", {"action": "created"})
    site.app.deliver("pull_request", {"action": "opened"})
    site.app.announce_comment(pull, pull.say("No command."))
    refused = site.app.announce(pull, "synchronize")
    refused.status = 401
    sweeper = new_sweeper()
    site.github.fail("GET", f"/deliveries/{refused.id}", 502)
    with pytest.raises(TransientError):
        sweeper.sweep()
    sweeper.sweep()
    assert stored(site) == {first.guid, refused.guid}
    assert payloads_read(site) == 5
    sweeper.sweep()
    assert payloads_read(site) == 5


def test_a_restored_store_gets_back_the_jobs_that_were_accepted_since_its_backup(site, new_sweeper, pull):
    long_ago, before_backup = site.app.announce(pull), site.app.announce(pull)
    long_ago.at -= 86_400
    new_sweeper().sweep()
    site.queue.remove([long_ago.guid])
    accepted, ignored = site.app.announce(pull), site.app.announce(pull)
    accepted.status, ignored.status = 202, 200
    new_sweeper().sweep()
    assert stored(site) == {before_backup.guid, accepted.guid}


def test_a_delivery_whose_payload_is_not_kept_is_asked_for_again(site, new_sweeper, pull):
    missed = site.app.announce(pull)
    site.github.intercept("GET", "/deliveries/", lambda request, proceed: Response({"request": {"payload": None}}))
    new_sweeper().sweep()
    assert [delivery.guid for delivery in site.app.deliveries] == [missed.guid] * 2
