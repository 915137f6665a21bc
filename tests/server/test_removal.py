"""Removing the App deletes what is kept of a repository."""

import sqlite3
from contextlib import closing


def traces(site, repository):
    """Where anything of the repository is left."""
    with closing(sqlite3.connect(site.folder / "data/server/jobs.sqlite")) as store:
        rows = [row for row in store.iterdump() if f'{repository.name}"' in row or f"VALUES({repository.id}," in row]
    return rows + [folder for folder in [site.mirror(repository)] if folder.exists()]


def test_only_the_repositories_that_are_really_gone_are_forgotten(served):
    app, (removed, added_back) = served.app, (served.repository(), served.repository())
    installation = app.install(removed, added_back)
    served.settle(*(app.announce(shop.open_pull({"notes.txt": "one"})) for shop in (removed, added_back)))
    assert traces(served, removed)

    installation.repositories.remove(removed)
    listed = [{"id": shop.id} for shop in (removed, added_back)]
    payload = {"action": "removed", "installation": {"id": installation.id}, "repositories_removed": listed}
    assert served.settle(app.deliver("installation_repositories", payload)) == ["done"]
    assert traces(served, removed) == []
    assert served.mirror(added_back).exists()

    del app.installations[installation.id]
    served.settle(app.deliver("installation", {"action": "deleted", "installation": {"id": installation.id}}))
    assert traces(served, added_back) == []


def test_a_removal_that_was_never_announced_is_found_by_the_next_job_but_a_suspension_deletes_nothing(served):
    shop = served.repository()
    served.settle(served.app.announce_push(shop))
    served.app.revoke_tokens(shop)
    shop.installation.suspended = True
    assert served.settle(served.app.announce_push(shop))[-1] == "failed"
    assert served.mirror(shop).exists()

    del served.app.installations[shop.installation.id]
    assert served.settle(served.app.announce_push(shop)) == ["skipped"]
    assert not served.mirror(shop).exists()
