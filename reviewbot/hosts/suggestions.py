"""Splits a review's fixes into suggestions, which each replace one line. No I/O happens here."""

import hashlib
from collections import Counter
from dataclasses import dataclass

from unidiff.patch import PatchSet

from reviewbot.hosts.markers import Marker
from reviewbot.render.escape import code, is_verbatim, prose
from reviewbot.render.fixes import suggestion_block
from reviewbot.render.wording import name_of
from reviewbot.reviewing.model import Finding, Fix, Review

_LONGEST_LINE = 2_000


@dataclass(frozen=True)
class Suggestion:
    key: str
    """A hash of its file and text, so it is the same when its line moves."""
    fix: int
    path: str
    line: int
    block: str
    finding: Finding

    @property
    def body(self) -> str:
        """Return the body of a thread of its own."""
        reason = f"**{code(name_of(self.finding.caller))} {prose(self.finding.reason)}.**"
        return Marker("suggestion", self.key).stamp(f"{reason}\n\n{self.block}")


def suggestions_of(review: Review) -> list[Suggestion]:
    """Return at most one for each line, those of safe fixes first. A fix has one for each of its lines, or none."""
    found: dict[tuple[str, int], Suggestion] = {}
    seen: Counter[str] = Counter()
    for index, fix in enumerate(review.fixes):
        findings = [finding for finding in review.findings if finding.fix == index and finding.path == fix.path]
        lines = _new_lines(fix) if findings else {}
        for number, new in () if any((fix.path, number) in found for number in lines) else lines.items():
            seen[identity := repr((fix.path, new))] += 1
            key = hashlib.sha256(f"{identity}{seen[identity]}".encode()).hexdigest()[:20]
            nearest = min(findings, key=lambda finding: abs(finding.line - number))
            block = suggestion_block(new, len(lines) - 1)
            found[fix.path, number] = Suggestion(key, index, fix.path, number, block, nearest)
    return list(found.values())


def _new_lines(fix: Fix) -> dict[int, list[str]]:
    """Return what each edited line becomes. It is empty if an edit joins lines, or a comment could not hold one."""
    [hunks] = PatchSet("--- a/file\n+++ b/file\n" + fix.patch.split("\n", 2)[2])
    old = {line.source_line_no: line.value.removesuffix("\n") for hunk in hunks for line in hunk}
    texts: dict[int, str] = {}
    for edit in reversed(fix.edits):
        text = texts.get(edit.line, old.get(edit.line, "") + "\n")
        if edit.end_line == edit.line:
            texts[edit.line] = text[: edit.column - 1] + edit.text + text[edit.end_column - 1 :]
        elif (edit.column, edit.end_line, edit.end_column, edit.text) == (1, edit.line + 1, 1, ""):
            texts[edit.line] = ""
        else:
            return {}
    if not all(is_verbatim(text) and len(text) <= _LONGEST_LINE for text in texts.values()):
        return {}
    return {number: texts[number].split("\n")[:-1] for number in sorted(texts)}
