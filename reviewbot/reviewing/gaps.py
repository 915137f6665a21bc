"""The files that a review wanted and could not read."""

from collections.abc import Iterator

from reviewbot.config import Settings
from reviewbot.reviewing.diff.comparison import Comparison
from reviewbot.reviewing.model import Gap

_PROGRAM_SUFFIXES = frozenset(
    """ada adb astro bash c cbl cc cjs clj cljc cljs cob coffee cpp cr cs cts cu cxx d dart elm erl ex exs f f90 f95 fs
    fsx gd gleam go groovy h hh hpp hrl hs hx hxx ipynb java jl js jsx kt kts lisp lua m mjs ml mli mm mojo mts nim
    pas php pl pm ps1 purs pxd py pyx r rb re res rkt rs scala scm sh sol sql sv svelte swift tcl ts tsx v vb vhd
    vue zig zsh""".split()  # noqa: SIM905
)
"""Of files that may hold definitions or callers. A change to data or prose hides no caller."""


def unread(comparison: Comparison, settings: Settings) -> Iterator[Gap]:
    base, head = comparison.base, comparison.head
    for change in comparison.pairing.changed:
        graph = head if change.new_path else base
        if settings.excludes(change.path):
            continue
        if why := graph.files.why_unread(change.path):
            yield Gap(change.path, why, routine=change.path not in graph.files.problems)
        elif source := graph.source(change.path):
            if source.facts.errors and change.new_path:
                yield Gap(change.path, f"syntax error at line {source.facts.errors[0]}")
            if change.old_path and (why := base.files.why_unread(change.old_path)):
                yield Gap(change.path, f"its earlier version could not be read: {why}")
        elif "." in change.path and (suffix := change.path.rpartition(".")[2].lower()) in _PROGRAM_SUFFIXES:
            yield Gap(change.path, f"`.{suffix}` files are not read", routine=True)
    yield from (Gap(path, why) for path, why in head.files.problems.items())
    yield from (Gap(path, "an expression is nested too deeply to resolve") for path in head.resolver.too_deep)
    yield from _hidden_callers(comparison)


def _hidden_callers(comparison: Comparison) -> Iterator[Gap]:
    """An unchanged file's syntax error matters if it calls a changed name with no site to show for it."""
    for edit in comparison.edits.all:
        if edit.implied or not edit.before or not edit.before.index or not edit.alters_use or edit.before.is_test:
            continue
        name, graph = edit.before.name, comparison.base if edit.vacates_name else comparison.head
        for source in graph.resolver.search.spellings(edit.before if edit.vacates_name else edit.definition):
            is_unseen = source.facts.errors and name not in source.sites and name not in source.symbols
            if (
                is_unseen
                and source.path not in comparison.pairing.new_paths
                and f"{name}(" in comparison.pairing.head.text(source.path)
            ):
                yield Gap(source.path, f"syntax error at line {source.facts.errors[0]}")
