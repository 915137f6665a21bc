import json

import pytest

from tests.support.fake_github import READ_ONLY
from tests.support.repos import run_reviewbot
from tests.support.shop import BREAKING, SHOP, counts


@pytest.fixture
def pull(github):
    return github.create_repository("acme/shop", SHOP).open_pull(BREAKING, draft=True)


@pytest.fixture
def pr(github, quick_clients):
    def run(*arguments, token=None):
        token = token or github.issue_token(login="maintainer")
        return run_reviewbot("pr", *arguments, env=github.environment() | {"GITHUB_TOKEN": token.value})

    return run


def test_it_prints_the_review_and_writes_nothing(github, pull, pr):
    result = pr("acme/shop#1")
    assert (result.exit_code, github.writes) == (0, [])
    assert "job.py:5" in result.stdout
    assert pr(f"{github.server_url}/acme/shop/pull/1/files", "--fail-on", "breaks").exit_code == 1


def test_a_merged_pull_request_still_has_its_review(pull, pr):
    pull.merge()
    findings = json.loads(pr("acme/shop#1", "--format", "json").stdout)["findings"]
    assert [(finding["path"], finding["line"]) for finding in findings if finding["verdict"] == "breaks"] == [
        ("job.py", 5)
    ]


def test_it_names_a_spoiled_policy_and_passes_the_mend(pull, pr):
    spoiling = pull.repository.open_pull({".reviewbot.toml": "hops = 9"})
    assert "`hops` cannot be 9" in pr("acme/shop#2").stdout
    spoiling.merge()
    pull.repository.open_pull({".reviewbot.toml": None})
    assert [pr(f"acme/shop#{number}").exit_code for number in (1, 3)] == [2, 0]


def test_post_comments_once_as_the_tokens_owner(pull, pr):
    assert [pr("acme/shop#1", "--post").exit_code for _ in range(2)] == [0, 0]
    assert counts(pull) == (1, 1, 1)
    assert pull.review_comments[0]["user"]["login"] == "maintainer"


def test_post_without_the_permission_is_an_error_after_the_review(github, pull, pr):
    result = pr("acme/shop#1", "--post", token=github.issue_token(READ_ONLY))
    assert (result.exit_code, "job.py:5" in result.stdout) == (2, True)
    assert "pull_requests=write" in result.stderr


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("acme/shop", "OWNER/REPO#NUMBER"),
        ("acme/..#1", "OWNER/REPO#NUMBER"),
        ("acme/shop#2", "Check the name and number"),
        ("https://other.invalid/acme/shop/pull/1", "is not the configured GitHub"),
    ],
)
def test_a_bad_name_is_explained(pull, pr, name, message):
    result = pr(name)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
