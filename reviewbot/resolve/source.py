"""A file's facts at a path in one snapshot, with the tables that look-ups need."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING

from reviewbot.facts import (
    NONE,
    Apply,
    Binder,
    Binding,
    Call,
    Definition,
    FileFacts,
    Flag,
    Kind,
    Member,
    ModuleRef,
    Name,
    Role,
    Site,
    Tuple,
    Wildcard,
)
from reviewbot.languages.language import PRELUDE, Language, ModuleMap
from reviewbot.resolve.memo import Table

if TYPE_CHECKING:
    from reviewbot.resolve.values import Value

CALLABLES = frozenset({Kind.FUNCTION, Kind.METHOD, Kind.CONSTRUCTOR, Kind.MACRO})
TYPES = frozenset({Kind.CLASS, Kind.INTERFACE, Kind.ENUM})
MEMBER_HOLDERS = TYPES | {Kind.EXTENSION, Kind.OBJECT, Kind.VARIANT}
_NOT_SYMBOLS = frozenset({Kind.EXTENSION, Kind.TYPE_PARAMETER, Kind.OBJECT})
_SPELLING = frozenset({Name, Member, Apply, ModuleRef})


class Source:
    def __init__(self, path: str, facts: FileFacts, language: Language, modules: ModuleMap) -> None:
        self.path = path
        self.facts = facts
        self.language = language
        self.rules = language.rules
        self.modules = modules
        self.expressions = facts.expressions
        self.in_prelude = path.startswith(PRELUDE)
        self.definitions = [Def(self, index, data) for index, data in enumerate(facts.definitions)]
        self.values: Table[int, Value] = {}
        """The expressions evaluated so far."""

    def __repr__(self) -> str:
        return f"Source({self.path})"

    @cached_property
    def bindings(self) -> dict[int, dict[str, list[Binding]]]:
        """By scope, then by name, in order of their start."""
        table: dict[int, dict[str, list[Binding]]] = {}
        for binding in sorted(self.facts.bindings, key=lambda binding: binding.start):
            table.setdefault(binding.scope, {}).setdefault(binding.name, []).append(binding)
        return table

    @cached_property
    def wildcards(self) -> dict[int, list[Wildcard]]:
        """By scope, the latest first."""
        table: dict[int, list[Wildcard]] = {}
        for wildcard in reversed(self.facts.wildcards):
            table.setdefault(wildcard.scope, []).append(wildcard)
        return table

    @cached_property
    def symbols(self) -> dict[str, list[Def]]:
        """By their own name."""
        table: dict[str, list[Def]] = {}
        for definition in self.definitions[1:]:
            if definition.is_symbol:
                table.setdefault(definition.name, []).append(definition)
        return table

    @cached_property
    def extensions(self) -> list[Def]:
        return [definition for definition in self.definitions if definition.kind is Kind.EXTENSION]

    @cached_property
    def sites(self) -> dict[str, list[Site]]:
        """By the name that they spell."""
        table: dict[str, list[Site]] = {}
        expressions, calling = self.expressions, Role.CALL
        for site in self.facts.sites:
            # This runs for every site of every file that a search touches, so the usual cases take no call.
            subject = expressions[site.expression]
            if type(subject) is Call and site.role is calling and subject.callee != NONE:
                subject = expressions[subject.callee]
            is_plain = type(subject) is Member or type(subject) is Name
            name = subject.name if is_plain else self.spelling(self.subject(site))  # type: ignore[union-attr]
            if name in table:
                table[name].append(site)
            else:
                table[name] = [site]
        return table

    @cached_property
    def aliases(self) -> dict[str, list[tuple[Binding, int]]]:
        """The bindings that hold only a name, with the expression that spells it, by that name. A module's is ""."""
        table: dict[str, list[tuple[Binding, int]]] = {}
        expressions, definitions = self.expressions, self.facts.definitions
        defining, alias = Binder.DEFINITION, Kind.ALIAS
        for binding in self.facts.bindings:
            index = binding.value
            if binding.binder is defining and definitions[binding.definition].kind is alias:
                index = definitions[binding.definition].type
            if index != NONE and type(expressions[index]) in _SPELLING:
                index = self.without_type_arguments(index)
                if (name := self.spelling(index)) or (index != NONE and type(expressions[index]) is ModuleRef):
                    table.setdefault(name, []).append((binding, index))
        return table

    @cached_property
    def derived(self) -> list[tuple[Def, set[str]]]:
        """The types that have bases, with the names that those spell. One that spells "" may mean any."""
        return [
            (one, {self.spelling(self.without_type_arguments(base.type)) for base in one.data.bases})
            for one in self.definitions
            if one.data.bases and one.kind is not Kind.OBJECT
        ]

    def subject(self, site: Site) -> int:
        """The expression that names what a site is about: a call's callee, less any type arguments."""
        index = site.expression
        if site.role is Role.CALL and type(call := self.expressions[index]) is Call:
            index = call.callee
        return self.without_type_arguments(index)

    def without_type_arguments(self, index: int) -> int:
        while index != NONE and type(applied := self.expressions[index]) is Apply:
            index = applied.generic
        return index

    def spelling(self, index: int) -> str:
        """The last name that an expression spells, or "" if it is no `Name` or `Member`."""
        expression = self.expressions[index] if index != NONE else None
        return expression.name if isinstance(expression, (Name, Member)) else ""


class Def:
    """A definition in one snapshot. There is one object for each, so identity is equality."""

    __slots__ = ("_id", "_qualified_name", "data", "index", "kind", "name", "source")

    def __init__(self, source: Source, index: int, data: Definition) -> None:
        self.source = source
        self.index = index
        self.data = data
        self.kind = data.kind
        self.name = data.name
        self._id = self._qualified_name = ""

    def __repr__(self) -> str:
        return f"Def({self.id}:{self.data.line})"

    @property
    def path(self) -> str:
        return self.source.path

    @property
    def id(self) -> str:
        """Overloads, and a getter and its setter, share one."""
        if not self._id:
            self._id = f"{self.source.path}::{self.qualified_name}"
        return self._id

    @property
    def qualified_name(self) -> str:
        if not self._qualified_name:
            names = [outer.name for outer in self.outward() if outer.name and outer.index]
            self._qualified_name = ".".join(reversed(names)) or self.source.definitions[0].name
        return self._qualified_name

    @property
    def parent(self) -> Def | None:
        return None if self.data.parent == NONE else self.source.definitions[self.data.parent]

    @property
    def holder(self) -> Def | None:
        """The type, extension or object of which this is a member."""
        parent = self.parent
        return parent if parent and parent.kind in MEMBER_HOLDERS else None

    @property
    def is_symbol(self) -> bool:
        return bool(self.name) and self.kind not in _NOT_SYMBOLS

    @property
    def is_test(self) -> bool:
        source = self.source
        return self.has(Flag.TEST) and (not source.rules.tests_by_name or source.language.is_test_file(source.path))

    def implements(self, other: Def) -> bool:
        """Whether this is the code behind an overload, which is only a signature."""
        return (
            other.has(Flag.OVERLOAD)
            and not self.has(Flag.OVERLOAD)
            and (other.source, other.data.parent, other.name) == (self.source, self.data.parent, self.name)
        )

    @property
    def symbol(self) -> Def:
        """The nearest symbol that is or holds this. Code outside any belongs to the module."""
        definition = self
        while not definition.is_symbol:
            definition = self.source.definitions[definition.data.parent]
        return definition

    @property
    def members(self) -> dict[str, list[Binding]]:
        """What its own scope binds."""
        return self.source.bindings.get(self.data.scope, {})

    @property
    def sites(self) -> list[Site]:
        """Those on its lines, whichever definition owns them."""
        sites, line, data = self.source.facts.sites, attrgetter("line"), self.data
        return sites[bisect_left(sites, data.start_line, key=line) : bisect_right(sites, data.end_line, key=line)]

    def sites_spelling(self, name: str) -> list[Site]:
        """Those of its `sites` that spell a name."""
        first, last = self.data.start_line, self.data.end_line
        return [site for site in self.source.sites.get(name, ()) if first <= site.line <= last]

    @property
    def result_count(self) -> int:
        """How many results a function declares, where several are a tuple."""
        declared = self.source.expressions[self.data.type] if self.data.type != NONE else None
        return len(declared.items) if type(declared) is Tuple else 1

    def has(self, flags: int) -> bool:
        return bool(self.data.flags & flags)

    def outward(self) -> Iterator[Def]:
        """Itself, then each definition around it."""
        definition: Def | None = self
        while definition:
            yield definition
            definition = definition.parent
