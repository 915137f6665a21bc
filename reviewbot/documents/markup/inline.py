"""Reads running text: roles, code spans, and names that can only be code."""

import re
from typing import Final

from reviewbot.documents.markup.chains import CHAIN, IDENTIFIER, cite_chain, split
from reviewbot.documents.markup.code import read_code, read_prose
from reviewbot.documents.markup.draft import Draft
from reviewbot.documents.model import Form, Sort

SORTS: Final[dict[str, Sort]] = {
    **dict.fromkeys(("mod", "module"), "module"),
    **dict.fromkeys(("class", "exc", "exception", "type", "struct", "interface", "enum"), "type"),
    **dict.fromkeys(("func", "function", "deco", "decorator"), "function"),
    **dict.fromkeys(("meth", "method", "classmethod", "staticmethod", "attr", "attribute", "property"), "member"),
    **dict.fromkeys(("data", "const"), "value"),
    **dict.fromkeys(("obj", "any"), ""),
}
"""What each Sphinx role or directive says of the thing that it names."""
_TITLED = ("ref", "doc", "term")
_SPAN = re.compile(
    r"(?:[:{](?:\w{1,10}:)?(?P<role>[\w-]{1,30})[:}])?(?<!`)(?P<ticks>`{1,4}+)(?!`)"
    r"(?P<content>.{1,500}?)(?<!`)(?P=ticks)(?!`)(?P<link>_)?",
    re.DOTALL,
)
_TARGET = re.compile(rf"(?:[^<]*<)?(?P<marks>[~!.]*)(?P<chain>{CHAIN})(?:\(.*\))?>?", re.DOTALL)
_SYMBOL_ID = re.compile(rf"(?P<path>[\w/-]+)\.\w{{1,4}}::?(?P<chain>{CHAIN})")
_SPOKEN = re.compile(r"(?<!\w)((?:[^\W\d_]{1,30}+[ \n-]){2,5})(?:function|method|class|helper|hook)\b", re.IGNORECASE)


def read_inline(draft: Draft, start: int, end: int) -> None:
    text = draft.text
    for span in _SPAN.finditer(text, start, end) if text.find("`", start, end) >= 0 else ():
        read_prose(draft, start, span.start())
        start = span.end()
        role, (first, last) = span["role"], span.span("content")
        if role in SORTS:
            _read_role(draft, first, last, SORTS[role])
        elif role in _TITLED and (bracket := text.find("<", first, last)) > 0:
            read_prose(draft, first, bracket)
        elif span["link"] and len(span["ticks"]) == 1:
            read_prose(draft, first, last)
        elif symbol := _SYMBOL_ID.match(text, first, last):
            cite_chain(draft, *symbol.span("chain"), last, Form.SPAN, split(symbol["path"]))
        elif role in (None, "code", "samp", "literal"):
            read_code(draft, first, last, Form.SPAN)
    read_prose(draft, start, end)


def _read_role(draft: Draft, start: int, end: int, sort: Sort) -> None:
    if target := _TARGET.fullmatch(draft.text, start, end):
        cite_chain(draft, *target.span("chain"), end, Form.ROLE, sort=sort)


def read_spoken(draft: Draft, start: int, end: int) -> None:
    """Cite the names that the words before "function" may spell, as in "the charge card function"."""
    for phrase in _SPOKEN.finditer(draft.text, start, end):
        found = list(IDENTIFIER.finditer(draft.text, *phrase.span(1)))
        for first in range(len(found) - 1):
            words = [word[0].lower() for word in found[first:]]
            joined = "".join(map(str.capitalize, words))
            for name in ("_".join(words), joined, words[0] + joined[len(words[0]) :]):
                draft.cite(name, found[first].start(), Form.PROSE)
