"""Parsing, with repairs for the valid code that the grammars reject. A repair keeps every byte in its place."""

import re
from collections.abc import Callable
from functools import cache

from tree_sitter import Language, Parser, Tree

from reviewbot.languages.repairs import Edits, blank, damage, errors, parse_with_repairs

_TYPE_STAR = re.compile(rb"\bexport\s+(type)\s*\*")
_VARIANCE = re.compile(rb"(?:[<,]|\*/|^)\s*((?:in\s+out|in|out)\s)\s*[A-Z_]\w*(?=\s*(?:[,>=]|extends\b))", re.M)
_TYPEOF_UNDEFINED = re.compile(rb"\b(typeof) undefined\b")
_STATIC_ACCESSOR = re.compile(rb"\b(?:static|override|abstract)\s+(accessor)\s+[\w$#]")
_IMPORT_TYPE = re.compile(
    rb"""\btypeof\s+(import\(\s*["'][^"'\n]*["']\s*\))|\b(import\(["'][^"'\n]*["']\))(?=\.(?!then|catch|finally))"""
)
_USING_AS_NAME = re.compile(rb"\busing\b(?![ \t]+[\w$]+[ \t]*(?:[=:]|of\b))")
_TYPE_AS_PARAMETER = re.compile(rb"[:=]\s*\((any|string|number|boolean|unknown|object)\)\s*=>")
_ATTRIBUTE = re.compile(rb"""\w=("[^"\n]*&[^"\n]*"|'[^'\n]*&[^'\n]*')""")
_EXPORT_ATTRIBUTES = re.compile(rb"""\bfrom\s*["'][^"'\n]*["'][ \t]*((?:with|assert)[ \t]*\{[^{}\n]*\})""")
_TAG_TYPE_ARGUMENTS = re.compile(rb"[\w)] ?(<\s*(?:[\w.]+(?:<[^`]{0,300}?>)?\s*&\s*)*\{[^`]{0,2000}?>)`")
_RAW_TEMPLATE = re.compile(rb"\bString\.raw(`[^`]*`)")
# A call signature, or a member whose name begins like an operator, on a line of its own.
_MEMBER_START = re.compile(
    rb"^[ \t]+(?=<(?:\s*$|[\w\s,]+(?:>\(|\bextends\b|=[^>]))|in(?:stanceof)?[\d_$]*\w*\??:)", re.M
)
_ASSERTION_IN_A_CHAIN = re.compile(rb"!(?<=[\w)\]]!)(?=[.\[(])")
"""The grammar takes `a + b!.c` for `(a + b)!.c`. The extractor finds the mark in the text instead."""
_TAG_TYPE_NAME = re.compile(rb"<(?<=[\w)]<)[A-Z][\w.]*>(?=`)")
"""It takes ``tag<Props>`text` `` for two comparisons."""
_TYPE_END = re.compile(rb"""(?:[\w\])}'"`]|(?<!=)>)[ \t]*(?://.*)?$""")


def parse_typescript(source: bytes) -> Tree:
    return _parse_with_repairs("typescript", _without_misread(source))


def parse_tsx(source: bytes) -> Tree:
    return _parse_with_repairs("tsx", _without_misread(source))


def parse_javascript(source: bytes) -> Tree:
    """Parse JavaScript, or else as TSX, which accepts most of Flow's annotations."""
    tree = _parse_with_repairs("javascript", source)
    return min(tree, parse_tsx(source), key=damage) if tree.root_node.has_error else tree


def typescript_parser() -> Parser:
    return Parser(_grammar("typescript"))


@cache
def _grammar(name: str) -> Language:
    if name == "javascript":
        import tree_sitter_javascript

        return Language(tree_sitter_javascript.language())
    import tree_sitter_typescript

    grammars = tree_sitter_typescript
    return Language(grammars.language_tsx() if name == "tsx" else grammars.language_typescript())


def _parse_with_repairs(grammar: str, source: bytes) -> Tree:
    return parse_with_repairs(Parser(_grammar(grammar)), source, _REPAIRS)


def _without_misread(source: bytes) -> bytes:
    """Blank what the grammar accepts and groups wrongly, so that no syntax error would call for a repair."""
    return _TAG_TYPE_NAME.sub(lambda match: blank(match[0]), _ASSERTION_IN_A_CHAIN.sub(b" ", source))


def _hide_unknown_syntax(source: bytes, tree: Tree) -> Edits:
    yield from ((match.start(), b"USING") for match in _USING_AS_NAME.finditer(source))
    yield from ((match.start(1), match[1].upper()) for match in _TYPE_AS_PARAMETER.finditer(source))
    for pattern in (
        _TYPE_STAR,
        _VARIANCE,
        _TYPEOF_UNDEFINED,
        _STATIC_ACCESSOR,
        _EXPORT_ATTRIBUTES,
        _TAG_TYPE_ARGUMENTS,
    ):
        for match in pattern.finditer(source):
            yield match.start(1), blank(match[1])
    for match in _IMPORT_TYPE.finditer(source):
        group = match.lastindex or 1
        if b"\n" not in match[group]:
            yield match.start(group), b"_" * len(match[group])
    for match in _ATTRIBUTE.finditer(source):
        yield match.start(1), match[1].replace(b"&", b"+")
    for match in _RAW_TEMPLATE.finditer(source):
        yield match.start(1), match[1].replace(b"\\u", b"\\n").replace(b"\\x", b"\\n")  # A tag takes any escape.
    for match in re.finditer(b"\0", source):
        yield match.start(), b" "


def _separate_members(source: bytes, tree: Tree) -> Edits:
    """Separate members before a line that starts with `<` or `in`, where the grammar sees no end."""
    for match in _MEMBER_START.finditer(source):
        earlier = source[max(0, match.start() - 4000) : match.start()].splitlines()
        code = (line for line in map(bytes.strip, reversed(earlier)) if line and not line.startswith((b"/", b"*")))
        if _TYPE_END.search(next(code, b"").partition(b" //")[0]):
            yield match.end() - 1, b";"


def _hide_ampersands(source: bytes, tree: Tree) -> Edits:
    """Hide each `&` in JSX text, which the grammar takes for the start of an entity."""
    for error in errors(tree):
        if error.parent is not None and error.parent.type in ("jsx_element", "string"):
            start = max(0, error.start_byte - 1)
            yield start, source[start : error.end_byte].replace(b"&", b"+")


_REPAIRS: tuple[Callable[[bytes, Tree], Edits], ...] = (_hide_unknown_syntax, _separate_members, _hide_ampersands)
