"""Pairs the head's sites with the base's, and resolves a new site against the base."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from functools import cached_property

from reviewbot.facts import Site
from reviewbot.languages.bodies import Part, Span
from reviewbot.languages.fingerprints import Extent, Fingerprint
from reviewbot.languages.language import Files, Language
from reviewbot.languages.packed import Facts
from reviewbot.resolve.graph.graph import Graph
from reviewbot.resolve.resolution import Usage
from reviewbot.resolve.semantics import Semantics
from reviewbot.resolve.source import Source
from reviewbot.reviewing.diff.pairing import Pairing
from reviewbot.reviewing.spelling import spell

Place = tuple[Source, Site]


class SitePairs:
    """An unchanged file has the same sites in both snapshots. In an edited one they are paired by owner and text."""

    def __init__(self, pairing: Pairing) -> None:
        self._pairing = pairing
        self._partners: dict[tuple[Source, int], Place] = {}
        self._paired: set[Source] = set()
        self._replays: dict[str, Graph] = {}

    def earlier(self, source: Source, site: Site) -> Usage | None:
        """Return what a site of the head used in the base, unless it is new."""
        base = self._pairing.base.graph
        if source.path not in self._pairing.old_paths:
            same = base.source(source.path)
            return base.usage(same, site) if same else None
        self._pair(source)
        partner = self._partners.get((source, id(site)))
        return base.usage(*partner) if partner else None

    def later(self, source: Source, site: Site) -> Place | None:
        """Return where a site of the base is in the head, unless it is gone."""
        pairing = self._pairing
        if source.path not in pairing.new_paths:
            same = pairing.head.graph.source(source.path)
            return (same, site) if same else None
        if owner := pairing.in_head(source.definitions[site.owner].symbol):
            self._pair(owner.source)
        return self._partners.get((source, id(site)))

    def replay(self, source: Source, site: Site) -> tuple[Semantics, Usage]:
        """Return what a new site would use if its file were the only one that the change touched."""
        if source.path not in self._replays:
            files = _WithOneFile(self._pairing.base.files, self._pairing.head.files, source.path)
            self._replays[source.path] = Graph(files)
        graph = self._replays[source.path]
        return Semantics(graph), graph.usage(graph.source(source.path) or source, site)

    def _pair(self, source: Source) -> None:
        if source in self._paired:
            return
        self._paired.add(source)
        in_base = self._pairing.in_base
        owners = {
            before for definition in source.definitions if definition.is_symbol and (before := in_base(definition))
        }
        origins = sorted({owner.source for owner in owners}, key=lambda origin: origin.path)
        old = [place for origin in origins for place in _places(origin) if _owner(place) in owners]
        new = _places(source)
        for text in (_whole_text, _callee_text):
            waiting: defaultdict[Hashable, list[Place]] = defaultdict(list)
            for place in reversed(old):
                if (place[0], id(place[1])) not in self._partners:
                    waiting[_owner(place), place[1].role, text(place)].append(place)
            new = [place for place in new if not self._take(place, waiting, text)]

    def _take(self, place: Place, waiting: Mapping[Hashable, list[Place]], text: Callable[[Place], str]) -> bool:
        source, site = place
        owner = self._pairing.in_base(source.definitions[site.owner].symbol)
        if matches := waiting.get((owner, site.role, text(place))):
            old_source, old_site = self._partners[source, id(site)] = matches.pop()
            self._partners[old_source, id(old_site)] = place
            return True
        return False


def _places(source: Source) -> list[Place]:
    return [(source, site) for site in (*source.facts.sites, *source.facts.demands)]


def _owner(place: Place) -> Hashable:
    return place[0].definitions[place[1].owner].symbol


def _whole_text(place: Place) -> str:
    return spell(place[0], place[1].expression)


def _callee_text(place: Place) -> str:
    return spell(place[0], place[0].subject(place[1]))


class _WithOneFile:
    """Implements `Files`: one snapshot, with one file taken from another."""

    def __init__(self, rest: Files, donor: Files, path: str) -> None:
        self._rest, self._donor, self._path = rest, donor, path

    @cached_property
    def paths(self) -> Collection[str]:
        return self._with_own_path(self._rest.paths)

    @cached_property
    def sources(self) -> Collection[str]:
        return self._with_own_path(self._rest.sources)

    @property
    def problems(self) -> Mapping[str, str]:
        return self._rest.problems

    def read(self, path: str) -> str | None:
        return self._holder(path).read(path)

    def lines(self, path: str) -> Sequence[str]:
        return self._holder(path).lines(path)

    def language(self, path: str) -> Language | None:
        return self._rest.language(path)

    def facts(self, path: str) -> Facts | None:
        return self._holder(path).facts(path)

    def fingerprints(self, wanted: Mapping[str, list[Extent]]) -> Mapping[str, Sequence[Fingerprint]]:
        return {path: self._holder(path).fingerprints({path: wanted[path]}).get(path, ()) for path in wanted}

    def bodies(self, wanted: Mapping[str, list[Span]]) -> Mapping[str, Sequence[Part]]:
        return {path: self._holder(path).bodies({path: wanted[path]}).get(path, ()) for path in wanted}

    def is_generated(self, path: str) -> bool:
        return self._holder(path).is_generated(path)

    def why_unread(self, path: str) -> str | None:
        return self._holder(path).why_unread(path)

    def prefetch(self, paths: Iterable[str]) -> None:
        self._rest.prefetch(paths)

    def containing(self, word: str) -> Collection[str]:
        return self._with_own_path(self._rest.containing(word))

    def may_supply(self, names: Sequence[str]) -> bool:
        return self._rest.may_supply(names)

    def unread_containing(self, word: str, family: str) -> Mapping[str, str]:
        return self._rest.unread_containing(word, family)

    def _holder(self, path: str) -> Files:
        return self._donor if path == self._path else self._rest

    def _with_own_path(self, paths: Collection[str]) -> Collection[str]:
        return dict.fromkeys([*paths, self._path]).keys()
