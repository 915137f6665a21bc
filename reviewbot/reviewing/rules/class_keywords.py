from collections.abc import Iterator
from typing import Self

from reviewbot.facts import NONE, Argument, Flag, Kind, Passing
from reviewbot.languages.traits import Hook
from reviewbot.resolve.semantics import CALLABLES, Def, Instance, Invalid, Problem, Semantics, Signature, Slot, bind
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.rule import BreakRule
from reviewbot.reviewing.search import suspects
from reviewbot.reviewing.spelling import label, quoted


class ClassKeywords(BreakRule, frozen=True):
    """Declares a class whose keywords do not fit its metaclass, or a base's `__init_subclass__`.

    A base or a decorator cannot be read, or the metaclass may change the keywords.
    """

    name = "class-keywords"

    refusal: Invalid

    @classmethod
    def check_declarations(cls, comparison: Comparison, edit: Edit) -> Iterator[tuple[Def, Self]]:
        for own in _affected_classes(comparison, edit):
            fault, earlier = cls.check_definition(comparison.new, own), comparison.pairing.in_base(own)
            if fault and not (earlier and cls.check_definition(comparison.old, earlier)):
                yield own, fault

    @classmethod
    def check_definition(cls, code: Semantics, definition: Def) -> Self | None:
        data = definition.data
        if not definition.source.traits.members.class_makers or not (data.bases or data.metaclasses):
            return None
        if definition.kind is not Kind.CLASS or definition.has(Flag.TYPE_CHECK_ONLY | Flag.DAMAGED):
            return None
        if any(site.guarded or site.catches for site in definition.sites if site.line == data.line):
            return None
        fits = (bind(signature, arguments) for signature, arguments in _implied_calls(code, definition))
        return next((cls(fit) for fit in fits if type(fit) is Invalid), None)

    @property
    def names_at_fault(self) -> tuple[str, ...]:
        return self.refusal.names

    def explain(self) -> str:
        names, hook = self.refusal.names, label(self.refusal.signature.definition)
        if self.refusal.problem is Problem.MISSING_ARGUMENT:
            return f"passes no {quoted(names, 'or')} in its class statement, which {hook} now requires"
        return f"passes {quoted(names) or 'more'} in its class statement, which {hook} no longer takes"


def _affected_classes(comparison: Comparison, edit: Edit) -> list[Def]:
    """Return the classes whose statement an edit changes, or may make run another hook."""
    code, members = comparison.new, edit.definition.source.traits.members
    names = {version.name for version in (edit.before, edit.after) if version}
    if not members.class_makers:
        return []
    if edit.after and suspects.alters_type_signature(edit):
        roots = [edit.after]
    elif any(Hook.SUBCLASSES in members.hooks.get(name, Hook(0)) for name in names):
        roots = suspects.holding_types(comparison, edit)
    elif not names.isdisjoint(members.class_makers):
        makers = [own for own in suspects.holding_types(comparison, edit) if _is_metaclass(code, own)]
        users = (user for own in makers for maker in (own, *code.subtypes(own)) for user in code.users(maker))
        roots = [user.caller for user in users if user.site.expression in user.caller.data.metaclasses]
    else:
        return []
    return list(dict.fromkeys(own for root in roots for own in (root, *code.subtypes(root))))


def _is_metaclass(code: Semantics, own: Def) -> bool:
    bases = (ancestor.definition or ancestor.external for ancestor in code.lineage(Instance(own)))
    return any(base and base.name in own.source.traits.members.plain_metaclasses for base in bases)


def _implied_calls(code: Semantics, own: Def) -> Iterator[tuple[Signature, list[Argument]]]:
    """Yield the calls that a class statement certainly makes, each with all of its arguments."""
    traits, keywords = own.source.traits.members, own.data.class_keywords
    if not (classes := _read_lineage(code, own)):
        return
    made_by = [code.instance(holder.source, maker) for holder in classes for maker in holder.data.metaclasses]
    makers = _read_lineage(code, made_by[0].type) if made_by and type(made_by[0]) is Instance else []
    if made_by and (not makers or any(type(other) is not Instance or other.type not in makers for other in made_by)):
        return
    hooks = {name: _first(code, makers, name) for name in traits.class_makers}
    for name, hook in hooks.items():
        yield from _call(code, hook, traits.class_makers[name], keywords)
    if not any(hook and Hook.RESULT in traits.hooks.get(hook.name, Hook(0)) for hook in hooks.values()):
        for name in (name for name, effect in traits.hooks.items() if Hook.SUBCLASSES in effect):
            if hook := _first(code, classes[1:], name):
                yield from _call(code, hook, 1, keywords)
            elif root := code.root_type(own.source):
                yield Signature(root, ()), keywords


def _read_lineage(code: Semantics, own: Def) -> list[Def]:
    """Return a class and its bases in the repository, or nothing if another base may have hooks of its own."""
    plain = own.source.traits.members.plain_metaclasses | own.source.traits.members.plain_bases
    found = []
    for ancestor in code.lineage(Instance(own)):
        if ancestor.definition and not ancestor.definition.source.in_prelude:
            found.append(ancestor.definition)
        elif not (base := ancestor.definition or ancestor.external) or base.name not in plain:
            return []
    return [] if any(holder.data.decorators for holder in found[1:]) else found


def _first(code: Semantics, classes: list[Def], name: str) -> Def | None:
    """Return the member that a look-up finds, or the class that binds its name to something else."""
    holder = next((holder for holder in classes if name in holder.members), None)
    return holder and code.members(holder).get(name, holder)


def _call(
    code: Semantics, hook: Def | None, positional: int, keywords: list[Argument]
) -> Iterator[tuple[Signature, list[Argument]]]:
    if hook and hook.kind in CALLABLES and len(hook.siblings) == 1 and not code.unreadable_decorator(hook):
        parameters = hook.data.parameters
        has_receiver = bool(parameters) and parameters[0].passing is Passing.RECEIVER
        slots = tuple(Slot(parameter, hook.source) for parameter in parameters[has_receiver:])
        yield Signature(hook, slots), [*[Argument(NONE)] * (positional - has_receiver), *keywords]
