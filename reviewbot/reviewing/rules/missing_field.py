from collections.abc import Iterator
from typing import ClassVar, Self

from reviewbot.facts import NONE, Flag, Kind, Role
from reviewbot.languages.writing import Writer
from reviewbot.resolve.semantics import Def, Instance, Invalid, Problem, Semantics, Usage
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.diff.sites import Place
from reviewbot.reviewing.rule import Repair, SiteChange
from reviewbot.reviewing.rules._arguments import explain_missing
from reviewbot.reviewing.rules._types import Misfit, PatternMisfit, TypeRule, matched_fields
from reviewbot.reviewing.search import suspects
from reviewbot.reviewing.spelling import quoted


class MissingField(TypeRule, frozen=True):
    """Writes an object literal, struct literal, pattern or JSX element without a required field or key.

    A spread may supply it.
    """

    name = "missing-field"
    roles: ClassVar[frozenset[Role]] = TypeRule.roles | {Role.INHERIT}

    @classmethod
    def sites(cls, comparison: Comparison, edit: Edit) -> Iterator[Place]:
        """Ask for the patterns of a record or variant, and for where values of a structural type are made."""
        for own in suspects.reshaped_types(comparison, edit):
            if suspects.shapes_construction(edit):
                users = comparison.new.users(own) if own.name else ()
                yield from (usage.place for usage in users if usage.site.results != NONE)
            elif own.kind is Kind.VARIANT:
                yield from (usage.place for usage in comparison.new.users(own))
            traits = own.source.traits
            is_structural = traits.types.structural_types and own.kind in (Kind.INTERFACE, Kind.ALIAS)
            if is_structural and traits.checks.checks_types and (edit.before or not edit.definition.has(Flag.OPTIONAL)):
                outer = suspects.types_with_field_of(comparison, own.symbol) if edit.after else []
                for written in (own.symbol, *outer):
                    yield from suspects.downstream(comparison, written)

    @classmethod
    def check_target(cls, code: Semantics, usage: Usage, target: Def) -> Self | None:
        if usage.site.role is Role.INHERIT:
            return cls._check_implemented_keys(code, usage, target)
        fields = matched_fields(usage, target)
        if fields and usage.site.results < sum(not field.has(Flag.OPTIONAL) for field in fields):
            return cls(PatternMisfit(usage.site.results, target, len(fields)))
        return None

    @classmethod
    def _check_implemented_keys(cls, code: Semantics, usage: Usage, base: Def) -> Self | None:
        """Find a class that implements a mapped type and lacks one of its keys."""
        own = usage.source.definitions[usage.site.owner]
        if base.kind is not Kind.ALIAS or own.kind is not Kind.CLASS or base.data.type_parameters:
            return None
        keyed = code.instance(usage.source, usage.site.expression)
        lacking = code.lacking_keys(keyed, own) if type(keyed) is Instance and keyed.type.source.in_prelude else ()
        return cls(Misfit(Problem.MISSING_FIELD, lacking, own.name, base.name)) if lacking else None

    def blame(self, comparison: Comparison, edit: Edit) -> Edit:
        """Blame the field that is lacking, rather than the edit that happened to lead to the site."""
        if isinstance(misfit := self.misfit, Misfit):
            for other in (edit, *comparison.edits.all):
                field = other.after
                if field and field.name in misfit.names and field.holder and field.holder.name == misfit.wanted:
                    return other
        return super().blame(comparison, edit)

    def explain(self) -> str:
        if isinstance(self.misfit, Invalid):
            return explain_missing(self.misfit)
        if isinstance(self.misfit, Misfit):
            subject = f"its `{self.misfit.within}`" if self.misfit.within else "it"
            return self.misfit.explain(f"{subject} lacks {quoted(self.misfit.names)}")
        return self.misfit.explain()

    def fix(self, change: SiteChange, writer: Writer) -> Repair | None:
        """Supply a renamed field, by renaming the key that still has its old name."""
        from reviewbot.reviewing.repairs.fields import rename_keys

        return rename_keys(change, writer)
