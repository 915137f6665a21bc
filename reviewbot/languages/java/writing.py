"""How Java writes an import."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from reviewbot.languages.name_nodes import enclosing
from reviewbot.languages.writing import Move, Writer
from reviewbot.text import Replacement


class JavaWriter(Writer):
    def redirect(self, moves: Sequence[Move]) -> Iterator[Replacement]:
        for move in moves:
            node, facts = self.node(move.start), self.files.facts(move.destination)
            if not facts or not facts.package:
                continue
            dotted = ".".join(filter(None, [facts.package, *move.outer, move.name]))
            if statement := enclosing(node, "import_declaration"):
                yield self.replace(next(part for part in statement.named_children if "identifier" in part.type), dotted)
            elif qualifier := self.qualifier(node):
                yield Replacement(qualifier.start_byte, node.end_byte, dotted)
            else:
                yield self.replace(node, move.name)
                yield from self._import(f"import {dotted};")

    def _import(self, statement: str) -> Iterator[Replacement]:
        """Add an import in alphabetical order."""
        imports = [node for node in self._top("import_declaration") if not self.text(node).startswith("import static")]
        if later := next((node for node in imports if self.text(node) > statement), None):
            yield self.line_before(later, statement)
        elif earlier := imports or self._top("import_declaration"):
            yield from self.line_after(earlier[-1], statement)
        elif clause := self._top("package_declaration"):
            yield from self.line_after(clause[0], f"\n{statement}")
        else:
            yield from self.add_import(statement)

    def _top(self, kind: str) -> list[Node]:
        return [node for node in self.root.children if node.type == kind]
