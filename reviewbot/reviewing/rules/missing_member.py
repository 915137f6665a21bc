from collections.abc import Iterator
from typing import Self

from reviewbot.facts import Flag, Kind, Member, Role
from reviewbot.resolve.semantics import (
    TYPES,
    Def,
    Instance,
    Missing,
    ModuleValue,
    Semantics,
    Source,
    Status,
    Type,
    Usage,
    describe,
    is_open,
)
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.diff.sites import Place
from reviewbot.reviewing.rule import BreakRule, SiteChange
from reviewbot.reviewing.rules._missing import MissingRule, keeps_target, lost_target
from reviewbot.reviewing.search import suspects
from reviewbot.reviewing.spelling import label, spell, verb, with_article


class MissingMember(MissingRule, frozen=True):
    """Uses a member that its type has lost, also through a new base or result type.

    A base cannot be read, or a subclass or other code may supply it.
    """

    name = "missing-member"

    new_receiver: str = ""
    """The built-in type that the receiver has become."""
    is_now_static: bool = False

    @classmethod
    def sites(cls, comparison: Comparison, edit: Edit) -> Iterator[Place]:
        """Ask for the code that a value of another type reaches, and for the users of members that a base gave."""
        before, after = edit.before, edit.after
        if not before or not after:
            return
        if suspects.gives_other_type(comparison, edit):
            yield from suspects.downstream(comparison, after)
        if suspects.alters_type_signature(edit):
            for member in _no_longer_inherited(comparison, before, after):
                yield from suspects.earlier_users(comparison, member, before)
            old, new = _base_names(before), _base_names(after)
            yield from suspects.inside(after) if old != new else ()
            yield from () if {*old} <= {*new} else suspects.downstream(comparison, after)

    @classmethod
    def check(cls, code: Semantics, usage: Usage) -> Self | None:
        missing, member = usage.resolution.missing, usage.subject
        if missing:
            return cls.for_missing(code, usage, missing) if missing.type and not missing.is_module else None
        traits = usage.source.traits
        if type(member) is not Member or usage.resolution.targets or not traits.checks.checks_types:
            return None
        owner = code.receiver(usage) if traits.types.complete_members else None
        if type(owner) is Instance and owner.type.source.in_prelude and code.lacks_member(owner, member.name):
            return cls(usage.site.role, Missing(member.name, owner.type.name), new_receiver=owner.type.name)
        return None

    def refine(self, change: SiteChange) -> BreakRule | None:
        """Keep a built-in type's lack of a member only if the site found that member on its earlier type."""
        then = change.then
        if self.new_receiver and not change.old.meaning(then.source, then.source.subject(then.site)).hits:
            return None
        return super().refine(change)

    def blame(self, comparison: Comparison, edit: Edit) -> Edit:
        """Blame the type if it lost the member with a base, rather than the edit that happened to lead to the site."""
        own = self.gone.type if isinstance(self.gone, Missing) else None
        cause = comparison.edits.of(own) if own and edit.definition.kind not in TYPES else None
        is_named = self.gone.name in (version.name for version in (edit.before, edit.after) if version)
        if is_named or not (cause and cause.before and cause.after):
            return edit
        return cause if _base_names(cause.before) != _base_names(cause.after) else edit

    def holds_in_new_code(self, code: Semantics, usage: Usage) -> bool:
        return not self.new_receiver and super().holds_in_new_code(code, usage)

    @classmethod
    def check_target(cls, code: Semantics, usage: Usage, target: Def) -> Self | None:
        """Find a call on an instance of what is no longer a method, unless a namesake may take its place."""
        is_function = target.kind is Kind.METHOD and target.has(Flag.STATIC)
        if not is_function or not usage.source.traits.checks.statics_need_type or usage.site.role is not Role.CALL:
            return None
        if type(receiver := code.concrete(code.receiver(usage))) is not Instance:
            return None
        others = [ancestor for ancestor in code.lineage(receiver) if ancestor.definition is not target.holder]
        if any(is_open(other) or (other.definition and target.name in other.definition.members) for other in others):
            return None
        return cls(Role.CALL, target, is_now_static=True)

    @classmethod
    def check_change(cls, change: SiteChange) -> Self | None:
        then, role = change.then.resolution, change.now.site.role
        is_sure = then.status is Status.FOUND and not change.now.site.guarded
        if is_sure and not keeps_target(change) and (receiver := _builtin_receiver_without_member(change)):
            return cls(role, then.targets[0], new_receiver=receiver)
        if not (gone := lost_target(change)) or not gone.holder:
            return None
        return cls(role, gone) if is_sure and _is_certainly_missing(change, gone) else cls.for_lost_target(change, gone)

    def explain(self) -> str:
        if isinstance(self.gone, Def) and self.is_now_static:
            return f"calls {label(self.gone)} on an instance, but it no longer takes one"
        if isinstance(self.gone, Def) and self.new_receiver:
            return f"{verb(self.role)} {label(self.gone)} on what is now {with_article(self.new_receiver)}"
        if self.new_receiver:
            return f"{verb(self.role)} `{self.gone.name}` on what is now {with_article(self.new_receiver)}"
        return super().explain()

    def explain_new(self) -> str:
        if isinstance(self.gone, Def) or self.gone.owner:
            return super().explain_new()
        return f"{verb(self.role)} `{self.gone.name}`, which that object does not have"


def _no_longer_inherited(comparison: Comparison, before: Def, after: Def) -> list[Def]:
    new = comparison.new.members(after)
    return [
        member
        for name, member in comparison.old.members(before).items()
        if not member.source.in_prelude
        and member.holder is not before
        and comparison.pairing.in_head(member) is not new.get(name)
    ]


def _base_names(own: Def) -> list[str]:
    return [spell(own.source, base.type) for base in own.data.bases]


def _builtin_receiver_without_member(change: SiteChange) -> str:
    """Return the prelude's type that a new declaration has made the receiver, if it certainly lacks the member."""
    now, code = change.now, change.comparison.new
    source, traits = now.source, now.source.traits
    if not traits.checks.checks_types or traits.types.structural_types or "signature" not in change.edit.kinds:
        return ""
    owner = code.receiver(now)
    if type(owner) is not Instance or not owner.type.source.in_prelude or owner.type.has(Flag.ABSTRACT):
        return ""
    is_known = owner.type is not code.root_type(source) and code.is_closed(owner)
    return describe(owner) if is_known and not code.meaning(source, source.subject(now.site)).hits else ""


def _is_certainly_missing(change: SiteChange, gone: Def) -> bool:
    """Return whether a lost member's type is open only through interfaces that cannot give this site such a member."""
    now, code = change.now, change.comparison.new
    if not now.source.traits.members.interfaces_need_import or type(now.subject) is not Member:
        return False
    lineage = code.lineage(code.receiver(now))
    unseen = [ancestor for ancestor in lineage if is_open(ancestor)]
    if not unseen or lineage[0] in unseen or any(ancestor.delegation for ancestor in unseen):
        return False
    if gone.kind is Kind.VARIANT or (gone.kind is Kind.FIELD and not gone.has(Flag.STATIC)):
        return True
    if any(ancestor.definition and not ancestor.definition.source.in_prelude for ancestor in unseen):
        return False
    names = [base.name if (base := ancestor.definition or ancestor.external) else "" for ancestor in unseen]
    return all(names) and not _may_see_interfaces(code, now.source, names)


def _may_see_interfaces(code: Semantics, source: Source, names: list[str]) -> bool:
    """Return whether a file names them, gets them by a wildcard, or imports one from outside that may extend them."""
    for wildcard in source.facts.wildcards:
        value = code.value(source, wildcard.source)
        if type(value) is not Type and not (type(value) is ModuleValue and value.module.files == (source.path,)):
            return True
    return any(name in source.sites for name in names) or any(
        all(site.role is Role.IMPORT for site in sites) and not code.usage(source, sites[0]).resolution.targets
        for name, sites in source.sites.items()
        if name[:1].isupper()
    )
