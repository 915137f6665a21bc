"""Finds what a sweep missed: a change that takes a name out of nearly every place shows that it is meant to go."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from reviewbot.reviewing.leftovers.gone import Gone, Leftover
from reviewbot.reviewing.leftovers.hits import Hit, may_define, written
from reviewbot.reviewing.leftovers.search import Search
from reviewbot.reviewing.model import Anchor
from reviewbot.reviewing.places import Place
from reviewbot.reviewing.rules.leftover_name import LeftoverName
from reviewbot.reviewing.vocabulary import words_of

_SETTING = r"\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b"
_LABEL = r"(?<![\w./@-])[a-z][\w.]*(?:[-/][\w.]*\w){2,}(?![\w./-])"
_MEDIA_TYPE = re.compile(r"(?:application|audio|font|image|multipart|text|video)/")
"""A standard's name stays right wherever it is left."""
_LEAST_FILES = 3
_REMOVED_FOR_EACH_LEFT = 2

_is_setting = written(r"(?i:settings|config|conf|env)(?:\.|\W+Q|\.get\(Q)§")
_is_whole_value = written(r"(?<!class=)(?<!className=)Q§Q", r"^\s*(?:-|[\w-]+:)\s+§\s*$")
_is_import_or_constant = written(r"\b(?:import|from|require)\b", r"^\s*(?:\w+ )?Q§Q\s*$", r"^(?:\w+ )*\w+ = Q§Q")


class Sweep(NamedTuple):
    removed: list[Hit]
    successor: str = ""


def sweeps(search: Search) -> Iterator[Sweep]:
    """Yield the settings that gain or lose a word, as with a new prefix, and the labels that several files lose."""
    labels: defaultdict[str, list[Hit]] = defaultdict(list)
    for change in search.edited:
        for hit in search.removed(change, _LABEL, clue=r"\w[-/][\w.]+[-/]\w"):
            labels[hit.name] += [hit]
        settings = search.removed(change, _SETTING, _is_setting, "(?i)settings|conf|env")
        added = {hit.name for hit in search.added(change, _SETTING)} if settings else ()
        for old in settings:
            words = set(words_of(old.name))
            alike = [new for new in added if words <= set(words_of(new)) or words >= set(words_of(new))]
            if len(alike) == 1 and not alike[0].startswith(f"{old.name}_"):  # That is a special case of it.
                yield Sweep([old], alike[0])
    for removed in (hits for name, hits in labels.items() if not _MEDIA_TYPE.match(name)):
        paths = {hit.path for hit in removed}
        # Files that are deleted whole take along their names, however right those still are.
        is_wide = len(paths) >= _LEAST_FILES and any(path in search.head.paths for path in paths)
        if is_wide and any(map(_is_whole_value, removed)) and not any(map(_is_import_or_constant, removed)):
            yield Sweep(removed)


def leftovers(search: Search, sweep: Sweep) -> list[Leftover]:
    first = sweep.removed[0]
    hits = [hit for hit in search.hits(first.name) if not re.match(r"[-/.]\w", hit.after)]
    code = [hit for hit in hits if hit.place in (Place.CODE, Place.TEST) and not hit.is_remark]
    if any(may_define(hit) or search.is_added(hit) for hit in code):
        return []
    if sweep.successor:
        is_meant_to_go = search.is_new(sweep.successor)
        kind, summary = "setting", f"became `{sweep.successor}` here"
    else:
        is_few = len(code) * _REMOVED_FOR_EACH_LEFT <= len(sweep.removed)
        is_meant_to_go = is_few and all(_is_whole_value(hit) and not _is_import_or_constant(hit) for hit in code)
        kind, summary = "value", f"was taken out of {len({hit.path for hit in sweep.removed})} files"
    gone = Gone(f"{first.path}::{first.name}", kind, summary, Anchor(first.path, first.line, "base"))
    return [Leftover(gone, hit, LeftoverName("uses", first.name)) for hit in code if is_meant_to_go]
