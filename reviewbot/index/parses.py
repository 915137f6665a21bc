"""Facts and fingerprints by blob: from memory, else from the store, else from a parser."""

import gc
import hashlib
import zlib
from collections.abc import Collection, Generator, Iterator
from contextlib import closing, contextmanager
from functools import cache
from typing import Any, NamedTuple

from msgspec import DecodeError, msgpack

from reviewbot.config import Settings
from reviewbot.facts import FileFacts, Fingerprint
from reviewbot.git.objects import Objects, Unread
from reviewbot.index.pool import Pool, Progress
from reviewbot.index.skipping import BUILT, origin
from reviewbot.index.store import Store
from reviewbot.languages.registry import Registry
from reviewbot.languages.worker import Reply, Request
from reviewbot.text import normalise

_FACTS, _FINGERPRINTS = "facts", "fingerprints"
_REPLIES_PER_TRANSACTION = 200


class Source(NamedTuple):
    """A blob, and the way to read it."""

    blob: str
    dialect: str
    even_built: bool = False


class Parses:
    def __init__(self, store: Store, objects: Objects, registry: Registry, settings: Settings) -> None:
        self.facts: dict[Source, FileFacts] = {}
        self.fingerprints: dict[Source, list[Fingerprint]] = {}
        self.problems: dict[Source, str] = {}
        """Failures are not stored: a limit may be raised, and a busy machine may be the cause."""
        self.progress: Progress | None = None
        self._store = store
        self._objects = objects
        self._registry = registry
        self._largest = settings.max_file_bytes
        self._pool = Pool(settings)
        self._decoders: dict[str, msgpack.Decoder[Any]] = {
            _FACTS: msgpack.Decoder(FileFacts),
            _FINGERPRINTS: msgpack.Decoder(list[Fingerprint]),
        }

    def load(self, sources: Collection[Source], *, fingerprints: bool = False) -> None:
        """Put each source in `facts` (or `fingerprints`) or else in `problems`."""
        kind = _FINGERPRINTS if fingerprints else _FACTS
        loaded: dict[Source, Any] = self.fingerprints if fingerprints else self.facts
        wanted = {self._key(source): source for source in sources if source not in loaded}
        with paused_collection():
            for key, packed in self._store.get(kind, wanted).items():
                if (value := self._unpack(kind, packed)) is not None:
                    loaded[wanted.pop(key)] = value
            for source, reply in self._parse(wanted, fingerprints):
                loaded[source] = self._unpack(kind, reply.fingerprints if fingerprints else reply.facts)

    def warm(self, sources: Collection[Source]) -> int:
        """Get these sources' facts into the store, holding none in memory. Gives the number parsed."""
        stored = self._store.keys(_FACTS)
        wanted = {key: source for source in sources if (key := self._key(source)) not in stored}
        return sum(1 for _ in self._parse(wanted, fingerprints=False))

    def close(self) -> None:
        self._pool.close()

    def _parse(self, wanted: dict[str, Source], fingerprints: bool) -> Iterator[tuple[Source, Reply]]:
        wanted = {key: source for key, source in wanted.items() if source not in self.problems}
        unsaved: dict[str, Reply] = {}
        with closing(self._replies(wanted, fingerprints)) as replies:
            for key, reply in replies:
                if reply.problem:
                    self.problems[wanted[key]] = reply.problem
                    continue
                unsaved[key] = reply
                if len(unsaved) == _REPLIES_PER_TRANSACTION:
                    self._save(unsaved)
                yield wanted[key], reply
        self._save(unsaved)

    def _replies(self, wanted: dict[str, Source], fingerprints: bool) -> Generator[tuple[str, Reply], None, None]:
        requests = self._requests(wanted, fingerprints)
        if len(wanted) <= 1:
            yield from ((key, self._pool.parse(request)) for key, request in requests)
            return
        for done, answer in enumerate(self._pool.parse_many(requests)):
            if self.progress:
                self.progress("Parsing", done, len(wanted))
            yield answer
        if self.progress:
            self.progress("Parsing", len(wanted), len(wanted))

    def _requests(self, wanted: dict[str, Source], fingerprints: bool) -> Iterator[tuple[str, Request]]:
        keys: dict[str, list[str]] = {}
        for key, source in wanted.items():
            keys.setdefault(source.blob, []).append(key)
        for blob, data in self._objects.read_many(keys):
            for key in keys[blob]:
                text = self._admitted(data, wanted[key])
                if isinstance(text, bytes):
                    yield key, Request(wanted[key].dialect, text, fingerprints)
                else:
                    self.problems[wanted[key]] = text

    def _admitted(self, data: bytes | Unread, source: Source) -> bytes | str:
        """The text to parse, or why it will not be."""
        if isinstance(data, Unread):
            return data.value
        if (text := normalise(data)) is None:
            return "binary"
        if not source.even_built and origin(text) == BUILT:
            return BUILT
        return f"larger than {self._largest:,} bytes" if len(text) > self._largest else text

    def _save(self, replies: dict[str, Reply]) -> None:
        self._store.put(_FACTS, {key: reply.facts for key, reply in replies.items()})
        self._store.put(
            _FINGERPRINTS, {key: reply.fingerprints for key, reply in replies.items() if reply.fingerprints}
        )
        replies.clear()

    def _key(self, source: Source) -> str:
        """It holds all that decides whether a blob is parsed, so that a warm cache answers as an empty one does."""
        return source.blob + _digest(self._registry.identity(source.dialect), source.even_built, self._largest)

    def _unpack(self, kind: str, packed: bytes) -> Any:
        try:
            return self._decoders[kind].decode(zlib.decompress(packed))
        except (zlib.error, DecodeError, TypeError):
            return None


@contextmanager
def paused_collection() -> Iterator[None]:
    """Decoding makes a great many lists and no cycles, and the collector would scan them again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@cache
def _digest(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=6).hexdigest()
