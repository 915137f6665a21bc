"""Finds the guides that still promise, and the workflows that still install, a runtime that is now too old."""

import re
from collections.abc import Iterator
from posixpath import dirname
from typing import NamedTuple

from reviewbot.reviewing.leftovers.gone import Gone, Leftover
from reviewbot.reviewing.leftovers.hits import Hit, written
from reviewbot.reviewing.leftovers.search import Search
from reviewbot.reviewing.model import Anchor
from reviewbot.reviewing.places import Place
from reviewbot.reviewing.rules.leftover_name import LeftoverName

_MINIMUMS = {
    "Python": r"""(?:requires-python|python_requires|^python)\s*=\s*["']?(?:>=|\^|~=)\s*(3)\.(\d+)"""
    r"|^\s*if sys\.version_info(?:\[:2\])? < \((3), ?(\d+)\):",
    "Node": r'^\s*"node":\s*"(?:>=|\^)\s*(\d+)',
    "Go": r"^go (1)\.(\d+)",
    "Rust": r'^rust-version\s*=\s*"(1)\.(\d+)',
}
_CLUE = re.compile(r'python|version|"node"|^go 1')
_MANIFEST = re.compile(r"(?:^|/)(?:pyproject\.toml|setup\.(?:py|cfg)|package\.json|go\.mod|Cargo\.toml)$")
_STOPS = re.compile(r"\b(?:exit|SystemExit|RuntimeError)\(|\breturn 1\b")
_GUIDES = (
    r"(?i)(?:^|/)(?:readme|install\w*|contributing|index|(?:getting|quick)[-_]?\w*)\.(?:md|rst|txt)$"
    r"|^\.github/workflows/|^Dockerfile$"
)

_is_promised = written(
    r"(?i:>=|≥|at least|minimum|requires?)[^.\d]*§", r"§(?:\.[\dx])?\)?(?:\+| (?:or|and) [a-z]+(?:er|ove|up)\b)"
)


class Raised(NamedTuple):
    runtime: str
    old: str
    new: str
    anchor: Anchor


def raised(search: Search) -> Iterator[Raised]:
    """Yield each oldest supported version that a manifest, or a check that stops the program, raises."""
    for change in search.edited_code:
        path, diff = change.old_path or "", search.diff(change)
        for number in (number for number, line in search.removed_lines[change].items() if _CLUE.search(line[:200])):
            old_lines, new_lines = search.base.lines(path), search.head.lines(change.path) if change.new_path else []
            if not _MANIFEST.search(path) and not _STOPS.search("".join(old_lines[number : number + 4])):
                continue
            for runtime, pattern in _MINIMUMS.items():
                if old := _version(pattern, old_lines[number - 1]):
                    new = max((_version(pattern, new_lines[added - 1]) for added in diff.added), default=())
                    if new > old:
                        yield Raised(runtime, _spelled(old), _spelled(new), Anchor(path, number, "base"))


def leftovers(search: Search, raised: Raised) -> list[Leftover]:
    path, name = raised.anchor.path, f"{raised.runtime} {raised.old}"
    folder = dirname(path) if _MANIFEST.search(path) else ""
    guides = (guide for guide in search.paths_like(_GUIDES) if guide.startswith(f"{folder}/".lstrip("/")))
    hits = [hit for guide in guides for hit in search.hits_in(guide, raised.old) if _relies_on(raised.runtime, hit)]
    gone = Gone(f"{path}::{name}", "version", f"is too old, now that {raised.new} is required", raised.anchor)
    return [Leftover(gone, hit, LeftoverName("uses", name)) for hit in hits if not search.is_added(hit)]


def _relies_on(runtime: str, hit: Hit) -> bool:
    if hit.follows(r"\d\."):
        return False
    if hit.place is Place.PROSE:
        return hit.follows(rf"(?i:\b{runtime})\D*") and _is_promised(hit)
    # Go fetches the toolchain that a module asks for.
    is_installed = hit.follows(rf"\b{runtime.lower()}(?:-version)?:[\s\d.,\"'\[]*")
    return hit.place is Place.CODE and is_installed and not hit.is_remark and runtime != "Go"


def _version(pattern: str, line: str) -> tuple[int, ...]:
    found = re.search(pattern, line[:200])
    return tuple(int(part) for part in found.groups() if part) if found else ()


def _spelled(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))
