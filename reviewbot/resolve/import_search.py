"""Finds the sites that may use a top-level definition by following imports, where its name is too common to search for.

It reads only the files that can reach the definition's module, so it finds no call on a receiver of unknown type.
"""

from __future__ import annotations

from collections.abc import Iterator
from operator import attrgetter
from typing import TYPE_CHECKING

from reviewbot.facts import Binder, Site, Space
from reviewbot.resolve.search import Spellings
from reviewbot.resolve.source import Def, Source

if TYPE_CHECKING:
    from reviewbot.resolve.resolver import Resolver


def candidates(resolver: Resolver, definition: Def) -> list[tuple[Source, Site]]:
    """Return the sites that may use a definition, in order of path and position."""
    found = spellings(resolver, definition)
    return [
        (source, site)
        for source in sorted(found, key=attrgetter("path"))
        if not resolver.files.is_generated(source.path)
        for site in sorted(_sites(source, found[source]), key=attrgetter("line", "column"))
        if resolver.evaluator.meaning(source, source.subject(site), narrowed=False).is_found
    ]


def spellings(resolver: Resolver, definition: Def) -> Spellings:
    """Return the files that can reach a definition, each with the names under which it may do so."""
    found: Spellings = {}
    pending = [(definition.source, definition.name)]
    for exporter, name in pending:
        for source in (exporter, *_files_that_see(resolver, exporter, name)):
            found.setdefault(source, set()).update(
                (name, "") if name == source.traits.names.default_export else (name,)
            )
            names = [alias.name for alias in resolver.search.aliases(source, name, definition)]
            names += [name] if passes_on(source, name) else []
            pending += [(source, other) for other in names if (source, other) not in pending]
    return found


def _files_that_see(resolver: Resolver, exporter: Source, name: str) -> list[Source]:
    """Return the files that may see a name of the exporter: by an import, with none, or through its module's alias."""
    importers = resolver.sources(exporter.modules.importers(exporter.path))
    holders = resolver.files.containing(name)
    paths = {path for path in holders if sees_without_import(resolver, path, exporter.path)}
    for importer in importers:
        if any(resolver.search.module_aliases(importer, exporter)):
            paths.update(path for path in importer.modules.importers(importer.path) if path in holders)
    return [*importers, *resolver.sources(paths)]


def sees_without_import(resolver: Resolver, user: str, definer: str) -> bool:
    """Return whether one file can use another's names with no import, as the files of a Go package can."""
    language = resolver.files.language(user)
    return language is not None and any(
        definer in module.files
        for space in (Space.VALUE, Space.INJECTED)
        for module in resolver.module_map(language).surroundings(user, space)
    )


def passes_on(source: Source, name: str) -> bool:
    """Return whether a file may re-export a name that it imports."""
    exports = source.facts.exports
    is_imported = any(binding.binder is Binder.IMPORT for binding in source.bindings[exports].get(name, ()))
    return source.traits.names.reexports_imports and (is_imported or exports in source.wildcards)


def _sites(source: Source, names: set[str]) -> Iterator[Site]:
    return (site for name in names for site in source.sites.get(name, ()))
