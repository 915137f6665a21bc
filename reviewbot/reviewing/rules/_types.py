"""The base of the rules about a value that does not fit a type, as an argument or where it is assigned or returned."""

from typing import ClassVar, NamedTuple, Self

from reviewbot.facts import NONE, Defined, Flag, Kind, Need, Role
from reviewbot.resolve.semantics import Def, Instance, Invalid, Problem, Semantics, Usage, describe, members_of
from reviewbot.reviewing.rule import Stage
from reviewbot.reviewing.rules._demands import TracedRule
from reviewbot.reviewing.spelling import counted, label, with_article


class Misfit(NamedTuple):
    """A value that the type of its place refuses."""

    problem: Problem
    names: tuple[str, ...]
    """The fields or methods at fault."""
    given: str
    wanted: str
    within: str = ""
    """The property whose own value has the fault."""

    def explain(self, lack: str) -> str:
        given = with_article(self.given) if self.given else "a value"
        return f"uses {given} as {with_article(self.wanted) if self.wanted else 'its declared type'}, but {lack}"


class PatternMisfit(NamedTuple):
    """A pattern that lists another number of fields than its type has."""

    listed: int
    record: Def
    fields: int

    def explain(self) -> str:
        return f"matches {counted(self.listed, 'field')} of {label(self.record)}, which now has {self.fields or 'none'}"


class TypeRule(TracedRule, frozen=True):
    """A value that a parameter or a declared type refuses with the `Problem` of the rule's name."""

    roles: ClassVar[frozenset[Role]] = frozenset({Role.CALL, Role.REFERENCE, Role.DEMAND})
    about_arguments = True

    misfit: Invalid | Misfit | PatternMisfit

    @classmethod
    def check(cls, code: Semantics, usage: Usage) -> Self | None:
        if (demand := usage.demand) and demand.need is Need.FIT:
            clash = code.clash(usage.source, demand)
            if clash and clash.problem == cls.name:
                return cls(Misfit(clash.problem, clash.names, clash.given, clash.wanted, clash.within))
        if not usage.call:
            return None
        if (misfit := _literal_misfit(code, usage)) and misfit.problem == cls.name:
            return cls(misfit)
        found = None if misfit else code.refusal(usage)
        return cls(found[0], doubt=found[1]) if found and found[0].problem == cls.name else None

    def holds_in_new_code(self, code: Semantics, usage: Usage) -> bool:
        return super().holds_in_new_code(code, usage) and not _spreads_unknown_value(code, usage)

    @property
    def names_at_fault(self) -> tuple[str, ...]:
        return () if isinstance(self.misfit, PatternMisfit) else self.misfit.names

    @property
    def stage(self) -> Stage:
        return Stage.ARGUMENTS if type(self.misfit) is Invalid else Stage.RESULT

    @property
    def supports_guess(self) -> bool:
        return True


def matched_fields(usage: Usage, target: Def) -> list[Def] | None:
    """Return the fields of a record, if the site is a pattern that must list them all."""
    if usage.site.role is not Role.REFERENCE or usage.site.results == NONE or not target.has(Flag.RECORD):
        return None
    return [member for member in members_of(target) if member.kind is Kind.FIELD]


def _spreads_unknown_value(code: Semantics, usage: Usage) -> bool:
    """Return whether an argument is a literal that spreads what may be `any`, which would make the whole of it so."""
    if not usage.call or not usage.source.traits.types.structural_types:
        return False
    passed = (code.value(usage.source, argument.value) for argument in usage.call.arguments)
    return any(
        not ancestor.definition
        for value in passed
        if type(value) is Instance and value.type.kind is Kind.OBJECT
        for ancestor in code.lineage(value)
    )


def _literal_misfit(code: Semantics, usage: Usage) -> Misfit | None:
    """Check an object literal with a declared type, which is lowered to the argument of an unnamed function."""
    source, call = usage.source, usage.call
    if not call or type(usage.subject) is not Defined or len(call.arguments) != 1:
        return None
    parameters = source.definitions[usage.subject.definition].data.parameters
    if not source.traits.types.structural_types or [parameter.name for parameter in parameters] != [""]:
        return None
    expected, actual = code.instance(source, parameters[0].type), code.value(source, call.arguments[0].value)
    match = code.mismatch(expected, actual, source, fresh=True)
    return Misfit(match.problem, match.names, describe(actual), describe(expected), match.within) if match else None
