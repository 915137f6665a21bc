"""The shell commands that run some tests. Each language builds its own runner's."""

import shlex
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from reviewbot.languages.language import Files
from reviewbot.languages.running import TestCase, relative
from reviewbot.resolve.source import TYPES, Def, Source


def commands(tests: Iterable[Def], files: Files) -> list[str]:
    """Return commands for a POSIX shell at the top of the repository."""

    @cache
    def count_tests(source: Source) -> int:
        return sum(definition.is_test for definition in source.definitions)

    by_runner = defaultdict(list)
    for test in sorted(tests, key=lambda test: (test.path, test.index)):
        source = test.source
        if source.language.test_commands and test.path.isprintable():
            classes = tuple(reversed([outer.name for outer in test.outward() if outer.kind in TYPES]))
            by_runner[source.language.test_commands].append(
                TestCase(test.path, test.name, test.qualified_name, source.facts.package, classes, count_tests(source))
            )
    return [
        f"(cd {shlex.quote(relative(folder))} && {shlex.join(words)})" if folder else shlex.join(words)
        for runner, cases in by_runner.items()
        for folder, words in runner(cases, files)
        if all(map(str.isprintable, words))
    ]
