from typing import Self

from reviewbot.facts import Flag, Key, Kind, Member, Name, Role
from reviewbot.resolve.semantics import TYPES, Def, Instance, Semantics, Status, Usage
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import is_local
from reviewbot.reviewing.diff.minor import is_erased, is_redundant_removal
from reviewbot.reviewing.rule import BehaviourRule, Note, SiteChange
from reviewbot.reviewing.rules._missing import imports_of, keeps_target, reaches_other_code
from reviewbot.reviewing.rules._suppliers import gains_unread_base
from reviewbot.reviewing.spelling import label


class NewTarget(BehaviourRule, frozen=True):
    """Now reaches another definition: a new override, overload or module has captured the call."""

    name = "new-target"

    old: Def
    new: Def | None
    """None where it is no symbol of the repository."""
    is_replaced: bool = False
    """The old target left its place for one that the change writes, or for the class, so nothing captured the call."""
    is_meant: bool = False
    """The old target is gone, or the new one evidently takes its place on purpose."""

    @classmethod
    def check_change(cls, change: SiteChange) -> Self | None:
        edit, now, old, new = change.edit, change.now, change.then.resolution, change.now.resolution
        if old.status is not Status.FOUND or now.site.role is Role.IMPORT or keeps_target(change):
            return None
        if is_redundant_removal(change.comparison, edit):
            return None
        if _spelling(now) not in (_spelling(change.then), edit.definition.name):
            return None  # The change writes another name in its place.
        if type(now.subject) is Key:
            return None  # Its name is all that a key promises.
        if _is_chosen_by_the_change(change) or (
            new.targets and is_erased(old.targets[0]) and is_erased(new.targets[0])
        ):
            return cls(old.targets[0], new.targets[0], is_replaced=True) if new.status is Status.FOUND else None
        if new.status is Status.FOUND:
            is_own_import = now.source is edit.definition.source and edit.definition.kind is Kind.MODULE
            pairing, target = change.comparison.pairing, new.targets[0]
            is_new = not pairing.in_base(target) or target.kind in TYPES or bool(change.comparison.edits.of(target))
            later = pairing.in_head(old.targets[0])
            is_replaced = is_new and (not later or later.id != old.targets[0].id)
            is_meant = not later or _is_meant(change, later, target)
            return None if is_own_import else cls(old.targets[0], target, is_replaced, is_meant)
        gone = edit.before if edit.before in old.targets and edit.removes_old_name else None
        return cls(gone, None) if gone and not is_local(gone) and reaches_other_code(change) else None

    def note(self, comparison: Comparison, usage: Usage) -> Note | None:
        if not self.new:
            is_faint = bool(self.old.super_sites) or self.old.kind is not Kind.METHOD
            # A compiler has checked what takes its place, such as a derived or an embedded method.
            is_faint = is_faint or usage.source.traits.checks.checks_types
            is_faint = is_faint or bool(self.old.holder and gains_unread_base(comparison, self.old.holder))
            is_faint = is_faint or bool(self.old.holder and not comparison.pairing.in_head(self.old.holder))
            return Note(
                f"now reaches something else in place of {label(self.old)}",
                relies=True,
                is_faint=is_faint,
                is_weak=True,
            )
        reason = f"now reaches {_apart(self.new, self.old)} instead of {_apart(self.old, self.new)}"
        return Note(reason, relies=not self.is_replaced, is_faint=self.is_meant, is_weak=True)


def _spelling(usage: Usage) -> str:
    return usage.source.spelling(usage.source.subject(usage.site))


def _are_of_different_types(first: Def, second: Def) -> bool:
    return bool(first.holder and second.holder and first.holder.id != second.holder.id)


def _is_meant(change: SiteChange, old: Def, new: Def) -> bool:
    """Return whether a new target only declares, wraps or constructs, or is an override in the site's own file."""
    if new.kind is Kind.FIELD:
        return not _hides(change, new, old)
    if new.kind is Kind.CONSTRUCTOR and new.holder in (old, old.holder):
        return True  # It builds the same type.
    if new.has(Flag.ABSTRACT) or (new.holder and new.holder.kind is Kind.INTERFACE and not new.sites):
        return True
    if all(own.holder and own.holder.kind is Kind.EXTENSION and own.holder.data.bases for own in (old, new)):
        return True  # Two interfaces' methods are told apart by imports and type arguments, which are not followed.
    if new.source is change.now.source and not new.holder and not change.comparison.pairing.in_base(new):
        return True  # The change defines it beside its use.
    if _are_of_different_types(old, new) and _receiver_type(change.old, change.then) != _receiver_type(
        change.comparison.new, change.now
    ):
        return True  # The change gives its receiver another type.
    is_near = change.now.source.path == change.edit.definition.path or new.kind is Kind.CONSTRUCTOR
    return bool(new.sites_spelling(old.name)) or (is_near and _are_of_different_types(old, new))


def _receiver_type(code: Semantics, usage: Usage) -> str:
    receiver = code.receiver(usage) if type(usage.subject) is Member else None
    return receiver.type.id if type(receiver) is Instance else ""


def _hides(change: SiteChange, field: Def, other: Def) -> bool:
    """Return whether a field's type also inherits the other field, and the two are stored apart."""
    traits = field.source.traits
    if not field.holder or traits.members.dynamic_members or traits.types.structural_types:
        return False
    return any(base.definition is other.holder for base in change.comparison.new.lineage(Instance(field.holder)))


def _is_chosen_by_the_change(change: SiteChange) -> bool:
    """Return whether the change chose the target: it writes the name's import, or a definition in its place."""
    now, then = change.now, change.then
    if now.source.path not in change.comparison.pairing.old_paths:
        return False
    if type(now.subject) is Member:
        name = now.source.spelling(now.subject.owner)
    else:
        name = now.subject.name if type(now.subject) is Name else ""
    was, imported = imports_of(then.source, name), imports_of(now.source, name)
    return was != imported and bool(imported or name in now.source.symbols)


def _apart(definition: Def, other: Def) -> str:
    """Name a definition with just enough to tell it from the other."""
    if definition.id == other.id:
        return f"`{definition.data.signature}`"
    return f"`{definition.id}`" if definition.qualified_name == other.qualified_name else label(definition)
