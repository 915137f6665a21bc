"""TypeScript, TSX, and JavaScript with JSX."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from tree_sitter import Tree

from reviewbot.languages.language import Language
from reviewbot.languages.rules import Rules
from reviewbot.languages.typescript.extract import extract
from reviewbot.languages.typescript.layout import LAYOUT
from reviewbot.languages.typescript.modules import TypeScriptModules, is_test_file
from reviewbot.languages.typescript.parsing import parse_javascript, parse_tsx, parse_typescript
from reviewbot.languages.typescript.walker import CALL, DEFAULT

TYPESCRIPT_RULES = Rules(
    default_export=DEFAULT,
    root_type="Object",
    tuple_type="Array",
    future_type="Promise",
    call_member=CALL,
    constructors=("constructor",),
    has_augmentations=True,
    checks_types=True,
    structural_types=True,
    void_is_optional=True,
    scalars={"String": (), "Number": (), "Boolean": ()},
    future_members=frozenset({"then", "catch", "finally"}),
)
JAVASCRIPT_RULES = replace(
    TYPESCRIPT_RULES,
    checks_argument_count=False,
    checks_types=False,
    dynamic_members=True,
    absent_members_are_null=True,
)


def _dialect(name: str, parse: Callable[[bytes], Tree], rules: Rules) -> Language:
    return Language(
        name=name,
        family="typescript",
        rules=rules,
        parse=parse,
        extract=partial(extract, typed=rules.checks_types),
        modules=TypeScriptModules,
        is_test_file=is_test_file,
        layout=LAYOUT,
        prelude=Path(__file__).with_name("prelude"),
    )


LANGUAGES = {
    "typescript": _dialect("typescript", parse_typescript, TYPESCRIPT_RULES),
    "tsx": _dialect("tsx", parse_tsx, TYPESCRIPT_RULES),
    "javascript": _dialect("javascript", parse_javascript, JAVASCRIPT_RULES),
}
