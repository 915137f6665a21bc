"""Finds the definitions that must be renamed together, and the positions that certainly name them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from reviewbot.facts import Call, Flag, Kind, Member, Role, Site, Space
from reviewbot.languages.name_nodes import enclosing, is_keyword_of, is_shorthand
from reviewbot.queries.answers import QueryError
from reviewbot.queries.rename.tokens import Position, Tokens
from reviewbot.queries.workspace import View
from reviewbot.resolve.graph.model import SymbolNode
from reviewbot.resolve.resolution import CONFIDENT
from reviewbot.resolve.source import TYPES, Def, Source

_NOT_RENAMEABLE = frozenset({Kind.MODULE, Kind.SECTION, Kind.CONSTRUCTOR})


def family_of(view: View, symbol: SymbolNode) -> list[Def]:
    """Return the definitions that must share a name: overloads, overrides and their bases, a type's constructors."""
    resolver, family = view.graph.resolver, view.graph.definitions(symbol.id)
    if not family or family[0].kind in _NOT_RENAMEABLE:
        raise QueryError(f"A {symbol.kind} cannot be renamed.", "Name a function, type, member or variable.")
    if not family[0].source.traits.checks.proves_breaks:
        language = family[0].source.language.name
        raise QueryError(f"Uses in {language} are only guessed, so a rename would not be safe.", "See `references`.")
    for member in family:  # The list grows during the loop.
        bases = resolver.overrides.overridden(member)
        if any(base.source.in_prelude for base in bases) or (member.has(Flag.OVERRIDE) and not bases):
            raise QueryError(f"{member.id} implements a member that is not the repository's.", "Keep its name.")
        related = [*bases, *resolver.overrides.overriders(member), *_inherited_namesakes(view, member)]
        related += _other_declarations(view, member)
        if member.kind in TYPES:
            related += view.graph.definitions(f"{member.id}.{member.name}")
        for other in related:
            family += [same for same in view.graph.definitions(other.id) if same not in family]
    return family


def _other_declarations(view: View, definition: Def) -> Iterator[Def]:
    """Yield the same symbol in a stub beside its file or, where a folder is a module, in another platform's file."""
    source = definition.source

    def module_of(path: str) -> tuple[str, str]:
        folder, _, name = path.rpartition("/")
        return folder, "" if source.language.folder_is_module else name.partition(".")[0]

    paths = [path for path in view.files.containing(definition.name) if module_of(path) == module_of(source.path)]
    for other in view.graph.resolver.sources(paths):
        is_same_module = other.language.family == source.language.family and other.facts.package == source.facts.package
        if is_same_module and not source.language.is_test_file(other.path):
            yield from view.graph.definitions(f"{other.path}::{definition.qualified_name}")


def _inherited_namesakes(view: View, member: Def) -> Iterator[Def]:
    """Yield the members of that name in bases and subtypes, in languages where they are all one member."""
    resolver, holder, traits = view.graph.resolver, member.holder, member.source.traits
    if holder and holder.kind in TYPES and (traits.members.dynamic_members or traits.types.structural_types):
        for relative in (*resolver.hierarchy.supertypes(holder), *resolver.search.subtypes(holder)):
            if not relative.source.in_prelude:
                yield from (other for other in relative.source.symbols.get(member.name, ()) if other.holder is relative)


class Sites:
    def __init__(self, view: View, family: list[Def], new_name: str) -> None:
        self.edits: dict[str, dict[Position, str]] = {}
        """For each file, what replaces the old name at each position."""
        self.guessed: set[tuple[str, Position]] = set()
        self.family, self.old = family, family[0].name
        self.is_member = family[0].holder is not None
        self.tokens = Tokens(view, self.old)
        self._view, self._new = view, new_name
        for definition in family:
            self._add_definition_and_users(definition)
        for source in view.graph.resolver.sources(list(self.edits)) if not self.is_member else ():
            self._add_declarations(source)

    def keyword_position(self, source: Source, site: Site) -> Position | None:
        """Return where a call passes an argument under the old name, if it does."""
        call = source.expressions[site.expression]
        if type(call) is not Call or all(argument.keyword != self.old for argument in call.arguments):
            return None
        callee = self.tokens.node(source, (site.line, site.column))
        positions = self.tokens.on_lines(source.path, site.line, source.definitions[site.owner].data.end_line)
        return next((found for found in positions if is_keyword_of(self.tokens.node(source, found), callee)), None)

    def _add_definition_and_users(self, definition: Def) -> None:
        graph = self._view.graph
        if self._view.files.is_generated(definition.path):
            raise QueryError(f"{definition.path} is generated.", "Rename it in the file's source, and generate again.")
        for part in (definition, *graph.resolver.hierarchy.extensions(definition)):
            self._add(part.source, (part.data.line, part.data.column))
        for source, site, resolution in graph.users(definition):
            position = site.line, site.column
            rivals = [target for target in resolution.targets if target.name == self.old and target not in self.family]
            if resolution.confidence < CONFIDENT or (rivals and definition not in resolution.through):
                self.guessed.add((source.path, position))
            elif type(member := source.expressions[site.expression]) is Member and member.space & Space.QUOTED:
                self._add_quoted(source, site)
            elif self._add(source, position):
                self._add_repetition(source, position, site)
        holder = definition.holder
        if holder and holder.kind in TYPES and definition.kind is Kind.FIELD:
            for owner in (holder, *graph.resolver.search.subtypes(holder)):
                self._add_constructor_keywords(owner, definition)

    def _add(self, source: Source, position: Position) -> bool:
        """Record an edit, and return True, unless the position spells an alias or cannot be edited in place."""
        if position not in self.tokens.on_lines(source.path, position[0], position[0]):
            return False
        replacement, node = self._new, self.tokens.node(source, position)
        if is_shorthand(node):
            if node.prev_sibling and node.prev_sibling.type in ("ref", "mutable_specifier"):
                return False  # The key would have to go before the modifier.
            # `{name}` stands for `{name: name}`, and only one of the two is being renamed.
            replacement = f"{self._new}: {self.old}" if self.is_member else f"{self.old}: {self._new}"
        self.edits.setdefault(source.path, {})[position] = replacement
        return True

    def _add_quoted(self, source: Source, site: Site) -> None:
        """Edit a name in a string or a keyword, where it may be part of a longer word, as in `owner__name`."""
        if site.name_length and source.spelling(site.expression) == self.old:
            self.edits.setdefault(source.path, {})[site.line, site.column + site.name_offset] = self._new

    def _add_repetition(self, source: Source, position: Position, site: Site) -> None:
        """Edit the second mention that a site's syntax may have: a closing tag, or `import name as name`."""
        line, column = position
        if site.role is Role.IMPORT:
            rest, name = self._view.lines(source.path)[line - 1].encode()[column:], re.escape(self.old.encode())
            if alias := re.match(rb"(%b\s+as\s+)%b\b" % (name, name), rest):
                self._add(source, (line, column + alias.end(1)))
        tag = enclosing(self.tokens.node(source, position), "jsx_opening_element")
        if tag and tag.parent and (tag_name := tag.child_by_field_name("name")):
            closing = self.tokens.within(source, tag.parent.children[-1])
            for opened, closed in zip(self.tokens.within(source, tag_name), closing, strict=False):
                if opened == position:
                    self._add(source, closed)

    def _add_constructor_keywords(self, owner: Def, field: Def) -> None:
        """Edit a field's name where its type is built: `Point(x=1)`, `Point{X: 1}`."""
        for source, site, resolution in self._view.graph.users(owner):
            call = source.expressions[site.expression]
            names_fields = type(call) is Call and (call.fields or field.has(Flag.PARAMETER))
            if names_fields and resolution.confidence >= CONFIDENT and (found := self.keyword_position(source, site)):
                self._add(source, found)

    def _add_declarations(self, source: Source) -> None:
        """Edit `global`, `nonlocal` and `__all__`, which name a variable without using it."""
        is_nested = bool(self.family[0].data.parent)
        for position in self.tokens.on_lines(source.path, 1, source.definitions[0].data.end_line):
            node = self.tokens.node(source, position)
            if statement := enclosing(node, "nonlocal_statement" if is_nested else "global_statement"):
                function = enclosing(statement, "function_definition") or statement
                is_ours = not self.edits[source.path].keys().isdisjoint(self.tokens.within(source, function))
            else:
                while node.parent and node.parent.parent:
                    node = node.parent
                is_ours = not is_nested and (node.text or b"").startswith(b"__all__")
            if is_ours:
                self._add(source, position)
