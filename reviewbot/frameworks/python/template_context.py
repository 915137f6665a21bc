"""The templates that Python code renders, with Django, Flask or Jinja, and the variables that it passes to them."""

import re

from tree_sitter import Node

from reviewbot.facts import COMPUTED, NONE, Flag, Key, Site, Union
from reviewbot.frameworks.python import _syntax as syntax
from reviewbot.languages.framework import Framework
from reviewbot.languages.nodes import first_part, parts
from reviewbot.languages.python.decorators import decorator_nodes, decorator_origin
from reviewbot.languages.python.state import State, unwrapped
from reviewbot.languages.template_keys import VARIABLES, template_key

_TEMPLATE_NAME = re.compile(r"[\w./-]+\.(?:html?|txt|xml|json|svg|eml|tex|csv|ics|j2|jinja2?)")
_LOADERS = frozenset({"get_template", "get_or_select_template"})
_RENDERERS = frozenset(
    {"render", "render_to_string", "render_template", "stream_template", "TemplateResponse", "inclusion_tag"}
)
_TAKE_A_DICTIONARY = _RENDERERS - {"render_template", "stream_template"}
_NOT_FOUND = frozenset({"TemplateDoesNotExist", "TemplateNotFound"})
_CONTEXT_METHODS = frozenset({"get_context_data", "get_context", "get_extra_context"})


class TemplateContext(Framework[State]):
    triggers = (b"django", b"render_template", b"get_template", b"TemplateResponse", b"context_processor")

    def __init__(self, builder: State) -> None:
        super().__init__(builder)
        self._named: dict[int, int] = {}
        """The key of each string that names a template, by the ID of its node."""
        self._of_class: dict[int, Union] = {}
        """The templates that each class names."""
        self._defined: dict[tuple[int, str], int] = {}

    def call(self, node: Node, name: str, site: Site) -> None:
        state = self.builder
        is_known = name in _RENDERERS or name in _LOADERS
        if not is_known and state.source.find(b".html", site.start + site.opening, site.start + site.closing) < 0:
            return
        positional, keywords = syntax.arguments(state, node)
        if name == "render" and (loaded := self._loaded(syntax.receiver_node(node))) != NONE:
            self._pass(loaded, positional, keywords)
            return
        doubt = "" if is_known else "the string may mean another file"
        for at, written in enumerate([*positional[:2], keywords.get("template_name") or keywords.get("name")]):
            if written is not None and (template := self._templates(written, doubt)) != NONE:
                if name not in _LOADERS and name != "inclusion_tag":
                    context = positional[at + 1 : at + 2] if name in _TAKE_A_DICTIONARY else positional[at + 1 :]
                    context += [keywords[word] for word in ("context", "extra_context") if word in keywords]
                    self._pass(template, context, {} if name in _TAKE_A_DICTIONARY else keywords, is_whole=is_known)
                return

    def function(self, index: int, node: Node) -> None:
        """Pass on what a function returns: as a context processor, an inclusion tag or a view's context."""
        state, function = self.builder, self.builder.definitions[index]
        decorators = {decorator_origin(state, item).rpartition(".")[2]: item for item in decorator_nodes(node)}
        takes_request = [parameter.name.lstrip("_") for parameter in function.parameters] == ["request"]
        is_processor = takes_request and not function.parent and not decorators and not function.name.startswith("_")
        if tag := decorators.get("inclusion_tag"):
            group = self._templates(next(iter(syntax.arguments(state, tag)[0]), tag))
            if group == NONE:
                return
        elif function.name in _CONTEXT_METHODS and function.parent:
            group = state.add(self._of_class.setdefault(function.parent, Union([])))
        elif is_processor or any(name.endswith("context_processor") for name in decorators):
            group = NONE
        else:
            return
        outer = state.scope, state.owner
        state.scope, state.owner = function.scope, index
        for statement in syntax.statements(syntax.body(node)):
            if statement.type == "return_statement" and (returned := first_part(statement)):
                self._dictionary(group, returned)
        if group != NONE:
            state.provides(Key(VARIABLES, ""), index, group)
        state.scope, state.owner = outer

    def class_body(self, index: int, node: Node) -> None:
        """Read a view's templates, and the names under which a generic view passes its objects."""
        state = self.builder
        values = dict(syntax.assignments(state, syntax.body(node)))
        for name, value in values.items():
            doubt = "" if name == "template_name" else "the string may mean another file"
            if "template" in name and (template := self._templates(value, doubt)) != NONE:
                self._of_class.setdefault(index, Union([])).options.append(template)
        if "template_name" not in values or index not in self._of_class:
            return
        group, bases = state.add(self._of_class[index]), syntax.bases(state, node)
        state.provides(Key(VARIABLES, ""), index, group)
        if extra := values.get("extra_context"):
            self._dictionary(group, extra)
        is_list = "ListView" in bases
        source = values.get("model") or values.get("queryset")
        if source is None or not (is_list or re.search("DetailView|UpdateView|DeleteView", bases)):
            return
        row = state.implicit_call(syntax.expression(state, source), "__model__")
        rows = state.container("list", row) if is_list else row
        self._variable(group, "object_list" if is_list else "object", source, rows)
        if written := values.get("context_object_name"):
            self._variable(group, syntax.pattern(state, written), written, rows)
        else:
            model = state.text(source).partition(".objects")[0].rpartition(".")[2].lower()
            self._variable(group, f"{model}_list" if is_list else model, source, rows)

    # ---- Templates

    def _templates(self, node: Node, doubt: str = "") -> int:
        """Return the templates that a value names, and record each use once."""
        state = self.builder
        if state.text(node) == "self.template_name" and (holder := state.enclosing_class()):
            return state.add(self._of_class.setdefault(holder.definition, Union([])))
        found = []
        for value in syntax.assigned(state, node) if node.type == "identifier" else [node]:
            for text, at in syntax.strings(state, value):
                if at.id not in self._named and _TEMPLATE_NAME.fullmatch(text):
                    is_one_of_many = value.type in syntax.SEQUENCES
                    key = template_key(text, "another in its list may serve" if is_one_of_many else doubt)
                    site = state.uses(key, at)
                    site.guarded |= not _NOT_FOUND.isdisjoint(state.catches)
                    self._named[at.id] = site.expression
                found += [self._named[at.id]] if at.id in self._named else []
        return state.union(found)

    def _loaded(self, node: Node | None) -> int:
        """Return the templates that a value was loaded from."""
        state = self.builder
        values = syntax.assigned(state, node) if node is not None and node.type == "identifier" else [node]
        loads = [value for value in values if value and syntax.callee_name(state, value) in _LOADERS]
        return state.union([self._templates(name) for load in loads for name in syntax.arguments(state, load)[0][:1]])

    # ---- Variables

    def _pass(self, group: int, context: list[Node], keywords: dict[str, Node], *, is_whole: bool = True) -> None:
        """Provide a call's variables. The empty name records that it renders the template at all."""
        state = self.builder
        state.provides(Key(VARIABLES, "" if is_whole else COMPUTED), state.owner, group)
        for node in context:
            self._dictionary(group, node)
        self._keywords(group, keywords)

    def _keywords(self, group: int, keywords: dict[str, Node]) -> None:
        for name, value in keywords.items():
            self._variable(group, name, value.parent or value, syntax.expression(self.builder, value))

    def _dictionary(self, group: int, node: Node) -> None:
        state, node = self.builder, unwrapped(node)
        if node.type == "pair" and (key := node.child_by_field_name("key")):
            value = syntax.expression(state, node.child_by_field_name("value"))
            self._variable(group, syntax.pattern(state, key), key, value)
        elif node.type in ("dictionary", "dictionary_splat", "binary_operator"):
            for part in parts(node):
                self._dictionary(group, part)
        elif node.type == "identifier":
            self._local_dictionary(group, node)
        elif syntax.callee_name(state, node) in ("dict", "Context", "update", *_CONTEXT_METHODS):
            positional, keywords = syntax.arguments(state, node)
            is_inherited = syntax.callee_name(state, node) in _CONTEXT_METHODS
            for part in () if is_inherited else positional:
                self._dictionary(group, part)
            self._keywords(group, keywords)
        elif node.type != "none":
            self._unreadable(group)

    def _local_dictionary(self, group: int, variable: Node) -> None:
        """Provide all that a function puts into a dictionary before it is used."""
        state, name = self.builder, self.builder.text(variable)
        values = syntax.assigned(state, variable)
        if not values:
            self._unreadable(group)
        for value in values:
            self._dictionary(group, value)
        for node in syntax.statements(syntax.body_around(variable)):
            if node.end_byte > variable.start_byte:
                break
            left = node.child_by_field_name("left")
            if left is not None and left.type == "subscript" and state.text(left.children[0]) == name:
                key, right = left.child_by_field_name("subscript") or left, node.child_by_field_name("right")
                self._variable(group, syntax.pattern(state, key), key, syntax.expression(state, right))
            elif node.type == "call" and syntax.callee_origin(state, node) == f"{name}.update":
                self._dictionary(group, node)
            elif node.type == "call" and name in re.findall(r"\w+", state.text(node)):
                self._unreadable(group)

    def _unreadable(self, group: int) -> None:
        if group != NONE:
            self.builder.provides(Key(VARIABLES, COMPUTED), self.builder.owner, group)

    def _variable(self, group: int, name: str, at: Node, value: int) -> None:
        state = self.builder
        if not name.isidentifier():
            self._unreadable(group)
            return
        place = at.start_byte, name
        if place not in self._defined:
            written = at.child_by_field_name("name") or at
            index = self._defined[place] = state.define_key(name, written, written)
            definition = state.definitions[index]
            definition.parent, definition.flags, definition.value = state.owner, Flag.LOCAL, value
        state.provides(Key(VARIABLES, name), self._defined[place], group)
