"""The sites of the head that a change may have made invalid, or led to another target.

Nothing here decides anything: each suspect is resolved in both snapshots, so a needless one costs only time.
"""

import re
from collections.abc import Iterable, Iterator

from reviewbot.facts import NONE, Call, Flag, Kind, Role, Use
from reviewbot.resolve.compatibility import describe
from reviewbot.resolve.graph.graph import Usage
from reviewbot.resolve.resolution import Status
from reviewbot.resolve.source import CALLABLES, TYPES, Def, Source
from reviewbot.resolve.values import Instance
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import FUNCTIONS, Edit, is_local, outermost_function
from reviewbot.reviewing.diff.sites import Place
from reviewbot.reviewing.members import unimplemented
from reviewbot.reviewing.misuse import misuses
from reviewbot.reviewing.search import exports, shapes
from reviewbot.reviewing.spelling import spell

_HOLDS_VALUE = FUNCTIONS | {Kind.VARIABLE, Kind.FIELD, Kind.ALIAS}
_LONGEST_TYPE_CHAIN = 3


def suspects(comparison: Comparison, edit: Edit) -> Iterator[Place]:
    before, after = edit.before, edit.after
    if edit.definition.kind is Kind.MODULE:
        yield from exports.suspects(comparison, edit)
        return
    if is_local(edit.definition):
        if after and edit.alters_use:
            yield from _named(after.source, after.name)
        if before and edit.vacates_name and (function := comparison.pairing.in_head(outermost_function(before))):
            yield from _named(function.source, before.name)
        return
    if edit.alters_use and not edit.definition.is_test:
        yield from _users_then_and_now(comparison, edit)
        yield from _through_its_type(comparison, edit)
    if before and after and _gives_other_type(comparison, edit, before, after):
        yield from downstream(comparison, after)
    if before and after and after.source.traits.checks.checks_types and "signature" in edit.kinds:
        yield from downstream(comparison, after) if after.kind in TYPES else _receiving(comparison, after)
    if after and edit.kinds == ["body"] and after.kind in CALLABLES and not after.is_test:
        # What it returns may no longer suit those who unpack or await it.
        users = [one for one in comparison.head.users(after) if one.site.results > 1 or one.site.use is Use.AWAITED]
        yield from _places(one for one in users if any(misuses(comparison.head, one)))
    if before and after and after.kind in TYPES and "signature" in edit.kinds:
        yield from _through_bases(comparison, before, after)


def _users_then_and_now(comparison: Comparison, edit: Edit) -> Iterator[Place]:
    if edit.after and not (edit.implied and not edit.before):
        yield from _places(comparison.head.users(edit.after))
    if edit.before and (edit.vacates_name or _is_other_sort(edit)):
        yield from earlier_users(comparison, edit.before)
        for source in comparison.pairing.sources:
            yield from _named(source, edit.before.name)


def _is_other_sort(edit: Edit) -> bool:
    """Whether a site that used it may now miss it, though its name is still there."""
    before, after = edit.before, edit.definition
    return bool(
        before
        and (
            before.kind is not after.kind
            or len(after.source.symbols[after.name]) > 1
            or after.source.traits.names.implicit_this
            or before.data.visibility is not after.data.visibility
        )
    )


def earlier_users(comparison: Comparison, before: Def) -> Iterator[Place]:
    for usage in comparison.base.users(before):
        if place := comparison.sites.later(usage.source, usage.site):
            yield place


def _through_its_type(comparison: Comparison, edit: Edit) -> Iterator[Place]:
    """A member is part of its type's shape, on which sites rely that never name the member."""
    member = edit.definition
    if not member.holder or (edit.kinds == ["moved"] and edit.implied):
        return
    traits = member.source.traits
    for own in holding_types(comparison, edit):
        if member.kind is Kind.CONSTRUCTOR or member.has(Flag.PARAMETER) or (edit.before or member).has(Flag.PARAMETER):
            yield from _places(constructions(comparison, own))
            patterns = comparison.head.users(own) if own.name else ()
            yield from _places(one for one in patterns if one.site.results != NONE)
        elif own.kind is Kind.VARIANT:
            yield from _places(comparison.head.users(own))
        if traits.checks.abstract_fails_on_construction and _may_be_abstract(comparison, edit, own):
            yield from _places(constructions(comparison, own))
        if traits.checks.checks_types and _shapes_type(edit, own):
            yield from downstream(comparison, own.symbol)


def holding_types(comparison: Comparison, edit: Edit) -> list[Def]:
    """The head's types that gained, lost or changed a member. A new type has no users to break."""
    pairing, found = comparison.pairing, []
    if edit.after and edit.after.holder and (own := comparison.head.resolver.hierarchy.type_of(edit.after.holder)):
        found += [own] if pairing.in_base(own) or (pairing.in_base(own.symbol) and not own.name) else []
    if edit.before and edit.before.holder and (own := comparison.base.resolver.hierarchy.type_of(edit.before.holder)):
        later = pairing.in_head(own) or (None if own.name else pairing.in_head(own.symbol))
        found += [later] if later else []
    return [own for own in dict.fromkeys(found) if not own.source.in_prelude]


def _may_be_abstract(comparison: Comparison, edit: Edit, own: Def) -> bool:
    return edit.definition.has(Flag.ABSTRACT) or bool(edit.before and unimplemented(comparison.head.resolver, own)[0])


def _shapes_type(edit: Edit, own: Def) -> bool:
    """Whether values may stop fitting a type, or its values stop fitting others, where fitting goes by members."""
    traits = own.source.traits
    if traits.types.implicit_interfaces:
        return edit.definition.kind in CALLABLES and (own.kind is Kind.INTERFACE or edit.before is not None)
    if not traits.types.structural_types or own.kind not in (Kind.INTERFACE, Kind.ALIAS):
        return False
    return edit.before is not None or not edit.definition.has(Flag.OPTIONAL)


def constructions(comparison: Comparison, own: Def) -> Iterator[Usage]:
    """The calls that build a type or one of its subtypes."""
    head = comparison.head
    for made in (own, *head.resolver.search.subtypes(own)) if own.name else ():
        yield from (usage for usage in head.users(made) if usage.site.role is Role.CALL)


def _gives_other_type(comparison: Comparison, edit: Edit, before: Def, after: Def) -> bool:
    if after.kind not in _HOLDS_VALUE or not edit.alters_code:
        return False
    if after.source.traits.types.structural_types:
        if "signature" in edit.kinds and after.kind not in FUNCTIONS:
            return True
        if shapes.given_by(comparison.base.resolver, before) != shapes.given_by(comparison.head.resolver, after):
            return True
    if before.data.type != NONE or after.data.type != NONE:
        old, new = (spell(one.source, one.data.type) for one in (before, after))
        return old != new or before.has(Flag.ASYNC) != after.has(Flag.ASYNC)
    was, now = shapes.value_of(comparison.base.resolver, before), shapes.value_of(comparison.head.resolver, after)
    return describe(was) != describe(now)


def downstream(comparison: Comparison, changed: Def) -> Iterator[Place]:
    """Every site in the code that uses a definition, and in the code to which that hands its type on."""
    head = comparison.head
    level, seen = [changed], {changed}
    for _ in range(_LONGEST_TYPE_CHAIN):
        usages = [usage for one in level for usage in head.users(one) if usage.resolution.status is Status.FOUND]
        level = []
        for caller in dict.fromkeys(
            outermost_function(usage.caller) for usage in usages if usage.site.role is not Role.IMPORT
        ):
            yield from _inside(caller)
        for usage in usages:
            if usage.caller not in seen and _hands_on(usage, changed):
                seen.add(usage.caller)
                level.append(usage.caller)


def _hands_on(usage: Usage, changed: Def) -> bool:
    """Whether the site is part of what gives its caller a type: a signature, a variable's value, an inferred result."""
    caller, site = usage.caller, usage.site
    if caller.kind is Kind.CLASS and caller.source.traits.types.structural_types:
        return site.role is Role.REFERENCE
    if caller.kind not in _HOLDS_VALUE | {Kind.INTERFACE} or site.role is Role.IMPORT or caller.is_test:
        return False
    if caller.kind not in FUNCTIONS:
        return changed.kind in TYPES or changed.kind is Kind.ALIAS or site.expression == caller.data.value
    if caller.data.type == NONE and site.expression in caller.data.returns:
        return True
    return any(_mentions(usage, parameter.type) for parameter in caller.data.parameters)


def _mentions(usage: Usage, declared: int) -> bool:
    name = usage.source.spelling(usage.source.subject(usage.site))
    return usage.site.role is Role.REFERENCE and name in re.split(r"\W+", spell(usage.source, declared))


def _receiving(comparison: Comparison, function: Def) -> Iterator[Place]:
    """The calls that are handed a function, whose type is its signature, and the users of what wraps it."""
    for source, site, _ in comparison.head.users(function) if function.kind in CALLABLES else ():
        wrapper = source.definitions[site.owner]
        if site.role is Role.REFERENCE and wrapper.kind is Kind.VARIABLE and source.traits.types.structural_types:
            yield from _places(comparison.head.users(wrapper))
        for other in source.facts.sites if site.role is Role.REFERENCE else ():
            call = source.expressions[other.expression]
            if type(call) is Call and any(argument.value == site.expression for argument in call.arguments):
                yield source, other


def _through_bases(comparison: Comparison, before: Def, after: Def) -> Iterator[Place]:
    """A type with other bases has other members and constructors, and fits other parameters."""
    base, head = comparison.base.resolver, comparison.head.resolver
    yield from _places(constructions(comparison, after))
    old, new = base.members.named(Instance(before)), head.members.named(Instance(after))
    lost = [
        member
        for name, member in old.items()
        if not member.source.in_prelude
        and member.holder is not before
        and comparison.pairing.in_head(member) is not new.get(name)
    ]
    for member in lost:
        yield from earlier_users(comparison, member)
    if _base_names(before) != _base_names(after):
        yield from _inside(after)
        yield from downstream(comparison, after)


def _base_names(own: Def) -> list[str]:
    return [spell(own.source, base.type) for base in own.data.bases]


def _inside(definition: Def) -> Iterator[Place]:
    source = definition.source
    for site in definition.sites:
        if definition.index or not source.definitions[site.owner].symbol.index:
            yield source, site


def _named(source: Source, name: str) -> Iterator[Place]:
    return ((source, site) for site in source.sites.get(name, ()))


def _places(usages: Iterable[Usage]) -> Iterator[Place]:
    return ((usage.source, usage.site) for usage in usages)
