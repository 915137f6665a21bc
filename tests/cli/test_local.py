import json
import os
import shutil
import subprocess

import jsonschema
import pytest

from scripts.reference import DOCS
from tests.support.repos import REVIEWBOT, GitRepo, run_reviewbot

BASE = {"pay.py": "def charge(card):\n    return card\n", "jobs/café.py": "from pay import charge\n\ncharge(1)\n"}
HEAD = {"pay.py": "def charge(card, currency):\n    return card\n"}
BROKEN = [("jobs/café.py", 3)]


def propose(repo):
    repo.commit(BASE)
    repo.branch("change")
    repo.commit(HEAD)
    return repo


@pytest.fixture
def change(repo):
    return propose(repo)


def report(folder, *options):
    result = run_reviewbot("local", "--repo", folder, "--format", "json", *options)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def broken(review):
    return [(finding["path"], finding["line"]) for finding in review["findings"] if finding["verdict"] == "breaks"]


def test_report_fits_its_schema(change):
    review = report(change.path)
    assert (broken(review), review["gaps"]) == (BROKEN, [])
    jsonschema.validate(review, json.loads((DOCS / "schemas/report.schema.json").read_text()))


@pytest.mark.parametrize(
    ("output_format", "words"),
    [("text", "  breaks     jobs/café.py:3"), ("markdown", "### reviewbot"), ("SARIF", '"2.1.0"')],
)
def test_formats(change, output_format, words):
    assert words in run_reviewbot("local", "--repo", change.path, "--format", output_format).stdout


def test_same_review_from_a_subfolder_a_worktree_and_a_bare_repository(change, tmp_path):
    change.git("worktree", "add", "--detach", tmp_path / "linked")
    bare = change.clone(tmp_path / "bare.git", "--bare")
    options = ("--base", "main", "--head", "change")
    expected = report(change.path, *options)
    assert broken(expected) == BROKEN
    for folder in (change.path / "jobs", tmp_path / "linked", bare.path):
        assert report(folder, *options) == expected


def test_sha256_repository(tmp_path):
    assert broken(report(propose(GitRepo.create(tmp_path / "new", "--object-format=sha256")).path)) == BROKEN


def test_caller_outside_a_sparse_checkout_is_found(change):
    change.git("sparse-checkout", "set", "--cone", "elsewhere")
    assert broken(report(change.path)) == BROKEN


def test_blob_that_a_partial_clone_cannot_fetch_is_a_gap(change, tmp_path):
    online, offline = (change.clone(tmp_path / name, "--filter=blob:none") for name in ("online", "offline"))
    assert broken(report(online.path, "--base", "main")) == BROKEN
    shutil.rmtree(change.path)
    review = report(offline.path, "--base", "main")
    assert not broken(review)
    assert [gap["path"] for gap in review["gaps"] if "missing from this clone" in gap["reason"]] == ["pay.py"]


def test_users_git_settings_and_locale_change_nothing(change, tmp_path):
    expected = report(change.path)
    (tmp_path / "gitconfig").write_text(
        "[diff]\nnoprefix = true\nexternal = false\nrenames = false\n[color]\nui = always\n"
        "[core]\nautocrlf = true\nquotepath = true\npager = false\nabbrev = 4\n[status]\nshowUntrackedFiles = no\n"
    )
    settings = {"GIT_CONFIG_GLOBAL": str(tmp_path / "gitconfig"), "LC_ALL": "C"}
    command = [REVIEWBOT[0], "-X", "utf8=0", *REVIEWBOT[1:], "local", "--format", "json"]
    change.git("rm", "--cached", "jobs/café.py")
    assert json.loads(subprocess.check_output(command, cwd=change.path, env=os.environ | settings)) == expected


def test_fail_on_comes_from_the_flag_or_else_the_config(change):
    def status(*options):
        return run_reviewbot("local", "--repo", change.path, *options).exit_code

    assert (status(), status("--fail-on", "breaks")) == (0, 1)
    change.write({".reviewbot.toml": 'fail-on = "breaks"\n'})
    assert (status(), status("--fail-on", "never")) == (1, 0)


def test_bare_repository_takes_its_policy_from_the_base(change, tmp_path):
    change.commit({".reviewbot.toml": 'fail-on = "never"\n'})
    change.switch("main")
    change.commit({".reviewbot.toml": 'fail-on = "breaks"\n'})
    bare = change.clone(tmp_path / "bare.git", "--bare")
    assert run_reviewbot("local", "--repo", bare.path, "--head", "change").exit_code == 1


def test_error_has_status_2_and_cannot_steer_the_terminal(change):
    change.write({".reviewbot.toml": '"\\u001b[2J" = 1\n'})
    result = run_reviewbot("local", "--repo", change.path, color=True)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith("error: .reviewbot.toml: unknown key `\\x1b[2J`.\n")


@pytest.mark.parametrize(
    ("variables", "coloured"),
    [({}, False), ({"FORCE_COLOR": "1"}, True), ({"FORCE_COLOR": "1", "NO_COLOR": "1"}, False)],
)
def test_colour_in_a_pipe_only_when_forced(change, variables, coloured):
    assert ("\x1b[" in run_reviewbot("local", "--repo", change.path, env=variables).stdout) == coloured


def test_reader_that_leaves_early_is_no_error(change):
    with subprocess.Popen(
        [*REVIEWBOT, "local"], cwd=change.path, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as run:
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 0)
