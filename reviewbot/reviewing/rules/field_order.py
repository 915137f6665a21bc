from collections.abc import Iterator
from typing import Self

from reviewbot.facts import END, NONE, Binding, Flag, Kind
from reviewbot.languages.traits import Hook
from reviewbot.resolve.semantics import Def, Doubt, Instance, Odds, Semantics, options
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.rule import BreakRule
from reviewbot.reviewing.search import suspects
from reviewbot.reviewing.spelling import label


class FieldOrder(BreakRule, frozen=True):
    """Declares a dataclass in which a required field now follows one with a default, counting inherited fields.

    Either field is keyword-only or left out of the constructor, or a base, decorator or default cannot be read.
    """

    name = "field-order"

    required: Def
    defaulted: Def

    @classmethod
    def check_declarations(cls, comparison: Comparison, edit: Edit) -> Iterator[tuple[Def, Self]]:
        changed = suspects.reshaped_types(comparison, edit) if suspects.shapes_construction(edit) else []
        changed += [edit.after] if edit.after and suspects.alters_type_signature(edit) else []
        for record in (record for record in changed if record.has(Flag.DEFAULTS_LAST)):
            for own in (record, *comparison.new.implementers(record)):
                fault, earlier = cls.check_definition(comparison.new, own), comparison.pairing.in_base(own)
                if fault and not (earlier and _misordered(comparison.old, earlier)):
                    edits = map(comparison.edits.of, (fault.defaulted, fault.required))
                    blamed = next((other.definition for other in edits if other and other.alters_use), None)
                    if not blamed or edit.after in (blamed, blamed.holder):
                        yield own, fault

    @classmethod
    def check_definition(cls, code: Semantics, definition: Def) -> Self | None:
        pair = _misordered(code, definition)
        if not pair or any(_misordered(code, base) for base in _classes(code, definition)[1:]):
            return None  # A base fails first, and has the finding.
        return cls(*pair, doubt=_doubt(code, definition, pair))

    def explain(self) -> str:
        return f"has the required field {label(self.required)} after {label(self.defaulted)}, which has a default"


def _classes(code: Semantics, own: Def) -> list[Def]:
    """Return a class and its bases in the repository, in the order of look-up."""
    return [holder for holder in (own, *code.supertypes(own)) if not holder.source.in_prelude]


def _bindings(holder: Def, name: str) -> list[Binding]:
    """Return what binds a name in a class's body. What its methods assign is left out."""
    return [binding for binding in holder.members.get(name, ()) if binding.until != holder.data.end]


def _misordered(code: Semantics, own: Def) -> tuple[Def, Def] | None:
    """Return a record's first required field that follows one with a default, and that one."""
    classes = _classes(code, own) if own.has(Flag.DEFAULTS_LAST) else []
    fields: dict[str, Def] = {}
    for holder in (holder for holder in reversed(classes) if holder.has(Flag.DEFAULTS_LAST)):
        indices = {binding.definition for name in holder.members for binding in _bindings(holder, name)} - {NONE}
        members = (holder.source.definitions[index] for index in sorted(indices))
        # A field that is declared again keeps its first place and takes its last form.
        fields |= {member.name: member for member in members if member.has(Flag.DEFAULTS_LAST)}
    defaulted = None
    for field in (field for field in fields.values() if field.has(Flag.PARAMETER) and not field.has(Flag.KEYWORD_ONLY)):
        if field.has(Flag.OPTIONAL):
            defaulted = field
        elif defaulted and not any(_may_give_default(holder, field) for holder in classes):
            return field, defaulted
    return None


def _may_give_default(holder: Def, field: Def) -> bool:
    """Return whether a class has an attribute of the field's name, which a bare annotation takes as its default."""
    for binding in _bindings(holder, field.name):
        other = holder.source.definitions[binding.definition] if binding.definition != NONE else None
        is_required = other and other.has(Flag.PARAMETER) and not other.has(Flag.OPTIONAL)
        if not is_required or (binding.value != NONE and other is not field):
            return True
    return False


def _doubt(code: Semantics, own: Def, pair: tuple[Def, Def]) -> Doubt | None:
    """Return why the interpreter may accept the class after all."""
    if any(ancestor.definition is None for ancestor in code.lineage(Instance(own))):
        return Doubt("a base that cannot be read may change its fields", odds=Odds.POSSIBLE)
    if own.has(Flag.CONDITIONAL) or any(site.catches for site in own.sites if site.line <= own.data.line):
        return Doubt("the class may never be defined, or be expected to fail", odds=Odds.POSSIBLE)
    classes = _classes(code, own)
    for holder in classes:
        hooks = holder.source.traits.members.hooks
        is_rewritten = holder.data.decorators or holder.data.metaclasses or holder.has(Flag.DAMAGED | Flag.COMPUTED)
        has_hook = any(Hook.SUBCLASSES in hook for name, hook in hooks.items() if name in holder.members)
        if is_rewritten or has_hook or holder.has(Flag.RECORD) != holder.has(Flag.DEFAULTS_LAST):
            return Doubt("the fields of {} may not be as they are written", (label(holder),), Odds.POSSIBLE)
    for field in pair:
        holders = [holder for holder in classes if _bindings(holder, field.name)]
        if holders[0] is not field.holder or (holders[1:] and any(holder.data.bases[1:] for holder in classes)):
            return Doubt("{} is declared more than once", (label(field),), Odds.POSSIBLE)
        is_plain = [binding.until for binding in _bindings(holders[0], field.name)] == [END]
        if not is_plain or field.has(Flag.CONDITIONAL | Flag.COMPUTED) or not _has_plain_value(code, field):
            return Doubt("how {} is passed cannot be read", (label(field),), Odds.POSSIBLE)
    return None


def _has_plain_value(code: Semantics, field: Def) -> bool:
    """Return whether a field's value, if it has one, is neither a description of the field nor a descriptor."""
    return field.data.value == NONE or all(
        value.type.kind is Kind.ENUM or (value.type.source.in_prelude and code.is_plain(value))
        if type(value) is Instance
        else code.is_plain(value)
        for value in options(code.value(field.source, field.data.value))
    )
