"""Fingerprints for the definitions of changed files. Most need no parser, since a hash of the text tells as much."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from reviewbot.facts import Role
from reviewbot.languages.fingerprints import Extent, Fingerprint, extents
from reviewbot.languages.language import Files
from reviewbot.resolve.source import CALLABLES, Def, Source


class _Text(NamedTuple):
    qualified_name: str
    signature: bytes
    body: tuple[bytes, ...]
    extent: Extent


def hashes(base: Files, head: Files, pairs: Iterable[tuple[Source | None, Source | None]]) -> dict[Def, Fingerprint]:
    """For the named definitions of each file as it was and as it is."""
    found: dict[Def, Fingerprint] = {}
    old_unclear: dict[Def, Extent] = {}
    new_unclear: dict[Def, Extent] = {}
    for before, after in pairs:
        old, new = _texts(base, before), _texts(head, after)
        found |= {one: Fingerprint(hash(text.signature), hash(text.body)) for one, text in (old | new).items()}
        edited, now = _without_twins(old, new), _without_twins(new, old)
        plain = _plainly_changed(edited, now)
        old_unclear |= {one: text.extent for one, text in edited.items() if one not in plain}
        new_unclear |= {one: text.extent for one, text in now.items() if one not in plain}
    return found | _by_structure(base, old_unclear) | _by_structure(head, new_unclear)


def _texts(files: Files, source: Source | None) -> dict[Def, _Text]:
    if source is None:
        return {}
    text = (files.read(source.path) or "").encode(errors="replace")
    named = [one for one in source.definitions if one.name]
    found = extents(list(source.facts.definitions), text, [one.index for one in named])
    return {
        one: _Text(one.qualified_name, text[slice(*at.signature)], tuple([text[slice(*span)] for span in at.body]), at)
        for one, at in zip(named, found, strict=True)
    }


def _without_twins(own: dict[Def, _Text], other: dict[Def, _Text]) -> dict[Def, _Text]:
    """Less those that the other version has too, as often. A text that is blank may only be unreadable."""
    here, there = (Counter(text[:3] for text in texts.values()) for texts in (own, other))
    return {
        one: text
        for one, text in own.items()
        if here[text[:3]] != there[text[:3]] or not (text.signature or any(text.body))
    }


def _plainly_changed(old: dict[Def, _Text], new: dict[Def, _Text]) -> set[Def]:
    """Both versions of each function that keeps its signature and makes other calls. No layout does that."""
    befores, afters = ({text[:2]: one for one, text in texts.items() if _is_sole_function(one)} for texts in (old, new))
    pairs = [(befores[key], afters[key]) for key in befores.keys() & afters.keys()]
    return {one for pair in pairs if _calls(pair[0]) != _calls(pair[1]) for one in pair}


def _is_sole_function(definition: Def) -> bool:
    namesakes = definition.source.symbols[definition.name] if definition.kind in CALLABLES else []
    return sum(one.id == definition.id for one in namesakes) == 1


def _calls(function: Def) -> list[str]:
    source = function.source
    own = (site for site in function.sites if site.owner == function.index and site.role is Role.CALL)
    return [source.spelling(source.subject(site)) for site in own]


def _by_structure(files: Files, unclear: dict[Def, Extent]) -> dict[Def, Fingerprint]:
    by_path: dict[str, list[Def]] = {}
    for definition in unclear:
        by_path.setdefault(definition.path, []).append(definition)
    made = files.fingerprints({path: [unclear[one] for one in wanted] for path, wanted in by_path.items()})
    return {one: found for path in made for one, found in zip(by_path[path], made[path], strict=True)}
