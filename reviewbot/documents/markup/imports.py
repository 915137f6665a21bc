"""Reads an example's imports, to learn which modules its names come from."""

import re
from typing import Final

from reviewbot.documents.markup.chains import CHAIN, IDENTIFIER, NAME, cite_chain, split
from reviewbot.documents.markup.draft import Bound, Draft
from reviewbot.documents.model import Form, Words

_QUOTED = r"""["'][^"'\n]{1,200}["']"""
IMPORT: Final = (
    r"\b(?:from [\w.]{1,200} import (?:\([^()]{1,2000}\)|[\w, ]+)"
    rf"|import [\w\s{{}},*$]{{1,1000}}? from {_QUOTED}"
    rf"|(?:const|let|var) [\w\s{{}},:$]{{1,1000}}?= require\({_QUOTED}\)"
    r"|import (?:static )?\w[\w.]*(?: as \w+)?;?"
    r"|use \w+::[\w\s:{},*]{1,1000};)"
)
_FROM = re.compile(r"from (?P<module>\S+) import (?P<names>.*)", re.DOTALL)
_SCRIPT = re.compile(r"""\w+ (?P<names>.*?)(?: from |= require\()["'](?P<module>.*)["']""", re.DOTALL)
_WHOLE = re.compile(rf"import (?:static )?(?P<chain>{CHAIN})(?: as (?P<alias>\w+))?(?P<semicolon>;)?")
_ITEM = re.compile(rf"#[^\n]*|(?:type )?(?P<chain>{CHAIN}|\*)(?:(?: as |: )(?P<alias>{NAME}))?(?P<nests>::)?|[{{}}]")
_EXAMPLE_MODULE = "."
"""Begins a path that is the example's own, and so names nothing in the repository."""


def read_import(draft: Draft, start: int, end: int, form: Form) -> None:
    text = draft.text
    if found := _FROM.match(text, start, end):
        module = _module(found["module"])
        if module[0] != _EXAMPLE_MODULE:
            cite_chain(draft, *found.span("module"), 0, form, imported=True, sort="module")
        _read_items(draft, *found.span("names"), module, form, whole_outside_braces=False)
    elif found := _SCRIPT.match(text, start, end):
        _read_items(draft, *found.span("names"), _module(found["module"]), form, whole_outside_braces=True)
    elif found := _WHOLE.match(text, start, end):
        path = split(found["chain"])
        cite_chain(draft, *found.span("chain"), 0, form, imported=True)
        bound = path if found["alias"] or found["semicolon"] else path[:1]
        _bind(draft, found["alias"] or bound[-1], bound)
    elif text.startswith("use", start):
        _read_items(draft, start + len("use"), end, (), form, whole_outside_braces=False)


def _module(specifier: str) -> Words:
    parts = tuple(IDENTIFIER.findall(specifier.replace("-", "_")))
    return (_EXAMPLE_MODULE, *parts) if specifier.startswith(".") or not parts else parts


def _read_items(draft: Draft, start: int, end: int, module: Words, form: Form, *, whole_outside_braces: bool) -> None:
    prefixes, nested = [module], module
    for item in _ITEM.finditer(draft.text, start, end):
        path = (*prefixes[-1], *split(item["chain"] or ""))
        if item[0] == "{":
            prefixes.append(nested)
        elif item[0] == "}":
            prefixes = prefixes[:-1] or prefixes
        elif item["nests"]:
            nested = path
        elif item["chain"] and whole_outside_braces and len(prefixes) == 1:
            _bind(draft, item["alias"] or item["chain"], module)
        elif item["chain"] not in (None, "*", "self"):
            cite_chain(draft, *item.span("chain"), 0, form, prefixes[-1], imported=True)
            _bind(draft, item["alias"] or path[-1], path)


def _bind(draft: Draft, name: str, path: Words) -> None:
    draft.bound[name] = Bound(path, imported=True, is_alias=True)
