"""Binds the names in a pattern to the parts of the value that it matches."""

from collections.abc import Callable

from tree_sitter import Node, Tree

from reviewbot.facts import NONE, Binder, Binding, Call, Mark, Need, Otherwise, Space, Union
from reviewbot.languages.rust.nodes import COMMENTS
from reviewbot.languages.rust.type_syntax import Types

_PAYLOADS = {"Some": "__value", "Ok": "__value", "Err": "__error"}
"""The prelude's members that hold these variants' payloads, with the matched value's type arguments."""
_WRAPPERS = frozenset({"ref_pattern", "mut_pattern", "reference_pattern", "captured_pattern", "or_pattern"})
_LITERALS = frozenset({"boolean_literal", "char_literal", "integer_literal"})
_PUNCTUATION = COMMENTS | {"(", ")", ",", "attribute_item"}


class Patterns(Types):
    def __init__(self, tree: Tree, source: bytes) -> None:
        super().__init__(tree, source)
        self.matched_paths: dict[int, int] = {}
        """By a pattern's node, the path that it begins with."""
        self._empty: dict[str, tuple[Binding, int]] = {}
        """Variables that start as `None` or an empty collection, each with the end of its block."""

    def infer_from_contents(self, pattern: Node | None, block: Node) -> None:
        """Let the variable just bound take its type from what is first put into it, as the compiler does."""
        if (
            pattern is not None
            and self.facts.bindings
            and (binding := self.facts.bindings[-1]).name == self.text(pattern)
        ):
            self._empty[binding.name] = binding, block.end_byte

    def untyped_collection(self, variable: Node | None) -> Binding | None:
        if not self._empty or variable is None or variable.type != "identifier":
            return None
        binding, end = self._empty.pop(self.text(variable), (None, 0))
        return binding if variable.start_byte < end else None

    def pattern(self, node: Node | None, value: int, start: int, declared: int = NONE) -> None:
        """Bind a pattern's names in the current scope, from `start` on. `declared` is the whole pattern's type."""
        if node is None:
            return
        if declared != NONE:
            if node.type == "identifier":
                self._variable(node, value, start, declared)
                return
            value = self.instance(declared)
        whole = node
        pending = [(node, value)]
        while pending:
            node, value = pending.pop()
            kind = node.type
            # Only a look-up tells a new variable from a constant or a variant. The naming lints settle it.
            if kind == "scoped_identifier" or (kind == "identifier" and self.text(node)[:1].isupper()):
                constant = self.refer(*self.path(node, Space.VALUE))
                self._count_fields(constant, [])
                self._matched(node, value, constant, constant)
            elif kind in ("identifier", "shorthand_field_identifier"):
                # Inside a pattern, a name may borrow its part of the value.
                is_whole = node == whole or value == NONE
                self._variable(node, value if is_whole else self.marked(self.add(Union([value])), Mark.LOOSE), start)
            elif kind in _LITERALS:
                self.demand(Need.PATTERN, value, node, self.expression(node))
            elif kind in _WRAPPERS or kind == "range_pattern":
                pending += [(child, value) for child in node.named_children]
            else:
                pending += self._parts(node, value)

    def _matched(self, node: Node, value: int, path: int, example: int) -> None:
        """Record that a value is matched against the variant, struct or constant at `path`."""
        self.matched_paths[node.id] = path
        self.demand(Need.PATTERN, value, node, example)

    def _variable(self, name: Node, value: int, start: int, declared: int = NONE) -> None:
        binding = self.bind(self.text(name), Binder.VARIABLE, value=value)
        binding.start, binding.type = start, declared
        self._empty.pop(binding.name, None)

    def _parts(self, node: Node, value: int) -> list[tuple[Node, int]]:
        match node.type:
            case "tuple_pattern":
                return self._by_position(positions(node), value)
            case "tuple_struct_pattern":
                return self._payload(node, value)
            case "struct_pattern":
                return self._fields(node, value)
            case "slice_pattern":
                element = self.element(value)
                return [(child, value if self.text(child).endswith("..") else element) for child in node.named_children]
            case "token_tree":
                return [(child, NONE) for child in node.named_children]
            case "macro_invocation":
                outer, self.guarded = self.guarded, True  # It may paste a name after a path of its own.
                self.pattern(node.named_children[-1], NONE, node.end_byte)
                self.guarded = outer
        return []

    def _by_position(self, parts: list[Node], value: int) -> list[tuple[Node, int]]:
        if len(parts) == 1 and parts[0].next_sibling is not None and parts[0].next_sibling.type == ")":
            return [(parts[0], value)]
        return self._numbered(parts, lambda index: self.member(value, index))

    def _numbered(self, parts: list[Node], part_at: Callable[[str], int]) -> list[tuple[Node, int]]:
        numbered, is_counted = [], True
        for index, part in enumerate(parts):
            if part.type == "remaining_field_pattern":
                is_counted = False
            elif part.is_named:
                numbered.append((part, part_at(str(index)) if is_counted else NONE))
        return numbered

    def _payload(self, node: Node, value: int) -> list[tuple[Node, int]]:
        path, *parts = positions(node)
        variant = self.refer(*self.path(path, Space.VALUE))
        self._count_fields(variant, parts)
        self._matched(node, value, variant, self.add(Call(variant)))
        if path.type == "identifier" and (payload := _PAYLOADS.get(self.text(path))):
            return [(part, self.member(value, payload)) for part in parts]
        owner, name = self.instance(variant), self.last_name(path)
        return self._numbered(parts, lambda index: self._payload_field(value, name, self.member(owner, index), index))

    def _payload_field(self, value: int, variant: str, declared: int, field: str) -> int:
        """Return a variant's field: a generic enum's member `Variant.field`, or else the field's declaration."""
        return declared if value == NONE else self.add(Otherwise(self.member(value, f"{variant}.{field}"), declared))

    def _fields(self, node: Node, value: int) -> list[tuple[Node, int]]:
        path = node.child_by_field_name("type")
        struct = self.named_type(path) if path else NONE
        self._count_fields(struct, [child for child in node.named_children if child.type.endswith("field_pattern")])
        owner, parts = self.instance(struct), []
        self._matched(node, value, struct, self.add(Call(struct, fields=True)))
        for field in node.named_children:
            if field.type == "field_pattern" and (name := field.child_by_field_name("name")):
                declared = self.refer(self.member(owner, self.text(name)), name)
                part = self._payload_field(value, self.last_name(path), declared, self.text(name))
                parts.append((field.child_by_field_name("pattern") or name, part))
        return parts

    def _count_fields(self, matched: int, parts: list[Node]) -> None:
        """Record how many fields a pattern with no `..` lists, on the site just recorded."""
        sites = self.facts.sites
        if sites and sites[-1].expression == matched and not any(self.text(part).endswith("..") for part in parts):
            sites[-1].results = len(parts)

    def element(self, iterable: int) -> int:
        """Return what a `for` loop over the value yields."""
        return self.implicit_call(iterable, "__element")


def positions(node: Node) -> list[Node]:
    """Return what stands between a pattern's commas, `_` included, after its path if it has one."""
    return [child for child in node.children if child.type not in _PUNCTUATION]
