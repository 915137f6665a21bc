from typing import Self

from reviewbot.languages.language import PROPS
from reviewbot.languages.writing import Writer
from reviewbot.resolve.semantics import Def, Invalid, Semantics, Usage
from reviewbot.reviewing.rule import Repair, SiteChange
from reviewbot.reviewing.rules._arguments import explain_unknown
from reviewbot.reviewing.rules._types import Misfit, PatternMisfit, TypeRule, matched_fields
from reviewbot.reviewing.spelling import quoted


class UnknownField(TypeRule, frozen=True):
    """Sets or matches a field that is gone."""

    name = "unknown-field"

    @classmethod
    def check_target(cls, code: Semantics, usage: Usage, target: Def) -> Self | None:
        """Count a positional pattern's fields. A pattern that names a lost field has its fault at that name."""
        fields = matched_fields(usage, target)
        if fields is not None and usage.site.results > len(fields) and all(field.name.isdecimal() for field in fields):
            return cls(PatternMisfit(usage.site.results, target, len(fields)))
        return None

    def holds_in_new_code(self, code: Semantics, usage: Usage) -> bool:
        """A component in a file of its own also takes listeners and attributes that its props do not list."""
        taker = self.misfit.signature.definition if isinstance(self.misfit, Invalid) else None
        is_component = taker and not taker.name and PROPS in taker.source.symbols
        return not is_component and super().holds_in_new_code(code, usage)

    def explain(self) -> str:
        if isinstance(self.misfit, Invalid):
            return explain_unknown(self.misfit)
        if isinstance(self.misfit, Misfit):
            return self.misfit.explain(f"that has no {quoted(self.misfit.names, 'or')}")
        return self.misfit.explain()

    def fix_new(self, code: Semantics, usage: Usage, writer: Writer) -> Repair | None:
        from reviewbot.reviewing.repairs.near_names import near_keywords

        return near_keywords(usage, self.misfit) if isinstance(self.misfit, Invalid) else None

    def fix(self, change: SiteChange, writer: Writer) -> Repair | None:
        """Give each key the new name of its field."""
        from reviewbot.reviewing.repairs.fields import rename_keys

        return rename_keys(change, writer)
