from collections.abc import Iterator
from typing import Literal, Self

from msgspec.structs import replace

from reviewbot.facts import NONE, Call, Expected, Flag, Kind, Role, Super
from reviewbot.languages.traits import Hook
from reviewbot.languages.writing import Writer
from reviewbot.resolve.semantics import (
    TYPES,
    Def,
    Doubt,
    Instance,
    Odds,
    Semantics,
    Type,
    Usage,
    Valid,
    bind,
    doubt,
    members_of,
)
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit, is_local
from reviewbot.reviewing.diff.sites import Place
from reviewbot.reviewing.rule import BreakRule, Repair
from reviewbot.reviewing.search import suspects
from reviewbot.reviewing.spelling import counted, label, quoted

_FEW_FILES = 12
"""Reading this many for a member's namesakes is quicker than finding a much extended type's subtypes."""


class Unimplemented(BreakRule, frozen=True):
    """Declares a type that lacks an abstract member or, in Python, constructs one.

    The type is abstract too.
    """

    name = "unimplemented"
    roles = frozenset({Role.CALL})
    rests_on_hooks = Hook.ABSTRACTNESS | Hook.MEMBERS

    form: Literal["construction", "declaration", "lambda"]
    own: Def
    lacking: list[Def]
    """For a lambda, all the abstract methods of its interface."""

    @classmethod
    def sites(cls, comparison: Comparison, edit: Edit) -> Iterator[Place]:
        """Ask for the constructions of a type that may have become abstract."""
        if edit.definition.source.traits.checks.abstract_fails_on_construction:
            for own in suspects.reshaped_types(comparison, edit):
                if edit.definition.has(Flag.ABSTRACT) or (edit.before and comparison.new.unimplemented(own)[0]):
                    yield from (usage.place for usage in suspects.constructions(comparison, own))

    @classmethod
    def check_target(cls, code: Semantics, usage: Usage, target: Def) -> Self | None:
        source, site, _ = usage
        made = code.value(source, usage.call.callee) if usage.call else None
        if type(made) is not Type or type(made.of) is not Instance or type(usage.subject) is Super:
            return None
        own = made.of.type
        if own not in code.meaning(source, source.subject(site), narrowed=False).definitions:
            return None  # What only holds the type may be given a subtype.
        if source.traits.checks.abstract_fails_on_construction:
            lacking, why = code.unimplemented(own)
            if lacking and _is_made_unchecked(code, usage, own):
                return None
            unchecked = source.traits.checks.bases_that_skip_abstract_check
            if lacking and any(base.source.in_prelude and base.name in unchecked for base in code.supertypes(own)):
                why = Doubt("a built-in base constructs it all the same", odds=Odds.POSSIBLE)
            return cls("construction", own, lacking, doubt=why) if lacking else None
        if own.kind is not Kind.CLASS or not own.has(Flag.ABSTRACT):
            return None
        has_body = any(
            not other.name and other.data.bases and other.data.start_line <= site.line <= other.data.end_line
            for other in source.definitions
        )
        return None if has_body else cls("construction", own, [])

    @classmethod
    def check_declarations(cls, comparison: Comparison, edit: Edit) -> Iterator[tuple[Def, Self]]:
        for holder in _types_that_must_implement(comparison, edit):
            lacking, why = _newly_lacking(comparison, edit, holder)
            if lacking and not holder.source.traits.checks.checks_types:
                # It fails only where it is constructed, and a class with subclasses may leave the rest to them.
                why = replace(why or Doubt(""), odds=Odds.REMOTE if comparison.new.subtypes(holder) else Odds.POSSIBLE)
            if lacking:
                yield holder, cls("declaration", holder, lacking, doubt=why)
        for function, interface, methods in _unfitting_lambdas(comparison, edit):
            why = doubt("another overload may take it") if _may_go_elsewhere(comparison.new, function) else None
            yield function, cls("lambda", interface, methods, doubt=why)

    def fix_declaration(self, comparison: Comparison, declaration: Def, writer: Writer) -> Repair | None:
        """Rename the member that implemented the lacking one, before that was renamed."""
        from reviewbot.reviewing.repairs.names import rename_override

        before = comparison.pairing.in_base(self.lacking[0]) if len(self.lacking) == 1 else None
        own = [member for member in members_of(declaration) if before and member.name == before.name]
        return rename_override(comparison, own[0], before, writer) if before and len(own) == 1 else None

    @classmethod
    def check_definition(cls, code: Semantics, definition: Def) -> Self | None:
        if not definition.source.traits.checks.checks_types or not _must_implement(definition):
            return None
        lacking, why = code.unimplemented(definition)
        return cls("declaration", definition, lacking, doubt=why) if lacking else None

    def holds_in_new_code(self, code: Semantics, usage: Usage) -> bool:
        return not usage.source.traits.checks.abstract_fails_on_construction or any(
            holder.has(Flag.CHECKS_ABSTRACT) for holder in (self.own, *code.supertypes(self.own))
        )

    @property
    def names_at_fault(self) -> tuple[str, ...]:
        return tuple(member.name for member in self.lacking)

    def explain(self) -> str:
        own, lacking = label(self.own), self.lacking
        if self.form == "declaration":
            return f"does not implement {quoted(member.qualified_name for member in lacking)}"
        if self.form == "lambda":
            takes = f"takes {counted(len(lacking[0].data.parameters), 'parameter')}"
            lack = f"has {len(lacking)} abstract methods" if lacking[1:] else takes
            return f"implements {own} with a lambda, but it now {lack}"
        lack = f"does not implement {quoted(member.name for member in lacking)}" if lacking else "is now abstract"
        return f"constructs {own}, which {lack}"


def _is_made_unchecked(code: Semantics, usage: Usage, own: Def) -> bool:
    """Return whether a test's file names what lists a class's abstract members, and so may empty that."""
    members = usage.source.traits.members
    lists = (name for name, effect in members.hooks.items() if effect is Hook.ABSTRACTNESS and name not in own.members)
    return usage.source.in_test and any(
        path == usage.source.path for name in lists for path, _ in code.texts_with(name)
    )


def _types_that_must_implement(comparison: Comparison, edit: Edit) -> Iterator[Def]:
    """Yield the types and extensions that an edit may leave without a member that they must have."""
    old_holder = edit.before.holder if edit.before else None
    if edit.definition.kind in TYPES and edit.before and edit.after:
        types = [edit.after]
    elif edit.definition.has(Flag.ABSTRACT) or _may_have_implemented(comparison, edit):
        types = suspects.holding_types(comparison, edit)
    else:
        return
    if old_holder and (holder := comparison.pairing.in_head(old_holder)):
        yield holder
    for own in types:
        yield own
        yield from () if is_local(own) else comparison.new.implementers(own)


def _may_have_implemented(comparison: Comparison, edit: Edit) -> bool:
    """Return whether an edited member may have stood for an abstract one, of its own type's bases or a subtype's."""
    before, code = edit.before, comparison.new
    if not before or not before.holder or not (before.holder.data.bases or edit.removes_old_name):
        return False
    names = {before.name, edit.definition.name}
    return any(code.files_holding(name) > _FEW_FILES for name in names) or any(
        namesake.has(Flag.ABSTRACT) for name in names for namesake in code.symbols_named(name, edit.definition.source)
    )


def _must_implement(holder: Def) -> bool:
    """Return whether a declaration has to supply its bases' abstract members."""
    checks = holder.source.traits.checks
    if holder.kind in (Kind.INTERFACE, Kind.OBJECT) or holder.has(Flag.ABSTRACT) or not holder.data.bases:
        return False
    if holder.kind is not Kind.EXTENSION and not checks.bases_oblige_type:
        return False
    return not (
        checks.abstract_fails_on_construction and any(member.has(Flag.ABSTRACT) for member in members_of(holder))
    )


def _newly_lacking(comparison: Comparison, edit: Edit, holder: Def) -> tuple[list[Def], Doubt | None]:
    """Return the abstract members that a concrete type lacks because of an edit, and any doubt about that."""
    if not _must_implement(holder):
        return [], None
    lacking, why = comparison.new.unimplemented(holder)
    earlier = comparison.pairing.in_base(holder)
    if not earlier:
        lacking = [member for member in lacking if comparison.edits.of(member)]
    elif not earlier.has(Flag.ABSTRACT):
        known = {member.name for member in comparison.old.unimplemented(earlier)[0]}
        lacking = [member for member in lacking if member.name not in known]
    if edit.definition.kind not in TYPES:
        names = {version.name for version in (edit.before, edit.after) if version}
        lacking = [member for member in lacking if member.name in names]
    return lacking, why


def _unfitting_lambdas(comparison: Comparison, edit: Edit) -> Iterator[tuple[Def, Def, list[Def]]]:
    """Yield each lambda whose interface gained a second abstract method or changed its arity, with it and those."""
    if not edit.after or not edit.after.source.traits.types.functional_interfaces or not edit.after.has(Flag.ABSTRACT):
        return
    for own in suspects.holding_types(comparison, edit):
        earlier = comparison.pairing.in_base(own)
        if own.kind is not Kind.INTERFACE or not earlier:
            continue
        methods = comparison.new.abstract_methods(own)
        old = [len(method.data.parameters) for method in comparison.old.abstract_methods(earlier)]
        if len(old) != 1 or not methods or old == [len(method.data.parameters) for method in methods]:
            continue
        for source in dict.fromkeys(source for source, _ in suspects.downstream(comparison, own)):
            for function in source.definitions:
                if function.data.context != NONE and len(function.data.parameters) == old[0]:
                    wanted = comparison.new.value(source, function.data.context)
                    if type(wanted) is Instance and wanted.type is own:
                        yield function, own, methods


def _may_go_elsewhere(code: Semantics, function: Def) -> bool:
    """Return whether the call that is passed a lambda has several overloads for its number of arguments."""
    source = function.source
    context = source.expressions[function.data.context]
    call = source.expressions[context.call] if type(context) is Expected else None
    if type(call) is not Call:
        return False
    callees = code.callees(source, call)
    fitting = sum(
        type(bind(signature, call.arguments)) is Valid for callee in callees for signature in callee.signatures
    )
    return fitting > 1 or not all(callee.complete for callee in callees)
