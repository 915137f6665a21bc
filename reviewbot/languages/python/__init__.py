"""Python, and its stub files."""

import re
import sys

from reviewbot.languages.language import Language
from reviewbot.languages.python.body_syntax import BODY_SYNTAX
from reviewbot.languages.python.extract import extract
from reviewbot.languages.python.flow import EXPECTING
from reviewbot.languages.python.layout import LAYOUT
from reviewbot.languages.python.modules import PRELUDE_FOLDER, PythonModules, is_test_file
from reviewbot.languages.python.parsing import parse
from reviewbot.languages.python.runner import test_commands
from reviewbot.languages.traits import (
    CallTraits,
    CheckTraits,
    Hook,
    LanguageTraits,
    MemberTraits,
    NameTraits,
    TypeTraits,
)

_CALLING = Hook.CONSTRUCTION | Hook.RESULT
_ACCESS = Hook.MEMBERS | Hook.READS | Hook.WRITES
_EVERYTHING = _CALLING | _ACCESS | Hook.ABSTRACTNESS
_MOCK_MEMBERS = """
    return_value side_effect called call_count call_args call_args_list method_calls mock_calls reset_mock
    configure_mock attach_mock mock_add_spec assert_called assert_called_once assert_called_with
    assert_called_once_with assert_any_call assert_has_calls assert_not_called await_count await_args await_args_list
    assert_awaited assert_awaited_once assert_awaited_with assert_awaited_once_with assert_any_await assert_has_awaits
    assert_not_awaited
"""

TRAITS = LanguageTraits(
    names=NameTraits(
        late_names=True,
        type_body_is_scope=True,
        only_imports_supply_names=True,
        star_skips_prefix="_",
        tests_by_name=True,
        namespace_handles={
            "modules": "sys",
            **dict.fromkeys(("f_globals", "f_locals", "__globals__", "global_enum", "_convert_"), ""),
        },
        null_name="None",
    ),
    types=TypeTraits(
        root_type="object",
        range_types=frozenset({"slice"}),
        receiver_tests=r"\b(?:type|is\w*|hasattr|getattr)\([\w.]*\b(?!self\b)RECEIVER[,)[]|\bRECEIVER\.__class__ ",
        tuple_type="tuple",
        future_type="__Coroutine",
        declaration_types_assignments=True,
    ),
    members=MemberTraits(
        class_members=frozenset({"mro"}),
        call_member="__call__",
        index_member="__getitem__",
        classes_take_keys=True,
        future_members=frozenset(
            {"send", "throw", "close", "cr_await", "cr_code", "cr_frame", "cr_running", "__await__"}
        ),
        constructors=("__init__", "__new__"),
        dynamic_members=True,
        private_prefix="__",
        internal_prefix="_",
        own_prefixes=("def ", " self.", "(self.", "super()."),
        fallbacks=frozenset({"__getattr__", "__getattribute__"}),
        mock_members=frozenset(_MOCK_MEMBERS.split()),
        mock_makers=frozenset({"Mock", "MagicMock", "AsyncMock", "NonCallableMock", "create_autospec"}),
        class_makers={"__prepare__": 3, "__new__": 4, "__init__": 4},
        plain_metaclasses=frozenset({"type", "ABCMeta"}),
        plain_bases=frozenset({"object", "Generic", "ABC"}),
        hooks={
            "__new__": _CALLING,
            "__class__": _ACCESS,
            "__dict__": Hook.MEMBERS,
            "__getattribute__": Hook.MEMBERS | Hook.READS,
            "__setattr__": Hook.WRITES,
            "__get__": Hook.STAND_IN,
            "__set_name__": Hook.HOLDER,
            "__init_subclass__": Hook.SUBCLASSES | _EVERYTHING,
            "__slots__": Hook.ABSTRACTNESS,
            "__abstractmethods__": Hook.ABSTRACTNESS,
        },
        metaclass_hooks={
            "__call__": _CALLING,
            "__setattr__": Hook.WRITES,
            **dict.fromkeys(("__new__", "__init__", "__prepare__", "__getattribute__", "mro"), _EVERYTHING),
        },
    ),
    calls=CallTraits(
        first_overload_gives_result=True,
        methods_are_functions=True,
        future_takers=frozenset(
            {
                "run",
                "run_until_complete",
                "run_coroutine_threadsafe",
                "create_task",
                "ensure_future",
                "gather",
                "wait_for",
            }
        ),
        future_tests=frozenset({"iscoroutinefunction", "iscoroutine", "isawaitable"}),
        plain_decorators=frozenset({"final", "runtime_checkable", "total_ordering", "unique"}),
        constructors_return_anything=True,
    ),
    checks=CheckTraits(
        abstract_fails_on_construction=True,
        bases_that_skip_abstract_check=frozenset(
            {"BaseException", "dict", "list", "set", "frozenset", "tuple", "str", "bytes", "int", "float"}
        ),
        await_needs_future=True,
        expecting_calls=EXPECTING,
        silencers=("type: ignore", "pyright: ignore", "ty: ignore", "pylint: disable", "F821", "# noqa\n"),
    ),
)

_DOCSTRING = re.compile(r'''[\s:]*+(?:#.*+\s++)*+[rRuU]?("""|\'\'\'|"|')((?s:.*?))\1[ \t]*(?:#.*)?(?:\n|\Z)''')

LANGUAGES = {
    "python": Language(
        name="python",
        family="python",
        traits=TRAITS,
        parse=parse,
        extract=extract,
        modules=PythonModules,
        is_test_file=is_test_file,
        test_commands=test_commands,
        docstring=_DOCSTRING,
        standard_modules=sys.stdlib_module_names,
        manifest_names_package=False,
        special_names=r"__\w+|True|False|None",
        body_syntax=BODY_SYNTAX,
        layout=LAYOUT,
        prelude=PRELUDE_FOLDER,
    )
}
