"""Markdown, with MyST's directives and the `:::` references of mkdocstrings."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from reviewbot.documents.markup.chains import CHAIN, IDENTIFIER, cite_chain, split
from reviewbot.documents.markup.code import read_block
from reviewbot.documents.markup.draft import Draft
from reviewbot.documents.markup.inline import read_inline
from reviewbot.documents.markup.rst import read_directive, read_rst
from reviewbot.documents.model import Form, Heading, Words
from reviewbot.languages.markdown import heading_name

_BLOCKS = MarkdownIt("commonmark").disable(["inline", "text_join"])
_FRONT_MATTER = re.compile(r"(---|\+\+\+)\n.*?\n\1\n", re.DOTALL)
_DIRECTIVE = re.compile(r"\{(?:\w+:)?([\w-]+)\} *")
_REFERENCE = re.compile(rf"::: ({CHAIN})\n")
_MEMBERS = re.compile(r"\bmembers:((?:\n +- \w+)+|.*)")
_TYPE_HEADING = re.compile(r"`(?:class )?(?:\w+\.)*([A-Z]\w*)`")


def read_markdown(draft: Draft) -> None:
    front = _FRONT_MATTER.match(draft.text)
    skipped = front[0].count("\n") if front else 0
    # The parser would count a lone CR as a line end, which git does not.
    tokens = _BLOCKS.parse("\n" * skipped + "\n".join(draft.lines[skipped:]).replace("\r", " "))
    owners: dict[int, Words] = {}
    for at, token in enumerate(tokens):
        lines = range(*token.map) if token.map else range(0)
        start, end = draft.extent(lines)
        if token.type == "heading_open" and not token.level and (title := heading_name(tokens[at + 1].content)):
            draft.headings.append(Heading(lines.start + 1, int(token.tag[1]), title))
            level, named = int(token.tag[1]), _TYPE_HEADING.fullmatch(tokens[at + 1].content)
            owners = {above: owner for above, owner in owners.items() if above < level}
            owners |= {level: (named[1],)} if named else {}
            draft.owner = owners[max(owners)] if owners else ()
        elif token.type == "fence":
            _read_fence(draft, token, lines)
        elif token.type == "code_block" and "`" not in token.content:
            read_block(draft, lines, "")
        elif token.type == "inline" and (reference := _REFERENCE.match(draft.text, start, end)) and "." in reference[1]:
            cite_chain(draft, *reference.span(1), end, Form.ROLE)
            for members in _MEMBERS.finditer(draft.text, start, end):
                for name in IDENTIFIER.finditer(draft.text, *members.span(1)):
                    draft.cite(name[0], name.start(), Form.ROLE, qualifiers=split(reference[1]))
        elif token.type in ("inline", "code_block", "html_block") and not token.content.lstrip().startswith("<!--"):
            read_inline(draft, start, end)


def _read_fence(draft: Draft, fence: Token, lines: range) -> None:
    is_closed = len(lines) > 1 and draft.lines[lines.stop - 1].strip().endswith(fence.markup)
    body = range(lines.start + 1, lines.stop - is_closed)
    start, end = draft.extent(lines[:1])
    if not (directive := _DIRECTIVE.search(draft.text, start, end)) or not fence.info.lstrip().startswith("{"):
        read_block(draft, body, re.split(r"[\s,:{]", fence.info.strip())[0])
    elif directive[1] == "eval-rst":
        read_rst(draft, body, depth=1)
    else:
        read_directive(draft, directive[1], directive.end(), end, body, depth=1)
