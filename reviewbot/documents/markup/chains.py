"""Reads dotted names and their arguments, in any programming language."""

import re
from typing import Any, Final

from reviewbot.documents.markup.draft import Draft
from reviewbot.documents.model import Form, Words, Written
from reviewbot.reviewing.vocabulary import is_common, is_distinctive

NAME: Final = r"\$?[^\W\d]\w{0,99}+"
CHAIN: Final = rf"(?<!\w){NAME}(?:(?:\.|::|#){NAME}){{0,15}}+"
IDENTIFIER: Final = re.compile(NAME)
_FILE_OR_HOST = re.compile(
    r"\.(?:py[ci]?|[cm]?[jt]sx?|go|rs|java|rb|md|rst|txt|html?|css|toml|ya?ml|cfg|ini|sh|png|jpg|svg|com|org|io|dev)$"
)
_ARGUMENT_TOKEN = re.compile(r""""(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'|(?:#|//)[^\n]*|[()\[\]{},]""")
_COMMENT_OR_PROMPT = re.compile(r"(?:\s|#[^\n]*|//[^\n]*|(?<=\s)\.\.\. +(?=[\w'\"*]))*+")
_KEYWORD = re.compile(rf"{NAME}(?:\s*:[^=]{{1,200}})?\s*=(?![=>])")
_SPREAD = re.compile(r"\*|\.\.|…|<|.*\.\.\.$|.*\[$", re.DOTALL)
_PLURALS = ("(s)", "(es)")
_LONGEST_ARGUMENTS = 2_000


def split(chain: str) -> Words:
    return tuple(IDENTIFIER.findall(chain))


def cite_chain(draft: Draft, start: int, end: int, limit: int, form: Form, prefix: Words = (), **details: Any) -> None:
    """Cite each name of the chain between two positions. Its arguments may reach as far as `limit`."""
    text = draft.text
    if _FILE_OR_HOST.search(text, start, end) and form is not Form.ROLE and text[end : end + 1] != "(":
        return
    names = list(IDENTIFIER.finditer(text, start, end))
    imported, given = details.pop("imported", False), prefix
    if not (prefix or imported) and form in (Form.BLOCK, Form.SPAN) and (bound := draft.bound.get(names[0][0])):
        if form is Form.SPAN and not names[1:] and not bound.path[1:] and bound.imported:
            return  # A package's name alone is as often the project's, or its command's.
        # A span may well mean something else than a variable of the same name in some example.
        if bound.is_alias and bound.path[-1] == names[0][0]:
            prefix, imported = bound.path[:-1], bound.imported
        elif form is Form.BLOCK or names[1:]:
            prefix, imported = (bound.path if any(bound.path) else ("", names[0][0])), bound.imported
            del names[0]
    for name in names:
        own: dict[str, Any] = {"last": False}
        if name is names[-1]:
            own = details
            if end < limit and text[end] == "(" and not (form is Form.PROSE and text.startswith(_PLURALS, end)):
                arguments = read_arguments(text, end, limit, declares=details.get("declares", False))
                is_only_named = arguments == () and form is not Form.BLOCK and not details.get("declares")
                own = details | {"called": True, "arguments": None if is_only_named else arguments}
        if prefix or imported or form is Form.ROLE or _is_citable_unqualified(name[0], form, own.get("called", False)):
            borrowed = name is names[0] and prefix != given
            draft.cite(name[0], name.start(), form, qualifiers=prefix, imported=imported, borrowed=borrowed, **own)
        prefix = (*prefix, name[0])


def _is_citable_unqualified(name: str, form: Form, called: bool) -> bool:
    if is_distinctive(name):
        return True
    return not is_common(name) and (called or (name[0].isupper() and form is not Form.PROSE))


def read_arguments(text: str, opening: int, limit: int, *, declares: bool = False) -> tuple[Written, ...] | None:
    """Return the arguments in the brackets that open here, or None if they do not close."""
    depth, start, found = 0, opening + 1, []
    end = min(limit, opening + _LONGEST_ARGUMENTS)
    for token in _ARGUMENT_TOKEN.finditer(text, opening, end) if text.find(")", opening, end) > 0 else ():
        sign = token[0]
        # In `f(a[, b])` the brackets say what is optional.
        if sign == "[" and text.startswith(",", token.end()):
            return _without_optional_marks(text, opening, end) if declares else None
        depth += (sign in "([{") - (sign in ")]}")
        if depth == 0 or (depth == 1 and sign == "," and not _is_inside_angles(text[start : token.start()])):
            skipped = _COMMENT_OR_PROMPT.match(text, start, token.start())
            first = skipped.end() if skipped else start
            if (piece := text[first : token.start()].strip()) and piece not in ("*", "/"):
                words = split(re.split(r"[=:(\[{\"']", piece, maxsplit=1)[0])[:4]
                is_keyword, is_spread = bool(_KEYWORD.match(piece)), bool(_SPREAD.match(piece))
                found.append(Written(words, is_keyword, is_spread, text.count("\n", opening, first)))
            start = token.end()
        if depth == 0:
            return tuple(found)
    return None


def _is_inside_angles(piece: str) -> bool:
    return len(re.findall(r"\w<", piece)) > len(re.findall(r"[^-=]>", piece)) or bool(
        re.match(r"\s*lambda [^:]*$", piece)
    )


def _without_optional_marks(text: str, opening: int, end: int) -> tuple[Written, ...] | None:
    plain = text[opening:end].replace("[", " ").replace("]", " ")
    return read_arguments(plain, 0, len(plain))
