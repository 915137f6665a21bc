"""The records for a document's contents. They depend on its text alone, and are cached by its hash."""

from bisect import bisect_right
from collections.abc import Iterator
from enum import StrEnum
from operator import attrgetter
from typing import Final, Literal, NamedTuple

import msgspec
from msgspec import Struct

Markup = Literal["markdown", "rst", "plain", "spoken"]
"""`spoken` is text from speech or image recognition, which may have lost the underscores in its names."""
Sort = Literal["", "module", "type", "function", "member", "value"]
Words = tuple[str, ...]
INGESTED: Final = "ingested:"
"""The prefix of an ingested document's ID."""


class Document(NamedTuple):
    id: str
    markup: Markup
    digest: str

    @property
    def ingested(self) -> bool:
        return self.id.startswith(INGESTED)

    @property
    def name(self) -> str:
        return self.id.removeprefix(INGESTED)


class Heading(Struct, array_like=True, frozen=True):
    """A heading that a reader found in a file's structure, where the text itself has no markup for one."""

    line: int
    level: int
    title: str


class Text(Struct, frozen=True):
    """A document's content, whatever format it came in."""

    markup: Markup
    text: str
    headings: tuple[Heading, ...] = ()


class Form(StrEnum):
    ROLE = "role"
    """A Sphinx role or directive, which says that it names code."""
    SPAN = "code-span"
    BLOCK = "code-block"
    PROSE = "name"


class Written(Struct, array_like=True, frozen=True):
    """An argument of a call, or a parameter of a signature. Often only the code can tell which."""

    words: Words
    """The identifiers before any `=` or `:`, among which is a parameter's name."""
    keyword: bool
    spread: bool
    lines_down: int


class Citation(Struct, array_like=True, frozen=True):
    """A name as a document writes it. `a.b.c` is three, each with those before it as qualifiers."""

    name: str
    line: int
    column: int
    form: Form
    qualifiers: Words = ()
    """An empty string stands for a value of unknown type."""
    sort: Sort = ""
    last: bool = True
    imported: bool = False
    """An import gave the qualifiers, so that they are a whole path."""
    module: Words = ()
    """The module that the text around it describes."""
    owner: Words = ()
    """The type that the text around it describes."""
    called: bool = False
    arguments: tuple[Written, ...] | None = None
    declares: bool = False
    """The arguments are a signature's parameters."""
    own: tuple[Written, ...] | None = None
    """The parameters, if the document defines this name itself. It links only to code with the same parameters."""
    past: bool = False
    """It is inside a note on an earlier version."""
    borrowed: bool = False
    """Its last qualifier is not written here, but comes from an earlier import or assignment."""


class Section(Struct, array_like=True):
    name: str
    qualified_name: str
    parent: int
    line: int
    last_own_line: int
    end_line: int
    """The last line, including its subsections."""
    past: bool = False
    digest: str = ""
    """A hash of its own text and its citations, which stays the same when the section only moves."""


class Outline(Struct, array_like=True):
    sections: list[Section]
    """The first is the document itself, which owns the text before any heading."""
    packed: dict[str, bytes]
    """The citations of each name. A review asks for few names, so they are decoded on demand."""

    def citing(self, name: str) -> list[Citation]:
        return _CITATIONS.decode(self.packed[name]) if name in self.packed else []

    def citations(self) -> Iterator[Citation]:
        found = (citation for name in self.packed for citation in self.citing(name))
        return iter(sorted(found, key=attrgetter("line", "column")))

    def section_at(self, line: int) -> Section:
        return self.sections[bisect_right(self.sections, line, key=attrgetter("line")) - 1]


_CITATIONS = msgspec.msgpack.Decoder(list[Citation])
