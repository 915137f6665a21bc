"""Angular's templates, whose bare names are members of their component. `frameworks/` finds that component."""

import re
from typing import Final

from tree_sitter import Node, Tree

from reviewbot.facts import NONE, Binder, Key, KeySpace, Member, ModuleRef, Name, Otherwise, Site, Use
from reviewbot.languages.containers.component import Component
from reviewbot.languages.containers.markup import Attribute, Code, Element, Span, Syntax
from reviewbot.languages.containers.template import Prop, Template, without_entities
from reviewbot.languages.registry import language_named
from reviewbot.languages.typescript.expressions import EXPRESSIONS
from reviewbot.languages.typescript.manifests import OWNER
from reviewbot.languages.typescript.walker import ELEMENT, Walker, operator_of

_LIBRARY = "a library may provide it"
SELECTORS: Final = KeySpace("component selector", doubt=_LIBRARY)
PIPES: Final = KeySpace("pipe", ("Pipe",), doubt=_LIBRARY)

_STRING = rb""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`"""
_TOKEN = re.compile(_STRING + rb"|[\w$]+|\|\||\?\?|\?\.(?!\d)|\S")
_BINDING = re.compile(r"\[\((?P<both>.+)\)\]|\[(?P<input>.+)\]|\((?P<output>.+)\)")
_LET = re.compile(rb"let\s+([\w$]+)(?:\s*=\s*[\w$]+)?")
_KEY = re.compile(rb"([\w$-]+)\s*(?:(=)\s*[\w$]+|:?)")
_ALIAS = re.compile(rb"\s*\bas\s+([\w$]+)")
_SEPARATORS = re.compile(rb"[\s;,]*")
_DECLARATION = re.compile(rb"\s*([\w$]+)\s*(?:=|\bof\b)")
_OPERATORS = (b"in", b"typeof", b"void", b"instanceof")
_RESERVED = frozenset(
    b"""await break case catch class const continue default delete do export extends finally for function import new
    return super switch throw try while with yield""".split()
)
"""JavaScript's keywords that are plain names in a template."""
_OWN_NAMES = frozenset({"$event", "$any", "$index", "$first", "$last", "$even", "$odd", "$count"})


class Angular(Component):
    name = "angular"
    syntax = Syntax.ANGULAR

    def dialect(self, source: bytes) -> str:
        return self.host

    def parse(self, source: bytes) -> Tree:
        return language_named(self.host).parse(b"")

    def lower(self, walker: Walker, root: Element) -> Template:
        walker.export_scope()
        return lower_template(walker, root, walker.instance(walker.member(walker.add(ModuleRef(OWNER)), OWNER)))


def selector(name: str) -> Key:
    return Key(SELECTORS, name, word=name)


def lower_template(walker: Walker, root: Element, component: int) -> Template:
    """Lower a template for an instance of its component."""

    def as_member(index: int, name: Name, sites: list[Site]) -> None:
        walker.expressions[index] = Otherwise(NONE, NONE) if name.name in _OWN_NAMES else Member(component, name.name)
        for site in sites:
            site.sees_private = True

    template = _AngularTemplate(walker)
    outer, walker.this = walker.this, component
    with template.free_names(as_member), walker.handling({"binary_expression": _operation}):
        for attribute in (attribute for element in root.descendants() for attribute in element.attributes):
            if attribute.name.startswith(("#", "ref-")):
                walker.bind(attribute.name.removeprefix("#").removeprefix("ref-"), Binder.VARIABLE)
        template.children(root)
    walker.this = outer
    return template


def _operation(walker: Walker, node: Node, use: Use) -> int:
    """Lower `value | pipe`, of which the result is not known. Each argument follows as `| argument`."""
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if operator_of(node) != "|" or right is None:
        return EXPRESSIONS[node.type](walker, node, use)
    walker.visit(left)
    if right.type != "number" or walker.source[right.start_byte : right.start_byte + 1].isdigit():
        walker.visit(right)
    return NONE


class _AngularTemplate(Template):
    def __init__(self, walker: Walker) -> None:
        super().__init__(walker)
        self._pipes: dict[int, str] = {}

    def code(self, span: Span) -> bytes:
        """Return code in which each pipe is `| 0`, and each colon before a pipe's argument is `|`."""
        text = without_entities(super().code(span))
        shown, previous = bytearray(text), b""
        pending: list[list[bytes]] = [[]]
        for token in _TOKEN.finditer(text):
            word, (start, end) = token[0], token.span()
            if previous == b"|" and word.decode(errors="replace").isidentifier():
                shown[start:end] = b"0".ljust(len(word))
                self._pipes[span[0] + start] = word.decode(errors="replace")
            elif word in _RESERVED:
                shown[start] = ord("_")
            elif word in (b"(", b"[", b"{"):
                pending.append([])
            elif word in (b")", b"]", b"}") and pending[1:]:
                pending.pop()
            elif word in (b"|", b"?"):
                pending[-1].append(word)
            elif word == b":" and pending[-1][-1:] == [b"|"]:
                shown[start:end] = b"|"
            elif word in (b":", b","):
                del pending[-1][-1 if word == b":" else 0 :]
            elif word[:1] in b"'\"" and b"\n" in word:
                shown[start:end] = b"`" + re.sub(rb"[^\n]", b" ", word[1:-1]) + b"`"
            previous = word
        return bytes(shown)

    def children(self, parent: Element) -> None:
        for child in parent.children:
            if isinstance(child, Code):
                self.value(child.span)
            elif child.header and child.name == "let" and (match := _DECLARATION.match(self.source, *child.header)):
                self.bind(match.span(1), [self.value((match.end(), child.header[1]))])
            else:
                with self.walker.block():
                    self._block(child, child.header) if child.header else self._element(child)
                    self.children(child)
        while self._pipes:
            start, name = self._pipes.popitem()
            self.walker.uses(Key(PIPES, name), (start, start + len(name.encode())))

    def _block(self, block: Element, span: Span) -> None:
        if block.name in ("if", "else if", "switch", "case"):
            self._clauses(span, until=block.end if block.name.endswith("if") else NONE)
        elif block.name == "for" and (match := _DECLARATION.match(self.source, *span)):
            end = self._expression_end(match.end(), span[1])
            self.bind(match.span(1), [self.walker.member(self.value((match.end(), end)), ELEMENT)])
            self._clauses((end, span[1]), starts_with_key=True)
        elif block.name == "defer":
            for condition in re.compile(rb"\bwhen\s([^;]+)").finditer(self.source, *span):
                self.value(condition.span(1))

    def _element(self, element: Element) -> None:
        for attribute in element.attributes:
            if attribute.name.startswith("*") and attribute.value:
                self._clauses(attribute.value, until=element.end if attribute.name == "*ngIf" else NONE)
            elif attribute.name.startswith("let-"):
                self.walker.bind(attribute.name.removeprefix("let-"), Binder.VARIABLE)
        props = [prop for attribute in element.attributes for prop in self._attribute(attribute)]
        if "-" in element.name and not element.name.startswith("ng-"):
            site = self.walker.uses(selector(element.name), (element.start, element.start + len(element.name.encode())))
            self.refer_to_props(self.walker.instance(site.expression), props)

    def _attribute(self, attribute: Attribute) -> list[Prop]:
        match = _BINDING.fullmatch(attribute.name)
        if match and match.lastgroup == "output":
            self.handler(attribute.value)
        elif match:
            self.value(attribute.value)
        for code in () if match else attribute.codes:
            self.value(code.span)
        name = match[match.lastgroup or 0] if match else attribute.name
        start = attribute.start + attribute.name.index(name)
        return [Prop(name, NONE, (start, start + len(name.encode())))] if name.isidentifier() else []

    def _clauses(self, span: Span, until: int = NONE, *, starts_with_key: bool = False) -> None:
        """Lower the short syntax of `*ngFor="let a of b; trackBy: c"` and `@if (a; as b)`."""
        source, (position, end), walker = self.source, span, self.walker
        value, variables = NONE, []
        while (gap := _SEPARATORS.match(source, position, end)) and (position := gap.end()) < end:
            if alias := _ALIAS.match(source, position, end):
                self.bind(alias.span(1), [value])
                position = alias.end()
            elif let := _LET.match(source, position, end):
                variables.append(walker.bind(let[1].decode(), Binder.VARIABLE))
                position = let.end()
            elif (key := _KEY.match(source, position, end) if starts_with_key else None) and key[2]:
                walker.bind(key[1].decode(), Binder.VARIABLE)
                position = key.end()
            elif key and _ALIAS.match(source, key.end(), end):
                value, position = NONE, key.end()
            else:
                start = key.end() if key else position
                position = max(self._expression_end(start, end), position + 1)
                is_test = until != NONE and not key
                value = self.condition((start, position), until) if is_test else self.value((start, position))
                if key and key[1] == b"of" and variables:
                    variables[0].value = walker.member(value, ELEMENT)
            starts_with_key = True

    def _expression_end(self, start: int, end: int) -> int:
        """Return where an expression ends: at a separator, or before a word that cannot continue it."""
        depth, is_complete = 0, False
        for token in _TOKEN.finditer(self.source, start, end):
            word = token[0]
            is_operand = bool(re.match(rb"""[\w$"'`]""", word)) and word not in _OPERATORS
            if depth <= 0 and (word in (b";", b",") or (is_operand and is_complete)):
                return token.start()
            depth += (word in (b"(", b"[", b"{")) - (word in (b")", b"]", b"}"))
            is_complete = is_operand or word in (b")", b"]", b"}") or (word == b"!" and is_complete)
        return end


LANGUAGES = {Angular.name: Angular().language()}
