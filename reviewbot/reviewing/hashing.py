"""Fingerprints for the definitions of changed files. Only those whose text differs are worth a parser's time."""

from collections import Counter
from collections.abc import Iterable

from reviewbot.languages.fingerprints import Fingerprint, extents
from reviewbot.languages.language import Files
from reviewbot.resolve.source import Def, Source

_Texts = dict[Def, tuple[str, bytes, bytes]]
"""Each named definition's qualified name, signature and body."""


def hashes(base: Files, head: Files, pairs: Iterable[tuple[Source | None, Source | None]]) -> dict[Def, Fingerprint]:
    """For the named definitions of each file as it was and as it is. One that stayed is hashed by its text."""
    found: dict[Def, Fingerprint] = {}
    edited: tuple[dict[Source, list[Def]], ...] = {}, {}
    for before, after in pairs:
        old, new = _texts(base, before), _texts(head, after)
        old_counts, new_counts = Counter(old.values()), Counter(new.values())
        for texts, differing in zip((old, new), edited, strict=True):
            for definition, text in texts.items():
                found[definition] = Fingerprint(hash(text[1]), hash(text[2]))
                is_blank = not definition.index and not text[2]  # If it is only unreadable, the parser says so.
                if old_counts[text] != new_counts[text] or is_blank:
                    differing.setdefault(definition.source, []).append(definition)
    return found | _by_structure(base, edited[0]) | _by_structure(head, edited[1])


def _texts(files: Files, source: Source | None) -> _Texts:
    text = _text(files, source) if source else b""
    return {
        one: (one.qualified_name, text[one.data.start : one.data.body_start], text[one.data.body_start : one.data.end])
        for one in (source.definitions if source else ())
        if one.name
    }


def _by_structure(files: Files, edited: dict[Source, list[Def]]) -> dict[Def, Fingerprint]:
    wanted = {
        source.path: extents(list(source.facts.definitions), text, [one.index for one in definitions]) if text else []
        for source, definitions in edited.items()
        for text in [_text(files, source)]
    }
    made = files.fingerprints(wanted)
    return {
        definition: fingerprint
        for source, definitions in edited.items()
        for definition, fingerprint in zip(definitions, made.get(source.path, ()), strict=False)
    }


def _text(files: Files, source: Source) -> bytes:
    return (files.read(source.path) or "").encode(errors="replace")
