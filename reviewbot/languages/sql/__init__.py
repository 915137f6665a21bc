"""SQL: tables, views and routines are symbols, and a use of a name may mean any of that name."""

import tree_sitter
import tree_sitter_sql
from tree_sitter import Node, Parser, Tree

from reviewbot.languages.language import Language, Layout
from reviewbot.languages.sql.extract import extract
from reviewbot.languages.tags.language import NoModules, guessing_traits, looks_like_test

_GRAMMAR = tree_sitter.Language(tree_sitter_sql.language())


def parse(source: bytes) -> Tree:
    return Parser(_GRAMMAR).parse(source)


def _folded(node: Node) -> bytes | None:
    if node.type == "identifier" or node.type.startswith("keyword_"):
        return (node.text or b"").lower()
    return None


LANGUAGES = {
    "sql": Language(
        name="sql",
        family="sql",
        traits=guessing_traits(),
        parse=parse,
        searched_text=lambda source: source + b" " + source.decode().lower().encode(),
        extract=extract,
        modules=NoModules,
        is_test_file=looks_like_test,
        layout=Layout(ignored=frozenset({"marginalia"}), canonical=_folded),
    )
}
