"""Chooses, of the thousands of edits between two releases, those that can matter to the repository."""

from reviewbot.facts import Flag, Kind, Role
from reviewbot.resolve.graph.graph import Graph
from reviewbot.resolve.semantics import Semantics
from reviewbot.resolve.source import CALLABLES, TYPES, Def
from reviewbot.reviewing.checking import site_faults
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.upgrades.uses import Use, package_targets

_WITH_BODIES = CALLABLES | {Kind.PROPERTY}


class Relevance:
    """Every use is already resolved in both releases, so an edit is followed only to explain one, or for a subclass."""

    def __init__(self, uses: list[Use], before: Graph, after: Graph) -> None:
        old, new = Semantics(before), Semantics(after)
        used = {target for use in uses for usage in use for target in package_targets(usage)}
        troubled = [use for use in uses if _is_troubled(use, old, new)]
        subclasses = [
            (code, usage.source.definitions[usage.site.owner])
            for use in uses
            if use.now.site.role is Role.INHERIT
            for code, usage in zip((old, new), use, strict=True)
        ]
        bases = {base for code, own in subclasses if own.kind in TYPES for base in code.supertypes(own)}
        self._used = {definition.id for definition in used}
        self._bases = {base.id for base in bases}
        self._overridden = {name for _, own in subclasses if own.kind in TYPES for name in own.members}
        self._troubled_names = {use.now.source.spelling(use.now.source.subject(use.now.site)) for use in troubled}
        self._troubled_names |= {target.name for use in troubled for target in package_targets(use.then)}
        self._lacks_member = any((missing := use.now.resolution.missing) and missing.type for use in troubled)
        self._paths = {definition.path for definition in (*used, *bases)}

    def concerns_file(self, path: str) -> bool:
        return bool(self._troubled_names) or path in self._paths

    def concerns(self, edit: Edit) -> bool:
        if edit.definition.kind is Kind.MODULE:
            return bool(self._troubled_names)
        if not edit.alters_use and edit.definition.kind in _WITH_BODIES:
            return False
        return any(self._concerns(version, edit) for version in (edit.before, edit.after) if version)

    def _concerns(self, definition: Def, edit: Edit) -> bool:
        holder = definition.holder
        if definition.id in self._used or definition.name in self._troubled_names:
            return True
        if holder and definition.has(Flag.PARAMETER) and (holder.id in self._used or holder.id in self._bases):
            return True
        is_inherited = holder is not None and holder.id in self._bases
        if is_inherited and (definition.name in self._overridden or _may_oblige(definition)):
            return True
        if definition.id in self._bases:
            return edit.alters_use
        # A fault may also come from a type's new bases, or from the shape of a type that an argument must fit.
        is_structural = definition.source.traits.types.structural_types
        return (self._lacks_member and definition.kind in TYPES) or (bool(self._troubled_names) and is_structural)


def _is_troubled(use: Use, old: Semantics, new: Semantics) -> bool:
    """Return whether a use has lost its target, or has a fault that it had not."""
    if package_targets(use.then) and not use.now.resolution.targets:
        return True
    faults = site_faults(new, use.now)
    return bool(faults) and {fault.name for fault in faults} != {fault.name for fault in site_faults(old, use.then)}


def _may_oblige(member: Def) -> bool:
    return member.has(Flag.ABSTRACT | Flag.FINAL) or (
        member.holder is not None and member.holder.kind is Kind.INTERFACE
    )
