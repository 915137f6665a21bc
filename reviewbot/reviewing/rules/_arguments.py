"""The base of the rules about a call's arguments. The resolver binds them, and each rule takes one kind of refusal."""

from collections.abc import Iterable
from typing import ClassVar, Self

from reviewbot.facts import NONE, Argument, Passing, Role
from reviewbot.languages.writing import Writer
from reviewbot.resolve.semantics import Def, External, Invalid, Semantics, Usage, bind
from reviewbot.reviewing.repairs.calls import Rebinding
from reviewbot.reviewing.rule import BreakRule, Repair, SiteChange, Stage
from reviewbot.reviewing.spelling import counted, label, quoted, spell
from reviewbot.text import Replacement


class ArgumentRule(BreakRule, frozen=True):
    """A call that its target refuses with the `Problem` of the rule's name."""

    roles: ClassVar[frozenset[Role]] = frozenset({Role.CALL})
    about_arguments = True

    refusal: Invalid

    @classmethod
    def check(cls, code: Semantics, usage: Usage) -> Self | None:
        found = code.refusal(usage) if usage.call else None
        if not found or found[0].problem != cls.name:
            return None
        built = found[0].signature.definition  # A collection's literal under an alias is written as a record's is.
        is_collection = built.source.in_prelude and built.name in built.source.traits.types.unconverted
        return None if is_collection and usage.call and usage.call.fields else cls(found[0], doubt=found[1])

    @classmethod
    def check_change(cls, change: SiteChange) -> Self | None:
        refusal = _refusal_of_passed_results(change)
        return cls(refusal) if refusal and refusal.problem == cls.name else None

    def fix(self, change: SiteChange, writer: Writer) -> Repair | None:
        """Gather every rule's edits, since a call is refused for only the first of its faults."""
        call = Rebinding.of(change, self.refusal.signature, writer)
        return Repair([edit for rule in ArgumentRule.__subclasses__() for edit in rule.mend(call)]) if call else None

    @classmethod
    def mend(cls, call: Rebinding) -> Iterable[Replacement]:
        """Return the edits that rid a call of this kind of fault."""
        return ()

    def holds_in_new_code(self, code: Semantics, usage: Usage) -> bool:
        """A mixin may pass arguments on to a base that only its users name."""
        return bool(usage.resolution.targets) or not self.refusal.signature.definition.source.in_prelude

    @property
    def names_at_fault(self) -> tuple[str, ...]:
        return self.refusal.names

    @property
    def stage(self) -> Stage:
        return Stage.ARGUMENTS

    @property
    def supports_guess(self) -> bool:
        return True


def explain_missing(refusal: Invalid) -> str:
    if not all(refusal.names) or refusal.names[0].isdecimal():
        return f"passes {counted(len(refusal.names), 'argument')} too few for {label(refusal.signature.definition)}"
    within = f" in `{refusal.within}`" if refusal.within else ""
    return f"passes no {quoted(refusal.names, 'or')}{within}, which {are(refusal.names)} now required"


def explain_unknown(refusal: Invalid) -> str:
    return f"passes {quoted(refusal.names)}, which {are(refusal.names)} no longer accepted"


def positional_names(function: Def) -> list[str]:
    """Return the parameters that an argument can fill by its position."""
    by_position = (Passing.POSITIONAL, Passing.EITHER)
    return [parameter.name for parameter in function.data.parameters if parameter.passing in by_position]


def are(names: tuple[str, ...]) -> str:
    return "are" if len(names) > 1 else "is"


def them(names: tuple[str, ...]) -> str:
    return "them" if len(names) > 1 else "it"


def _refusal_of_passed_results(change: SiteChange) -> Invalid | None:
    """Bind `f(g())` where `g` cannot be read: it gives as many results as `f` used to take."""
    now, then, code = change.now, change.then, change.comparison.new
    if not now.source.traits.calls.spreads_results or not now.call or now.has_spread or len(now.call.arguments) != 1:
        return None
    if spell(now.source, now.site.expression) != spell(then.source, then.site.expression) or now.resolution.doubt:
        return None
    old, new = change.old.binding(then), code.binding(now)
    if (
        not old
        or not new
        or not new.spread
        or type(code.value(now.source, now.call.arguments[0].value)) is not External
    ):
        return None
    if any(slot.parameter.passing is Passing.REST for slot in old.signature.slots):
        return None
    fit = bind(new.signature, [Argument(NONE)] * len(old.signature.slots))
    return fit if type(fit) is Invalid else None
