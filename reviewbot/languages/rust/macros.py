"""Reads macros without expanding them: the code in their arguments and rules, and what they may define unseen."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node, Tree

from reviewbot.facts import (
    NONE,
    Base,
    Flag,
    Kind,
    Mark,
    Name,
    Need,
    Relation,
    Role,
    ScopeKind,
    Space,
    Union,
    Use,
    Visibility,
)
from reviewbot.languages.rust.attributes import Attributes, with_attributes
from reviewbot.languages.rust.nodes import first_child, last_child
from reviewbot.languages.rust.statements import Statements
from reviewbot.languages.rust.tokens import TREES, Reparser, chains, inside

_NOT_CODE = frozenset({
    "cfg", "compile_error", "include_bytes", "include_str", "parse_quote", "parse_quote_spanned", "quote",
    "quote_spanned", "stringify", "Token",
})  # fmt: skip
"""Their arguments are never run here."""
_FORMATTING = frozenset({
    "anyhow", "assert", "assert_eq", "assert_ne", "bail", "debug", "debug_assert", "debug_assert_eq", "debug_assert_ne",
    "ensure", "eprint", "eprintln", "error", "format", "format_args", "info", "panic", "print", "println", "todo",
    "trace", "unimplemented", "unreachable", "warn", "write", "writeln",
})  # fmt: skip
_FORMAT_STRING_AT = {
    **dict.fromkeys(("eprint", "eprintln", "format", "format_args", "print", "println"), 0), "write": 1, "writeln": 1,
}  # fmt: skip
_PLACEHOLDER = re.compile(r"(?<!\\u)\{(\w*)\s*:?([^{}]*)\}")
_PASS_THROUGH = frozenset({"dbg", "pin"})
_MATCHES = frozenset({"matches", "assert_matches", "debug_assert_matches"})
_EVALUATING = _FORMATTING | _PASS_THROUGH | _MATCHES | {"join", "json", "ready", "try", "try_join", "vec"}
"""Well-known macros that evaluate their arguments as they are written."""
_STATICS = frozenset({"lazy_static", "thread_local"})
_DEFINE_NOTHING = _NOT_CODE | {"assert_impl_all", "assert_not_impl_any", "const_assert", "doctest", "global_asm"}
_ITEM_WORDS = frozenset({"const", "enum", "fn", "mod", "static", "struct", "trait", "type", "union", "use", "!"})
_CONSTANT_IN_TEXT = re.compile(rb"\\u\{|\\\\|\{\{|\{([A-Z][A-Z0-9_]*)[:}]")
_UNWRAPS = re.compile(r"\{\s*\(\s*(\$\w+):expr[^{]*=>[\s{(]*match \1\s*\{\s*(?:Some|Ok)\((\w+)\) => \2,")
_ENDS_FIELD_NAME = re.compile(rb"\s*=[^=>]")
_EXPRESSION = re.compile(r"\$\w+\s*:\s*(?:expr|literal|block)\w*")
_IMPLEMENTED = re.compile(r"\bimpl\b[^{;$]*?\b([A-Z]\w*)\s*(?:<[^{]*>)?\s*(?:where\b[^{]*)?\{")


class _Macro(NamedTuple):
    scope: int
    defines_names: bool
    implements: bool
    unwraps: bool
    """It gives what is inside its first argument, as `?` does."""
    takes_expressions: bool
    """Its rules match nothing but expressions and literals."""


class Macros(Statements):
    def __init__(self, tree: Tree, source: bytes) -> None:
        super().__init__(tree, source)
        self.in_template = False
        """Inside a `macro_rules!`, where names get their meaning only at each invocation."""
        self.in_thread_local = False
        self.inherited_flags = 0
        """Flags that a macro or an `extern` block gives to each item in it."""
        self._macros: dict[str, _Macro] = {}

    @cached_property
    def _reparser(self) -> Reparser:
        return Reparser(self.source)

    # ---- In expressions

    def macro(self, node: Node, use: Use) -> int:
        name, tree = self._invocation(node)
        if name is None or tree is None or (text := self.text(name)) in _NOT_CODE:
            return NONE
        if text in _STATICS or text == "cfg_if":
            self._items_in(text, tree)
            return NONE
        if text in _MATCHES and (match := self._reparser.match(name, tree)):
            self.expression(match)
            return self.literal("bool")
        outer = self.is_plain_code
        self.is_plain_code = outer and text in _EVALUATING and text not in self._macros
        values = self._macro_arguments(text, tree)
        self._demand_traits(text, tree, values)
        self.is_plain_code = outer
        self.record_macro_failure(text, tree)
        if (text == "pin" or text not in _EVALUATING) and self.source.startswith(b";", node.end_byte):
            self._rebind(tree, values)
        if local := self._macros.get(text):
            return self.member(values[0], "__value") if local.unwraps and values else NONE
        return self._result(text, tree, values)

    def _rebind(self, tree: Node, values: list[int]) -> None:
        """Let a variable that is a macro's only argument have any type, since the macro may declare it anew."""
        tokens = inside(tree)
        if len(tokens) == len(values) == 1 and tokens[0].type == "identifier" and self.text(tokens[0]).islower():
            self.pattern(tokens[0], self.add(Union([*values, NONE])), tree.end_byte)

    def _demand_traits(self, macro: str, tree: Node, values: list[int]) -> None:
        """Record what the standard macros ask of the values that they compare and format."""
        if macro.endswith(("assert_eq", "assert_ne")) and len(values) > 1:
            self.must_agree(values[0], "==", values[1], tree)
            self.demand(Need.IMPLEMENT, values[0], tree, name="Debug")
        position = _FORMAT_STRING_AT.get(macro)
        strings = [token for token in inside(tree) if token.type == "string_literal"]
        if position is None or not strings or values[position : position + 1] != [self.literal("str")]:
            return
        passed = iter(values[position + 1 :])
        for name, options in _PLACEHOLDER.findall(self.text(strings[0]).replace("{{", "").replace("}}", "")):
            if name.isdecimal() or "*" in options or "=" in (token.type for token in inside(tree)):
                return
            value = self.add(Name(name, self.scope, tree.start_byte)) if name else next(passed, NONE)
            if options.endswith("?") or not options:
                self.demand(Need.IMPLEMENT, value, strings[0], name="Debug" if options else "Display")

    def _invocation(self, node: Node) -> tuple[Node | None, Node | None]:
        path, tree = node.child_by_field_name("macro"), last_child(node)
        if path is None or tree is None or tree.type != "token_tree":
            return None, None
        macro, name = self.path(path, Space.MACRO)
        if macro != NONE and type(bare := self.expressions[macro]) is Name and bare.name in self._macros:
            # A macro's scope is the text after it, inner modules included.
            bare.scope = self._macros[bare.name].scope
        self.refer(macro, name)
        return name, tree

    def _macro_arguments(self, macro: str, tree: Node) -> list[int]:
        if not tree.named_child_count:
            return []
        # To an unknown macro, a name may be one to define, to paste, or a word of its own syntax.
        local, first = self._macros.get(macro), len(self.facts.sites)
        with self._guarding(not local.takes_expressions if local else macro not in _EVALUATING):
            values = self._arguments_as_code(macro, tree)
        for site in self.facts.sites[first:] if macro == "json" else ():
            site.guarded |= self.source[site.start : site.start + site.name_length] == b"null"
        return values

    def _arguments_as_code(self, macro: str, tree: Node) -> list[int]:
        parsed = self._reparser.expression(tree, tree)
        if parsed is None:
            with self.block():
                self._loose_tokens(tree)
            return []
        if parsed.type == "block":
            return [self.expression(parsed)]
        arguments = [argument for argument, _ in with_attributes(parsed.named_children)]
        if macro in _FORMATTING and not any(argument.type == "assignment_expression" for argument in arguments):
            compared = 2 if macro.endswith(("_eq", "_ne")) else 0
            for format_string in [argument for argument in arguments[compared:] if argument.type == "string_literal"][
                :1
            ]:
                self._constants_in_text(format_string)
        return [
            self.expression(node.child_by_field_name("right") if node.type == "assignment_expression" else node)
            for node in arguments
        ]

    def _constants_in_text(self, node: Node) -> None:
        """Record that `"{LIMIT}"` reads `LIMIT`. Lower-case names there are local variables."""
        for match in _CONSTANT_IN_TEXT.finditer(self.source, node.start_byte, node.end_byte):
            if match[1]:
                start = match.start(1)
                line = node.start_point[0] + 1 + self.source.count(b"\n", node.start_byte, start)
                column = start - self.source.rfind(b"\n", 0, start) - 1
                constant = self.add(Name(match[1].decode(), self.scope, start))
                site = self.site(Role.REFERENCE, constant, node)
                site.line, site.column, site.start, site.name_length = line, column, start, len(match[1])

    def _result(self, macro: str, tree: Node, values: list[int]) -> int:
        if macro == "vec":
            return self.container("__vec", values[:1] if any(token.type == ";" for token in tree.children) else values)
        if macro == "format":
            return self.literal("String")
        if macro in ("write", "writeln"):
            return self.marked(self.instance(self.builtin("Result")), Mark.OPAQUE)
        if macro in ("concat", "env"):
            return self.literal("str")
        if len(values) == 1 and macro in ("try", *_PASS_THROUGH):
            passed = self.member(values[0], "__value") if macro == "try" else values[0]
            return self.marked(passed, Mark.OPAQUE) if macro == "pin" else passed
        return NONE

    def _loose_tokens(self, tree: Node) -> None:
        """Find what code there is among tokens of a macro's own syntax."""
        tokens = inside(tree)
        self._bind_assigned(tokens)
        for chain in chains(tokens, self.source):
            first, last = chain[0], chain[-1]
            is_code = len(chain) > 1 or self.source[first.start_byte] == ord("{")
            is_code = is_code and self.source.find(b"$(", first.start_byte, last.end_byte) < 0
            is_code = is_code and (self.guarded or not _ENDS_FIELD_NAME.match(self.source, last.end_byte))
            if is_code and (parsed := self._reparser.expression(first, last)):
                self.expression(parsed)
                continue
            for token in chain:
                if token.type in TREES:
                    with self.block():
                        self._loose_tokens(token)

    def _bind_assigned(self, tokens: list[Node]) -> None:
        """Bind the `x` of `select! { x = next() => .. }` or of an unparsed `let x = ..`, to hide any outer `x`."""
        if any(token.type in ("=>", "let") for token in tokens):
            for target, sign in pairwise(tokens):
                if sign.type == "=":
                    self.pattern(target, NONE, sign.end_byte)

    @contextmanager
    def _guarding(self, guarded: bool) -> Iterator[None]:
        outer, self.guarded = self.guarded, self.guarded or guarded
        yield
        self.guarded = outer

    # ---- Among items

    def _item_macro(self, node: Node) -> None:
        name, tree = self._invocation(node)
        if name is None or tree is None or (text := self.text(name)) in _DEFINE_NOTHING:
            return
        was_read = self._items_in(text, tree)
        if was_read and _keeps_its_items(text):
            return
        local = self._macros.get(text)
        if local is None or local.defines_names or self.facts.scopes[self.scope].kind is ScopeKind.TYPE:
            self.definitions[self.owner].flags |= Flag.OPEN
        if was_read:
            return
        outer, self.is_plain_code = self.is_plain_code, False
        self._macro_arguments(text, tree)
        self.is_plain_code = outer
        if local is None or local.implements:
            for mention in _type_names(tree, self.source):
                self._open_type(self.text(mention), mention)

    def _items_in(self, macro: str, tree: Node) -> bool:
        """Define the items that a macro is given, if that is all that it is given."""
        tokens = inside(tree)
        if macro == "cfg_if":
            branches = [token for token in tokens if self.source[token.start_byte] == ord("{")]
            read = [self._items_in("cfg_branch", branch) for branch in branches]
            return all(read)
        if not tokens:
            return _keeps_its_items(macro)
        if not any(token.type in _ITEM_WORDS or token.type == "impl" for token in tokens):
            return False
        nodes = self._reparser.statements(tokens[0], tokens[-1])
        is_local = self.facts.scopes[self.scope].kind is ScopeKind.BLOCK
        if nodes is None or not (is_local or all(_is_item(node) for node, _ in with_attributes(nodes))):
            return False
        outer = self.inherited_flags, self.in_thread_local
        self.inherited_flags |= _flags_for_items(macro)
        self.in_thread_local = macro == "thread_local"
        with self._guarding(not _keeps_its_items(macro)):
            self.statements(nodes, Use.OTHER) if is_local else self.items(nodes)
        self.inherited_flags, self.in_thread_local = outer
        return True

    def items(self, nodes: list[Node]) -> None:
        """Lower the contents of a module, trait or `impl`."""
        for node, attributes in with_attributes(nodes):
            inner = _without_semicolon(node)
            if inner is not None and inner.type == "macro_invocation":
                self._item_macro(inner)
            elif not self.item(node, attributes):
                self.expression(inner)

    def _open_type(self, name: str, at: Node) -> None:
        """Record that a macro may give members, or a `Deref`, to the type of this name."""
        index = self.define(Kind.EXTENSION, None, at)
        with self.inside(index, ScopeKind.TYPE) as extension:
            extension.name, extension.flags = name, Flag.OPEN
            extension.bases = [Base(NONE, Relation.DELEGATES)]
            extension.start = extension.body_start = extension.end
            extension.type = self.add(Name(name, self.scope, at.start_byte, Space.TYPE))

    # ---- Definitions

    def macro_definition(self, node: Node, attributes: Attributes) -> None:
        name = node.child_by_field_name("name")
        if name is None:
            return
        index = self.define(Kind.MACRO, name, node, name.next_sibling)
        self.definitions[index].flags |= attributes.flags | self.inherited_flags & Flag.CONDITIONAL
        self.definitions[index].visibility = Visibility.PUBLIC if attributes.macro_export else Visibility.PROJECT
        self.bind_definition(index, Space.MACRO)
        templates = [right for rule in node.named_children if (right := rule.child_by_field_name("right"))]
        text = self.text(node)
        defines_names = any(_defines_names(template, self.source) for template in templates)
        unwraps = len(templates) == 1 and _UNWRAPS.search(text) is not None
        matchers = [left for rule in node.named_children if (left := rule.child_by_field_name("left"))]
        takes_expressions = not any(re.search(r"\w", _EXPRESSION.sub("", self.text(left))) for left in matchers)
        implements = defines_names or "impl" in text
        self._macros[self.text(name)] = _Macro(self.scope, defines_names, implements, unwraps, takes_expressions)
        for implemented in dict.fromkeys(_IMPLEMENTED.findall(text)):
            self._open_type(implemented, name)
        outer, self.in_template = self.in_template, True
        with self.inside(index, ScopeKind.FUNCTION), self._guarding(True):
            for template in templates:
                self._template(template)
        self.in_template = outer

    def _template(self, tree: Node) -> None:
        tokens = inside(tree)
        repeats = self.source.find(b"$(", tree.start_byte, tree.end_byte) >= 0
        nodes = self._reparser.statements(tokens[0], tokens[-1]) if tokens and not repeats else None
        with self.block():
            if nodes is None:
                self._loose_tokens(tree)
            else:
                self.statements(nodes, Use.OTHER)


def _keeps_its_items(macro: str) -> bool:
    """Return whether a macro is known to emit the items that it is given and no others, perhaps under a `cfg`."""
    return macro in _STATICS or macro.startswith("cfg_")


def _flags_for_items(macro: str) -> int:
    if macro in _STATICS:
        return 0
    return Flag.CONDITIONAL if _keeps_its_items(macro) else Flag.OPEN


def _without_semicolon(node: Node) -> Node | None:
    return first_child(node) if node.type == "expression_statement" else node


def _is_item(node: Node) -> bool:
    inner = _without_semicolon(node)
    return inner is not None and inner.type.endswith(("_item", "_declaration", "macro_invocation", "macro_definition"))


def _type_names(tree: Node, source: bytes) -> list[Node]:
    """Return the distinct capitalised names among a macro's arguments, outside closures' bodies."""
    names: dict[bytes, Node] = {}
    pending = [tree]
    while pending:
        for token in inside(pending.pop()):
            if token.type == "|":
                break
            if token.type in TREES:
                pending.append(token)
            elif token.type == "identifier" and source[token.start_byte : token.start_byte + 1].isupper():
                names.setdefault(source[token.start_byte : token.end_byte], token)
    return list(names.values())


def _defines_names(template: Node, source: bytes) -> bool:
    """Return whether a rule may emit an item that other code can name, unlike a test or an `impl`."""
    is_unnamed = False
    for token in inside(template):
        text = source[token.start_byte : token.end_byte]
        if token.type == "impl" or text == b"[test]":
            is_unnamed = True
        elif is_unnamed:
            is_unnamed = not text.startswith(b"{")
        elif token.type == "token_repetition":
            if _defines_names(token, source):
                return True
        elif token.type in _ITEM_WORDS or token.type == "metavariable":
            return True
    return False
