"""Functions, methods and lambdas."""

import re

from tree_sitter import Node

from reviewbot.facts import (
    END,
    NONE,
    Apply,
    Argument,
    Binder,
    Call,
    Defined,
    Definition,
    Flag,
    Kind,
    Name,
    Parameter,
    Passed,
    Passing,
    ScopeKind,
    This,
    TypeOf,
    Use,
)
from reviewbot.languages.nodes import first_part, parts
from reviewbot.languages.python import type_comments
from reviewbot.languages.python.annotations import declare_type_parameters, lower_annotation
from reviewbot.languages.python.decorators import Decorators
from reviewbot.languages.python.narrowing import exits, last_statement
from reviewbot.languages.python.state import Frame, State, WrittenParameter

_RECEIVER_NAMES = frozenset({"self", "cls", "this", "_", "_self", "__self"})
_CONSTRUCTORS = ("__init__", "__new__")
_IMPLICIT_CLASS_METHODS = ("__init_subclass__", "__class_getitem__")
_ASYNC_ITERATOR = re.compile(r"->\W*(?:\w+\.)*Async(?:Iter|Generator)")
_ITERATOR = re.compile(r"->.*(?:Iter|Generator)")
_REST = {"list_splat_pattern": Passing.REST, "dictionary_splat_pattern": Passing.KEYWORD_REST}


def define_function(state: State, whole: Node, node: Node, decorators: Decorators) -> None:
    body = node.child_by_field_name("body")
    index = state.define(Kind.FUNCTION, node.child_by_field_name("name"), whole, body)
    definition = state.definitions[index]
    definition.signature = state.header(node, body)
    _classify(state, definition, node, decorators)
    outer = state.owner, state.catches, state.tolerated, state.type_parameters
    state.owner = index
    definition.decorators = decorators.lower(state)
    definition.value = _decorated(state, index)
    written = _signature(state, index, node)
    injected: dict[str, int] = {}
    for framework in state.frameworks:
        injected |= framework.arguments(index, whole, [parameter.name for parameter in written])

    state.catches, state.tolerated = (), frozenset()
    frame = state.enter(ScopeKind.FUNCTION, index)
    _bind_parameters(state, index, injected)
    state.run(body)
    _infer_result(state, definition, frame, body, decorators)
    state.leave(frame)
    state.owner, state.catches, state.tolerated, state.type_parameters = outer

    state.bind_name(definition.name, Binder.DEFINITION, definition.end).definition = index
    state.show_function(index)


def lower_lambda(state: State, node: Node, use: Use) -> int:
    body = node.child_by_field_name("body")
    index = state.define(Kind.FUNCTION, None, node, body)
    definition = state.definitions[index]
    definition.scope = state.new_scope(ScopeKind.FUNCTION, index)
    definition.parameters = [entry.parameter for entry in _parameters(state, node.child_by_field_name("parameters"))]
    outer = state.owner, state.catches
    state.owner, state.catches = index, ()
    frame = state.enter(ScopeKind.FUNCTION, index)
    _bind_parameters(state, index, {})
    definition.returns = [state.value(body, Use.RETURNED)]
    state.leave(frame)
    state.owner, state.catches = outer
    return state.add(Defined(index))


def _decorated(state: State, index: int) -> int:
    """Return what the decorators put in a function's place, such as a task with members of its own."""
    decorators = state.definitions[index].decorators
    value = state.add(Defined(index)) if decorators else NONE
    for decorator in reversed(decorators):
        value = state.add(Call(decorator, [Argument(value)]))
    return value


def _classify(state: State, definition: Definition, node: Node, decorators: Decorators) -> None:
    definition.flags |= decorators.flags
    if state.source.startswith(b"async", node.start_byte):
        definition.flags |= Flag.ASYNC
    if state.frame.until != END:
        definition.flags |= Flag.CONDITIONAL
    if (body := state.frame.body) is None:
        return
    if decorators.is_property:
        definition.kind = Kind.PROPERTY
    else:
        definition.kind = Kind.CONSTRUCTOR if definition.name in _CONSTRUCTORS else Kind.METHOD
    if definition.name in _IMPLICIT_CLASS_METHODS:
        definition.flags |= Flag.CLASS_BOUND
    elif definition.name == "__new__":
        definition.flags &= ~Flag.STATIC
    if not body.enforces_abstract:
        definition.flags &= ~Flag.ABSTRACT


def _only_describes_a_call(state: State, method: Definition, node: Node) -> bool:
    """Return whether a subclass's method has no code and no `self`, as those of a `zope.interface` have."""
    body, first = node.child_by_field_name("body"), next((found.name for found in method.parameters), "")
    if first in _RECEIVER_NAMES or not body or not state.definitions[method.parent].bases or method.flags:
        return False
    texts = map(state.text, parts(body))
    return all(text in ("pass", "...") or text.startswith(('"', "'", "raise NotImplementedError")) for text in texts)


def _signature(state: State, index: int, node: Node) -> list[WrittenParameter]:
    definition = state.definitions[index]
    definition.scope = state.new_scope(ScopeKind.FUNCTION, index)
    declare_type_parameters(state, index, node.child_by_field_name("type_parameters"))
    state.used_type_variables = {}
    written = _parameters(state, node.child_by_field_name("parameters"))
    definition.parameters = [entry.parameter for entry in written]
    definition.type = lower_annotation(state, node.child_by_field_name("return_type"))
    if definition.kind is Kind.METHOD and _only_describes_a_call(state, definition, node):
        definition.flags |= Flag.STATIC
    has_receiver = definition.kind is not Kind.FUNCTION and not definition.flags & Flag.STATIC
    if has_receiver and written and definition.parameters[0].passing in (Passing.POSITIONAL, Passing.EITHER):
        definition.parameters[0].passing = Passing.RECEIVER
    if state.has_type_comments:
        type_comments.read_signature(state, definition, written, node.child_by_field_name("body"))
    if state.used_type_variables:
        body = state.frame.body
        taken = body.type_variables if body is not None else ()
        definition.type_parameters += [used for name, used in state.used_type_variables.items() if name not in taken]
    return written


def _parameters(state: State, parameters: Node | None) -> list[WrittenParameter]:
    written: list[WrittenParameter] = []
    passing = Passing.EITHER
    for node in parameters.named_children if parameters is not None else ():
        kind = node.type
        if kind == "identifier":
            written.append(WrittenParameter(Parameter(state.text(node), passing, _commented_type(state, node)), node))
        elif kind == "positional_separator":
            for entry in written:
                entry.parameter.passing = Passing.POSITIONAL
        elif kind == "keyword_separator":
            passing = Passing.KEYWORD
        elif not node.is_extra and (parameter := _parameter(state, node, passing)) is not None:
            written.append(parameter)
            if parameter.parameter.passing is Passing.REST:
                passing = Passing.KEYWORD
    return written


def _parameter(state: State, node: Node, passing: Passing) -> WrittenParameter | None:
    name: Node | None = node if node.type in _REST else node.named_child(0)
    if name is not None and name.type in _REST:
        passing, name = _REST[name.type], first_part(name)
    if name is None:
        return None
    annotation = node.child_by_field_name("type")
    declared = _commented_type(state, node) if annotation is None else lower_annotation(state, annotation)
    parameter = Parameter(state.text(name), passing, declared)
    if (default := node.child_by_field_name("value")) is not None:
        state.value(default)
        parameter.default = state.one_line(default.start_byte, default.end_byte) or state.text(default)
    return WrittenParameter(parameter, name)


def _commented_type(state: State, parameter: Node) -> int:
    if not state.has_type_comments:
        return NONE
    return type_comments.lower_comment(state, type_comments.type_after(state, parameter))


def _bind_parameters(state: State, index: int, injected: dict[str, int]) -> None:
    definition, frame = state.definitions[index], state.frame
    for position, parameter in enumerate(definition.parameters):
        binding = state.bind_name(parameter.name, Binder.VARIABLE, 0)
        if parameter.passing is Passing.RECEIVER:
            frame.receiver = parameter.name
            binding.value = _receiver(state, definition)
            if _names_other_type(state, parameter.type):
                binding.type = parameter.type
            elif parameter.name not in _RECEIVER_NAMES and parameter.type != NONE:
                binding.type, binding.value = parameter.type, NONE  # The class only holds a plain function.
        elif parameter.passing is Passing.REST:
            binding.type = state.add(Apply(state.builtin("tuple"), [parameter.type]))
        elif parameter.passing is Passing.KEYWORD_REST:
            binding.type = state.add(Apply(state.builtin("dict"), [state.builtin("str"), parameter.type]))
        elif parameter.type != NONE:
            binding.type = parameter.type
        else:
            binding.value = injected.get(parameter.name) or state.add(Passed(index, position))


def _receiver(state: State, method: Definition) -> int:
    this = state.add(This(method.parent))
    return state.add(TypeOf(this)) if method.flags & Flag.CLASS_BOUND or method.name == "__new__" else this


def _names_other_type(state: State, annotation: int) -> bool:
    """Return whether a receiver is annotated with another type, as `self: Host` is and `self: T` is not."""
    if annotation == NONE:
        return False
    expression = state.expressions[annotation]
    return type(expression) is Name and expression.name not in state.type_variables and len(expression.name) > 2


def _infer_result(
    state: State, definition: Definition, frame: Frame, body: Node | None, decorators: Decorators
) -> None:
    if decorators.hides_result:
        definition.type, definition.returns = NONE, [NONE]
        return
    if not frame.yields:
        if definition.flags & Flag.ASYNC and not definition.returns and _ASYNC_ITERATOR.search(definition.signature):
            definition.flags |= Flag.GENERATOR  # It declares one for subclasses to write.
        if definition.returns and _may_fall_through(state, body):
            definition.returns.append(state.literal())
        return
    definition.flags |= Flag.GENERATOR
    yielded = state.union(frame.yields)
    is_async = bool(definition.flags & Flag.ASYNC)
    if not decorators.manager and not decorators.gives_yielded:
        if definition.type == NONE or ("->" in definition.signature and not _ITERATOR.search(definition.signature)):
            # Many declare only what they yield.
            generator = state.container("__AsyncGenerator" if is_async else "__Generator", yielded)
            definition.type = state.add(TypeOf(generator))
        return
    declared = None if definition.type == NONE else state.expressions[definition.type]
    item = declared.arguments[0] if type(declared) is Apply else NONE
    if decorators.manager:
        definition.flags &= ~(Flag.ASYNC | Flag.GENERATOR)
        yielded = state.container(decorators.manager, yielded)
        item = NONE if item == NONE else state.add(Apply(state.builtin(decorators.manager), [item]))
    definition.type, definition.returns = item, [yielded]


def _may_fall_through(state: State, body: Node | None) -> bool:
    """Return whether a body plainly can end without a `return`. `while`, `match` and a loop that raises cannot."""
    last = last_statement(body)
    if last is not None and last.type == "with_statement":
        return _may_fall_through(state, last.child_by_field_name("body"))
    unclear = ("while_statement", "match_statement", "assert_statement")
    if last is None or last.type in unclear or (last.type == "for_statement" and "raise" in state.text(last)):
        return False
    return not exits(state, body)
