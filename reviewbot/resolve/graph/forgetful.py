"""A resolver for a pass over every file, which bounds its memory by forgetting. Its answers are the plain one's."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, cast
from weakref import ref

from reviewbot.facts import Kind, Mount, Provided
from reviewbot.languages.language import Files, Language
from reviewbot.languages.packed import Facts
from reviewbot.resolve.memo import Table
from reviewbot.resolve.resolver import Refine, Resolver
from reviewbot.resolve.search import Search
from reviewbot.resolve.source import Def, Source

_MOST_SITES = 28_000
"""How much is kept, in resolved sites. Each takes about a kilobyte."""
_OPEN_FILE, _UNRESOLVED_SITE = 10, 0.15
"""What an open file takes in those units, and each of its sites."""


class ForgetfulResolver(Resolver):
    def __init__(
        self, files: Files, release: Callable[[], None], refine: Refine | None = None, most_sites: int = _MOST_SITES
    ) -> None:
        """Make the resolver. `release` makes `files` let go of the facts that it has given."""
        self._tables: list[dict[Any, Any]] = []
        self._open: list[Source] = []
        self._release = release
        self._most_sites = most_sites
        self._held = 0.0
        super().__init__(files, refine)
        self.search = _IndexedSearch(self, release)

    def table(self) -> Table[Any, Any]:
        self._tables.append({})
        return self._tables[-1]

    def lasting_table(self) -> Table[Any, Any]:
        return {}

    def new_source(self, path: str, facts: Facts, language: Language) -> Source:
        return self._opened(super().new_source(path, facts, language))

    def rest(self, sites: int) -> None:
        self._held += sites
        if self._held <= self._most_sites:
            return
        # Answers are keyed by the identity of records, so they go together. A definition stays while anything holds it.
        for table in self._tables:
            table.clear()
        sources, self._open, self._held = self._open, [], 0.0
        for source in sources:
            source.values = {}
        for source in sources:
            _Closed.close(source, partial(self._reopen, source.path, source.language, _held_elsewhere(source)))
        self._release()

    def _reopen(self, path: str, language: Language, held: dict[int, Def], source: Source) -> None:
        facts = self.files.facts(path)
        assert facts, f"{path} was read before"
        Source.__init__(source, path, facts, language, self.module_map(language))
        _made(source).update(held)
        self._opened(source)

    def _opened(self, source: Source) -> Source:
        self._open.append(source)
        self._held += _OPEN_FILE + _UNRESOLVED_SITE * len(source.facts.sites)
        return source


class _Closed(Source):
    """A source that has let go of its facts, and becomes a plain one again when they are needed.

    It changes its class so that an open source pays nothing for this.
    """

    _KEPT = ("path", "language", "traits", "modules", "in_prelude", "in_test")
    _provided: list[Provided]
    _mounts: list[Mount]

    @classmethod
    def close(cls, source: Source, reopen: Callable[[Source], None]) -> None:
        """Close a source. It keeps the small tables that searches ask of every file which holds a word."""
        facts, kept = source.facts, {name: getattr(source, name) for name in cls._KEPT}
        source.__dict__ = {"_reopen": reopen, "_provided": facts.provided, "_mounts": facts.mounts, **kept}
        source.__class__ = cls

    @property
    def provided(self) -> list[Provided]:
        return self._provided

    @property
    def mounts(self) -> list[Mount]:
        return self._mounts

    def __getattr__(self, name: str) -> Any:
        reopen = vars(self).pop("_reopen")
        self.__class__ = Source  # type: ignore[assignment]
        reopen(self)
        return getattr(self, name)


def _made(source: Source) -> dict[int, Def]:
    return cast(dict[int, Def], source.definitions)


def _held_elsewhere(source: Source) -> dict[int, Def]:
    """Drop a source's definitions, and return those that live on. They must stay the only objects for them."""
    weak = {index: ref(definition) for index, definition in _made(source).items()}
    _made(source).clear()
    return {index: definition for index, reference in weak.items() if (definition := reference())}


class _IndexedSearch(Search):
    """Finds a name's symbols in a table of who declares what, and not by opening each file that holds the word."""

    def __init__(self, resolver: Resolver, release: Callable[[], None]) -> None:
        super().__init__(resolver)
        self._release = release
        self._declarers: dict[str, dict[str, list[str]]] = {}

    def named(self, name: str, like: Source) -> list[Def]:
        family = like.language.family
        if family not in self._declarers:
            self._declarers[family] = self._read_declarers(family)
        if not (paths := self._declarers[family].get(name)):
            return []
        holders = self._resolver.sources_containing(name, like, paths)
        return [found for source in holders for found in source.symbols.get(name, ()) if found.kind is not Kind.KEY]

    def _read_declarers(self, family: str) -> dict[str, list[str]]:
        files, declarers = self._resolver.files, dict[str, list[str]]()
        languages = ((path, files.language(path)) for path in files.sources)
        paths = [path for path, own in languages if own and own.family == family and not own.is_template]
        for start in range(0, len(paths), 100):
            files.prefetch(some := paths[start : start + 100])
            for path in some:
                for name in facts.symbols if (facts := files.facts(path)) else ():
                    declarers.setdefault(name, []).append(path)
            self._release()
        return declarers
