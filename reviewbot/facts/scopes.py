"""Scopes, and the names that are bound in them."""

from enum import IntEnum

from reviewbot.facts.base import END, NONE, Record, Space
from reviewbot.facts.definitions import Visibility


class ScopeKind(IntEnum):
    MODULE = 0
    TYPE = 1
    """Members. Functions inside see them by bare name only under `NameTraits.implicit_this`, type parameters aside."""
    FUNCTION = 2
    BLOCK = 3


class Scope(Record):
    kind: ScopeKind
    parent: int
    definition: int = NONE


class Binder(IntEnum):
    DEFINITION = 0
    """The name of `definition`."""
    IMPORT = 1
    """Another spelling of `value`, a `Name`, `Member` or `ModuleRef`, in whichever of its namespaces is asked for."""
    VARIABLE = 2
    """A parameter, declaration, assignment or pattern. `definition` is set for a module's variable and a field."""
    NARROWING = 3
    """The same variable, known to have `type` (or to be `value`) from `start` to `until`, and not outside."""


class Binding(Record):
    """One place that binds a name. Record every one, even with no type or value: unseen shadowing gives wrong edges.

    A use sees the bindings that started before it, latest first, back to the first whose `until` lies beyond the use.
    So an assignment in a branch sets `until` to the branch's end: inside it is the value, and afterwards one option.
    Definitions of one name that start at 0 are seen together, as overloads are.
    """

    name: str
    scope: int
    binder: Binder
    space: int = Space.VALUE
    definition: int = NONE
    type: int = NONE
    value: int = NONE
    start: int = 0
    until: int = END
    loop: int = NONE
    """The start of the outermost loop around an assignment, from where a later pass sees it."""
    visibility: Visibility = Visibility.PUBLIC
    """Of a re-export. A definition has its own."""
    excludes: bool = False
    """Of a narrowing: the variable is known not to have `type`."""


class Wildcard(Record):
    """All the names of a module or type, brought into a scope behind its own bindings."""

    scope: int
    source: int
    as_package: bool = False
    """It binds only the module itself, under the name that the module gives itself, as a Go import does."""
    behind_file: bool = False
    """The file's own top-level names come first too."""
