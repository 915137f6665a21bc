"""The hooks through which a framework adds to a file's facts. docs/extending.md says how to add one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

if TYPE_CHECKING:
    from tree_sitter import Node

    from reviewbot.facts import Site
    from reviewbot.languages.builder import Builder
    from reviewbot.languages.language import Files, Module
    from reviewbot.languages.typescript.conventions import Conventions

_Builder = TypeVar("_Builder", bound="Builder")


class Effect(Enum):
    """What a decorator does to the definition under it."""

    UNCHANGED = auto()
    GIVES_YIELDED = auto()
    """The function's result is what it yields, not a generator."""


class Framework(Generic[_Builder]):
    """What one library makes of the code that uses it. An instance sees one file, so the facts stay cacheable.

    The hooks run during the walk, so the builder's `scope` and `owner` are those of the node.
    """

    triggers: ClassVar[tuple[bytes, ...]]
    """It runs only on a file that contains one of these, even inside a longer word."""
    stubs: ClassVar[Mapping[str, str]] = {}
    """Files to add to the language's prelude, by name."""

    def __init__(self, builder: _Builder) -> None:
        self.builder = builder

    def call(self, node: Node, name: str, site: Site) -> int | None:
        """See a call and the last name of its callee. Return an expression to replace the call's value."""
        return None

    def string(self, node: Node, text: str) -> None:
        """See a string literal that has no interpolation. `text` is as written, without the quotes."""

    def decorator(self, node: Node) -> Effect | None:
        """See a decorator's expression, or an annotation. Return its effect, if that is known."""
        return None

    def function(self, index: int, node: Node) -> None:
        """See a function after its body was walked, from the scope around it."""

    def class_body(self, index: int, node: Node) -> None:
        """See a type after its members were walked, from its own scope."""

    def finish(self) -> None:
        """See the facts after the whole file was walked."""

    # ---- Only TypeScript's module map uses these.

    stubbed_modules: ClassVar[Mapping[str, str]] = {}
    """For each specifier, the one of `stubs` that describes it."""
    conventions: ClassVar[type[Conventions] | None] = None

    # ---- Only Python's extractor and module map use the rest.

    module_aliases: ClassVar[Mapping[str, str]] = {}
    """Top-level modules that are recognised as another."""
    exiting_calls: ClassVar[frozenset[str]] = frozenset()
    """The dotted names of the functions that never return."""
    untyped_makers: ClassVar[tuple[str, ...]] = ()
    """Endings of the names of callees whose result accepts any use, whatever type its place declares."""
    field_makers: ClassVar[frozenset[str]] = frozenset()
    """The dotted names of the functions that describe a dataclass's field."""
    record_decorators: ClassVar[Mapping[str, str]] = {}
    """Decorators that act as one of the standard kinds of record."""
    config_files: ClassVar[tuple[str, ...]] = ()
    """The names of the files that `import_roots` and `providers` read."""

    def arguments(self, index: int, node: Node, names: Sequence[Node]) -> Mapping[str, int]:
        """Return the values that it passes to a function, by parameter. `names` has each parameter's node."""
        return {}

    @staticmethod
    def import_roots(tree: Any, folder: str) -> list[str]:
        """Return the folders that its config in `folder` puts on the import path."""
        return []

    @staticmethod
    def extenders(files: Files) -> list[str]:
        """Return the files in which it may define an `EXTENSION`."""
        return []

    @staticmethod
    def module(files: Files, name: str) -> Module | None:
        """Return a module that one of its stubs imports, and that is made of the repository's files."""
        return None

    @staticmethod
    def providers(modules: Any, folder: str) -> list[Module]:
        """Return the modules whose `Space.INJECTED` names a folder's files see, nearest first."""
        return []


Frameworks = Sequence[type[Framework[Any]]]
