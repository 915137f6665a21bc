"""Drafts, `diff_refs` and threads that block a merge. `tests/hosts/test_posting.py` has what all hosts share."""

import pytest

from reviewbot.hosts.comments import publish_comments
from reviewbot.hosts.errors import HeadMovedError, HostError, TransientError
from tests.support.fake_github import Response
from tests.support.fake_gitlab import connect
from tests.support.made_reviews import HOSTILE, change, finding, review, review_full_of
from tests.support.posting import AFTER, BEFORE, BROKEN, REWRITTEN, USUAL, commented, many, summary
from tests.support.shop import counts


@pytest.fixture
def pull(gitlab):
    return gitlab.create_repository("acme/shop", {"pay.py": BEFORE, "job.py": BEFORE}).open_pull({"pay.py": REWRITTEN})


@pytest.fixture
def post(pull):
    return lambda changes, findings=(), **options: publish_comments(
        connect(pull), review(changes, findings, head=pull.head), USUAL, **options
    )


def open_threads(pull):
    threads = zip(commented(pull), pull.review_comments, strict=True)
    return [name for name, thread in threads if thread["id"] not in pull.resolved]


def test_only_what_meets_fail_on_blocks_the_merge(gitlab, pull, post):
    gitlab.threads_must_be_resolved = True
    gitlab.fail("PUT", "/discussions/", 502)
    post(*many(breaks=1, affected=1), fail_on="breaks")
    assert (counts(pull), open_threads(pull)) == ((1, 2, 1), ["breaks"])
    before = len(gitlab.writes)
    post(*many(breaks=1, affected=1), fail_on="breaks")
    assert len(gitlab.writes) == before
    post(*many(breaks=1, affected=1), fail_on="affected")
    assert open_threads(pull) == ["breaks", "affected"]
    post(*many(breaks=1, affected=1))
    assert open_threads(pull) == []
    post([change()])
    assert pull.review_comments == []


def test_threads_stay_open_where_that_blocks_nothing(pull, post):
    post(*many(breaks=1, affected=1))
    assert open_threads(pull) == ["breaks", "affected"]


@pytest.mark.parametrize("person", ["maintainer", "project_bot"])
def test_a_thread_that_a_person_resolved_stays_so_even_under_our_account(gitlab, pull, post, person):
    gitlab.threads_must_be_resolved = True
    post(*BROKEN, fail_on="breaks")
    pull.resolve(pull.review_comments[0])
    pull.review_comments[0]["resolved_by"] = person
    pull.push({"other.py": "1"})
    post(*BROKEN, fail_on="breaks")
    assert open_threads(pull) == []


def test_a_thread_that_a_person_reopened_and_answered_stays_open(gitlab, pull, post):
    gitlab.threads_must_be_resolved = True
    post(*BROKEN)
    pull.resolved.clear()
    pull.reply(pull.review_comments[0], "This must be mended first.")
    pull.push({"other.py": "1"})
    post(*BROKEN)
    assert pull.resolved == set()


def test_an_answered_thread_is_resolved_once_it_is_fixed(pull, post):
    post(*BROKEN)
    pull.reply(thread := pull.review_comments[0], "On it.")
    pull.push({"job.py": AFTER})
    post([change()])
    assert (pull.resolved, "**Fixed**" in thread["body"]) == ({thread["id"]}, True)


@pytest.mark.parametrize("later", [many(breaks=2), many(breaks=1), ([change()], [])], ids=["same", "fewer", "none"])
def test_the_drafts_of_a_crashed_run_are_used_or_dropped(gitlab, pull, post, later):
    gitlab.fail("POST", "/bulk_publish$", 502, times=4)
    with pytest.raises(TransientError):
        post(*many(breaks=2))
    assert len(gitlab.drafts) == 2
    post(*later)
    assert (len(pull.reviews), len(pull.review_comments), gitlab.drafts) == (bool(later[1]), len(later[1]), [])


def test_the_limit_on_notes_is_waited_out_between_drafts(gitlab, pull, post):
    gitlab.creations_a_minute = 2
    post(*many(breaks=3))
    assert counts(pull) == (1, 3, 1)


def test_the_pending_review_of_the_tokens_owner_is_not_published(gitlab, pull, post):
    gitlab.drafts.append(draft := {"id": 1, "note": "A private thought", "author": gitlab.bot})
    [warning] = post([change()], [finding("affected", caller="lost")])
    assert ("pending review" in warning, gitlab.drafts, counts(pull)) == (True, [draft], (0, 0, 1))
    assert "`lost`" in summary(pull)


@pytest.mark.parametrize("how", ["dropped", "refused"])
def test_a_comment_that_gitlab_does_not_take_goes_in_the_summary(gitlab, pull, post, how):
    if how == "dropped":
        gitlab.drops = 1
    else:
        gitlab.before("POST", "/draft_notes$", lambda: gitlab.fail("POST", "/draft_notes$", 400, "line_code"))
    for _ in range(2):
        post(*many(affected=2))
    assert (counts(pull), gitlab.drafts) == ((1, 1, 1) if how == "dropped" else (0, 0, 1), [])
    assert "`user1`" in summary(pull)


def test_diff_refs_are_waited_for_and_the_next_run_makes_up_for_them(gitlab, pull, post):
    gitlab.unready_reads = 99
    [warning] = post(*BROKEN)
    assert ("has not made this commit's diff" in warning, counts(pull)) == (True, (0, 0, 1))
    gitlab.unready_reads = 3
    assert (post(*BROKEN), counts(pull)) == ([], (1, 1, 1))


def test_a_head_that_moves_after_the_drafts_gets_nothing(gitlab, pull, post):
    gitlab.intercept("POST", "/draft_notes$", lambda request, proceed: (proceed(), pull.push({"other.py": "1"}))[0])
    with pytest.raises(HeadMovedError):
        post(*BROKEN)
    assert (counts(pull), gitlab.drafts) == ((0, 0, 0), [])


def test_a_redirect_is_not_followed(gitlab, post):
    moved = Response({}, 302, {"Location": f"{gitlab.api_url}/elsewhere"})
    gitlab.intercept("GET", "/discussions$", lambda request, proceed: moved)
    with pytest.raises(HostError, match="redirects"):
        post(*BROKEN)
    assert "/elsewhere" not in [request.path for request in gitlab.requests]


def test_no_text_makes_a_reference_or_a_quick_action(gitlab, pull):
    for text in [*HOSTILE[:7], "/merge", "/close\n/label ~bug"]:
        publish_comments(connect(pull), review_full_of(text, head=pull.head), USUAL)
        assert (gitlab.violations, len(pull.review_comments)) == ([], 1)
