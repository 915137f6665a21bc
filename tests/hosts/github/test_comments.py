"""Posting is reconciliation. The reviews here are made by hand; the pull requests and their hunks are real."""

import pytest

from reviewbot.hosts.comments import publish_comments
from reviewbot.hosts.errors import HeadMovedError, HostError, NotAllowedError, TransientError
from reviewbot.hosts.github.code_host import GitHubPull
from reviewbot.hosts.github.pulls import read_pull
from reviewbot.reviewing.model import Gap
from reviewbot.reviewing.selection import Limits, first_comments
from tests.support.fake_github import READ_ONLY, Refusal
from tests.support.made_reviews import HOSTILE, change, finding, review, review_full_of
from tests.support.shop import counts

USUAL = Limits(total=10, without_break=5)
BEFORE = "".join(f"line {number}\n" for number in range(1, 41))
AFTER = BEFORE.replace("line 1\n", "first\n")
REWRITTEN = BEFORE.replace("line", "row")
BROKEN = [change()], [finding()]


@pytest.fixture
def pull(github):
    return github.create_repository("acme/shop", {"pay.py": BEFORE, "job.py": BEFORE}).open_pull({"pay.py": AFTER})


@pytest.fixture
def post(github, connect, pull):
    """Publishes a review of the head as a new process would, and gives the writes that it took."""

    def publish(changes=(), findings=(), *, limits=USUAL, client=None, made=None, **fields):
        client, before = client or connect(), len(github.writes)
        made = made or review(changes, findings, head=pull.head, **fields)
        publish_comments(GitHubPull(client, read_pull(client, "acme/shop", pull.number)), made, limits)
        return github.writes[before:]

    return publish


def places(pull):
    return [(comment["path"], comment["side"], comment["line"]) for comment in pull.review_comments]


def summary(pull):
    return pull.issue_comments[-1]["body"]


def many(**verdicts):
    """That many changed symbols of each verdict, each on a line of its own, with one caller."""
    kinds = [verdict for verdict, count in verdicts.items() for _ in range(count)]
    changes = [change(f"{kind}{line}", line, summary=f"has edit {line}") for line, kind in enumerate(kinds, 1)]
    return changes, [
        finding(verdict, made.symbol, f"user{made.anchor.line}", rule="default-changed")
        for verdict, made in zip(kinds, changes, strict=True)
    ]


def commented(pull):
    return [comment["body"].split("`")[1].rstrip("0123456789") for comment in pull.review_comments]


@pytest.mark.parametrize("github", ["github.com", "enterprise"], indirect=True)
def test_a_break_gets_a_comment_and_a_summary_and_a_second_run_writes_nothing(pull, post):
    post(*BROKEN)
    assert counts(pull) == (1, 1, 1)
    assert places(pull) == [("pay.py", "RIGHT", 1)]
    assert f"/acme/shop/blob/{pull.head}/job.py#L2" in pull.review_comments[0]["body"]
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
def test_a_comment_with_no_place_goes_in_the_summary_and_does_not_fail_the_others(github, pull, post, nowhere):
    pull.push({"huge.py": "x\n" * 4_000})
    post([nowhere, change("refund")], [finding("affected", nowhere.symbol, "lost"), finding(changed="pay.py::refund")])
    assert commented(pull) == ["refund"]
    assert "`lost`" in summary(pull)
    assert 422 not in [request.status for request in github.requests]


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


def test_copies_of_our_markers_are_left_alone_and_pages_are_followed(pull, post):
    post(*BROKEN)
    inline, whole = pull.review_comments.pop()["body"], pull.issue_comments.pop()["body"]
    for login in ["stranger", "other[bot]", "github-actions"] * 40:
        pull.comment_on("pay.py", 1, inline, login)
        pull.say(whole, login)
    pull.say(f"Another workflow quotes:\n{whole}", "github-actions[bot]")
    post(*BROKEN)
    assert counts(pull) == (2, 121, 122)
    pull.resolve(pull.review_comments[-1])
    assert post(*BROKEN) == []
    post([change()])
    assert counts(pull) == (2, 121, 122)


def test_twins_from_two_runs_at_once_are_removed(pull, post):
    post(*BROKEN)
    pull.comment_on("pay.py", 1, pull.review_comments[0]["body"], "github-actions[bot]")
    pull.say(summary(pull), "github-actions[bot]")
    post(*BROKEN)
    assert counts(pull) == (1, 1, 1)


def test_a_head_that_moved_meanwhile_gets_nothing(github, pull, post):
    github.before("GET", "/files$", lambda: pull.push({"other.py": "1"}))
    with pytest.raises(HeadMovedError):
        post(*BROKEN)
    assert github.writes == []


FAULTS = {
    "502 after the write": {"status": 502, "took_effect": True},
    "502 before the write": {"status": 502},
    "connection lost after the write": {"status": None, "took_effect": True},
    "403 with Retry-After": {"status": 403, "message": "Slow down", "headers": {"Retry-After": "7"}},
    "403 without": {"status": 403, "message": "You have exceeded a secondary rate limit."},
    "429 with Retry-After": {"status": 429, "headers": {"Retry-After": "7"}},
    "429 without": {"status": 429},
    "422 for spam": {"status": 422, "message": "Validation Failed: was submitted too quickly"},
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_passing_fault_at_each_step_neither_duplicates_nor_loses(github, pull, post, fault):
    for method, path in [("GET", "/files$"), ("POST", "/reviews$"), ("POST", "/issues/1/comments$")]:
        github.fail(method, path, **FAULTS[fault])
    post(*BROKEN)
    assert counts(pull) == (1, 1, 1)
    assert post(*BROKEN) == []


@pytest.mark.parametrize("body_kept", [False, True])
def test_a_422_moves_the_comments_into_the_summary_until_the_next_push(github, pull, post, body_kept):
    def refuse(request, proceed):
        if body_kept:
            proceed()
            pull.review_comments.clear()
        return Refusal(422, "Unprocessable Entity", ["Line could not be resolved"]).response

    github.intercept("POST", "/reviews$", refuse)
    affected = [change()], [finding("affected", caller="lost")]
    post(*affected)
    assert counts(pull) == (body_kept, 0, 1)
    assert "`lost`" in summary(pull)
    assert post(*affected) == []
    pull.push({"other.py": "1"})
    post(*affected)
    assert counts(pull) == (body_kept + 1, 1, 1)


def test_a_pending_review_is_named_and_the_next_run_on_that_head_posts_inline(connect, pull, post):
    pull.reviews.append({"id": 1, "state": "PENDING", "user": {"login": "github-actions[bot]"}})
    client = connect()
    [warning] = publish_comments(
        GitHubPull(client, read_pull(client, "acme/shop", 1)), review(*BROKEN, head=pull.head), USUAL
    )
    assert ("one pending review" in warning, counts(pull)) == (True, (1, 0, 1))
    pull.reviews.clear()
    post(*BROKEN)
    assert counts(pull) == (1, 1, 1)


@pytest.mark.parametrize(
    "error",
    [
        {"type": "RATE_LIMIT", "code": "graphql_rate_limit", "message": "API rate limit already exceeded."},
        {"type": "RATE_LIMITED", "message": "API rate limit exceeded."},
        {"message": "Something went wrong while executing your query."},
    ],
)
def test_a_graphql_rate_limit_or_timeout_is_waited_out(github, pull, post, error):
    post(*BROKEN)
    pull.push({"job.py": AFTER})
    github.fail_graphql(error, times=2)
    post([change()])
    assert counts(pull) == (1, 0, 1)


def test_a_comment_deleted_before_its_edit_is_posted_again(github, pull, post):
    post(*BROKEN)
    pull.push({"other.py": "1"})
    github.before("PATCH", "/pulls/comments/", pull.review_comments.clear)
    github.before("PATCH", "/issues/comments/", pull.issue_comments.clear)
    post(*BROKEN)
    assert counts(pull) == (2, 1, 1)


def test_a_head_that_moves_between_two_tries_gets_nothing(github, pull, post):
    github.intercept("POST", "/reviews$", lambda request, proceed: pull.push({"other.py": "1"}) and None)
    with pytest.raises(HeadMovedError):
        post(*BROKEN)
    assert counts(pull) == (0, 0, 0)


def test_a_spent_quota_is_waited_out_only_if_it_resets_soon(github, connect, pull, post):
    token = github.issue_token()
    token.quota, token.quota_resets_at = 3, github.now() + 3_000
    with pytest.raises(TransientError) as raised:
        post(*BROKEN, client=connect(token))
    assert 2_900 < raised.value.retry_after < 3_100
    token.quota_resets_at = github.now() + 100
    post(*BROKEN, client=connect(token))
    assert counts(pull) == (1, 1, 1)


def test_the_limit_on_creations_is_waited_out(github, pull, post):
    github.creations_a_minute = 1
    post(*BROKEN)
    assert counts(pull) == (1, 1, 1)


def test_a_fault_that_lasts_ends_in_an_error_after_few_tries(github, post):
    github.fail("POST", "/reviews$", 502, times=99)
    with pytest.raises(TransientError, match="502"):
        post(*BROKEN)
    assert len(github.writes) == 4


def test_tokens_that_cannot_write_are_told_apart(github, connect, post):
    with pytest.raises(NotAllowedError, match="pull_requests=write"):
        post(*BROKEN, client=connect(github.issue_token(READ_ONLY)))
    with pytest.raises(NotAllowedError, match="can see the repository"):
        post(*BROKEN, client=connect(github.issue_token(repositories=["acme/other"])))
    with pytest.raises(HostError, match="expired"):
        post(*BROKEN, client=connect(github.issue_token(lifetime=-1)))


def test_hostile_text_is_posted_as_text_and_read_back_unchanged(pull, post):
    made = review_full_of(" ".join(HOSTILE[:4]) + "\n" + HOSTILE[-3], head=pull.head)
    post(made=made)
    assert counts(pull) == (1, 1, 1)
    assert post(made=made) == []


def test_3000_files_and_5000_callers_stay_within_the_limits(github, pull, post):
    pull.push({f"many/{number:04}.py": f"value = {number}\n" for number in range(3_100)})
    changes = [change(path=f"many/{number:04}.py") for number in range(3_099, 0, -1)]
    findings = [finding(changed=made.symbol) for made in changes]
    post(changes, findings + [finding(changed=changes[100].symbol, caller=f"f{number}") for number in range(5_000)])
    # GitHub lists only the first 3,000 files, so no later one has a place.
    assert [comment["path"] for comment in pull.review_comments] == [f"many/{n}.py" for n in range(2_999, 2_989, -1)]
    assert counts(pull) == (1, 10, 1)
    assert len(github.requests) < 50


def test_a_newer_format_is_refused_only_in_our_own_comments(github, pull, post):
    pull.say("<!-- reviewbot:v2 {summary} -->\nPasted.", "stranger")
    post(*BROKEN)
    pull.review_comments[0]["body"] = "<!-- reviewbot:v2 {symbol} -->\nFrom the future."
    before = len(github.writes)
    with pytest.raises(HostError, match=r"newer reviewbot.*\nUpgrade"):
        post(*BROKEN)
    assert len(github.writes) == before


def test_a_symbol_that_only_tests_call_gives_up_its_room(pull, post):
    pull.push({"pay.py": REWRITTEN})
    changes = [change("tested", 1), change("used", 2)]
    findings = [finding("affected", "pay.py::tested", in_test=True), finding("affected", "pay.py::used")]
    post(changes, findings[:1], limits=Limits(10, 1))
    pull.push({"other.py": "1"})
    post(changes, findings, limits=Limits(10, 1))
    assert commented(pull) == ["used"]
