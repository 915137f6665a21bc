"""The index of a repository, and its view of one snapshot."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from itertools import chain, pairwise
from weakref import WeakKeyDictionary

from reviewbot.config import Settings
from reviewbot.frameworks import RegistryWithFrameworks, prelude_of
from reviewbot.git.diff import FileChange
from reviewbot.git.objects import Unread
from reviewbot.git.repo import Repository
from reviewbot.git.snapshot import Snapshot
from reviewbot.index import caches
from reviewbot.index.file_types import is_prose, may_hold_code, unread_type
from reviewbot.index.parses import Job, Parses, Source
from reviewbot.index.pool import Progress
from reviewbot.index.skipping import BUILT, EXCLUDED, GENERATED, GENERATED_NAMES, Skipping
from reviewbot.index.store import Store
from reviewbot.index.words import READ_AS, WordIndex
from reviewbot.languages.bodies import Part, Span
from reviewbot.languages.excerpts import spans_beside
from reviewbot.languages.fingerprints import Extent, Fingerprint
from reviewbot.languages.language import PRELUDE, Language
from reviewbot.languages.packed import Facts
from reviewbot.languages.records import Filled
from reviewbot.text import decode

_TEXTS_KEPT, _SPLIT_TEXTS_KEPT = 10_000, 256
_OWN_TEXTS = "<texts>"


class Index:
    """What all snapshots of a repository share. Use it in a `with`, from one thread at a time."""

    def __init__(self, repo: Repository, settings: Settings, progress: Progress | None = None) -> None:
        self.repo = repo
        self.settings = settings
        self.registry = RegistryWithFrameworks(settings.languages)
        self.store = Store(settings.cache_folder / caches.cache_name(repo.common_dir))
        self.words = WordIndex(self.store, repo.objects)
        self.parses = Parses(self.store, repo.objects, self.registry, settings)
        self.parses.progress = progress
        self._preludes: dict[str, Source | None] = {}
        self._dialects: WeakKeyDictionary[Snapshot, dict[str, str]] = WeakKeyDictionary()
        self.text = lru_cache(_TEXTS_KEPT)(self._read_text)

    def files(
        self, snapshot: Snapshot, base: SnapshotFiles | None = None, changed: Iterable[FileChange] = ()
    ) -> SnapshotFiles:
        """Return a snapshot's files. A `base` decides which of those that it has too are skipped or generated."""
        return SnapshotFiles(self, snapshot, base, changed)

    def dialects(self, snapshot: Snapshot) -> dict[str, str]:
        """Return the dialect of each of a snapshot's files that has one, skipped or not, in order of path."""
        if snapshot not in self._dialects:
            self._dialects[snapshot] = self.registry.dialects(sorted(snapshot.blobs), snapshot.blobs)
        return self._dialects[snapshot]

    @property
    def notices(self) -> list[str]:
        """Return what went wrong with the cache, if anything."""
        return self.store.notices

    def expect(self, paths: Iterable[str]) -> None:
        """Start a parser if these paths will need one. Their languages are loaded first, for it to inherit."""
        dialects = set(self.registry.dialects(paths).values())
        for dialect in dialects:
            self.registry.language(dialect)
        if dialects:
            self.parses.pool.start()

    def prelude(self, path: str) -> Source | None:
        """Return the blob and dialect of a prelude stub, which is parsed and cached like any other file."""
        if path not in self._preludes:
            data, dialect = _stub(path), self.registry.dialect_of(path)
            found = data and dialect and Source(self.repo.objects.add(data), dialect, even_built=True)
            self._preludes[path] = found or None
        return self._preludes[path]

    def warm_preludes(self, dialects: Iterable[str]) -> None:
        families = dict.fromkeys(self.registry.language(dialect).family for dialect in dialects)
        paths = [f"{PRELUDE}{family}/{name}" for family in families for name in prelude_of(family)]
        self.parses.warm(list(filter(None, map(self.prelude, paths))))

    def _read_text(self, blob: str) -> str | None:
        data = self.repo.objects.read(blob)
        return None if isinstance(data, Unread) else decode(data)

    def close(self) -> None:
        self.parses.close()
        self.repo.close()
        self.store.close()
        if self.store.written:
            caches.trim(self.settings.cache_folder, self.settings.cache_max_mb * 1_000_000)

    def __enter__(self) -> Index:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class SnapshotFiles:
    """Implements `Files`. A skipped file stays in `paths`, and has no facts."""

    def __init__(
        self, index: Index, snapshot: Snapshot, base: SnapshotFiles | None, changed: Iterable[FileChange]
    ) -> None:
        self.snapshot = snapshot
        self._base = base
        self._old_paths = {new: old for old, new in changed if old and new}
        self._unread_blobs: dict[str, dict[str, list[str]]] = {}
        self._problems: dict[str, str] = {}
        self._unsearchable: dict[str, str] = {}
        self._index = index
        self._skipping = Skipping(snapshot.blobs)
        self._languages = Filled(self._find_language)
        self._facts: dict[str, Facts | None] = {}
        self._containing: dict[str, Collection[str]] = {}
        self._lines = lru_cache(_SPLIT_TEXTS_KEPT)(lambda path: (self.read(path) or "").split("\n"))

    @property
    def paths(self) -> Collection[str]:
        return self.snapshot.blobs.keys()

    @property
    def sources(self) -> Collection[str]:
        return self._dialects.keys()

    @property
    def problems(self) -> dict[str, str]:
        """Return the files that were wanted and could not be read, and why.

        Files skipped on purpose are not among them. A file that no search can see counts once any of its family is in
        use: a SQL dump hides no Python caller.
        """
        if not self._unsearchable:
            return self._problems
        language = self._index.registry.language
        families = {language(dialect).family for dialect in self._index.parses.dialects}
        hidden = self._unsearchable.items()
        return {path: why for path, why in hidden if language(self._dialects[path]).family in families} | self._problems

    def read(self, path: str) -> str | None:
        if path.startswith(PRELUDE):
            return None if (data := _stub(path)) is None else decode(data)
        text = self._index.text(blob) if (blob := self.snapshot.blobs.get(path)) else None
        if text is None or len(text) <= (largest := self._index.settings.max_file_bytes):
            return text
        return text if len(self._index.registry.code_in(self._dialect_of(path), text.encode())) <= largest else None

    def lines(self, path: str) -> Sequence[str]:
        return self._lines(path)

    def language(self, path: str) -> Language | None:
        return self._languages[path]

    def facts(self, path: str) -> Facts | None:
        try:
            return self._facts[path]
        except KeyError:
            self.prefetch((path,))
            return self._facts[path]

    def fingerprints(self, wanted: Mapping[str, list[Extent]]) -> Mapping[str, Sequence[Fingerprint]]:
        jobs = {
            path: Job(source, extents, unneeded=self._beside(path, [extent.span for extent in extents]))
            for path, extents in wanted.items()
            if (source := self._source(path))
        }
        replies = dict(self._index.parses.replies(jobs))
        self._problems |= {path: reply.problem for path, reply in replies.items() if reply.problem}
        return {path: reply.fingerprints for path, reply in replies.items() if not reply.problem}

    def bodies(self, wanted: Mapping[str, list[Span]]) -> Mapping[str, Sequence[Part]]:
        jobs = {
            path: Job(source, spans=spans, unneeded=self._beside(path, spans))
            for path, spans in wanted.items()
            if (source := self._source(path))
        }
        return {path: reply.bodies for path, reply in self._index.parses.replies(jobs) if not reply.problem}

    def prefetch(self, paths: Iterable[str]) -> None:
        parses = self._index.parses
        wanted = {path: self._source(path) for path in paths if path not in self._facts}
        parses.load(filter(None, wanted.values()))
        for path, source in wanted.items():
            problem = parses.problems.get(source) if source else None
            self._facts[path] = parses.facts[source] if source and not problem else None
            if source and not problem:
                parses.dialects.add(source.dialect)
            if problem and problem != BUILT:
                self._problems[path] = problem

    def release(self) -> None:
        """Let go of the facts, texts and searches so far. They are read again when they are needed."""
        for kept in (self._facts, self._containing, self._index.parses.facts):
            kept.clear()
        self._lines.cache_clear()

    def containing(self, word: str) -> Collection[str]:
        if (found := self._containing.get(word)) is None:
            found = self._containing[word] = dict.fromkeys(sorted(self._holding(word, self._searchable))).keys()
        return found

    def unread_containing(self, word: str, family: str) -> dict[str, str]:
        paths = self._others_containing(word, family, partial(self._may_use_family, family))
        paths += [
            path for path in self.containing(word) if self.is_generated(path) and self._is_in_family(family, path)
        ]
        paths += [
            path
            for path in self.containing(word)
            if (language := self.language(path)) and language.is_template and language.family != family
        ]
        return {path: self.why_unread(path) or self._skipped(path) or unread_type(path) for path in sorted(paths)}

    def leads_outside(self, importer: str, names: Sequence[str]) -> bool:
        steps = set(pairwise(names))
        for path in (*self.snapshot.links, *self.snapshot.submodules):
            folder, _, name = path.rpartition("/")
            stem, is_around = name.partition(".")[0], not folder or importer.startswith(f"{folder}/")
            if (is_around and stem and stem in names) or (folder.rpartition("/")[2], stem) in steps:
                return True
        return False

    def may_supply(self, names: Sequence[str]) -> bool:
        unlisted = {
            path.rpartition("/")[2].partition(".")[0] for path in (*self.snapshot.links, *self.snapshot.submodules)
        }
        is_mentioned = any(path not in self.sources for path in self.texts_containing(names[-1]))
        return is_mentioned or not unlisted.isdisjoint(names) or any(map(self._is_output_folder, names[-2:-1]))

    def texts_containing(self, word: str) -> list[str]:
        """Return the project's own text files, of any type, that hold each part of a name."""
        return sorted([*self.containing(word), *self._others_containing(word, _OWN_TEXTS, self._is_own_text)])

    def is_own(self, path: str) -> bool:
        """Return whether a file is the project's own work: not vendored, excluded, built or generated."""
        return not self._skipped(path) and not self.is_generated(path) and self._origin(path) != BUILT

    def is_generated(self, path: str) -> bool:
        """Return whether a tool wrote the file. It is parsed, so its names resolve, but is not itself reviewed."""
        is_marked = path.endswith(GENERATED_NAMES) or self._origin(path) == GENERATED
        return is_marked and path in self.snapshot.blobs and not self._is_kept(path)

    def why_unread(self, path: str) -> str | None:
        """Return why a change to a file in a language that we read cannot be reviewed, in the words of a gap."""
        if path not in self.snapshot.blobs or not self._dialect_of(path):
            return None
        if reason := self._skipped(path) or (GENERATED if self.is_generated(path) else ""):
            return reason
        if self._origin(path) == BUILT and not self._is_kept(path):
            return BUILT
        return self._problems.get(path) if self.facts(path) else self._problems.get(path, BUILT)

    def warm(self) -> int:
        """Cache every source's facts, and the words of all code. Gives the number of blobs that had to be parsed."""
        sources = {
            path: source for paths in self._searchable.values() for path in paths if (source := self._source(path))
        }
        parsed = self._index.parses.warm(sources.values())
        self._index.warm_preludes({*self._dialects.values()})
        others = (blob for path, blob in self.snapshot.blobs.items() if self._may_hold_code(path))
        self._index.words.cover({*others})
        problems = self._index.parses.problems
        self._problems |= self._unsearchable
        self._problems |= {path: problems[source] for path, source in sources.items() if source in problems}
        return parsed

    @cached_property
    def _all_dialects(self) -> dict[str, str]:
        return self._index.dialects(self.snapshot)

    @cached_property
    def _dialects(self) -> dict[str, str]:
        return {path: dialect for path, dialect in self._all_dialects.items() if not self._skipped(path)}

    @cached_property
    def _searchable(self) -> dict[str, list[str]]:
        """Return the paths of each blob that a search may return."""
        holders: dict[str, list[str]] = {}
        blobs, endings = (
            self.snapshot.blobs,
            {dialect: self._blob_suffix(dialect) for dialect in {*self._dialects.values()}},
        )
        for path, dialect in self._dialects.items():
            holders.setdefault(blobs[path] + endings[dialect], []).append(path)
        words = self._index.words
        words.cover(holders)
        for blob in words.unread.keys() & holders.keys():
            self._unsearchable |= dict.fromkeys(holders.pop(blob), words.unread[blob].value)
        for blob in words.built & holders.keys():
            holders[blob] = [path for path in holders[blob] if self._is_kept(path)]
        return holders

    def _beside(self, path: str, wanted: list[Span]) -> list[Span]:
        """Return what need not be parsed for some spans, if the file's facts are at hand."""
        facts = self._facts.get(path)
        return spans_beside(facts.definitions, wanted) if facts and not facts.errors else []

    def _others_containing(self, word: str, group: str, belongs: Callable[[str], bool]) -> list[str]:
        """Search a group of the files that are not searchable sources. Their words are indexed on first need."""
        if (holders := self._unread_blobs.get(group)) is None:
            holders = self._unread_blobs[group] = {}
            read = {path for paths in self._searchable.values() for path in paths} | self._unsearchable.keys()
            for path, blob in self.snapshot.blobs.items():
                if path not in read and belongs(path):
                    holders.setdefault(blob, []).append(path)
            self._index.words.cover(holders)
        return list(self._holding(word, holders))

    def _holding(self, word: str, paths_by_blob: Mapping[str, list[str]]) -> Iterator[str]:
        return chain.from_iterable(filter(None, map(paths_by_blob.get, self._index.words.holding(word))))

    def _is_output_folder(self, name: str) -> bool:
        """Return whether no folder has this name, and a tool's config holds it."""
        is_named = any(".config." in path for path in self.containing(name))
        return is_named and not any(f"/{name}/" in f"/{path}" for path in self.paths)

    def _is_own_text(self, path: str) -> bool:
        return path not in self._all_dialects and (may_hold_code(path) or is_prose(path)) and not self._skipped(path)

    def _may_use_family(self, family: str, path: str) -> bool:
        if path in self._all_dialects:
            return self._is_in_family(family, path)
        return self._may_hold_code(path)

    def _is_in_family(self, family: str, path: str) -> bool:
        dialect = self._dialect_of(path)
        return dialect is not None and self._index.registry.family(dialect) == family

    def _may_hold_code(self, path: str) -> bool:
        return path not in self._all_dialects and may_hold_code(path) and not self._skipping.reason(path)

    def _origin(self, path: str) -> str:
        """Return `BUILT` or `GENERATED` if the text of a source says so."""
        blob, dialect = self.snapshot.blobs.get(path), self._dialect_of(path)
        return self._index.words.origin(blob + self._blob_suffix(dialect)) if blob and dialect else ""

    def _is_kept(self, path: str) -> bool:
        """Return whether a file that looks built or generated is reviewed: by `include`, or because the base did."""
        if self._index.settings.includes(path):
            return True
        base, old = self._base, self._old_paths.get(path)
        if not base or not old:
            return base is not None and base._is_kept(path)
        return not base._skipped(old) and (base._is_kept(old) or not (base._origin(old) or base.is_generated(old)))

    def _find_language(self, path: str) -> Language | None:
        dialect = self._dialect_of(path)
        return self._index.registry.language(dialect) if dialect else None

    def _dialect_of(self, path: str) -> str | None:
        return self._index.registry.dialect_of(path, self.snapshot.blobs)

    def _blob_suffix(self, dialect: str) -> str:
        """Return what follows a blob's ID in the word index."""
        return READ_AS + dialect if self._index.registry.searches_other_text(dialect) else ""

    def _source(self, path: str) -> Source | None:
        if path.startswith(PRELUDE):
            return self._index.prelude(path)
        blob, dialect = self.snapshot.blobs.get(path), self._dialect_of(path)
        if not blob or not dialect or self._skipped(path):
            return None
        even_built = self._index.settings.includes(path)
        if not even_built and self._base and (path in self._old_paths or self._base._base):
            even_built = self._origin(path) == BUILT and self._is_kept(path)
        return Source(blob, dialect, even_built)

    def _skipped(self, path: str) -> str:
        settings = self._index.settings
        if settings.excludes(path):
            return EXCLUDED
        if self._base and path in self._base.snapshot.blobs:
            return self._base._skipped(path)
        reason = self._skipping.reason(path)
        if reason and self._base and path in self._old_paths and not self._base._skipped(self._old_paths[path]):
            return ""
        return "" if reason and settings.includes(path) else reason


def _stub(path: str) -> bytes | None:
    family, _, name = path.removeprefix(PRELUDE).partition("/")
    return prelude_of(family).get(name)
