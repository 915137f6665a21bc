"""Go."""

from pathlib import Path

from reviewbot.languages.go.extract import CALL_MEMBER, extract
from reviewbot.languages.go.modules import GoModules, is_test_file
from reviewbot.languages.go.syntax import LAYOUT, parse
from reviewbot.languages.language import Language
from reviewbot.languages.rules import Rules

_NUMBERS = (
    "int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32", "uint64", "uintptr",
    "float32", "float64", "complex64", "complex128",
)  # fmt: skip
_UNTYPED_NUMBERS = ("untyped_int", "untyped_float")

RULES = Rules(
    null_name="nil",
    call_member=CALL_MEMBER,
    index_member="__value",
    reexports_imports=False,
    calling_type_converts=True,
    has_extensions=True,
    implicit_interfaces=True,
    inherits_constructors=False,
    checks_types=True,
    exact_function_types=True,
    spreads_results=True,
    literals_may_omit_fields=True,
    named_types_differ=True,
    unconverted=frozenset({"__chan", "__map", "__slice"}),
    untyped=frozenset({*_UNTYPED_NUMBERS, "untyped_bool", "untyped_string"}),
    # Only a constant with no type converts by itself, and `2.0` is a valid `int`. After `x := 1` the variable is known
    # only as that constant, so the untyped forms also accept the typed ones.
    scalars={
        **dict.fromkeys(_NUMBERS, _UNTYPED_NUMBERS),
        "bool": ("untyped_bool",),
        "string": ("untyped_string",),
        "untyped_bool": ("bool",),
        "untyped_string": ("string",),
        "untyped_int": _NUMBERS + _UNTYPED_NUMBERS,
        "untyped_float": _NUMBERS + _UNTYPED_NUMBERS,
    },
)

LANGUAGES = {
    "go": Language(
        name="go",
        family="go",
        rules=RULES,
        parse=parse,
        extract=extract,
        modules=GoModules,
        is_test_file=is_test_file,
        layout=LAYOUT,
        prelude=Path(__file__).parent / "prelude",
    )
}
