"""The graph of one snapshot. Nothing is stored: each question resolves only the sites that it needs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from math import inf

from reviewbot.facts import MODULE_NAME, Site
from reviewbot.languages.language import Files
from reviewbot.resolve.resolution import Usage
from reviewbot.resolve.resolver import Refine, Resolver
from reviewbot.resolve.source import Def, Source


class Graph:
    def __init__(
        self, files: Files, refine: Refine | None = None, *, earlier: Files | None = None, most_holders: float = inf
    ) -> None:
        """Make the graph. `earlier`, the snapshot compared with, tells a deleted module from a dependency.

        A name that more than `most_holders` files hold is never guessed at, and is searched for only along imports.
        """
        self.files = files
        self.resolver = Resolver(files, refine, earlier, most_holders)
        self._users: dict[Def, list[Usage]] = {}
        self._common: dict[tuple[str, str], dict[Source, list[Usage]]] = {}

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
            if self.resolver.search.is_sought_everywhere(definition):
                near = self._by_target_file(definition.name, definition.source).get(definition.source, ())
                found = [usage for usage in near if usage.resolution.uses(definition)]
            else:
                found = self.users_among(self.resolver.search.candidates(definition), definition)
            self._users[definition] = found
        return found

    def _by_target_file(self, name: str, like: Source) -> dict[Source, list[Usage]]:
        """Return the sites of a common name by the files of what they use, so that its namesakes share one pass."""
        key = like.language.family, name
        if key not in self._common:
            by_file = defaultdict(list)
            for place in self.resolver.search.all_spelling(name, like):
                if not self.resolver.sites.lacks_member(*place):
                    resolution = (usage := self.usage(*place)).resolution
                    for file in {used.source for used in (*resolution.targets, *resolution.through)}:
                        by_file[file].append(usage)
            self._common[key] = by_file
        return self._common[key]

    def users_among(self, places: Iterable[tuple[Source, Site]], definition: Def) -> list[Usage]:
        if self.resolver.is_common(definition.name, definition.source):
            # Such a site can only be a guess at a subtype's member, and finding those means reading every subtype.
            places = [place for place in places if not self.resolver.sites.lacks_member(*place)]
        return [usage for place in places if (usage := self.usage(*place)).resolution.uses(definition)]
