"""The command that runs some TypeScript or JavaScript tests."""

import posixpath
import re
from collections.abc import Iterator

from reviewbot.languages.language import Files
from reviewbot.languages.running import (
    Command,
    TestCase,
    folders_holding,
    grouped,
    operand,
)


def test_commands(tests: list[TestCase], files: Files) -> Iterator[Command]:
    """Name whole files: a title may be built at run time, and a file's tests often share their set-up."""
    for (folder, runner), group in grouped(tests, lambda test: _script_runner(test.path, files)).items():
        paths = dict.fromkeys(operand(posixpath.relpath(test.path, folder or ".")) for test in group)
        yield folder, [*runner, *paths]


def _script_runner(path: str, files: Files) -> tuple[str, tuple[str, ...]]:
    for folder in folders_holding(path, "package.json", files):
        manifest = files.read(posixpath.join(folder, "package.json")) or ""
        if re.search(r'"vitest[" ]', manifest):
            return folder, ("npx", "vitest", "run")
        if re.search(r'"jest[" ]', manifest):
            return folder, ("npx", "jest", "--runTestsByPath")
    return next(folders_holding(path, "package.json", files), ""), ("npm", "test", "--")
