"""Definitions: functions, types, variables and their members."""

from enum import IntEnum
from typing import Final

from reviewbot.facts.base import NONE, Record
from reviewbot.facts.expressions import Argument

MODULE_NAME: Final = "<module>"
PANIC: Final = "panic!"
"""Among a function's `raises`, a failure that has no type and that callers are not expected to catch."""


class Kind(IntEnum):
    MODULE = 0
    """The file itself, which is always definition 0."""
    FUNCTION = 1
    METHOD = 2
    CONSTRUCTOR = 3
    """Bound in its type's scope under one of `MemberTraits.constructors`."""
    PROPERTY = 4
    """A getter or setter: reading the member gives the getter's result."""
    CLASS = 5
    INTERFACE = 6
    ENUM = 7
    VARIABLE = 8
    """At the top of a module. A local variable is a binding with no definition."""
    FIELD = 9
    VARIANT = 10
    """A member of an enum. Reading, calling or building it gives the enum. Its payload is its `FIELD`s."""
    ALIAS = 11
    """Another name for `type`; also an associated type."""
    TYPE_PARAMETER = 12
    """`type` is its bound and `value` its default."""
    NAMESPACE = 13
    """A module inside a file."""
    EXTENSION = 14
    """Members and bases that `type` gains away from its definition: a Rust `impl`, a Go method. It has that type's
    name, so that its members' qualified names read well, but no binding, and it is no symbol."""
    OBJECT = 15
    """An unnamed object literal, or a JSX element's props. Its properties are bindings and its spreads bases."""
    MACRO = 16
    TABLE = 17
    VIEW = 18
    SECTION = 19
    KEY = 20
    """What exists only to provide a key, such as a route. It has no binding, and `value` is what it stands for."""


NOT_SYMBOLS: Final = frozenset({Kind.EXTENSION, Kind.TYPE_PARAMETER, Kind.OBJECT})


class Flag:
    """Bits of `Definition.flags`."""

    ASYNC: Final = 1 << 0
    GENERATOR: Final = 1 << 1
    STATIC: Final = 1 << 2
    """A member of the type rather than of its instances."""
    CLASS_BOUND: Final = 1 << 3
    """Its receiver parameter is filled even when it is reached through the type."""
    ABSTRACT: Final = 1 << 4
    """A member that subtypes must supply, or a type that need not supply such members."""
    OVERRIDE: Final = 1 << 5
    """It does not compile unless a base declares the member: `@Override`, `override`, a method in a trait's impl."""
    OVERLOAD: Final = 1 << 6
    """A signature of its own, which hides the implementation's signature from callers."""
    SETTER: Final = 1 << 7
    OPEN: Final = 1 << 8
    """A type, object or module that may have members beyond those seen: `__getattr__`, an index signature, an item
    macro, an annotation processor. A prelude's types are open unless they are `CLOSED`."""
    OPEN_BY_METACLASS: Final = 1 << 37
    """A class that is `OPEN` for no other reason than its metaclass."""
    CLOSED: Final = 1 << 9
    """Of a function in `TypeTraits.loose_stubs`, its type parameters stand for exactly what they do in the original."""
    RECORD: Final = 1 << 10
    """A type that, lacking a constructor, takes its `PARAMETER` fields as arguments, inherited ones first."""
    PARAMETER: Final = 1 << 11
    NOT_PARAMETER: Final = 1 << 35
    """A record's field that its constructor does not take, even if a base's does."""
    MOVES_LAST: Final = 1 << 36
    """A record's field that does not keep the place of the one that it redeclares."""
    OPTIONAL: Final = 1 << 12
    """A field or member that a constructor call, a literal or an implementer may leave out."""
    KEYWORD_ONLY: Final = 1 << 13
    TEST: Final = 1 << 14
    """A test that a runner can select by this name."""
    CONDITIONAL: Final = 1 << 15
    """It exists only under a condition: an `if` or `try`, a build tag, `cfg`."""
    DAMAGED: Final = 1 << 16
    """A syntax error lies inside it."""
    CONSTANT: Final = 1 << 17
    """A variable or field that is not to be assigned again, or a record that refuses assignments to its fields."""
    TYPE_CHECK_ONLY: Final = 1 << 18
    """It is written only for type checkers, and what runs in its place may differ."""
    FINAL: Final = 1 << 19
    """A class that cannot be extended, or a method that cannot be overridden."""
    CHECKS_ABSTRACT: Final = 1 << 24
    """A class that itself asks the interpreter not to construct it, or a subclass, while a member is abstract."""
    DEFAULTS_LAST: Final = 1 << 28
    """A record that is refused if a required field follows one with a default, and each field that it counts."""
    COMPUTED: Final = 1 << 29
    """A record or field whose other flags rest on options or a value that are only known at run time. Also a type
    whose fields may be narrower than they are declared."""
    TASK: Final = 1 << 26
    """A function that a queue can call. The queue fills any receiver."""
    INJECTED: Final = 1 << 38
    """A function that only a framework calls, with whatever its parameters name."""
    EXTENSIBLE: Final = 1 << 32
    """A prelude's type whose subtypes gain members from extensions, in a language that has none of its own."""
    STORED: Final = 1 << 33
    """A field that is kept in a database, or a class that has a table."""
    LOCAL: Final = 1 << 34
    """It is a detail of the code around it, like a local variable, and no change of its own."""


class Intake:
    """Bits of `Definition.intake`: how a library's base class constructs its subclasses. A type has its bases' bits."""

    FIELD: Final = 1 << 0
    """A field that such a constructor would take by keyword."""
    REQUIRED: Final = 1 << 1
    MAY_HAVE_DEFAULT: Final = 1 << 2
    """A required field whose type makes it optional in some versions of the library."""
    BASE: Final = 1 << 3
    """The library's class."""
    ALL_OPTIONAL: Final = 1 << 4
    ANY_MEMBER: Final = 1 << 5
    """Every member is a keyword."""
    BY_NAME: Final = 1 << 6
    """A field that has `keywords` also keeps its name."""
    RENAMES: Final = 1 << 7
    """Code computes further keywords for the fields."""
    REWRITES: Final = 1 << 8
    """Code may change the arguments before they are checked."""
    KEEPS_OTHERS: Final = 1 << 9
    IGNORES_OTHERS: Final = 1 << 10
    REFUSES_OTHERS: Final = 1 << 11


class Visibility(IntEnum):
    """As the compiler enforces it, widest first. A convention, such as a leading underscore, is `PUBLIC`."""

    PUBLIC = 0
    PROJECT = 1
    """Within `ModuleMap.project`."""
    PROTECTED = 2
    PACKAGE = 3
    """Where `ModuleMap.shares_package` holds."""
    PRIVATE = 4
    """Within the outermost type that holds it."""


class Passing(IntEnum):
    RECEIVER = 0
    """A written `self` or `cls`. It is filled by the receiver, or by the first argument of a call through the type."""
    POSITIONAL = 1
    EITHER = 2
    KEYWORD = 3
    REST = 4
    KEYWORD_REST = 5


class Parameter(Record):
    name: str
    passing: Passing = Passing.POSITIONAL
    type: int = NONE
    """For a rest parameter, the type of one element."""
    default: str | None = None
    """The default's source text; "" where the parameter is optional without one; None where it is required."""
    property_defaults: tuple[tuple[str, str], ...] = ()
    """Where it is destructured in the signature: the name and the default's source text of each property with one."""


class Relation(IntEnum):
    EXTENDS = 0
    IMPLEMENTS = 1
    DELEGATES = 2
    """Its members are reachable, but nothing overrides them: Go embedding, `Deref`, an object's spread."""


class Base(Record):
    type: int
    relation: Relation = Relation.EXTENDS


class Definition(Record):
    kind: Kind
    name: str
    """Empty for a lambda or a literal, which is no symbol: its sites belong to the nearest named definition."""
    parent: int
    line: int
    column: int
    """With `line`, where the name stands."""
    start_line: int
    end_line: int
    start: int
    body_start: int
    """What lies before this is the signature, decorators included. A variable's body is its value."""
    end: int
    scope: int = NONE
    """The scope of its members, or of its parameters."""
    flags: int = 0
    visibility: Visibility = Visibility.PUBLIC
    signature: str = ""
    """The declaration on one line, for people."""
    type: int = NONE
    """A variable's declared type, a function's declared result, an alias's or an extension's target."""
    value: int = NONE
    """A variable's value, a type parameter's default, or the call of a function's decorators."""
    type_parameters: list[int] = []
    """Expressions that name its `TYPE_PARAMETER`s, in order."""
    bases: list[Base] = []
    parameters: list[Parameter] = []
    returns: list[int] = []
    """Each returned expression, from which an undeclared result is inferred."""
    decorators: list[int] = []
    """Those that may replace it at run time, outermost first. One whose effect the flags state is left out."""
    context: int = NONE
    """For a lambda or an object literal, the value that its place expects. Untyped parameters take their types."""
    raises: list[str] = []
    """The last name of each exception type that its own body raises and does not catch, or that it declares."""
    failures: list[str] = []
    """Where errors are results: the last name of each that its own body gives, and "" for any that has no name."""
    implied_value: str = ""
    """The value of a constant that takes it from its place in a list."""
    metaclasses: list[int] = []
    """The class that makes this one, unless its effect is well known."""
    class_keywords: list[Argument] = []
    """What a class statement passes by name to the hooks that make the class."""
    intake: int = 0
    keywords: list[str] = []
    """The names by which a constructor takes a field, where they are not its own."""
    throws: list[int] = []
    """The exception types that it declares, where a compiler holds its callers to them."""
