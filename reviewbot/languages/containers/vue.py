"""Vue's single-file components: their scripts, and the expressions and components in their templates."""

import re

from reviewbot.facts import NONE, Binder, ModuleRef, Name, Role, Site
from reviewbot.languages.containers.component import Component, scripts
from reviewbot.languages.containers.markup import Attribute, Code, Element, Span, Syntax
from reviewbot.languages.containers.template import Prop, Template, member_of, without_entities
from reviewbot.languages.containers.vue_script import Script, camel_case, pascal_case, read_script
from reviewbot.languages.typescript.manifests import UNIMPORTED
from reviewbot.languages.typescript.walker import DEFAULT, ELEMENT, EVERY_SPACE, Walker

_DIRECTIVE = re.compile(r"(?:v-([\w-]+):?|([:.@#]))(\[.*\]|[^.]*)")
_SHORTHANDS = {":": "bind", ".": "bind", "@": "on", "#": "slot"}
_LOOP = re.compile(rb"\s*(?:\((.*?)\)|(.*?))\s+(?:in|of)\s+(.*)", re.DOTALL)
_FILTER = re.compile(rb"""'[^']*'|"[^"]*"|`[^`]*`|\|\||\|(?=\s*[A-Za-z_$])""")
_HYPHENATED = re.compile(rb"(?:<|\s[:@]?|v-model:|v-bind:)([A-Za-z][\w-]*+)(?<=\w)(?=[\s=/>.])")
_BUILT_IN = frozenset({"Component", "Transition", "TransitionGroup", "KeepAlive", "Teleport", "Suspense", "Slot"})


class Vue(Component):
    name = "vue"
    syntax = Syntax.VUE

    def lower(self, walker: Walker, root: Element) -> Template:
        has_setup = any(script.attribute("setup") for script in scripts(walker.source, root.children))
        template = _VueTemplate(walker, read_script(walker, has_setup=has_setup))
        walker.scope = template.script.scope
        with template.free_names(template.unwrap):
            for block in root.children:
                if isinstance(block, Element) and block.name == "template":
                    template.children(block)
        walker.scope = 0
        return template

    def searched_text(self, source: bytes) -> bytes:
        """Add the names for which `<pay-form max-total>` stands."""
        written = {name.decode() for name in _HYPHENATED.findall(source) if b"-" in name}
        return b" ".join([source, *(f"{camel_case(name)} {pascal_case(name)}".encode() for name in sorted(written))])


class _VueTemplate(Template):
    def __init__(self, walker: Walker, script: Script) -> None:
        super().__init__(walker)
        self.script = script
        self._unimported: set[str] = set()

    def code(self, span: Span) -> bytes:
        return without_entities(super().code(span))

    def unwrap(self, index: int, name: Name, sites: list[Site]) -> None:
        """Make a name stand for what its ref holds. Assigning to it leaves the variable as it is."""
        if not any(site.role is Role.CALL for site in sites):
            variable = self.walker.add(name)
            self.walker.expressions[index] = self.walker.expressions[member_of(self.walker, variable, "__held")]
            for site in sites:
                site.role, site.expression = Role.REFERENCE, variable

    def children(self, parent: Element) -> None:
        for child in parent.children:
            if isinstance(child, Code):
                self._filtered(child.span)
            else:
                with self.walker.block():
                    self._element(child)

    def _element(self, element: Element) -> None:
        if (loop := element.attribute("v-for")) and loop.value and (found := _LOOP.match(self.source, *loop.value)):
            items = self.value(found.span(3))
            self.bind(found.span(1 if found[1] else 2), [self.walker.member(items, ELEMENT)])
        for name in ("slot-scope", "scope") if element.name == "template" else ("slot-scope",):
            self.bind(scope.value if (scope := element.attribute(name)) else None)
        props: list[Prop] = []
        spreads: list[int] = []
        for attribute in element.attributes:
            self._attribute(element, attribute, props, spreads)
        at = element.start, element.start + len(element.name.encode())
        if (callee := self._component(element.name, at[0])) != NONE:
            self.component(callee, at, props, spreads)
        with self.walker.block():
            for attribute in element.attributes:
                self.bind(attribute.value if attribute.name.startswith(("#", "v-slot")) else None)
            self.children(element)

    def _attribute(self, element: Element, attribute: Attribute, props: list[Prop], spreads: list[int]) -> None:
        start, span = attribute.start, attribute.value
        if not (match := _DIRECTIVE.match(attribute.name)):
            props.append(Prop(camel_case(attribute.name), NONE, (start, start + len(attribute.name.encode()))))
            return
        directive, argument = match[1] or _SHORTHANDS[match[2]], camel_case(match[3])
        at = start + match.start(3), start + match.end(3)
        is_computed = argument.startswith("[")
        if is_computed:
            self.value((at[0] + 1, at[1] - 1))
            spreads.append(NONE)
        if directive == "on":
            self.handler(span)
            props.append(Prop(f"on{pascal_case(argument)}"))
            spreads += [] if argument else [NONE]
        elif directive in ("if", "else-if"):
            self.condition(span, element.end)
        elif directive in ("bind", "model") and argument and not is_computed:
            value = self._filtered(span) if span else self.name(argument, at[0])
            if not span:
                self.walker.site_at(Role.REFERENCE, value, at)
            props.append(Prop(argument, NONE, at))
        elif directive not in ("for", "slot"):
            value = self.value(span)
            spreads += [value] if directive == "bind" else []
            props += [Prop("modelValue"), Prop("value")] if directive == "model" else []

    def _filtered(self, span: Span | None) -> int:
        """Lower an expression up to its first filter, which Vue 2 looks up by name."""
        for token in _FILTER.finditer(self.source, *span) if span else ():
            before = self.source[token.pos : token.start()]
            if token[0] == b"|" and sum(map(before.count, b"([{<")) <= sum(map(before.count, b")]}")):
                return self.value((token.pos, token.start()))
        return self.value(span)

    def _component(self, tag: str, position: int) -> int:
        """Return the component that a tag means, or `NONE` for an element of HTML or of Vue itself."""
        walker, name = self.walker, pascal_case(tag)
        if (tag[:1].islower() and "-" not in tag) or name in _BUILT_IN:
            return NONE
        for spelling in (tag, name, camel_case(tag)):
            if spelling in self.script.registered:
                return walker.member(self.script.components, spelling)
            if spelling in self.script.visible:
                return self.name(spelling, position)
        if not name.isidentifier():
            return NONE
        if name not in self._unimported:
            self._unimported.add(name)
            default = walker.member(walker.add(ModuleRef(UNIMPORTED + name)), DEFAULT)
            walker.bind(name, Binder.IMPORT, EVERY_SPACE, value=default).scope = self.script.tags
        return walker.add(Name(name, self.script.tags, position))


LANGUAGES = {Vue.name: Vue().language()}
