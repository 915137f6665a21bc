"""`reviewbot action` from end to end: real git, the real review and real PyGithub, against the fake GitHub."""

import json
import os
from pathlib import Path

import pytest

from tests.support.actions import Job
from tests.support.fake_github import READ_ONLY, WRITE
from tests.support.shop import BREAKING, FIXED_JOB, JOB, SHOP, counts

pytestmark = pytest.mark.usefixtures("quick_clients")


@pytest.fixture
def shop(github):
    return github.create_repository("acme/shop", SHOP)


def run(pull, *, token=None, **variables):
    return Job.for_pull(pull, token=token).run(**variables)


def writes_of(github, pull, **variables):
    before = len(github.writes)
    assert run(pull, **variables).status == 0
    return github.writes[before:]


@pytest.mark.parametrize("github", ["github.com", "enterprise"], indirect=True)
def test_the_life_of_a_pull_request(github, shop):
    pull = shop.open_pull(BREAKING)
    opened = run(pull)
    assert (opened.status, opened.outputs["breaks"], opened.commands) == (0, "1", [])
    assert json.loads(Path(opened.outputs["report"]).read_text())["head"] == pull.head
    [comment], [summary], [check] = pull.review_comments, pull.issue_comments, pull.check_runs
    assert (comment["path"], comment["line"]) == ("pay.py", 1)
    assert f"/blob/{pull.head}/job.py#L5" in comment["body"]
    assert [(note["path"], note["start_line"]) for note in check["annotations"]] == [("job.py", 5)]
    assert check["conclusion"] == "neutral"
    assert writes_of(github, pull) == []

    pull.push({"pay.py": "import math\n\n\n" + BREAKING["pay.py"]})
    run(pull)
    assert (comment["line"], counts(pull)) == (4, (1, 1, 1))
    assert pull.head in comment["body"]

    pull.reply(comment, "I will mend it.")
    shop.push({"unrelated.py": "value = 1\n"})
    pull.push({"web.py": "import pay\n\n\ndef checkout(card):\n    return pay.charge(card)\n"})
    run(pull)
    assert counts(pull) == (1, 2, 1)
    assert "2 callers break" in summary["body"]

    pull.push({"job.py": FIXED_JOB, "web.py": None})
    assert run(pull).outputs["breaks"] == "0"
    assert counts(pull) == (1, 2, 1)
    assert "**Fixed**" in comment["body"]
    assert "Broken callers" not in summary["body"]
    assert pull.check_runs[0]["conclusion"] == "success"
    assert writes_of(github, pull) == []


def test_a_change_that_nothing_depends_on_gets_no_comment(shop):
    pull = shop.open_pull({"notes.txt": "Hello\n", "new.py": "def unused(): ...\n"})
    assert run(pull).status == 0
    assert counts(pull) == (0, 0, 0)


@pytest.mark.parametrize("options", [{"checkout": False}, {"persist_credentials": True}], ids=str)
def test_it_needs_neither_a_checkout_nor_the_absence_of_stored_credentials(shop, options):
    pull = shop.open_pull(BREAKING)
    assert Job.for_pull(pull, **options).run().status == 0
    assert counts(pull) == (1, 1, 1)


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() != 0, reason="Only root can give a folder away.")
def test_a_checkout_that_another_user_owns(shop):
    pull = shop.open_pull(BREAKING)
    job = Job.for_pull(pull)
    for path in [job.workspace, *job.workspace.rglob("*")]:
        os.chown(path, 12345, 12345)
    assert job.run().status == 0
    assert counts(pull) == (1, 1, 1)


def test_a_caller_that_reached_the_base_branch_later_breaks_after_the_merge(shop):
    pull = shop.open_pull(BREAKING | {"job.py": FIXED_JOB})
    tip = shop.push({"late.py": JOB})
    assert run(pull).outputs["breaks"] == "1"
    assert "after the merge" in pull.review_comments[0]["body"]
    assert f"/blob/{tip}/late.py#L5" in pull.review_comments[0]["body"]


def test_a_new_call_to_what_the_base_branch_has_since_changed_breaks_after_the_merge(shop):
    pull = shop.open_pull({"early.py": JOB})
    shop.push(BREAKING | {"job.py": FIXED_JOB})
    assert run(pull).outputs["breaks"] == "1"
    [comment], [note] = pull.review_comments, pull.check_runs[0]["annotations"]
    assert (comment["path"], comment["line"], note["path"], note["start_line"]) == ("early.py", 5) * 2
    assert "changed on the base branch. 1 caller breaks after the merge" in comment["body"]
    assert f"/blob/{pull.head}/early.py#L5" in comment["body"]


def test_the_policy_is_the_base_branchs(shop):
    pull = shop.open_pull(BREAKING | {"rules/bot.toml": 'ignore-paths = ["job.py"]'})
    shop.push({".reviewbot.toml": 'fail-on = "breaks"', "other.toml": "max-comments = 0"})
    assert run(pull, INPUT_CONFIG="other.toml").status == 0
    assert counts(pull) == (0, 0, 1)
    assert run(pull).status == 1
    assert pull.check_runs[-1]["conclusion"] == "failure"
    assert run(pull, INPUT_FAIL_ON="never").status == 0
    assert run(pull, INPUT_CONFIG="rules/bot.toml").outputs["breaks"] == "1"
    assert "does not exist" in run(pull, INPUT_CONFIG="missing.toml").log


@pytest.mark.parametrize("allowed", [True, False])
def test_a_marker_accepts_a_break_unless_the_base_branch_forbids_it(shop, allowed):
    shop.push({".reviewbot.toml": f"allow-markers = {json.dumps(allowed)}"})
    marked = JOB.replace("charge(card)", "charge(card)  # reviewbot: ignore")
    pull = shop.open_pull(BREAKING | {"job.py": marked, ".reviewbot.toml": "allow-markers = true"})
    assert run(pull, INPUT_FAIL_ON="breaks").status == (0 if allowed else 1)
    summary = pull.issue_comments[0]["body"]
    assert ("**Suppressed:** 1 finding, with 1 break" in summary) == allowed
    assert "job.py:5" in summary


def test_a_draft_is_skipped_until_it_is_ready(github, shop):
    pull = shop.open_pull(BREAKING, draft=True)
    assert run(pull).outputs["reviewed"] == "false"
    assert github.writes == []
    pull.draft = False
    run(pull)
    assert counts(pull) == (1, 1, 1)


def test_the_label_skips_a_review_and_lifts_an_earlier_failure(github, shop):
    pull = shop.open_pull(BREAKING)
    pull.labels = ["Skip-Reviewbot"]
    assert writes_of(github, pull) == []
    pull.labels = []
    assert run(pull, INPUT_FAIL_ON="breaks").status == 1
    pull.labels = ["skip-reviewbot"]
    assert run(pull, INPUT_FAIL_ON="breaks").status == 0
    assert [check["conclusion"] for check in pull.check_runs] == ["failure", "skipped"]


@pytest.mark.parametrize("when", ["before the job", "during the review"])
def test_a_head_that_moved_posts_nothing_but_still_decides_the_job(github, shop, when):
    pull = shop.open_pull(BREAKING)
    job = Job.for_pull(pull)
    github.before("GET", "/pulls/1$" if when == "before the job" else "/compare/", lambda: pull.push({"a.txt": "1"}))
    assert job.run(INPUT_FAIL_ON="breaks").status == 1
    assert github.writes == []


@pytest.mark.parametrize(("reads", "posted"), [(2, (1, 1, 1)), (99, (0, 0, 0))])
@pytest.mark.parametrize("pushes", [1, 2])
def test_a_push_that_the_api_does_not_show_yet_is_waited_for_and_reviewed_in_any_case(shop, reads, posted, pushes):
    pull = shop.open_pull({"a.txt": "1"})
    pull.lag(reads)
    for _ in range(pushes):
        pull.push(BREAKING)
    pull.updates += pushes - 1
    result = run(pull, INPUT_FAIL_ON="breaks")
    assert (result.status, counts(pull), "1 caller breaks" in result.summary) == (1, posted, True)


@pytest.mark.parametrize("reads", [2, 99])
@pytest.mark.parametrize("before", [{"draft": True}, {"labels": ["skip-reviewbot"]}, {"state": "closed"}], ids=str)
def test_a_reason_to_skip_that_the_api_still_shows_does_not_pass_the_job(shop, before, reads):
    pull = shop.open_pull(BREAKING)
    vars(pull).update(before)
    pull.lag(reads)
    vars(pull).update(draft=False, labels=[], state="open", updates=1)
    assert run(pull, INPUT_FAIL_ON="breaks").status == 1


@pytest.mark.parametrize("checkout", [True, False])
def test_a_diff_too_large_for_github_is_compared_with_git_and_reported_in_the_summary(shop, checkout):
    pull = shop.open_pull(BREAKING)
    pull.push({"a.txt": "1"})
    tip = shop.push({"late.py": JOB})
    shop.diffs_time_out = True
    result = Job.for_pull(pull, checkout=checkout).run()
    assert (result.status, result.outputs["breaks"], counts(pull)) == (0, "2", (0, 0, 1))
    assert (len(pull.check_runs), "taking too long" in result.log) == (1, True)
    assert f"/blob/{tip}/late.py#L5" in pull.issue_comments[0]["body"]


def test_comments_that_fail_do_not_cost_the_check_run(github, shop):
    pull = shop.open_pull(BREAKING)
    github.fail("GET", "/files$", 500, times=99)
    assert "not fully posted" in run(pull).log
    assert len(pull.check_runs) == 1


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
def test_git_3s_defaults(github, tmp_path, object_format):
    github.object_format = object_format
    pull = github.create_repository("acme/shop", SHOP).open_pull(BREAKING)
    (tmp_path / "gitconfig").write_text("[safe]\nbareRepository = explicit\n")
    defaults = {"GIT_CONFIG_GLOBAL": str(tmp_path / "gitconfig"), "GIT_DEFAULT_HASH": "sha256"}
    assert Job.for_pull(pull, checkout=False).run(**defaults).status == 0
    assert counts(pull) == (1, 1, 1)


def test_a_fork_gets_a_summary_and_annotations_and_then_comments_from_a_second_workflow(github, shop):
    pull = shop.open_pull(BREAKING, fork="stranger")
    shop.open_pull({"a.txt": "1"}, fork="another")
    result = run(pull, token=github.issue_token(READ_ONLY))
    assert (result.status, result.annotations) == (0, [("warning", "job.py", 5)])
    assert "1 caller breaks" in result.summary
    assert counts(pull) == (0, 0, 0)

    pull.lag(2)
    pull.push({"b.txt": "1"})
    head = pull.json()["head"]
    first = {"head_sha": pull.head, "head_branch": head["ref"], "head_repository": head["repo"], "pull_requests": []}
    assert Job(github, shop, "workflow_run", {"workflow_run": first}).run().status == 0
    assert counts(pull) == (1, 1, 1)
    pull.push({"a.txt": "1"})
    assert Job(github, shop, "workflow_run", {"workflow_run": first}).run().outputs["reviewed"] == "false"


def test_without_the_checks_permission_comments_are_still_posted(github, shop):
    pull = shop.open_pull(BREAKING)
    result = run(pull, token=github.issue_token({name: WRITE[name] for name in WRITE if name != "checks"}))
    assert (result.status, result.annotations, counts(pull)) == (0, [("warning", "job.py", 5)], (1, 1, 1))


def test_a_rate_limit_that_outlasts_the_job_leaves_the_review_with_the_job(github, shop):
    github.fail("POST", "/reviews$", 429, headers={"Retry-After": "3000"})
    result = run(shop.open_pull(BREAKING))
    assert (result.status, result.annotations) == (0, [("warning", "job.py", 5)])
    assert "1 caller breaks" in result.summary
    assert "not fully posted" in result.log


def test_a_merge_queue_gets_a_check_run_on_its_own_commit(github, shop):
    merged = shop.open_pull(BREAKING).test_merge()
    event = {"merge_group": {"base_sha": shop.tip(), "head_sha": merged}}
    assert Job(github, shop, "merge_group", event).run(INPUT_FAIL_ON="breaks").status == 1
    assert [(check["head_sha"], check["conclusion"]) for check in shop.check_runs] == [(merged, "failure")]
    assert len(github.writes) == 1


def test_the_label_also_lets_a_pull_request_through_the_merge_queue(github, shop):
    pull = shop.open_pull(BREAKING)
    branch = f"refs/heads/gh-readonly-queue/main/pr-{pull.number}-{shop.tip()}"
    event = {"merge_group": {"base_sha": shop.tip(), "head_sha": pull.test_merge(), "head_ref": branch}}
    for pull.labels, status in [([], 1), (["skip-reviewbot"], 0)]:
        assert Job(github, shop, "merge_group", event).run(INPUT_FAIL_ON="breaks").status == status
    assert [check["conclusion"] for check in shop.check_runs] == ["failure", "skipped"]


@pytest.mark.parametrize("permissions", [WRITE, READ_ONLY], ids=["posted", "logged"])
def test_hostile_paths_and_source_stay_text(github, shop, permissions):
    paths = ["@org/team.py", "#12 `a|b`.py", "</details>.py", "a\n::error::boom,line=1.py", "##[error]x.py"]
    source = JOB.replace("charge(card)", 'charge("@org/team #12 ``` | </details> ::error::x ##[error]y")')
    shop.push(dict.fromkeys(paths, source) | {f"more{number}.py": JOB for number in range(3)})
    pull = shop.open_pull(BREAKING | {"@bad/##[error]\n::error::x.py": "def broken(:\n"})
    result = run(pull, token=github.issue_token(permissions))
    assert (result.status, result.outputs["breaks"]) == (0, "9")
    assert ("warning", paths[3], 5) in result.annotations or counts(pull) == (1, 1, 1)


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"GITHUB_EVENT_NAME": "issues"}, "Use one of: pull_request"),
        ({"GITHUB_EVENT_NAME": ""}, "reviewbot pr OWNER/REPO#NUMBER"),
        ({"GITHUB_EVENT_NAME": "merge_group"}, "missing required field `merge_group`"),
        ({"GITHUB_EVENT_PATH": "missing.json"}, "cannot be read"),
        ({"GITHUB_TOKEN": "wrong"}, "missing, wrong or expired"),
        ({"INPUT_FAIL_ON": "brakes"}, "Did you mean `breaks`?"),
    ],
)
def test_bad_input_is_one_error_with_a_remedy(github, shop, variables, message):
    result = run(shop.open_pull(BREAKING), **variables)
    [(level, _, text)] = result.commands
    assert (result.status, level, github.writes) == (2, "error", [])
    assert message in text
