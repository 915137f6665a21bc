"""Runs the rules over the sites and declarations that an edit may have made invalid."""

from collections.abc import Collection, Iterator
from functools import cache
from operator import attrgetter

from msgspec.structs import replace

from reviewbot.facts import Flag, Key, Kind, Role, Site
from reviewbot.resolve.doubt import TYPE_CHECK_ONLY, Doubt, Odds, doubt
from reviewbot.resolve.resolution import CONFIDENT, Status, Usage
from reviewbot.resolve.semantics import Semantics
from reviewbot.resolve.source import CALLABLES, Def, Source
from reviewbot.reviewing.claims import Claim, valid_claim
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit, is_local, outermost_function
from reviewbot.reviewing.diff.sites import Place
from reviewbot.reviewing.doubts.sites import doubt_about
from reviewbot.reviewing.odds import is_idle_guess, weighed
from reviewbot.reviewing.rule import BreakRule, SiteChange
from reviewbot.reviewing.rules import behaviour_rules, break_rules
from reviewbot.reviewing.search import suspects
from reviewbot.reviewing.verdict import decide

IMPORTED = 0.9
"""The confidence of a name that was bound to something which is no symbol, such as a package."""
DECLARED = 0.85


class Checker:
    """Checks each site once, for the first edit that explains what became of it."""

    def __init__(self, comparison: Comparison, within: Collection[str] | None) -> None:
        """Check the sites of the files in `within`, or of all files if it is None."""
        self._comparison = comparison
        self._within = within
        self._settled: set[tuple[Source, int]] = set()

    def claims(self, edit: Edit) -> Iterator[Claim]:
        comparison = self._comparison
        is_only_new = not edit.before and not suspects.holding_types(comparison, edit)
        for key, site in {(source, id(site)): site for source, site in self._suspects(edit)}.items():
            if key in self._settled or (self._within is not None and key[0].path not in self._within):
                continue
            then = comparison.sites.earlier(key[0], site)
            if is_only_new and not then:
                continue  # New code that uses new code depended on nothing.
            now = comparison.new.usage(key[0], site)
            faults = site_faults(comparison.new, now)
            claim = self._claim(now, then, faults, edit)
            if claim or not (faults or (then and self._lost_a_target(now, then))):
                self._settled.add(key)
            if claim:
                yield claim
        yield from self._declaration_claims(edit)

    def _suspects(self, edit: Edit) -> Iterator[Place]:
        yield from suspects.direct(self._comparison, edit)
        if edit.definition.kind is not Kind.MODULE and not is_local(edit.definition):
            for rule in break_rules():
                yield from rule.sites(self._comparison, edit)

    def _lost_a_target(self, now: Usage, then: Usage) -> bool:
        return any(
            self._comparison.pairing.in_head(old) not in now.resolution.targets for old in then.resolution.targets
        )

    def _claim(self, now: Usage, then: Usage | None, faults: list[BreakRule], cause: Edit) -> Claim | None:
        for fault in faults if now.source.traits.checks.proves_breaks else ():
            if claim := self._fault_claim(now, then, fault, cause):
                return claim
        if not then or not then.resolution.targets or now.resolution.missing:
            return None
        is_request = type(key := now.subject) is Key and key.space.is_url
        may_differ = is_request or self._lost_a_target(now, then) or now.source.traits.calls.spreads_results
        return self._change_claim(now, then, cause) if may_differ else None

    def _fault_claim(self, now: Usage, then: Usage | None, fault: BreakRule, cause: Edit) -> Claim | None:
        """Return the claim for a fault in the head, if the change is to blame for it."""
        comparison = self._comparison
        old, earlier = (comparison.old, then) if then else comparison.sites.replay(now.source, now.site)
        edit = self._edit_to_target(now, then) or self._edit_to_binding(now, then) or self._edit_to_bases(now) or cause
        if not _was_valid(old, earlier, fault) and (then or not _matches_old_signature(comparison, now, fault, edit)):
            return None
        if not then and not edit.before and not suspects.holding_types(comparison, edit):
            return None  # New code that uses new code depended on nothing.
        was_guess, is_guess = (usage.resolution.status is Status.GUESSED for usage in (earlier, now))
        if (was_guess or is_guess) and not _may_mean(edit, now, earlier):
            return None
        if not (refined := fault.refine(SiteChange(comparison, edit, now, earlier, old))):
            return None
        if not refined.doubt and not is_guess:
            refined = replace(refined, doubt=doubt_about(comparison.head.resolver, now, refined))
        refined = weighed(SiteChange(comparison, edit, now, earlier, old), refined, is_paired=bool(then))
        confidence = now.resolution.confidence or max(earlier.resolution.confidence, CONFIDENT)
        if not was_guess and not now.resolution.targets:
            confidence = earlier.resolution.confidence or IMPORTED
        return self._site_claim(now, refined.blame(comparison, edit), refined, confidence)

    def _change_claim(self, now: Usage, then: Usage, cause: Edit) -> Claim | None:
        """Return the claim for a site that has no new fault of its own, but resolves or behaves differently."""
        comparison = self._comparison
        was_guess = then.resolution.status is Status.GUESSED
        edit = cause if was_guess else self._edit_to_target(now, then) or cause
        change = SiteChange(comparison, edit, now, then, comparison.old)
        confidence = (now if now.resolution.status is Status.FOUND else then).resolution.confidence
        for rule in break_rules():
            if fault := rule.check_change(change):
                if was_guess and site_faults(comparison.old, then):
                    fault = replace(fault, doubt=Doubt("", odds=Odds.REMOTE))
                elif not was_guess and not fault.doubt and edit.definition.has(Flag.STORED):
                    fault = replace(fault, doubt=doubt_about(comparison.head.resolver, now, fault))
                return self._site_claim(now, edit, fault, confidence)
        for behaviour in behaviour_rules():
            if (found := behaviour.check_change(change)) and (note := found.note(comparison, now)):
                claim = valid_claim(now, edit, note.reason, found if note.relies else None, confidence=confidence)
                claim.is_incidental = note.is_incidental(comparison)
                return claim
        return None

    def _site_claim(self, now: Usage, edit: Edit, fault: BreakRule, confidence: float) -> Claim:
        decision = decide(
            confidence, fault, is_guarded=is_guarded(self._comparison.new, now), has_spread=now.has_spread
        )
        is_stub = decision.verdict != "breaks" and now.source.modules.is_stub(now.source.path)
        if decision.likely_breaks and (is_stub or is_idle_guess(self._comparison, now, edit)):
            decision = decision._replace(likely_breaks=False)
        return Claim(
            edit=edit,
            caller=now.caller,
            line=now.site.line,
            confidence=confidence,
            decision=decision,
            usage=now,
            fault=fault,
            is_incidental=is_stub or (fault.doubt is not None and fault.doubt.odds is Odds.MEANT),
        )

    def _edit_to_target(self, now: Usage, then: Usage | None) -> Edit | None:
        """Return the edit to what the site itself used or uses, which explains a fault better than any other."""
        for usage in filter(None, (then, now)):
            for definition in (*usage.resolution.targets, *usage.resolution.through):
                edit = self._comparison.edits.of(definition)
                if edit and edit.alters_use and definition.kind is not Kind.MODULE:
                    return edit
        return None

    def _edit_to_binding(self, now: Usage, then: Usage | None) -> Edit | None:
        """Return the edit to a site's own function or file, if that used to bind the name that is missing."""
        missing = now.resolution.missing
        if not missing or missing.owner or missing.is_module or not then:
            return None
        around = self._comparison.edits.of(outermost_function(now.caller))
        if around and missing.name in suspects.lost_variables(around):
            return around
        is_own = missing.name in then.source.bindings[0] and missing.name not in now.source.bindings[0]
        return self._comparison.edits.of(now.source.definitions[0]) if is_own else None

    def _edit_to_bases(self, now: Usage) -> Edit | None:
        """Return the edit to the bases of the class around a site, if that class lacks the member."""
        missing = now.resolution.missing
        own = missing.type if missing and missing.type and missing.type in now.caller.outward() else None
        edit = self._comparison.edits.of(own) if own else None
        return edit if edit and suspects.alters_type_signature(edit) else None

    def _declaration_claims(self, edit: Edit) -> Iterator[Claim]:
        """Yield the faults in declarations. A type's own is left out where one of its members already breaks."""
        comparison, edited = self._comparison, edit.definition
        may_break = edit.alters_use or edited.has(Flag.STORED)
        if not may_break or not edited.source.traits.checks.proves_breaks or edited.is_test:
            return
        found = [entry for rule in break_rules() for entry in rule.check_declarations(comparison, edit)]
        explained = {declaration.holder for declaration, fault in found if declaration.name and not fault.doubt}
        for declaration, fault in found:
            if declaration not in explained:
                caller = declaration_owner(comparison.new, declaration)
                line, decision = declaration.data.line, decide(DECLARED, fault)
                yield Claim(
                    edit=edit,
                    caller=caller,
                    line=line,
                    confidence=DECLARED,
                    decision=decision,
                    declaration=declaration,
                    fault=fault,
                )


def declaration_owner(code: Semantics, declaration: Def) -> Def:
    """Return the symbol to which a fault in a declaration belongs. An extension's is its type, if the file has that."""
    own = code.type_of(declaration) if declaration.kind is Kind.EXTENSION else None
    return own if own and own.source is declaration.source else declaration.symbol


def site_faults(code: Semantics, usage: Usage) -> list[BreakRule]:
    """Return a site's faults in one snapshot, the earliest stage first."""
    # A string that names a definition's key does not read the definition.
    targets = () if usage.site.role is Role.REFERENCE and type(usage.subject) is Key else usage.resolution.targets
    if not usage.source.traits.checks.checks_types:
        targets = tuple([body for target in targets for body in target.implementations])
    faults = [fault for rule in _rules_for(usage.site.role, "check") if (fault := rule.check(code, usage))]
    for rule in _rules_for(usage.site.role, "check_target") if targets else ():
        found = (rule.check_target(code, usage, target) for target in targets)
        if (fault := next(found)) and all(found):
            faults.append(replace(fault, doubt=_doubt_about_targets(code, usage, targets, fault)))
    return sorted(faults, key=attrgetter("stage"))


@cache
def _rules_for(role: Role, method: str) -> list[type[BreakRule]]:
    """Return the rules that check sites of a role, and define this method."""
    default = getattr(BreakRule, method).__func__
    return [rule for rule in break_rules() if role in rule.roles and getattr(rule, method).__func__ is not default]


def _doubt_about_targets(code: Semantics, usage: Usage, targets: tuple[Def, ...], fault: BreakRule) -> Doubt | None:
    if usage.resolution.doubt:
        return usage.resolution.doubt
    for target in targets:
        if decorator := code.unreadable_decorator(target, of_result=True):
            return doubt("the decorator `{}` may change it", decorator)
    return fault.doubt or (TYPE_CHECK_ONLY if any(target.has(Flag.TYPE_CHECK_ONLY) for target in targets) else None)


def _was_valid(code: Semantics, usage: Usage, fault: BreakRule) -> bool:
    """Return whether the site was valid in the base. A fault that was in doubt there excuses only its own kind."""
    source, site, resolution = usage
    if resolution.status is Status.UNKNOWN and not code.meaning(source, source.subject(site)).is_found:
        return False
    return not any(
        old.name == fault.name or not old.doubt or (old.about_arguments and fault.about_arguments)
        for old in site_faults(code, usage)
    )


def _matches_old_signature(comparison: Comparison, now: Usage, fault: BreakRule, edit: Edit) -> bool:
    """Return whether a new site is written for what its own file had before. A replay cannot tell that."""
    before, after = edit.before, edit.after
    if not before or comparison.pairing.new_paths.get(before.path) != now.source.path:
        return False
    if missing := now.resolution.missing:
        holder = before.holder and comparison.old.type_of(before.holder)
        is_same_owner = missing.type is (holder and comparison.pairing.in_head(holder))
        is_variable = not missing.owner and missing.name in suspects.lost_variables(edit)
        return is_variable or (edit.removes_old_name and missing.name == before.name and is_same_owner)
    if not now.call or not after or before.kind not in CALLABLES or not fault.about_arguments:
        return False
    return comparison.old.takes(before, now.call.arguments) and not comparison.new.takes(after, now.call.arguments)


def _may_mean(edit: Edit, now: Usage, then: Usage) -> bool:
    """Return whether a guess may have meant what was edited. A new namesake says nothing of a site."""
    used = {found.id for usage in (now, then) for found in (*usage.resolution.targets, *usage.resolution.through)}
    return bool(edit.before) and any(version and version.id in used for version in (edit.before, edit.after))


def is_guarded(code: Semantics, usage: Usage) -> bool:
    """Return whether the code is ready for the site to fail, also where only the import of its name is guarded."""
    source, site, resolution = usage
    if not resolution.missing:
        return site.guarded
    is_module = resolution.missing.is_module

    def expects_it(guarded: Site) -> bool:
        if guarded.guards_only_arguments and resolution.missing:
            return False
        return guarded.guarded and (is_module or not guarded.guards_only_module)

    if expects_it(site):
        return True
    imports = [
        other
        for other in source.facts.import_sites
        if code.usage(source, other).resolution.missing == resolution.missing
    ]
    return bool(imports) and all(map(expects_it, imports))
