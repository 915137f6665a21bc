"""A commit or a working tree as a map from path to blob. Symbolic links and submodules are listed apart."""

import os
import re
import stat
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path

from reviewbot.git.command import run_git
from reviewbot.git.objects import Objects, Unread

_REGULAR_FILE = "100"
"""How the modes 100644 and 100755 begin."""
_SUBMODULE = "160000"
_LINK = "120000"
_INDEXED = frozenset({f"H {_REGULAR_FILE}", f"S {_REGULAR_FILE}"})
_DIFFERING = re.compile(rb"\0([^HS]) ([^\0]*)")
"""Matches an entry of `ls-files -t` for a file that differs from the index."""


class Snapshot:
    def __init__(
        self,
        objects: Objects,
        commit: str | None,
        blobs: Mapping[str, str],
        submodules: Mapping[str, str] = {},
        links: Mapping[str, str] = {},
    ) -> None:
        self.objects = objects
        self.commit = commit
        """None for a working tree, and for any other snapshot that no commit holds."""
        self.blobs = blobs
        self.submodules = submodules
        """The commit of each submodule, by path. It is empty where the working tree's differs from the index's."""
        self.links = links
        """The blob that holds each symbolic link's target, by path. It is empty in the same case."""

    @cached_property
    def tree(self) -> str:
        """A hash of the path map, equal for snapshots with equal files. It names no git object."""
        listing = "".join(f"{path}\0{blob}" for path, blob in sorted(self.blobs.items()))
        return self.objects.hash(listing.encode())

    @cached_property
    def link_targets(self) -> dict[str, str]:
        """Each symbolic link's target as it is written."""
        targets = {link: self.objects.read(blob) for link, blob in self.links.items() if blob}
        return {link: target.decode(errors="replace") for link, target in targets.items() if isinstance(target, bytes)}

    def read(self, path: str) -> bytes | None:
        """Return a file's bytes, or None if it is absent or unreadable."""
        blob = self.blobs.get(path)
        data = self.objects.read(blob) if blob else None
        return None if isinstance(data, Unread) else data

    def read_many(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """Yield the readable files among these, in any order. It is quicker than reading them one by one."""
        holders: dict[str, list[str]] = {}
        for path in paths:
            if blob := self.blobs.get(path):
                holders.setdefault(blob, []).append(path)
        for blob, data in self.objects.read_many(holders):
            if not isinstance(data, Unread):
                yield from ((path, data) for path in holders[blob])


def commit_snapshot(folder: Path, objects: Objects, commit: str) -> Snapshot:
    entries = _entries(run_git(folder, ["ls-tree", "-r", "-z", "--full-tree", commit], env={"GIT_FLUSH": "0"}))
    objects.note_absent(commit)  # Only now, since listing a treeless clone's commit fetches the trees that name blobs.
    start = len("100644 blob ")
    end = start + len(commit)
    blobs = {entry[end + 1 :]: entry[start:end] for entry in entries if entry[:3] == _REGULAR_FILE}
    entries = [entry for entry in entries if entry[:3] != _REGULAR_FILE]
    submodules = _of_mode(entries, f"{_SUBMODULE} commit ", len(commit))
    return Snapshot(objects, commit, blobs, submodules, _of_mode(entries, f"{_LINK} blob ", len(commit)))


def working_snapshot(root: Path, objects: Objects) -> Snapshot:
    """Return the index, overlaid with edited and untracked files. Those outside a sparse checkout stay."""
    objects.note_absent("HEAD")
    arguments = ["ls-files", "-z", "-t", "--stage", "--cached", "--modified", "--others", "--exclude-standard"]
    listing = run_git(root, arguments, env={"GIT_FLUSH": "0"})
    entries = _entries(listing)
    start = len("H 100644 ")
    end = start + len(objects.hash(b""))
    name = end + len(" 0\t")
    blobs = {entry[name:]: entry[start:end] for entry in entries if entry[:5] in _INDEXED}
    differing = [rest if tag == b"?" else rest.partition(b"\t")[2] for tag, rest in _DIFFERING.findall(b"\0" + listing)]
    entries = [entry for entry in entries if entry[:5] not in _INDEXED]
    submodules = _of_mode(entries, f"H {_SUBMODULE} ", end - start)
    links = _of_mode(entries, f"H {_LINK} ", end - start)
    for path in dict.fromkeys(name.decode(errors="surrogateescape") for name in differing):
        if path in submodules:
            submodules[path] = ""
        links.pop(_escaped(path), None)
        if (size := _regular_size(root, path)) is None:
            blobs.pop(_escaped(path), None)
            if os.path.islink(_locate(root, path)):
                links[_escaped(path)] = ""
        else:
            blobs[_escaped(path)] = objects.add_file(_locate(root, path), size)
    return Snapshot(objects, None, blobs, submodules, links)


def _of_mode(entries: list[str], prefix: str, id_length: int) -> dict[str, str]:
    """Return the path and object of each entry that starts with `prefix`, which the object's ID follows."""
    found = (entry.removeprefix(prefix) for entry in entries if entry.startswith(prefix))
    return {entry.partition("\t")[2]: entry[:id_length] for entry in found}


def _entries(listing: bytes) -> list[str]:
    return listing.decode(errors="backslashreplace").split("\0")[:-1]


def _escaped(path: str) -> str:
    """Escape the bytes of a path that are not UTF-8, so that it can be printed and stored."""
    return path if path.isascii() else path.encode(errors="surrogateescape").decode(errors="backslashreplace")


def _locate(root: Path, path: str) -> Path:
    return root / os.fsdecode(path.encode(errors="surrogateescape"))


def _regular_size(root: Path, path: str) -> int | None:
    """Return a regular file's size, or None if it is absent or reached by a link, which could lead outside."""
    file = _locate(root, path)
    try:
        status = file.lstat()
        linked = any(folder.is_symlink() for folder in list(file.parents)[: path.count("/")])
    except OSError:
        return None
    return status.st_size if stat.S_ISREG(status.st_mode) and not linked else None
