"""Finds the sites affected by a change to imports, exports, a file's path or the build's config."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial
from math import inf

from reviewbot.facts import NONE, Binder, Binding, Member, ModuleRef, ScopeKind, Site
from reviewbot.languages.language import ModuleMap
from reviewbot.resolve.graph.graph import Graph
from reviewbot.resolve.source import Source
from reviewbot.resolve.values import ModuleValue, Namespace, options
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.diff.sites import Place
from reviewbot.reviewing.model import Gap
from reviewbot.reviewing.spelling import spell

MOST_RECONFIGURED_FILES = 3000


def suspects(comparison: Comparison, edit: Edit) -> Iterator[Place]:
    """Yield the sites that an edit to a file as a whole may have made invalid."""
    before, after = edit.before, edit.after
    if edit.configures:
        yield from _reconfigured(comparison, edit.definition.source)
        return
    if before and after:
        names = rebound_names(comparison, before.source, after.source)
        yield from _sites_using_names(comparison, after.source, names)
        if after.source.traits.names.values_supply_names:
            yield from ((after.source, site) for site in after.source.facts.sites)
        if before.source.imports - after.source.imports:
            yield from _sites_with_unbound_names(after.source)
    if before and (not after or before.path != after.path or before.source.facts.package != after.source.facts.package):
        yield from _sites_with_redirected_imports(comparison, _importers(before.source))
    if before and after and before.path != after.path:
        yield from _sites_with_redirected_imports(comparison, [before.path])
    if after and (not before or before.path != after.path):
        yield from _sites_with_redirected_imports(comparison, _importers(after.source), with_new_imports=bool(before))


def _importers(source: Source) -> list[str]:
    modules = source.modules
    return [path for path in modules.importers(source.path) if modules.may_import(path, source.path)]


def _reconfigured(comparison: Comparison, config: Source) -> Iterator[Place]:
    """Yield the sites of the files whose imports a manifest's change redirects.

    In a large repository only the likeliest files are checked. The cut matters only if one of them is redirected
    by nothing else in the change.
    """
    files, family = comparison.head.files, config.language.family
    paths = [path for path in files.sources if (language := files.language(path)) and language.family == family]
    is_cut = len(paths) > MOST_RECONFIGURED_FILES
    places = list(
        _sites_with_redirected_imports(
            comparison, _likeliest_users(comparison, config.path, paths) if is_cut else paths
        )
    )
    if is_cut:
        reason = f"its effect on imports was checked in only the likeliest {MOST_RECONFIGURED_FILES:,} files"
        matters = any(_is_only_reconfigured(comparison, source) for source in {source for source, _ in places})
        gap = Gap(config.path, reason, routine=not matters, cause="limit", hides="breaks" if matters else None)
        comparison.gaps.append(gap)
    return iter(places)


def _is_only_reconfigured(comparison: Comparison, source: Source) -> bool:
    """Return whether a file's import is redirected though neither it nor either target is among the changed files."""
    changed = {path for change in comparison.pairing.changed for path in change}
    maps = _old_modules(comparison, source), source.modules
    for specifier, name in source.imports if source.path not in changed else ():
        old, new = (_import_target(modules, source.path, specifier, name) for modules in maps)
        if old != new and all(changed.isdisjoint(modules.resolve(source.path, specifier).files) for modules in maps):
            return True
    return False


def _likeliest_users(comparison: Comparison, manifest: str, paths: list[str]) -> list[str]:
    """Return first the files that hold the rarest word of a manifest's changed lines, and then the nearest."""
    pairing, folder = comparison.pairing, manifest.rpartition("/")[0]
    lines = set(pairing.base.files.lines(manifest)) ^ set(pairing.head.files.lines(manifest))
    holders = [pairing.head.files.containing(word) for word in set(re.findall(r"[^\W\d]\w+", " ".join(lines)))]
    rarity = {path: len(found) for found in sorted(holders, key=len, reverse=True) for path in found}
    ordered = sorted(paths, key=lambda path: (rarity.get(path, inf), not path.startswith(folder)))
    return ordered[:MOST_RECONFIGURED_FILES]


def _sites_with_redirected_imports(
    comparison: Comparison, paths: Iterable[str], *, with_new_imports: bool = True
) -> Iterator[Place]:
    """Yield every site of each file in which an import now means another module."""
    new_paths = comparison.pairing.new_paths
    for source in comparison.head.resolver.sources(filter(None, (new_paths.get(path, path) for path in paths))):
        old_path = comparison.pairing.old_paths.get(source.path, source.path) or source.path
        old_modules, imports = _old_modules(comparison, source), source.imports
        if not with_new_imports and source.path in comparison.pairing.old_paths:
            old = comparison.base.source(comparison.pairing.old_paths[source.path] or "")
            imports = imports & old.imports if old else set()
        if any(
            _import_target(old_modules, old_path, *imported) != _import_target(source.modules, source.path, *imported)
            for imported in imports
        ):
            yield from ((source, site) for site in source.facts.sites)


def _old_modules(comparison: Comparison, source: Source) -> ModuleMap:
    old_path = comparison.pairing.old_paths.get(source.path, source.path)
    old = comparison.base.source(old_path) if old_path else None
    return old.modules if old else comparison.base.resolver.module_map(source.language)


def _import_target(modules: ModuleMap, path: str, specifier: str, name: str) -> tuple[object, ...]:
    module = modules.resolve(path, specifier)
    child = modules.child(module, name) if name else None
    return (
        module.origin,
        module.key,
        module.name,
        module.files[:1] if len(module.files) == 1 else (),
        child and child.files,
    )


def _sites_with_unbound_names(source: Source) -> Iterator[Place]:
    """Yield the sites whose name an import may have supplied without spelling it, as that of a whole package does."""
    if source.facts.wildcards or not source.traits.names.only_imports_supply_names:
        bound = {"", *(binding.name for binding in source.facts.bindings)}
        yield from ((source, site) for site in source.facts.sites if _first_name(source, site) not in bound)


def _first_name(source: Source, site: Site) -> str:
    index = source.subject(site)
    while index != NONE and (owner := getattr(source.expressions[index], "owner", NONE)) != NONE:
        index = owner
    return source.spelling(index)


def rebound_names(comparison: Comparison, before: Source, after: Source) -> set[str]:
    """Return the names that a file no longer binds or exports as it did. Its definitions have edits of their own."""
    old, new = _bindings(before), _bindings(after)
    defined = before.symbols.keys() ^ after.symbols.keys()
    names = {name for name in old.keys() - defined if old[name] != new.get(name)}
    names |= set(before.facts.starred or ()) - set(after.facts.starred or ())
    if before.facts.starred is None and after.facts.starred is not None:
        names |= old.keys() - set(after.facts.starred)
    if _wildcards(before) != _wildcards(after):
        names |= _wildcard_names(comparison.base, before, set()) ^ _wildcard_names(comparison.head, after, set())
    return names


def _bindings(source: Source) -> dict[str, set[object]]:
    found: defaultdict[str, set[object]] = defaultdict(set)
    for binding in source.facts.outer_bindings:
        is_exported = binding.scope == source.facts.exports
        is_import = binding.binder is Binder.IMPORT
        if is_import or is_exported or source.facts.scopes[binding.scope].kind is ScopeKind.MODULE:
            found[binding.name].add((is_exported, binding.visibility, is_import and spell(source, binding.value)))
    return found


def _wildcards(source: Source) -> set[str]:
    return {spell(source, wildcard.source) for wildcard in source.facts.wildcards if not wildcard.as_package}


def _wildcard_names(graph: Graph, source: Source, seen: set[Source]) -> set[str]:
    """Return the names that a file's wildcards bring from the repository."""
    seen.add(source)
    names: set[str] = set()
    for wildcard in source.facts.wildcards:
        for value in () if wildcard.as_package else options(graph.resolver.evaluator.value(source, wildcard.source)):
            if type(value) is Namespace:
                names.update(value.definition.members)
            for inner in graph.resolver.sources(value.module.files) if type(value) is ModuleValue else ():
                if inner not in seen and not inner.in_prelude:
                    names.update(inner.bindings[inner.facts.exports], _wildcard_names(graph, inner, seen))
    return names


def _sites_using_names(comparison: Comparison, home: Source, names: set[str]) -> Iterator[Place]:
    """Yield the sites that spell one of these names: in the file, its importers and those of its re-exporters."""
    resolver, barrels = comparison.head.resolver, cache(partial(_wildcard_reexporters, comparison))
    rooted: defaultdict[str, list[Site]] = defaultdict(list)
    text = resolver.files.read(home.path) or ""
    for site in home.facts.sites if any(name in text for name in names) else ():
        rooted[_first_name(home, site)].append(site)
    pending = [(home, name, home) for name in sorted(names)]
    seen = set(pending)
    for source, name, origin in pending:
        is_default = name == source.traits.names.default_export
        is_passed_on = bool(name) and (source is home or _passes_on(source, name, origin))
        importers = source.modules.importers(source.path) if is_passed_on else ()
        holders = importers if is_default else resolver.files.containing(name) if importers else ()
        further = [path for path in importers if path in holders and source.modules.may_import(path, source.path)]
        fresh = [(user, name, source) for user in resolver.sources(further) if _is_same_family(user, source)]
        if importers and not is_default:
            fresh += [(barrel, name, source) for barrel in barrels(source)]
        for site in source.sites.get(name, ()):
            yield source, site
        yield from ((source, site) for site in (rooted[name] if source is home else ()))
        fresh += [
            (source, alias.name, source)
            for alias, _ in source.aliases.get(name, ())
            if alias.name != name and _may_import(source, alias, name, origin)
        ]
        # A whole module that is called stands for its default.
        fresh += [(source, "", source)] if is_default and source is not home else []
        pending += [entry for entry in dict.fromkeys(fresh) if entry not in seen]
        seen.update(fresh)


def _is_same_family(first: Source, second: Source) -> bool:
    return first.language.family == second.language.family


def _passes_on(source: Source, name: str, origin: Source) -> bool:
    """Return whether a file may re-export a name that it has from another."""
    exports = source.facts.exports
    is_imported = any(_may_import(source, binding, name, origin) for binding in source.bindings[exports].get(name, ()))
    return source.traits.names.reexports_imports and (is_imported or exports in source.wildcards)


def _may_import(source: Source, binding: Binding, name: str, origin: Source) -> bool:
    """Return whether a binding may import a name from `origin`. Any import does, where that is its own file."""
    if binding.binder is not Binder.IMPORT or binding.value == NONE:
        return False
    taken = source.expressions[binding.value]
    module = source.expressions[taken.owner] if type(taken) is Member and taken.owner != NONE else None
    if origin is source or type(module) is not ModuleRef:
        return True
    return (
        source.spelling(binding.value) == name
        and origin.path in source.modules.resolve(source.path, module.specifier).files
    )


def _wildcard_reexporters(comparison: Comparison, source: Source) -> list[Source]:
    """Return the importers that may pass a name on by a wildcard, without spelling it."""
    resolver = comparison.head.resolver
    starred = resolver.sources(filter(resolver.reach.may_have_wildcard, source.modules.importers(source.path)))
    return [importer for importer in starred if importer.facts.exports in importer.wildcards]
