"""The state of one pass over a Java file, and the dispatch from a node to the function that lowers it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Final

from tree_sitter import Node, Tree

from reviewbot.facts import (
    NONE,
    Apply,
    Binder,
    Definition,
    Kind,
    Member,
    Parameter,
    Space,
    Tuple,
    Union,
    Use,
)
from reviewbot.languages.builder import Builder

CONSTRUCTOR: Final = "<init>"
ARRAY: Final = "$array"
"""The prelude's generic type behind `T[]`."""

Handler = Callable[["Walker", Node, Use], int]
"""Lowers a node whose value is put to some use, and gives its expression."""


class Walker(Builder):
    def __init__(self, tree: Tree, source: bytes, handlers: Mapping[str, Handler]) -> None:
        super().__init__(tree, source)
        self._handlers = handlers
        self.void = self.add(Tuple([]))
        self.enclosing_types: list[int] = []
        self.variables: set[str] = set()
        """Every variable and field declared so far. Such a name does not begin a package's name."""
        self.import_roots: defaultdict[str, set[str]] = defaultdict(set)
        """For each imported name, and for "*", the first names of the packages that it comes from."""
        self.annotations: dict[int, tuple[str, ...]] = {}
        """The names of the annotations on each type, field and constructor, as written."""
        self.yields: list[int] = []
        """The values of the innermost switch."""

    def visit(self, node: Node | None, use: Use = Use.OTHER) -> int:
        if node is None:
            return NONE
        if handler := self._handlers.get(node.type):
            return handler(self, node, use)
        for child in node.named_children:
            self.visit(child)
        return NONE

    def is_constructor_call(self, statement: Node) -> bool:
        """Return whether a statement is `this(...)` or `super(...)`, even where `parse` had to disguise it."""
        is_disguised = self.source.startswith((b"this(", b"super("), statement.start_byte)
        return is_disguised or statement.type == "explicit_constructor_invocation"

    def field(self, node: Node, name: str, use: Use = Use.OTHER) -> int:
        return self.visit(node.child_by_field_name(name), use)

    # ---- Expressions

    def member(self, owner: int, name: Node, space: int) -> int:
        return self.add(Member(owner, self.text(name), space))

    def either(self, options: list[int]) -> int:
        if not options or NONE in options:
            return NONE
        options = list(dict.fromkeys(options))
        return options[0] if len(options) == 1 else self.add(Union(options))

    def array_of(self, element: int, dimensions: int = 1) -> int:
        for _ in range(dimensions):
            element = self.add(Apply(self.builtin(ARRAY), [element]))
        return element

    def element(self, iterable: int) -> int:
        """Return what a `for` loop over the value yields."""
        return self.implicit_call(self.implicit_call(iterable, "iterator"), "next")

    def condition(self, node: Node | None) -> None:
        if (value := self.visit(node)) != self.literal("boolean") and node:
            self.must_fit(value, self.builtin("boolean"), node)

    # ---- Definitions and bindings

    def declare(self, name: Node | None, type_: int, value: int = NONE) -> None:
        """Declare a local variable or parameter, which is visible from its name onward."""
        if name is not None:
            binding = self.bind(self.text(name), Binder.VARIABLE, value=value)
            binding.type, binding.start = type_, name.start_byte
            self.variables.add(binding.name)

    def implied(self, kind: Kind, at: Node) -> int:
        """Add an unnamed definition that the compiler supplies. It stands at `at` and spans no text."""
        index = self.define(kind, None, at)
        definition = self.definitions[index]
        definition.body_start = definition.end = definition.start
        definition.end_line = definition.start_line
        return index

    def members_of(self, index: int) -> dict[int, Definition]:
        """Return the named definitions so far whose parent is this one."""
        later = enumerate(self.definitions[index + 1 :], index + 1)
        return {member: definition for member, definition in later if definition.parent == index and definition.name}

    def implied_method(self, name: str, parameters: list[Parameter], result: int, flags: int = 0) -> None:
        """Add a method to the current type that has no declaration, and so is no symbol."""
        owner = self.definitions[self.owner]
        method = Definition(
            Kind.METHOD, "", self.owner, owner.line, owner.column, owner.line, owner.line,
            owner.start, owner.start, owner.start, flags=flags, type=result, parameters=parameters,
        )  # fmt: skip
        self.definitions.append(method)
        self.bind_method(name, len(self.definitions) - 1)

    def bind_method(self, name: str, index: int) -> None:
        self.bind(name, Binder.DEFINITION, Space.METHOD).definition = index


def child_of_type(node: Node, node_type: str) -> Node | None:
    for child in node.children:
        if child.type == node_type:
            return child
    return None
