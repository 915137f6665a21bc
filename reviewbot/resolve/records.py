"""The constructor that a library's base class makes from the fields of each subclass. `Intake` describes it."""

from __future__ import annotations

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING

from reviewbot.facts import NONE, Argument, Call, Intake, Kind, Member, Parameter, Passing, Role, Space
from reviewbot.resolve.arguments import Fit, Invalid, Problem, Undecided, bind
from reviewbot.resolve.doubt import Doubt, doubt
from reviewbot.resolve.hierarchy import Lineage
from reviewbot.resolve.meaning import Hit
from reviewbot.resolve.members import own_members
from reviewbot.resolve.signatures import Signature, Slot
from reviewbot.resolve.source import Def, Source
from reviewbot.resolve.values import Instance, Type

if TYPE_CHECKING:
    from reviewbot.resolve.resolver import Resolver


def signature(resolver: Resolver, lineage: Lineage) -> Signature:
    """Return the fields as keywords. Other keywords are taken too, and `fit` judges them."""
    holders = [ancestor.definition for ancestor in lineage if ancestor.definition]
    intake = reduce(or_, [holder.data.intake for holder in holders])
    slots: dict[str, Slot] = {}
    for holder in (holder for holder in holders if not holder.source.in_prelude):
        for name, member in _members(holder):
            if name not in slots:
                is_required = member.data.intake & Intake.REQUIRED and not intake & Intake.ALL_OPTIONAL
                parameter = Parameter(name, Passing.KEYWORD, member.data.type, None if is_required else "")
                slots[name] = Slot(parameter, member.source, member)
            elif not member.data.intake & Intake.REQUIRED and not is_made_from_fields(resolver, holder):
                slots[name].parameter.default = ""  # A plain class's attribute is inherited as a default.
    taken = [slot for slot in slots.values() if intake & Intake.ANY_MEMBER or (slot.field and slot.field.data.intake)]
    for slot in taken:
        if slot.field and slot.field.data.keywords and not intake & Intake.BY_NAME:
            slot.parameter.name = slot.field.data.keywords[0]
    rest = Slot(Parameter("", Passing.KEYWORD_REST), holders[0].source)
    return Signature(holders[0], (*taken, rest), intake=intake)


def is_made_from_fields(resolver: Resolver, own: Def) -> bool:
    ancestors = resolver.hierarchy.lineage(Instance(own))
    return any(ancestor.definition and ancestor.definition.data.intake & Intake.BASE for ancestor in ancestors)


def _members(holder: Def) -> list[tuple[str, Def]]:
    found = ((name, Hit(holder.source, own_members(holder, name, Space.VALUE)).definitions) for name in holder.members)
    return [(name, definitions[-1]) for name, definitions in found if definitions]


def fit(resolver: Resolver, source: Source, call: Call, record: Signature) -> Fit:
    """Return whether a call gives each required field, and names no other."""
    found = _fit(resolver, call, record)
    named = resolver.evaluator.meaning(source, source.without_type_arguments(call.callee)).definitions
    if type(found) is Invalid and record.definition not in named:
        return Undecided(doubt("it may construct a subclass"), found)
    return found


def _fit(resolver: Resolver, call: Call, record: Signature) -> Fit:
    intake = record.intake
    names = {_plain(name, intake): slot.parameter.name for slot in record.slots for name in _keywords(slot)}
    arguments = [
        Argument(argument.value, names.get(_plain(argument.keyword, intake), argument.keyword), argument.spread)
        for argument in call.arguments
    ]
    known = set(names.values())
    unknown = [argument.keyword for argument in arguments if argument.keyword and argument.keyword not in known]
    unknown = [name for name in unknown if not name.startswith("_") and not _is_attached(resolver, name, record)]
    bound = bind(record, arguments)
    if type(bound) is Invalid:
        why = _doubt_about_lack(resolver, bound, unknown) if bound.problem is Problem.MISSING_ARGUMENT else None
        return Undecided(why, bound) if why else bound
    if not unknown or intake & Intake.KEEPS_OTHERS:
        return bound
    refusal = Invalid(record, Problem.UNKNOWN_KEYWORD, (unknown[0],))
    if intake & Intake.REFUSES_OTHERS and not intake & (Intake.IGNORES_OTHERS | Intake.RENAMES | Intake.REWRITES):
        return refusal
    return Undecided(doubt("the constructor may drop it with no error"), refusal)


def _keywords(slot: Slot) -> list[str]:
    return [slot.parameter.name, *slot.field.data.keywords] if slot.field else []


def _plain(keyword: str, intake: int) -> str:
    """Return a keyword in a form that the usual changes of letter case leave alone."""
    return keyword.replace("_", "").lower() if intake & Intake.RENAMES else keyword


def _is_attached(resolver: Resolver, name: str, record: Signature) -> bool:
    """Return whether some class gains a member of this name: from another, as a framework says, or by assignment."""
    holders = resolver.sources_containing(name, record.definition.source) if record.intake & Intake.ANY_MEMBER else ()
    return any(
        site.guarded if member.owner == NONE else type(resolver.evaluator.value(source, member.owner)) is Type
        for source in holders
        for site in source.sites.get(name, ())
        if site.role is Role.WRITE and type(member := source.expressions[site.expression]) is Member
    )


def _doubt_about_lack(resolver: Resolver, refusal: Invalid, unknown: list[str]) -> Doubt | None:
    intake = refusal.signature.intake
    if intake & Intake.REWRITES:
        return doubt("a validator may supply it")
    if unknown and intake & Intake.RENAMES:
        return doubt("`{}` may be another name for it", unknown[0])
    lacking = [slot.field for slot in refusal.signature.slots if slot.field and slot.parameter.name in refusal.names]
    if all(field.data.intake & Intake.MAY_HAVE_DEFAULT or _has_aliased_type(resolver, field) for field in lacking):
        return doubt("its type may give it a default")
    return None


def _has_aliased_type(resolver: Resolver, field: Def) -> bool:
    named = resolver.evaluator.meaning(field.source, field.source.without_type_arguments(field.data.type)).definitions
    return any(found.kind in (Kind.ALIAS, Kind.VARIABLE) and not found.source.in_prelude for found in named)
