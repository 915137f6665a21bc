"""The fields that Django's queries name in keywords and strings."""

from tree_sitter import Node

from reviewbot.facts import NONE, Call, Member, Site
from reviewbot.frameworks.python import _fields as fields
from reviewbot.frameworks.python import _syntax as syntax
from reviewbot.languages.framework import Framework
from reviewbot.languages.nodes import parts
from reviewbot.languages.python.state import State

_FILTERS = frozenset({"filter", "exclude", "get", "aget", "update", "aupdate"})
_CREATORS = frozenset({"create", "acreate", "get_or_create", "aget_or_create", "update_or_create", "aupdate_or_create"})
_LISTS = frozenset(
    {"order_by", "values", "values_list", "only", "defer", "distinct", "select_related", "earliest", "latest"}
)
_ANNOTATORS = frozenset({"annotate", "alias", "values"})
_QUERIES = _FILTERS | _CREATORS | _LISTS | _ANNOTATORS | {"aggregate", "prefetch_related", "bulk_update"}
_SHORTCUTS = frozenset({"get_object_or_404", "get_list_or_404", "aget_object_or_404"})
_SAVERS = {"save": "update_fields", "asave": "update_fields", "refresh_from_db": "fields"}


class DjangoQueries(Framework[State]):
    triggers = (b"django", b".objects", b".models import", b"update_fields", b"_set.")

    def __init__(self, builder: State) -> None:
        super().__init__(builder)
        self._is_migration = b"(migrations.Migration)" in builder.source
        """A migration sees its models as they were."""

    def call(self, node: Node, name: str, site: Site) -> int | None:
        state = self.builder
        if self._is_migration or not state.arguments_of(site):
            return None
        if name in _QUERIES:
            return self._query(node, name, syntax.receiver(state, site))
        if name in _SHORTCUTS:
            self._filter(fields.model_of(state, state.arguments_of(site)[0].value), node)
        elif name in _SAVERS and (listed := syntax.arguments(state, node)[1].get(_SAVERS[name])):
            model = fields.model_of(state, syntax.receiver(state, site))
            for value in syntax.contents(state, listed):
                fields.name_paths(state, model, value)
        elif name in ("add_to_class", "contribute_to_class", "Prefetch"):
            positional, keywords = syntax.arguments(state, node)
            for written in [keywords.get("to_attr")] if name == "Prefetch" else positional:
                for text, at in syntax.strings(state, written):
                    fields.add_field(state, text, at)
        elif name == "extra":
            for pair in parts(syntax.arguments(state, node)[1].get("select")):
                for text, at in syntax.strings(state, pair.child_by_field_name("key")):
                    fields.add_field(state, text, at)
        elif name[:1].isupper() and type(call := state.expressions[site.expression]) is Call:
            self._construction(node, call)
        return None

    def _construction(self, node: Node, call: Call) -> None:
        state = self.builder
        origin = syntax.callee_origin(state, node)
        if (
            ("models" in origin or "." not in origin)
            and not origin.startswith("django.")
            and call.arguments[-1].keyword
        ):
            model = fields.model_of(state, call.callee, state.add(Member(call.callee, "__init__")))
            fields.name_keywords(state, model, node, fields.ATTRIBUTE)

    def _query(self, node: Node, name: str, queryset: int) -> int | None:
        state = self.builder
        positional, keywords = syntax.arguments(state, node)
        for keyword, value in keywords.items() if name in _ANNOTATORS else ():
            fields.add_field(state, keyword, (value.parent or value).children[0])
        if queryset == NONE or (name == "get" and not keywords and positional and positional[0].type != "call"):
            return None
        model = fields.model_of(state, queryset, state.add(Member(queryset, name)), member="__rows__")
        if name in _FILTERS:
            self._filter(model, node)
        elif name in _CREATORS:
            space = fields.ATTRIBUTE if name in ("create", "acreate") else fields.QUERY
            fields.name_keywords(state, model, node, space, skipped=("defaults", "create_defaults"))
            for pair in parts(keywords.get("defaults")):
                fields.name_paths(state, model, pair.child_by_field_name("key"), fields.ATTRIBUTE)
        elif name == "bulk_update":
            fields.name_paths(state, model, keywords.get("fields") or next(iter(positional[1:]), None))
        elif name == "prefetch_related":
            for argument in positional:
                inner = (
                    syntax.arguments(state, argument)[0] if syntax.callee_name(state, argument) == "Prefetch" else []
                )
                fields.name_paths(state, model, inner[0] if inner else argument, fields.ATTRIBUTE)
        else:
            for argument in positional if name in _LISTS else ():
                fields.name_paths(state, model, argument)
            for argument in (*positional, *keywords.values()):
                fields.name_expressions(state, model, argument)
        # Annotations whose names are computed may stand in for any field.
        return NONE if name in ("annotate", "alias") and any(a.type == "dictionary_splat" for a in positional) else None

    def _filter(self, model: int, node: Node) -> None:
        state = self.builder
        positional, keywords = syntax.arguments(state, node)
        fields.name_keywords(state, model, node)
        for value in (
            *(part for argument in positional for part in syntax.contents(state, argument)),
            *keywords.values(),
        ):
            fields.name_expressions(state, model, value)
