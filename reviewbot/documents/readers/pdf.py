"""PDF: a section for each page."""

import logging
from io import BytesIO

from pypdf import PdfReader

from reviewbot.documents.readers.pages import Pages, UnreadableError

_MOST_PAGES = 5_000
_SCANNED = "If it is a scan, export its pages as images and ingest those."


def read_pdf(data: bytes, pages: Pages) -> None:
    # It logs each oddity that it gets past, which would read as errors of ours.
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    reader = PdfReader(BytesIO(data))
    # A file that only restricts printing or copying opens with the empty password.
    if reader.is_encrypted and not reader.decrypt(""):
        raise UnreadableError("It is encrypted.", "Save a copy without the password, and ingest that.")
    if len(reader.pages) > _MOST_PAGES:
        raise UnreadableError(f"It has over {_MOST_PAGES:,} pages.", "Split it, and ingest the parts.")
    blank = 0
    for number, page in enumerate(reader.pages, 1):
        if (text := page.extract_text()).strip():
            pages.heading(f"Page {number}")
            pages.paragraph(text)
        else:
            blank += 1
    if blank == len(reader.pages):
        raise UnreadableError("No page of it holds text.", _SCANNED)
    if blank:
        pages.notes.append(f"No text was found on {blank} of its {len(reader.pages)} pages. {_SCANNED}")
