"""TypeScript, TSX, and JavaScript with JSX."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from tree_sitter import Tree

from reviewbot.languages.language import Language
from reviewbot.languages.traits import CallTraits, CheckTraits, LanguageTraits, MemberTraits, NameTraits, TypeTraits
from reviewbot.languages.typescript.body_syntax import BODY_SYNTAX
from reviewbot.languages.typescript.builtin_members import COMPLETE_MEMBERS
from reviewbot.languages.typescript.extract import extract
from reviewbot.languages.typescript.layout import LAYOUT
from reviewbot.languages.typescript.modules import TypeScriptModules, is_test_file
from reviewbot.languages.typescript.parsing import parse_javascript, parse_tsx, parse_typescript
from reviewbot.languages.typescript.runner import test_commands
from reviewbot.languages.typescript.walker import CALL, DEFAULT

TYPESCRIPT_TRAITS = LanguageTraits(
    names=NameTraits(
        default_export=DEFAULT, open_globals=True, global_objects=frozenset({"global", "globalThis", "window"})
    ),
    types=TypeTraits(
        root_type="Object",
        tuple_type="Array",
        future_type="Promise",
        narrowing_intersects=True,
        type_tests=r"""\binstanceof\b|["'] in |\.every\(|[:>]\s*(?:asserts )?\w+ is """,
        structural_types=True,
        keyed_type="Record",
        key_type="String",
        complete_members=COMPLETE_MEMBERS,
        scalars={"String": (), "Number": (), "Boolean": ()},
    ),
    members=MemberTraits(
        class_members=frozenset({"name", "length", "prototype", "apply", "bind", "call", "toString", "hasOwnProperty"}),
        mock_members=frozenset(
            {"mock", "mockClear", "mockReset", "mockRestore", "mockImplementation", "mockImplementationOnce"}
        ),
        call_member=CALL,
        future_members=frozenset({"then", "catch", "finally"}),
        constructors=("constructor",),
        has_augmentations=True,
        interfaces_only_describe=True,
    ),
    calls=CallTraits(
        void_is_optional=True,
        elements_call_constructors=True,
        futures_run_unawaited=True,
        futures_are_chained=True,
    ),
    checks=CheckTraits(checks_types=True, overrides_may_drop_parameters=True),
)
JAVASCRIPT_TRAITS = replace(
    TYPESCRIPT_TRAITS,
    members=replace(TYPESCRIPT_TRAITS.members, dynamic_members=True, absent_members_are_null=True),
    calls=replace(TYPESCRIPT_TRAITS.calls, constructors_return_anything=True, first_overload_gives_result=True),
    checks=replace(
        TYPESCRIPT_TRAITS.checks, checks_argument_count=False, checks_types=False, ignores_refused_writes=True
    ),
)


def _dialect(name: str, parse: Callable[[bytes], Tree], traits: LanguageTraits) -> Language:
    return Language(
        name=name,
        family="typescript",
        traits=traits,
        parse=parse,
        extract=partial(extract, typed=traits.checks.checks_types),
        modules=TypeScriptModules,
        is_test_file=is_test_file,
        test_commands=test_commands,
        special_names="constructor|prototype|toString|toJSON|valueOf|then|this|super|null|true|false|undefined|arguments",
        body_syntax=BODY_SYNTAX,
        layout=LAYOUT,
        prelude=Path(__file__).with_name("prelude"),
    )


LANGUAGES = {
    "typescript": _dialect("typescript", parse_typescript, TYPESCRIPT_TRAITS),
    "tsx": _dialect("tsx", parse_tsx, TYPESCRIPT_TRAITS),
    "javascript": _dialect("javascript", parse_javascript, JAVASCRIPT_TRAITS),
}
