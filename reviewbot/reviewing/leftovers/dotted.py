"""Finds the strings and settings that give the dotted path of something which is gone: `shop.tasks.send_receipt`."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from msgspec.structs import replace

from reviewbot.facts import MODULE_NAME, Kind
from reviewbot.resolve.doubt import Doubt, Odds
from reviewbot.resolve.source import Source
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import is_local
from reviewbot.reviewing.doubts.modules import module_doubts
from reviewbot.reviewing.leftovers import symbols
from reviewbot.reviewing.leftovers.gone import Gone, Leftover
from reviewbot.reviewing.leftovers.hits import Hit, written
from reviewbot.reviewing.leftovers.search import Search
from reviewbot.reviewing.model import Anchor
from reviewbot.reviewing.places import Place
from reviewbot.reviewing.rules.missing_dotted_path import MissingDottedPath

_QUALIFIERS = re.compile(r"(?<![\w./-])(?:[A-Za-z_]\w*[.:])+$")
_MEMBERS = re.compile(r"(?:[.:][A-Za-z_]\w*)*")
_LINES_OF_A_GUARD = 3
_GUARD = re.compile(r"\btry\b|raises|Raises|suppress|create=True|raising=False|find_spec|importorskip")
_LOADING_KEY = re.compile(
    r"(?i)(?:class(?:es)?|factory|backends?|middlewares?|handlers?|processors|validators|plugins|adapter|engine|storage"
    r"|entry.?points|scripts|callable|application|_apps|urlconf|[\"']task)\b[^(]*?[\"']?\s*(?:\+?=|:|\]$)"
)
"""A setting, on a path's line or on one that it is nested in, whose values are imported and not only shown."""
_LEAVES_OUT = re.compile(r"(?i)exclude|ignore|disable|skip|legacy|deprecat|removed|\bold|old_")

_is_loaded = written(r"\b(?:import_\w+|load_(?:object|class)|resolve_name|include|forName|send_task)\(\s*Q§Q")
_is_whole_value = written(r"Q§Q", r"(?:[=:]|\s-m|corn.*|^\s*-?)\s*§\s*(?:$|--?\w)")
_need_not_exist = written(r"create=True|raising=False", r"(?i:log)\w*\W+§", r"§Q,\s*logging")
_is_label = written(
    r"\bname\s*=\s*Q§",
    r"Q§Q\s*(?::|[=!]=|(?:not )?in\b)",
    r"(?:[=!]=|\bin|\bcase)\s*[(\[{]?Q§",
    r"assert|echo",
)


class Lost(NamedTuple):
    """A name that a module of the base has, or the module's own."""

    gone: Gone
    source: Source
    name: str
    parent: str
    """The word before it in a dotted path."""


def lost(comparison: Comparison) -> Iterator[Lost]:
    for edit in comparison.edits.all:
        old = edit.before
        if not old or not edit.removes_old_name or is_local(old) or edit.configures or old.kind is Kind.KEY:
            continue
        *_, folder, module = _words(old.path)
        if old.kind is Kind.MODULE:
            gone = Gone(
                edit.symbol, "module", "was moved" if edit.after else "was removed", Anchor(old.path, 1, "base"), True
            )
            yield Lost(gone, old.source, module, folder)
        elif not comparison.edits.file_move_or_deletion(old) and (old.data.parent == 0 or not edit.implied):
            yield Lost(symbols.gone(edit), old.source, old.name, old.holder.name if old.holder else module)
    for old_path, new_path in comparison.pairing.changed:
        before = comparison.base.source(old_path) if old_path == new_path and old_path else None
        after = comparison.head.source(new_path) if before and new_path else None
        if not before or not after:
            continue
        for name in sorted(before.definitions[0].members.keys() - after.definitions[0].members.keys()):
            if name not in before.symbols and (sites := before.sites.get(name)):
                anchor = Anchor(before.path, sites[0].line, "base")
                gone = Gone(f"{before.path}::{name}", "import", "is no longer imported here", anchor, True)
                yield Lost(gone, before, name, _words(before.path)[-1])


def leftovers(search: Search, comparison: Comparison, lost: Lost) -> list[Leftover]:
    if not lost.source.traits.checks.proves_breaks or not lost.parent:
        return []
    found = [*search.hits(f"{lost.parent}.{lost.name}"), *search.hits(f"{lost.parent}:{lost.name}")]
    hits = [whole for hit in found if hit.place in (Place.CODE, Place.TEST) and (whole := _widened(hit))]
    hits = [hit for hit in hits if _is_text(comparison, hit) and not _need_not_exist(hit)]
    hits = [hit for hit in hits if _is_lost(comparison, lost.source, hit)]
    # A path that the change itself writes is kept on purpose, as a task's name or in a table of aliases.
    kept = {hit.name for hit in hits if not hit.is_remark and (search.is_added(hit) and _is_label(hit))}
    return [
        Leftover(lost.gone, hit, MissingDottedPath(hit.name, doubt=_doubt(comparison, lost, hit)))
        for hit in hits
        if hit.name not in kept
    ]


def _words(path: str) -> list[str]:
    """Return the names that lead to a file's module, after two empty ones."""
    parts = PurePosixPath(path).with_suffix("").parts
    return ["", "", *(parts[:-1] if parts[-1] == "__init__" else parts)]


def _widened(hit: Hit) -> Hit | None:
    """Return the whole dotted path around a hit, unless it is part of a file's path or a longer word."""
    qualifiers, members = _QUALIFIERS.search(hit.before), _MEMBERS.match(hit.after)
    start, end = hit.start - len(qualifiers[0] if qualifiers else ""), hit.end + len(members[0] if members else "")
    whole = replace(hit, start=start, end=end)
    return None if whole.before.endswith(("/", "-", ".")) or whole.after.startswith(("/", "-")) else whole


def _is_text(comparison: Comparison, hit: Hit) -> bool:
    """Return whether a path is not code that the resolver reads."""
    return hit.is_remark or hit.path not in comparison.head.files.sources or (_is_whole_value(hit) and _is_quoted(hit))


def _is_quoted(hit: Hit) -> bool:
    return hit.before.endswith(("'", '"')) or hit.path.endswith(".sh")


def _is_lost(comparison: Comparison, home: Source, hit: Hit) -> bool:
    """Return whether a path led somewhere and no longer does, as its own file would import it if that is code."""
    names, is_code = re.split(r"[.:]", hit.name), comparison.head.files.language(hit.path) is home.language
    like = (is_code and comparison.head.source(hit.path)) or home
    return comparison.old.has_dotted_path(like, names) is True and comparison.new.has_dotted_path(like, names) is False


def _doubt(comparison: Comparison, lost: Lost, hit: Hit) -> Doubt | None:
    if (
        _is_label(hit)
        or hit.is_in_a_long_string
        or not _is_whole_value(hit)
        or not (_is_loaded(hit) or _is_configured(hit))
    ):
        return Doubt("it may be only a label", odds=Odds.POSSIBLE)
    if _GUARD.search(hit.around(_LINES_OF_A_GUARD, 1)):
        return Doubt("the code may expect that", odds=Odds.POSSIBLE)
    if len(re.split(r"[.:]", hit.name)) < 3 and ":" not in hit.name:
        return Doubt("so short a path may mean something else")
    module = None if lost.gone.symbol.endswith(MODULE_NAME) else comparison.head.source(lost.source.path)
    return next(module_doubts(comparison.head.resolver, module, lost.name, [module]), None) if module else None


def _is_configured(hit: Hit) -> bool:
    """Return whether a path is a setting that gets imported. In a test it may be only data."""
    nesting = hit.nesting
    is_entry_point = ":" in hit.name or bool(re.search(r"python\S* -m $", hit.before))
    is_an_argument = bool(re.search(r"\w\([^)]*$", hit.before)) or bool(re.search(r"(?m)\w\($", nesting))
    is_setting = bool(_LOADING_KEY.search(nesting)) and not is_an_argument
    return hit.place is Place.CODE and (is_entry_point or is_setting) and not _LEAVES_OUT.search(nesting)
