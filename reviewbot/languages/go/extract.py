"""A Go file's package clause, imports and declarations as facts."""

import re

from tree_sitter import Node, Tree

from reviewbot.facts import (
    Apply,
    Base,
    Binder,
    FileFacts,
    Flag,
    Kind,
    Mark,
    ModuleRef,
    Relation,
    Role,
    ScopeKind,
    Space,
    This,
    Wildcard,
)
from reviewbot.languages.framework import Frameworks
from reviewbot.languages.go.statements import StatementLowering
from reviewbot.languages.go.types import TYPE_SPACES, declared_names, type_name
from reviewbot.languages.nodes import first_part, parts

CALL_MEMBER = "__call"
_TEST_NAME = re.compile(r"(?!TestMain$)(Test|Fuzz|Example)(?![a-z])")
_IOTA = re.compile(r"\biota\b")
_GROUPS = frozenset(
    {"ERROR", "import_declaration", "import_spec_list", "type_declaration", "var_declaration", "var_spec_list"}
)
_COLLECTIONS = frozenset({"array_type", "map_type", "slice_type"})


def extract(tree: Tree, source: bytes, frameworks: Frameworks = ()) -> FileFacts:
    extractor = _Extractor(tree, source)
    extractor.start_frameworks(frameworks)
    return extractor.run()


class _Extractor(StatementLowering):
    def run(self) -> FileFacts:
        declarations = _declarations(self.root)
        for node in declarations:
            shape = node.child_by_field_name("type") if node.type in ("type_spec", "type_alias") else None
            if shape and shape.type in _COLLECTIONS:
                self.collections.update(self.text(name) for name in declared_names(node))
        for node in declarations:
            self._declaration(node)
        if any(self.text(node).startswith(("//go:build ", "// +build ")) for node in self._header()):
            self._mark_conditional()
        return self.finish()

    def _declaration(self, node: Node) -> None:
        match node.type:
            case "package_clause":
                self.facts.package = "".join(self.text(name) for name in parts(node))
            case "import_spec":
                self._import(node)
            case "function_declaration":
                self._function(node)
            case "method_declaration":
                self._method(node)
            case "type_spec" | "type_alias":
                self.type_declaration(node)
            case "const_declaration":
                self._constants(node)
            case "var_spec":
                self._variables(node)

    def _header(self) -> list[Node]:
        comments = []
        for node in self.root.named_children:
            if node.type != "comment":
                break
            comments.append(node)
        return comments

    def _mark_conditional(self) -> None:
        for definition in self.definitions[1:]:
            if definition.parent == 0 or self.definitions[definition.parent].kind is Kind.EXTENSION:
                definition.flags |= Flag.CONDITIONAL

    def _import(self, node: Node) -> None:
        if not (path := node.child_by_field_name("path")):
            return
        module = self.add(ModuleRef(self.text(path)[1:-1]))
        self.site(Role.IMPORT, module, path)
        alias = node.child_by_field_name("name")
        if alias is None or alias.type == "dot":
            self.facts.wildcards.append(Wildcard(0, module, as_package=alias is None))
        elif alias.type != "blank_identifier":
            self.bind(self.text(alias), Binder.IMPORT, TYPE_SPACES, value=module)

    # ---- Functions

    def _function(self, node: Node) -> None:
        if not (name := node.child_by_field_name("name")):
            return
        function = self.declare(Kind.FUNCTION, name, node, node.child_by_field_name("body"))
        if self.text(name) not in ("init", "_"):  # Nothing can refer to these, and a package may have many.
            self.bind_definition(function)
        with self.inside(function, ScopeKind.FUNCTION) as definition:
            self.type_parameters(node)
            self.function_body(node)
        if _TEST_NAME.match(definition.name) and len(definition.parameters) == (definition.name[0] != "E"):
            definition.flags |= Flag.TEST

    def _method(self, node: Node) -> None:
        name, receivers = node.child_by_field_name("name"), parts(node.child_by_field_name("receiver"))
        written = receivers[0].child_by_field_name("type") if receivers else None
        if not name or not written or not (receiver_type := type_name(written)):
            return
        extension = self.define(Kind.EXTENSION, receiver_type, node, receivers[0])
        with self.inside(extension, ScopeKind.TYPE) as extended:
            target = self.name(receiver_type, Space.TYPE)
            arguments = [self.type_parameter(parameter) for parameter in _receiver_type_parameters(receiver_type)]
            extended.type = self.add(Apply(target, arguments)) if arguments else target
            if self.text(written).lstrip("( ").startswith("*"):
                self.marked(extended.type, Mark.POINTER)
            method = self.declare(Kind.METHOD, name, node, node.child_by_field_name("body"))
            self.bind_definition(method)
            with self.inside(method, ScopeKind.FUNCTION):
                self.site(Role.REFERENCE, target, receiver_type)
                for variable in declared_names(receivers[0]):
                    self.variable(self.text(variable), name.end_byte, value=self.add(This(extension)))
                self.function_body(node)

    # ---- Types

    def type_declaration(self, node: Node) -> None:
        name, shape = node.child_by_field_name("name"), node.child_by_field_name("type")
        if not name or not shape:
            return
        kind = Kind.INTERFACE if shape.type == "interface_type" else Kind.CLASS
        members = _members_start(shape) if node.type == "type_spec" else None
        index = self.declare(Kind.ALIAS if node.type == "type_alias" else kind, name, node, members)
        self.bind_definition(index, TYPE_SPACES).start = name.start_byte if self.in_function else 0
        with self.inside(index, ScopeKind.TYPE) as definition:
            definition.signature = f"type {definition.signature}"
            self.type_parameters(node)
            if definition.kind is Kind.ALIAS:
                definition.type = self.type(shape)
            elif shape.type == "interface_type":
                self.interface_members(shape)
            elif shape.type == "struct_type":
                self.struct_members(shape)
            elif shape.type == "function_type":
                definition.flags |= Flag.CLOSED
                self.bind(CALL_MEMBER, Binder.VARIABLE).type = self.type(shape)
            else:
                definition.flags |= Flag.CLOSED
                definition.bases.append(Base(self.type(shape), Relation.DELEGATES))

    # ---- Variables and constants

    def _constants(self, node: Node) -> None:
        """Define a group of constants. One with no value repeats the type and values of the one before."""
        previous: list[int] = []
        written: list[str] = []
        for iota, spec in enumerate(parts(node)):
            given = spec.child_by_field_name("value")
            constants = self._variables(spec, None if given else previous)
            written = ["".join(self.text(value).split()) for value in parts(given)] or written
            for index, value in zip(constants, [*written, *[""] * len(constants)], strict=False):
                constant = self.definitions[index]
                constant.flags |= Flag.CONSTANT
                if not given or _IOTA.search(value):
                    constant.implied_value = _IOTA.sub(str(iota), value)
            previous = constants

    def _variables(self, node: Node, repeated: list[int] | None = None) -> list[int]:
        names, given = declared_names(node), node.child_by_field_name("value")
        variables = [self.declare(Kind.VARIABLE, name, node, given) for name in names]
        if not variables:
            return []
        with self.inside(variables[0]):
            declared = self.type(node.child_by_field_name("type"))
            values = self.values(parts(given), len(variables))
        for position, (index, value) in enumerate(zip(variables, values, strict=True)):
            variable = self.definitions[index]
            variable.type, variable.value = declared, value
            self.must_fit(value, declared, given or node)
            if repeated and position < len(repeated):
                model = self.definitions[repeated[position]]
                variable.type, variable.value = model.type, model.value
            if variable.name == "_":
                variable.name = ""
            else:
                self.bind_definition(index)
        return variables


def _declarations(node: Node) -> list[Node]:
    """Return the file's declarations, including those in groups and in text that did not parse."""
    found, pending = [], node.named_children[::-1]
    while pending:
        child = pending.pop()
        if child.type in _GROUPS:
            pending += child.named_children[::-1]
        else:
            found.append(child)
    return found


def _members_start(shape: Node) -> Node | None:
    return shape.child(1) if shape.type in ("struct_type", "interface_type") and shape.child_count > 1 else None


def _receiver_type_parameters(receiver_type: Node) -> list[Node]:
    """Return the names in `func (s *Set[K, V])`, which declare the type's parameters anew."""
    generic = receiver_type.parent
    arguments = generic.child_by_field_name("type_arguments") if generic else None
    return [name for argument in parts(arguments) if (name := first_part(argument))]
