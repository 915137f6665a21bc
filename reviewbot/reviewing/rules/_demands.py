"""The base of the rules whose fault comes from a type that the site need not name."""

from typing import ClassVar, Self

from msgspec.structs import replace

from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit, outermost_function
from reviewbot.reviewing.rule import BreakRule, SiteChange


class TracedRule(BreakRule, frozen=True, kw_only=True):
    """A fault that is blamed on the edit from which one of its types comes."""

    about_types: ClassVar[bool] = True

    cause: Edit | None = None

    def refine(self, change: SiteChange) -> Self | None:
        comparison, edit = change.comparison, change.edit
        source, site, resolution = change.now
        if any(comparison.edits.of(target) is edit for target in resolution.targets):
            return self
        origins = [*comparison.new.origins(source, site), outermost_function(change.now.caller)]
        holder = edit.definition.holder
        if edit.definition in origins or (holder and any(origin.name == holder.name for origin in origins)):
            return self
        edits = (found for origin in origins if (found := comparison.edits.of(origin)) and found.alters_use)
        return replace(self, cause=next(edits, None))

    def blame(self, comparison: Comparison, edit: Edit) -> Edit:
        return self.cause or edit
