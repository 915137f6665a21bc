"""Which package a file is in, and which builds take it, from its name and its first lines."""

# ruff: noqa: SIM905

import itertools
import posixpath
import re
from functools import lru_cache
from typing import NamedTuple

_UNIX = frozenset("aix android darwin dragonfly freebsd hurd illumos ios linux netbsd openbsd solaris".split())
_SYSTEMS = _UNIX | {"js", "nacl", "plan9", "wasip1", "windows", "zos"}
_PROCESSORS = frozenset(
    "386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x sparc64 wasm".split()
)
_ALSO_SET = {"android": "linux", "illumos": "solaris", "ios": "darwin"}
_HEADER = re.compile(r"\ufeff?((?:\s++|//.*+|/\*[\s\S]*?\*/)*+)package\s+(\w+)")
_TOKEN = re.compile(r"&&|\|\||[!()]|[\w.]+")
_MOST_TOKENS = 200
_MOST_FREE_TAGS = 6


class Header(NamedTuple):
    package: str
    constraint: str
    """In the syntax of `//go:build`. Empty for a file that every build takes."""


def read_header(path: str, text: str) -> Header:
    match = _HEADER.match(text)
    comments, package = match.groups() if match else ("", "")
    terms = re.findall(r"^//go:build\s+(.+)", comments, re.MULTILINE)[:1] or [
        " || ".join(line.split()).replace(",", " && ")
        for line in re.findall(r"^// *\+build\s+(.+)", comments, re.MULTILINE)
    ]
    return Header(package, " && ".join(f"({term})" for term in terms + _platform_in_name(path)))


@lru_cache(maxsize=1024)
def can_build(*constraints: str) -> bool:
    """Return whether some build meets all the constraints. No build sets `ignore`. Too long a constraint may be met."""
    tokens = _TOKEN.findall(" && ".join(f"({constraint})" for constraint in constraints if constraint))
    tags = {token for token in tokens if token[0] not in "&|!()"}
    free = tags - _SYSTEMS - _PROCESSORS - {"unix", "ignore"}
    if not tokens or len(tokens) > _MOST_TOKENS or len(free) > _MOST_FREE_TAGS:
        return True
    systems = (tags & _SYSTEMS) | {"hurd", "zos"}
    platforms = itertools.product(systems, (tags & _PROCESSORS) | {""})
    for (system, processor), *chosen in itertools.product(platforms, *[(tag, "") for tag in free]):
        build = {system, processor, _ALSO_SET.get(system), "unix" if system in _UNIX else "", *chosen}
        if _holds(tokens[::-1], build):
            return True
    return False


def _holds(pending: list[str], build: set[object]) -> bool:
    """Evaluate up to a closing parenthesis, taking tokens from the end of `pending`."""
    earlier, current, negated = False, True, False
    while pending and (token := pending.pop()) != ")":
        if token == "||":
            earlier, current = earlier or current, True
        elif token == "!":
            negated = not negated
        elif token != "&&":
            value = _holds(pending, build) if token == "(" else token in build
            current, negated = current and value != negated, False
    return earlier or current


def _platform_in_name(path: str) -> list[str]:
    words = posixpath.basename(path).split(".")[0].removesuffix("_test").split("_")[1:]
    if len(words) > 1 and words[-2] in _SYSTEMS and words[-1] in _PROCESSORS:
        return words[-2:]
    return [word for word in words[-1:] if word in _SYSTEMS or word in _PROCESSORS]
