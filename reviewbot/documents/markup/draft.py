"""Collects a document's outline, and tracks the names that its examples bind."""

import hashlib
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, groupby
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from reviewbot.documents.model import Citation, Form, Heading, Outline, Section, Words, Written
from reviewbot.facts import MODULE_NAME, NONE
from reviewbot.reviewing.vocabulary import UNSPACED, is_title_of_the_past


class Bound(NamedTuple):
    """What an example has bound a name to."""

    path: Words
    imported: bool = False
    is_alias: bool = False
    """It is the thing at `path`, rather than an instance or subtype of it."""


UNKNOWN_VALUE = Bound(("",))
_ESCAPED_NAME = re.compile(r"(?<![\w./-])[\w./-]*+(?:\\_[\w./-]*+)++\(?")
_BESIDE_NAME = rf"(`[^`\n]{{1,500}}`)|[{UNSPACED}](?=[A-Za-z_$])|(?<=[A-Za-z0-9_])[{UNSPACED}]"


class Draft:
    """An outline being built. Examples build on each other, so a binding holds for the rest of the document."""

    def __init__(self, text: str) -> None:
        self.text = _with_names_set_apart(text)
        self.lines = text.removesuffix("\n").split("\n")
        self.headings: list[Heading] = []
        self.module: Words = ()
        self.owner: Words = ()
        self.past = False
        self.bound: dict[str, Bound] = {}
        self.own: dict[str, tuple[Written, ...]] = {}
        """The functions and types that its examples define, with their parameters."""
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self._citations: list[Citation] = []

    def extent(self, lines: range) -> tuple[int, int]:
        """Return the offsets at which some lines, counted from 0, start and end."""
        last = len(self.lines)
        return self._starts[min(lines.start, last)], min(self._starts[min(lines.stop, last)], len(self.text))

    def paragraphs(self, lines: range) -> Iterator[range]:
        for has_text, run in groupby(lines, lambda at: bool(self.lines[at].strip())):
            if has_text:
                numbers = list(run)
                yield range(numbers[0], numbers[-1] + 1)

    def cite(self, name: str, position: int, form: Form, **details: Any) -> None:
        line = bisect_right(self._starts, position)
        text, offset = self.lines[line - 1], position - self._starts[line - 1]
        column = offset if text.isascii() else len(text[:offset].encode())
        if form in (Form.ROLE, Form.SPAN):
            details = {"module": self.module, "owner": self.owner} | details
        self._citations.append(Citation(name, line, column, form, past=self.past, **details))

    def finish(self) -> Outline:
        outline = Outline(self._sections(), {})
        by_name: dict[str, list[Citation]] = {}
        by_section: dict[int, list[Citation]] = {}
        for citation in map(self._with_own, self._citations):
            by_name.setdefault(citation.name, []).append(citation)
            start = outline.section_at(citation.line).line
            by_section.setdefault(start, []).append(replace(citation, line=citation.line - start))
        for section in outline.sections:
            content = self.lines[section.line - 1 : section.last_own_line], by_section.get(section.line)
            section.digest = hashlib.blake2b(msgspec.msgpack.encode(content), digest_size=16).hexdigest()
        outline.packed = {name: msgspec.msgpack.encode(found) for name, found in by_name.items()}
        return outline

    def _with_own(self, citation: Citation) -> Citation:
        """Mark a citation of a name that the document defines. It runs last, since the definition may come later."""
        root = (*citation.qualifiers, citation.name)[0]
        if root not in self.own or citation.imported or citation.form is Form.ROLE:
            return citation
        return replace(citation, own=() if citation.qualifiers else self.own[root])

    def _sections(self) -> list[Section]:
        last = len(self.lines)
        sections = [Section(MODULE_NAME, MODULE_NAME, NONE, 1, last, last)]
        unfinished = [(0, 0)]
        for heading in sorted(self.headings, key=lambda heading: heading.line):
            sections[-1].last_own_line = heading.line - 1
            while unfinished[-1][0] >= heading.level:
                sections[unfinished.pop()[1]].end_line = heading.line - 1
            at = unfinished[-1][1]
            qualified = f"{sections[at].qualified_name}.{heading.title}" if at else heading.title
            past = sections[at].past or is_title_of_the_past(heading.title)
            unfinished.append((heading.level, len(sections)))
            sections.append(Section(heading.title, qualified, at, heading.line, last, last, past))
        return sections


def _with_names_set_apart(text: str) -> str:
    """Blank the unspaced letters that touch a name, and undo escaped underscores. Every name keeps its position."""
    if not text.isascii():
        text = re.sub(_BESIDE_NAME, lambda match: match[1] or " ", text)
    if "\\_" in text:
        text = _ESCAPED_NAME.sub(lambda match: match[0].replace("\\", "").ljust(len(match[0])), text)
    return text
