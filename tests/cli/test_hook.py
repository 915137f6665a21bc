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


@pytest.mark.parametrize(("flags", "status"), [(["--fail-on", "breaks"], 1), ([], 1), (["--fail-on", "never"], 0)])
def test_unreadable_settings_stop_the_push_unless_fail_on_is_known_to_be_off(clone, flags, status):
    hook(clone, "install", *flags)
    clone.commit({".reviewbot.toml": "fail-on = 3"})
    pushed, said = push(clone, "topic")
    assert (pushed, "topic was not reviewed" in said) == (status, True)


def test_an_orphan_branch_passes_and_lets_no_other_through(clone):
    hook(clone, "install", "--fail-on", "breaks")
    clone.commit(BREAKING)
    clone.git("switch", "--quiet", "--orphan", "pages")
    clone.commit({"index.html": "x"})
    status, said = push(clone, "pages", "topic")
    assert (status, "pages was not reviewed" in said, "job.py:5" in said) == (1, True, True)
    assert push(clone, "pages")[0] == 0


@pytest.mark.parametrize(("fail_on", "status"), [("breaks", 2), ("never", 0)])
def test_a_branch_that_cannot_be_read_fails_only_under_fail_on(clone, monkeypatch, fail_on, status):
    monkeypatch.chdir(clone.path)
    assert run_reviewbot("hook", "run", "--fail-on", fail_on, env=from_pre_commit("1" * 40)).exit_code == status


@pytest.mark.parametrize("shell", ["/bin/sh -eu", "/usr/bin/env bash"])
def test_an_earlier_hook_keeps_its_name_its_input_and_its_veto(clone, shell):
    text = f'#!{shell}\nread ref rest\necho "$(basename "$0") $1 $ref"\nexit 1\n'
    path = write_hook(clone, text)
    assert [hook(clone, "install").exit_code for _ in range(2)] == [0, 0]
    clone.commit(BREAKING)
    status, said = push(clone, "topic")
    assert (status, said.count("pre-push origin refs/heads/topic"), said.count("Review of topic")) == (1, 1, 1)
    assert [hook(clone, "uninstall").exit_code for _ in range(2)] == [0, 0]
    assert [(file.name, file.read_text()) for file in path.parent.iterdir()] == [("pre-push", text)]


def test_lines_added_to_our_hook_survive_and_do_not_hide_its_failure(clone):
    path = clone.path / ".git/hooks/pre-push"
    hook(clone, "install")
    path.write_text("".join(f"{line}\necho {at}\n" for at, line in enumerate(path.read_text().splitlines())))
    hook(clone, "install", "--fail-on", "breaks")
    clone.commit(BREAKING)
    assert push(clone, "topic")[0] == 1
    hook(clone, "uninstall")
    assert path.read_text() == "#!/bin/sh\necho 0\necho 1\necho 2\n"


def test_a_hook_that_holds_only_our_lines_is_deleted(clone):
    hook(clone, "install")
    hook(clone, "install", "post-commit")
    hook(clone, "uninstall")
    assert list((clone.path / ".git/hooks").iterdir()) == []


@pytest.mark.parametrize("obstacle", ["hooksPath", "link", "switched off", "python", "two languages"])
def test_a_hook_that_lines_could_damage_is_left_alone(clone, obstacle):
    scripts = {"python": "#!/usr/bin/env python3\n", "two languages": '#!/bin/sh\n"exec" python3 "$0" "$@"\n'}
    path = write_hook(clone, text := scripts.get(obstacle, "#!/bin/sh\n"))
    if obstacle == "hooksPath":
        clone.git("config", "core.hooksPath", ".husky")
    elif obstacle == "link":
        path.symlink_to(path.rename(path.with_name("dispatcher")))
    elif obstacle == "switched off":
        path.chmod(0o644)
    result = hook(clone, "install", "--fail-on", "breaks")
    assert (result.exit_code, path.read_text()) == (2, text)
    assert "reviewbot hook run --fail-on breaks || exit" in result.stderr


def test_beside_pre_commit_our_lines_go_in_the_file_that_it_runs_first(clone):
    path = write_hook(clone, text := "#!/usr/bin/env bash\n# File generated by pre-commit: https://pre-commit.com\n")
    hook(clone, "install")
    assert (path.read_text(), "hook run" in path.with_suffix(".legacy").read_text()) == (text, True)
    hook(clone, "uninstall")
    assert list(path.parent.iterdir()) == [path]


def test_a_hook_of_the_first_release_is_upgraded_unless_it_was_edited(clone):
    old = (PROJECT / "fixtures/hooks/pre-push-0.1").read_text()
    write_hook(clone, "#!/bin/sh\necho earlier\n").rename(clone.path / ".git/hooks/pre-push.before-reviewbot")
    path = write_hook(clone, f"{old}echo mine\n")
    assert [hook(clone, action).exit_code for action in ("install", "uninstall")] == [2, 2]
    assert path.read_text() == f"{old}echo mine\n"
    write_hook(clone, old)
    hook(clone, "install")
    assert (push(clone, "topic"), list(path.parent.iterdir())) == ((0, "earlier\n"), [path])


def test_a_linked_worktree_shares_the_hook(clone, tmp_path):
    clone.git("worktree", "add", "--quiet", tmp_path / "linked", "main")
    assert hook(GitRepo(tmp_path / "linked"), "install").exit_code == 0
    assert (clone.path / ".git/hooks/pre-push").is_file()


def from_pre_commit(commit, ref="refs/heads/topic"):
    names = {"PRE_COMMIT_LOCAL_BRANCH": ref, "PRE_COMMIT_REMOTE_BRANCH": ref}
    return {"PRE_COMMIT": "1", "PRE_COMMIT_TO_REF": commit} | names


def test_pre_commits_entry_reviews_the_branch_that_it_names_and_no_tag(clone, monkeypatch):
    [entry] = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    command = [*shlex.split(entry["entry"])[1:], "--fail-on", "breaks"]
    pushed = clone.commit(BREAKING)
    clone.switch("main")
    monkeypatch.chdir(clone.path)
    for commit in (pushed, ""):
        result = run_reviewbot(*command, env=from_pre_commit(commit))
        assert (result.exit_code, "job.py:5" in result.stdout) == (1, True)
    assert run_reviewbot(*command, env=from_pre_commit(pushed, "refs/tags/v1")).exit_code == 0
