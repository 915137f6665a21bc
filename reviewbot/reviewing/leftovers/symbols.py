"""Finds a removed symbol's name where the resolver does not look: in strings, templates, scripts and comments."""

import re
from collections.abc import Iterator

from reviewbot.facts import Kind
from reviewbot.resolve.resolution import Status
from reviewbot.resolve.source import CALLABLES, Def, Source
from reviewbot.resolve.values import Instance
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit, is_local
from reviewbot.reviewing.diff.minor import is_erased
from reviewbot.reviewing.leftovers.gone import Gone, Leftover
from reviewbot.reviewing.leftovers.hits import Hit, may_define, written
from reviewbot.reviewing.leftovers.kinds.keys import is_rendered
from reviewbot.reviewing.leftovers.search import Search
from reviewbot.reviewing.model import Anchor
from reviewbot.reviewing.places import CONFIGS, SIDE_FOLDER, STYLES, Place, place_of
from reviewbot.reviewing.rules._suppliers import gains_unread_base
from reviewbot.reviewing.rules.leftover_name import LeftoverName
from reviewbot.reviewing.vocabulary import is_common, is_distinctive, words_of

_RECEIVER = re.compile(r"(\w+)(?:\(\))?[?!]?\.$|\b(?:getattr|hasattr|object|spyOn)\((?:\w+\.)*(\w+),\s*[\"']$")

_is_reflected = written(r"\b(?:getattr|hasattr|patch\.object|spyOn)\([^,]*,\s*Q§Q")
_is_called_or_member = written(r"[\w)\]]\.§", r"§\(")
_is_written_as_code = written(r"`§`", r"(?<![\w.])§\(\)")


def removed(comparison: Comparison) -> Iterator[Edit]:
    """Yield the edits by which the project's own code loses a name."""
    for edit in comparison.edits.all:
        old = edit.before
        if not old or not old.index or (edit.after and edit.after.name == old.name) or old.name.startswith("__"):
            continue
        if old.path in comparison.pairing.ported:
            continue
        is_own = place_of(old.path) is Place.CODE and old.kind not in (Kind.SECTION, Kind.KEY) and not is_local(old)
        is_own = is_own and not old.is_test
        if old.holder and is_erased(old) and not comparison.pairing.in_head(old.holder):
            continue  # Only a description of some value is gone.
        if not is_own or SIDE_FOLDER.search(old.path):
            continue
        if not old.holder or not (comparison.old.overridden(old) or gains_unread_base(comparison, old.holder)):
            yield edit


def gone(edit: Edit) -> Gone:
    old = edit.before or edit.definition
    summary = f"was renamed from `{old.name}`" if edit.after else "was removed"
    return Gone(edit.symbol, old.kind.name.lower(), summary, Anchor(old.path, old.data.line, "base"), is_symbol=True)


def leftovers(search: Search, comparison: Comparison, edit: Edit) -> list[Leftover]:
    old = edit.before or edit.definition
    if is_distinctive(old.name):
        hits = [hit for hit in search.hits(old.name) if hit.place not in (Place.PROSE, Place.PATTERNS)]
        uses = _of_distinctive_name(search, comparison, old, hits)
    else:
        uses = _in_own_comments(search, comparison, old)
    return [Leftover(gone(edit), hit, LeftoverName("names", old.name)) for hit in uses]


def _of_distinctive_name(search: Search, comparison: Comparison, old: Def, hits: list[Hit]) -> list[Hit]:
    code = [hit for hit in hits if not hit.is_remark]
    if any(search.is_added(hit) for hit in code if hit.place is Place.CODE):
        return []
    own = [hit for hit in hits if hit.place is not Place.FOREIGN and not may_define(hit)]
    defining = {hit.place for hit in code if may_define(hit)}
    if not own or (defining - {Place.TEST} and not any(map(is_rendered, own))):
        return []  # That is known with no file parsed.
    search.head.prefetch({hit.path for hit in code if hit.path in search.head.sources})
    namesakes = [other for hit in code if (source := _source(comparison, hit)) for other in _named(source, old.name)]
    defining |= {hit.place for hit in code if _is_known(comparison, hit)}
    if not namesakes and defining <= {Place.TEST}:
        return [hit for hit in own if hit.place not in defining and _is_use(comparison, old, hit)]
    # The name lives on, so only `invoice.due_date` in a template tells that it means `Invoice.due_date`.
    holder = comparison.pairing.in_head(old.holder) if old.holder else None
    if not holder or comparison.new.member(Instance(holder), old.name).hits:
        return []
    return [
        hit
        for hit in own
        if is_rendered(hit)
        and not hit.is_remark
        and _is_on(holder, hit)
        and not any(other.holder and _is_on(other.holder, hit) for other in namesakes)
    ]


def _in_own_comments(search: Search, comparison: Comparison, old: Def) -> list[Hit]:
    """Return the comments that cite a plain word as code, in the file that defined it and no longer uses it."""
    hits = search.hits_in(comparison.pairing.new_paths.get(old.path) or "", old.name)
    if old.kind not in CALLABLES or not all(hit.is_remark for hit in hits):
        return []
    return [hit for hit in hits if _is_written_as_code(hit) or (old.name.istitle() and _is_in_a_sentence(hit))]


def _is_use(comparison: Comparison, old: Def, hit: Hit) -> bool:
    source = _source(comparison, hit)
    if source and source.language.family != old.source.language.family:
        return False
    if hit.is_remark and old.holder:
        return hit.path == old.path or _speaks_of(old.holder, hit)
    if hit.is_remark:
        qualifier = re.search(r"(\w+)\.$", hit.before)
        if not qualifier and old.kind is Kind.VARIABLE and old.name.islower():
            return hit.path == old.path  # Any script may have a variable of that name.
        return not qualifier or qualifier[1] in re.findall(r"\w+", old.path)
    if source:
        sites = [site for site in source.sites.get(hit.name, ()) if site.line == hit.line]
        if not old.holder or not (hit.before.endswith(".") or _RECEIVER.search(hit.before)):
            return _is_reflected(hit)
        is_outside = any(comparison.new.usage(source, site).resolution.status is Status.EXTERNAL for site in sites)
        return bool(sites or _is_reflected(hit)) and not is_outside and _speaks_of(old.holder, hit)
    if is_rendered(hit):
        return not old.holder or hit.before.endswith(".")
    if re.search(STYLES, hit.path) or not old.source.traits.checks.proves_breaks:
        return False
    if old.holder:
        return hit.before.endswith(".") and _speaks_of(old.holder, hit)
    return _is_reflected(hit) or (not re.search(CONFIGS, hit.path) and _is_called_or_member(hit))


def _is_known(comparison: Comparison, hit: Hit) -> bool:
    """Return whether the resolver knows a name to be something that exists."""
    source = _source(comparison, hit)
    sites = [site for site in source.sites.get(hit.name, ()) if site.line == hit.line] if source else []
    statuses = {comparison.new.usage(source, site).resolution.status for site in sites if source}
    return not statuses.isdisjoint({Status.FOUND, Status.EXTERNAL})


def _speaks_of(holder: Def, hit: Hit) -> bool:
    """Return whether anything ties a member's name to its type, since libraries have members of the same name."""
    if _is_on(holder, hit):
        return True
    return not is_common(holder.name) and bool(re.search(rf"\b{re.escape(holder.name)}\b", "\n".join(hit.lines)))


def _is_on(holder: Def, hit: Hit) -> bool:
    """Return whether the receiver is named after a type, as `execution` is after `TestExecution`."""
    receiver = _RECEIVER.search(hit.before)
    return bool(receiver and words_of(receiver[1] or receiver[2])[-1:] == words_of(holder.name)[-1:])


def _is_in_a_sentence(hit: Hit) -> bool:
    return bool(re.search(r"[a-z] $", hit.before) and re.match(r" [a-z]", hit.after))


def _named(source: Source, name: str) -> list[Def]:
    return source.symbols.get(name, []) if place_of(source.path) is not Place.TEST else []


def _source(comparison: Comparison, hit: Hit) -> Source | None:
    """Return the source that holds a hit. A template counts as text, since most of its values have no known type."""
    source = comparison.head.source(hit.path) if hit.path in comparison.head.files.sources else None
    return None if source and source.language.is_template else source
