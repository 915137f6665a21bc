from collections.abc import Iterator
from typing import ClassVar, Self

from reviewbot.facts import Flag, Kind, Role
from reviewbot.resolve.semantics import Def, Instance, Semantics, Usage, Value
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.rule import BreakRule
from reviewbot.reviewing.spelling import label


class UnhandledException(BreakRule, frozen=True):
    """Neither catches nor declares a checked exception of Java, or overrides a method that no longer allows one.

    The call is in a lambda.
    """

    name = "unhandled-exception"
    roles: ClassVar[frozenset[Role]] = frozenset({Role.CALL})

    exception: str
    function: Def
    is_override: bool = False

    @classmethod
    def check_target(cls, code: Semantics, usage: Usage, target: Def) -> Self | None:
        owner = usage.source.definitions[usage.site.owner]
        is_static_field = (
            owner.kind is Kind.FIELD and bool(owner.holder and owner.holder.name) and owner.has(Flag.STATIC)
        )
        if not target.data.throws or not (is_static_field or (owner.name and owner.kind in _FUNCTIONS)):
            return None
        # A method that is inherited from two interfaces throws only what both of them allow.
        twins = [
            other
            for other in code.meaning(usage.source, usage.source.subject(usage.site)).definitions
            if other.kind is Kind.METHOD and other.holder is not target.holder and not other.source.in_prelude
            and len(other.data.parameters) == len(target.data.parameters)
        ]  # fmt: skip
        for names in _undeclared(code, target, owner):
            is_caught = not {"*", *names}.isdisjoint(usage.site.catches)
            if not is_caught and all(names not in _undeclared(code, target, twin) for twin in twins):
                return cls(names[0], target)
        return None

    @classmethod
    def check_declarations(cls, comparison: Comparison, edit: Edit) -> Iterator[tuple[Def, Self]]:
        before, after, code = edit.before, edit.after, comparison.new
        if not before or not after or not before.data.throws or after.kind is not Kind.METHOD:
            return
        for override in code.overriders(after):
            earlier = comparison.pairing.in_base(override)
            if not earlier or not _undeclared(comparison.old, earlier, before):
                for names in _undeclared(code, override, after)[:1]:
                    yield override, cls(names[0], after, is_override=True)

    def explain(self) -> str:
        if self.is_override:
            return f"throws `{self.exception}`, which {label(self.function)} no longer allows"
        return f"neither catches nor declares `{self.exception}`, which {label(self.function)} now throws"


_FUNCTIONS = (Kind.METHOD, Kind.CONSTRUCTOR)


def _undeclared(code: Semantics, thrower: Def, caller: Def) -> list[list[str]]:
    """Return each checked exception that one function declares and another does not, as `_checked_names` gives it."""
    declared = caller.data.raises[: len(caller.data.throws)]
    thrown = [_checked_names(code, code.instance(thrower.source, written)) for written in thrower.data.throws]
    return [names for names in thrown if names and set(names).isdisjoint(declared)]


def _checked_names(code: Semantics, exception: Value) -> list[str]:
    """Return the names of an exception and its bases if it is certainly checked, and otherwise none."""
    if type(exception) is not Instance:
        return []
    names = [ancestor.definition.name if ancestor.definition else "" for ancestor in code.lineage(exception)]
    unchecked = exception.type.source.traits.checks.unchecked_exceptions
    return names if all(names) and unchecked.isdisjoint(names) else []
