"""From two snapshots to what changed between them, and who depended on it."""

from collections.abc import Callable, Collection, Iterable

from msgspec import Struct, field

from reviewbot.config import Settings
from reviewbot.facts import Kind
from reviewbot.git.diff import FileChange
from reviewbot.resolve.graph.graph import Graph
from reviewbot.resolve.source import TYPES, Def
from reviewbot.reviewing import changes, gaps, limits, new_code
from reviewbot.reviewing.callers import direct, effects, indirect
from reviewbot.reviewing.callers.budget import Budget
from reviewbot.reviewing.checking import Checker
from reviewbot.reviewing.claims import Claim
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.model import Change, Finding, Gap, Marker
from reviewbot.reviewing.rule import BehaviourRule
from reviewbot.reviewing.suppression import Suppression

_LONGEST_CODE = 300


class Analysis(Struct):
    changes: list[Change]
    findings: list[Finding]
    """The gravest first, and otherwise by place. They are not yet ranked."""
    gaps: list[Gap]
    markers: list[Marker]
    changed_definitions: dict[str, list[Def]]
    """For each change that the head still holds, its definitions there."""
    comparison: Comparison | None = None
    broken: list[Claim] = field(default_factory=list)
    """Each site that breaks, where a finding stands for all those on its line."""


def analyse(
    base: Graph,
    head: Graph,
    changed: list[FileChange],
    settings: Settings,
    *,
    within: Collection[str] | None = None,
    follows: Callable[[Edit], bool] | None = None,
    heeds: Callable[[BehaviourRule], bool] | None = None,
) -> Analysis:
    """Return the changes and their findings. With `within`, only direct callers in those files are checked.

    `follows` chooses the edits whose callers are looked for. Only those that have any are then described.
    `heeds` chooses among their changes in behaviour.
    """
    comparison = limits.compare_within_limit(base, head, changed, settings)
    edits = [edit for edit in comparison.edits.all if follows is None or follows(edit)]
    edits = [edit for edit in edits if within is None or _may_reach(comparison, edit, within)]
    comparison.gaps += limits.common_name_gaps(comparison, edits)
    # A site is blamed on the first edit that explains it. A file as a whole is the last resort.
    likeliest = sorted(edits, key=lambda edit: (edit.definition.kind is Kind.MODULE, not edit.alters_use))
    checker = Checker(comparison, within)
    claims = [claim for edit in likeliest for claim in comparison.attempt(edit, lambda _, edit: checker.claims(edit))]
    budget = Budget(comparison, settings)
    behaviour = {edit: list(filter(heeds, budget.attempt(edit, direct.behaviour_changes))) for edit in edits}
    claims += budget.callers(behaviour)
    claims = [claim for claim in claims if not head.files.is_generated(claim.caller.path)]
    claims = _without_ported(comparison, claims)
    if within is None:
        claims += new_code.claims(comparison, claims)
    broken = [claim for claim in claims if claim.breaks]
    claims = _most_severe(claim for claim in claims if within is None or claim.caller.path in within)
    if within is None:
        first_hop = [claim for claim in claims if _affects_indirect_callers(claim)]
        claims = _most_severe([*claims, *indirect.further_hops(comparison, first_hop, settings.hops, budget.spare)])
    claims = limits.claims_within_limit(comparison, claims, settings.max_callers)

    suppression = Suppression(comparison, settings)
    bodies = effects.compare_bodies(comparison, claims) if within is None else {}
    described = changes.describe(comparison, behaviour, bodies, claims, only_blamed=follows is not None)
    return Analysis(
        changes=described,
        findings=[_finding(comparison, claim, suppression) for claim in claims],
        gaps=gaps.collect(comparison, settings, with_files=within is None),
        markers=suppression.markers,
        changed_definitions=_definitions(comparison, described),
        comparison=comparison,
        broken=broken,
    )


def _without_ported(comparison: Comparison, claims: list[Claim]) -> list[Claim]:
    """Replace the unproved claims about a file that is ported to another language by one gap for that file."""
    ported = comparison.pairing.ported
    for old, new in ported.items():
        reason = f"it takes the place of `{old}`, whose callers are not checked against it"
        comparison.gaps.append(Gap(new, reason, routine=True, cause="skipped"))
    return [claim for claim in claims if claim.breaks or not claim.edit.before or claim.edit.before.path not in ported]


def _definitions(comparison: Comparison, described: list[Change]) -> dict[str, list[Def]]:
    symbols = {change.symbol for change in described}
    definitions: dict[str, list[Def]] = {}
    for edit in comparison.edits.all:
        if edit.after and edit.symbol in symbols and not edit.configures:
            definitions.setdefault(edit.symbol, []).append(edit.after)
    return definitions


def _may_reach(comparison: Comparison, edit: Edit, paths: Collection[str]) -> bool:
    """Return whether an edit may concern these files.

    A member's always may, since its type can be used under an alias.
    """
    if edit.definition.kind is Kind.MODULE or (
        edit.alters_use and (edit.definition.holder or edit.definition.kind in TYPES)
    ):
        return True
    if any(
        version and path in comparison.head.files.containing(version.name)
        for version in (edit.before, edit.after)
        for path in paths
    ):
        return True
    if not edit.before or not edit.alters_use:
        return False
    names = {name for found in comparison.base.resolver.search.spellings(edit.before).values() for name in found}
    return names != {edit.before.name}


def _affects_indirect_callers(claim: Claim) -> bool:
    """Return whether the caller's own behaviour changes. A new signature stops at the caller."""
    return not claim.in_new_code and ("body" in claim.edit.kinds or claim.relies_on is not None)


def _most_severe(claims: Iterable[Claim]) -> list[Claim]:
    """Keep one claim for each changed symbol and line, and sort them by severity and then by place."""
    kept: dict[tuple[str, str, int], Claim] = {}
    for claim in claims:
        key = claim.edit.symbol, claim.caller.path, claim.line
        if key not in kept or claim.severity > kept[key].severity:
            kept[key] = claim
    by_place = [kept[key] for key in sorted(kept)]
    return sorted(by_place, key=lambda claim: claim.severity, reverse=True)


def _finding(comparison: Comparison, claim: Claim, suppression: Suppression) -> Finding:
    caller, pairing = claim.caller, comparison.pairing
    column, end_column = _columns(comparison, claim)
    return Finding(
        verdict=claim.decision.verdict,
        changed=claim.edit.symbol,
        caller=caller.id,
        path=caller.path,
        line=claim.line,
        column=column,
        end_column=end_column,
        hops=claim.hops,
        confidence=round(claim.confidence, 3),
        likely_breaks=claim.decision.likely_breaks,
        in_new_code=claim.in_new_code,
        suppressed=suppression.covers(claim),
        reason=claim.explain(),
        rule=claim.rule,
        code=pairing.head.line(caller.path, claim.line)[:_LONGEST_CODE],
        caller_lines=changes.lines_of(caller),
        chain=[link.id for link in claim.chain],
        candidates=list(dict.fromkeys([candidate.id for candidate in claim.candidates])),
        in_diff=effects.is_in_diff(comparison, claim),
        in_changed_file=caller.path in pairing.old_paths,
        in_test=effects.is_in_test(caller),
        incidental=claim.is_incidental,
    )


def _columns(comparison: Comparison, claim: Claim) -> tuple[int, int] | tuple[None, None]:
    """Return the columns of the name that a claim is about, in characters."""
    start = end = 0
    if claim.usage and claim.usage.site.line == claim.line:
        _, start, _, end = claim.usage.source.span(claim.usage.site)
    elif declaration := claim.declaration:
        start, end = declaration.data.column, declaration.data.column + len(declaration.name.encode())
    text = "".join(comparison.head.files.lines(claim.caller.path)[claim.line - 1 : claim.line]).encode()
    if not start < end <= len(text):
        return None, None
    return len(text[:start].decode(errors="replace")) + 1, len(text[:end].decode(errors="replace")) + 1
