"""The fields that forms, serializers, filter sets, generic views and the admin list in strings."""

from tree_sitter import Node

from reviewbot.facts import NONE, Member, Name, Site, This, Union
from reviewbot.frameworks.python import _fields as fields
from reviewbot.frameworks.python import _syntax as syntax
from reviewbot.languages.framework import Framework
from reviewbot.languages.nodes import parts
from reviewbot.languages.python.state import State

_MEMBERS = frozenset(
    {"fields", "exclude", "read_only_fields", "list_display", "list_display_links", "list_editable", "readonly_fields"}
)
"""These may also name a member of the class that lists them."""
_QUERIES = frozenset(
    """autocomplete_fields date_hierarchy filter_horizontal filter_vertical filterset_fields list_filter
    list_select_related lookup_field ordering ordering_fields raw_id_fields search_fields slug_field""".split()  # noqa: SIM905
)


class DjangoOptions(Framework[State]):
    triggers = (b"django", b"rest_framework")

    def __init__(self, builder: State) -> None:
        super().__init__(builder)
        self._models: dict[int, Union] = {}
        """For each class, the models that it is for. A later `register` may add one."""

    def call(self, node: Node, name: str, site: Site) -> None:
        """Read `@admin.register(Pen)` and `admin.site.register(Pen, PenAdmin)`."""
        state = self.builder
        if name != "register" or not (passed := [a.value for a in state.arguments_of(site) if not a.keyword]):
            return
        if node.parent and node.parent.type == "decorator":
            self._models_of(state.owner).options += passed
        elif len(passed) == 2 and passed[1] != NONE and type(admin := state.expressions[passed[1]]) is Name:
            binding = state.module.bindings.get(admin.name)
            if binding and binding.definition != NONE:
                self._models_of(binding.definition).options.append(passed[0])

    def class_body(self, index: int, node: Node) -> None:
        state, own = self.builder, self.builder.definitions[index]
        values = dict(syntax.assignments(state, syntax.body(node)))
        holder = own.parent if own.name == "Meta" else index
        sources = [state.frame.bindings[name].value for name in ("model", "queryset") if name in state.frame.bindings]
        if not state.definitions[holder].bases or not (sources or "Admin" in syntax.bases(state, node)):
            if index in self._models:
                self._declared_fields(index, values)
            return
        models = self._models_of(holder)
        models.options += sources[:1]
        model = fields.model_of(state, state.add(models))
        either = state.add(Union([state.add(This(holder)), model]))
        sources_by_name = self._extra_sources(values.get("extra_kwargs"))
        for source in sources_by_name.values():
            fields.name_paths(state, model, source, fields.ATTRIBUTE)
        for name, value in values.items():
            if name in _MEMBERS:
                listed = parts(value) if sources_by_name and value.type in syntax.SEQUENCES else [value]
                for item in (item for item in listed if state.string(item) not in sources_by_name):
                    fields.name_paths(state, either, item, fields.ATTRIBUTE)
            elif name in _QUERIES:
                fields.name_paths(state, model, value)
            elif name == "actions":
                fields.name_paths(state, state.add(This(holder)), value, fields.ATTRIBUTE)
            if name in ("fields", "filterset_fields") and value.type == "dictionary":
                for pair in parts(value):
                    fields.name_paths(state, model, pair.child_by_field_name("key"))
            for item in self._fieldsets(value) if name == "fieldsets" else ():
                fields.name_paths(state, either, item, fields.ATTRIBUTE)

    def _extra_sources(self, options: Node | None) -> dict[str | None, Node]:
        """Return the source of each field that a serializer's `extra_kwargs` gives a name of its own."""
        state = self.builder
        return {
            state.string(field.child_by_field_name("key")): source
            for field in parts(options)
            for option in parts(field.child_by_field_name("value"))
            if state.string(option.child_by_field_name("key")) == "source"
            if (source := option.child_by_field_name("value"))
        }

    def _declared_fields(self, index: int, values: dict[str, Node]) -> None:
        """Record what a serializer's or a filter set's own fields read: a source, a method or a query's path."""
        state = self.builder
        model = fields.model_of(state, state.add(self._models[index]))
        for name, value in values.items():
            kind, keywords = syntax.callee_name(state, value), syntax.arguments(state, value)[1]
            fields.name_paths(state, model, keywords.get("source"), fields.ATTRIBUTE)
            if kind.endswith("Filter") and "method" not in keywords:
                fields.name_paths(state, model, keywords.get("field_name"))
            this = state.add(This(index))
            if method := keywords.get("method" if kind.endswith("Filter") else "method_name"):
                fields.name_paths(state, this, method, fields.ATTRIBUTE)
            elif kind == "SerializerMethodField" and not syntax.arguments(state, value)[0]:
                state.reference(state.add(Member(this, f"get_{name}", fields.ATTRIBUTE)), value)

    def _fieldsets(self, node: Node) -> list[Node]:
        if node.type == "pair":
            is_list = self.builder.string(node.child_by_field_name("key")) == "fields"
            value = node.child_by_field_name("value")
            return syntax.contents(self.builder, value) if is_list and value else []
        return [listed for part in parts(node) for listed in self._fieldsets(part)]

    def _models_of(self, index: int) -> Union:
        return self._models.setdefault(index, Union([]))
