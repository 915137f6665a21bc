"""Text whose character set is declared, as mail and web pages declare it: often too narrowly, sometimes wrongly."""

import codecs
from contextlib import suppress

from reviewbot.documents.readers.pages import as_text

_MEANT = {"gb2312": "gb18030", "gbk": "gb18030", "euc_kr": "cp949", "shift_jis": "cp932", "big5": "cp950"}
"""The wider set that programs really write under each label."""
_LABELS = {"windows-874": "cp874", "windows-31j": "cp932", "iso-8859-8-i": "iso-8859-8", "x-sjis": "cp932"}
_DEFAULTS = frozenset({"ascii", "iso8859-1", "cp1252", "utf-8"})
"""Labels that programs give without looking. The usual decoding tells these apart by the bytes."""


def decode_as(data: bytes, label: str | None) -> str:
    with suppress(LookupError, ValueError):
        label = (label or "ascii").lower()
        name = codecs.lookup(_LABELS.get(label, label)).name
        has_mark = data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        if name not in _DEFAULTS and not has_mark:
            return data.decode(_MEANT.get(name, name), "replace").replace("\r\n", "\n")
    return as_text(data)
