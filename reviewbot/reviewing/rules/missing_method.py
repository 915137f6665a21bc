from collections.abc import Iterator

from reviewbot.facts import Kind
from reviewbot.resolve.semantics import CALLABLES, Invalid
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.diff.sites import Place
from reviewbot.reviewing.rules._arguments import are
from reviewbot.reviewing.rules._types import Misfit, TypeRule
from reviewbot.reviewing.search import suspects
from reviewbot.reviewing.spelling import quoted, with_article


class MissingMethod(TypeRule, frozen=True):
    """Uses a Go value as an interface of which it lacks a method."""

    name = "missing-method"

    @classmethod
    def sites(cls, comparison: Comparison, edit: Edit) -> Iterator[Place]:
        """Ask for where the values go of an interface that gained a method, or of a type that lost or changed one."""
        member = edit.definition
        if member.source.traits.types.implicit_interfaces and member.kind in CALLABLES:
            for own in suspects.reshaped_types(comparison, edit):
                if own.kind is Kind.INTERFACE or edit.before:
                    yield from suspects.downstream(comparison, own.symbol)

    def blame(self, comparison: Comparison, edit: Edit) -> Edit:
        """Blame the method of one of the two types, rather than a namesake that happened to lead to the site."""
        if isinstance(misfit := self.misfit, Misfit):
            for other in (edit, *comparison.edits.all):
                method = other.definition
                if (
                    method.name in misfit.names
                    and method.holder
                    and method.holder.name in (misfit.given, misfit.wanted)
                ):
                    return other
        return super().blame(comparison, edit)

    def explain(self) -> str:
        misfit = self.misfit
        if not isinstance(misfit, Invalid):
            assert isinstance(misfit, Misfit)
            return misfit.explain(f"it lacks the method {quoted(misfit.names)}")
        lack = f"lacks the {quoted(misfit.names)} that {are(misfit.names)} now asked for"
        return f"passes {with_article(misfit.detail)}, which {lack}"
