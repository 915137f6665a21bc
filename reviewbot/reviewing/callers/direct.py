"""Finds the first hop: the valid sites that use an edited definition, each with what it relies on."""

from collections.abc import Iterator

from reviewbot.facts import Flag, Kind, Role
from reviewbot.resolve.dispatch import dispatching
from reviewbot.resolve.resolution import Status, Usage
from reviewbot.resolve.source import TYPES, Def
from reviewbot.reviewing.claims import Claim, valid_claim
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit, is_local
from reviewbot.reviewing.rule import BehaviourRule, Note
from reviewbot.reviewing.rules import behaviour_rules
from reviewbot.reviewing.search.suspects import constructions, holding_types
from reviewbot.reviewing.spelling import label, verb


def behaviour_changes(comparison: Comparison, edit: Edit) -> list[BehaviourRule]:
    """Return what an edit changes for callers that stay valid, in the rules' order."""
    before, after = edit.before, edit.after
    if not before or not after or not edit.alters_code:
        return []
    return [change for rule in behaviour_rules() for change in rule.detect(comparison, before, after)]


def claims(comparison: Comparison, edit: Edit, changes: list[BehaviourRule]) -> Iterator[Claim]:
    after = edit.after
    if not after or after.kind in (Kind.MODULE, Kind.NAMESPACE) or is_local(after) or after.is_test:
        return
    if edit.alters_code:
        for usage in comparison.head.users(after):
            if _depends(usage, edit, after):
                yield _claim(comparison, usage, edit, changes, f"{verb(usage.site.role)} it")
    is_new = edit.kinds == ["added"] and not edit.implied
    if edit.alters_code or (is_new and holding_types(comparison, edit)):
        for usage, member in dispatching(comparison.head, after):
            if after not in usage.caller.outward():
                plain = f"{verb(usage.site.role)} {label(member)}, which this overrides"
                claim = _claim(comparison, usage, edit, changes, plain)
                claim.chain = (member,)
                yield claim
    if after.has(Flag.PARAMETER) and after.holder and not edit.implied and not after.source.traits.checks.checks_types:
        for usage in constructions(comparison, after.holder):
            yield _claim(comparison, usage, edit, changes, f"constructs {label(after.holder)}, of which it is a field")
    for rule in behaviour_rules() if is_new else ():
        yield from (
            _claim(comparison, usage, edit, [change], "") for usage, change in rule.detect_added(comparison, after)
        )


def _depends(usage: Usage, edit: Edit, changed: Def) -> bool:
    role = usage.site.role
    if role is Role.IMPORT or changed in usage.source.definitions[usage.site.owner].outward():
        return False
    if changed.kind in TYPES:
        return role in (Role.CALL, Role.INHERIT)
    return role is not Role.WRITE or changed.kind is Kind.PROPERTY or "signature" in edit.kinds


def _claim(comparison: Comparison, usage: Usage, edit: Edit, changes: list[BehaviourRule], plain: str) -> Claim:
    """Make a site's claim from the first change that it relies on, else the first that concerns it, else `plain`."""
    notes = [(change, note) for change in changes if (note := change.note(comparison, usage))]
    change, note = max(notes, key=lambda entry: entry[1].relies) if notes else (None, Note(plain))
    reason = note.reason
    if usage.resolution.status is Status.GUESSED:
        name = label(edit.definition)
        reason = (
            f"if it means {name}, it {reason}" if notes else f"{verb(usage.site.role)} something that may be {name}"
        )
    return valid_claim(usage, edit, reason, change if note.relies else None)
