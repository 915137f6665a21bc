"""Applies replacements to a file's bytes, keeping its encoding, byte order mark and line ends."""

import codecs
import io
from bisect import bisect_right
from collections.abc import Iterable
from difflib import diff_bytes, unified_diff
from typing import NamedTuple

from reviewbot.errors import EditError
from reviewbot.text import Lines, Replacement, normalise

_WIDE_MARKS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_NO_LAST_NEWLINE = b"\n\\ No newline at end of file\n"


class Rewrite(NamedTuple):
    path: str
    new_path: str
    before: bytes
    after: bytes

    def patch(self, context: int = 3) -> bytes:
        """Return the difference as `git apply` takes it."""
        old, new = io.BytesIO(self.before).readlines(), io.BytesIO(self.after).readlines()
        names = _header_name(f"a/{self.path}"), _header_name(f"b/{self.new_path}")
        lines = diff_bytes(unified_diff, old, new, *names, n=context)
        return b"".join(line if line.endswith(b"\n") else line + _NO_LAST_NEWLINE for line in lines)

    def normalised(self) -> "Rewrite":
        """Return the same edit in UTF-8 with LF line ends."""
        return self._replace(before=normalise(self.before) or b"", after=normalise(self.after) or b"")


def rewritten(path: str, data: bytes, replacements: Iterable[Replacement], new_path: str = "") -> Rewrite:
    """Return a file with the replacements made. Their positions are in its normalised text, and do not overlap."""
    wide = _WIDE_MARKS.get(data[:2])
    try:
        narrow = data.decode(wide).encode() if wide else data
    except UnicodeError:
        raise EditError(f"{path} is not valid UTF-16.", "Save it again, or edit it by hand.") from None
    mark = codecs.BOM_UTF8 if narrow.startswith(codecs.BOM_UTF8) else b""
    body = narrow[len(mark) :]
    is_utf8 = body.decode(errors="replace").encode() == body
    text, stored = Lines(normalise(data) or b""), Lines(body, b"\r" if b"\n" not in body else b"\n")

    def stored_offset(offset: int) -> int:
        line, column = text.position(offset)
        raw = stored.line(line)
        # Bytes that are not UTF-8 stand in the normalised text as characters of another length.
        size = bisect_right(range(len(raw) + 1), column - 1, key=lambda size: len(raw[:size].decode(errors="replace")))
        return stored.starts[line - 1] + size - 1

    pieces, done = [mark], 0
    for start, end, new in sorted(replacements):
        if not (is_utf8 or new.isascii()):
            raise EditError(f"{path} is not UTF-8, so `{new}` cannot be written in it.", "Save it as UTF-8.")
        newline = stored.newline(text.position(start)[0])
        pieces += [body[done : stored_offset(start)], new.encode().replace(b"\n", newline)]
        done = stored_offset(end)
    after = b"".join([*pieces, body[done:]])
    return Rewrite(path, new_path or path, data, after.decode().encode(wide) if wide else after)


def _header_name(name: str) -> bytes:
    """Quote a path as git does, if it holds a character that would end it."""
    raw = name.encode()
    if name.isprintable() and '"' not in name and "\\" not in name:
        return raw + b"\t" * (" " in name)
    return b'"%b"' % b"".join(b"\\%03o" % byte if byte < 32 or byte in b'"\\' else bytes([byte]) for byte in raw)
