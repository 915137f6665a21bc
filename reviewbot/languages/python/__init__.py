"""Python, and its stub files."""

from reviewbot.languages.language import Language
from reviewbot.languages.python.extract import extract
from reviewbot.languages.python.layout import LAYOUT
from reviewbot.languages.python.modules import PRELUDE_FOLDER, PythonModules, is_test_file
from reviewbot.languages.python.parsing import parse
from reviewbot.languages.rules import Rules

RULES = Rules(
    late_names=True,
    tests_by_name=True,
    null_name="None",
    type_body_is_scope=True,
    star_skips_prefix="_",
    root_type="object",
    tuple_type="tuple",
    future_type="__Coroutine",
    call_member="__call__",
    index_member="__getitem__",
    constructors=("__init__", "__new__"),
    dynamic_members=True,
    abstract_fails_on_construction=True,
    await_needs_future=True,
    future_members=frozenset({"send", "throw", "close", "cr_await", "cr_code", "cr_frame", "cr_running", "__await__"}),
)

LANGUAGES = {
    "python": Language(
        name="python",
        family="python",
        rules=RULES,
        parse=parse,
        extract=extract,
        modules=PythonModules,
        is_test_file=is_test_file,
        layout=LAYOUT,
        prelude=PRELUDE_FOLDER,
    )
}
