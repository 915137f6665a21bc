import json

import pytest

from tests.support.repos import run_reviewbot

PAY = "def charge(card):\n    return card\n"
JOB = "from pay import charge\n\ndef settle():\n    return charge(1)\n"


def replay(repo, *options):
    result = run_reviewbot("replay", "--repo", repo.path, *options)
    assert result.exit_code == 0, result.stderr
    return result


@pytest.fixture
def history(repo):
    repo.commit({"pay.py": PAY, "job.py": JOB}, "Start")
    repo.commit({"notes.txt": "words\n"}, "Write notes")
    repo.branch("topic")
    repo.commit({"pay.py": PAY.replace("return card", "return card + 1")}, "Add a fee")
    repo.commit({"pay.py": PAY.replace("card):", "card, currency):")}, "Take a currency")
    repo.switch("main")
    repo.git("merge", "--no-ff", "--message", "Merge \x1b[31m@team `topic`", "topic")
    return repo


def test_a_merge_is_one_pull_request_and_the_first_commit_is_none(history):
    report = json.loads(replay(history, "--format", "json").stdout)
    merged, notes = report["merges"]
    assert [(comment["symbol"], comment["breaks"]) for comment in merged["comments"]] == [("pay.py::charge", True)]
    assert "1 caller breaks" in merged["summary"]
    assert (notes["subject"], notes["comments"], notes["summary"]) == ("Write notes", [], None)
    assert report["totals"] == {
        "merges": 2, "with_nothing": 1, "with_summary": 1, "with_comments": 1, "with_breaks": 1,
        "comments": 1, "median_comments": 0.5, "p90_comments": 1,
    }  # fmt: skip


def test_text_gives_headlines_and_markdown_whole_comments(history):
    text = replay(history, "--last", 1).stdout
    assert "breaks   charge now requires `currency`: 1 caller breaks" in text
    assert "Write notes" not in text
    assert "\x1b" not in text
    assert "passes no `currency`" in replay(history, "--format", "markdown").stdout


def test_todays_settings_apply(history):
    history.write({".reviewbot.toml": "max-comments = 0\n"})
    assert "summary only" in replay(history).stdout


def test_an_ingested_document_is_news_only_where_it_may_be_quoted(repo, tmp_path):
    code = PAY.replace("charge", "charge_card")
    repo.commit({"pay.py": code})
    repo.commit({"pay.py": code.replace("return card", "return card + 1")})
    (note := tmp_path / "incident.txt").write_text("Mind charge_card.\n")
    assert run_reviewbot("ingest", "--repo", repo.path, note).exit_code == 0
    assert "summary only" not in replay(repo).stdout
    quoting = run_reviewbot("replay", "--repo", repo.path, env={"REVIEWBOT_QUOTE_INGESTED": "true"})
    assert "summary only" in quoting.stdout


def test_the_graph_finds_a_caller_that_shares_no_words_with_the_edit(repo):
    decoys = "".join(f"def fee_{n}(card):\n    return card.fee + card.rounding\n" for n in range(12))
    repo.commit({"pay.py": PAY, "job.py": JOB, "decoys.py": decoys, "test_pay.py": "def test_it(): ...\n"})
    edited = PAY.replace("return card", "return card.fee + card.rounding")
    repo.commit({"pay.py": edited + "\ndef other(): ...\n"})
    assert "nothing to score" in replay(repo, "--eval").stderr
    repo.commit({"pay.py": edited.replace("+", "-") + "\ndef other(): return 7\n", "job.py": JOB.replace("1", "2")})
    scores = json.loads(replay(repo, "--eval", "--format", "json").stdout)["evaluation"]
    assert scores["merges"] == 1
    assert scores["graph"] == {"recall_at_5": 1, "recall_at_10": 1, "mrr": 1}
    assert scores["plain"]["recall_at_10"] == 0


def test_a_shallow_clone_is_told_how_to_get_history(history, tmp_path):
    result = run_reviewbot("replay", "--repo", history.clone(tmp_path / "clone", "--depth=1").path)
    assert result.exit_code == 2
    assert "git fetch --unshallow" in result.stderr
