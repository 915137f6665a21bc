"""Finds the first hop: the valid sites that use an edited definition, each with what it relies on."""

import re
from collections.abc import Iterator
from functools import cache, partial

from reviewbot.facts import NONE, Call, Flag, Kind, Role
from reviewbot.resolve.dispatch import dispatching
from reviewbot.resolve.resolution import Status, Usage
from reviewbot.resolve.results import handling
from reviewbot.resolve.source import CALLABLES, TYPES, Def
from reviewbot.reviewing.claims import Claim, valid_claim
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit, is_local
from reviewbot.reviewing.rule import BehaviourRule, Note
from reviewbot.reviewing.rules import behaviour_rules
from reviewbot.reviewing.search.suspects import constructions, holding_types
from reviewbot.reviewing.spelling import label, verb
from reviewbot.reviewing.vocabulary import is_common

_LONGEST_ADAPTER = 6
_WHOLE_ENTRY = re.compile(r"""["']?(\w+)["']?\s*:\s*(?:"[^"]*"|'[^']*'|[\d._]+|true|false),?""")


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
        unchanged = _unchanged_entries(comparison, edit)
        for usage in comparison.head.users(after):
            if not _depends(usage, edit, after):
                continue
            for claim in _through_wrapper(comparison, usage, edit, changes):
                if _reads_only(usage, unchanged):
                    claim.is_incidental, claim.relies_on, claim.note = True, None, "reads an entry that did not change"
                yield claim
    is_new = edit.kinds == ["added"] and not edit.implied
    if edit.alters_code or (is_new and holding_types(comparison, edit)):
        is_sole = cache(partial(_is_sole_implementation, comparison, after))
        for usage, member in dispatching(comparison.head, after):
            if after not in usage.caller.outward():
                plain = f"{verb(usage.site.role)} {label(member)}, which this overrides"
                claim = _claim(comparison, usage, edit, changes, plain)
                claim.chain = (member,)
                claim.is_incidental |= after.source.in_test or (not claim.relies_on and not is_sole(member))
                yield claim
    if after.has(Flag.PARAMETER) and after.holder and not edit.implied and not after.source.traits.checks.checks_types:
        for usage in constructions(comparison, after.holder):
            yield _claim(comparison, usage, edit, changes, f"constructs {label(after.holder)}, of which it is a field")
    for rule in behaviour_rules() if is_new else ():
        yield from (
            _claim(comparison, usage, edit, [change], "") for usage, change in rule.detect_added(comparison, after)
        )


def _through_wrapper(comparison: Comparison, usage: Usage, edit: Edit, changes: list[BehaviourRule]) -> Iterator[Claim]:
    """Yield a site's claim or, if it only wraps a function in its own file, the claims of the wrapper's users."""
    wrapper, function = usage.caller, edit.definition
    is_named = usage.site.role is Role.REFERENCE and function.kind in CALLABLES
    if not is_named or wrapper.source is not function.source or not _wraps(wrapper, usage.site.expression):
        claim = _claim(comparison, usage, edit, changes, f"{verb(usage.site.role)} it")
        claim.is_incidental |= not claim.relies_on and (is_named or _only_forwards(usage, function))
        yield claim
        return
    for user in comparison.head.users(wrapper):
        if _depends(user, edit, function) and user.resolution.status is Status.FOUND:
            yield valid_claim(user, edit, f"{verb(user.site.role)} it, through its wrapper")


def _only_forwards(usage: Usage, function: Def) -> bool:
    """Return whether the caller is a short function of the same name, such as an adapter's method."""
    caller = usage.caller
    return caller.name == function.name and caller.data.end_line - caller.data.line <= _LONGEST_ADAPTER


def _unchanged_entries(comparison: Comparison, edit: Edit) -> set[str]:
    """Return the entries of a constant object that each stand whole on an unchanged line."""
    variable, pairing = edit.definition, comparison.pairing
    if variable.kind is not Kind.VARIABLE or edit.kinds != ["body"]:
        return set()
    numbers = set(range(variable.data.line + 1, variable.data.end_line)).difference(pairing.lines(variable.path).added)
    return {entry[1] for at in numbers if (entry := _WHOLE_ENTRY.fullmatch(pairing.head.line(variable.path, at)))}


def _reads_only(usage: Usage, entries: set[str]) -> bool:
    names = handling(usage.source, usage.site).members if entries and usage.site.role is Role.REFERENCE else ()
    return bool(names) and entries.issuperset(names)


def _wraps(variable: Def, expression: int) -> bool:
    """Return whether a top-level variable's value is an expression, or calls that each take the last one first."""
    value = variable.data.value if variable.kind is Kind.VARIABLE else NONE
    while value not in (NONE, expression):
        call = variable.source.expressions[value]
        value = call.arguments[0].value if type(call) is Call and call.arguments else NONE
    return value != NONE


def _is_sole_implementation(comparison: Comparison, override: Def, member: Def) -> bool:
    """Return whether a call of an abstract member can run nothing else, outside tests."""
    is_abstract = member.has(Flag.ABSTRACT) or bool(member.holder and member.holder.kind is Kind.INTERFACE)
    return is_abstract and all(other is override or other.source.in_test for other in comparison.new.overriders(member))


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
    change, note = (
        max(notes, key=lambda entry: (entry[1].relies, not entry[1].is_faint)) if notes else (None, Note(plain))
    )
    reason = note.reason
    if usage.resolution.status is Status.GUESSED:
        name = label(edit.definition)
        reason = (
            f"if it means {name}, it {reason}" if notes else f"{verb(usage.site.role)} something that may be {name}"
        )
    claim = valid_claim(usage, edit, reason, change if note.relies else None)
    # A receiver of unknown type is seldom a module.
    is_far_fetched = usage.resolution.status is Status.GUESSED and not edit.definition.holder and not note.relies
    is_idle = is_far_fetched and is_common(edit.definition.name)
    claim.is_incidental = is_idle or (bool(notes) and note.is_incidental(comparison))
    return claim
