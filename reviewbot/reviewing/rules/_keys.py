"""The keys that a new body no longer returns."""

import re

from reviewbot.resolve.semantics import Def
from reviewbot.reviewing.bodies.results import returned_keys
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import are_functions

_KEY = re.compile(r"""["']([^"'\n]+)["']\s*[:,\]]|[{(,]\s*(\w+)\s*(?=[:=,}])""")
_ZERO_FIELD = re.compile(r'(\w+):\s*(?:false|nil|0|"")\s*[,}]')
"""Leaving such a field out of a literal gives it the same value."""


def lost_keys(comparison: Comparison, before: Def, after: Def) -> tuple[set[str], set[str]] | None:
    """Return the keys that a function's result lost and those that it gained, if it lost any.

    The text is looked at first, since few edits take away anything that could be a key, and trees cost a parse.
    """
    if not are_functions(before, after) or not before.data.returns:
        return None
    old_text, new_text = (
        set(_KEY.findall(side.text(version.path, version.data.body_start, version.data.end)))
        for side, version in ((comparison.pairing.base, before), (comparison.pairing.head, after))
    )
    if old_text <= new_text or after.is_test:
        return None
    old = returned_keys(comparison.old, before)
    new = returned_keys(comparison.new, after) if old else None
    if old and before.source.traits.calls.literals_may_omit_fields:
        old -= set(_ZERO_FIELD.findall(comparison.pairing.base.text(before.path, before.data.start, before.data.end)))
    return (old - new, new - old) if old and new and old - new else None
