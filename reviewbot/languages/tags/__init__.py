"""The long tail: languages known only by a grammar and a tags query. They give symbols and guesses, never a proof."""

from functools import partial
from pathlib import Path

from reviewbot.languages.language import Language
from reviewbot.languages.tags.language import pack_grammar, tagged_language


def _built_in(name: str, *, family: str = "", implicit_this: bool = True, queries: tuple[str, ...] = ()) -> Language:
    files = [Path(__file__).parent / "queries" / f"{each}.scm" for each in queries or (name,)]
    query = "\n".join(file.read_text(encoding="utf-8") for file in files)
    return tagged_language(name, partial(pack_grammar, name), query, family=family, implicit_this=implicit_this)


LANGUAGES = {
    language.name: language
    for language in (
        _built_in("bash"),
        _built_in("c"),
        _built_in("cpp", family="c", queries=("cpp", "c")),
        _built_in("csharp"),
        _built_in("kotlin"),
        _built_in("php", implicit_this=False),
        _built_in("ruby"),
        _built_in("scala"),
        _built_in("swift"),
    )
}
