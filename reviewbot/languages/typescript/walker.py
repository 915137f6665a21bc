"""The state of one walk over a file, and the steps that every part of the extractor takes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Final

from msgspec.structs import replace
from tree_sitter import Node, Tree

from reviewbot.facts import (
    AWAITED,
    NONE,
    Apply,
    Argument,
    Binder,
    Binding,
    Call,
    Defined,
    Definition,
    InstanceOf,
    Kind,
    Literal,
    Member,
    Name,
    Need,
    Otherwise,
    Parameter,
    Role,
    Scope,
    ScopeKind,
    Site,
    Space,
    TypeOf,
    Union,
    Use,
)
from reviewbot.languages.builder import Builder
from reviewbot.languages.nodes import first_part

NAMESPACE: Final = Space.MACRO
"""What may stand before the dot of a type's name. TypeScript keeps it apart from values and types."""
EVERY_SPACE: Final = Space.VALUE | Space.TYPE | NAMESPACE
DEFAULT: Final = "default"
THIS_MODULE: Final = "<this>"
"""The specifier by which a file refers to its own exports."""

# Members through which the prelude describes the language's protocols.
CALL: Final = "__call"
ELEMENT: Final = "__element"
INDEXED: Final = "__indexed"
GUARDED_ARGUMENTS: Final = ("", "Second", "Third")
"""By the argument that a type guard narrows, the ending of the prelude's `__Guard` and of its `__narrowed`."""

# The steps from an expression to a part that shares its context. Any other step is a member's name.
SAME: Final = ""
RESULT: Final = "()"

_CONSTANTS = {"string": "String", "number": "Number", "true": "Boolean", "false": "Boolean"}
_LONGEST_CONSTANT = 60

Handler = Callable[["Walker", Node, Use], int]
TypeHandler = Callable[["Walker", Node], int]


class Walker(Builder):
    def __init__(
        self, tree: Tree, source: bytes, typed: bool, handlers: Mapping[str, Handler], types: Mapping[str, TypeHandler]
    ) -> None:
        super().__init__(tree, source)
        self.typed = typed
        """Whether a compiler checks this file."""
        self._handlers = handlers
        self._type_handlers = types
        self.unknown_type = self.add(TypeOf(NONE))
        """`any`. Unlike `NONE`, it is declared, so that no value or context stands in for it."""
        self.this = NONE
        self.enclosing_class = NONE
        self.function = 0
        self.function_scope = 0
        """Where `var` declares."""
        self.result_type = NONE
        self.selector = NONE
        """The value that the nearest `switch` tests."""
        self.block_end = len(source)
        self.in_argument = False
        self.names_members = False
        """Whether the properties of object types are symbols here, or only part of a signature."""
        self.variable_names: set[str] = set()
        self.declared: dict[tuple[int, str], Binding] = {}
        self.assignments: list[tuple[int, str, int]] = []
        self.signatures: dict[tuple[int, str, bool], int] = {}
        """The latest signature without a body, by its scope, its name and whether it is static."""
        self.assigned_fields: list[tuple[int, Node, int, int]] = []
        """The class, name, declared type and value of each `this.name = value`."""
        self.holders: dict[str, int] = {}
        """The class or object that each top-level name stands for."""
        self.values: dict[int, int] = {}
        """The expression of each call and member, by where it ends."""
        self.call_sites: dict[int, Site] = {}
        """The site of each call, by where it ends."""
        self.conditions: dict[int, Node] = {}
        """The test that each constant holds, by the identity of its binding."""
        self.probed: set[tuple[str, str]] = set()
        """The last name of the owner, and the member, of each `"member" in owner`."""
        self.parts: dict[int, list[tuple[str, int]]] = {}
        """The expressions that take a context, each with the steps to its parts that do."""
        self._unchecked: set[int] = set()
        """Those of them whose parts need not fit it."""
        self.receivers: dict[int, int] = {}
        """What `this` is in each object literal: the type that its place expects, or else the literal."""
        self.loaded: dict[str, int] = {}
        """What each variable holds that a call such as `require` imports."""
        self.narrowed_members: dict[str, list[tuple[str, int, int, int | None]]] = {}
        """By the member's name: the whole path's spelling, a range, and the value there if it is known."""
        self.narrowed_variables: dict[str, list[Binding]] = {}
        """By name, the narrowings that an assignment may yet cut short."""
        self.inference_scope = 0
        """Where `infer` declares."""
        self.unchecked_lines: set[int] = set()
        self.is_commonjs = False
        self.has_jsdoc = not typed and b"/**" in source
        self.has_default_props = b"defaultProps" in source
        self._exported: set[tuple[str, int]] = set()

    def visit(self, node: Node | None, use: Use = Use.OTHER) -> int:
        """Record a statement or an expression, and give the latter's value."""
        if node is None:
            return NONE
        if handler := self._handlers.get(node.type):
            return handler(self, node, use)
        for child in node.named_children:
            self.visit(child)
        return NONE

    @contextmanager
    def handling(self, handlers: Mapping[str, Handler]) -> Iterator[None]:
        """Lower some types of node in another way, for a template whose expressions differ from the language's."""
        outer, self._handlers = self._handlers, {**self._handlers, **handlers}
        yield
        self._handlers = outer

    def type(self, node: Node | None) -> int:
        if node is None:
            return NONE
        if handler := self._type_handlers.get(node.type):
            return handler(self, node)
        for child in node.named_children:
            self.type(child)
        return self.unknown_type

    def passed(self, node: Node | None) -> int:
        """Visit an argument or a property's value, where a literal keeps its exact type."""
        constant = self.constant(node)
        if constant and node and node.type == "string":
            self.show_string(node)
        return constant or self.visit(node)

    def test(self, node: Node | None) -> int:
        """Visit an expression of which the code asks whether it is there."""
        value = self.visit(node)
        if value != NONE:
            self.facts.tested.append(value)
        return value

    # ---- Expressions

    def member(self, owner: int, name: str) -> int:
        return NONE if owner == NONE else self.add(Member(owner, name))

    def instance(self, of_type: int) -> int:
        return NONE if of_type == self.unknown_type else super().instance(of_type)

    def generic(self, name: str, argument: int) -> int:
        """Return the prelude's generic type of that name."""
        return self.add(Apply(self.builtin(name), [argument]))

    def array_of(self, element: int) -> int:
        return self.instance(self.generic("Array", self.add(TypeOf(element))))

    def awaited(self, value: int) -> int:
        return NONE if value == NONE else self.add(Otherwise(self.member(value, AWAITED), value))

    def item(self, value: int, index: str) -> int:
        return NONE if value == NONE else self.add(Otherwise(self.member(value, index), self.member(value, ELEMENT)))

    def alter(self, index: int) -> None:
        """Note that an object is changed through reflection. Changing its class or prototype changes it too."""
        while index != NONE:
            self.facts.altered.append(index)
            match self.expressions[index]:
                case Member(owner=inner, name="constructor" | "__proto__") | InstanceOf(type=inner):
                    index = inner
                case _:
                    return

    def either(self, options: list[int]) -> int:
        options = list(dict.fromkeys(options))
        if len(options) < 2:
            return options[0] if options else NONE
        union = self.add(Union(options))
        self.pass_context_to_all(union, SAME, options)
        return union

    def constant(self, node: Node | None) -> int | None:
        """Return a literal with its exact value, for comparing with literal types, or None for any other node."""
        if node is None or not self.typed or (type_ := _CONSTANTS.get(node.type)) is None:
            return None
        text = self.text(node)
        spelling = f"'{text[1:-1]}'" if node.type == "string" else text
        # One value can be written in several ways with escapes, exponents or another base.
        is_plain = "\\" not in text and len(text) <= _LONGEST_CONSTANT and (node.type != "number" or text.isdecimal())
        return self.add(Literal(type_, spelling)) if is_plain else None

    def key(self, node: Node) -> str | None:
        """Return the name that a property's key spells, or None if it is computed."""
        if node.type == "computed_property_name":
            inner = first_part(node)
            return self.key(inner) if inner and inner.type == "string" else None
        return self.text(node)[1:-1] if node.type == "string" else self.text(node)

    # ---- Contextual types

    def defined(self, definition: int, parts: list[tuple[str, int]]) -> int:
        """Return a function or object as an expression, which takes its types from what its place expects."""
        value = self.add(Defined(definition))
        self.parts[value] = [part for part in parts if part[1] in self.parts]
        return value

    def pass_context(self, value: int, parts: list[tuple[str, int]]) -> None:
        if parts := [part for part in parts if part[1] in self.parts]:
            self.parts[value] = parts

    def pass_context_to_all(self, value: int, step: str, options: list[int]) -> None:
        """Pass a context on to the options of a union or an array, which are checked only if all are written out.

        Any other may be `any`, or may never give way to the next. The rest then need not fit.
        """
        self.pass_context(value, [(step, option) for option in options])
        if not all(option in self.parts or self._is_literal(option) for option in options):
            self._unchecked.add(value)

    def _is_literal(self, value: int) -> bool:
        return value != NONE and type(self.expressions[value]) is Literal

    def expect(self, value: int, context: int, *, checked: bool = False) -> None:
        """Give the functions and objects in a value their context. With `checked`, they must also fit it."""
        if context == NONE or (parts := self.parts.pop(value, None)) is None:
            return
        if type(defined := self.expressions[value]) is Defined:
            self.definitions[defined.definition].context = context
            if (receiver := self.receivers.get(defined.definition)) is not None:
                self.expressions[receiver] = Union([context])
            if checked and self.typed and self.definitions[defined.definition].kind is Kind.OBJECT:
                self._check(value, self.definitions[defined.definition], context)
        checked = checked and value not in self._unchecked
        for step, part in parts:
            if step == RESULT:
                self.expect(part, self.awaited(self.add(Call(context))))
            else:
                self.expect(part, self.member(context, step) if step else context, checked=checked)

    def expect_type(self, value: int, type_: int, *, checked: bool = True) -> None:
        if value in self.parts:
            is_any = type_ == self.unknown_type
            self.expect(value, type_ if is_any else self.instance(type_), checked=checked and not is_any)

    def store(self, value: int, type_: int, node: Node | None) -> None:
        """Record that the value of a node goes to a place with a declared type."""
        if node is not None and value not in self.parts:
            self.must_have_type(self.constant(node) or value, type_, node)
        self.expect_type(value, type_)

    def must_have_type(self, value: int, type_: int, at: Node) -> None:
        if self.typed and type_ != self.unknown_type:
            self.must_fit(value, type_, at)

    def compare(self, need: Need, value: int, constant: Node | None, operator: str = "") -> None:
        """Record that a value is compared with a string, which its type must allow."""
        is_declared = value != NONE and type(self.expressions[value]) is not Literal
        if is_declared and constant and constant.type == "string" and (other := self.constant(constant)):
            self.demand(need, value, constant, other, operator)

    def _check(self, value: int, literal: Definition, context: int) -> None:
        """Record that a literal must fit its declared type, by passing it to a function that takes that type."""
        parameter = Parameter("", type=self.add(TypeOf(context)))
        self.definitions.append(
            replace(literal, kind=Kind.FUNCTION, flags=0, scope=NONE, bases=[], context=NONE, parameters=[parameter])
        )
        call = self.add(Call(self.add(Defined(len(self.definitions) - 1)), [Argument(value)]))
        guarded = any(literal.line <= line <= literal.end_line for line in self.unchecked_lines)
        site = Site(Role.CALL, call, literal.line, literal.column, self.owner, guarded=guarded, start=literal.start)
        self.facts.sites.append(site)

    # ---- Scopes

    @property
    def at_top(self) -> bool:
        """Return whether this is the top of the file or of a namespace, where variables are symbols."""
        return self.facts.scopes[self.scope].kind is ScopeKind.MODULE

    def declaration(self, name: str, scope: int) -> Binding | None:
        """Return the variable that a name means in a scope, among those declared so far."""
        while scope != NONE and (scope, name) not in self.declared:
            scope = self.facts.scopes[scope].parent
        return self.declared.get((scope, name))

    def export_scope(self) -> int:
        """Return the scope of the file's exports. A file that has none is a script, whose names are global."""
        if not self.facts.exports:
            self.facts.scopes.append(Scope(ScopeKind.MODULE, NONE, 0))
            self.facts.exports = len(self.facts.scopes) - 1
        return self.facts.exports

    def export(self, name: str, value: int, space: int = EVERY_SPACE) -> None:
        self.bind(name, Binder.IMPORT, space, value=value).scope = self.export_scope()

    def export_name(self, name: str, local: str, space: int) -> None:
        """Export a top-level name, once, however many overloads or parts declare it."""
        if (name, space) not in self._exported:
            self._exported.add((name, space))
            self.export(name, self.add(Name(local, 0, len(self.source), space)), space)


def operator_of(node: Node) -> str:
    """Return the operator's spelling, or "" for a node that has none."""
    operator = node.child_by_field_name("operator")
    return operator.type if operator else ""


def unwrapped(node: Node | None) -> Node | None:
    """Return an expression or a type without its parentheses."""
    while node is not None and node.type in ("parenthesized_expression", "parenthesized_type"):
        node = first_part(node)
    return node
