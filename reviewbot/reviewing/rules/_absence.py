"""The further evidence that a name needs to be missing, where no earlier version shows that it was once seen."""

import re

from reviewbot.facts import NONE, Defined, Flag, Kind, Member, Name, Role, Space, Union
from reviewbot.languages.language import Module
from reviewbot.resolve.semantics import Def, Instance, Missing, ModuleValue, Semantics, Type, Usage, options


def is_certainly_absent(code: Semantics, usage: Usage, missing: Missing) -> bool:
    """Return whether nothing that the resolver cannot see is likely to supply a name that it finds missing."""
    subject, traits = usage.subject, usage.source.traits
    if isinstance(subject, (Name, Member)) and subject.space == Space.INJECTED:
        return False  # An installed plugin may supply it.
    if _may_be_generated(code, usage, missing):
        return False
    if missing.type:
        return _lacks_member(code, usage, missing.type, missing.name)
    if traits.names.open_packages:
        return False
    if missing.is_module:
        return not code.may_supply_module(missing.name)
    if missing.owner:
        return _module_lacks(code, usage, missing)
    around = usage.source.definitions[usage.site.owner].outward()
    module = next((outer for outer in around if outer.kind in (Kind.MODULE, Kind.NAMESPACE)), None)
    return not traits.names.open_globals and not (module and module.has(Flag.OPEN))


def _may_be_generated(code: Semantics, usage: Usage, missing: Missing) -> bool:
    """Return whether a build may add a file to the package that lacks the name."""
    if missing.type:
        homes = [missing.type.path]
    elif missing.owner:
        owners = (owner for owner in options(code.receiver(usage)) if type(owner) is ModuleValue)
        homes = [path for owner in owners for path in owner.module.files[:1]]
    else:
        homes = [usage.source.path]
    return any(map(usage.source.modules.may_gain_files, homes))


def _module_lacks(code: Semantics, usage: Usage, missing: Missing) -> bool:
    source = usage.source
    if source.traits.members.absent_members_are_null and missing.owner == source.path:
        return False  # A library may call a module's functions on something else.
    if missing.name != source.traits.names.default_export and not code.files_holding(missing.name):
        return False  # It is written nowhere, and so stands for a computed name.
    imports = [
        other for site in source.facts.import_sites if (other := code.usage(source, site)).resolution.missing == missing
    ]
    if source.traits.members.absent_members_are_null and len(source.sites.get(missing.name, ())) <= len(imports):
        return False  # A bundler lets an import pass that nothing uses.
    if not imports and code.is_builtin(missing.name, source) and source.in_test:
        return False  # A mock may stand in for a built-in in any module.
    if source.in_test and missing.name.startswith(("$", "__")) and source.traits.members.absent_members_are_null:
        return False  # A transpiler's plugin gives modules such names, for tests to replace their imports.
    modules = [module for other in imports or [usage] for module in _nearest_modules(code, other)]
    if any(not module.files for module in modules):
        return False  # An installed package of the same name wins over a bare folder.
    return not any(source.modules.may_have(source.path, module, missing.name) for module in modules)


def _nearest_modules(code: Semantics, usage: Usage) -> list[Module]:
    """Return the module that a site's receiver is or, where no compiler checks its path, the last on the way."""
    source, link = usage.source, usage.subject
    while type(link) is Member and link.owner != NONE:
        if found := [owner.module for owner in options(code.value(source, link.owner)) if type(owner) is ModuleValue]:
            return found
        if source.traits.checks.checks_types:
            break
        link = source.expressions[link.owner]
    return []


def _lacks_member(code: Semantics, usage: Usage, own: Def, name: str) -> bool:
    source, receiver = usage.source, code.receiver(usage)
    traits = source.traits
    is_inside = own in source.definitions[usage.site.owner].outward()
    if (own.kind is Kind.OBJECT and is_inside) or is_on_own_object(usage):
        return False  # A library may call an object's methods on something else.
    if own.kind is Kind.OBJECT and not own.members:
        return False  # It only holds the place of a later value.
    if own.kind is Kind.OBJECT and traits.checks.checks_types:
        return False  # An object literal's type is only inferred, and an `any` on the way would widen it unseen.
    if traits.types.blanket_implementations and (not own.name or (own.kind is Kind.INTERFACE and not is_inside)):
        return False  # It is only a bound of the type, which an implementation or another bound says more of.
    if traits.types.structural_types and type(receiver) is not Type:
        # These also have the members of a string, a number or a function.
        is_callable = any(code.is_callable(option, source) for option in options(receiver))
        if own.kind is Kind.ENUM or is_callable or (traits.checks.checks_types and code.may_be_narrowed(usage)):
            return False
    if not traits.members.dynamic_members:
        return True
    if re.fullmatch(source.language.special_names, name):
        return False  # The runtime and libraries make such members.
    if own.kind is Kind.ENUM and all(member.kind is not Kind.VARIANT for member in code.members(own).values()):
        return False  # Calling it makes another enum.
    if own.kind is Kind.INTERFACE or _names_class_member(code, usage) or _may_be_set(code, usage, name):
        return False
    return (type(receiver) is Type and type(receiver.of) is Instance) or _is_whole(code, own)


def is_on_own_object(usage: Usage) -> bool:
    """Return whether a site stands in an object literal's method, and uses a member of its receiver."""
    source, member = usage.source, usage.subject
    owner = source.expressions[member.owner] if type(member) is Member and member.owner != NONE else None
    literals = (outer for outer in source.definitions[usage.site.owner].outward() if outer.kind is Kind.OBJECT)
    return any(owner in (Defined(literal.index), Union([literal.data.context])) for literal in literals)


def _names_class_member(code: Semantics, usage: Usage) -> bool:
    """Return whether the receiver is a property itself, or a field's bare name, and so not the value that it gives."""
    source, subject = usage.source, usage.subject
    if type(subject) is not Member or subject.owner == NONE:
        return False
    kinds = {definition.kind for definition in code.meaning(source, subject.owner).definitions}
    if type(owner := source.expressions[subject.owner]) is Member:
        return Kind.PROPERTY in kinds and type(code.value(source, owner.owner)) is Type
    return not kinds.isdisjoint((Kind.PROPERTY, Kind.FIELD))


def _may_be_set(code: Semantics, usage: Usage, name: str) -> bool:
    """Return whether code may set the member by its name, mix it in, or pass a test's double that has it."""
    source = usage.source
    texts = [text for _, text in code.texts_with(name)]
    if any(f'"{name}"' in text or f"'{name}'" in text for text in texts):
        return True
    if source.traits.members.absent_members_are_null:
        # Mixins copy members in too many ways to follow, so the name must be one that is only ever read.
        written = sum(len(re.findall(rf"(?<![\w$]){re.escape(name)}(?![\w$])", text)) for text in texts)
        return written > sum(1 for _ in code.usages_named(name, source, [Role.CALL, Role.REFERENCE]))
    return source.in_test and any(namesake.holder for namesake in code.symbols_named(name, source))


def _is_whole(code: Semantics, own: Def) -> bool:
    """Return whether a class is used as it stands. A mixin counts on members that other classes bring."""
    if not own.name:
        return True
    if own.name.endswith("Mixin"):
        return False
    family = [own, *code.subtypes(own)]
    if not all(code.is_closed(Instance(member)) for member in family):
        return False
    has_constructor = any(name in own.members for name in own.source.traits.members.constructors)
    return has_constructor or any(user.call for member in family for user in code.users(member))
