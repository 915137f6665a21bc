from typing import Self

from reviewbot.facts import Kind, Member, Role, Space, Use
from reviewbot.resolve.semantics import Def, Semantics, Usage, doubt, handling
from reviewbot.reviewing.rule import BreakRule, SiteChange
from reviewbot.reviewing.spelling import label


class NowAMethod(BreakRule, frozen=True):
    """Computes with a property that is now a method.

    It only hands the value on, which is `likely_breaks`.
    """

    name = "now-a-method"
    roles = frozenset({Role.REFERENCE})

    target: Def

    @classmethod
    def check_target(cls, code: Semantics, usage: Usage, target: Def) -> Self | None:
        """Find a read of a method. It may be handed on uncalled, so only what is done with it at once is proof."""
        source, site, _ = usage
        is_quoted = type(usage.subject) is Member and usage.subject.space & Space.QUOTED
        if target.kind is not Kind.METHOD or source.traits.members.reading_calls or is_quoted:
            return None
        handled = handling(source, site)
        of_functions = source.traits.members.class_members
        suits_functions = any(name.startswith("__") or name in of_functions for name in handled.members)
        is_harmless = source.traits.members.absent_members_are_null and not handled.called
        is_proof = site.use is Use.DEREFERENCED and not suits_functions and not is_harmless
        return cls(target, doubt=None if is_proof else doubt("the method itself may be meant"))

    def refine(self, change: SiteChange) -> Self | None:
        """Withdraw the fault if the site read a function before too, as from a field that held one."""
        source, site, resolution = change.then
        if change.comparison.new.unreadable_decorator(self.target, of_result=True):
            return None  # Whoever makes a field a decorated method has made some kind of property.
        was_value = resolution.targets and all(target.kind is not Kind.METHOD for target in resolution.targets)
        return (
            self if was_value and not change.old.as_function(change.old.value(source, source.subject(site))) else None
        )

    def holds_in_new_code(self, code: Semantics, usage: Usage) -> bool:
        """A function may be given members of its own, also by a decorator, and a test may put a mock in its place."""
        source, site, _ = usage
        members = handling(source, site).members
        is_assigned = any(True for name in members for _ in code.usages_named(name, source, [Role.WRITE]))
        is_decorated = self.target.data.start_line < self.target.data.line
        return not is_assigned and not is_decorated and not source.in_test

    def explain(self) -> str:
        return f"reads {label(self.target)} without calling it, and it is now a method"
