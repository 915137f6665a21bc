"""The command that runs some TypeScript or JavaScript tests."""

import json
import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from reviewbot.languages.language import Files
from reviewbot.languages.running import (
    Command,
    TestCase,
    folders_holding,
    grouped,
    operand,
)

_LAST_RUNNER = re.compile(r"\b(vitest|jest|mocha|ava)\b([^&|;]*)$")
"""Further arguments go to a script's last command."""
_LOCKS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn"}


def test_commands(tests: list[TestCase], files: Files) -> Iterator[Command]:
    """Name whole files: a title may be built at run time, and a file's tests often share their set-up."""
    for (folder, runner), group in grouped(tests, lambda test: _script_runner(test.path, files)).items():
        paths = dict.fromkeys(operand(posixpath.relpath(test.path, folder or ".")) for test in group)
        if runner.words:
            yield folder, [*runner.words, *(paths if runner.takes_files else ())]


class _Runner(NamedTuple):
    words: tuple[str, ...] = ()
    takes_files: bool = True


def _script_runner(path: str, files: Files) -> tuple[str, _Runner]:
    """Return the nearest package's `test` script, which may set the runner up, or else the runner that it lists."""
    for folder in folders_holding(path, "package.json", files):
        manifest = files.read(posixpath.join(folder, "package.json")) or ""
        if (script := _test_script(manifest)) and "no test specified" not in script:
            manager = next((name for lock, name in _LOCKS.items() if list(folders_holding(path, lock, files))), "npm")
            if not (last := _LAST_RUNNER.search(script)):
                return folder, _Runner((manager, "test"), takes_files=False)
            once = ("--run",) if last[1] == "vitest" and "run" not in last[2] else ()
            return folder, _Runner((manager, "test", *("--",) * (manager == "npm"), *once))
        if re.search(r'"vitest[" ]', manifest):
            return folder, _Runner(("npx", "vitest", "run"))
        if re.search(r'"jest[" ]', manifest):
            return folder, _Runner(("npx", "jest", "--runTestsByPath"))
    return "", _Runner()


def _test_script(manifest: str) -> str:
    try:
        return str(json.loads(manifest)["scripts"]["test"])
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""
