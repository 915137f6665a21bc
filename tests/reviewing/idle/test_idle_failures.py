"""New exceptions, nulls and futures that call for no comment."""

import pytest

from tests.support.shown import shown

_SENDERS = "class Base:\n    def send(self): %s\nclass Mail(Base):\n    def send(self): pass\n"
_FAILING = "class Gone(Exception): ...\ndef load(a):\n%s    return a\n"
_OLD, _NEW = "    if not a:\n        raise KeyError\n", "    if a < 0:\n        raise Gone\n"
_CALLER = "from a import load\ndef show(a):\n    load(a)\n"
_CATCHER = "from a import load\ndef show(a):\n    try:\n        load(a)\n    except KeyError:\n        pass\n"
_FINDING = "def find(db):\n    user = db.first()\n%s    return user\n"
_NULL_GUARD = "    if not user:\n        return None\n"


@pytest.mark.parametrize(
    ("definition", "pointer", "use", "expected"),
    [("[]int", "", ".Len()", []), ("struct{ N int }", "*", ".N", ["use.go"])],
)
def test_a_nil_is_an_ordinary_value_of_a_named_slice(repo, definition, pointer, use, expected):
    find = f"package p\n\ntype Songs {definition}\n\nfunc Find(n int) {pointer}Songs {{\n%s\treturn load()\n}}\n"
    base = {"go.mod": "module p\n", "find.go": find % "", "use.go": f"package p\n\nvar n = Find(0){use}\n"}
    assert shown(repo, base, {"find.go": find % "\tif n == 0 {\n\t\treturn nil\n\t}\n"}) == expected


def test_an_override_that_calls_its_base_need_not_catch_what_that_now_raises(repo):
    case = "class Case:\n    def start(self, n):\n%s        return n\n"
    lamp = "from base import Case\nclass Lamp(Case):\n    def start(self, n):\n        return super().start(n)\n"
    base = {"base.py": case % "", "lamp.py": lamp, "job.py": "from base import Case\ndef f(n): Case().start(n)\n"}
    assert shown(repo, base, {"base.py": case % "        if not n:\n            raise KeyError(n)\n"}) == ["job.py"]


@pytest.mark.parametrize(
    ("caller", "is_shown"),
    [
        ("if (flags.canScan) scan(text);", False),
        ("if (!flags.canScan) return;\n  scan(text);", False),
        ("if (flags.canPrint) scan(text);", True),
        ("show(flags.canScan);\n  scan(text);", True),
        ("scan(text);\n  if (flags.canScan) show(text);", True),
    ],
)
def test_a_new_exception_behind_a_flag_spares_a_caller_that_tests_the_flag(repo, caller, is_shown):
    scan = "export function scan(text) {\n%s  send(text);\n}\n"
    base = {"a.ts": scan % "", "b.ts": f'import {{ scan }} from "./a";\nexport function go(text) {{\n  {caller}\n}}\n'}
    head = {"a.ts": scan % '  if (!text.canScan) throw new Error("off");\n'}
    assert shown(repo, base, head) == ["b.ts"] * is_shown


@pytest.mark.parametrize(
    ("earlier", "caller", "is_shown"),
    [
        ("", _CALLER, True),
        (_OLD, _CATCHER, True),
        (_OLD, _CALLER, False),
        ("", _CALLER.replace("show", "main"), False),
        ("", "from a import load\nload(size)\n", False),
        ("", "from a import load\nFIRST = load(size)\n", False),
    ],
    ids=["its first", "the old one is caught", "the old one escapes too", "main", "a script", "a constant"],
)
def test_a_new_exception_is_news_only_to_a_caller_that_let_none_out(repo, earlier, caller, is_shown):
    base = {"a.py": _FAILING % earlier, "b.py": caller}
    assert shown(repo, base, {"a.py": _FAILING % (earlier + _NEW)}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("sibling", "is_shown"), [("pass", True), ("raise Gone", False)])
def test_an_override_may_raise_what_its_siblings_do(repo, sibling, is_shown):
    senders = "class Gone(Exception): ...\n" + _SENDERS % sibling + "class Fax(Base):\n    def send(self): %s\n"
    base = {"a.py": senders % "pass", "b.py": "from a import Base\ndef f(base: Base):\n    base.send()\n"}
    assert shown(repo, base, {"a.py": senders % "raise Gone"}) == ["b.py"] * is_shown


@pytest.mark.parametrize(
    ("result", "value", "is_shown"),
    [(": Promise<number>", "send()", False), ("", "Promise.resolve(1)", False), ("", "1", True)],
)
def test_async_is_no_news_where_it_returned_a_promise(repo, result, value, is_shown):
    text = f"export %sfunction load(){result} {{ return {value}; }}\n"
    base = {"a.ts": text % "", "b.ts": 'import { load } from "./a";\nexport function f() { return load(); }\n'}
    assert shown(repo, base, {"a.ts": text % "async "}) == ["b.ts"] * is_shown


@pytest.mark.parametrize(
    ("old", "use", "is_shown"),
    [
        ("", "find(db).name", False),
        ("    if not user:\n        raise KeyError\n", "find(db).name", True),
        ("    if not user:\n        raise KeyError\n", "user = None\n    user = find(db)\n    assert user", False),
    ],
    ids=["it returned the same", "it raised", "a variable that is assigned twice is tested"],
)
def test_a_new_null_needs_a_caller_that_is_seen_to_trust_the_result(repo, old, use, is_shown):
    base = {"a.py": _FINDING % old, "b.py": f"from a import find\ndef f(db):\n    {use}\n"}
    assert shown(repo, base, {"a.py": _FINDING % _NULL_GUARD}) == ["b.py"] * is_shown


def test_a_placeholder_that_is_implemented_may_raise_anything(repo):
    text = "class Gone(Exception): ...\ndef load(a):\n    raise %s\n"
    base = {"a.py": text % "NotImplementedError", "b.py": _CATCHER.replace("KeyError", "NotImplementedError")}
    assert shown(repo, base, {"a.py": text % "Gone"}) == []


@pytest.mark.parametrize("failure", ["return None", "raise OSError"])
@pytest.mark.parametrize(("argument", "is_shown"), [("", False), (", quick", True)])
def test_a_failure_behind_a_new_option_concerns_only_those_who_pass_it(repo, failure, argument, is_shown):
    base = {
        "a.py": "def build(db, quick=False):\n    return db.scan(1)\n",
        "b.py": f"from a import build\ndef f(db, quick):\n    return build(db{argument}).size\n",
    }
    head = {"a.py": f"def build(db, quick=False):\n    if quick:\n        {failure}\n    return db.scan(2)\n"}
    assert shown(repo, base, head) == ["b.py"] * is_shown


@pytest.mark.parametrize(("users", "is_shown"), [(12, False), (2, True)])
def test_a_kind_of_the_projects_usual_exception_is_handled_far_away(repo, users, is_shown):
    text = _FAILING.replace("class Gone(Exception)", "class Failure(Exception): ...\nclass Gone(Failure)")
    base = {f"c{number}.py": "from a import Failure\n" for number in range(users)} | {
        "a.py": text % "",
        "b.py": _CALLER,
    }
    assert shown(repo, base, {"a.py": text % _NEW}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("result", "is_shown"), [("state.value", False), ("state", True)])
def test_an_exception_in_place_of_a_crash_is_no_news(repo, result, is_shown):
    text = f"def load(state):\n%s    return {result}\n"
    head = {"a.py": text % "    if state is None:\n        raise ValueError\n"}
    assert shown(repo, {"a.py": text % "", "b.py": _CALLER}, head) == ["b.py"] * is_shown


@pytest.mark.parametrize(("other", "is_shown"), [('panic("no")', False), ("", True)])
def test_a_file_that_panics_may_do_so_in_one_more_place(repo, other, is_shown):
    text = f"package p\n\nfunc Open() {{ {other} }}\n\nfunc Size(n int) int {{\n%s\treturn n\n}}\n"
    base = {"a.go": text % "", "b.go": "package p\n\nfunc F(n int) { Size(n) }\n"}
    assert shown(repo, base, {"a.go": text % '\tif n < 0 {\n\t\tpanic("no")\n\t}\n'}) == ["b.go"] * is_shown


@pytest.mark.parametrize(("name", "is_shown"), [("HTTPException", False), ("Timeout", True)])
def test_a_frameworks_response_is_meant_to_escape(repo, name, is_shown):
    text = f"from lib import {name}\ndef load(a):\n%s    return a\n"
    head = {"a.py": text % f"    if a < 0:\n        raise {name}()\n"}
    assert shown(repo, {"a.py": text % "", "b.py": _CALLER}, head) == ["b.py"] * is_shown


@pytest.mark.parametrize(("path", "is_shown"), [("tests/test_fakes.py", False), ("mail.py", True)])
def test_a_tests_double_concerns_no_product_code(repo, path, is_shown):
    own = "from a import Base\nclass Fake(Base):\n    def send(self): %s\n"
    base = {
        "a.py": "class Base:\n    def send(self): ...\n",
        "b.py": "from a import Base\ndef f(base: Base):\n    base.send()\n",
        path: own % "pass",
    }
    assert shown(repo, base, {path: own % "raise OSError"}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("test", "is_shown"), [("a is None", False), ("a == 0", True)])
def test_a_null_that_is_only_handed_back_is_no_news(repo, test, is_shown):
    base = {"a.py": "def load(a):\n    return a\n", "b.py": "from a import load\ndef f(a):\n    load(a).size\n"}
    head = {"a.py": f"def load(a):\n    if {test}:\n        return None\n    return a\n"}
    assert shown(repo, base, head) == ["b.py"] * is_shown


@pytest.mark.parametrize(
    ("error", "is_shown"),
    [
        ('TypeError("a")', False),
        ('RuntimeError("must be used within a Session")', False),
        ('RuntimeError("Call open() before using it")', False),
        ('RuntimeError("a")', True),
    ],
)
def test_an_exception_that_reports_misuse_is_not_for_callers_to_catch(repo, error, is_shown):
    text = "def load(a):\n%s    return a\n"
    head = {"a.py": text % f"    if a < 0:\n        raise {error}\n"}
    assert shown(repo, {"a.py": text % "", "b.py": _CALLER}, head) == ["b.py"] * is_shown


@pytest.mark.parametrize(("test", "is_shown"), [("cap(made) == 0", False), ("n == 0", True)])
def test_a_panic_that_checks_the_functions_own_work_concerns_no_caller(repo, test, is_shown):
    text = "package p\n\nfunc Size(n int) []int {\n\tmade := make([]int, 4)\n%s\treturn made\n}\n"
    base = {"a.go": text % "", "b.go": "package p\n\nfunc F(n int) { Size(n) }\n"}
    assert shown(repo, base, {"a.go": text % f'\tif {test} {{\n\t\tpanic("no")\n\t}}\n'}) == ["b.go"] * is_shown


@pytest.mark.parametrize(("name", "is_shown"), [("Close", False), ("Flush", True)])
def test_the_error_of_closing_is_dropped_by_custom(repo, name, is_shown):
    text = f'package p\n\nimport "errors"\n\nfunc {name}(n int) error {{\n%s\treturn nil\n}}\n'
    base = {"a.go": text % "", "b.go": f"package p\n\nfunc F(n int) {{ defer {name}(n) }}\n"}
    head = {"a.go": text % '\tif n < 0 {\n\t\treturn errors.New("no")\n\t}\n'}
    assert shown(repo, base, head) == ["b.go"] * is_shown


@pytest.mark.parametrize(("step", "is_shown"), [("then", False), ("filter", True)])
def test_a_step_of_a_chain_may_return_a_future(repo, step, is_shown):
    user = f'import {{ start }} from "./a.js";\nwindow.ready.{step}((item) => start(item));\n'
    base = {"a.js": "export function start(item) {}\n", "b.js": user}
    assert shown(repo, base, {"a.js": "export async function start(item) {}\n"}) == ["b.js"] * is_shown


@pytest.mark.parametrize(("decorator", "is_shown"), [("click.command()", False), ("functools.cache", True)])
def test_a_command_refuses_its_input_by_an_exception(repo, decorator, is_shown):
    user = f"import click, functools\nfrom a import load\n@{decorator}\ndef show(a):\n    load(a)\n"
    assert shown(repo, {"a.py": _FAILING % "", "b.py": user}, {"a.py": _FAILING % _NEW}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("label", "expected"), [("default", []), ("case 2", ["use.go"])])
def test_a_panic_for_a_case_that_no_arm_takes_is_an_assertion(repo, label, expected):
    apply = "package p\n\nfunc Apply(n int) int {\n\tswitch n {\n\tcase 1:\n\t\tn++\n%s\t}\n\treturn n\n}\n"
    base = {"go.mod": "module p\n", "a.go": apply % "", "use.go": "package p\n\nfunc F(n int) { Apply(n) }\n"}
    assert shown(repo, base, {"a.go": apply % f'\t{label}:\n\t\tpanic("no")\n'}) == expected


@pytest.mark.parametrize(("test", "expected"), [("match a:\n            case 1:", []), ("if a:", ["use.py"])])
def test_a_match_that_ends_a_with_block_is_taken_to_be_exhaustive(repo, test, expected):
    load = "def load(a):\n    with a:\n        %s\n                return a.row\n"
    base = {"a.py": load % "while a:", "use.py": "from a import load\ndef show(a):\n    return load(a).name\n"}
    assert shown(repo, base, {"a.py": load % test}) == expected


@pytest.mark.parametrize(("use", "expected"), [("jobs = [load(1)]", []), ("row = (await load(1))[0]", ["warm.py"])])
def test_a_future_that_is_handed_on_does_not_use_a_new_result(repo, use, expected):
    load, user = "async def load(a) -> %s:\n    return %s(a)\n", "from a import load\nasync def f():\n    %s\n"
    base = {"a.py": load % ("tuple", "tuple"), "warm.py": user % use, "read.py": user % "a, b = await load(1)"}
    head = {"a.py": load % ("Row", "Row") + "from lib import Row\n", "read.py": user % "row = await load(1)"}
    assert shown(repo, base, head) == expected


@pytest.mark.parametrize(
    ("guard", "caller", "is_shown"),
    [
        ("if a < 0:", _CALLER, True),
        ("if limit < 0:", _CALLER, False),
        ("if not home():", _CALLER, False),
        ("if not home():", _CATCHER, True),
        ("if not home():", "from a import load\ndef show(a):\n    if load(a):\n        print(a)\n", True),
    ],
)
def test_a_check_of_a_functions_own_state_concerns_only_a_caller_that_takes_care(repo, guard, caller, is_shown):
    head = f"from os import home\ndef load(a, limit=home()):\n    {guard}\n        raise OSError\n    return a\n"
    base = {"a.py": "def load(a):\n    return a\n", "b.py": caller}
    assert shown(repo, base, {"a.py": head}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("caller", "expected"), [("main", []), ("serve", ["use.go"])])
def test_a_panic_is_how_a_program_refuses_to_start(repo, caller, expected):
    start = "package main\n\nfunc Start(n int) {\n%s\tprintln(n)\n}\n"
    base = {
        "go.mod": "module p\n",
        "a.go": start % "",
        "use.go": f"package main\n\nfunc {caller}() {{ Start(size()) }}\n",
    }
    assert shown(repo, base, {"a.go": start % '\tif n < 0 {\n\t\tpanic("no")\n\t}\n'}) == expected


@pytest.mark.parametrize(
    ("old", "new", "is_shown"),
    [
        ("wait_sec", "seconds", False),
        ("wait_sec", "millis", True),
        ("case_id: int", "case: Case | int", False),
        ("case_id: int", "case: Case", True),
    ],
)
def test_a_renamed_parameter_that_takes_what_it_did_is_not_replaced(repo, old, new, is_shown):
    was, now = (name.partition(":")[0] for name in (old, new))
    base = {"a.py": f"def load({old}):\n    return {was} + 1\n", "b.py": _CALLER}
    assert (
        shown(repo, base, {"a.py": f"from lib import Case, fetch\ndef load({new}):\n    return fetch({now})\n"})
        == ["b.py"] * is_shown
    )


@pytest.mark.parametrize(("taker", "expected"), [("addEventListener", []), ("filter", ["b.js"])])
def test_a_listener_may_return_a_future(repo, taker, expected):
    user = f'import {{ open }} from "./a";\nexport function f(a) {{ a.{taker}(() => open()); }}\n'
    base = {"a.js": "export function open() { return 1; }\n", "b.js": user}
    assert shown(repo, base, {"a.js": "export async function open() { return 1; }\n"}) == expected


@pytest.mark.parametrize(("result", "is_shown"), [("row.name", False), ("row", True)])
def test_an_exception_in_place_of_a_crash_may_test_an_assignment(repo, result, is_shown):
    base = {"a.py": f"def load(a):\n    row = a.first()\n    return {result}\n", "b.py": _CALLER}
    head = f"def load(a):\n    if not (row := a.first()):\n        raise ValueError\n    return {result}\n"
    assert shown(repo, base, {"a.py": head}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("use", "is_shown"), [("send(load(a))", False), ("for row in load(a): send(row)", True)])
def test_a_generator_fails_where_it_is_iterated(repo, use, is_shown):
    text = _FAILING.replace("return", "yield")
    base = {"a.py": text % "", "b.py": f"from a import load\ndef show(a, send):\n    {use}\n"}
    assert shown(repo, base, {"a.py": text % _NEW}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("helper", "is_shown"), [(_OLD, False), ("    pass\n", True)])
def test_an_exception_that_moves_into_a_helper_is_not_replaced(repo, helper, is_shown):
    head = _FAILING % "    check(a)\n    assert a\n    if a < 0:\n        raise AssertionError\n"
    base = {"a.py": _FAILING % _OLD, "b.py": _CATCHER}
    assert shown(repo, base, {"a.py": f"{head}def check(a):\n{helper}"}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("use", "is_shown"), [("report(&GoneError{})", False), ("errors.Is(err, &GoneError{})", True)])
def test_making_an_error_is_no_test_for_it(repo, use, is_shown):
    load = "package p\ntype GoneError struct{ error }\ntype BusyError struct{ error }\n"
    load += "func Load(n int) error {\n%s\tif n == 0 {\n\t\treturn &GoneError{}\n\t}\n\treturn nil\n}\n"
    user = f'package p\nimport "errors"\nfunc F(n int) {{\n\terr := Load(n)\n\treport(err)\n\tif {use} {{\n\t}}\n}}\n'
    head = {"a.go": load % "\tif n == 1 {\n\t\treturn &BusyError{}\n\t}\n"}
    assert shown(repo, {"a.go": load % "", "b.go": user}, head) == ["b.go"] * is_shown


@pytest.mark.parametrize(
    ("name", "other", "is_shown"),
    [("prefs", "", False), ("Prefs", "", True), ("prefs", "func Has(n Note) bool { return n.prefs != nil }\n", True)],
)
def test_a_private_pointer_that_nothing_tests_is_always_set(repo, name, other, is_shown):
    note = f"package p\ntype P struct{{ Size int }}\ntype Note struct {{\n\t{name} %sP\n}}\n"
    base = {"a.go": note % "", "b.go": f"package p\nfunc Size(n Note) int {{ return n.{name}.Size }}\n"}
    assert shown(repo, base, {"a.go": note % "*" + other}) == ["b.go"] * is_shown


@pytest.mark.parametrize(("caught", "is_shown"), [("Exception", False), ("KeyError", True)])
def test_an_error_that_is_only_reworded_is_no_news(repo, caught, is_shown):
    text = "def load(a):\n%s\n    try:\n        a.read()\n    except Exception:\n        pass\n"
    wrapped = f"    try:\n        a.open()\n    except {caught}:\n        raise OSError"
    head = text % wrapped if caught == "Exception" else f"def load(a):\n{wrapped}\n"
    assert shown(repo, {"a.py": text % "    a.open()", "b.py": _CALLER}, {"a.py": head}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("markup", "use", "is_shown"), [('@change="send($event)"', "", False), ("", "send(1);", True)])
def test_nobody_awaits_an_events_handler(repo, markup, use, is_shown):
    page = (
        f'<template><input {markup} /></template>\n<script setup>\nimport {{ send }} from "./a.js";\n{use}\n</script>\n'
    )
    base = {"a.js": "export function send(item) {}\n", "b.vue": page}
    assert shown(repo, base, {"a.js": "export async function send(item) {}\n"}) == ["b.vue"] * is_shown


def test_an_exception_for_a_case_that_is_left_over_concerns_no_caller(repo):
    text = "def load(a):\n    if a.is_file:\n        return 1\n    %s\n"
    assert shown(repo, {"a.py": text % "return 2", "b.py": _CALLER}, {"a.py": text % "raise ValueError"}) == []


@pytest.mark.parametrize(("test", "is_shown"), [("find(db) is not None", False), ("db", True)])
def test_a_call_may_be_tested_for_null_and_then_repeated(repo, test, is_shown):
    base = {"a.py": _FINDING % "", "b.py": f"from a import find\ndef f(db):\n    return {test} and find(db).name\n"}
    head = {"a.py": _FINDING % "    if db.closed:\n        return None\n"}
    assert shown(repo, base, head) == ["b.py"] * is_shown
