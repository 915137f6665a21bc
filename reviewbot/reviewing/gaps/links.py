"""Gaps for the symbolic links through which unchanged code may use what the change alters."""

from collections.abc import Iterator
from posixpath import dirname, join, normpath

from reviewbot.git.snapshot import Snapshot
from reviewbot.index.file_types import is_prose
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.gaps.unchanged_files import altered_names
from reviewbot.reviewing.model import Gap


def link_gaps(comparison: Comparison, head: Snapshot) -> Iterator[Gap]:
    """Yield the links that lead to an altered name, if unchanged code beside the link holds that name."""
    names = altered_names(comparison) if head.links else {}
    for link, written in head.link_targets.items() if names else ():
        folder = dirname(link)
        target, around = f"{normpath(join(folder, written))}/", f"{folder}/".lstrip("/")
        users = {
            path: name
            for name, definition in names.items()
            if f"{definition.path}/".startswith(target) and not definition.path.startswith(around)
            for path in comparison.head.files.containing(name)
            if path.startswith(around) and path not in comparison.pairing.old_paths and not is_prose(path)
        }
        if users:
            reason = f"is a link, which is not followed, and `{min(users)}` may use `{users[min(users)]}` through it"
            yield Gap(link, reason, cause="skipped")
