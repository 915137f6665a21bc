"""Binding patterns: a name, or the names that destructuring takes out of a value."""

from collections.abc import Callable

from tree_sitter import Node

from reviewbot.facts import NONE, Binder, Binding, Member, ModuleRef, Role
from reviewbot.languages.nodes import first_part
from reviewbot.languages.typescript.walker import ELEMENT, Walker

Take = Callable[[Node, int], object]
"""Receives each target of a pattern with its value."""


def destructure(walker: Walker, pattern: Node | None, value: int, take: Take) -> None:
    if pattern is None:
        return
    match pattern.type:
        case "object_pattern":
            for part in pattern.named_children:
                _property(walker, part, value, take)
        case "array_pattern":
            _elements(walker, pattern, value, take)
        case "assignment_pattern":
            fallback = walker.visit(pattern.child_by_field_name("right"))
            walker.expect(fallback, value)
            destructure(walker, pattern.child_by_field_name("left"), value, take)
        case "rest_pattern":
            destructure(walker, first_part(pattern), value, take)
        case _:
            take(pattern, value)


def bind_local(walker: Walker, name: Node, value: int, scope: int | None = None) -> Binding:
    """Bind a local variable. Its name holds in all of its scope, even before the declaration."""
    text = walker.text(name)
    binding = walker.bind(text, Binder.VARIABLE, value=value)
    if scope is not None:
        binding.scope = scope
    walker.variable_names.add(text)
    walker.declared[binding.scope, text] = binding
    return binding


def bind_pattern(walker: Walker, pattern: Node | None, value: int, scope: int | None = None) -> None:
    destructure(walker, pattern, value, lambda name, part: bind_local(walker, name, part, scope))


def property_defaults(walker: Walker, pattern: Node) -> tuple[tuple[str, str], ...]:
    """Return the name and default's text of each property that has one: `{a = 1, b: renamed = 2}`."""
    found = []
    for part in pattern.named_children:
        key = part.child_by_field_name("key") or part.child_by_field_name("left")
        default = (part.child_by_field_name("value") or part).child_by_field_name("right")
        if key and default and (name := walker.key(key)):
            found.append((name, " ".join(walker.text(default).split())))
    return tuple(found)


def _property(walker: Walker, part: Node, owner: int, take: Take) -> None:
    key: Node | None
    target: Node | None
    match part.type:
        case "shorthand_property_identifier_pattern":
            key = target = part
        case "pair_pattern":
            key, target = part.child_by_field_name("key"), part.child_by_field_name("value")
        case "object_assignment_pattern":
            key = target = part.child_by_field_name("left")
            walker.visit(part.child_by_field_name("right"))
        case "rest_pattern":
            # What is left over lacks members that the whole has, so it must not pass for the whole.
            return destructure(walker, part, NONE, take)
        case _:
            return None
    name = walker.key(key) if key else None
    if key is None or name is None:
        walker.visit(key)
        return destructure(walker, target, NONE, take)
    value = walker.add(Member(owner, name))
    is_import = owner != NONE and type(walker.expressions[owner]) is ModuleRef
    site = walker.site(Role.IMPORT if is_import else Role.REFERENCE, value, key)
    has_default = part.type == "object_assignment_pattern" or (target and target.type == "assignment_pattern")
    if has_default:
        walker.facts.tested.append(value)
        site.guarded |= not walker.typed
    return destructure(walker, target, value, take)


def _elements(walker: Walker, pattern: Node, sequence: int, take: Take) -> None:
    index = 0
    for part in pattern.children:
        if part.type == ",":
            index += 1
        elif part.type == "rest_pattern":
            destructure(walker, part, walker.array_of(walker.member(sequence, ELEMENT)), take)
        elif part.is_named and not part.is_extra:
            destructure(walker, part, walker.item(sequence, str(index)), take)
