"""Walks inward from changed symbols until it arrives at tests.

A test left out costs more than one run in vain, so the walk is generous: it follows guessed edges among a few
namesakes, and takes a method that only a framework calls to be reached by whoever uses its type.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from reviewbot.facts import NONE, Flag, Kind, Member, Name, Role, Super
from reviewbot.resolve.graph.graph import Graph, Usage
from reviewbot.resolve.resolution import Status
from reviewbot.resolve.resolver import ReadingLimitError
from reviewbot.resolve.source import CALLABLES, TYPES, Def
from reviewbot.reviewing.diff.edits import FUNCTIONS
from reviewbot.reviewing.search.dispatch import dispatching

_LEAST_CONFIDENCE = 0.2
_MOST_CHANGES_FOR_A_TEST = 5


class Budget(NamedTuple):
    files: int
    """Beyond those that the graph has already read."""
    sites: int


def review_budget(graph: Graph) -> Budget:
    """A small repository can be walked to its end. A large one cannot, so only its nearest tests are looked for."""
    return Budget(files=30 if len(graph.files.sources) <= 1000 else 10, sites=5000)


class Reach(NamedTuple):
    tests: dict[Def, list[str]]
    """Each test, nearest first, with the changed symbols that it reaches."""
    complete: bool
    """False if the budget ended the walk."""


def reach(graph: Graph, seeds: Mapping[str, Iterable[Def]], budget: Budget | None) -> Reach:
    """`seeds` holds the definitions to start from, by changed symbol."""
    starts = {changed: list(definitions) for changed, definitions in seeds.items()}
    walk = _Walk(graph, budget)
    level = [definition for definitions in starts.values() for definition in definitions]
    while level:
        level = walk.follow(level)
    tests: dict[Def, list[str]] = {one: [] for one in walk.inward if one.is_test}
    for changed, definitions in starts.items():
        for test in walk.closure(definitions) & tests.keys():
            if len(tests[test]) < _MOST_CHANGES_FOR_A_TEST:
                tests[test].append(changed)
    return Reach(tests, walk.complete)


class _Walk:
    def __init__(self, graph: Graph, budget: Budget | None) -> None:
        self._graph = graph
        self._read = set(graph.resolver.paths_read)
        self._most_files = budget.files + len(self._read) if budget else math.inf
        self._sites_left = budget.sites if budget else math.inf
        self.inward: dict[Def, list[Def]] = {}
        self.complete = True

    def follow(self, level: list[Def]) -> list[Def]:
        """Find what leads to each of these, the cheapest first, and give the next level."""
        fresh = [one for one in dict.fromkeys(level) if one not in self.inward]
        self.inward.update({one: [] for one in fresh})
        if self._sites_left <= 0:
            self.complete &= all(one.is_test for one in fresh)
            return []
        holders = {one: self._holders(one) for one in fresh if not one.is_test}
        affordable = [one for one in sorted(holders, key=lambda one: len(holders[one])) if self._pay(holders[one])]
        self._graph.files.prefetch(sorted({path for one in affordable for path in holders[one]}))
        for one in affordable:
            if self._sites_left <= 0:
                self.complete = False
                break
            try:
                with self._graph.resolver.reading_at_most(self._most_files):
                    self.inward[one] = list(dict.fromkeys(self._leading_to(one)))
            except ReadingLimitError:
                self.complete = False
        return [caller for one in fresh for caller in self.inward[one]]

    def closure(self, starts: list[Def]) -> set[Def]:
        seen, pending = set(starts), list(starts)
        while pending:
            fresh = [one for one in self.inward[pending.pop()] if one not in seen]
            seen.update(fresh)
            pending += fresh
        return seen

    def _holders(self, definition: Def) -> set[str]:
        if definition.kind is Kind.MODULE or _enclosing_function(definition):
            return set()
        named = definition.holder if definition.kind is Kind.CONSTRUCTOR and definition.holder else definition
        return set(self._graph.files.containing(named.name))

    def _pay(self, paths: set[str]) -> bool:
        if len(self._read) + len(paths - self._read) > self._most_files:
            self.complete = False
            return False
        self._read |= paths
        return True

    def _leading_to(self, definition: Def) -> Iterator[Def]:
        if definition.kind is Kind.MODULE:
            yield from _tests_within(definition)
            return
        if enclosing := _enclosing_function(definition):
            yield enclosing
            return
        graph, holder = self._graph, definition.holder
        own_type = graph.resolver.hierarchy.type_of(holder) if holder and holder.name else None
        if definition.kind is Kind.CONSTRUCTOR and own_type:
            yield own_type
            return
        # A subtype names its base, so its own constructions are found when the walk arrives at it.
        places = graph.resolver.search.spelled(definition)
        self._sites_left -= len(places)
        usages = graph.users_among(places, definition)
        usages += [usage for usage, _ in dispatching(graph, definition)]
        running = [usage for usage in usages if _runs(usage, definition)]
        yield from (usage.caller for usage in running)
        if definition.kind in TYPES:
            yield from _tests_within(definition)
        elif definition.kind in FUNCTIONS and (
            not any(usage.resolution.confidence > 0.5 for usage in running) or _overrides_outside(graph, definition)
        ):
            if own_type and not own_type.source.in_prelude:
                yield own_type
            elif (parent := definition.parent) and not running:
                yield from _tests_within(parent.symbol) if parent.symbol.index == 0 else [parent.symbol]


def _runs(usage: Usage, definition: Def) -> bool:
    """A type that is only named in an annotation runs nothing, though one that is handed to something may."""
    role = usage.site.role
    if role is Role.IMPORT or (usage.resolution.confidence < _LEAST_CONFIDENCE and not usage.caller.is_test):
        return False
    if role is Role.WRITE:
        return definition.kind is Kind.PROPERTY
    if role is Role.REFERENCE and definition.kind in TYPES:
        return usage.caller.kind not in CALLABLES or _is_in_body(usage)
    return True


def _overrides_outside(graph: Graph, method: Def) -> bool:
    """The library that declares it may call it, whoever else does."""
    source = method.source
    if method.has(Flag.OVERRIDE):
        return all(one.source.in_prelude for one in graph.resolver.overrides.overridden(method))
    return any(
        type(member := source.expressions[source.subject(site)]) is Member
        and type(source.expressions[member.owner]) is Super
        and graph.usage(source, site).resolution.status is not Status.FOUND
        for site in method.sites_spelling(method.name)
    )


def _is_in_body(usage: Usage) -> bool:
    """An annotation that is evaluated late stands, for look-ups, after the end of the file."""
    expressions, data = usage.source.expressions, usage.caller.data
    root = expressions[usage.site.expression]
    while type(root) is Member and root.owner != NONE:
        root = expressions[root.owner]
    return type(root) is not Name or data.body_start <= root.position <= data.end


def _enclosing_function(definition: Def) -> Def | None:
    return next((outer for outer in list(definition.outward())[1:] if outer.kind in CALLABLES and outer.name), None)


def _tests_within(holder: Def) -> list[Def]:
    return [one for one in holder.source.definitions if one.is_test and holder in one.outward()]
