"""Whether a site is valid: its arguments fit its target, and the target is visible from there."""

from __future__ import annotations

from typing import TYPE_CHECKING

from reviewbot.facts import NONE, Call, Defined, Flag, Kind, Member, Name, Role, Site, Super, Visibility
from reviewbot.resolve.arguments import Fit, Invalid, Problem, Undecided, Valid
from reviewbot.resolve.doubt import TYPE_CHECK_ONLY, UNSEEN_MEANING, Doubt, doubt
from reviewbot.resolve.overloads import accepted
from reviewbot.resolve.resolution import Resolution, Status
from reviewbot.resolve.signatures import Callee, Signature
from reviewbot.resolve.source import CALLABLES, MEMBER_HOLDERS, TYPES, Def, Source
from reviewbot.resolve.values import UNKNOWN, Function, Instance, Type, Value, is_known, options

if TYPE_CHECKING:
    from reviewbot.resolve.resolver import Resolver

_BEST_FIRST: dict[type, int] = {Valid: 0, Undecided: 1, Invalid: 2}
_UNREAD = Undecided(doubt("its signature cannot be read"))


class Fitting:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def fit(self, source: Source, site: Site, resolution: Resolution) -> Fit:
        """Return whether a call fits. A guess is `Undecided`, and `Invalid` means that every candidate refuses."""
        call = source.expressions[site.expression]
        if site.role is not Role.CALL or type(call) is not Call or call.callee == NONE:
            return _UNREAD
        may_be_stub = (
            source.traits.types.structural_types and source.traits.checks.checks_types and not resolution.targets
        )
        if may_be_stub and (refusal := self._resolver.unions.refused_content(source, call)):
            return refusal
        is_named = type(source.expressions[call.callee]) is Name
        is_typed_local = is_named and source.traits.checks.checks_types and resolution.status is Status.UNKNOWN
        needs_no_target = is_typed_local or type(source.expressions[call.callee]) is Defined
        if not resolution.targets and not needs_no_target and not self._calls_root_constructor(source, call):
            return _UNREAD
        value = self._resolver.evaluator.value(source, call.callee)
        callees = self._resolver.calls.callees(source, call, value)
        if not callees and resolution.status is Status.GUESSED:
            return _with_doubt(self._guess_fit(source, call, resolution), doubt("the receiver's type is not known"))
        if not callees:
            return _combined_fit([self.fit_to(source, call, target) for target in resolution.targets])
        fit = _combined_fit([self._callee_fit(source, call, callee) for callee in callees])
        return _with_doubt(fit, resolution.doubt or _doubt_about(value, resolution))

    def _guess_fit(self, source: Source, call: Call, resolution: Resolution) -> Fit:
        """Fit a call to its candidates, which may be hundreds, until one takes it. The rest could prove nothing."""
        fits = []
        for target in resolution.targets:
            fits.append(self.fit_to(source, call, target))
            if type(fits[-1]) is Valid:
                break
        return _combined_fit(fits)

    def _calls_root_constructor(self, source: Source, call: Call) -> bool:
        """Return whether a call of the bases' constructor by its name certainly reaches that of the root type."""
        callee, members = source.expressions[call.callee], source.traits.members
        if type(callee) is not Member or callee.name not in members.constructors[:1] or callee.owner == NONE:
            return False
        if type(above := source.expressions[callee.owner]) is not Super:
            return False
        *bases, last = self._resolver.hierarchy.lineage(Instance(source.definitions[above.definition]))
        return last.definition is self._resolver.hierarchy.root(source) and all(
            base
            and not (base.source.in_prelude or base.data.decorators or base.data.metaclasses)
            and not base.has(Flag.RECORD | Flag.OPEN | Flag.DAMAGED)
            and (not at or callee.name not in base.members)
            for at, (base, *_) in enumerate(bases)
        )

    def fit_to(self, source: Source, call: Call, target: Def) -> Fit:
        """Return whether a call would fit if this were its target, reached through an instance if it is a method."""
        value: Value
        if target.kind in CALLABLES:
            overloads = [sibling for sibling in target.siblings if sibling.kind in CALLABLES]
            value = Function(tuple(overloads), through=UNKNOWN if target.holder else None)
        elif target.kind in TYPES:
            value = Type(Instance(target))
        else:
            return _UNREAD
        callees = self._resolver.signatures.callees(value, source, fields=call.fields)
        return _combined_fit([self._callee_fit(source, call, callee) for callee in callees])

    def _callee_fit(self, source: Source, call: Call, callee: Callee) -> Fit:
        overloads = self._resolver.overloads
        chosen = overloads.choose(source, call, callee)
        fits = [overloads.fit(source, call, signature) for signature in chosen]
        if not any(type(fit) is not Invalid for fit in fits):
            fits = [overloads.fit(source, call, signature) for signature in callee.signatures]
        if not fits:
            return _UNREAD
        refusals = [fit for fit in fits if type(fit) is Invalid]
        fit = _refusal(refusals) if len(refusals) == len(fits) else min(fits, key=lambda fit: _BEST_FIRST[type(fit)])
        if type(fit) is Invalid and not callee.complete:
            return Undecided(doubt("a base that cannot be read may accept it"), fit)
        if (
            type(fit) is Invalid
            and fit.problem is not Problem.MISSING_FIELD
            and self._has_unread_props(source, call, callee)
        ):
            return Undecided(doubt("a base that cannot be read declares its props"), fit)
        if type(fit) is Invalid and self._may_run(source, call, fit.signature):
            return Undecided(TYPE_CHECK_ONLY, fit)
        return _with_doubt(fit, self._decorator_doubt(callee))

    def _has_unread_props(self, source: Source, call: Call, callee: Callee) -> bool:
        """Return whether an element's class has a base from outside, which may take more props than its constructor."""
        made = callee.constructs if call.fields and source.traits.calls.elements_call_constructors else None
        return type(made) is Instance and not self._resolver.hierarchy.is_closed(made)

    def _may_run(self, source: Source, call: Call, refusing: Signature) -> bool:
        """Return whether a refused call may still run, because only a stub or an overload's signature refuses it."""
        described = refusing.definition
        if source.traits.checks.checks_types or not described.has(Flag.OVERLOAD):
            return described.has(Flag.TYPE_CHECK_ONLY)
        through = UNKNOWN if len(refusing.slots) < len(described.data.parameters) else None
        code = self._resolver.signatures.function_callee(Function(tuple(described.implementations), (), through))
        return described.has(Flag.TYPE_CHECK_ONLY) or any(
            accepted(self._resolver.overloads.bind(source, call, signature)) for signature in code.signatures
        )

    def _decorator_doubt(self, callee: Callee) -> Doubt | None:
        decorated = [signature.definition for signature in callee.signatures]
        if type(callee.constructs) is Instance:
            decorated.append(callee.constructs.type)
        name = next(filter(None, map(self._resolver.decorators.unreadable, decorated)), None)
        return doubt("the decorator `{}` may change what it takes", name) if name else None

    # ---- Visibility

    def hidden(self, source: Source, site: Site, resolution: Resolution) -> tuple[Def, Visibility] | None:
        """Return the definition that the site may not use from where it stands, and the visibility that forbids it."""
        if resolution.status is not Status.FOUND or site.sees_private:
            return None
        owner = source.definitions[site.owner]
        if resolution.gate and not self.reaches(source, *resolution.gate):
            return resolution.targets[0], resolution.gate[1]
        for group in (resolution.targets, resolution.through):
            if group and not any(self._is_visible(owner, definition) for definition in group):
                return group[0], group[0].data.visibility
        return None

    def reaches(self, source: Source, path: str, visibility: Visibility) -> bool:
        if visibility is Visibility.PROJECT:
            return source.modules.project(source.path) == source.modules.project(path)
        return visibility is Visibility.PUBLIC or source.modules.shares_package(source.path, path)

    def _is_visible(self, user: Def, definition: Def) -> bool:
        visibility = definition.data.visibility
        if user.source is definition.source and (visibility is not Visibility.PRIVATE or not definition.holder):
            return True
        if visibility is Visibility.PRIVATE:
            outermost = [outer for outer in definition.outward() if outer.kind in MEMBER_HOLDERS][-1:]
            return bool(outermost) and outermost[0] in user.outward()
        if visibility is Visibility.PROTECTED and self._inherits(user, definition):
            return True
        return self.reaches(user.source, definition.path, visibility)

    def _inherits(self, user: Def, member: Def) -> bool:
        hierarchy = self._resolver.hierarchy
        inside = [outer for outer in user.outward() if outer.kind in TYPES]
        return any(
            ancestor.definition in (None, member.holder)
            for outer in inside
            for ancestor in hierarchy.lineage(Instance(outer))
        )


def _refusal(refusals: list[Invalid]) -> Invalid:
    first = refusals[0]
    if all((other.problem, other.names) == (first.problem, first.names) for other in refusals):
        return first
    return Invalid(first.signature, Problem.NO_OVERLOAD)


def _combined_fit(fits: list[Fit]) -> Fit:
    """Combine the fits of a call's possible callees. It is invalid only if it is so for each."""
    if len(fits) < 2:
        return fits[0] if fits else _UNREAD
    answers = [fit.otherwise if type(fit) is Undecided else fit for fit in fits]
    if all(type(answer) is Invalid for answer in answers):
        return next((fit for fit in fits if type(fit) is Undecided), fits[0])
    if all(type(fit) is Valid for fit in fits):
        return fits[0]
    valid = next((answer for answer in answers if type(answer) is Valid), None)
    return Undecided(doubt("only some of what it may call would accept it"), valid)


def _with_doubt(fit: Fit, why: Doubt | None) -> Fit:
    return Undecided(why, fit) if why and isinstance(fit, (Valid, Invalid)) else fit


def _is_unbound_method(function: Function) -> bool:
    return type(function.through) is Type and not function.definitions[0].has(Flag.STATIC | Flag.CLASS_BOUND)


def _doubt_about(value: Value, resolution: Resolution) -> Doubt | None:
    if not all(map(is_known, options(value))):
        return UNSEEN_MEANING
    is_plain_function = any(
        type(option) is Function and (option.through is None or _is_unbound_method(option)) for option in options(value)
    )
    if is_plain_function and any(
        held.kind is Kind.FIELD and not held.source.traits.checks.checks_types
        for held in (*resolution.through, *resolution.targets)
    ):
        return doubt("a function held in a field may be given the instance")
    return None
