"""Astro's components: their frontmatter and scripts, and the expressions in their markup."""

import re

from tree_sitter import Node

from reviewbot.facts import NONE, Base, Binder, Name, Role, Space, Use
from reviewbot.languages.containers.braces import BraceTemplate
from reviewbot.languages.containers.component import Component, Props, scripts, top_level_names
from reviewbot.languages.containers.container import blanked
from reviewbot.languages.containers.markup import Code, Element, Span, Syntax, read_markup
from reviewbot.languages.containers.template import Prop, Template, plain_object
from reviewbot.languages.typescript.walker import Walker

_FRONTMATTER = re.compile(rb"(?:\s|<!--.*?-->)*+---(.*?)^---", re.DOTALL | re.MULTILINE)


class Astro(Component):
    name = "astro"
    syntax = Syntax.ASTRO

    def markup(self, source: bytes) -> Element:
        frontmatter = _FRONTMATTER.match(source)
        return read_markup(source, self.syntax, (frontmatter.end() if frontmatter else 0, len(source)))

    def dialect(self, source: bytes) -> str:
        return self.host

    def script_text(self, source: bytes) -> bytes:
        """Return the frontmatter, and each script as a block, since it runs elsewhere with names of its own."""
        text = blanked(source)
        if frontmatter := _FRONTMATTER.match(source):
            text[frontmatter.start(1) : frontmatter.end(1) + 1] = frontmatter[1] + b";"
        for start, end in (script.content for script in scripts(source, self.markup(source).descendants())):
            if not re.search(rb"//[^\n]*\Z", source[start:end]):
                text[start - 1 : end + 1] = b"{" + source[start:end] + b"}"
        return bytes(text)

    def lower(self, walker: Walker, root: Element) -> Template:
        is_declared = "Props" in top_level_names(walker)
        props = Props(walker, (0, 0))
        if is_declared:
            declared = walker.add(Name("Props", 0, 0, Space.TYPE))
            props.interface.bases.append(Base(declared))
            walker.site_at(Role.REFERENCE, declared, (0, 0)).owner = props.component
            astro = plain_object(
                walker, (0, 0), [Prop("props", walker.instance(declared))], [walker.literal("__Element")]
            )
            walker.bind("Astro", Binder.VARIABLE, value=astro)
        template = _AstroTemplate(walker)
        with walker.handling({"null": template.nested_element}):
            template.children(root)
        return template


class _AstroTemplate(BraceTemplate):
    """Markup inside an expression is shown to the parser as `null`, and lowered when the walk reaches that."""

    def __init__(self, walker: Walker) -> None:
        super().__init__(walker)
        self._nested: dict[int, list[Element]] = {}
        self._shown: tuple[Element, ...] = ()

    def braced(self, code: Code) -> int:
        self._shown = code.elements
        return self.value(code.span)

    def code(self, span: Span) -> bytes:
        text, end = bytearray(super().code(span)), NONE
        siblings: list[Element] = []
        for element in self._shown:
            start = element.start - 1
            blank = blanked(self.source[start : element.end])
            if end == NONE or self.source[end:start].strip():
                gap = blank.find(b"    ")
                siblings = self._nested[start + gap] = []
                blank[gap : gap + len("null")] = b"null"
            siblings.append(element)
            text[start - span[0] : element.end - span[0]], end = blank, element.end
        return bytes(text)

    def nested_element(self, walker: Walker, node: Node, use: Use) -> int:
        elements = self._nested.pop(node.start_byte, [])
        for element in elements:
            self.element(element)
        return walker.literal("__Element" if elements else "")


LANGUAGES = {Astro.name: Astro().language()}
