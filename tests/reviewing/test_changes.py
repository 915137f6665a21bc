"""Which symbols changed, how that is put, and the line that stands for each."""

import pytest

from reviewbot.reviewing.model import Anchor
from tests.support.memory import MemoryFiles
from tests.support.reviews import analyse_texts, check_review, summaries


def _changes(old, new, path="a.py"):
    return analyse_texts({path: old}, {path: new}).changes


@pytest.mark.parametrize(
    ("old", "new", "kinds", "summary"),
    [
        ("", "def f(): ...", ["added"], "is new"),
        ("def f(): ...", "", ["removed"], "was removed"),
        ("def f(a): return a + 1", "def g(a): return a + 1", ["renamed"], "was renamed from `f`"),
        ("def f(): return 1", "def f(): return 2", ["body"], "was edited"),
        ("def f(a): ...", "def f(a, b): ...", ["signature"], "now requires `b`"),
        ("def f(a=1): ...", "def f(a): ...", ["signature"], "now requires `a`"),
        ("def f(a, b): ...", "def f(a): ...", ["signature"], "no longer takes `b`"),
        ("def f(a): ...", "def f(b): ...", ["signature"], "takes `b` in place of `a`"),
        ("def f(a): ...", "def f(*, a, b=1): ...", ["signature"], "takes `a` only by name and now also takes `b`"),
        ("def f(): ...", "async def f(): ...", ["signature"], "is now async"),
        ("class A(B): ...", "class A(C): ...", ["signature"], "now extends `C`"),
        ("", "class A:\n    def f(self): ...", ["added"], "is new"),
        (
            "def f(a):\n    if a:\n        g()\n        h()",
            "def f(a):\n    if a:\n        g()\n    h()",
            ["body"],
            "was edited",
        ),
        ("def f(a): return 'a'", "def f(a): return a", ["body"], "was edited"),
        (r"def f(): return 'a\nb'", r"def f(): return 'a\nc'", ["body"], "was edited"),
        ("start(1)", "start(1, 2)", ["body"], "changed its top-level code"),
    ],
)
def test_one_edit_is_one_change(old, new, kinds, summary):
    assert [(change.kinds, change.summary) for change in _changes(old + "\n", new + "\n")] == [(kinds, summary)]


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (
            "a.py",
            "def f(a):\n    return g(a, 'x')\n",
            'def f(\n    a,\n):\n    """Doc."""\n    return (g(a, "x"))  # note\n',
        ),
        ("a.py", "def f(): ...\ndef g(): ...\n", "import os\ndef g(): ...\ndef f(): ...\n"),
        (
            "a.ts",
            "export const f = (a) => { return 'x' }\n",
            'export const f = (a) => {\n  // note\n  return "x";\n};\n',
        ),
        (
            "a.go",
            "package a\nfunc f(a int) { g(a) }\n",
            "package a\n\n// f calls g.\nfunc f(\n\ta int,\n) {\n\tg(a)\n}\n",
        ),
        (
            "A.java",
            "class A { int f() { return 1; } }\n",
            "class A {\n  /** One. */\n  int f() {\n    return 1;\n  }\n}\n",
        ),
        ("a.rs", "fn f(a: u8) { g(a); }\n", "/// Calls g.\nfn f(\n    a: u8,\n) {\n    g(a,);\n}\n"),
    ],
)
def test_comments_layout_and_order_change_nothing(path, old, new):
    assert _changes(old, new, path) == []


def test_a_move_names_where_it_came_from_and_spares_the_members():
    (change,) = check_review("""
        #- old.py
        KEPT = 1
        - class Card:
        -     def charge(self): return 1
        #- new.py
        + class Card:
        +     def charge(self): return 1
    """).changes
    assert (change.symbol, change.old_symbol, change.kinds) == ("new.py::Card", "old.py::Card", ["moved"])


def test_overloads_are_one_change():
    analysis = check_review("""
        #- A.java
        class A {
            void f(int a) {}
        +     void f(int a, int b) {}
        }
    """)
    assert summaries(analysis) == {"A.java::A.f": "has a new form"}
    assert analysis.changes[0].kinds == ["signature"]


def test_anchors():
    analysis = check_review("""
        #- a.py
        - def gone(): return "something else entirely"
        def body():
        +     # A note.
        -     return 1
        +     return 2
        def shorter():
        -     prepare()
            return 3
        - def signature(): ...
        + def signature(a): ...
    """)
    assert {change.symbol[6:]: change.anchor for change in analysis.changes} == {
        "gone": Anchor("a.py", 1, "base"),
        "body": Anchor("a.py", 3),
        "shorter": Anchor("a.py", 5, "base"),
        "signature": Anchor("a.py", 6),
    }


def test_reformatting_one_of_two_identical_definitions_changes_nothing():
    twice = "if a:\n    def f(x): return x\nelse:\n    def f(x): return x\n"
    assert not analyse_texts({"a.py": twice}, {"a.py": twice.replace("return x", "return (x)", 1)}).changes


def test_only_an_edit_that_may_be_layout_is_parsed_again(monkeypatch):
    asked, real = [], MemoryFiles.fingerprints
    monkeypatch.setattr(MemoryFiles, "fingerprints", lambda files, wanted: asked.extend(wanted) or real(files, wanted))
    old = "class A:\n    def f(self):\n        g(1)\n\n    def h(self): ...\n"
    assert [(one.symbol, one.kinds) for one in _changes(old, old.replace("g(1)", "k(1)"))] == [("a.py::A.f", ["body"])]
    assert not asked
    assert not _changes(old, old.replace("g(1)", "g( 1 )  # k(1)"))
    assert [one.kinds for one in _changes(old, old.replace("g(1)", "g(2)"))] == [["body"]]
    assert asked == ["a.py"] * 4


def test_a_field_is_renamed_only_if_it_keeps_its_place_or_much_of_its_name():
    analysis = check_review("""
        #- item.ts
        export interface Item {
        + entityTypeId: string
        + syncedEntities: boolean
          id: number
        - size: bigint
        + weight: bigint
          name: symbol
        - locationId: string
        - syncedItems: boolean
        }
    """)
    renamed = {change.symbol: change.old_symbol for change in analysis.changes if "renamed" in change.kinds}
    assert renamed == {
        "item.ts::Item.weight": "item.ts::Item.size",
        "item.ts::Item.syncedEntities": "item.ts::Item.syncedItems",
    }


@pytest.mark.parametrize(("added", "is_edit"), [("left-pad", False), ("shared", True)])
def test_pinning_a_package_edits_a_manifest_only_if_the_repository_has_that_package(added, is_edit):
    manifest = '{\n"dependencies": {\n"react": "^18.2.0"%s\n}\n}\n'
    base = {"a.ts": "export const a = 1;", "shared/package.json": '{"name": "shared"}', "package.json": manifest % ""}
    analysis = analyse_texts(base, base | {"package.json": manifest % f',\n"{added}": "^1.3.0"'})
    assert any(edit.configures for edit in analysis.comparison.edits.all) == is_edit


@pytest.mark.parametrize(("line", "is_edit"), [('addopts = "-q"', False), ('pythonpath = ["tools"]', True)])
def test_a_python_manifest_is_edited_only_if_it_moves_a_root(line, is_edit):
    manifest = "[tool.pytest.ini_options]\n"
    base = {"tools/helper.py": "x = 1\n", "tests/test_a.py": "import helper\n", "pyproject.toml": manifest}
    analysis = analyse_texts(base, base | {"pyproject.toml": f"{manifest}{line}\n"})
    assert any(edit.configures for edit in analysis.comparison.edits.all) == is_edit


@pytest.mark.parametrize(("rest", "words"), [("**options", "no longer declares `url`"), ("", "no longer takes `url`")])
def test_a_parameter_that_keywords_still_cover_is_only_no_longer_declared(rest, words):
    base = {"a.py": "def tab(*, url, size, **options): ...\n"}
    (change,) = analyse_texts(base, {"a.py": f"def tab(*, size, {rest}): ...\n"}).changes
    assert change.summary.startswith(words)
