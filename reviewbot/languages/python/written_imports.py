"""Finds a file's imports in its text, which costs a tenth of parsing it. Those in strings and comments count too."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from sys import intern
from typing import NamedTuple

_IMPORT = re.compile(r"import\b(?=[ \t\\]*(\([^)]*|(?:[^\n\\]|\\\n?)*))")
_COMMENT = re.compile(r"#.*")
_FROM = re.compile(r"from[\s\\]*([\w.]+)[\s\\]*$")
_DOTTED = re.compile(r"[\w.]+")
_LONGEST_FROM = 300
_TEXTS_KEPT = 10_000


class Import(NamedTuple):
    """One way in which a statement may reach a module."""

    specifier: str
    name: str = ""
    """Set where the module may be this member of the specifier's."""
    is_held: bool = True
    """It binds the module itself, and does not only take names from it."""


_shared = lru_cache(1 << 16)(Import)


@lru_cache(_TEXTS_KEPT)
def imports_by_last_name(text: str) -> Mapping[str, Sequence[Import]]:
    """Return a file's imports by the last name that they spell. Most files are the same in every snapshot."""
    found: defaultdict[str, tuple[Import, ...]] = defaultdict(tuple)
    for specifier, names in written_imports(text):
        if specifier:
            found[intern(specifier.rpartition(".")[2])] += (_shared(specifier, "", False),)
        for name in names:
            found[intern(name.rpartition(".")[2])] += (_shared(specifier, name) if specifier else _shared(name),)
    return found


def written_imports(text: str) -> Iterator[tuple[str, list[str]]]:
    """Yield each import's specifier and the words that follow `import`. A plain `import a.b` has no specifier."""
    for statement in _IMPORT.finditer(text):
        start = statement.start()
        source = _FROM.match(text, text.rfind("from ", max(start - _LONGEST_FROM, 0), start), start)
        yield source[1] if source else "", _DOTTED.findall(_COMMENT.sub("", statement[1]))
