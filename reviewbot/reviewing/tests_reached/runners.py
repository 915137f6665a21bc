"""The command line that makes each family's usual runner run some tests. Nothing here is ever run by us."""

import posixpath
import re
import shlex
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from reviewbot.languages.language import Files
from reviewbot.resolve.source import TYPES, Def

_MOST_NAMED = 40
"""Past this many tests a command names their files, packages or classes, so that it can still be pasted."""
_Key = TypeVar("_Key")
_Command = tuple[str, list[str]]
"""The folder in which to run it, and its words."""


def commands(tests: Iterable[Def], files: Files) -> list[str]:
    """For a POSIX shell, from the top of the repository."""
    printable = sorted(filter(_can_be_named, tests), key=lambda test: (test.path, test.index))
    return [
        f"(cd {shlex.quote(_relative(folder))} && {shlex.join(words)})" if folder else shlex.join(words)
        for family, group in _grouped(printable, lambda test: test.source.language.family).items()
        if family in _RUNNERS
        for folder, words in _RUNNERS[family](group, files)
    ]


def _can_be_named(test: Def) -> bool:
    """A title, which may hold anything, is never part of a command."""
    return (test.path if test.source.language.family == "typescript" else test.id).isprintable()


def _pytest(tests: list[Def], files: Files) -> Iterator[_Command]:
    targets = []
    for path, group in _grouped(tests, lambda test: test.path).items():
        if len(tests) > _MOST_NAMED or _is_whole_file(group):
            targets.append(_operand(path))
        else:
            targets += dict.fromkeys("::".join([_operand(path), *test.qualified_name.split(".")]) for test in group)
    yield "", ["pytest", *targets]


def _vitest_or_jest(tests: list[Def], files: Files) -> Iterator[_Command]:
    """Whole files: a title may be built at run time, and a file's tests often share their set-up."""
    for (folder, runner), group in _grouped(tests, lambda test: _script_runner(test.path, files)).items():
        paths = dict.fromkeys(_operand(posixpath.relpath(test.path, folder or ".")) for test in group)
        yield folder, [*runner, *paths]


def _script_runner(path: str, files: Files) -> tuple[str, tuple[str, ...]]:
    for folder in _folders_holding(path, "package.json", files):
        manifest = files.read(posixpath.join(folder, "package.json")) or ""
        if re.search(r'"vitest[" ]', manifest):
            return folder, ("npx", "vitest", "run")
        if re.search(r'"jest[" ]', manifest):
            return folder, ("npx", "jest", "--runTestsByPath")
    return next(_folders_holding(path, "package.json", files), ""), ("npm", "test", "--")


def _go_test(tests: list[Def], files: Files) -> Iterator[_Command]:
    for module, group in _by_manifest(tests, "go.mod", files).items():
        packages = (posixpath.relpath(posixpath.dirname(test.path) or ".", module or ".") for test in group)
        names = "|".join(dict.fromkeys(test.name for test in group))
        chosen = ["-run", f"^({names})$"] if len(group) <= _MOST_NAMED else []
        yield module, ["go", "test", *map(_relative, dict.fromkeys(packages)), *chosen]


def _cargo_test(tests: list[Def], files: Files) -> Iterator[_Command]:
    for crate, group in _by_manifest(tests, "Cargo.toml", files).items():
        names = ["--", *dict.fromkeys(test.name for test in group)] if len(group) <= _MOST_NAMED else []
        yield crate, ["cargo", "test", *names]


def _maven_or_gradle(tests: list[Def], files: Files) -> Iterator[_Command]:
    for (module, is_maven), group in _grouped(tests, lambda test: _java_module(test.path, files)).items():
        by_class = _grouped(group, _binary_name)
        if is_maven:
            chosen = [
                name + ("#" + "+".join(dict.fromkeys(test.name for test in own)) if len(group) <= _MOST_NAMED else "")
                for name, own in by_class.items()
            ]
            reactor = ["-pl", _relative(module), "-am", "-Dsurefire.failIfNoSpecifiedTests=false"]
            in_reactor = bool(module) and "pom.xml" in files.paths
            yield "" if in_reactor else module, ["mvn", "test", *reactor * in_reactor, f"-Dtest={','.join(chosen)}"]
        else:
            named = [f"{_binary_name(test)}.{test.name}" for test in group] if len(group) <= _MOST_NAMED else by_class
            gradle = "./gradlew" if "gradlew" in files.paths else "gradle"
            project = ["-p", _relative(module)] if module else []
            yield "", [gradle, *project, "test", *(word for name in dict.fromkeys(named) for word in ("--tests", name))]


def _java_module(path: str, files: Files) -> tuple[str, bool]:
    """The nearest folder with a build file, and whether that is Maven's."""
    found = [
        (folder, name == "pom.xml")
        for name in ("pom.xml", "build.gradle", "build.gradle.kts")
        for folder in _folders_holding(path, name, files)
    ]
    return max(found, key=lambda pair: len(pair[0]), default=("", True))


def _binary_name(test: Def) -> str:
    classes = "$".join(reversed([outer.name for outer in test.outward() if outer.kind in TYPES]))
    return ".".join(filter(None, (test.source.facts.package, classes)))


_RUNNERS: dict[str, Callable[[list[Def], Files], Iterator[_Command]]] = {
    "python": _pytest,
    "typescript": _vitest_or_jest,
    "go": _go_test,
    "rust": _cargo_test,
    "java": _maven_or_gradle,
}


def _grouped(tests: Iterable[Def], key: Callable[[Def], _Key]) -> dict[_Key, list[Def]]:
    groups: dict[_Key, list[Def]] = {}
    for test in tests:
        groups.setdefault(key(test), []).append(test)
    return groups


def _by_manifest(tests: list[Def], name: str, files: Files) -> dict[str, list[Def]]:
    return _grouped(tests, lambda test: next(_folders_holding(test.path, name, files), ""))


def _folders_holding(path: str, name: str, files: Files) -> Iterator[str]:
    """Those above a file, nearest first."""
    while path:
        path = posixpath.dirname(path)
        if posixpath.join(path, name) in files.paths:
            yield path


def _is_whole_file(tests: list[Def]) -> bool:
    return len(tests) == sum(one.is_test for one in tests[0].source.definitions)


def _relative(folder: str) -> str:
    return folder if folder == "." else f"./{folder}"


def _operand(path: str) -> str:
    """A path must not be taken for an option, or for a file of options."""
    return _relative(path) if path.startswith(("-", "@")) else path
