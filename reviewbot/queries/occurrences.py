"""Searches files for an exact text, such as a message, a setting's key or a route."""

import re
from collections.abc import Iterator

from reviewbot.queries.answers import LIMIT, Occurrence, Occurrences
from reviewbot.queries.naming import checked, innermost, is_test
from reviewbot.queries.symbols import is_under
from reviewbot.queries.workspace import View
from reviewbot.text import decode


def find_text(view: View, text: str, *, under: str | None = None, limit: int = LIMIT) -> Occurrences:
    """List the lines with a text: code, then tests, then other files. Case counts only if it has a capital."""
    text = checked(text)
    pattern = re.compile(re.escape(text), re.IGNORECASE if text == text.lower() else re.NOFLAG)
    places = sorted(
        ((path, line) for path, line, _ in lines_matching(view, pattern, under)),
        key=lambda place: (not _is_code(view, place[0]), is_test(view, place[0]), place),
    )
    symbols = {path: view.links.symbols_in(path) for path in {path for path, _ in places[:limit]}}
    found = []
    for path, line in places[:limit]:
        around = innermost(symbols[path], line)
        found.append(
            Occurrence(path=path, line=line, symbol=around.id if around else None, code=view.quote(path, line))
        )
    return view.with_commit_and_gaps(Occurrences(occurrences=found, total=len(places), truncated=len(places) > limit))


def lines_matching(
    view: View, pattern: re.Pattern[str], under: str | None = None, *, everywhere: bool = False
) -> Iterator[tuple[str, int, str]]:
    """Yield each matching line's path, number and text. With `everywhere`, search excluded and large files too."""
    settings = view.workspace.settings
    paths = [
        path for path in view.snapshot.blobs if is_under(path, under) and (everywhere or not settings.excludes(path))
    ]
    for path, data in view.snapshot.read_many(paths):
        if (everywhere or len(data) <= settings.max_file_bytes) and (text := decode(data)) and pattern.search(text):
            yield from ((path, number, line) for number, line in enumerate(text.split("\n"), 1) if pattern.search(line))


def _is_code(view: View, path: str) -> bool:
    language = view.files.language(path) if path in view.files.sources else None
    return language is not None and language.is_code
