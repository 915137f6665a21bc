"""Makes a release's files readable as a snapshot's are."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress

from msgspec import DecodeError, msgpack
from msgspec.structs import replace

from reviewbot.git.snapshot import Snapshot
from reviewbot.index import Index, SnapshotFiles
from reviewbot.languages.fingerprints import Extent, Fingerprint
from reviewbot.upgrades.releases import Release

_LARGEST_FILE = 1_000_000
"""A larger one is a bundle, which takes seconds to parse."""
_FINGERPRINTS = "fingerprints"


def index_for_releases(own: Index) -> Index:
    """Return an index with the same cache that skips nothing, since what a package publishes is build output."""
    largest = min(own.settings.max_file_bytes, _LARGEST_FILE)
    return Index(own.repo, replace(own.settings, include=("*",), exclude=(), max_file_bytes=largest))


class PublishedFiles(SnapshotFiles):
    """Its fingerprints are cached too, since every push to an upgrade compares the same two releases again."""

    def __init__(self, index: Index, release: Release) -> None:
        objects = index.repo.objects
        blobs = {path: objects.add(data) for path, data in release.files.items()}
        super().__init__(index, Snapshot(objects, None, blobs), None, ())
        self._store = index.store

    def fingerprints(self, wanted: Mapping[str, list[Extent]]) -> Mapping[str, Sequence[Fingerprint]]:
        keys = {
            path: hashlib.blake2b(msgpack.encode((path, self.snapshot.blobs[path], extents))).hexdigest()
            for path, extents in wanted.items()
        }
        stored = self._store.get(_FINGERPRINTS, keys.values())
        found: dict[str, Sequence[Fingerprint]] = {}
        for path, key in keys.items():
            with suppress(KeyError, DecodeError):
                found[path] = msgpack.decode(stored[key], type=list[Fingerprint])
        made = super().fingerprints({path: extents for path, extents in wanted.items() if path not in found})
        self._store.put(_FINGERPRINTS, {keys[path]: msgpack.encode(hashes) for path, hashes in made.items()})
        return {**found, **made}
