"""The symbols and fingerprints of one Go file."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewbot.facts import Flag, Visibility
from reviewbot.languages.go import LANGUAGES
from tests.support.memory import fingerprints_of

GO = LANGUAGES["go"]
PRELUDE = {file.name: file.read_text(encoding="utf-8") for file in GO.prelude.iterdir()}
SAMPLE = """package shop
import ("fmt"; . "os")
type Cart[T any] struct { items []T `json:"items"`; *fmt.Base }
func (c *Cart[T]) Add(first T, rest ...T) (n int, err error) {
    for i, item := range rest { if v, ok := any(item).(Cart[T]); ok { return v.Add(first) } else if i > 0 { n++ } }
    switch v := any(c).(type) { case nil, int: go fmt.Println(v); default: select { case x := <-ch: _ = x } }
    return len(map[string][]Cart[T]{"a": {{items: make([]T, 1)}}}), f[int, T](func() {})
}
"""


def facts_of(text):
    source = text.encode()
    return GO.extract(GO.parse(source), source)


def prints_of(text):
    return fingerprints_of("a.go", f"package a\n{text}")


@pytest.mark.parametrize("name", PRELUDE)
def test_the_prelude_parses(name):
    assert facts_of(PRELUDE[name]).errors == []


def test_a_capital_letter_exports():
    facts = facts_of("package a\nfunc Über() {}\nfunc über() {}\nvar _Hidden, Shown int\ntype t struct{ F int }")
    assert [each.name for each in facts.definitions[1:] if each.visibility is Visibility.PUBLIC] == [
        "Über",
        "Shown",
        "F",
    ]


def test_tests_are_what_go_test_runs():
    functions = [
        "TestA(t *T)",
        "Test_b(t *T)",
        "FuzzC(f *F)",
        "Example()",
        "Testify(t *T)",
        "TestMain(m *M)",
        "TestD()",
    ]
    facts = facts_of("package a\n" + "".join(f"func {each} {{}}\n" for each in functions))
    assert [each.name for each in facts.definitions if each.flags & Flag.TEST] == [
        "TestA",
        "Test_b",
        "FuzzC",
        "Example",
    ]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("func f(a int) { g(a, 1) }", "// Doc.\nfunc f(\n\ta int,\n) {\n\tg(\n\t\ta, /* one */ 1,\n\t)\n}\n"),
        ("func f() { if (a) { b(); c() } }", "func f() {\n\tif a {\n\t\tb()\n\t\tc()\n\t}\n}"),
        ("func f(a interface{}) { g(0XFF) }", "func f(a any) { g(0xff) }"),
        ("func f() (error) {}", "func f() error {}"),
        ("type T struct{ a int; b int }", "type T struct {\n\ta int // A.\n\tb int\n}"),
    ],
)
def test_layout_is_no_change(before, after):
    assert prints_of(before) == prints_of(after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("func f() { g((a + b) * c) }", "func f() { g(a + b*c) }"),
        ("func f() { g(h) }", "func f() { g(h()) }"),
        ("func f() { g(a, b) }", "func f() { g(a(b)) }"),
        ('func f() { g("a b") }', 'func f() { g("a  b") }'),
        ('func f() { g("") }', 'func f() { g(" ") }'),
        ('func f() { g("(") }', 'func f() { g(")") }'),
        ("func (t T) f() {}", "func (t *T) f() {}"),
        ('type T struct{ a int `json:"a"` }', 'type T struct{ a int `json:"b"` }'),
    ],
)
def test_a_small_edit_is_a_change(before, after):
    assert prints_of(before) != prints_of(after)


@pytest.mark.parametrize(
    "body",
    ["_ = " + " + ".join(["g()"] * 3000), " else ".join(["if g() {}"] * 3000), "b" + ".g()" * 3000],
    ids=["sum", "else if", "calls"],
)
def test_long_chains_do_not_overflow_the_stack(body):
    facts = facts_of(f"package a\nfunc f(b B) {{\n{body}\n}}")
    assert sum(site.line == 3 for site in facts.sites) == 3000


@settings(max_examples=200)
@given(st.integers(0, len(SAMPLE)), st.integers(0, 40))
def test_a_half_typed_file_still_gives_facts(start, length):
    facts = facts_of(SAMPLE[:start] + SAMPLE[start + length :])
    assert all(0 <= site.expression < len(facts.expressions) for site in facts.sites)
