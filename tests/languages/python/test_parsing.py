"""Odd, broken and reformatted Python."""

import random
from pathlib import Path

import pytest

from reviewbot.languages.python import LANGUAGES, calls
from reviewbot.languages.python.modules import PRELUDE_FOLDER
from tests.support.calls import check_calls
from tests.support.memory import fingerprints_of

PYTHON = LANGUAGES["python"]


def facts(source):
    return PYTHON.extract(PYTHON.parse(source), source)


def test_valid_code_that_the_grammar_rejects_keeps_its_positions():
    code = """
        #- a.py
        def f[T = dict[str, int], U = "]"](x: T): ...
        class Box:
            def run(self):
                return (self.  # a comment
          size() +
          1)
            def size(self):
                return (self.
          run())      # -> a.py::Box.run
        f(1)          # -> a.py::f
    """
    check_calls(code)
    assert facts(b"class A:\n    def f(self):\n        return (a.\n  b)\ntype X[T = int] = T\n").errors == []


def test_a_real_syntax_error_is_reported():
    assert facts(b"x = 1\ndef f(:\n    pass\n").errors == [2]


@pytest.mark.parametrize("link", [" + f()", " or f()"])
def test_long_chains_lose_no_call(link):
    assert len(facts(f"x = f(){link * 5000}\n".encode()).sites) == 5001


def test_nesting_too_deep_to_follow_costs_only_its_statement():
    result = facts(b"x = " + b"[" * 20000 + b"]" * 20000 + b"\ndef f(): ...\n")
    assert result.errors == [1]
    assert result.definitions[-1].name == "f"


def test_damaged_code_never_raises():
    source, chance = Path(calls.__file__).read_bytes()[:4000], random.Random(1)
    for _ in range(100):
        start = chance.randrange(len(source))
        assert facts(source[:start] + source[start + chance.randrange(40) :]).definitions


@pytest.mark.parametrize("stub", sorted(PRELUDE_FOLDER.glob("*.pyi")), ids=lambda path: path.name)
def test_the_prelude_parses(stub):
    assert facts(stub.read_bytes()).errors == []


def fingerprints(body):
    return fingerprints_of("a.py", f"def f(a, b):\n    {body}\n")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("return 'it\\'s'", 'return "it\'s"'),
        ("return 'a' 'b'", "return u'ab'"),
        ("return f'{a}: {b[\"x\"]}'", "return f\"{a}: {b['x']}\""),
        ("return g(a, b)", "return (g(\n        a,  # why\n        b,\n    ))"),
        ("return a", '"""Docs."""\n    return a'),
        ("return a, b", "return (a, b)"),
        ("for (x, y) in a: b()", "for x, y in a:\n        b()"),
        ("return 0XFF + \\\n 1000", "return 0xff + 1_000"),
        ("pass", "..."),
    ],
)
def test_a_formatter_changes_nothing(before, after):
    assert fingerprints(before) == fingerprints(after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("return (a)", "return (a,)"),
        ("return a[b]", "return a[b,]"),
        ("return a", "return a()"),
        ("return a", "return 'a'"),
        ("return ()", "return"),
        ("return 'a'", "return b'a'"),
        ("return '\\n'", "return r'\\n'"),
        ("return f'{a}'", "return '{a}'"),
        ("return f'{a}\\n'", "return rf'{a}\\n'"),
        ("return (a + b) * a", "return a + b * a"),
        ("return g((a, b))", "return g(a, b)"),
        ("if a:\n        b()\n        a()", "if a:\n        b()\n    a()"),
    ],
)
def test_small_real_edits_count(before, after):
    assert fingerprints(before) != fingerprints(after)
