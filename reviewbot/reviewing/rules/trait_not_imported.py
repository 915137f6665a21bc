from collections.abc import Iterator
from typing import ClassVar, Self

from reviewbot.facts import Binder, Flag, Kind, Member, Role, Visibility
from reviewbot.resolve.semantics import Def, Instance, ModuleValue, Semantics, Source, Status, Type, Usage, Value
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.diff.sites import Place
from reviewbot.reviewing.rule import BreakRule, SiteChange, Stage
from reviewbot.reviewing.spelling import label


class TraitNotImported(BreakRule, frozen=True):
    """Calls a Rust method that now belongs to a trait which the file does not import.

    A glob or a macro may import it.
    """

    name = "trait-not-imported"
    roles: ClassVar[frozenset[Role]] = frozenset({Role.CALL})

    method: str
    trait: Def

    @classmethod
    def sites(cls, comparison: Comparison, edit: Edit) -> Iterator[Place]:
        """Ask for the calls of a renamed or removed trait's methods, which may be unchanged in its implementations."""
        trait = edit.before
        if trait and trait.kind is Kind.INTERFACE and trait.source.traits.members.interfaces_need_import:
            for name in trait.members if edit.removes_old_name else ():
                calls = comparison.new.usages_named(name, trait.source, [Role.CALL])
                yield from (usage.place for usage in calls if usage.resolution.status is Status.FOUND)

    @classmethod
    def check_target(cls, code: Semantics, usage: Usage, target: Def) -> Self | None:
        source, holder = usage.source, target.holder
        if not source.traits.members.interfaces_need_import or not holder or type(usage.subject) is not Member:
            return None
        receiver = code.receiver(usage)
        receiver = receiver.of if type(receiver) is Type else receiver
        if type(receiver) is not Instance or receiver.type.kind is Kind.INTERFACE:
            return None  # A bound or a trait object brings its own methods.
        if any(ancestor.delegation for ancestor in code.lineage(receiver)):
            return None
        base = code.instance(holder.source, holder.data.bases[0].type) if holder.data.bases else None
        trait = holder if holder.kind is Kind.INTERFACE else base.type if type(base) is Instance else None
        if not trait or trait.source.in_prelude or trait.source is source or _may_import(code, source, trait):
            return None
        rivals = (other.holder for other in code.symbols_named(target.name, source) if other.holder)
        is_other_named = any(other.kind is Kind.INTERFACE and other.name in source.sites for other in rivals)
        return None if is_other_named else cls(target.name, trait)

    def refine(self, change: SiteChange) -> BreakRule | None:
        """Drop a call that used no method of the repository. A trait that is out of scope takes nothing from it."""
        return self if any(not old.source.in_prelude for old in change.then.resolution.targets) else None

    def holds_in_new_code(self, code: Semantics, usage: Usage) -> bool:
        """A method of the same name may come from elsewhere. Only a call that used to need a trait rules that out."""
        return False

    def explain(self) -> str:
        return f"calls `{self.method}`, which now needs an import of {label(self.trait)}"

    @property
    def stage(self) -> Stage:
        return Stage.NAME


def _may_import(code: Semantics, source: Source, trait: Def) -> bool:
    if trait.name in source.sites or source.definitions[0].has(Flag.OPEN | Flag.DAMAGED):
        return True
    starred = (code.value(source, wildcard.source) for wildcard in source.facts.wildcards)
    if any(_may_export(code, module, trait, source) for module in starred):
        return True
    imports = source.facts.import_sites
    return any(code.usage(source, site).resolution.uses(trait) for site in imports)


def _may_export(code: Semantics, starred: Value, trait: Def, user: Source) -> bool:
    """Return whether a glob may bring in a trait, under any name or none."""
    if type(starred) is not ModuleValue:
        return type(starred) is not Type
    files = [file for file in code.module_files(starred) if file is not user]
    return not starred.module.files or any(
        file is trait.source
        or file.definitions[0].has(Flag.OPEN | Flag.DAMAGED)
        or file.wildcards.get(0)
        or user.modules.shares_package(user.path, file.path)
        or any(
            binding.binder is Binder.IMPORT and binding.visibility < Visibility.PACKAGE
            for binding in file.facts.bindings
        )
        for file in files
    )
