import random

import pytest

from reviewbot.facts import Flag, Role, Use
from reviewbot.languages.java import LANGUAGES
from tests.support.calls import check_calls
from tests.support.memory import fingerprints_of

JAVA = LANGUAGES["java"]
SAMPLE = """
@Note package a.b;
import static x.Y.*; import x.y.Z;
public sealed class A<T extends B & C> extends D<T>.E implements F, g.H<? extends X, ?> permits Q {
    @a.B(x = 1, y = {2, @C}) @D("s") static final int[] a[] = {1}, b;
    static { x(); }
    A(A this, final @N int... r) throws E { <T>this(1); }
    <U> U m(int x[])[] {
        var v = new a.B<>(1) { }; o.new I(); A.super.m(); A.this.x = 1; super.x++; int[].class.x();
        Object f = A::new, g = int[]::new, h = List<X>::size; f = (var a, int b) -> 2;
        for (int i = 0;; i++) {} for (final var x : y) z();
        try (var r = o(); q) {} catch (final A | B e) {} finally {}
        int k = switch (o) { case A a when a.x() -> 1; case P(var x, Q(int y)) -> { yield 2; } default -> 3; };
        if (!(o instanceof A a)) return (A & B) c ? new int[3][] : new int[] {1}; else l: a[0] += -1L;
    }
    enum E implements I { A(1) { void m() {} }, B; int x; }
    record R<T>(int x, T... y) implements I { R {} }
    @interface N { int v() default 1; }
}
"""


def facts_of(text):
    source = text.encode()
    return JAVA.extract(JAVA.parse(source), source)


def test_a_damaged_file_still_gives_facts():
    assert not facts_of(SAMPLE).errors
    chance = random.Random(0)
    for _ in range(300):
        start = chance.randrange(len(SAMPLE))
        facts = facts_of(SAMPLE[:start] + SAMPLE[start + chance.choice([1, 3, 12, 2000]) :])
        assert bool(facts.errors) == bool(facts.definitions[0].flags & Flag.DAMAGED)


@pytest.mark.parametrize(
    "text",
    [
        "class A { void m(String @Nullable ... names) {} }",
        "class A { char c = '\0'; boolean b = o instanceof C.D(final E e); }",
        "class A { void m() { switch (o) { case final B b -> {} case C.D(int x) -> {} case E _, F _ -> {} } } }",
        "class A { boolean m() { return o instanceof C.D(int x); } }",
        "import module java.base;\nclass A {}",
        "module a.b { requires c; provides x.Y with z.W; }",
    ],
)
def test_newer_syntax_is_no_error(text):
    assert not facts_of(text).errors


@pytest.mark.parametrize(
    "body",
    [
        "int x = " + "n + " * 3000 + "n;",
        "if (n == 0) {} else " * 3000 + "{}",
        "int x = " + "n == 0 ? 1 : " * 3000 + "2;",
        "this" + ".self()" * 150 + ";",
    ],
    ids=["sum", "else-if", "conditional", "calls"],
)
def test_a_long_chain_hides_nothing_after_it(body):
    check_calls(f"""
        #- A.java
        class A {{
            A self() {{ return this; }}
            void go(int n) {{
                {body}
                go(n);      // -> A.java::A.go
            }}
        }}
    """)


def test_sites_say_how_a_result_is_used_and_what_is_caught():
    facts = facts_of("""class A { Object m() throws Gone {
        try { a(); } catch (java.io.IOException | Lost e) { throw new Again(); }
        try { throw new Held(); } catch (Held e) {}
        b().x = 1; if (c() == null) return d(); return null; } }""")
    calls = {
        facts.expressions[facts.expressions[site.expression].callee].name: site
        for site in facts.sites
        if site.role is Role.CALL
    }
    assert [calls[name].use for name in "abcd"] == [Use.DISCARDED, Use.DEREFERENCED, Use.OTHER, Use.RETURNED]
    assert (calls["a"].catches, calls["b"].catches) == (("IOException", "Lost"), ())
    assert facts.tested == [calls["c"].expression]
    assert facts.definitions[2].raises == ["Gone", "Again"]


def test_tests_are_known_by_annotation_or_by_junit_3_convention():
    facts = facts_of("""
        class NewTest { @Test void a() {} @org.junit.jupiter.params.ParameterizedTest void b(int n) {} void testC() {} }
        class OldTest extends TestCase { public void testD() {} public void testE(int n) {} }""")
    assert [one.name for one in facts.definitions if one.flags & Flag.TEST] == ["a", "b", "testD"]


@pytest.mark.parametrize(
    ("path", "is_test"),
    [
        ("core/src/test/java/a/Fixtures.java", True),
        ("app/src/androidTest/java/a/Screen.java", True),
        ("a/MoneyTest.java", True),
        ("src/main/java/a/test/LoadTest.java", False),
        ("a/Contest.java", False),
    ],
)
def test_test_files(path, is_test):
    assert JAVA.is_test_file(path) is is_test


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("int[] a = {1, 2};", "/** Doc. */ int[] a = {\n1, // one\n2,\n};", True),
        ("int m() { return a + b; }", "int m() { return (a + b); }", True),
        ("int m() { return (a + b) * c; }", "int m() { return a + b * c; }", False),
        ('String s = "a b";', 'String s = "a  b";', False),
        ('String s = "a,";', 'String s = "a";', False),
    ],
)
def test_only_layout_leaves_fingerprints_alone(old, new, same):
    before, after = (fingerprints_of("A.java", f"class A {{ {text} }}") for text in (old, new))
    assert (before == after) is same
