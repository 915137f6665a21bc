"""A file's facts at a path in one snapshot, with the tables that look-ups need."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from reviewbot.facts import (
    NONE,
    NOT_SYMBOLS,
    Binding,
    Definition,
    Flag,
    Kind,
    Member,
    ModuleRef,
    Mount,
    Provided,
    Site,
    Super,
    Tuple,
    Wildcard,
)
from reviewbot.languages.language import PRELUDE, Language, ModuleMap
from reviewbot.languages.packed import Facts
from reviewbot.languages.records import Indexed, Records, lazy_records
from reviewbot.languages.spelling import Speller
from reviewbot.resolve.memo import Table

if TYPE_CHECKING:
    from reviewbot.resolve.values import Value

CALLABLES = frozenset({Kind.FUNCTION, Kind.METHOD, Kind.CONSTRUCTOR, Kind.MACRO})
TYPES = frozenset({Kind.CLASS, Kind.INTERFACE, Kind.ENUM})
MEMBER_HOLDERS = TYPES | {Kind.EXTENSION, Kind.OBJECT, Kind.VARIANT}


class Source(Speller):
    def __init__(self, path: str, facts: Facts, language: Language, modules: ModuleMap) -> None:
        super().__init__(facts.expressions)
        self.path = path
        self.facts = facts
        self.language = language
        self.traits = language.other_traits.get(facts.dialect, language.traits)
        self.modules = modules
        self.in_prelude = path.startswith(PRELUDE)
        data = facts.definitions
        self.definitions = lazy_records(len(data), lambda index: [(index, Def(self, index, data[index]))])
        self.bindings = facts.bound
        self.wildcards: dict[int, list[Wildcard]] = {}
        """By scope, the latest first."""
        for wildcard in reversed(facts.wildcards):
            self.wildcards.setdefault(wildcard.scope, []).append(wildcard)
        self.values: Table[int, Value] = {}
        """The expressions evaluated so far."""

    def __repr__(self) -> str:
        return f"Source({self.path})"

    @cached_property
    def in_test(self) -> bool:
        return self.language.is_test_file(self.path)

    @cached_property
    def symbols(self) -> Mapping[str, list[Def]]:
        """Return the symbols by their unqualified name."""
        return Indexed(self.facts.symbols, self.definitions.__getitem__)

    @cached_property
    def extensions(self) -> list[Def]:
        return [self.definitions[index] for index in self.facts.extensions]

    @property
    def sites(self) -> Mapping[str, list[Site]]:
        """Return the sites by the name that they spell."""
        return self.facts.spelled

    @property
    def aliases(self) -> Mapping[str, list[tuple[Binding, int]]]:
        """Return the bindings that hold only a name, with the expression that spells it, by that name.

        A module's is "".
        """
        return self.facts.aliases

    @cached_property
    def imports(self) -> set[tuple[str, str]]:
        """Return the specifier of each import, with the name that it takes from there."""
        found = set()
        for site in self.facts.import_sites:
            expression, name = self.expressions[site.expression], ""
            while type(expression) is Member and expression.owner != NONE:
                name, expression = expression.name, self.expressions[expression.owner]
            if type(expression) is ModuleRef and expression.specifier:
                found.add((expression.specifier, name))
        return found

    @property
    def provided(self) -> list[Provided]:
        return self.facts.provided

    @property
    def mounts(self) -> list[Mount]:
        return self.facts.mounts

    @cached_property
    def sites_by_symbol(self) -> Mapping[Def, list[Site]]:
        """Return the sites by the symbol that they belong to, those in its lambdas included."""
        owners, indexes = self.facts.site_owners, defaultdict(list)
        symbols = {owner: self.definitions[owner].symbol for owner in set(owners)}
        for index, owner in enumerate(owners):
            indexes[symbols[owner]].append(index)
        return Indexed(indexes, self.facts.sites.__getitem__)

    @cached_property
    def scopes_within(self) -> Mapping[Def, list[int]]:
        """Return, for each definition, its own scopes and those inside it."""
        found, owners = defaultdict(list), {NONE: 0}
        for index, scope in enumerate(self.facts.scopes):
            owners[index] = owners.get(scope.parent, 0) if scope.definition == NONE else scope.definition
            for around in self.definitions[owners[index]].outward():
                found[around].append(index)
        return found

    def derived(self, names: Collection[str]) -> list[Def]:
        """Return the types with a base that spells one of these names, or that spells none and so may mean any."""
        wanted = {"", *names}
        return [self.definitions[index] for index, bases in self.facts.derived if not wanted.isdisjoint(bases)]


class Def:
    """A definition in one snapshot. There is one object for each, so identity is equality."""

    __slots__ = ("__weakref__", "_id", "_qualified_name", "data", "index", "is_symbol", "kind", "name", "source")

    def __init__(self, source: Source, index: int, data: Definition) -> None:
        self.source = source
        self.index = index
        self.data = data
        self.kind = data.kind
        self.name = data.name
        self.is_symbol = bool(data.name) and data.kind not in NOT_SYMBOLS
        self._id = self._qualified_name = ""

    def __repr__(self) -> str:
        return f"Def({self.id}:{self.data.line})"

    @property
    def path(self) -> str:
        return self.source.path

    @property
    def id(self) -> str:
        """Return the symbol's ID. Overloads, and a getter and its setter, share one."""
        if not self._id:
            self._id = f"{self.source.path}::{self.qualified_name}"
        return self._id

    @property
    def qualified_name(self) -> str:
        if not self._qualified_name and self.kind is Kind.KEY:
            spaces = (entry.key.space.name for entry in self.source.facts.provided if entry.definition == self.index)
            around = f"{self.parent.symbol.qualified_name}." if self.parent and self.parent.symbol.index else ""
            self._qualified_name = f"{around}{next(spaces, 'key').replace(' ', '-')}:{self.name}"
        if not self._qualified_name:
            outer = self.parent
            while outer and not outer.name:
                outer = outer.parent
            names = (outer.qualified_name, self.name) if outer and outer.index else (self.name,)
            self._qualified_name = ".".join(filter(None, names)) or self.source.definitions[0].name
        return self._qualified_name

    @property
    def parent(self) -> Def | None:
        return None if self.data.parent == NONE else self.source.definitions[self.data.parent]

    @property
    def holder(self) -> Def | None:
        """Return the type, extension or object of which this is a member."""
        parent = self.parent
        return parent if parent and parent.kind in MEMBER_HOLDERS else None

    @property
    def is_test(self) -> bool:
        return self.has(Flag.TEST) and (not self.source.traits.names.tests_by_name or self.source.in_test)

    @property
    def is_async(self) -> bool:
        """Return whether calling it gives a future."""
        return self.has(Flag.ASYNC) and not self.has(Flag.GENERATOR) and self.kind is not Kind.PROPERTY

    @property
    def siblings(self) -> list[Def]:
        """Return this and the overloads, accessors and variants that share its name and its parent."""
        return [other for other in self.source.symbols.get(self.name, [self]) if other.parent is self.parent]

    def implements(self, other: Def) -> bool:
        """Return whether this is the code behind an overload, which is only a signature."""
        return (
            other.has(Flag.OVERLOAD)
            and not self.has(Flag.OVERLOAD)
            and (other.source, other.data.parent, other.name) == (self.source, self.data.parent, self.name)
        )

    @property
    def implementations(self) -> list[Def]:
        """Return the code behind an overload, where its file has it, and otherwise itself."""
        siblings = self.siblings if self.has(Flag.OVERLOAD) else ()
        return [sibling for sibling in siblings if sibling.implements(self)] or [self]

    @property
    def symbol(self) -> Def:
        """Return the nearest symbol that is or holds this. Code outside any belongs to the module."""
        definition = self
        while not definition.is_symbol:
            definition = self.source.definitions[definition.data.parent]
        return definition

    @property
    def members(self) -> dict[str, list[Binding]]:
        """Return what its own scope binds."""
        return self.source.bindings[self.data.scope]

    @property
    def local_bindings(self) -> list[Binding]:
        """Return what its own scope binds, and those of the blocks and functions inside it."""
        scopes = self.source.scopes_within.get(self, ())
        return [binding for scope in scopes for named in self.source.bindings[scope].values() for binding in named]

    @property
    def sites(self) -> list[Site]:
        """Return the sites on its lines, whichever definition owns them."""
        facts = self.source.facts
        return self._on_its_lines(facts.sites, facts.site_lines)

    @property
    def demands(self) -> list[Site]:
        return self._on_its_lines(self.source.facts.demands, self.source.facts.demand_lines)

    def _on_its_lines(self, sites: Records[Site], lines: Sequence[int]) -> list[Site]:
        first, last = bisect_left(lines, self.data.start_line), bisect_right(lines, self.data.end_line)
        return [sites[index] for index in range(first, last)]

    def sites_spelling(self, name: str) -> list[Site]:
        """Return those of its `sites` that spell a name."""
        first, last = self.data.start_line, self.data.end_line
        return [site for site in self.source.sites.get(name, ()) if first <= site.line <= last]

    @property
    def super_sites(self) -> list[Site]:
        """Return the sites at which a method uses its base's version of itself."""
        expressions = self.source.expressions
        return [
            site
            for site in self.sites_spelling(self.name)
            if type(member := expressions[self.source.subject(site)]) is Member
            and type(expressions[member.owner]) is Super
        ]

    @property
    def result_count(self) -> int:
        """Return how many results a function declares, where several are a tuple."""
        declared = self.source.expressions[self.data.type] if self.data.type != NONE else None
        return len(declared.items) if type(declared) is Tuple else 1

    def has(self, flags: int) -> bool:
        return bool(self.data.flags & flags)

    def outward(self) -> Iterator[Def]:
        """Yield this definition, then each one around it."""
        definition: Def | None = self
        while definition:
            yield definition
            definition = definition.parent
