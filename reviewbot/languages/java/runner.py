"""The command that runs some Java tests."""

import posixpath
from collections.abc import Iterator

from reviewbot.languages.language import Files
from reviewbot.languages.running import MOST_NAMED, Command, TestCase, folders_holding, grouped, relative


def test_commands(tests: list[TestCase], files: Files) -> Iterator[Command]:
    for (module, is_maven), group in grouped(tests, lambda test: _java_module(test.path, files)).items():
        by_class = grouped(group, _binary_name)
        if is_maven:
            chosen = [
                name + ("#" + "+".join(dict.fromkeys(test.name for test in own)) if len(group) <= MOST_NAMED else "")
                for name, own in by_class.items()
            ]
            reactor = ["-pl", relative(module), "-am", "-Dsurefire.failIfNoSpecifiedTests=false"]
            in_reactor = bool(module) and "pom.xml" in files.paths
            folder = "" if in_reactor else module
            maven = "./mvnw" if posixpath.join(folder, "mvnw") in files.paths else "mvn"
            if posixpath.join(module, "pom.xml") in files.paths:
                yield folder, [maven, "test", *reactor * in_reactor, f"-Dtest={','.join(chosen)}"]
        else:
            named = [f"{_binary_name(test)}.{test.name}" for test in group] if len(group) <= MOST_NAMED else by_class
            gradle = "./gradlew" if "gradlew" in files.paths else "gradle"
            project = ["-p", relative(module)] if module else []
            yield "", [gradle, *project, "test", *(word for name in dict.fromkeys(named) for word in ("--tests", name))]


def _java_module(path: str, files: Files) -> tuple[str, bool]:
    """Return the nearest folder with a build file, and whether that is Maven's."""
    found = [
        (folder, name == "pom.xml")
        for name in ("pom.xml", "build.gradle", "build.gradle.kts")
        for folder in folders_holding(path, name, files)
    ]
    return max(found, key=lambda pair: len(pair[0]), default=("", True))


def _binary_name(test: TestCase) -> str:
    return ".".join(filter(None, (test.package, "$".join(test.classes))))
