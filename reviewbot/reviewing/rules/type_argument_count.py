from typing import ClassVar, Self

from reviewbot.facts import Flag, Kind, Role
from reviewbot.resolve.semantics import TYPES, Def, Semantics, Usage
from reviewbot.reviewing.rule import BreakRule, Stage
from reviewbot.reviewing.spelling import counted, label


class TypeArgumentCount(BreakRule, frozen=True):
    """Gives a type or function too few or too many type arguments.

    The rest have defaults, or are inferred.
    """

    name = "type-argument-count"
    roles: ClassVar[frozenset[Role]] = frozenset({Role.CALL, Role.REFERENCE, Role.INHERIT})

    generic: Def
    given: int
    taken: int

    @classmethod
    def check_target(cls, code: Semantics, usage: Usage, target: Def) -> Self | None:
        written = usage.site.type_arguments
        generic = target.holder if target.kind is Kind.CONSTRUCTOR else target
        if written is None or not generic or not generic.source.traits.checks.checks_types:
            return None
        is_lone_function = generic.kind in (Kind.FUNCTION, Kind.METHOD) and len(generic.siblings) == 1
        if not (is_lone_function and not generic.data.decorators) and generic.kind not in (*TYPES, Kind.ALIAS):
            return None
        if target.kind is Kind.CONSTRUCTOR and generic.name != usage.source.spelling(usage.source.subject(usage.site)):
            return None  # The constructor may be a base's.
        if generic.kind is Kind.INTERFACE and generic.parent and _is_global_namespace(generic.parent):
            return None  # It may only add to a library's, which has the parameters.
        parameters = code.type_parameters(generic)
        if generic.has(Flag.OPEN | Flag.DAMAGED) or len(parameters) != len(generic.data.type_parameters):
            return None
        required = sum(not parameter.has(Flag.OPTIONAL) for parameter in parameters)
        if required <= len(written) <= len(parameters):
            return None
        return cls(generic, len(written), required if len(written) < required else len(parameters))

    def explain(self) -> str:
        given = counted(self.given, "type argument")
        return f"gives {given} to {label(self.generic)}, which now takes {self.taken or 'none'}"

    @property
    def stage(self) -> Stage:
        return Stage.NAME


def _is_global_namespace(outer: Def) -> bool:
    return outer.kind is Kind.NAMESPACE and outer.source.traits.names.open_globals and not outer.source.facts.exports
