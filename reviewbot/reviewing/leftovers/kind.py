"""Finds the leftovers of the names that no parser calls a symbol. Each kind is a few patterns, in `kinds/`."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from reviewbot.resolve.resolution import Status
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.leftovers.gone import Gone, Leftover
from reviewbot.reviewing.leftovers.hits import Hit, Test
from reviewbot.reviewing.leftovers.search import Search
from reviewbot.reviewing.model import Anchor
from reviewbot.reviewing.places import SIDE_FOLDER, Place
from reviewbot.reviewing.rules.leftover_name import LeftoverName


class Kind(NamedTuple):
    """A sort of name. What gives it meaning is its definition, so for a variable that is set, that is the read."""

    noun: str
    shape: str
    """A pattern for the whole name."""
    clue: str
    """A quick pattern that every line with a definition matches, which spares the others a closer look."""
    defines: Test
    uses: Test
    summary: str
    """What follows the name in a headline: "is no longer read"."""
    verb: str
    """What a use still does: "sets"."""
    keeps: Test | None = None
    """Whether a line that is no use may still define the name. By default, any line of code may."""
    may_replace: Callable[[Search, Hit, Hit], bool] = lambda _search, _definition, _kept: True
    """Whether such a line can take this definition's place, given the rest of the repository."""
    is_generated: Callable[[Search, Hit], bool] = lambda _search, _definition: False
    """Whether code in this definition's file now makes the name without spelling it."""
    documents: Test = lambda _: False
    """Whether a document or a comment speaks of the definition."""
    belongs: Callable[[Hit, Hit], bool] = lambda _definition, _use: True
    """Whether a use is of this definition, and not of a namesake."""
    beside: tuple[str, ...] = ("",)
    """Words of which a file must hold one to be searched, for names that may be common."""
    home: str = ""
    """A pattern for the files that are searched whatever words they hold."""
    mark: str = ""
    """A pattern that directly precedes the name wherever it counts. With one, `beside` need only hold for a use."""
    respelled: Callable[[str], str] = str
    """Another spelling of the name."""
    prefix: str = ""


def removed_definitions(search: Search, kind: Kind) -> Iterator[Hit]:
    """Yield the definitions on the removed lines, without repeats."""
    seen = set()
    for change in search.edited_code:
        for hit in search.removed(change, kind.shape, kind.defines, kind.clue):
            if (hit.path, hit.text.strip(), hit.name) not in seen:
                seen.add((hit.path, hit.text.strip(), hit.name))
                yield hit


def leftovers(search: Search, comparison: Comparison, kind: Kind, definition: Hit) -> list[Leftover]:
    """Return the uses of a removed definition, unless anything in the head may still define its name."""
    name = definition.name
    nearby = (hit for hit in search.hits_in(definition.path, name) if _is_whole(hit, kind.shape))
    # One that is only commented out is meant to come back.
    nearby = (hit for hit in nearby if not hit.is_remark or search.is_added(hit))
    if any(_defines_again(search, kind, definition, hit) and not hit.follows(r"\w\.") for hit in nearby):
        return []  # Most names end here, and so cost no search.
    if kind.is_generated(search, definition):
        return []
    hits = _hits(search, kind, name)
    code = [hit for hit in hits if not hit.is_remark]
    uses = [hit for hit in code if hit.place is not Place.FOREIGN and kind.uses(hit)]
    others = [hit for hit in code if hit.place is Place.CODE and hit not in uses]
    if any(kind.may_replace(search, definition, hit) for hit in filter(kind.keeps, others)):
        return []
    defining = set()
    for hit in filter(kind.defines, code):
        if not (uses and _is_own_member(comparison, hit)):
            if hit.place is not Place.TEST:
                return []
            defining.add(hit.place)
    if uses and search.may_be_built(name):
        return []
    if any(map(search.is_added, uses)):
        return []  # The author writes the name anew, and so knows of a definition that cannot be seen.
    side = SIDE_FOLDER.search(definition.path)
    within = definition.path[: side.end()] if side else ""
    uses = [hit for hit in uses if hit.place not in defining and hit.path.startswith(within)]
    uses += [hit for hit in hits if hit.place is Place.PROSE and kind.documents(hit)]
    shown = kind.prefix + name
    gone = Gone(
        f"{definition.path}::{shown}", kind.noun, kind.summary, Anchor(definition.path, definition.line, "base")
    )
    return [Leftover(gone, hit, LeftoverName(kind.verb, shown)) for hit in uses if kind.belongs(definition, hit)]


def _defines_again(search: Search, kind: Kind, definition: Hit, hit: Hit) -> bool:
    """Return whether a name is defined, or is written anew just as its definition was, which a formatter may wrap."""
    if kind.defines(hit):
        return True
    old, new = (own.before.rpartition(" ")[2] for own in (definition, hit))
    return old == new and old.endswith(('="', "='")) and search.is_added(hit)


def _hits(search: Search, kind: Kind, name: str) -> list[Hit]:
    spellings = dict.fromkeys((name, kind.respelled(name)))
    hits = [hit for spelling in spellings for word in kind.beside for hit in search.hits(spelling, word, kind.mark)]
    if kind.mark and any(map(kind.uses, hits)):
        hits += [hit for spelling in spellings for hit in search.hits(spelling, mark=kind.mark)]
    hits += [hit for path in search.paths_like(kind.home) for hit in search.hits_in(path, name)]
    found = {(hit.path, hit.line, hit.start): hit for hit in hits}
    return [hit for hit in found.values() if _is_whole(hit, kind.shape) and hit.place is not Place.PATTERNS]


def _is_own_member(comparison: Comparison, hit: Hit) -> bool:
    """Return whether a name is the repository's own member, as in `env.PORT` where `env` is its class of settings."""
    head = comparison.head
    source = head.source(hit.path) if hit.follows(r"\w\.") and hit.path in head.files.sources else None
    sites = [site for site in source.sites.get(hit.name, ()) if site.line == hit.line] if source else []
    statuses = {comparison.new.usage(source, site).resolution.status for site in sites if source}
    return statuses == {Status.FOUND}


def _is_whole(hit: Hit, shape: str) -> bool:
    return any(match.span() == (hit.start, hit.end) for match in re.finditer(shape, hit.text))
