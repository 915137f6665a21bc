"""GitHub's own limits and faults while posting. `tests/hosts/test_posting.py` has what all hosts share."""

import pytest

from reviewbot.hosts.comments import publish_comments
from reviewbot.hosts.errors import HeadMovedError, HostError, NotAllowedError, TransientError
from reviewbot.hosts.github.code_host import GitHubPull
from reviewbot.hosts.github.pulls import read_pull
from tests.support.fake_github import READ_ONLY, Refusal
from tests.support.made_reviews import change, finding, review
from tests.support.posting import AFTER, BEFORE, BROKEN, USUAL, summary
from tests.support.shop import counts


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


def test_3000_files_and_5000_callers_stay_within_the_limits(github, pull, post):
    pull.push({f"many/{number:04}.py": f"value = {number}\n" for number in range(3_100)})
    changes = [change(path=f"many/{number:04}.py") for number in range(3_099, 0, -1)]
    findings = [finding(changed=made.symbol) for made in changes]
    post(changes, findings + [finding(changed=changes[100].symbol, caller=f"f{number}") for number in range(5_000)])
    # GitHub lists only the first 3,000 files, so no later one has a place.
    assert [comment["path"] for comment in pull.review_comments] == [f"many/{n}.py" for n in range(2_999, 2_989, -1)]
    assert counts(pull) == (1, 10, 1)
    assert len(github.requests) < 50
