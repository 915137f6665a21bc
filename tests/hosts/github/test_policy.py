"""Pull requests that change the policy, and policies that are links."""

import pytest

from reviewbot.config import load_settings
from reviewbot.hosts.host import Commits
from reviewbot.hosts.policy import choose_policy
from tests.support.actions import Job
from tests.support.shop import BREAKING, JOB, SHOP, counts

pytestmark = pytest.mark.usefixtures("quick_clients")
FILES = pytest.mark.parametrize(
    ("name", "heading"), [(".reviewbot.toml", ""), ("pyproject.toml", "[tool.reviewbot]\n")]
)
GOOD, BAD = 'fail-on = "breaks"\n', 'fail-on = "break"\n'


def run(pull, **variables):
    return Job.for_pull(pull, checkout=False).run(**variables)


@FILES
def test_the_pull_request_that_spoils_it_is_told_and_the_one_that_mends_it_passes(github, name, heading):
    shop = github.create_repository("acme/shop", SHOP | {name: heading + GOOD})
    spoiling, older = shop.open_pull({name: heading + BAD}), shop.open_pull({"a.txt": "1"})
    assert run(spoiling).status == 1
    assert all(words in spoiling.issue_comments[0]["body"] for words in (name, "stop every review", "Did you mean"))
    spoiling.merge()
    bystander, mending = shop.open_pull({"a.txt": "2"}), shop.open_pull({name: heading + GOOD})
    assert [run(pull).status for pull in (older, bystander, mending)] == [2, 2, 0]
    queued = {"merge_group": {"base_sha": shop.tip(), "head_sha": mending.test_merge()}}
    assert Job(github, shop, "merge_group", queued).run().status == 0
    mending.merge()
    assert (run(bystander).status, counts(bystander)) == (0, (0, 0, 0))


@pytest.mark.parametrize(
    "policy", [None, 'fail-on = "never"', 'exclude = ["job.py"]', 'ignore-symbols = ["*"]', 'skip-label = "mine"']
)
def test_a_mending_pull_request_cannot_hide_its_own_break(github, policy):
    shop = github.create_repository("acme/shop", SHOP | {".reviewbot.toml": BAD})
    marked = JOB.replace("charge(card)", "charge(card)  # reviewbot: ignore")
    pull = shop.open_pull(BREAKING | {".reviewbot.toml": policy, "job.py": marked})
    pull.labels = ["mine"]
    assert run(pull).status == 1


def test_a_mending_pull_request_cannot_turn_claude_on(repo, monkeypatch):
    monkeypatch.setenv("REVIEWBOT_LLM", "true")
    base, head = (repo.commit({".reviewbot.toml": text}) for text in ("llm = false\n" + BAD, "llm = true\n" + GOOD))
    with repo.open() as opened:
        assert not choose_policy(opened, load_settings, Commits(base, base, head)).settings.llm


@pytest.mark.parametrize(("target", "status"), [("ci/bot.toml", 1), ("../bot.toml", 2)])
def test_a_linked_policy_is_obeyed_or_stops_the_review(github, repo, target, status):
    (repo.path / ".reviewbot.toml").symlink_to(target)
    repo.commit(SHOP | {"ci/bot.toml": GOOD})
    assert run(github.create_repository("acme/shop", source=repo.path).open_pull(BREAKING)).status == status
