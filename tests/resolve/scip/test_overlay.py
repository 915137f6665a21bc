"""`fixtures/scip/index.scip` is what scip-typescript 0.4.0 wrote for `fixtures/scip/project`."""

import json
from pathlib import Path

import pytest

from tests.support.repos import run_reviewbot

FIXTURE = Path(__file__).parents[3] / "fixtures" / "scip"
INDEX = FIXTURE / "index.scip"


def project(folder=""):
    root = FIXTURE / "project"
    return {folder + file.relative_to(root).as_posix(): file.read_bytes() for file in root.rglob("*") if file.is_file()}


def calls_in_till(repo, *arguments):
    result = run_reviewbot("export", "--repo", repo.path, *arguments)
    assert result.exit_code == 0, result.stderr
    rows = map(json.loads, result.stdout.splitlines())
    edges = [row for row in rows if row["type"] == "CALLS" and not row["target"].endswith("::open")]
    return {(edge["target"].partition("::")[2], edge["evidence"]) for edge in edges}, result.stderr


@pytest.mark.parametrize("folder", ["", "apps/shop/"])
def test_an_index_replaces_guesses(repo, folder):
    repo.commit(project(folder))
    guesses = {("Basket.total", "shared-name"), ("Invoice.total", "shared-name"), ("Shelf.clear", "only-name")}
    assert calls_in_till(repo) == (guesses, "")
    assert calls_in_till(repo, "--scip", INDEX) == ({("Basket.total", "index")}, "")


@pytest.mark.parametrize("edit", [(b"import", b"\nimport"), (b'"basket"', b'"invoice"'), (b"due", b"pay")])
def test_a_file_that_differs_from_the_index_keeps_its_guesses(repo, edit):
    files = project()
    repo.commit(files | {"src/till.ts": files["src/till.ts"].replace(*edit)})
    calls, warnings = calls_in_till(repo, "--scip", INDEX)
    assert ("Invoice.total", "shared-name") in calls
    assert "does not match src/till.ts" in warnings


def test_an_index_of_the_head_also_answers_for_the_base(repo):
    files = project()
    repo.commit(files | {"src/carts.ts": files["src/carts.ts"].replace(b"return 1", b"return 100")})
    repo.write(files)
    verdicts = []
    for arguments in ((), ("--scip", INDEX)):
        result = run_reviewbot("local", "--repo", repo.path, "--format", "json", *arguments)
        verdicts += [finding["verdict"] for finding in json.loads(result.stdout)["findings"]]
    assert verdicts == ["ambiguous", "affected"]


@pytest.mark.parametrize("content", [b"", b"{}", INDEX.read_bytes()[:300]])
def test_a_file_that_is_no_index_is_refused(repo, tmp_path, content):
    repo.commit(project())
    (tmp_path / "bad.scip").write_bytes(content)
    result = run_reviewbot("export", "--repo", repo.path, "--scip", tmp_path / "bad.scip")
    assert result.exit_code == 2
    assert "scip-typescript" in result.stderr
