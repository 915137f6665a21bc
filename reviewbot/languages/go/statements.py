"""Go's statements as facts. A variable keeps the type that it is declared with, so an assignment binds nothing."""

import re
from abc import abstractmethod
from collections.abc import Callable

from tree_sitter import Node, Tree

from reviewbot.facts import NONE, Argument, Binder, Call, Expected, Member, Name, Otherwise, ScopeKind, Tuple, Use
from reviewbot.languages.go.expressions import ExpressionLowering
from reviewbot.languages.go.types import declared_names
from reviewbot.languages.nodes import first_part, parts

_NAMED_ERROR = re.compile(r"\b(?:[Ee]rr[A-Z]\w*\b(?!\()|\w+(?:Error|Err)(?=\{)|(?<=\bio\.)EOF\b)")
"""By convention: a variable such as `ErrGone`, or a literal of a type such as `PathError`."""
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"|`[^`]*`')


class StatementLowering(ExpressionLowering):
    def __init__(self, tree: Tree, source: bytes) -> None:
        super().__init__(tree, source)
        self._declared: set[tuple[int, str]] = set()
        self._locals: set[str] = set()
        self._statements: dict[str, Callable[[Node], None]] = {
            "assignment_statement": self._assignment,
            "block": self._block,
            "communication_case": self._block,
            "const_declaration": self._sequence,
            "const_spec": self._local_variables,
            "dec_statement": self._step,
            "default_case": self._block,
            "defer_statement": self._discard,
            "expression_list": self._operands,
            "expression_statement": self._discard,
            "expression_switch_statement": self._switch,
            "for_clause": self._sequence,
            "for_statement": self._block,
            "go_statement": self._discard,
            "if_statement": self._if,
            "inc_statement": self._step,
            "labeled_statement": self._sequence,
            "range_clause": self._range,
            "receive_statement": self._assignment,
            "return_statement": self._return,
            "select_statement": self._sequence,
            "send_statement": self._operands,
            "short_var_declaration": self._assignment,
            "statement_list": self._sequence,
            "type_alias": self.type_declaration,
            "type_declaration": self._sequence,
            "type_spec": self.type_declaration,
            "type_switch_statement": self._type_switch,
            "var_declaration": self._sequence,
            "var_spec": self._local_variables,
            "var_spec_list": self._sequence,
            "ERROR": self._sequence,
        }

    @abstractmethod
    def type_declaration(self, node: Node) -> None: ...

    def function_body(self, node: Node) -> None:
        """Lower the current owner's signature and statements. Its parameters share a scope with its body."""
        variables = self.signature(node)
        if not (body := node.child_by_field_name("body")):
            return
        for name, declared in variables:
            self.variable(name, body.start_byte, declared=declared)
        outer, self.in_function = self.in_function, True
        if self.source.find(b"recover()", body.start_byte, body.end_byte) >= 0:
            self.catches = ("*",)
        self._sequence(body)
        self.in_function = outer

    def statement(self, node: Node | None) -> None:
        if node and (lower := self._statements.get(node.type)):
            lower(node)
        else:
            self.expression(node)

    def variable(self, name: str, start: int, *, declared: int = NONE, value: int = NONE) -> None:
        """Declare a local variable, unless `:=` only reuses one of the same scope."""
        if name != "_" and (self.scope, name) not in self._declared:
            self._declared.add((self.scope, name))
            self._locals.add(name)
            binding = self.bind(name, Binder.VARIABLE, value=value)
            binding.type, binding.start = declared, start

    def values(self, given: list[Node], count: int) -> list[int]:
        """Return one value for each of `count` variables."""
        if len(given) != 1 or count == 1:
            return ([self.expression(node) for node in given] + [NONE] * count)[:count]
        source: Node | None = given[0]
        while source and source.type == "parenthesized_expression":
            source = first_part(source)
        if source and source.type in ("call_expression", "type_conversion_expression"):
            call = self.expression(source, Use.OTHER, count)
            return [self.add(Member(call, str(index))) for index in range(count)]
        # The "comma ok" form of an index, a type assertion or a receive.
        return [self.expression(source, Use.OTHER, count), *[self.literal("untyped_bool")] * (count - 1)][:count]

    # ---- Simple statements

    def _sequence(self, node: Node) -> None:
        for child in node.named_children:
            self.statement(child)

    def _block(self, node: Node) -> None:
        with self.block():
            self._sequence(node)

    def _operands(self, node: Node) -> None:
        for child in node.named_children:
            self.expression(child)

    def _discard(self, node: Node) -> None:
        self.expression(first_part(node), Use.DISCARDED, NONE)

    def _step(self, node: Node) -> None:
        if target := first_part(node):
            self.assigned(target)

    def _local_variables(self, node: Node) -> None:
        names = declared_names(node)
        declared = self.type(node.child_by_field_name("type"))
        values = self.values(parts(node.child_by_field_name("value")), len(names))
        for name, value in zip(names, values, strict=True):
            self.variable(self.text(name), node.end_byte, declared=declared, value=value if declared == NONE else NONE)
            self.must_fit(value, declared, node)

    def _assignment(self, node: Node) -> None:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        given = [right] if right and right.type != "expression_list" else parts(right)
        targets = parts(left)
        values = self.values(given, max(1, len(targets)))
        if len(given) == 1 and targets and self.text(targets[-1]) == "_" and values[-1] != NONE:
            last = self.expressions[values[-1]]
            self.facts.unhandled.append(last.owner if len(targets) > 1 and type(last) is Member else values[-1])
        self._receive(node, left, targets, values)

    def _receive(self, node: Node, left: Node | None, targets: list[Node], values: list[int]) -> None:
        operator = left.next_sibling if left else None
        while operator and operator.is_extra:
            operator = operator.next_sibling
        if operator and operator.type == ":=":
            for target, value in zip(targets, values, strict=False):
                if (self.scope, self.text(target)) in self._declared:
                    self._store(self.name(target), target, value)
                self.variable(self.text(target), node.end_byte, value=value)
        else:
            is_plain = operator is not None and operator.type in ("=", "+=", "-=", "*=", "/=", "|=", "&=")
            for target, value in zip(targets, values, strict=False):
                self.assigned(target, value if is_plain else NONE)

    def _return(self, node: Node) -> None:
        function = self.definitions[self.owner]
        given = parts(first_part(node))
        declared = self.expressions[function.type] if function.type != NONE else None
        types = declared.items if isinstance(declared, Tuple) else [function.type]
        results = len(types) if len(given) == 1 else 1
        values = [self.expression(result, Use.RETURNED, results) for result in given]
        if len(values) == len(types):
            for returned, value, result in zip(given, values, types, strict=True):
                self.must_fit(value, result, returned)
        elif len(values) == 1 and values[0] != NONE and type(self.expressions[values[0]]) is Call:
            for position, result in enumerate(types):
                self.must_fit(self.add(Member(values[0], str(position))), result, given[0])
        last = self.expressions[types[-1]] if types and types[-1] != NONE else None
        if type(last) is Name and last.name == "error" and not (given and given[-1].type == "nil"):
            self._record_failure(given[-1] if given else None)
        if values:
            function.returns.append(values[0] if len(values) == 1 else self.add(Tuple(values)))

    def _record_failure(self, error: Node | None) -> None:
        """Record an error that the function returns. Only a package's variable counts as a named error."""
        function = self.definitions[self.owner]
        code = _STRING.sub("", self.text(error)) if error else ""
        names = [name for name in _NAMED_ERROR.findall(code) if name not in self._locals]
        function.failures = list(dict.fromkeys([*function.failures, *(names[:1] or [""])]))

    # ---- Branches and loops

    def _if(self, node: Node) -> None:
        """Lower a chain of `else if` in a loop. What each link declares is seen by the links after it."""
        outer = self.scope
        link: Node | None = node
        while link and link.type == "if_statement":
            if initializer := link.child_by_field_name("initializer"):
                self.scope = self.new_scope(ScopeKind.BLOCK)
                self.statement(initializer)
            condition = link.child_by_field_name("condition")
            if (value := self.expression(condition)) != NONE and condition:
                self.must_agree(value, "&&", self.literal("untyped_bool"), condition)
            self.statement(link.child_by_field_name("consequence"))
            link = link.child_by_field_name("alternative")
        self.statement(link)
        self.scope = outer

    def _switch(self, node: Node) -> None:
        with self.block():
            self.statement(node.child_by_field_name("initializer"))
            subject = self.expression(node.child_by_field_name("value"))
            for case in node.named_children:
                if case.type in ("expression_case", "default_case"):
                    self._case(case, subject)

    def _case(self, case: Node, subject: int) -> None:
        labels = case.child_by_field_name("value")
        for label in parts(labels):
            self.must_agree(subject, "==", self.expression(label), label)
        with self.block():
            for child in case.named_children:
                if child != labels:
                    self.statement(child)

    def _range(self, node: Node) -> None:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        # A method itself may be ranged over.
        ranged = self.expression(
            right, Use.OTHER if right and right.type == "selector_expression" else Use.DEREFERENCED
        )
        targets = parts(left)
        values = [self.implicit_call(ranged, method) for method in ("__key", "__value")[: len(targets)]]
        if ranged != NONE and right and right.type in ("call_expression", "selector_expression"):
            values = [self.add(Otherwise(value, self._yielded(ranged, index))) for index, value in enumerate(values)]
        self._receive(node, left, targets, values)

    def _yielded(self, iterator: int, index: int) -> int:
        """Return a loop variable of a `range` over a function, which is a parameter of its `yield` function."""
        callback = self.add(Expected(self.add(Call(iterator, [Argument(NONE)])), 0))
        return self.add(Expected(self.add(Call(callback, [Argument(NONE)] * (index + 1))), index))

    def _type_switch(self, node: Node) -> None:
        with self.block():
            self.statement(node.child_by_field_name("initializer"))
            subject = self.expression(node.child_by_field_name("value"))
            aliases = [self.text(alias) for alias in parts(node.child_by_field_name("alias"))]
            for case in node.named_children:
                if case.type in ("type_case", "default_case"):
                    self._type_case(case, aliases, subject)

    def _type_case(self, case: Node, aliases: list[str], subject: int) -> None:
        """Lower a type switch's case. The alias has the case's type if there is just one, else the subject's."""
        listed = [child for child in case.children_by_field_name("type") if child.is_named]
        types = [NONE if self.text(written) == "nil" else self.type(written) for written in listed]
        declared = types[0] if len(types) == 1 else NONE
        with self.block():
            for alias in aliases:
                self.variable(alias, case.start_byte, declared=declared, value=subject if declared == NONE else NONE)
            for child in case.named_children:
                if child.type == "statement_list":
                    self._sequence(child)
