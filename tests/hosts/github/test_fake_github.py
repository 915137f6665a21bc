"""The fake must refuse what GitHub refuses, or the other tests prove nothing."""

import pytest
import requests

from tests.support.fake_github import Request, description

BEFORE = "".join(f"line {number}\n" for number in range(1, 41))
GOOD = {"path": "pay.py", "line": 4, "side": "RIGHT", "body": "Hello"}


@pytest.fixture
def pull(github):
    shop = github.create_repository("acme/shop", {"pay.py": BEFORE, "job.py": BEFORE})
    return shop.open_pull({"pay.py": BEFORE.replace("line 1\n", "one\n").replace("line 30\n", ""), "a.png": b"\0"})


@pytest.fixture
def send(github):
    headers = {"Authorization": f"token {github.issue_token().value}"}
    return lambda path, body: requests.post(github.api_url + path, json=body, headers=headers, timeout=10)


def test_one_bad_comment_fails_the_whole_review(github, pull, send):
    def review(comment, **fields):
        body = {"event": "COMMENT", "body": "Hi", "commit_id": pull.head, "comments": [GOOD, GOOD | comment]}
        return send("/repos/acme/shop/pulls/1/reviews", body | fields).status_code

    bad = [{"line": 5}, {"side": "LEFT"}, {"path": "job.py"}, {"path": "a.png"}, {"start_line": 4}, {"body": " "}]
    bad += [{"start_line": 2, "line": 29}, {"subject_type": "file"}, {"start_side": None}, {"body": "x" * 65_537}]
    for github.old_wording in (False, True):
        assert {review(comment) for comment in bad} == {422}
    assert review({}, commit_id=pull.head[:12]) == 422
    assert pull.reviews == pull.review_comments == []
    assert review({"line": 30, "side": "LEFT"}) == 200


def test_pending_reviews_and_replies(pull, send):
    assert [send("/repos/acme/shop/pulls/1/reviews", {}).status_code for _ in range(2)] == [200, 422]
    comments = "/repos/acme/shop/pulls/1/comments"
    refusal = send(comments, GOOD | {"commit_id": pull.head, "line": 9}).json()
    assert refusal["errors"][0]["field"] == "pull_request_review_thread.line"
    first = send(comments, GOOD | {"commit_id": pull.head}).json()
    reply = send(comments, {"in_reply_to": first["id"], "body": "Hi"}).json()
    assert send(comments, {"in_reply_to": reply["id"], "body": "Hi"}).status_code == 422


def test_check_runs_have_limits(pull, send):
    note = {"path": "job.py", "start_line": 1, "end_line": 1, "annotation_level": "warning", "message": "m"}

    def run(count, **fields):
        output = {"title": "t", "summary": "s", "annotations": [note] * count}
        body = {"name": "n", "head_sha": pull.head, "output": output} | fields
        return send("/repos/acme/shop/check-runs", body).status_code

    assert (run(50), run(51), run(1, status="completed")) == (201, 422, 422)


def test_graphql_demands_first_and_refuses_to_resolve(pull, send):
    threads = (
        '{ repository(owner: "acme", name: "shop") { pullRequest(number: 1) { reviewThreads { nodes { id } } } } }'
    )
    resolve = 'mutation { resolveReviewThread(input: {threadId: "1"}) { thread { id } } }'
    assert "`first`" in send("/graphql", {"query": threads}).json()["errors"][0]["message"]
    assert send("/graphql", {"query": resolve}).json()["errors"][0]["type"] == "FORBIDDEN"


@pytest.mark.skipif(
    not (description.OPENAPI.exists() and description.GRAPHQL.exists()),
    reason="GitHub's API description is not installed, so no request is checked against it: run `make node-modules`.",
)
def test_requests_are_checked_against_githubs_own_description():
    def faults(path, body):
        return description.rest_faults(Request("POST", path, {}, {}, body))

    reviews = "/repos/acme/shop/pulls/1/reviews"
    assert faults(reviews, b'{"event": "COMMENT"}') == []
    assert faults(reviews, b'{"event": "SHOUT"}')
    assert faults(reviews, b'{"comments": [{"path": "a", "body": "b", "row": 1}]}') == ["unknown key row"]
    assert faults("/repos/acme/shop/nothing", b"{}") == ["no such operation"]
    assert description.query_faults("{ viewer { nickname } }")
