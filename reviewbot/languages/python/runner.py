"""The command that runs some Python tests."""

from collections.abc import Iterator

from reviewbot.languages.language import Files
from reviewbot.languages.running import MOST_NAMED, Command, TestCase, grouped, operand


def test_commands(tests: list[TestCase], files: Files) -> Iterator[Command]:
    targets = []
    for path, group in grouped(tests, lambda test: test.path).items():
        if len(tests) > MOST_NAMED or len(group) == group[0].tests_in_file:
            targets.append(operand(path))
        else:
            targets += dict.fromkeys("::".join([operand(path), *test.qualified_name.split(".")]) for test in group)
    yield "", ["pytest", *targets]
