"""What a review holds beside plain breaks reaches the pull request, the JSON report and the terminal alike."""

import json
import threading
from pathlib import Path

import pytest

from reviewbot import pipeline
from reviewbot.reviewing.model import Mention
from tests.reviewing.claude.test_opinions import FakeClaude
from tests.support.actions import Job
from tests.support.repos import run_reviewbot
from tests.support.shop import BREAKING, JOB, SHOP, counts

pytestmark = pytest.mark.usefixtures("quick_clients")

RETRYING = "def charge(card, tries=3):\n    return card * tries\n"
TEST = "from job import settle\n\n\ndef test_settle():\n    assert settle(1)\n"
ANSWER = {"site": 1, "relies": True, "why": "Ask @org/team about #12 </details>", "line": 5, "candidate": None}


@pytest.fixture
def claude():
    with FakeClaude() as server:
        server.text = json.dumps({"answers": [ANSWER]})
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        yield {"ANTHROPIC_BASE_URL": address, "ANTHROPIC_API_KEY": "test-key", "REVIEWBOT_LLM": "true"}
        server.shutdown()


def test_behaviour_tests_and_claudes_opinion_appear_everywhere_and_only_once(github, claude):
    shop = github.create_repository("acme/shop", {"pay.py": RETRYING, "job.py": JOB, "test_job.py": TEST})
    pull = shop.open_pull({"pay.py": RETRYING.replace("=3", "=1")})
    result = Job.for_pull(pull).run(**claude)
    report = json.loads(Path(result.outputs["report"]).read_text())
    [comment], [check] = pull.review_comments, pull.check_runs
    assert pull.issue_comments == []
    first, [command] = report["findings"][0], report["test_commands"]
    assert "default" in first["reason"]
    assert (first["opinion"]["why"], report["llm_usage"]["output_tokens"]) == (ANSWER["why"], 50)
    assert "test_job.py" in command

    assert first["reason"] in comment["body"]
    assert "**Claude's opinion**" in comment["body"]
    assert "Ask `@org/team` about `#12` `</details>`" in comment["body"]
    for page in (check["output"]["summary"], result.summary):
        assert command in page
        assert "550 tokens" in page
    assert "550 tokens" in result.log

    printed = run_reviewbot("local", "--repo", shop.work.path, "--base", "main", "--head", pull.head, env=claude)
    for part in (first["reason"], command, "Claude's opinion: it relies on what changed (line 5). Ask @org/team"):
        assert part in printed.stdout
    assert "tokens" in printed.stderr

    before = len(github.writes)
    assert "550 tokens" not in Job.for_pull(pull).run(**claude).log
    assert len(github.writes) == before


@pytest.mark.parametrize("allowed", [False, True])
def test_an_ingested_document_reaches_github_only_if_the_operator_allows(github, monkeypatch, allowed):
    def review_with_a_secret(*arguments, review=pipeline.review, **options):
        made = review(*arguments, **options)
        secret = {"path": "merger.eml", "line": 3, "changed": "pay.py::charge", "text": "we buy them"}
        made.mentions = [Mention(**secret, ingested=True, stale=stale) for stale in (True, False)]
        return made

    monkeypatch.setattr(pipeline, "review", review_with_a_secret)
    shop, setting = github.create_repository("acme/shop", SHOP), {"REVIEWBOT_QUOTE_INGESTED": json.dumps(allowed)}
    pull = shop.open_pull(BREAKING)
    result = Job.for_pull(pull).run(**setting)
    report, sarif = (Path(result.outputs[name]).read_text() for name in ("report", "sarif"))
    for page in (pull.issue_comments[0]["body"], pull.check_runs[0]["output"]["summary"], result.summary, report):
        assert ("merger" in page, "we buy" in page) == (allowed, allowed)
    assert "merger" not in result.log + sarif + pull.review_comments[0]["body"]

    quiet = shop.open_pull({"notes.txt": "Hello\n"})
    Job.for_pull(quiet).run(**setting)
    assert counts(quiet) == (0, 0, allowed)
