"""Django's models: which members are fields, what their relations lead to, and which model a manager serves."""

from typing import ClassVar

from tree_sitter import Node

from reviewbot.facts import (
    NONE,
    Apply,
    Base,
    Binder,
    Defined,
    Definition,
    Flag,
    Key,
    KeySpace,
    Kind,
    Member,
    ScopeKind,
    Space,
    This,
    TypeOf,
)
from reviewbot.frameworks.python import _fields as fields
from reviewbot.frameworks.python import _syntax as syntax
from reviewbot.frameworks.python._django_stubs import STUBS
from reviewbot.languages.framework import Framework
from reviewbot.languages.language import Files
from reviewbot.languages.python.state import State, is_constant

MODELS = KeySpace("model", doubt="a model that cannot be read may have that name")
_PACKAGE = "django.db.models"
_TO_ONE, _TO_MANY = ("ForeignKey", "OneToOneField"), ("ManyToManyField", "GenericRelation")
_META_LISTS = ("ordering", "unique_together", "index_together", "get_latest_by", "order_with_respect_to")


class DjangoModels(Framework[State]):
    triggers = (b"django.db", b"django.contrib.gis.db")
    stubs: ClassVar = STUBS

    def __init__(self, builder: State) -> None:
        super().__init__(builder)
        self._tableless: set[int] = set()
        self._served: dict[str, set[int]] = {}
        """The models that each manager's or queryset's class serves."""

    @staticmethod
    def extenders(files: Files) -> list[str]:
        paths = {path for word in (*_TO_ONE, *_TO_MANY, "on_delete") for path in files.containing(word)}
        return [path for path in paths if "/migrations/" not in f"/{path}"]

    def class_body(self, index: int, node: Node) -> None:
        state, own = self.builder, self.builder.definitions[index]
        values = dict(syntax.assignments(state, syntax.body(node)))
        if own.name == "Meta" and "model" not in values:
            self._meta(own.parent, values)
            return
        declared = {
            name: value for name, value in values.items() if self._is_field(value) and "output_field" not in name
        }
        if not own.bases or not (declared or "Model" in syntax.bases(state, node)):
            return
        if own.parent == 0:
            state.provides(Key(MODELS, own.name), index)
        if declared and "models.Model" not in syntax.bases(state, node):
            # Its fields show it to be a model, also where its bases cannot be read.
            own.bases.append(Base(syntax.imported(state, _PACKAGE, "Model")))
        if declared and own.parent == 0 and index not in self._tableless:
            own.flags |= Flag.STORED
        for name, value in values.items():
            if (binding := state.frame.bindings.get(name)) is None or binding.definition == NONE:
                continue
            field = state.definitions[binding.definition]
            if name in declared:
                field.flags |= Flag.STORED
                with state.inside(binding.definition):
                    self._relation(index, binding.definition, value)
            elif field.kind is Kind.FIELD:
                self._manager(index, field, value)
            binding.value = field.value

    def finish(self) -> None:
        """Give a manager's own methods their model, where this file uses the manager for only one."""
        state = self.builder
        for name, models in self._served.items():
            binding = state.module.bindings.get(name)
            if len(models) == 1 and binding and binding.binder is Binder.DEFINITION:
                for base in state.definitions[binding.definition].bases:
                    written = state.expressions[base.type] if base.type != NONE else None
                    if getattr(written, "name", "") in ("Manager", "QuerySet"):
                        base.type = state.add(Apply(base.type, [state.add(Defined(*models))]))

    def _is_field(self, value: Node) -> bool:
        name, origin = syntax.callee_name(self.builder, value), syntax.callee_origin(self.builder, value)
        if not name.endswith(("Field", *_TO_ONE, *_TO_MANY)) or name.endswith("GenericForeignKey"):
            return False
        return ("models." in origin and "forms." not in origin) or name.endswith(_TO_ONE + _TO_MANY)

    def _meta(self, model: int, values: dict[str, Node]) -> None:
        state = self.builder
        if any(is_constant(values.get(name), "true") for name in ("abstract", "proxy")) or "managed" in values:
            self._tableless.add(model)
        own = fields.model_of(state, state.add(This(model))) if state.definitions[model].bases else NONE
        for name, value in values.items():
            if name in _META_LISTS:
                fields.name_paths(state, own, value)
            fields.name_expressions(state, own, value)

    # ---- Managers

    def _manager(self, model: int, field: Definition, value: Node) -> None:
        """Make a manager an instance of its own classes, for the model through which it is reached."""
        state = self.builder
        function = value.child_by_field_name("function") if value.type == "call" else None
        name = syntax.callee_name(state, value)
        if name == "as_manager":
            classes, generic = [syntax.receiver_node(value)], "QuerySet"
        elif function and syntax.callee_name(state, function) == "from_queryset":
            classes, generic = [syntax.receiver_node(function), *syntax.arguments(state, function)[0][:1]], "QuerySet"
        elif (name and field.name.endswith("objects")) or (name.endswith("Manager") and "Taggable" not in name):
            classes, generic = [function], "Manager"
        else:
            return
        own = [node for node in classes if node and state.origin(node) != f"{_PACKAGE}.Manager"]
        for node in own:
            self._served.setdefault(state.text(node), set()).add(model)
        index = state.define(Kind.CLASS, None, value)
        manager = state.definitions[index]
        manager.scope = state.new_scope(ScopeKind.TYPE, index)
        rows = self._of(generic, state.add(TypeOf(state.add(This(model)))))
        manager.bases = [Base(base) for base in (*(syntax.expression(state, node) for node in own), rows)]
        field.value = state.instance(state.add(Defined(index)))

    def _of(self, generic: str, model: int) -> int:
        return self.builder.add(Apply(syntax.imported(self.builder, _PACKAGE, generic), [model]))

    # ---- Relations

    def _relation(self, model: int, index: int, call: Node) -> None:
        state, field = self.builder, self.builder.definitions[index]
        kind, (positional, keywords) = syntax.callee_name(state, call), syntax.arguments(state, call)
        named = keywords.get("to") or next(iter(positional), None)
        if not kind.endswith(_TO_ONE + _TO_MANY) or named is None:
            return
        target = self._target(model, named)
        field.value = state.instance(target if kind.endswith(_TO_ONE) else self._of("Manager", target))
        if kind.endswith(_TO_ONE):
            self._alias(f"{field.name}_id", model, index, state.builtin("object"), Space.VALUE)
        if kind != "GenericRelation" and target != NONE:
            self._reverse(model, index, call, target)

    def _target(self, model: int, named: Node) -> int:
        """Return the class that a relation names: itself, or as "self", "Pen" or "zoo.Pen"."""
        state = self.builder
        if not (text := state.string(named)):
            return syntax.expression(state, named)
        if text == "self":
            return state.add(Defined(model))
        app, _, name = text.rpartition(".")
        if not app and f"\nclass {name}(".encode() in state.source:
            return state.reference(syntax.module_variable(state, name), named)
        return state.uses(Key(MODELS, name, folder=app), named).expression

    def _reverse(self, model: int, index: int, call: Node, target: int) -> None:
        """Give the related model the members that lead back."""
        state, keywords = self.builder, syntax.arguments(self.builder, call)[1]
        written = keywords.get("related_name")
        if written is not None and not (state.string(written) or "").isidentifier():
            return
        is_single, own = syntax.callee_name(state, call).endswith("OneToOneField"), state.add(Defined(model))
        rows, default = own if is_single else self._of("Manager", own), state.definitions[model].name.lower()
        extension = state.define(Kind.EXTENSION, None, call)
        state.definitions[extension].type = target
        with state.inside(extension):
            outer, state.scope = state.scope, state.new_scope(ScopeKind.TYPE, extension)
            state.definitions[extension].scope = state.scope
            if written is not None:
                member = state.define(Kind.FIELD, written.children[1], written, written)
                state.definitions[member].type, state.definitions[member].flags = rows, Flag.STORED
                state.bind_definition(member)
            else:
                self._alias(default if is_single else f"{default}_set", model, index, rows, Space.VALUE)
            if name := state.string(keywords.get("related_query_name")) or (not written and not is_single and default):
                self._alias(name, model, index, rows, Space.QUERY)
            state.scope = outer

    def _alias(self, name: str, model: int, index: int, declared: int, space: int) -> None:
        """Bind a name that Django derives from a field. Its uses are the field's."""
        state = self.builder
        spelled = state.add(Member(state.add(Defined(model)), state.definitions[index].name))
        binding = state.bind(name, Binder.VARIABLE, space, value=spelled)
        binding.definition, binding.type = index, declared
        binding.start = binding.until = state.definitions[model].end
