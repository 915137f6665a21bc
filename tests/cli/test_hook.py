import shlex
import subprocess

import pytest
import yaml

from tests.support.actions import PROJECT
from tests.support.repos import GitRepo, run_reviewbot
from tests.support.shop import BREAKING, FIXED_JOB, SHOP


@pytest.fixture
def clone(repo, tmp_path):
    repo.commit(SHOP)
    clone = repo.clone(tmp_path / "my clone")
    clone.branch("topic")
    return clone


def hook(clone, *arguments):
    return run_reviewbot("hook", *arguments, "--repo", clone.path)


def push(clone, *refs):
    done = subprocess.run(["git", "push", "--quiet", "origin", *refs], cwd=clone.path, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def write_hook(clone, text):
    clone.write({".git/hooks/pre-push": text})
    (clone.path / ".git/hooks/pre-push").chmod(0o755)
    return clone.path / ".git/hooks/pre-push"


def test_it_reviews_what_is_pushed_and_not_the_working_tree(clone):
    hook(clone, "install", "--fail-on", "breaks")
    clone.commit(BREAKING | {"json.py": "raise SystemExit(9)\n"})
    clone.write({"job.py": FIXED_JOB})
    status, said = push(clone, "topic")
    assert (status, "job.py:5" in said, "--no-verify" in said) == (1, True, True)
    clone.commit()
    assert push(clone, "topic") == (0, "")
    assert push(clone, ":topic") == (0, "")


def test_by_default_it_reports_and_lets_the_push_through(clone):
    hook(clone, "install")
    clone.commit(BREAKING)
    status, said = push(clone, "topic")
    assert (status, "job.py:5" in said) == (0, True)


def test_a_review_that_cannot_run_does_not_stop_the_push(clone):
    hook(clone, "install", "--fail-on", "breaks")
    clone.commit({".reviewbot.toml": "fail-on = 3"})
    status, said = push(clone, "topic")
    assert (status, "The push was not reviewed" in said) == (0, True)


def test_an_earlier_hook_keeps_its_input_and_its_veto_and_is_put_back(clone):
    text = '#!/bin/sh\nread ref rest\necho "$1 $ref"\nexit 1\n'
    path = write_hook(clone, text)
    assert [hook(clone, "install").exit_code for _ in range(2)] == [0, 0]
    status, said = push(clone, "topic")
    assert (status, said.count("origin refs/heads/topic")) == (1, 1)
    assert [hook(clone, "uninstall").exit_code for _ in range(2)] == [0, 0]
    assert [(file.name, file.read_text()) for file in path.parent.iterdir()] == [("pre-push", text)]


@pytest.mark.parametrize("obstacle", ["hooksPath", "link", "both names taken"])
def test_what_another_tool_manages_is_left_alone(clone, obstacle):
    path = write_hook(clone, "#!/bin/sh\n")
    if obstacle == "hooksPath":
        clone.git("config", "core.hooksPath", ".husky")
    elif obstacle == "link":
        path.symlink_to(path.rename(path.with_name("dispatcher")))
    else:
        clone.write({".git/hooks/pre-push.before-reviewbot": "older"})
    result = hook(clone, "install")
    assert (result.exit_code, path.read_text()) == (2, "#!/bin/sh\n")
    assert "reviewbot hook run" in result.stderr


def test_a_linked_worktree_shares_the_hook(clone, tmp_path):
    clone.git("worktree", "add", "--quiet", tmp_path / "linked", "main")
    assert hook(GitRepo(tmp_path / "linked"), "install").exit_code == 0
    assert (clone.path / ".git/hooks/pre-push").is_file()


def test_pre_commits_entry_reviews_the_commit_that_it_names(clone, monkeypatch):
    [entry] = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    pushed = clone.commit(BREAKING)
    clone.switch("main")
    monkeypatch.chdir(clone.path)
    result = run_reviewbot(*shlex.split(entry["entry"])[1:], env={"PRE_COMMIT": "1", "PRE_COMMIT_TO_REF": pushed})
    assert "job.py:5" in result.stdout
