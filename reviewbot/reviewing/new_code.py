"""Checks the sites and declarations that the change writes, whether or not what they use has changed.

A site that used to be valid shows that the resolver understands it. A new one does not, so only proofs are reported.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from functools import cached_property

from reviewbot.facts import NONE, Member, Role, Site
from reviewbot.languages.language import Origin
from reviewbot.resolve.resolution import Status, Usage
from reviewbot.resolve.semantics import Missing, Semantics
from reviewbot.resolve.source import Def, Source
from reviewbot.reviewing.checking import DECLARED, IMPORTED, declaration_owner, is_guarded, site_faults
from reviewbot.reviewing.claims import Claim
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit, outermost_function
from reviewbot.reviewing.doubts.new_sites import may_be_valid, rests_on_local
from reviewbot.reviewing.doubts.sites import doubt_about
from reviewbot.reviewing.gaps.changed_files import is_in_sample_folder
from reviewbot.reviewing.model import Gap
from reviewbot.reviewing.rule import BreakRule, Stage
from reviewbot.reviewing.rules import break_rules
from reviewbot.reviewing.spelling import spell
from reviewbot.reviewing.verdict import decide

_MISSING_IN_A_COPY = 3
_IN_TESTS = re.compile(r"(?:^|/)tests?/")


def claims(comparison: Comparison, known: Collection[Claim]) -> list[Claim]:
    """Return the breaks in what the change writes, except on lines that a `known` claim blames on a changed symbol."""
    explained = {(claim.caller.path, claim.line) for claim in known if claim.breaks or claim.decision.likely_breaks}
    found = []
    for source in comparison.pairing.sources:
        edit = comparison.edits.of(source.definitions[0])
        if edit and source.traits.checks.proves_breaks and _is_own_and_whole(comparison, source):
            found += comparison.attempt(edit, lambda _, edit: _WrittenFile(comparison, edit).claims())
    return [claim for claim in found if claim.breaks and (claim.caller.path, claim.line) not in explained]


def _is_own_and_whole(comparison: Comparison, source: Source) -> bool:
    """Return whether a file is part of the program, and was parsed with no error that could make nonsense of it."""
    is_foreign = comparison.head.files.is_generated(source.path) or is_in_sample_folder(source.path)
    is_never_run = source.modules.is_stub(source.path) and not source.traits.checks.checks_types
    return not (is_foreign or is_never_run or source.facts.errors)


def proved_faults(comparison: Comparison, source: Source, site: Site) -> Iterator[tuple[Usage, BreakRule]]:
    """Yield a site's faults in the head about which there is no doubt, the earliest stage first."""
    code = comparison.new
    meaning = code.meaning(source, source.subject(site), narrowed=False)
    if site.guarded or site.is_unevaluated or meaning.unknown or meaning.external:
        return  # Nothing can be proved of it, and guessing at its target would cost a search.
    usage = code.usage(source, site)
    if source.traits.types.structural_types and rests_on_local(usage):
        return
    for found in site_faults(code, usage) if usage.resolution.status is not Status.GUESSED else ():
        if found.doubt or not found.holds_in_new_code(code, usage) or is_guarded(code, usage):
            continue
        if not may_be_valid(comparison, usage, found) and not doubt_about(comparison.head.resolver, usage, found):
            yield usage, found


def declaration_faults(code: Semantics, definition: Def) -> list[BreakRule]:
    """Return a declaration's faults in one snapshot."""
    return [fault for rule in break_rules() if (fault := rule.check_definition(code, definition))]


class _WrittenFile:
    """What the change writes in one file."""

    def __init__(self, comparison: Comparison, edit: Edit) -> None:
        self._comparison, self._edit, self._source = comparison, edit, edit.definition.source
        self._lines = comparison.pairing.lines(self._source.path)

    def claims(self) -> Iterator[Claim]:
        comparison, source = self._comparison, self._source
        if not comparison.pairing.old_paths[source.path] and self._belongs_elsewhere():
            reason = "it imports only modules that are not here, so it is taken for a copy and not checked"
            comparison.gaps.append(Gap(source.path, reason, routine=True, cause="skipped"))
            return
        if source.modules.is_stray(source.path) or self._is_sample():
            reason = "nothing that was read loads it, so its new code is not checked"
            comparison.gaps.append(Gap(source.path, reason, routine=True, cause="skipped"))
            return
        for site in filter(self._is_touched, (*self._sites_near_hunks(), *source.facts.demands)):
            for usage, fault in proved_faults(comparison, source, site):
                if not _was_in_base(comparison, usage, fault) and not _has_precedent(comparison, usage, fault):
                    yield self._claim(usage, fault)
                    break
        for definition in source.definitions:
            if definition.data.line in self._lines.added and not comparison.pairing.in_base(definition):
                for fault in declaration_faults(comparison.new, definition):
                    if not _was_declared_in_base(comparison, definition, fault):
                        yield self._claim(definition, fault)

    def _belongs_elsewhere(self) -> bool:
        """Return whether several of the file's imports are missing and none is the repository's, as in a bundle."""
        source = self._source
        origins = [source.modules.resolve(source.path, name).origin for name in {name for name, _ in source.imports}]
        return origins.count(Origin.MISSING) >= _MISSING_IN_A_COPY and Origin.REPOSITORY not in origins

    def _is_sample(self) -> bool:
        """Return whether a file among tests holds none, is not imported, and is in none of the product's languages."""
        source, files = self._source, self._comparison.head.files
        if not _IN_TESTS.search(source.path) or any(own.is_test for own in source.definitions):
            return False
        if any(source.modules.may_import(user, source.path) for user in source.modules.importers(source.path)):
            return False
        languages = (files.language(path) for path in files.sources if not _IN_TESTS.search(path))
        return not any(language and language.family == source.language.family for language in languages)

    def _claim(self, at: Usage | Def, fault: BreakRule) -> Claim:
        """Return the claim for a site or a declaration. Its edit is the innermost one that holds it."""
        if isinstance(at, Def):
            caller, line, confidence = declaration_owner(self._comparison.new, at), at.data.line, DECLARED
        else:
            caller, line, confidence = at.caller, at.site.line, at.resolution.confidence or IMPORTED
        edits = map(self._comparison.edits.of, outermost_function(caller).outward())
        return Claim(
            edit=next(filter(None, edits), self._edit),
            caller=caller,
            line=line,
            confidence=confidence,
            decision=decide(confidence, fault),
            usage=None if isinstance(at, Def) else at,
            declaration=at if isinstance(at, Def) else None,
            fault=fault,
            in_new_code=True,
        )

    def _sites_near_hunks(self) -> list[Site]:
        """Return the sites on new lines, and those that a definition owns in which a hunk starts."""
        facts, added = self._source.facts, self._lines.added
        starts = [hunk.new.start for hunk in self._lines.hunks]
        edited = {
            index
            for index, definition in enumerate(facts.definitions)
            if not index or bisect_left(starts, definition.start_line) < bisect_right(starts, definition.end_line)
        }
        places = enumerate(zip(facts.site_owners, facts.site_lines, strict=True))
        return [facts.sites[index] for index, (owner, line) in places if owner in edited or line in added]

    def _is_touched(self, site: Site) -> bool:
        """Return whether the change writes a site's line, or adds or removes a line among its arguments."""
        if site.line in self._lines.added:
            return True
        if not site.closing:
            return False
        last = site.line + self._text.count(b"\n", site.start, site.start + site.closing)
        return last > site.line and any(
            site.line < hunk.new.start <= last or site.line in hunk.new for hunk in self._lines.hunks
        )

    @cached_property
    def _text(self) -> bytes:
        return self._comparison.pairing.head.text(self._source.path).encode(errors="replace")


def _was_in_base(comparison: Comparison, now: Usage, fault: BreakRule) -> bool:
    """Return whether the base had the fault: at this site, or at one that the change took away and so may have moved.

    Where the base's site was written alike and was not understood, it may have had the fault too.
    """
    for then in _earlier_versions(comparison, now):
        is_understood = then.resolution.status in (Status.FOUND, Status.MISSING)
        if not is_understood and _form(then) == _form(now):
            return True
        if any(fault.repeats(old) for old in site_faults(comparison.old, then)):
            return True
    return False


def _earlier_versions(comparison: Comparison, now: Usage) -> Iterator[Usage]:
    """Yield the site's partner in the base, and the namesakes of the site on the lines that the change removes."""
    pairing = comparison.pairing
    if then := comparison.sites.earlier(now.source, now.site):
        yield then
    used = map(pairing.in_base, (*now.resolution.targets, *now.resolution.through))
    names = {now.source.spelling(now.source.subject(now.site)), *(old.name for old in used if old)}
    for old_path, new_path in pairing.changed:
        source = comparison.base.source(old_path) if old_path else None
        for site in (site for name in names for site in source.sites.get(name, ())) if source else ():
            is_removed = not new_path or site.line in pairing.lines(new_path).removed
            if source and site.role is now.site.role and (is_removed or not comparison.sites.later(source, site)):
                yield comparison.old.usage(source, site)


def _form(usage: Usage) -> tuple[object, ...]:
    return spell(usage.source, usage.site.expression), usage.site.use, usage.site.results


def _has_precedent(comparison: Comparison, now: Usage, fault: BreakRule) -> bool:
    """Return whether the base gets away with the same elsewhere, which suggests that something unseen allows it.

    That holds for a name, which may be supplied in many ways, and for whatever a compiler has passed.
    """
    if now.demand:
        return False  # It spells no name by which others like it could be found.
    if fault.stage is not Stage.NAME and not now.source.traits.checks.checks_types:
        return False
    missing = now.resolution.missing
    if missing and _is_bare(missing) and _may_be_fragment(comparison, now.source):
        return True
    subject = now.source.subject(now.site)
    first = _first_missing(comparison.new, now.source, subject) if missing else subject
    roles = [now.site.role] if first == subject else [Role.REFERENCE, Role.CALL]
    return any(
        _same_subject(then, now)
        for then in comparison.old.usages_named(now.source.spelling(first), now.source, roles)
        if not then.site.guarded and any(fault.repeats(old) for old in site_faults(comparison.old, then))
    )


def _first_missing(code: Semantics, source: Source, index: int) -> int:
    """Return the link of a chain of members at which the missing name is met."""
    while type(link := source.expressions[index]) is Member and link.owner != NONE:
        if not code.meaning(source, link.owner, narrowed=False).missing:
            break
        index = link.owner
    return index


def _is_bare(missing: Missing) -> bool:
    return not (missing.owner or missing.type or missing.is_module)


def _may_be_fragment(comparison: Comparison, source: Source) -> bool:
    """Return whether a file may get names from the code that runs it: it is a new script, or did so in the base."""
    if not source.modules.may_be_fragment(source.path):
        return False
    old = comparison.base.source(comparison.pairing.old_paths[source.path] or "")
    meanings = (comparison.old.meaning(old, old.subject(site)) for site in old.facts.sites) if old else None
    return meanings is None or any(meaning.missing and _is_bare(meaning.missing) for meaning in meanings)


def _same_subject(then: Usage, now: Usage) -> bool:
    """Return whether two sites, of different snapshots, use the same symbols or miss a name in the same owner."""
    old, new = then.resolution, now.resolution
    if old.missing and new.missing:
        return old.missing.owner == new.missing.owner
    return [target.id for target in old.targets] == [target.id for target in new.targets]


def _was_declared_in_base(comparison: Comparison, definition: Def, fault: BreakRule) -> bool:
    """Return whether a declaration that seems new may be one that had the fault, and was not paired with it."""
    around = comparison.pairing.in_base(definition.symbol)
    earlier = [old for old in comparison.pairing.removed if old.name == definition.name]
    earlier += [old for old in around.source.definitions if old.name == definition.name] if around else []
    return any(fault.repeats(found) for old in earlier for found in declaration_faults(comparison.old, old))
