"""Reads a zip or gzipped tar archive in memory, as data. Nothing of it is written under its own name."""

import gzip
import io
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from typing import IO, TYPE_CHECKING

from reviewbot.upgrades.ecosystem import UncheckedError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

MOST_ENTRIES = 50_000
_LONGEST_PATH = 500
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError)


def read_archive(data: bytes, is_wanted: Callable[[str], bool], most_bytes: int) -> dict[str, bytes]:
    """Return each regular file by its path, empty unless it is wanted. Links are left out."""
    files: dict[str, bytes] = {}
    total = 0
    try:
        entries = _zip_entries(data) if data.startswith(b"PK") else _tar_entries(data, most_bytes)
        for count, (name, size, read) in enumerate(entries, 1):
            path, total = _safe_path(name), total + size
            if count > MOST_ENTRIES:
                raise UncheckedError(f"its archive has over {MOST_ENTRIES:,} entries", "limit")
            if total > most_bytes:
                raise _too_large(most_bytes)
            if read:
                files[path] = read() if is_wanted(path) else b""
    except _DAMAGE:
        raise UncheckedError("its archive is damaged, or is neither a zip nor a gzipped tar") from None
    return files


_Entry = tuple[str, int, Callable[[], bytes] | None]
"""A name, a size, and for a regular file the way to read it."""


def _zip_entries(data: bytes) -> Iterator[_Entry]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for entry in archive.infolist():

            def read(entry: zipfile.ZipInfo = entry) -> bytes:
                # Only these two methods let `read` bound what a false size would unpack.
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise zipfile.BadZipFile
                with archive.open(entry) as file:
                    return file.read(entry.file_size)

            yield entry.filename, entry.file_size, None if entry.is_dir() else read


def _tar_entries(data: bytes, most_bytes: int) -> Iterator[_Entry]:
    stream = io.BufferedReader(_Bounded(gzip.GzipFile(fileobj=io.BytesIO(data)), most_bytes))
    with tarfile.open(fileobj=stream, mode="r|", errors="backslashreplace") as archive:
        for entry in archive:
            file: IO[bytes] | None = archive.extractfile(entry) if entry.isfile() else None
            yield entry.name, entry.size, file.read if file else None


class _Bounded(io.RawIOBase):
    """Counts what a stream unpacks to, since a tar's headers may be of any size too."""

    def __init__(self, stream: gzip.GzipFile, most_bytes: int) -> None:
        self._stream, self._most_bytes = stream, most_bytes

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        count = self._stream.readinto(buffer)
        if self._stream.tell() > self._most_bytes:
            raise _too_large(self._most_bytes)
        return count


def _safe_path(name: str) -> str:
    parts = name.replace("\\", "/").split("/")
    if ".." in parts or not parts[0] or ":" in parts[0] or len(name) > _LONGEST_PATH:
        raise UncheckedError("its archive has a path that is too long or leads outside it", routine=False)
    return "/".join(part for part in parts if part not in ("", "."))


def _too_large(most_bytes: int) -> UncheckedError:
    return UncheckedError(f"its archive unpacks to over {most_bytes // 1_000_000} MB", "limit")
