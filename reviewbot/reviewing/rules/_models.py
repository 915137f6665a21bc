"""What may supply a name that a database model has lost.

The library's own base class gives a model only a few fixed names, and those that it derives from fields and relations.
Anything else has to get the name from somewhere: from a base that cannot be read, from code that spells it, or from
something that the change adds.
"""

import re
from collections.abc import Hashable, Iterator
from itertools import chain
from weakref import WeakKeyDictionary

from reviewbot.facts import Call, Flag, Kind, Member, Name, Role, Space
from reviewbot.resolve.semantics import (
    Def,
    Doubt,
    Instance,
    Odds,
    Semantics,
    Source,
    Status,
    Type,
    Usage,
    doubt,
    is_open,
    options,
)
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.places import MIGRATIONS
from reviewbot.reviewing.rule import SiteChange
from reviewbot.reviewing.rules._suppliers import doubt_about_ancestor
from reviewbot.reviewing.spelling import label, spell

UNSEEN_RELATION = doubt("a relation whose name is computed may supply it")
_OF_EVERY_MODEL = re.compile(r"id|pk|check|from_db|_\w+|\w+_ptr(?:_id)?|get_\w+")
_FOR_A_FIELD = re.compile(r"get_(\w+)_display|get_(?:next|previous)_by_(\w+)")
_ONLY_A_LABEL = re.compile(r"""(?:\(|\b(?:db_column|verbose_name)\s*=)\s*["']$""")
_PIECE = re.compile(r"""(?:(?<=["'}])|(?<=\)s))\w{3,}(?=["'{%])""")
_SETTERS = re.compile(r"__init__|a?(?:\w+_or_)?(?:create|update)")
"""On a receiver of unknown type, these may be anything's way to set attributes."""
_known: WeakKeyDictionary[Comparison, dict[Hashable, Doubt | None]] = WeakKeyDictionary()


def models_among(code: Semantics, usage: Usage) -> list[Def]:
    """Return the types that a site's receiver may have, if all are known and one is a model. That comes first."""
    owners = options(code.concrete(code.receiver(usage)))
    owners = tuple(code.concrete(owner.of) if type(owner) is Type else owner for owner in owners)
    types = [owner.type for owner in owners if type(owner) is Instance]
    models = [own for own in types if any(base.has(Flag.EXTENSIBLE) for base in code.supertypes(own))]
    return [*models, *(own for own in types if own not in models)] if models and len(types) == len(owners) else []


def is_derived_from_field(model: Def, name: str) -> bool:
    """Return whether the library makes a method of this name for one of a model's fields."""
    derived = _FOR_A_FIELD.fullmatch(name)
    return derived is not None and (derived[1] or derived[2]) in model.members


def is_derived_from_inherited(change: SiteChange) -> bool:
    """Return whether a site spells a name such as `pen_set`, derived from a field that only moved to a base."""
    field, member = next(iter(change.then.resolution.targets), None), change.now.subject
    if not field or not field.holder or not field.has(Flag.STORED) or type(member) is not Member:
        return False
    model = change.comparison.pairing.in_head(field.holder)
    if not model or model.name != field.holder.name or member.name == field.name:
        return False
    inherited = change.comparison.new.members(model).get(field.name)
    return inherited is not None and inherited.holder is not model


def run_time_field(code: Semantics, like: Source, name: str) -> Usage | None:
    """Return a site that gives some model or query a field of this name, as an annotation does."""
    writes = code.usages_named(name, like, [Role.WRITE])
    return next((write for write in writes if getattr(write.subject, "space", 0) & Space.QUERY), None)


def query_methods(usage: Usage) -> list[int]:
    """Return the methods that must be the library's own, for a site's quoted name to be a field's."""
    member = usage.subject
    owner = usage.source.expressions[member.owner] if type(member) is Member else None
    return [argument.value for argument in owner.arguments] if type(owner) is Call else []


def query_method(usage: Usage) -> str:
    """Return the name of the method to which a site's quoted name is passed, if that is recorded."""
    methods = [usage.source.expressions[method] for method in query_methods(usage)]
    return next((method.name for method in methods if type(method) is Member), "")


def field_doubts(code: Semantics, usage: Usage, member: Member, types: list[Def]) -> Iterator[Doubt]:
    """Yield why these types may have a field of the name all the same, the strongest reason first."""
    name, source = member.name, usage.source
    if write := run_time_field(code, source, name):
        yield Doubt("`{}` adds a field of that name at run time", (write.source.path,), Odds.POSSIBLE)
    for other in _subtypes(code, types):
        if code.member(Instance(other), name, member.space).hits:
            yield Doubt("its subclass {} has one", (label(other),), Odds.POSSIBLE)
        if other.name.lower() == name:
            yield Doubt("its subclass {} is reached by that name", (label(other),), Odds.POSSIBLE)
    for method in query_methods(usage) if member.space & Space.QUOTED else ():
        meaning = code.meaning(source, method)
        if meaning.doubt or any(not found.source.in_prelude for found in meaning.definitions):
            yield doubt("`{}` may be overridden to take other names", source.spelling(method))
    for own in types:
        for ancestor in code.lineage(Instance(own)):
            if is_open(ancestor) and not (ancestor.definition and ancestor.definition.source.in_prelude):
                yield doubt_about_ancestor(own, ancestor)
        for field in code.members(own).values():
            if name.startswith(f"{field.name}_") and field.kind is Kind.FIELD:
                yield doubt("the field {} may add it", label(field))
    if code.meaning(source, source.subject(usage.site)).unknown:
        yield doubt("a relation to a model that cannot be read has that name")


def attribute_doubts(change: SiteChange, member: Member, types: list[Def]) -> Iterator[Doubt]:
    """Yield why an attribute that was a stored field may still be read. With no doubt, reading it fails."""
    code, now, name = change.comparison.new, change.now, member.name
    if _OF_EVERY_MODEL.fullmatch(name):
        yield Doubt("a model may have that name without declaring it", odds=Odds.POSSIBLE)
    yield from field_doubts(code, now, member, types)
    family = [*types, *_subtypes(code, types)]
    for own in family:
        for ancestor in code.lineage(Instance(own)):
            if is_open(ancestor) and not (ancestor.definition and ancestor.definition.has(Flag.EXTENSIBLE)):
                yield doubt_about_ancestor(own, ancestor)
    if found := supplier(change, name, family, is_attribute=True):
        yield found


def supplier(change: SiteChange, name: str, types: list[Def], *, is_attribute: bool = False) -> Doubt | None:
    """Name code that may give these types a field of the name, or a plain attribute if that will do."""
    source, known = change.now.source, _known.setdefault(change.comparison, {})
    if (key := (name, *types, source.in_test, is_attribute)) not in known:
        spelled = _spellings(change.comparison.new, source, name) if is_attribute else ()
        known[key] = next(chain(_additions(change.comparison, source, name, types), spelled), None)
    return known[key]


def _spellings(code: Semantics, user: Source, name: str) -> Iterator[Doubt]:
    for path, text in code.texts_with(name):
        if (source := code.source(path)) and _runs_with(source, user):
            yield from (doubt("`{}` may set it", f"{path}:{at}") for at in _supplying_lines(code, source, text, name))


def _runs_with(source: Source, user: Source) -> bool:
    """Return whether a file can alter the models that another sees. A migration has its own."""
    is_in_play = user.in_test or not source.in_test
    return is_in_play and source.language.family == user.language.family and not MIGRATIONS.search(source.path)


def _additions(comparison: Comparison, user: Source, name: str, types: list[Def]) -> Iterator[Doubt]:
    """Yield what the change adds that may give these types a field. An older one would have clashed with theirs."""
    code, pairing = comparison.new, comparison.pairing
    holders = {base for own in types for base in (own, *code.supertypes(own)) if not base.source.in_prelude}
    for edit in comparison.edits.all:
        if (after := edit.after) and after.kind is Kind.CLASS and after.name.lower() == name.removesuffix("_set"):
            yield doubt("a relation from {} may have that name", label(after))
    for source in pairing.sources:
        if not _runs_with(source, user):
            continue
        added = pairing.lines(source.path).added
        spelling = set(_supplying_lines(code, source, pairing.head.text(source.path), name))
        for line in sorted(added):
            text = pairing.head.line(source.path, line)
            if (line in spelling and re.search(rf"""["']{re.escape(name)}["']""", text)) or _builds(text, name):
                yield doubt("`{}` may set it", f"{source.path}:{line}")
        for site in source.facts.sites:
            call = source.expressions[site.expression] if site.role is Role.CALL else None
            owner = source.definitions[site.owner]
            if type(call) is not Call or site.line not in added or _is_column(owner):
                continue
            passed = (code.value(source, argument.value) for argument in call.arguments)
            is_given_class = any(
                type(value) is Type and type(value.of) is Instance and value.of.type in holders for value in passed
            )
            is_in_class = (owner.holder if owner.kind is Kind.FIELD else owner) in holders
            if (is_given_class or is_in_class) and not _is_known_call(code, source, call):
                yield doubt("the new call of `{}` may add it", spell(source, call.callee))


def _subtypes(code: Semantics, types: list[Def]) -> Iterator[Def]:
    return (other for own in types if not own.source.in_prelude for other in code.implementers(own))


def _builds(line: str, name: str) -> bool:
    """Return whether a line has a piece of the name in a string that is joined to something else."""
    pieces = (piece for piece in _PIECE.findall(line) if piece != piece.strip("_") or re.search(r"[+%{]|join", line))
    return any(piece != name and f"_{piece.strip('_')}_" in f"_{name}_" for piece in pieces)


def _is_column(definition: Def) -> bool:
    return definition.kind is Kind.FIELD and definition.has(Flag.STORED)


def _is_known_call(code: Semantics, source: Source, call: Call) -> bool:
    called = code.meaning(source, call.callee).definitions
    return bool(called) and all(found.source.in_prelude for found in called)


def _supplying_lines(code: Semantics, source: Source, text: str, name: str) -> Iterator[int]:
    """Yield the lines that have a name as anything but a use of a field, a local variable or a comment."""
    data = text.encode(errors="replace")
    sites = {site.start + site.name_offset: code.usage(source, site) for site in source.sites.get(name, ())}
    fields = [own.data for own in source.definitions if _is_column(own)]
    for match in re.finditer(rf"(?<!\w){re.escape(name)}(?!\w)".encode(), data):
        at, line = match.start(), data.count(b"\n", 0, match.start()) + 1
        before, after = data[data.rfind(b"\n", 0, at) + 1 : at].lstrip(), data[match.end() : match.end() + 2]
        if field := next((field for field in fields if field.start <= at < field.end), None):
            is_harmless = at == field.start or bool(_ONLY_A_LABEL.search(data[field.start : at].decode()))
        elif usage := sites.get(at):
            is_harmless = _only_uses(code, usage, is_in_string=after.startswith((b'"', b"'")))
        else:
            is_assigned = not before and after == b" ="
            is_harmless = before.startswith(b"#") or _is_local(source, name, at, line, is_assigned=is_assigned)
        if not is_harmless:
            yield line


def _only_uses(code: Semantics, usage: Usage, *, is_in_string: bool) -> bool:
    subject, resolution = usage.subject, usage.resolution
    if type(subject) is not Member:
        return True
    if usage.site.role is Role.WRITE:
        return resolution.status is Status.FOUND and not resolution.doubt
    if subject.space & Space.QUOTED:
        return bool(models_among(code, usage)) or not _SETTERS.fullmatch(query_method(usage))
    return not is_in_string


def _is_local(source: Source, name: str, at: int, line: int, *, is_assigned: bool) -> bool:
    """Return whether a word is a variable that a function assigns to or reads."""
    if any(own.data.line == line for own in source.symbols.get(name, ())):
        return False
    expressions = source.facts.expressions
    if is_assigned:
        return all(argument.start != at for call in expressions if type(call) is Call for argument in call.arguments)
    return any(type(read) is Name and read.name == name and read.position == at for read in expressions)
