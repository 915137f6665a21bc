from collections.abc import Iterator
from typing import Self

from reviewbot.facts import END, NONE, Binding, Call, Flag, Kind, Literal, Member, Name, Role
from reviewbot.languages.traits import Hook
from reviewbot.resolve.semantics import Def, Doubt, External, Instance, Odds, Semantics, Usage, options
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.rule import BreakRule
from reviewbot.reviewing.search import suspects
from reviewbot.reviewing.spelling import label

# Other makers of records order their fields in other ways, and the facts do not say which one made a class.
_MODULE = "dataclasses"
_RECORD_MAKER = "dataclass"
_FIELD_MAKER = "field"
_ORDER_OPTIONS = ("init", "kw_only")


class FieldOrder(BreakRule, frozen=True):
    """Declares a dataclass in which a required field now follows one with a default, counting inherited fields.

    Either field is keyword-only or left out of the constructor, or a base, decorator or default cannot be read.
    """

    name = "field-order"

    required: Def
    defaulted: Def

    @classmethod
    def check_declarations(cls, comparison: Comparison, edit: Edit) -> Iterator[tuple[Def, Self]]:
        for own in _affected_records(comparison, edit):
            earlier = comparison.pairing.in_base(own)
            pair = _misordered(comparison.new, own)
            if not pair or (earlier and _misordered(comparison.old, earlier)):
                continue
            if any(_misordered(comparison.new, base) for base in _classes(comparison.new, own)[1:]):
                continue  # The base fails first, and has the finding.
            fields = [field for field in pair if (one := comparison.edits.of(field)) and one.alters_use]
            if not fields or edit.after in (fields[-1], fields[-1].holder):
                yield own, cls(*pair, doubt=_doubt(comparison.new, own, *pair))

    def explain(self) -> str:
        return f"has the required field {label(self.required)} after {label(self.defaulted)}, which has a default"


def _affected_records(comparison: Comparison, edit: Edit) -> list[Def]:
    """Return the records whose list of fields an edit may have changed."""
    if edit.after and suspects.alters_type_signature(edit):
        types = [edit.after]
    else:
        types = suspects.reshaped_types(comparison, edit) if suspects.shapes_construction(edit) else []
    types = [own for own in types if _is_dataclass(comparison.new, own)]
    found = [one for own in types for one in (own, *comparison.new.implementers(own))]
    return [own for own in dict.fromkeys(found) if own.has(Flag.RECORD)]


def _classes(code: Semantics, own: Def) -> list[Def]:
    """Return a class and its bases in the repository, in the order of look-up."""
    found = (ancestor.definition for ancestor in code.lineage(Instance(own)))
    return [one for one in found if one and not one.source.in_prelude]


def _bindings(holder: Def, name: str) -> list[Binding]:
    """Return what binds a name in a class's body. What its methods assign is left out."""
    return [binding for binding in holder.members.get(name, ()) if binding.until != holder.data.end]


def _fields(holder: Def) -> list[Def]:
    """Return the fields that are annotated in a class's body, in their order."""
    indices = {binding.definition for name in holder.members for binding in _bindings(holder, name)} - {NONE}
    members = (holder.source.definitions[index] for index in sorted(indices))
    return [one for one in members if one.kind is Kind.FIELD and (one.data.type != NONE or one.has(Flag.PARAMETER))]


def _misordered(code: Semantics, own: Def) -> tuple[Def, Def] | None:
    """Return a dataclass's first required field that follows one with a default, and that one."""
    if not _is_dataclass(code, own):
        return None
    classes = _classes(code, own)
    # A field that is declared again keeps its first place and takes its last form.
    fields = {one.name: one for holder in reversed(classes) if _is_dataclass(code, holder) for one in _fields(holder)}
    defaulted = None
    for field in fields.values():
        if not field.has(Flag.PARAMETER) or field.has(Flag.KEYWORD_ONLY):
            continue
        if field.has(Flag.OPTIONAL):
            defaulted = field
        elif defaulted and not _may_inherit_default(classes, field):
            return field, defaulted
    return None


def _may_inherit_default(classes: list[Def], field: Def) -> bool:
    """Return whether a class has an attribute of the field's name, which a bare annotation takes as its default."""
    for holder in classes:
        for binding in _bindings(holder, field.name):
            other = holder.source.definitions[binding.definition] if binding.definition != NONE else None
            if binding.value != NONE and other is not field:
                return True
            if not other or other.kind is not Kind.FIELD or other.has(Flag.OPTIONAL) or not other.has(Flag.PARAMETER):
                return True
    return False


def _uses(code: Semantics, definition: Def, name: str, last_line: int) -> Iterator[Usage]:
    """Yield a definition's sites, up to a line, that mean the library's function of this name."""
    source = definition.source
    for site in definition.sites:
        if site.line <= last_line and site.role in (Role.CALL, Role.REFERENCE):
            usage = code.usage(source, site)
            value = code.value(source, usage.call.callee if usage.call else site.expression)
            if type(value) is External and value.name == name and _is_from_library(code, usage, name):
                yield usage


def _is_from_library(code: Semantics, usage: Usage, name: str) -> bool:
    """Return whether a site takes a name from the standard module, and not from another that has the same name."""
    source, subject = usage.source, usage.subject
    if type(subject) is Member:
        owner = source.expressions[subject.owner]
        if type(owner) is not Name or owner.name != _MODULE:
            return False
        name = _MODULE
    imports = [site for site in source.sites.get(name, ()) if site.role is Role.IMPORT]
    modules = [code.usage(source, site).resolution.module for site in imports]
    is_imported = bool(modules) or type(subject) is Member
    return is_imported and all(module and module.key == _MODULE for module in modules)


def _is_dataclass(code: Semantics, own: Def) -> bool:
    return own.has(Flag.RECORD) and any(True for _ in _uses(code, own, _RECORD_MAKER, own.data.line))


def _has_computed_options(usage: Usage) -> bool:
    """Return whether a call has a spread, or an option about order that is not written as a truth value."""
    for argument in usage.call.arguments if usage.call else ():
        value = usage.source.expressions[argument.value] if argument.value != NONE else None
        is_written = type(value) is Literal and value.type == "bool"
        if argument.spread or (argument.keyword in _ORDER_OPTIONS and not is_written):
            return True
    return False


def _is_understood(code: Semantics, field: Def) -> bool:
    """Return whether a field's flags certainly say how the constructor takes it."""
    bindings = _bindings(field.holder, field.name) if field.holder else []
    if len(bindings) != 1 or bindings[0].until != END or field.has(Flag.CONDITIONAL) or field.data.type == NONE:
        return False
    if made := list(_uses(code, field, _FIELD_MAKER, field.data.end_line)):
        values = (code.value(field.source, one.value) for use in made if use.call for one in use.call.arguments)
        is_unset = any(type(value) is External and value.name == "MISSING" for value in values)
        return field.data.value == NONE and not is_unset and not any(map(_has_computed_options, made))
    if not field.has(Flag.OPTIONAL):
        return not any(site.role is Role.CALL for site in field.sites)
    # A helper may return a description of the field, and a descriptor may refuse to give a default.
    if field.data.value == NONE or type(field.source.expressions[field.data.value]) is Call:
        return False
    return all(
        value.type.kind is Kind.ENUM or (value.type.source.in_prelude and code.is_plain(value))
        if type(value) is Instance
        else code.is_plain(value)
        for value in options(code.value(field.source, field.data.value))
    )


def _doubt(code: Semantics, own: Def, required: Def, defaulted: Def) -> Doubt | None:
    """Return why the interpreter may accept the class after all."""
    if any(ancestor.definition is None for ancestor in code.lineage(Instance(own))):
        return Doubt("a base that cannot be read may change its fields", odds=Odds.POSSIBLE)
    header = [site for site in own.sites if site.line <= own.data.line]
    if own.has(Flag.CONDITIONAL) or any(site.guarded or site.catches for site in header):
        return Doubt("the class may never be defined, or be expected to fail", odds=Odds.POSSIBLE)
    classes = _classes(code, own)
    for holder in classes:
        hooks = holder.source.traits.members.hooks
        is_rewritten = holder.data.decorators or holder.data.metaclasses or holder.has(Flag.DAMAGED)
        has_hook = any(Hook.SUBCLASSES in hook for name, hook in hooks.items() if name in holder.members)
        makers = list(_uses(code, holder, _RECORD_MAKER, holder.data.line))
        has_unread_fields = bool(makers) != holder.has(Flag.RECORD)
        if is_rewritten or has_hook or has_unread_fields or any(map(_has_computed_options, makers)):
            return Doubt("the fields of {} may not be as they are written", (label(holder),), Odds.POSSIBLE)
    for field in (required, defaulted):
        holders = [holder for holder in classes if _bindings(holder, field.name)]
        if holders[0] is not field.holder or (holders[1:] and any(holder.data.bases[1:] for holder in classes)):
            return Doubt("{} is declared more than once", (label(field),), Odds.POSSIBLE)
        if not _is_understood(code, field):
            return Doubt("how {} is passed cannot be read", (label(field),), Odds.POSSIBLE)
    return None
