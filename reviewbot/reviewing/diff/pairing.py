"""Pairs each definition of the base with its version in the head.

A wrong pair costs only wording: whether a site is valid is asked of each snapshot on its own.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from difflib import SequenceMatcher
from functools import cached_property
from posixpath import splitext

from reviewbot.facts import Flag, Kind
from reviewbot.git.diff import ChangedLines, FileChange, changed_lines
from reviewbot.index.file_types import is_program
from reviewbot.languages.fingerprints import Fingerprint
from reviewbot.resolve.graph.graph import Graph
from reviewbot.resolve.source import CALLABLES, Def, Source
from reviewbot.reviewing.diff.hashing import hashes
from reviewbot.reviewing.spelling import spell

_WORD = re.compile(r"\w+")
_QUOTED_WORD = re.compile(r"""(["'])([\w$]+)(?=\1)""")
_LEAST_SIMILARITY = 0.65
_LIKE_NAMES = 0.6
_MOST_COMPARISONS = 10_000
_Key = Callable[["Side", Def], Hashable]


class Side:
    """One of the two snapshots, with its text."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.files = graph.files
        self.resolver = graph.resolver
        self._texts: dict[str, bytes] = {}

    def text(self, path: str, start: int = 0, end: int | None = None) -> str:
        if path not in self._texts:
            self._texts[path] = (self.files.read(path) or "").encode(errors="replace")
        return self._texts[path][start:end].decode(errors="replace")

    def line(self, path: str, number: int) -> str:
        return "".join(self.files.lines(path)[number - 1 : number]).strip()

    def words(self, definition: Def) -> Counter[str]:
        words = Counter(_WORD.findall(self.text(definition.path, definition.data.start, definition.data.end)))
        del words[definition.name]
        return words


class Pairing:
    def __init__(
        self,
        base: Graph,
        head: Graph,
        changed: list[FileChange],
        skipped: Collection[FileChange] = (),
        reformatted: Collection[FileChange] = (),
    ) -> None:
        self.base, self.head = Side(base), Side(head)
        left_out = {*skipped, *reformatted}
        self._reformatted = {change.path for change in reformatted}
        self.changed = [change for change in changed if change not in left_out]
        """The files that are compared."""
        self.compared_paths = {new for _, new in self.changed if new}
        self.new_paths = {change.old_path: change.new_path for change in changed if change.old_path}
        self.old_paths = {change.new_path: change.old_path for change in changed if change.new_path}
        self.newer: dict[Def, Def] = {}
        """For the definitions of changed files only."""
        self.removed: list[Def] = []
        self.added: list[Def] = []
        self.hashes: dict[Def, Fingerprint] = {}
        self._places: dict[tuple[str, str], tuple[str, str]] = {}
        self._lines: dict[str, ChangedLines] = {}
        self._added_texts: dict[str, str] = {}
        base.files.prefetch([old for old, _ in self.changed if old])
        head.files.prefetch(self.compared_paths)
        self._pair()

    @cached_property
    def sources(self) -> list[Source]:
        """Return the compared files that the head holds."""
        return self.head.resolver.sources(self.compared_paths)

    @cached_property
    def ported(self) -> dict[str, str]:
        """Return each deleted file beside which the change adds its namesake in a language with no proofs."""
        moved = [change for change in self.changed if change.old_path != change.new_path]
        languages = ((new, self.head.files.language(new)) for _, new in moved if new)
        added = {
            splitext(new)[0]: new
            for new, language in languages
            if is_program(new) and not (language and language.traits.checks.proves_breaks)
        }
        return {old: added[stem] for old, _ in moved if old and (stem := splitext(old)[0]) in added}

    def in_head(self, definition: Def) -> Def | None:
        if definition.path in self.new_paths and definition.path not in self._reformatted:
            return self.newer.get(definition)
        return _same_in(self.head.graph, definition)

    def in_base(self, definition: Def) -> Def | None:
        if definition.path in self.old_paths and definition.path not in self._reformatted:
            return self._older.get(definition)
        return _same_in(self.base.graph, definition)

    def has_same_code(self, before: Def, after: Def) -> bool:
        return before in self.hashes and self.hashes[before] == self.hashes.get(after)

    def lines(self, new_path: str) -> ChangedLines:
        """Return how a changed file of the head differs from its version in the base."""
        if new_path not in self._lines:
            old_path = self.old_paths.get(new_path)
            self._lines[new_path] = changed_lines(
                self.base.text(old_path) if old_path else "", self.head.text(new_path)
            )
        return self._lines[new_path]

    def writes(self, path: str, line: int) -> bool:
        """Return whether the change writes a line of the head."""
        return path in self.old_paths and line in self.lines(path).added

    def added_text(self, new_path: str) -> str:
        """Return the lines that the change writes in a file, without their indentation."""
        if new_path not in self._added_texts:
            added = self.lines(new_path).added
            self._added_texts[new_path] = "\n".join(self.head.line(new_path, number) for number in added)
        return self._added_texts[new_path]

    @cached_property
    def added_product_text(self) -> str:
        """Return the lines that the change writes in all sources outside the tests."""
        return "\n".join(self.added_text(source.path) for source in self.sources if not source.in_test)

    @cached_property
    def added_strings(self) -> set[str]:
        """Return the single words that new lines of product code hold between quotes."""
        return {word for _, word in _QUOTED_WORD.findall(self.added_product_text)}

    @cached_property
    def _older(self) -> dict[Def, Def]:
        return {after: before for before, after in self.newer.items()}

    def _pair(self) -> None:
        old: list[Def] = []
        new: list[Def] = []
        files = []
        for old_path, new_path in self.changed:
            before = self.base.graph.source(old_path) if old_path else None
            after = self.head.graph.source(new_path) if new_path else None
            if new_path and not after and self.head.files.language(new_path):
                continue  # A file that cannot be read has not lost its definitions.
            files.append((before, after))
            old += before.definitions if before else []
            new += after.definitions if after else []
            if before and after:
                self.newer[before.definitions[0]] = after.definitions[0]
        self.hashes = hashes(self.base.files, self.head.files, files)
        old_levels, new_levels = _by_depth(old), _by_depth(new)
        for depth in sorted(old_levels.keys() | new_levels.keys()):
            self._pair_level(old_levels[depth], new_levels[depth])
        old_holders, new_holders = (
            [definition for definition in side if not definition.is_symbol] for side in (old, new)
        )
        self._pair_by(old_holders, new_holders, self._holder_key)
        taken = set(self.newer.values())
        self.removed = [definition for definition in old if definition.is_symbol and definition not in self.newer]
        self.added = [definition for definition in new if definition.is_symbol and definition not in taken]

    def _pair_level(self, old: list[Def], new: list[Def]) -> None:
        """Pair the symbols at one depth of nesting, by ever weaker evidence. Those around them are paired by now."""
        place, hashed = self._place, self.hashes
        in_place: list[_Key] = [
            lambda side, definition: (place(side, definition), hashed[definition]),
            lambda side, definition: (place(side, definition), hashed[definition].signature),
            lambda side, definition: (place(side, definition), hashed[definition].body, definition.has(Flag.OVERLOAD)),
            lambda side, definition: (place(side, definition), definition.data.flags & (Flag.SETTER | Flag.OVERLOAD)),
        ]
        for key in in_place:
            old, new = self._pair_by(old, new, key)
        old, new = self._pair_by(
            old, new, lambda _, definition: (definition.name, _category(definition), hashed[definition]), unique=True
        )
        old, new = self._pair_similar(
            old, new, lambda _, definition: (definition.qualified_name, _category(definition)), 0.4
        )
        old, new = self._pair_by(
            old, new, lambda _, definition: _moved_function_key(definition, hashed[definition]), unique=True
        )
        self._pair_similar(
            old, new, lambda side, definition: (place(side, definition)[:2], _category(definition)), _LEAST_SIMILARITY
        )

    def _pair_by(
        self, old: list[Def], new: list[Def], key: _Key, *, unique: bool = False
    ) -> tuple[list[Def], list[Def]]:
        for befores, afters in self._groups(old, new, key):
            if not unique or len(befores) == len(afters) == 1:
                for before, after in zip(befores, afters, strict=False):
                    self._join(before, after)
        return self._unpaired(old, new)

    def _pair_similar(self, old: list[Def], new: list[Def], key: _Key, least: float) -> tuple[list[Def], list[Def]]:
        for befores, afters in self._groups(old, new, key):
            if len(befores) * len(afters) > _MOST_COMPARISONS:
                continue
            words = {definition: self.base.words(definition) for definition in befores} | {
                definition: self.head.words(definition) for definition in afters
            }
            scored = [
                (_similarity(words[earlier], words[other]), earlier, other) for earlier in befores for other in afters
            ]
            for score, before, after in sorted(scored, key=lambda entry: -entry[0]):
                if score >= least and before in words and after in words and self._may_be_same(before, after):
                    self._join(before, after)
                    del words[before], words[after]
        return self._unpaired(old, new)

    def _may_be_same(self, before: Def, after: Def) -> bool:
        """Return whether two like definitions may be one. Fields of one type differ only by name and place."""
        if before.kind is not Kind.FIELD or SequenceMatcher(None, before.name, after.name).ratio() >= _LIKE_NAMES:
            return True
        earlier = _previous(before)
        return (self.newer.get(earlier) if earlier else None) is _previous(after)

    def _groups(self, old: list[Def], new: list[Def], key: _Key) -> Iterable[tuple[list[Def], list[Def]]]:
        groups: defaultdict[Hashable, tuple[list[Def], list[Def]]] = defaultdict(lambda: ([], []))
        for position, (side, definitions) in enumerate([(self.base, old), (self.head, new)] if old and new else []):
            for definition in definitions:
                groups[key(side, definition)][position].append(definition)
        return [group for group in groups.values() if all(group)]

    def _unpaired(self, old: list[Def], new: list[Def]) -> tuple[list[Def], list[Def]]:
        taken = {self.newer[definition] for definition in old if definition in self.newer}
        return [definition for definition in old if definition not in self.newer], [
            definition for definition in new if definition not in taken
        ]

    def _join(self, before: Def, after: Def) -> None:
        self.newer[before] = after
        if before.is_symbol:
            self._places[before.path, before.qualified_name] = after.path, after.qualified_name

    def _place(self, side: Side, definition: Def) -> tuple[str, str, str]:
        """Return the file, outer name and own name that a symbol has in the head, if it only followed what holds it."""
        path, outer = definition.path, definition.qualified_name.removesuffix(definition.name).removesuffix(".")
        if side is self.base:
            followed = self._places.get((path, outer))
            path, outer = followed or (self.new_paths.get(path) or path, outer)
        return path, outer, definition.name

    def _holder_key(self, side: Side, holder: Def) -> Hashable:
        """Return the key that pairs an extension or an unnamed type: where it stands and what it implements."""
        around = self.newer.get(holder.symbol) if side is self.base else holder.symbol
        return around, holder.kind, holder.name, *(spell(holder.source, base.type) for base in holder.data.bases)


def _same_in(graph: Graph, definition: Def) -> Def | None:
    """Return a definition as another snapshot has it, whose file has the same syntax tree."""
    source = graph.source(definition.path)
    if source and len(source.facts.definitions) != len(definition.source.facts.definitions):
        return next(iter(graph.definitions(definition.id)), None)  # A comment can define a type.
    return source.definitions[definition.index] if source else None


def _by_depth(definitions: list[Def]) -> defaultdict[int, list[Def]]:
    levels = defaultdict(list)
    for definition in definitions:
        if definition.is_symbol and definition.index:
            levels[sum(bool(outer.name) for outer in definition.outward())].append(definition)
    return levels


def _previous(field: Def) -> Def | None:
    """Return the field that stands before one in its type."""
    earlier = (field.source.definitions[index] for index in range(field.index - 1, field.data.parent, -1))
    return next((other for other in earlier if other.kind is Kind.FIELD and other.parent is field.parent), None)


def _category(definition: Def) -> tuple[str, Kind]:
    return _family(definition.source), Kind.FUNCTION if definition.kind in CALLABLES else definition.kind


def _family(source: Source) -> str:
    return source.language.family


def _moved_function_key(definition: Def, fingerprint: Fingerprint) -> Hashable:
    """Return the key that pairs a function both renamed and moved. Short ones are too often alike to be paired."""
    is_distinctive = definition.kind in CALLABLES and definition.data.end_line - definition.data.start_line >= 3
    return (_family(definition.source), fingerprint) if is_distinctive else definition


def _similarity(first: Counter[str], other: Counter[str]) -> float:
    return 2 * (first & other).total() / max(first.total() + other.total(), 1)
