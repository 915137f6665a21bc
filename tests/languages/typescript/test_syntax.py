import random

import pytest

from reviewbot.facts import Flag
from tests.support.memory import MemoryFiles, all_fingerprints


def facts_of(text, path="a.ts"):
    return MemoryFiles({path: text}).facts(path)


def fingerprints_of(text):
    return all_fingerprints(MemoryFiles({"a.tsx": text}), "a.tsx")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.ts", "export type * from './a'\nexport type * as B from './b'"),
        ("a.ts", "interface Box<\n  /** a */\n  out T extends U,\n  // b\n  in V,\n> {}"),
        ("a.ts", "interface Box<in out T, in U extends T, out V = T> {}"),
        ("a.ts", "load<typeof import('a')>()"),
        ("a.ts", "let a: import('a').B[]\nlet b: import('a').B<C>"),
        ("a.ts", "let a: (typeof undefined | string)[]"),
        ("a.ts", r"let a = String.raw`b\u00 \xy`"),
        ("a.ts", "class A { static accessor size = 1 }"),
        ("a.ts", "interface Get {\n  <K>(key: K): Map<K>\n  // other\n  <\n    K\n  >(key: K): K\n}"),
        ("a.ts", "interface Filter {\n  in?: string\n  in2?: string\n}"),
        ("a.ts", "export { default } from './a.json' with { type: 'json' }"),
        ("a.tsx", '<a href="?a=1&b=2">this & that</a>'),
        ("a.js", '<a href="?a=1&b=2">this & that</a>'),
        ("a.tsx", "const A = styled.li<{ level: number; on?: boolean }>`\n  margin: ${(p) => p.level}px;\n`;"),
        ("a.tsx", "const A = styled(B.C)<Props & {\n  $size?: () => number;\n}>`\n  inset: 0;\n`;"),
        ("a.js", "// @flow\nfunction a(b: string): number {}"),
    ],
)
def test_valid_code_that_the_grammar_rejects_is_read(path, text):
    assert facts_of(text, path).errors == []


def test_a_real_error_stays_one():
    assert facts_of("export type * from './a'\nfunction f( {\n").errors


@pytest.mark.parametrize(
    "text",
    [
        "a" + " + a" * 3000,
        "a" + " && f(a)" * 3000,
        "if (a) b()" + "\nelse if (a) b()" * 3000,
        "type A = 0" + " | 1" * 3000,
        "a ? b : " * 3000 + "c",
    ],
    ids=["sum", "conjunction", "else-if", "union", "conditional"],
)
def test_long_chains_are_read(text):
    assert facts_of(text).errors == []


SAMPLE = """
import a, { b as c } from './a'; export * as d from './d'; const { e, f: [g = 1], ...h } = require('e')
@mark export default class A<T extends B = C> extends D<T> implements E { constructor(private x: T) { super() }
  static async *m?<U>(this: A, ...r: [a: 1, b?: U]): x is T { for await (const y of r) yield y } get z() { return 1 } }
interface I { (a): T; new (a): T; [k: string]: T['a'] } type M = { [K in keyof T]?: T extends infer U ? U : never }
enum N { O = 1 } namespace P.Q { export const r = <S a={1} {...b}>c {d}</S> } declare global { var t: typeof u }
try { module.exports = { v() { this.w ??= a?.[0]!.b`c${d}` as X } } } catch ({ e }) { if (!e) throw new Y() }
Z.prototype.a = function () { switch (a) { case 1: return a ? b : c } }; it('works', async () => await import('z'))
"""


@pytest.mark.parametrize("path", ["a.ts", "a.tsx", "a.js"])
def test_a_half_typed_file_still_has_facts(path):
    chance = random.Random(1)
    for _ in range(120):
        start = chance.randrange(len(SAMPLE))
        facts = facts_of(SAMPLE[:start] + SAMPLE[start + chance.randrange(1, 30) :], path)
        assert all(0 <= site.expression < len(facts.expressions) for site in facts.sites)


def test_tests_are_symbols_named_by_their_titles():
    facts = facts_of("describe('cart', () => { it.each([1])('adds %s', () => {}); items('x', () => {}) })")
    assert [each.name for each in facts.definitions if each.flags & Flag.TEST] == ["cart", "adds %s"]


def test_a_function_raises_what_it_does_not_catch():
    facts = facts_of("function f() { try { throw new Caught() } catch { throw new errors.Escapes() } }")
    assert facts.definitions[1].raises == ["Escapes"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("const f = x => g('a', [1])", 'const f = (x) => /* why */ g("a", [1,],);'),
        ("function f() { return <a b='c'>one two</a> }", 'function f() { return (<a b="c">\n  one\n  two\n</a>) }'),
        ("type A = 'a' | 'b'", "type A =\n  | 'a'\n  | 'b'"),
        ("interface A { a: 1, b: 2 }", "interface A {\n  a: 1;\n  b: 2;\n}"),
    ],
)
def test_formatting_is_no_change(before, after):
    assert fingerprints_of(before) == fingerprints_of(after)


@pytest.mark.parametrize(
    ("before", "after"),
    [("g()", "g"), ("(a + b) * c", "a + b * c"), ("a | b", "a & b"), ("g('a')", "g(a)"), ("[, a] = b", "[a] = b")],
)
def test_small_edits_are_changes(before, after):
    assert fingerprints_of(f"function f() {{ {before} }}") != fingerprints_of(f"function f() {{ {after} }}")
