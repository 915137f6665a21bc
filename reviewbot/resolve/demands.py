"""Decides whether a value meets what its place demands. An answer counts as proof, so doubtful cases are accepted."""

from collections.abc import Iterator
from typing import NamedTuple

from reviewbot import facts
from reviewbot.facts import NONE, Call, Demand, Flag, Kind, Literal, Member, Name, Need, Space
from reviewbot.resolve.arguments import Problem
from reviewbot.resolve.compatibility import describe
from reviewbot.resolve.exact import types
from reviewbot.resolve.exact.fit import is_built_in, is_concrete, is_scalar
from reviewbot.resolve.exact.interfaces import is_named_in_macro
from reviewbot.resolve.exact.types import Exact, Form
from reviewbot.resolve.match import REFUSED
from reviewbot.resolve.resolver import Resolver
from reviewbot.resolve.source import Def, Source
from reviewbot.resolve.values import NULL, UNKNOWN, Function, Instance, Value

_MOST_ORIGINS = 200


class Clash(NamedTuple):
    """Two types that do not go together, as people write them."""

    given: str
    wanted: str
    problem: Problem = Problem.WRONG_TYPE
    names: tuple[str, ...] = ()
    """The fields or methods at fault."""
    within: str = ""
    """The property whose own value has the fault."""


def clash(resolver: Resolver, source: Source, demand: Demand) -> Clash | None:
    """Return why a demand about two types is not met."""
    match demand.need:
        case Need.FIT if source.traits.types.structural_types:
            return _stored_structure(resolver, source, demand.value, demand.other)
        case Need.OPERAND | Need.PATTERN if source.traits.types.structural_types:
            listed = resolver.unions.other_constants(source, demand.value, demand.other)
            compared = describe(resolver.evaluator.value(source, demand.other))
            return Clash(listed, compared) if listed else None
        case Need.FIT:
            return _stored(resolver, source, demand.value, demand.other)
        case Need.OPERAND:
            return _operands(resolver, source, demand)
        case Need.PATTERN:
            return _pattern(resolver, source, demand)
        case Need.CONVERT:
            return _cast(resolver, source, demand.value, demand.other)
        case Need.UNWRAP:
            return _unwrapped(resolver, source, demand)
        case Need.LOOK_UP:
            return _looked_up(resolver, source, demand.value)
    return None


def _stored(resolver: Resolver, source: Source, value: int, declared: int) -> Clash | None:
    """Return why a value cannot be stored in a place of a declared type."""
    evaluator, traits = resolver.evaluator, source.traits.types
    if traits.marks_pointers:
        wanted, given = resolver.exact_types.of(source, declared), resolver.exact_values.of(source, value)
        if resolver.exact_fit.refuses(wanted, given, source):
            return _clash(source, given, wanted)
        if lacking := resolver.exact_fit.pointer_methods(wanted, given):
            return _clash(source, given, wanted)._replace(problem=Problem.MISSING_METHOD, names=lacking)
        if not traits.implicit_interfaces or is_concrete(wanted):
            return None
    expected, actual = evaluator.instance(source, declared), evaluator.value(source, value)
    if source.expressions[value] == Literal() and resolver.compatibility.is_primitive(expected, source):
        return Clash(source.traits.names.null_name, describe(expected))
    if {describe(expected), describe(actual)} <= traits.narrowed_constants and _may_be_constant(
        resolver, source, value
    ):
        return None
    match = resolver.compatibility.match(expected, actual, source)
    if match.cost != REFUSED or (traits.marks_pointers and match.problem is not Problem.MISSING_METHOD):
        return None
    return Clash(describe(actual), describe(expected), match.problem, match.names, match.within)


def _stored_structure(resolver: Resolver, source: Source, value: int, declared: int) -> Clash | None:
    """Return the same where types are structural. Of members only fields count, since a setter's type may differ."""
    evaluator, unions = resolver.evaluator, resolver.unions
    place, written = unions.of_type(source, declared), source.expressions[declared]
    field = source.expressions[written.value] if type(written) is facts.TypeOf and written.value != NONE else None
    if type(field) is Member:
        place = unions.of_field(evaluator.value(source, field.owner), field.name)
        if not place.is_read:
            return None
    expected, actual = evaluator.instance(source, declared), evaluator.value(source, value)
    match = resolver.compatibility.match(expected, actual, source)
    if match.cost == REFUSED and not resolver.structures.is_misread(source, value):
        return Clash(describe(actual), describe(expected), match.problem, match.names, match.within)
    option = unions.refused(source, value, place, expected)
    return Clash(option, describe(expected)) if option else None


def _may_be_constant(resolver: Resolver, source: Source, value: int) -> bool:
    call = source.expressions[value]
    called = resolver.evaluator.value(source, call.callee) if type(call) is Call else None
    return type(called) is not Function or called.definitions[0].source.in_prelude


def _operands(resolver: Resolver, source: Source, demand: Demand) -> Clash | None:
    """Return why two values cannot be the operands of one operator."""
    if not source.traits.types.marks_pointers:
        return _unrelated(resolver, source, *(resolver.evaluator.value(source, at) for at in _both(demand)))
    left, right = (resolver.exact_values.of(source, at) for at in _both(demand))
    if not source.traits.types.operator_interfaces:
        return _clash(source, left, right) if _refuse_each_other(resolver, source, left, right) else None
    if not (_has_standard_operators(resolver, left) and _has_standard_operators(resolver, right)):
        return None
    bare = (Exact(side.head) for side in (left, right))
    is_text = is_scalar(left) and is_scalar(right) and any(map(resolver.exact_fit.may_delegate, (left, right)))
    return _clash(source, left, right) if not is_text and _refuse_each_other(resolver, source, *bare) else None


def _has_standard_operators(resolver: Resolver, operand: Exact) -> bool:
    """Return whether a type's operators take only that type."""
    own = operand.definition
    if not own or is_scalar(operand) or is_built_in(operand):
        return own is not None
    if own.source.in_prelude or own.kind is Kind.INTERFACE or resolver.exact_fit.may_delegate(operand):
        return False
    interfaces = tuple(own.source.traits.types.operator_interfaces.values())
    # An interface with no type argument is for two operands of one type. A macro may write one with an argument.
    return not any(
        type(applied := source.expressions[base.type]) is facts.Apply
        and source.spelling(applied.generic).startswith(interfaces)
        and (
            extension.name == own.name
            or extension.data.type == NONE
            or own in origins(resolver, source, applied.arguments)
        )
        for source in resolver.sources_containing(own.name, own.source)
        for extension in source.extensions
        for base in extension.data.bases
        if base.type != NONE
    ) and not is_named_in_macro(resolver, own)


def _pattern(resolver: Resolver, source: Source, demand: Demand) -> Clash | None:
    """Return why a value cannot be matched against a pattern or a label."""
    if source.traits.types.marks_pointers:
        matched, example = (Exact(resolver.exact_values.of(source, at).head) for at in _both(demand))
        return _clash(source, matched, example) if _refuse_each_other(resolver, source, matched, example) else None
    selector, label = (resolver.evaluator.value(source, at) for at in _both(demand))
    if type(selector) is not Instance:
        return None
    if not demand.name:
        return _unrelated(resolver, source, selector, label)
    if selector.type.kind is Kind.CLASS and not selector.type.source.in_prelude:
        return Clash(describe(selector), demand.name)
    if describe(selector) not in source.traits.types.scalars:
        return None
    if resolver.evaluator.meaning(source, demand.other).missing:
        return Clash(describe(selector), demand.name)
    return _unrelated(resolver, source, selector, label)


def _cast(resolver: Resolver, source: Source, value: int, target: int) -> Clash | None:
    """Return why a value cannot be converted to a type."""
    if not source.traits.types.marks_pointers:
        evaluator = resolver.evaluator
        return _unrelated(resolver, source, evaluator.value(source, value), evaluator.instance(source, target))
    given, wanted = resolver.exact_values.of(source, value), resolver.exact_types.of(source, target)
    have, need = (resolver.exact_types.underlying(side) for side in (given, wanted))
    if not have.definition or not need.definition or not (is_concrete(have) and is_concrete(need)):
        return None
    if source.traits.types.pointers_coerce:
        is_plain_enum = have.definition.kind is Kind.ENUM
        refused = is_scalar(need) and not need.pointers and not is_scalar(have) and not is_plain_enum
    elif not (have.pointers == need.pointers == ""):
        refused = (is_scalar(need) and not need.pointers) or (is_scalar(have) and not have.pointers)
    elif is_built_in(have) or is_built_in(need):
        other = need if is_built_in(have) else have
        refused = not is_built_in(other) and not is_scalar(other)
    elif is_scalar(have) or is_scalar(need):
        refused = is_scalar(have) != is_scalar(need)
    else:
        refused = _fields_differ(resolver, source, have.definition, need.definition)
    return _clash(source, given, wanted) if refused else None


def _fields_differ(resolver: Resolver, asker: Source, first: Def, other: Def) -> bool:
    if any(own.source.in_prelude or own.has(Flag.DAMAGED) for own in (first, other)):
        return False
    declared = resolver.exact_types.of
    mine, theirs = (
        [field for field in own.source.definitions if field.parent is own and field.kind is Kind.FIELD]
        for own in (first, other)
    )
    return [field.name for field in mine] != [field.name for field in theirs] or any(
        resolver.exact_fit.differ(declared(one.source, one.data.type), declared(two.source, two.data.type), asker)
        for one, two in zip(mine, theirs, strict=True)
    )


def _unwrapped(resolver: Resolver, source: Source, demand: Demand) -> Clash | None:
    """Return why a value cannot be unwrapped. `wanted` is the function's result, if that cannot take its failure."""
    given = resolver.exact_values.of(source, demand.value)
    if not is_concrete(given) or given.head is Form.FUNCTION:
        return None
    own, text = given.definition, types.describe(given, source)
    if not demand.name:
        result = resolver.exact_types.of(source, demand.other)
        if is_built_in(given) and is_concrete(result) and result.head is not given.head:
            return _clash(source, given, result)
        return None if is_built_in(given) else Clash(text, "")
    if own and (not own.source.in_prelude or resolver.members.find(Instance(own), demand.name, Space.METHOD).hits):
        return None
    lineage = resolver.hierarchy.lineage(Instance(own)) if own else ()
    return None if any(ancestor.delegation and not ancestor.definition for ancestor in lineage) else Clash(text, "")


def _looked_up(resolver: Resolver, source: Source, container: int) -> Clash | None:
    """Return the type of a container that has positions in place of keys."""
    given = resolver.exact_values.of(source, container)
    made_of = resolver.exact_types.underlying(given)
    has_keys = not (is_built_in(made_of) or is_scalar(made_of)) or len(made_of.arguments) > 1
    return None if has_keys else Clash(types.describe(given, source), "")


def _unrelated(resolver: Resolver, source: Source, first: Value, other: Value) -> Clash | None:
    """Return two types if no value can have both, even after boxing or widening."""
    compatibility, scalars = resolver.compatibility, source.traits.types.scalars
    if NULL in (first, other):
        named = [describe(side) or source.traits.names.null_name for side in (first, other)]
        return (
            Clash(named[0], named[1])
            if any(compatibility.is_primitive(side, source) for side in (first, other))
            else None
        )
    if (
        type(first) is not Instance
        or type(other) is not Instance
        or Kind.INTERFACE in (first.type.kind, other.type.kind)
    ):
        return None
    one, two = Instance(first.type), Instance(other.type)
    if {one.type.name, *scalars.get(one.type.name, ())} & {two.type.name, *scalars.get(two.type.name, ())}:
        return None
    is_refused = compatibility.match(one, two, source).cost == compatibility.match(two, one, source).cost == REFUSED
    return Clash(describe(first), describe(other)) if is_refused else None


def _refuse_each_other(resolver: Resolver, source: Source, first: Exact, other: Exact) -> bool:
    refuses, untyped = resolver.exact_fit.refuses, source.traits.types.untyped
    for constant, rest in ((first, other), (other, first)):
        if constant.head is Form.NULL or (constant.definition and constant.definition.name in untyped):
            return rest.head is not Form.NULL and refuses(rest, constant, source)
    return refuses(first, other, source) and refuses(other, first, source)


def _both(demand: Demand) -> tuple[int, int]:
    return demand.value, demand.other


def _clash(source: Source, given: Exact, wanted: Exact) -> Clash:
    return Clash(types.describe(given, source), types.describe(wanted, source))


def origins(resolver: Resolver, source: Source, expressions: list[int]) -> Iterator[Def]:
    """Yield the definitions from which expressions take their types, nearest first."""
    pending = [(source, index) for index in expressions]
    for source, index in pending:
        if index == NONE or source.in_prelude or len(pending) > _MOST_ORIGINS:
            continue
        expression = source.expressions[index]
        if isinstance(expression, (Name, Member)):
            for hit in resolver.evaluator.meaning(source, index).hits:
                yield from hit.definitions
                pending += [(hit.source, each.value if each.type == NONE else each.type) for each in hit.bindings]
                pending += [(hit.source, definition.data.type) for definition in hit.definitions]
        pending += [(source, part) for part in parts_of(expression)]


def comes_from_missing(resolver: Resolver, source: Source, index: int) -> bool:
    for _ in range(_MOST_ORIGINS):
        if index == NONE or resolver.evaluator.value(source, index) is not UNKNOWN:
            return False
        expression = source.expressions[index]
        meaning = resolver.evaluator.meaning(source, index)
        if meaning.missing:
            return True
        held = [
            each.value for hit in meaning.hits if hit.source is source for each in hit.bindings if each.type == NONE
        ]
        index = [*(held if type(expression) is Name else parts_of(expression)), NONE][0]
    return False


def parts_of(expression: facts.Expression) -> list[int]:
    match expression:
        case Member(owner=part) | facts.InstanceOf(type=part) | facts.TypeOf(value=part) | facts.Otherwise(first=part):
            return [part]
        case Call(callee=callee, arguments=arguments):
            return [callee, *[argument.value for argument in arguments]]
        case facts.Apply(generic=generic, arguments=parts):
            return [generic, *parts]
        case facts.Union(options=parts) | facts.Operation(operands=parts) | facts.Tuple(items=parts):
            return parts
        case facts.Computed(operands=parts):
            return parts
        case Demand(value=value, other=other):
            return [value, other]
    return []
