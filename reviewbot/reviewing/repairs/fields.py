"""Repairs a literal that sets a renamed field."""

from collections.abc import Iterator

from reviewbot.facts import Defined, Kind
from reviewbot.languages.name_nodes import is_key
from reviewbot.languages.writing import Writer
from reviewbot.resolve.semantics import Usage
from reviewbot.reviewing.repairs.successors import successor
from reviewbot.reviewing.rule import Repair, SiteChange
from reviewbot.text import Replacement


def rename_keys(change: SiteChange, writer: Writer) -> Repair | None:
    """Rename the keys of a struct literal, an object literal or a JSX element, for each renamed field of its type."""
    comparison, edited = change.comparison, change.edit.definition
    own = edited.holder if edited.kind is Kind.FIELD else edited
    earlier = own and (own if own is change.edit.before or not change.edit.after else comparison.pairing.in_base(own))
    edits: list[Replacement] = []
    for before in earlier.source.definitions if earlier else ():
        if before.holder is earlier and (after := successor(comparison, before)) and after.name != before.name:
            keys = list(_keys(change.now, writer, before.name))
            if len(keys) == 1:
                edits += writer.respell(writer.node(keys[0]), after.name, is_member=True)
    return Repair(edits) if edits else None


def _keys(usage: Usage, writer: Writer, name: str) -> Iterator[int]:
    """Yield where a call's arguments have a key of this name."""
    source = usage.source
    for argument in usage.call.arguments if usage.call else ():
        if argument.keyword == name:
            yield argument.start
            continue
        start, end = argument.start, argument.start + argument.length
        if argument.value >= 0 and type(value := source.expressions[argument.value]) is Defined:
            literal = source.facts.definitions[value.definition]
            start, end = literal.start, literal.end
        for position, node in () if argument.keyword else writer.occurrences(name, start, end):
            if is_key(node) and not writer.qualifier(node):
                yield position
