"""Pairs the overrides of an edited member across the two snapshots."""

from collections.abc import Iterator
from typing import NamedTuple

from reviewbot.resolve.semantics import Def
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit, is_local


class Override(NamedTuple):
    old: Def
    new: Def
    overridden: list[Def]
    """What it overrides in the head."""


def kept_overrides(comparison: Comparison, edit: Edit) -> Iterator[Override]:
    """Yield the members that overrode the edited one in the base, and that the head has under the same name."""
    before = edit.before
    if not before or is_local(before) or (edit.kinds == ["moved"] and edit.implied):
        return
    for old in comparison.old.overriders(before):
        new = comparison.pairing.in_head(old)
        if new and new.name == before.name and new.holder:
            yield Override(old, new, comparison.new.overridden(new))
