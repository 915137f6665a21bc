"""Breaks that show at a declaration: an override left behind, and a type that lacks an abstract member."""

from collections.abc import Iterator

from reviewbot.facts import NONE, Argument, Call, Expected, Flag, Kind, Passing
from reviewbot.languages.traits import Hook
from reviewbot.resolve.arguments import Invalid, Valid, bind
from reviewbot.resolve.compatibility import REFUSED
from reviewbot.resolve.resolution import Status
from reviewbot.resolve.resolver import Resolver
from reviewbot.resolve.signatures import Signature
from reviewbot.resolve.source import CALLABLES, TYPES, Def
from reviewbot.resolve.values import Instance
from reviewbot.reviewing.claims import Claim
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit, is_local
from reviewbot.reviewing.doubts import classes
from reviewbot.reviewing.faults import Fault, call_of, is_async
from reviewbot.reviewing.members import bound_signature, implementers, members_of, unimplemented
from reviewbot.reviewing.rules import Break
from reviewbot.reviewing.search.dispatch import may_dispatch_to
from reviewbot.reviewing.search.suspects import downstream, holding_types
from reviewbot.reviewing.spelling import counted, label, quoted

_DECLARED = 0.85
_NO_CALL = "no call that was found relies on the difference"
_BY_POSITION = (Passing.POSITIONAL, Passing.EITHER)


def claims(comparison: Comparison, edit: Edit) -> Iterator[Claim]:
    if not edit.alters_use or not edit.definition.source.traits.checks.proves_breaks or edit.definition.is_test:
        return
    overrides = list(_of_overrides(comparison, edit))
    yield from overrides
    # An override that was left behind is the better place to say that its type lacks the new form.
    blamed = {claim.caller.holder for claim in overrides if claim.breaks}
    for holder in _obliged(comparison, edit):
        if holder not in blamed and (claim := _of_lacking(comparison, edit, holder)):
            yield claim
    yield from _of_lambdas(comparison, edit)


def _claim(edit: Edit, at: Def, fault: Fault, *, breaks: bool = True) -> Claim:
    is_suspected = bool(fault.doubt) and fault.doubt != _NO_CALL
    return Claim(
        edit=edit,
        caller=at.symbol,
        line=at.data.line,
        confidence=_DECLARED,
        reason=f"{fault.reason} (unproven: {fault.doubt})" if fault.doubt else fault.reason,
        rule=fault.rule,
        breaks=breaks and not fault.doubt,
        likely=breaks and is_suspected,
    )


# ---- Abstract members


def _obliged(comparison: Comparison, edit: Edit) -> Iterator[Def]:
    """The types and extensions that this edit may leave without a member that they must have."""
    resolver, definition = comparison.head.resolver, edit.definition
    if definition.kind in TYPES and edit.before and edit.after:
        types = [edit.after]
    elif (
        definition.has(Flag.ABSTRACT)
        or (edit.before and edit.before.holder and edit.before.holder.data.bases)
        or (edit.before and edit.before.holder and edit.vacates_name)
    ):
        types = holding_types(comparison, edit)
    else:
        return
    if edit.before and edit.before.holder and (holder := comparison.pairing.in_head(edit.before.holder)):
        yield holder
    for own in types:
        yield own
        yield from implementers(resolver, own) if not is_local(own) else ()


def _of_lacking(comparison: Comparison, edit: Edit, holder: Def) -> Claim | None:
    traits = holder.source.traits
    if holder.kind is Kind.INTERFACE or holder.has(Flag.ABSTRACT) or not holder.data.bases:
        return None
    if holder.kind is not Kind.EXTENSION and not traits.checks.bases_oblige_type:
        return None
    if traits.checks.abstract_fails_on_construction and any(one.has(Flag.ABSTRACT) for one in members_of(holder)):
        return None
    lacking, doubt = unimplemented(comparison.head.resolver, holder)
    earlier = comparison.pairing.in_base(holder)
    if earlier and not earlier.has(Flag.ABSTRACT):
        known = {one.name for one in unimplemented(comparison.base.resolver, earlier)[0]}
        lacking = [one for one in lacking if one.name not in known]
    elif not earlier:
        lacking = [one for one in lacking if comparison.edits.of(one)]
    if edit.definition.kind not in TYPES:
        lacking = [one for one in lacking if one.name in {own.name for own in (edit.before, edit.after) if own}]
    if not lacking:
        return None
    fault = Fault(Break.UNIMPLEMENTED, f"does not implement {quoted(one.qualified_name for one in lacking)}", doubt)
    claim = _claim(edit, holder, fault, breaks=traits.checks.checks_types)
    if holder.kind is Kind.EXTENSION:
        own = comparison.head.resolver.hierarchy.type_of(holder)
        claim.caller = own if own and own.source is holder.source else claim.caller
    return claim


def _of_lambdas(comparison: Comparison, edit: Edit) -> Iterator[Claim]:
    """A lambda implements its interface's one abstract method, so it fits neither a second nor another arity."""
    member, head = edit.definition, comparison.head.resolver
    if not member.source.traits.types.functional_interfaces or not edit.after or not member.has(Flag.ABSTRACT):
        return
    for own in holding_types(comparison, edit):
        earlier = comparison.pairing.in_base(own)
        if own.kind is not Kind.INTERFACE or not earlier:
            continue
        old, new = _arities(comparison.base.resolver, earlier), _arities(head, own)
        if len(old) != 1 or old == new:
            continue
        lack = f"has {len(new)} abstract methods" if new[1:] else f"takes {counted(new[0], 'parameter')}"
        for source in dict.fromkeys(source for source, _ in downstream(comparison, own)):
            for function in source.definitions:
                if function.data.context == NONE or len(function.data.parameters) != old[0]:
                    continue
                wanted = head.evaluator.value(source, function.data.context)
                if type(wanted) is Instance and wanted.type is own:
                    doubt = "another overload may take it" if _may_go_elsewhere(head, function) else ""
                    reason = f"implements {label(own)} with a lambda, but it now {lack}"
                    yield _claim(edit, function, Fault(Break.UNIMPLEMENTED, reason, doubt))


def _arities(resolver: Resolver, interface: Def) -> list[int]:
    return [len(one.definitions[0].data.parameters) for one in resolver.calls.abstract_methods(Instance(interface))]


def _may_go_elsewhere(resolver: Resolver, function: Def) -> bool:
    """Whether the call that is passed a lambda has several overloads for its number of arguments."""
    source = function.source
    context = source.expressions[function.data.context]
    call = source.expressions[context.call] if type(context) is Expected else None
    if type(call) is not Call:
        return False
    callees = resolver.calls.callees(source, call, resolver.evaluator.value(source, call.callee))
    fitting = [one for callee in callees for one in callee.signatures if type(bind(one, call.arguments)) is Valid]
    return len(fitting) > 1 or not all(callee.complete for callee in callees)


# ---- Overrides


def _of_overrides(comparison: Comparison, edit: Edit) -> Iterator[Claim]:
    base, head, pairing = comparison.base.resolver, comparison.head.resolver, comparison.pairing
    before, after = edit.before, edit.after
    if edit.kinds == ["moved"] and edit.implied:
        return
    for old_override in base.overrides.overriders(before) if before and not is_local(before) else ():
        override = pairing.in_head(old_override)
        if before and override and override.name == before.name and override.holder:
            if not (now := head.overrides.overridden(override)):
                yield _of_orphan(head, edit, override, before)
            elif after in now and after and _is_final(after) and not _is_final(before):
                yield _claim(edit, override, Fault(Break.NOW_FINAL, f"overrides {label(after)}, which is now final"))
            elif (
                after and after in now and (fault := _new_mismatch(comparison, (old_override, before), override, after))
            ):
                yield _claim(edit, override, fault)
    if after and before and "signature" in edit.kinds and not after.source.traits.types.implicit_interfaces:
        # The override itself may be what drew away from a base that stayed as it was.
        for member in head.overrides.overridden(after)[:1]:
            old = None if member.source.in_prelude or comparison.edits.of(member) else pairing.in_base(member)
            fault = _new_mismatch(comparison, (before, old), after, member, needs_call=True) if old else None
            if fault and not fault.doubt:
                yield _claim(edit, after, fault)


def _is_final(method: Def) -> bool:
    return method.kind is Kind.METHOD and method.has(Flag.FINAL)


def _of_orphan(resolver: Resolver, edit: Edit, override: Def, old: Def) -> Claim:
    holder, traits = override.holder, override.source.traits
    assert holder
    lineage = resolver.hierarchy.lineage(Instance(holder))
    is_open = holder.kind is not Kind.EXTENSION and any(
        not one.definition or one.definition.has(Flag.DAMAGED) for one in lineage
    )
    relation = "implements" if old.has(Flag.ABSTRACT) else "overrides"
    reason = f"no longer {relation} {label(old)}, so calls of that do not reach it"
    if edit.vacates_name:
        reason = f"{relation} {label(old)}, which is gone"
    # An extension implements only what it names. If that is now from outside, so is the member.
    went_outside = holder.kind is Kind.EXTENSION and any(not one.definition for one in lineage[1:2])
    must = override.has(Flag.OVERRIDE) and traits.checks.checks_types and not went_outside
    doubt = "a base that cannot be read may declare it" if is_open and must else ""
    return _claim(edit, override, Fault(Break.OVERRIDE_LEFT_BEHIND, reason, doubt), breaks=must)


def _new_mismatch(
    comparison: Comparison, old: tuple[Def, Def], override: Def, member: Def, *, needs_call: bool = False
) -> Fault | None:
    head = comparison.head.resolver
    if any(one.kind not in CALLABLES or _has_variants(one) for one in (*old, override, member)):
        return None
    if not (difference := _mismatch(head, override, member)):
        return None
    earlier = _mismatch(comparison.base.resolver, *old)
    if earlier and (earlier.reason == difference.reason or not earlier.doubt):
        return None
    doubt = difference.doubt
    if not override.source.traits.checks.checks_types and (doubt or needs_call):
        doubt = "" if _has_failing_call(comparison, old[0], override, member) else doubt or _NO_CALL
    if name := head.decorators.unreadable(override) or head.decorators.unreadable(member):
        doubt = doubt or f"the decorator `{name}` may change what it takes"
    if override.holder and not override.source.traits.checks.checks_types:
        doubt = doubt or next(classes.doubts(head, override.holder, Hook.READS), "")
    if member.holder and member.holder.has(Flag.OPEN) and not member.source.traits.checks.checks_types:
        doubt = doubt or f"{label(member.holder)} sets members at run time"
    return Fault(Break.OVERRIDE_LEFT_BEHIND, f"overrides {label(member)}, but {difference.reason}", doubt)


def _has_variants(function: Def) -> bool:
    """It is one of several overloads, or of several definitions that a condition chooses among."""
    siblings = [one for one in function.source.symbols[function.name] if one.parent is function.parent]
    return any(one.has(Flag.OVERLOAD) or (len(siblings) > 1 and one.has(Flag.CONDITIONAL)) for one in siblings)


def _mismatch(resolver: Resolver, override: Def, member: Def) -> Fault | None:
    """How an override fails to stand in for a member. It is in doubt if some calls suit both."""
    traits = override.source.traits
    mine, theirs = bound_signature(resolver, override), bound_signature(resolver, member)
    if not traits.checks.checks_argument_count:
        return None
    if traits.checks.checks_types:
        reason = _typed_mismatch(resolver, mine, theirs)
        return Fault(Break.OVERRIDE_LEFT_BEHIND, reason) if reason else None
    fits = [bind(mine, arguments) for arguments in _calls_of(theirs)]
    if refusals := [fit for fit in fits if type(fit) is Invalid]:
        own = {slot.parameter.name for slot in mine.slots}
        lacking = [
            slot.parameter.name
            for slot in theirs.slots
            if slot.parameter.name not in own and slot.parameter.passing < Passing.REST
        ]
        asks_more = refusals[0].problem.startswith("missing")
        reason = (
            f"still requires {quoted(refusals[0].names)}"
            if asks_more
            else f"does not take {quoted(lacking or refusals[0].names) or 'the same arguments'}"
        )
        takes_anything = any(slot.parameter.passing >= Passing.REST for slot in theirs.slots)
        return Fault(
            Break.OVERRIDE_LEFT_BEHIND, reason, "" if len(refusals) == len(fits) and not takes_anything else _NO_CALL
        )
    if is_async(override) != is_async(member):
        reason = "is async, and that is not" if is_async(override) else "is not async, as that is"
        return Fault(Break.OVERRIDE_LEFT_BEHIND, reason, "what it returns may still suit the callers")
    return None


def _typed_mismatch(resolver: Resolver, mine: Signature, theirs: Signature) -> str:
    override, member = mine.definition, theirs.definition
    traits = override.source.traits
    required = sum(slot.parameter.default is None and slot.parameter.passing is not Passing.REST for slot in mine.slots)
    takes_rest = any(slot.parameter.passing is Passing.REST for slot in theirs.slots)
    if (
        (required > len(theirs.slots) and not takes_rest)
        if traits.checks.overrides_may_drop_parameters
        else len(mine.slots) != len(theirs.slots)
    ):
        return f"takes {counted(len(mine.slots), 'parameter')} where that takes {len(theirs.slots) or 'none'}"
    match, expected = resolver.compatibility.match, resolver.overloads.expected
    for at, slot in enumerate(mine.slots[: len(theirs.slots)]):
        one, other = expected(mine, at), expected(theirs, at)
        if match(one, other, override.source).cost == match(other, one, override.source).cost == REFUSED:
            return f"takes another type for `{slot.parameter.name}`"
    if NONE not in (override.data.type, member.data.type):
        wanted, given = (resolver.calls.declared_result(one) for one in (member, override))
        if match(wanted, given, override.source).cost == REFUSED:
            return "returns another type"
    return ""


def _calls_of(signature: Signature) -> list[list[Argument]]:
    """Calls that a signature takes: with the fewest and the most arguments, each by position and by name."""
    parameters = [slot.parameter for slot in signature.slots if slot.parameter.passing < Passing.REST]
    required = [one for one in parameters if one.default is None]
    return [
        [
            Argument(NONE, "" if one.passing in _BY_POSITION and not (named and one.default is not None) else one.name)
            for one in chosen
        ]
        for chosen, named in ((required, False), (parameters, False), (parameters, True))
    ]


def _has_failing_call(comparison: Comparison, old_override: Def, override: Def, member: Def) -> bool:
    """Whether a call of the member may reach the override, which no longer takes it."""
    head, base = comparison.head, comparison.base
    for usage in head.users(member):
        call = call_of(usage)
        if not call or usage.site.guarded or usage.resolution.status is not Status.FOUND:
            continue
        if type(head.resolver.fit(usage.source, usage.site)) is not Valid or not may_dispatch_to(
            head.resolver, usage, override
        ):
            continue
        then = comparison.sites.earlier(usage.source, usage.site)
        old_call = call_of(then) if then else None
        if old_call and type(bind(bound_signature(base.resolver, old_override), old_call.arguments)) is Invalid:
            continue
        if type(bind(bound_signature(head.resolver, override), call.arguments)) is Invalid:
            return True
    return False
