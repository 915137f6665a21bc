"""Modules and their members: imports, re-exports and wildcards, followed to the definition."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from reviewbot.facts import END, Binder, Binding, Flag, Member, Space, Visibility
from reviewbot.languages.language import Module, ModuleMap, Origin
from reviewbot.languages.traits import Overloading
from reviewbot.resolve.doubt import doubt
from reviewbot.resolve.meaning import NO_MEANING, UNKNOWN_MEANING, Hit, Meaning, Missing, merge, outside
from reviewbot.resolve.memo import Table
from reviewbot.resolve.scopes import LAST, in_space, reaching, without_narrowing
from reviewbot.resolve.source import Def, Source
from reviewbot.resolve.values import ModuleValue, Namespace, Value, options

if TYPE_CHECKING:
    from reviewbot.resolve.resolver import Resolver


def steps_of(specifier: str) -> list[str]:
    """Return the names of the folders and the file on a module's path."""
    *folders, last = specifier.split("/")
    return [*folders, last.partition(".")[0]] if folders else last.split(".")


class Modules:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._memo = resolver.memo
        self._imports: Table[tuple[Source, str], Meaning] = resolver.table()
        self._packages: Table[Source, dict[str, str]] = resolver.table()

    def imported(self, source: Source, specifier: str) -> Meaning:
        if (meaning := self._imports.get((source, specifier))) is None:
            module = source.modules.resolve(source.path, specifier)
            if module.origin is Origin.MISSING and self._resolver.files.leads_outside(source.path, steps_of(specifier)):
                module = module._replace(origin=Origin.EXTERNAL)
            meaning = self._imports[source, specifier] = self.meaning_of(module, source.modules, specifier)
        return meaning

    def meaning_of(self, module: Module, modules: ModuleMap, specifier: str) -> Meaning:
        if module.origin is Origin.MISSING:
            return Meaning(missing=Missing(specifier, is_module=True))
        return Meaning(values=(ModuleValue(module, modules),))

    def follow(self, source: Source, bindings: Sequence[Binding], space: int) -> Meaning:
        """Return what bindings of one name mean, with the imports among them followed."""
        if len(bindings) == 1 and bindings[0].binder is not Binder.IMPORT:
            return Meaning((Hit(source, bindings),))
        own = [binding for binding in bindings if binding.binder is not Binder.IMPORT]
        meanings = [Meaning((Hit(source, own),))] if own else []
        for binding in bindings:
            if binding.binder is Binder.IMPORT:
                key = "import", source, binding.value, space
                meanings.append(
                    self._memo.answer(key, NO_MEANING, UNKNOWN_MEANING, self._import, source, binding.value, space)
                )
        return merge(meanings)

    def _import(self, source: Source, expression: int, space: int) -> Meaning:
        return replace(self._resolver.evaluator.meaning(source, expression, space), imported=True, gate=None)

    # ---- Members

    def member(self, value: ModuleValue, name: str, space: int) -> Meaning:
        module = value.module
        meaning = self.bound_member(value, name, space)
        is_bound = meaning.is_found or (meaning.imported and meaning.exists)
        if is_bound and not (meaning.gate and space & Space.MACRO):
            return meaning
        if supplier := value.modules.supplier(module, space):
            supplied = self.bound_member(ModuleValue(supplier, value.modules), name, space & Space.MACRO)
            if supplied.is_found:
                return merge([meaning, supplied]) if is_bound else supplied
        if is_bound:
            return meaning
        if child := value.modules.child(module, name):
            return self.meaning_of(child, value.modules, f"{module.key}.{name}")
        if meaning.exists or meaning.missing:
            return meaning
        if module.origin is not Origin.REPOSITORY:
            return outside(name)
        return Meaning(missing=Missing(name, module.name or module.key))

    def bound_member(self, value: ModuleValue, name: str, space: int) -> Meaning:
        """Return what the module's own files say of a name: `NO_MEANING` if they certainly lack it."""
        key = "member", value.modules, value.module.key, len(value.module.files), name, space
        return self._memo.answer(key, NO_MEANING, UNKNOWN_MEANING, self._bound_member, value.module, name, space)

    def _bound_member(self, module: Module, name: str, space: int) -> Meaning:
        files = self._resolver.files
        paths: Sequence[str] = module.files
        if len(paths) > 2 and module.origin is Origin.REPOSITORY:
            holders = files.containing(name)
            paths = [path for path in paths if path in holders]
            files.prefetch(paths)
        meanings = []
        for path in paths:
            if source := self._resolver.source(path):
                meanings.append(self._exported(source, name, space))
            else:
                meanings.append(UNKNOWN_MEANING)
        return merge([meaning for meaning in meanings if meaning.is_found] or meanings or [NO_MEANING])

    def _exported(self, source: Source, name: str, space: int) -> Meaning:
        meaning = self._in_scope(source.definitions[0], source.facts.exports, name, space)
        if meaning.exists or name not in source.symbols or not source.modules.exports_unlisted(source.path):
            return meaning
        return self._in_scope(source.definitions[0], 0, name, space)

    def namespace_member(self, namespace: Def, name: str, space: int) -> Meaning:
        key = "namespace", namespace, name, space
        meaning = self._memo.answer(
            key, NO_MEANING, UNKNOWN_MEANING, self._in_scope, namespace, namespace.data.scope, name, space
        )
        if meaning.exists or meaning.missing:
            return meaning
        return outside(name) if namespace.source.in_prelude else Meaning(missing=Missing(name, namespace.name))

    def _in_scope(self, holder: Def, scope: int, name: str, space: int) -> Meaning:
        source = holder.source
        reexports = source.traits.names.reexports_imports
        bindings = without_narrowing(in_space(source.bindings[scope].get(name, ()), space))
        if not reexports:
            bindings = [binding for binding in bindings if binding.binder is not Binder.IMPORT]
        meaning = NO_MEANING
        if seen := reaching(source, bindings, LAST):
            meaning = self.follow(source, seen, space)
            if (visibility := min(binding.visibility for binding in seen)) is not Visibility.PUBLIC:
                meaning = replace(meaning, gate=(source.path, visibility))
            if meaning.exists:
                return meaning
        if reexports and (starred := self.through_wildcards(source, scope, name, space)).exists:
            return starred
        # A fallback is never asked for a name whose import fails, since that ends the whole module.
        has_fallback = not source.traits.members.fallbacks.isdisjoint(source.bindings[scope])
        if meaning.missing and has_fallback and all(binding.until == END for binding in seen):
            return meaning
        if holder.has(Flag.OPEN | Flag.DAMAGED) and not source.in_prelude:
            return UNKNOWN_MEANING
        return meaning if meaning.missing else NO_MEANING

    # ---- Wildcards

    def through_wildcards(self, source: Source, scope: int, name: str, space: int) -> Meaning:
        """Return what a scope's wildcard imports supply for a name. An external or unknown one may supply any."""
        possible = hidden = NO_MEANING
        alternatives: list[Meaning] = []
        for wildcard in source.wildcards.get(scope, ()):
            if wildcard.as_package:
                continue
            for value in options(self._resolver.evaluator.value(source, wildcard.source)):
                if not self._is_starred(source, value, name):
                    continue
                meaning = self._resolver.members.find(value, name, space)
                if (
                    meaning.is_found
                    and space == Space.METHOD
                    and source.traits.calls.overloading is Overloading.MOST_SPECIFIC
                ):
                    alternatives.append(meaning)
                elif meaning.is_found and _is_private_to_another(source, meaning):
                    hidden = replace(meaning, imported=True)
                elif meaning.is_found and source.traits.names.conditional_wildcards:
                    if all(other.definitions != meaning.definitions for other in alternatives):
                        alternatives.append(meaning)
                elif meaning.is_found:
                    return replace(meaning, imported=True, gate=None)
                elif meaning.exists:
                    possible = replace(meaning, imported=False)
        if alternatives:
            merged = replace(merge(alternatives), imported=True, gate=None)
            has_more = possible.exists and source.traits.calls.overloading is Overloading.MOST_SPECIFIC
            return replace(merged, doubt=doubt("another static import may have an overload")) if has_more else merged
        if hidden.exists and self._resolver.names.builtin(source, name, space).is_found:
            hidden = NO_MEANING
        return possible if possible.exists else hidden

    def _is_starred(self, source: Source, value: Value, name: str) -> bool:
        traits = source.traits
        if isinstance(value, (ModuleValue, Namespace)) and name == traits.names.default_export:
            return False
        if type(value) is ModuleValue and value.module.files:
            exporter = self._resolver.source(value.module.files[0]) if traits.names.star_skips_prefix else None
            if exporter and exporter.facts.starred is not None:
                return name in exporter.facts.starred
        return not (traits.names.star_skips_prefix and name.startswith(traits.names.star_skips_prefix))

    def package_named(self, source: Source, name: str) -> Meaning:
        """Return the module that an import binds under the module's own name."""
        specifiers = self._package_names(source)
        return replace(self.imported(source, specifiers[name]), imported=True) if name in specifiers else NO_MEANING

    def may_name_package(self, source: Source, name: str) -> bool:
        """Return whether a qualifier may be what an unseen package calls itself, since the guess at that is unused."""
        packages = self._package_names(source)
        owners = (each.owner for each in source.expressions if type(each) is Member) if packages else ()
        qualifiers = {source.spelling(owner) for owner in owners}
        return name in qualifiers and any(
            guess not in qualifiers and source.modules.resolve(source.path, specifier).origin is Origin.EXTERNAL
            for guess, specifier in packages.items()
        )

    def _package_names(self, source: Source) -> dict[str, str]:
        if (specifiers := self._packages.get(source)) is None:
            whole = [wildcard for wildcard in reversed(source.wildcards.get(0, ())) if wildcard.as_package]
            written = [getattr(source.expressions[wildcard.source], "specifier", "") for wildcard in whole]
            specifiers = self._packages[source] = {
                source.modules.resolve(source.path, specifier).name: specifier for specifier in written
            }
        return specifiers


def _is_private_to_another(source: Source, meaning: Meaning) -> bool:
    """Return whether a name is private to another package. It then counts only if no other wildcard supplies it."""
    if meaning.gate:
        path, visibility = meaning.gate
        return visibility is Visibility.PACKAGE and not source.modules.shares_package(source.path, path)
    return bool(meaning.definitions) and all(
        definition.data.visibility is Visibility.PACKAGE
        and not source.modules.shares_package(source.path, definition.path)
        for definition in meaning.definitions
    )
