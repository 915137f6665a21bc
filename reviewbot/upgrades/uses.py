"""Finds the sites that use a package. Following them shows which few of its files need comparing."""

from collections.abc import Collection
from typing import NamedTuple

from reviewbot.facts import NONE, Member, ModuleRef, Role, Site
from reviewbot.resolve.graph.graph import Graph
from reviewbot.resolve.mounts import is_mounted
from reviewbot.resolve.resolution import CONFIDENT, Usage
from reviewbot.resolve.semantics import Semantics
from reviewbot.resolve.source import TYPES, Def, Source
from reviewbot.resolve.values import ModuleValue

_MOST_SITES = 60_000
"""Past this many, only imports and bases are followed."""


class Use(NamedTuple):
    """One site, with the old release and with the new."""

    then: Usage
    now: Usage


class Uses(NamedTuple):
    found: list[Use]
    is_complete: bool

    @property
    def total(self) -> int:
        """Return how many there are, less those that only name a module on the way to its member."""
        return sum(
            use.then.site.role is Role.IMPORT or any(target.index for target in package_targets(use.then))
            for use in self.found
        )


def find_uses(before: Graph, after: Graph, paths: Collection[str]) -> Uses:
    """Return the sites of these files that certainly use the old release. No guess is made, so nothing is searched."""
    old, new = Semantics(before), Semantics(after)
    found, seen = [], 0
    before.files.prefetch(paths)
    for source in filter(None, map(before.source, paths)):
        sites = source.facts.sites
        seen += len(sites)
        later = after.source(source.path) or source
        for site in sites:
            if (seen <= _MOST_SITES or site.role in (Role.IMPORT, Role.INHERIT)) and _uses_package(old, source, site):
                use = Use(old.usage(source, site), new.usage(later, site))
                found.append(use)
                _read_bases(old, use.then)
                _read_bases(new, use.now)
    return Uses(found, seen <= _MOST_SITES)


def imported_by(source: Source, site: Site) -> tuple[str, str]:
    """Return the specifier of an import site, and the name that it takes from there, if any."""
    expression, name = source.expressions[site.expression], ""
    while type(expression) is Member and expression.owner != NONE:
        name = expression.name
        expression = source.expressions[expression.owner]
    return expression.specifier if type(expression) is ModuleRef else "", name


def package_targets(usage: Usage) -> list[Def]:
    """Return the package's definitions that a site certainly uses."""
    resolution = usage.resolution
    reached = (*resolution.targets, *resolution.through) if resolution.confidence >= CONFIDENT else ()
    return [definition for definition in reached if is_mounted(definition.path)]


def _uses_package(code: Semantics, source: Source, site: Site) -> bool:
    if (subject := source.subject(site)) == NONE:
        return False
    try:
        meaning = code.meaning(source, subject, narrowed=False)
    except RecursionError:
        return False
    if any(is_mounted(hit.source.path) for hit in meaning.hits):
        return True
    if any(type(value) is ModuleValue and is_mounted(value.module.key) for value in meaning.values):
        return True
    # A type of the repository's may be built by the package's constructor.
    is_built = site.role is Role.CALL and any(definition.kind in TYPES for definition in meaning.definitions)
    return is_built and bool(package_targets(code.usage(source, site)))


def _read_bases(code: Semantics, usage: Usage) -> None:
    """Read the files of a used type's bases, so that they are among those compared."""
    for target in package_targets(usage):
        if target.kind in TYPES:
            code.supertypes(target)
