"""The command that runs some Go tests."""

import posixpath
from collections.abc import Iterator

from reviewbot.languages.language import Files
from reviewbot.languages.running import (
    MOST_NAMED,
    Command,
    TestCase,
    by_manifest,
    relative,
)


def test_commands(tests: list[TestCase], files: Files) -> Iterator[Command]:
    for module, group in by_manifest(tests, "go.mod", files).items():
        packages = (posixpath.relpath(posixpath.dirname(test.path) or ".", module or ".") for test in group)
        names = "|".join(dict.fromkeys(test.name for test in group))
        chosen = ["-run", f"^({names})$"] if len(group) <= MOST_NAMED else []
        yield module, ["go", "test", *map(relative, dict.fromkeys(packages)), *chosen]
