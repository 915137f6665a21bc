"""Recordings: a transcript in WebVTT or SubRip, or what the operator's transcriber prints."""

import html
import re
import shlex
from pathlib import Path

from reviewbot import extras
from reviewbot.documents.readers import load
from reviewbot.documents.readers.pages import Pages, UnreadableError
from reviewbot.documents.readers.programs import output_of

_SECONDS = 4 * 3600
_SUBRIP = re.compile(r"\d+\s*\n\d+:\d\d:\d\d[,.]\d+ +-->")
_SPOKEN_SIGN = re.compile(r"(?<=\w),? underscore,? (?=\w)", re.IGNORECASE)
_NAME_ONE = "Name a command that prints a file's transcript, with --transcriber or REVIEWBOT_TRANSCRIBER."


def transcribe(file: Path, transcriber: str) -> bytes:
    """Return the transcript beside a recording, or else run the transcriber."""
    for suffix in (".vtt", ".srt", ".VTT", ".SRT"):
        if (beside := file.with_suffix(suffix)).is_file():
            return load(beside)
    try:
        words = shlex.split(transcriber)
    except ValueError as error:
        raise UnreadableError(f"The transcriber's command cannot be split into words: {error}.", _NAME_ONE) from None
    if not words:
        raise UnreadableError("No .vtt or .srt file lies beside it, and no transcriber is set.", _NAME_ONE)
    words += [] if any("{}" in word for word in words) else ["{}"]
    arguments = [word.replace("{}", str(file.absolute())) for word in words]
    return output_of(arguments, seconds=_SECONDS, if_absent=_NAME_ONE, if_failed="Try it on this file by hand.")


def read_audio(data: bytes, pages: Pages) -> None:
    text = pages.decode(data).strip()
    if text.startswith("WEBVTT") or _SUBRIP.match(text):
        extras.require("The transcript reader", "documents", "webvtt")
        read_transcript(data, pages)
    else:
        pages.markup = "spoken"
        pages.paragraph(_SPOKEN_SIGN.sub("_", text))


def read_transcript(data: bytes, pages: Pages) -> None:
    """Write one sentence a line, after its start time. Cues are joined, since one may end inside a name."""
    import webvtt

    text = pages.decode(data).strip()
    pages.markup = "spoken"
    lines = [line.rstrip() for line in text.split("\n")]
    captions = webvtt.from_buffer(lines, format="vtt" if text.startswith("WEBVTT") else "srt").captions
    if lost := sum("-->" in line for line in lines) - len(captions):
        pages.notes.append(f"Empty or malformed cues were left out: {lost}.")
    sentence = ""
    for caption in captions:
        said = " ".join(html.unescape(caption.text).split())
        sentence = f"{sentence or f'[{caption.start[:-4]}]'} {said}"
        if said.endswith((".", "?", "!")) or len(sentence) > 200 or caption is captions[-1]:
            pages.verbatim(_SPOKEN_SIGN.sub("_", sentence))
            sentence = ""
