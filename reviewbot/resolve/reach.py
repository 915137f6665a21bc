"""Finds the files that can reach a definition through imports, without parsing any.

Where a name is common, only those files are searched for it. A site elsewhere could only be a guess.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cache
from typing import TYPE_CHECKING

from reviewbot.facts import Space
from reviewbot.resolve.source import Source

if TYPE_CHECKING:
    from reviewbot.resolve.resolver import Resolver

_MOST_FOLLOWED = 400
"""Past this many files on the way, a module is so widely used that following its importers saves nothing."""
_WILDCARD = re.compile(r"(?:import|export|type|::|\{|,)\s*\*|\.\.\.\s*require|= *require\(")


class Reach:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._files = resolver.files
        self._importers = cache(self._find_importers)
        self._holders_by_visible_file = cache(self._group_by_visible_file)
        self._visible_files = cache(self._find_visible_files)
        self.may_have_wildcard = cache(self._may_have_wildcard)

    def holders(self, name: str, home: Source, *, is_member: bool) -> Collection[str] | None:
        """Return the files that hold a name and can reach its file, or None if too many can.

        Any importer can pass on a value, and so its members. A top-level name goes on only through a file that spells
        it or has a wildcard, or through a direct importer, which may re-export the module itself.
        """
        holders = self._files.containing(name)
        reached, followed = {home.path}, [home.path]
        for path in followed:
            for importer in self._importers(path):
                if importer not in reached:
                    reached.add(importer)
                    if is_member or path == home.path or importer in holders or self.may_have_wildcard(importer):
                        followed.append(importer)
            if len(followed) > _MOST_FOLLOWED:
                return None
        viewers = self._holders_by_visible_file(name)
        return {path for path in reached if path in holders}.union(*(viewers.get(path, ()) for path in followed))

    def sees_without_import(self, user: str, definer: str) -> bool:
        """Return whether one file can use another's names with no import, as the files of a Go package can."""
        return definer in self._visible_files(user)

    def _find_importers(self, path: str) -> Collection[str]:
        if not (language := self._files.language(path)):
            return ()
        modules = self._resolver.module_map(language)
        candidates = modules.importers(path)
        if len(candidates) > 4 * _MOST_FOLLOWED:
            return candidates
        return [user for user in candidates if modules.may_import(user, path)]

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

    def _may_have_wildcard(self, path: str) -> bool:
        return bool(_WILDCARD.search(self._files.read(path) or ""))
