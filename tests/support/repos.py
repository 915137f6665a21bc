"""Real git repositories for tests. The `repo` fixture is a new `GitRepo` on the branch `main`."""

import os
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

from reviewbot.git.repo import Repository

GIT_ENV = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": "test",
    "GIT_AUTHOR_EMAIL": "test@example.invalid",
    "GIT_COMMITTER_NAME": "test",
    "GIT_COMMITTER_EMAIL": "test@example.invalid",
}
REVIEWBOT = [sys.executable, "-I", "-m", "reviewbot"]
"""The command, for tests that need a process of its own."""


class GitRepo:
    """A repository on disk. In `files`, text is dedented, bytes are written as they are, and None deletes."""

    def __init__(self, path):
        self.path = Path(path)

    @classmethod
    def create(cls, path, *options):
        Path(path).mkdir(parents=True, exist_ok=True)
        repo = cls(path)
        repo.git("init", "--quiet", "--template=", "--initial-branch=main", *options)
        return repo

    def git(self, *arguments):
        done = subprocess.run(
            ["git", "-C", self.path, *arguments], env=os.environ | GIT_ENV, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def write(self, files):
        for name, content in files.items():
            file = self.path / name
            if content is None:
                file.unlink()
            else:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode())

    def commit(self, files=None, message="Change"):
        """Write the files, commit everything, and give the commit's ID."""
        self.write(files or {})
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
        return self.git("rev-parse", "HEAD")

    def branch(self, name):
        """Start a branch here, and switch to it."""
        self.git("switch", "--quiet", "--create", name)

    def switch(self, name):
        self.git("switch", "--quiet", name)

    def clone(self, path, *options):
        """Clone through a URL, so that options such as --depth and --filter apply."""
        self.git("config", "uploadpack.allowFilter", "true")
        self.git("config", "uploadpack.allowAnySHA1InWant", "true")
        self.git("clone", "--quiet", "--template=", *options, self.path.as_uri(), path)
        return GitRepo(path)

    def open(self):
        return Repository.open(self.path)


def run_reviewbot(*arguments, **options):
    """Run the command in this process. The result has `exit_code`, `stdout` and `stderr`; a crash fails the test."""
    from click.testing import CliRunner

    from reviewbot.cli import cli

    return CliRunner().invoke(cli, [str(argument) for argument in arguments], catch_exceptions=False, **options)
