"""Markdown: each heading is a symbol, which spans the text up to the next heading of its level or above."""

import re
from collections.abc import Iterator

import tree_sitter
import tree_sitter_markdown
from tree_sitter import Node, Parser, Tree

from reviewbot.facts import FileFacts, Kind
from reviewbot.languages.builder import Builder
from reviewbot.languages.language import Language, Layout
from reviewbot.languages.tags.language import NoModules
from reviewbot.languages.traits import CheckTraits, LanguageTraits

_GRAMMAR = tree_sitter.Language(tree_sitter_markdown.language())
_DECORATION = re.compile(r"\s#+$|\s\{#[\w-]+\}$|!?\[([^\[\]]*)\]\([^()]*\)|[*`]")


def parse(source: bytes) -> Tree:
    """Parse Markdown with a final line end, since the grammar ends a heading only at one."""
    return Parser(_GRAMMAR).parse(source if source.endswith(b"\n") else source + b"\n")


def extract(tree: Tree, source: bytes) -> FileFacts:
    builder = Builder(tree, source)
    definitions = builder.definitions
    unfinished = [(0, 0)]
    for level, heading, content in _headings(tree.root_node):
        while unfinished[-1][0] >= level:
            ended = definitions[unfinished.pop()[1]]
            ended.end, ended.end_line = heading.start_byte, heading.start_point[0]
        builder.owner = unfinished[-1][1]
        index = builder.define(Kind.SECTION, content, heading)
        section = definitions[index]
        section.name = heading_name(section.name)
        section.signature = f"{'#' * level} {section.name}"
        section.end, section.end_line = max(len(source), section.end), definitions[0].end_line
        unfinished.append((level, index))
    return builder.facts


def heading_name(text: str) -> str:
    """Return a heading on one line, without its markup."""
    return _DECORATION.sub(r"\1", " ".join(text.split())).strip()


def _headings(node: Node) -> Iterator[tuple[int, Node, Node]]:
    """Yield the level, node and text of each heading that is not inside a quotation or a list."""
    for child in node.named_children:
        if child.type == "section":
            yield from _headings(child)
        elif content := child.child_by_field_name("heading_content"):
            levels = [int(match[1]) for part in child.children if (match := re.search(r"_h(\d)_", part.type))]
            yield min(levels, default=1), child, content


def _reflowed(node: Node) -> bytes | None:
    return b" ".join((node.text or b"").split()) if node.type == "inline" else None


LANGUAGES = {
    "markdown": Language(
        name="markdown",
        family="markdown",
        traits=LanguageTraits(checks=CheckTraits(proves_breaks=False)),
        parse=parse,
        extract=extract,
        modules=NoModules,
        is_test_file=lambda path: False,
        is_code=False,
        layout=Layout(canonical=_reflowed),
    )
}
