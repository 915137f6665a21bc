"""The verdict on one suspect site: it breaks if it was valid against the base and is invalid against the head."""

from collections.abc import Iterator
from itertools import chain

from msgspec.structs import replace

from reviewbot.facts import NONE, Argument, Flag, Kind, Member, Passing, Role, Space, Super
from reviewbot.languages.language import Origin
from reviewbot.languages.traits import Overloading
from reviewbot.resolve.arguments import Invalid, Problem, bind
from reviewbot.resolve.compatibility import describe
from reviewbot.resolve.graph.graph import Graph, Usage
from reviewbot.resolve.hierarchy import is_open
from reviewbot.resolve.overloads import accepted
from reviewbot.resolve.resolution import CONFIDENT, Status
from reviewbot.resolve.source import CALLABLES, Def, Source
from reviewbot.resolve.values import External, Instance, ModuleValue, Type
from reviewbot.reviewing import faults
from reviewbot.reviewing.claims import Claim, claim_at
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.diff.pairing import Pairing
from reviewbot.reviewing.doubts.sites import doubt_about
from reviewbot.reviewing.faults import Fault, call_of, has_spread, now_required, verb
from reviewbot.reviewing.members import bound_signature
from reviewbot.reviewing.misuse import UNKNOWN_RESULT, misuses, of_literal
from reviewbot.reviewing.rules import Behaviour, Break
from reviewbot.reviewing.search.suspects import holding_types
from reviewbot.reviewing.spelling import label, spell, with_article

_IMPORTED = 0.9
"""The confidence of a name that was bound to something which is no symbol, such as a package."""


def judge(comparison: Comparison, now: Usage, cause: Edit) -> Claim | None:
    """What has become of a site, if it is more than that its target was edited."""
    then = comparison.sites.earlier(now.source, now.site)
    if now.source.traits.checks.proves_breaks:
        for fault in chain(faults_of(comparison.head, now), _of_passed_results(comparison, now, then)):
            if claim := _of_fault(comparison, now, then, fault, cause):
                return claim
    return _of_lost_target(comparison, now, then, cause) if then else None


def is_untouched(comparison: Comparison, now: Usage) -> bool:
    """Whether the site is valid and leads where it did, so that no edit has anything to answer for there."""
    if now.source.traits.calls.spreads_results and (call := call_of(now)) and len(call.arguments) == 1:
        return False
    if any(faults_of(comparison.head, now)):
        return False
    then = comparison.sites.earlier(now.source, now.site)
    return not then or all(comparison.pairing.in_head(one) in now.resolution.targets for one in then.resolution.targets)


def faults_of(graph: Graph, usage: Usage) -> Iterator[Fault]:
    if fault := faults.of_name(graph, usage) or of_literal(graph, usage):
        yield fault
    if call_of(usage) and (fault := faults.of_fit(graph.resolver.fitting.fit(*usage))):
        yield fault
    yield from misuses(graph, usage)


def _of_passed_results(comparison: Comparison, now: Usage, then: Usage | None) -> Iterator[Fault]:
    """In `f(g())` an unreadable `g` gives as many results as `f` used to take."""
    call = call_of(now)
    if (
        not then
        or not call
        or not now.source.traits.calls.spreads_results
        or has_spread(now)
        or len(call.arguments) != 1
    ):
        return
    if spell(now.source, now.site.expression) != spell(then.source, then.site.expression):
        return
    passed = comparison.head.resolver.evaluator.value(now.source, call.arguments[0].value)
    old, new = (
        accepted(comparison.base.resolver.fitting.fit(*then)),
        accepted(comparison.head.resolver.fitting.fit(*now)),
    )
    if old and new and new.spread and type(passed) is External and not now.resolution.doubt:
        parameters = [slot.parameter for slot in old.signature.slots]
        if all(one.passing is not Passing.REST for one in parameters):
            yield from filter(None, [faults.of_fit(bind(new.signature, [Argument(NONE)] * len(parameters)))])


def _of_fault(comparison: Comparison, now: Usage, then: Usage | None, fault: Fault, cause: Edit) -> Claim | None:
    graph, earlier = (comparison.base, then) if then else comparison.sites.replay(now.source, now.site)
    edit = _blamed(comparison, now, then) or cause
    if not _was_valid(graph, earlier, fault) and (then or not _suits_old_form(comparison, now, fault, edit)):
        return None
    if now.resolution.missing and any(map(comparison.edits.may_be_unparsed, earlier.resolution.targets)):
        fault = replace(fault, doubt="a syntax error may hide it")
    if _only_a_protocol_lacks_it(now, earlier):
        fault = replace(fault, doubt="a protocol lists only some of what its values have")
    if not then and not edit.before and not holding_types(comparison, edit):
        return None  # New code that uses new code depended on nothing.
    is_guess = now.resolution.status is Status.GUESSED
    if Status.GUESSED in (now.resolution.status, earlier.resolution.status) and not _concerns(edit, now, earlier):
        return None
    if fault.rule is Break.NOW_A_METHOD and not _read_a_value(graph, earlier):
        return None
    if fault.rule is Break.MISSING_MODULE and edit.before:
        edit = comparison.edits.of_file(edit.before) or edit
    fault = _in_terms_of(edit, fault)
    if not fault.doubt and not is_guess:
        fault = replace(fault, doubt=doubt_about(comparison.head.resolver, now, fault))
    claim = claim_at(now, edit, fault.reason, fault.rule)
    claim.confidence = now.resolution.confidence or max(earlier.resolution.confidence, CONFIDENT)
    if earlier.resolution.status is not Status.GUESSED and not now.resolution.targets:
        claim.confidence = earlier.resolution.confidence or _IMPORTED
    if faults.is_guarded(comparison.head, now):
        claim.reason, claim.rule = f"{fault.reason}, but the code is ready for that to fail", None
    elif is_guess:
        claim.reason = _if_it_means(edit, now, fault)
        # An argument of another type suggests another function, more than it does a break.
        is_telling = fault.rule is not Problem.WRONG_TYPE and (not fault.doubt or fault.rule not in tuple(Break))
        claim.likely = is_telling and not has_spread(now)
    elif fault.doubt:
        claim.reason, claim.likely = f"{fault.reason} (unproven: {fault.doubt})", not has_spread(now)
    else:
        claim.breaks = True
    return claim


def _only_a_protocol_lacks_it(now: Usage, earlier: Usage) -> bool:
    """With no compiler, giving a value a narrow type takes nothing from it."""
    lacking = now.resolution.missing and now.resolution.missing.type
    if not lacking or lacking.kind is not Kind.INTERFACE or now.source.traits.checks.checks_types:
        return False
    return not any(one.holder and one.holder.id == lacking.id for one in earlier.resolution.targets)


def _read_a_value(graph: Graph, usage: Usage) -> bool:
    """A field that holds a function is used as a method is."""
    source, site, resolution = usage
    if graph.resolver.calls.as_function(graph.resolver.evaluator.value(source, source.subject(site))):
        return False
    return bool(resolution.targets) and all(one.kind is not Kind.METHOD for one in resolution.targets)


def _if_it_means(edit: Edit, now: Usage, fault: Fault) -> str:
    """Where the name was vacated, the fault is of the namesakes that remain, and says nothing of the edited one."""
    if edit.before and edit.vacates_name and not (edit.after and now.resolution.uses(edit.after)):
        return f"if it means {label(edit.before)}, it {verb(now.site)} something that is gone"
    name = label(edit.definition)
    return f"if it means {name}, it {fault.reason.replace(name, 'that')}"


def _in_terms_of(edit: Edit, fault: Fault) -> Fault:
    """What one snapshot cannot tell of a fault."""
    if not edit.before or not edit.after:
        return fault
    if fault.doubt == UNKNOWN_RESULT and "body" not in edit.kinds:
        return replace(fault, doubt="")
    old = {parameter.name for parameter in edit.before.data.parameters}
    new = [
        one.name
        for one in edit.after.data.parameters
        if one.name not in old and one.default is None and one.passing < Passing.KEYWORD
    ]
    if (
        fault.rule is Problem.MISSING_ARGUMENT
        and len(new) == len(fault.names)
        and all(new)
        and old.issuperset(fault.names)
    ):
        # The last parameter goes unfilled only because a new one was put before it.
        return replace(fault, reason=now_required(new))
    return fault


def _was_valid(graph: Graph, usage: Usage, fault: Fault) -> bool:
    """A fault that was only suspected before does not excuse another."""
    source, site, resolution = usage
    if (
        resolution.status is Status.UNKNOWN
        and not graph.resolver.evaluator.meaning(source, source.subject(site)).is_found
    ):
        return False
    return not any(
        old.rule == fault.rule or not old.doubt or (old.rule not in tuple(Break) and fault.rule not in tuple(Break))
        for old in faults_of(graph, usage)
    )


def _suits_old_form(comparison: Comparison, now: Usage, fault: Fault, edit: Edit) -> bool:
    """Whether a new site is written for what its own file had before. A replay cannot tell, as it takes that file."""
    before, after, call = edit.before, edit.after, call_of(now)
    if not before or comparison.pairing.new_paths.get(before.path) != now.source.path:
        return False
    if missing := now.resolution.missing:
        holder = before.holder and comparison.base.resolver.hierarchy.type_of(before.holder)
        return (
            edit.vacates_name
            and missing.name == before.name
            and missing.type is (holder and comparison.pairing.in_head(holder))
        )
    if not call or not after or before.kind not in CALLABLES or fault.rule in tuple(Break):
        return False
    old, new = bound_signature(comparison.base.resolver, before), bound_signature(comparison.head.resolver, after)
    return type(bind(new, call.arguments)) is Invalid and type(bind(old, call.arguments)) is not Invalid


def _blamed(comparison: Comparison, now: Usage, then: Usage | None) -> Edit | None:
    """The edit to what the site itself used or uses, which explains a fault better than any that led there."""
    for usage in filter(None, (then, now)):
        for definition in (*usage.resolution.targets, *usage.resolution.through):
            if (edit := comparison.edits.of(definition)) and edit.alters_use and definition.kind is not Kind.MODULE:
                return edit
    return None


def _concerns(edit: Edit, now: Usage, then: Usage) -> bool:
    """Whether a guess may have meant what was edited. A new namesake says nothing of a site."""
    used = {one.id for usage in (now, then) for one in (*usage.resolution.targets, *usage.resolution.through)}
    return bool(edit.before) and any(one and one.id in used for one in (edit.before, edit.after))


def _of_lost_target(comparison: Comparison, now: Usage, then: Usage, cause: Edit) -> Claim | None:
    """The site no longer leads where it did, though nothing proves it invalid."""
    old, new = then.resolution, now.resolution
    if new.missing or not old.targets:
        return None
    if old.status is Status.GUESSED:
        is_gone = cause.before in old.targets and cause.vacates_name and cause.after not in new.targets
        return _of_lost_guess(comparison, now, then, cause) if is_gone and new.status is not Status.FOUND else None
    counterparts = [comparison.pairing.in_head(target) for target in old.targets]
    # Overloads share an ID, and where each is a method of its own a call can pass from one to another.
    has_overloads = now.source.traits.calls.overloading is Overloading.MOST_SPECIFIC
    keeps_id = not has_overloads and {one.id for one in old.targets} & {one.id for one in new.targets}
    if keeps_id or any(one and new.uses(one) for one in counterparts):
        return None
    edit = _blamed(comparison, now, then) or cause
    if wrapper := _receiver_without_member(comparison, now, cause):
        claim = claim_at(now, cause, f"{verb(now.site)} {label(old.targets[0])} on what is now {with_article(wrapper)}")
        claim.confidence, claim.rule, claim.breaks = old.confidence, Break.MISSING_MEMBER, True
        return claim
    if new.status is not Status.FOUND:
        return (
            _of_unseen_target(comparison, now, then, edit) if edit.before in old.targets and edit.vacates_name else None
        )
    if now.site.role is Role.IMPORT or (now.source is edit.definition.source and edit.definition.kind is Kind.MODULE):
        return None
    reason = f"now reaches {_place(new.targets[0], old.targets[0])} instead of {_place(old.targets[0], new.targets[0])}"
    return claim_at(now, edit, reason, Behaviour.NEW_TARGET)


def _receiver_without_member(comparison: Comparison, now: Usage, cause: Edit) -> str:
    """The prelude's type that a new declaration has made the site's receiver, if it certainly lacks the member."""
    source, resolver = now.source, comparison.head.resolver
    subject = source.subject(now.site)
    named = source.expressions[subject]
    if not source.traits.checks.checks_types or source.traits.members.has_augmentations or now.site.guarded:
        return ""
    if type(named) is not Member or "signature" not in cause.kinds:
        return ""
    owner = resolver.evaluator.value(source, named.owner)
    if type(owner) is not Instance or not owner.type.source.in_prelude or owner.type.has(Flag.ABSTRACT):
        return ""
    is_known = owner.type is not resolver.hierarchy.root(source) and resolver.hierarchy.is_closed(owner)
    return describe(owner) if is_known and not resolver.evaluator.meaning(source, subject).hits else ""


def _place(definition: Def, other: Def) -> str:
    if definition.id == other.id:
        return f"`{definition.data.signature}`"
    return f"`{definition.id}`" if definition.qualified_name == other.qualified_name else label(definition)


def _of_lost_guess(comparison: Comparison, now: Usage, then: Usage, edit: Edit) -> Claim | None:
    assert edit.before
    if now.resolution.status is Status.EXTERNAL:
        return None
    claim = claim_at(now, edit, f"if it means {label(edit.before)}, it {verb(now.site)} something that is gone")
    claim.confidence = then.resolution.confidence
    if (
        not now.resolution.targets
        and _is_telling(comparison.head, now.source, edit.before)
        and _may_fail(comparison, now, edit.before)
        and not any(faults_of(comparison.base, then))
    ):
        claim.likely, claim.rule = True, Break.MISSING_MEMBER
    return claim


def _is_telling(graph: Graph, user: Source, gone: Def) -> bool:
    """Whether its name, on a receiver of which nothing is known, is unlikely to mean something from outside.

    Such a receiver is seldom a module, and any object may have a field. Where types are declared, it is mostly a
    library's, unless the file names the type.
    """
    if (
        not gone.holder
        or gone.kind is Kind.FIELD
        or (user.traits.checks.checks_types and gone.holder.name not in user.sites)
    ):
        return False
    around = user.modules.surroundings(user.path, Space.VALUE)
    stubs = graph.resolver.sources(
        path for module in around if module.origin is Origin.PRELUDE for path in module.files
    )
    return not any(one.holder for stub in stubs for one in stub.symbols.get(gone.name, ()))


def _of_unseen_target(comparison: Comparison, now: Usage, then: Usage, edit: Edit) -> Claim | None:
    """Its target is gone from a place whose names are not all known."""
    gone = edit.before
    assert gone
    meaning = comparison.head.resolver.evaluator.meaning(now.source, now.source.subject(now.site))
    if meaning.is_found or (meaning.imported and now.resolution.status is Status.EXTERNAL):
        reason = f"now reaches something else in place of {label(gone)}"
        claim = claim_at(now, edit, reason, Behaviour.NEW_TARGET) if now.site.role is not Role.IMPORT else None
    else:
        reason = f"{verb(now.site)} {label(gone)}, which is gone (unproven: code that cannot be read may supply it)"
        claim = claim_at(now, edit, reason)
        if not now.resolution.targets and _may_fail(comparison, now, gone):
            claim.likely, claim.rule = True, Break.MISSING_MEMBER if gone.holder else Break.MISSING_NAME
        if not now.site.guarded and _nothing_unseen_supplies(comparison, now, gone):
            claim.reason = f"{verb(now.site)} {label(gone)}, which is gone"
            claim.breaks, claim.likely, claim.rule = True, False, Break.MISSING_MEMBER
    if claim:
        claim.confidence = then.resolution.confidence
    return claim


def _nothing_unseen_supplies(comparison: Comparison, now: Usage, gone: Def) -> bool:
    """Whether a lost member's type is open only through interfaces that cannot give this site such a member."""
    source, resolver = now.source, comparison.head.resolver
    named = source.expressions[source.subject(now.site)]
    if not source.traits.members.interfaces_need_import or not gone.holder or type(named) is not Member:
        return False
    owner = resolver.evaluator.value(source, named.owner)
    lineage = resolver.hierarchy.lineage_of(owner.of if type(owner) is Type else owner)
    unseen = [one for one in lineage if is_open(one)]
    if not unseen or lineage[0] in unseen or any(one.delegation for one in unseen):
        return False
    if gone.kind is Kind.VARIANT or (gone.kind is Kind.FIELD and not gone.has(Flag.STATIC)):
        return True
    if any(one.definition and not one.definition.source.in_prelude for one in unseen):
        return False
    names = [base.name if (base := one.definition or one.external) else "" for one in unseen]
    return all(names) and not _may_see_interfaces(comparison.head, source, names)


def _may_see_interfaces(graph: Graph, source: Source, names: list[str]) -> bool:
    """A file may name them, get them by a wildcard, or import from outside, and never name, one that extends them."""
    for wildcard in source.facts.wildcards:
        value = graph.resolver.evaluator.value(source, wildcard.source)
        if type(value) is not Type and not (type(value) is ModuleValue and value.module.files == (source.path,)):
            return True
    return any(name in source.sites for name in names) or any(
        all(site.role is Role.IMPORT for site in sites) and not graph.usage(source, sites[0]).resolution.targets
        for name, sites in source.sites.items()
        if name[:1].isupper()
    )


def _may_fail(comparison: Comparison, now: Usage, gone: Def) -> bool:
    """Whether the site needs a removed definition, and nothing suggests that its name still works."""
    site, pairing = now.site, comparison.pairing
    needs_it = now.source.traits.checks.proves_breaks and not (
        site.guarded or site.role is Role.WRITE or has_spread(now)
    )
    return needs_it and not _went_with_its_type(pairing, gone) and not _may_be_supplied(pairing, gone)


def _went_with_its_type(pairing: Pairing, gone: Def) -> bool:
    """A type that moved may still be reached unseen. One that is gone breaks where it is made, if it ever is."""
    if not gone.holder:
        return False
    later = pairing.in_head(gone)
    return bool(later and later.qualified_name == gone.qualified_name) or not pairing.in_head(gone.holder)


def _may_be_supplied(pairing: Pairing, gone: Def) -> bool:
    """By the language, by a base that it overrode, or by code in its file that has its name in a string."""
    source, name = gone.source, gone.name
    if name.startswith("__") and name.endswith("__"):
        return True
    calls_its_base = any(
        type(member := source.expressions[source.subject(other)]) is Member
        and type(source.expressions[member.owner]) is Super
        for other in source.sites.get(name, ())
    )
    path = pairing.new_paths.get(source.path)
    text = pairing.head.text(path) if path else ""
    return calls_its_base or gone.has(Flag.OVERRIDE) or f'"{name}"' in text or f"'{name}'" in text
