import re
from collections.abc import Iterator
from typing import Self

from reviewbot.resolve.semantics import Def, Usage
from reviewbot.reviewing.bodies.comparison import BodyComparison
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import are_functions
from reviewbot.reviewing.rule import BehaviourRule, Note
from reviewbot.reviewing.rules._arguments import positional_names
from reviewbot.reviewing.rules._values import is_null
from reviewbot.reviewing.spelling import spell
from reviewbot.reviewing.vocabulary import words_of

_MEASURE = re.compile(
    r"ns|nanos|us|micros|ms|msec|millis(econds)?|sec(ond)?s?|minutes|hours|days|timestamp|bits|bytes|[kmg]b"
    r"|cents|dollars|m?sat|percent|ratio|fraction|degrees|radians|px|ids?|pk|uuid"
)
"""Words for a unit or a form. Without one, a parameter's new name is mostly just a better name."""


class ParameterReplaced(BehaviourRule, frozen=True):
    """Fills by position a parameter that has a new name and is put to another use, as when seconds become
    milliseconds."""

    name = "parameter-replaced"
    order = 25

    old: str
    new: str
    is_first: bool

    @classmethod
    def detect(cls, comparison: Comparison, before: Def, after: Def) -> Iterator[Self]:
        edit = comparison.edits.of(after)
        if not are_functions(before, after) or not edit or not {"signature", "body"} <= set(edit.kinds):
            return
        olds, news = positional_names(before), positional_names(after)
        for at, (old, new) in enumerate(zip(olds, news, strict=False)):
            is_renamed = old not in news and new not in olds and old.isidentifier() and new.isidentifier()
            if is_renamed and "_" not in (old[0], new[0]) and comparison.new.users(after):
                body = None if _is_widened(before, old, after, new) else BodyComparison.of(comparison, before, after)
                if body and body.uses_differently(new):
                    yield cls(old, new, at == 0)

    def note(self, comparison: Comparison, usage: Usage) -> Note | None:
        source, site, _ = usage
        if not comparison.sites.earlier(source, site):
            return None
        if self.is_first and any(site.expression in owner.data.decorators for owner in _decorated(usage)):
            return Note(f"passes what it decorates as `{self.new}`, which was `{self.old}`", relies=True)
        valid, call = comparison.new.binding(usage), usage.call
        if not valid or not call:
            return None
        given = ((call.arguments[at], valid.signature.slots[slot].parameter) for at, slot in valid.filled)
        filled = (parameter for own, parameter in given if not own.keyword and not is_null(source, own.value))
        is_passed = any(parameter.name == self.new for parameter in filled)
        is_faint = _measures(self.old) == _measures(self.new)
        reason = f"passes as `{self.new}` what it passed as `{self.old}`"
        return Note(reason, relies=True, is_faint=is_faint) if is_passed else None


def _measures(name: str) -> set[str]:
    """Return the units and forms in a name. Two spellings of one begin alike, as `sec` and `seconds` do."""
    return {word[:3] for word in words_of(name) if _MEASURE.fullmatch(word)}


def _is_widened(before: Def, old: str, after: Def, new: str) -> bool:
    """Return whether a parameter is declared to take what it did, and more."""
    was, now = (
        set(spell(function.source, own.type).split("|"))
        for function, name in ((before, old), (after, new))
        for own in [next(own for own in function.data.parameters if own.name == name)]
    )
    return was < now


def _decorated(usage: Usage) -> list[Def]:
    """Return the definitions whose signatures, with their decorators, hold a site."""
    definitions = [] if usage.call else usage.source.definitions
    return [owner for owner in definitions if owner.data.start <= usage.site.start < owner.data.body_start]
