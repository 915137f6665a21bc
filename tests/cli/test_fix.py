"""`--fix` and `--diff`, and the edits in the reports."""

import codecs
import json
import subprocess

import pytest

from tests.support.repos import run_reviewbot

PAY = "def kept(): ...\n\ndef charge(card):\n    return card\n"
JOB = "from pay import charge, kept\nprint('é', charge(1))"
FIXED = "from pay import kept\nfrom cards import bill\nprint('é', bill(1))"


@pytest.fixture
def broken(repo):
    """Makes a working tree in which `charge` is renamed and moved, and a caller is forgotten."""

    def make(job, name="job.py"):
        repo.commit({"pay.py": PAY + "    # Long\n    pass\n", name: job, "other.py": "from pay import charge\n"})
        repo.write(
            {"pay.py": "def kept(): ...\n", "cards.py": "def bill(card):\n    return card\n    # Long\n    pass\n"}
        )
        return lambda *flags: run_reviewbot("local", "--repo", repo.path, "--base", "main", *flags)

    return make


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode(),
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("latin-1"),
        lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    ],
    ids=["plain", "bom-crlf", "latin-1", "utf-16"],
)
def test_fix_and_patch_keep_the_encoding_and_line_ends(repo, broken, save):
    local, file = broken(save(JOB), "the jobs/é.py"), repo.path / "the jobs/é.py"
    patch = local("--diff").stdout_bytes
    assert file.read_bytes() == save(JOB)
    subprocess.run(["git", "-C", repo.path, "apply"], input=patch, check=True)
    assert file.read_bytes() == save(FIXED)

    file.write_bytes(save(JOB))
    result = local("--fix", "--fail-on", "breaks")
    assert (result.exit_code, file.read_bytes()) == (0, save(FIXED))
    assert "Fixed the jobs/é.py" in result.stderr


def test_fix_writes_nothing_if_one_file_cannot_be_written(repo, broken, monkeypatch):
    local = broken(JOB)
    monkeypatch.setattr("os.access", lambda path, mode: not str(path).endswith("other.py"))
    result = local("--fix")
    assert (result.exit_code, (repo.path / "job.py").read_text(encoding="utf-8")) == (2, JOB)
    assert "Nothing was written" in result.stderr


def test_a_commit_has_a_patch_but_cannot_be_fixed(repo, broken):
    local = broken(JOB)
    repo.branch("topic")
    repo.commit()
    assert "+from cards import bill\n" in local("--head", "topic", "--diff").stdout
    refused = local("--head", "topic", "--fix")
    assert (refused.exit_code, "cannot go with --head" in refused.stderr) == (2, True)


def test_reports_carry_columns_and_edits(broken):
    local = broken(JOB)
    report = json.loads(local("--format", "json").stdout)
    [call] = [finding for finding in report["findings"] if finding["line"] == 2]
    assert (call["column"], call["end_column"]) == (12, 18)
    edit = {"line": 2, "column": 12, "end_line": 2, "end_column": 18, "text": "bill"}
    assert report["fixes"][call["fix"]]["edits"][-1] == edit

    results = json.loads(local("--format", "sarif").stdout)["runs"][0]["results"]
    region = {"startLine": 2, "startColumn": 12, "endLine": 2, "endColumn": 18}
    assert region in [result["locations"][0]["physicalLocation"]["region"] for result in results]
    changes = [fix["artifactChanges"][0] for result in results for fix in result.get("fixes", ())]
    assert sorted(change["artifactLocation"]["uri"] for change in changes) == ["job.py", "other.py"]
    assert {"deletedRegion": region, "insertedContent": {"text": "bill"}} in [
        replacement for change in changes for replacement in change["replacements"]
    ]
    assert "3 lines (reviewbot local --fix" in local().stdout
