"""Screenshots and scans, through the tesseract program."""

import re

from reviewbot.documents.readers.pages import Pages, UnreadableError
from reviewbot.documents.readers.programs import output_of

_SIGNATURES = (b"\x89PNG\r\n", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"GIF87a", b"GIF89a")
_SECONDS = 300
_THRESHOLDS = ((), ("-c", "thresholding_method=2"))
"""One threshold for the whole image loses the text on a shaded panel. Sauvola's local one has faults of its own."""
_WORD = re.compile(r"\w{4,}")


def read_image(data: bytes, pages: Pages) -> None:
    # Tesseract takes whatever is no image for a list of files and addresses to read.
    is_bitmap = data.startswith(b"BM") and data[6:10] == bytes(4)
    if not (data.startswith(_SIGNATURES) or is_bitmap or (data[:4], data[8:12]) == (b"RIFF", b"WEBP")):
        raise UnreadableError("It is damaged, or is no image.", "Save it again as PNG or JPEG.")
    pages.markup = "spoken"
    pages.paragraph(max((_recognise(data, way) for way in _THRESHOLDS), key=lambda text: len(_WORD.findall(text))))


def _recognise(data: bytes, options: tuple[str, ...]) -> str:
    text = output_of(
        ["tesseract", "stdin", "stdout", *options],
        stdin=data,
        seconds=_SECONDS,
        if_absent="Install Tesseract, as with: apt install tesseract-ocr",
        if_failed="Save the image again as PNG or JPEG.",
    )
    return text.decode(errors="replace")
