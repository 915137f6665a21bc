"""Pairs the head's sites with the base's, and resolves a new site against the base."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from functools import cache, cached_property

from reviewbot.facts import Site
from reviewbot.languages.bodies import Part, Span
from reviewbot.languages.fingerprints import Extent, Fingerprint
from reviewbot.languages.language import Files, Language
from reviewbot.languages.packed import Facts
from reviewbot.resolve.graph.graph import Graph
from reviewbot.resolve.resolution import Usage
from reviewbot.resolve.semantics import Semantics
from reviewbot.resolve.source import Def, Source
from reviewbot.reviewing.diff.pairing import Pairing
from reviewbot.reviewing.spelling import spell

Place = tuple[Source, Site]


class SitePairs:
    """An unchanged file has the same sites in both snapshots. In an edited one they are paired by owner and text."""

    def __init__(self, pairing: Pairing) -> None:
        self._pairing = pairing
        self._partners: dict[tuple[Source, int], Place] = {}
        self._paired: set[Def] = set()
        self._demands = cache(_demands_by_symbol)
        self.spelling = cache(self._find_spelling)
        """Gives the sites of the changed files, or only of their new lines, that spell a name."""
        self._replays: dict[str, Graph] = {}

    def earlier(self, source: Source, site: Site) -> Usage | None:
        """Return what a site of the head used in the base, unless it is new."""
        base = self._pairing.base.graph
        if source.path not in self._pairing.old_paths:
            same = base.source(source.path)
            return base.usage(same, site) if same else None
        self._pair(source.definitions[site.owner].symbol)
        partner = self._partners.get((source, id(site)))
        return base.usage(*partner) if partner else None

    def later(self, source: Source, site: Site) -> Place | None:
        """Return where a site of the base is in the head, unless it is gone."""
        pairing = self._pairing
        if source.path not in pairing.new_paths:
            same = pairing.head.graph.source(source.path)
            return (same, site) if same else None
        if owner := pairing.in_head(source.definitions[site.owner].symbol):
            self._pair(owner)
        return self._partners.get((source, id(site)))

    def _find_spelling(self, name: str, *, only_new: bool) -> list[Place]:
        pairing = self._pairing
        holders = pairing.compared_paths.intersection(pairing.head.files.containing(name.lstrip("#")))
        return [
            (source, site)
            for source in pairing.head.resolver.sources(holders)
            for site in source.sites.get(name, ())
            if not only_new or site.line in pairing.lines(source.path).added
        ]

    def replay(self, source: Source, site: Site) -> tuple[Semantics, Usage]:
        """Return what a new site would use if its file were the only one that the change touched."""
        if source.path not in self._replays:
            files = _WithOneFile(self._pairing.base.files, self._pairing.head.files, source.path)
            base, head = self._pairing.base.resolver, self._pairing.head.resolver
            self._replays[source.path] = Graph(files, most_holders=head.most_holders)
            self._replays[source.path].resolver.reach.borrow(base.reach, head.reach)
        graph = self._replays[source.path]
        return Semantics(graph), graph.usage(graph.source(source.path) or source, site)

    def _pair(self, owner: Def) -> None:
        """Pair the sites of one of the head's symbols: first those written alike, then those with the same callee."""
        if owner in self._paired or not (earlier := self._pairing.in_base(owner)):
            return
        self._paired.add(owner)
        source, origin = owner.source, earlier.source
        old, new = self._sites_of(earlier), self._sites_of(owner)
        if len(old) == len(new) and self._pairing.has_same_code(earlier, owner):
            for partner, site in zip(old, new, strict=True):
                self._join((origin, partner), (source, site))
            return
        for text in (_whole_text, _callee_text):
            waiting: defaultdict[Hashable, list[Site]] = defaultdict(list)
            for site in reversed(old if new else []):
                if (origin, id(site)) not in self._partners:
                    waiting[site.role, text(origin, site)].append(site)
            for site in new:
                if matches := waiting.get((site.role, text(source, site))):
                    self._join((origin, matches.pop()), (source, site))
            new = [site for site in new if (source, id(site)) not in self._partners]

    def _sites_of(self, symbol: Def) -> list[Site]:
        return [*symbol.source.sites_by_symbol.get(symbol, ()), *self._demands(symbol.source).get(symbol, ())]

    def _join(self, before: Place, after: Place) -> None:
        self._partners[after[0], id(after[1])] = before
        self._partners[before[0], id(before[1])] = after


def _demands_by_symbol(source: Source) -> dict[Def, list[Site]]:
    found = defaultdict(list)
    for site in source.facts.demands:
        found[source.definitions[site.owner].symbol].append(site)
    return found


def _whole_text(source: Source, site: Site) -> str:
    return spell(source, site.expression)


def _callee_text(source: Source, site: Site) -> str:
    return spell(source, source.subject(site))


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

    def leads_outside(self, importer: str, names: Sequence[str]) -> bool:
        return self._rest.leads_outside(importer, names)

    def may_supply(self, names: Sequence[str]) -> bool:
        return self._rest.may_supply(names)

    def unread_containing(self, word: str, family: str) -> Mapping[str, str]:
        return self._rest.unread_containing(word, family)

    def _holder(self, path: str) -> Files:
        return self._donor if path == self._path else self._rest

    def _with_own_path(self, paths: Collection[str]) -> Collection[str]:
        return dict.fromkeys([*paths, self._path]).keys()
