"""The named differences between languages. Shared code asks these, and never which language it is in."""

from dataclasses import dataclass, field
from enum import Enum, auto


class Overloading(Enum):
    FIRST_FIT = auto()
    """The signatures of one name are one function, and a call takes the first that accepts it."""
    MOST_SPECIFIC = auto()
    """Each signature is a method of its own, inherited ones too, and the arguments' types choose between them."""


@dataclass(frozen=True, kw_only=True)
class Rules:
    # ---- Names
    late_names: bool = False
    """A name bound anywhere in a function hides outer ones in all of it, even before the binding."""
    implicit_this: bool = False
    """Methods see their type's members, inherited ones too, by bare name."""
    type_body_is_scope: bool = False
    """Code that stands directly in a type's body sees the members bound before it by bare name."""
    reexports_imports: bool = True
    """What a file imports into its `exports` scope is a member of its module."""
    sealed_namespaces: bool = False
    """A module inside a file does not see the names around it."""
    star_skips_prefix: str = ""
    """A wildcard leaves out names that begin with this."""
    default_export: str = ""
    """The export whose name the importer chooses. A wildcard leaves it out, and calling a module calls it."""
    guess_names: bool = False
    """Imports are not understood, so an unbound name may be any symbol of that name."""
    tests_by_name: bool = False
    """Only its name marks a test, so it is one only in a test file."""

    # ---- Types and members
    root_type: str = ""
    """The prelude's type from which every class descends."""
    tuple_type: str = ""
    """The prelude's generic type that gives a tuple its members."""
    array_type: str = ""
    """The prelude's generic type whose element counts in a signature, and which may stand for a rest parameter."""
    stubs_state_bases: bool = False
    """Wherever one of the prelude's types descends from another, the stubs say so."""
    future_type: str = ""
    """The prelude's generic type in which an async function's result arrives."""
    call_member: str = ""
    """The member through which an instance is called."""
    index_member: str = ""
    """The method through which an instance is indexed."""
    constructors: tuple[str, ...] = ()
    """The names under which a type binds its constructors, in order of preference."""
    inherits_constructors: bool = True
    has_extensions: bool = False
    """Types gain members away from their definition."""
    has_augmentations: bool = False
    """An interface inside a namespace that is named for a module adds its members to that module's type of its name."""
    implicit_interfaces: bool = False
    """A type implements every interface whose methods it has."""
    functional_interfaces: bool = False
    """A lambda implements an interface that has one abstract method."""
    interfaces_need_import: bool = False
    """An interface gives a type only methods and constants, and only in files that name the interface."""
    dynamic_members: bool = False
    """Any code can attach a member to an object, and a subclass may supply what its base uses."""

    absent_members_are_null: bool = False
    """Reading a member that does not exist gives null, so only using the value fails."""

    # ---- Calls
    overloading: Overloading = Overloading.FIRST_FIT
    checks_argument_count: bool = True
    """Too few or too many arguments are an error. It must hold for both the caller's file and the callee's."""
    void_is_optional: bool = False
    """A call may leave out the last parameters where their type is `void`."""
    checks_types: bool = False
    """A compiler refuses an argument of the wrong type, a missing member or name, and a wrong use of a result."""
    decorators_rewrite: bool = False
    """A decorator can change the declaration that the compiler holds callers to, as an attribute macro can."""
    structural_types: bool = False
    """A value fits any type whose members it has, and a fresh object literal may have no others."""
    exact_function_types: bool = False
    """A function fits a function type only with as many parameters and as many results."""
    spreads_results: bool = False
    """A lone argument with several results passes them all."""
    calling_type_converts: bool = False
    """Calling a type converts a value to it. Only a struct literal builds one."""
    literals_may_omit_fields: bool = False
    """A struct literal that names its fields may leave any out."""
    scalars: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The prelude's types of which every conversion is known, each with the other scalars that accept it, closest
    first. Only a scalar or a type of the repository can be proved the wrong type for a parameter."""
    unconverted: frozenset[str] = frozenset()
    """The prelude's other types to and from which nothing converts by itself."""
    untyped: frozenset[str] = frozenset()
    """The scalars that stand for constants with no type, which convert to any named type that is made of them."""
    named_types_differ: bool = False
    """Two named types are different even where one delegates to the other, and type arguments must be the same."""

    # ---- Proofs
    null_name: str = "null"
    """What the language calls null, in reasons."""
    proves_breaks: bool = True
    abstract_fails_on_construction: bool = False
    """A type that lacks an abstract member fails where it is constructed, not where it is declared."""
    await_needs_future: bool = False
    """Awaiting a plain value is an error."""
    future_names: frozenset[str] = frozenset()
    """The names of types that stand for a later result, in which a function that is not async may give its own."""
    future_members: frozenset[str] = frozenset()
    """The members that a future has. Reading any other from one is an error."""
