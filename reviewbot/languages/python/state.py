"""The state of the walk over a Python file, and the ways in which a name can be bound there."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Final, NamedTuple

from msgspec import Struct, field
from tree_sitter import Node, Tree

from reviewbot.facts import (
    AWAITED,
    END,
    NONE,
    Apply,
    Binder,
    Binding,
    Flag,
    InstanceOf,
    Member,
    Name,
    Parameter,
    Role,
    ScopeKind,
    Site,
    Space,
    TypeOf,
    Union,
    Use,
)
from reviewbot.languages.builder import Builder
from reviewbot.languages.nodes import first_part, parts

VALUE_AND_TYPE: Final = Space.VALUE | Space.TYPE
# Reading a member of an enum is slow in Python 3.11, and these are needed for nearly every node.
CALL, REFERENCE = Role.CALL, Role.REFERENCE
OTHER, DEREFERENCED, DISCARDED = Use.OTHER, Use.DEREFERENCED, Use.DISCARDED
VARIABLE, FUNCTION = Binder.VARIABLE, ScopeKind.FUNCTION
_MOST_OPTIONS: Final = 12
_SAME_AS: Final = {"typing_extensions": "typing", "attrs": "attr"}


class Narrowing(NamedTuple):
    """What a check has shown of a name or a member."""

    subject: Node
    type: int
    excludes: bool = False


class WrittenParameter(NamedTuple):
    parameter: Parameter
    name: Node


class FieldWrite(NamedTuple):
    """An assignment to `self.name`."""

    target: Node
    name: Node
    type: int
    value: int


class Frame(Struct):
    """A module, class or function body that the walk is inside."""

    kind: ScopeKind
    scope: int
    definition: int
    outer: Frame | None = None
    bindings: dict[str, Binding] = field(default_factory=dict)
    """The latest binding of each name."""
    variables: set[str] = field(default_factory=set)
    """A function's plain locals, which need no sites."""
    shared: dict[str, Frame] = field(default_factory=dict)
    """The frames that hold the names declared `global` or `nonlocal`."""
    until: int = END
    """The end of the innermost branch."""
    loop: int = NONE
    yields: list[int] = field(default_factory=list)
    receiver: str = ""
    """A method's name for `self` or `cls`."""
    members: dict[bytes, tuple[int, int, int]] = field(default_factory=dict)
    """For a path such as `self.x`, a value that it is known to hold, from where and until where."""
    probed: set[str] = field(default_factory=set)
    """The names that `hasattr` has asked for."""
    maybe_callable: set[str] = field(default_factory=set)
    """The names that `callable` has been asked about."""
    body: ClassBody | None = None


class ClassBody(Struct):
    """What decides the meaning of the statements in a class."""

    record: str = ""
    """The library that makes a constructor of its fields."""
    keyword_only: bool = False
    defaults_last: bool = False
    is_enum: bool = False
    enforces_abstract: bool = True
    field_count: int = 0
    type_variables: frozenset[str] = frozenset()
    writes: list[FieldWrite] = field(default_factory=list)
    items: dict[str, list[int]] = field(default_factory=dict)
    """For each field, the values that methods store under its keys."""
    forward_names: list[int] = field(default_factory=list)
    """Names in annotations, which may mean a nested class that comes later."""


Lowering = Callable[["State", Node, Use], int]
Statement = Callable[["State", Node], None]


class State(Builder):
    """A builder that dispatches on Python's nodes."""

    def __init__(
        self, tree: Tree, source: bytes, lowerings: Mapping[str, Lowering], statements: Mapping[str, Statement]
    ) -> None:
        super().__init__(tree, source)
        self.lowerings = lowerings
        self._statements = statements
        self.frame = self.module = Frame(ScopeKind.MODULE, 0, 0)
        self.imported: dict[str, str] = {}
        """The dotted name behind each imported name, by which well-known libraries are recognised."""
        self.starred_modules: list[str] = []
        self.tolerated: frozenset[Role] = frozenset()
        """The roles of the sites whose failure the surrounding code expects."""
        self.checks: dict[int, Narrowing] = {}
        """What each `isinstance` and its like shows when true, by node ID."""
        self.type_parameters: dict[str, int] = {}
        """Those in brackets after the names of the surrounding definitions."""
        self.type_variables: set[str] = set()
        self.used_type_variables: dict[str, int] = {}
        self.plain_classes: set[str] = set()
        """This file's classes that certainly have no metaclass."""
        self.too_deep: list[int] = []
        self.exports_unknown = False
        self.has_type_comments = b"# type:" in source or b"#type:" in source
        self.defers_annotations = b"from __future__ import annotations" in source

    # ---- Dispatch

    def value(self, node: Node | None, use: Use = Use.OTHER) -> int:
        """Lower an expression and record the sites in it."""
        if node is None:
            return NONE
        if lowering := self.lowerings.get(node.type):
            return lowering(self, node, use)
        self.run(node)
        return NONE

    def run(self, parent: Node | None) -> None:
        """Lower each child, be it a statement or an expression."""
        if parent is None:
            return
        statements = self._statements
        before = self.scope, self.owner, self.frame, self.catches, self.tolerated
        for node in parent.named_children:
            try:
                if statement := statements.get(node.type):
                    statement(self, node)
                else:
                    self.value(node)
            except RecursionError:
                self.scope, self.owner, self.frame, self.catches, self.tolerated = before
                self.definitions[self.owner].flags |= Flag.DAMAGED
                self.too_deep.append(node.start_point[0] + 1)

    def branch(self, block: Node | None) -> None:
        """Lower statements that may not run."""
        if block is not None:
            frame = self.frame
            outer, frame.until = frame.until, block.end_byte
            self.run(block)
            frame.until = outer

    def enter(self, kind: ScopeKind, definition: int) -> Frame:
        """Start the body of a definition, whose scope exists by now."""
        self.scope = self.definitions[definition].scope
        self.frame = Frame(kind, self.scope, definition, self.frame)
        return self.frame

    def leave(self, frame: Frame) -> None:
        self.frame = frame.outer or self.module
        self.scope = self.facts.scopes[frame.scope].parent

    # ---- Names

    def bind_name(self, name: str, binder: Binder, start: int, value: int = NONE) -> Binding:
        """Bind a name as a statement does: from `start` on, and only as one option once its branch has ended."""
        frame = self.frame
        space = Space.VALUE if binder is VARIABLE else VALUE_AND_TYPE
        binding = Binding(name, frame.scope, binder, space, NONE, NONE, value, start, frame.until, frame.loop)
        self.facts.bindings.append(binding)
        if frame.shared and (holder := frame.shared.get(name)):
            # The function may run at any time, or never.
            earlier = holder.bindings.get(name)
            binding.scope, binding.loop = holder.scope, NONE if earlier is None else earlier.start
            binding.start = binding.until = self.definitions[holder.definition].end
            return binding
        frame.bindings[name] = binding
        if binder is VARIABLE and frame.kind is FUNCTION:
            frame.variables.add(name)
        else:
            frame.variables.discard(name)
        return binding

    def origin(self, node: Node | None) -> str:
        """Return the dotted name that a node spells, with its import undone: `t.Optional` is `typing.Optional`."""
        if node is None or node.type not in ("identifier", "attribute"):
            return ""
        return self.origin_of(self.text(node))

    def origin_of(self, dotted: str) -> str:
        first, dot, rest = dotted.partition(".")
        return self.imported.get(first, first) + dot + rest

    def note_import(self, name: str, dotted: str) -> None:
        first, dot, rest = dotted.partition(".")
        for framework in self.frameworks:
            first = framework.module_aliases.get(first, first)
        self.imported[name] = _SAME_AS.get(first, first) + dot + rest

    def is_builtin(self, name: str) -> bool:
        """Return whether no binding so far shadows this built-in name."""
        frame: Frame | None = self.frame
        while frame is not None:
            if name in frame.bindings and (frame is self.frame or frame.kind is not ScopeKind.TYPE):
                return False
            frame = frame.outer
        return True

    def enclosing_class(self) -> Frame | None:
        frame: Frame | None = self.frame
        while frame is not None and frame.kind is not ScopeKind.TYPE:
            frame = frame.outer
        return frame

    def receiver_class(self, node: Node | None) -> Frame | None:
        """Return the class of which this node is the `self` or `cls`, also from inside a closure or a nested class."""
        if node is None or node.type != "identifier":
            return None
        name = self.text(node)
        frame: Frame | None = self.frame
        while frame is not None and name not in frame.bindings:
            frame = frame.outer
        return frame.outer if frame is not None and frame.receiver == name else None

    def note_item(self, container: Node | None, value: int) -> None:
        """Record a value that is stored in a container, if that is a field of the receiver."""
        name = container.child_by_field_name("attribute") if container else None
        holder = self.receiver_class(container.child_by_field_name("object")) if container and name else None
        if name and holder and holder.body:
            holder.body.items.setdefault(self.text(name), []).append(value)

    # ---- Small expressions and sites

    def mark(self, role: Role, expression: int, at: Node, use: Use = Use.OTHER) -> Site:
        """Record a site, which is guarded if the surrounding code expects its role to fail."""
        site = self.site(role, expression, at, use)
        if self.tolerated:
            site.guarded = role in self.tolerated
        return site

    def alter(self, index: int) -> None:
        """Note that an object is changed through reflection. Changing `Row.__new__` changes `Row`, also by an alias."""
        while index != NONE:
            self.facts.altered.append(index)
            match self.expressions[index]:
                case Member(owner=owner, name=name) if name.startswith("__"):
                    index = owner
                case Name(name=name) if (held := self.frame.bindings.get(name)) and NONE < held.value < index:
                    index = held.value if isinstance(self.expressions[held.value], (Name, Member)) else NONE
                case _:
                    return

    def union(self, options: list[int]) -> int:
        """Return a union of several values, of which some may be unknown."""
        distinct = list(dict.fromkeys(options))
        if len(distinct) == 1:
            return distinct[0]
        return self.add(Union(distinct)) if 0 < len(distinct) <= _MOST_OPTIONS else NONE

    def container(self, type_name: str, *contents: int) -> int:
        """Return an instance of a prelude's generic type that holds these values."""
        if all(content == NONE for content in contents):
            return self.literal(type_name)
        types = [NONE if content == NONE else self.add(TypeOf(content)) for content in contents]
        return self.add(InstanceOf(self.add(Apply(self.builtin(type_name), types))))

    def element(self, iterable: int, *, is_async: bool = False) -> int:
        if is_async:
            return self.awaited(self.implicit_call(self.implicit_call(iterable, "__aiter__"), "__anext__"))
        return self.implicit_call(self.implicit_call(iterable, "__iter__"), "__next__")

    def awaited(self, future: int) -> int:
        return NONE if future == NONE else self.add(Member(future, AWAITED))

    def header(self, node: Node, body: Node | None) -> str:
        """Return a `def` or `class` line, without the comments that may lie between its colon and its body."""
        colon = colon_before(body)
        return self.one_line(node.start_byte, node.end_byte if colon is None else colon.start_byte)

    def string(self, node: Node | None) -> str | None:
        """Return the text of a string literal that is all in one piece."""
        if node is None or node.type != "string":
            return None
        pieces = node.children
        if len(pieces) == 3 and pieces[1].type == "string_content":
            return self.text(pieces[1])
        return "" if len(pieces) == 2 else None


def colon_before(body: Node | None) -> Node | None:
    colon = None if body is None else body.prev_sibling
    while colon is not None and colon.is_extra:
        colon = colon.prev_sibling
    return colon


def unwrapped(node: Node) -> Node:
    """Return what stands inside any parentheses."""
    while node.type in ("parenthesized_expression", "type") and (inner := first_part(node)):
        node = inner
    return node


def split_arguments(state: State, arguments: Node | None) -> tuple[list[Node], dict[str, Node]]:
    """Return a call's positional and keyword arguments, as nodes."""
    positional, keywords = [], {}
    for node in parts(arguments) if arguments is not None and arguments.type == "argument_list" else ():
        if node.type != "keyword_argument":
            positional.append(node)
        elif (name := node.child_by_field_name("name")) and (value := node.child_by_field_name("value")):
            keywords[state.text(name)] = value
    return positional, keywords


def is_constant(node: Node | None, constant: str) -> bool:
    """Return whether a node is `true`, `false` or `none`."""
    return node is not None and node.type == constant
