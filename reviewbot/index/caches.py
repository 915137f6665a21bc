"""The cache folder: one cache for each repository and version of the facts, under one size cap."""

import hashlib
import os
import re
import shutil
import sys
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

_PACKAGE = Path(__file__).parent.parent
_HASHED_SOURCES = ("facts", "text.py", "worker.py", "languages", "frameworks", "index")
_REVIEWING_SOURCES = ("git", "resolve", "reviewing", "upgrades", "dependents")
_CACHE_NAME = re.compile(r"(?P<label>[\w-]*)\.[0-9a-f]{12}\.[0-9a-f]{16}(?P<temporary>\.[0-9a-f]{8}\.tmp)?")
"""The user chooses the folder, so nothing in it is removed unless it has such a name."""
_ABANDONED_SECONDS = 3600


class Cache(NamedTuple):
    folder: Path
    label: str
    size: int
    last_used: float


def cache_name(common_dir: Path) -> str:
    """Return a repository's cache name. It changes with whatever could change a fact, so nothing is migrated."""
    return f"{repository_prefix(common_dir)}{_facts_version()}"


def repository_prefix(common_dir: Path) -> str:
    label = (common_dir.parent if common_dir.name == ".git" else common_dir).name.removesuffix(".git")
    return _prefix(label, os.fspath(common_dir))


def scratch_folder(root: Path, label: str, identity: str) -> Path:
    """Return a folder for other disposable files. It is listed, capped and cleared with the caches."""
    folder = root / f"{_prefix(label, identity)}{'0' * 16}"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    os.utime(folder)
    return folder


def list_caches(root: Path) -> list[Cache]:
    """Return the caches, most recently used first."""
    caches = []
    for folder, name in _named_folders(root):
        with suppress(OSError):
            if not name["temporary"]:
                size = sum(map(os.path.getsize, _files_below(folder)))
                caches.append(Cache(folder, name["label"], size, folder.stat().st_mtime))
    return sorted(caches, key=lambda found: -found.last_used)


def trim(root: Path, most_bytes: int) -> None:
    """Remove the least recently used caches until the rest fit, and the temporary folders of killed processes."""
    kept = 0
    for found in list_caches(root):
        if kept + found.size > most_bytes:
            remove(found.folder)
        else:
            kept += found.size
    for folder, name in _named_folders(root):
        with suppress(OSError):
            if name["temporary"] and time.time() - folder.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(folder)


def remove(folder: Path) -> bool:
    """Remove a cache by renaming it first, so that a new database cannot pick up the old one's log."""
    temporary = temporary_name(folder)
    try:
        folder.rename(temporary)
    except OSError:
        return not folder.exists()
    shutil.rmtree(temporary, ignore_errors=True)
    return True


def temporary_name(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.{os.urandom(4).hex()}.tmp")


def _prefix(label: str, identity: str) -> str:
    place = hashlib.blake2b(os.fsencode(identity), digest_size=6).hexdigest()
    return f"{re.sub(r'[^A-Za-z0-9_-]', '_', label)[:40] or '_'}.{place}."


def _named_folders(root: Path) -> list[tuple[Path, re.Match[str]]]:
    return [(root / entry, name) for entry in _entries(root) if (name := _CACHE_NAME.fullmatch(entry))]


@cache
def code_version() -> str:
    """Hash the code that makes a review of facts. The code that makes the facts is in the cache's name."""
    return _digest(_REVIEWING_SOURCES)


def _digest(sources: tuple[str, ...], more: str = "") -> str:
    """Hash some of our own code. It uses contents, not times, so a restored cache is still found."""
    digest = hashlib.sha256(more.encode())
    for name in sources:
        for file in _files_below(_PACKAGE / name):
            with suppress(OSError), open(file, "rb", buffering=0) as opened:
                digest.update(opened.read())
    return digest.hexdigest()[:16]


@cache
def _facts_version() -> str:
    # The names of installed packages' folders hold their versions, at a hundredth of importlib.metadata's cost.
    installed = (entry for place in sys.path for entry in _entries(Path(place)) if entry.endswith(".dist-info"))
    return _digest(_HASHED_SOURCES, " ".join(sorted({entry for entry in installed if entry.startswith("tree_sitter")})))


def _files_below(path: Path) -> list[str]:
    found = []
    for folder, folders, names in os.walk(path):
        folders[:] = set(folders) - {"__pycache__"}
        found += [os.path.join(folder, name) for name in names]
    return sorted(found) or [os.fspath(path)]


def _entries(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
