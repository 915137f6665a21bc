"""Weighs an unproven fault by what the change shows. Only one that stays likely is worth a comment."""

import re

from msgspec.structs import replace

from reviewbot.facts import Flag, Kind
from reviewbot.resolve.doubt import TYPE_CHECK_ONLY, Doubt, Odds
from reviewbot.resolve.resolution import Status, Usage
from reviewbot.resolve.source import CALLABLES
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.rule import BreakRule, SiteChange
from reviewbot.reviewing.vocabulary import is_common, words_of


def weighed(change: SiteChange, fault: BreakRule, *, is_paired: bool) -> BreakRule:
    """Return the fault with lower odds, if the change suggests that its doubt holds. `is_paired`: the site is old."""
    why = fault.doubt
    if not why or why.odds is not Odds.LIKELY:
        return fault
    is_overloaded = any(target.has(Flag.OVERLOAD) for target in change.now.resolution.targets)
    if _is_a_new_use(change) or (why is TYPE_CHECK_ONLY and is_overloaded):  # Such overloads stop no call.
        return replace(fault, doubt=replace(why, odds=Odds.MEANT))
    if _is_written_for_the_head(change, fault, is_paired) or _gains_decorator(change.comparison, change.edit):
        return replace(fault, doubt=replace(why, odds=Odds.POSSIBLE))
    if _brings_the_doubt(change.edit, why) or _only_retypes(change):
        return replace(fault, doubt=replace(why, odds=Odds.MEANT))
    return fault


def _is_a_new_use(change: SiteChange) -> bool:
    """Return whether the change writes the site, and leaves alone what it uses. New code is held only to proofs."""
    (source, site, resolution), comparison = change.now, change.comparison
    is_written = comparison.pairing.writes(source.path, site.line)
    targets = (*resolution.targets, *resolution.through)
    return is_written and bool(targets) and not any(map(comparison.edits.of, targets)) and not resolution.missing


def _brings_the_doubt(edit: Edit, why: Doubt) -> bool:
    """Return whether the edited file starts to use what the doubt names, such as a helper that adds names."""
    if not edit.before or not edit.after:
        return False
    old, new = edit.before.source, edit.after.source
    names = (word for name in why.names for word in re.findall(r"\w+", name)[-1:])
    return any(new.sites.get(name) and not (old.sites.get(name) or name in old.symbols) for name in names)


def _only_retypes(change: SiteChange) -> bool:
    """Return whether a member is missing only since a value is described by another type, which nothing checks."""
    missing, edited = change.now.resolution.missing, change.edit.definition
    is_described = edited.source.traits.types.structural_types and edited.kind is Kind.FIELD
    return bool(
        missing
        and is_described
        and change.edit.before
        and change.edit.after
        and edited.name != missing.name
        and not change.edit.removes_old_name
    )


def _is_written_for_the_head(change: SiteChange, fault: BreakRule, is_paired: bool) -> bool:
    """Return whether a site was not left behind, so that its author may well know what settles a doubt about it."""
    before, now, then = change.edit.before, change.now.call, change.then.call
    if before and now and before.kind in CALLABLES and fault.about_arguments:
        is_rewritten = not is_paired or not then or len(then.arguments) != len(now.arguments)
        return is_rewritten and not change.comparison.old.takes(before, now.arguments)
    return not is_paired and change.edit.configures


def _gains_decorator(comparison: Comparison, edit: Edit) -> bool:
    """Return whether an edit adds a decorator that cannot be read, which may well be there to keep callers working."""
    before, after = edit.before, edit.after
    if not before or not after or not after.data.decorators:
        return False
    added = comparison.new.unreadable_decorator(after, of_result=True)
    return bool(added) and added != comparison.old.unreadable_decorator(before, of_result=True)


def is_idle_guess(comparison: Comparison, usage: Usage, edit: Edit) -> bool:
    """Return whether a guess rests on a common name alone, in a file that does not name the member's type.

    Where types are declared, a receiver whose type is not known has mostly come from a library. Such a receiver is
    seldom a module, so a function that a method also fits is no likely target.
    """
    source, _, resolution = usage
    holder = edit.definition.holder
    is_known = resolution.status is Status.FOUND or resolution.missing
    if not is_known and edit.definition.source.in_test and not source.in_test:
        return True
    if resolution.status is Status.GUESSED and not holder and any(target.holder for target in resolution.targets):
        return True
    if resolution.status is Status.GUESSED and not edit.after and not comparison.sites.earlier(source, usage.site):
        return True  # Whoever removes a symbol and writes a new use of its name means one of the namesakes.
    if resolution.status is not Status.GUESSED or not holder:
        return False
    if any(target.id == edit.symbol and not comparison.pairing.in_base(target) for target in resolution.targets):
        return True  # The site is older than this form of it, and so means something else.
    if not edit.after and (not comparison.pairing.in_head(holder) or len(resolution.targets) > 2):
        return True  # No value is of that type any more, or several other types keep the name.
    if (
        edit.after
        and edit.after.has(Flag.OVERRIDE)
        and not any(not member.source.in_prelude for member in comparison.new.overridden(edit.after))
    ):
        return True  # It follows a library's signature, and that library may still take the old one.
    name = edit.definition.name
    is_plain_word = is_common(name) or (not edit.after and len(words_of(name)) == 1)
    is_shared = is_plain_word or any(version and version.has(Flag.STATIC) for version in (edit.before, edit.after))
    is_shared = is_shared or (len(resolution.targets) > 2 and source.traits.checks.checks_types)
    return is_shared and source.path not in comparison.head.files.containing(holder.name)
