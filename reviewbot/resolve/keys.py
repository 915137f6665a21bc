"""Matches keys across files and languages: from a use to the definitions that provide it, and back."""

from __future__ import annotations

import re
from collections.abc import Collection, Hashable, Iterable, Iterator
from functools import lru_cache
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from reviewbot.facts import COMPUTED, NONE, PARAMETER, Key, KeySpace, Kind, Mount, Site, Space
from reviewbot.languages.language import Module, Origin
from reviewbot.languages.url_keys import normal_path, path_of_file
from reviewbot.resolve import urls
from reviewbot.resolve.memo import Table
from reviewbot.resolve.resolution import UNRESOLVED, Evidence, Resolution, Status, guessed
from reviewbot.resolve.source import Def, Source
from reviewbot.resolve.values import UNKNOWN, ModuleValue, Value, either, options

if TYPE_CHECKING:
    from reviewbot.resolve.resolver import Resolver

_HOLE = re.compile(f"({re.escape(PARAMETER)}|{re.escape(COMPUTED)})")
_ANY_HOLE = re.compile(r"\{\W?\}")
_WORD = re.compile(r"\w+")
_MOST_PREFIXES, _MOST_STEPS = 64, 500


class Provider(NamedTuple):
    key: Key
    """With its full name, after every prefix."""
    definition: Def
    group: int = NONE


class _Mounts(NamedTuple):
    by_group: dict[Hashable, list[tuple[Source, Mount]]]
    unread: list[tuple[Source, Mount]]
    """Those of a group that is not the repository's, or not known."""


class Keys:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._providers: Table[Hashable, list[Provider]] = resolver.lasting_table()
        self._matches: Table[Key, list[Provider]] = resolver.lasting_table()
        self._scopes: Table[tuple[Source, int], frozenset[str]] = resolver.lasting_table()
        self._known_prefixes: Table[tuple[KeySpace, Source, int], list[str]] = resolver.lasting_table()
        self._mounts: Table[KeySpace, _Mounts] = resolver.lasting_table()
        self._by_word: Table[KeySpace, dict[str, list[Provider]]] = resolver.lasting_table()

    def resolve(self, source: Source, key: Key) -> Resolution:
        targets = tuple(dict.fromkeys(provider.definition for provider in self.matches(source, key)))
        if not targets:
            return UNRESOLVED
        if COMPUTED in key.name and len(targets) > 1 and not key.space.is_url:
            return guessed(targets)
        return Resolution(Status.FOUND, targets, Evidence.KEY)

    def value(self, source: Source, key: Key) -> Value:
        """Return what a key stands for: the `value` of a `KEY` definition, and otherwise the definition itself."""
        values = [self._value_of(target) for target in self.resolve(source, key).targets]
        return either(values) if values else UNKNOWN

    def _value_of(self, target: Def) -> Value:
        if target.kind is Kind.KEY:
            return self._resolver.evaluator.value(target.source, target.data.value)
        if target.kind is Kind.MODULE:
            return ModuleValue(Module(target.path, Origin.REPOSITORY, (target.path,)), target.source.modules)
        return self._resolver.bindings.defined(target)

    def matches(self, source: Source, key: Key) -> list[Provider]:
        """Return the providers that fit a use best: those with the fewest parameters."""
        if key.space.is_url:
            return self.routes(key, source)
        if (found := self._matches.get(key)) is None:
            near = self._files_named(source, key) if key.space.folders else self._near(key)
            fitting = [provider for provider in near if _fits(key, provider.key) and _is_in(provider, key.folder)]
            fewest = min((provider.key.name.count(PARAMETER) for provider in fitting), default=0)
            found = self._matches[key] = [
                provider for provider in fitting if COMPUTED in key.name or provider.key.name.count(PARAMETER) == fewest
            ]
        if not key.space.is_scoped:
            return found
        own = [provider for provider in found if source.path in self.scope(provider)]
        return own or [provider for provider in found if provider.group == NONE]

    def routes(self, key: Key, source: Source | None = None) -> list[Provider]:
        """Return the routes that are nearest to a request. One that a test sets up serves only that file."""
        if (by_word := self._by_word.get(key.space)) is None:
            by_word = {}
            for provider in self.providers(key.space):
                for word in _WORD.findall(_search_word(provider.key))[-1:]:
                    by_word.setdefault(word, []).append(provider)
            self._by_word[key.space] = by_word
        fitting = [
            (distance, provider)
            for word in dict.fromkeys(_WORD.findall(key.name))
            for provider in by_word.get(word, ())
            if (distance := urls.distance(key, provider.key))
        ]
        own = [entry for entry in fitting if entry[1].definition.source is source]
        fitting = own or [entry for entry in fitting if not entry[1].definition.is_test]
        nearest = min((distance for distance, _ in fitting), default=None)
        return [provider for distance, provider in fitting if distance == nearest]

    def possible_provider(self, source: Source, key: Key) -> str | None:
        """Return a file that may provide a key, under a name that cannot be read in full."""
        if key.space.folders and (alike := source.modules.paths_ending(key.name + key.space.suffix)):
            return alike[0]
        for provider in self._near(key):
            if COMPUTED in provider.key.name and _pattern(provider.key).fullmatch(key.name):
                return provider.definition.path
        return None

    def possible_routes(self, key: Key) -> list[Provider]:
        """Return the routes that would serve a request, given a mount or a part of the path that cannot be read."""
        routes = self.providers(key.space)
        return [route for route in routes if urls.may_serve(key, route.key) and not route.definition.is_test]

    def scope(self, provider: Provider) -> Collection[str]:
        """Return the files in which a scoped key is seen, unless that is all."""
        source, space = provider.definition.source, provider.key.space
        if (found := self._scopes.get((source, provider.group))) is None:
            paths = self._files(source, provider.group)
            for path in paths:  # It grows on the way.
                inner = self._resolver.source(path)
                for mount in inner.mounts if inner else ():
                    if inner and mount.space == space:
                        paths += [further for further in self._files(inner, mount.group) if further not in paths]
            found = self._scopes[source, provider.group] = frozenset(paths)
        return found

    def _files(self, source: Source, group: int) -> list[str]:
        values = options(self._resolver.evaluator.value(source, group))
        return [path for value in values if type(value) is ModuleValue for path in value.module.files]

    def _files_named(self, source: Source, key: Key) -> list[Provider]:
        files = self._resolver.sources(source.modules.paths_ending(key.name + key.space.suffix))
        return [provider for file in files for provider in self.provided_in(file, key.space)]

    def providers(self, space: KeySpace, words: Iterable[str] = ()) -> list[Provider]:
        """Return a space's providers in the files that hold one of these words, or else one of the space's own."""
        wanted = space, tuple(words) or space.words
        if (found := self._providers.get(wanted)) is None:
            found = [provider for source in self._holding(wanted[1]) for provider in self.provided_in(source, space)]
            for source, mount in self._mounts_of(space).unread:
                found += [
                    Provider(Key(space, prefix + mount.prefix + COMPUTED), source.definitions[0])
                    for prefix in self._prefixes(space, source, mount.parent)
                ]
            self._providers[wanted] = found
        return found

    def provided_in(self, source: Source, space: KeySpace | None = None) -> Iterator[Provider]:
        for entry in source.provided:
            if space not in (None, (key := entry.key).space):
                continue
            if key.space.folders:
                names = _names_by_path(key.space, source.path)
            elif entry.file and not key.space.is_url:
                names = [module + key.name for module in _dotted_names(source.path, entry.file)]
            elif entry.file:
                names = [] if (name := path_of_file(source.path, entry.file)) is None else [name]
            else:
                names = [prefix + key.name for prefix in self._prefixes(key.space, source, entry.group)]
            if key.space.is_url:
                names = list(dict.fromkeys(map(normal_path, names)))
            for name in names:
                yield Provider(replace(key, name=name), source.definitions[entry.definition], entry.group)

    def candidates(self, definition: Def) -> Iterator[tuple[Source, Site]]:
        """Yield the sites that may use a key that a definition provides."""
        if any(entry.definition == definition.index for entry in definition.source.provided):
            for provider in self.provided_in(definition.source):
                if provider.definition is definition:
                    yield from self.sites_near(provider.key)

    def sites_near(self, provided: Key) -> Iterator[tuple[Source, Site]]:
        """Yield the uses of a provided key, and perhaps others of its space."""
        is_readable = provided.space.is_url or COMPUTED not in provided.name
        for source in self._holding([_search_word(provided)]) if is_readable else ():
            for site in source.sites.get(provided.space.label, ()):
                if type(key := source.expressions[site.expression]) is Key and _fits(key, provided):
                    yield source, site

    def words_of(self, space: KeySpace) -> set[str]:
        """Return texts of which each use of a space's keys holds one."""
        return {word for provider in self.providers(space) if (word := _search_word(provider.key))}

    def _near(self, key: Key) -> list[Provider]:
        space = key.space
        spelled = self.providers(space, [_search_word(key)]) if space.is_scoped or not space.words else []
        return spelled + self.providers(space) if space.words else spelled

    def _holding(self, words: Iterable[str]) -> list[Source]:
        files = self._resolver.files
        return self._resolver.sources({path for word in words if word for path in files.containing(word)})

    # ---- Prefixes

    def _prefixes(self, space: KeySpace, source: Source, group: int) -> list[str]:
        """Return each text that the mounts of a group put before its keys."""
        if (found := self._known_prefixes.get((space, source, group))) is None:
            found = self._prefixes_within(space, source, group, (), count())
            self._known_prefixes[space, source, group] = found
        return found

    def _prefixes_within(
        self, space: KeySpace, source: Source, group: int, within: tuple[Mount, ...], steps: Iterator[int]
    ) -> list[str]:
        """Return the same on the paths that avoid these mounts. Groups that mount each other have very many."""
        if next(steps) > _MOST_STEPS:
            return [COMPUTED]
        by_group = self._mounts_of(space).by_group
        if not by_group:
            return [""]
        mounts = [entry for identity in self._identities(source, group) for entry in by_group.get(identity, ())]
        own = [mount.prefix for _, mount in mounts if mount.is_own] or [""]
        found = [
            outer + middle
            for holder, mount in mounts
            if not mount.is_own and not any(mount is seen for seen in within)
            for outer in self._prefixes_within(space, holder, mount.parent, (*within, mount), steps)
            for middle in _joined(mount, own)
        ]
        distinct = list(dict.fromkeys(found or own))
        return distinct if len(distinct) <= _MOST_PREFIXES else [COMPUTED]

    def _mounts_of(self, space: KeySpace) -> _Mounts:
        if (found := self._mounts.get(space)) is None:
            found = _Mounts({}, [])
            for source in () if space.is_scoped else self._holding(space.words):
                for mount in (mount for mount in source.mounts if mount.space == space):
                    identities = self._identities(source, mount.group)
                    for identity in identities:
                        found.by_group.setdefault(identity, []).append((source, mount))
                    if not (identities or mount.is_own or mount.is_optional):
                        found.unread.append((source, mount))
            self._mounts[space] = found
        return found

    def _identities(self, source: Source, group: int) -> list[Hashable]:
        """Return what tells a group from others, under any import of it: its variable, or its file."""
        if group == NONE:
            return [source.path]
        meaning = self._resolver.evaluator.meaning(source, group, narrowed=False)
        values = [option for value in meaning.values for option in options(value)]
        hits = list(meaning.hits)
        for value in values:
            if type(value) is ModuleValue and (default := source.traits.names.default_export):
                hits += self._resolver.modules.member(value, default, Space.VALUE).hits
        variables = [(hit.source.path, hit.bindings[0].scope, hit.bindings[0].name) for hit in hits]
        modules = [value.module for value in values if type(value) is ModuleValue]
        own = [module for module in modules if module.origin is Origin.REPOSITORY]
        return [*variables, *(path for module in own for path in module.files or [module.key])]


def _names_by_path(space: KeySpace, path: str) -> list[str]:
    steps = path.removesuffix(space.suffix).split("/")
    return ["/".join(steps[at + 1 :]) for at, step in enumerate(steps[:-1]) if step in space.folders]


def _dotted_names(path: str, pattern: str) -> list[str]:
    """Return each name that a file may be imported by, since any folder above it may be the root."""
    steps = match[1].split("/") if (match := re.search(pattern, path)) else []
    return [".".join(steps[at:]) for at in range(len(steps))]


def _is_in(provider: Provider, folder: str) -> bool:
    return not folder or f"/{folder}/" in f"/{provider.definition.path}"


def _joined(mount: Mount, own: list[str]) -> list[str]:
    if mount.replaces_own:
        return [mount.prefix]
    return [mount.prefix, *filter(None, own)] if mount.is_alias else [mount.prefix + prefix for prefix in own]


def _fits(used: Key, provided: Key) -> bool:
    """Return whether a use certainly means a provider. It must spell the word by which that one's uses are found."""
    if used.space != provided.space or (used.variant and provided.variant and used.variant != provided.variant):
        return False
    if used.space.is_url:
        return bool(urls.distance(used, provided))
    if COMPUTED in provided.name:
        return False
    if used.name == provided.name:
        return bool(_search_word(provided))
    if PARAMETER in provided.name and _pattern(provided).fullmatch(used.name):
        return bool(_search_word(provided))
    is_like = COMPUTED in used.name and _pattern(used).fullmatch(provided.name)
    return bool(is_like) and {*_WORD.findall(_search_word(provided))} <= {*_WORD.findall(used.name)}


def _search_word(key: Key) -> str:
    """Return words that every use spells. A prefix may be added for it elsewhere, so they are the last segment's."""
    segments = key.name.split(key.space.separator) if key.space.separator else [key.name]
    pieces = [piece for segment in segments for piece in _ANY_HOLE.split(segment) if _WORD.search(piece)]
    return key.word or "".join(pieces[-1:])


@lru_cache(maxsize=4096)
def _pattern(key: Key) -> re.Pattern[str]:
    holes = {PARAMETER: f"[^{re.escape(key.space.separator)}]+" if key.space.separator else ".+", COMPUTED: ".*"}
    return re.compile("".join(holes.get(part) or re.escape(part) for part in _HOLE.split(key.name)))
