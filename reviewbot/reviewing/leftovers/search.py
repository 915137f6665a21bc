"""The change as text: the lines that it removes and adds, and where a name stands in either snapshot."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from reviewbot.git.diff import ChangedLines, FileChange, changed_lines
from reviewbot.index import SnapshotFiles
from reviewbot.index.file_types import may_hold_code
from reviewbot.languages.records import Filled
from reviewbot.reviewing.leftovers.hits import Hit, Test
from reviewbot.reviewing.places import Place, place_of

_MOST_FILES = 60
"""A name that more files hold is a common word, or is defined in a way that cannot be seen."""
_MOST_HITS = 400
_LONGEST_LINE = 1000
_NAME_START = re.compile(r"""["'`]([\w-]{3,}[_-])(?:\$?\{|%[sdv]|["'`] *\+)""")
_NAME_END = re.compile(r"""(?:\}|%[sdv]|\+ *["'`])([_-][\w-]{3,})["'`]""")


class TooCommonError(Exception):
    """The name stands in too many places to prove anything."""


class Search:
    def __init__(self, base: SnapshotFiles, head: SnapshotFiles, changed: list[FileChange]) -> None:
        self.base, self.head, self.changed = base, head, changed
        self._old_paths = {new: old for old, new in changed if new}
        self._diffs: dict[FileChange, ChangedLines] = {}
        self.removed_lines = Filled(self._removed_lines)
        """For each file, the start of each line that the change removes, by its number."""
        self._hits: dict[tuple[str, str, str], list[Hit]] = {}
        self._paths: dict[str, list[str]] = {"": []}

    def hits(self, name: str, beside: str = "", mark: str = "") -> list[Hit]:
        """Return where a name stands in the head, outside records, in the files that also hold the word `beside`.

        With a `mark`, only the hits that directly follow that pattern count, so the name may be a common word.
        """
        if (name, beside, mark) not in self._hits:
            self._hits[name, beside, mark] = self._find(self.head, name, beside, mark)
        return self._hits[name, beside, mark]

    def hits_in(self, path: str, name: str) -> list[Hit]:
        return _in_file(self.head, path, name)

    def paths_like(self, pattern: str) -> list[str]:
        """Return the head's paths that match a pattern. An empty one matches none."""
        if pattern not in self._paths:
            self._paths[pattern] = sorted(filter(re.compile(pattern).search, self.head.paths))
        return self._paths[pattern]

    def is_new(self, name: str) -> bool:
        """Return whether the base had a name nowhere."""
        try:
            return not self._find(self.base, name, "")
        except TooCommonError:
            return False

    def is_added(self, hit: Hit) -> bool:
        """Return whether the change wrote a line of the head."""
        return hit.path in self._old_paths and hit.line in self.diff((self._old_paths[hit.path], hit.path)).added

    def may_be_built(self, name: str) -> bool:
        """Return whether the change's new code joins a piece of a name to something computed, as `${app}_URL` does."""
        starts, ends = self._joined_pieces
        return name.startswith(starts) or name.endswith(ends)

    @cached_property
    def _joined_pieces(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        written = [change for change in self.changed if change.new_path in self.head.sources]
        added = [
            self.head.lines(change.path)[number - 1][:_LONGEST_LINE]
            for change in written
            if place_of(change.path) is Place.CODE
            for number in self.diff(change).added
        ]
        return tuple(_NAME_START.findall("\n".join(added))), tuple(_NAME_END.findall("\n".join(added)))

    def diff(self, paths: tuple[str | None, str | None]) -> ChangedLines:
        if (change := FileChange(*paths)) not in self._diffs:
            old, new = self.base.read(change.old_path or ""), self.head.read(change.new_path or "")
            self._diffs[change] = changed_lines(old or "", new or "")
        return self._diffs[change]

    @cached_property
    def edited_code(self) -> list[FileChange]:
        """Those of `edited` that are no tests. What a test defines is its own affair."""
        return [change for change in self.edited if place_of(change.old_path) is Place.CODE]

    @cached_property
    def edited(self) -> list[FileChange]:
        """The project's own code, configuration and tests that the change edits or deletes."""
        return [
            change
            for change in self.changed
            if (path := change.old_path)
            and (may_hold_code(path) or path.endswith(".txt"))
            and place_of(path) in (Place.CODE, Place.TEST)
            and self.base.is_own(path)
            and (not change.new_path or self.head.read(change.new_path) is not None)
        ]

    def removed(self, change: FileChange, shape: str, counts: Test = bool, clue: str = "") -> list[Hit]:
        """Return the names of a shape that count on a file's removed lines, and on none of its added lines."""
        has_clue = re.compile(clue).search
        numbers = [number for number, line in self.removed_lines[change].items() if has_clue(line)]
        removed = _matches(self.base, change.old_path or "", numbers, re.compile(shape)) if numbers else ()
        hits = [hit for hit in removed if counts(hit) and not hit.is_remark]
        names = {hit.name for hit in hits}
        added = self.added(change, shape) if hits else ()
        kept = {hit.name for hit in added if hit.name in names and counts(hit) and not hit.is_remark}
        return [hit for hit in hits if hit.name not in kept]

    def _removed_lines(self, change: FileChange) -> dict[int, str]:
        lines = self.base.lines(change.old_path or "")
        return {number: lines[number - 1][:_LONGEST_LINE] for number in self.diff(change).removed}

    def added(self, change: FileChange, shape: str) -> Iterator[Hit]:
        return _matches(self.head, change.path, self.diff(change).added, re.compile(shape))

    def _find(self, files: SnapshotFiles, name: str, beside: str, mark: str = "") -> list[Hit]:
        if not re.search(r"\w", name):
            raise TooCommonError
        paths = [path for path in files.texts_containing(f"{name} {beside}") if place_of(path) is not Place.RECORD]
        # The index knows only words, so a file may hold the parts of `a-b` and not the whole.
        if len(paths) > _MOST_FILES * (1 if name.isidentifier() and not mark else 10):
            raise TooCommonError
        hits = [hit for path in paths for hit in _in_file(files, path, name) if not mark or hit.follows(mark)]
        if len(hits) > _MOST_HITS:
            raise TooCommonError
        return hits


def _in_file(files: SnapshotFiles, path: str, name: str) -> list[Hit]:
    if name not in (files.read(path) or ""):
        return []
    numbers = [number for number, line in enumerate(files.lines(path), 1) if name in line]
    return list(_matches(files, path, numbers, re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")))


def _matches(files: SnapshotFiles, path: str, numbers: Iterable[int], pattern: re.Pattern[str]) -> Iterator[Hit]:
    if not (numbers := sorted(numbers)):
        return
    lines, place = files.lines(path), place_of(path) if files.is_own(path) else Place.FOREIGN
    for number in numbers:
        if len(line := lines[number - 1]) <= _LONGEST_LINE:
            yield from (Hit(path, place, lines, number, *match.span()) for match in pattern.finditer(line))
