"""Review a fixture's pull request: `base/` becomes the branch main, and `head/` a branch off it."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def main(fixture: Path, options: list[str]) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        repository = build_repository(fixture, Path(scratch, "demo"))
        arguments = ["local", "--base", "main", *options]
        print("$ reviewbot", *arguments, file=sys.stderr)
        environment = os.environ | {"REVIEWBOT_CACHE_DIR": str(Path(scratch, "cache"))}
        return subprocess.call([sys.executable, "-I", "-m", "reviewbot", *arguments], cwd=repository, env=environment)


def build_repository(fixture: Path, folder: Path) -> Path:
    # Ignore the user's git settings, such as hooks, signing and identity.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}

    def git(*arguments: str) -> None:
        identity = ["-c", "user.name=demo", "-c", "user.email=demo@example.invalid"]
        subprocess.run(["git", *identity, *arguments], cwd=folder, env=environment, check=True, stdout=subprocess.PIPE)

    def commit(side: str) -> None:
        shutil.copytree(fixture / side, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
        git("add", "--all")
        git("commit", "--message", side)

    folder.mkdir()
    git("init", "--initial-branch=main")
    commit("base")
    git("switch", "--quiet", "--create", "change")
    git("rm", "-r", ".")
    commit("head")
    return folder


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
