import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Self

from reviewbot.facts import NONE, Flag, Kind, Role
from reviewbot.resolve.semantics import Def, Semantics, Status, Usage
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.rule import BehaviourRule, Note
from reviewbot.reviewing.spelling import quoted, spell

_MOST_VARIANTS = 60


class NewVariant(BehaviourRule, frozen=True):
    """Names at least two, and at least half, of an enum's members, but not the new one."""

    name = "new-variant"

    variant: Def
    handled: list[str]
    was_complete: bool

    @classmethod
    def detect_added(cls, comparison: Comparison, added: Def) -> Iterator[tuple[Usage, Self]]:
        """Find the code that names several members of the enum, since it probably tells them apart."""
        code = comparison.new
        siblings = [other for other in _siblings(code, added) if comparison.pairing.in_base(other)][:_MOST_VARIANTS]
        earlier = comparison.pairing.in_base(siblings[0]) if siblings else None
        every = len(_siblings(comparison.old, earlier)[:_MOST_VARIANTS]) if earlier else 0
        least = max(2, len(siblings) / 2)
        users = code.users_of_several([*siblings, added], least)
        named: defaultdict[Def, dict[str, Usage]] = defaultdict(dict)
        for sibling in siblings:
            for usage in users[sibling]:
                if usage.resolution.status is Status.FOUND and usage.site.role is not Role.IMPORT:
                    named[usage.caller].setdefault(sibling.name, usage)
        aware = {usage.caller for usage in users[added]}
        for caller, usages in named.items():
            is_told_apart = not all(_is_given(comparison, name, usage) for name, usage in usages.items())
            if len(usages) >= least and caller not in aware and is_told_apart:
                yield (
                    min(usages.values(), key=lambda usage: usage.site.line),
                    cls(added, list(usages), len(usages) == every),
                )

    def note(self, comparison: Comparison, usage: Usage) -> Note | None:
        return Note(
            f"handles {quoted(self.handled)}, but not the new `{self.variant.name}`",
            relies=True,
            is_faint=not self.was_complete,
        )


def _is_given(comparison: Comparison, name: str, usage: Usage) -> bool:
    """Return whether a member is only what is returned, assigned, looked up or failed with, and so is no case."""
    line = comparison.pairing.head.line(usage.source.path, usage.site.line)
    lead = r"(?:[^:]: |[=-]> |\breturn | = |\b(?:raise |throw (?:new )?|Err\()(?:[\w.:]+\()*)"
    is_passed = re.match(rf"\s*\.\w+\((?:[\w.:]+\()*[\w.:]*\b{re.escape(name)}\)", line)  # A builder's step.
    is_keyword = re.search(rf"\w=[\w.]*\b{re.escape(name)}(?:[,)]|$)", line)
    return bool(is_passed or is_keyword or re.search(rf"{lead}[\w.:]*\b{re.escape(name)}\)*[,;]?$", line))


def _siblings(code: Semantics, variant: Def) -> list[Def]:
    """Return the members of its enum or, where a language has none, the constants of its type."""
    source = variant.source
    if variant.kind is Kind.VARIANT:
        return [other for other in source.definitions if other.kind is Kind.VARIANT and other.parent is variant.parent]
    if variant.kind is not Kind.VARIABLE or not variant.has(Flag.CONSTANT) or variant.data.type == NONE:
        return []
    declared = code.meaning(source, variant.data.type).definitions
    if not source.traits.types.constants_form_enums or all(own.source.in_prelude for own in declared):
        return []
    own = spell(source, variant.data.type)
    return [other for other in source.definitions if other.has(Flag.CONSTANT) and spell(source, other.data.type) == own]
