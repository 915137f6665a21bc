"""How TypeScript and JavaScript write an import."""

import re
from collections.abc import Iterator, Sequence
from posixpath import dirname, relpath, splitext

from tree_sitter import Node

from reviewbot.languages.name_nodes import enclosing
from reviewbot.languages.typescript.manifests import Manifests
from reviewbot.languages.typescript.modules import TypeScriptModules
from reviewbot.languages.writing import Move, Writer
from reviewbot.text import Replacement

_SUFFIX = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_OUTPUT_SUFFIXES = {".ts": ".js", ".tsx": ".js", ".mts": ".mjs", ".cts": ".cjs"}


class TypeScriptWriter(Writer):
    def __init__(self, modules: TypeScriptModules, path: str) -> None:
        super().__init__(modules.files, path)
        self._modules = modules

    def redirect(self, moves: Sequence[Move]) -> Iterator[Replacement]:
        by_statement: dict[Node, list[Move]] = {}
        for move in moves:
            node = self.node(move.start)
            statement = enclosing(node, "import_statement", "export_statement")
            if move.outer:
                continue
            if node.type == "string_fragment":
                if specifier := self._specifier(self.text(node), move):
                    yield self.replace(node, specifier)
            elif statement and statement.child_by_field_name("source"):
                by_statement.setdefault(statement, []).append(move)
            elif move.name:
                yield from self._use(node, move)
        for statement, own in by_statement.items():
            yield from self._statement(statement, own)

    def _statement(self, statement: Node, moves: list[Move]) -> Iterator[Replacement]:
        module = self._module(statement)
        if not module:
            return
        written = self.text(module)
        listed = {enclosing(self.node(move.start), "import_specifier", "export_specifier"): move for move in moves}
        if default := listed.pop(None, None):
            # A default import follows its whole file, and so do the names beside it.
            if specifier := self._specifier(written, default):
                yield self.replace(module, specifier)
                yield from (self.replace(self.node(move.start), move.name) for move in listed.values())
            return
        placed = {}
        for item, move in listed.items():
            old = self.node(move.start)
            if item and move.destination == self.path and item.type == "import_specifier" and item.child_count == 1:
                placed[item] = "", ""
            elif item and (specifier := self._specifier(written, move)):
                before, after = self.source[item.start_byte : old.start_byte], self.source[old.end_byte : item.end_byte]
                placed[item] = specifier, before.decode() + move.name + after.decode()
        if not placed or not (braces := next(iter(placed)).parent):
            return
        items = [item for item in braces.named_children if item.type != "comment"]
        has_default = bool(braces.prev_sibling and braces.prev_sibling.type == ",")
        yield from self.regroup(
            statement,
            None if has_default else module,
            items,
            placed,
            lambda specifier, names: self._write(statement, specifier, names),
        )

    def _use(self, node: Node, move: Move) -> Iterator[Replacement]:
        """Import a name that stands bare, or that its namespace has lost."""
        imports = [child for child in self.root.named_children if child.type == "import_statement"]
        written = (self.text(module) for child in imports if (module := self._module(child)))
        style = next((text for text in written if text.startswith(".")), ".")
        specifier = self._specifier(style, move._replace(origin=self.path))
        qualifier = self.qualifier(node)
        if (
            not specifier
            or (qualifier and self.is_taken(move.name))
            or not re.search(rb"(?m)^(im|ex)port\b", self.source)
        ):
            return
        yield Replacement((qualifier or node).start_byte, node.end_byte, move.name)
        yield from self.add_import(self._write(imports[-1] if imports else None, specifier, [move.name], plain=True))

    def _module(self, statement: Node) -> Node | None:
        source = statement.child_by_field_name("source")
        return source.named_children[0] if source and source.named_children else None

    def _write(self, like: Node | None, specifier: str, names: list[str], *, plain: bool = False) -> str:
        """Return a statement with the keywords, quotes, spaces and semicolon of another."""
        model = self.text(like) if like else 'import { } from "";'
        keywords = re.match(r"\w+(?: type\b)?", model)
        quote, space = "'" if "'" in model else '"', "" if re.search(r"\{\w", model) else " "
        start = keywords[0] if keywords and not plain else "import"
        return f"{start} {{{space}{', '.join(names)}{space}}} from {quote}{specifier}{quote}{';' * model.endswith(';')}"

    def _specifier(self, written: str, move: Move) -> str:
        """Return a specifier of the destination in the style of `written`: its suffix, and its alias if it has one."""
        target = move.destination
        stem, suffix = _SUFFIX.sub("", target), splitext(target)[1]
        if found := _SUFFIX.search(written):
            stem += suffix if "t" in found[0] else _OUTPUT_SUFFIXES.get(suffix, suffix)
        elif not written.endswith("/index"):
            stem = stem.removesuffix("/index")
        relative = relpath(stem, dirname(self.path) or ".")
        candidates = [relative if relative.partition("/")[0] in (".", "..") else f"./{relative}"]
        if not written.startswith("."):
            head, tail = written.split("/"), stem.split("/")
            aliased = ["/".join(head[:kept] + tail[cut:]) for kept in range(len(head) + 1) for cut in range(len(tail))]
            candidates = [*sorted(aliased, key=len), *candidates]
        manifests = Manifests(self.files)
        package = manifests.package_folders(target)[:1]
        reached = [self.path, move.origin] if written.startswith(".") else [self.path]
        if all(package != manifests.package_folders(path)[:1] for path in reached):
            # Another package is used through its name, never by a path into its folder.
            candidates = [*candidates[:-1], *(str(manifests.package(folder).get("name", "")) for folder in package)]
            return next((name for name in candidates if self._leads_to(name, target)), candidates[-1])
        return next((name for name in candidates if self._leads_to(name, target)), "")

    def _leads_to(self, specifier: str, target: str) -> bool:
        return (
            bool(re.fullmatch(r"[^\"'`\\\n]+", specifier))
            and target in self._modules.resolve(self.path, specifier).files
        )
