"""Edits files without changing their other bytes, and writes all of them or none."""

import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from reviewbot.index.caches import temporary_name
from reviewbot.queries.answers import QueryError
from reviewbot.queries.workspace import View
from reviewbot.text import decode


class Rewrite(NamedTuple):
    path: str
    new_path: str
    before: bytes
    after: bytes
    old_text: str
    new_text: str


def read_file(view: View, root: Path | None, path: str) -> bytes:
    """Read a file from the disk, where git may have given it other line ends than its blob has."""
    try:
        data = _located(root, path).read_bytes() if root else view.snapshot.read(path) or b""
    except OSError as error:
        raise QueryError(f"{path} cannot be read: {error.strerror}.", "Check it out, then try again.") from None
    if data.decode(errors="replace").encode() != data:
        raise QueryError(f"{path} is not UTF-8.", "Save it as UTF-8, then try again.")
    if decode(data) != "\n".join(view.lines(path)):
        raise _changed(path)
    return data


def rewritten(path: str, new_path: str, data: bytes, old: str, edits: Mapping[tuple[int, int], str]) -> Rewrite:
    """Apply the edits to a file's bytes, keeping its byte order mark and line ends."""
    text = decode(data) or ""
    replacements: list[str] = []
    for number, line in enumerate(text.encode().split(b"\n"), 1):
        replacements += [
            edits.get((number, match.start()), old) for match in re.finditer(re.escape(old.encode()), line)
        ]
    pieces = text.split(old)
    new_text = "".join(piece + name for piece, name in zip(pieces, [*replacements, ""], strict=True))
    parts = zip(data.split(old.encode()), [*replacements, ""], strict=True)
    return Rewrite(path, new_path, data, b"".join(part + name.encode() for part, name in parts), text, new_text)


def write_all(root: Path, rewrites: list[Rewrite]) -> None:
    """Write every file, or none. New files and backups are staged first, so a full disk cannot stop it midway."""
    staged: list[tuple[Path, Path, Path, Path]] = []
    placed, path = 0, ""
    try:
        for rewrite in rewrites:
            file, target = _located(root, path := rewrite.path), _located(root, rewrite.new_path)
            if not os.access(file, os.W_OK) or (target != file and os.path.lexists(target)):
                raise QueryError(f"{rewrite.new_path} is read-only or in the way. Nothing was written.", "Mend that.")
            staged.append((file, target, temporary := temporary_name(file), backup := temporary_name(file)))
            shutil.copy2(file, backup)
            temporary.write_bytes(rewrite.after)
            shutil.copymode(file, temporary)
        for rewrite, (file, *_) in zip(rewrites, staged, strict=True):
            if file.read_bytes() != rewrite.before:
                raise _changed(rewrite.path)
        for rewrite, (file, target, temporary, _) in zip(rewrites, staged, strict=True):
            placed, path = placed + 1, rewrite.path
            temporary.replace(target)
            if target != file:
                file.unlink()
    except BaseException as error:
        for file, target, _, backup in staged[:placed]:
            if target != file:
                target.unlink(missing_ok=True)
            backup.replace(file)
        if isinstance(error, OSError):
            cause = f"{path} cannot be written: {error.strerror}. Nothing was changed."
            raise QueryError(cause, "Mend that, then try again.") from None
        raise
    finally:
        for *_, temporary, backup in staged:
            temporary.unlink(missing_ok=True)
            backup.unlink(missing_ok=True)


def _located(root: Path, path: str) -> Path:
    if (file := root / path).resolve() != file:
        raise QueryError(f"{path} is reached through a symbolic link.", "Rename in that file by hand.")
    return file


def _changed(path: str) -> QueryError:
    return QueryError(f"{path} was edited while the rename was worked out. Nothing was written.", "Try again.")
