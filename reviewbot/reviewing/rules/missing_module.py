from typing import Self

from reviewbot.facts import Role
from reviewbot.resolve.semantics import Semantics, Usage
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.rules._missing import MissingRule
from reviewbot.reviewing.spelling import verb


class MissingModule(MissingRule, frozen=True):
    """Imports a module that was moved or deleted."""

    name = "missing-module"

    @classmethod
    def check(cls, code: Semantics, usage: Usage) -> Self | None:
        missing = usage.resolution.missing
        return cls(usage.site.role, missing) if missing and missing.is_module else None

    def blame(self, comparison: Comparison, edit: Edit) -> Edit:
        return (edit.before and comparison.edits.file_move_or_deletion(edit.before)) or edit

    def explain(self) -> str:
        how = "imports" if self.role is Role.IMPORT else f"{verb(self.role)} a name from"
        return f"{how} `{self.gone.name}`, which no longer exists"
