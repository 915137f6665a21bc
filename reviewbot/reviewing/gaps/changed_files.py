"""Gaps for the changed files that could not be read."""

import re
from collections.abc import Collection, Iterator

from reviewbot.config import Settings
from reviewbot.facts import Flag
from reviewbot.git.diff import FileChange
from reviewbot.git.objects import Unread
from reviewbot.index.file_types import is_program, unread_type
from reviewbot.index.skipping import GENERATED
from reviewbot.languages.language import Language
from reviewbot.resolve.source import Source
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.gaps.file_gap import file_gap, remedy_for
from reviewbot.reviewing.model import Gap

_SAMPLE_FOLDER = re.compile(
    r"(?:^|/)(?:[._]*(?:test[_-]?(?:data|cases)|(?:test)?fixtures?|snapshots|scaffolds?)_*|[^/]*\{\{[^/]*)/"
    r"|(?:^|/)tests?/(?:.*/)?expected[^/]*(?:/|$)",
    re.I,
)
_MARKER_REMEDY = "Mend it or, if the code is valid, put a `reviewbot: ignore` comment on that line."


def gaps(comparison: Comparison, names: Collection[str], settings: Settings) -> Iterator[Gap]:
    """Yield a gap for each changed file that was skipped, is unreadable or has a syntax error.

    `names` are those that the change removes or whose signature it alters.
    """
    for change in comparison.pairing.changed:
        if settings.excludes(change.path):
            continue
        if language := comparison.head.files.language(change.path):
            yield from _for_source(comparison, change, language, names, settings)
        elif is_program(change.path):
            yield Gap(change.path, unread_type(change.path), routine=True, cause="skipped")


def is_sample(path: str, language: Language) -> bool:
    """Return whether a file lies among tests or their data, where some are broken on purpose."""
    return language.is_test_file(path) or is_in_sample_folder(path)


def is_in_sample_folder(path: str) -> bool:
    """Return whether a file is data for a test or a pattern for a generator, and so is no part of the program."""
    return bool(_SAMPLE_FOLDER.search(path))


def _for_source(
    comparison: Comparison, change: FileChange, language: Language, names: Collection[str], settings: Settings
) -> Iterator[Gap]:
    base, head, path = comparison.base, comparison.head, change.path
    old_problem = base.files.why_unread(change.old_path) if change.old_path else None
    problem = head.files.why_unread(path) if change.new_path else old_problem
    if problem and (problem == GENERATED or path not in (head if change.new_path else base).files.problems):
        yield Gap(path, problem, routine=True, cause="skipped")
        return
    old = base.source(change.old_path) if change.old_path else None
    new = head.source(path) if change.new_path else None
    was_unreadable = bool(old_problem or (old and old.facts.errors))

    def may_hide_break() -> bool:
        if not language.traits.checks.proves_breaks:
            return False
        if Unread.MISSING.value in (problem, old_problem) or not (was_unreadable or is_sample(path, language)):
            return True
        may_call = not is_in_sample_folder(path) and any(path in head.files.containing(name) for name in names)
        return may_call or _is_used(comparison, change, language)

    if problem or (old_problem and change.old_path in base.files.problems):
        reason = problem or f"its earlier version could not be read: {old_problem}"
        remedy = remedy_for(problem or old_problem or "")
        yield file_gap(path, reason, "unreadable", remedy, may_hide_break=may_hide_break())
    elif new and new.facts.errors and _makes_code(path, head.files.read(path) or ""):
        yield Gap(path, "it is a template that makes code, so it is read only in part", routine=True, cause="skipped")
    elif new and new.facts.errors:
        lines = _errors_in_change(comparison, old, new)
        if settings.allow_markers:
            lines = [line for line in lines if not {line, line - 1} & set(new.facts.markers)]
        reason = f"syntax error at line {(lines or new.facts.errors)[0]}"
        remedy = _MARKER_REMEDY if settings.allow_markers else "Mend it."
        yield file_gap(path, reason, "syntax-error", remedy, may_hide_break=bool(lines) and may_hide_break())
    elif (
        old
        and new
        and old.path == path
        and base.files.read(path) == (text := head.files.read(path) or "")
        and "\ufffd" in text
    ):
        yield Gap(path, "it is not UTF-8, so an edit to its other bytes is not seen", cause="unreadable")


def _makes_code(path: str, text: str) -> bool:
    return bool(
        re.search(r"(?:^|/)(?:templates|layouts)/", path) and re.search(r"\{%|\{\{-? ?(?:range|if|end|\$\w+ :=)", text)
    )


def _errors_in_change(comparison: Comparison, old: Source | None, new: Source) -> list[int]:
    """Return the lines of the syntax errors that are new, or that lie in a definition which the change edits."""
    errors = list(new.facts.errors)
    if not old or len(errors) > len(old.facts.errors):
        added = comparison.pairing.lines(new.path).added
        return sorted(errors, key=lambda line: line not in added)
    touched = {line for hunk in comparison.pairing.lines(new.path).hunks for line in hunk.new or [hunk.new.start]}
    return [line for line in errors if not touched.isdisjoint(_unparsed_lines(new, line))]


def _unparsed_lines(source: Source, error: int) -> range:
    """Return the lines that an error may have spoiled: its innermost definition's, or those between two definitions."""
    named = [definition.data for definition in source.definitions if definition.index and definition.name]
    if around := [data for data in named if data.start_line <= error <= data.end_line and data.flags & Flag.DAMAGED]:
        return range(around[-1].start_line, around[-1].end_line + 1)
    start = max((data.end_line for data in named if data.end_line < error), default=0)
    stop = min(
        (data.start_line for data in named if data.start_line > error), default=source.definitions[0].data.end_line + 1
    )
    return range(start + 1, stop)


def _is_used(comparison: Comparison, change: FileChange, language: Language) -> bool:
    """Return whether another file imports this one, or sees its names with no import."""
    graph, path = (comparison.base, change.old_path) if change.old_path else (comparison.head, change.path)
    modules = graph.resolver.module_map(language)
    folder = path[: path.rfind("/") + 1]
    neighbours = (other for other in graph.files.sources if other.startswith(folder) and other != path)
    if not is_in_sample_folder(path) and any(
        graph.resolver.reach.sees_without_import(other, path) for other in neighbours
    ):
        return True
    importers = graph.resolver.sources(other for other in modules.importers(path) if other != path)
    return any(_imports(source, path) for source in importers if source.modules is modules)


def _imports(source: Source, path: str) -> bool:
    for specifier, name in source.imports:
        module = source.modules.resolve(source.path, specifier)
        child = source.modules.child(module, name) if name else None
        if path in module.files or (child and path in child.files):
            return True
    return False
