"""Offers the fixes of a review. All are verified together, so the cost does not grow with their number."""

import hashlib
from collections.abc import Callable, Iterable, Mapping

from reviewbot.editing.rewrite import rewritten
from reviewbot.resolve.graph.graph import Graph
from reviewbot.reviewing.analysis import Analysis
from reviewbot.reviewing.claims import Claim
from reviewbot.reviewing.fixes.drafts import Draft, Proposal, propose
from reviewbot.reviewing.fixes.verifying import Verification
from reviewbot.reviewing.model import Fix, TextEdit
from reviewbot.text import Lines

_ROUNDS = 5
"""Dropping one proposal can fail another. If they have not settled by then, none is offered."""
_WithFiles = Callable[[Mapping[str, bytes]], Graph]


def offer_fixes(analysis: Analysis, with_files: _WithFiles) -> list[Fix]:
    """Return the fixes, and mark the findings that each mends. `with_files` gives the head with other texts."""
    comparison = analysis.comparison
    findings = {
        (finding.changed, finding.path, finding.line): finding
        for finding in analysis.findings
        if finding.verdict == "breaks" and not finding.suppressed
    }
    claims = [claim for claim in analysis.broken if _key(claim) in findings]
    proposals = propose(comparison, claims) if comparison else []
    fixes: list[Fix] = []
    # The safe fixes must hold without the guesses, which `--fix` does not write.
    for is_guess in (False, True):
        chosen = [proposal for proposal in proposals if proposal.is_guess == is_guess]
        if not comparison or not (settled := _settle(comparison.head, chosen, with_files)):
            continue
        drafts, verification = settled
        indexes = {path: len(fixes) + index for index, path in enumerate(drafts)}
        fixes += [_fix(draft, safe=not is_guess) for draft in drafts.values()]
        by_symbol = {
            claim.edit.symbol: indexes[path]
            for path, draft in drafts.items()
            for proposal in draft.proposals
            for claim, _ in proposal.repairs
        }
        left = {_key(claim) for claim in claims if not verification.mends(claim)}
        for key, finding in findings.items():
            if key not in left and finding.fix is None:
                # A site in a file with no edit is mended by that of the import through which it reaches the symbol.
                finding.fix = indexes.get(finding.path, by_symbol.get(finding.changed))
    return fixes


def _settle(
    head: Graph, proposals: list[Proposal], with_files: _WithFiles
) -> tuple[dict[str, Draft], Verification] | None:
    """Drop the proposals that fail, until the rest hold together."""
    for _ in range(_ROUNDS):
        if not (drafts := _drafts(proposals)):
            break
        verification = Verification(head, with_files({path: draft.text for path, draft in drafts.items()}), drafts)
        if not (failed := verification.failures()):
            return drafts, verification
        proposals = [proposal for draft in drafts.values() for proposal in draft.proposals if proposal not in failed]
    return None


def _drafts(proposals: Iterable[Proposal]) -> dict[str, Draft]:
    by_path: dict[str, list[Proposal]] = {}
    for proposal in proposals:
        by_path.setdefault(proposal.writer.path, []).append(proposal)
    drafts = {}
    for path, own in sorted(by_path.items()):
        while own and (clashing := (draft := Draft(own)).clashing):
            own = [proposal for proposal in own if proposal not in clashing]
        if own and draft.owners:
            drafts[path] = draft
    return drafts


def _fix(draft: Draft, *, safe: bool) -> Fix:
    path, source = draft.writer.path, draft.writer.source
    lines = Lines(source)
    return Fix(
        path=path,
        safe=safe,
        edits=[TextEdit(*lines.position(start), *lines.position(end), text) for start, end, text in draft.owners],
        patch=rewritten(path, source, draft.owners).patch().decode(),
        sha256=hashlib.sha256(source).hexdigest(),
    )


def _key(claim: Claim) -> tuple[str, str, int]:
    return claim.edit.symbol, claim.caller.path, claim.line
