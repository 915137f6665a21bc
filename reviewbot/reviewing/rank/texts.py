"""The texts that ranking compares: what the change did, and each caller's code near its call."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from reviewbot.git.diff import ChangedLines, FileChange, changed_lines
from reviewbot.languages.language import Files
from reviewbot.reviewing.model import Change, Finding, Lines

_WINDOW_LINES = 10
"""Lines on each side of a call."""
_MOST_FILES_IN_A_QUERY = 200


class EditText(NamedTuple):
    removed: str
    added: str


class RankingTexts:
    def __init__(self, base: Files, head: Files, changed: list[FileChange]) -> None:
        self._changed = [file for file in changed if file.path in head.sources or file.path in base.sources]
        self._old_lines = _line_reader(base)
        self._new_lines = _line_reader(head)
        self._diffs: dict[FileChange, ChangedLines] = {}

    def whole_diff(self) -> str:
        """Return the removed and added lines of every source file."""
        edits = (self._edit(file, None, None) for file in self._changed[:_MOST_FILES_IN_A_QUERY])
        return "\n".join(text for edit in edits for text in edit)

    def edit_text(self, change: Change) -> EditText:
        """Return the removed and added lines of one symbol."""
        old_path = (change.old_symbol or change.symbol).partition("::")[0]
        new_path = change.symbol.partition("::")[0]
        return self._edit(FileChange(old_path, new_path), change.old_lines or (0, -1), change.new_lines or (0, -1))

    def window(self, findings: list[Finding]) -> str:
        """Return a caller's name, and its lines near the sites of its findings."""
        first = findings[0]
        lines = self._new_lines(first.path)
        start, end = first.caller_lines or (1, len(lines))
        near = {
            number
            for finding in findings
            for number in range(max(start, finding.line - _WINDOW_LINES), min(end, finding.line + _WINDOW_LINES) + 1)
        }
        return "\n".join([first.caller.partition("::")[2], _text(lines, near)])

    def _edit(self, file: FileChange, old_span: Lines | None, new_span: Lines | None) -> EditText:
        old, new = self._old_lines(file.old_path), self._new_lines(file.new_path)
        if (diff := self._diffs.get(file)) is None:
            diff = self._diffs[file] = changed_lines("\n".join(old), "\n".join(new))
        return EditText(_text(old, _within(diff.removed, old_span)), _text(new, _within(diff.added, new_span)))


def _line_reader(files: Files) -> Callable[[str | None], Sequence[str]]:
    return lambda path: files.lines(path) if path else []


def _within(numbers: Iterable[int], span: Lines | None) -> Iterable[int]:
    return numbers if span is None else [number for number in numbers if span[0] <= number <= span[1]]


def _text(lines: Sequence[str], numbers: Iterable[int]) -> str:
    return "\n".join(lines[number - 1].strip() for number in sorted(numbers) if number <= len(lines))
