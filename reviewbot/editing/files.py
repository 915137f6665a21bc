"""Reads files in order to edit them, and writes all of them or none."""

import os
import shutil
from pathlib import Path

from reviewbot.editing.rewrite import Rewrite
from reviewbot.errors import EditError
from reviewbot.index.caches import temporary_name


def read_file(root: Path, path: str) -> bytes:
    """Read a file from the disk, where git may have given it other line ends than its blob has."""
    try:
        return _located(root, path).read_bytes()
    except OSError as error:
        raise EditError(f"{path} cannot be read: {error.strerror}.", "Check it out, then try again.") from None


def write_all(root: Path, rewrites: list[Rewrite]) -> None:
    """Write every file, or none. New files and backups are staged first, so a full disk cannot stop it midway."""
    staged: list[tuple[Path, Path, Path, Path]] = []
    placed, path = 0, ""
    try:
        for rewrite in rewrites:
            file, target = _located(root, path := rewrite.path), _located(root, rewrite.new_path)
            if not os.access(file, os.W_OK) or (target != file and os.path.lexists(target)):
                raise EditError(f"{rewrite.new_path} is read-only or in the way. Nothing was written.", "Mend that.")
            staged.append((file, target, temporary := temporary_name(file), backup := temporary_name(file)))
            shutil.copy2(file, backup)
            temporary.write_bytes(rewrite.after)
            shutil.copymode(file, temporary)
        for rewrite, (file, *_) in zip(rewrites, staged, strict=True):
            if file.read_bytes() != rewrite.before:
                raise changed_meanwhile(rewrite.path)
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
            raise EditError(cause, "Mend that, then try again.") from None
        raise
    finally:
        for *_, temporary, backup in staged:
            temporary.unlink(missing_ok=True)
            backup.unlink(missing_ok=True)


def _located(root: Path, path: str) -> Path:
    if (file := root / path).resolve() != file:
        raise EditError(f"{path} is reached through a symbolic link.", "Edit that file by hand.")
    return file


def changed_meanwhile(path: str) -> EditError:
    return EditError(f"{path} changed while its edits were worked out. Nothing was written.", "Try again.")
