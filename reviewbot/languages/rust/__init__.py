"""Rust: an `impl` is an extension of its type, a trait is an interface, and macros are read but never expanded."""

from pathlib import Path

from tree_sitter import Node

from reviewbot.facts import Mark
from reviewbot.languages.language import Language, Layout
from reviewbot.languages.rust.attributes import INERT, attribute_name
from reviewbot.languages.rust.body_syntax import BODY_SYNTAX
from reviewbot.languages.rust.expressions import FLOAT, INTEGER
from reviewbot.languages.rust.extract import extract
from reviewbot.languages.rust.modules import RustModules
from reviewbot.languages.rust.nodes import COMMENTS
from reviewbot.languages.rust.parsing import parse
from reviewbot.languages.rust.runner import test_commands
from reviewbot.languages.rust.type_syntax import FUTURE
from reviewbot.languages.traits import (
    CallTraits,
    CheckTraits,
    LanguageTraits,
    MemberTraits,
    NameTraits,
    Overloading,
    TypeTraits,
)

_INTEGERS = ("i32", "i8", "i16", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize")
_FLOATS = ("f64", "f32")
_STRUCTURAL = frozenset({"Clone", "Copy", "Debug", "Eq", "Hash", "Ord", "PartialEq", "PartialOrd"})

TRAITS = LanguageTraits(
    names=NameTraits(conditional_wildcards=True, sealed_namespaces=True, null_name="None"),
    types=TypeTraits(
        root_type="__Any",
        range_types=frozenset({"Iterator", "Range", "RangeFrom", "RangeInclusive", "RangeTo"}),
        future_type=FUTURE,
        future_names=frozenset({"BoxFuture", "Future", "IntoFuture", "LocalBoxFuture"}),
        infers_from_place=True,
        blanket_implementations=True,
        scalars={
            **dict.fromkeys((*_INTEGERS, *_FLOATS, "bool", "char", "str"), ()),
            INTEGER: _INTEGERS,
            FLOAT: _FLOATS,
            "String": ("str",),
        },
        unconverted=frozenset({"Option", "Result"}),
        marks_pointers=True,
        pointers_coerce=True,
        loose_stubs=True,
        operator_interfaces={
            **dict.fromkeys(("==", "!="), "PartialEq"),
            **dict.fromkeys(("<", "<=", ">", ">="), "PartialOrd"),
            "+": "Add",
            "-": "Sub",
            "*": "Mul",
            "/": "Div",
            "%": "Rem",
            "&": "BitAnd",
            "|": "BitOr",
            "^": "BitXor",
        },
        derived_members={"clone": "Clone", "default": "Default", "to_string": "Display"},
        inherited_from_contents={
            **dict.fromkeys(("Box", "Option", "Result", "Slice", "Vec", "VecDeque"), _STRUCTURAL),
            "HashMap": frozenset({"Clone", "Debug", "PartialEq"}),
            "Rc": _STRUCTURAL - {"Clone", "Copy"},
        },
        formats={
            Mark.POINTER: "&{}",
            Mark.MUTABLE: "&mut {}",
            "Slice": "[{}]",
            INTEGER: "integer",
            FLOAT: "float",
            "": "{}<{}>",
        },
    ),
    members=MemberTraits(has_extensions=True, interfaces_need_import=True, skips_hidden_members=True),
    calls=CallTraits(
        overloading=Overloading.FIRST_FIT,
        methods_are_functions=True,
        decorators_rewrite=True,
        future_takers=frozenset({"block_on", "spawn", "spawn_local", "timeout"}),
    ),
    checks=CheckTraits(
        checks_types=True,
        statics_need_type=True,
        bases_oblige_type=False,
        await_needs_future=True,
    ),
)


def _is_test_file(path: str) -> bool:
    *folders, name = path.split("/")
    is_named = name in ("test.rs", "tests.rs") or name.endswith(("_test.rs", "_tests.rs"))
    return is_named or "tests" in folders or "benches" in folders


def _canonical(node: Node) -> bytes | None:
    """Drop lints and hints, and sort the names in a `use` list as rustfmt does."""
    if node.type in ("attribute_item", "inner_attribute_item"):
        return b"" if attribute_name(node)[0] in INERT else None
    if node.type == "use_list":
        return b",".join(sorted(_spelling(child) for child in node.named_children if child.type not in COMMENTS))
    return None


def _spelling(node: Node) -> bytes:
    if node.type == "use_list":
        return b"{%s}" % _canonical(node)
    if not node.child_count:
        return node.text or b""
    return b" ".join(_spelling(child) for child in node.children if child.type not in COMMENTS)


LANGUAGES = {
    "rust": Language(
        name="rust",
        family="rust",
        traits=TRAITS,
        parse=parse,
        extract=extract,
        modules=RustModules,
        is_test_file=_is_test_file,
        test_commands=test_commands,
        special_names="main|self|Self|super|crate|abstract|become|box|do|final|macro|override|priv|typeof|virtual",
        body_syntax=BODY_SYNTAX,
        # rustfmt adds and drops the braces around a closure's body and a match arm's.
        layout=Layout(frozenset({","}), frozenset({"parenthesized_expression", "block"}), _canonical),
        prelude=Path(__file__).parent / "prelude",
    )
}
