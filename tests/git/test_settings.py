"""A policy is obeyed wherever it is read from, or else the run stops. It is never taken for absent."""

import pytest

from reviewbot.errors import ConfigError, GitError
from reviewbot.git.repo import Repository
from reviewbot.git.settings import local_settings

POLICY = 'fail-on = "breaks"\nllm = false\n'


def policy_in(clone, **flags):
    with clone.open() as opened:
        settings = local_settings(opened, llm=True, **flags)
    return settings.fail_on, settings.llm


@pytest.mark.parametrize("options", [[], ["--bare"], ["--bare", "--filter=blob:none"], ["--sparse"], ["--no-checkout"]])
@pytest.mark.parametrize("name", [".reviewbot.toml", "pyproject.toml"])
def test_a_linked_policy_is_obeyed_in_every_kind_of_clone(repo, tmp_path, name, options):
    repo.write({"ci/rules/bot.toml": "[tool.reviewbot]\n" * (name == "pyproject.toml") + POLICY})
    (repo.path / "shortcut").symlink_to("ci/rules")
    (repo.path / name).symlink_to("shortcut/bot.toml")
    repo.commit()
    assert policy_in(repo.clone(tmp_path / "clone", *options)) == ("breaks", False)


def test_a_policy_outside_a_sparse_checkout_is_obeyed(repo):
    repo.commit({".reviewbot.toml": POLICY, "src/a.py": ""})
    repo.git("sparse-checkout", "set", "--no-cone", "/src/")
    assert not (repo.path / ".reviewbot.toml").exists()
    assert policy_in(repo) == ("breaks", False)


def test_a_policy_that_the_user_deleted_is_gone(repo):
    repo.commit({".reviewbot.toml": POLICY})
    repo.write({".reviewbot.toml": None})
    assert policy_in(repo) == ("never", True)


@pytest.mark.parametrize("options", [[], ["--bare"]])
@pytest.mark.parametrize("target", ["../outside.toml", "missing.toml", ".reviewbot.toml", "src", "src/a.py/x", "sub/x"])
def test_a_link_to_no_file_stops_the_run(repo, tmp_path, target, options):
    (repo.path / ".reviewbot.toml").symlink_to(target)
    first = repo.commit({"src/a.py": ""})
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{first},sub")
    repo.git("commit", "--quiet", "--message", "Add a submodule")
    with pytest.raises(ConfigError, match=r"\.reviewbot\.toml may hold settings but cannot be read"):
        policy_in(repo.clone(tmp_path / "clone", *options))


def test_a_policy_whose_blob_is_lost_stops_the_run(repo):
    repo.commit({".reviewbot.toml": POLICY})
    blob = repo.git("rev-parse", "HEAD:.reviewbot.toml")
    (repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    with Repository.open(repo.path / ".git") as bare, pytest.raises(ConfigError, match="not in this clone"):
        local_settings(bare)


def test_a_pyproject_that_is_not_text_stops_the_run(repo):
    repo.commit({"pyproject.toml": bytes(range(256))})
    with pytest.raises(ConfigError, match="not text"):
        policy_in(repo)


def test_under_git_3s_default_a_bare_repository_opens_only_if_it_is_named(repo, tmp_path, monkeypatch):
    repo.commit({".reviewbot.toml": POLICY})
    bare = repo.clone(tmp_path / "bare.git", "--bare")
    (tmp_path / "gitconfig").write_text("[safe]\nbareRepository = explicit\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    assert policy_in(bare) == ("breaks", False)
    monkeypatch.chdir(bare.path)
    with pytest.raises(GitError, match="bare repository"):
        Repository.open()
