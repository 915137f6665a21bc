"""What keeps a fault in a new site from being a proof. Such a site has no valid past to show that it is understood."""

import re
from itertools import chain

from reviewbot.facts import NONE, Apply, Binder, Defined, Flag, Kind, Member, Name, Need, Otherwise, Role, Union
from reviewbot.resolve.resolution import Status, Usage
from reviewbot.resolve.semantics import Semantics, members_of
from reviewbot.resolve.source import CALLABLES
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import outermost_function
from reviewbot.reviewing.doubts.loose_values import rests_on_loose_value
from reviewbot.reviewing.doubts.sites import fails_at_run_time
from reviewbot.reviewing.rule import BreakRule


def may_be_valid(comparison: Comparison, usage: Usage, fault: BreakRule) -> bool:
    """Return whether a new site may be meant as it is, or may work in a way that is not followed."""
    code = comparison.new
    return (
        _is_deliberate(comparison, usage)
        or _may_reach_override(code, usage, fault)
        or _rests_on_stub(usage)
        or _may_build_subtype(comparison, usage)
        or rests_on_loose_value(code, usage, fault)
        or _follows_type_test(comparison, usage)
        or _follows_test_of_receiver(comparison, usage)
    )


def rests_on_local(usage: Usage) -> bool:
    """Return whether a site calls or stores a local variable, whose type a test may have narrowed unseen."""
    if demand := usage.demand:
        stored = usage.source.expressions[demand.value]
        parts = [part for part in stored.options if part != NONE] if type(stored) is Union else [demand.value]
        return demand.need is Need.FIT and any(type(usage.source.expressions[part]) is Name for part in parts)
    return usage.resolution.status is Status.UNKNOWN and type(usage.subject) is not Defined


def _follows_type_test(comparison: Comparison, usage: Usage) -> bool:
    """Return whether a site's function tests some type before it, which may narrow whatever the site uses."""
    source, site, resolution = usage
    test, function = source.traits.types.type_tests, outermost_function(usage.caller)
    if not test or not source.traits.checks.checks_types or function.kind not in CALLABLES:
        return False
    if resolution.missing and not resolution.missing.type:
        return False
    earlier = (call for call in function.sites if call.role is Role.CALL and call.start < site.start)
    called = (target for call in earlier for target in comparison.new.usage(source, call).resolution.targets)
    signatures = (target.data.signature for target in called if not target.source.in_prelude)
    text = comparison.pairing.head.text(source.path, function.data.body_start, site.start)
    return any(re.search(test, code) for code in chain([text], signatures))


def _follows_test_of_receiver(comparison: Comparison, usage: Usage) -> bool:
    """Return whether earlier code may have asked for the type of a site's receiver in a way that is not followed."""
    source, site, _ = usage
    member, test = usage.subject, source.traits.types.receiver_tests
    if not test or type(member) is not Member or member.owner == NONE:
        return False
    hits = comparison.new.meaning(source, member.owner).hits
    if any(bound.binder is Binder.NARROWING for hit in hits for bound in hit.bindings):
        return False
    tested = member.owner
    while isinstance(item := source.expressions[tested], (Otherwise, Apply)):
        tested = item.second if isinstance(item, Otherwise) else item.generic
    name = source.spelling(tested)
    text = comparison.pairing.head.text(source.path, outermost_function(usage.caller).data.body_start, site.start)
    return bool(name and re.search(test.replace("RECEIVER", re.escape(name)), text))


def _rests_on_stub(usage: Usage) -> bool:
    """Return whether a site that no compiler checks is judged by a mere description of what it uses."""
    source, _, resolution = usage
    if source.traits.checks.checks_types:
        return False
    missing = resolution.missing
    lacking = [missing.type.path if missing.type else missing.owner] if missing else []
    return any(map(source.modules.is_stub, (*lacking, *(target.path for target in resolution.targets))))


def _may_build_subtype(comparison: Comparison, usage: Usage) -> bool:
    """Return whether a call builds its method's own class without naming it, and so may be written for a subclass."""
    source, site, _ = usage
    own = outermost_function(usage.caller).holder
    if source.traits.checks.checks_types or not own:
        return False
    return comparison.head.resolver.sites.builds_own_type(source, site) and bool(comparison.new.subtypes(own))


def _may_reach_override(code: Semantics, usage: Usage, fault: BreakRule) -> bool:
    """Return whether the site may be written for a subclass's version of its target, which no compiler forbids."""
    if usage.source.traits.checks.checks_types or type(usage.subject) is not Member:
        return False
    if not fault.about_arguments and any(target.has(Flag.ABSTRACT) for target in usage.resolution.targets):
        return True
    return any(
        not (usage.call and fault.about_arguments and override.kind in CALLABLES)
        or code.takes(override, usage.call.arguments)
        for target in (*usage.resolution.targets, *usage.resolution.through)
        if target.holder and target.holder.name and target.kind is not Kind.CONSTRUCTOR
        for subtype in code.subtypes(target.holder)
        for override in members_of(subtype, target.name)
        if code.may_dispatch_to(usage, override)
    )


def _is_deliberate(comparison: Comparison, usage: Usage) -> bool:
    """Return whether a checker is silenced on the line or file, or a test expects a failure or patches the target."""
    source, site, resolution = usage
    if source.modules.is_unchecked(source.path) and not fails_at_run_time(usage):
        return True
    line = comparison.pairing.head.line(source.path, site.line) + "\n"
    if any(silencer in line for silencer in source.traits.checks.silencers):
        return True
    if source.traits.checks.checks_types or not source.in_test:
        return False
    function, expecting = outermost_function(usage.caller), source.traits.checks.expecting_calls
    if function is not source.definitions[site.owner] and any(map(function.sites_spelling, expecting)):
        return True  # The test hands an inner function to what expects it to fail.
    names = [target.name for target in (*resolution.targets, *resolution.through)]
    return bool(site.catches) or any(
        f".{name}{quote}" in text or f", {quote}{name}{quote}" in text
        for name in ([resolution.missing.name] if resolution.missing else names)
        for path, text in comparison.new.texts_with(name)
        for quote in "'\""
        if source.language.is_test_file(path)
    )
