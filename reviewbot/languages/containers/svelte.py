"""Svelte's components: their scripts, props and stores, and the expressions and blocks in their markup."""

import re

from tree_sitter import Node

from reviewbot.facts import NONE, Binder, Name, Otherwise, Role
from reviewbot.languages.containers.braces import BraceTemplate
from reviewbot.languages.containers.component import (
    Component,
    Props,
    attribute_text,
    calls_of,
    defaulted_names,
    scripts,
    top_level_names,
)
from reviewbot.languages.containers.markup import Attribute, Code, Element, Span, Syntax
from reviewbot.languages.containers.template import Prop, Template, sites_by_subject
from reviewbot.languages.nodes import first_part, parts
from reviewbot.languages.typescript.walker import ELEMENT, Walker, unwrapped

_RUNES = frozenset({"$state", "$derived", "$effect", "$props", "$bindable", "$inspect", "$host"})
_NAMING_DIRECTIVES = frozenset({"use", "transition", "in", "out", "animate"})
_EACH = re.compile(rb"(.*)\sas\s(?!const\b)(.*)|(.*?)(?:,(\s*\w+\s*)|)", re.DOTALL)
_KEYED = re.compile(rb"(.*?[\w$\]}])\s*(\(.*\))\s*", re.DOTALL)
_AWAIT = re.compile(rb"(.*?)(?:\s(then|catch)\b(.*))?", re.DOTALL)
_SNIPPET = re.compile(rb"\s*([\w$]+)[^(]*\((.*)\)\s*", re.DOTALL)
_CONSTANT = re.compile(rb"(\s*(?:\{.*?\}|\[.*?\]|[\w$]+)(?:\s*:[^=]+)?\s*)=(?!>)(.*)", re.DOTALL)
_ATTACHMENT = re.compile(rb"\s*@attach\b")


class Svelte(Component):
    name = "svelte"
    syntax = Syntax.SVELTE

    def lower(self, walker: Walker, root: Element) -> Template:
        _read_props(walker, root)
        _bind_reactive_names(walker)
        _see_through_runes(walker)
        template = _SvelteTemplate(walker)
        with walker.block():
            template.children(root)
        _read_stores(walker)
        return template


class _SvelteTemplate(BraceTemplate):
    def element(self, element: Element) -> None:
        if element.header is None:
            with self.walker.block():
                super().element(element)
        elif element.name == "const" and (match := _CONSTANT.fullmatch(self.source, *element.header)):
            self.bind(match.span(1), [self.value(match.span(2))])
        else:
            if element.name == "snippet" and (match := _SNIPPET.fullmatch(self.source, *element.header)):
                self.bind(match.span(1))
            with self.walker.block():
                self._header(element, element.header)
                self.children(element)

    def _header(self, block: Element, span: Span) -> None:
        if block.name in ("if", "else if"):
            self.condition(span, block.end)
        elif block.name == "each" and (match := _EACH.fullmatch(self.source, *span)):
            item = self.walker.member(self.value(match.span(1 if match[1] else 3)), ELEMENT)
            keyed = _KEYED.fullmatch(self.source, *match.span(2)) if match[2] else None
            self.bind(keyed.span(1) if keyed else match.span(2) if match[2] else None, [item])
            self.bind(match.span(4) if match[4] else None)
            self.value(keyed.span(2) if keyed else None)
        elif block.name == "await" and (match := _AWAIT.fullmatch(self.source, *span)):
            result = self.walker.awaited(self.value(match.span(1)))
            self.bind(match.span(3) if match[2] else None, [result if match[2] == b"then" else NONE])
        elif block.name == "snippet" and (match := _SNIPPET.fullmatch(self.source, *span)):
            self.bind(match.span(2))
        elif block.name in ("then", "catch"):
            self.bind(span)
        else:
            self.value(span)

    def implied_props(self, element: Element) -> list[Prop]:
        headers = [child.header for child in element.children if isinstance(child, Element) and child.name == "snippet"]
        snippets = [_SNIPPET.fullmatch(self.source, *header) for header in headers if header]
        return super().implied_props(element) + [Prop(match[1].decode()) for match in snippets if match]

    def unnamed(self, code: Code) -> int:
        attachment = _ATTACHMENT.match(self.source, *code.span)
        return self.value((attachment.end(), code.span[1]) if attachment else code.span)

    def attribute(self, attribute: Attribute) -> list[Prop]:
        directive, colon, name = attribute.name.partition("|")[0].partition(":")
        start = attribute.start + len(directive) + 1
        at = start, start + len(name.encode())
        if not colon:
            return super().attribute(attribute)
        if directive == "let":
            self.bind(attribute.codes[0].span if attribute.codes else at)
            return []
        super().attribute(attribute)
        is_shorthand = not attribute.value and directive in ("bind", "class", "style")
        if name.isidentifier() and (is_shorthand or directive in _NAMING_DIRECTIVES):
            self.refer(name, start)
        return [Prop(name, NONE, at)] if directive == "bind" else []


def _read_props(walker: Walker, root: Element) -> None:
    """Take the props from `let {a}: Props = $props()`, or else from each `export let`."""
    call = next(iter(calls_of(walker, "$props")), None)
    if call and (declaration := call.parent) and (pattern := declaration.child_by_field_name("name")):
        props = Props(walker, declaration.byte_range)
        if declared := first_part(
            declaration.child_by_field_name("type") or call.child_by_field_name("type_arguments")
        ):
            props.add_type(declared)
            props.give_defaults(defaulted_names(walker, pattern))
        for part in () if declared else parts(pattern):
            key = part.child_by_field_name("key") or part.child_by_field_name("left") or part
            if part.type != "rest_pattern" and (name := walker.key(key)):
                props.add(name, key.byte_range, part.byte_range)
        return
    props = Props(walker, (0, 0))
    for script in scripts(walker.source, root.children):
        if not script.attribute("module") and attribute_text(walker.source, script, "context") != "module":
            for statement in walker.root.named_children:
                if statement.type == "export_statement" and script.content[0] <= statement.start_byte < script.end:
                    _add_exported(walker, props, statement)


def _add_exported(walker: Walker, props: Props, statement: Node) -> None:
    for part in parts(first_part(statement)):
        name = part.child_by_field_name("alias") or part.child_by_field_name("name")
        if name and name.type == "identifier" and part.type in ("variable_declarator", "export_specifier"):
            is_required = part.type == "variable_declarator" and part.child_by_field_name("value") is None
            props.add(walker.text(name), name.byte_range, part.byte_range, required=is_required)


def _bind_reactive_names(walker: Walker) -> None:
    """Declare the names that only `$: name = value` assigns."""
    bound = top_level_names(walker)
    for statement in walker.root.named_children:
        assignment = unwrapped(first_part(statement.child_by_field_name("body")))
        target = assignment and assignment.child_by_field_name("left")
        if statement.type == "labeled_statement" and target:
            for site in walker.facts.sites:
                is_target = site.role is Role.WRITE and target.start_byte <= site.start < target.end_byte
                name = walker.expressions[site.expression] if is_target else None
                if type(name) is Name and name.name not in bound and not name.name.startswith("$"):
                    walker.bind(name.name, Binder.VARIABLE)


def _see_through_runes(walker: Walker) -> None:
    """Give `$state(value)` and `$derived(value)` the type of their value."""
    for call in (*calls_of(walker, "$state"), *calls_of(walker, "$derived")):
        site = walker.call_sites[call.end_byte]
        written = walker.expressions[getattr(walker.expressions[site.expression], "callee", NONE)]
        declared = getattr(written, "arguments", None)
        given = [argument.value for argument in walker.arguments_of(site)]
        is_copy = walker.text(call).startswith("$derived") and given
        value = walker.instance(declared[0]) if declared else given[0] if is_copy else NONE
        walker.expressions[site.expression], site.expression = Otherwise(value, NONE), NONE


def _read_stores(walker: Walker) -> None:
    """Make `$name` a use of the store `name`, whose content is not known."""
    sites = sites_by_subject(walker, walker.facts.sites)
    for index, name in enumerate(walker.expressions[:]):
        if type(name) is Name and re.match(r"\$[^$]", name.name) and name.name not in {*_RUNES, *walker.variable_names}:
            store = walker.add(Name(name.name[1:], name.scope, name.position))
            walker.expressions[index] = Otherwise(NONE, NONE)
            for site in sites.get(index, ()):
                site.role, site.expression = Role.REFERENCE, store
                site.name_offset, site.name_length = 1, site.name_length - 1


LANGUAGES = {Svelte.name: Svelte().language()}
