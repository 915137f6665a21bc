"""Queries about definitions: `find`, `outline` and `hover`."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from inspect import cleandoc
from typing import Final

from reviewbot.facts import MODULE_NAME, NONE, Kind
from reviewbot.queries.answers import LIMIT, Hover, Outline, QueryError, Symbols
from reviewbot.queries.naming import checked, file_named, in_reading_order, near_symbols, symbol_named, symbols_named
from reviewbot.queries.workspace import View
from reviewbot.resolve.source import TYPES, Def

OUTLINE_LIMIT: Final = 200
SOURCE_LINES: Final = 200
_LONGEST_DOCUMENTATION = 4000
LONGEST_LINE: Final = 400
_COMMENT = re.compile(r"(?://[/!]?|#(?![\[\w!]):?|--|/\*+|\*/|\*(?= |$)) ?")


def find(view: View, name: str, *, kind: str | None = None, under: str | None = None, limit: int = LIMIT) -> Symbols:
    """List exact matches, then names that start with the text, then those that contain it.

    `*` and `?` are wildcards.
    """
    name = checked(name)
    last = re.split(r"::|\.", name)[-1].lower()
    if "*" in name or "?" in name:
        holding = view.links.symbols_holding(max(re.split(r"[*?]|\[.*?\]", last), key=len))
        field = "id" if "::" in name else "qualified_name" if "." in name else "name"
        groups = [[symbol for symbol in holding if fnmatchcase(getattr(symbol, field).lower(), name.lower())]]
    else:
        holding = [symbol for symbol in view.links.symbols_holding(last) if name.lower() in symbol.id.lower()]
        groups = [
            symbols_named(view, name),
            [symbol for symbol in holding if symbol.name.lower() == last],
            [symbol for symbol in holding if symbol.name.lower().startswith(last)],
            holding,
        ]
    found = [
        symbol
        for symbol in dict.fromkeys(match for group in groups for match in in_reading_order(view, group))
        if (symbol.kind == kind if kind else symbol.name != MODULE_NAME) and is_under(symbol.path, under)
    ]
    answer = Symbols(symbols=found[:limit], total=len(found), truncated=len(found) > limit)
    if not any(groups) and (near := near_symbols(view, name)):
        answer.notices.append(f"Nothing matches. Near names: {', '.join(near)}")
    return view.with_commit_and_gaps(answer)


def outline(view: View, file: str, *, limit: int = OUTLINE_LIMIT) -> Outline:
    """List a file's symbols in order. If there are too many, the outer ones are kept."""
    path = file_named(view, file)
    everything = view.links.symbols_in(path)
    symbols = [symbol for symbol in everything if symbol.name != MODULE_NAME]
    if not everything:
        reason = view.files.why_unread(path) or "not in a language that reviewbot reads"
        raise QueryError(f"{path} has no outline: {reason}.", "`reviewbot languages` lists the languages.")
    kept = sorted(symbols, key=lambda symbol: (symbol.qualified_name.count("."), symbol.start_line))[:limit]
    kept.sort(key=lambda symbol: (symbol.start_line, -symbol.end_line))
    return view.with_commit_and_gaps(
        Outline(path=path, symbols=kept, total=len(symbols), truncated=len(symbols) > limit)
    )


def hover(view: View, symbol: str, *, source: bool = False, from_line: int = 0, limit: int = SOURCE_LINES) -> Hover:
    """Describe a symbol. With `source`, add at most `limit` lines of its text."""
    node = symbol_named(view, symbol)
    definitions = view.graph.definitions(node.id)
    texts = (documentation(view.lines(node.path), definition) for definition in definitions)
    answer = Hover(
        symbol=node,
        signatures=list(dict.fromkeys(definition.data.signature for definition in definitions)) or [node.signature],
        documentation=next(filter(None, texts), "")[:_LONGEST_DOCUMENTATION],
        bases=list(dict.fromkeys(base.id for definition in definitions for base in _bases(view, definition))),
    )
    if source:
        first = min(max(node.start_line, from_line), node.end_line)
        last = min(node.end_line, first + limit - 1)
        answer.source = "\n".join(line[:LONGEST_LINE] for line in view.lines(node.path)[first - 1 : last])
        answer.source_line, answer.truncated = first, last < node.end_line
    return view.with_commit_and_gaps(answer)


def documentation(lines: Sequence[str], definition: Def) -> str:
    """Return a definition's docstring, or else the comment just above it."""
    data = definition.data
    if definition.kind is Kind.SECTION:
        return ""
    if data.scope != NONE and (pattern := definition.source.language.docstring):
        body = "\n".join(lines).encode()[data.body_start : data.end].decode(errors="replace")
        if docstring := pattern.match(body):
            return cleandoc(docstring.groups()[-1])
    return "\n".join(comment_above(lines, data.start_line)).strip()


def comment_above(lines: Sequence[str], line: int) -> list[str]:
    """Return the lines of the comment above a line, without markers. Attributes in between are skipped."""
    comment: list[str] = []
    for number in range(min(line - 1, len(lines)), 0, -1):
        if match := _COMMENT.match(text := lines[number - 1].strip()):
            comment.append(text[match.end() :].removesuffix("*/").rstrip())
        elif comment or not text.startswith(("#[", "@")):
            break
    return comment[::-1]


def is_under(path: str, under: str | None) -> bool:
    """Return whether a path is in or matches `under`, which is a folder, a file or a pattern."""
    place = (under or "").removeprefix("./").rstrip("/")
    return place in ("", ".", path) or path.startswith(f"{place}/") or fnmatchcase(path, place)


def _bases(view: View, definition: Def) -> list[Def]:
    resolver = view.graph.resolver
    above = resolver.hierarchy.supertypes if definition.kind in TYPES else resolver.overrides.overridden
    return [base for base in above(definition) if base.is_symbol and not base.source.in_prelude]
