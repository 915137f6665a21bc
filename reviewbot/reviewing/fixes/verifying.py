"""Reviews the head with all drafts applied, and says which proposals fail."""

from collections.abc import Iterator, Mapping

from reviewbot.facts import Kind, Role, Site
from reviewbot.git.diff import FileChange
from reviewbot.resolve.doubt import Odds
from reviewbot.resolve.graph.graph import Graph
from reviewbot.resolve.resolution import CONFIDENT, Usage
from reviewbot.resolve.semantics import Semantics
from reviewbot.resolve.source import Def
from reviewbot.reviewing.checking import Checker, site_faults
from reviewbot.reviewing.claims import Claim
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.fixes.drafts import Draft, Proposal


class Verification:
    def __init__(self, head: Graph, fixed: Graph, drafts: Mapping[str, Draft]) -> None:
        self._head, self._fixed, self._drafts = head, fixed, drafts
        self._code = Semantics(fixed)
        self._sites: dict[str, dict[int, list[Site]]] = {}
        fixed.files.prefetch(drafts)

    def failures(self) -> set[Proposal]:
        """Return the proposals that leave their own sites invalid or, if there are none, that break something else."""
        failed = {proposal for path, draft in self._drafts.items() for proposal in self._unmended(path, draft)}
        return failed or set(self._breaking())

    def mends(self, claim: Claim, target: Def | None = None) -> bool:
        """Return whether a site is now valid, and means `target`. One that was rewritten is checked where it now is."""
        path = claim.caller.path
        draft = self._drafts.get(path)
        if not claim.usage:
            return bool(draft and claim.declaration and self._mends_declaration(claim, target))
        site = claim.usage.site
        start = draft.shifted(site.start + site.name_offset) if draft else site.start + site.name_offset
        usages = [] if start is None else [usage for usage in self._usages(path, start) if usage.site.role is site.role]
        if not usages:
            return bool(draft and self._is_rewritten(draft, site))
        return all(self._is_valid(usage) and (not target or self._means(usage, target)) for usage in usages)

    def _is_rewritten(self, draft: Draft, site: Site) -> bool:
        """Return whether a replacement covers a site's name and, unless that is an import, holds a site itself."""
        path, name = draft.writer.path, site.start + site.name_offset
        return any(
            site.role is Role.IMPORT or any(self._usages(path, offset) for offset in range(start, end))
            for edit, (start, end, _) in zip(draft.owners, draft.written(), strict=True)
            if edit.start <= name < edit.end
        )

    def _unmended(self, path: str, draft: Draft) -> Iterator[Proposal]:
        was, now = self._head.source(path), self._fixed.source(path)
        if not was or not now or len(now.facts.errors) > len(was.facts.errors):
            yield from draft.proposals
            return
        for proposal in draft.proposals:
            if not all(self.mends(claim, repair.target) for claim, repair in proposal.repairs):
                yield proposal
        for start, end, owners in draft.written():
            for usage in (usage for offset in range(start, end) for usage in self._usages(path, offset)):
                name = now.spelling(now.subject(usage.site))
                targets = [repair.target for owner in owners for _, repair in owner.repairs if repair.target]
                meant = [target for target in targets if target.name == name]
                is_lost = usage.site.role is Role.IMPORT and not usage.resolution.targets
                if is_lost or self._has_fault(usage) or (meant and not any(self._means(usage, each) for each in meant)):
                    yield from owners

    def _breaking(self) -> Iterator[Proposal]:
        """Review the edits as a change of their own, and yield the proposals in each file whose edits break a site."""
        comparison = Comparison(self._head, self._fixed, [FileChange(path, path) for path in sorted(self._drafts)])
        checker = Checker(comparison, None)
        for edit in comparison.edits.all:
            if edit.alters_use or edit.definition.kind is Kind.MODULE:
                claims = checker.claims(edit)
                if any(claim.breaks or claim.decision.likely_breaks for claim in claims):
                    yield from self._drafts[edit.definition.path].proposals

    def _mends_declaration(self, claim: Claim, target: Def | None) -> bool:
        """Return whether a renamed declaration, or a renamed member of it, overrides what the claim is about."""
        source, declaration = self._fixed.source(claim.caller.path), claim.declaration
        target = target or claim.edit.after
        if (
            not source
            or not declaration
            or not target
            or len(source.definitions) != len(declaration.source.definitions)
        ):
            return False
        return any(
            declaration.index in (member.index, member.data.parent)
            and declaration.source.definitions[member.index].name != member.name
            and any(base.id == target.id for base in self._code.overridden(member))
            for member in source.symbols.get(target.name, ())
        )

    def _usages(self, path: str, offset: int) -> list[Usage]:
        source = self._fixed.source(path)
        if source and path not in self._sites:
            by_offset = self._sites[path] = {}
            for site in source.facts.sites:
                by_offset.setdefault(site.start + site.name_offset, []).append(site)
        return [self._code.usage(source, site) for site in self._sites[path].get(offset, ())] if source else []

    def _is_valid(self, usage: Usage) -> bool:
        """Return whether a site has no fault, and not only because it is no longer known what it means."""
        source, site, resolution = usage
        is_known = resolution.confidence >= CONFIDENT or self._code.meaning(source, source.subject(site)).is_found
        return (is_known or not site.name_length) and not self._has_fault(usage)

    def _has_fault(self, usage: Usage) -> bool:
        faults = site_faults(self._code, usage)
        return any(not fault.doubt or fault.doubt.odds is Odds.LIKELY for fault in faults)

    def _means(self, usage: Usage, target: Def) -> bool:
        reached = (*usage.resolution.targets, *usage.resolution.through)
        return any(other.id == target.id for found in reached for other in (found, *self._code.overridden(found)))
