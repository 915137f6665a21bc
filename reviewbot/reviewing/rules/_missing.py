"""The base of the rules about a name that is gone: from a module, or from a type."""

import re
from typing import Self

from msgspec.structs import replace

from reviewbot.facts import NONE, Binder, Flag, Key, Kind, Member, Role, Space, Use
from reviewbot.languages.traits import Overloading
from reviewbot.languages.writing import Writer
from reviewbot.resolve.semantics import (
    UNKNOWN,
    Def,
    Doubt,
    Instance,
    Missing,
    Odds,
    Semantics,
    Source,
    Status,
    Usage,
    doubt,
)
from reviewbot.reviewing.diff.minor import inherited_instead, is_erased
from reviewbot.reviewing.diff.pairing import Pairing
from reviewbot.reviewing.rule import BreakRule, Repair, SiteChange, Stage
from reviewbot.reviewing.rules._absence import is_certainly_absent, is_on_own_object
from reviewbot.reviewing.rules._models import (
    UNSEEN_RELATION,
    attribute_doubts,
    is_derived_from_field,
    is_derived_from_inherited,
    models_among,
    run_time_field,
)
from reviewbot.reviewing.rules._suppliers import gains_unread_base, nothing_supplies, possible_supplier
from reviewbot.reviewing.spelling import label, spell, verb, with_article
from reviewbot.reviewing.vocabulary import is_distinctive


class MissingRule(BreakRule, frozen=True):
    role: Role
    gone: Missing | Def
    """The name that is certainly missing, or else the definition that the site used to reach."""

    @classmethod
    def for_missing(cls, code: Semantics, usage: Usage, missing: Missing) -> Self | None:
        """Return the fault of a site whose name the resolver finds missing."""
        source, site, _ = usage
        members = source.traits.members
        if type(usage.subject) is not Member or site.role is Role.IMPORT:
            return cls(site.role, missing)
        if site.role is Role.WRITE and (members.dynamic_members or _is_collection(code, missing.type)):
            return None
        why, writes = None, _attaching(code, usage, missing.name) if members.dynamic_members else []
        if source.in_test and any(map(_writes_to_test_class, writes)):
            why = Doubt("a fixture gives {} to a test's class", (with_article(missing.name),), Odds.POSSIBLE)
        elif writes:
            why = doubt("other code attaches {} to some object", with_article(missing.name))
        elif members.absent_members_are_null and site.role not in _NEED_VALUE and site.use is not Use.DEREFERENCED:
            why = doubt("reading it gives no error")
        return cls(site.role, missing, doubt=why)

    @classmethod
    def for_lost_target(cls, change: SiteChange, gone: Def) -> Self:
        """Return the fault of a site whose target is gone from a place whose names are not all known."""
        has_namesake = change.now.resolution.targets and not change.now.site.needs_declaration
        is_likely = not has_namesake and _is_needed(change, gone)
        is_sure = change.then.resolution.status is Status.FOUND
        if is_sure and (
            (is_likely and nothing_supplies(change, gone))
            or _type_is_missing(change, gone)
            or _follows_break(change, gone)
        ):
            return cls(change.now.site.role, gone)
        if change.then.resolution.status is Status.GUESSED:
            is_likely = is_likely and _name_is_distinctive(change, gone) and not _gains_supplier(change, gone)
            is_likely = is_likely and _spelled(change.then) == _spelled(change.now)  # Else it has another receiver.
            return cls(change.now.site.role, gone, doubt=None if is_likely else Doubt("", odds=Odds.REMOTE))
        is_likely = is_likely and not _is_left_to_a_base(change, gone)
        why = _doubt_about_stored_field(change, gone) if is_likely and is_sure else possible_supplier(change)
        if is_likely and why and _is_meant_to_remain(change, gone):
            why = replace(why, odds=Odds.MEANT)
        return cls(change.now.site.role, gone, doubt=why if is_likely or not why else replace(why, odds=Odds.REMOTE))

    def refine(self, change: SiteChange) -> BreakRule | None:
        was_outside = change.then.resolution.status is Status.EXTERNAL and not change.edit.before
        if was_outside and change.now.source.traits.names.open_packages:
            return None  # A file that joins a package takes nothing from whatever supplied the name.
        if supplier := _new_supplier(change):
            return replace(self, doubt=doubt("what `{}` adds may supply it", supplier))
        if self.doubt and self.doubt.odds is Odds.LIKELY and _is_newly_attached(change, self.gone.name):
            return replace(self, doubt=replace(self.doubt, odds=Odds.MEANT))
        if _is_newly_supplied(change, self.gone.name):
            return replace(self, doubt=Doubt("the change brings what may supply it with no import", odds=Odds.MEANT))
        if _is_left_to_subtypes(change):
            return replace(self, doubt=Doubt("each subclass has a base that may supply it", odds=Odds.MEANT))
        if is_on_own_object(change.now) and _is_defined_anew(change, self.gone.name):
            return replace(self, doubt=Doubt("a library may mix it in from its new place", odds=Odds.POSSIBLE))
        if _only_a_protocol_lacks_it(change):
            return replace(self, doubt=doubt("a protocol lists only some of what its values have"))
        if any(map(change.comparison.edits.may_be_unparsed, change.then.resolution.targets)):
            return replace(self, doubt=doubt("a syntax error may hide it"))
        return self

    def fix(self, change: SiteChange, writer: Writer) -> Repair | None:
        """Follow the name to what it is called now, and to where it is."""
        from reviewbot.reviewing.repairs.names import follow

        return follow(change, writer)

    def fix_new(self, code: Semantics, usage: Usage, writer: Writer) -> Repair | None:
        from reviewbot.reviewing.repairs.near_names import near_name

        return near_name(code, usage, writer)

    def holds_in_new_code(self, code: Semantics, usage: Usage) -> bool:
        missing = usage.resolution.missing
        return not missing or is_certainly_absent(code, usage, missing)

    def explain(self) -> str:
        if isinstance(self.gone, Def):
            return f"{verb(self.role)} {label(self.gone)}, which is gone"
        lack = f"`{self.gone.owner}` no longer has" if self.gone.owner else "no longer exists"
        return f"{verb(self.role)} `{self.gone.name}`, which {lack}"

    @property
    def names_at_fault(self) -> tuple[str, ...]:
        return (self.gone.name,)

    @property
    def stage(self) -> Stage:
        return Stage.NAME


_NEED_VALUE = (Role.CALL, Role.INHERIT)


def lost_target(change: SiteChange) -> Def | None:
    """Return the removed definition that a site used to reach, if nothing is known to have taken its place."""
    edit, old, new = change.edit, change.then.resolution, change.now.resolution
    if not edit.before or edit.before not in old.targets or not edit.removes_old_name or new.status is Status.FOUND:
        return None
    if _is_member_of_lost_key(change) or is_derived_from_inherited(change):
        return None
    if inherited_instead(change.comparison, edit):
        return None  # The type still has it, so it is the site's receiver that changed.
    if old.status is Status.GUESSED:
        return None if edit.after in new.targets or new.status is Status.EXTERNAL else edit.before
    return None if keeps_target(change) or reaches_other_code(change) else edit.before


def _spelled(usage: Usage) -> str:
    return spell(usage.source, usage.source.subject(usage.site))


def _is_member_of_lost_key(change: SiteChange) -> bool:
    """Return whether the site's owner is a key that names nothing, which is a finding of its own."""
    source, member = change.now.source, change.now.subject
    owner = source.expressions[member.owner] if type(member) is Member and member.owner != NONE else None
    return type(owner) is Key and change.comparison.new.receiver(change.now) is UNKNOWN


def keeps_target(change: SiteChange) -> bool:
    """Return whether a site reaches what it did, perhaps under another name."""
    old, new = change.then.resolution, change.now.resolution
    # Overloads share an ID, and where each is a method of its own a call can pass from one to another.
    if change.now.source.traits.calls.overloading is not Overloading.MOST_SPECIFIC and any(
        before.id == after.id for before in old.targets for after in new.targets
    ):
        return True
    return any(later and new.uses(later) for later in map(change.comparison.pairing.in_head, old.targets))


def reaches_other_code(change: SiteChange) -> bool:
    """Return whether a site's name is now bound to something that is no symbol, or that comes from outside."""
    source, site, resolution = change.now
    meaning = change.comparison.new.meaning(source, source.subject(site))
    member = change.now.subject
    is_of_module = type(member) is Member and member.owner != NONE and _is_imported_anew(change, member.owner)
    is_imported = meaning.imported or site.role is Role.IMPORT or is_of_module
    return meaning.is_found or (is_imported and resolution.status is Status.EXTERNAL)


def _is_imported_anew(change: SiteChange, expression: int) -> bool:
    name = change.now.source.spelling(expression)
    return set() != imports_of(change.now.source, name) != imports_of(change.then.source, name)


def imports_of(source: Source, name: str) -> set[str]:
    """Return what a file imports under a name, each as it is written."""
    packages = {spell(source, wildcard.source) for wildcard in source.facts.wildcards if wildcard.as_package}
    named = {spell(source, bound.value) for bound in source.bindings[0].get(name, ()) if bound.binder is Binder.IMPORT}
    return named | {path for path in packages if name in path.split("/")[-2:]}  # The last may be a major version.


def _doubt_about_stored_field(change: SiteChange, gone: Def) -> Doubt | None:
    """Return what may supply a lost member. Only for a model's field can that be nothing."""
    now, member = change.now, change.now.subject
    if not gone.has(Flag.STORED) or not gone.holder or type(member) is not Member:
        return possible_supplier(change)
    if gone.holder.kind is Kind.EXTENSION:
        return UNSEEN_RELATION
    if now.site.role is Role.WRITE:
        return doubt("assigning to it gives no error, though nothing is saved")
    if now.site.in_template or now.source.language.is_template:
        return doubt("a template may show nothing in its place")
    types = models_among(change.comparison.new, now)
    if not types or member.space & Space.QUOTED:
        return possible_supplier(change)
    return change.then.resolution.doubt or next(attribute_doubts(change, member, types), None)


def _is_collection(code: Semantics, own: Def | None) -> bool:
    """Return whether a type is defined as a map or a list. The keys of its literals are written as fields are."""
    if not own or not own.source.traits.types.named_types_differ:
        return False
    made_of = [ancestor.definition for ancestor in code.lineage(Instance(own)) if ancestor.definition]
    is_record = any(part.has(Flag.RECORD) and not part.source.in_prelude for part in made_of)
    return not is_record and any(part.name in own.source.traits.types.unconverted for part in made_of)


def _attaching(code: Semantics, usage: Usage, name: str) -> list[Usage]:
    """Return the assignments to a member of this name that is not known to be another type's.

    The site's own line cannot supply it, since a value is worked out before it is assigned.
    """
    return [
        write
        for write in code.usages_named(name, usage.source, [Role.WRITE])
        if write.source is not usage.source or write.site.line != usage.site.line or usage.site.role is not Role.CALL
        if type(write.subject) is Member and write.resolution.status is not Status.FOUND
        if write.resolution.status is not Status.EXTERNAL or _writes_to_test_class(write)
    ]


def _is_newly_attached(change: SiteChange, name: str) -> bool:
    """Return whether the change itself assigns a missing member to the type that lacks it."""
    code, pairing, missing = change.comparison.new, change.comparison.pairing, change.now.resolution.missing
    if not missing and not change.now.source.traits.members.dynamic_members:
        return False
    return any(
        write.resolution.missing == missing and pairing.writes(write.source.path, write.site.line)
        for write in _attaching(code, change.now, name)
    )


def _is_defined_anew(change: SiteChange, name: str) -> bool:
    """Return whether the change writes another definition of a name."""
    pairing = change.comparison.pairing
    namesakes = (found for source in pairing.sources for found in source.symbols.get(name, ()))
    return any(pairing.writes(found.path, found.data.line) for found in namesakes)


def _writes_to_test_class(write: Usage) -> bool:
    """Return whether a write's receiver is a test's class as its runner hands it out."""
    source, member = write.source, write.subject
    owner = source.expressions[member.owner] if type(member) is Member and member.owner != NONE else None
    return source.in_test and type(owner) is Member and owner.name in ("cls", "instance")


def _new_supplier(change: SiteChange) -> str:
    """Return a changed file that may bring in from outside the deleted file which the site used."""
    pairing, modules = change.comparison.pairing, change.now.source.modules
    is_deleted = any(pairing.new_paths.get(target.path, "") is None for target in change.then.resolution.targets)
    if not is_deleted or not change.now.source.traits.names.open_packages:
        return ""
    for path in pairing.old_paths:
        if not pairing.head.files.language(path) and modules.brings_outside_code(path, pairing.added_text(path)):
            return path
    return ""


def _only_a_protocol_lacks_it(change: SiteChange) -> bool:
    """Return whether a value only gained a narrow annotation. With no compiler, that takes nothing from it."""
    missing = change.now.resolution.missing
    lacking = missing and missing.type
    if not lacking or lacking.kind is not Kind.INTERFACE or change.now.source.traits.checks.checks_types:
        return False
    return not any(target.holder and target.holder.id == lacking.id for target in change.then.resolution.targets)


def _name_is_distinctive(change: SiteChange, gone: Def) -> bool:
    """Return whether the name, on a receiver of unknown type, is unlikely to mean something else.

    Such a receiver is seldom a module, and any object may have a field. Where types are declared, it is mostly a
    library's, unless the file names the type.
    """
    user, member = change.now.source, change.now.subject
    if type(member) is Member and member.space & Space.QUERY:
        return not run_time_field(change.comparison.new, user, member.name)
    if not gone.holder or gone.kind is Kind.FIELD or (gone.kind is Kind.PROPERTY and not is_distinctive(gone.name)):
        return False
    if user.traits.checks.checks_types and gone.holder.name not in user.sites:
        return False
    code = change.comparison.new
    return not code.is_builtin_member(gone.name, user) and not code.is_literal_member(gone.name, user)


def _is_needed(change: SiteChange, gone: Def) -> bool:
    """Return whether the site needs a removed definition, and nothing suggests that its name still works."""
    now, pairing = change.now, change.comparison.pairing
    if gone.has(Flag.STORED) and gone.holder and not now.site.guarded:
        return not _went_with_its_type(pairing, gone)  # What is assigned to it is no longer saved.
    if not now.source.traits.checks.proves_breaks or now.site.guarded or now.site.role is Role.WRITE or now.has_spread:
        return False
    return not _went_with_its_type(pairing, gone) and (
        now.site.needs_declaration or not _may_be_supplied(pairing, gone)
    )


def _is_left_to_a_base(change: SiteChange, gone: Def) -> bool:
    """Return whether a member is removed in sight of its use, as when a base that cannot be read has it too."""
    holder = gone.holder and change.comparison.pairing.in_head(gone.holder)
    if not holder or change.edit.after or gone.has(Flag.STORED):
        return False
    code = change.comparison.new
    is_standard = code.is_builtin(gone.name, gone.source) or code.is_builtin_member(gone.name, gone.source)
    is_hook = change.now.site in change.now.caller.super_sites  # Its overrides hand on to whichever base is next.
    if holder.source is not change.now.source and not is_hook and not (is_erased(gone) and is_standard):
        return False
    return (
        any(ancestor.external for ancestor in change.comparison.new.lineage(Instance(holder))) or "Mixin" in holder.name
    )


def _is_meant_to_remain(change: SiteChange, gone: Def) -> bool:
    if _gains_supplier(change, gone) or _is_listed_anew(change, gone):
        return True
    may_be_attached = gone.holder and f".{gone.name}" in change.comparison.pairing.added_product_text
    return bool(may_be_attached) and _is_newly_attached(change, gone.name)


def _gains_supplier(change: SiteChange, gone: Def) -> bool:
    """Return whether the change that removes a name also gives its holder members that cannot be read."""
    comparison, before = change.comparison, gone.holder or gone.source.definitions[0]
    if not (after := comparison.pairing.in_head(before)):
        return False
    if not gone.holder:
        was, now = ({spell(own.source, each.source) for each in own.source.facts.wildcards} for own in (before, after))
        return after.has(Flag.OPEN) > before.has(Flag.OPEN) or bool(now - was)
    old, new = (
        set(re.findall(r"@\w+", side.text(own.path, own.data.start, own.data.body_start)))
        for side, own in ((comparison.pairing.base, before), (comparison.pairing.head, after))
    )
    is_generated = after.has(Flag.OPEN) and bool(new - old)
    return not gone.has(Flag.STORED) and (is_generated or gains_unread_base(comparison, before))


def _is_listed_anew(change: SiteChange, gone: Def) -> bool:
    """Return whether the change writes a removed name as a string, from which code may make it again."""
    return not gone.holder and gone.name in change.comparison.pairing.added_strings


def _is_newly_supplied(change: SiteChange, name: str) -> bool:
    """Return whether the change brings what may supply a name with no import, such as a macro that is given it."""
    comparison, new, missing = change.comparison, change.now.source, change.now.resolution.missing
    if not missing or missing.owner or missing.type or not new.modules.may_be_supplied(new.path, name):
        return False
    old = comparison.base.source(comparison.pairing.old_paths.get(new.path) or new.path)
    return not old or not old.modules.may_be_supplied(old.path, name)


def _is_left_to_subtypes(change: SiteChange) -> bool:
    """Return whether a class that lost the base behind a member is now a mixin for classes with such a base."""
    code, missing = change.comparison.new, change.now.resolution.missing
    if (
        not missing
        or not missing.type
        or change.then.resolution.targets
        or change.now.source.traits.checks.checks_types
    ):
        return False
    heirs = code.subtypes(missing.type) if missing.type in change.now.caller.outward() else []
    return bool(heirs) and not any(code.lacks_member(Instance(heir), missing.name) for heir in heirs)


def _type_is_missing(change: SiteChange, gone: Def) -> bool:
    """Return whether a member's type is one that the site's file names in vain, and nothing else has the member."""
    code, source, holder = change.comparison.new, change.now.source, gone.holder
    if not holder or change.comparison.pairing.in_head(holder) or code.symbols_named(holder.name, source):
        return False
    sites = source.sites.get(holder.name, ())
    is_missing = bool(sites) and all(not site.guarded and code.usage(source, site).resolution.missing for site in sites)
    is_as_it_was = source.path not in change.comparison.pairing.old_paths
    return is_missing and is_as_it_was and not change.now.resolution.targets and change.now.site.role is not Role.WRITE


def _follows_break(change: SiteChange, gone: Def) -> bool:
    """Return whether a receiver is unknown only because it comes from a name that is gone, and nothing has the member.

    A compiler stops at that name. It would refuse this site next, since the receiver's old type is still there.
    """
    code, source, member = change.comparison.new, change.now.source, change.now.subject
    holder = gone.holder and change.old.type_of(gone.holder)
    if not source.traits.checks.checks_types or type(member) is not Member:
        return False
    if not holder or not change.comparison.pairing.in_head(holder):
        return False
    is_method = member.space == Space.METHOD  # Then no field can take its place.
    if any(other.kind is not Kind.FIELD or not is_method for other in code.symbols_named(gone.name, source)):
        return False
    is_as_it_was = source.path not in change.comparison.pairing.old_paths
    return (
        is_as_it_was and not code.is_builtin_member(gone.name, source) and code.comes_from_missing(source, member.owner)
    )


def _went_with_its_type(pairing: Pairing, gone: Def) -> bool:
    """Return whether a member's type moved or became an alias, and may still have it, or is gone altogether."""
    if not gone.holder:
        return False
    later, holder = pairing.in_head(gone), pairing.in_head(gone.holder)
    is_still_a_type = holder is not None and holder.kind not in (Kind.ALIAS, Kind.VARIABLE)
    return bool(later and later.qualified_name == gone.qualified_name) or not is_still_a_type


def _may_be_supplied(pairing: Pairing, gone: Def) -> bool:
    """Return whether the language, a base that it overrode, or code that has its name in a string may supply it."""
    source, name = gone.source, gone.name
    if name.startswith("__") and name.endswith("__"):
        return True
    if (holder := gone.holder and pairing.in_head(gone.holder)) and is_derived_from_field(holder, name):
        return True
    path = pairing.new_paths.get(source.path)
    text = pairing.head.text(path) if path else ""
    return bool(gone.super_sites) or gone.has(Flag.OVERRIDE) or f'"{name}"' in text or f"'{name}'" in text
