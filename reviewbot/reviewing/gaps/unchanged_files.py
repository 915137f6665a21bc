"""Gaps for the files that may use what the change alters, and were not read."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from posixpath import basename, dirname

from reviewbot.facts import Kind
from reviewbot.git.objects import Unread
from reviewbot.index.file_types import is_program, unread_type
from reviewbot.index.skipping import BUILT, EXCLUDED, GENERATED, VENDORED
from reviewbot.resolve.resolution import Status
from reviewbot.resolve.source import CALLABLES, Def, Source
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.diff.edits import Edit
from reviewbot.reviewing.gaps.changed_files import is_in_sample_folder
from reviewbot.reviewing.gaps.file_gap import file_gap, remedy_for
from reviewbot.reviewing.model import Gap
from reviewbot.reviewing.places import TEMPLATES
from reviewbot.reviewing.spelling import counted, quoted
from reviewbot.reviewing.vocabulary import is_distinctive

_MOST_LISTED = 20
_TOO_DEEP = "an expression is nested too deeply to resolve"


def altered_names(comparison: Comparison) -> dict[str, Def]:
    """Return the names that the change removes or whose signature it alters, each with its definition in the base."""
    altered = [edit.before for edit in comparison.edits.all if edit.before and _may_break(edit)]
    # Of two namesakes the last is kept, and that must not be a test's.
    return {_name_at_use(before): before for before in sorted(altered, key=lambda before: not before.source.in_test)}


def gaps(comparison: Comparison, names: Mapping[str, Def]) -> Iterator[Gap]:
    yield from _unreadable(comparison, names)
    yield from _with_syntax_error(comparison)
    yield from _not_searched(comparison, names)


def _may_break(edit: Edit) -> bool:
    before = edit.before
    if not before or edit.configures or before.is_test or not edit.alters_use:
        return False
    is_route_handler = "/" in before.name
    if is_route_handler or before.kind in (Kind.SECTION, Kind.KEY) or before.source.language.is_template:
        return False
    return not edit.implied if before.index else edit.removes_old_name and before.source.traits.checks.proves_breaks


def _name_at_use(definition: Def) -> str:
    """Return the word that a user writes: a constructor's type, and the file or folder of a module or its default."""
    if definition.kind is Kind.MODULE or (definition.name == "default" and definition.data.parent == 0):
        stem = basename(definition.path).partition(".")[0]
        return basename(dirname(definition.path)) or stem if stem in ("__init__", "index", "mod") else stem
    is_constructor = (
        definition.kind is Kind.CONSTRUCTOR or definition.name in definition.source.traits.members.constructors
    )
    return definition.holder.name if is_constructor and definition.holder else definition.name


def _unreadable(comparison: Comparison, names: Mapping[str, Def]) -> Iterator[Gap]:
    """Yield the sources that the review asked for and could not read."""
    head, pairing = comparison.head, comparison.pairing
    problems = {path: why for path, why in head.files.problems.items() if path not in pairing.old_paths}
    for path, why in (dict.fromkeys(head.resolver.too_deep, _TOO_DEEP) | problems).items():
        language = head.files.language(path)
        is_reviewed = language and language.traits.checks.proves_breaks and not head.files.is_generated(path)
        family = language.family if language and is_reviewed else None
        own = {name: definition for name, definition in names.items() if definition.source.language.family == family}
        is_unsearched = why in (Unread.TOO_LARGE.value, Unread.UNREADABLE.value, Unread.CHANGED.value, "binary")
        may_hide_break = why == Unread.MISSING.value or any(
            is_unsearched or (path in head.files.containing(name) and _may_use(comparison, path, definition))
            for name, definition in own.items()
        )
        yield file_gap(path, why, "unreadable", remedy_for(why), may_hide_break=may_hide_break)


def _may_use(comparison: Comparison, path: str, definition: Def) -> bool:
    return comparison.base.resolver.reach.may_use(path, definition.source, is_member=bool(definition.holder))


def _with_syntax_error(comparison: Comparison) -> Iterator[Gap]:
    """Yield the unchanged files in which a syntax error swallows a call of an altered name."""
    pairing = comparison.pairing
    names: defaultdict[str, set[str]] = defaultdict(set)
    for edit in comparison.edits.all:
        if edit.before and edit.before.index and _may_break(edit):
            names[edit.before.source.language.family].add(edit.before.name)
    for graph in (comparison.base, comparison.head) if names else ():
        for source in graph.resolver.sources(graph.resolver.paths_read):
            if not source.facts.errors or source.path in pairing.new_paths or source.path in pairing.old_paths:
                continue
            unseen = names[source.language.family].difference(source.sites, source.symbols)
            if any(re.search(rf"(?<!\w){re.escape(name)}\(", pairing.head.text(source.path)) for name in unseen):
                reason = f"syntax error at line {source.facts.errors[0]}"
                may_hide_break = source.traits.checks.proves_breaks and not is_in_sample_folder(source.path)
                yield file_gap(source.path, reason, "syntax-error", "Mend it.", may_hide_break=may_hide_break)


def _not_searched(comparison: Comparison, names: Mapping[str, Def]) -> Iterator[Gap]:
    """Yield the skipped files, and those of unknown types, that hold an altered name."""
    held: defaultdict[str, list[str]] = defaultdict(list)
    reasons: dict[str, str] = {}
    for name, definition in names.items():
        for path, why in comparison.head.files.unread_containing(name, definition.source.language.family).items():
            if _may_mean(comparison, path, name, definition):
                held[path].append(name)
                reasons[path] = why
    found = [
        Gap(
            path,
            f"holds {quoted(held[path])}, and {_what_was_left_undone(path, why)}",
            routine=not _is_likely_user(comparison, path, why, [names[name] for name in held[path]]),
            cause="skipped",
        )
        for path, why in reasons.items()
    ]
    found.sort(key=lambda gap: (gap.routine, not is_program(gap.path), gap.path))
    yield from found[:_MOST_LISTED]
    if rest := found[_MOST_LISTED:]:
        reason = f"it and {counted(len(rest) - 1, 'more unread file')} hold names that the change alters"
        yield Gap(rest[0].path, reason, rest[0].routine, "skipped")


def _may_mean(comparison: Comparison, path: str, name: str, definition: Def) -> bool:
    """Return whether a word in an unread file may be the definition's name, and is not there by chance.

    Outside code, a plain word such as `fetch` counts only beside the name of the type or module that holds it.
    """
    if is_program(path):
        return True
    if definition.source.in_test:
        return False
    if is_distinctive(name) or re.search(TEMPLATES, path):
        return True
    holder, module = definition.holder, _name_at_use(definition.source.definitions[0])
    around = holder.name if holder and holder.name not in ("", name) else module
    text = comparison.head.files.read(path) or ""
    word = re.escape(around)  # A pattern that starts with fixed text is many times quicker.
    return bool(re.search(rf"{word}\b(?<=[./]{word})" if around == name else rf"{word}\b(?<!\w{word})", text))


def _what_was_left_undone(path: str, why: str) -> str:
    """A file of a type with no parser is still searched for leftovers, so it is not called unread."""
    return "was not parsed: it is searched only as text" if why == unread_type(path) else f"was not read: {why}"


def _is_likely_user(comparison: Comparison, path: str, why: str, definitions: list[Def]) -> bool:
    """Return whether one of the project's own programs, which the change leaves alone, imports the symbol's module."""
    if why in (VENDORED, BUILT, EXCLUDED) or not is_program(path) or path in comparison.pairing.old_paths:
        return False
    if why == GENERATED and (source := comparison.base.source(path)):
        edits = [] if source.modules.is_stub(path) else filter(None, map(comparison.edits.of, definitions))
        return any(_is_at_risk(comparison, source, edit) for edit in edits)
    text = comparison.head.files.read(path) or ""
    return any(_names_with_module(text, definition) for definition in definitions if definition.data.parent == 0)


def _is_at_risk(comparison: Comparison, source: Source, edit: Edit) -> bool:
    """Return whether a generated file uses what an edit takes away, or calls what it gives a new signature."""
    before, later = edit.before, comparison.head.source(source.path)
    if not before or not later:
        return False
    for site in source.sites.get(before.name, ()):
        was = comparison.base.usage(source, site).resolution
        if was.status is Status.FOUND and was.uses(before):
            is_retyped = before.kind in CALLABLES and "signature" in edit.kinds
            if is_retyped or comparison.head.usage(later, site).resolution.missing:
                return True
    return False


def _names_with_module(text: str, definition: Def) -> bool:
    """Return whether a text imports a symbol's module, or writes the symbol after it."""
    module, name = (re.escape(_name_at_use(own)) for own in (definition.source.definitions[0], definition))
    return bool(
        re.search(rf"\b(?:c?import|from|require|use|include)\b.*\b{module}\b|\b{module}(?:\.|::){name}\b", text)
    )
