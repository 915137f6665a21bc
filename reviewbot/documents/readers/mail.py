"""Email: a section for each thread, and below it one for each message."""

import email.policy
import mailbox
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from email.message import EmailMessage
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import webencodings

from reviewbot.documents.readers import AUDIO, IMAGE, format_of, read_bytes
from reviewbot.documents.readers.pages import Pages, UnreadableError
from reviewbot.documents.readers.web import add_html
from reviewbot.errors import ReviewbotError

_MESSAGE_ID = re.compile(r"<[^<>\s]+>")
_THREAD_HEADERS = ("references", "in-reply-to", "message-id")
_REPLY = re.compile(r"^(?:(?:re|fwd?|aw|sv)\s*:\s*)+", re.IGNORECASE)
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_MESSAGE_LEVEL = 2


def read_eml(data: bytes, pages: Pages) -> None:
    message = _parse(_plain_bytes(data))
    if not any(name in message for name in ("from", "to", "subject", "date")):
        raise UnreadableError("It has no mail headers.", "Save the message as .eml, or name the file .txt.")
    if message.get_content_type() in _ENCRYPTED:
        raise UnreadableError("It is encrypted.", "Save a decrypted copy from your mail program.")
    _add_threads([message], pages)


def read_mbox(data: bytes, pages: Pages) -> None:
    with TemporaryDirectory() as folder:
        (file := Path(folder, "mbox")).write_bytes(_plain_bytes(data))
        with closing(mailbox.mbox(file, create=False)) as box:
            messages = [_parse(re.sub(rb"(?m)^>(>*From )", rb"\1", box.get_bytes(key))) for key in box.iterkeys()]
    if not messages:
        raise UnreadableError("It holds no message that starts with a `From ` line.", "Name a single message .eml.")
    _add_threads(messages, pages)


def _plain_bytes(data: bytes) -> bytes:
    """Undo a byte order mark, UTF-16 and CRLF. Other bytes stay, since each part has its own character set."""
    data = webencodings.decode(data, "utf-8", "surrogateescape")[0].encode(errors="surrogateescape")
    return data.replace(b"\r\n" if b"\n" in data else b"\r", b"\n").lstrip()


def _parse(data: bytes) -> EmailMessage:
    return email.message_from_bytes(data, policy=email.policy.default)


def _add_threads(messages: Iterable[EmailMessage], pages: Pages) -> None:
    threads: list[list[EmailMessage]] = []
    thread_of: dict[str, list[EmailMessage]] = {}
    for message in messages:
        ids = _MESSAGE_ID.findall(" ".join(_header(message, name) for name in _THREAD_HEADERS))
        thread = next((thread_of[message_id] for message_id in ids if message_id in thread_of), [])
        threads += [] if thread else [thread]
        thread.append(message)
        thread_of |= dict.fromkeys(ids, thread)
    for thread in threads:
        pages.heading(_REPLY.sub("", _header(thread[0], "subject")) or "No subject")
        said: set[str] = set()
        for message in thread:
            pages.heading(", ".join(filter(None, (_header(message, "from"), _header(message, "date")))), _MESSAGE_LEVEL)
            for part in _parts(message):
                _add_part(part, pages, said)


def _header(message: EmailMessage, name: str) -> str:
    """Return a header parsed as free text, since the parsers of addresses and dates refuse much that is sent."""
    value = next((str(value) for key, value in message.raw_items() if key.lower() == name), "")
    return str(message.policy.header_fetch_parse("comments", " ".join(value.split())))


def _parts(part: EmailMessage) -> Iterator[EmailMessage]:
    """Yield a message's leaf parts. Of alternatives it takes one: the plain text, unless that is empty."""
    if not part.is_multipart() or part.get_content_type() in _ENCRYPTED:
        yield part
        return
    children = cast(list[EmailMessage], part.get_payload())
    if part.get_content_subtype() == "alternative":
        plain = [child for child in children if child.get_content_type() == "text/plain" and _payload(child).strip()]
        children = (plain or [child for child in children if child.get_content_type() != "text/calendar"])[-1:]
    for child in children:
        yield from _parts(child)


def _payload(part: EmailMessage) -> bytes:
    return cast(bytes | None, part.get_payload(decode=True)) or b""


def _add_part(part: EmailMessage, pages: Pages, said: set[str]) -> None:
    kind = part.get_content_type()
    try:
        if kind in _ENCRYPTED:
            pages.notes.append("An encrypted message was left out.")
        elif kind == "text/plain":
            pages.paragraph(_without_repeats(_unflowed(part, pages), said))
        elif kind == "text/html":
            html = pages.decode(_payload(part), part.get_content_charset())
            pages.depth += _MESSAGE_LEVEL
            add_html(html, pages)
            pages.depth -= _MESSAGE_LEVEL
        elif part.is_attachment() and (name := part.get_filename()):
            _add_attachment(name, _payload(part), pages)
    except ReviewbotError as error:
        if pages.is_full:
            raise
        pages.notes.append(f"The part {part.get_filename() or kind} was left out. {error.cause}")


def _add_attachment(name: str, data: bytes, pages: Pages) -> None:
    format = format_of(name)
    if format in (AUDIO, IMAGE) or pages.depth:
        raise UnreadableError("Save it, and ingest it by itself.", "")
    pages.heading(name, _MESSAGE_LEVEL + 1)
    markup, pages.depth = pages.markup, _MESSAGE_LEVEL + 1
    try:
        read_bytes(data, format, pages)
    finally:
        pages.markup, pages.depth = markup, 0


def _unflowed(part: EmailMessage, pages: Pages) -> str:
    """Return a part's text, rejoining lines that were wrapped with `delsp=yes` (RFC 3676)."""
    text = pages.decode(_payload(part), part.get_content_charset())
    return re.sub(r"(?<!\n--) \n", "", text) if str(part.get_param("delsp")).lower() == "yes" else text


def _without_repeats(text: str, said: set[str]) -> str:
    """Drop quoted lines that the thread already has, which would be mentioned twice."""
    lines = [line for line in text.split("\n") if not (line.startswith(">") and line.strip("> ") in said)]
    said.update(line.strip("> ") for line in lines)
    return "\n".join(lines)
