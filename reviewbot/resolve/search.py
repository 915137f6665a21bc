"""Finds the sites that may use a definition, by a word search for each of its names. The caller confirms each."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from reviewbot.facts import Binder, Binding, Kind, ScopeKind, Site, Space
from reviewbot.resolve.memo import Table
from reviewbot.resolve.source import CALLABLES, TYPES, Def, Source
from reviewbot.resolve.values import Instance, ModuleValue

if TYPE_CHECKING:
    from reviewbot.resolve.resolver import Resolver

Spellings = dict[Source, set[str]]
_PLAIN_MEMBERS = frozenset({Kind.METHOD, Kind.PROPERTY, Kind.FIELD})


class _Spelling(NamedTuple):
    """A name that a file gives to the definition."""

    name: str
    home: Source
    is_file_local: bool
    is_member: bool
    """A value can carry it to files that never name its module."""


class Search:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._spellings: Table[Def, Spellings] = resolver.table()
        self._everywhere: dict[tuple[str, str], list[tuple[Source, Binding, int]]] = {}
        """By family, each common name that imports did not narrow down, with the bindings that give it another."""
        self._subtypes: Table[Def, list[Def]] = resolver.lasting_table()

    def named(self, name: str, like: Source) -> list[Def]:
        """Return the symbols of this name in a file's family."""
        holders = self._resolver.sources_containing(name, like)
        sources = (source for source in holders if not source.language.is_template)
        return [found for source in sources for found in source.symbols.get(name, ()) if found.kind is not Kind.KEY]

    def candidates(self, definition: Def) -> list[tuple[Source, Site]]:
        """Return every site that may use a definition, in order of path and position."""
        return self._in_order(self._candidates(definition))

    def is_sought_everywhere(self, member: Def) -> bool:
        """Return whether a member's candidates are just all sites of its common name, as its namesakes' may be too."""
        name, home, resolver = member.name, member.source, self._resolver
        members, key = home.traits.members, (home.language.family, name)
        if member.kind not in _PLAIN_MEMBERS or not member.holder or not resolver.is_common(name, home):
            return False
        if members.is_private(name) or name in members.constructors or home.provided:
            return False
        if key not in self._everywhere:
            if self._reached_holders(name, home, is_member=True) is not None:
                return False
            self._everywhere[key] = [
                (source, alias, index)
                for source in resolver.sources_containing(name, home)
                for alias, index in source.aliases.get(name, ())
                if alias.name != name
            ]
        return not any(self._leads_to(*alias, member) for alias in self._everywhere[key])

    def all_spelling(self, name: str, like: Source, within: Collection[str] | None = None) -> list[tuple[Source, Site]]:
        """Return every site of a file's family that spells a name, in order of path and position."""
        sources = self._resolver.sources_containing(name, like, within)
        return self._in_order(_spelled({source: {name} for source in sources}))

    def candidates_through(self, member: Def, heir: Def) -> list[tuple[Source, Site]]:
        """Return the sites that may use a member on a type which inherits it. Few files can reach most such types."""
        is_constructor = member.name in member.source.traits.members.constructors
        sources = None if is_constructor else self._reached_holders(member.name, heir.source, is_member=True)
        if sources is None:
            return self.candidates(member)
        return self._in_order(_spelled({source: {member.name} for source in sources}))

    def spelled(self, definition: Def) -> list[tuple[Source, Site]]:
        """Return the candidates that name the definition. This spares the search for a type's subtypes."""
        return self._in_order(_spelled(self.spellings(definition)))

    def _in_order(self, places: Iterable[tuple[Source, Site]]) -> list[tuple[Source, Site]]:
        by_source: defaultdict[Source, dict[int, Site]] = defaultdict(dict)
        for source, site in places:
            by_source[source][id(site)] = site
        return [
            (source, site)
            for source in sorted(by_source, key=attrgetter("path"))
            if not self._resolver.files.is_generated(source.path)
            for site in sorted(by_source[source].values(), key=attrgetter("line", "column"))
        ]

    def _candidates(self, definition: Def) -> Iterator[tuple[Source, Site]]:
        yield from self._resolver.keys.candidates(definition)
        if definition.kind is Kind.KEY:
            return
        if definition.kind is Kind.MODULE:
            yield from self._imports(definition.source)
            return
        types = self._constructed_by(definition)
        # Most files hold the word that names every constructor. Whoever spells it for this one also names its type.
        is_constructor = bool(types) and definition.name in definition.source.traits.members.constructors
        if not is_constructor:
            yield from _spelled(self.spellings(definition))
        for constructed in types:
            spellings = self.spellings(constructed)
            yield from _spelled(spellings)
            if is_constructor:
                yield from _spelled({source: {definition.name} for source in spellings})
            for holder in (constructed, *self._resolver.hierarchy.extensions(constructed)):
                for site in holder.sites:
                    if self._resolver.sites.builds_own_type(holder.source, site):
                        yield holder.source, site

    def _constructed_by(self, definition: Def) -> list[Def]:
        """Return the types whose construction may use this type or constructor."""
        is_constructor = (
            definition.kind is Kind.CONSTRUCTOR or definition.name in definition.source.traits.members.constructors
        )
        own = definition.holder if is_constructor else definition
        return [own, *self.subtypes(own)] if own and own.kind in TYPES else []

    def _imports(self, imported: Source) -> Iterator[tuple[Source, Site]]:
        resolver = self._resolver
        sources = list(resolver.sources(imported.modules.importers(imported.path)))
        for source in sources:
            yield from ((source, site) for site in source.facts.import_sites)
            for name in self._module_aliases(source, imported) if source.facts.exports else ():
                holders = self._reached_holders(name, source, is_member=True) or resolver.sources_containing(
                    name, source
                )
                sources += [holder for holder in dict.fromkeys(holders) if holder not in sources]

    def _module_aliases(self, source: Source, imported: Source) -> Iterator[str]:
        """Yield the names under which a file re-exports a whole module."""
        for name, bindings in source.bindings[source.facts.exports].items():
            values = self._resolver.modules.follow(source, bindings, Space.VALUE).values
            if any(type(value) is ModuleValue and imported.path in value.module.files for value in values):
                yield name

    # ---- Spellings

    def spellings(self, definition: Def) -> Spellings:
        """Return each file that may use a definition, with the names that it may use, aliases included."""
        if (found := self._spellings.get(definition)) is not None:
            return found
        found = {}
        is_local = any(outer.kind in CALLABLES for outer in definition.outward() if outer is not definition)
        is_member = definition.data.parent != 0
        pending = [_Spelling(definition.name, definition.source, is_local and not definition.holder, is_member)]
        if (holder := definition.holder) and (members := definition.source.traits.members).is_private(definition.name):
            pending.append(pending[0]._replace(name=members.outside_name(holder.name, definition.name)))
        searched, everywhere = set(), set()
        while pending:
            name, home, is_file_local, is_member = spelling = pending.pop()
            if spelling in searched or name in everywhere:
                continue
            searched.add(spelling)
            is_default = name == home.traits.names.default_export
            sources = [home] if is_file_local else self._reached_holders(name, home, is_member=is_member)
            if sources is None:
                everywhere.add(name)
                sources = [home, *self._resolver.sources_containing(name, home)]
            for source in sources:
                found.setdefault(source, set()).update((name, "") if is_default else (name,))
                # What was found through imports may go further under the same name.
                is_new = is_default or not (is_file_local or is_member or name in everywhere)
                pending += [
                    _Spelling(alias.name, source, _is_local(source, alias), is_member or _is_in_type(source, alias))
                    for alias, index in _aliases(source, name)
                    if (is_new or alias.name != name) and self._leads_to(source, alias, index, definition)
                ]
                if is_file_local and source.facts.exports and name in source.bindings[source.facts.exports]:
                    pending.append(spelling._replace(is_file_local=False))  # The file exports its own name for it.
        self._spellings[definition] = found
        return found

    def _reached_holders(self, name: str, home: Source, *, is_member: bool) -> list[Source] | None:
        """Return the files that may take a default export or a common name from one, or None for all that hold it."""
        resolver = self._resolver
        if name == home.traits.names.default_export:
            return [home, *resolver.sources(home.modules.importers(home.path))]
        if not resolver.is_common(name, home):
            return None
        within = resolver.reach.holders(name.lstrip("#"), home, is_member=is_member)
        return None if within is None else [home, *resolver.sources_containing(name, home, within)]

    def _leads_to(self, source: Source, binding: Binding, index: int, definition: Def) -> bool:
        resolver = self._resolver
        spaces = (Space.MEMBER, Space.TYPE, Space.MACRO) if binding.binder is Binder.IMPORT else (0,)
        for space in spaces:
            meaning = resolver.evaluator.meaning(source, index, space, narrowed=False)
            behind, through = resolver.sites.follow_aliases(source, meaning)
            reached = (*meaning.definitions, *behind.definitions, *through)
            if any(
                candidate is definition or (candidate.kind is Kind.ALIAS and definition.kind in TYPES)
                for candidate in reached
            ):
                return True
        return False

    # ---- Subtypes

    def subtypes(self, definition: Def) -> list[Def]:
        """Return the types that extend, implement or embed this one, however far down, nearest first."""
        found = {definition: None}
        pending = [definition]
        for supertype in pending:
            fresh = [subtype for subtype in self._direct_subtypes(supertype) if subtype not in found]
            found.update(dict.fromkeys(fresh))
            pending += fresh
        return list(found)[1:]

    def _direct_subtypes(self, definition: Def) -> list[Def]:
        if (found := self._subtypes.get(definition)) is None:
            hierarchy = self._resolver.hierarchy
            holders = [
                holder
                for source, names in self.spellings(definition).items()
                for holder in source.derived(names)
                if any(ancestor.definition is definition for ancestor in hierarchy.lineage(Instance(holder))[1:])
            ]
            subtypes = [hierarchy.type_of(holder) for holder in holders]
            found = list(dict.fromkeys(subtype for subtype in subtypes if subtype and not subtype.source.in_prelude))
            self._subtypes[definition] = found
        return found


def _spelled(spellings: Spellings) -> Iterator[tuple[Source, Site]]:
    for source, names in spellings.items():
        for name in names:
            yield from ((source, site) for site in source.sites.get(name, ()))


def _aliases(source: Source, name: str) -> list[tuple[Binding, int]]:
    """Return the bindings in a file that hold only this name, each with the expression that spells it."""
    is_default = name == source.traits.names.default_export
    return [*source.aliases.get(name, ()), *(source.aliases.get("", ()) if is_default else ())]


def _is_in_type(source: Source, binding: Binding) -> bool:
    return source.facts.scopes[binding.scope].kind is ScopeKind.TYPE


def _is_local(source: Source, binding: Binding) -> bool:
    if binding.scope == source.facts.exports:
        return binding.binder is Binder.IMPORT and not source.traits.names.reexports_imports
    return binding.scope == 0 or source.facts.scopes[binding.scope].kind in (ScopeKind.FUNCTION, ScopeKind.BLOCK)
