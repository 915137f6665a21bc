"""A review from start to end. This is the only place where the stages meet.

An empty diff should cost next to nothing, and most reviews need only some stages, so each is imported on first need.
"""

from __future__ import annotations

import gc
from collections.abc import Iterable, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from reviewbot.config import Settings
from reviewbot.errors import ReviewbotError
from reviewbot.git.diff import changed_files
from reviewbot.git.repo import Repository
from reviewbot.git.snapshot import Snapshot
from reviewbot.reviewing.model import Gap, ReachingTest, Review
from reviewbot.upgrades.manifests import changed_manifests

if TYPE_CHECKING:
    from reviewbot.dependents.dependent import Dependent
    from reviewbot.index import Index, Progress
    from reviewbot.resolve.graph.graph import Graph
    from reviewbot.resolve.scip.overlay import ScipOverlay
    from reviewbot.resolve.source import Def
    from reviewbot.reviewing.diff.comparison import Comparison
    from reviewbot.reviewing.graphs import Graphs
    from reviewbot.reviewing.merge.collisions import OpenPull
    from reviewbot.reviewing.rank.embeddings import Embedder, VectorCache

_MOST_FILES_KEPT = 2000


def review(
    repo: Repository,
    base: str | None,
    head: str | None,
    settings: Settings,
    *,
    merge_base: str | None = None,
    progress: Progress | None = None,
    vectors: VectorCache | None = None,
    address: str | None = None,
    dependents: Iterable[Dependent | Gap] | None = None,
    open_pulls: Iterable[OpenPull | Gap] | None = None,
) -> Review:
    """Review what `head`, or else the working tree, adds since its merge base with `base`.

    Give `merge_base` where the history is too shallow to find it, and `vectors` to keep embeddings somewhere other
    than in the repository's cache. `address`, the repository's on the web, finds its ingested documents from a clone
    that has no remote. `dependents` and `open_pulls` are read only if the change may concern them.
    """
    with _Stages(repo, _sides(repo, base, head, merge_base), settings, progress) as stages:
        if stages.changed:
            stages.analyse(settings.hops)
            stages.find_leftovers()
            stages.find_fixes()
            stages.rank(vectors)
            stages.merge_with_tip()
            stages.find_tests(exhaustive=False)
            stages.find_mentions(address)
            stages.ask_claude()
            stages.check_upgrades()
            # These come after the fixes and Claude, which must never be given another's code.
            stages.check_dependents(dependents)
            stages.check_open_pulls(open_pulls)
            stages.select()
    return stages.result


def tests(
    repo: Repository, base: str | None, head: str | None, settings: Settings, *, progress: Progress | None = None
) -> Review:
    """Return only the changes and the tests that reach them, however far away those are."""
    with _Stages(repo, _sides(repo, base, head, None), settings, progress) as stages:
        if stages.changed:
            stages.analyse(hops=1)
            stages.find_leftovers()
            stages.find_tests(exhaustive=True)
    return stages.result


def callers(repo: Repository, base: Snapshot, head: Snapshot, settings: Settings) -> Review:
    """Return only the changes and their ranked findings, for a head that no commit need hold."""
    with _Stages(repo, _Sides(base, head, base.commit), settings, None) as stages:
        if stages.changed:
            stages.analyse(settings.hops)
            stages.rank(None)
            stages.select()
    return stages.result


class _Sides(NamedTuple):
    fork: Snapshot
    head: Snapshot
    tip: str | None
    """The commit at which the base branch now stands."""


def _sides(repo: Repository, base: str | None, head: str | None, merge_base: str | None) -> _Sides:
    base = base or repo.base_for(head)
    tip = repo.resolve(base)
    return _Sides(repo.snapshot(merge_base or repo.merge_base(base, head, tip)), repo.snapshot(head), tip)


def _moved_submodules(base: Snapshot, head: Snapshot) -> list[Gap]:
    moved = sorted(path for path, commit in base.submodules.items() if head.submodules.get(path) != commit)
    reason = "the submodule moved or was removed, and its files are not read"
    return [Gap(path, reason, routine=True, cause="submodule") for path in moved]


class _Stages:
    """Each stage adds its part to the result."""

    def __init__(self, repo: Repository, sides: _Sides, settings: Settings, progress: Progress | None) -> None:
        self._repo, self._settings, self._progress = repo, settings, progress
        self._base, self._head, self._tip = sides
        self.changed = changed_files(self._base, self._head)
        self.result = Review(base=self._base.commit or "", head=self._head.commit)
        self.result.gaps = _moved_submodules(self._base, self._head)
        self._definitions: dict[str, list[Def]] = {}
        self._comparison: Comparison | None = None

    def __enter__(self) -> _Stages:
        return self

    def __exit__(self, *exception: object) -> None:
        if self.changed:
            self._index.close()
            self.result.notices += self._index.notices

    def analyse(self, hops: int) -> None:
        self._index.expect(change.path for change in self.changed)
        from reviewbot.reviewing.analysis import analyse
        from reviewbot.reviewing.gaps.links import link_gaps

        settings = replace(self._settings, hops=hops)
        analysis = analyse(self._graphs.base, self._graphs.head, self.changed, settings)
        result = self.result
        result.changes, result.findings = analysis.changes, analysis.findings
        linked = list(link_gaps(analysis.comparison, self._head)) if analysis.comparison else []
        result.gaps, result.markers = analysis.gaps + linked + result.gaps, analysis.markers
        self._definitions, self._comparison = analysis.changed_definitions, analysis.comparison
        self._analysis = analysis
        for finding in result.findings:
            finding.commit = result.head

    def find_leftovers(self) -> None:
        if not self._comparison:
            return
        from reviewbot.reviewing.leftovers.search import Search
        from reviewbot.reviewing.leftovers.stage import add_leftovers

        search = Search(self._graphs.files_of(self._base), self._graphs.files_of(self._head), self.changed)
        add_leftovers(self.result, search, self._comparison, self._settings)

    def find_fixes(self) -> None:
        if not self._analysis.broken:
            return
        from reviewbot.reviewing.fixes.offering import offer_fixes

        try:
            self.result.fixes = offer_fixes(self._analysis, self._with_files)
        except ReviewbotError:
            raise
        except Exception as error:
            self._graphs.base.resolver.memo.abandon()
            self._graphs.head.resolver.memo.abandon()
            self.result.notices.append(f"No fix is offered, because of a bug in reviewbot ({error!r:.200}).")

    def rank(self, vectors: VectorCache | None) -> None:
        result = self.result
        if not result.findings:
            return
        from reviewbot.reviewing.rank.model_files import ModelError
        from reviewbot.reviewing.rank.score import rank
        from reviewbot.reviewing.rank.texts import RankingTexts

        documents = RankingTexts(self._graphs.base.files, self._graphs.head.files, self.changed)
        embedder = partial(self._embedder, vectors)
        try:
            result.findings = rank(result, documents, embedder if self._settings.embeddings else None)
        except ModelError as error:
            result.notices.append(f"Callers are ranked by BM25 alone. {error.cause} {error.remedy}")
            result.findings = rank(result, documents)

    def merge_with_tip(self) -> None:
        if self._tip == self._base.commit:
            return
        from reviewbot.reviewing.merge.findings import after_merge
        from reviewbot.reviewing.merge.snapshot import Side

        head, tip = Side(self._head, self.changed), self._repo.snapshot(self._tip)
        found = after_merge(self._repo, self._base, head, tip, self._graphs, self._settings)
        self.result.findings = found.added_to(self.result.findings)
        self.result.gaps += found.gaps

    def find_tests(self, *, exhaustive: bool) -> None:
        from reviewbot.reviewing.tests_reached.runners import commands
        from reviewbot.reviewing.tests_reached.walk import reach, review_budget

        result, graph = self.result, self._graphs.head
        # What is gone has no definition to start from, but the callers that it leaves behind do.
        seeds = {change.symbol: list(self._definitions.get(change.symbol, ())) for change in result.changes}
        gone = {change.symbol for change in result.changes if change.old_symbol or "removed" in change.kinds}
        for finding in result.findings:
            is_sure = finding.verdict != "ambiguous" or finding.likely_breaks
            if is_sure and (finding.rule or finding.changed in gone) and finding.commit == result.head:
                seeds.setdefault(finding.changed, []).extend(graph.definitions(finding.caller))
        found = reach(graph, seeds, None if exhaustive else review_budget(graph))
        pairs = (ReachingTest(test.id, changed) for test, symbols in found.tests.items() for changed in symbols)
        result.tests = list(dict.fromkeys(pairs))
        result.test_commands = commands(found.tests, graph.files)
        result.tests_complete = found.complete

    def find_mentions(self, address: str | None) -> None:
        result = self.result
        if not result.changes:
            return
        from reviewbot.documents.library import Library
        from reviewbot.documents.mentions import find_mentions, with_leftovers

        library = Library(self._index, self._graphs.head, self._head, address)
        found = find_mentions(library, self._graphs.base, result.changes, self.changed)
        result.mentions = with_leftovers(library, found, result.mentions)
        known = {gap.path for gap in result.gaps}
        result.gaps += [Gap(path, reason) for path, reason in library.problems.items() if path not in known]

    def ask_claude(self) -> None:
        if self._settings.llm:
            from reviewbot.reviewing.claude.opinions import add_opinions

            base, head = self._graphs.base.files, self._graphs.head.files
            add_opinions(self.result, base, head, self._settings, self._index.store)

    def check_upgrades(self) -> None:
        if self._settings.upgrades and (manifests := changed_manifests(self._base, self._head, self.changed)):
            from reviewbot.upgrades.stage import add_upgrades

            if len(self._index.parses.facts) > _MOST_FILES_KEPT:
                self._release_graphs()
            add_upgrades(
                self.result, manifests, self._index, self._base, self._head, self._graphs.head, len(self.changed)
            )

    def check_dependents(self, dependents: Iterable[Dependent | Gap] | None) -> None:
        if dependents is not None:
            from reviewbot.dependents.stage import DependentsCheck

            DependentsCheck(self.result, self._graphs, self.changed, self._settings).add(dependents)

    def check_open_pulls(self, pulls: Iterable[OpenPull | Gap] | None) -> None:
        if pulls is None or not (self._tip and self.result.head):
            return
        base, head = self._graphs.base.files.sources, self._graphs.head.files.sources
        if any(old in base or new in head for old, new in self.changed):
            from reviewbot.reviewing.merge.collisions import Branch, add_collisions

            add_collisions(self.result, self._index, self._tip, Branch(self.result.base, self.result.head), pulls)

    def select(self) -> None:
        from reviewbot.reviewing.selection import mark_inline

        mark_inline(self.result, self._settings)

    def _release_graphs(self) -> None:
        """Free what the analysis read, so that a later stage can use its memory. New graphs are made on need."""
        self._graphs.files_of(self._head).release()
        self._definitions, self._comparison = {}, None
        del self._analysis, self._graphs
        gc.collect()

    def _with_files(self, texts: Mapping[str, bytes]) -> Graph:
        """Return the graph of the head with other texts in some of its files."""
        head = self._head
        blobs = {**head.blobs, **{path: head.objects.add(text) for path, text in texts.items()}}
        return self._graphs.compared_with(
            self._base, Snapshot(head.objects, None, blobs, head.submodules), self.changed
        )

    def _embedder(self, vectors: VectorCache | None) -> Embedder:
        from reviewbot.reviewing.rank.model_files import get_model

        model = get_model(self._settings.embedding_model)  # It names a missing extra, where the import would crash.
        from reviewbot.reviewing.rank.embeddings import Embedder

        return Embedder(model, vectors or self._index.store)

    @cached_property
    def _graphs(self) -> Graphs:
        from reviewbot.reviewing.graphs import Graphs

        return Graphs(self._index, self._base, self._head, self.changed, self._scip)

    @cached_property
    def _index(self) -> Index:
        from reviewbot.index import Index

        return Index(self._repo, self._settings, self._progress)

    @cached_property
    def _scip(self) -> ScipOverlay | None:
        if not self._settings.scip:
            return None
        from reviewbot.resolve.scip.overlay import ScipOverlay

        overlay = ScipOverlay(Path(self._settings.scip), self._index.files(self._head))
        self.result.notices += overlay.notices
        return overlay
