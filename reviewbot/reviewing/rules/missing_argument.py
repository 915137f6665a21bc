import re
from collections.abc import Iterable, Iterator
from typing import Self

from msgspec.structs import replace

from reviewbot.facts import Passing
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.diff.sites import Place
from reviewbot.reviewing.repairs.calls import Rebinding
from reviewbot.reviewing.rule import SiteChange
from reviewbot.reviewing.rules._arguments import ArgumentRule, explain_missing
from reviewbot.reviewing.search import suspects
from reviewbot.text import Replacement

_LITERAL = re.compile(r"""-?\.?\d[\w.]*|True|False|None|true|false|null|undefined|\(\)|[br]?(["'])(?:\\.|(?!\1).)*\1""")


class MissingArgument(ArgumentRule, frozen=True):
    """Passes nothing for a required parameter.

    A spread may supply it.
    """

    name = "missing-argument"

    @classmethod
    def sites(cls, comparison: Comparison, edit: Edit) -> Iterable[Place]:
        """Ask for the calls that build a type whose constructor, record fields or bases changed."""
        types = suspects.reshaped_types(comparison, edit) if suspects.shapes_construction(edit) else []
        if not types and any(version and version.data.intake for version in (edit.before, edit.after)):
            types = list(filter(comparison.new.is_made_from_fields, suspects.reshaped_types(comparison, edit)))
        if edit.after and suspects.alters_type_signature(edit):
            types = [*types, edit.after]
        return (usage.place for own in types for usage in suspects.constructions(comparison, own))

    def refine(self, change: SiteChange) -> Self | None:
        """Name the new parameter, where the last one goes unfilled only because that was put before it."""
        before, after, names = change.edit.before, change.edit.after, self.refusal.names
        if not before or not after:
            return self
        old = {parameter.name for parameter in before.data.parameters}
        new = tuple(
            parameter.name
            for parameter in after.data.parameters
            if parameter.name not in old and parameter.default is None and parameter.passing < Passing.KEYWORD
        )
        is_shifted = len(new) == len(names) and all(new) and old.issuperset(names)
        return replace(self, refusal=replace(self.refusal, names=new)) if is_shifted else self

    def explain(self) -> str:
        return explain_missing(self.refusal)

    @classmethod
    def mend(cls, call: Rebinding) -> Iterator[Replacement]:
        """Pass each default that was dropped, if it is a literal: anything else may mean something else here."""
        added, position = [], len(call.passed)
        for old, new in call.omitted:
            if new.default is not None or new.passing >= Passing.REST:
                continue
            if not old.default or not _LITERAL.fullmatch(old.default):
                return
            value = call.in_own_quotes(old.default)
            if new.passing is not Passing.POSITIONAL:
                added.append(f"{new.name}={value}")
            elif call.parameters.index(new) == position:
                added.append(value)
                position += 1
        yield from call.appended(added)
