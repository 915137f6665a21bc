"""Languages known only by a grammar and a tags query. They give symbols and guesses, never a proof."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from reviewbot.languages.language import Language
from reviewbot.languages.tags.language import pack_grammar, tagged_language

_BLANKED_MACROS = re.compile(
    rb"""
      (?: (?<=\bclass[ ]) | (?<=\bstruct[ ]) ) [A-Z][A-Z0-9_]++ (?= [ ]\w++ \s*+ (?:final\s*+)? [:{] )
    | (?<!\#define[ ]) \b [A-Z][A-Z0-9]*+ (?:_[A-Z0-9]++){0,4} _(?:API|EXPORT|PUBLIC) (?= [ ]++[A-Za-z_] )
    """,
    re.VERBOSE,
)


def _built_in(name: str, *, family: str = "", implicit_this: bool = True, queries: tuple[str, ...] = ()) -> Language:
    files = [Path(__file__).parent / "queries" / f"{query}.scm" for query in queries or (name,)]
    query = "\n".join(file.read_text(encoding="utf-8") for file in files)
    return tagged_language(name, partial(pack_grammar, name), query, family=family, implicit_this=implicit_this)


def _without_export_macros(language: Language) -> Language:
    """Blank out export macros, since `class SHOP_API Cart {}` would be read as a function."""
    return replace(language, parse=lambda source: language.parse(_BLANKED_MACROS.sub(_blank, source)))


def _blank(match: re.Match[bytes]) -> bytes:
    return b" " * len(match[0])


LANGUAGES = {
    language.name: language
    for language in (
        _built_in("bash"),
        _without_export_macros(_built_in("c")),
        _without_export_macros(_built_in("cpp", family="c", queries=("cpp", "c"))),
        _built_in("csharp"),
        _built_in("kotlin"),
        _built_in("php", implicit_this=False),
        _built_in("ruby"),
        _built_in("scala"),
        _built_in("swift"),
    )
}
