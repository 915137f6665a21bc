"""The repositories that are measured. Each has a branch `main`, and a branch for each change."""

import re
import shutil
import sys
import tarfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tests.support.repos import GitRepo

CLI_COMMIT = "44ee17760709bedf1cad7e452e61751489b81a33"
"""cli/cli v2.60.0."""
COPIES = 10
_EDITED_FILES = 50


class Change(NamedTuple):
    branch: str
    symbol: str
    """What a peer that takes no diff is asked about."""
    edit: Callable[[Path], None]
    breaks: int = 0
    """How many `breaks` a correct review has. Any other number ends the run."""


class Subject(NamedTuple):
    name: str
    repo: GitRepo
    changes: list[Change]
    is_python: bool


def django(sdist, work):
    return _subject("Django", work / "django", lambda folder: _unpack(sdist, folder), _DJANGO_CHANGES, is_python=True)


def ten_djangos(sdist, work):
    """Build ten copies, and change the first. Each has its own number of final line ends, so none share a blob."""

    def fill(folder):
        for number in range(COPIES):
            _unpack(sdist, folder / f"copy{number}")
            for file in filter(Path.is_file, (folder / f"copy{number}").rglob("*")):
                file.write_bytes(file.read_bytes() + b"\n" * number)

    changes = [change._replace(edit=lambda root, edit=change.edit: edit(root / "copy0")) for change in _DJANGO_CHANGES]
    return _subject("Ten Djangos", work / "ten-djangos", fill, changes, is_python=True)


def github_cli(clone, work):
    def fill(folder):
        archive = work / "cli.tar"
        GitRepo(clone).git("archive", "--prefix=cli/", "--output", archive, CLI_COMMIT)
        _unpack(archive, folder)
        archive.unlink()

    return _subject("cli/cli", work / "cli", fill, _CLI_CHANGES, is_python=False)


def _subject(name, folder, fill, changes, *, is_python):
    """Build a repository with its branches, unless the work folder already has it."""
    if not folder.exists():
        print(f"Building {name} ...", file=sys.stderr)
        building = folder.with_suffix(".building")
        shutil.rmtree(building, ignore_errors=True)
        fill(building)
        repo = GitRepo.create(building)
        repo.git("config", "gc.auto", "0")
        repo.commit(message=name)
        for change in changes:
            repo.branch(change.branch)
            change.edit(building)
            repo.commit(message=change.branch)
            repo.switch("main")
        repo.git("gc", "--quiet")
        building.rename(folder)
    return Subject(name, GitRepo(folder), changes, is_python)


def _unpack(archive, folder):
    """Unpack an archive's only top folder as `folder`."""
    with tarfile.open(archive) as members:
        members.extractall(folder.parent / "unpacking", filter="data")
    (top,) = (folder.parent / "unpacking").iterdir()
    top.rename(folder)
    top.parent.rmdir()


def _replacing(path, old, new):
    def edit(root):
        text = (root / path).read_bytes()
        if text.count(old) != 1:
            sys.exit(f"{path} is not the version that the benchmark expects.")
        (root / path).write_bytes(text.replace(old, new))

    return edit


def _editing_many(files, function, statement):
    """Return an edit that adds a statement to the middle function of files spread evenly in order of path."""

    def edit(root):
        found = {file: list(re.finditer(function, file.read_bytes())) for file in sorted(root.glob(files))}
        eligible = [file for file, matches in found.items() if matches and not file.stem.endswith("_test")]
        for number in range(_EDITED_FILES):
            file = eligible[number * len(eligible) // _EDITED_FILES]
            match = found[file][len(found[file]) // 2]
            file.write_bytes(match.string[: match.end()] + match.expand(statement) + match.string[match.end() :])

    return edit


_DJANGO_CHANGES = [
    Change(
        "signature",
        "capfirst",
        _replacing("django/utils/text.py", b"def capfirst(x):", b"def capfirst(x, locale):"),
        23,
    ),
    Change(
        "hub",
        "mark_safe",
        _replacing("django/utils/safestring.py", b"    return SafeString(s)\n", b"    return SafeString(s).strip()\n"),
    ),
    Change(
        "50-files",
        "mark_safe",
        _editing_many("django/**/*.py", rb'(?m)^( *)def .*:\n(?:\1    """(?s:.*?)"""\n)?', rb'\1    print("called")\n'),
    ),
]
_CLI_CHANGES = [
    Change(
        "signature",
        "Pluralize",
        _replacing("internal/text/text.go", b"func Pluralize(num int, ", b"func Pluralize(locale string, num int, "),
        18,
    ),
    Change("hub", "FullName", _replacing("internal/ghrepo/repo.go", b'"%s/%s", r.RepoOwner', b'"%s:%s", r.RepoOwner')),
    Change("50-files", "FullName", _editing_many("**/*.go", rb"(?m)^func .*\{\n", rb'\tprintln("called")\n')),
]
