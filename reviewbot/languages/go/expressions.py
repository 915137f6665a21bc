"""Go's expressions as facts."""

from abc import abstractmethod
from collections.abc import Callable

from tree_sitter import Node, Tree

from reviewbot.facts import (
    NONE,
    PANIC,
    Apply,
    Argument,
    Call,
    Defined,
    Kind,
    Literal,
    Mark,
    Member,
    Need,
    Otherwise,
    Role,
    ScopeKind,
    Spread,
    TypeOf,
    Use,
)
from reviewbot.languages.builder import argument_at
from reviewbot.languages.go.types import TypeLowering, type_name
from reviewbot.languages.nodes import first_part, parts

_CONSTANTS = {
    "false": "untyped_bool",
    "float_literal": "untyped_float",
    "imaginary_literal": "untyped_float",
    "int_literal": "untyped_int",
    "interpreted_string_literal": "untyped_string",
    "iota": "untyped_int",
    "raw_string_literal": "untyped_string",
    "rune_literal": "untyped_int",
    "true": "untyped_bool",
}
_POINTER_OPERATORS = {b"&": Mark.POINTER, b"*": Mark.DEREFERENCE}
_GIVES_BOOL = frozenset({"==", "!=", "<", "<=", ">", ">=", "&&", "||"})


class ExpressionLowering(TypeLowering):
    def __init__(self, tree: Tree, source: bytes) -> None:
        super().__init__(tree, source)
        self.collections: set[str] = set()
        """The file's named maps, slices and arrays, in whose literals a key is a value and not a field."""
        self._expressions: dict[str, Callable[[Node, Use, int], int]] = {
            "binary_expression": self._binary,
            "call_expression": self._call,
            "composite_literal": self._composite,
            "func_literal": self._function_literal,
            "identifier": self._identifier,
            "index_expression": self._index,
            "parenthesized_expression": self._parenthesized,
            "selector_expression": self._selector,
            "slice_expression": self._slice,
            "type_assertion_expression": self._assertion,
            "type_conversion_expression": self._conversion,
            "type_instantiation_expression": self._instantiation,
            "unary_expression": self._unary,
        }

    @abstractmethod
    def function_body(self, node: Node) -> None: ...

    def expression(self, node: Node | None, use: Use = Use.OTHER, results: int = 1) -> int:
        """Lower an expression. `results` is how many values the place takes, or `NONE` for any number."""
        if node is None:
            return NONE
        kind = node.type
        if lower := self._expressions.get(kind):
            return lower(node, use, results)
        if kind == "nil":
            return self.literal()
        constant = _CONSTANTS.get(kind)
        if constant == "untyped_string":
            self.show_string(node)
        return self.literal(constant) if constant else NONE

    def assigned(self, node: Node, value: int = NONE) -> None:
        if node.type not in ("identifier", "selector_expression"):
            self._store(self.expression(node), node, value)
        elif self.text(node) != "_":
            target, name = self._callee(node)
            self._write(target, name or node, value)

    def _write(self, target: int, at: Node, value: int) -> None:
        self.site(Role.WRITE, target, at)
        self._store(target, at, value)

    def _store(self, target: int, at: Node, value: int) -> None:
        if NONE not in (target, value):
            self.must_fit(value, self.add(TypeOf(target)), at)

    # ---- Names, members and operators

    def _identifier(self, node: Node, use: Use, results: int) -> int:
        name = self.name(node)
        self.site(Role.REFERENCE, name, node, use)
        return name

    def _selector(self, node: Node, use: Use, results: int) -> int:
        member, name = self._callee(node)
        self.site(Role.REFERENCE, member, name or node, use)
        return member

    def _parenthesized(self, node: Node, use: Use, results: int) -> int:
        return self.expression(first_part(node), use, results)

    def _index(self, node: Node, use: Use, results: int) -> int:
        """Lower indexing, or a generic's one type argument: only the operand's meaning tells them apart."""
        operand = self.expression(node.child_by_field_name("operand"), Use.DEREFERENCED)
        index = self.expression(node.child_by_field_name("index"))
        if results == 2:
            self.demand(Need.LOOK_UP, operand, node)
        return NONE if operand == NONE else self.add(Apply(operand, [index]))

    def _slice(self, node: Node, use: Use, results: int) -> int:
        for bound in ("start", "end", "capacity"):
            self.expression(node.child_by_field_name(bound))
        return self.marked(self.expression(node.child_by_field_name("operand"), Use.DEREFERENCED), Mark.OPAQUE)

    def _assertion(self, node: Node, use: Use, results: int) -> int:
        self.expression(node.child_by_field_name("operand"))
        return self.instance(self.type(node.child_by_field_name("type")))

    def _unary(self, node: Node, use: Use, results: int) -> int:
        operator = self.source[node.start_byte : node.start_byte + 1]
        inner_use = Use.OTHER if operator in b"&!" else Use.DEREFERENCED
        operand = self.expression(node.child_by_field_name("operand"), inner_use)
        if mark := _POINTER_OPERATORS.get(operator):
            return self.marked(operand, mark)
        if operator == b"!":
            self.must_agree(operand, "&&", self.literal("untyped_bool"), node)
        return self.implicit_call(operand, "__key") if operator == b"<" else operand

    def _binary(self, node: Node, use: Use, results: int) -> int:
        """Lower a chain of operators in a loop, since long chains nest to the left."""
        chain: list[Node] = []
        left: Node | None = node
        while left and left.type == "binary_expression":
            chain.append(left)
            left = left.child_by_field_name("left")
        value = self.expression(left)
        for link in reversed(chain):
            operator, right = link.child_by_field_name("operator"), link.child_by_field_name("right")
            other = self.expression(right)
            if right and right.type == "nil" and value != NONE:
                self.facts.tested.append(value)
            elif left and left.type == "nil" and link is chain[-1] and other != NONE:
                self.facts.tested.append(other)
            if operator and operator.type not in ("<<", ">>"):
                self.must_agree(value, operator.type, other, operator)
            value = self._operation(operator.type if operator else "", value, other)
        return value

    def _operation(self, operator: str, left: int, right: int) -> int:
        """Return an operator's result. Both operands have one type, which an untyped constant takes from the other."""
        if operator in _GIVES_BOOL:
            return self.literal("untyped_bool")
        if left == NONE or operator in ("<<", ">>"):
            return left
        if type(self.expressions[left]) is Literal:
            return right
        return left if right != NONE and type(self.expressions[right]) is Literal else self.add(Otherwise(left, right))

    # ---- Calls

    def _call(self, node: Node, use: Use, results: int) -> int:
        """Lower a call. A chain `a().b().c()` nests to the left, so it is lowered in a loop."""
        later: list[tuple[Node, Node]] = []
        function = node.child_by_field_name("function")
        while function and function.type == "selector_expression":
            operand, field = function.child_by_field_name("operand"), function.child_by_field_name("field")
            if not operand or not field or operand.type != "call_expression":
                break
            later.append((node, field))
            node, function = operand, operand.child_by_field_name("function")
        callee, name = self._callee(function)
        if function and function.type == "identifier" and self.text(function) == "panic":
            self.definitions[self.owner].raises = [PANIC]
        if type_arguments := node.child_by_field_name("type_arguments"):
            callee = self.add(Apply(callee, [self._type_or_value(part) for part in parts(type_arguments)]))
        for following, field in reversed(later):
            owner = self._finish_call(callee, name, node, Use.DEREFERENCED, 1)
            node, callee, name = following, self.add(Member(owner, self.text(field))), field
        return self._finish_call(callee, name, node, use, results)

    def _conversion(self, node: Node, use: Use, results: int) -> int:
        """Lower `[]byte(x)`, and also `f[T](x)` and `table[i](x)`, which the grammar reads as conversions."""
        target, operand = node.child_by_field_name("type"), node.child_by_field_name("operand")
        if target and operand and target.type == "generic_type":
            callee, name = self._callee(target.child_by_field_name("type"))
            arguments = [self._type_or_value(part) for part in parts(target.child_by_field_name("type_arguments"))]
            return self._finish_call(self.add(Apply(callee, arguments)), name, node, use, results)
        self.expression(operand)
        if target and target.type == "pointer_type":  # It also reads `*(*T)(x)` as a conversion to `*(*T)`.
            return self.marked(self.instance(self.type(first_part(target))), _POINTER_OPERATORS[b"*"])
        return self.instance(self.type(target))

    def _instantiation(self, node: Node, use: Use, results: int) -> int:
        generic, *arguments = [self._type_or_value(part) for part in parts(node)]
        return self.add(Apply(generic, arguments))

    def _type_or_value(self, node: Node) -> int:
        """Lower what the grammar took for a type, though a name or selector there may be a value."""
        if node.type == "type_elem":
            node = first_part(node) or node
        if node.type in ("type_identifier", "qualified_type"):
            return self._selector(node, Use.OTHER, 1)
        if node.type == "generic_type" and (generic := node.child_by_field_name("type")):
            arguments = [self._type_or_value(part) for part in parts(node.child_by_field_name("type_arguments"))]
            return self.add(Apply(self._type_or_value(generic), arguments))
        if node.type == "pointer_type" and (inner := first_part(node)):
            return self.marked(self._type_or_value(inner), Mark.POINTER)
        if node.type == "parenthesized_type" and (inner := first_part(node)):
            return self._type_or_value(inner)
        return self.type(node)

    def _finish_call(self, callee: int, name: Node | None, node: Node, use: Use, results: int) -> int:
        listed, operand = node.child_by_field_name("arguments"), node.child_by_field_name("operand")
        given = [operand] if operand else parts(listed)
        # A lone argument passes on all of its results.
        each_takes = NONE if len(given) == 1 else 1
        call = self.add(Call(callee, [self._argument(argument, each_takes) for argument in given]))
        if name:
            site = self.site(Role.CALL, call, name, use, listed)
            site.results = results
            if operand and (opening := next((child for child in node.children if child.type == "("), None)):
                self.set_brackets(site, opening.start_byte, node.end_byte)
            return self.show_call(node, site)
        return call

    def _argument(self, node: Node, results: int) -> Argument:
        if node.type == "variadic_argument":
            return argument_at(node, self.expression(first_part(node)), spread=Spread.POSITIONAL)
        if node.type == "type_identifier" and self.text(node) in ("true", "false", "nil"):  # As in `new(true)`.
            return argument_at(node, NONE)
        if self.is_type(node):  # The first argument of `make` and `new`, which the prelude takes as a value.
            return argument_at(node, self.instance(self._type_or_value(node)))
        return argument_at(node, self.expression(node, Use.OTHER, results))

    def _callee(self, node: Node | None) -> tuple[int, Node | None]:
        """Return a callee and its last name, which has no site yet."""
        if node is None:
            return NONE, None
        match node.type:
            case "identifier" | "type_identifier":
                return self.name(node), node
            case "selector_expression":
                owner = self.expression(node.child_by_field_name("operand"), Use.DEREFERENCED)
                name = node.child_by_field_name("field")
            case "qualified_type":
                package = node.child_by_field_name("package")
                owner = self._identifier(package, Use.DEREFERENCED, 1) if package else NONE
                name = node.child_by_field_name("name")
            case "parenthesized_expression":
                return self._callee(first_part(node))
            case "unary_expression" if self.source.startswith(b"*", node.start_byte):
                target, name = self._callee(first_part(node))
                return self.marked(target, Mark.POINTER), name
            case "index_expression":
                generic, name = self._callee(node.child_by_field_name("operand"))
                return self.add(Apply(generic, [self.expression(node.child_by_field_name("index"))])), name
            case _:
                return self.expression(node), None
        return (self.add(Member(owner, self.text(name))), name) if name else (NONE, None)

    # ---- Literals

    def _function_literal(self, node: Node, use: Use, results: int) -> int:
        function = self.define(Kind.FUNCTION, None, node, node.child_by_field_name("body"))
        with self.inside(function, ScopeKind.FUNCTION):
            self.function_body(node)
        return self.add(Defined(function))

    def _composite(self, node: Node, use: Use, results: int) -> int:
        written, body = node.child_by_field_name("type"), node.child_by_field_name("body")
        if written is None or body is None:
            return NONE
        return self._literal_value(body, self.type_without_site(written), written, type_name(written))

    def _literal_value(self, body: Node, of_type: int, written: Node | None, at: Node | None) -> int:
        """Lower a literal's body. `written` is the type's syntax, perhaps an outer literal's; `at` places the site."""
        elements = parts(body)
        if written and written.type in ("pointer_type", "parenthesized_type"):
            written = first_part(written)
        if self._is_collection(written, elements):
            self._collection(elements, of_type, written)
            if at and at != body:
                self.type_site(Role.REFERENCE, of_type, at)
            return self.instance(of_type)
        instance = self.instance(of_type)
        is_unnamed = written is not None and written.type == "struct_type"
        arguments = self._field_values(elements, NONE if is_unnamed and self.in_function else instance)
        if at and not is_unnamed:
            self.site(Role.CALL, self.add(Call(of_type, arguments, fields=True)), at, brackets=body)
        return instance

    def _is_collection(self, written: Node | None, elements: list[Node]) -> bool:
        """Return whether a literal is no struct. For another file's type, its keys and elements tell."""
        if written and written.type != "struct_type":
            name = type_name(written)
            if name is None or (written.type != "qualified_type" and self.text(name) in self.collections):
                return True
        for element in elements:
            key, value = _key_and_value(element)
            if (key and key.type != "identifier") or (value and value.type == "literal_value"):
                return True
        return False

    def _collection(self, elements: list[Node], of_type: int, written: Node | None) -> None:
        shape = self.expressions[of_type] if written and of_type != NONE and not type_name(written) else None
        for element in elements:
            for side, node in zip(("key", "value"), _key_and_value(element), strict=True):
                if node is None or node.type != "literal_value":
                    value = self.expression(node)
                    if side == "value" and isinstance(shape, Apply) and node:
                        self.must_fit(value, shape.arguments[-1], node)
                elif written and isinstance(shape, Apply):
                    inner = written.child_by_field_name(side if written.type == "map_type" else "element")
                    self._literal_value(node, shape.arguments[0 if side == "key" else -1], inner, node)
                else:
                    item = self.implicit_call(self.instance(of_type), f"__{side}")
                    self._literal_value(node, self.add(TypeOf(item)), None, node)

    def _field_values(self, elements: list[Node], instance: int) -> list[Argument]:
        """Return the positional values. A keyed one is a write to its field, so a fault shows on its own line."""
        arguments = []
        for element in elements:
            key, written = _key_and_value(element)
            value = self.expression(written)
            if key is None:
                arguments.append(argument_at(element, value))
            elif instance != NONE:
                self._write(self.add(Member(instance, self.text(key))), key, value)
        return arguments


def _key_and_value(element: Node) -> tuple[Node | None, Node | None]:
    if element.type != "keyed_element":
        return None, first_part(element)
    key, value = element.child_by_field_name("key"), element.child_by_field_name("value")
    return key and first_part(key), value and first_part(value)
