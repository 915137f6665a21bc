"""Reads a written type into an `Exact`."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum, auto
from typing import TYPE_CHECKING, Final, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from reviewbot.facts import NONE, Apply, Defined, Kind, Mark, Member, Name, Otherwise, Passing, Tuple, TypeOf, Union
from reviewbot.resolve.source import CALLABLES, TYPES, Def, Source
from reviewbot.resolve.values import ModuleValue

if TYPE_CHECKING:
    from reviewbot.resolve.resolver import Resolver


class Form(Enum):
    """A type that has no name."""

    TUPLE = auto()
    FUNCTION = auto()
    """Its arguments are its parameters and, last, its result."""
    NULL = auto()


class Foreign(NamedTuple):
    """A type from outside the repository. It may be an interface, or another name for any other such type."""

    module: str
    name: str


class Exact(Struct, frozen=True):
    head: Def | Foreign | Form | None
    """None where it is not known."""
    arguments: tuple[Exact, ...] = ()
    pointers: str = ""
    """The `Mark`s of the pointers to it, outermost first. `LOOSE` may end them."""

    @property
    def definition(self) -> Def | None:
        return self.head if type(self.head) is Def else None

    @property
    def is_loose(self) -> bool:
        return self.pointers.endswith(Mark.LOOSE)


ANY: Final = Exact(None, (), Mark.LOOSE)


class ExactTypes:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def of(self, source: Source, index: int, given: Mapping[Def, Exact] | None = None) -> Exact:
        """Return the type that an expression names. A type parameter that is not `given` is `ANY`."""
        return substitute(self.pattern(source, index), given or {})

    def pattern(self, source: Source, index: int) -> Exact:
        """Return the type that an expression names, with its type parameters still in place."""
        if index == NONE:
            return ANY
        return self._resolver.memo.answer(("exact type", source, index), ANY, ANY, self._pattern, source, index)

    def _pattern(self, source: Source, index: int) -> Exact:
        return self.with_marks(self._unmarked(source, index), source, index)

    def _unmarked(self, source: Source, index: int) -> Exact:
        match source.expressions[index]:
            case Name() | Member() | Defined():
                return self._named(source, index, [])
            case Apply(generic=generic, arguments=arguments) if generic != NONE:
                return self._named(source, generic, [self.pattern(source, argument) for argument in arguments])
            case Tuple(items=items):
                return Exact(Form.TUPLE, tuple(self.pattern(source, item) for item in items))
            case Union(options=[only]):
                return self.pattern(source, only)
            case TypeOf(value=value):
                return self._resolver.exact_values.of(source, value)
            case Otherwise(first=first, second=second):
                return self._familiar(self.pattern(source, first), self.pattern(source, second), source)
        return ANY

    def _familiar(self, written: Exact, standard: Exact, source: Source) -> Exact:
        """Return the prelude's type for a library's alias of the same name, such as its own `Result`."""
        name = standard.definition.name if standard.definition else ""
        is_alias = type(written.head) is Foreign and written.head.name == name in source.traits.types.unconverted
        return standard if is_alias else written

    def _named(self, source: Source, index: int, arguments: list[Exact]) -> Exact:
        expression = source.expressions[index]
        if type(expression) is Defined:
            definition = source.definitions[expression.definition]
        elif isinstance(expression, (Name, Member)):
            meaning = self._resolver.evaluator.meaning(source, index)
            found = set(meaning.definitions)
            if meaning.external and not found:
                return Exact(Foreign(self._module_of(source, expression), expression.name), tuple(arguments))
            if len(found) != 1 or meaning.values or meaning.doubt:
                return ANY
            (definition,) = found
            if definition.kind is Kind.ALIAS and definition.holder:
                return ANY  # Each implementation chooses an associated type.
        else:
            return ANY
        if definition.kind is Kind.ALIAS:
            return self.of(definition.source, definition.data.type, self.given(definition, arguments))
        is_named_type = definition.kind in TYPES and definition.name
        if is_named_type or definition.kind is Kind.TYPE_PARAMETER:
            return Exact(definition, tuple(arguments))
        return ANY

    def _module_of(self, source: Source, name: Name | Member) -> str:
        owner = self._resolver.evaluator.value(source, name.owner) if type(name) is Member else None
        return owner.module.key if type(owner) is ModuleValue else ""

    def given(self, generic: Def, arguments: list[Exact] | tuple[Exact, ...]) -> dict[Def, Exact]:
        return dict(zip(self._resolver.generics.parameters(generic), arguments, strict=False))

    def function(self, function: Def, given: Mapping[Def, Exact], *, with_receiver: bool = False) -> Exact:
        """Return a function's own type."""
        source, data = function.source, function.data
        if function.kind not in CALLABLES or data.decorators or any(p.default is not None for p in data.parameters):
            return ANY
        taken = [self.of(source, p.type, given) for p in data.parameters if p.passing is not Passing.RECEIVER]
        result = ANY if function.is_async else self.of(source, data.type, given)
        return Exact(Form.FUNCTION, (*[ANY] * with_receiver, *taken, result))

    def underlying(self, named: Exact) -> Exact:
        """Return the type that a named one is defined as, or else that type itself."""
        seen: set[Def] = set()
        while (own := named.definition) and not named.pointers and own.source.traits.types.named_types_differ:
            called = own.members.get(own.source.traits.members.call_member)
            is_defined_as = own.kind is Kind.CLASS and own.data.bases and not own.members.keys() - _parameter_names(own)
            if not called and not is_defined_as:
                break
            if own in seen:
                return ANY
            seen.add(own)
            written = called[0].type if called else own.data.bases[0].type
            named = self.of(own.source, written, self.given(own, named.arguments))
        return named

    def with_marks(self, exact: Exact, source: Source, index: int) -> Exact:
        for mark in source.facts.marks.get(index, ""):
            if mark == Mark.OPAQUE:
                exact = ANY
            elif mark == Mark.LOOSE:
                exact = replace(exact, pointers=Mark.LOOSE)
            elif mark != Mark.DEREFERENCE:
                exact = replace(exact, pointers=mark + exact.pointers)
            elif exact.pointers.rstrip(Mark.LOOSE):
                exact = replace(exact, pointers=exact.pointers[1:])
            elif not exact.is_loose or self._resolver.exact_fit.may_delegate(exact):
                exact = ANY
        return exact


def _parameter_names(generic: Def) -> set[str]:
    source = generic.source
    declared = (source.expressions[index] for index in generic.data.type_parameters)
    return {source.definitions[named.definition].name for named in declared if type(named) is Defined}


def substitute(exact: Exact, given: Mapping[Def, Exact]) -> Exact:
    if (head := exact.definition) and head.kind is Kind.TYPE_PARAMETER:
        found = given.get(head, ANY)
        return replace(found, pointers=exact.pointers + ("" if exact.is_loose else found.pointers))
    if not exact.arguments:
        return exact
    return replace(exact, arguments=tuple(substitute(argument, given) for argument in exact.arguments))


def unify(pattern: Exact, actual: Exact, given: dict[Def, Exact]) -> None:
    """Add to `given` what a pattern's type parameters are in an actual type."""
    head = pattern.definition
    if head and head.kind is Kind.TYPE_PARAMETER:
        if not pattern.pointers and actual.head not in (None, Form.NULL):
            given.setdefault(head, actual)
    elif pattern.head == actual.head:
        for wanted, held in zip(pattern.arguments, actual.arguments, strict=False):
            unify(wanted, held, given)


def describe(exact: Exact, like: Source) -> str:
    """Return a type as its language writes it, with `_` for what is not known."""
    formats, head = like.traits.types.formats, exact.head
    parts = [describe(argument, like) for argument in exact.arguments]
    if head is Form.FUNCTION:
        text = f"({', '.join(parts[:-1])}) -> {parts[-1]}"
    elif head is Form.TUPLE:
        text = f"({', '.join(parts)})"
    elif isinstance(head, Form):
        text = like.traits.names.null_name
    elif head is None:
        text = "_"
    elif type(head) is Def and head.source.in_prelude and head.name in formats:
        text = formats[head.name].format(*parts, "_", "_")
    else:
        text = formats[""].format(head.name, ", ".join(parts)) if set(parts) - {"_"} else head.name
    for mark in reversed(exact.pointers.rstrip(Mark.LOOSE)):
        text = formats[mark].format(text)
    return text
