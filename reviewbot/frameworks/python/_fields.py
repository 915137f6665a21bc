"""Records the fields that Django reads from a string or a keyword, such as `owner__name__startswith`."""

import re

from tree_sitter import Node

from reviewbot.facts import NONE, Argument, Call, Member, Role, Space
from reviewbot.frameworks.python import _syntax as syntax
from reviewbot.languages.nodes import parts
from reviewbot.languages.python.state import State

QUERY = Space.VALUE | Space.QUERY | Space.QUOTED
"""Only a field will do."""
ATTRIBUTE = Space.VALUE | Space.QUOTED
"""Any member will do."""
_PATH = re.compile(r"[-^=@$]?([A-Za-z_]\w*(?:\.\w+)*)")
_ERRORS = frozenset({"FieldError", "FieldDoesNotExist"})
_NO_FIELDS = frozenset({"pk", "id", "in", "exact", "iexact", "isnull", "gt", "gte", "lt", "lte", "icontains"})
_TAKE_FIELDS = frozenset(
    """Abs Avg Ceil Coalesce Concat Count F Floor Greatest Least Length Lower Max Min NullIf StdDev Sum Trim Upper
    Variance""".split()  # noqa: SIM905
)
_TAKE_ONE_FIELD = ("Cast", "Extract", "Trunc", "Round", "Substr", "Left", "Right", "ArrayAgg", "StringAgg", "OrderBy")
_WRAPPERS = frozenset({"Case", "ExpressionWrapper", "Window", "CheckConstraint", "UniqueConstraint", "Index"})
_OPERATORS = frozenset({"binary_operator", "unary_operator", "parenthesized_expression", "list_splat", "list", "tuple"})


def model_of(state: State, value: int, *guards: int, member: str = "__model__") -> int:
    """Return an instance of the model behind a class, an instance or a queryset.

    `guards` are the methods that must be Django's own for a missing field to be an error.
    """
    if value == NONE:
        return NONE
    return state.add(Call(state.add(Member(value, member)), [Argument(guard) for guard in guards]))


def name_path(state: State, model: int, at: Node, space: int = QUERY) -> None:
    """Record each step of the path that a node spells, from a model through its relations."""
    match = _PATH.fullmatch(state.text(at))
    if not match or model == NONE or match[1].startswith("__"):
        return
    start = at.start_byte + match.start(1)
    first = state.expressions[model]
    guards = [argument.value for argument in first.arguments] if type(first) is Call else []
    for step, joint in re.findall(r"(.+?)(__|\.|$)", match[1]):
        if step in _NO_FIELDS:
            return
        member = state.add(Member(model, step, space))
        site = state.site_at(Role.REFERENCE, member, (start, start + len(step.encode())))
        site.guarded |= not _ERRORS.isdisjoint(state.catches)
        model = model_of(state, member, *guards) if joint == "__" else member
        start += len(step.encode()) + len(joint)


def name_paths(state: State, model: int, value: Node | None, space: int = QUERY) -> None:
    for _, at in syntax.strings(state, value):
        name_path(state, model, at, space)


def name_keywords(state: State, model: int, call: Node, space: int = QUERY, skipped: tuple[str, ...] = ()) -> None:
    for keyword, value in syntax.arguments(state, call)[1].items():
        if keyword not in skipped and value.parent and (at := value.parent.child_by_field_name("name")):
            name_path(state, model, at, space)


def name_expressions(state: State, model: int, node: Node) -> None:
    """Record the fields in `Q`, `F`, aggregates and their like. A query inside them has a model of its own."""
    if node.type in _OPERATORS:
        for part in parts(node):
            name_expressions(state, model, part)
    if not (name := syntax.callee_name(state, node)):
        return
    positional, keywords = syntax.arguments(state, node)
    if name in ("asc", "desc") and (inner := syntax.receiver_node(node)):
        name_expressions(state, model, inner)
    elif name in ("Q", "When"):
        name_keywords(state, model, node, skipped=("then", "condition", "_connector", "_negated"))
    elif name in _TAKE_FIELDS or name.startswith(_TAKE_ONE_FIELD):
        for argument in positional if name in _TAKE_FIELDS else positional[:1]:
            name_paths(state, model, argument)
    elif name in _WRAPPERS:
        name_paths(state, model, keywords.get("fields"))
    else:
        return
    for argument in (*positional, *keywords.values()):
        name_expressions(state, model, argument)


def add_field(state: State, name: str, at: Node) -> None:
    """Record that some model or query gains a field of this name at run time."""
    state.site_at(Role.WRITE, state.add(Member(NONE, name, QUERY)), at)
