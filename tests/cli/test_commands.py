"""The command group, and the commands for upkeep."""

import os
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from reviewbot.cli import COMMANDS
from tests.support.repos import REVIEWBOT, GitRepo, run_reviewbot

NAMES = [name for commands in COMMANDS.values() for name in commands]


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", *REVIEWBOT[1:], *arguments]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    return {line.rpartition("|")[2].strip() for line in lines}


@pytest.mark.parametrize("name", NAMES)
def test_each_listed_command_has_help(name):
    assert f"\n  {name} " in run_reviewbot("--help").stdout
    assert run_reviewbot(name, "--help").stdout.startswith(f"Usage: reviewbot {name} ")


def test_help_and_an_empty_diff_import_nothing_heavy(repo):
    repo.commit({"a.py": "a = 1\n"})
    assert {"click", "msgspec", "subprocess"} & imported_by("--help") == {"click"}
    heavy = {"tree_sitter", "sqlite3", "networkx", "numpy", "unidiff", "tomllib", "github"}
    assert (heavy | {"msgspec"}) & imported_by("local", "--repo", repo.path) == {"msgspec"}


def test_mistyped_command_suggests_the_nearest():
    result = run_reviewbot("locl")
    assert (result.exit_code, result.stderr.count("Did you mean 'local'?")) == (2, 1)


@pytest.mark.parametrize(("typed", "offered"), [("loc", "local"), ("local --fail-on li", "likely-breaks")])
def test_shell_completion(typed, offered):
    asked = {"COMP_WORDS": f"reviewbot {typed}", "COMP_CWORD": str(len(typed.split()))}
    environment = os.environ | asked | {"_REVIEWBOT_COMPLETE": "bash_complete"}
    assert subprocess.check_output(REVIEWBOT, env=environment, text=True) == f"plain,{offered}\n"


def test_index_parses_once_and_names_what_it_could_not(repo, monkeypatch):
    monkeypatch.setenv("REVIEWBOT_MAX_FILE_BYTES", "50")
    repo.commit({"a.py": "a = 1\n", "b.py": "b = 1\n", "big.py": "c = 1\n" * 10})
    for parsed in (2, 0):
        result = run_reviewbot("index", "--repo", repo.path)
        assert result.stdout == f"3 sources, {parsed} newly parsed.\nNot seen: big.py (larger than 50 bytes)\n"


def test_index_fails_when_it_can_keep_nothing(repo, monkeypatch):
    repo.commit({"a.py": "a = 1\n"})
    monkeypatch.setenv("REVIEWBOT_CACHE_DIR", str(repo.path / "a.py" / "cache"))
    result = run_reviewbot("index", "--repo", repo.path)
    assert result.exit_code == 2
    assert "REVIEWBOT_CACHE_DIR" in result.stderr


def test_cache_lists_and_clears_one_repository_or_all(tmp_path):
    def listed():
        return sorted(line.split()[-1] for line in run_reviewbot("cache").stdout.splitlines()[1:])

    for name in ("one", "two", "three"):
        GitRepo.create(tmp_path / name).commit({"a.py": "a = 1\n"})
        run_reviewbot("index", "--repo", tmp_path / name)
    assert listed() == ["one", "three", "two"]
    assert run_reviewbot("cache", "clear", "--repo", tmp_path / "two").stdout.startswith("Removed 1 cache,")
    assert listed() == ["one", "three"]
    run_reviewbot("cache", "clear")
    assert os.listdir(os.environ["REVIEWBOT_CACHE_DIR"]) == []


def test_doctor_passes_a_sound_install_and_shows_no_secret(repo, monkeypatch):
    repo.commit()
    monkeypatch.setenv("GITHUB_TOKEN", "a-secret")
    result = run_reviewbot("doctor", "--repo", repo.path)
    assert (result.exit_code, [line.split()[0] for line in result.stdout.splitlines()]) == (0, ["ok"] * 7)
    assert "GITHUB_TOKEN" in result.stdout
    assert "a-secret" not in result.stdout


def test_doctor_goes_on_after_a_failure(repo):
    repo.commit({".reviewbot.toml": "hop = 1\n"})
    result = run_reviewbot("doctor", "--repo", repo.path)
    assert result.exit_code == 2
    assert "FAILED  settings     .reviewbot.toml: unknown key `hop`." in result.stdout
    assert "ok      grammars" in result.stdout


def test_after_index_a_review_caches_only_its_new_blob(repo):
    def entries():
        (file,) = Path(os.environ["REVIEWBOT_CACHE_DIR"]).glob("*/index.sqlite")
        with closing(sqlite3.connect(file)) as database:
            return Counter(kind for (kind,) in database.execute("SELECT kind FROM entries"))

    caller = "from pay import charge_card\ncharge_card(len([]))\n"
    repo.commit({"pay.py": "def charge_card(a): ...\n", "job.py": caller, "guide.rst": "Call ``charge_card(a)``.\n"})
    run_reviewbot("index", "--repo", repo.path)
    before = entries()
    repo.write({"pay.py": "def charge_card(a, b): ...\n"})
    assert "guide.rst" in run_reviewbot("local", "--repo", repo.path, "--base", "main").stdout
    assert entries() - before == {"facts": 1}
