"""Finds the sites that use a package. Following them shows which few of its files need comparing."""

from collections.abc import Collection
from typing import NamedTuple

from reviewbot.facts import NONE, Flag, Member, ModuleRef, Role, Site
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
    touched: list[Use]
    """Those that the new release may affect."""
    total: int
    """How many there are in all, less those that only name a module on the way to its member."""
    is_complete: bool


def find_uses(before: Graph, after: Graph, alone: Graph, paths: Collection[str]) -> Uses:
    """Return the sites of these files that certainly use the old release. No guess is made, so nothing is searched.

    `alone` is `before` without the repository's other files. They pass on nothing of the package, so only the few sites
    that use it are worth following into them.
    """
    old, new, near = Semantics(before), Semantics(after), Semantics(alone)
    touched, total, seen = [], 0, 0
    alone.files.prefetch(paths)
    for source in filter(None, map(alone.source, paths)):
        sites = source.facts.sites
        seen += len(sites)
        earlier, later = (graph.source(source.path) or source for graph in (before, after))
        for site in sites:
            if (seen <= _MOST_SITES or site.role in (Role.IMPORT, Role.INHERIT)) and _uses_package(near, source, site):
                use = Use(old.usage(earlier, site), new.usage(later, site))
                total += site.role is Role.IMPORT or any(target.index for target in package_targets(use.then))
                if not _is_untouched(use):
                    touched.append(use)
                    _read_bases(old, use.then)
                    _read_bases(new, use.now)
    return Uses(touched, total, seen <= _MOST_SITES)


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
    values = meaning.values
    if meaning.external and type(member := source.expressions[subject]) is Member:
        # The package may pass the name on from another.
        values += (code.value(source, member.owner),)
    if any(type(value) is ModuleValue and is_mounted(value.module.key) for value in values):
        return True
    # A type of the repository's may be built by the package's constructor.
    is_built = site.role is Role.CALL and any(definition.kind in TYPES for definition in meaning.definitions)
    return is_built and bool(package_targets(code.usage(source, site)))


def _is_untouched(use: Use) -> bool:
    """Return whether a use has the same targets, in files that the release left alone, and only they decide its faults.

    Where types are checked, those of its arguments and of its result decide too. A record takes its bases' fields.
    """
    then, now = use.then.resolution, use.now.resolution
    if use.now.source.traits.checks.checks_types or use.now.site.role is Role.INHERIT or not now.targets:
        return False
    old, new = then.targets + then.through, now.targets + now.through
    return len(old) == len(new) and all(
        was.source.facts is same.source.facts and was.index == same.index and not same.has(Flag.RECORD)
        for was, same in zip(old, new, strict=True)
    )


def _read_bases(code: Semantics, usage: Usage) -> None:
    """Read the files of a used type's bases, so that they are among those compared."""
    for target in package_targets(usage):
        if target.kind in TYPES:
            code.supertypes(target)
