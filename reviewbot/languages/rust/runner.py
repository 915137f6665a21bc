"""The command that runs some Rust tests."""

from collections.abc import Iterator

from reviewbot.languages.language import Files
from reviewbot.languages.running import MOST_NAMED, Command, TestCase, by_manifest


def test_commands(tests: list[TestCase], files: Files) -> Iterator[Command]:
    for crate, group in by_manifest(tests, "Cargo.toml", files).items():
        names = ["--", *dict.fromkeys(test.name for test in group)] if len(group) <= MOST_NAMED else []
        yield crate, ["cargo", "test", *names]
