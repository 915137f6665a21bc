"""A folder for each repository ID, with its bare mirror and its cache. All of it is disposable."""

import fcntl
import os
import shutil
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_SIZE_FILE = "size"
_DELETED_SUFFIX = ".leaving"


class Mirrors:
    """Several workers may share the root: a folder in use holds a shared lock, and only an unlocked one is removed."""

    def __init__(self, root: Path, most_bytes: int) -> None:
        self._root = root
        self._most_bytes = most_bytes

    @contextmanager
    def use(self, repository: int) -> Iterator[Path]:
        folder = self._root / str(repository)
        self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
        while True:
            folder.mkdir(exist_ok=True)
            with _locked(folder, fcntl.LOCK_SH) as held:
                if not held:
                    continue
                # While its size is not recorded, the folder itself is measured.
                (folder / _SIZE_FILE).unlink(missing_ok=True)
                try:
                    yield folder
                finally:
                    with suppress(OSError):
                        (folder / _SIZE_FILE).write_text(str(size_of(folder)))
                return

    def remove(self, repository: int) -> bool:
        return _remove(self._root / str(repository))

    def keep_only(self, wanted: Callable[[], Collection[int]]) -> None:
        """Delete all other folders. They are listed first, since a repository is wanted before it has one."""
        folders = self._folders()
        kept = wanted()
        for folder in folders:
            if int(folder.name) not in kept:
                _remove(folder)
        for left in self._root.glob(f"*{_DELETED_SUFFIX}"):
            shutil.rmtree(left, ignore_errors=True)

    def trim(self) -> int:
        """Remove the least recently used until the rest fit, and return the bytes that those take."""
        found = []
        for folder in self._folders():
            with suppress(OSError):
                found.append((folder.stat().st_mtime, _recorded_size(folder), folder))
        total = sum(size for _, size, _ in found)
        # One that could never fit goes first, so that it does not push out all the others.
        for _, size, folder in sorted(found, key=lambda entry: (entry[1] <= self._most_bytes, entry[0])):
            if total > self._most_bytes and _remove(folder):
                total -= size
        return total

    def _folders(self) -> list[Path]:
        return [folder for folder in self._root.glob("*") if folder.name.isdecimal()]


def size_of(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                total += os.lstat(os.path.join(parent, name)).st_size
    return total


def _recorded_size(folder: Path) -> int:
    try:
        return int((folder / _SIZE_FILE).read_text())
    except (OSError, ValueError):
        return size_of(folder)


def _remove(folder: Path) -> bool:
    """Delete a folder unless it is in use. It is renamed first, so that nobody finds half a mirror."""
    renamed = folder.with_name(f"{folder.name}.{os.urandom(4).hex()}{_DELETED_SUFFIX}")
    with _locked(folder, fcntl.LOCK_EX | fcntl.LOCK_NB) as held:
        if held:
            folder.rename(renamed)
    shutil.rmtree(renamed, ignore_errors=True)
    return held


@contextmanager
def _locked(folder: Path, how: int) -> Iterator[bool]:
    """Lock a folder, and yield whether that succeeded and it is still at that path."""
    descriptor = None
    try:
        descriptor = os.open(folder, os.O_RDONLY)
        fcntl.flock(descriptor, how)
        held = os.path.samestat(os.fstat(descriptor), folder.stat())
    except (BlockingIOError, FileNotFoundError):
        held = False
    try:
        yield held
    finally:
        if descriptor is not None:
            os.close(descriptor)
