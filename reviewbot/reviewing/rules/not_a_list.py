from collections.abc import Iterable
from typing import Self

from reviewbot.facts import Flag
from reviewbot.languages.bodies import Shape
from reviewbot.resolve.semantics import Def, Semantics, Status, Usage, doubt
from reviewbot.reviewing.bodies.parts import chain
from reviewbot.reviewing.bodies.results import ResultUse, result_uses
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.diff.sites import Place
from reviewbot.reviewing.rule import SiteChange
from reviewbot.reviewing.rules._results import ResultRule
from reviewbot.reviewing.spelling import label


class NotAList(ResultRule, frozen=True):
    """Takes the length of, indexes or reverses what is now a Python generator.

    It catches the error.
    """

    name = "not-a-list"

    action: str

    @classmethod
    def sites(cls, comparison: Comparison, edit: Edit) -> Iterable[Place]:
        is_lazy = edit.before and edit.after and edit.after.has(Flag.GENERATOR) and not edit.before.has(Flag.GENERATOR)
        return [usage.place for usage in comparison.new.users(edit.definition)] if is_lazy else ()

    @classmethod
    def check_target(cls, code: Semantics, usage: Usage, target: Def) -> Self | None:
        syntax = usage.source.language.body_syntax
        if not syntax or not syntax.sizing_functions or not target.has(Flag.GENERATOR) or target.data.decorators:
            return None
        if not {"TypeError", "Exception", "BaseException", "*"}.isdisjoint(usage.site.catches):
            return None
        actions = [_needs_list(code, usage, use) for use in result_uses(code, usage)]
        if not any(actions):
            return None
        why = doubt("an override may return a list") if target.holder and code.overriders(target) else None
        return cls(target, next(filter(None, actions)), doubt=why)

    def refine(self, change: SiteChange) -> Self | None:
        before = change.comparison.pairing.in_base(self.target)
        return self if before and not before.has(Flag.GENERATOR) else None

    def explain(self) -> str:
        return f"{self.action} the result of {label(self.target)}, which is now a generator"


def _needs_list(code: Semantics, usage: Usage, use: ResultUse) -> str:
    """Say what a use does that no generator allows, or return ""."""
    parent, syntax = use.parent, usage.source.language.body_syntax
    if parent.shape is Shape.INDEX and parent.parts[0] is use.value:
        return "indexes"
    name = ".".join(chain(parent)) if parent.shape is Shape.CALL and parent.parts[0] is not use.value else ""
    if not syntax or name not in syntax.sizing_functions:
        return ""
    callees = (code.usage(usage.source, site).resolution for site in usage.caller.sites_spelling(name))
    return f"calls `{name}` on" if all(callee.status is Status.EXTERNAL for callee in callees) else ""
