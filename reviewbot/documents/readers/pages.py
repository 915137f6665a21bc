"""Collects what a reader finds, within the limits on size."""

import re
from typing import Final

from reviewbot.documents.model import Heading, Markup, Text
from reviewbot.errors import ReviewbotError
from reviewbot.text import decode

LARGEST_FILE: Final = 100_000_000
MOST_CHARACTERS: Final = 10_000_000
_LONG_LINE = 160
_LONGEST_TITLE = 120
_SENTENCE_END = re.compile(r"(?<=[a-z)`][.!?]) +(?=[A-Z`])")
_LINE_END = re.compile(r"\r\n?|[\v\f]")
_TIDY = str.maketrans(
    {"\0": "", "\u00ad": "", "\u200b": "", "\ufeff": "", "\u00a0": " "}
    | {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
)
"""What typesetting puts inside a word, and so inside a name."""


class UnreadableError(ReviewbotError):
    """One document cannot be ingested. The others of its batch still can."""


class Pages:
    def __init__(self, markup: Markup = "plain") -> None:
        self.markup = markup
        self.notes: list[str] = []
        self.depth = 0
        """How many levels down headings go, inside an attachment."""
        self._lines: list[str] = []
        self._headings: list[Heading] = []
        self._size = 0

    @property
    def is_full(self) -> bool:
        return self._size > MOST_CHARACTERS

    def heading(self, title: str, level: int = 1) -> None:
        if title := " ".join(_tidy(title).split()):
            self._headings.append(Heading(len(self._lines) + 1, self.depth + level, title[:_LONGEST_TITLE]))
            self.verbatim(f"{title}\n")

    def paragraph(self, text: str) -> None:
        """A review quotes one line, so a long one is broken where its sentences end."""
        if text.strip():
            lines = _LINE_END.sub("\n", text).strip("\n").split("\n")
            broken = (_SENTENCE_END.sub("\n", line) if len(line) > _LONG_LINE else line for line in lines)
            self.verbatim("\n".join(broken) + "\n")

    def post(self, markdown: str) -> None:
        """A fence that its author left open must not swallow the next post."""
        self.paragraph(markdown + "\n```" * (len(re.findall(r"(?m)^ {0,3}```(?!.*```)", markdown)) % 2))

    def verbatim(self, text: str) -> None:
        self._size += len(text)
        if self.is_full:
            raise UnreadableError(f"It holds over {MOST_CHARACTERS:,} characters.", "Split it, and ingest the parts.")
        self._lines += _tidy(text).split("\n")

    def finish(self) -> Text:
        if not (text := "\n".join(self._lines).rstrip()):
            raise UnreadableError("No text was found in it.", "Check that it is the right file.")
        return Text(self.markup, f"{text}\n", tuple(self._headings))


def as_text(data: bytes) -> str:
    if (text := decode(data)) is None:
        raise UnreadableError("It is not text.", "Give it the suffix of its real format, or save it as UTF-8.")
    return text


def _tidy(text: str) -> str:
    return text.translate(_TIDY).encode(errors="replace").decode()
