"""The bookkeeping that every extractor shares: the arrays, the current scope and owner, and positions."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from operator import attrgetter
from typing import Any

from tree_sitter import Node, Tree

from reviewbot.facts import (
    MODULE_NAME,
    NONE,
    Argument,
    Binder,
    Binding,
    Call,
    Defined,
    Definition,
    Demand,
    Expected,
    Expression,
    FileFacts,
    Flag,
    InstanceOf,
    Key,
    Kind,
    Literal,
    Member,
    ModuleRef,
    Mount,
    Name,
    Need,
    Provided,
    Role,
    Scope,
    ScopeKind,
    Site,
    Space,
    Spread,
    Union,
    Use,
)
from reviewbot.languages.framework import Effect, Framework, Frameworks
from reviewbot.languages.records import Filled
from reviewbot.languages.spelling import Speller

_MARKER = re.compile(rb"reviewbot:\s*ignore\b", re.IGNORECASE)
_WORD_CHARACTER = re.compile(rb"[\w$]")
_QUOTES = b"\"'`"
_LONGEST_SIGNATURE = 400
Span = Node | tuple[int, int]
"""A node, or the positions at which some text starts and ends."""


class Builder:
    """Collects one file's facts. An extractor sets whatever else it knows directly on the records in `facts`."""

    def __init__(self, tree: Tree, source: bytes) -> None:
        self.source = source
        self.root = tree.root_node
        last_line = source.count(b"\n", 0, -1) + 1
        module = Definition(Kind.MODULE, MODULE_NAME, NONE, 1, 0, 1, last_line, 0, 0, len(source), scope=0)
        self.facts = FileFacts([module], [Scope(ScopeKind.MODULE, NONE, 0)], [], [], [])
        self.definitions = self.facts.definitions
        self.expressions = self.facts.expressions
        self.scope = 0
        self.owner = 0
        self.guarded = False
        self.catches: tuple[str, ...] = ()
        self.frameworks: list[Framework[Any]] = []
        self._call_hooks: list[Callable[[Node, str, Site], int | None]] = []
        self.string_hooks: list[Callable[[Node, str], None]] = []
        self._speller = Speller(self.expressions)
        self._nodes: dict[int, Node] = {}
        """Each definition's node, kept only for frameworks."""
        self._shared: dict[tuple[type, str], int] = {}

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    # ---- Expressions

    def add(self, expression: Expression) -> int:
        self.expressions.append(expression)
        return len(self.expressions) - 1

    def name(self, node: Node, space: int = Space.VALUE) -> int:
        return self.add(Name(self.text(node), self.scope, node.start_byte, space))

    def builtin(self, name: str) -> int:
        """Return the prelude's global of that name."""
        if (index := self._shared.get((Name, name))) is None:
            index = self._shared[Name, name] = self.add(Name(name, space=Space.VALUE | Space.TYPE))
        return index

    def literal(self, type_name: str = "") -> int:
        if (index := self._shared.get((Literal, type_name))) is None:
            index = self._shared[Literal, type_name] = self.add(Literal(type_name))
        return index

    def instance(self, of_type: int) -> int:
        return NONE if of_type == NONE else self.add(InstanceOf(of_type))

    def call(self, callee: int, arguments: list[Argument], *, fields: bool = False) -> int:
        """Add a call, and make it the context of each lambda and object literal among its arguments."""
        call = self.add(Call(callee, arguments, fields))
        for index, argument in enumerate(arguments):
            if argument.value != NONE and type(defined := self.expressions[argument.value]) is Defined:
                self.definitions[defined.definition].context = self.add(Expected(call, index))
        return call

    def implicit_call(self, receiver: int, method: str, *arguments: int) -> int:
        """Add a call that the language makes by itself, such as to an iterator."""
        if receiver == NONE:
            return NONE
        callee = self.add(Member(receiver, method, Space.VALUE | Space.METHOD))
        return self.add(Call(callee, [Argument(value) for value in arguments]))

    def site(self, role: Role, expression: int, at: Node, use: Use = Use.OTHER, brackets: Node | None = None) -> Site:
        """Record a site at the node that holds its name. `brackets` is a call's argument list."""
        (row, column), (start, end) = at.start_point, at.byte_range
        site = Site(
            role, expression, row + 1, column, self.owner, use, NONE, self.guarded, self.catches, False,
            start, 0, end - start,
        )  # fmt: skip
        if brackets is not None:
            self.set_brackets(site, *brackets.byte_range)
        self.facts.sites.append(site)
        return site

    def set_brackets(self, site: Site, start: int, end: int) -> None:
        """Record a call's argument list, if the text between these positions is in brackets."""
        if self.source[start : start + 1] + self.source[end - 1 : end] in (b"()", b"{}"):
            site.opening, site.closing = start - site.start, end - 1 - site.start

    def reference(self, expression: int, at: Node, use: Use = Use.OTHER) -> int:
        self.site(Role.REFERENCE, expression, at, use)
        return expression

    def demand(self, need: Need, value: int, at: Node, other: int = NONE, name: str = "") -> None:
        """Record what the place at a node asks of a value."""
        if value != NONE and not self.guarded:
            (row, column), demand = at.start_point, self.add(Demand(need, value, other, name))
            self.facts.demands.append(Site(Role.DEMAND, demand, row + 1, column, self.owner, start=at.start_byte))

    def must_fit(self, value: int, declared: int, at: Node) -> None:
        if declared != NONE:
            self.demand(Need.FIT, value, at, declared)

    def must_agree(self, left: int, operator: str, right: int, at: Node) -> None:
        if right != NONE and left != right:
            self.demand(Need.OPERAND, left, at, right, operator)

    def marked(self, index: int, mark: str) -> int:
        """Return an expression with a `Mark` added. One that several places share is wrapped first."""
        if index != NONE:
            index = self.add(Union([index])) if self.is_shared(index) else index
            self.facts.marks[index] = self.facts.marks.get(index, "") + mark
        return index

    def is_shared(self, index: int) -> bool:
        expression = self.expressions[index]
        return type(expression) is Literal or (type(expression) is Name and expression.scope == NONE)

    # ---- Definitions and scopes

    def define(self, kind: Kind, name: Node | None, node: Node, body: Node | None = None) -> int:
        """Add a definition that spans `node`, inside the current owner. It is not yet bound to its name."""
        row, column = (name or node).start_point
        start, end = node.start_byte, node.end_byte
        body_start = body.start_byte if body else end
        definition = Definition(
            kind, self.text(name) if name else "", self.owner, row + 1, column,
            node.start_point[0] + 1, node.end_point[0] + 1, start, body_start, end,
        )  # fmt: skip
        if name:
            definition.signature = self.one_line(start, body_start)
        if node.has_error:
            definition.flags = Flag.DAMAGED
        if self.frameworks:
            self._nodes[len(self.definitions)] = node
        self.definitions.append(definition)
        return len(self.definitions) - 1

    def one_line(self, start: int, end: int) -> str:
        """Return the source between two positions, as a signature shows it."""
        text = self.source[start : min(end, start + 4 * _LONGEST_SIGNATURE)].decode(errors="replace")
        return " ".join(text.split()).rstrip(" :={;")[:_LONGEST_SIGNATURE]

    def bind(self, name: str, binder: Binder, space: int = Space.VALUE, *, value: int = NONE) -> Binding:
        """Add a binding that holds in all of the current scope, until the extractor says otherwise."""
        binding = Binding(name, self.scope, binder, space, NONE, NONE, value)
        self.facts.bindings.append(binding)
        return binding

    def bind_definition(self, index: int, space: int = Space.VALUE) -> Binding:
        """Bind a definition to its name. A variable's or field's `type` and `value` must be set by now."""
        definition = self.definitions[index]
        if definition.kind in (Kind.VARIABLE, Kind.FIELD):
            binding = self.bind(definition.name, Binder.VARIABLE, space, value=definition.value)
            binding.type = definition.type
        else:
            binding = self.bind(definition.name, Binder.DEFINITION, space)
        binding.definition = index
        return binding

    def new_scope(self, kind: ScopeKind, definition: int = NONE) -> int:
        self.facts.scopes.append(Scope(kind, self.scope, definition))
        return len(self.facts.scopes) - 1

    @contextmanager
    def inside(self, index: int, kind: ScopeKind | None = None) -> Iterator[Definition]:
        """Make a definition the owner of what follows and, given a kind, give it a scope and enter that."""
        definition = self.definitions[index]
        outer = self.scope, self.owner, self.catches
        self.owner = index
        if kind is not None:
            self.scope = definition.scope = self.new_scope(kind, index)
        if kind is ScopeKind.FUNCTION:
            self.catches = ()
        yield definition
        if kind is ScopeKind.TYPE:
            self.show_class_body(index)
        self.scope, self.owner, self.catches = outer
        if kind is ScopeKind.FUNCTION:
            self.show_function(index)

    @contextmanager
    def block(self) -> Iterator[None]:
        outer, self.scope = self.scope, self.new_scope(ScopeKind.BLOCK)
        yield
        self.scope = outer

    # ---- Keys

    def define_key(self, name: str, at: Span, whole: Span) -> int:
        """Add a symbol for a key that has no definition in the language. `at` is where its name is written."""
        index = self.define_at(Kind.KEY, name, at, whole)
        definition = self.definitions[index]
        definition.parent, definition.body_start = 0, definition.start
        return index

    def define_at(self, kind: Kind, name: str, at: Span, whole: Span | None = None) -> int:
        """Add a definition that has no node of its own, inside the current owner. All of it is its signature."""
        (start, end), name_start = _range(whole or at), self._find(name, at)[0]
        first, last = self.point(start)[0], self.point(max(start, end - 1))[0]
        definition = Definition(kind, name, self.owner, *self.point(name_start), first, last, start, end, end)
        definition.signature = self.one_line(start, end) if name else ""
        self.definitions.append(definition)
        return len(self.definitions) - 1

    def adopt_sites(self, index: int) -> None:
        """Make a definition the owner of the current owner's sites in its span, so that a route uses its handler."""
        definition = self.definitions[index]
        for site in reversed(self.facts.sites):
            if site.start < definition.start:
                break
            if site.owner == self.owner and site.start < definition.end:
                site.owner = index

    def provides(self, key: Key, definition: int, group: int = NONE) -> None:
        """Record that a key's uses mean this definition. `group` names the router, or the like, that holds it."""
        self.facts.provided.append(Provided(key, definition, group))

    def mount(self, mount: Mount) -> None:
        self.facts.mounts.append(mount)

    def uses(self, key: Key, at: Span) -> Site:
        """Record a use of a key. The site's expression evaluates to what the provider stands for."""
        last = key.name.rpartition(key.space.separator)[2] if key.space.separator else key.name
        return self.site_at(Role.REFERENCE, self.add(key), self._find(last, at))

    def site_at(self, role: Role, expression: int, at: Span) -> Site:
        """Record a site whose name has no node of its own, as inside a string."""
        start, end = _range(at)
        site = Site(role, expression, *self.point(start), self.owner, guarded=self.guarded, catches=self.catches)
        site.start, site.name_length = start, end - start
        self.facts.sites.append(site)
        return site

    def point(self, position: int) -> tuple[int, int]:
        """Return a position's line and column."""
        line = bisect_right(self._line_starts, position)
        return line, position - self._line_starts[line - 1]

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(b"\n", self.source))]

    def _find(self, name: str, at: Span) -> tuple[int, int]:
        """Return where a name last stands in a span, or else an empty range at the span's start."""
        start, end = _range(at)
        found = self.source.rfind(name.encode(), start, end) if name else NONE
        return (start, start) if found == NONE else (found, found + len(name.encode()))

    # ---- Frameworks

    def start_frameworks(self, frameworks: Frameworks) -> None:
        """Turn on the frameworks whose triggers the file contains."""
        is_held = Filled(self.source.__contains__).__getitem__
        self.frameworks = [make(self) for make in frameworks if any(map(is_held, make.triggers))]
        # Most frameworks leave these hooks out, and they are run for very many nodes.
        self._call_hooks = [framework.call for framework in self.frameworks if type(framework).call != Framework.call]
        self.string_hooks = [own.string for own in self.frameworks if type(own).string != Framework.string]

    def show_call(self, node: Node, site: Site) -> int:
        """Show the frameworks a call whose site was just recorded, and return the call's value."""
        value = site.expression
        if self._call_hooks:
            name = self._speller.spelling(self._speller.subject(site))
            self.facts.sites.pop()  # Extractors expect a call's own site to be the last.
            for hook in self._call_hooks:
                if (replacement := hook(node, name, site)) is not None:
                    value = replacement
            self.facts.sites.append(site)
        return value

    def show_string(self, node: Node, quote_length: int = 1) -> None:
        for hook in self.string_hooks:
            hook(node, self.text(node)[quote_length:-quote_length])

    def show_decorator(self, node: Node) -> Effect | None:
        """Show the frameworks a decorator, and return its effect if one of them knows it."""
        return next(filter(None, [framework.decorator(node) for framework in self.frameworks]), None)

    def show_function(self, index: int) -> None:
        for framework in self.frameworks if index in self._nodes else ():
            framework.function(index, self._nodes[index])

    def show_class_body(self, index: int) -> None:
        for framework in self.frameworks if index in self._nodes else ():
            framework.class_body(index, self._nodes[index])

    def spelling(self, index: int) -> str:
        return self._speller.spelling(index)

    def arguments_of(self, site: Site) -> list[Argument]:
        call = self.expressions[site.expression]
        return call.arguments if type(call) is Call else []

    # ---- The result

    def finish(self) -> FileFacts:
        for framework in self.frameworks:
            framework.finish()
        # Each holds the builder, and a cycle is slow to free.
        self.frameworks, self._call_hooks, self.string_hooks = [], [], []
        facts = self.facts
        facts.sites = self._sites_without_locals()
        facts.sites.sort(key=attrgetter("line", "column"))
        facts.demands.sort(key=attrgetter("line", "column"))
        self._narrow_to_names()
        facts.markers = self._marker_lines()
        if self.root.has_error:
            facts.errors = _error_lines(self.root)
            self.definitions[0].flags |= Flag.DAMAGED
        return facts

    def _sites_without_locals(self) -> list[Site]:
        """Return the sites less those of local variables, which refer to no symbol."""
        scopes = self.facts.scopes
        local_since: dict[tuple[int, str], int] = {}
        others = set()
        variable, of_type = Binder.VARIABLE, ScopeKind.TYPE
        for binding in self.facts.bindings:
            key = binding.scope, binding.name
            if binding.binder is variable and binding.definition == NONE:
                local_since[key] = min(binding.start, local_since.get(key, binding.start))
            elif binding.binder is not Binder.NARROWING:
                others.add(key)

        def is_local(name: Name) -> bool:
            scope = name.scope
            while scope > 0 and (scope, name.name) not in others and scopes[scope].kind is not of_type:
                if local_since.get((scope, name.name), name.position + 1) <= name.position:
                    return name.space == Space.VALUE
                scope = scopes[scope].parent
            return False

        expressions, variables = self.expressions, {name for _, name in local_since}
        return [
            site
            for site in self.facts.sites
            if site.expression != NONE
            and not (type(name := expressions[site.expression]) is Name and name.name in variables and is_local(name))
        ]

    def _narrow_to_names(self) -> None:
        """Narrow each site's span from its node to its name. The node may be a string, or a dotted path."""
        expressions, speller, source = self.expressions, self._speller, self.source
        for site in self.facts.sites:
            start = site.start + site.name_offset
            text, written = source[start : start + site.name_length], expressions[site.expression]
            if (type(written) is Name or type(written) is Member) and text == written.name.encode():
                continue
            subject = speller.subject(site)
            name = speller.spelling(subject).encode()
            if text == name or type(expressions[site.expression]) is Key:
                continue
            if subject == site.expression and type(expressions[subject]) is ModuleRef:
                name = text.strip(_QUOTES)
            at = _last_word(text, name) if name else NONE
            if at == NONE or b"\n" in text[: at + len(name)]:
                site.name_offset = site.name_length = 0
            else:
                site.name_offset, site.name_length = site.name_offset + at, len(name)

    def _marker_lines(self) -> list[int]:
        if b"reviewbot:" not in self.source.lower():  # Far quicker than the pattern, which ignores case.
            return []
        return [
            self.source.count(b"\n", 0, match.start()) + 1
            for match in _MARKER.finditer(self.source)
            if (node := self.root.descendant_for_byte_range(*match.span())) and "comment" in node.type
        ]


def argument_at(
    node: Node, value: int, keyword: str = "", spread: Spread = Spread.NO, value_node: Node | None = None
) -> Argument:
    """Return the argument that a node spans. `value_node` is its value, where a keyword or a mark comes first."""
    start, end = node.byte_range
    return Argument(value, keyword, spread, start, end - start, value_node.start_byte - start if value_node else 0)


def _range(span: Span) -> tuple[int, int]:
    return span if isinstance(span, tuple) else span.byte_range


def _last_word(text: bytes, word: bytes) -> int:
    """Return where a word last stands in a text, or `NONE`."""
    at = text.rfind(word)
    neighbours = text[max(at - 1, 0) : at] + text[at + len(word) : at + len(word) + 1]
    return NONE if at < 0 or _WORD_CHARACTER.search(neighbours) else at


def _error_lines(root: Node) -> list[int]:
    lines, pending = set(), [root]
    while pending:
        node = pending.pop()
        if node.is_error or not (inner := [child for child in node.children if child.has_error]):
            lines.add(node.start_point[0] + 1)
        else:
            pending += inner
    return sorted(lines)
