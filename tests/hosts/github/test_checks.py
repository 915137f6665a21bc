import pytest

from reviewbot.hosts.checks import MOST_ANNOTATIONS, check_of
from reviewbot.hosts.github.check_runs import publish_check, pull_number_of
from reviewbot.render.links import Links
from tests.support.made_reviews import HOSTILE, change, finding, review, review_full_of


@pytest.fixture
def pull(github):
    return github.create_repository("acme/shop", {"pay.py": "old"}).open_pull({"pay.py": "new"})


@pytest.fixture
def post(github, connect, pull):
    def publish(findings=(), *, failed=False, made=None):
        before = len(github.writes)
        check = check_of(made or review([change()], findings, head=pull.head), Links(), failed=failed)
        publish_check(connect(), "acme/shop", pull.head, check, pull.number)
        return github.writes[before:]

    return publish


def annotated(run):
    return [(note["path"], note["start_line"]) for note in run["annotations"]]


def test_each_broken_caller_is_annotated_on_its_own_line_once(pull, post):
    findings = [finding(line=4), finding(line=5, suppressed=True), finding("ambiguous", line=6, likely_breaks=True)]
    post(findings)
    [run] = pull.check_runs
    assert annotated(run) == [("job.py", 4)]
    assert run["annotations"][0]["message"] == "`charge` now requires `currency`. `settle`: passes no `currency`."
    assert pull_number_of(run["external_id"]) == pull.number
    assert post(findings) == []


def test_the_newest_run_always_holds_the_present_verdict(pull, post):
    for findings, failed in [([finding()], False), ([finding()], True), ([], False), ([finding()], False)]:
        post(findings, failed=failed)
    assert [run["conclusion"] for run in pull.check_runs] == ["neutral", "failure", "success", "neutral"]


def test_a_site_on_the_base_branch_is_annotated_at_the_change(pull, post):
    post([finding(path="new.py", line=70, after_merge=True, commit="c" * 40)])
    assert annotated(pull.check_runs[0]) == [("pay.py", 1)]
    assert "new.py:70 on the base branch" in pull.check_runs[0]["annotations"][0]["message"]


@pytest.mark.parametrize("took_effect", [False, True])
def test_a_502_between_batches_neither_repeats_nor_drops_an_annotation(github, pull, post, took_effect):
    github.fail("POST", "/check-runs$", 502, took_effect=took_effect)
    github.fail("PATCH", "/check-runs/", 502, took_effect=took_effect, times=2)
    post([finding(line=line) for line in range(1, 121)])
    [run] = pull.check_runs
    assert (run["status"], annotated(run)) == ("completed", [("job.py", line) for line in range(1, 121)])


def test_5000_breaks_take_few_requests_and_the_cut_is_stated(pull, post):
    assert len(post([finding(line=line) for line in range(1, 5_001)])) == 10
    assert len(pull.check_runs[0]["annotations"]) == MOST_ANNOTATIONS
    assert "The first 500 of 5,000 breaks are annotated" in pull.check_runs[0]["output"]["summary"]


def test_long_hostile_text_fits(pull, post):
    post(made=review_full_of("".join(HOSTILE[:-1]) * 20))
    assert pull.check_runs[0]["status"] == "completed"
