"""The places where a rename must write, and those where it might have to but cannot know."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, partial
from itertools import accumulate
from typing import TYPE_CHECKING, Literal

from reviewbot.facts import Call, Flag, Kind, Role
from reviewbot.queries.answers import QueryError
from reviewbot.queries.syntax import root_of
from reviewbot.queries.workspace import View
from reviewbot.resolve.graph.graph import Usage
from reviewbot.resolve.graph.model import SymbolNode
from reviewbot.resolve.resolution import CONFIDENT, Status
from reviewbot.resolve.source import TYPES, Def, Source
from reviewbot.resolve.values import Instance

if TYPE_CHECKING:
    from tree_sitter import Node

Place = tuple[int, int]
"""A line from 1, and a column in bytes from 0."""
_UNNAMEABLE = frozenset({Kind.MODULE, Kind.SECTION, Kind.CONSTRUCTOR})


def word(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")


def family_of(view: View, symbol: SymbolNode) -> list[Def]:
    """The definitions that must share a name: overloads, overrides and their bases, a type's constructors."""
    resolver, family = view.graph.resolver, view.graph.definitions(symbol.id)
    if not family or family[0].kind in _UNNAMEABLE:
        raise QueryError(f"A {symbol.kind} cannot be renamed.", "Name a function, type, member or variable.")
    if not family[0].source.traits.checks.proves_breaks:
        language = family[0].source.language.name
        raise QueryError(f"Uses in {language} are only guessed, so a rename would not be safe.", "See `references`.")
    for one in family:  # It grows on the way.
        related = [*resolver.overrides.overridden(one), *resolver.overrides.overriders(one), *_same_field(view, one)]
        if outside := next((other for other in related if other.source.in_prelude), None):
            raise QueryError(
                f"{one.id} implements `{outside.qualified_name}`, which is not the repository's.", "Keep its name."
            )
        if one.kind in TYPES:
            related += view.graph.definitions(f"{one.id}.{one.name}")
        for other in related:
            family += [same for same in view.graph.definitions(other.id) if same not in family]
    return family


def _same_field(view: View, member: Def) -> Iterator[Def]:
    """Where members are looked up by name at run time, a subtype's field is its base's."""
    resolver, holder = view.graph.resolver, member.holder
    if (
        holder
        and holder.kind in TYPES
        and (holder.source.traits.members.dynamic_members or holder.source.traits.types.structural_types)
    ):
        for relative in (*resolver.hierarchy.supertypes(holder), *resolver.search.subtypes(holder)):
            if not relative.source.in_prelude:
                yield from (one for one in relative.source.symbols.get(member.name, ()) if one.holder is relative)


class Sites:
    def __init__(self, view: View, family: list[Def], new_name: str) -> None:
        self.edits: dict[str, dict[Place, str]] = {}
        """For each file, what replaces the old name at each place."""
        self.notices: list[str] = []
        self._view, self._family = view, family
        self._old, self._new = family[0].name, new_name
        self._word = word(self._old)
        self._guessed: set[tuple[str, Place]] = set()
        self._root = cache(partial(root_of, view))
        self._line_starts = cache(lambda path: [0, *accumulate(len(one.encode()) + 1 for one in view.lines(path))])
        for definition in family:
            self._rename(definition)
        for path in list(self.edits):
            if (source := view.graph.source(path)) and self._old in (source.facts.starred or ()):
                self._in_list_of_exports(source)

    def why_left(self, path: str, line: int) -> Literal["guessed", "unresolved", "text"] | None:
        """None if each old name on the line is renamed, or is known to mean something else."""
        places = [place for place in self._places(path, line) if place not in self.edits.get(path, ())]
        if any((path, place) in self._guessed for place in places):
            return "guessed"
        if not (source := self._view.graph.source(path) if path in self._view.files.sources else None):
            return "text" if places else None
        known = {(one.data.line, one.data.column) for one in source.symbols.get(self._old, ())}
        unresolved: set[Place] = set()
        for site in source.sites.get(self._old, ()):
            resolution = self._view.graph.usage(source, site).resolution
            is_unsure = resolution.status is Status.UNKNOWN or any(map(resolution.uses, self._family))
            (unresolved if is_unsure else known).add((site.line, site.column))
        if any(place in unresolved for place in places):
            return "unresolved"
        return "text" if any(place not in known for place in places) else None

    def _rename(self, definition: Def) -> None:
        resolver = self._view.graph.resolver
        if self._view.files.is_generated(definition.path):
            raise QueryError(f"{definition.path} is generated.", "Rename it in the file's source, and generate again.")
        for one in (definition, *resolver.hierarchy.extensions(definition)):
            self._add(one.source, (one.data.line, one.data.column))
        for source, site, resolution in self._view.graph.users(definition):
            place = site.line, site.column
            rivals = [one for one in resolution.targets if one.name == self._old and one not in self._family]
            if resolution.confidence < CONFIDENT or (rivals and definition not in resolution.through):
                self._guessed.add((source.path, place))
            elif self._add(source, place) and site.role is Role.IMPORT:
                self._redundant_alias(source, place)
        holder = definition.holder
        if holder and holder.kind in TYPES and definition.kind is Kind.FIELD:
            for owner in (holder, *resolver.search.subtypes(holder)):
                for usage in self._view.graph.users(owner):
                    self._keyword(usage, definition)
        elif holder and any(one.definition is None for one in resolver.hierarchy.lineage(Instance(holder))):
            self.notices.append(f"`{holder.name}` has a base that cannot be read, which may use `{self._old}`.")

    def _add(self, source: Source, place: Place) -> bool:
        """A site that spells an alias keeps it."""
        if place not in self._places(source.path, place[0]):
            return False
        replacement, node = self._new, self._node(source, place)
        if "shorthand" in node.type or (node.parent and "shorthand" in node.parent.type):
            # `{name}` stands for `{name: name}`, and only one of the two is being renamed.
            is_key = self._family[0].holder is not None
            replacement = f"{self._new}: {self._old}" if is_key else f"{self._old}: {self._new}"
        self.edits.setdefault(source.path, {})[place] = replacement
        return True

    def _redundant_alias(self, source: Source, place: Place) -> None:
        """`import name as name` marks a re-export, and gives no other name."""
        rest = self._view.lines(source.path)[place[0] - 1].encode()[place[1] :]
        if alias := re.match(rb"(%b\s+as\s+)%b\b" % ((re.escape(self._old.encode()),) * 2), rest):
            self._add(source, (place[0], place[1] + alias.end(1)))

    def _keyword(self, usage: Usage, field: Def) -> None:
        """A field is named where its type is built: `Point(x=1)`, `Point{X: 1}`."""
        source, site, resolution = usage
        call = source.expressions[site.expression]
        if type(call) is not Call or not (call.fields or field.has(Flag.PARAMETER)):
            return
        if resolution.confidence < CONFIDENT or all(argument.keyword != self._old for argument in call.arguments):
            return
        callee = self._node(source, (site.line, site.column))
        for line in range(site.line, source.definitions[site.owner].data.end_line + 1):
            for place in self._places(source.path, line):
                if _is_keyword_of(self._node(source, place), callee):
                    self._add(source, place)
                    return

    def _in_list_of_exports(self, source: Source) -> None:
        for statement in self._root(source).children if self._family[0].holder is None else ():
            if (statement.text or b"").startswith(b"__all__"):
                for line in range(statement.start_point[0] + 1, statement.end_point[0] + 2):
                    for place in self._places(source.path, line):
                        self._add(source, place)

    def _places(self, path: str, line: int) -> list[Place]:
        text = self._view.lines(path)[line - 1]
        return [(line, len(text[: match.start()].encode())) for match in self._word.finditer(text)]

    def _node(self, source: Source, place: Place) -> Node:
        root, start = self._root(source), self._line_starts(source.path)[place[0] - 1] + place[1]
        return root.descendant_for_byte_range(start, start + 1) or root


def _is_keyword_of(name: Node, callee: Node) -> bool:
    """Whether a name opens one of the arguments that follow a callee."""
    argument = name
    while argument.parent and argument.parent.start_byte == name.start_byte:
        argument = argument.parent
    is_keyed = argument.child_count > 1 and argument.children[1].type in ("=", ":")
    call = argument.parent.parent if argument.parent else None
    follows = call is not None and call.start_byte <= callee.start_byte < name.start_byte
    return follows and (is_keyed or "shorthand" in argument.type)
