"""Lowers expressions that hold no statements: paths, calls, operators and literals."""

from __future__ import annotations

import re

from tree_sitter import Node

from reviewbot.facts import (
    NONE,
    Apply,
    Argument,
    Call,
    Defined,
    Flag,
    Literal,
    Mark,
    Member,
    Need,
    Operation,
    Otherwise,
    Role,
    Space,
    Spread,
    Tuple,
    TypeOf,
    Union,
    Use,
)
from reviewbot.languages.builder import argument_at
from reviewbot.languages.rust.attributes import with_attributes
from reviewbot.languages.rust.nodes import COMMENTS, first_child, last_child, last_named
from reviewbot.languages.rust.outcomes import Outcomes
from reviewbot.languages.rust.type_syntax import type_arguments

INTEGER = "__Integer"
FLOAT = "__Float"
_SUFFIX = re.compile(r"(?:[iu](?:8|16|32|64|128|size)|^[\d_.eE+-]+(f32|f64))$")
_MOST_OPERANDS = 8
_POSTFIX = frozenset({"call_expression", "field_expression", "try_expression", "await_expression", "index_expression"})
_BOOLEAN_OPERATORS = frozenset({"==", "!=", "<", "<=", ">", ">=", "&&", "||"})
_UNWRAPPING = frozenset({
    "expect", "is_err", "is_none", "is_ok", "is_some", "map_err", "ok", "ok_or", "ok_or_else", "unwrap", "unwrap_or",
    "unwrap_or_default", "unwrap_or_else",
})  # fmt: skip
"""Methods that no standard type has but `Option` and `Result`."""
_PATHS = frozenset({"identifier", "scoped_identifier", "generic_function"})


class Expressions(Outcomes):
    result = NONE
    """The type that `return` and `?` must give here."""

    def expressions_in(self, node: Node) -> list[int]:
        return [self.expression(child) for child, _ in with_attributes(node.named_children)]

    def _value_path(self, node: Node, use: Use) -> int:
        value, name = self.path(node, Space.VALUE)
        if value == self.self_type:
            return self.instance(value)
        if value != NONE:
            self.site(Role.REFERENCE, value, name, use)
        return self.applied(value, node) if node.type == "generic_function" else value

    def _self(self, node: Node, use: Use) -> int:
        return self.receiver

    # ---- Calls, fields, `?`, `.await` and indexing

    def _postfix(self, node: Node, use: Use) -> int:
        """Lower a whole chain such as `a.b()?.c` in a loop, since builders make them long."""
        links: list[tuple[Node, Node | None, Use]] = []
        operand: Node | None = node
        value = NONE
        while operand is not None and (kind := operand.type) in _POSTFIX:
            inner, method = first_child(operand), None
            if kind == "call_expression" and inner is not None:
                if (method := _method(inner)) is not None:
                    inner = first_child(method)
                elif inner.type in _PATHS:
                    value = self._call_path(operand, inner, use)
                    break
            links.append((operand, method, use))
            operand, use = inner, Use.AWAITED if kind == "await_expression" else Use.DEREFERENCED
        else:
            if operand is not None and operand.type == "closure_expression":
                return self.expression(operand)  # The links belong to its body: see `cut_off`.
            value = self.expression(operand, use)
        for link, method, use in reversed(links):
            value = self._call_method(link, method, value, use) if method else self._link(link, value, use)
        return value

    def _link(self, node: Node, operand: int, use: Use) -> int:
        match node.type:
            case "field_expression":
                return self._field(node, operand, Role.REFERENCE, use)
            case "try_expression":
                self.record_check(operand)
                self.record_failure()
                self.demand(Need.UNWRAP, operand, last_child(node) or node, self.result)
                return self.member(operand, "__value")
            case "await_expression":
                return self.first_known([self.implicit_call(operand, "__output"), operand])
            case "index_expression":
                index = last_named(node)
                position = self.expression(index)
                sliced = index is not None and index.type == "range_expression"
                if sliced:
                    return self.implicit_call(operand, "__range")
                # `index` gives a reference to what the brackets give.
                return self.marked(self.implicit_call(operand, "index", position), Mark.OPAQUE)
        return self.call(operand, self._arguments(node))

    def _field(self, node: Node, owner: int, role: Role, use: Use) -> int:
        name = node.child_by_field_name("field")
        if name is None or (field := self.member(owner, self.text(name))) == NONE:
            return NONE
        self.site(role, field, name, use)
        return field

    def _call_path(self, node: Node, path: Node, use: Use) -> int:
        callee, name = self.path(path, Space.VALUE)
        if self.text(name) == "Err":
            self.record_failure(node.child_by_field_name("arguments"))
        if path.type == "generic_function":
            callee = self.applied(callee, path)
        return self._call_site(callee, node, name, use)

    def _call_method(self, node: Node, method: Node, receiver: int, use: Use) -> int:
        name, function = method.child_by_field_name("field") or method, first_child(node) or method
        text = self.text(name)
        callee = self.add(Member(receiver, text, Space.METHOD))
        self.record_handling(receiver, text, node)
        if text in _UNWRAPPING:
            self.demand(Need.UNWRAP, receiver, name, name=text)
        if function.type != "generic_function":
            call = self._call_site(callee, node, name, use)
            if text in ("push", "insert") and (collection := self.untyped_collection(first_child(method))):
                collection.value = self._filled(collection.value, text, call)
            return call
        if text == "collect" and (targets := type_arguments(function)):
            self._call_site(callee, node, name, use)
            return self.instance(self.collection(targets[0], self.element(receiver)))
        return self._call_site(self.applied(callee, function), node, name, use)

    def _filled(self, empty: int, method: str, call: int) -> int:
        """Return an empty collection typed by what this call puts in, or unchanged for another type's method."""
        filling = self.expressions[call]
        assert type(filling) is Call
        return self.first_known(
            [self.add(Call(self.member(empty, f"__after_{method}", Space.METHOD), filling.arguments)), empty]
        )

    def _call_site(self, callee: int, node: Node, name: Node, use: Use) -> int:
        call = self.call(callee, self._arguments(node))
        if callee != NONE:
            self.site(Role.CALL, call, name, use, node.child_by_field_name("arguments"))
        return call

    def _arguments(self, call: Node) -> list[Argument]:
        listed = call.child_by_field_name("arguments")
        return [
            argument_at(
                child,
                self.expression(child),
                "",
                Spread.POSITIONAL if attributes.flags & Flag.CONDITIONAL else Spread.NO,
            )
            for child, attributes in with_attributes(listed.named_children if listed else ())
        ]

    def collection(self, target: Node, item: int) -> int:
        """Return the type that `collect` makes of such items, with each `_` in it filled in."""
        if self.text(target) == "_":
            return NONE if item == NONE else self.add(TypeOf(item))
        arguments = type_arguments(target)
        if not arguments or "_" not in self.text(target) or target.type != "generic_type":
            return self.type(target)
        generic, name = self.path(target, Space.TYPE)
        parts = [item]
        if self.text(name) in ("Option", "Result"):
            parts = [self.member(item, "__value"), self.member(item, "__error")]
        elif self.text(name).endswith("Map"):
            parts = [self.member(item, "0"), self.member(item, "1")]
        parts += [NONE] * len(arguments)
        filled = [self.collection(argument, part) for argument, part in zip(arguments, parts, strict=False)]
        return self.add(Apply(self.refer(generic, name), filled))

    def _struct(self, node: Node, use: Use) -> int:
        path, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if path is None or body is None:
            return NONE
        struct, name = self.path(path, Space.TYPE)
        struct = self.applied(struct, path)
        built = self.instance(struct)
        arguments = [self._initializer(child, built) for child in body.named_children if child.type not in COMMENTS]
        if any(child.type == "attribute_item" for field in body.named_children for child in field.named_children):
            arguments = list({argument.keyword: argument for argument in arguments}.values())  # A build takes one.
        call = self.call(struct, arguments, fields=True)
        if struct != NONE:
            self.site(Role.CALL, call, name, use, body)
        return call

    def _initializer(self, node: Node, built: int) -> Argument:
        last = last_named(node)
        name = last if node.type == "shorthand_field_initializer" else node.child_by_field_name("field")
        written = node.child_by_field_name("value") or last
        value = self.expression(written)
        if name is None:
            return argument_at(node, value, "", Spread.KEYWORDS, written)
        self.refer(self.member(built, self.text(name)), name, Role.WRITE)
        argument = argument_at(name, value, self.text(name), value_node=written)
        argument.length = node.end_byte - argument.start  # Attributes before the name are left out.
        return argument

    # ---- Operators

    def _binary(self, node: Node, use: Use) -> int:
        chain = [node]
        while (left := chain[-1].child_by_field_name("left")) is not None and left.type == "binary_expression":
            chain.append(left)
        value = self.expression(left, Use.DEREFERENCED)
        operands = [value]
        for link in reversed(chain):
            right = self.expression(link.child_by_field_name("right"), Use.DEREFERENCED)
            operator = link.child_by_field_name("operator")
            sign = operator.type if operator else ""
            if sign not in ("<<", ">>"):
                self.must_agree(self._with_operands(value, operands), sign, right, operator or link)
                operands.append(right)
            if sign in _BOOLEAN_OPERATORS:
                value = self.literal("bool")
                operands = [value]
            elif link is chain[-1] or (sign in ("*", "/") and link is node):
                value = self._arithmetic(value, sign, right)
        return self._with_operands(value, operands)

    def _with_operands(self, value: int, operands: list[int]) -> int:
        """Return an operator's result with all of its operands, any of which may decide its exact type."""
        result = self.expressions[value] if len(operands) > 1 and value != NONE else None
        first = self.expressions[result.options[0]] if type(result) is Union else result
        if type(first) is not Operation:
            return value
        inexact = [NONE] if len(operands) > _MOST_OPERANDS else operands
        whole = self.add(Operation([first.operands[0], *inexact]))
        return self.add(Union([whole, *result.options[1:]])) if type(result) is Union else whole

    def _arithmetic(self, left: int, sign: str, right: int) -> int:
        """Return an operator's result. It has the left operand's type, but `scale * vector` has the right's."""
        if sign in ("<<", ">>") or self._is_literal(right):
            return self.add(Operation([left]))
        if self._is_literal(left):
            return self.add(Operation([right]))
        operands = [left, right] if sign in ("*", "/") else [left]
        return self.add(Union([self.add(Operation([operand])) for operand in operands]))

    def _is_literal(self, value: int) -> bool:
        return value != NONE and type(self.expressions[value]) is Literal

    def _unary(self, node: Node, use: Use) -> int:
        operand = self.expression(last_named(node), Use.DEREFERENCED)
        if self.source[node.start_byte] == ord("*"):
            return self.marked(operand, Mark.DEREFERENCE)
        return self.add(Operation([operand]))

    def _reference(self, node: Node, use: Use) -> int:
        return self.borrowed(self.expression(node.child_by_field_name("value")), node)

    def _parenthesized(self, node: Node, use: Use) -> int:
        return self.expression(next((child for child, _ in with_attributes(node.named_children)), None), use)

    def _cast(self, node: Node, use: Use) -> int:
        value, target = self.expression(node.child_by_field_name("value")), self.type(node.child_by_field_name("type"))
        self.demand(Need.CONVERT, value, node, target)
        return self.instance(target)

    def _assignment(self, node: Node, use: Use) -> int:
        """Lower an assignment. It binds nothing, since a variable keeps its type."""
        target = node.child_by_field_name("left")
        if target is not None and target.type == "closure_expression":
            return self.expression(target)
        if target is not None and target.type == "field_expression":
            place = self._field(target, self.expression(first_child(target), Use.DEREFERENCED), Role.WRITE, Use.OTHER)
        elif target is not None and target.type in _PATHS:
            place = self.refer(*self.path(target, Space.VALUE), Role.WRITE)
        else:
            place = self.expression(target)
        right, operator = node.child_by_field_name("right"), node.child_by_field_name("operator")
        value = self.expression(right)
        if operator is not None and operator.type not in ("<<=", ">>="):
            self.must_agree(place, operator.type, value, operator)
        elif operator is None and right is not None and place != NONE:
            self.must_fit(value, self.add(TypeOf(place)), right)
        if variable := self.untyped_collection(target):
            variable.value = self.first_known([value, variable.value])
        return self.unit

    def _range(self, node: Node, use: Use) -> int:
        if (start := first_child(node)) is not None and start.type == "closure_expression":
            return self.expression(start)
        return self.container("__range", self.expressions_in(node))

    # ---- Literals

    def _tuple_literal(self, node: Node, use: Use) -> int:
        return self.add(Tuple(self.expressions_in(node)))

    def _array_literal(self, node: Node, use: Use) -> int:
        items = self.expressions_in(node)
        return self.container("__slice", items[:1] if node.child_by_field_name("length") else items)

    def container(self, maker: str, items: list[int]) -> int:
        """Return what the prelude's function of that name makes of these items, which all have one type."""
        return self.call(self.builtin(maker), [Argument(self.first_known(items))])

    def _number(self, node: Node, use: Use) -> int:
        if suffix := _SUFFIX.search(self.text(node)):
            return self.literal(suffix[1] or suffix[0])
        return self.literal(INTEGER if node.type == "integer_literal" else FLOAT)

    def _string(self, node: Node, use: Use) -> int:
        prefix = self.source[node.start_byte]
        if node.type == "char_literal":
            return self.literal("u8" if prefix == ord("b") else "char")
        if prefix == ord("b"):
            return self.marked(self.instance(self.slice_of(self.builtin("u8"))), Mark.POINTER)
        return NONE if prefix == ord("c") else self.literal("str")

    def _boolean(self, node: Node, use: Use) -> int:
        return self.literal("bool")

    # ---- Shared

    def first_known(self, options: list[int]) -> int:
        """Return the first known of several values that have the same type. Only a few are tried."""
        result = NONE
        for option in reversed([option for option in options if option != NONE][:3]):
            result = option if result == NONE else self.add(Otherwise(option, result))
        return result

    def expect(self, value: int, of_type: int) -> None:
        """Let a closure take its parameters' types from the type that its place declares."""
        if NONE not in (value, of_type) and type(closure := self.expressions[value]) is Defined:
            self.definitions[closure.definition].context = self.instance(of_type)


def _method(function: Node) -> Node | None:
    """Return the `a.b` of a callee `a.b` or `a.b::<T>`."""
    inner = first_child(function) if function.type == "generic_function" else function
    return inner if inner is not None and inner.type == "field_expression" else None
