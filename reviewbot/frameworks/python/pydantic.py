"""Pydantic, whose models are constructed from their fields. Versions 1 and 2 are read alike."""

import re
from typing import ClassVar

from tree_sitter import Node

from reviewbot.facts import Definition, Flag, Intake, Kind
from reviewbot.frameworks.python import _syntax as syntax
from reviewbot.languages.framework import Framework
from reviewbot.languages.nodes import first_part, parts
from reviewbot.languages.python.state import State, split_arguments

_MAKERS = """model_validate model_validate_json model_validate_strings model_construct construct from_orm parse_obj
    parse_raw parse_file validate""".split()  # noqa: SIM905
_OTHER_MEMBERS = """Config dict json schema schema_json update_forward_refs model_computed_fields model_config
    model_dump model_dump_json model_extra model_fields model_fields_set model_json_schema model_parametrized_name
    model_post_init __pydantic_on_complete__ __pydantic_root_model__ __pydantic_parent_namespace__
    model_rebuild _abc_impl _calculate_keys _copy_and_set_values _decompose_class _enforce_dict_if_root _get_value
    _init_private_attributes _iter _setattr_handler __class_getitem__ __class_vars__ __config__ __copy__ __deepcopy__
    __fields__ __fields_set__ __get_pydantic_core_schema__ __get_pydantic_json_schema__ __get_validators__ __iter__
    __private_attributes__ __pydantic_complete__ __pydantic_computed_fields__ __pydantic_core_schema__
    __pydantic_decorators__ __pydantic_extra__ __pydantic_fields__ __pydantic_fields_set__ __pydantic_generic_metadata__
    __pydantic_init_subclass__ __pydantic_private__ __pydantic_serializer__ __pydantic_validator__ __replace__
    __repr_args__ __repr_name__ __repr_str__ __rich_repr__ __setstate__ __signature__ __validators__""".split()  # noqa: SIM905
_MODEL_STUB = f"""
from typing import Self

@__closed
class BaseModel:
    __intake = {Intake.BASE}
    {" = ".join(_OTHER_MEMBERS)} = ...
    def __init__(self, /, **fields) -> None: ...
    def copy(self, **options) -> Self: ...
    def model_copy(self, **options) -> Self: ...
""" + "".join(f"    @classmethod\n    def {name}(cls, *data, **options) -> Self: ...\n" for name in _MAKERS)
_SETTINGS_STUB = f"""
@__closed
class BaseSettings(BaseModel):
    settings_customise_sources = _settings_build_values = _build_values = ...
    __intake = {Intake.BASE | Intake.ALL_OPTIONAL | Intake.REFUSES_OTHERS | Intake.RENAMES}
"""
_EXTRA = {"allow": Intake.KEEPS_OTHERS, "ignore": Intake.IGNORES_OTHERS, "forbid": Intake.REFUSES_OTHERS}
_BY_NAME = ("populate_by_name", "validate_by_name", "allow_population_by_field_name")
_UNREAD_CONFIG = Intake.BY_NAME | Intake.RENAMES | Intake.KEEPS_OTHERS
_NULLABLE = re.compile(r"\b(?:Optional|None|Any)\b")
_REWRITER = re.compile(rb"""@[\w.]*(?:model_validator\([^)]*["'](?:before|wrap)|root_validator\([^)]*pre\s*=\s*True)""")


class Pydantic(Framework[State]):
    triggers = (
        b"pydantic",
        b"model_config",
        b"class Config",
        b"_validator(",
        b"alias_generator",
        b"_by_name",
        b"extra=",
    )
    stubs: ClassVar = {
        "pydantic.pyi": _MODEL_STUB + _SETTINGS_STUB,
        "pydantic.v1.pyi": "from pydantic import *\n",
        "pydantic_settings.pyi": "from pydantic import BaseSettings as BaseSettings\n",
    }
    field_makers = frozenset({"pydantic.Field"})
    record_decorators: ClassVar = {"pydantic.dataclasses.dataclass": "dataclass"}

    def class_body(self, index: int, node: Node) -> None:
        state, model = self.builder, self.builder.definitions[index]
        if not model.bases and b"pydantic" not in state.source:
            return
        self._dataclass(model, node)
        node = syntax.definition_node(node)
        fields = {found.start: found for found in state.definitions[index:] if found.parent == index}
        _, options = split_arguments(state, node.child_by_field_name("superclasses"))
        for statement in parts(node.child_by_field_name("body")):
            if statement.type == "class_definition" and _name(state, statement, "name") == "Config":
                options |= dict(_assigned(state, statement))
                model.intake |= _UNREAD_CONFIG if first_part(statement.child_by_field_name("superclasses")) else 0
            elif (assignment := first_part(statement)) and (field := fields.get(assignment.start_byte)):
                if field.name == "model_config":
                    options |= self._config(model, assignment.child_by_field_name("right"))
                elif field.kind is Kind.FIELD and field.intake and not model.flags & Flag.RECORD:
                    self._field(field, assignment)
        self._configure(model, options)
        model.intake |= Intake.REWRITES if _REWRITER.search(state.source, *node.byte_range) else 0
        model.flags |= Flag.OPEN if model.intake & Intake.KEEPS_OTHERS and "extra" in options else 0

    def _dataclass(self, model: Definition, whole: Node) -> None:
        """Read what a dataclass of pydantic's does with other keywords. By default it drops them."""
        state = self.builder
        for decorator in (first_part(part) for part in parts(whole) if part.type == "decorator"):
            is_call = decorator is not None and decorator.type == "call"
            origin = syntax.callee_origin(state, decorator) if decorator and is_call else state.origin(decorator)
            if decorator and origin in self.record_decorators:
                text = state.text(decorator)
                default = Intake.KEEPS_OTHERS if "config" in text else Intake.IGNORES_OTHERS
                model.intake |= next((bit for word, bit in _EXTRA.items() if word in text), default)
                model.flags |= Flag.OPEN if model.intake & Intake.KEEPS_OTHERS else 0

    def _config(self, model: Definition, value: Node | None) -> dict[str, Node]:
        state = self.builder
        listed = value.child_by_field_name("arguments") if value and value.type == "call" else value
        found = split_arguments(state, listed)[1]
        for pair in parts(listed):
            if (key := state.string(pair.child_by_field_name("key"))) and (item := pair.child_by_field_name("value")):
                found[key] = item
        is_literal = value is not None and (
            value.type == "dictionary" or _name(state, value, "function").lower().endswith("dict")
        )
        if not is_literal or len(found) < len(parts(listed)):
            model.intake |= _UNREAD_CONFIG
            model.flags |= Flag.OPEN
        return found

    def _configure(self, model: Definition, options: dict[str, Node]) -> None:
        if extra := options.get("extra"):
            setting = self.builder.text(extra).strip("\"'").rpartition(".")[2]
            model.intake |= _EXTRA.get(setting, Intake.KEEPS_OTHERS)
        if any(name in options and options[name].type != "false" for name in _BY_NAME):
            model.intake |= Intake.BY_NAME
        if "alias_generator" in options or "fields" in options:
            model.intake |= Intake.RENAMES

    def _field(self, field: Definition, assignment: Node) -> None:
        """Read `name: T = Field(...)`, and a `Field` inside `Annotated`."""
        state, right = self.builder, assignment.child_by_field_name("right")
        made = [call for call in _calls(assignment.child_by_field_name("type")) if self._is_field(call)]
        if right is not None and (right.type == "ellipsis" or self._is_field(right)):
            made += [right] if right.type == "call" else []
            field.intake |= Intake.REQUIRED | (Intake.MAY_HAVE_DEFAULT if "..." not in state.text(right) else 0)
        if made and not _NULLABLE.search(_name(state, assignment, "type")):
            field.intake &= ~Intake.MAY_HAVE_DEFAULT
        for call in made:
            defaults, keywords = syntax.arguments(state, call)
            defaults += [keywords[name] for name in ("default", "default_factory") if name in keywords]
            if any(default.type != "ellipsis" for default in defaults):
                field.intake &= ~Intake.REQUIRED
            if (alias := keywords.get("validation_alias") or keywords.get("alias")) is not None:
                choices = parts(alias.child_by_field_name("arguments")) if "Choices" in state.text(alias) else [alias]
                field.keywords = list(filter(None, map(state.string, choices)))
                if len(field.keywords) < len(choices):
                    field.intake &= ~Intake.REQUIRED
                    state.definitions[field.parent].intake |= Intake.KEEPS_OTHERS

    def _is_field(self, node: Node) -> bool:
        origin = syntax.callee_origin(self.builder, node)
        return origin.startswith("pydantic.") and origin.endswith(".Field")


def _name(state: State, node: Node, field: str) -> str:
    return state.text(named) if (named := node.child_by_field_name(field)) else ""


def _assigned(state: State, holder: Node) -> list[tuple[str, Node]]:
    assignments = filter(None, map(first_part, parts(holder.child_by_field_name("body"))))
    return [
        (_name(state, found, "left"), right) for found in assignments if (right := found.child_by_field_name("right"))
    ]


def _calls(node: Node | None) -> list[Node]:
    if node is not None and node.type == "call":
        return [node]
    return [call for part in parts(node) for call in _calls(part)]
