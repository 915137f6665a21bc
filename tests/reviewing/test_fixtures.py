"""Each pull request in fixtures/prs, through real git and the cache, and what must hold for all of them."""

import json
from pathlib import Path

import pytest

from reviewbot import pipeline
from reviewbot.config import Settings
from reviewbot.languages.registry import language_of
from tests.support.reviews import analyse_texts

_CASES = sorted(path.parent for path in (Path(__file__).parents[2] / "fixtures/prs").glob("*/expected.json"))
every_case = pytest.mark.parametrize("case", _CASES, ids=lambda case: case.name)


def _texts(folder):
    files = (path for path in sorted(folder.rglob("*")) if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8") for path in files}


def _commit(repo, case):
    base, head = _texts(case / "base"), _texts(case / "head")
    repo.commit({path: text.encode() for path, text in base.items()})
    repo.branch("change")
    repo.commit(dict.fromkeys(base) | {path: text.encode() for path, text in head.items()})


def _review(repo):
    return pipeline.review(repo.open(), "main", "change", Settings(embeddings=False))


def _rows(findings):
    keys = ("path", "line", "verdict", "rule", "changed")
    rows = [{key: getattr(finding, key) for key in keys} for finding in findings]
    return sorted(rows, key=lambda row: (row["path"], row["line"], row["changed"]))


@every_case
def test_the_review_is_as_expected_from_an_empty_cache_and_a_full_one(case, repo):
    expected = json.loads((case / "expected.json").read_text(encoding="utf-8"))
    _commit(repo, case)
    cold, warm = _review(repo), _review(repo)
    assert {change.symbol: change.kinds for change in cold.changes} == expected["changes"]
    assert _rows(cold.findings) == expected["findings"]
    assert cold.gaps == []
    assert warm == cold


@every_case
@pytest.mark.parametrize("side", ["base", "head"])
def test_comments_and_blank_lines_find_nothing(case, side):
    texts = _texts(case / side)
    respaced = {}
    for path, text in texts.items():
        language = language_of(path)
        is_code = language and language.traits.checks.proves_breaks
        comment = "#" if path.endswith(".py") else "//"
        respaced[path] = f"{comment} A note.\n" + text.replace("\n", f"\n\n{comment} A note.\n") if is_code else text
    analysis = analyse_texts(texts, respaced)
    assert (analysis.changes, analysis.findings, analysis.gaps) == ([], [], [])


@every_case
def test_undoing_the_change_does_not_blame_the_sites_that_it_broke(case):
    expected = json.loads((case / "expected.json").read_text(encoding="utf-8"))
    broken = {(row["path"], row["line"]) for row in expected["findings"] if row["verdict"] == "breaks"}
    undone = analyse_texts(_texts(case / "head"), _texts(case / "base"))
    assert broken
    assert not broken & {(finding.path, finding.line) for finding in undone.findings if finding.verdict == "breaks"}
