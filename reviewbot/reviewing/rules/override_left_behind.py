from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple, Self

from reviewbot.facts import NONE, Argument, Flag, Kind, Parameter, Passing
from reviewbot.languages.writing import Writer
from reviewbot.resolve.semantics import (
    CALLABLES,
    Def,
    Doubt,
    Instance,
    Invalid,
    Odds,
    Problem,
    Semantics,
    Signature,
    Status,
    bind,
    doubt,
    is_open,
    members_of,
)
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.doubts.sites import doubt_about_override
from reviewbot.reviewing.rule import BreakRule, Repair
from reviewbot.reviewing.rules._overrides import kept_overrides
from reviewbot.reviewing.spelling import counted, label, quoted

_NO_CALL = Doubt("no call that was found relies on the difference", odds=Odds.POSSIBLE)
_STILL_VALID = Doubt("", odds=Odds.POSSIBLE)
_BY_POSITION = (Passing.POSITIONAL, Passing.EITHER)


class _Kind(Enum):
    """How an override differs from its base, with the wording of that."""

    GONE = "{relation} {member}, which is gone"
    DETACHED = "no longer {relation} {member}, so calls of that do not reach it"
    ORPHAN = "is declared as an override, but no base has such a member"
    REQUIRES_MORE = "overrides {member}, but still requires {names}"
    TAKES_LESS = "overrides {member}, but does not take {names}"
    ASYNC = "overrides {member}, but is async, and that is not"
    NOT_ASYNC = "overrides {member}, but is not async, as that is"
    COUNT = "overrides {member}, but takes {own} where that takes {other}"
    PARAMETER_TYPE = "overrides {member}, but takes another type for {names}"
    RESULT_TYPE = "overrides {member}, but returns another type"


class _Difference(NamedTuple):
    kind: _Kind
    names: tuple[str, ...] = ()
    counts: tuple[int, int] = (0, 0)


class OverrideLeftBehind(BreakRule, frozen=True):
    """Declares an override that no longer fits its base, or whose base is gone.

    In Python, some calls suit both and none that was found fails. With no `@Override` or the like, one whose base is
    gone is `affected`.
    """

    name = "override-left-behind"

    member: Def
    difference: _Difference

    @classmethod
    def check_declarations(cls, comparison: Comparison, edit: Edit) -> Iterator[tuple[Def, Self]]:
        before, after = edit.before, edit.after
        if not before:
            return
        for old, override, overridden in kept_overrides(comparison, edit):
            if not overridden:
                kind = _Kind.GONE if edit.removes_old_name else _Kind.DETACHED
                why = _doubt_about_orphan(comparison.new, override)
                if why and override.source.traits.types.implicit_interfaces and comparison.new.users(override):
                    continue  # It never declared the interface, and is called for itself.
                if why and not after and _is_for_a_library(comparison.old, before):
                    continue
                # Once a whole base is gone, its subtypes' members are simply their own.
                if not why or not before.holder or comparison.pairing.in_head(before.holder):
                    yield override, cls(before, _Difference(kind), doubt=why)
            elif after and after in overridden and (fault := cls._new(comparison, (old, before), override, after)):
                yield override, fault
        if after and "signature" in edit.kinds and not after.source.traits.types.implicit_interfaces:
            # The override itself may have changed, under a base that stayed as it was.
            for member in comparison.new.overridden(after)[:1]:
                is_unchanged = not member.source.in_prelude and not comparison.edits.of(member)
                earlier = comparison.pairing.in_base(member) if is_unchanged else None
                fault = cls._new(comparison, (before, earlier), after, member, needs_call=True) if earlier else None
                if fault and not fault.doubt:
                    yield after, fault

    @classmethod
    def check_definition(cls, code: Semantics, definition: Def) -> Self | None:
        """Check a new override where a compiler would. Elsewhere it may differ from its base on purpose."""
        traits, holder = definition.source.traits, definition.holder
        if definition.kind is not Kind.METHOD or not holder or not holder.data.bases or _has_variants(definition):
            return None
        if not traits.checks.checks_types or traits.types.implicit_interfaces:
            return None
        overridden = code.overridden(definition)
        if not overridden:
            root = code.root_type(definition.source)
            # A prelude may write several overloads as one.
            is_seen = not any(
                (is_open(base) and base.definition is not root)
                or (base.definition and base.definition.source.in_prelude and _is_variadic(base.definition, definition))
                for base in code.lineage(Instance(holder))
            )
            is_marked = definition.has(Flag.OVERRIDE) and is_seen
            orphan = _Difference(_Kind.ORPHAN)
            return cls(definition, orphan, doubt=_doubt_about_orphan(code, definition)) if is_marked else None
        member = overridden[0]
        if member.kind not in CALLABLES or member.source.in_prelude or _has_variants(member):
            return None
        difference, why = _difference(code, definition, member)
        is_decorated = code.unreadable_decorator(definition) or code.unreadable_decorator(member)
        return cls(member, difference, doubt=why) if difference and not is_decorated else None

    @classmethod
    def _new(
        cls, comparison: Comparison, old: tuple[Def, Def], override: Def, member: Def, *, needs_call: bool = False
    ) -> Self | None:
        """Return how an override differs from a member, unless the `old` pair did so too."""
        if any(function.kind not in CALLABLES or _has_variants(function) for function in (*old, override, member)):
            return None
        difference, why = _difference(comparison.new, override, member)
        if not difference or (
            override.has(Flag.INJECTED) and not _has_failing_call(comparison, old[0], override, member)
        ):
            return None
        earlier, earlier_doubt = _difference(comparison.old, *old)
        if earlier and (earlier == difference or not earlier_doubt):
            return None
        if (
            earlier
            and earlier.kind is difference.kind is _Kind.REQUIRES_MORE
            and {*difference.names} < {*earlier.names}
        ):
            return None
        if not override.source.traits.checks.checks_types and (why or needs_call):
            why = None if _has_failing_call(comparison, old[0], override, member) else why or _NO_CALL
        takes_keywords = any(parameter.passing is Passing.KEYWORD_REST for parameter in override.data.parameters)
        if why and takes_keywords and difference.kind is _Kind.TAKES_LESS:
            return None  # It takes them by name, and no call passes them otherwise.
        return cls(member, difference, doubt=why or doubt_about_override(comparison, override, member))

    def fix_declaration(self, comparison: Comparison, declaration: Def, writer: Writer) -> Repair | None:
        """Rename an override as its base was."""
        from reviewbot.reviewing.repairs.names import rename_override

        is_gone = self.difference.kind is _Kind.GONE
        return rename_override(comparison, declaration, self.member, writer) if is_gone else None

    def explain(self) -> str:
        kind, names, (own, other) = self.difference
        return kind.value.format(
            relation="implements" if self.member.has(Flag.ABSTRACT) else "overrides",
            member=label(self.member),
            names=quoted(names) or "the same arguments",
            own=counted(own, "parameter"),
            other=other or "none",
        )


def _doubt_about_orphan(code: Semantics, override: Def) -> Doubt | None:
    """Return why a member that overrides nothing may be valid. It is an error only if it is marked as an override."""
    holder = override.holder
    assert holder
    lineage = code.lineage(Instance(holder))
    if not override.has(Flag.OVERRIDE) or not override.source.traits.checks.checks_types:
        return _STILL_VALID
    if holder.kind is Kind.EXTENSION:
        # An extension implements only what it names. If that is now from outside, so is the member.
        return _STILL_VALID if any(not ancestor.definition for ancestor in lineage[1:2]) else None
    has_unread_base = any(not ancestor.definition or ancestor.definition.has(Flag.DAMAGED) for ancestor in lineage)
    return doubt("a base that cannot be read may declare it") if has_unread_base else None


def _is_for_a_library(code: Semantics, member: Def) -> bool:
    """Return whether only a library's base can have called a member, and so still calls its overrides."""
    if not member.holder or not any(base.external for base in code.lineage(Instance(member.holder))):
        return False
    users = (usage for usage in code.users(member) if usage.site not in usage.caller.super_sites)
    return not member.has(Flag.ABSTRACT) and all(usage.resolution.status is not Status.FOUND for usage in users)


def _is_variadic(base: Def, like: Def) -> bool:
    """Return whether a type has a namesake of a method that takes any number of arguments."""
    return any(own.passing is Passing.REST for member in members_of(base, like.name) for own in member.data.parameters)


def _has_variants(function: Def) -> bool:
    """Return whether it is one of several overloads, or of several definitions that a condition chooses among."""
    siblings = function.siblings
    return any(other.has(Flag.OVERLOAD) or (len(siblings) > 1 and other.has(Flag.CONDITIONAL)) for other in siblings)


def _difference(code: Semantics, override: Def, member: Def) -> tuple[_Difference | None, Doubt | None]:
    """Return how an override fails to stand in for a member, with a doubt if some calls suit both."""
    checks = override.source.traits.checks
    own, other = code.signature(override), code.signature(member)
    if not checks.checks_argument_count:
        return None, None
    if checks.checks_types:
        if override.holder and override.source.traits.types.structural_types:
            other = code.inherited_signature(member, override.holder)
        return _typed_difference(code, own, other), None
    fits = [bind(own, arguments) for arguments in _sample_calls(other)]
    if refusals := [fit for fit in fits if type(fit) is Invalid]:
        taken = {slot.parameter.name for slot in own.slots}
        named = [slot.parameter.name for slot in other.slots if slot.parameter.passing < Passing.REST]
        why = None if len(refusals) == len(fits) and len(named) == len(other.slots) else _NO_CALL
        if refusals[0].problem is Problem.MISSING_ARGUMENT:
            return _Difference(_Kind.REQUIRES_MORE, refusals[0].names), why
        return _Difference(
            _Kind.TAKES_LESS, tuple(name for name in named if name not in taken) or refusals[0].names
        ), why
    if override.is_async != member.is_async:
        kind = _Kind.ASYNC if override.is_async else _Kind.NOT_ASYNC
        return _Difference(kind), doubt("what it returns may still suit the callers")
    return None, None


def _typed_difference(code: Semantics, own: Signature, other: Signature) -> _Difference | None:
    override, member, source = own.definition, other.definition, own.definition.source
    required = sum(slot.parameter.default is None and slot.parameter.passing is not Passing.REST for slot in own.slots)
    takes_rest = any(slot.parameter.passing is Passing.REST for slot in other.slots)
    if (
        (required > len(other.slots) and not takes_rest)
        if source.traits.checks.overrides_may_drop_parameters
        else len(own.slots) != len(other.slots)
    ):
        return _Difference(_Kind.COUNT, counts=(len(own.slots), len(other.slots)))
    for position, slot in enumerate(own.slots[: len(other.slots)]):
        first, second = code.parameter_type(own, position), code.parameter_type(other, position)
        is_alike = (slot.parameter.passing is Passing.REST) == (other.slots[position].parameter.passing is Passing.REST)
        if is_alike and code.mismatch(first, second, source) and code.mismatch(second, first, source):
            return _Difference(_Kind.PARAMETER_TYPE, (slot.parameter.name,))
    is_declared = NONE not in (override.data.type, member.data.type)
    if is_declared and code.mismatch(code.declared_result(member), code.declared_result(override), source):
        return _Difference(_Kind.RESULT_TYPE)
    return None


def _sample_calls(signature: Signature) -> list[list[Argument]]:
    """Return calls that a signature takes: with the fewest and the most arguments, by position and by name."""
    parameters = [slot.parameter for slot in signature.slots if slot.parameter.passing < Passing.REST]
    required = [parameter for parameter in parameters if parameter.default is None]

    def is_named(parameter: Parameter, names_optional: bool) -> bool:
        return parameter.passing not in _BY_POSITION or (names_optional and parameter.default is not None)

    return [
        [Argument(NONE, parameter.name if is_named(parameter, names_optional) else "") for parameter in chosen]
        for chosen, names_optional in ((required, False), (parameters, False), (parameters, True))
    ]


def _has_failing_call(comparison: Comparison, old_override: Def, override: Def, member: Def) -> bool:
    """Return whether a call of the member may reach the override, which took it before and no longer does."""
    code = comparison.new
    for usage in code.users(member):
        if not usage.call or usage.site.guarded or usage.resolution.status is not Status.FOUND:
            continue
        if not code.is_certainly_accepted(usage) or not code.may_dispatch_to(usage, override):
            continue
        then = comparison.sites.earlier(usage.source, usage.site)
        was_taken = not then or not then.call or comparison.old.takes(old_override, then.call.arguments)
        if was_taken and not code.takes(override, usage.call.arguments):
            return True
    return False
