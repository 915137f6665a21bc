"""Name a line of the repository in Markdown: as a permalink where a code host gives one, else as text."""

from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import quote

from reviewbot.render.escape import code

_LONGEST_URL = 600
_RENDERED_SUFFIXES = (".md", ".markdown", ".mdx", ".rst", ".adoc")


@dataclass(frozen=True)
class Links:
    url_of: Callable[[str, str, int], str] | None = None
    """The code host's address for a commit, a path and a line."""
    head: str | None = None
    embeds: bool = True
    """The host shows a bare permalink as its line of code."""

    def place(self, path: str, line: int, commit: str | None = None) -> str:
        """Return `path:line`, linked if it can be. A long path keeps its end."""
        shown = tail(path, 50)
        url = self.permalink(path, line, commit)
        return f"[{code(f'{shown}:{line}')}]({url})" if url else code(f"{path}:{line}", 300)

    def line(self, path: str, line: int, commit: str | None = None) -> str:
        """Return only the number, for a further line of a file that was just named."""
        url = self.permalink(path, line, commit)
        return f"[{line}]({url})" if url else str(line)

    def permalink(self, path: str, line: int, commit: str | None = None) -> str | None:
        commit = commit or self.head
        if not self.url_of or not commit:
            return None
        url = self.url_of(commit, path, line)
        return url if len(url) <= _LONGEST_URL else None


def tail(path: str, limit: int) -> str:
    return path if len(path) <= limit else "…" + path[1 - limit :]


def line_url(tree_url: str, path: str, line: int) -> str:
    """Return a line's address. A host shows a document rendered, with no lines, unless asked for its source."""
    query = "?plain=1" if path.lower().endswith(_RENDERED_SUFFIXES) else ""
    return f"{tree_url}/{url_path(path)}{query}#L{line}"


def url_path(path: str) -> str:
    return quote(path, errors="surrogateescape")
