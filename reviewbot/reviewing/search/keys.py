"""Finds the uses of the keys that an edit to a file takes away, also by changing a prefix in another file."""

from collections.abc import Hashable, Iterator

from reviewbot.facts import KeySpace
from reviewbot.resolve.keys import Keys, Provider
from reviewbot.resolve.source import Def
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.diff.sites import Place
from reviewbot.reviewing.search.exports import imports_of
from reviewbot.reviewing.spelling import spell


def suspects(comparison: Comparison, edit: Edit) -> Iterator[Place]:
    old, new = comparison.base.resolver.keys, comparison.head.resolver.keys
    was, now = _declarations(edit.before), _declarations(edit.after)
    for space in was | now:
        if was.get(space) != now.get(space):
            kept = {_identity(new, provider) for provider in _providers(new, space, edit.after)}
            lost = (
                provider for provider in _providers(old, space, edit.before) if _identity(old, provider) not in kept
            )
            for key in dict.fromkeys(provider.key for provider in lost):
                yield from new.sites_near(key)


def _declarations(module: Def | None) -> dict[KeySpace, list[object]]:
    """Return all that a file says about each space's keys, in a form that can be compared between snapshots."""
    if not module:
        return {}
    source = module.source
    found: dict[KeySpace, list[object]] = {}
    for entry in source.provided:
        said = entry.key, spell(source, entry.group), source.definitions[entry.definition].id
        found.setdefault(entry.key.space, []).append(said)
    for mount in source.mounts:
        found.setdefault(mount.space, []).append(
            (mount.prefix, spell(source, mount.group), spell(source, mount.parent))
        )
    imports = imports_of(source) if found else None
    return {space: [*said, imports] if space.has_prefixes else said for space, said in found.items()}


def _providers(keys: Keys, space: KeySpace, module: Def | None) -> list[Provider]:
    """Return the providers that an edit to a file may concern. With mounts, those are all."""
    if space.has_prefixes:
        return keys.providers(space)
    return list(keys.provided_in(module.source, space)) if module else []


def _identity(keys: Keys, provider: Provider) -> Hashable:
    if provider.key.space.is_scoped:
        return provider.key, provider.definition.id, frozenset(keys.scope(provider))
    return provider.key
