"""Name a line of the repository in Markdown: as a permalink where it has a home on GitHub, else as text."""

from dataclasses import dataclass
from urllib.parse import quote

from reviewbot.render.escape import code

_LONGEST_URL = 600
_RENDERED_SUFFIXES = (".md", ".markdown", ".mdx", ".rst", ".adoc")


@dataclass(frozen=True)
class Links:
    repository_url: str | None = None
    head: str | None = None

    def place(self, path: str, line: int, commit: str | None = None) -> str:
        """`path:line`, linked if it can be. A long path keeps its end."""
        shown = tail(path, 50)
        url = self.permalink(path, line, commit)
        return f"[{code(f'{shown}:{line}')}]({url})" if url else code(f"{path}:{line}", 300)

    def line(self, path: str, line: int, commit: str | None = None) -> str:
        """A further line of a file that was just named."""
        url = self.permalink(path, line, commit)
        return f"[{line}]({url})" if url else str(line)

    def permalink(self, path: str, line: int, commit: str | None = None) -> str | None:
        commit = commit or self.head
        if not self.repository_url or not commit:
            return None
        # GitHub shows a document rendered, with no lines to point at, unless asked for its source.
        query = "?plain=1" if path.lower().endswith(_RENDERED_SUFFIXES) else ""
        url = f"{self.repository_url}/blob/{commit}/{url_path(path)}{query}#L{line}"
        return url if len(url) <= _LONGEST_URL else None


def tail(path: str, limit: int) -> str:
    return path if len(path) <= limit else "…" + path[1 - limit :]


def url_path(path: str) -> str:
    return quote(path, errors="surrogateescape")
