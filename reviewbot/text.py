"""Files as people save them, turned into one form: UTF-8 with LF line ends and no byte order mark."""

import codecs
import re

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_WIDE_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_COOKIE = re.compile(rb"(?:[^\n]*\n)??[ \t\f]*(?:#|//|/\*|--)[^\n]*?coding[:=][ \t]*([-\w.]+)")
_NOT_CHARACTER_SETS = frozenset({"unicode-escape", "raw-unicode-escape", "punycode", "idna", "utf-7"})
_SNIFFED_BYTES = 8000
_STRAY_BYTES = {0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(0x80, 0x100)}
_CONTROLS = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def decode(data: bytes) -> str | None:
    """A file's text with LF line ends, or None if it is binary."""
    normal = normalise(data)
    return None if normal is None else normal.decode()


def normalise(data: bytes) -> bytes | None:
    """A file as valid UTF-8 with LF line ends, or None if it is binary."""
    if encoding := _wide_encoding(data):
        data = data.decode(encoding, "replace").encode()
    if _is_binary(data):
        return None
    if not data.isascii():
        data = _as_utf8(data.removeprefix(codecs.BOM_UTF8))
    if b"\r" in data:
        # Git counts only LF, so a lone CR ends a line only in a file that has no other line end.
        data = data.replace(b"\r\n", b"\n") if b"\n" in data else data.replace(b"\r", b"\n")
    return data


def printable(text: str) -> str:
    """Text from a repository on one line, with whatever could steer a terminal or reorder the line spelled out."""
    return _CONTROLS.sub(lambda match: match[0].encode("unicode-escape").decode(), text).replace("\t", " ")


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _WIDE_MARKS:
        if data.startswith(mark):
            return encoding
    start = data[:_SNIFFED_BYTES]
    if b"\0" not in start or len(data) % 2:
        return None
    # Without a mark, UTF-16 shows in its ASCII characters, which have a zero byte always on the same side.
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) < len(start) / 4 or min(even, odd) > max(even, odd) / 20:
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _is_binary(data: bytes) -> bool:
    """Source may hold a zero byte in a string, so one alone does not make a file binary, as it does for git."""
    start = data[:_SNIFFED_BYTES]
    if b"\0" not in start:
        return False
    return start.count(0) * 100 > len(start) or start.decode(errors="replace").count("\ufffd") * 100 > len(start)


def _as_utf8(data: bytes) -> bytes:
    """Valid UTF-8 wins over a coding cookie, which editors leave behind when they convert a file."""
    try:
        data.decode()
    except UnicodeDecodeError:
        return (_by_cookie(data) or data.decode(errors="surrogateescape").translate(_STRAY_BYTES)).encode()
    return data


def _by_cookie(data: bytes) -> str | None:
    if not (cookie := _COOKIE.match(data[:1000])):
        return None
    try:
        encoding = codecs.lookup(cookie[1].decode()).name
        return None if encoding in _NOT_CHARACTER_SETS else data.decode(encoding)
    except (LookupError, ValueError):
        return None
