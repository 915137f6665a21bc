"""The named differences between languages. Shared code asks these, and never which language it is in.

A trait means only what its text says. Code that needs another difference gets a trait of its own, even where the same
languages happen to have both.
"""

from enum import Enum, Flag, auto

from msgspec import Struct, field


class Overloading(Enum):
    FIRST_FIT = auto()
    """The signatures of one name are one function, and a call takes the first that accepts it."""
    MOST_SPECIFIC = auto()
    """Each signature is a method of its own, inherited ones too, and the arguments' types choose between them."""


class Hook(Flag):
    """What a member that the interpreter itself consults can change."""

    MEMBERS = auto()
    """Which members an object has."""
    READS = auto()
    """What reading one of them gives."""
    WRITES = auto()
    """What assigning to one of them does."""
    CONSTRUCTION = auto()
    """Which arguments a call of the class takes."""
    RESULT = auto()
    """What a call of the class gives."""
    ABSTRACTNESS = auto()
    """Whether an abstract member counts as supplied."""
    STAND_IN = auto()
    """An instance that is held in a field decides what reading that field gives."""
    SUBCLASSES = auto()
    """It is passed each subclass, and has its other effects on those, if its code changes them."""
    HOLDER = auto()
    """It is passed the class in whose field an instance is held."""


class NameTraits(Struct, frozen=True, kw_only=True):
    """How a bare name and an import find their definition."""

    late_names: bool = False
    """A name bound anywhere in a function hides outer ones in all of it, even before the binding."""
    implicit_this: bool = False
    """Methods see their type's members, inherited ones too, by bare name."""
    type_body_is_scope: bool = False
    """Code that stands directly in a type's body sees the members bound before it by bare name."""
    reexports_imports: bool = True
    """What a file imports into its `exports` scope is a member of its module."""
    only_imports_supply_names: bool = False
    """A bare name that its file does not bind comes from a wildcard or the prelude, and from no other file."""
    open_globals: bool = False
    """A bare name that nothing in the repository binds may be a global of the runtime, or of another script."""
    global_objects: frozenset[str] = frozenset()
    """The names of the object whose members are the globals."""
    open_packages: bool = False
    """A package may have further types: generated ones, those of another language, or those of a library."""
    conditional_wildcards: bool = False
    """Where two wildcards supply one name, each may be for another build, so the name may mean either."""
    sealed_namespaces: bool = False
    """A module inside a file does not see the names around it."""
    star_skips_prefix: str = ""
    """A wildcard leaves out names that begin with this."""
    default_export: str = ""
    """The export whose name the importer chooses. A wildcard leaves it out, and calling a module calls it."""
    values_supply_names: bool = False
    """Some bare names are the members of a value, as a template's are, so any edit to their file may remove one."""
    guess_names: bool = False
    """Imports are not understood, so an unbound name may be any symbol of that name."""
    tests_by_name: bool = False
    """Only its name marks a test, so it is one only in a test file."""
    capitals_mark_types: bool = True
    """By convention, a called name that begins with a capital is a type."""
    namespace_handles: dict[str, str] = {}
    """The names through which code can add to any module, each with the owner that it needs to mean that, or ""."""
    null_name: str = "null"
    """What the language calls null, in reasons."""


class TypeTraits(Struct, frozen=True, kw_only=True):
    """Which type a value has, and where it fits."""

    root_type: str = ""
    """The prelude's type from which every class descends."""
    tuple_type: str = ""
    """The prelude's generic type that gives a tuple its members."""
    array_type: str = ""
    """The prelude's generic type whose element counts in a signature, and which may stand for a rest parameter."""
    future_type: str = ""
    """The prelude's generic type in which an async function's result arrives."""
    future_names: frozenset[str] = frozenset()
    """The names of types that stand for a later result, in which a function that is not async may give its own."""
    stubs_state_bases: bool = False
    """Wherever one of the prelude's types descends from another, the stubs say so."""
    declaration_types_assignments: bool = False
    """A variable's declared type holds for every assignment to it in that scope, earlier ones too."""
    narrowing_intersects: bool = False
    """A value that passes a test of its type keeps the members that it had."""
    type_tests: str = ""
    """Matches code that narrows a type, in more ways than are followed, and the signature of a function that does."""
    receiver_tests: str = ""
    """Matches code that may ask for the type of the variable `RECEIVER`, where no compiler checks its later uses."""
    range_types: frozenset[str] = frozenset()
    """The types that give a slice and no item, where a stub's parameter `__position` is passed one."""
    infers_from_place: bool = False
    """The place to which a value goes can choose its type, of which only a bound is then seen."""
    structural_types: bool = False
    """A value fits any type whose members it has, and a fresh object literal may have no others."""
    implicit_interfaces: bool = False
    """A type implements every interface whose methods it has."""
    functional_interfaces: bool = False
    """A lambda implements an interface that has one abstract method."""
    blanket_implementations: bool = False
    """One extension can implement an interface for every type within a bound."""
    exact_function_types: bool = False
    """A function fits a function type only with as many parameters and as many results."""
    invariant_type_arguments: bool = False
    """A generic type fits only with the same type arguments, so they are part of its name in reasons."""
    named_types_differ: bool = False
    """Two named types are different even where one delegates to the other, and type arguments must be the same."""
    constants_form_enums: bool = False
    """The constants of one named type stand in for an enum."""
    null_is_empty_value: bool = False
    """Null is an ordinary value of the prelude's types, such as an empty list or no error."""
    scalars: dict[str, tuple[str, ...]] = {}
    """The prelude's types of which every conversion is known, each with the other scalars that accept it, closest
    first. Only a scalar or a type of the repository can be proved the wrong type for a parameter."""
    unconverted: frozenset[str] = frozenset()
    """The prelude's other types to and from which nothing converts by itself."""
    untyped: frozenset[str] = frozenset()
    """The scalars that stand for constants with no type, which convert to any named type that is made of them."""
    narrowed_constants: frozenset[str] = frozenset()
    """A constant of one of these scalars can be assigned to any other that has room for it."""
    marks_pointers: bool = False
    """The extractor marks every pointer, so declared types can be compared exactly."""
    pointers_coerce: bool = False
    """A pointer to a value also fits a pointer to whatever that value delegates to."""
    loose_stubs: bool = False
    """A type parameter in the result of a prelude's function may stand for a pointer to it, or for its target."""
    operator_interfaces: dict[str, str] = {}
    """For each operator that a type can define, the name of the interface that it must implement."""
    derived_members: dict[str, str] = {}
    """The root type's members that a type has only if it implements an interface, each with that interface's name."""
    inherited_from_contents: dict[str, frozenset[str]] = {}
    """The prelude's generic types, each with the interfaces that it implements only if its type arguments do."""
    keyed_type: str = ""
    """The prelude's generic type that needs a member for each constant of its first type argument."""
    key_type: str = ""
    """The prelude's scalar whose constants name members."""
    complete_members: dict[str, frozenset[str]] = {}
    """For some of the prelude's types, the name of every member, also of those that the stub leaves out."""
    formats: dict[str, str] = {}
    """How a `Mark`, or a prelude's type with syntax of its own, is written in reasons. "" is any other generic type."""


class MemberTraits(Struct, frozen=True, kw_only=True):
    """Which members a type has."""

    call_member: str = ""
    """The member through which an instance is called."""
    index_member: str = ""
    """The method through which an instance is indexed."""
    classes_take_keys: bool = False
    """A class can be indexed too, and an enum then gives one of its members, as it does when it is called."""
    future_members: frozenset[str] = frozenset()
    """The members that a future has. Reading any other from one is an error."""
    constructors: tuple[str, ...] = ()
    """The names under which a type binds its constructors, in order of preference."""
    inherits_constructors: bool = True
    statics_override: bool = True
    """A static method overrides the one that it inherits. Otherwise it only hides it."""
    has_extensions: bool = False
    """Types gain members away from their definition."""
    has_augmentations: bool = False
    """An interface inside a namespace that is named for a module adds its members to that module's type of its name."""
    interfaces_need_import: bool = False
    """An interface gives a type only methods and constants, and only in files that name the interface."""
    interfaces_only_describe: bool = False
    """Implementing an interface gives a type none of its members."""
    dynamic_members: bool = False
    """Any code can attach a member to an object, and a subclass may supply what its base uses."""
    absent_members_are_null: bool = False
    """Reading a member that does not exist gives null, so only using the value fails."""
    reading_calls: bool = False
    """Reading a method calls it."""
    skips_hidden_members: bool = False
    """A look-up skips a member that may not be used from there, and takes the next of that name."""
    private_prefix: str = ""
    """A name that begins with this, and does not end with it, is another member in each class."""
    internal_prefix: str = ""
    """By convention, a member whose name begins with this is used only by the project that defines it."""
    own_prefixes: tuple[str, ...] = ()
    """After one of these texts, a name defines a member of the enclosing type or uses one."""
    fallbacks: frozenset[str] = frozenset()
    """The members of a type or a module that are asked for any name that it lacks."""
    class_members: frozenset[str] = frozenset()
    """What every class has itself, whatever its instances have. It is also taken to be a function's."""
    mock_members: frozenset[str] = frozenset()
    """What a test's mock has, whatever it stands for."""
    mock_makers: frozenset[str] = frozenset()
    """The functions that make a mock which lets any member be assigned."""
    class_makers: dict[str, int] = {}
    """The members of a metaclass that a class statement calls, each with how many arguments precede its keywords."""
    plain_metaclasses: frozenset[str] = frozenset()
    """The metaclasses from outside that hand a class statement's keywords on as they are."""
    plain_bases: frozenset[str] = frozenset()
    """The classes from outside that ask nothing of a subclass's statement."""
    hooks: dict[str, Hook] = {}
    """Every member through which the interpreter lets a class change how its members work. Others are ordinary."""
    metaclass_hooks: dict[str, Hook] = {}
    """The same for the members of a metaclass, and the classes that it makes."""

    def outside_name(self, holder: str, name: str) -> str:
        """Return how a class's member is spelled outside it: a private name has the class's name before it."""
        return f"_{holder.lstrip('_')}{name}" if self.is_private(name) else name

    def is_private(self, name: str) -> bool:
        prefix = self.private_prefix
        return bool(prefix) and name.startswith(prefix) and not name.endswith(prefix)


class CallTraits(Struct, frozen=True, kw_only=True):
    """What a call reaches, passes and gives."""

    overloading: Overloading = Overloading.FIRST_FIT
    first_overload_gives_result: bool = False
    """Where several overloads may take a call, the first one says what it gives."""
    methods_are_functions: bool = False
    """A method that is taken from its type is a function whose first argument is the receiver."""
    receiver_stands_apart: bool = False
    """That receiver is declared outside the method's parameters."""
    void_is_optional: bool = False
    """A call may leave out the last parameters where their type is `void`."""
    decorators_rewrite: bool = False
    """A decorator can change the declaration that the compiler holds callers to, as an attribute macro can."""
    plain_decorators: frozenset[str] = frozenset()
    """The names of library decorators that leave a class as it is, however they are imported."""
    several_results: bool = False
    """A function can give several results, of which the first is the value and the last may be an error."""
    spreads_results: bool = False
    """A lone argument with several results passes them all."""
    results_always_declared: bool = False
    """A function that declares no result gives none."""
    calling_type_converts: bool = False
    """Calling a type converts a value to it. Only a struct literal builds one."""
    literals_may_omit_fields: bool = False
    """A struct literal that names its fields may leave any out."""
    elements_call_constructors: bool = False
    """Building a type from named fields, as a JSX element does, calls its constructor."""
    constructors_return_anything: bool = False
    """A constructor can give a value of another type."""
    futures_run_unawaited: bool = False
    """An async function runs even if its future is dropped, and fails outside the handlers around its call."""
    future_takers: frozenset[str] = frozenset()
    """The last names of the functions that run or wait for a future that they are passed."""
    future_tests: frozenset[str] = frozenset()
    """The last names of the functions that tell whether something is async."""
    futures_are_chained: bool = False
    """Using one of `future_members` on a result is a way to wait for it."""


class CheckTraits(Struct, frozen=True, kw_only=True):
    """What the compiler or the interpreter refuses."""

    proves_breaks: bool = True
    checks_types: bool = False
    """A compiler refuses an argument of the wrong type, a missing member or name, and a wrong use of a result.

    The extractor records a `Demand` wherever a value is assigned or returned.
    """
    unchecked_exceptions: frozenset[str] = frozenset()
    """The bases of the exceptions that a caller need not catch or declare."""
    checks_argument_count: bool = True
    """Too few or too many arguments are an error. It must hold for both the caller's file and the callee's."""
    fields_need_instance: bool = False
    """Reaching an instance field through its type is an error."""
    statics_need_type: bool = False
    """Calling a static method on an instance is an error."""
    bases_oblige_type: bool = True
    """A type must supply its bases' abstract members. Otherwise only an extension that names a base must."""
    abstract_fails_on_construction: bool = False
    """A type that lacks an abstract member fails where it is constructed, not where it is declared."""
    bases_that_skip_abstract_check: frozenset[str] = frozenset()
    """Built-in types that construct their subtypes without that check."""
    overrides_may_drop_parameters: bool = False
    """An override may take fewer parameters than the member that it replaces."""
    await_needs_future: bool = False
    """Awaiting a plain value is an error."""
    expecting_calls: frozenset[str] = frozenset()
    """The functions with which a test says that something must fail."""
    silencers: tuple[str, ...] = ()
    """What a comment says where the author knows that a checker objects to its line."""
    ignores_refused_writes: bool = False
    """Assigning to a property that has no setter may do nothing, and is no error."""


class LanguageTraits(Struct, frozen=True, kw_only=True):
    names: NameTraits = field(default_factory=NameTraits)
    types: TypeTraits = field(default_factory=TypeTraits)
    members: MemberTraits = field(default_factory=MemberTraits)
    calls: CallTraits = field(default_factory=CallTraits)
    checks: CheckTraits = field(default_factory=CheckTraits)
