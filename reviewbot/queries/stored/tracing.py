"""A resolver that logs what it reads. Its answers are the same as the plain one's."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property, partial
from typing import Any, cast

from reviewbot.facts import NONE, Binding, Mount, Provided, Site
from reviewbot.languages.language import PRELUDE, Files, Language, ModuleMap
from reviewbot.languages.packed import Facts
from reviewbot.languages.records import Filled
from reviewbot.queries.stored.questions import WORDS, Question, encoded, fingerprint
from reviewbot.queries.stored.reads import Read, TracedTable, Trail, read
from reviewbot.queries.stored.surface import holder_name, is_shared
from reviewbot.resolve.resolution import Resolution
from reviewbot.resolve.resolver import Resolver
from reviewbot.resolve.search import Search
from reviewbot.resolve.source import Def, Source


class TracedResolver(Resolver):
    def __init__(self, files: Files) -> None:
        self.trail = Trail()
        self.answers: dict[bytes, int] = {}
        """The fingerprint of what a module map said to each question."""
        self.words: set[str] = set()
        self._untraced = files
        super().__init__(cast(Files, _TracedFiles(files, self._note_word)))
        self.search = _TracedSearch(self)
        self._maps: dict[str, ModuleMap] = {}

    def table(self) -> TracedTable:
        return TracedTable(self.trail)

    def resolve_once(self, source: Source, site: Site) -> Resolution:
        self.trail.begin_question()
        return super().resolve_once(source, site)

    def source(self, path: str) -> Source | None:
        self.trail.note(read(Read.FILE, path))
        return super().source(path)

    def new_source(self, path: str, facts: Facts, language: Language) -> Source:
        if language.family not in self._maps:
            traced = _TracedModules(language.modules(self._untraced), language.family, self)
            self._maps[language.family] = cast(ModuleMap, traced)
        modules = self._maps[language.family]
        if not path.startswith(PRELUDE):
            return _TracedSource(path, facts, language, modules, self.trail)
        source = Source(path, facts, language, modules)
        source.values = self.table()
        return source

    def sources_containing(self, word: str, like: Source, within: Collection[str] | None = None) -> list[Source]:
        self._note_word(word.lstrip("#"))
        return super().sources_containing(word, like, within)

    def namesakes(self, name: str, find: Callable[[], list[Def]]) -> list[Def]:
        """Find a name's definitions, logging one read instead of one for each file that contains the word."""
        word = name.lstrip("#")
        was_asked = word in self.words
        with self.trail.paused():
            found = find()
        if not was_asked:
            self.words.discard(word)
        self.trail.note(read(Read.NAMESAKES, name))
        return found

    def _note_word(self, word: str) -> None:
        self.words.add(word)
        self.trail.note(read(Read.QUESTION, encoded((WORDS, "", (word,))).decode()))


class _TracedSearch(Search):
    def __init__(self, resolver: TracedResolver) -> None:
        super().__init__(resolver)
        self._traced = resolver

    def named(self, name: str, like: Source) -> list[Def]:
        return self._traced.namesakes(name, partial(super().named, name, like))


class _TracedFiles:
    def __init__(self, files: Files, note_word: Callable[[str], None]) -> None:
        self._files = files
        self._note_word = note_word

    def __getattr__(self, name: str) -> Any:
        return getattr(self._files, name)

    def containing(self, word: str) -> Collection[str]:
        self._note_word(word)
        return self._files.containing(word)


class _TracedModules:
    """Wraps a module map and logs its answers, to be checked later. Its own caches rule out tracing inside it."""

    def __init__(self, modules: ModuleMap, family: str, resolver: TracedResolver) -> None:
        self._modules = modules
        self._family = family
        self._resolver = resolver
        self._known: dict[Question, tuple[Any, int]] = {}

    def __getattr__(self, method: str) -> Callable[..., Any]:
        ask = partial(self._ask, method)
        setattr(self, method, ask)
        return ask

    def _ask(self, method: str, *arguments: Any) -> Any:
        question = self._family, method, arguments
        if (known := self._known.get(question)) is None:
            answer, text = getattr(self._modules, method)(*arguments), encoded(question)
            self._resolver.answers[text] = fingerprint(answer)
            known = self._known[question] = answer, read(Read.QUESTION, text.decode())
        self._resolver.trail.note(known[1])
        return known[0]


class _TracedSource(Source):
    def __init__(self, path: str, facts: Facts, language: Language, modules: ModuleMap, trail: Trail) -> None:
        super().__init__(path, facts, language, modules)
        self._trail = trail
        self._all = read(Read.EVERYTHING, self.path)
        self._everything = partial(trail.note, self._all)
        self.values = TracedTable(trail)
        self.expressions = _Watched(self.expressions, self._everything)
        self.definitions = _Watched(self.definitions, self._everything)
        self.bindings = Filled(self._bound)

    def _bound(self, scope: int) -> dict[str, list[Binding]]:
        names = self.facts.bound[scope]
        if scope == NONE or not is_shared(self.facts, scope):
            return names
        members = read(Read.MEMBERS, self.path, holder_name(self.facts, scope))
        return _TracedNames(names, Read.NAME, self.path, members, self._trail)

    @cached_property
    def symbols(self) -> Mapping[str, list[Def]]:
        return _TracedNames(super().symbols, Read.SYMBOLS, self.path, self._all, self._trail)

    @cached_property
    def aliases(self) -> Mapping[str, list[tuple[Binding, int]]]:
        return _TracedNames(super().aliases, Read.ALIASES, self.path, self._all, self._trail)

    def derived(self, names: Collection[str]) -> list[Def]:
        self._trail.note(read(Read.DERIVED, self.path))
        return super().derived(names)

    @property
    def extensions(self) -> list[Def]:
        self._trail.note(read(Read.EXTENSIONS, self.path))
        return super().extensions

    @property
    def provided(self) -> list[Provided]:
        self._trail.note(read(Read.KEYS, self.path))
        return super().provided

    @property
    def mounts(self) -> list[Mount]:
        self._trail.note(read(Read.KEYS, self.path))
        return super().mounts

    @property
    def sites(self) -> Mapping[str, list[Site]]:
        self._everything()
        return super().sites


class _Watched(list[Any]):
    """A list that logs a read when it is iterated. Indexing logs none, since the index came from an earlier read."""

    def __init__(self, items: Iterable[Any], note: Callable[[], None]) -> None:
        super().__init__(items)
        self._note = note

    def __iter__(self) -> Iterator[Any]:
        self._note()
        return super().__iter__()


class _TracedNames(dict[str, Any]):
    """A table of names that logs each look-up. Iterating over it logs the read `whole`."""

    __slots__ = ("_kind", "_path", "_trail", "_whole")

    def __init__(self, names: Mapping[str, Any], kind: Read, path: str, whole: int, trail: Trail) -> None:
        super().__init__(names)
        self._kind, self._path, self._whole, self._trail = kind, path, whole, trail

    def get(self, name: str, default: Any = None, /) -> Any:
        self._trail.note(read(self._kind, self._path, name))
        return super().get(name, default)

    def __getitem__(self, name: str) -> Any:
        self._trail.note(read(self._kind, self._path, name))
        return super().__getitem__(name)

    def __contains__(self, name: object) -> bool:
        self._trail.note(read(self._kind, self._path, str(name)))
        return super().__contains__(name)

    def __iter__(self) -> Iterator[str]:
        self._trail.note(self._whole)
        return super().__iter__()

    def items(self) -> Any:
        return [(name, self[name]) for name in self]

    def values(self) -> Any:
        return [self[name] for name in self]
