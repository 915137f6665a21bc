"""What a new body changes for a caller, in each core language."""

# ruff: noqa: E501 - each sample is one row of a table.

import re

import pytest

from reviewbot.config import Settings
from reviewbot.reviewing.model import Review
from reviewbot.reviewing.selection import mark_inline, worth_a_comment
from tests.support.reviews import analyse_texts

# For each language: the library's path and frame, the user's path and frame, and one caller.
FRAMES = {
    "py": ("lib.py", "CODE\n", "use.py", "from lib import *\nCODE\n", "def NAME(n): CODE"),
    "ts": ("lib.ts", "CODE\n", "use.ts", 'import { it, Kind } from "./lib";\nCODE\n', "function NAME(n: number) { CODE; }"),
    "go": ("p/lib.go", "package p\nCODE\n", "p/use.go", "package p\nCODE\n", "func NAME(n int) any { CODE }"),
    "java": ("Lib.java", "class Lib {\nCODE\n}", "Use.java", "class Use extends Lib {\nCODE\n}", "Object NAME(int n) { CODE; }"),
    "rs": ("src/util.rs", "CODE\n", "src/lib.rs", "mod util; use util::*;\nCODE\n", "fn NAME(n: i32) -> i32 { CODE; }"),
}  # fmt: skip
MANIFESTS = {"go.mod": "module m\n", "Cargo.toml": '[package]\nname = "m"\n[dependencies]\nlog = "0.4"\n'}


def versions(code):
    """Return the old and the new text of code in which `«old¦new»` marks each edit."""
    return [re.sub(r"(?s)«(.*?)¦(.*?)»", side, code) for side in (r"\1", r"\2")]


def review(language, code, *callers):
    """Review an edited library. Each caller is a body, on a line of its own."""
    path, frame, user, user_frame, caller = FRAMES[language]
    old, new = versions(code)
    lines = [caller.replace("NAME", f"c{at}").replace("CODE", body) for at, body in enumerate(callers)]
    base = MANIFESTS | {path: frame.replace("CODE", old), user: user_frame.replace("CODE", "\n".join(lines))}
    analysis = analyse_texts(base, base | {path: frame.replace("CODE", new)})
    made = Review(base="a", head="b", changes=analysis.changes, findings=analysis.findings)
    mark_inline(made, Settings())
    assert {f"c{at}" for at in range(len(callers))} <= {finding.caller[-2:] for finding in made.findings}
    return made


def shown(made):
    return sorted({int(finding.caller[-1]) for finding in made.findings if finding.inline})


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("py", "import log\ndef it(a):\n «t¦tax» = a * 2\n «¦log.debug('%s', tax)»\n return «t + t¦tax + tax»"),
        ("ts", "export function it(a: number) { «let t¦const u: number» = a * 2; «¦console.log(u);» return «t + t¦u + u»; }"),
        ("go", 'import "log"\nfunc it(a int) int { «t¦u» := a * 2; «¦log.Printf("%d", u);» return «t + t¦u + u» }'),
        ("java", 'int it(int a) { int «t¦u» = a * 2; «¦if (LOG.isDebugEnabled()) LOG.debug("u");» return «t + t¦u + u»; }'),
        ("rs", 'pub fn it(a: i32) -> i32 { let «t¦u» = a * 2; «¦log::debug!("{}", u);» «return t + t;¦u + u» }'),
        ("py", "def «calc¦fee»(a): return a * 3 + 1\ndef it(a): return a + «calc¦fee»(a)"),
        ("ts", "function «calc¦fee»(a: number) { return a * 3; }\nexport function it(a: number) { return «calc¦fee»(a); }"),
        ("go", "func «calc¦fee»(a int) int { return a * 3 }\nfunc it(a int) int { return «calc¦fee»(a) }"),
        ("java", "int «calc¦fee»(int a) { return a * 3; }\nint it(int a) { return «calc¦fee»(a); }"),
        ("rs", "fn «calc¦fee»(a: i32) -> i32 { a * 3 + 1 }\npub fn it(a: i32) -> i32 { «calc¦fee»(a) }"),
        ("py", "«¦def fee(b):\n c = b * 3\n return c + c»\ndef it(a):\n «t = a * 3\n return t + t¦return fee(a)»"),
        ("ts", "«¦const fee = (b: number) => b * 3;»\nexport function it(a: number) { return 1 + «a * 3¦fee(a)»; }"),
        ("go", "«func fee(b int) int { return b * 3 }¦»\nfunc it(a int) int { return 1 + «fee(a)¦a * 3» }"),
        ("java", "«¦static final int RATE = 3;»\nint it(int a) { return a * «3¦RATE»; }"),
        ("rs", "«¦fn fee(b: i32) -> i32 { b * 3 }»\npub fn it(a: i32) -> i32 { «a * 3¦let x = fee(a); x» }"),
        ("py", "def it(a«¦, digits=2»): return round(a, «2¦digits»)"),
        ("py", "def it(a«¦, limit=None»): return fetch(a«¦, limit=limit»)"),
        ("ts", "export function it(a: number«¦, cap?: number») { «¦if (cap !== undefined) return cap;» return a; }"),
        ("py", "def it(a):\n if a: raise KeyError('no «itme¦item»')\n return a"),
        ("go", 'func it(a int) error { return errors.New("no «itme¦item»") }'),
        ("java", 'int it(int a) { if (a > 0) throw new Error("no «itme¦item»"); return a; }'),
    ],
)  # fmt: skip
def test_what_no_caller_can_see_gets_no_comment(language, code):
    made = review(language, code, "return it(n)")
    assert worth_a_comment(made) == []
    assert all(finding.incidental for finding in made.findings if finding.changed.endswith("it") and finding.hops == 1)


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("py", "def it(a): return a / 10«¦ * 60»"),
        ("ts", "export const it = (a: number) => a / 10«¦ * 60»;"),
        ("go", "func it(a int) int { return a / 10«¦ * 60» }"),
        ("java", "int it(int a) { return a / 10«¦ * 60»; }"),
        ("rs", "pub fn it(a: i32) -> i32 { a / 10«¦ * 60» }"),
    ],
)
def test_a_shared_function_says_what_it_now_returns_and_what_each_caller_does(language, code):
    made = review(language, code, "return wait(it(n))", "it(n); return 1", "return it(n)", "return 1 + it(n)")
    [impact] = worth_a_comment(made)
    assert impact.change.summary == "now returns `a / 10 * 60`, not `a / 10`"
    assert shown(made) == [0, 2, 3]
    passing, returning, adding = (finding.reason for finding in impact.shown)
    assert (passing, returning) == ("passes the result to `wait`", "returns the result")
    assert adding.startswith("uses the result in `")


@pytest.mark.parametrize(
    ("language", "code", "call", "is_same"),
    [
        ("rs", "pub struct Cup { a: i32 }\nimpl Cup { pub fn it(a: i32) -> Cup { «Cup¦Self» { a } } }", "Cup::it(n).a", True),
        ("rs", "pub enum Cup { A, B }\nimpl Cup { pub fn it(a: i32) -> Cup { «Cup¦Self»::A } }", "Cup::it(n) as i32", True),
        ("rs", "pub enum Cup { A, B }\nimpl Cup { pub fn it(a: i32) -> Cup { «Cup::A¦Self::B» } }", "Cup::it(n) as i32", False),
        ("py", "class Cup:\n @classmethod\n def it(cls, a): return «Cup¦cls»()", "Cup.it(n)", True),
        ("py", "class Cup:\n @classmethod\n def it(cls, a): return «Cup¦cls»()\nclass Mug(Cup): ...", "Mug.it(n)", False),
        ("ts", "export class Kind { static a = 1; static it(a: number) { return «Kind¦this».a; } }", "Kind.it(n)", True),
    ],
)  # fmt: skip
def test_a_type_is_the_same_by_its_name_and_as_self(language, code, call, is_same):
    made = review(language, code, *[f"return {call}"] * 3)
    assert all(finding.incidental for finding in made.findings) is is_same


def is_commented(language, code):
    return bool(worth_a_comment(review(language, code, *["return it(n)"] * 3)))


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("py", "def it(a): return a.«lower¦upper»()"),
        ("py", "def it(a):\n rate = «1¦2»\n tax = a * rate\n return a + tax"),
        ("py", "def it(a): return a.lower()«¦.title()»"),
        ("py", "def it(a): return a.replace(' ', '«-¦_»')"),
        ("py", "def it(a): return sorted(a«¦, reverse=True»)"),
        ("py", "def it(a):\n t = a.net«¦ * a.count»\n return t + t"),
        ("py", "def it(a):\n «¦a = a.lower()»\n return a + a"),
        ("py", "def it(a):\n if a «>¦>=» 9: raise OSError()\n return a"),
        ("py", "def save(a): ...\ndef it(a):\n «save(a)¦»\n return a"),
        ("ts", "export const it = (a: number) => Math.«floor¦ceil»(a / 2);"),
        ("ts", "const RATE = 3;\nexport const it = (a: number) => «a * 2¦a + a * RATE»;"),
        ("ts", "export const it = (a: number) => «`${a}px`¦`${a}em`»;"),
        ("go", 'import "strings"\nfunc it(a string) string { return «a¦strings.ToLower(a)» }'),
        ("go", 'import "time"\nfunc it(a int) time.Duration { return time.Duration(a) * time.«Second¦Millisecond» }'),
        ("go", "func it(a int) int { t := a * 2; «¦t += 5;» return t }"),
        ("java", "int it(int a) { return Math.«min¦max»(a, 3); }"),
        ("java", "boolean it(int a) { return a > «3¦30»; }"),
        ("rs", "pub fn it(a: i32) -> i32 { a«¦.pow(2)» }"),
    ],
)  # fmt: skip
def test_another_outcome_for_the_same_arguments_gets_a_comment(language, code):
    assert is_commented(language, code)


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("py", "def old(a): ...\ndef new(a): ...\ndef it(a): return «old¦new»(a)"),
        ("py", "def it(a): return a.filter(done=True«¦, archived=False»)"),
        ("py", "def inner(a, b): ...\ndef it(a): return inner(a, «1¦2»)"),
        ("py", "def inner(a, b): ...\ndef it(a):\n wait = «1¦2»\n return inner(wait, wait)"),
        ("py", "def it(a): return a.name«¦ or ''»"),
        ("py", "def it(a):\n t = a * 2\n «t = t + 5¦t += 5»\n return t"),
        ("py", "def it(a):\n if «len(a) > 0¦a»: return a[0]\n return 0"),
        ("py", "def it(a): return a[«len(a) - 1¦-1»]"),
        ("py", "def it(a): return a * «86400¦24 * 60 * 60»"),
        ("py", "def it(a): return max(a«¦, default=0»)"),
        ("py", "def it(a): return min(2**a, «30¦60»)"),
        ("py", "def it(a): return «'1.4.0'¦'1.5.0'»"),
        ("py", "def it(a«¦, scale=1»): return a«¦ * scale»"),
        ("py", "def it(a, wait_limit=«10¦30», seen=«[]¦()»): return go(a, wait_limit, seen)"),
        ("py", "T = {}\ndef it(a):\n «¦if a not in T: raise KeyError(a)»\n return T[a]"),
        ("py", "def it(a):\n «assert a¦if not a: raise ValueError()»\n return a"),
        ("py", "def it(a): return «T.get(a)¦T[a] if a in T else None»"),
        ("ts", "export const it = (a: string) => a.«substr¦slice»(0, 8);"),
        ("ts", "export function it(a: any) { «¦if (!a) throw new Error();» return a.size; }"),
        ("go", 'import "fmt"\nfunc it(a int) error { err := run(a); return «err¦fmt.Errorf("run: %w", err)» }'),
        ("go", "func it(a int) int { return a & «0755¦0o755» }"),
        ("java", "long it(int a) { return a * «1000¦1000L»; }"),
        ("py", "def it(a): return «'%s!' % a¦f'{a}!'»"),
        ("py", "def it(a): return 'No such «itme¦item» here'"),
        ("py", "«def save(a): ...¦»\ndef it(a):\n «save(a)¦»\n return a"),
        ("ts", "export function it(a: any) { «¦if (!a) return false;» return a.ok; }"),
        ("ts", "export function it(a: any) { if (a.id «==¦===» 1) return true; return false; }"),
        ("ts", "export const it = (a: any) => a«.¦?.»name;"),
        ("ts", "export const it = (a: any) => «a.indexOf(1) >= 0¦a.includes(1)»;"),
        ("ts", "export const it = (a: any) => ({ id: a.id, size: a.size * «1¦2» });"),
        ("ts", 'import { one, other } from "pkg";\nexport const it = (a: any) => «one¦other»(a);'),
        ("go", 'import "example.com/uuid"\nfunc it(a int) string { return uuid.«New¦NewV4»().String() }'),
        ("java", "int it(int a) { «¦audit(a);» return a; }\nvoid audit(int a) {}"),
        ("rs", "fn cap(a: i32) -> i32 { if a > 9 { 9 } else { a } }\npub fn it(a: i32) -> i32 { «a¦cap(a)» }"),
    ],
)  # fmt: skip
def test_an_edit_that_may_change_nothing_for_callers_gets_none(language, code):
    assert not is_commented(language, code)


def test_an_edit_that_few_callers_reach_must_also_reach_them():
    code = "def it(nag):\n page = {}\n if nag: page['«a¦b»'] = 1\n send(page)\n return %s"
    assert shown(review("py", code % "True", "return it(True)", "return it(False)")) == []
    assert shown(review("py", code % "page", "return it(True)", "return it(False)")) == [0]


def test_a_row_follows_the_result_through_its_variable():
    made = review("py", "def it(a): return a * «1¦2»", "t = it(n); get(timeout=t)", "return it(n)", "return it(n)")
    assert made.findings[0].reason == "passes the result to `get` as `timeout`"


def test_a_row_does_not_say_that_an_awaited_call_uses_its_result():
    made = review("py", "async def it(a): return a * «1¦2»", *["\n async def run():\n  await it(n)\n return it(n)"] * 3)
    assert {finding.reason for finding in made.findings} == {"returns the result", "runs `await it(n)`"}


def test_a_new_exception_is_told_with_its_condition():
    made = review("py", "def it(a):\n «¦if a > 9: raise OSError()»\n return a", "it(n)")
    assert made.changes[0].summary == "now raises `OSError` when `a > 9`"


@pytest.mark.parametrize(
    ("language", "code", "seeing", "blind"),
    [
        ("py", "def it(a, strict=False):\n if strict and a: return «1¦2»\n return a", "n, strict=True", "n"),
        ("py", "def it(k):\n if k in ('a', 'b'): return 0\n elif k == 'c': return «1¦2»", "'c'", "'a'"),
        ("py", "def it(k):\n match k:\n  case 'a' | 'b': return 0\n  case _: return «1¦2»", "'c'", "'b'"),
        ("py", "def it(k):\n if k is None: return 0\n return «1¦2»", "n", "None"),
        ("py", "import enum\nclass Kind(enum.Enum):\n A = 1\n B = 2\ndef it(k): return «1¦2» if k is Kind.A else 0", "Kind.A", "Kind.B"),
        ("ts", 'export function it(k: string) { switch (k) { case "a": case "b": return «1¦2»; default: return 0; } }', '"a"', '"c"'),
        ("ts", "export enum Kind { A, B }\nexport const it = (k: Kind) => k === Kind.A ? «1¦2» : 0;", "Kind.A", "Kind.B"),
        ("ts", "export function it({ a, on = false }: any) { if (on) return «1¦2»; return a; }", "{ a: n, on: true }", "{ a: n }"),
        ("go", "func it(on bool) int { if !on { return 0 }; return «1¦2» }", "true", "false"),
        ("go", 'func it(k string) int { switch k {\ncase "a":\nfallthrough\ncase "b":\nreturn «1¦2»\n}\nreturn 0 }', '"a"', '"c"'),
        ("go", "type K int\nconst (\nOne K = iota\nTwo\n)\nfunc it(k K) int { switch {\ncase k == One:\nreturn «1¦2»\n}\nreturn 0 }", "One", "Two"),
        ("java", 'int it(String k) { if ("a".equals(k)) return «1¦2»; return 0; }', '"a"', '"b"'),
        ("java", "enum K { A, B }\nint it(K k) { int r; switch (k) { case A: r = «1¦2»; break; default: r = 0; } return r; }", "K.A", "K.B"),
        ("java", "int it(int k) { return switch (k) { case 1, 2 -> «1¦2»; default -> 0; }; }", "2", "3"),
        ("rs", "pub fn it(on: bool) -> i32 { if on { «1¦2» } else { 0 } }", "true", "false"),
        ("rs", "pub enum K { A, B }\npub fn it(k: K) -> i32 { match k { K::A => «1¦2», _ => 0 } }", "K::A", "K::B"),
        ("rs", "pub fn it(k: Option<i32>) -> i32 { if let Some(v) = k { return v + «1¦2»; } 0 }", "Some(n)", "None"),
    ],
)  # fmt: skip
def test_a_caller_whose_arguments_rule_out_the_edit_is_not_shown(language, code, seeing, blind):
    assert shown(review(language, code, f"return it({seeing})", f"return it({blind})")) == [0]


@pytest.mark.parametrize(
    ("language", "code", "arguments"),
    [
        ("py", "def it(on=False):\n on = on or env()\n if on: return «1¦2»\n return 0", ""),
        ("py", "def it(on=False):\n if on: return «1¦2»\n return 0", "**n"),
        ("py", "def it(k):\n match k:\n  case 'a' if env(): return 0\n  case _: return «1¦2»", "'a'"),
        ("ts", "export function it(k: number) { switch (k) { case 1: if (env()) break; return 0; } return «1¦2»; }", "1"),
        ("go", "func it(k int) int { k++; if k == 1 { return «1¦2» }; return 0 }", "0"),
        ("java", "int it(int k) { k += 1; if (k == 1) return «1¦2»; return 0; }", "0"),
        ("rs", "pub fn it(k: i32) -> i32 { match k { 1 if env() => 0, _ => «1¦2» } }", "1"),
        ("py", "def it(a, b):\n x = a + 1\n y = b + x\n return «x - y¦y - x»", "n, n"),
    ],
)  # fmt: skip
def test_a_caller_that_may_see_the_edit_is_shown(language, code, arguments):
    assert shown(review(language, code, *[f"return it({arguments})"] * 3)) == [0, 1, 2]


@pytest.mark.parametrize(
    ("language", "code", "relying", "other", "verdict"),
    [
        ("py", "def it(): return {'«sum¦total»': 1, 'n': 2}", "r = it(); return r['sum']", "return it()['n']", "breaks"),
        ("py", "def it(): return dict(«sum¦total»=1, n=2)", "return it().get('sum')", "return it()['n']", "affected"),
        ("py", "def it(): return {'«sum¦total»': 1, 'n': 2}", "r = it(); r.update(n); return r['sum']", "it()", "affected"),
        ("ts", "export function it(): any { return { «sum¦total»: 1, n: 2 }; }", "const { sum } = it(); return sum", "return it().n", "affected"),
        ("go", 'func it() map[string]int { return map[string]int{"«sum¦total»": 1, "n": 2} }', 'return it()["sum"]', 'return it()["n"]', "affected"),
        ("go", "type T struct{ A, B int }\nfunc it() *T { return &T{«A: 1, ¦»B: 2} }", "return it().A", "return it().B", "affected"),
        ("java", 'java.util.Map<String, Integer> it() { return Map.of("«sum¦total»", 1, "n", 2); }', 'return it().get("sum")', 'return it().get("n")', "affected"),
        ("rs", 'pub fn it() -> HashMap<&str, i32> { HashMap::from([("«sum¦total»", 1), ("n", 2)]) }', 'return it()["sum"]', 'return it()["n"]', "affected"),
        ("py", "def it(): «return [1]¦yield 1»", "r = it(); return r[0]", "return list(it())", "breaks"),
        ("py", "def it(): «return [1]¦yield 1»", "return 1 if it() else 2", "return sum(it())", "affected"),
        ("ts", "export function«¦*» it(): any { «return [1]¦yield 1»; }", "return it().length", "for (const x of it()) use(x)", "affected"),
        ("py", "def it(«seconds¦millis»): sleep(«seconds¦millis / 1000»)", "it(5)", "return it", "affected"),
        ("go", "func it(«seconds¦millis» int) { sleep(«seconds¦millis / 1000») }", "it(5); return 0", "return it", "affected"),
    ],
)  # fmt: skip
def test_only_the_caller_that_relies_on_the_old_form_is_shown(language, code, relying, other, verdict):
    made = review(language, code, relying, other)
    assert [(finding.caller[-2:], finding.verdict) for finding in made.findings if finding.inline] == [("c0", verdict)]
    assert all(finding.rule for finding in made.findings if finding.inline)


@pytest.mark.parametrize(
    ("language", "code", "callers"),
    [
        ("py", "def it(): raise «KeyError¦OSError»()", ["\n try: it()\n except KeyError: pass", "it()"]),
        ("java", "void it() { throw new «IllegalStateException¦ArithmeticException»(); }", ["try { it(); } catch (IllegalStateException e) {} return 0", "it(); return 0"]),
        ("py", "def it(a):\n «¦if a: raise OSError()»\n return a", ["it(n)", "it(n)\ndef top():\n try: c1(1)\n except OSError: pass"]),
        ("ts", "export function it(a: number) { «¦if (a) throw new RangeError();» }", ["it(n)", "it(n); }\nfunction top() { try { c1(1); } catch {}"]),
        ("java", "void it(int a) { «¦if (a > 0) throw new ArithmeticException();» }", ["it(n); return 0", "it(n); return 0; }\nvoid top() { try { c1(1); } catch (Exception e) {}"]),
        ("go", 'var ErrBig error\nfunc it(a int) error { «¦if a > 0 { return ErrBig };» return nil }', ["it(n); return 0", "return it(n)"]),
        ("rs", 'pub fn it(on: bool) { «¦if on { panic!("no"); }» }', ["it(true); return 0", "it(false); return 0"]),
    ],
)  # fmt: skip
def test_a_new_failure_is_shown_where_it_escapes_or_a_handler_goes_stale(language, code, callers):
    assert shown(review(language, code, *callers)) == [0]


def test_a_go_field_that_becomes_a_pointer_is_shown_where_it_is_not_checked():
    code = "type P struct{ N int }\ntype T struct {\nPrefs «¦*»P\n}\nvar t T"
    assert shown(review("go", code, "return t.Prefs.N", "if t.Prefs != nil { return t.Prefs.N }; return 0")) == [0]


def test_one_edit_in_several_symbols_is_one_comment_and_plain_comments_are_few():
    same = "\n".join(f"def same{at}(a): return a * «1¦2»" for at in range(3))
    made = review("py", same, *(f"return same{at % 3}(n)" for at in range(9)))
    assert [(impact.symbol, len(impact.repeats)) for impact in worth_a_comment(made)] == [("lib.py::same0", 2)]
    others = "\n".join(f"def f{at}(a): return a * «1¦{at + 2}»" for at in range(3))
    assert len(worth_a_comment(review("py", others, *(f"return f{at % 3}(n)" for at in range(9))))) == 2


def test_a_call_that_the_change_left_behind_is_shown_even_as_a_guess():
    def files(result, use):
        return {
            "lib.py": f"class Cc:\n def size(self) -> {result[0]}: return {result[1]}\n",
            "a.py": f"from lib import Cc\ndef a(cc: Cc): return cc.size(){use}\n",
            "b.py": "def b(cc): return cc.size() * 8\n",
        }

    analysis = analyse_texts(files(("int", "1"), ""), files(("tuple[int, bool]", "1, True"), "[0]"))
    [impact] = worth_a_comment(Review(base="a", head="b", changes=analysis.changes, findings=analysis.findings))
    assert [(finding.path, finding.verdict, finding.rule) for finding in impact.shown] == [
        ("b.py", "ambiguous", "left-behind")
    ]


@pytest.mark.parametrize(
    "code",
    [
        'export const Box = () => <b className="«a¦b»" style={{ top: «1¦2» }}>«Otters¦Seals»</b>;',
        "export const Box = styled.div`border-radius: «2¦4»px;`;",
    ],
)
def test_styling_and_markup_are_minor(code):
    first, second = versions(code)
    user = {"use.tsx": 'import { Box } from "./lib";\nexport const Page = () => <Box />;\n'}
    analysis = analyse_texts(user | {"lib.tsx": first}, user | {"lib.tsx": second})
    assert [change.minor for change in analysis.changes] == [True]


@pytest.mark.parametrize(
    ("suffix", "code"),
    [
        ("ts", "class Food { a = 1 }\nclass Tool { b = 1 }\nclass Shelf<T> { list() { return 0; } }\nclass Larder extends Shelf<Food> { list() { return «1¦2»; } }\nfunction meals(s: Shelf<Food>) { return s.list(); }\nfunction tools(s: Shelf<Tool>) { return s.list(); }"),
        ("java", "class Food {}\nclass Tool {}\nclass Shelf<T> { int list() { return 0; } }\nclass Larder extends Shelf<Food> { int list() { return «1¦2»; } }\nclass Use { int meals(Shelf<Food> s) { return s.list(); }\nint tools(Shelf<Tool> s) { return s.list(); } }"),
        ("rs", "struct Food; struct Tool; struct Larder;\ntrait Shelf<T> { fn list(&self) -> i32; }\nimpl Shelf<Food> for Larder { fn list(&self) -> i32 { «1¦2» } }\nfn meals(s: &dyn Shelf<Food>) -> i32 { s.list() }\nfn tools(s: &dyn Shelf<Tool>) -> i32 { s.list() }"),
    ],
)  # fmt: skip
def test_type_arguments_rule_out_a_dispatch(suffix, code):
    base, head = (MANIFESTS | {f"src/lib.{suffix}": text} for text in versions(code))
    assert [finding.caller[-5:] for finding in analyse_texts(base, head).findings] == ["meals"]


@pytest.mark.parametrize(
    ("suffix", "code"),
    [
        ("py", "class A:\n def size(self): return 1\nclass B(A):\n x = 1\n« def size(self): return VALUE¦»\ndef use(b: B): return b.size()"),
        ("ts", "class A { size() { return 1; } }\nclass B extends A { «size() { return VALUE; }¦» }\nfunction use(b: B) { return b.size(); }"),
        ("java", "class A { int size() { return 1; } }\nclass B extends A { «int size() { return VALUE; }¦» }\nclass U { int use(B b) { return b.size(); } }"),
        ("go", "package p\ntype A struct{}\ntype B struct{ A }\nfunc (a A) Size() int { return 1 }\n«func (b B) Size() int { return VALUE }¦»\nfunc use(b B) int { return b.Size() }"),
    ],
)  # fmt: skip
@pytest.mark.parametrize(("value", "rules"), [("1", []), ("2", ["new-target"])])
def test_a_member_that_is_still_inherited_matters_only_if_it_differed(suffix, code, value, rules):
    base, head = (MANIFESTS | {f"lib.{suffix}": text} for text in versions(code.replace("VALUE", value)))
    analysis = analyse_texts(base, head)
    assert [finding.rule for finding in analysis.findings] == rules
    assert [change.summary for change in analysis.changes] == ["is now inherited from `A`"]


def test_a_parameter_that_gains_a_type_is_named_in_the_headline():
    made = review("ts", "export function it({ a }«¦: { a: number }») { return a; }", "return it({ a: n })")
    assert made.changes[0].summary == "now declares the types that it takes"


@pytest.mark.parametrize(
    ("code", "summary"),
    [
        ("def it(a):\n if a is None: return «0¦-1»\n return a", "now returns `-1`, not `0`, when `a is None`"),
        ('def it(a): return a + «" ."¦" !"»', 'now returns `a + " !"`, not `a + " ."`'),
    ],
)
def test_a_headline_names_its_branch_and_quotes_exactly(code, summary):
    assert [change.summary for change in review("py", code, "return it(n)").changes] == [summary]


def test_a_respelling_in_a_branch_that_a_literal_selects_gets_no_comment():
    code = "def it(a, short):\n if short: return «a.nick if a.nick else a.name¦a.nick or a.name»\n return a.name"
    assert not worth_a_comment(review("py", code, "return it(n, True)", "return it(n, False)"))
