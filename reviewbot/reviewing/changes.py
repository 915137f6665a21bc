"""Describes the edits for the report: one change for each symbol, with a summary and an anchor line."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from reviewbot.facts import NONE, Flag, Kind, Parameter, Passing
from reviewbot.resolve.source import TYPES, Def
from reviewbot.reviewing.bodies.comparison import BodyComparison
from reviewbot.reviewing.claims import Claim
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import FUNCTIONS, Edit
from reviewbot.reviewing.diff.minor import inherited_instead, is_minor
from reviewbot.reviewing.diff.pairing import Side
from reviewbot.reviewing.diff.routes import route_move
from reviewbot.reviewing.model import Anchor, Change, ChangeKind, Lines
from reviewbot.reviewing.rule import BehaviourRule
from reviewbot.reviewing.rules.lost_key import LostKey
from reviewbot.reviewing.spelling import label, quoted, spell

_KINDS: tuple[ChangeKind, ...] = ("added", "removed", "renamed", "moved", "signature", "body")
_MOST_PHRASES = 3
_ONE_NEW_FAILURE = re.compile(r"now raises `[^`]*`|can now panic")
_COMMENT_STARTS = ("#", "//", "/*", "* ", "*/", "--", '"""')


def describe(
    comparison: Comparison,
    behaviour: Mapping[Edit, list[BehaviourRule]],
    bodies: Mapping[Edit, BodyComparison],
    claims: list[Claim],
    *,
    only_blamed: bool = False,
) -> list[Change]:
    blamed = {claim.edit for claim in claims}
    faulted = {claim.edit for claim in claims if claim.rule}
    by_symbol: defaultdict[str, list[Edit]] = defaultdict(list)
    for edit in comparison.edits.all:
        if edit in blamed or not (edit.implied or only_blamed):
            by_symbol[edit.symbol].append(edit)
    lost: defaultdict[str, list[LostKey]] = defaultdict(list)
    for claim in claims:
        if isinstance(claim.fault, LostKey):
            lost[claim.edit.symbol].append(claim.fault)
    return [_change(comparison, edits, behaviour, bodies, faulted, lost[symbol]) for symbol, edits in by_symbol.items()]


def _change(
    comparison: Comparison,
    edits: list[Edit],
    behaviour: Mapping[Edit, list[BehaviourRule]],
    bodies: Mapping[Edit, BodyComparison],
    faulted: set[Edit],
    lost: list[LostKey],
) -> Change:
    """Return the change for one symbol's edits. Adding or removing an overload counts as a new signature."""
    edit = max(edits, key=lambda edit: (edit.before is not None, edit.alters_use))
    before, after = edit.before, edit.after
    kinds = {kind for overload in edits for kind in overload.kinds}
    phrases = [phrase for overload in edits for phrase in _phrases(comparison, overload, behaviour.get(overload, []))]
    if (
        kinds & {"added", "removed"}
        and comparison.base.definitions(edit.symbol)
        and comparison.head.definitions(edit.symbol)
    ):
        kinds = kinds - {"added", "removed"} | {"signature"}
        phrases = [
            {"is new": "has a new form", "was removed": "lost one of its forms"}.get(phrase, phrase)
            for phrase in phrases
        ]
    if kinds > {"added"}:
        phrases = ["has a new form" if phrase == "is new" else phrase for phrase in phrases]
    if before and after and (phrase := _what_became_of_keys(comparison, before, lost)):
        # A route with no name of its own is named by its path.
        phrases = [phrase, *(other for other in phrases if "/" not in before.name or "was renamed" not in other)]
    compared = [bodies[overload] for overload in edits if overload in bodies]
    body = max(compared, key=lambda body: body.consequence, default=None)
    is_same = len(compared) == len(edits) and kinds == {"body"} and all(body.is_same for body in compared)
    is_told = any(change.summary() and change.lies_in_body for change in behaviour.get(edit, []))
    if (
        body
        and not body.is_same
        and not is_told
        and body.description.phrase
        and not (edit in faulted and "signature" in kinds)
        and (not any(phrases) or (body.consequence and edit not in faulted))
    ):
        phrases = [*phrases, body.description.phrase]
    if body and (condition := body.new_failure_condition):
        phrases = [f"{phrase} when {condition}" if _ONE_NEW_FAILURE.fullmatch(phrase) else phrase for phrase in phrases]
    fallback = "was edited, with no effect on its callers" if is_same else _default_summary(edit)
    phrases = list(dict.fromkeys(filter(None, phrases)))[:_MOST_PHRASES] or [fallback]
    return Change(
        symbol=edit.symbol,
        kinds=[kind for kind in _KINDS if kind in kinds],
        symbol_kind=edit.definition.kind.name.lower(),
        summary=f"{', '.join(phrases[:-1])} and {phrases[-1]}" if phrases[1:] else phrases[0],
        anchor=_anchor(comparison, edit),
        old_symbol=before.id if before and after and before.id != after.id else None,
        old_signature=before.data.signature or None if before else None,
        new_signature=after.data.signature or None if after else None,
        old_lines=lines_of(before) if before else None,
        new_lines=lines_of(after) if after else None,
        minor=is_same or all(is_minor(comparison, overload) for overload in edits),
        consequence=body.consequence if body else 0,
    )


def lines_of(definition: Def) -> Lines:
    return definition.data.start_line, definition.data.end_line


def _what_became_of_keys(comparison: Comparison, before: Def, lost: list[LostKey]) -> str:
    """Word a route's new path or, for what mounts or lists others' keys, what happened to those that are still used."""
    if move := route_move(comparison, before):
        return f"moved its route from `{move.old}` to `{move.new}`"
    providers = dict.fromkeys(fault.provider for fault in lost if fault.provider)
    moves = sorted({move for route in providers if (move := route_move(comparison, route))})
    # A route that has lost only its prefix may be mounted nowhere.
    if moves := [move for move in moves if not move.old.endswith(move.new)]:
        which = f"{len(moves):,} routes that are in use, one" if moves[1:] else "a route"
        return f"moved {which} from `{moves[0].old}` to `{moves[0].new}`"
    names = sorted({fault.described for fault in lost})
    if not names or before.kind is not Kind.MODULE:
        return ""
    return f"no longer provides {names[0]}" + (f" and {len(names) - 1:,} more" if names[1:] else "")


def _default_summary(edit: Edit) -> str:
    if edit.configures:
        return "changed what imports mean"
    if edit.definition.kind is Kind.MODULE:
        return "changed what it imports or exports" if edit.implied else "changed its top-level code"
    if "signature" in edit.kinds:
        pairs = zip(edit.before.data.parameters, edit.definition.data.parameters, strict=False) if edit.before else ()
        is_typed = any(old.type == NONE != new.type for old, new in pairs)
        return "now declares the types that it takes" if is_typed else "has a new signature"
    return "was edited" if edit.definition.kind in FUNCTIONS | TYPES else "has a new value"


def _phrases(comparison: Comparison, edit: Edit, behaviour: list[BehaviourRule]) -> Iterator[str]:
    before, after = edit.before, edit.after
    if not before or not after:
        inherited = inherited_instead(comparison, edit)
        yield (
            f"is now inherited from {label(inherited.holder or inherited)}"
            if inherited
            else "was removed"
            if before
            else "is new"
        )
        return
    if "renamed" in edit.kinds:
        yield f"was renamed from `{before.name}`"
    if "moved" in edit.kinds:
        to = f" to `{after.path}`" if after.kind is Kind.MODULE else ""
        yield f"moved from `{before.path}`{to}" if before.path != after.path else f"moved from {label(before)}"
    if "signature" in edit.kinds:
        yield from _declaration(before, after)
        if before.kind in FUNCTIONS and after.kind in FUNCTIONS:
            yield from _parameters(before, after)
    yield from (change.summary() for change in behaviour)


def _declaration(before: Def, after: Def) -> Iterator[str]:
    if before.kind is not after.kind:
        name = after.kind.name.lower()
        yield f"is now {'an' if name[0] in 'aeio' else 'a'} {name}"
    if after.data.visibility > before.data.visibility:
        yield "is less visible"
    if before.is_async and not after.has(Flag.ASYNC):
        yield "is no longer async"
    words = {Flag.STATIC: "static", Flag.ABSTRACT: "abstract", Flag.OPTIONAL: "optional"}
    if before.has(Flag.OPTIONAL) != after.has(Flag.OPTIONAL):
        del words[Flag.ABSTRACT]  # An interface's member is abstract for being required.
    for flag, word in words.items():
        if before.has(flag) != after.has(flag) and before.kind is after.kind:
            yield f"is now {word}" if after.has(flag) else f"is no longer {word}"
    old, new = ([spell(version.source, base.type) for base in version.data.bases] for version in (before, after))
    if after.kind in TYPES and old != new:
        gained, lost = [name for name in new if name not in old], [name for name in old if name not in new]
        yield f"now extends {quoted(gained)}" if gained else f"no longer extends {quoted(lost)}" if lost else ""
    if after.kind not in FUNCTIONS and spell(before.source, before.data.type) != spell(after.source, after.data.type):
        yield "has a new type"


def _parameters(before: Def, after: Def) -> Iterator[str]:
    old, new = _by_name(before), _by_name(after)
    lost, gained = [name for name in old if name not in new], [name for name in new if name not in old]
    renamed = [
        (old_name, other) for old_name, other in zip(old, new, strict=False) if old_name in lost and other in gained
    ]
    if len(lost) == len(gained) == len(renamed) == 1:
        yield _replacement(lost[0], gained[0])
        old[gained.pop()] = replace(old.pop(lost.pop()), type=NONE)
    if required := [
        name
        for name, parameter in new.items()
        if _is_required(parameter) and not (name in old and _is_required(old[name]))
    ]:
        yield f"now requires {quoted(required)}"
    if lost and any(new[name].passing is Passing.KEYWORD_REST for name in new):
        yield f"no longer declares {quoted(lost, 'or')}"
    elif lost:
        yield f"no longer takes {quoted(lost, 'or')}"
    kept = [(name, old[name], parameter) for name, parameter in new.items() if name in old]
    for passing, how in ((Passing.KEYWORD, "name"), (Passing.POSITIONAL, "position")):
        if names := [name for name, was, parameter in kept if parameter.passing is passing is not was.passing]:
            yield f"takes {quoted(names)} only by {how}"
    if optional := [name for name in gained if name not in required]:
        yield f"now also takes {quoted(optional)}"
    retyped = [
        name
        for name, was, parameter in kept
        if NONE not in (was.type, parameter.type)
        and spell(before.source, was.type) != spell(after.source, parameter.type)
    ]
    if retyped:
        yield f"takes another type for {quoted(retyped)}"


def _replacement(old: str, new: str) -> str:
    """Word a parameter that took another's place. Of two that are taken apart, name only the parts that differ."""
    if not old.startswith("{") or not new.startswith("{"):
        return f"takes `{new}` in place of `{old}`"
    was, now = (re.findall(r"[{,]\s*((?:\.\.\.)?[\w$]+)", pattern) for pattern in (old, new))
    lost, gained = [part for part in was if part not in now], [part for part in now if part not in was]
    return f"no longer takes {quoted(lost, 'or')}" if lost else f"now also takes {quoted(gained)}" if gained else ""


def _by_name(function: Def) -> dict[str, Parameter]:
    parameters = [parameter for parameter in function.data.parameters if parameter.passing is not Passing.RECEIVER]
    return {parameter.name or f"argument {at}": parameter for at, parameter in enumerate(parameters, 1)}


def _is_required(parameter: Parameter) -> bool:
    return parameter.default is None and parameter.passing < Passing.REST


def _anchor(comparison: Comparison, edit: Edit) -> Anchor:
    """Return the line of its name if that changed, or else its first changed line of code."""
    pairing, before, after = comparison.pairing, edit.before, edit.after
    if after and (line := _changed_line(pairing.head, after, pairing.lines(after.path).added)):
        return Anchor(after.path, line)
    path = pairing.new_paths.get(before.path) if before else None
    if before and path and (line := _changed_line(pairing.base, before, pairing.lines(path).removed)):
        return Anchor(before.path, line, "base")
    return Anchor(edit.definition.path, edit.definition.data.line, "head" if after else "base")


def _changed_line(side: Side, definition: Def, changed: frozenset[int]) -> int | None:
    data = definition.data
    if data.line in changed and definition.index:
        return data.line
    lines = [line for line in range(data.start_line, data.end_line + 1) if line in changed]
    texts = ((line, side.line(definition.path, line)) for line in lines)
    return next((line for line, text in texts if text and not text.startswith(_COMMENT_STARTS)), None)
