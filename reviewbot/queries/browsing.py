"""Lists and reads a snapshot's files, for a client that has no file system."""

from collections import Counter
from typing import Final

from reviewbot.documents.model import INGESTED
from reviewbot.queries.answers import Excerpt, Listing, QueryError
from reviewbot.queries.naming import file_named
from reviewbot.queries.symbols import LONGEST_LINE, SOURCE_LINES, is_under
from reviewbot.queries.workspace import View

LISTED: Final = 200


def list_files(view: View, under: str | None = None, *, limit: int = LISTED) -> Listing:
    """List a folder's files and subfolders, or the files that match a pattern. The top has ingested ones too."""
    folder = "" if under in (None, ".") else str(under).removeprefix("./").rstrip("/")
    paths = [
        *view.snapshot.blobs,
        *(document_id for document_id in view.library.documents if document_id.startswith(INGESTED)),
    ]
    files, folders = [], Counter[str]()
    for path in sorted(file for file in paths if is_under(file, folder) and not view.workspace.settings.excludes(file)):
        start = len(folder) + 1 if folder else 0
        is_below = not folder or path.startswith(f"{folder}/")
        if is_below and "/" in path[start:] and not path.startswith(INGESTED):
            folders[path[: path.index("/", start)]] += 1
        else:
            files.append(path)
    kept = dict(list(folders.items())[:limit])
    total = len(folders) + len(files)
    return view.with_commit_and_gaps(
        Listing(folders=kept, files=files[: limit - len(kept)], total=total, truncated=total > limit)
    )


def read_file(view: View, file: str, *, from_line: int = 1, limit: int = SOURCE_LINES) -> Excerpt:
    path = file_named(view, file)
    if view.workspace.settings.excludes(path):
        raise QueryError(f"{path} is excluded by the settings.", "Remove it from `exclude`.")
    if path in view.snapshot.blobs and view.files.read(path) is None:
        raise QueryError(f"{path} is too large, or is not text.", "Read it another way.")
    lines = view.lines(path)
    total, first = len(lines) - (lines[-1:] == [""]), max(from_line, 1)
    shown = [line[:LONGEST_LINE] for line in lines[:total][first - 1 : first - 1 + limit]]
    return view.with_commit_and_gaps(
        Excerpt(path=path, line=first, lines=shown, total=total, truncated=first + limit <= total)
    )
