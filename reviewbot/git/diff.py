"""Compares two snapshots by their blobs, so that no git setting or attribute can hide a change."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from reviewbot.git.snapshot import Snapshot
from reviewbot.text import normalise

_LEAST_SIMILARITY = 0.5
_MOST_RENAME_CANDIDATES = 20_000
_MOST_FILES_SHARING_A_LINE = 50
"""A line in more files than this, such as a licence's, does not say which of them was renamed."""
_MOST_COMPARED_LINES = 20_000


class FileChange(NamedTuple):
    """An added file has no old path, a deleted one no new path, and a renamed one two that differ."""

    old_path: str | None
    new_path: str | None

    @property
    def path(self) -> str:
        """Where the file is now or, once deleted, where it was."""
        return self.new_path or self.old_path or ""


class Hunk(NamedTuple):
    """Lines that replace others, with no context. An empty side starts at the line that follows the edit."""

    old: range
    new: range


class ChangedLines(NamedTuple):
    removed: frozenset[int]
    added: frozenset[int]
    hunks: list[Hunk]


def changed_files(base: Snapshot, head: Snapshot) -> list[FileChange]:
    """Return the changed files in order of path, with renames detected. A change of mode alone is ignored."""
    old, new = base.blobs, head.blobs
    differing = [path for path, blob in new.items() if old.get(path) != blob]
    added = sorted(path for path in differing if path not in old)
    deleted = sorted(old.keys() - new.keys())
    renamed = _exact_renames(base, head, deleted, added)
    sources = set(renamed.values())
    renamed |= _similar_renames(
        base, head, [path for path in deleted if path not in sources], [path for path in added if path not in renamed]
    )
    sources = set(renamed.values())
    changes = [FileChange(path if path in old else renamed.get(path), path) for path in differing]
    changes += [FileChange(path, None) for path in deleted if path not in sources]
    return sorted(changes, key=lambda change: change.path)


def changed_lines(old_text: str, new_text: str) -> ChangedLines:
    """Return the lines, counted from 1, that differ between two texts with LF line ends."""
    old, new = _lines(old_text), _lines(new_text)
    # difflib is quadratic at worst, so it is spared the ends that are the same.
    before = _common_length(old, new)
    after = _common_length(reversed(old[before:]), reversed(new[before:]))
    hunks = _hunks(old[before : len(old) - after], new[before : len(new) - after], before)
    removed = frozenset(line for hunk in hunks for line in hunk.old)
    return ChangedLines(removed, frozenset(line for hunk in hunks for line in hunk.new), hunks)


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def _common_length(old: Iterable[str], new: Iterable[str]) -> int:
    length = 0
    for old_line, new_line in zip(old, new, strict=False):
        if old_line != new_line:
            break
        length += 1
    return length


def _hunks(old: list[str], new: list[str], offset: int) -> list[Hunk]:
    def span(start: int, end: int) -> range:
        return range(offset + start + 1, offset + end + 1)

    if not old and not new:
        return []
    if not old or not new or min(len(old), len(new)) > _MOST_COMPARED_LINES:
        return [Hunk(span(0, len(old)), span(0, len(new)))]

    from difflib import SequenceMatcher

    return [
        Hunk(span(old_start, old_end), span(new_start, new_end))
        for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes()
        if tag != "equal"
    ]


def _exact_renames(base: Snapshot, head: Snapshot, deleted: list[str], added: list[str]) -> dict[str, str]:
    """Map new paths to old ones with the same bytes, first pairing those whose paths end alike."""
    renamed: dict[str, str] = {}
    unpaired = dict.fromkeys(deleted)
    empty = base.objects.hash(b"")
    for parts in (3, 2, 1, 0) if deleted and added else ():
        waiting: dict[tuple[str, ...], list[str]] = {}
        for path in reversed(unpaired):
            waiting.setdefault((base.blobs[path], *path.split("/")[::-1][:parts]), []).append(path)
        for path in added:
            blob = head.blobs[path]
            identical = waiting.get((blob, *path.split("/")[::-1][:parts]))
            if identical and path not in renamed and (parts or blob != empty):
                renamed[path] = identical.pop()
                del unpaired[renamed[path]]
    return renamed


def _similar_renames(base: Snapshot, head: Snapshot, deleted: list[str], added: list[str]) -> dict[str, str]:
    """Map new paths to old ones, where at least half of the larger file is in lines that both have."""
    if not deleted or not added or len(deleted) + len(added) > _MOST_RENAME_CANDIDATES:
        return {}
    old = dict(_line_weights(base, deleted))
    holders: dict[int, list[str]] = {}
    for path in sorted(old):
        for line in old[path]:
            holders.setdefault(line, []).append(path)
    pairs = []
    for path, lines in _line_weights(head, added):
        sharing = (holders.get(line, ()) for line in lines)
        votes = Counter(other for others in sharing if len(others) <= _MOST_FILES_SHARING_A_LINE for other in others)
        for other, _ in votes.most_common(5):
            similarity = (lines & old[other]).total() / max(lines.total(), old[other].total())
            if similarity >= _LEAST_SIMILARITY:
                pairs.append((-similarity, path.rpartition("/")[2] != other.rpartition("/")[2], path, other))
    renamed: dict[str, str] = {}
    for _, _, path, other in sorted(pairs):
        if path not in renamed and other in old:
            del old[other]
            renamed[path] = other
    return renamed


def _line_weights(snapshot: Snapshot, paths: list[str]) -> Iterator[tuple[str, Counter[int]]]:
    """Yield each text file's path, with the number of bytes that each distinct line takes up in it."""
    for path, data in snapshot.read_many(paths):
        weights: Counter[int] = Counter()
        for line in filter(None, map(bytes.strip, (normalise(data) or b"").split(b"\n"))):
            weights[hash(line)] += len(line)
        if weights:
            yield path, weights
