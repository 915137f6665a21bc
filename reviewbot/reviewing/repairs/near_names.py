"""Guesses which name a new line meant, where it spells one that does not exist."""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from reviewbot.facts import NONE, Member, Name, Passing, Role
from reviewbot.languages.writing import Writer
from reviewbot.resolve.semantics import Invalid, ModuleValue, Semantics, Usage, options
from reviewbot.reviewing.repairs.names import respell
from reviewbot.reviewing.rule import Repair
from reviewbot.text import Replacement

_LEAST_SIMILARITY = 0.75


def near_name(code: Semantics, usage: Usage, writer: Writer) -> Repair | None:
    """Return the repair of a missing name. A use that only follows an import is mended with that."""
    site, missing = usage.site, usage.resolution.missing
    if not missing or missing.is_module or (missing.owner and type(usage.subject) is Name and not missing.type):
        return None
    if not (name := _nearest(missing.name, _names_in_reach(code, usage))):
        return None
    edits = list(respell(usage, writer, name))
    if site.role is Role.IMPORT:
        edits += writer.rebind(missing.name, name) or ()
    return Repair(edits, is_guess=True)


def near_keywords(usage: Usage, refusal: Invalid) -> Repair | None:
    """Return the repair of a call all of whose unknown keywords are near to parameters that it does not name."""
    arguments = usage.call.arguments if usage.call else []
    free = {slot.parameter.name for slot in refusal.signature.slots if slot.parameter.passing < Passing.REST}
    free -= {argument.keyword for argument in arguments}
    edits = [
        Replacement(argument.start, argument.start + len(argument.keyword.encode()), name)
        for argument in arguments
        if argument.keyword in refusal.names and argument.value_offset and (name := _nearest(argument.keyword, free))
    ]
    return Repair(edits, is_guess=True) if len(edits) == len(refusal.names) else None


def _names_in_reach(code: Semantics, usage: Usage) -> Iterator[str]:
    source, subject, missing = usage.source, usage.subject, usage.resolution.missing
    if missing and missing.type:
        yield from code.members(missing.type)
    elif type(subject) is Member:
        for owner in options(code.receiver(usage)):
            for file in code.module_files(owner) if type(owner) is ModuleValue else ():
                yield from file.bindings[file.facts.exports]
    elif type(subject) is Name:
        scope = subject.scope
        while scope != NONE:
            yield from source.bindings[scope]
            scope = source.facts.scopes[scope].parent


def _nearest(written: str, names: Iterable[str]) -> str | None:
    """Return the most similar name, if it is near and no other is as near."""
    scores = {name: SequenceMatcher(None, written.lower(), name.lower()).ratio() for name in names if name != written}
    best = max([_LEAST_SIMILARITY, *scores.values()])
    nearest = [name for name, score in scores.items() if score == best]
    return nearest[0] if len(nearest) == 1 else None
