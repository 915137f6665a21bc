"""Lowers paths and types. A reference is its target with a mark, and `dyn Trait` is the trait."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar

from tree_sitter import Node, Tree

from reviewbot.facts import (
    NONE,
    Apply,
    Base,
    Binder,
    Defined,
    Flag,
    Kind,
    Mark,
    Member,
    ModuleRef,
    Name,
    Need,
    Otherwise,
    Parameter,
    Passing,
    Role,
    ScopeKind,
    Space,
    Tuple,
    TypeOf,
    Use,
)
from reviewbot.languages.builder import Builder
from reviewbot.languages.rust import specifiers
from reviewbot.languages.rust.nodes import COMMENTS, first_named, head

ITEM_VALUE = Space.VALUE | Space.METHOD
"""Where functions, constants and variants live. `a::b` looks in `METHOD` alone, so that it never finds a field."""
SLICE = "__Slice"
FUTURE = "__Future"
ASSOCIATED_ARGUMENTS = {"Iterator": "Item", "IntoIterator": "Item", "Future": "Output", "IntoFuture": "Output"}
"""The prelude's traits that take their associated type as a type argument."""
_FAMILIAR = re.compile(
    r"(?<!Dash|Skip)(?:Result|Map|Set|Mutex|RwLock|Lazy|OnceCell|BoxFuture|Receiver|SmallVec|ArrayVec)$"
)
"""A type from another crate with such a name is taken to work like the standard one, which the prelude has as `__X`.

Concurrent maps do not, since they hand out guards.
"""
_ITERATORS = ("DoubleEndedIterator", "ExactSizeIterator")
MARKERS = frozenset({"Copy", "RefUnwindSafe", "Send", "Sized", "Sync", "Unpin", "UnwindSafe"})
_NOT_TYPES = COMMENTS | {"lifetime", "removed_trait_bound", "use_bounds", "attribute_item", "trait_bounds"}
_CONSTANT = re.compile(r"(?:^|::)[A-Z][A-Z0-9_]+$")
_SCOPED = ("scoped_identifier", "scoped_type_identifier")
_GENERIC = ("generic_type", "generic_type_with_turbofish", "generic_function")


class Types(Builder, ABC):
    def __init__(self, tree: Tree, source: bytes) -> None:
        super().__init__(tree, source)
        self.namespaces: list[int] = []
        """The inline modules around the current position, outermost first."""
        self.self_type = NONE
        self.own_types: dict[str, int] = {}
        """The associated types that the current `impl` defines, each with the expression that stands for it."""
        self.unit = self.add(Tuple([]))
        self.receiver = NONE
        """What `self` means here."""
        self.is_plain_code = True
        """No macro may rewrite the code at the current position."""
        self.facts.marks[self.literal("str")] = Mark.POINTER

    @abstractmethod
    def expression(self, node: Node | None, use: Use = Use.OTHER) -> int:
        """Lower any expression, recording its sites."""

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace").removeprefix("r#")

    def refer(self, expression: int, at: Node, role: Role = Role.REFERENCE) -> int:
        """Record a site for a name or member. `Self`, `crate` and their like name no symbol."""
        if expression not in (NONE, self.self_type) and type(self.expressions[expression]) in (Name, Member):
            self.site(role, expression, at)
        return expression

    def is_shared(self, index: int) -> bool:
        shared = (self.unit, self.self_type, self.receiver, *self.own_types.values())
        return index in shared or super().is_shared(index)

    def demand(self, need: Need, value: int, at: Node, other: int = NONE, name: str = "") -> None:
        if self.is_plain_code:
            super().demand(need, value, at, other, name)

    def member(self, owner: int, name: str, space: int = Space.VALUE) -> int:
        return NONE if owner == NONE else self.add(Member(owner, name, space))

    # ---- Paths

    def path(self, node: Node, space: int) -> tuple[int, Node]:
        """Return a path and its last name. Earlier segments get their sites here; the caller records the last."""
        kind = node.type
        if kind in _SCOPED:
            name = node.child_by_field_name("name") or node
            if name.type == "super":
                return self.module_above(self.text(node).count("super")), name
            prefix, text = node.child_by_field_name("path"), self.text(name)
            if prefix is None:
                return self.member(self.add(ModuleRef(specifiers.ROOT)), text, space), name
            if text in self.own_types and self.text(prefix) == "Self":
                return self.own_types[text], name
            return self.member(self.prefix(prefix), text, Space.METHOD if space == Space.VALUE else space), name
        if kind in _GENERIC:
            inner_node = node.child_by_field_name("type") or node.child_by_field_name("function")
            return self.path(inner_node, space) if inner_node else (NONE, node)
        return self._first_segment(node, space), node

    def _first_segment(self, node: Node, space: int) -> int:
        text = self.text(node)
        if text == "Self":
            return self.self_type
        if text in ("crate", "$crate"):
            return self.add(ModuleRef(specifiers.CRATE))
        if text in ("self", "super"):
            return self.module_above(text == "super")
        if text == "_" or node.type not in ("identifier", "type_identifier", "primitive_type"):
            return NONE
        return self.add(Name(text, self.scope, node.start_byte, space))

    def prefix(self, node: Node) -> int:
        """Return what stands before a `::`."""
        if node.type == "bracketed_type":
            inner = first_named(node)
            if inner is None or inner.type != "qualified_type":
                return self.type(inner)
            # The type may have several members of the name, and the trait has just the one that is meant.
            self.type(inner.child_by_field_name("type"))
            return self.type(inner.child_by_field_name("alias"))
        return self.named_type(node)

    def module_above(self, steps: int) -> int:
        depth = len(self.namespaces)
        if steps < depth:
            return self.add(Defined(self.namespaces[depth - steps - 1]))
        return self.add(ModuleRef("::".join([specifiers.SUPER] * (steps - depth)) or specifiers.SELF))

    def last_name(self, node: Node | None) -> str:
        """Return the name that a path or type ends in, type arguments and references aside."""
        return self.text(head(node)) if node else ""

    # ---- Types

    def type(self, node: Node | None) -> int:
        lower = self._TYPES.get(node.type) if node else None
        return lower(self, node) if node and lower else NONE

    def named_type(self, node: Node, role: Role = Role.REFERENCE) -> int:
        named = self.refer(*self.path(node, Space.TYPE), role)
        return self.applied(named, node) if node.type in _GENERIC else named

    def _complete_type(self, node: Node) -> int:
        """Lower a named type where the compiler infers no type arguments that are left out."""
        parent = node.parent if _CONSTANT.search(self.text(node)) else None
        may_be_constant = parent is not None and parent.type == "type_arguments"
        named, name = self.path(node, Space.TYPE | Space.VALUE if may_be_constant else Space.TYPE)
        sites = self.facts.sites
        count = len(sites)
        self.refer(named, name)
        site = sites[count] if len(sites) > count else None
        value = self.applied(named, node) if node.type in _GENERIC else named
        if site and self.is_plain_code and not self.guarded and self.last_name(node) not in ASSOCIATED_ARGUMENTS:
            applied = self.expressions[value]
            applied = self.expressions[applied.first] if type(applied) is Otherwise else applied
            site.type_arguments = applied.arguments if type(applied) is Apply else []
        return value

    def applied(self, generic: int, node: Node) -> int:
        """Return `generic` with the type arguments that `node` gives it, if any."""
        arguments = []
        for child in type_arguments(node):
            if (bounds := _bounds_after(child)) is not None:
                self.bounds([bounds])  # In `Trait<Name: Bound>` the name is the trait's, and no argument.
                continue
            if child.type != "type_binding":
                arguments.append(self.type(child))
                continue
            bound = self.type(child.child_by_field_name("type"))
            if (name := self.last_name(node)) in ASSOCIATED_ARGUMENTS or name in _ITERATORS:
                arguments.append(bound)
        if not arguments or generic == NONE:
            return generic
        applied = self.add(Apply(generic, arguments))
        if node.type == "generic_type" and (familiar := _FAMILIAR.search(self.last_name(node))):
            return self.add(Otherwise(applied, self.add(Apply(self.builtin(f"__{familiar[0]}"), arguments))))
        return applied

    def bounds(self, nodes: list[Node]) -> int:
        """Return the type that meets all of these bounds: the one trait, or an unnamed one that extends them all."""
        traits, pending = [], nodes[::-1]
        while pending:
            node = pending.pop()
            if node.type in ("trait_bounds", "bounded_type"):
                pending += node.named_children[::-1]
            elif node.type not in _NOT_TYPES and self.last_name(node) not in MARKERS:
                traits.append(self.type(node))
        known = [trait for trait in traits if trait != NONE]
        if functions := [trait for trait in known if self.is_function_type(trait)]:
            return functions[0]
        if len(known) < 2:
            return known[0] if known else NONE
        index = self.define(Kind.INTERFACE, None, nodes[0])
        with self.inside(index, ScopeKind.TYPE) as definition:
            definition.bases = [Base(trait) for trait in known]
        return self.add(Defined(index))

    def is_function_type(self, expression: int) -> bool:
        outer = self.expressions[expression] if expression != NONE else None
        return type(outer) is TypeOf and type(self.expressions[outer.value]) is Defined

    def slice_of(self, element: int) -> int:
        return self.add(Apply(self.builtin(SLICE), [element]))

    def _primitive(self, node: Node) -> int:
        return self.builtin(self.text(node))

    def _wrapped(self, node: Node) -> int:
        return self.type(node.child_by_field_name("type") or node.child_by_field_name("trait"))

    def _trait_object(self, node: Node) -> int:
        trait = node.child_by_field_name("trait")
        return self.marked(self.bounds([trait]), Mark.LOOSE) if trait else NONE

    def _bounded(self, node: Node) -> int:
        return self.marked(self.bounds([node]), Mark.LOOSE)

    def _reference_type(self, node: Node) -> int:
        return self.borrowed(self._wrapped(node), node)

    def borrowed(self, target: int, node: Node) -> int:
        """Return a type or a value behind the `&` or `&mut` that a node begins with."""
        words = {child.type for child in node.children}
        if "raw" in words:
            return self.marked(target, Mark.OPAQUE)
        return self.marked(target, Mark.MUTABLE if "mutable_specifier" in words else Mark.POINTER)

    def _raw_pointer(self, node: Node) -> int:
        return self.marked(self._wrapped(node), Mark.OPAQUE)

    def _array(self, node: Node) -> int:
        self.expression(node.child_by_field_name("length"))
        return self.slice_of(self.type(node.child_by_field_name("element")))

    def _constant_argument(self, node: Node) -> int:
        self.expression(node)
        return NONE

    def _tuple(self, node: Node) -> int:
        items = [self.type(child) for child in node.named_children if child.type not in COMMENTS]
        if len(items) == 1 and not any(child.type == "," for child in node.children):
            return items[0]
        return self.add(Tuple(items))

    def _function_type(self, node: Node) -> int:
        index = self.define(Kind.FUNCTION, None, node)
        listed = node.child_by_field_name("parameters")
        with self.inside(index, ScopeKind.FUNCTION) as definition:
            definition.parameters = [
                Parameter(
                    "", Passing.POSITIONAL, self._wrapped(child) if child.type == "parameter" else self.type(child)
                )
                for child in (listed.named_children if listed else ())
                if child.type not in _NOT_TYPES
            ]
            definition.type = self.result_type(node)
        return self.add(TypeOf(self.add(Defined(index))))

    def result_type(self, function: Node) -> int:
        result = function.child_by_field_name("return_type")
        return self.type(result) if result else self.unit

    _TYPES: ClassVar[dict[str, Callable[["Types", Node], int]]] = {
        "type_identifier": _complete_type,
        "scoped_type_identifier": _complete_type,
        "generic_type": _complete_type,
        "primitive_type": _primitive,
        "reference_type": _reference_type,
        "pointer_type": _raw_pointer,
        "higher_ranked_trait_bound": _wrapped,
        "dynamic_type": _trait_object,
        "abstract_type": _trait_object,
        "bounded_type": _bounded,
        "array_type": _array,
        "block": _constant_argument,
        "tuple_type": _tuple,
        "unit_type": _tuple,
        "function_type": _function_type,
    }

    # ---- Generics

    def declare_generics(self, node: Node) -> dict[str, int]:
        """Bind the type parameters of the current owner, whose scope is open. Gives the bound of each, by name."""
        declared = node.child_by_field_name("type_parameters")
        clause = next((child for child in node.children if child.type == "where_clause"), None)
        if declared is None and clause is None:
            return {}
        parameters: dict[str, tuple[int, list[Node]]] = {}
        defaults: list[tuple[int, Node]] = []
        for child in declared.named_children if declared else ():
            if child.type == "lifetime_parameter" or not (name := child.child_by_field_name("name")):
                continue
            index = self._type_parameter(name, child)
            self.definitions[self.owner].type_parameters.append(self.add(Defined(index)))
            parameters[self.text(name)] = index, child.children_by_field_name("bounds")
            if any(token.type == "=" for token in child.children):
                self.definitions[index].flags |= Flag.OPTIONAL
            if default := child.child_by_field_name("default_type"):
                defaults.append((index, default))
            if child.type == "const_parameter":
                constant = self.bind(self.text(name), Binder.VARIABLE)
                constant.definition, constant.type = index, self.type(child.child_by_field_name("type"))
        others = self._read_where_clause(clause, parameters) if clause else []
        for index, bounds in parameters.values():
            self.definitions[index].type = self.bounds(bounds)
        for index, default in defaults:
            self.definitions[index].value = self.type(default)
        own_bounds = {name: self.definitions[index].type for name, (index, _) in parameters.items()}
        for left, bounds in others:
            if node.type == "trait_item" and self.text(left) == "Self":
                continue  # These are the trait's bases.
            self.type(left)
            bound, (owner, _, member) = self.bounds(bounds), self.text(left).partition("::")
            if owner in parameters and member.isidentifier() and bound != NONE:
                self._bound_associated_type(parameters[owner][0], member, bound, left)
        return own_bounds

    def _bound_associated_type(self, parameter: int, name: str, bound: int, at: Node) -> None:
        """Lower `where T::Name: Bound`. The parameter is bound by an unnamed trait that declares `Name` again."""
        index, earlier = self.define(Kind.INTERFACE, None, at), self.definitions[parameter].type
        with self.inside(index, ScopeKind.TYPE) as definition:
            definition.bases = [] if earlier == NONE else [Base(earlier)]
            alias = self.define(Kind.ALIAS, None, at)
            self.definitions[alias].type = self._at_least(bound, at)
            self.bind(name, Binder.DEFINITION, Space.TYPE).definition = alias
        self.definitions[parameter].type = self.add(Defined(index))

    def _at_least(self, bound: int, at: Node) -> int:
        """Return a type with this bound and any others, such as those where an associated type is declared."""
        if self.is_function_type(bound):
            return bound
        index = self.define(Kind.INTERFACE, None, at)
        with self.inside(index, ScopeKind.TYPE) as definition:
            definition.bases = [Base(bound), Base(NONE)]
        return self.add(Defined(index))

    def _read_where_clause(
        self, clause: Node, parameters: dict[str, tuple[int, list[Node]]]
    ) -> list[tuple[Node, list[Node]]]:
        """Add each predicate to its parameter's bounds. Gives those that bound something else, with their bounds."""
        others = []
        for predicate in clause.named_children:
            left, bounds = predicate.child_by_field_name("left"), predicate.children_by_field_name("bounds")
            if left is not None and left.type == "higher_ranked_trait_bound":
                left = left.child_by_field_name("type")
            if left is not None and (known := parameters.get(self.text(left))):
                known[1].extend(bounds)
            elif left is not None:
                others.append((left, bounds))
        return others

    def _type_parameter(self, name: Node, node: Node) -> int:
        index = self.define(Kind.TYPE_PARAMETER, name, node)
        self.bind_definition(index, Space.TYPE)
        return index


def type_arguments(node: Node) -> list[Node]:
    listed = node.child_by_field_name("type_arguments")
    return [child for child in listed.named_children if child.type not in _NOT_TYPES] if listed else []


def _bounds_after(argument: Node) -> Node | None:
    following = argument.next_named_sibling
    return following if following is not None and following.type == "trait_bounds" else None
