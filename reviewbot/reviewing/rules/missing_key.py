from collections.abc import Iterable
from typing import Self

from reviewbot.facts import Flag
from reviewbot.languages.bodies import Shape
from reviewbot.resolve.semantics import Def, Semantics, Usage, doubt, handling, may_be_dereferenced
from reviewbot.reviewing.bodies.results import result_uses, returned_keys
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import FUNCTIONS, Edit
from reviewbot.reviewing.diff.sites import Place
from reviewbot.reviewing.rule import SiteChange
from reviewbot.reviewing.rules._keys import lost_keys
from reviewbot.reviewing.rules._results import ResultRule
from reviewbot.reviewing.spelling import label

_CATCHERS = frozenset({"KeyError", "LookupError", "Exception", "BaseException", "*"})


class MissingKey(ResultRule, frozen=True):
    """Indexes a result by a key that none of the dictionaries which the function now returns has.

    It catches the error, or also does something else with the result. The function has a decorator.
    """

    name = "missing-key"

    key: str

    @classmethod
    def sites(cls, comparison: Comparison, edit: Edit) -> Iterable[Place]:
        syntax = edit.definition.source.language.body_syntax
        is_new_body = syntax and syntax.absent_key_fails and not edit.alters_use
        has_lost = is_new_body and edit.before and lost_keys(comparison, edit.before, edit.definition)
        return [usage.place for usage in comparison.new.users(edit.definition)] if has_lost else ()

    @classmethod
    def check_target(cls, code: Semantics, usage: Usage, target: Def) -> Self | None:
        syntax = usage.source.language.body_syntax
        if not syntax or not syntax.absent_key_fails or target.kind not in FUNCTIONS or target.has(Flag.GENERATOR):
            return None
        if not target.data.returns or target.data.decorators or not _CATCHERS.isdisjoint(usage.site.catches):
            return None
        if not may_be_dereferenced(usage.source, usage.site):
            return None
        if not handling(usage.source, usage.site).dereferenced or not (keys := returned_keys(code, target)):
            return None
        uses = result_uses(code, usage)
        read = [use.key(syntax) if use.parent.shape is Shape.INDEX else None for use in uses]
        if not (lacking := [key for key in read if key and key not in keys]) or not all(read):
            return None
        is_overridden = target.holder and code.overriders(target)
        return cls(target, lacking[0], doubt=doubt("an override may return it") if is_overridden else None)

    def refine(self, change: SiteChange) -> Self | None:
        """Withdraw the fault unless the key is known to have been there."""
        before = change.comparison.pairing.in_base(self.target)
        return self if before and self.key in (returned_keys(change.comparison.old, before) or ()) else None

    def explain(self) -> str:
        return f"reads the key `{self.key}`, which {label(self.target)} no longer returns"
