"""Turns the repairs that rules propose into new texts of files."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from itertools import pairwise

from msgspec import Struct, field

from reviewbot.editing.rewrite import rewritten
from reviewbot.languages.writing import Writer
from reviewbot.reviewing.claims import Claim
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.rule import Repair, SiteChange
from reviewbot.text import Replacement


class Proposal(Struct, eq=False):
    """Repairs in one file that stand or fall together."""

    writer: Writer
    repairs: list[tuple[Claim, Repair]] = field(default_factory=list)

    @property
    def is_guess(self) -> bool:
        return any(repair.is_guess for _, repair in self.repairs)


def propose(comparison: Comparison, claims: Iterable[Claim]) -> list[Proposal]:
    writers: dict[str, Writer] = {}
    proposals: dict[Hashable, Proposal] = {}
    for claim in claims:
        source = claim.caller.source
        if source.path not in writers:
            writers[source.path] = source.modules.writer(source.path)
        writer = writers[source.path]
        if (repair := _repair(comparison, claim, writer)) and (repair.replacements or repair.moves):
            key = (source.path, repair.target.id) if repair.target and not repair.is_guess else id(claim)
            proposals.setdefault(key, Proposal(writer)).repairs.append((claim, repair))
    return list(proposals.values())


def _repair(comparison: Comparison, claim: Claim, writer: Writer) -> Repair | None:
    fault, now = claim.fault, claim.usage
    if fault and claim.in_new_code:
        return fault.fix_new(comparison.new, now, writer) if now else None
    if fault and claim.declaration:
        return fault.fix_declaration(comparison, claim.declaration, writer)
    if not fault or not now:
        return None
    then = comparison.sites.earlier(*now.place)
    old, earlier = (comparison.old, then) if then else comparison.sites.replay(*now.place)
    return fault.fix(SiteChange(comparison, claim.edit, now, earlier, old), writer)


class Draft:
    """One file with the replacements of some proposals."""

    def __init__(self, proposals: list[Proposal]) -> None:
        self.proposals, self.writer = proposals, proposals[0].writer
        owners: dict[Replacement, set[Proposal]] = {}
        for proposal in proposals:
            for replacement in (edit for _, repair in proposal.repairs for edit in repair.replacements):
                owners.setdefault(replacement, set()).add(proposal)
        # One import may serve several names, so a file's moves are written together.
        moving = {move: proposal for proposal in proposals for _, repair in proposal.repairs for move in repair.moves}
        for replacement in self.writer.redirect(list(moving)) if moving else ():
            named = {proposal for move, proposal in moving.items() if move.name and move.name in replacement.text}
            owners.setdefault(replacement, set()).update(named or moving.values())
        source = self.writer.source
        self.owners = {
            edit: owners[edit] for edit in sorted(owners) if source[edit.start : edit.end] != edit.text.encode()
        }
        """The replacements in order, each with the proposals that need it."""

    @property
    def clashing(self) -> set[Proposal]:
        """Return the proposals to drop so that no replacements overlap."""
        pairs = (
            self.owners[first] | self.owners[second]
            for first, second in pairwise(self.owners)
            if second.start < first.end
        )
        return {proposal for pair in pairs for proposal in pair}

    @property
    def text(self) -> bytes:
        return rewritten(self.writer.path, self.writer.source, self.owners).after

    def shifted(self, offset: int) -> int | None:
        """Return where a byte is after the replacements. One that was replaced has a place only if it came first."""
        shift = 0
        for start, end, text in self.owners:
            if end > offset:
                return offset + shift if offset < start or (offset == start and text) else None
            shift += len(text.encode()) - (end - start)
        return offset + shift

    def written(self) -> Iterable[tuple[int, int, set[Proposal]]]:
        """Yield each replacement's range in the new text."""
        shift = 0
        for (start, end, text), owners in self.owners.items():
            size = len(text.encode())
            yield start + shift, start + shift + size, owners
            shift += size - (end - start)
