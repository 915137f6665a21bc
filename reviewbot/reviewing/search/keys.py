"""Finds the uses of the keys that an edit to a file takes away, also by changing a prefix in another file."""

from collections.abc import Hashable, Iterator

from reviewbot.facts import NONE, KeySpace, Kind
from reviewbot.languages.url_keys import ROUTES, TYPED_RESPONSES
from reviewbot.resolve.keys import Keys, Provider
from reviewbot.resolve.source import Def, Source
from reviewbot.resolve.values import Instance
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.diff.sites import Place
from reviewbot.reviewing.spelling import spell


def suspects(comparison: Comparison, edit: Edit) -> Iterator[Place]:
    old, new = comparison.base.resolver.keys, comparison.head.resolver.keys
    was, now = _declarations(edit.before), _declarations(edit.after)
    mounted, mounts = _mounts(edit.before), _mounts(edit.after)
    for space in was | now | mounted | mounts:
        is_remounted = mounted.get(space) != mounts.get(space)
        if is_remounted or was.get(space) != now.get(space):
            is_wide = is_remounted and space.has_prefixes
            kept = {_identity(new, provider) for provider in _providers(new, space, edit.after, is_wide)}
            earlier = _providers(old, space, edit.before, is_wide)
            for key in dict.fromkeys(provider.key for provider in earlier if _identity(old, provider) not in kept):
                yield from new.sites_near(key)


def requests_for_responses(comparison: Comparison, edit: Edit) -> Iterator[Place]:
    """Yield the requests to the routes whose response an edit to a field, a route or a handler may take from."""
    before, old = edit.before, comparison.base.resolver
    if not before:
        return
    if before.kind is Kind.FIELD:
        may_be_sent = edit.alters_use and before.data.intake and old.files.containing(TYPED_RESPONSES)
        routes = old.keys.providers(ROUTES) if may_be_sent else []
    else:
        may_respond = before.source.provided and (edit.alters_use or before.kind is Kind.KEY)
        routes = list(old.keys.provided_in(before.source, ROUTES)) if may_respond else []
    for key, route, _ in routes:
        if route.kind is not Kind.KEY or route.data.value == NONE:
            continue
        if before.kind is Kind.FIELD:
            model = old.evaluator.value(route.source, route.data.value)
            is_concerned = type(model) is Instance and comparison.old.members(model.type).get(before.name) is before
        else:
            is_concerned = before.data.start <= route.data.start < before.data.end
        if is_concerned:
            yield from comparison.head.resolver.keys.sites_near(key)


def _declarations(module: Def | None) -> dict[KeySpace, list[object]]:
    """Return the keys that a file provides in each space, in a form that can be compared between snapshots."""
    if not module:
        return {}
    source = module.source
    found: dict[KeySpace, list[object]] = {}
    for entry in source.provided:
        said = entry.key, spell(source, entry.group), source.definitions[entry.definition].id
        found.setdefault(entry.key.space, []).append(said)
    return _with_imports(source, found)


def _mounts(module: Def | None) -> dict[KeySpace, list[object]]:
    if not module:
        return {}
    source = module.source
    found: dict[KeySpace, list[object]] = {}
    for mount in source.mounts:
        said = mount.prefix, spell(source, mount.group), spell(source, mount.parent), source.path
        found.setdefault(mount.space, []).append(said)
    return _with_imports(source, found)


def _with_imports(source: Source, found: dict[KeySpace, list[object]]) -> dict[KeySpace, list[object]]:
    imports = source.imports if found else None
    return {space: [*said, imports] if space.has_prefixes else said for space, said in found.items()}


def _providers(keys: Keys, space: KeySpace, module: Def | None, is_wide: bool) -> list[Provider]:
    """Return the providers that an edit to a file may concern. If it changes a mount, those are all."""
    if is_wide:
        return keys.providers(space)
    return list(keys.provided_in(module.source, space)) if module else []


def _identity(keys: Keys, provider: Provider) -> Hashable:
    if provider.key.space.is_scoped:
        return provider.key, provider.definition.id, frozenset(keys.scope(provider))
    return provider.key
