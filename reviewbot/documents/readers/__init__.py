"""Turns a file into text. Each format's reader is a thin adapter on a library, imported when it is needed."""

from importlib import import_module
from pathlib import Path
from typing import Final, NamedTuple

from reviewbot import extras
from reviewbot.documents.model import Text
from reviewbot.documents.readers.pages import LARGEST_FILE, Pages, UnreadableError
from reviewbot.errors import ReviewbotError


class Format(NamedTuple):
    name: str
    reader: str
    """Its module, in which `read_NAME` takes the bytes and fills a `Pages`."""
    needs: tuple[str, ...] = ()
    """Modules of the `documents` extra."""


AUDIO: Final = Format("audio", "audio")
IMAGE: Final = Format("image", "images")
FORMATS: Final = {
    f".{suffix}": format
    for suffixes, format in {
        "txt text log adoc": Format("text", "plain"),
        "md markdown mdx": Format("markdown", "plain"),
        "rst": Format("rst", "plain"),
        "html htm xhtml": Format("html", "web"),
        "eml": Format("eml", "mail"),
        "mbox mbx": Format("mbox", "mail"),
        "jsonl ndjson": Format("questions", "questions"),
        "pdf": Format("pdf", "pdf", ("pypdf",)),
        "docx": Format("docx", "office", ("docx",)),
        "pptx": Format("pptx", "office", ("pptx",)),
        "xlsx xlsm": Format("xlsx", "office", ("openpyxl", "defusedxml")),
        "vtt srt": Format("transcript", "audio", ("webvtt",)),
        "png jpg jpeg tif tiff bmp gif webp": IMAGE,
        "wav mp3 m4a flac ogg opus aac mp4 webm": AUDIO,
    }.items()
    for suffix in suffixes.split()
}


class Reading(NamedTuple):
    format: str
    content: Text
    notes: list[str]
    """The parts of the file that were not read."""


def read_file(file: Path, transcriber: str = "") -> Reading:
    pages = Pages()
    try:
        format = format_of(file.name)
        if not file.is_file():
            raise UnreadableError("It is not a file." if file.exists() else "It does not exist.", "Check the path.")
        if format is AUDIO:
            from reviewbot.documents.readers.audio import transcribe

            read_bytes(transcribe(file, transcriber), format, pages)
        else:
            read_bytes(load(file), format, pages)
    except OSError as error:
        raise UnreadableError(f"It cannot be read: {error.strerror}.", "Check its permissions.") from None
    return Reading(format.name, pages.finish(), pages.notes)


def format_of(name: str) -> Format:
    """Return a file's format by its suffix. With none it is text, except the `mbox` that mail programs export."""
    suffix = Path(name).suffix.lower() or (".mbox" if name.lower() == "mbox" else ".txt")
    if suffix not in FORMATS:
        raise UnreadableError(
            f"There is no reader for `{suffix}` files.",
            "Save it as PDF, .docx, .pptx, .xlsx, HTML, .eml or text. `reviewbot ingest --help` lists the formats.",
        )
    return FORMATS[suffix]


def load(file: Path) -> bytes:
    if file.stat().st_size > LARGEST_FILE:
        raise UnreadableError(f"It is larger than {LARGEST_FILE // 10**6} MB.", "Split it, and ingest the parts.")
    return file.read_bytes()


def read_bytes(data: bytes, format: Format, pages: Pages) -> None:
    extras.require(f"The {format.name} reader", "documents", *format.needs)
    read = getattr(import_module(f"reviewbot.documents.readers.{format.reader}"), f"read_{format.name}")
    try:
        read(data, pages)
    except ReviewbotError:
        raise
    except Exception as error:  # Given a damaged file, these libraries raise errors of every sort.
        raise UnreadableError(
            f"It is damaged, or is no {format.name} file ({type(error).__name__}).",
            "Open it in the program that made it, and save it again.",
        ) from None
