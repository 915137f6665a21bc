"""Reads code examples. They are often fragments with prompts and gaps, so they are scanned rather than parsed."""

import re

from reviewbot.documents.markup.chains import CHAIN, NAME, cite_chain, read_arguments, split
from reviewbot.documents.markup.draft import UNKNOWN_VALUE, Bound, Draft
from reviewbot.documents.markup.imports import IMPORT, read_import
from reviewbot.documents.model import Form

_CODE_LANGUAGES = frozenset(
    """
    default python python3 py pycon ipython doctest js javascript jsx mjs cjs ts typescript tsx vue svelte go golang
    rust rs java kotlin kt scala c cpp c++ cs csharp php ruby rb swift
    """.split()  # noqa: SIM905
)
_TOKEN = re.compile(
    rf"(?P<import>{IMPORT})"
    r"|(?P<quoted>`[^`$\n]{0,500}+`|"
    r"""\"\"\"(?s:.{0,2000}?)\"\"\"|"(?:\\.|[^"\\\n]){0,500}+"|(?<![\w&<])'(?:\\.|[^'\\\n]){0,500}+')"""
    r"|(?P<comment>(?<!\S)(?:#(?![\[\w])|//|/?\*+ )[^\n]*+|^[ \t]*+\$ [^\n]*+|://\S++)"
    rf"|\b(?:class|struct|enum|interface|trait|type) (?P<type>[A-Z]\w*+)(?:(?:\(| extends )(?P<base>{CHAIN}))?"
    rf"|\b(?:def|function|func|fn) (?:\([^()\n]{{1,80}}\) (?P<received>))?(?P<function>{NAME})"
    rf"|(?P<chain>{CHAIN})",
    re.MULTILINE,
)
_PLAIN_WORDS = r"(?<!\w)(?:[A-Za-z][a-z]*+[,.]?[ \n]++)++"
_PROSE_TOKEN = re.compile(rf"{_PLAIN_WORDS}|://\S++|\]\([^()\s]*+|(?P<chain>{CHAIN})")
_MAY_HOLD_CODE = re.compile(r"\w(?:[._#]\w|::|\()|[a-z][A-Z]|[A-Z]{2}[a-z]")
_ASSIGNED = re.compile(r"[ \t]*:?=(?![=>])[ \t]*")
_BUILT = re.compile(rf"(?:await |new |&)?({CHAIN})[(<{{]")
_ANNOTATED = re.compile(rf"(?:\??: (?:&mut |&)?| \*)({CHAIN})")
_PROMPT = re.compile(r"[ \t]*(?:>>>|\.\.\.)(?: |$)")
_NOT_BEFORE = frozenset("/\\-$%")
_SELF = ("self", "this", "cls")


def read_block(draft: Draft, lines: range, language: str) -> None:
    """Cite the names in a code block. In a shell session, config or output, only qualified names count."""
    if language and language.lower() not in _CODE_LANGUAGES:
        read_prose(draft, *draft.extent(lines), qualified_only=True)
        return
    start = lines.start
    if any(draft.lines[at].lstrip().startswith(">>>") for at in lines):
        for at in lines:
            if not _PROMPT.match(draft.lines[at]):
                read_code(draft, *draft.extent(range(start, at)), Form.BLOCK)
                start = at + 1
    read_code(draft, *draft.extent(range(start, lines.stop)), Form.BLOCK)
    for name in _SELF:
        draft.bound.pop(name, None)


def read_prose(draft: Draft, start: int, end: int, *, qualified_only: bool = False) -> None:
    if not _MAY_HOLD_CODE.search(draft.text, start, end):
        return
    for token in _PROSE_TOKEN.finditer(draft.text, start, end):
        chain = token["chain"]
        if not chain or (chain.isalpha() and chain[1:].islower() and not draft.text.startswith("(", token.end())):
            continue
        if not (qualified_only and chain.isidentifier()) and _is_whole_word(draft.text, token):
            # Underscores around a word are emphasis.
            trim = len(chain) > 2 and chain[0] == chain[-1] == "_" and chain[1].isalpha()
            cite_chain(draft, token.start() + trim, token.end() - trim, end, Form.PROSE)


def read_code(draft: Draft, start: int, end: int, form: Form) -> None:
    for token in _TOKEN.finditer(draft.text, start, end):
        if token["chain"]:
            _read_chain(draft, token, start, end, form)
        elif token["import"]:
            read_import(draft, *token.span(), form)
        elif token["type"]:
            _read_type(draft, token, end, form)
        elif token["function"]:
            _read_function(draft, token, end, form)
        elif not token[0].startswith(":"):
            read_prose(draft, *token.span(), qualified_only=bool(token["quoted"]) or "$ " in token[0])


def _is_whole_word(text: str, token: re.Match[str]) -> bool:
    """Return whether a token is outside any path, address, option or hyphenated word."""
    start, end = token.span()
    before, after = text[start - 1 : start], text[end : end + 2]
    if before in _NOT_BEFORE or before == "#" or (before == "@" and text[start - 2 : start - 1].isalnum()):
        return False
    return not (after[:1] in ("/", "-", "@", "\\") and after[1:].isalnum())


def _read_chain(draft: Draft, token: re.Match[str], start: int, end: int, form: Form) -> None:
    text, chain = draft.text, token[0]
    if not _is_whole_word(text, token):
        return
    if token.start() > start and text[token.start() - 1] in ".:" and not text.endswith("..", 0, token.start()):
        # `.close()`, with nothing before the dot, is a member of the type that the text describes.
        is_bare = form is Form.SPAN and text[token.start() - 2 : token.start()] in ("`.", " .")
        cite_chain(draft, *token.span(), end, form, ("",), sort="member" if is_bare else "")
    elif not chain.isidentifier() or not _binds(draft, token, end, form):
        cite_chain(draft, *token.span(), end, form)


def _binds(draft: Draft, token: re.Match[str], end: int, form: Form) -> bool:
    """Return whether a lone name is a variable, keyword or key, and record a variable's type if it is given."""
    text, name = draft.text, token[0]
    assigned, annotated = _ASSIGNED.match(text, token.end(), end), _ANNOTATED.match(text, token.end(), end)
    is_key = text.startswith(":", token.end(), end) and name[0].islower()
    if form is Form.BLOCK and (annotated or (assigned and assigned[0] != "=")):
        typed = _BUILT.match(text, assigned.end(), end) if assigned else annotated
        if (bound := _instance_of(draft, typed[1] if typed else "")) is not UNKNOWN_VALUE or assigned:
            draft.bound[name] = bound
    return bool(assigned) or is_key


def _instance_of(draft: Draft, chain: str) -> Bound:
    path = split(chain.removesuffix("::new"))
    if not path or not path[-1][0].isupper():
        return UNKNOWN_VALUE
    root = draft.bound.get(path[0])
    return Bound((*root.path, *path[1:]), root.imported) if root else Bound(path)


def _read_type(draft: Draft, token: re.Match[str], end: int, form: Form) -> None:
    if token["base"]:
        cite_chain(draft, *token.span("base"), end, form)
    if form is Form.SPAN:
        return
    base = _instance_of(draft, token["base"] or "")
    draft.own[token["type"]] = ()
    draft.bound |= dict.fromkeys((token["type"], *_SELF), base)


def _read_function(draft: Draft, token: re.Match[str], end: int, form: Form) -> None:
    """Read a function definition. A method of an example's class cites the method that it overrides."""
    name, (start, stop) = token["function"], token.span("function")
    parameters = read_arguments(draft.text, stop, end) if draft.text.startswith("(", stop) else None
    if parameters and parameters[0].words[-1:] in (("self",), ("cls",)):
        base = draft.bound.get("self", UNKNOWN_VALUE)
        if not name.startswith("__"):
            cite_chain(draft, start, stop, stop, form, base.path, imported=base.imported)
    elif token["received"] is not None:
        cite_chain(draft, start, stop, stop, form, ("",))
    else:
        draft.bound.pop(name, None)
        draft.own[name] = parameters or ()
        cite_chain(draft, start, stop, end, form, declares=True)
