from reviewbot.resolve.semantics import Def, Usage
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.rule import BehaviourRule, Note
from reviewbot.reviewing.spelling import label, verb


class NewlyDeprecated(BehaviourRule, frozen=True):
    """Uses what a dependency's new release marks as deprecated."""

    name = "newly-deprecated"

    definition: Def

    def explain(self, usage: Usage) -> str:
        return f"{verb(usage.site.role)} {label(self.definition)}, which is now deprecated"

    def note(self, comparison: Comparison, usage: Usage) -> Note:
        return Note(self.explain(usage), relies=True)
