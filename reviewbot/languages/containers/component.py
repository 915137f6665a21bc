"""What single-file components share: scripts among markup, and a default export that takes props."""

import re
from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import ClassVar

from msgspec import structs
from tree_sitter import Node, Tree

from reviewbot.facts import (
    NONE,
    Base,
    Binder,
    Defined,
    FileFacts,
    Flag,
    Kind,
    Name,
    Parameter,
    Relation,
    Role,
    ScopeKind,
    Space,
)
from reviewbot.languages.containers.container import Container, blanked
from reviewbot.languages.containers.markup import Element, Span, Syntax, read_markup
from reviewbot.languages.containers.template import Template
from reviewbot.languages.framework import Frameworks
from reviewbot.languages.language import PROPS, Language
from reviewbot.languages.registry import language_named
from reviewbot.languages.traits import LanguageTraits
from reviewbot.languages.typescript.extract import extract
from reviewbot.languages.typescript.members import define_members, mapped_clause
from reviewbot.languages.typescript.patterns import property_defaults
from reviewbot.languages.typescript.walker import DEFAULT, Walker

_DIALECTS = {"ts": "typescript", "typescript": "typescript", "tsx": "tsx"}
_SCRIPT_LANGUAGES = frozenset({"", "js", "jsx", "javascript", "babel", *_DIALECTS})
_SCRIPT_TYPES = frozenset({"", "module", "text/javascript", "application/javascript", "text/typescript"})
_MARKER = re.compile(rb"<!--\s*reviewbot:\s*ignore\b", re.IGNORECASE)


class Component(Container):
    host = "typescript"
    syntax: ClassVar[Syntax]

    @abstractmethod
    def lower(self, walker: Walker, root: Element) -> Template:
        """Lower the markup, after the scripts were walked."""

    def markup(self, source: bytes) -> Element:
        return _markup(source, self.syntax)

    def script_text(self, source: bytes) -> bytes:
        text = blanked(source)
        for start, end in (script.content for script in scripts(source, self.markup(source).children)):
            text[start - 1 : end] = b";" + source[start:end]
        return bytes(text)

    def dialect(self, source: bytes) -> str:
        found = scripts(source, self.markup(source).children)
        written = {_DIALECTS.get(attribute_text(source, script, "lang"), "javascript") for script in found}
        return next((name for name in ("tsx", "typescript") if name in written), "javascript")

    def parse(self, source: bytes) -> Tree:
        return language_named(self.dialect(source)).parse(self.script_text(source))

    def extract(self, tree: Tree, source: bytes, frameworks: Frameworks = ()) -> FileFacts:
        errors: list[int] = []

        def lower(walker: Walker) -> None:
            template = self.lower(walker, self.markup(source))
            template.finish()
            errors.extend(template.errors)

        typed = self.dialect(source) != "javascript"
        facts = extract(tree, source, frameworks, typed=typed, then=lower)
        facts.dialect = "" if typed else "javascript"
        facts.errors = sorted({*facts.errors, *errors})
        facts.markers += [source.count(b"\n", 0, marker.start()) + 1 for marker in _MARKER.finditer(source)]
        return facts

    def language(self) -> Language:
        language = super().language()
        untyped = {"javascript": _with_template(language_named("javascript").traits)}
        return replace(language, traits=_with_template(language.traits), other_traits=untyped)


def _with_template(traits: LanguageTraits) -> LanguageTraits:
    return structs.replace(traits, names=structs.replace(traits.names, values_supply_names=True))


@lru_cache(maxsize=1)
def _markup(source: bytes, syntax: Syntax) -> Element:
    return read_markup(source, syntax, (0, len(source)))


def scripts(source: bytes, nodes: Iterable[object]) -> list[Element]:
    """Return the `<script>` elements that hold JavaScript or TypeScript."""
    return [
        node
        for node in nodes
        if isinstance(node, Element) and node.name == "script" and node.content[0] < node.content[1] < len(source)
        if attribute_text(source, node, "lang") in _SCRIPT_LANGUAGES
        and attribute_text(source, node, "type") in _SCRIPT_TYPES
    ]


def attribute_text(source: bytes, element: Element, name: str) -> str:
    attribute = element.attribute(name)
    return source[slice(*attribute.value)].decode(errors="replace") if attribute and attribute.value else ""


class Props:
    """A component's props, as the fields of an interface. Its default export becomes a function that takes them."""

    def __init__(self, walker: Walker, at: Span) -> None:
        """`at` is where they are declared. With no `export default`, it is also the component's signature."""
        self._walker = walker
        exports = walker.export_scope()
        written = [found for found in walker.facts.bindings if found.scope == exports and found.name == DEFAULT]
        self.component = written[-1].definition if written else walker.define_at(Kind.VARIABLE, DEFAULT, at)
        self._index = walker.define_at(Kind.INTERFACE, PROPS, at)
        self.interface = walker.definitions[self._index]
        self.interface.body_start, self.interface.signature = at[0], PROPS
        self.interface.scope = walker.new_scope(ScopeKind.TYPE, self._index)
        self.interface.flags |= Flag.COMPUTED  # An optional prop may have a default, and so never be null.
        walker.bind_definition(self._index, Space.TYPE)
        self.type = walker.add(Name(PROPS, 0, at[0], Space.TYPE))
        if self.component == NONE or walker.definitions[self.component].kind is not Kind.VARIABLE:
            return
        with walker.inside(self.component) as component:
            walker.site_at(Role.REFERENCE, self.type, (at[0], at[0]))
            function = walker.define_at(Kind.FUNCTION, "", at)
        walker.definitions[function].parameters = [Parameter("props", type=self.type)]
        walker.definitions[function].type = walker.unknown_type
        component.value = walker.add(Defined(function))
        binding = written[-1] if written else walker.bind_definition(self.component)
        binding.scope, binding.value = exports, component.value
        # As a type it is that of its instances, whose members are not read.
        walker.bind(DEFAULT, Binder.IMPORT, Space.TYPE, value=walker.unknown_type).scope = exports

    def add(self, name: str, at: Span, whole: Span, *, required: bool = False, type_: int = NONE) -> None:
        walker = self._walker
        with walker.inside(self._index):
            index = walker.define_at(Kind.FIELD, name, at, whole)
        field = walker.definitions[index]
        field.type, field.flags = type_, Flag.ABSTRACT if required else Flag.OPTIONAL
        walker.bind_definition(index).scope = self.interface.scope

    def add_type(self, node: Node) -> None:
        """Take the members of a written type, which is lowered again as theirs."""
        walker, sites = self._walker, self._walker.facts.sites
        sites[:] = [site for site in sites if not node.start_byte <= site.start < node.end_byte]
        outer = walker.scope, walker.names_members
        walker.scope, walker.names_members = self.interface.scope, True
        with walker.inside(self._index):
            if node.type == "object_type" and not mapped_clause(node):
                define_members(walker, node)
            else:
                self.interface.bases.append(Base(walker.type(node)))
        walker.scope, walker.names_members = outer

    def give_defaults(self, names: Iterable[str]) -> None:
        """Make props optional. If one may be required by a type from elsewhere, none of that type's is required."""
        walker = self._walker
        for name in names:
            fields = [found for found in walker.definitions if found.kind is Kind.FIELD and found.name == name]
            if own := [field for field in fields if field.parent == self._index]:
                own[0].flags = own[0].flags & ~Flag.ABSTRACT | Flag.OPTIONAL
            elif not fields or not all(field.flags & Flag.OPTIONAL for field in fields):
                self.interface.bases = [Base(base.type, Relation.DELEGATES) for base in self.interface.bases]


def top_level_names(walker: Walker) -> set[str]:
    return {found.name for found in walker.facts.bindings if found.scope == 0 and found.binder is not Binder.NARROWING}


def calls_of(walker: Walker, name: str) -> list[Node]:
    """Return the scripts' calls of a bare name."""
    found = []
    for end, site in walker.call_sites.items() if name.encode() in walker.source else ():
        node = walker.root.descendant_for_byte_range(site.start, end)
        callee = node and node.child_by_field_name("function")
        found += [node] if node and callee and walker.text(callee) == name else []
    return found


def defaulted_names(walker: Walker, pattern: Node | None) -> list[str]:
    from_pattern = property_defaults(walker, pattern) if pattern and pattern.type == "object_pattern" else ()
    return [name for name, _ in from_pattern]
