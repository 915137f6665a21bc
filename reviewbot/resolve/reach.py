"""Finds the files that can reach a definition through imports, without parsing any.

Where a name is common, only those files are searched for it. A site elsewhere could only be a guess.
"""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Callable, Collection
from functools import cache, partial
from operator import attrgetter
from typing import TYPE_CHECKING

from reviewbot.facts import Space
from reviewbot.resolve.source import Source

if TYPE_CHECKING:
    from reviewbot.resolve.resolver import Resolver

_MOST_EXAMINED = 2000
"""Past this many possible importers, a module is so widely used that following them saves nothing."""
_EXAMINED_FOR_A_HOLDER = 5
"""Finding this many files' imports in their text costs about half as much as parsing one."""
_WILDCARDS = [
    re.compile(pattern) for pattern in (r"import[\s\\]*\*", r"""\*\s*(?:;|,?\s*\}|from\s*["'])""", r"require\(")
]
"""Each starts with fixed text, which makes a search many times quicker."""


class Reach:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._files = resolver.files
        self._candidates = cache(self._find_candidates)
        self._importers = cache(self._find_importers)
        self._holders_by_visible_file = cache(self._group_by_visible_file)
        self._visible_files = cache(self._find_visible_files)
        self._templates = cache(self._find_templates)
        self.using_on_others = cache(self._using_on_others)
        self.may_have_wildcard = cache(self._may_have_wildcard)

    def borrow(self, *others: Reach) -> None:
        """Take the importers from other snapshots that hold all these files between them. Extra ones do no harm."""

        def in_any(find: Callable[[Reach], Callable[[str], Collection[str]]], path: str) -> list[str]:
            found = {user for other in others if path in other._files.paths for user in find(other)(path)}
            return sorted(user for user in found if user in self._files.paths)

        self._candidates = cache(partial(in_any, attrgetter("_candidates")))
        self._importers = cache(partial(in_any, attrgetter("_importers")))
        self._visible_files = cache(partial(in_any, attrgetter("_visible_files")))

    def holders(self, name: str, home: Source, *, is_member: bool) -> Collection[str] | None:
        """Return the files that hold a name and can take it from a file, or None if looking at them all is quicker.

        Any importer can pass on a value, and so its members. A top-level name is passed on unspelled only by a
        wildcard, or with its whole module. The caller asks again for each file that passes it on by name.
        """
        holders = self._files.containing(name)
        most = min(_MOST_EXAMINED, _EXAMINED_FOR_A_HOLDER * len(holders))
        examined = set(self._candidates(home.path))
        reached, followed = {home.path}, {home.path}
        pending = deque(followed)
        while pending and len(examined) <= most:
            path = pending.popleft()
            reached.update(self._importers(path))
            for user in self._importers(path):
                if len(examined) <= most and user not in followed and (is_member or self._passes_on(user, path, home)):
                    followed.add(user)
                    pending.append(user)
                    examined.update(self._candidates(user))
        if len(examined) > most:
            return None
        viewers = self._holders_by_visible_file(name)
        found = {path for path in reached if path in holders}.union(*(viewers.get(path, ()) for path in followed))
        return found.union(self._templates(name) if is_member else ()) if 2 * len(found) < len(holders) else None

    def may_use(self, user: str, home: Source, *, is_member: bool) -> bool:
        """Return whether imports lead from a file to another. A member may also come on a value that it is handed."""
        reached = [home.path]
        for path in reached:
            if path == user or self.sees_without_import(user, path) or len(reached) > _MOST_EXAMINED:
                return True
            reached += sorted(set(self._candidates(path)).difference(reached))
        is_global = home.traits.names.open_globals and not home.facts.exports
        return is_global or (is_member and any(other != user for other in self._candidates(user)))

    def with_importers(self, paths: Collection[str], most: int) -> tuple[list[str], list[str]]:
        """Return these files with up to `most` that import them, and those of them whose importers did not fit."""
        found, left = dict.fromkeys(sorted(paths)), []
        for path in sorted(found, key=lambda path: len(self._candidates(path))):
            is_affordable = len(self._candidates(path)) <= _EXAMINED_FOR_A_HOLDER * most + len(paths)
            new = {*self._importers(path)}.difference(found) if is_affordable else None
            if new is None or len(found) + len(new) > len(paths) + most:
                left.append(path)
            else:
                found |= dict.fromkeys(sorted(new))
        return list(found), left

    def sees_without_import(self, user: str, definer: str) -> bool:
        """Return whether one file can use another's names with no import, as the files of a Go package can."""
        return definer in self._visible_files(user)

    def _passes_on(self, importer: str, path: str, home: Source) -> bool:
        return self.may_have_wildcard(importer) or (path == home.path and home.modules.may_hold_module(importer, path))

    def _find_candidates(self, path: str) -> Collection[str]:
        language = self._files.language(path)
        return tuple(self._resolver.module_map(language).importers(path)) if language else ()

    def _find_importers(self, path: str) -> list[str]:
        if not (language := self._files.language(path)):
            return []
        modules = self._resolver.module_map(language)
        return [user for user in self._candidates(path) if modules.may_import(user, path)]

    def _find_templates(self, name: str) -> list[str]:
        """Return the templates that hold a name. They are handed values, and import nothing."""
        languages = ((path, self._files.language(path)) for path in self._files.containing(name))
        return [path for path, language in languages if language and language.is_template]

    def _group_by_visible_file(self, name: str) -> dict[str, list[str]]:
        """Return, for each file, those that hold a name and see it with no import."""
        viewers = defaultdict(list)
        for user in self._files.containing(name):
            for definer in self._visible_files(user):
                viewers[definer].append(user)
        return viewers

    def _find_visible_files(self, user: str) -> list[str]:
        if not (language := self._files.language(user)):
            return []
        modules = self._resolver.module_map(language)
        around = (module for space in (Space.VALUE, Space.INJECTED) for module in modules.surroundings(user, space))
        return [path for module in around for path in module.files if path in self._files.paths]

    def _using_on_others(self, name: str, own_prefixes: tuple[str, ...]) -> list[str]:
        """Return the files that hold a name other than after one of these texts."""
        whole = re.compile(rf"{re.escape(name)}\b(?<!\w{re.escape(name)})")
        texts = ((path, self._files.read(path) or "") for path in self._files.containing(name))
        return [
            path
            for path, text in texts
            if not all(text.endswith(own_prefixes, 0, found.start()) for found in whole.finditer(text))
        ]

    def _may_have_wildcard(self, path: str) -> bool:
        text = self._files.read(path) or ""
        return any(pattern.search(text) for pattern in _WILDCARDS)
