"""Collects what a reader finds, within the limits on size."""

import re
from typing import Final

import charset_normalizer
import webencodings

from reviewbot.documents.model import Heading, Markup, Text
from reviewbot.errors import ReviewbotError
from reviewbot.text import as_lf_text

LARGEST_FILE: Final = 100_000_000
MOST_CHARACTERS: Final = 10_000_000
_ENCODINGS = "utf_8 utf_16 utf_32 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 koi8_r cp932 gb18030 cp949 big5"
"""Those that editors save in. Given every codec, the detector picks rare ones for short texts."""
_LONG_LINE = 160
_LONGEST_TITLE = 120
_SENTENCE_END = re.compile(r"(?<=[a-z)`][.!?]) +(?=[A-Z`])")
_LINE_END = re.compile(r"\r\n?|[\v\f]")
_TIDY = str.maketrans(
    {"\0": "", "\u00ad": "", "\u200b": "", "\ufeff": "", "\u00a0": " "}
    | {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
)
"""Removes the invisible characters and ligatures that typesetting puts inside names."""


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

    def decode(self, data: bytes, label: str | None = None) -> str:
        """Return the text in the encoding that the document declares, or else in a detected one."""
        # Valid UTF-8 is never given to the detector, which takes some of it for another encoding.
        is_utf8 = data.decode(errors="replace").encode() == data
        encoding, text = webencodings.lookup(label or "") or webencodings.UTF8, None
        if is_utf8 or encoding.name != "utf-8":
            text = as_lf_text(webencodings.decode(data, encoding)[0])
        elif found := charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS.split()).best():
            text = as_lf_text(str(found))
            note = f"Its encoding was guessed to be {found.encoding}. If the text is garbled, save it as UTF-8."
            if not found.bom and note not in self.notes:
                self.notes.append(note)
        if text is None:
            remedy = "Give it the suffix of its real format, or save it as UTF-8."
            raise UnreadableError("It is not text, or its encoding is unknown.", remedy)
        return text

    def heading(self, title: str, level: int = 1) -> None:
        if title := " ".join(_tidy(title).split()):
            self._headings.append(Heading(len(self._lines) + 1, self.depth + level, title[:_LONGEST_TITLE]))
            self.verbatim(f"{title}\n")

    def paragraph(self, text: str) -> None:
        """Add a paragraph. Long lines are broken at sentence ends, since a review quotes one line."""
        if text.strip():
            lines = _LINE_END.sub("\n", text).strip("\n").split("\n")
            broken = (_SENTENCE_END.sub("\n", line) if len(line) > _LONG_LINE else line for line in lines)
            self.verbatim("\n".join(broken) + "\n")

    def post(self, markdown: str) -> None:
        """Add Markdown, closing any open code fence so that it does not take in the next post."""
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


def _tidy(text: str) -> str:
    return text.translate(_TIDY).encode(errors="replace").decode()
