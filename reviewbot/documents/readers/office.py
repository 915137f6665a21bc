"""Word, PowerPoint and Excel files, in their zipped XML formats."""

import re
import warnings
from collections.abc import Iterable
from contextlib import closing
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from reviewbot.documents.readers.pages import Pages, UnreadableError

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
"""The first bytes of an encrypted file, and of one from Office 97-2003."""
_MOST_UNPACKED = 300_000_000
_HEADING_STYLE = re.compile(r"Title|Heading (\d)")


def read_docx(data: bytes, pages: Pages) -> None:
    import docx

    document = docx.Document(_checked(data))
    _add_blocks(document, pages)
    for comment in document.comments:
        pages.paragraph(comment.text)


def _add_blocks(holder: Any, pages: Pages) -> None:
    for block in holder.iter_inner_content():
        if hasattr(block, "rows"):
            for row in block.rows:
                _add_row(dict.fromkeys(cell.text for cell in row.cells), pages)
                for cell in (cell for cell in row.cells if cell.tables):
                    _add_blocks(cell, pages)
        elif style := _HEADING_STYLE.fullmatch(getattr(block.style, "name", None) or ""):
            pages.heading(block.text, int(style[1] or 1))
        else:
            pages.paragraph(block.text)


def read_pptx(data: bytes, pages: Pages) -> None:
    import pptx

    for number, slide in enumerate(pptx.Presentation(_checked(data)).slides, 1):
        title = slide.shapes.title
        pages.heading(f"Slide {number}: {title.text}" if title is not None and title.text else f"Slide {number}")
        _add_shapes((shape for shape in slide.shapes if shape != title), pages)
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) is not None:
            pages.paragraph(notes.text)


def _add_shapes(shapes: Iterable[Any], pages: Pages) -> None:
    for shape in shapes:
        _add_shapes(getattr(shape, "shapes", ()), pages)
        if shape.has_text_frame:
            pages.paragraph(shape.text_frame.text)
        for row in shape.table.rows if getattr(shape, "has_table", False) else ():
            _add_row((cell.text for cell in row.cells), pages)


def read_xlsx(data: bytes, pages: Pages) -> None:
    import openpyxl

    with (
        warnings.catch_warnings(action="ignore"),
        closing(openpyxl.load_workbook(_checked(data), read_only=True, data_only=True)) as book,
    ):
        for sheet in book.worksheets:
            # Some programs state a sheet's size wrongly, and the stated size would cut its rows off.
            sheet.reset_dimensions()
            pages.heading(sheet.title)
            for row in sheet.iter_rows(values_only=True):
                _add_row((str(value) for value in row if value is not None), pages)


def _add_row(cells: Iterable[str], pages: Pages) -> None:
    pages.paragraph(" | ".join(" ".join(cell.split()) for cell in cells if cell.strip()))


def _checked(data: bytes) -> BytesIO:
    if data.startswith(_COMPOUND_FILE):
        raise UnreadableError(
            "It is encrypted, or in a format from before 2007.", "Save a copy in today's format, without a password."
        )
    with ZipFile(BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED:
            raise UnreadableError(f"It unpacks to over {_MOST_UNPACKED // 10**6} MB.", "Split it, or save it as PDF.")
    return BytesIO(data)
