"""Whether a push to the base branch touches what a pull request changes or uses.

It only chooses what to review again, so it errs towards yes.
"""

import msgspec
from msgspec import Struct

from reviewbot.facts import Kind
from reviewbot.git.diff import changed_files
from reviewbot.graph.graph import Graph
from reviewbot.index import Index
from reviewbot.resolve.source import Def
from reviewbot.review.comparison import Comparison
from reviewbot.review.edits import Edit
from reviewbot.review.exports import rebound_names

_KIND = "footprint-1"
_MOST_FILES = 500


class Footprint(Struct):
    """Names, not IDs: the other side may know a symbol at another path, or only by how it is spelt."""

    changed: set[str] = set()
    used: set[str] = set()
    unbounded: bool = False
    """It is very large, or alters what imports mean."""

    @property
    def is_anything(self) -> bool:
        return self.unbounded or bool(self.changed)

    def meets(self, other: "Footprint") -> bool:
        if self.unbounded or other.unbounded:
            return self.is_anything and other.is_anything
        return bool(self.changed & (other.changed | other.used) or self.used & other.changed)


def footprint(index: Index, old: str, new: str) -> Footprint:
    """Of the change between two commits. It is cached, as every push asks about the same pull requests."""
    key = f"{old}..{new}"
    if stored := index.store.get(_KIND, [key]).get(key):
        return msgspec.msgpack.decode(stored, type=Footprint)
    found = _trace(index, old, new)
    index.store.put(_KIND, {key: msgspec.msgpack.encode(found)})
    return found


def _trace(index: Index, old: str, new: str) -> Footprint:
    snapshots = index.repo.snapshot(old), index.repo.snapshot(new)
    changed = changed_files(*snapshots)
    if len(changed) > _MOST_FILES:
        return Footprint(unbounded=True)
    base, head = (Graph(index.files(snapshot)) for snapshot in snapshots)
    comparison = Comparison(base, head, changed, [])
    found = Footprint()
    for edit in comparison.edits.all:
        found.unbounded |= edit.configures
        found.changed |= _changed_names(comparison, edit)
        # What the old code used counts too: a push that removes a caller lifts a finding.
        for graph, definition in ((base, edit.before), (head, edit.after)):
            for usage in graph.usages_in(definition) if definition and not edit.configures else ():
                found.used.add(usage.source.spelling(usage.source.subject(usage.site)))
                found.used.update(map(_name, (*usage.resolution.targets, *usage.resolution.through)))
    return found


def _changed_names(comparison: Comparison, edit: Edit) -> set[str]:
    sides = [definition for definition in (edit.before, edit.after) if definition]
    names = set(map(_name, sides))
    if edit.definition.kind is Kind.MODULE:
        if edit.before and edit.after and not edit.configures:
            names |= rebound_names(comparison, edit.before.source, edit.after.source)
    elif edit.alters_use:
        # A member also matters to whoever extends or builds its type, and to sites that do not resolve yet.
        names |= {definition.name for definition in sides}
        names |= {_name(definition.holder) for definition in sides if definition.holder}
    return names


def _name(definition: Def) -> str:
    return definition.path if definition.kind is Kind.MODULE else definition.qualified_name
