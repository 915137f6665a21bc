from collections.abc import Iterator
from typing import Self

from msgspec.structs import replace

from reviewbot.facts import Call, Flag, Kind, Member, Role, Space
from reviewbot.resolve.semantics import Def, Doubt, Instance, Odds, Semantics, Status, Usage, doubt, is_open, options
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.diff.sites import Place
from reviewbot.reviewing.rule import BreakRule, SiteChange, Stage
from reviewbot.reviewing.rules._missing import run_time_field
from reviewbot.reviewing.search import suspects
from reviewbot.reviewing.spelling import label


class MissingModelField(BreakRule, frozen=True):
    """Names a field or relation that a database model has lost: in a query, a form, a serializer or the admin.

    An annotation, a subclass, an overridden method or a base that cannot be read may supply it.
    """

    name = "missing-model-field"
    roles = frozenset({Role.REFERENCE, Role.WRITE})

    field: str
    model: Def

    @classmethod
    def sites(cls, comparison: Comparison, edit: Edit) -> Iterator[Place]:
        """Ask for a field's earlier users, since its value decides which names a query and a related model see."""
        if edit.before and edit.after and edit.before.kind is Kind.FIELD and edit.before.has(Flag.STORED):
            yield from suspects.earlier_users(comparison, edit.before)

    @classmethod
    def check(cls, code: Semantics, usage: Usage) -> Self | None:
        member = usage.subject
        if type(member) is not Member or not member.space & Space.QUOTED or usage.site.role is Role.WRITE:
            return None
        if code.meaning(usage.source, usage.site.expression).hits:
            return None
        owners = options(code.concrete(code.receiver(usage)))
        types = [owner.type for owner in owners if type(owner) is Instance]
        models = [own for own in types if any(base.has(Flag.EXTENSIBLE) for base in code.supertypes(own))]
        if not models or len(types) < len(owners):
            return None
        return cls(member.name, models[0], doubt=next(_doubts(code, usage, member, types), None))

    @classmethod
    def check_target(cls, code: Semantics, usage: Usage, target: Def) -> Self | None:
        """Find a use of what is now only an attribute that the model's methods assign to."""
        model, data = target.holder, target.data
        if target.kind is not Kind.FIELD or not model or not model.has(Flag.STORED) or data.body_start < data.end:
            return None
        if code.member(Instance(model), target.name, Space.VALUE | Space.QUERY).hits:
            return None
        return cls(target.name, model, doubt=_ASSIGNED)

    @classmethod
    def check_change(cls, change: SiteChange) -> Self | None:
        """Find a lost name that was derived from a field, such as `pen_set`, though the field is still there."""
        member, then = change.now.subject, change.then.resolution
        if type(member) is not Member or then.status is not Status.FOUND or change.now.resolution.targets:
            return None
        field, owner = then.targets[0], change.comparison.new.concrete(change.comparison.new.receiver(change.now))
        if not field.has(Flag.STORED) or field.name == member.name or type(owner) is not Instance:
            return None
        return cls(member.name, owner.type, doubt=_UNSEEN_RELATION)

    def refine(self, change: SiteChange) -> Self | None:
        targets = change.then.resolution.targets
        if change.then.resolution.status is not Status.FOUND:
            return None
        if self.doubt is _ASSIGNED and not any(target.has(Flag.STORED) for target in targets):
            return None
        if any(map(change.comparison.edits.may_be_unparsed, targets)):
            return replace(self, doubt=doubt("a syntax error may hide it"))
        is_reverse = any(
            (target.holder and target.holder.kind is Kind.EXTENSION) or not self.field.startswith(target.name)
            for target in targets
        )
        return replace(self, doubt=self.doubt or _UNSEEN_RELATION) if is_reverse else self

    def holds_in_new_code(self, code: Semantics, usage: Usage) -> bool:
        return False  # Only the base can show that the name was a field, and no lookup or transform.

    def explain(self) -> str:
        return f"names the field `{self.field}`, which {label(self.model)} no longer has"

    @property
    def stage(self) -> Stage:
        return Stage.NAME


_ASSIGNED = doubt("its methods still assign to it, though nothing is saved")
_UNSEEN_RELATION = doubt("a relation whose name is computed may supply it")


def _doubts(code: Semantics, usage: Usage, member: Member, types: list[Def]) -> Iterator[Doubt]:
    """Yield why the name may work all the same, the strongest reason first."""
    name, source = member.name, usage.source
    if write := run_time_field(code, source, name):
        yield Doubt("`{}` adds a field of that name at run time", (write.source.path,), Odds.POSSIBLE)
    for own in types:
        for other in code.implementers(own) if not own.source.in_prelude else ():
            if code.member(Instance(other), name, member.space).hits:
                yield Doubt("its subclass {} has one", (label(other),), Odds.POSSIBLE)
    # The owner is a call, whose arguments are the methods that must be the library's own.
    owner = source.expressions[member.owner]
    guards = owner.arguments if type(owner) is Call else []
    for argument in guards:
        method = code.meaning(source, argument.value)
        if method.doubt or any(not found.source.in_prelude for found in method.definitions):
            yield doubt("`{}` may be overridden to take other names", source.spelling(argument.value))
    for own in types:
        for ancestor in code.lineage(Instance(own)):
            if is_open(ancestor) and not (ancestor.definition and ancestor.definition.source.in_prelude):
                yield doubt("a base of {} that cannot be read may supply it", label(own))
        for field in code.members(own).values():
            if name.startswith(f"{field.name}_") and field.kind is Kind.FIELD:
                yield doubt("the field {} may add it", label(field))
    if code.meaning(source, usage.site.expression).unknown:
        yield doubt("a relation to a model that cannot be read has that name")
    if not guards and not member.space & Space.QUERY:
        yield doubt("any attribute of that name will do")
