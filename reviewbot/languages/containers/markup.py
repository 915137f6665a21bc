"""A tolerant reader of the HTML in components. It finds where their code stands, and builds no document."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

Span = tuple[int, int]

_VOID = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
)
_VERBATIM = frozenset({"v-pre", "ngNonBindable", "is:raw"})
_TEXT_END = re.compile(rb"<!--|</?[A-Za-z>]|[{}]|@[a-z]")
_TAG = re.compile(rb"</?([^\s/>]*)")
_ATTRIBUTE = re.compile(rb"""(?:\s|/(?!>))*+((?:\[[^\]\s>]*\]|[^\s=>/{"'])*+)(\s*=\s*)?""")
_UNQUOTED = re.compile(rb"(?:[^\s>/]|/(?!>))*")
_MUSTACHE = re.compile(rb"""\{\{(?!\{)((?:"[^"\n]*"|'[^'\n]*'|.)*?)\}\}""", re.DOTALL)
_SVELTE_BLOCK = re.compile(rb"\{\s*([#:@]|/(?![/*]))(else\s+if|\w+)")
_ANGULAR_BLOCK = re.compile(
    rb"@(if|else\s+if|else|for|empty|switch|case|default|defer|placeholder|loading|error)\s*(?=[({@])|@(let)\s"
)
_PLURAL = re.compile(rb"([^{},]+),\s*(?:plural|select)\b")
_OPENING = re.compile(rb"\s*\{")
_CODE_TOKEN = re.compile(
    rb"""(?P<string>"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')|(?P<comment>//[^\n]*|/\*.*?\*/)|(?P<word>[\w$]+)|=>|\S""",
    re.DOTALL,
)
_REGEX = re.compile(rb"/(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*+\])++/")
_TEMPLATE_TEXT = re.compile(rb"(?:[^`\\$]|\\.|\$(?!\{))*+", re.DOTALL)
_BEFORE_OPERAND = frozenset([*(bytes([byte]) for byte in b"({[,;=:?!&|"), b"=>", b"return", b""])


class Syntax(Enum):
    VUE = auto()
    ANGULAR = auto()
    SVELTE = auto()
    ASTRO = auto()


class Code(NamedTuple):
    """Code between braces."""

    span: Span
    elements: tuple[Element, ...] = ()
    """The markup that stands in it as values."""


class Attribute(NamedTuple):
    name: str
    start: int
    value: Span | None = None
    codes: tuple[Code, ...] = ()
    """The code between braces in its value. An attribute that is only such code has no name."""


@dataclass
class Element:
    """A tag, or a block such as `{#if}` or `@if`, with what it holds."""

    name: str
    start: int
    """Of its name."""
    attributes: list[Attribute] = field(default_factory=list)
    header: Span | None = None
    """A block's code. A tag has none."""
    children: list[Element | Code] = field(default_factory=list)
    content: Span = (0, 0)
    end: int = 0

    def attribute(self, name: str) -> Attribute | None:
        return next((attribute for attribute in self.attributes if attribute.name == name), None)

    def descendants(self) -> Iterator[Element]:
        for child in self.children:
            for element in child.elements if isinstance(child, Code) else [child]:
                yield element
                yield from element.descendants()


def read_markup(source: bytes, syntax: Syntax, span: Span) -> Element:
    """Return an unnamed element that holds all the markup in a span."""
    root = Element("", span[0], content=span, end=span[1])
    _Reader(source, syntax, span[1]).read(root, span[0])
    return root


class _Reader:
    def __init__(self, source: bytes, syntax: Syntax, end: int) -> None:
        self._source, self._syntax, self._end = source, syntax, end
        self._has_single_braces = syntax in (Syntax.SVELTE, Syntax.ASTRO)

    def read(self, root: Element, position: int, *, one_element: bool = False) -> int:
        stack = [root]
        while match := _TEXT_END.search(self._source, position, self._end):
            start, text = match.start(), match[0]
            if text == b"<!--":
                position = self._after(b"-->", start + 2)
            elif text.startswith(b"</"):
                position = self._after(b">", start)
                _close(stack, self._tag_name(start)[0], start, position)
            elif text.startswith(b"<"):
                position = self._element(stack, start)
            elif self._has_single_braces:
                position = self._single_brace(stack, start) if text == b"{" else start + 1
            elif mustache := _MUSTACHE.match(self._source, start, self._end):
                stack[-1].children.append(Code(mustache.span(1)))
                position = mustache.end()
            else:
                position = self._angular_block(stack, start) if self._syntax is Syntax.ANGULAR else start + 1
            if one_element and len(stack) == 1:
                return position
        for element in stack[1:]:
            element.content, element.end = (element.content[0], self._end), self._end
        return self._end

    def _after(self, text: bytes, start: int) -> int:
        found = self._source.find(text, start, self._end)
        return self._end if found < 0 else found + len(text)

    def _tag_name(self, start: int) -> tuple[str, int]:
        tag = _TAG.match(self._source, start, self._end)
        assert tag
        return tag[1].decode(errors="replace"), tag.end()

    # ---- Tags

    def _element(self, stack: list[Element], start: int) -> int:
        name, position = self._tag_name(start)
        element = Element(name, start + 1)
        while position < self._end and not self._source.startswith((b">", b"/>"), position):
            attribute, after = self._attribute(position)
            element.attributes += [attribute] if attribute.name or attribute.codes else []
            position = max(after, position + 1)
        is_empty = self._source.startswith(b"/>", position) or name in _VOID
        position = self._after(b">", position)
        stack[-1].children.append(element)
        element.content, element.end = (position, position), position
        if is_empty:
            return position
        if self._is_raw(element, is_outermost=len(stack) == 1):
            closing = re.compile(rb"</%s\s*>|\Z" % re.escape(name.encode())).search(self._source, position, self._end)
            assert closing
            element.content, element.end = (position, closing.start()), closing.end()
            return element.end
        stack.append(element)
        return position

    def _is_raw(self, element: Element, *, is_outermost: bool) -> bool:
        if self._syntax is Syntax.VUE and is_outermost:
            language = element.attribute("lang")
            is_html = not language or not language.value or self._source[slice(*language.value)] == b"html"
            return element.name != "template" or not is_html
        return element.name in ("script", "style") or any(found.name in _VERBATIM for found in element.attributes)

    def _attribute(self, position: int) -> tuple[Attribute, int]:
        source = self._source
        match = _ATTRIBUTE.match(source, position, self._end)
        assert match
        name, start, position = match[1].decode(errors="replace"), match.start(1), match.end()
        opening = source[position : position + 1]
        if self._has_single_braces and opening == b"{" and (match[2] or not name):
            code = self._code(position + 1, b"}")
            return Attribute(name, start, code.span, (code,)), code.span[1] + 1
        if not match[2]:
            return Attribute(name, start), position
        if opening == b"`" and self._syntax is Syntax.ASTRO:
            code = Code((position, self._template_end(position + 1)))
            return Attribute(name, start, code.span, (code,)), code.span[1]
        if opening not in (b'"', b"'"):
            value = _UNQUOTED.match(source, position, self._end)
            assert value
            return Attribute(name, start, value.span()), value.end()
        codes: list[Code] = []
        end = self._after(opening, position + 1)
        if self._syntax is Syntax.ANGULAR:
            codes = [Code(found.span(1)) for found in _MUSTACHE.finditer(source, position, end)]
        after = position
        while self._syntax is Syntax.SVELTE and (brace := source.find(b"{", after, end)) >= 0:
            codes.append(self._code(brace + 1, b"}"))
            after = codes[-1].span[1]
            end = self._after(opening, after)
        return Attribute(name, start, (position + 1, max(end - 1, position + 1)), tuple(codes)), end

    # ---- Blocks

    def _single_brace(self, stack: list[Element], start: int) -> int:
        block = _SVELTE_BLOCK.match(self._source, start, self._end) if self._syntax is Syntax.SVELTE else None
        code = self._code(block.end() if block else start + 1, b"}")
        position = code.span[1] + 1
        if not block:
            stack[-1].children.append(code)
            return position
        if block[1] in b":/":
            _close(stack, None, start, position)
        if block[1] != b"/":
            _add_block(stack, block[2], block.start(2), code.span, position, opens=block[1] != b"@")
        return position

    def _angular_block(self, stack: list[Element], start: int) -> int:
        """Read a block's opening or end. The braces of a plural message are read as a `switch`."""
        source, position = self._source, start + 1
        if source.startswith(b"}", start):
            _close(stack, None, start, position)
        elif source.startswith(b"{", start):
            counted = _PLURAL.match(source, position, self._end)
            _add_block(
                stack, b"switch", start, counted.span(1) if counted else (position, position), position, opens=True
            )
        elif block := _ANGULAR_BLOCK.match(source, start, self._end):
            header, position = (block.end(), block.end()), block.end()
            if block[2] or source.startswith(b"(", position):
                header = (self._code(position, b";") if block[2] else self._code(position + 1, b")")).span
                position = header[1] + 1
            opening = None if block[2] else _OPENING.match(source, position, self._end)
            position = opening.end() if opening else position
            if opening or block[2] or block[1] == b"case":
                _add_block(stack, block[1] or block[2], start + 1, header, position, opens=bool(opening))
        return position

    # ---- Code

    def _code(self, start: int, closing: bytes) -> Code:
        """Return the JavaScript from a position up to a character that is outside its brackets and strings."""
        source, position, depth, previous = self._source, start, 0, b""
        holder = Element("", start)
        while token := _CODE_TOKEN.search(source, position, self._end):
            text, position, wants_operand = token[0], token.end(), previous in _BEFORE_OPERAND
            if text == closing and depth <= 0:
                break
            if token.lastgroup == "comment":
                continue
            if text == b"`":
                position = self._template_end(position)
            elif text == b"/" and wants_operand and (regex := _REGEX.match(source, token.start(), self._end)):
                position = regex.end()
            elif text == b"<" and wants_operand and self._syntax is Syntax.ASTRO:
                position, text = self.read(holder, token.start(), one_element=True), b""
            depth += (text in (b"(", b"[", b"{")) - (text in (b")", b"]", b"}"))
            previous = text
        elements = tuple(child for child in holder.children if isinstance(child, Element))
        return Code((start, token.start() if token else self._end), elements)

    def _template_end(self, position: int) -> int:
        while text := _TEMPLATE_TEXT.match(self._source, position, self._end):
            if not self._source.startswith(b"${", text.end(), self._end):
                return min(text.end() + 1, self._end)
            position = min(self._code(text.end() + 2, b"}").span[1] + 1, self._end)
        return self._end


def _add_block(stack: list[Element], name: bytes, start: int, header: Span, end: int, *, opens: bool) -> None:
    block = Element(b" ".join(name.split()).decode(), start, header=header, content=(end, end), end=end)
    stack[-1].children.append(block)
    stack += [block] if opens else []


def _close(stack: list[Element], name: str | None, start: int, end: int) -> None:
    """Close the innermost tag of a name, or with None the innermost block, and whatever is left open inside it."""
    for depth in reversed(range(1, len(stack))):
        if name == (None if stack[depth].header else stack[depth].name):
            for element in stack[depth:]:
                element.content, element.end = (element.content[0], start), end
            del stack[depth:]
            return
