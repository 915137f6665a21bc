"""The merged snapshot, made from three path maps. No git object is written, and no merge driver is run."""

import tempfile
from pathlib import Path
from typing import NamedTuple

from reviewbot.git.command import CommandError
from reviewbot.git.diff import FileChange
from reviewbot.git.repo import Repository
from reviewbot.git.snapshot import Snapshot
from reviewbot.text import normalise


class Side(NamedTuple):
    """One of the two branches, and what it changed since the fork."""

    snapshot: Snapshot
    changed: list[FileChange]


class Merged(NamedTuple):
    snapshot: Snapshot
    conflicts: list[str]
    """Files that could not be merged. Each stands as the head has it or, if that deleted it, as the tip does."""
    head_paths: dict[str, str]
    tip_paths: dict[str, str]
    """For each side, the files that it changed: from their path in the merge to their path on that side."""


def merge(repo: Repository, fork: Snapshot, head: Side, tip: Side) -> Merged:
    blobs = dict(head.snapshot.blobs)
    conflicts = []
    head_paths = {change.new_path: change.new_path for change in head.changed if change.new_path}
    tip_paths = {}
    ours = {change.old_path: change.new_path for change in head.changed if change.old_path}
    for old, new in tip.changed:
        own = ours.get(old, old) if old else new
        if old and old not in ours and old not in tip.snapshot.blobs:
            del blobs[old]
        if own is None or new is None:
            if old in ours and (own or new):
                conflicts.append(own or new or "")
                blobs |= {new: tip.snapshot.blobs[new]} if new and new not in blobs else {}
            continue
        path = new if own == old else own
        if old and old in ours:
            blob = _merge_blobs(repo, fork.blobs[old], head.snapshot.blobs[own], tip.snapshot.blobs[new])
            is_moved_twice = len({old, own, new}) == 3
        else:
            blob = tip.snapshot.blobs[new]
            is_moved_twice = False
            if path in head_paths and blobs[path] != blob:
                blob = None
        if blob is None or is_moved_twice:
            conflicts.append(own)
            continue
        if own in head_paths and own != path:
            del blobs[own]
            head_paths[path] = head_paths.pop(own)
        blobs[path], tip_paths[path] = blob, new
    return Merged(Snapshot(repo.objects, None, blobs), conflicts, head_paths, tip_paths)


def _merge_blobs(repo: Repository, fork: str, head: str, tip: str) -> str | None:
    """Return the merged blob's ID, or None for a conflict or a binary file."""
    if tip in (fork, head):
        return head
    if head == fork:
        return tip
    with tempfile.TemporaryDirectory(prefix="reviewbot-") as folder:
        files = [Path(folder, name) for name in ("head", "fork", "tip")]
        for file, blob in zip(files, (head, fork, tip), strict=True):
            data = repo.objects.read(blob)
            if not isinstance(data, bytes) or (text := normalise(data)) is None:
                return None
            file.write_bytes(text)
        try:
            return repo.objects.add(repo.run("merge-file", "--stdout", "--quiet", *map(str, files)))
        except CommandError:
            return None
