"""Posting is reconciliation. The reviews here are made by hand; the pull requests and their hunks are real.

Each test runs against both fakes, through the real clients.
"""

import pytest

from reviewbot.hosts.comments import publish_comments
from reviewbot.hosts.errors import HeadMovedError, HostError
from reviewbot.hosts.github.client import Client
from reviewbot.hosts.github.code_host import GitHubPull
from reviewbot.hosts.github.endpoints import Endpoints
from reviewbot.hosts.github.pulls import read_pull
from reviewbot.hosts.retry import Retrier
from reviewbot.reviewing.model import Gap
from reviewbot.reviewing.selection import Limits, first_comments
from tests.support.fake_github import FakeGitHub
from tests.support.fake_gitlab import FakeGitLab, connect
from tests.support.made_reviews import HOSTILE, change, finding, review, review_full_of
from tests.support.posting import AFTER, BEFORE, BROKEN, REWRITTEN, USUAL, commented, many, places, summary
from tests.support.shop import counts


@pytest.fixture(params=["github", "gitlab"])
def hub(tmp_path, request, monkeypatch):
    is_gitlab = request.param == "gitlab"
    with FakeGitLab(tmp_path) if is_gitlab else FakeGitHub(tmp_path, enterprise=request.param == "enterprise") as fake:
        monkeypatch.setattr(Retrier, "sleep", fake.sleep)
        yield fake


@pytest.fixture
def pull(hub):
    return hub.create_repository("acme/shop", {"pay.py": BEFORE, "job.py": BEFORE}).open_pull({"pay.py": AFTER})


@pytest.fixture
def post(hub, pull):
    """Publishes a review of the head as a new process would, and gives the writes that it took."""

    def host():
        if isinstance(hub, FakeGitLab):
            return connect(pull)
        client = Client(Endpoints.from_environment(hub.environment()), hub.issue_token().value)
        return GitHubPull(client, read_pull(client, "acme/shop", pull.number))

    def publish(changes=(), findings=(), *, limits=USUAL, made=None, **fields):
        before = len(hub.writes)
        publish_comments(host(), made or review(changes, findings, head=pull.head, **fields), limits)
        return hub.writes[before:]

    return publish


@pytest.mark.parametrize("hub", ["github", "enterprise", "gitlab"], indirect=True)
def test_a_break_gets_a_comment_and_a_summary_and_a_second_run_writes_nothing(pull, post):
    post(*BROKEN)
    assert counts(pull) == (1, 1, 1)
    assert places(pull) == [("pay.py", "RIGHT", 1)]
    assert f"/blob/{pull.head}/job.py#L2" in pull.review_comments[0]["body"]
    assert post(*BROKEN) == []


def test_nothing_to_report_means_no_comment(post):
    assert post([change()], [finding("affected", in_diff=True)]) == []


def test_a_deletion_is_commented_on_the_old_side_under_the_files_new_name(pull, post):
    pull.push({"pay.py": None, "billing.py": BEFORE.replace("line 20\n", "").replace("line 1\n", "one\n")})
    post([change(line=20, side="base", kinds=["removed"])], [finding()])
    assert places(pull) == [("billing.py", "LEFT", 20)]


def test_an_anchor_off_the_hunks_moves_to_the_symbols_nearest_line_in_them(pull, post):
    post([change(line=9, new_lines=(3, 12))], [finding()])
    assert places(pull) == [("pay.py", "RIGHT", 4)]


@pytest.mark.parametrize(
    "nowhere",
    [change(line=30, new_lines=(28, 32)), change(path="job.py"), change(path="huge.py"), change(line=2, side="base")],
    ids=["off the hunks", "unchanged file", "no patch", "old side of a kept line"],
)
def test_a_comment_with_no_place_goes_in_the_summary_and_does_not_fail_the_others(hub, pull, post, nowhere):
    pull.push({"huge.py": "x\n" * 4_000})
    post([nowhere, change("refund")], [finding("affected", nowhere.symbol, "lost"), finding(changed="pay.py::refund")])
    assert commented(pull) == ["refund"]
    assert "`lost`" in summary(pull)
    assert not {400, 422} & {request.status for request in hub.requests}


def test_a_call_that_the_base_branch_breaks_is_commented_where_it_is_added(pull, post):
    post([], [finding(changed="lib.py::gone", path="pay.py", line=1, after_merge=True, commit=pull.head)])
    assert places(pull) == [("pay.py", "RIGHT", 1)]


@pytest.mark.parametrize(
    ("verdicts", "limits", "expected"),
    [
        ({"affected": 8, "breaks": 2}, USUAL, ["breaks"] * 2 + ["affected"] * 5),
        ({"affected": 8, "breaks": 7}, USUAL, ["breaks"] * 7 + ["affected"] * 3),
        ({"affected": 2, "breaks": 12}, USUAL, ["breaks"] * 10),
        ({"affected": 2, "breaks": 1}, Limits(10, 0), ["breaks"]),
        ({"breaks": 1}, Limits(0, 5), []),
    ],
)
def test_breaks_get_the_room_first_and_the_rest_go_in_the_summary(pull, post, verdicts, limits, expected):
    pull.push({"pay.py": REWRITTEN})
    changes, findings = many(**verdicts)
    post(changes, findings, limits=limits)
    assert commented(pull) == expected
    assert [impact.findings[0].verdict for impact in first_comments(review(changes, findings), limits)] == expected
    everything = "".join(comment["body"] for comment in pull.review_comments + pull.issue_comments)
    assert all(f"`user{line}`" in everything for line in range(1, len(changes) + 1))


def test_the_limit_holds_over_pushes_and_a_shift_in_rank_posts_nothing_new(pull, post):
    pull.push({"pay.py": REWRITTEN})
    changes, findings = many(affected=8, breaks=9)
    post(changes, findings[:8])
    pull.push({"other.py": "1"})
    post(changes, findings[:8][::-1])
    assert counts(pull) == (1, 5, 1)
    pull.reply(pull.review_comments[4], "Noted.")
    pull.push({"other.py": "2"})
    post(changes, findings)
    assert sorted(comment["body"][:4] for comment in pull.review_comments) == ["<!--"] * 10 + ["Note"]
    assert sum("1 caller breaks" in comment["body"] for comment in pull.review_comments) == 9


@pytest.mark.parametrize("how", ["push", "rebase", "force-push that outdates the comment"])
def test_a_new_head_edits_the_comment(pull, post, how):
    post(*BROKEN)
    [first] = pull.review_comments
    if how == "push":
        pull.push({"pay.py": "new\n" + AFTER})
    else:
        pull.push({"pay.py": AFTER if how == "rebase" else REWRITTEN}, onto=pull.repository.push({"other.py": "1"}))
    post([change()], [finding(), finding(caller="second")])
    assert counts(pull) == (1, 1, 1)
    assert "2 callers break" in first["body"]
    assert pull.head in first["body"]


def test_a_symbol_renamed_by_a_later_push_keeps_its_comment(pull, post):
    post(*BROKEN)
    pull.push({"other.py": "1"})
    post([change("bill", old_symbol="pay.py::charge", kinds=["renamed"])], [finding(changed="pay.py::bill")])
    assert (counts(pull), commented(pull)) == ((1, 1, 1), ["bill"])


def test_a_fixed_finding_is_removed_and_the_summary_says_so(pull, post):
    post(*BROKEN)
    pull.push({"job.py": AFTER})
    post([change()])
    assert counts(pull) == (1, 0, 1)
    assert "no breaks found" in summary(pull)


@pytest.mark.parametrize("touch", ["reply", "resolve"])
def test_a_thread_that_a_person_touched_is_marked_fixed_and_reused(pull, post, touch):
    post(*BROKEN)
    [thread] = pull.review_comments
    pull.reply(thread, "On it.") if touch == "reply" else pull.resolve(thread)
    assert post(*BROKEN) == []
    pull.push({"job.py": AFTER})
    post([change()], [finding("affected", in_diff=True)])
    fixed = thread["body"]
    assert f"**Fixed** as of `{pull.head[:10]}`.\n\n~~**`charge` now requires" in fixed
    pull.push({"other.py": "1"})
    post([change()])
    assert thread["body"] == fixed
    pull.push({"job.py": BEFORE})
    post(*BROKEN)
    assert "Fixed" not in thread["body"]
    assert len(pull.reviews) == 1
    assert (thread["id"] in pull.resolved) == (touch == "resolve")


@pytest.mark.parametrize(
    ("later", "word"),
    [
        ({"findings": [finding(suppressed=True)]}, "Accepted"),
        ({"gaps": [Gap("job.py", "syntax error")]}, "No longer"),
        ({"gaps": [Gap("unrelated.py", "syntax error")]}, "Fixed"),
    ],
)
def test_a_finding_is_called_fixed_only_if_it_was_neither_suppressed_nor_hidden(pull, post, later, word):
    post(*BROKEN)
    pull.resolve(pull.review_comments[0])
    pull.push({"job.py": AFTER})
    post([change()], **later)
    assert f"-->\n**{word}" in pull.review_comments[0]["body"]


def test_a_thread_whose_break_joins_another_comment_is_not_called_fixed(pull, post):
    def removed(*names):
        changes = [change(name, kinds=["removed"], summary="was removed") for name in names]
        return changes, [finding(changed=f"pay.py::{name}", line=line) for line, name in enumerate(names, 1)]

    post(*removed("refund", "void"))
    first, second = pull.review_comments
    pull.reply(second, "On it.")
    post(*removed("charge", "refund", "void"))
    assert pull.review_comments[:2] == [first, second]
    assert "**`refund` was removed. 1 caller breaks in 3 places.** The same goes for `charge`, `void`." in first["body"]
    assert "**Still breaks**" in second["body"]
    assert "`refund` was removed, with 2 more like it, which breaks" in summary(pull)


def test_copies_of_our_markers_are_left_alone_and_pages_are_followed(hub, pull, post):
    post(*BROKEN)
    inline, whole = pull.review_comments.pop()["body"], pull.issue_comments.pop()["body"]
    for login in ["stranger", "other[bot]", "github-actions"] * 40:
        pull.comment_on("pay.py", 1, inline, login)
        pull.say(whole, login)
    pull.say(f"Another workflow quotes:\n{whole}", hub.bot)
    post(*BROKEN)
    assert counts(pull) == (2, 121, 122)
    pull.resolve(pull.review_comments[-1])
    assert post(*BROKEN) == []
    post([change()])
    assert counts(pull) == (2, 121, 122)


def test_twins_from_two_runs_at_once_are_removed(hub, pull, post):
    post(*BROKEN)
    pull.comment_on("pay.py", 1, pull.review_comments[0]["body"], hub.bot)
    pull.say(summary(pull), hub.bot)
    post(*BROKEN)
    assert counts(pull) == (1, 1, 1)


def test_a_head_that_moved_meanwhile_gets_nothing(hub, pull, post):
    hub.before("GET", "/(files|diffs)$", lambda: pull.push({"other.py": "1"}))
    with pytest.raises(HeadMovedError):
        post(*BROKEN)
    assert hub.writes == []


def test_hostile_text_is_posted_as_text_and_read_back_unchanged(pull, post):
    made = review_full_of(" ".join(HOSTILE[:4]) + "\n" + HOSTILE[-3], head=pull.head)
    post(made=made)
    assert counts(pull) == (1, 1, 1)
    assert post(made=made) == []


@pytest.mark.parametrize("reference", ["$1", "&1", "acme/shop$1", "!1", "~bug", "%v1"])
def test_what_gitlab_takes_for_a_reference_is_posted_as_code(pull, post, reference):
    post([change(summary=f"costs {reference} now")], [finding()])
    assert f"costs `{reference}` now" in pull.review_comments[0]["body"]


def test_a_newer_format_is_refused_only_in_our_own_comments(hub, pull, post):
    pull.say("<!-- reviewbot:v2 {summary} -->\nPasted.", "stranger")
    post(*BROKEN)
    pull.review_comments[0]["body"] = "<!-- reviewbot:v2 {symbol} -->\nFrom the future."
    before = len(hub.writes)
    with pytest.raises(HostError, match=r"newer reviewbot.*\nUpgrade"):
        post(*BROKEN)
    assert len(hub.writes) == before


def test_a_symbol_that_only_tests_call_gives_up_its_room(pull, post):
    pull.push({"pay.py": REWRITTEN})
    changes = [change("tested", 1), change("used", 2)]
    findings = [finding("affected", "pay.py::tested", in_test=True), finding("affected", "pay.py::used")]
    post(changes, findings[:1], limits=Limits(10, 1))
    pull.push({"other.py": "1"})
    post(changes, findings, limits=Limits(10, 1))
    assert commented(pull) == ["used"]


@pytest.mark.parametrize(
    "fault",
    [
        {"status": 502, "took_effect": True},
        {"status": 502},
        {"status": None, "took_effect": True},
        {"status": 429, "headers": {"Retry-After": "7"}},
    ],
    ids=["502 after the write", "502 before the write", "connection lost after the write", "429"],
)
@pytest.mark.parametrize("step", ["/(reviews|draft_notes)$", "/(reviews|bulk_publish)$", "/(issues/1/comments|notes)$"])
def test_a_passing_fault_in_a_write_gives_exactly_one_review(hub, pull, post, fault, step):
    pull.push({"pay.py": REWRITTEN})
    hub.fail("POST", step, **fault)
    post(*many(breaks=2))
    assert counts(pull) == (1, 2, 1)
    assert post(*many(breaks=2)) == []
