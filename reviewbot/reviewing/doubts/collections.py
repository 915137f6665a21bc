"""Tells a receiver that was taken from a collection whose first contents are all that gives it a type."""

from reviewbot.facts import NONE, Apply, Call, InstanceOf, Member, Name, Otherwise, Tuple, Union
from reviewbot.resolve.semantics import Semantics, Source, Usage

_MOST_STEPS = 12


def is_taken_from_open_collection(code: Semantics, usage: Usage) -> bool:
    """Return whether a site's receiver comes out of a list or mapping with no declared type, open to anything."""
    member = usage.subject
    if usage.source.traits.checks.checks_types or type(member) is not Member:
        return False
    return _leads_to_literal(code, usage.source, member.owner, is_item=False, steps=_MOST_STEPS)


def _leads_to_literal(code: Semantics, source: Source, index: int, *, is_item: bool, steps: int) -> bool:
    """Follow a value back to where it is written. `is_item`: something has been taken out of it on the way."""
    if index == NONE or not steps:
        return False
    origins: list[tuple[Source, int]] = []
    match source.expressions[index]:
        case InstanceOf():
            return is_item
        case Union(options=options) | Tuple(items=options):
            origins = [(source, option) for option in options]
        case Otherwise(first=first, second=second):
            origins = [(source, first), (source, second)]
        case Apply(generic=owner):
            origins, is_item = [(source, owner)], True
        case Call(callee=callee) if callee != NONE and type(method := source.expressions[callee]) is Member:
            if any(definition.source.in_prelude for definition in code.meaning(source, callee).definitions):
                origins, is_item = [(source, method.owner)], True
        case Member(owner=owner, name=name) if name.isdecimal():
            origins = [(source, owner)]
        case Name() | Member():
            hits = code.meaning(source, index).hits
            origins = [(hit.source, bound.value) for hit in hits for bound in hit.bindings if bound.type == NONE]
    return any(_leads_to_literal(code, home, at, is_item=is_item, steps=steps - 1) for home, at in origins)
