"""Finds the commit at which a branch stood at a given time."""

import re
from datetime import date, datetime, time, timedelta

from reviewbot.git.repo import Repository
from reviewbot.queries.answers import QueryError

_AGO = re.compile(r"(\d{1,6})[ .]*(minute|hour|day|week|month|year)s?[ .]+ago")
_MINUTES = {"minute": 1, "hour": 60, "day": 1440, "week": 7 * 1440, "month": 30 * 1440, "year": 365 * 1440}


def commit_as_of(repo: Repository, ref: str, when: str) -> str:
    """Return a ref's last commit by that time, following first parents so that later merges do not count."""
    moment = _unix_time(when)
    tip = repo.resolve(ref)
    found = repo.run("rev-list", "--max-count=1", "--first-parent", f"--min-age={max(moment, 0)}", tip, "--")
    if not found:
        remedy = "The clone is shallow. Run: git fetch --unshallow" if repo.is_shallow() else "Give a later time."
        raise QueryError(f"`{ref}` has no commit as old as {when}.", remedy)
    return found.decode().strip()


def _unix_time(text: str) -> int:
    """Parse a time into Unix seconds. Git's parser would take any text that it does not know for "now"."""
    text = text.strip()
    try:
        if ago := _AGO.fullmatch("1 day ago" if text.lower() == "yesterday" else text.lower()):
            return int((datetime.now() - timedelta(minutes=int(ago[1]) * _MINUTES[ago[2]])).timestamp())
        if len(text) <= len("2025-03-01"):
            return int(datetime.combine(date.fromisoformat(text), time.max).timestamp())
        return int(datetime.fromisoformat(text).timestamp())
    except (ValueError, OverflowError, OSError):
        raise QueryError(
            f"`{text}` is not a time.", "Write one such as 2025-03-01, 2025-03-01T14:30+01:00 or `2 weeks ago`."
        ) from None
