"""Sites: the places that use a name."""

from enum import IntEnum

from reviewbot.facts.base import NONE, Record


class Role(IntEnum):
    CALL = 0
    """`expression` is the `Call`; the position is that of the callee's name."""
    REFERENCE = 1
    """A `Name` or `Member` that is read and not called, also as a type or a decorator."""
    WRITE = 2
    """A `Name` or `Member` that is assigned to."""
    IMPORT = 3
    """A `ModuleRef`, or a `Member` of one: one site for each imported name, or for the module where there is none."""
    INHERIT = 4
    """A base of the owner."""
    DEMAND = 5
    """A `Demand`. It names nothing, so it is in `FileFacts.demands` and not among the sites."""


class Use(IntEnum):
    """How a site's value is used directly."""

    OTHER = 0
    DISCARDED = 1
    AWAITED = 2
    RETURNED = 3
    DEREFERENCED = 4
    """Indexed, iterated, unpacked, entered, an operand of arithmetic, or the owner of a member."""


class Site(Record):
    role: Role
    expression: int
    line: int
    column: int
    owner: int
    """The innermost definition around it, named or not."""
    use: Use = Use.OTHER
    results: int = NONE
    """How many results the place takes, where the language fixes that. For a pattern, how many fields it lists."""
    guarded: bool = False
    """The code expects that it may be invalid: `except ImportError`, `raises(TypeError)`, `@ts-expect-error`."""
    catches: tuple[str, ...] = ()
    """The last names of the exception types caught around it within its function; "*" for all."""
    sees_private: bool = False
    """Its syntax may name a member of any visibility."""
    start: int = 0
    """The position of `line` and `column`. The offsets below count from it."""
    name_offset: int = 0
    name_length: int = 0
    """The name that it spells, or a module's specifier, without quotes. It is on `line`. The length is 0 where no name
    is written, as in an implied call or a default import."""
    opening: int = 0
    closing: int = 0
    """The offsets of the brackets around a call's arguments. Both are 0 where it has none of its own."""
    guards_only_module: bool = False
    """Of a guarded import: the code expects that the module may be absent, but not that it may lack the name."""
    needs_declaration: bool = False
    """A library looks its name up among a type's declarations, so setting a member at run time cannot supply it."""
    in_template: bool = False
    """It stands in markup, whose types only some projects check."""
    type_arguments: list[int] | None = None
    """Those written after a type's name. None where they may be left out."""
    guards_only_arguments: bool = False
    """Of a guarded call: the code expects that it may be refused, but not that its name may be missing."""
    is_unevaluated: bool = False
    """The program does not run it: it stands in a quoted or deferred annotation, or under `if TYPE_CHECKING`."""
