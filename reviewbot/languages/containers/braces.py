"""Markup with code between single braces, as in Svelte and Astro."""

from reviewbot.facts import NONE, Role
from reviewbot.languages.containers.markup import Attribute, Code, Element
from reviewbot.languages.containers.template import Prop, Template


class BraceTemplate(Template):
    def children(self, parent: Element) -> None:
        for child in parent.children:
            if isinstance(child, Code):
                self.braced(child)
            else:
                self.element(child)

    def braced(self, code: Code) -> int:
        return self.value(code.span)

    def element(self, element: Element) -> None:
        props, spreads = self.implied_props(element), []
        for attribute in element.attributes:
            text = self.text(attribute.value).strip() if attribute.value else ""
            if attribute.name or not attribute.value:
                props += self.attribute(attribute)
            elif text.startswith("..."):
                start = self.source.index(b"...", attribute.value[0]) + len("...")
                spreads.append(self.braced(attribute.codes[0]._replace(span=(start, attribute.value[1]))))
            else:
                props.append(
                    Prop(text, self.unnamed(attribute.codes[0]), attribute.value if text.isidentifier() else None)
                )
        name = element.name
        if (name[:1].isupper() or "." in name) and all(map(str.isidentifier, name.replace("$", "_").split("."))):
            end = element.start + len(name.encode())
            at = end - len(name.rpartition(".")[2].encode()), end
            self.component(self.name(name, element.start), at, props, spreads)
        with self.walker.block():
            self.children(element)

    def implied_props(self, element: Element) -> list[Prop]:
        return [Prop("children")] if element.content[0] < element.content[1] else []

    def unnamed(self, code: Code) -> int:
        """Lower an attribute that is only code, as `{total}` is."""
        return self.braced(code)

    def attribute(self, attribute: Attribute) -> list[Prop]:
        for code in attribute.codes:
            self.braced(code)
        return [Prop(attribute.name, NONE, (attribute.start, attribute.start + len(attribute.name.encode())))]

    def refer(self, name: str, position: int) -> None:
        self.walker.site_at(Role.REFERENCE, self.name(name, position), (position, position + len(name.encode())))
