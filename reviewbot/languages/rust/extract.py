"""Turns a Rust file into facts. This module lowers the items; the classes that it builds on lower what is in them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import ClassVar

from tree_sitter import Node, Tree

from reviewbot.facts import (
    NONE,
    Apply,
    Base,
    Binder,
    Defined,
    Definition,
    FileFacts,
    Flag,
    Kind,
    Mark,
    Name,
    Need,
    Otherwise,
    Parameter,
    Passing,
    Relation,
    Role,
    ScopeKind,
    Space,
    This,
    TypeOf,
    Union,
    Use,
    Visibility,
)
from reviewbot.languages.rust.attributes import NO_ATTRIBUTES, PLAIN_DERIVES, Attributes, with_attributes
from reviewbot.languages.rust.imports import Imports
from reviewbot.languages.rust.nodes import head, last_named
from reviewbot.languages.rust.type_syntax import ASSOCIATED_ARGUMENTS, ITEM_VALUE, MARKERS

_TYPE_PATHS = ("type_identifier", "scoped_type_identifier", "generic_type")
_DERIVED_TRAITS = {
    **{name: name for name in ("Clone", "Copy", "Default", "Eq", "Ord", "PartialEq", "PartialOrd")},
    **{name: f"__{name}" for name in ("Debug", "Display", "Error", "Hash")},
}
_ASKED_OF_FIELDS = _DERIVED_TRAITS.keys() - {"Display", "Error"}
"""The standard derives, which need the trait of each field."""
_HOLDERS = (Kind.EXTENSION, Kind.INTERFACE)


def extract(tree: Tree, source: bytes) -> FileFacts:
    extractor = _Extractor(tree, source)
    extractor.items(tree.root_node.named_children)
    extractor.resolve_imports()
    return extractor.finish()


class _Extractor(Imports):
    def __init__(self, tree: Tree, source: bytes) -> None:
        super().__init__(tree, source)
        self._trait_impls: set[int] = set()

    def item(self, node: Node, attributes: Attributes = NO_ATTRIBUTES) -> bool:
        lower = self._ITEMS.get(node.type)
        if lower:
            lower(self, node, attributes)
        return lower is not None

    def _declare(
        self, kind: Kind, node: Node, attributes: Attributes, body: Node | None, name: Node | None = None
    ) -> int:
        """Define an item with its attributes, its visibility and its place in a trait or an `impl`."""
        name = name or node.child_by_field_name("name")
        index = self.define(kind, None if name is None or name.type == "metavariable" else name, node, body)
        definition = self.definitions[index]
        definition.flags |= attributes.flags | self.inherited_flags
        may_be_mocked = kind is Kind.INTERFACE and (attributes.macros or attributes.has_conditional)
        if attributes.may_define_names or may_be_mocked:
            self.definitions[self.owner].flags |= Flag.OPEN
        if attributes.first is not None:
            definition.start, definition.start_line = attributes.first.start_byte, attributes.first.start_point[0] + 1
        if self.owner in self._trait_impls and kind is not Kind.EXTENSION:
            definition.flags |= Flag.OVERRIDE
        elif self.definitions[self.owner].kind not in (Kind.INTERFACE, Kind.ENUM, Kind.VARIANT):
            # An unknown macro may publish what it is given.
            definition.visibility = Visibility.PUBLIC if self.inherited_flags & Flag.OPEN else self.visibility(node)
        for text in attributes.named_functions:
            with self.inside(index):
                self.expression(self._reparser.expression(text, text))
        if attributes.macros and kind in (Kind.FUNCTION, Kind.METHOD):
            # One attribute macro may read the others as its own syntax, as `rstest` does `#[case::empty]`.
            with self._guarding(len(attributes.macros) > 1 or bool(attributes.flags & Flag.TEST)):
                definition.decorators = [self.path(path, Space.MACRO)[0] for path in attributes.macros]
        elif attributes.macros and kind is not Kind.FIELD:
            definition.flags |= Flag.OPEN
        if self.inherited_flags & Flag.OPEN and kind in (Kind.CLASS, Kind.VARIANT):
            # An unknown macro was given this item, and may give it other fields.
            definition.decorators = [NONE]
        return index

    def _bind(self, index: int, space: int) -> None:
        if self.definitions[index].name not in ("", "_"):
            self.bind_definition(index, space)

    def _is_member(self) -> bool:
        return self.definitions[self.owner].kind in _HOLDERS

    def _in_trait(self) -> bool:
        return self.definitions[self.owner].kind is Kind.INTERFACE

    @contextmanager
    def _as_self(self, self_type: int, receiver: int, own_types: dict[str, int]) -> Iterator[None]:
        outer = self.self_type, self.receiver, self.own_types
        self.self_type, self.receiver, self.own_types = self_type, receiver, own_types
        yield
        self.self_type, self.receiver, self.own_types = outer

    # ---- Functions and values

    def _function(self, node: Node, attributes: Attributes) -> None:
        body, is_member, in_trait = node.child_by_field_name("body"), self._is_member(), self._in_trait()
        index = self._declare(Kind.METHOD if is_member else Kind.FUNCTION, node, attributes, body)
        self._bind(index, Space.METHOD if is_member else ITEM_VALUE)
        if attributes.defines_macro is not None:
            self._bind(index, Space.MACRO)
        if attributes.defines_macro:
            itself = self.add(Name(self.definitions[index].name, self.scope, node.end_byte, Space.MACRO))
            self.bind(attributes.defines_macro, Binder.IMPORT, Space.MACRO, value=itself)
        outer, self.inherited_flags = self.inherited_flags, 0
        with self.inside(index, ScopeKind.FUNCTION) as function:
            if function.flags & Flag.OPEN:
                # An unknown macro was given this function, and may have rewritten it.
                function.flags &= ~Flag.OPEN
                function.decorators.append(NONE)
            self._parameters(function, node, self.declare_generics(node))
            function.type = self.result_type(node)
            if _is_async(node) and not attributes.starts_runtime:
                function.flags |= Flag.ASYNC
            if is_member and not (function.parameters and function.parameters[0].passing is Passing.RECEIVER):
                function.flags |= Flag.STATIC
            if body is None and in_trait:
                function.flags |= Flag.ABSTRACT
            has_result = function.type != self.unit
            around = self.result, self.receiver, self.is_plain_code
            self.result, self.receiver = function.type, self._receiver_as_taken(node)
            self.is_plain_code &= not function.decorators
            # A bound on `Self` gives it members that the trait lacks.
            with self._guarding(in_trait and bool(self._bounds_on_self(node))):
                value = self.expression(body, Use.RETURNED if has_result else Use.DISCARDED)
            if not has_result and body and (tail := last_named(body)) and tail.type == "call_expression":
                self.must_fit(value, self.unit, tail)
            self.result, self.receiver, self.is_plain_code = around
            for returned in function.returns:
                self.expect(returned, function.type)
        self.inherited_flags = outer

    def _receiver_as_taken(self, function: Node) -> int:
        listed = function.child_by_field_name("parameters")
        first = next((child for child, _ in with_attributes(listed.named_children if listed else ())), None)
        if first is None or first.type != "self_parameter":
            return self.marked(self.receiver, Mark.OPAQUE) if first and "self" in self.text(first) else self.receiver
        return self.borrowed(self.receiver, first) if self.text(first).startswith("&") else self.receiver

    def _parameters(self, function: Definition, node: Node, bounds: dict[str, int]) -> None:
        listed, may_shift = node.child_by_field_name("parameters"), False
        for child, attributes in with_attributes(listed.named_children if listed else ()):
            pattern = child.child_by_field_name("pattern")
            written = child.child_by_field_name("type") if child.type == "parameter" else child
            if child.type == "self_parameter" or (pattern is not None and pattern.type == "self"):
                function.parameters.append(Parameter("self", Passing.RECEIVER, self.self_type))
            elif child.type == "variadic_parameter":
                function.parameters.append(Parameter("...", Passing.REST, NONE, ""))
            else:
                declared = self.type(written)
                if bounds and self.is_function_type(bound := bounds.get(self.last_name(written), NONE)):
                    # With `F: Fn(A) -> B` spelled out, a closure learns `A` and teaches `B`.
                    declared = bound
                # From a `cfg` on, which argument fills which parameter depends on the build.
                may_shift |= bool(attributes.flags & Flag.CONDITIONAL)
                taken, default = (NONE, "") if may_shift else (declared, None)
                function.parameters.append(Parameter(self.parameter_name(pattern), Passing.POSITIONAL, taken, default))
                # A macro's own attribute may give the variable another type, as `#[future]` does.
                is_rewritten = any(self.text(path) != "case" for path in attributes.macros)
                self.pattern(pattern, NONE, 0, NONE if is_rewritten else declared)

    def _constant(self, node: Node, attributes: Attributes) -> None:
        value, is_member, in_trait = node.child_by_field_name("value"), self._is_member(), self._in_trait()
        index = self._declare(Kind.FIELD if is_member else Kind.VARIABLE, node, attributes, value)
        with self.inside(index) as constant:
            constant.type = self.type(node.child_by_field_name("type"))
            given = self.expression(value)
            self.expect(given, constant.type)
            self.must_fit(given, constant.type, value or node)
        if self.in_thread_local:
            constant.type = self.add(Apply(self.builtin("__LocalKey"), [constant.type]))
        if not any(child.type == "mutable_specifier" for child in node.children):
            constant.flags |= Flag.CONSTANT
        if is_member:
            constant.flags |= Flag.STATIC | (Flag.ABSTRACT if in_trait and value is None else 0)
        self._bind(index, Space.METHOD if is_member else ITEM_VALUE)

    def _alias(self, node: Node, attributes: Attributes) -> None:
        target, in_trait = node.child_by_field_name("type"), self._in_trait()
        index = self._declare(Kind.ALIAS, node, attributes, target)
        self._bind(index, Space.TYPE)
        if self._is_member() and (own := self.own_types.get(self.definitions[index].name)):
            self.expressions[own] = Defined(index)
        with self.inside(index, ScopeKind.FUNCTION) as alias:
            self.declare_generics(node)
            alias.type = self.type(target) if target else self.bounds(node.children_by_field_name("bounds"))
            if target is None and in_trait:
                alias.flags |= Flag.ABSTRACT

    # ---- Structs and enums

    def _struct_item(self, node: Node, attributes: Attributes) -> None:
        body = node.child_by_field_name("body")
        index = self._declare(Kind.CLASS, node, attributes, body)
        itself = self.add(Defined(index))
        self._bind(index, Space.TYPE | (ITEM_VALUE if body and body.type == "ordered_field_declaration_list" else 0))
        if body is None:
            unit = self.bind(self.definitions[index].name, Binder.VARIABLE, ITEM_VALUE)
            unit.definition, unit.type = index, itself
        with self.inside(index, ScopeKind.TYPE), self._as_self(itself, NONE, {}):
            self.declare_generics(node)
            self._fields_of(body, Flag.OPTIONAL if node.type == "union_item" else 0, attributes.derives)
        self._derive(self.definitions[index], attributes)

    def _derive(self, definition: Definition, attributes: Attributes) -> None:
        """Add the derived traits as bases."""
        for name in attributes.derives:
            if name in _DERIVED_TRAITS:
                definition.bases.append(Base(self.builtin(_DERIVED_TRAITS[name]), Relation.IMPLEMENTS))
            elif name not in PLAIN_DERIVES:
                # The trait of the derive's name, and whatever methods the derive adds beside it.
                trait = self.add(Name(name, self.scope, definition.start, Space.TYPE))
                if name == "Parser":
                    trait = self.add(Otherwise(trait, self.builtin("__Parser")))
                traits = [NONE] if name == definition.name else [trait, NONE]
                definition.bases += [Base(trait, Relation.IMPLEMENTS) for trait in traits]
        if "Error" in attributes.derives:
            definition.bases.append(Base(self.builtin("__Display"), Relation.IMPLEMENTS))
        if "Deref" in attributes.derives:
            definition.bases.append(Base(NONE, Relation.DELEGATES))

    def _enum(self, node: Node, attributes: Attributes) -> None:
        body = node.child_by_field_name("body")
        index = self._declare(Kind.ENUM, node, attributes, body)
        self._bind(index, Space.TYPE)
        with self.inside(index, ScopeKind.TYPE), self._as_self(self.add(Defined(index)), NONE, {}):
            self.declare_generics(node)
            for child, child_attributes in with_attributes(body.named_children if body else ()):
                if child.type == "enum_variant":
                    self._variant(child, child_attributes, [name for name in attributes.derives if name != "Default"])
        self._derive(self.definitions[index], attributes)

    def _variant(self, node: Node, attributes: Attributes, derives: list[str]) -> None:
        payload, value = node.child_by_field_name("body"), node.child_by_field_name("value")
        index = self._declare(Kind.VARIANT, node, attributes, payload or value)
        self._bind(index, ITEM_VALUE | Space.TYPE)
        with self.inside(index, ScopeKind.TYPE) as variant:
            variant.flags &= ~Flag.OPEN
            self._fields_of(payload, 0, derives)
            self.expression(value)
        if self.definitions[self.owner].type_parameters:
            # Read through the enum's value, a payload keeps that value's type arguments.
            for field in self.definitions[index + 1 :]:
                if field.parent == index and field.kind is Kind.FIELD:
                    self.bind(f"{variant.name}.{field.name}", Binder.VARIABLE).type = field.type

    def _fields_of(self, body: Node | None, flags: int, derives: list[str]) -> None:
        self.definitions[self.owner].flags |= Flag.RECORD
        modifier, position = None, 0
        for child, attributes in with_attributes(body.named_children if body else ()):
            asked = [] if attributes.macros or self.definitions[self.owner].flags & Flag.OPEN else derives
            if child.type == "visibility_modifier":
                modifier = child
            elif child.type == "field_declaration":
                index = self._declare(Kind.FIELD, child, attributes, None)
                self._field_of(index, child.child_by_field_name("type"), flags, asked)
            elif body is not None and body.type == "ordered_field_declaration_list":
                index = self._declare(Kind.FIELD, child, attributes, None, child)
                self.definitions[index].name = str(position)
                if modifier is not None:
                    self.definitions[index].visibility = self.visibility(modifier)
                self._field_of(index, child, flags, asked)
                modifier, position = None, position + 1

    def _field_of(self, index: int, written: Node | None, flags: int, derives: list[str]) -> None:
        with self.inside(index) as field:
            field.type = self.type(written)
            if written and not field.flags & (Flag.CONDITIONAL | Flag.OPEN):
                asked = " ".join(name for name in derives if name in _ASKED_OF_FIELDS)
                if asked:
                    self.demand(Need.IMPLEMENT, self.instance(field.type), written, name=asked)
            field.flags |= flags | Flag.PARAMETER | (Flag.OPTIONAL if field.flags & Flag.CONDITIONAL else 0)
        self._bind(index, Space.VALUE)

    # ---- Traits and their implementations

    def _trait(self, node: Node, attributes: Attributes) -> None:
        body, bounds = node.child_by_field_name("body"), node.child_by_field_name("bounds")
        index = self._declare(Kind.INTERFACE, node, attributes, body)
        self._bind(index, Space.TYPE)
        this = self.add(This(index))
        with self.inside(index, ScopeKind.TYPE) as trait, self._as_self(self.add(TypeOf(this)), this, {}):
            trait.flags |= Flag.ABSTRACT
            self.declare_generics(node)
            for bound in [*(bounds.named_children if bounds else ()), *self._bounds_on_self(node)]:
                if self.last_name(bound) not in MARKERS and (base := self._base(bound)) != NONE:
                    trait.bases.append(Base(base))
            self.items(body.named_children if body else [])

    def _bounds_on_self(self, item: Node) -> list[Node]:
        """Return the traits in an item's `where Self: ..`, markers aside."""
        return [
            bound
            for clause in item.children
            if clause.type == "where_clause"
            for predicate in clause.named_children
            if (left := predicate.child_by_field_name("left")) and self.text(left) == "Self"
            for bounds in predicate.children_by_field_name("bounds")
            for bound in bounds.named_children
            if bound.type in _TYPE_PATHS and self.last_name(bound) not in MARKERS
        ]

    def _base(self, node: Node) -> int:
        return self.named_type(node, Role.INHERIT) if node.type in _TYPE_PATHS else self.type(node)

    def _impl(self, node: Node, attributes: Attributes) -> None:
        body, target, trait = (node.child_by_field_name(field) for field in ("body", "type", "trait"))
        if target is None or any(child.type == "!" for child in node.children):
            return
        index = self._declare(Kind.EXTENSION, node, attributes, body, head(target))
        members = body.named_children if body else []
        if trait is not None:
            self._trait_impls.add(index)
        with self.inside(index, ScopeKind.TYPE) as extension:
            extension.visibility = Visibility.PUBLIC
            parameters = self.declare_generics(node)
            self_type = self.type(target)
            # `impl<T: A> A for &T` only forwards. With references gone, it would pass for the `impl` of every `T`.
            forwards = target.type == "reference_type" and extension.name in parameters
            extension.type = NONE if forwards or self.in_template else self_type
            receiver = self.instance(self_type) if extension.type == NONE else self.add(This(index))
            # `Self::Item` may come before `type Item`, which then fills its expression in.
            own_types = {
                self.last_name(member): self.add(Union([])) for member in members if member.type == "type_item"
            }
            with self._as_self(self._copy_for_self(self_type), receiver, own_types):
                if trait is not None:
                    extension.bases = self._implemented(trait)
                self.items(members)

    def _copy_for_self(self, expression: int) -> int:
        """Return a copy of a type for `Self` to stand for, which `refer` tells from a written name by its index."""
        if expression == NONE:
            return NONE
        copy = self.add(self.expressions[expression])
        if marks := self.facts.marks.get(expression):
            self.facts.marks[copy] = marks
        return copy

    def _implemented(self, trait: Node) -> list[Base]:
        name = self.last_name(trait)
        base = self._base(trait)
        associated = "Target" if name == "Deref" else ASSOCIATED_ARGUMENTS.get(name, "")
        if associated not in self.own_types or base == NONE:
            return [Base(base, Relation.IMPLEMENTS)]
        argument = self.own_types[associated]
        if name == "Deref":
            return [Base(base, Relation.IMPLEMENTS), Base(argument, Relation.DELEGATES)]
        return [Base(base if trait.type == "generic_type" else self.add(Apply(base, [argument])), Relation.IMPLEMENTS)]

    # ---- Modules

    def _module(self, node: Node, attributes: Attributes) -> None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None:
            return
        if body is None:
            self.file_module(node, name, attributes)
            return
        index = self._declare(Kind.NAMESPACE, node, attributes, body)
        self._bind(index, Space.TYPE)
        if attributes.is_for_tests:
            self.definitions[index].flags |= Flag.TEST
        self.namespaces.append(index)
        self.folders.append(attributes.paths[0] if attributes.paths and attributes.paths[0] else self.text(name))
        with self.inside(index, ScopeKind.MODULE):
            self.items(body.named_children)
        self.namespaces.pop()
        self.folders.pop()

    def _foreign_module(self, node: Node, attributes: Attributes) -> None:
        if body := node.child_by_field_name("body"):
            outer, first = self.inherited_flags, len(self.definitions)
            self.inherited_flags |= attributes.flags & Flag.CONDITIONAL
            self.items(body.named_children)
            self.inherited_flags = outer
            for definition in self.definitions[first:]:
                if definition.kind is Kind.ALIAS:  # The grammar takes no `pub` here, so the parser was not shown it.
                    definition.visibility = Visibility.PUBLIC

    _ITEMS: ClassVar[dict[str, Callable[[_Extractor, Node, Attributes], None]]] = {
        "function_item": _function,
        "function_signature_item": _function,
        "const_item": _constant,
        "static_item": _constant,
        "type_item": _alias,
        "associated_type": _alias,
        "struct_item": _struct_item,
        "union_item": _struct_item,
        "enum_item": _enum,
        "trait_item": _trait,
        "impl_item": _impl,
        "mod_item": _module,
        "foreign_mod_item": _foreign_module,
        "use_declaration": Imports.use_declaration,
        "extern_crate_declaration": Imports.extern_crate,
        "macro_definition": Imports.macro_definition,
    }


def _is_async(function: Node) -> bool:
    modifiers = next((child for child in function.children[:2] if child.type == "function_modifiers"), None)
    return modifiers is not None and any(modifier.type == "async" for modifier in modifiers.children)
