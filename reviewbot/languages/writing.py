"""Reading one file's syntax in order to edit it, and what a language states about writing an import."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from reviewbot.facts import Binder
from reviewbot.languages.name_nodes import enclosing, is_key, is_shorthand
from reviewbot.text import Replacement

if TYPE_CHECKING:
    from tree_sitter import Node

    from reviewbot.languages.language import Files

_IMPORTS = ("import_statement", "import_from_statement", "import_declaration", "use_declaration", "package_clause")


class Move(NamedTuple):
    """A name in a file that must be reached by another way: in an import, behind a qualifier, or bare."""

    start: int
    name: str
    """What it is called now. It is empty for a whole module."""
    origin: str
    destination: str
    """The file that held it, and the one that does."""
    outer: tuple[str, ...] = ()
    """The types and inner modules around it there."""


class Writer:
    """Makes replacements in one file. A language's subclass adds `redirect`.

    A method leaves out what it cannot write. Whether the result mends anything is checked afterwards.
    """

    def __init__(self, files: Files, path: str) -> None:
        self.files, self.path = files, path
        self.source = (files.read(path) or "").encode()

    def redirect(self, moves: Sequence[Move]) -> Iterator[Replacement]:
        """Yield the edits to imports and qualifiers that reach each name where it is now."""
        return iter(())

    def relisted(self, old: str, new: str) -> Iterator[Replacement]:
        """Yield the edits to strings that list one of the file's own names."""
        return iter(())

    # ---- Reading

    @cached_property
    def root(self) -> Node:
        """Parse the file in this process. That is safe, since a child has parsed it without crashing."""
        language = self.files.language(self.path)
        assert language
        return language.parse(self.source).root_node

    def node(self, start: int) -> Node:
        return self.root.descendant_for_byte_range(start, start + 1) or self.root

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode()

    def occurrences(self, name: str, start: int = 0, end: int | None = None) -> Iterator[tuple[int, Node]]:
        """Yield each position of a whole word, with the smallest node there."""
        word = re.compile(rb"(?<![\w$])%b(?![\w$])" % re.escape(name.encode()))
        matches = word.finditer(self.source, start, len(self.source) if end is None else end)
        return ((match.start(), self.node(match.start())) for match in matches)

    def variables(self, name: str) -> list[Node]:
        """Return where a name stands bare, outside imports: not as a member, a key or text."""
        return [
            node
            for _, node in self.occurrences(name)
            if "identifier" in node.type and self.text(node) == name and not enclosing(node, *_IMPORTS)
            if (is_shorthand(node) or not is_key(node)) and not self.qualifier(node)
        ]

    def qualifier(self, name: Node) -> Node | None:
        """Return what stands before the dot or the `::` of a qualified name."""
        mark = name.prev_sibling
        return mark.prev_sibling if mark and mark.type in (".", "::") else None

    def is_taken(self, name: str) -> bool:
        """Return whether importing a name would clash with one that the file binds or uses."""
        facts = self.files.facts(self.path)
        bindings = facts.bindings if facts else ()
        return bool(self.variables(name)) or any(
            binding.name == name and (binding.binder is Binder.IMPORT or not binding.scope) for binding in bindings
        )

    def only_imports(self, name: str) -> bool:
        """Return whether nothing but an import binds a name in the file, so that each bare use means that."""
        facts = self.files.facts(self.path)
        binders = {binding.binder for binding in (facts.bindings if facts else ()) if binding.name == name}
        return binders <= {Binder.IMPORT, Binder.NARROWING}

    # ---- Writing

    def replace(self, node: Node, text: str) -> Replacement:
        return Replacement(node.start_byte, node.end_byte, text)

    def respell(self, node: Node, new: str, *, is_member: bool) -> Iterator[Replacement]:
        """Rename one occurrence, with any closing tag. `{name}` stands for `{name: name}`, and only one is renamed."""
        old = self.text(node)
        if is_shorthand(node):
            if not (node.prev_sibling and node.prev_sibling.type in ("ref", "mutable_specifier")):
                yield self.replace(node, f"{new}: {old}" if is_member else f"{old}: {new}")
            return
        yield self.replace(node, new)
        tag = enclosing(node, "jsx_opening_element")
        opened = tag.child_by_field_name("name") if tag else None
        closed = tag.parent.children[-1].child_by_field_name("name") if tag and tag.parent else None
        if opened and closed and node.end_byte <= opened.end_byte:
            shift = closed.start_byte - opened.start_byte
            yield Replacement(node.start_byte + shift, node.end_byte + shift, new)

    def rebind(self, old: str, new: str) -> list[Replacement] | None:
        """Rename each use of an imported name. None if another binding of either name is in the way."""
        if not self.only_imports(old) or self.is_taken(new):
            return None
        uses = [edit for node in self.variables(old) for edit in self.respell(node, new, is_member=False)]
        return [*uses, *self.relisted(old, new)]

    def line_after(self, node: Node, text: str) -> Iterator[Replacement]:
        """Add a line below a statement that starts its own, indented as that is."""
        indent = self.source[self.line_start(node.start_byte) : node.start_byte].decode()
        if not indent.strip():
            end = self.line_end(node.end_byte)
            yield Replacement(end, end, f"\n{indent}{text}")

    def line_before(self, node: Node, text: str) -> Replacement:
        start = self.line_start(node.start_byte)
        return Replacement(start, start, f"{self.source[start : node.start_byte].decode()}{text}\n")

    def add_import(self, statement: str) -> Iterator[Replacement]:
        """Add a statement after the file's leading imports or, if it has none, before its code."""
        last = None
        for node in self.root.named_children:
            if node.type in _IMPORTS:
                last = node
            elif not self._is_preamble(node):
                break
        else:
            return
        if last:
            yield from self.line_after(last, ("\n" if last.type == "package_clause" else "") + statement)
            return
        while (
            (above := node.prev_sibling) and "comment" in above.type and not self.text(above).startswith(("#!", "//!"))
        ):
            if (
                self.source.count(b"\n", above.start_byte + len(self.text(above).rstrip().encode()), node.start_byte)
                > 1
            ):
                break
            node = above
        yield self.line_before(node, f"{statement}\n")

    def remove_lines(self, node: Node) -> Iterator[Replacement]:
        """Delete a node's lines, if they hold nothing else but a comma."""
        start, end = self.line_start(node.start_byte), self.line_end(node.end_byte)
        if (self.source[start : node.start_byte] + self.source[node.end_byte : end]).strip() in (b"", b","):
            yield Replacement(start, min(end + 1, len(self.source)), "")

    def regroup(
        self,
        statement: Node,
        module: Node | None,
        items: Sequence[Node],
        placed: Mapping[Node, tuple[str, str]],
        write: Callable[[str, list[str]], str],
    ) -> Iterator[Replacement]:
        """Import some of a statement's items from other modules.

        `placed` gives each its module and its new text; with no module, the file defines it itself. `module` is the
        statement's own, if nothing but these items depends on it. `write` makes a statement.
        """
        groups: dict[str, list[Node]] = {}
        for item in items:
            if item in placed:
                groups.setdefault(placed[item][0], []).append(item)
        leaving = set(placed)
        if module and leaving and leaving == set(items):
            if not (first := next(filter(None, groups), "")):
                yield from self.remove_lines(statement)
                return
            yield self.replace(module, first)
            for item in groups.pop(first):
                leaving.remove(item)
                yield self.replace(item, placed[item][1])
        yield from self._remove_items(items, leaving)
        for specifier, group in groups.items():
            if specifier:
                yield from self.line_after(statement, write(specifier, [placed[item][1] for item in group]))

    def line_start(self, offset: int) -> int:
        return self.source.rfind(b"\n", 0, offset) + 1

    def line_end(self, offset: int) -> int:
        end = self.source.find(b"\n", offset)
        return len(self.source) if end < 0 else end

    def _remove_items(self, items: Sequence[Node], leaving: set[Node]) -> Iterator[Replacement]:
        for index, item in enumerate(items):
            if item not in leaving:
                continue
            if own_line := list(self.remove_lines(item)):
                yield from own_line
                continue
            start, end = item.start_byte, item.end_byte
            if not leaving.issuperset(items[index:]):
                end = items[index + 1].start_byte
            elif index:
                start = items[index - 1].end_byte
            if not (self.source[start : item.start_byte] + self.source[item.end_byte : end]).strip(b", \t\n"):
                yield Replacement(start, end, "")

    def _is_preamble(self, node: Node) -> bool:
        """Return whether a top-level node may precede imports: a comment, a docstring, a directive."""
        is_string = node.type == "expression_statement" and node.children[0].type == "string"
        is_header = node.type in ("hash_bang_line", "future_import_statement", "inner_attribute_item", "string")
        return is_string or is_header or "comment" in node.type
