"""Checks everything that a site's fault rests on, and names the first thing that is not understood.

The resolver gives its best reading of the code, which is right for an edge. A proof needs more, so it is asked for
here, once, after the fault is found. A doubt changes no edge.
"""

from collections.abc import Iterator

from reviewbot.facts import (
    AWAITED,
    NONE,
    Binder,
    Flag,
    Key,
    Kind,
    Mark,
    Member,
    Role,
)
from reviewbot.languages.traits import Hook
from reviewbot.resolve.doubt import Doubt, Odds, doubt
from reviewbot.resolve.resolution import Usage
from reviewbot.resolve.resolver import Resolver
from reviewbot.resolve.source import CALLABLES, Def, Source
from reviewbot.resolve.values import Type
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.doubts import classes, declarations, implementations, mocks, modules, values
from reviewbot.reviewing.rule import BreakRule
from reviewbot.reviewing.spelling import label

_REFUSAL = "ValidationError"
"""What a validating library raises for arguments that it does not take."""


def doubt_about(resolver: Resolver, usage: Usage, fault: BreakRule) -> Doubt | None:
    """Return why the site may be valid in spite of the fault, or None if the fault is proved."""
    if type(usage.subject) is Key:
        return None
    source, missing = usage.source, usage.resolution.missing
    if missing and not missing.owner and source.modules.may_be_supplied(source.path, missing.name):
        return doubt("a package or a macro may supply it with no import")
    if source.in_test and fault.about_arguments and _REFUSAL in usage.site.catches:
        return Doubt("the test expects it to be refused", odds=Odds.MEANT)
    if usage.site.in_template and not fails_at_run_time(usage) and not source.modules.checks_templates(source.path):
        return doubt("no compiler is set to check this template")
    if (fault.about_types or missing) and not fails_at_run_time(usage) and source.modules.is_unchecked(source.path):
        # A member that its type has lost may well be gone from the value too.
        return Doubt("no compiler is set to check this file", odds=Odds.LIKELY if missing else Odds.POSSIBLE)
    if missing and missing.type and _is_awaited_future(resolver, usage, missing.type):
        return doubt("awaiting {} may give another value", label(missing.type))
    if usage.source.traits.checks.checks_types:
        return next(_compiler_doubts(resolver, usage, fault), None)
    return next(_run_time_doubts(resolver, usage, fault), None)


def _is_awaited_future(resolver: Resolver, usage: Usage, own: Def) -> bool:
    """Return whether a site's receiver was awaited, and is of a type whose members make it a future."""
    source = usage.source
    if not source.traits.types.structural_types or source.traits.members.future_members.isdisjoint(own.members):
        return False
    origins = values.origins(resolver, [(source, source.subject(usage.site))])
    return any(home.spelling(index) == AWAITED for home, index in origins)


def fails_at_run_time(usage: Usage) -> bool:
    """Return whether a site's fault is more than a disagreement with types: a lost name, or a prop not passed."""
    if usage.source.modules.is_stub(usage.source.path):
        return False
    if missing := usage.resolution.missing:
        return missing.type is None or missing.type.kind is Kind.CLASS
    return bool(usage.call and usage.call.fields) and not usage.source.in_test  # A test may never need the prop.


def doubt_about_override(comparison: Comparison, override: Def, member: Def) -> Doubt | None:
    """Return why an override may take the calls of a member in spite of their different signatures."""
    resolver = comparison.head.resolver
    if name := resolver.decorators.unreadable(override) or resolver.decorators.unreadable(member):
        return doubt("the decorator `{}` may change what it takes", name)
    if override.source.traits.checks.checks_types:
        return None
    if override.holder and (found := next(classes.doubts(resolver, override.holder, Hook.READS), None)):
        return found
    is_open = member.holder and member.holder.has(Flag.OPEN)
    return doubt("{} sets members at run time", label(member.holder)) if member.holder and is_open else None


def _compiler_doubts(resolver: Resolver, usage: Usage, fault: BreakRule) -> Iterator[Doubt]:
    yield from declarations.doubts(resolver, usage, fault)
    if usage.source.traits.types.structural_types and not (usage.resolution.missing and fails_at_run_time(usage)):
        passed = [own.value for own in usage.call.arguments] if usage.call and fault.name == "wrong-type" else []
        origins = values.origins(resolver, [(usage.source, at) for at in (usage.source.subject(usage.site), *passed)])
        if any(Mark.UNCHECKED in source.facts.marks.get(index, "") for source, index in origins):
            yield doubt("the compiler takes the value for `any`")
    if usage.source.traits.types.blanket_implementations:
        yield from implementations.doubts(resolver, usage, fault)
    if usage.source.traits.calls.decorators_rewrite:
        yield from modules.macro_doubts(resolver, usage)


def _run_time_doubts(resolver: Resolver, usage: Usage, fault: BreakRule) -> Iterator[Doubt]:
    source, site, resolution = usage
    subject = source.subject(site)
    yield from mocks.doubts(resolver, usage, values.origins(resolver, [(source, subject)]))
    if any(source.modules.may_be_shadowed(source.path, target.path) for target in resolution.targets):
        yield doubt("this file puts a module of the same name on the import path")
    if resolution.missing and not resolution.missing.type:
        yield from modules.doubts(resolver, usage)
    start = [(source, subject)]
    if fault.rests_on_result:
        start += [(target.source, returned) for target in resolution.targets for returned in target.data.returns]
    for place in values.origins(resolver, start):
        yield from values.expression_doubts(resolver, place)
        if place != (source, subject):
            yield from values.replacement_doubts(resolver, place)
    named = source.expressions[subject] if subject != NONE else None
    if type(named) is Member:
        relied_on = Hook.MEMBERS if resolution.missing else Hook.READS | fault.rests_on_hooks
        relied_on |= Hook.WRITES if site.role is Role.WRITE else Hook(0)
        for owner in values.classes_of(resolver, resolver.evaluator.value(source, named.owner)):
            yield from classes.doubts(resolver, owner, relied_on)
        if source.traits.members.is_private(named.name) and any(
            target.holder and target.holder not in source.definitions[site.owner].outward()
            for target in resolution.targets
        ):
            yield doubt("`{}` is another member in each class", named.name)
    if call := usage.call:
        called = resolver.evaluator.value(source, call.callee)
        relied_on = Hook.CONSTRUCTION if type(called) is Type else Hook.READS
        relied_on |= fault.rests_on_hooks
        checked = () if fault.rests_on_hooks else resolution.targets
        for own in values.classes_of(resolver, called):
            yield from classes.doubts(resolver, own, relied_on, checked)
    for target in resolution.targets:
        yield from _reassignment_doubts(resolver, target, source)


def _reassignment_doubts(resolver: Resolver, target: Def, user: Source) -> Iterator[Doubt]:
    """Yield doubts about a function or property that its own file, or its user's, also assigns to."""
    holder, source = target.holder, target.source
    if target.kind not in CALLABLES | {Kind.PROPERTY}:
        return
    is_rebound = target.kind is Kind.PROPERTY and any(
        binding.binder is Binder.VARIABLE and binding.start > target.data.start
        for binding in (holder.members.get(target.name, ()) if holder else ())
    )
    is_assigned = holder is not None and any(
        site.role is Role.WRITE
        and type(member := source.expressions[site.expression]) is Member
        and (target.kind is Kind.METHOD or source.spelling(member.owner) == holder.name)
        for site in source.sites.get(target.name, ())
    )
    is_replaced = target.kind is not Kind.PROPERTY and any(
        site.role is Role.WRITE and target in resolver.resolve(file, site).targets
        for file in {source, user}
        for site in file.sites.get(target.name, ())
    )
    if is_rebound or is_assigned or is_replaced:
        yield doubt("an assignment may replace {}", label(target))
