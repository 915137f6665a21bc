"""From a delivery to a review, with one real server."""

import re

from tests.support.fake_github import READ_ONLY, WRITE
from tests.support.repos import GitRepo, run_reviewbot
from tests.support.shop import BREAKING, FIXED_JOB, SHOP, counts


def conclusions(pull):
    return [run["conclusion"] for run in pull.check_runs]


def test_a_forks_pull_request_gets_one_review_however_often_it_is_announced(served):
    shop = served.repository()
    served.app.install(shop, served.repository(), permissions=WRITE | {"issues": "read", "contents": "write"})
    pull = shop.open_pull(BREAKING, fork="stranger")
    opened = served.app.announce(pull)
    deliveries = [opened, served.app.redeliver(opened), served.app.announce(pull, "labeled")]
    assert [delivery.status for delivery in deliveries] == [202, 202, 202]
    assert sorted(served.settle(*deliveries)) == ["done", "unchanged"]
    assert counts(pull) == (1, 1, 1)
    assert "currency" in pull.review_comments[0]["body"]
    assert [(note["path"], note["start_line"]) for note in pull.check_runs[0]["annotations"]] == [("job.py", 5)]
    [token] = [token for token in served.github.tokens.values() if token.sees(shop)]
    assert (token.repositories, token.permissions) == ({shop.name}, WRITE)
    assert served.server.lines(delivery=opened.guid, message="A job ended.", subject=f"{shop.name}#1")


def test_the_newest_head_wins_over_late_events_and_a_push_in_mid_review(served):
    shop = served.repository()
    pull = shop.open_pull(BREAKING)
    late = served.app.pull_payload(pull)
    served.github.before("GET", f"/{shop.name}/pulls/1/files", lambda: pull.push({"job.py": FIXED_JOB}))
    deliveries = [served.app.announce(pull), served.app.deliver("pull_request", late)]
    assert sorted(served.settle(*deliveries)) == ["done", "retried", "unchanged"]
    assert counts(pull)[:2] == (0, 0)
    assert [(run["head_sha"], run["conclusion"]) for run in shop.check_runs] == [(pull.head, "success")]


def test_a_push_that_the_api_does_not_show_yet_is_waited_for(served):
    shop = served.repository()
    pull = shop.open_pull({"notes.txt": "one"})
    pull.lag(3)
    pull.push({"notes.txt": "two"})
    assert served.settle(served.app.announce(pull, "synchronize", before=pull.heads[0])) == ["retried"] * 3 + ["done"]
    assert conclusions(pull) == ["success"]


def test_a_draft_that_the_api_still_shows_is_waited_for(served):
    pull = served.repository().open_pull({"notes.txt": "one"}, draft=True)
    pull.lag(1)
    pull.draft, pull.updates = False, 1
    assert served.settle(served.app.announce(pull, "ready_for_review")) == ["retried", "done"]


def test_a_pull_request_that_spoils_the_policy_is_told_and_the_one_that_mends_it_passes(served):
    shop = served.repository()
    spoiling = shop.open_pull({".reviewbot.toml": 'fail-on = "break"'})
    served.settle(served.app.announce(spoiling))
    assert "Did you mean" in spoiling.issue_comments[0]["body"]
    spoiling.merge()
    mending = shop.open_pull({".reviewbot.toml": 'fail-on = "breaks"'})
    shop.diffs_time_out = True
    assert (served.settle(served.app.announce(mending)), conclusions(mending)) == (["done"], ["success"])


def test_a_draft_waits_until_it_is_ready_and_a_closed_one_is_left_alone(served):
    pull = served.repository().open_pull({"notes.txt": "one"}, draft=True)
    assert served.settle(served.app.announce(pull)) == ["skipped"]
    pull.draft = False
    assert served.settle(served.app.announce(pull, "ready_for_review")) == ["done"]
    pull.push(BREAKING)
    pull.state = "closed"
    assert served.settle(served.app.announce(pull, "synchronize")) == ["skipped"]
    assert (counts(pull), len(pull.repository.check_runs)) == ((0, 0, 0), 1)


def test_a_payload_cannot_choose_where_to_fetch_from_or_whose_repository_it_is(served):
    shop, outsiders = served.repository(), served.repository(owner="outsiders")
    pull = shop.open_pull({"notes.txt": "one"})
    payload = served.app.pull_payload(pull)
    elsewhere = f"{served.github.server_url}/elsewhere/decoy"
    payload["repository"] |= {"clone_url": f"{elsewhere}.git", "url": elsewhere, "full_name": "acme/decoy"}
    assert served.settle(served.app.deliver("pull_request", payload)) == ["done"]
    assert conclusions(pull) == ["success"]
    assert [request for request in served.github.requests if "decoy" in request.path] == []

    honest = served.app.pull_payload(outsiders.open_pull(BREAKING))
    assert served.app.deliver("pull_request", honest).status == 200
    disguised = honest | {"repository": honest["repository"] | {"full_name": "acme/disguise"}}
    assert served.settle(served.app.deliver("pull_request", disguised)) == ["skipped"]
    assert not served.mirror(outsiders).exists()


def test_passing_faults_are_retried_in_the_queue_and_nothing_is_posted_twice(served):
    shop = served.repository()
    pull = shop.open_pull(BREAKING)
    served.github.fail("POST", f"/installations/{shop.installation.id}/", 503)
    served.github.fail("GET", f"/{shop.name}/pulls/1$", 429, headers={"Retry-After": "2"})
    served.github.before("GET", f"/{shop.name}/pulls/1/files", lambda: served.app.revoke_tokens(shop))
    served.github.fail("POST", f"/{shop.name}/pulls/1/reviews", 502, took_effect=True)
    delivery = served.app.announce(pull)
    assert served.settle(delivery) == ["retried", "retried", "retried", "done"]
    assert "The next try is in 2 s" in served.jobs(delivery)[1].detail
    assert (counts(pull), conclusions(pull)) == ((1, 1, 1), ["neutral"])


def test_a_fault_that_never_passes_ends_in_a_check_run_and_a_redelivery_runs_again(served):
    shop = served.repository()
    pull = shop.open_pull({"notes.txt": "one"})
    served.github.fail("GET", f"/{shop.name}/pulls/1$", 500, "Unicorn @everyone", times=4)
    delivery = served.app.announce(pull)
    assert served.settle(delivery) == ["retried", "retried", "retried", "failed"]
    [run] = pull.check_runs
    assert run["conclusion"] == "failure"
    assert re.search(f"answered 500.*Re-run.*{delivery.guid}", run["output"]["summary"], re.DOTALL)
    assert served.settle(served.app.redeliver(delivery))[4:] == ["done"]
    assert conclusions(pull) == ["failure", "success"]


def test_a_config_that_oversteps_is_refused_in_the_check_run_until_the_base_mends_it(served):
    shop = served.repository(SHOP | {".reviewbot.toml": "parse-memory-mb = 90000"})
    pull = shop.open_pull({"notes.txt": "one"})
    assert [served.settle(served.app.announce(pull)) for _ in range(2)] == [["failed"], ["unchanged"]]
    assert "parse-memory-mb" in pull.check_runs[0]["output"]["summary"]
    shop.push({".reviewbot.toml": None})
    assert served.settle(served.app.announce_push(shop)) == ["done", "done"]
    assert conclusions(pull) == ["failure", "success"]


def test_an_installation_without_the_checks_permission_still_gets_comments(served):
    pull = served.repository(permissions=READ_ONLY | {"pull_requests": "write"}).open_pull(BREAKING)
    delivery = served.app.announce(pull)
    assert served.settle(delivery) == ["done"]
    assert (counts(pull), pull.check_runs) == ((1, 1, 1), [])
    assert "checks=write" in served.server.lines(delivery=delivery.guid, level="warning")[0]["message"]


def test_a_mirror_is_warmed_by_a_push_fetched_incrementally_and_rebuilt_if_damaged(served):
    shop = served.repository()
    assert served.settle(served.app.announce_push(shop)) == ["done"]
    assert list(served.mirror(shop).glob("cache/*/index.sqlite"))
    mirror = GitRepo(served.mirror(shop) / "mirror.git")
    pull = shop.open_pull({"notes.txt": "one"})
    assert served.settle(served.app.announce(pull)) == ["done"]
    # A commit, a tree and two files; then a commit, a tree and one file.
    assert "in-pack: 7\n" in mirror.git("count-objects", "-v")

    (mirror.path / "refs/reviewbot/pull/1/head.lock").touch()
    pull.push({"notes.txt": "two"})
    assert served.settle(served.app.announce(pull, "synchronize")) == ["retried", "done"]
    pull.merge()
    served.settle(served.app.announce_push(shop))
    assert "pull/1" not in mirror.git("for-each-ref")


def test_a_merge_queue_gets_a_check_run(served):
    shop = served.repository(SHOP | {".reviewbot.toml": 'fail-on = "breaks"'})
    pull = shop.open_pull(BREAKING)
    group = {"base_sha": shop.tip(), "head_sha": pull.test_merge(), "head_ref": f"refs/heads/q/main/pr-1-{shop.tip()}"}
    payload = served.app.payload(shop, action="checks_requested", merge_group=group)
    assert served.settle(served.app.deliver("merge_group", payload)) == ["done"]
    assert [(run["head_sha"], run["conclusion"]) for run in shop.check_runs] == [(group["head_sha"], "failure")]
    assert counts(pull) == (0, 0, 0)


def test_a_push_to_the_base_brings_another_review_only_where_it_touches(served):
    shop = served.repository({"pay.py": SHOP["pay.py"], "mail.py": "def send(to):\n    return to\n"})
    touched = shop.open_pull(BREAKING)
    apart = shop.open_pull({"mail.py": "def send(to):\n    return [to]\n"})
    never_reviewed = shop.open_pull(BREAKING)
    served.settle(served.app.announce(touched), served.app.announce(apart))
    assert conclusions(touched) == ["success"]

    shop.push({"job.py": SHOP["job.py"]})
    push = served.app.announce_push(shop)
    assert served.settle(push) == ["done", "done"]
    assert served.jobs(push)[1].job.number == touched.number
    assert conclusions(touched) == ["success", "neutral"]
    assert f"/blob/{shop.tip()}/job.py#L5" in touched.review_comments[0]["body"]
    assert (conclusions(apart), conclusions(never_reviewed)) == (["success"], [])

    shop.git("branch", "side", "main")
    assert served.settle(served.app.announce_push(shop, "side")) == ["skipped"]


def test_a_document_ingested_in_any_clone_is_found_from_the_mirror(site):
    shop = site.repository(SHOP | {"cards.py": "def renew_card(card):\n    return card\n"})
    clone = GitRepo.create(site.folder / "clone")
    clone.commit({"cards.py": "def renew_card(card):\n    return card\n"})
    clone.git("remote", "add", "origin", shop.json()["clone_url"])
    runbook = site.folder / "runbook.md"
    runbook.write_text("When a card expires, call `renew_card()`.\n")
    assert run_reviewbot("ingest", runbook, "--repo", clone.path, env=site.environment()).exit_code == 0

    site.serve(quote_ingested="true")
    pull = shop.open_pull({"cards.py": "RENEWS = False\n"})
    group = {"base_sha": shop.tip(), "head_sha": pull.test_merge(), "head_ref": "refs/heads/queue"}
    queued = site.app.deliver("merge_group", site.app.payload(shop, action="checks_requested", merge_group=group))
    assert site.settle(queued, site.app.announce(pull)) == ["done", "done"]
    assert ["runbook.md" in run["output"]["summary"] for run in shop.check_runs] == [True, True]
