"""Expressions, which stand for both values and types."""

from enum import IntEnum
from typing import Final

from reviewbot.facts.base import NONE, Record, Space, Tagged
from reviewbot.facts.keys import Key

AWAITED: Final = "__awaited"
"""The member of a prelude's future that holds its result."""
VOID: Final = "void"
"""The `constant` of the null type that a call need not pass."""
NEVER: Final = "never"
"""The `constant` of the null type that has no value at all."""


class Name(Tagged, tag=0):
    """A name, looked up outward from `scope`. With no scope it is the prelude's, whatever the file shadows."""

    name: str
    scope: int = NONE
    position: int = 0
    space: int = Space.VALUE


class Member(Tagged, tag=1):
    """`owner.name`, where the owner is an instance, a type or a module. A tuple's members are "0", "1" and so on."""

    owner: int
    name: str
    space: int = Space.VALUE


class Spread(IntEnum):
    NO = 0
    POSITIONAL = 1
    KEYWORDS = 2


class Argument(Record):
    value: int
    keyword: str = ""
    spread: Spread = Spread.NO
    start: int = 0
    length: int = 0
    """Of its whole text, with any keyword or spread mark. It is 0 for an argument that is implied."""
    value_offset: int = 0
    """From `start` to the value's first byte."""


class Call(Tagged, tag=2):
    """A call. Calling a type constructs it; with `fields`, the arguments name its fields, as in a struct literal."""

    callee: int
    arguments: list[Argument] = []
    fields: bool = False
    queued: bool = False
    """It is made later, by a queue. Its site has a target only if the callee is a `TASK`."""


class Apply(Tagged, tag=3):
    """A type or function with type arguments. On an instance, it is indexing, through `MemberTraits.index_member`."""

    generic: int
    arguments: list[int]


class Literal(Tagged, tag=4):
    """An instance of the prelude's type of that name. With no name it is null, as a value and as a type."""

    type: str = ""
    constant: str = ""
    """How the value is written, in one spelling, where the language has types of a single value."""


class Tuple(Tagged, tag=5):
    """A fixed sequence of values or of types. Several results are a tuple."""

    items: list[int]


class Union(Tagged, tag=6):
    """Any one of several values or types."""

    options: list[int]


class Otherwise(Tagged, tag=7):
    """`first` where anything is known of it, else `second`."""

    first: int
    second: int


class Defined(Tagged, tag=8):
    """A definition where it stands: a lambda is a function, a class a type, an `OBJECT` an instance.

    A function type is `TypeOf(Defined(function))`. A structural or intersection type is an unnamed `INTERFACE`.
    """

    definition: int


class InstanceOf(Tagged, tag=9):
    """Some value of a type: a cast, or a literal whose type is written out."""

    type: int


class TypeOf(Tagged, tag=10):
    """The type of a value. `type[X]` is `TypeOf(X)`, and the type `Self` is `TypeOf(This)`."""

    value: int


class This(Tagged, tag=11):
    """The receiver inside `definition`, a type or an extension. In a result type it becomes the caller's receiver."""

    definition: int


class Super(Tagged, tag=12):
    """The receiver as the bases of `definition` see it. Calling it calls their constructor."""

    definition: int


class ModuleRef(Tagged, tag=13):
    """A module, in any spelling that the language's module map understands."""

    specifier: str


class Passed(Tagged, tag=14):
    """What a function's parameter holds: its declared type, else what the function's `context` expects."""

    definition: int
    index: int


class Expected(Tagged, tag=15):
    """The value that a call's callee expects as the argument at `index`."""

    call: int
    index: int


class Operation(Tagged, tag=16):
    """An operator's result, of which the type is the first operand's if that is a prelude's type, else unknown."""

    operands: list[int]


class Operator(IntEnum):
    """How a `Computed` type follows from its operands."""

    KEYS = 0
    """The names of a type's members."""
    INDEX = 1
    """Of a type and a key: the type of that member."""
    CHOICE = 2
    """Of a type, a test, the result if it passes, the result if it fails, and what is known where that is not."""
    EXTRACT = 3
    """Of a union and a test: the options that pass."""
    EXCLUDE = 4


class Computed(Tagged, tag=19):
    """A type that is computed from other types."""

    operator: Operator
    operands: list[int]
    pieces: list[str] = []
    """In place of a test's type: the fixed parts of a string, with any text between them."""


class Need(IntEnum):
    """What a compiler asks of a `Demand`'s `value`."""

    FIT = 0
    """It can be stored in a place of the type `other`."""
    OPERAND = 1
    """It and `other` can be the operands of the operator `name`."""
    PATTERN = 2
    """It has the type of the pattern or label `other`. A label with a `name` may be its enum's constant instead."""
    COVER = 3
    """Each variant of its enum is in the `Tuple` `other`."""
    UNWRAP = 4
    """It is an optional value or a result, with the method `name`. Without a name, its failure leaves the function,
    whose result type is `other`."""
    CONVERT = 5
    """It can be cast to the type `other`."""
    IMPLEMENT = 6
    """Its type implements each of the prelude's interfaces in `name`, which spaces separate."""
    LOOK_UP = 7
    """Indexing it also says whether the key was found."""


class Demand(Tagged, tag=18):
    """What a place asks of a value's type. It has no value itself."""

    need: Need
    value: int
    other: int = NONE
    name: str = ""


class Mark:
    """The letters of `FileFacts.marks`, which hold what lowering leaves out of a type or a value."""

    POINTER: Final = "&"
    MUTABLE: Final = "!"
    """A pointer that is distinct from `POINTER` in that its target can be changed."""
    DEREFERENCE: Final = "*"
    LOOSE: Final = "~"
    """There may be more pointers than are seen."""
    UNCHECKED: Final = "%"
    """The compiler gives it the type that fits every use, though its value is known."""
    OPAQUE: Final = "?"
    """Its type is only like the one that is seen."""


Expression = (
    Name | Member | Call | Apply | Literal | Tuple | Union | Otherwise | Defined | InstanceOf | TypeOf | This | Super
    | ModuleRef | Passed | Expected | Operation | Computed | Demand | Key
)  # fmt: skip
"""An expression of which nothing can be said is `NONE`."""
