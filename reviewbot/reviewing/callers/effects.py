"""Works out which direct callers can see a new body, and what each does with the result."""

from collections import defaultdict
from collections.abc import Iterator

from reviewbot.facts import NONE, Kind, Name, Role, Use
from reviewbot.resolve.resolution import Usage
from reviewbot.resolve.results import handling, receivers
from reviewbot.resolve.source import Def, Source
from reviewbot.reviewing.bodies.comparison import BodyComparison
from reviewbot.reviewing.claims import Claim
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import FUNCTIONS, Edit, outermost_function
from reviewbot.reviewing.spelling import quoted, spell, verb

MOST_COMPARED = 40
"""Each comparison costs two parses. Symbols with a break come first, and then those that most files depend on."""
_MOST_WORDED = 100
_LONGEST_STATEMENT = 12
_LONGEST_LINE = 80
_COMPARED_KINDS = FUNCTIONS | {Kind.VARIABLE, Kind.FIELD, Kind.VARIANT}


def compare_bodies(comparison: Comparison, claims: list[Claim]) -> dict[Edit, BodyComparison]:
    """Compare the bodies that a comment could be about, and refine their callers' claims in place."""
    direct: defaultdict[Edit, list[Claim]] = defaultdict(list)
    for claim in claims:
        if claim.hops == 1 and "body" in claim.edit.kinds and claim.edit.definition.kind in _COMPARED_KINDS:
            direct[claim.edit].append(claim)
    reach = {edit: _reach(comparison, found) for edit, found in direct.items() if edit.before and edit.after}
    wanted = sorted((edit for edit in reach if any(reach[edit])), key=reach.__getitem__, reverse=True)[:MOST_COMPARED]
    _prefetch_bodies(comparison, wanted)
    return {edit: body for edit in wanted for body in comparison.attempt(edit, _compare, direct[edit])}


def may_have_consequence(comparison: Comparison, edits: list[Edit]) -> list[Edit]:
    """Return the new bodies that a comment could be about, of those with the fewest new lines."""

    def new_lines(edit: Edit) -> int:
        data, added = edit.definition.data, comparison.pairing.lines(edit.definition.path).added
        return len(added.intersection(range(data.start_line, data.end_line + 1)))

    def telling(comparison: Comparison, edit: Edit) -> list[Edit]:
        body = edit.before and BodyComparison.of(comparison, edit.before, edit.definition)
        return [edit] if body and body.may_have_consequence else []

    wanted = sorted((edit for edit in edits if edit.definition.kind in _COMPARED_KINDS), key=new_lines)[:MOST_COMPARED]
    _prefetch_bodies(comparison, wanted)
    return [found for edit in wanted for found in comparison.attempt(edit, telling)]


def is_in_diff(comparison: Comparison, claim: Claim) -> bool:
    """Return whether the change itself edits the caller."""
    caller, pairing = claim.caller, comparison.pairing
    edit = comparison.edits.of(outermost_function(caller))
    is_edited = bool(edit and caller.index and (edit.alters_code or not edit.before))
    return is_edited or pairing.writes(caller.path, claim.line)


def is_in_test(caller: Def) -> bool:
    return caller.source.in_test or any(outer.is_test for outer in caller.outward())


def _prefetch_bodies(comparison: Comparison, edits: list[Edit]) -> None:
    comparison.old.prefetch_bodies(edit.before for edit in edits if edit.before)
    comparison.new.prefetch_bodies(edit.definition for edit in edits)


def _reach(comparison: Comparison, claims: list[Claim]) -> tuple[bool, bool, int]:
    """Return whether a site is at fault, whether one relies on the change, and how many untouched files use it."""
    product = [
        claim
        for claim in claims
        if claim.decision.verdict == "affected" and not claim.is_incidental and not is_in_test(claim.caller)
    ]
    return (
        any(claim.breaks or claim.decision.likely_breaks for claim in claims),
        any(claim.rule and not is_in_diff(comparison, claim) for claim in product),
        len({claim.caller.path for claim in product} - comparison.pairing.old_paths.keys()),
    )


def _compare(comparison: Comparison, edit: Edit, claims: list[Claim]) -> Iterator[BodyComparison]:
    if not edit.before or not (body := BodyComparison.of(comparison, edit.before, edit.definition)):
        return
    old, new = (spell(version.source, version.data.type) for version in (edit.before, edit.definition))
    declares_other_result = old != new and edit.definition.source.traits.checks.checks_types
    seeing = []
    for claim in claims:
        usage, rule = claim.usage, claim.relies_on
        if not usage or claim.fault or claim.is_incidental or is_in_test(claim.caller):
            continue
        if rule and (declares_other_result or not rule.lies_in_body):
            continue
        if not body.is_seen_by(usage):
            claim.is_incidental, claim.relies_on = True, None
            claim.note = f"{verb(usage.site.role)} it, and runs nothing that changed"
        elif rule and rule.is_new_failure and body.is_failure_ruled_out(usage):
            claim.is_incidental, claim.relies_on = True, None
            claim.note = "first makes the test behind which it now fails"
        elif rule and rule.is_new_failure and (body.fails_only_for_null or body.avoids_new_failures(usage)):
            claim.is_incidental, claim.relies_on = True, None
            claim.note = f"{verb(usage.site.role)} it, and fails only where it did before"
        elif not rule and usage.site.use is Use.DISCARDED and body.alters_only_result:
            claim.is_incidental, claim.note = True, f"{claim.note}, and drops the result"
        elif (not rule or edit.definition.kind not in FUNCTIONS) and claim.decision.verdict == "affected":
            seeing.append((claim, usage))
    for claim, usage in seeing[:_MOST_WORDED] if body.consequence else ():
        claim.note = _note(comparison, claim, usage)
    yield body


def _note(comparison: Comparison, claim: Claim, usage: Usage) -> str:
    """Say what a site does with the symbol: in words where they are plain, and else by quoting its line."""
    if use := _use_of_result(usage):
        return f"{claim.note} and {use}" if claim.chain else use
    line = comparison.pairing.head.line(usage.source.path, usage.site.line).rstrip(";,{.")
    is_quotable = len(line) <= _LONGEST_LINE and "`" not in line and line.count("(") == line.count(")")
    if claim.chain or not is_quotable:
        return claim.note
    if usage.site.use in (Use.DISCARDED, Use.AWAITED):
        return f"runs `{line.strip()}`"
    return f"uses {'the result' if usage.site.role is Role.CALL else 'it'} in `{line.strip()}`"


def _use_of_result(usage: Usage) -> str:
    """Say what a site does with what it gets, or return "" if that is not plain."""
    source, site, _ = usage
    result = "the result" if site.role is Role.CALL else "it"
    holders = receivers(source, site.expression)
    for other in usage.caller.sites:
        call = Usage(source, other, usage.resolution).call if abs(other.line - site.line) < _LONGEST_STATEMENT else None
        for argument in call.arguments if call else ():
            is_held = other.start > site.start and any(
                _is_read_of(source, argument.value, held.name) for held in holders
            )
            if (is_held or argument.value == site.expression) and (callee := source.spelling(source.subject(other))):
                return f"passes {result} to `{callee}`" + f" as `{argument.keyword}`" * bool(argument.keyword)
    handled = handling(source, site)
    if site.use is Use.RETURNED and source.definitions[site.owner] is usage.caller:
        return f"returns {result}"
    if handled.members and all(handled.members) and not handled.called:
        return f"reads {quoted(handled.members)} from {result}"
    return f"keeps {result} as `{holders[0].name}`" if holders else ""


def _is_read_of(source: Source, expression: int, variable: str) -> bool:
    return expression != NONE and type(name := source.expressions[expression]) is Name and name.name == variable
