"""The decorators whose effect is well known. The resolver reads the code of the others."""

from typing import Final

from msgspec import Struct, field
from tree_sitter import Node

from reviewbot.facts import Flag
from reviewbot.languages.framework import Effect
from reviewbot.languages.nodes import first_part
from reviewbot.languages.python.state import State

_FLAGS: Final = {
    "staticmethod": Flag.STATIC,
    "classmethod": Flag.CLASS_BOUND,
    "abc.abstractmethod": Flag.ABSTRACT,
    "abc.abstractproperty": Flag.ABSTRACT,
    "abc.abstractclassmethod": Flag.ABSTRACT | Flag.CLASS_BOUND,
    "abc.abstractstaticmethod": Flag.ABSTRACT | Flag.STATIC,
    "typing.overload": Flag.OVERLOAD,
    "typing.override": Flag.OVERRIDE,
    "__closed": Flag.CLOSED,  # The prelude's mark for a type whose members it lists in full.
    "__extensible": Flag.EXTENSIBLE,
}
_WITHOUT_EFFECT: Final = (
    "typing.", "unittest.skip", "unittest.expectedFailure", "functools.total_ordering",
    "enum.unique", "enum.verify", "warnings.deprecated", "atexit.register", "zope.interface.implementer",
    "zope.interface.provider", "zope.interface.declarations.", "django.db.transaction.atomic", "django.test.override_",
    "django.test.utils.override_", "django.views.decorators.", "django.dispatch.receiver", "tenacity.retry",
    "backoff.on_", "torch.no_grad", "torch.inference_mode", "cachetools.cached",
)  # fmt: skip
_RECORDS: Final = {
    "dataclasses.dataclass": "dataclass",
    **dict.fromkeys(("attr.define", "attr.frozen", "attr.mutable", "attr.dataclass"), "attr"),
    **dict.fromkeys(("attr.s", "attr.attrs", "attr.attributes"), "attr.ib"),
}
# These keep the parameters and change the result.
_DRIVERS: Final = (
    "twisted.internet.defer.inlineCallbacks",
    "tornado.gen.coroutine",
    "asyncio.coroutine",
    "types.coroutine",
)
_MANAGERS: Final = {
    "contextlib.contextmanager": "__ContextManager",
    "contextlib.asynccontextmanager": "__AsyncContextManager",
}


class Decorators(Struct):
    """What a definition's decorators say about it."""

    nodes: list[tuple[Node, bool]] = field(default_factory=list)
    """Each decorator's expression, and whether the rest of this record states its effect."""
    flags: int = 0
    is_property: bool = False
    manager: str = ""
    """The prelude's type of the context manager that a generator is turned into."""
    hides_result: bool = False
    gives_yielded: bool = False
    record: str = ""
    record_options: Node | None = None
    defaults_last: bool = False

    def lower(self, state: State) -> list[int]:
        """Record the decorators' sites, and give those that may replace the definition."""
        values = [(state.value(node), is_known) for node, is_known in self.nodes]
        return [value for value, is_known in values if not is_known]


_NONE: Final = Decorators()


def read_decorators(state: State, whole: Node) -> Decorators:
    if whole.type != "decorated_definition":
        return _NONE
    decorators = Decorators()
    for node in decorator_nodes(whole):
        decorators.nodes.append((node, _read(state, decorators, node)))
    return decorators


def decorator_nodes(whole: Node) -> list[Node]:
    """Return the expressions of a definition's decorators, outermost first."""
    return [node for child in whole.named_children if child.type == "decorator" and (node := first_part(child))]


def decorator_origin(state: State, node: Node) -> str:
    """Return the dotted name of a decorator, or of the function that is called to make it."""
    return state.origin(node.child_by_field_name("function") if node.type == "call" else node)


def _record(state: State, origin: str) -> str:
    tables = (_RECORDS, *(framework.record_decorators for framework in state.frameworks))
    return next((table[origin] for table in tables if origin in table), "")


def _read(state: State, decorators: Decorators, node: Node) -> bool:
    is_call, origin, effect = node.type == "call", decorator_origin(state, node), state.show_decorator(node)
    decorators.gives_yielded |= effect is Effect.GIVES_YIELDED
    owner, _, name = origin.rpartition(".")
    decorators.flags |= _FLAGS.get(origin, 0)
    if name.lower().endswith("property") or name in ("reify", "cached_attribute", "lazy_attribute"):
        decorators.is_property = True
        if origin not in ("property", "abc.abstractproperty") or not state.is_builtin("property"):
            decorators.flags |= Flag.OPEN  # A caching property may be assigned to without a setter.
        if name.lower().endswith(("classproperty", "class_property")):
            decorators.flags |= Flag.CLASS_BOUND
    elif name.lower().endswith(("classmethod", "classonlymethod")) and origin not in _FLAGS:
        decorators.flags |= Flag.CLASS_BOUND
    elif owner and name in ("setter", "deleter", "getter") and not is_call:
        decorators.is_property = True
        decorators.flags |= 0 if name == "getter" else Flag.SETTER
    elif origin in _MANAGERS:
        decorators.manager = _MANAGERS[origin]
    elif origin in _DRIVERS:
        decorators.hides_result = True
    elif record := _record(state, origin):
        decorators.record = record
        decorators.flags |= Flag.CONSTANT if origin == "attr.frozen" else 0
        decorators.defaults_last = origin == "dataclasses.dataclass"
        decorators.record_options = node.child_by_field_name("arguments")
    elif name == "default" and state.frame.body is not None and owner in state.frame.bindings:
        # attrs: `@field.default` marks the method that computes the field's default.
        bindings = state.frame.bindings
        if (index := bindings.get(f"{owner}=", bindings[owner]).definition) > 0:
            state.definitions[index].flags |= Flag.OPTIONAL
    else:
        return effect is not None or origin in _FLAGS or origin.startswith(_WITHOUT_EFFECT)
    return True
