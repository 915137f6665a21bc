"""The first hop: the sites that use an edited definition, each with what it relies on."""

from collections import defaultdict
from collections.abc import Iterator

from reviewbot.facts import NONE, Flag, Kind, Role
from reviewbot.resolve.graph.graph import Usage
from reviewbot.resolve.resolution import Status
from reviewbot.resolve.source import TYPES, Def
from reviewbot.reviewing.behaviour import Note, Shift
from reviewbot.reviewing.claims import Claim, claim_at
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit, is_local
from reviewbot.reviewing.faults import verb
from reviewbot.reviewing.rules import Behaviour
from reviewbot.reviewing.search.dispatch import dispatching
from reviewbot.reviewing.search.suspects import constructions, holding_types
from reviewbot.reviewing.spelling import label, quoted, spell

_MOST_VARIANTS = 60


def claims(comparison: Comparison, edit: Edit, shifts: list[Shift]) -> Iterator[Claim]:
    after = edit.after
    if not after or after.kind in (Kind.MODULE, Kind.NAMESPACE) or is_local(after) or after.is_test:
        return
    if edit.alters_code:
        for usage in comparison.head.users(after):
            if _depends(usage, edit, after):
                yield _claim(usage, edit, shifts, f"{verb(usage.site)} it")
    is_new_member = edit.kinds == ["added"] and not edit.implied and bool(holding_types(comparison, edit))
    if edit.alters_code or is_new_member:
        for usage, member in dispatching(comparison.head, after):
            if after not in usage.caller.outward():
                claim = _claim(usage, edit, shifts, f"{verb(usage.site)} {label(member)}, which this overrides")
                claim.chain = (member,)
                yield claim
    if after.has(Flag.PARAMETER) and after.holder and not edit.implied and not after.source.traits.checks.checks_types:
        for usage in constructions(comparison, after.holder):
            yield _claim(usage, edit, shifts, f"constructs {label(after.holder)}, of which it is a field")
    if edit.kinds == ["added"] and not edit.implied:
        yield from _of_new_variant(comparison, edit, after)


def _depends(usage: Usage, edit: Edit, changed: Def) -> bool:
    role = usage.site.role
    if role is Role.IMPORT or changed in usage.source.definitions[usage.site.owner].outward():
        return False
    if changed.kind in TYPES:
        return role in (Role.CALL, Role.INHERIT)
    return role is not Role.WRITE or changed.kind is Kind.PROPERTY or "signature" in edit.kinds


def _claim(usage: Usage, edit: Edit, shifts: list[Shift], plain: str) -> Claim:
    notes = [note for shift in shifts if (note := shift.note(usage))]
    note = next((note for note in notes if note.rule), None) or next(iter(notes), Note(plain))
    reason = note.reason
    if usage.resolution.status is Status.GUESSED:
        name = label(edit.definition)
        reason = f"if it means {name}, it {reason}" if notes else f"{verb(usage.site)} something that may be {name}"
    return claim_at(usage, edit, reason, note.rule)


def _of_new_variant(comparison: Comparison, edit: Edit, variant: Def) -> Iterator[Claim]:
    """Code that names several members of an enum probably tells them apart, and knows nothing of a new one."""
    head = comparison.head
    siblings = [one for one in _siblings(comparison, variant) if comparison.pairing.in_base(one)]
    if not siblings:
        return
    named: defaultdict[Def, dict[str, Usage]] = defaultdict(dict)
    for sibling in siblings[:_MOST_VARIANTS]:
        for usage in head.users(sibling):
            if usage.resolution.status is Status.FOUND and usage.site.role is not Role.IMPORT:
                named[usage.caller].setdefault(sibling.name, usage)
    aware = {usage.caller for usage in head.users(variant)}
    for caller, usages in named.items():
        if len(usages) >= max(2, min(len(siblings), _MOST_VARIANTS) / 2) and caller not in aware:
            first = min(usages.values(), key=lambda usage: usage.site.line)
            reason = f"handles {quoted(usages)}, but not the new `{variant.name}`"
            yield claim_at(first, edit, reason, Behaviour.NEW_VARIANT)


def _siblings(comparison: Comparison, variant: Def) -> list[Def]:
    """The other members of its enum or, where a language has none, the other constants of its type."""
    source = variant.source
    if variant.kind is Kind.VARIANT:
        return [one for one in source.definitions if one.kind is Kind.VARIANT and one.parent is variant.parent]
    if variant.kind is not Kind.VARIABLE or not variant.has(Flag.CONSTANT) or variant.data.type == NONE:
        return []
    declared = comparison.head.resolver.evaluator.meaning(source, variant.data.type).definitions
    if not source.traits.types.constants_form_enums or not any(not one.source.in_prelude for one in declared):
        return []
    own = spell(source, variant.data.type)
    return [one for one in source.definitions if one.has(Flag.CONSTANT) and spell(source, one.data.type) == own]
