"""Tells whether a change may move a dependency's version. Every review asks, so this imports no parser."""

import re

from reviewbot.git.diff import FileChange
from reviewbot.git.snapshot import Snapshot
from reviewbot.text import decode

MANIFESTS = {
    "pypi": re.compile(
        r"(?:^|/)(?:pyproject\.toml|uv\.lock|poetry\.lock"
        r"|(?:[^/]*(?:requirements|constraints)[^/]*|requirements/[^/]+)\.(?:txt|in))$"
    ),
    "npm": re.compile(r"(?:^|/)(?:package(?:-lock)?\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock)$"),
}
"""The files that state versions, by the package of `upgrades` that reads them."""
_NUMBERED_LINE = re.compile(r"^[^\n\d]*\d.*", re.MULTILINE)


def changed_manifests(base: Snapshot, head: Snapshot, changed: list[FileChange]) -> dict[str, list[str]]:
    """Return, by ecosystem, the changed manifests and lock files in which some line with a number differs."""
    found: dict[str, list[str]] = {}
    for path in dict.fromkeys(path for change in changed for path in change if path):
        for ecosystem, pattern in MANIFESTS.items():
            if pattern.search(path) and _numbered_lines(base, path) != _numbered_lines(head, path):
                found.setdefault(ecosystem, []).append(path)
    return found


def text_of(snapshot: Snapshot, path: str) -> str:
    """Return a file's text, or "" if it is absent. A lock file may be larger than any source that is read."""
    return decode(snapshot.read(path) or b"") or ""


def _numbered_lines(snapshot: Snapshot, path: str) -> list[str]:
    return _NUMBERED_LINE.findall(text_of(snapshot, path))
