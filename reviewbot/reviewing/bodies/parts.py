"""Small questions about, and rewrites of, a body's parts."""

from collections.abc import Callable, Mapping

from reviewbot.facts import NONE, Binder
from reviewbot.languages.bodies import Part, Shape
from reviewbot.resolve.semantics import Def


def rewrite(part: Part, change: Callable[[Part], Part]) -> Part:
    """Apply `change` to every part, the innermost first."""
    return change(part.holding([rewrite(inner, change) for inner in part.parts]) if part.parts else part)


def substitute(part: Part, values: Mapping[str, Part]) -> Part:
    return rewrite(part, lambda inner: values.get(inner.text, inner) if inner.shape is Shape.NAME else inner)


def chain(part: Part) -> list[str]:
    """Return the names along a chain of members and calls: `a.b(x).c` gives a, b and c."""
    match part.shape:
        case Shape.NAME | Shape.TOKEN:
            return [part.text]
        case Shape.MEMBER:
            return [*chain(part.parts[0]), part.parts[1].text]
        case Shape.CALL:
            return chain(part.parts[0])
    return []


def last_name(part: Part) -> str:
    return "".join(chain(part)[-1:])


def without_await(part: Part) -> Part:
    is_await = part.shape is Shape.OTHER and part.text.startswith("await")
    return next((inner for inner in part.parts if inner.shape is not Shape.TOKEN), part) if is_await else part


def is_string(part: Part) -> bool:
    return part.shape is Shape.CONSTANT and part.text.startswith('"')


def is_number(part: Part) -> bool:
    return part.shape is Shape.CONSTANT and part.text.lstrip("-")[:1].isdecimal()


def contains(part: Part, shape: Shape) -> bool:
    return any(inner.shape is shape for inner in part.walk())


def returns(body: Part) -> list[Part]:
    """Return a body's own `RETURN`s, not those of the functions within it."""
    return [part for part in body.walk(into_functions=False) if part.shape is Shape.RETURN]


def assigned(body: Part) -> list[str]:
    """Return each variable that is assigned or updated, once for each time."""
    targets = (part.parts[0] for part in body.walk() if part.shape in (Shape.ASSIGN, Shape.UPDATE) and part.parts)
    return [
        name.text
        for target in targets
        if target.shape not in (Shape.MEMBER, Shape.INDEX)
        for name in target.walk()
        if name.shape is Shape.NAME
    ]


def variables(function: Def) -> list[str]:
    """Return the names of a function's parameters and local variables, once for each binding."""
    return [own.name for own in function.local_bindings if own.binder is Binder.VARIABLE and own.definition == NONE]
