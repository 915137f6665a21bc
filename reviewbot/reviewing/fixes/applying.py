"""Applies a review's safe fixes to files as they are stored."""

import hashlib
from collections.abc import Callable

from reviewbot.editing.files import changed_meanwhile
from reviewbot.editing.rewrite import Rewrite, rewritten
from reviewbot.reviewing.model import Fix, Review
from reviewbot.text import Lines, Replacement, normalise


def rewrites_of(review: Review, read: Callable[[str], bytes]) -> list[Rewrite]:
    """Return each fixed file in its own encoding and line ends. `read` gives a file's bytes."""
    return [_rewrite(fix, read(fix.path)) for fix in review.fixes if fix.safe]


def _rewrite(fix: Fix, data: bytes) -> Rewrite:
    text = normalise(data) or b""
    if hashlib.sha256(text).hexdigest() != fix.sha256:
        raise changed_meanwhile(fix.path)
    offset = Lines(text).offset
    edits = [
        Replacement(offset(edit.line, edit.column), offset(edit.end_line, edit.end_column), edit.text)
        for edit in fix.edits
    ]
    return rewritten(fix.path, data, edits)
