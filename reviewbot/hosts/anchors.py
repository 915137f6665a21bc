"""Find the line on which a symbol's comment can stand. One comment outside the host's hunks can fail a whole review."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchSet

from reviewbot.hosts.host import DiffFile, Position
from reviewbot.reviewing.model import Anchor, Lines, Side
from reviewbot.reviewing.selection import Impact


class Diff:
    """The host's hunks for one pull request. Its list of files is read only as far as a question needs."""

    def __init__(self, files: Iterable[DiffFile], head: str) -> None:
        self._unread = iter(files)
        self._head = head
        self._files: dict[tuple[Side, str], DiffFile] = {}

    def position(self, impact: Impact) -> Position | None:
        """Return the anchor's line or, where the host cut its hunks differently, the symbol's nearest line in them."""
        for anchor, symbol_lines in self._candidates(impact):
            file = self._file(anchor)
            positions = _positions(file, anchor.side) if file else {}
            first, last = symbol_lines or (anchor.line, anchor.line)
            if lines := [line for line in positions if line == anchor.line or first <= line <= last]:
                return positions[min(lines, key=lambda line: abs(line - anchor.line))]
        return None

    def line(self, path: str, line: int) -> Position | None:
        """Return the position of a line of the head, if the hunks hold it."""
        file = self._file(Anchor(path, line))
        return _positions(file, "head").get(line) if file else None

    def _candidates(self, impact: Impact) -> Iterator[tuple[Anchor, Lines | None]]:
        if change := impact.change:
            yield change.anchor, change.new_lines if change.anchor.side == "head" else change.old_lines
        else:
            # The symbol changed on the base branch. What this pull request adds is the call.
            yield from ((Anchor(site.path, site.line), None) for site in impact.breaks if site.commit == self._head)

    def _file(self, anchor: Anchor) -> DiffFile | None:
        while (anchor.side, anchor.path) not in self._files and (file := next(self._unread, None)):
            self._files["head", file.new_path] = self._files["base", file.old_path] = file
        return self._files.get((anchor.side, anchor.path))


@lru_cache(maxsize=16)
def _positions(file: DiffFile, side: Side) -> dict[int, Position]:
    """Return the lines that take a comment, by number: the base's removed ones, or all of the head's in the hunks."""
    try:
        # unidiff needs a file header.
        [hunks] = PatchSet(f"--- a/file\n+++ b/file\n{file.patch}\n")
    except (UnidiffParseError, ValueError):
        return {}
    positions = {}
    for line in (line for hunk in hunks for line in hunk):
        number = line.target_line_no if side == "head" else line.source_line_no if line.is_removed else None
        if number:
            positions[number] = Position(file.old_path, file.new_path, line.source_line_no, line.target_line_no)
    return positions
