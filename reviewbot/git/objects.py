"""Reads blobs by ID: git's own, and those that exist only in a working tree or in memory."""

import hashlib
import os
import subprocess
import threading
from collections.abc import Iterable, Iterator
from enum import Enum
from pathlib import Path
from typing import IO, Final

from reviewbot.git.command import CommandError, run_git, start_git, stop

LARGEST_BLOB: Final = 32 << 20
"""Nothing larger is ever held in memory."""
_REQUESTS_IN_FLIGHT = 60
"""So few IDs fit in any pipe, so writing them cannot block while git waits for us to read."""
_HELD_BYTES = 64 << 20
_FETCH_SECONDS = 120


class Unread(Enum):
    """Why a blob cannot be read. The value is the reason that a gap shows."""

    TOO_LARGE = f"larger than {LARGEST_BLOB >> 20} MB"
    MISSING = "missing from this clone"
    UNREADABLE = "cannot be read from the working tree"
    CHANGED = "edited while it was being reviewed"


class Objects:
    """Reads blobs through one `git cat-file --batch`, started on first need."""

    def __init__(self, folder: Path, common_dir: Path, algorithm: str) -> None:
        self.fetch_env: dict[str, str] = {}
        """Added to git's environment when a partial clone's blobs are fetched, as for credentials."""
        self._folder = folder
        self._algorithm = algorithm
        self._partial = any((common_dir / "objects" / "pack").glob("*.promisor"))
        self._may_fetch = os.environ.get("GIT_NO_LAZY_FETCH", "0").lower() in ("", "0", "false", "no", "off")
        self._absent: set[str] = set()
        self._outside_git: dict[str, bytes | Path | Unread] = {}
        self._held_bytes = 0
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def read(self, blob: str) -> bytes | Unread:
        return next(self.read_many([blob]))[1]

    def read_many(self, blobs: Iterable[str]) -> Iterator[tuple[str, bytes | Unread]]:
        """Yield each blob once, in any order."""
        wanted = dict.fromkeys(blobs)
        self._fetch([blob for blob in wanted if blob in self._absent and blob not in self._outside_git])
        stored = []
        for blob in wanted:
            if blob in self._outside_git:
                yield blob, self._read_outside_git(blob)
            elif blob in self._absent:
                yield blob, Unread.MISSING
            else:
                stored.append(blob)
        while stored:
            with self._lock:
                answers = self._read_batch(stored[-_REQUESTS_IN_FLIGHT:])
            stored[-_REQUESTS_IN_FLIGHT:] = [blob for blob in stored[-_REQUESTS_IN_FLIGHT:] if blob not in answers]
            yield from answers.items()

    def hash(self, data: bytes) -> str:
        """Return the ID that git would give these bytes."""
        return hashlib.new(self._algorithm, b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()

    def add(self, data: bytes) -> str:
        """Make bytes readable by their ID, without writing to the repository."""
        blob = self.hash(data)
        self._outside_git[blob] = data
        return blob

    def add_file(self, file: Path, size: int) -> str:
        """Make a working file readable by its ID. Its bytes are kept, so that a later edit cannot alter the review."""
        data = Unread.TOO_LARGE if size > LARGEST_BLOB else _read_file(file)
        if isinstance(data, Unread):
            blob = self.hash(b"\0%b\0%b" % (data.name.encode(), os.fsencode(file)))
            self._outside_git[blob] = data
            return blob
        blob = self.hash(data)
        if not isinstance(self._outside_git.get(blob), bytes):
            fits = self._held_bytes + len(data) <= _HELD_BYTES
            self._held_bytes += len(data) if fits else 0
            self._outside_git[blob] = data if fits else file
        return blob

    def held(self) -> list[bytes] | None:
        """Return the blobs that another process must `add` to match this one, or None if some are not in memory."""
        held = [data for data in self._outside_git.values() if isinstance(data, bytes)]
        return held if len(held) == len(self._outside_git) else None

    def note_absent(self, revision: str) -> None:
        """Record which of a commit's blobs a partial clone lacks. Git would fetch them one at a time, or hang."""
        if self._partial:
            arguments = ["rev-list", "--objects", "--missing=print", "--no-walk", "--ignore-missing", revision, "--"]
            lines = run_git(self._folder, arguments).splitlines()
            self._absent.update(line[1:].decode() for line in lines if line.startswith(b"?"))

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            stop(process)

    def _read_outside_git(self, blob: str) -> bytes | Unread:
        held = self._outside_git[blob]
        if not isinstance(held, Path):
            return held
        data = _read_file(held)
        return data if isinstance(data, Unread) or self.hash(data) == blob else Unread.CHANGED

    def _read_batch(self, blobs: list[str]) -> dict[str, bytes | Unread]:
        """Read at least the first of these blobs. Git exits at a corrupt object, and is stopped at a huge one."""
        if self._process is None:
            arguments = ["cat-file", "--batch"]
            self._process = start_git(
                self._folder, arguments, env={"GIT_NO_LAZY_FETCH": "1"}, stderr=subprocess.DEVNULL
            )
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        answers: dict[str, bytes | Unread] = {}
        can_continue, size = False, 0
        try:
            requests.write("".join(f"{blob}\n" for blob in blobs).encode())
            requests.flush()
            for blob in blobs:
                data, can_continue = _read_reply(replies)
                answers[blob] = data
                size += len(data) if isinstance(data, bytes) else 0
                if not can_continue or size > LARGEST_BLOB:
                    break
        except OSError:
            answers.setdefault(blobs[0], Unread.MISSING)
        finally:
            if not can_continue or len(answers) < len(blobs):
                self.close()
        return answers

    def _fetch(self, blobs: list[str]) -> None:
        """Fetch blobs from a partial clone's remote in one request. After a failure, no more are fetched."""
        if not blobs or not self._may_fetch:
            return
        try:
            promisors = run_git(self._folder, ["config", "--get-regexp", r"^remote\..*\.promisor$", "true"])
            remote = promisors.split()[0].decode().removeprefix("remote.").removesuffix(".promisor")
            arguments = ["-c", "fetch.negotiationAlgorithm=noop", "-c", "gc.auto=0", "-c", "maintenance.auto=false"]
            arguments += ["fetch", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no"]
            arguments += ["--filter=blob:none", "--stdin", "--", remote]
            wanted = "".join(f"{blob}\n" for blob in blobs).encode()
            run_git(self._folder, arguments, stdin=wanted, env=self.fetch_env, timeout=_FETCH_SECONDS)
        except CommandError:
            self._may_fetch = False
        else:
            self._absent.difference_update(blobs)


def _read_reply(replies: IO[bytes]) -> tuple[bytes | Unread, bool]:
    """Return one blob, and whether the next reply can be read."""
    header = replies.readline().split()
    if len(header) != 3:
        return Unread.MISSING, bool(header)
    size = int(header[2])
    if size > LARGEST_BLOB:
        return Unread.TOO_LARGE, False
    data = replies.read(size)
    return (data, True) if replies.read(1) else (Unread.MISSING, False)


def _read_file(file: Path) -> bytes | Unread:
    try:
        return file.read_bytes()
    except OSError:
        return Unread.UNREADABLE
