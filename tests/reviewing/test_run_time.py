"""Breaks that only running the code would show. Each sample is also run, so the interpreter is the judge."""

# ruff: noqa: E501

import shutil
import subprocess
import sys

import pytest

from tests.support.reviews import analyse_texts, check_review

HOOK = "class Base:\n    def __init_subclass__(cls, {}): ...\n"
META = "class Meta(type):\n    def __new__(mcs, name, bases, body, {}):\n        return super().__new__(mcs, name, bases, body)\n"
PLAIN = "class Base: ...\n"
PROPERTY = "class Base:\n    @property\n    def name(self): ...\n"
ASSIGNS = "class Job(Base):\n    def __init__(self):\n        self.name = 1\nJob()\n"
TITLED = "class Base:\n    def __init__(self, title): ...\n"
PAGE = "class Page(Base):\n    def __init__(self):\n        super().__init__(1)\nPage()\n"
COMPUTED = "NAMES = [{}]\nclass Base:\n    def __init__(self):\n        for name in NAMES: setattr(self, f'get_{{name}}', int)\n"
GETTER = "    def get_size(self): ...\n"
HANDS_ON = "class Base:\n    def __getattr__(self, name): return int\n"
STORE = "from base import *\nclass Pool:\n    def __init__(self):\n        self.held = {}\n"
STORE += "    def go(self):\n        self.held[1] = Base()\n        self.held[1].get_size()\nPool().go()\n"
INTERNAL = "class Base:\n    def _count_open_items(self{}): ...\n"

PYTHON = {
    "hook gains a keyword": (HOOK.format("a"), HOOK.format("a, b"), "class C(Base, a=1): ...", True),
    "hook gains a default": (HOOK.format("a"), HOOK.format("a, b=0"), "class C(Base, a=1): ...", False),
    "hook takes any": (HOOK.format("a"), HOOK.format("**more"), "class C(Base, a=1): ...", False),
    "hook is removed": (HOOK.format("a"), PLAIN, "class C(Base, a=1): ...", True),
    "hook is added": (PLAIN, HOOK.format("a"), "class C(Base): ...", True),
    "hook is given a spread": (HOOK.format("**k"), HOOK.format("a"), "class C(Base, **{'a': 1}): ...", False),
    "metaclass renames": (META.format("a"), META.format("b"), "class C(metaclass=Meta, a=1): ...", True),
    "metaclass is inherited": (
        META.format("a=0"), META.format("b=0"), "class C(metaclass=Meta): ...\nclass D(C, a=1): ...", True
    ),
    "metaclass takes the keyword": (
        META.format("a=0") + HOOK.format("a=0"), META.format("a=0") + PLAIN, "class C(Base, metaclass=Meta, a=1): ...", False
    ),
    "property over a field": (PLAIN, PROPERTY, ASSIGNS, True),
    "property with a setter": (PLAIN, PROPERTY + "    @name.setter\n    def name(self, new): ...\n", ASSIGNS, False),
    "property that is hidden": (PLAIN, PROPERTY, ASSIGNS.replace(":\n", ":\n    name = 0\n", 1), False),
    "cached property": (PLAIN, "from functools import *\n" + PROPERTY.replace("@", "@cached_"), ASSIGNS, False),
    "constructor is lost": (TITLED, PLAIN, PAGE, True),
    "constructor is generated": (TITLED, "import dataclasses\n@dataclasses.dataclass\nclass Base:\n    title: int\n", PAGE, False),
    "constructor is a library's": (TITLED, "class Base(Exception): ...\n", PAGE, False),
    "mangled name": ("class Base:\n    def __seal(self): ...\n", "class Base:\n    def __seal(self, key): ...\n", "Base()._Base__seal()", True),
    "mangled name is gone": ("class Base:\n    def __seal(self): ...\n", "class Base:\n    size = 1\n", "Base()._Base__seal()", True),
    "member of an open class": (COMPUTED.format("") + GETTER, COMPUTED.format(""), "Base().get_size()", True),
    "member is now computed": (COMPUTED.format("") + GETTER, COMPUTED.format("'size'"), "Base().get_size()", False),
    "member is handed on": (HANDS_ON + GETTER, HANDS_ON, "Base().get_size()", False),
    "member of a stored value": ("class Base:\n" + GETTER, PLAIN, STORE, True),
    "one receiver of two is known": ("class Base:\n" + GETTER, PLAIN, "def go(other): (other or Base()).get_size()\ngo(0)", True),
    "internal name": (INTERNAL.format(""), INTERNAL.format(", kind"), "def go(x): x._count_open_items()\ngo(Base())", True),
    "guard for another error": ("def f(): ...\n", "", "import base\ntry: base.f()\nexcept TypeError: ...", True),
    "guard for this error": ("def f(): ...\n", "", "import base\ntry: base.f()\nexcept AttributeError: ...", False),
}  # fmt: skip

FUNCTION = "module.exports = function format() {};\n"
JAVASCRIPT = {
    "function becomes an object": (FUNCTION, "function format() {}\nmodule.exports = { format };\n", True),
    "function becomes a member": (FUNCTION, "exports.format = function format() {};\n", True),
    "function gains a member": (FUNCTION, FUNCTION + "module.exports.format = module.exports;\n", False),
    "function is made": (FUNCTION, "module.exports = Object.assign(() => {}, { size: 1 });\n", False),
}


def check(folder, command, snapshots, breaks):
    for texts, fails in zip(snapshots, (False, breaks), strict=True):
        for path, text in texts.items():
            (folder / path).write_text(text)
        assert bool(subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode) == fails
    assert any(finding.verdict == "breaks" for finding in analyse_texts(*snapshots).findings) == breaks


@pytest.mark.parametrize(("before", "after", "use", "breaks"), PYTHON.values(), ids=PYTHON)
def test_python_breaks_where_the_interpreter_fails(tmp_path, before, after, use, breaks):
    snapshots = [{"base.py": text, "use.py": f"from base import *\n{use}\n"} for text in (before, after)]
    check(tmp_path, [sys.executable, "-B", "use.py"], snapshots, breaks)


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
@pytest.mark.parametrize(("before", "after", "breaks"), JAVASCRIPT.values(), ids=JAVASCRIPT)
def test_javascript_breaks_where_node_fails(tmp_path, before, after, breaks):
    use = 'const render = require("./format");\nrender();\n'
    check(tmp_path, ["node", "use.js"], [{"format.js": text, "use.js": use} for text in (before, after)], breaks)


def test_a_fallback_does_not_supply_a_name_whose_import_fails_unless_that_is_guarded():
    check_review("""
        #- core.py
        - def fill(): ...
        - def drain(): ...
        size = 1
        #- api.py
        from core import fill  # breaks [missing-name]
        try:
            from core import drain
        except ImportError:
            pass
        def __getattr__(name):
            return print
        #- use.py
        import api
        api.fill()  # breaks [missing-name]
        api.drain()
    """)


def test_a_class_statement_is_told_what_its_hook_asks_for():
    check_review("""
        #- plugin.py
        class Plugin:
        -     def __init_subclass__(cls, name): ...
        +     def __init_subclass__(cls, name, version): ...
        #- use.py
        from plugin import Plugin
        class Csv(Plugin, name="csv"): ...  # breaks [class-keywords]: passes no `version` in its class statement
        + class Tsv(Plugin, name="tsv", version=1): ...
    """)


def test_a_module_that_the_caller_puts_first_on_the_path_leaves_a_doubt():
    check_review("""
        #- util.py
        - def helper(a): ...
        + def helper(a, b): ...
        #- legacy/util.py
        def helper(a): ...
        #- old.py
        import sys
        sys.path.insert(0, "legacy")
        from util import helper
        helper(1)                       # likely
        #- new.py
        import sys
        sys.path.insert(0, ".")
        from util import helper
        helper(1)                       # breaks [missing-argument]
    """)


def test_a_fixture_may_give_a_tests_class_its_attribute():
    check_review("""
        #- tests/test_import.py
        import pytest
        @pytest.fixture
        def rows(request: pytest.FixtureRequest):
            request.cls.data = []
        class TestImport:
        -     def data(self): ...
            def test_count(self):
                assert self.data        # affected
    """)


def test_a_guess_at_a_function_is_no_likely_break_where_a_method_has_the_name():
    check_review("""
        #- item.py
        - def verify(file, encoding): ...
        + def verify(file, encoding, most): ...
        #- sharing.py
        class Sharing:
            def verify(self): ...
        #- auth.py
        def check(hasher, password, digest):
            return hasher.verify(password, digest)      # ambiguous
    """)
