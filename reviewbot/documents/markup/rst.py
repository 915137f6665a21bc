"""reStructuredText, as Sphinx reads it.

docutils would keep no line for a name inside a paragraph, drop the content of every directive that it does not know,
and read other files on the document's say-so. So the few constructs that matter here are found by indentation.
"""

import re

from reviewbot.documents.markup.chains import CHAIN, IDENTIFIER, cite_chain, split
from reviewbot.documents.markup.code import read_block
from reviewbot.documents.markup.draft import Draft
from reviewbot.documents.markup.inline import SORTS, read_inline
from reviewbot.documents.model import Form, Heading

_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1+\s*")
_EXPLICIT = re.compile(r"\s*\.\.(?:$|\s+(?:(?:\w+:)?(?P<directive>[\w-]+) ?::(?:\s+|$))?)")
_SIGNATURE = re.compile(rf"(?:async |@)?({CHAIN})")
_MEMBERS = re.compile(r"\s*:(?:(?:exclude|special|private)-)?members:")
_OPTION = re.compile(r"\s*:[\w-]+:(?:\s|$)")
_TITLE_MARKUP = re.compile(r":[\w:]+:(?=`)|[`*]")
_CODE = frozenset({"code-block", "code", "sourcecode", "doctest", "testcode", "testsetup", "ipython", "code-cell"})
_NO_TEXT = frozenset({"toctree", "raw", "math", "graphviz", "literalinclude", "include", "image", "index", "console"})
_VERSION_NOTES = frozenset({"versionchanged", "versionadded", "versionremoved", "deprecated"})
_DEEPEST = 40


def read_rst(draft: Draft, lines: range, depth: int = 0) -> None:
    styles: dict[tuple[str, bool], int] = {}
    at = lines.start
    while at < lines.stop:
        line = draft.lines[at]
        if not line.strip():
            at += 1
        elif explicit := _EXPLICIT.match(line):
            body = _indented(draft, at + 1, lines.stop, _indent(line))
            if explicit["directive"] and depth < _DEEPEST:
                start, end = draft.extent(range(at, at + 1))
                read_directive(draft, explicit["directive"], start + explicit.end(), end, body, depth)
            at = body.stop
        else:
            at = (not depth and _read_title(draft, at, lines.stop, styles)) or _read_paragraph(draft, at, lines.stop)


def read_directive(draft: Draft, name: str, start: int, end: int, body: range, depth: int) -> None:
    """Read a directive whose argument lies between `start` and `end`."""
    argument, outer = draft.text[start:end].strip(), (draft.owner, draft.past)
    sort = SORTS.get(name.removeprefix("auto"))
    if name in _CODE:
        first = next((at for at in body if not _OPTION.match(draft.lines[at])), body.stop)
        read_block(draft, range(first, body.stop), argument if name.endswith(("code", "block")) else "")
    elif name not in _NO_TEXT:
        draft.past |= name in _VERSION_NOTES
        if name == "currentmodule" or sort == "module":
            draft.module = ()
            _read_signature(draft, start, end, name)
            draft.module = () if argument == "None" else split(argument)
        elif sort is not None:
            _read_signature(draft, start, end, name)
        elif name == "autosummary":
            for at in body:
                _read_signature(draft, *draft.extent(range(at, at + 1)), "autoobj")
            return
        else:
            read_inline(draft, start, end)
        read_rst(draft, _after_options(draft, body), depth + 1)
    draft.owner, draft.past = outer


def _read_signature(draft: Draft, start: int, end: int, directive: str) -> None:
    start += len(draft.text[start:end]) - len(draft.text[start:end].lstrip(" ~"))
    if signature := _SIGNATURE.match(draft.text, start, end):
        sort = SORTS.get(directive.removeprefix("auto"), "module")
        cite_chain(draft, *signature.span(1), end, Form.ROLE, sort=sort, declares=True)
        path = split(signature[1])
        if sort == "type":
            draft.owner = path
        elif sort == "member" and path[1:]:
            draft.owner = path[:-1]


def _after_options(draft: Draft, body: range) -> range:
    at = body.start
    while at < body.stop and _OPTION.match(draft.lines[at]):
        if members := _MEMBERS.match(draft.lines[at]):
            start, end = draft.extent(range(at, at + 1))
            for name in IDENTIFIER.finditer(draft.text, start + members.end(), end):
                draft.cite(name[0], name.start(), Form.ROLE, qualifiers=draft.owner)
        at += 1
    return range(at, body.stop)


def _read_title(draft: Draft, at: int, stop: int, styles: dict[tuple[str, bool], int]) -> int | None:
    """Read a title that starts here, and return the next line or None. Each new style is one level deeper."""
    has_overline = bool(_ADORNMENT.fullmatch(draft.lines[at]))
    own = at + has_overline
    if own + 1 >= stop or not _ADORNMENT.fullmatch(underline := draft.lines[own + 1]):
        return None
    title = draft.lines[own].strip()
    if not title or len(underline) < min(len(title), 4) or (_indent(draft.lines[own]) and not has_overline):
        return None
    level = styles.setdefault((underline[0], has_overline), len(styles) + 1)
    draft.headings.append(Heading(own + 1, level, " ".join(_TITLE_MARKUP.sub("", title).split())))
    read_inline(draft, *draft.extent(range(own, own + 1)))
    return own + 2


def _read_paragraph(draft: Draft, start: int, stop: int) -> int:
    lines = draft.lines
    end = next((at for at in range(start + 1, stop) if not lines[at].strip() or _EXPLICIT.match(lines[at])), stop)
    if lines[start].lstrip().startswith(">>>"):
        read_block(draft, range(start, end), "")
        return end
    read_inline(draft, *draft.extent(range(start, end)))
    if not (last := lines[end - 1]).rstrip().endswith("::"):
        return end
    literal = _indented(draft, end, stop, len(last) - len(last.lstrip(" \t*-#.0123456789")))
    read_block(draft, literal, "")
    return literal.stop


def _indented(draft: Draft, start: int, stop: int, beyond: int) -> range:
    lines = draft.lines
    return range(
        start, next((at for at in range(start, stop) if lines[at].strip() and _indent(lines[at]) <= beyond), stop)
    )


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs())
