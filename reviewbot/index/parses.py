"""Facts by blob: from memory, else from the store, else from a parser."""

import hashlib
from collections.abc import Collection, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from functools import cache
from typing import NamedTuple

from msgspec import DecodeError
from zstandard import ZstdError

from reviewbot.config import Settings
from reviewbot.git.objects import Objects, Unread
from reviewbot.index.pool import Pool, Progress
from reviewbot.index.skipping import BUILT, origin
from reviewbot.index.store import Store
from reviewbot.languages.bodies import Span
from reviewbot.languages.fingerprints import Extent
from reviewbot.languages.packed import Facts
from reviewbot.languages.registry import Registry
from reviewbot.text import normalise
from reviewbot.worker import Reply, Request

_FACTS = "facts"
_REPLIES_PER_TRANSACTION = 200


class Source(NamedTuple):
    """A blob, and the way to read it."""

    blob: str
    dialect: str
    even_built: bool = False


class Job(NamedTuple):
    """A source, and what its `Request` is to ask for."""

    source: Source
    extents: list[Extent] | None = None
    spans: list[Span] | None = None
    unneeded: Sequence[Span] = ()


Jobs = Mapping[str, Job]


class Parses:
    def __init__(self, store: Store, objects: Objects, registry: Registry, settings: Settings) -> None:
        self.facts: dict[Source, Facts] = {}
        self.dialects: set[str] = set()
        """Those of all the facts that were used."""
        self.problems: dict[Source, str] = {}
        """Failures are not stored: a limit may be raised, and a busy machine may be the cause."""
        self.progress: Progress | None = None
        self._store = store
        self._objects = objects
        self._registry = registry
        self._largest = settings.max_file_bytes
        self.pool = Pool(settings)

    def load(self, sources: Iterable[Source]) -> None:
        """Put each source in `facts` or else in `problems`."""
        wanted = {self._key(source): source for source in sources if source not in self.facts}
        for key, packed in self._store.get(_FACTS, wanted).items():
            with suppress(ZstdError, DecodeError, TypeError, MemoryError):
                self.facts[wanted[key]] = Facts(packed)
                del wanted[key]
        for source, packed in self._parse(wanted) if wanted else ():
            self.facts[source] = Facts(packed)

    def warm(self, sources: Collection[Source]) -> int:
        """Get these sources' facts into the store, holding none in memory. Gives the number parsed."""
        stored = self._store.keys(_FACTS)
        wanted = {key: source for source in sources if (key := self._key(source)) not in stored}
        return sum(1 for _ in self._parse(wanted))

    def replies(self, jobs: Jobs) -> Generator[tuple[str, Reply], None, None]:
        """Yield a reply for each job, in any order."""
        refused: dict[str, Reply] = {}
        requests = self._requests(jobs, refused)
        if len(jobs) <= 1:
            yield from ((key, self.pool.parse(request)) for key, request in requests)
        else:
            for done, answer in enumerate(self.pool.parse_many(requests)):
                if self.progress:
                    self.progress("Parsing", done, len(jobs))
                yield answer
            if self.progress:
                self.progress("Parsing", len(jobs), len(jobs))
        yield from refused.items()

    def close(self) -> None:
        self.pool.close()

    def _parse(self, wanted: dict[str, Source]) -> Iterator[tuple[Source, bytes]]:
        jobs = {key: Job(source) for key, source in wanted.items() if source not in self.problems}
        unsaved: dict[str, bytes] = {}
        with closing(self.replies(jobs)) as replies:
            for key, reply in replies:
                if reply.problem:
                    self.problems[wanted[key]] = reply.problem
                    continue
                unsaved[key] = reply.facts
                if len(unsaved) == _REPLIES_PER_TRANSACTION:
                    self._store.put(_FACTS, unsaved)
                    unsaved.clear()
                yield wanted[key], reply.facts
        self._store.put(_FACTS, unsaved)

    def _requests(self, jobs: Jobs, refused: dict[str, Reply]) -> Iterator[tuple[str, Request]]:
        keys: dict[str, list[str]] = {}
        for key, job in jobs.items():
            keys.setdefault(job.source.blob, []).append(key)
        for blob, data in self._objects.read_many(keys):
            for key in keys[blob]:
                source, extents, spans, unneeded = jobs[key]
                text = self._text_or_refusal(data, source)
                if isinstance(text, bytes):
                    yield key, Request(source.dialect, text, extents, spans, unneeded)
                else:
                    refused[key] = Reply(problem=text)

    def _text_or_refusal(self, data: bytes | Unread, source: Source) -> bytes | str:
        """Return the text to parse, or why it will not be."""
        if isinstance(data, Unread):
            return data.value
        if (text := normalise(data)) is None:
            return "binary"
        code = self._registry.code_in(source.dialect, text)
        if not source.even_built and origin(code) == BUILT:
            return BUILT
        return f"larger than {self._largest:,} bytes" if len(code) > self._largest else text

    def _key(self, source: Source) -> str:
        """Return a source's cache key.

        It holds all that decides whether a blob is parsed, so warm and empty caches agree.
        """
        return source.blob + _digest(self._registry.identity(source.dialect), source.even_built, self._largest)


@cache
def _digest(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=6).hexdigest()
