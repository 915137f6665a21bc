"""The hidden first line by which a later run recognises a comment. Its line and commit change, so they cannot serve."""

import hashlib
import re
from dataclasses import dataclass

from reviewbot.reviewing.selection import Impact

FORMAT_VERSION = 1

_VERSION = re.compile(r"<!-- reviewbot:v(\d{1,9}) ")
_MARKER = re.compile(rf"<!-- reviewbot:v{FORMAT_VERSION} (?P<kind>[a-z]+)(?: (?P<value>[0-9a-f]+))? -->")


@dataclass(frozen=True)
class Marker:
    kind: str
    """`symbol`, `fixed`, `suggestion`, `review`, `summary` or `reply`."""
    value: str = ""
    """A symbol's key; on the summary, the head on which the host refused the inline comments; on a reply, the
    ID of the comment that it answers."""

    def stamp(self, body: str) -> str:
        """Put the marker before `body`. Hosts trim a body, so it is trimmed here too, to compare equal later."""
        return f"<!-- reviewbot:v{FORMAT_VERSION} {f'{self.kind} {self.value}'.strip()} -->\n{body}".strip()


def read_marker(body: str) -> Marker | None:
    """Return the marker on the first line. One further down was quoted, or is the repository's text."""
    match = _MARKER.match(body)
    return Marker(match["kind"], match["value"] or "") if match else None


def version_of(body: str) -> int | None:
    """Return the format of a body's marker. Every format, past or future, starts in this way."""
    match = _VERSION.match(body)
    return int(match[1]) if match else None


def key_of(impact: Impact) -> str:
    """Hash the symbol's ID in the base, which stays the same while later pushes rename, move or remove it."""
    change = impact.change
    if impact.new_fault:
        identity = impact.new_fault
    elif change and change.old_symbol:
        identity = change.old_symbol
    elif change and "added" in change.kinds:
        # A new symbol may take the ID of one that was renamed.
        identity = f"+{impact.symbol}"
    else:
        identity = impact.symbol
    return hashlib.sha256(identity.encode(errors="surrogatepass")).hexdigest()[:20]
