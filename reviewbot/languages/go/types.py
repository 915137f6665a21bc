"""Go's types and signatures as facts. A pointer is its target with a mark, since a selector reaches through it."""

from abc import ABC, abstractmethod
from collections.abc import Callable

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
    Parameter,
    Passing,
    Relation,
    Role,
    ScopeKind,
    Space,
    Tuple,
    TypeOf,
    Use,
    Visibility,
)
from reviewbot.languages.builder import Builder
from reviewbot.languages.nodes import first_part, parts

TYPE_SPACES = Space.VALUE | Space.TYPE
"""A type's name also stands in expressions: `T(x)`, `T.Method`, `f[T]`."""


def declared_names(node: Node) -> list[Node]:
    return [name for name in node.children_by_field_name("name") if name.is_named]


def type_name(node: Node | None) -> Node | None:
    """Return the `T` of `*pkg.T[int]`, or None for a type that has no name."""
    while node:
        match node.type:
            case "type_identifier":
                return node
            case "qualified_type":
                return node.child_by_field_name("name")
            case "pointer_type" | "parenthesized_type" | "generic_type" | "type_elem":
                node = first_part(node)
            case _:
                break
    return None


class TypeLowering(Builder, ABC):
    def __init__(self, tree: Tree, source: bytes) -> None:
        super().__init__(tree, source)
        self.in_function = False
        self._types: dict[str, Callable[[Node], int]] = {
            "array_type": self._array,
            "channel_type": self._channel,
            "function_type": self._function_type,
            "generic_type": self._generic,
            "implicit_length_array_type": self._array,
            "interface_type": self._unnamed_interface,
            "map_type": self._map,
            "negated_type": self._inner,
            "parenthesized_type": self._inner,
            "pointer_type": self._pointer,
            "qualified_type": self._named,
            "slice_type": self._array,
            "struct_type": self._unnamed_struct,
            "type_constraint": self._type_set,
            "type_elem": self._type_set,
            "type_identifier": self._named,
        }

    @abstractmethod
    def expression(self, node: Node | None, use: Use = Use.OTHER, results: int = 1) -> int: ...

    def type(self, node: Node | None) -> int:
        lower = self._types.get(node.type) if node else None
        return lower(node) if node and lower else NONE

    def is_type(self, node: Node) -> bool:
        return node.type in self._types

    def type_without_site(self, node: Node | None) -> int:
        """Lower a type without a site for its own name, which the caller records."""
        if node is None:
            return NONE
        match node.type:
            case "type_identifier":
                return self.name(node, Space.TYPE)
            case "qualified_type":
                package, name = node.child_by_field_name("package"), node.child_by_field_name("name")
                if not package or not name:
                    return NONE
                return self.add(Member(self.name(package, Space.TYPE), self.text(name), TYPE_SPACES))
            case "generic_type":
                generic = self.type_without_site(node.child_by_field_name("type"))
                return self.instantiate(generic, node.child_by_field_name("type_arguments"))
            case "pointer_type":
                return self.marked(self.type_without_site(first_part(node)), Mark.POINTER)
            case "parenthesized_type":
                return self.type_without_site(first_part(node))
        return self.type(node)

    def instantiate(self, generic: int, arguments: Node | None) -> int:
        return self.add(Apply(generic, [self.type(argument) for argument in parts(arguments)]))

    def declare(self, kind: Kind, name: Node, node: Node, body: Node | None = None) -> int:
        """Add a named definition. It is exported if its name begins with a capital."""
        index = self.define(kind, name, node, body)
        definition = self.definitions[index]
        if not definition.name[:1].isupper():
            definition.visibility = Visibility.PACKAGE
        return index

    # ---- Type expressions

    def _named(self, node: Node) -> int:
        expression = self.type_without_site(node)
        self.site(Role.REFERENCE, expression, type_name(node) or node).type_arguments = []
        return expression

    def _pointer(self, node: Node) -> int:
        return self.marked(self._inner(node), Mark.POINTER)

    def _inner(self, node: Node) -> int:
        return self.type(first_part(node))

    def _generic(self, node: Node) -> int:
        applied = self.type_without_site(node)
        if name := type_name(node):
            self.type_site(Role.REFERENCE, applied, name)
        return applied

    def type_site(self, role: Role, of_type: int, at: Node) -> None:
        """Record the site of a type's name, with its type arguments."""
        applied = self.expressions[of_type] if of_type != NONE else None
        named, arguments = (applied.generic, applied.arguments) if isinstance(applied, Apply) else (of_type, [])
        self.site(role, named, at).type_arguments = arguments

    def _array(self, node: Node) -> int:
        self.expression(node.child_by_field_name("length"))
        return self.add(Apply(self.builtin("__slice"), [self.type(node.child_by_field_name("element"))]))

    def _map(self, node: Node) -> int:
        arguments = [self.type(node.child_by_field_name(field)) for field in ("key", "value")]
        return self.add(Apply(self.builtin("__map"), arguments))

    def _channel(self, node: Node) -> int:
        return self.add(Apply(self.builtin("__chan"), [self.type(node.child_by_field_name("value"))]))

    def _type_set(self, node: Node) -> int:
        """Lower a union such as `int | string` to nothing, since it has no methods and no single shape."""
        terms = [self.type(term) for term in parts(node)]
        return terms[0] if len(terms) == 1 else NONE

    def _function_type(self, node: Node) -> int:
        function = self.define(Kind.FUNCTION, None, node)
        with self.inside(function, ScopeKind.FUNCTION):
            self.signature(node)
        return self.add(TypeOf(self.add(Defined(function))))

    def _unnamed_struct(self, node: Node) -> int:
        struct = self.define(Kind.CLASS, None, node)
        with self.inside(struct, ScopeKind.TYPE):
            self.struct_members(node, symbols=not self.in_function)
        return self.add(Defined(struct))

    def _unnamed_interface(self, node: Node) -> int:
        if not parts(node):
            return self.builtin("any")
        interface = self.define(Kind.INTERFACE, None, node)
        with self.inside(interface, ScopeKind.TYPE):
            self.interface_members(node)
        return self.add(Defined(interface))

    # ---- The parts of the current owner

    def struct_members(self, node: Node, *, symbols: bool = True) -> None:
        """Define a struct's fields. Without `symbols` they are only bindings, as suits a test's table of cases."""
        struct = self.definitions[self.owner]
        struct.flags |= Flag.CLOSED | (Flag.RECORD if symbols else 0)
        for field in parts(first_part(node)):
            written = field.child_by_field_name("type")
            if names := declared_names(field):
                self._fields(names, field, lambda: self.type(written), symbols=symbols)  # noqa: B023
            elif embedded := type_name(written):
                base = self._base(written, Relation.DELEGATES)
                if self.source.startswith(b"*", field.start_byte):
                    self.marked(base, Mark.POINTER)
                self._fields([embedded], field, lambda: base, symbols=symbols)  # noqa: B023

    def _fields(self, names: list[Node], node: Node, lower_type: Callable[[], int], *, symbols: bool) -> None:
        if not symbols:
            declared = lower_type()
            for name in names:
                self.bind(self.text(name), Binder.VARIABLE).type = declared
            return
        fields = [self.declare(Kind.FIELD, name, node, node.child_by_field_name("tag")) for name in names]
        with self.inside(fields[0]):
            declared = lower_type()
        for field in fields:
            self.definitions[field].type = declared
            self.definitions[field].flags |= Flag.PARAMETER
            self.bind_definition(field)

    def interface_members(self, node: Node) -> None:
        self.definitions[self.owner].flags |= Flag.CLOSED | Flag.ABSTRACT
        for member in parts(node):
            if member.type == "method_elem" and (name := member.child_by_field_name("name")):
                method = self.declare(Kind.METHOD, name, member)
                self.bind_definition(method)
                with self.inside(method, ScopeKind.FUNCTION) as definition:
                    definition.flags |= Flag.ABSTRACT
                    self.signature(member)
            elif len(terms := parts(member)) == 1 and type_name(terms[0]):
                self._base(terms[0], Relation.EXTENDS)
            else:
                self.type(member)

    def _base(self, node: Node | None, relation: Relation) -> int:
        base = self.type_without_site(node)
        if base != NONE and (name := type_name(node)):
            self.site(Role.INHERIT, base, name)
        self.definitions[self.owner].bases.append(Base(base, relation))
        return base

    def type_parameters(self, node: Node) -> None:
        for declaration in parts(node.child_by_field_name("type_parameters")):
            bound = self.type(declaration.child_by_field_name("type"))
            for name in declared_names(declaration):
                self.type_parameter(name, bound)

    def type_parameter(self, name: Node, bound: int = NONE) -> int:
        parameter = self.define(Kind.TYPE_PARAMETER, name, name)
        self.definitions[parameter].type = bound
        self.bind_definition(parameter, TYPE_SPACES)
        expression = self.add(Defined(parameter))
        self.definitions[self.owner].type_parameters.append(expression)
        return expression

    def signature(self, node: Node) -> list[tuple[str, int]]:
        """Set the parameters and the result. Return the name and type of each variable that they declare."""
        function = self.definitions[self.owner]
        function.parameters = self._parameters(node.child_by_field_name("parameters"))
        result = node.child_by_field_name("result")
        if result and result.type != "parameter_list":
            results = [Parameter("", type=self.type(result))]
        else:
            results = self._parameters(result)
        function.type = results[0].type if len(results) == 1 else self.add(Tuple([result.type for result in results]))
        return [
            (variable.name, self._variable_type(variable))
            for variable in function.parameters + results
            if variable.name
        ]

    def _parameters(self, node: Node | None) -> list[Parameter]:
        parameters = []
        for declaration in parts(node):
            declared = self.type(declaration.child_by_field_name("type"))
            passing = Passing.REST if declaration.type == "variadic_parameter_declaration" else Passing.POSITIONAL
            names = [self.text(name) for name in declared_names(declaration)] or [""]
            parameters += [Parameter(name, passing, declared) for name in names]
        return parameters

    def _variable_type(self, parameter: Parameter) -> int:
        if parameter.passing is Passing.REST:
            return self.add(Apply(self.builtin("__slice"), [parameter.type]))
        return parameter.type
