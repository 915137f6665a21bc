"""The graph of one snapshot. Nothing is stored: each question resolves only the sites that it needs."""

from __future__ import annotations

from collections.abc import Iterable
from math import inf

from reviewbot.facts import MODULE_NAME, Kind, Site
from reviewbot.languages.language import Files
from reviewbot.resolve import import_search
from reviewbot.resolve.resolution import Usage
from reviewbot.resolve.resolver import Refine, Resolver
from reviewbot.resolve.search import Spellings
from reviewbot.resolve.source import Def, Source


class Graph:
    def __init__(
        self, files: Files, refine: Refine | None = None, *, earlier: Files | None = None, most_holders: float = inf
    ) -> None:
        """Make the graph. `earlier`, the snapshot compared with, tells a deleted module from a dependency.

        The users of a top-level name that more than `most_holders` files hold are looked for only along imports.
        """
        self.files = files
        self.resolver = Resolver(files, refine, earlier)
        self._most_holders = most_holders
        self._users: dict[Def, list[Usage]] = {}

    def source(self, path: str) -> Source | None:
        return self.resolver.source(path)

    def definitions(self, symbol: str) -> list[Def]:
        """Return what a symbol's ID names: several for overloads, none if it is unknown."""
        path, _, qualified = symbol.partition("::")
        if not (source := self.source(path)):
            return []
        if qualified == MODULE_NAME:
            return [source.definitions[0]]
        return [
            definition
            for definition in source.definitions
            if definition.is_symbol and definition.qualified_name == qualified
        ]

    def usage(self, source: Source, site: Site) -> Usage:
        return Usage(source, site, self.resolver.resolve(source, site))

    def usages_in(self, definition: Def) -> list[Usage]:
        """Return the sites that belong to a symbol, those in its lambdas included."""
        source = definition.source
        return [
            self.usage(source, site) for site in definition.sites if source.definitions[site.owner].symbol is definition
        ]

    def users(self, definition: Def) -> list[Usage]:
        """Return every site that uses a definition or may do so, in order of path and position."""
        if (found := self._users.get(definition)) is None:
            if self.follows_imports(definition):
                places = [
                    *import_search.candidates(self.resolver, definition),
                    *self.resolver.keys.candidates(definition),
                ]
            else:
                places = self.resolver.search.candidates(definition)
            found = self._users[definition] = self.users_among(places, definition)
        return found

    def spellings(self, definition: Def) -> Spellings:
        """Return the files that are searched for a definition's users, each with the names that it may use."""
        if self.follows_imports(definition):
            return import_search.spellings(self.resolver, definition)
        return self.resolver.search.spellings(definition)

    def follows_imports(self, definition: Def) -> bool:
        """Return whether `users` leaves out the guesses at a definition, because its name is too common."""
        is_top_level = definition.kind in (Kind.FUNCTION, Kind.VARIABLE) and definition.data.parent == 0
        if not is_top_level or not definition.source.traits.checks.proves_breaks or self._most_holders == inf:
            return False
        return len(self.files.containing(definition.name)) > self._most_holders

    def users_among(self, places: Iterable[tuple[Source, Site]], definition: Def) -> list[Usage]:
        return [usage for place in places if (usage := self.usage(*place)).resolution.uses(definition)]
