"""Finds the sites of the head that an edit may have made invalid, or led to another target.

`direct` gives those that every rule checks, and the rest serve the rules that ask for more. Each suspect is resolved in
both snapshots before anything is said of it, so a needless one costs only time.
"""

import re
from collections.abc import Iterable, Iterator

from reviewbot.facts import NONE, Call, Flag, Kind, Role, Visibility
from reviewbot.resolve.compatibility import describe
from reviewbot.resolve.resolution import Status, Usage
from reviewbot.resolve.results import receivers
from reviewbot.resolve.source import CALLABLES, TYPES, Def, Source
from reviewbot.resolve.values import Instance
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import FUNCTIONS, Edit, is_local, outermost_function
from reviewbot.reviewing.diff.sites import Place
from reviewbot.reviewing.search import exports, keys, shapes
from reviewbot.reviewing.spelling import spell

_HOLDS_VALUE = FUNCTIONS | {Kind.VARIABLE, Kind.FIELD, Kind.ALIAS}
_OF_INSTANCES = frozenset({Kind.METHOD, Kind.PROPERTY, Kind.FIELD})
_LONGEST_TYPE_CHAIN = 3


def direct(comparison: Comparison, edit: Edit) -> Iterator[Place]:
    """Yield the sites that name what was edited, in either snapshot."""
    before, after = edit.before, edit.after
    if edit.definition.kind is Kind.MODULE:
        yield from exports.suspects(comparison, edit)
        yield from keys.suspects(comparison, edit)
    elif is_local(edit.definition):
        if after and edit.alters_use:
            yield from _named(after.source, after.name)
        if before and edit.removes_old_name and (function := comparison.pairing.in_head(outermost_function(before))):
            yield from _named(function.source, before.name)
    elif edit.alters_use and not edit.definition.is_test and not _only_follows_its_class(edit):
        yield from _users_in_either_snapshot(comparison, edit)
    for name in lost_variables(edit):
        yield from ((edit.definition.source, site) for site in edit.definition.sites_spelling(name))


def lost_variables(edit: Edit) -> list[str]:
    """Return the parameters, variables and imports that an edited function or value no longer binds."""
    before, after = edit.before, edit.after
    if not before or not after or not edit.alters_code or after.kind not in FUNCTIONS | {Kind.VARIABLE, Kind.FIELD}:
        return []
    was, now = ({binding.name for binding in version.local_bindings} for version in (before, after))
    return sorted(was - now)


def _only_follows_its_class(edit: Edit) -> bool:
    """Return whether a public member of instances only moves with its class. Whoever has one still has the member."""
    member, holder = edit.definition, edit.definition.holder
    if edit.kinds != ["moved"] or not edit.implied or not holder or holder.kind is not Kind.CLASS:
        return False
    is_public = member.data.visibility is Visibility.PUBLIC and not member.source.traits.members.is_private(member.name)
    return is_public and member.kind in _OF_INSTANCES and not member.has(Flag.STATIC | Flag.STORED | Flag.TASK)


def users_of_new_result(comparison: Comparison, edit: Edit) -> list[Usage]:
    """Return the users of a function of which only the body changed, if it may now return another shape."""
    before, after = edit.before, edit.after
    if not before or not after or edit.kinds != ["body"] or after.kind not in CALLABLES or after.is_test:
        return []
    old = shapes.of_each(comparison.base.resolver, comparison.old.results(before))
    new = shapes.of_each(comparison.head.resolver, comparison.new.results(after))
    return comparison.head.users(after) if old != new else []


def _users_in_either_snapshot(comparison: Comparison, edit: Edit) -> Iterator[Place]:
    if edit.after and (edit.before or not edit.implied):
        head, after = comparison.head, edit.after
        if edit.before or not _is_for_new_sites_alone(comparison, edit):
            yield from _places(head.users(after))
        else:
            yield from _places(head.users_among(_written_for(comparison, after), after))
    if edit.before and (edit.removes_old_name or _may_lose_users(edit)):
        yield from earlier_users(comparison, edit.before)
        if not (edit.implied and edit.kinds == ["moved"]):
            yield from _written_for(comparison, edit.before)


def _is_for_new_sites_alone(comparison: Comparison, edit: Edit) -> bool:
    """Return whether a new member with a common name replaces none that a type had, so that no valid site meant it."""
    added, old, new = edit.definition, comparison.old, comparison.new
    if not added.holder or not comparison.head.resolver.is_common(added.name, added.source):
        return False
    heirs = (heir for own in holding_types(comparison, edit) for heir in (own, *new.subtypes(own)))
    earlier = filter(None, map(comparison.pairing.in_base, heirs))
    meanings = (old.member(Instance(heir), added.name) for heir in earlier)
    # A function may refuse the calls that a member of an unread base took.
    return all(meaning.missing if added.kind in FUNCTIONS else not meaning.hits for meaning in meanings)


def _written_for(comparison: Comparison, definition: Def) -> list[Place]:
    """Return the changed files' sites that spell a definition's name. For a common name, only those on new lines."""
    is_common = comparison.head.resolver.is_common(definition.name, definition.source)
    return comparison.sites.spelling(definition.name, only_new=is_common)


def _may_lose_users(edit: Edit) -> bool:
    """Return whether a site that used it may now miss it, though its name is still there."""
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


def earlier_users(comparison: Comparison, before: Def, heir: Def | None = None) -> Iterator[Place]:
    """Yield the head's sites that used a definition in the base. With `heir`, those on other types may be left out."""
    base = comparison.base
    search = base.resolver.search
    for usage in base.users_among(search.candidates_through(before, heir), before) if heir else base.users(before):
        if place := comparison.sites.later(usage.source, usage.site):
            yield place


def reshaped_types(comparison: Comparison, edit: Edit) -> list[Def]:
    """Return the types whose shape an edit to a member alters. Sites that never name the member can rely on that."""
    follows_its_type = edit.kinds == ["moved"] and edit.implied
    is_reshaping = edit.definition.holder and edit.alters_use and not edit.definition.is_test and not follows_its_type
    return holding_types(comparison, edit) if is_reshaping else []


def shapes_construction(edit: Edit) -> bool:
    """Return whether the edit is to a constructor, or to a field that a record's constructor takes."""
    versions = [version for version in (edit.before, edit.after) if version]
    return edit.definition.kind is Kind.CONSTRUCTOR or any(version.has(Flag.PARAMETER) for version in versions)


def alters_type_signature(edit: Edit) -> bool:
    """Return whether the edit is to what stands before a type's body, such as its bases."""
    return bool(edit.before and edit.after and edit.after.kind in TYPES and "signature" in edit.kinds)


def holding_types(comparison: Comparison, edit: Edit) -> list[Def]:
    """Return the head's types that gained, lost or changed a member. A new type has no users to break."""
    pairing, found = comparison.pairing, []
    if edit.after and edit.after.holder and (own := comparison.head.resolver.hierarchy.type_of(edit.after.holder)):
        found += [own] if pairing.in_base(own) or (pairing.in_base(own.symbol) and not own.name) else []
    if edit.before and edit.before.holder and (own := comparison.base.resolver.hierarchy.type_of(edit.before.holder)):
        later = pairing.in_head(own) or (None if own.name else pairing.in_head(own.symbol))
        found += [later] if later else []
    return [own for own in dict.fromkeys(found) if not own.source.in_prelude]


def constructions(comparison: Comparison, own: Def) -> Iterator[Usage]:
    """Yield the calls that build a type or one of its subtypes."""
    head = comparison.head
    for made in (own, *head.resolver.search.subtypes(own)) if own.name else ():
        yield from (usage for usage in head.users(made) if usage.site.role is Role.CALL)


def gives_other_type(comparison: Comparison, edit: Edit) -> bool:
    """Return whether a function's result, or a variable's value, has another type."""
    before, after = edit.before, edit.after
    if not before or not after or not edit.alters_code:
        return False
    if after.kind not in _HOLDS_VALUE:
        return before.kind in _HOLDS_VALUE
    if after.source.traits.types.structural_types:
        if "signature" in edit.kinds and after.kind not in FUNCTIONS:
            return True
        if shapes.given_by(comparison.base.resolver, before) != shapes.given_by(comparison.head.resolver, after):
            return True
    if before.data.type != NONE or after.data.type != NONE:
        old, new = (spell(version.source, version.data.type) for version in (before, after))
        return old != new or before.has(Flag.ASYNC) != after.has(Flag.ASYNC)
    was, now = shapes.value_of(comparison.base.resolver, before), shapes.value_of(comparison.head.resolver, after)
    return describe(was) != describe(now)


def downstream(comparison: Comparison, changed: Def) -> Iterator[Place]:
    """Yield every site in the code that uses a definition, and in the code to which that hands its type on."""
    head = comparison.head
    pending, steps = [changed], {changed: 1}
    for definition in pending:
        usages = [usage for usage in head.users(definition) if usage.resolution.status is Status.FOUND]
        for caller in dict.fromkeys(
            outermost_function(usage.caller) for usage in usages if usage.site.role is not Role.IMPORT
        ):
            yield from inside(caller)
        for usage in usages:
            # An interface that extends another is still that type, and is no step away from it.
            is_derived = usage.site.role is Role.INHERIT and usage.caller.kind is Kind.INTERFACE
            step = steps[definition] + (not is_derived)
            if usage.caller not in steps and step <= _LONGEST_TYPE_CHAIN and _passes_type_on(usage, changed):
                steps[usage.caller] = step
                pending.append(usage.caller)


def types_with_field_of(comparison: Comparison, own: Def) -> list[Def]:
    """Return the structural types with a field of a type. A literal of one holds a literal of the other, unnamed."""
    fields = (usage.caller for usage in comparison.head.users(own) if usage.resolution.status is Status.FOUND)
    holders = (field.holder.symbol for field in fields if field.kind is Kind.FIELD and field.holder)
    return [
        outer for outer in dict.fromkeys(holders) if outer.kind in (Kind.INTERFACE, Kind.ALIAS) and outer is not own
    ]


def _passes_type_on(usage: Usage, changed: Def) -> bool:
    """Return whether the site gives its caller a type: in a signature, a variable's value or an inferred result."""
    caller, site = usage.caller, usage.site
    if caller.kind is Kind.CLASS and caller.source.traits.types.structural_types:
        return site.role is Role.REFERENCE
    if caller.kind not in _HOLDS_VALUE | {Kind.INTERFACE} or site.role is Role.IMPORT or caller.is_test:
        return False
    if caller.kind not in FUNCTIONS:
        return (
            changed.kind in TYPES or Kind.ALIAS in (changed.kind, caller.kind) or site.expression == caller.data.value
        )
    if caller.data.type == NONE and site.expression in caller.data.returns:
        return True
    declared = [parameter.type for parameter in caller.data.parameters]
    if caller.source.traits.types.structural_types and site.start < caller.data.body_start:
        return site.role is Role.REFERENCE  # Also in a type parameter's bound, or in an unnamed type.
    if caller.source.traits.checks.checks_types:
        declared.append(caller.data.type)
    return any(_mentions(usage, written) for written in declared)


def _mentions(usage: Usage, declared: int) -> bool:
    name = usage.source.spelling(usage.source.subject(usage.site))
    return usage.site.role is Role.REFERENCE and name in re.split(r"\W+", spell(usage.source, declared))


def receiving(comparison: Comparison, function: Def) -> Iterator[Place]:
    """Yield the calls that are handed a function, whose type is its signature, and the users of what wraps it."""
    for source, site, _ in comparison.head.users(function) if function.kind in CALLABLES else ():
        wrapper = source.definitions[site.owner]
        if site.role is Role.REFERENCE and wrapper.kind is Kind.VARIABLE and source.traits.types.structural_types:
            yield from _places(comparison.head.users(wrapper))
        for holder in receivers(source, site.expression) if site.role is Role.REFERENCE else ():
            yield from _named(source, holder.name)
        for other in source.facts.sites if site.role is Role.REFERENCE else ():
            call = source.expressions[other.expression]
            if type(call) is Call and any(argument.value == site.expression for argument in call.arguments):
                yield source, other


def demands_around(comparison: Comparison, changed: Def, *, with_calls: bool = True) -> Iterator[Place]:
    """Yield the demands in the code that uses a definition."""
    usages = (usage for usage in comparison.head.users(changed) if usage.resolution.status is Status.FOUND)
    left_out = (Role.IMPORT,) if with_calls or changed.kind not in CALLABLES else (Role.IMPORT, Role.CALL)
    for caller in dict.fromkeys(usage.caller for usage in usages if usage.site.role not in left_out):
        yield from ((caller.source, site) for site in caller.demands)


def inside(definition: Def) -> Iterator[Place]:
    source = definition.source
    for site in (*definition.sites, *definition.demands):
        if definition.index or not source.definitions[site.owner].symbol.index:
            yield source, site


def _named(source: Source, name: str) -> Iterator[Place]:
    return ((source, site) for site in source.sites.get(name, ()))


def _places(usages: Iterable[Usage]) -> Iterator[Place]:
    return ((usage.source, usage.site) for usage in usages)
