"""What the change does to each definition."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from reviewbot.facts import MODULE_NAME, NONE, Definition, FileFacts, Flag, Kind, Passing, Role
from reviewbot.languages.language import Files, Language, ModuleMap
from reviewbot.languages.packed import Facts
from reviewbot.languages.packing import pack
from reviewbot.resolve.source import CALLABLES, TYPES, Def, Source
from reviewbot.reviewing.diff.pairing import Pairing
from reviewbot.reviewing.model import ChangeKind
from reviewbot.reviewing.spelling import spell

FUNCTIONS = CALLABLES | {Kind.PROPERTY}
CONTAINERS = TYPES | {Kind.MODULE, Kind.NAMESPACE}
VERSION = re.compile(r"\d+\.\d+[\w.+-]*")
_PACKAGE = re.compile(r"[@\w][\w./-]*")
_INCIDENTAL_FLAGS = (
    Flag.STORED
    | Flag.DAMAGED
    | Flag.TEST
    | Flag.CONDITIONAL
    | Flag.OPEN
    | Flag.CLOSED
    | Flag.OVERRIDE
    | Flag.TYPE_CHECK_ONLY
)


class Edit(Struct, eq=False):
    before: Def | None
    after: Def | None
    kinds: list[ChangeKind]
    implied: bool = False
    """It follows from another edit, as a removed class's methods do, and is listed only if it has a finding."""
    configures: bool = False
    """It is to a file such as a manifest, which says what the imports of others mean."""

    @property
    def definition(self) -> Def:
        """Return the definition in the head or, if it was removed, in the base."""
        definition = self.after or self.before
        assert definition
        return definition

    @property
    def symbol(self) -> str:
        return self.definition.id

    @property
    def alters_use(self) -> bool:
        """Return whether it can make a site invalid by itself."""
        return self.kinds != ["body"]

    @property
    def alters_code(self) -> bool:
        return "signature" in self.kinds or "body" in self.kinds

    @property
    def removes_old_name(self) -> bool:
        return any(kind in self.kinds for kind in ("removed", "renamed", "moved"))


class Edits:
    def __init__(self, pairing: Pairing) -> None:
        self._pairing = pairing
        found = [self._edit_between(before, after) for before, after in pairing.newer.items() if before.is_symbol]
        found += [
            self._addition_or_removal(definition, None)
            for definition in pairing.removed
            if not self.may_be_unparsed(definition)
        ]
        found += [self._addition_or_removal(None, definition) for definition in pairing.added]
        found += _manifest_edits(pairing)
        self.all = sorted(filter(None, found), key=lambda edit: (edit.definition.path, edit.definition.data.start))
        self._by_definition = {
            definition: edit for edit in self.all for definition in (edit.before, edit.after) if definition
        }

    @cached_property
    def touch_tests(self) -> bool:
        """Return whether the change writes or edits a test."""
        in_files = any(source.in_test for source in self._pairing.sources)
        return in_files or any(edit.after and edit.after.is_test for edit in self.all)

    @cached_property
    def renamed(self) -> dict[str, str]:
        """Return the new name of each renamed definition, by its old one."""
        return {before.name: after.name for before, after in self._displaced if before.name != after.name}

    @cached_property
    def renamed_parameters(self) -> dict[tuple[str, str], str]:
        """Return the new name of each renamed parameter, by the old names of its function and of itself."""
        return {
            (edit.before.name, old): new
            for edit in self.all
            if edit.before and edit.after and "signature" in edit.kinds
            for old, new in renamed_parameters(edit.before, edit.after).items()
        }

    @cached_property
    def moved(self) -> set[str]:
        """Return the names of the definitions outside types that went to another file."""
        return {after.name for before, after in self._displaced if before.path != after.path and not after.holder}

    @property
    def _displaced(self) -> list[tuple[Def, Def]]:
        return [(edit.before, edit.after) for edit in self.all if edit.before and edit.after and edit.removes_old_name]

    def of(self, definition: Def) -> Edit | None:
        """Return the edit to a definition of either snapshot."""
        return self._by_definition.get(definition)

    def file_move_or_deletion(self, before: Def) -> Edit | None:
        """Return the move or deletion of the whole file that held a definition."""
        edit = self.of(before.source.definitions[0])
        return edit if edit and edit.removes_old_name else None

    def _edit_between(self, before: Def, after: Def) -> Edit | None:
        old, new = self._pairing.hashes[before], self._pairing.hashes[after]
        kinds: list[ChangeKind] = []
        if before.name != after.name:
            kinds.append("renamed")
        if before.path != after.path or _outer_name(before) != _outer_name(after):
            kinds.append("moved")
        if old.signature != new.signature or _declaration(before) != _declaration(after):
            kinds.append("signature")
        has_new_body = old.body != new.body or before.data.implied_value != after.data.implied_value
        if has_new_body and (after.kind not in CONTAINERS or _own_code(before) != _own_code(after)):
            kinds.append("body")
        if after.kind is Kind.MODULE:
            # Its imports and exports may have changed, and whatever that breaks needs a symbol to be about.
            return Edit(before, after, kinds or ["body"], implied=not kinds)
        follows_parent = kinds == ["moved"] and self._pairing.in_head(_outer(before)) is _outer(after)
        return Edit(before, after, kinds, follows_parent or is_local(after)) if kinds else None

    def _addition_or_removal(self, before: Def | None, after: Def | None) -> Edit:
        edit = Edit(before, after, ["added" if after else "removed"])
        definition, outer = edit.definition, _outer(edit.definition)
        counterpart = self._pairing.in_base(outer) if after else self._pairing.in_head(outer)
        edit.implied = not definition.index or is_local(definition) or (outer.index > 0 and not counterpart)
        return edit

    def may_be_unparsed(self, definition: Def) -> bool:
        """Return whether a definition seems removed only because of a syntax error: its file still holds its name."""
        path = self._pairing.new_paths.get(definition.path)
        source = self._pairing.head.graph.source(path) if path else None
        if not source or not source.facts.errors:
            return False
        return bool(re.search(rf"(?<!\w){re.escape(definition.name)}(?!\w)", self._pairing.head.text(source.path)))


def _manifest_edits(pairing: Pairing) -> Iterator[Edit]:
    """Yield an edit for each changed manifest, as a module that defines nothing."""
    base, head = pairing.base, pairing.head
    others = [change for change in pairing.changed if not head.files.language(change.path)]
    for language in proving_languages(head.files) if others else ():
        modules = head.resolver.module_map(language)
        for change in others:
            if not any(path and modules.configures(path) for path in change):
                continue
            old, new = base.text(change.old_path or ""), head.text(change.new_path or "")
            layout = modules.layout(change.path)
            keeps_layout = layout is not None and layout == base.resolver.module_map(language).layout(change.path)
            if change.old_path != change.new_path or _may_redirect(modules, change.path, old, new, keeps_layout):
                before = _as_module(change.old_path, old, language, modules) if change.old_path else None
                after = _as_module(change.new_path, new, language, modules) if change.new_path else None
                kind: ChangeKind = "body" if before and after else "added" if after else "removed"
                yield Edit(before, after, [kind], implied=True, configures=True)


def _may_redirect(modules: ModuleMap, path: str, old: str, new: str, keeps_layout: bool) -> bool:
    """Return whether a manifest's new text may change what an import means.

    It does not if no changed line names one of the repository's packages, and either its layout is known to be the same
    or it only changes version numbers and pins more packages.
    """
    pinned = {VERSION.sub("0.0", line).rstrip(",") for line in new.splitlines() if VERSION.search(line)}
    before, after = ([VERSION.sub("0.0", line).rstrip(",") for line in text.splitlines()] for text in (old, new))
    added = pinned.difference(before)
    if not keeps_layout and before != [line for line in after if line not in added]:
        return True
    written = [name for line in {*before} ^ {*after} for name in _PACKAGE.findall(line)]
    names = {spelling for name in written for spelling in (name, name.replace("-", "_"), name.partition("-")[0])}
    return any(modules.offered(path, name) for name in names)


def proving_languages(files: Files) -> list[Language]:
    """Return one language of each family in which breaks are proved and the snapshot has a source."""
    samples = {path.rpartition(".")[2]: path for path in files.sources}
    languages = filter(None, map(files.language, sorted(samples.values())))
    return list({language.family: language for language in languages if language.traits.checks.proves_breaks}.values())


def _as_module(path: str, text: str, language: Language, modules: ModuleMap) -> Def:
    module = Definition(Kind.MODULE, MODULE_NAME, NONE, 1, 0, 1, text.count("\n") or 1, 0, 0, len(text))
    return Source(path, Facts(pack(FileFacts([module], [], [], [], []))), language, modules).definitions[0]


def renamed_parameters(before: Def, after: Def) -> dict[str, str]:
    """Return the new name of each parameter that keeps its place under another, by its old one."""
    olds, news = (
        [own.name for own in version.data.parameters if own.passing is not Passing.RECEIVER]
        for version in (before, after)
    )
    return {old: new for old, new in zip(olds, news, strict=False) if old not in news and new not in olds}


def are_functions(before: Def, after: Def) -> bool:
    return before.kind in FUNCTIONS and after.kind in FUNCTIONS


def is_local(definition: Def) -> bool:
    return outermost_function(definition) is not definition or definition.has(Flag.LOCAL)


def outermost_function(definition: Def) -> Def:
    """Return the named function whose body a definition is part of, or else the definition itself."""
    return next(
        (outer for outer in reversed(list(definition.outward())) if outer.kind in FUNCTIONS and outer.name), definition
    )


def _outer(definition: Def) -> Def:
    return (definition.parent or definition).symbol


def _outer_name(definition: Def) -> str:
    return definition.qualified_name.removesuffix(definition.name)


def _declaration(definition: Def) -> tuple[object, ...]:
    """Return a definition's kind, flags, visibility and type, which `export` or a decorator may set from elsewhere."""
    data = definition.data
    flags = data.flags & ~_INCIDENTAL_FLAGS
    declared = data.type != NONE and spell(definition.source, data.type)
    return definition.kind, flags, data.visibility, declared, data.intake, data.keywords


def _own_code(container: Def) -> Counter[str]:
    """Return what a type or module does itself.

    The keywords and imports that stand between its members are not that.
    """
    source = container.source
    imports = {site.line for site in source.facts.import_sites}
    return Counter(
        spell(source, site.expression)
        for site in source.sites_by_symbol.get(container, ())
        if site.role in (Role.CALL, Role.WRITE) and site.line not in imports
    )
