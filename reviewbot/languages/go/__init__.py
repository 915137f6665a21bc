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

RULES = Rules(
    call_member=CALL_MEMBER,
    index_member="__value",
    reexports_imports=False,
    calling_type_converts=True,
    has_extensions=True,
    implicit_interfaces=True,
    inherits_constructors=False,
    checks_types=True,
    spreads_results=True,
    literals_may_omit_fields=True,
    # Only a constant with no type converts by itself. `2.0` is a valid `int`, so every number takes a float.
    scalars={
        **dict.fromkeys((*_NUMBERS, "string", "bool"), ()),
        "untyped_bool": ("bool",),
        "untyped_string": ("string",),
        "untyped_int": _NUMBERS,
        "untyped_float": _NUMBERS,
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
