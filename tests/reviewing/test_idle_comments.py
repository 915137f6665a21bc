"""Changes that look alarming, and that call for no comment."""

import json

import pytest

from tests.support.repos import run_reviewbot


def _files(pattern, text):
    return {pattern.format(number): text for number in range(3)}


_READERS = _files("use{}.ts", 'import { VALUE } from "./a";\nexport const f = () => go(VALUE.HOME);\n')
_ROUTES = 'export const VALUE = {\n  HOME: "/",\n  LIST: "/list",\n};\n'
_LIMITS = "export const VALUE = %d * 60;\n"
_SIZE = "def size(n):\n    return n / %d\n"
_SIZED = "from lib.a import size\ndef f(n):\n    return size(n) + 1\n"
_SENDERS = "class Base:\n    def send(self): %s\nclass Mail(Base):\n    def send(self): pass\n"
_COUNTRY = (
    "def country(a):\n    if a:\n        return a.name\n    return %s\ndef film(a):\n    return show(country(a))\n"
)
_HOOK = "export function useNav() {\n  %s\n  return { go };\n}\n"
_SERVICE = "package p\n\ntype S struct{}\n\nfunc (S) Get(n int) int { return n + 1 }\n"
_ADAPTER = "package p\n\ntype A{0} struct{{ s S }}\n\nfunc (a A{0}) Get(n int) int {{ return a.s.Get(n) }}\n"
_STYLE = 'export const ROW_CLASSES = "text-xs muted";\n'
_SPAN = 'import { Query } from "./a";\nexport function f(query: %s) {\n  const { from } = query;\n}\n'
_PAINT = 'import os\ndef paint(text: %s):\n%s    return "<" + text\n'
_IMAGE = 'from dataclasses import dataclass\n@dataclass\nclass Config:\n    image: str = "texlive:TL%s-full"\n'
_BASE_CASE = "class Case:\n    def start(self):\n        return 1\n"


def shown(repo, base, head):
    repo.commit(base)
    repo.write(head)
    report = json.loads(run_reviewbot("local", "--repo", repo.path, "--format", "json").stdout)
    return sorted({finding["path"] for finding in report["findings"] if finding["inline"]})


@pytest.mark.parametrize(
    ("base", "head"),
    [
        ({"a.ts": _ROUTES} | _READERS, {"a.ts": _ROUTES.replace('"/",', '"/home",')}),
        (
            {"a.ts": _STYLE} | _files("use{}.ts", 'import { ROW_CLASSES } from "./a";\nshow(ROW_CLASSES);\n'),
            {"a.ts": _STYLE.replace("xs", "sm")},
        ),
        (
            {"a.ts": _HOOK % "function go() {}"}
            | _files("use{}.ts", 'import { useNav } from "./a";\nconst { go } = useNav();\ngo();\n'),
            {"a.ts": _HOOK % "const go = cached(() => {});"},
        ),
        (
            {"s.go": _SERVICE} | {f"a{number}.go": _ADAPTER.format(number) for number in range(3)},
            {"s.go": _SERVICE.replace("+ 1", "* 2")},
        ),
        (
            {"app/tests_e2e/base.py": _BASE_CASE}
            | _files("app/tests_e2e/e2e_{}.py", "from .base import Case\ndef f():\n    return Case().start()\n"),
            {"app/tests_e2e/base.py": _BASE_CASE.replace("1", "2")},
        ),
        (
            {"a.ts": ""},
            {"a.ts": "export const f = (data: any) => (data.steps || [{ a: 1 }]).map((step) => step.b.c);\n"},
        ),
        ({"alembic/env.py": ""}, {"alembic/versions/first.py": "from alembic import op\n\nop.execute('')\n"}),
        (
            {"a.go": "package p\n\ntype C struct {\n\tServer struct {\n\t\tPort int\n\t}\n}\n"}
            | {"b.go": "package p\n\nfunc F(c C) int { return c.Server.Port }\n"},
            {"a.go": "package p\n\ntype S struct {\n\tPort int `env`\n}\n\ntype C struct {\n\tServer S\n}\n"},
        ),
        (
            {"a.py": "def size(n):\n    return n / 10\n"}
            | {f"use{number}.py": "from a import size\nprint(size(1) + 1)\n" for number in range(41)},
            {"a.py": "def size(n):\n    return n / 20\n"},
        ),
        (
            {"c/a.go": "package c\n\ntype C struct {\n\tServer struct {\n\t\tProxies []string `yaml`\n\t}\n}\n"}
            | {"c/b.go": "package c\n\nfunc F(c C) []string { return c.Server.Proxies }\n"},
            {
                "c/a.go": "package c\n\ntype S struct {\n\tProxies []string\n}\n\ntype C struct {\n\tServer S\n}\n",
                "c/old.go": "package c\n\ntype old struct {\n\tServer struct {\n\t\tProxies []string `yaml`\n\t}\n}\n",
            },
        ),
        (
            {"a.js": "export function load() {\n  fetch('/').then(show);\n}\n"}
            | {"b.js": 'import { load } from "./a";\nexport function go() {\n  load();\n}\n'},
            {"a.js": "export async function load() {\n  show(await fetch('/'));\n}\n"},
        ),
        (
            {"a.go": "package p\n\ntype B struct{ db *int }\n\ntype S struct {\n\tB\n\treader *string\n}\n"}
            | {"b.go": "package p\n\nfunc F(s S) any { return s.reader }\n"},
            {"a.go": "package p\n\ntype B struct{ reader *int }\n\ntype S struct {\n\tB\n}\n"},
        ),
        (
            {"a.ts": _LIMITS % 5} | _files("use{}.ts", 'import { VALUE } from "./a";\nwait(VALUE);\n'),
            {"a.ts": _LIMITS % 20},
        ),
        (
            {"a.py": "def cut(text, max):\n    return text[:max]\n", "b.py": "from a import cut\ncut('a', 9)\n"},
            {"a.py": "def cut(text, limit):\n    return text.strip()[:limit]\n"},
        ),
        (
            {"a.py": "def key(): return 1\n", "b.py": "from a import key\n\ndef f():\n    return key()\n"},
            {"b.py": "def key(): return 2\n\ndef f():\n    return key()\n"},
        ),
        (
            {"a.py": _SENDERS % "pass", "b.py": "from a import Base\ndef f(base: Base):\n    base.send()\n"},
            {"a.py": _SENDERS % "raise NotImplementedError"},
        ),
        (
            {"Use.java": "class Use { void f(lib.Server s) { s.filter(r -> r.next().forward(1, 2)); } }\n"}
            | {f"F{at}.java": f"class F{at} {{ void forward(int a, int b) {{}} }}\n" for at in range(3)},
            {f"F{at}.java": f"class F{at} {{ void forward(int a) {{}} }}\n" for at in range(3)},
        ),
        (
            {"a.py": "def add(to=[]):\n    return to\n", "b.py": "from a import add\nprint(add())\n"},
            {"a.py": "def add(to=None):\n    if to is None:\n        to = []\n    return to\n"},
        ),
        (
            {"a.py": "def run(port=1): ...\n", "b.py": "from a import run\ndef main(**given):\n    run(**given)\n"},
            {"a.py": "def run(port=2): ...\n"},
        ),
        (
            {"lib/a.py": _PAINT % ("str", "")} | _files("use{}.py", "from lib.a import paint\nprint(paint(name))\n"),
            {"lib/a.py": _PAINT % ("str | os.PathLike", "    text = os.fspath(text)\n")},
        ),
        (
            {"a.py": _IMAGE % "2026-03-08", "b.py": "from a import Config\ndef f():\n    return Config()\n"},
            {"a.py": _IMAGE % "2026-08-09"},
        ),
        (
            {"zoo/__init__.py": "", "zoo/tasks/pens.py": "from zoo.pens.models import Pen\n"}
            | {"zoo/pens/__init__.py": "", "zoo/pens/models.py": "class Pen: ...\n"}
            | {"zoo/pens/jobs.py": 'def f(counts):\n    return counts.get("pens.Pen")\n'},
            {"zoo/tasks/pens.py": ""},
        ),
        ({"a.py": _COUNTRY % '"unknown"'}, {"a.py": _COUNTRY % "None"}),
        (
            {"a.css": ":root {\n  --bs-body-color: red;\n}\n", "b.css": "p {\n  color: var(--bs-body-color);\n}\n"},
            {"a.css": ":root {\n}\n"},
        ),
        ({"a.go": "package p\n"}, {"a.go": "package p\n\nfunc f() *bool { return new(true) }\n"}),
        (
            _files("use{}.py", 'send("application/x-www-form-urlencoded")\n')
            | {"kept.py": 'send("application/x-www-form-urlencoded")\n'},
            _files("use{}.py", "pass\n"),
        ),
        (
            {"a.py": "def last(rows):\n    found = None\n    for row in rows:\n        found = row\n    return found\n"}
            | {"b.py": "from a import last\ndef f(rows):\n    save(last(rows))\n"},
            {"a.py": "def last(rows):\n    return rows[-1] if rows else None\n"},
        ),
        (
            {"a.ts": 'export function deny(error: any = "No") {\n  send(error);\n}\n'}
            | {"b.ts": 'import { deny } from "./a";\ndeny();\n'},
            {"a.ts": 'export function deny(error?: object) {\n  send({ text: "No", ...error });\n}\n'},
        ),
        (
            {"a.ts": "export interface Query {\n  from: Date;\n}\n", "b.ts": _SPAN % "Query"},
            {
                "a.ts": "interface Span {\n  from?: Date | null;\n}\nexport interface Query extends Span {}\n",
                "b.ts": _SPAN % "Record<string, any>",
            },
        ),
    ],
    ids=[
        "a table's entry",
        "styling",
        "a hook's inner function",
        "adapters",
        "end-to-end tests",
        "any",
        "bare folder",
        "named struct",
        "hub",
        "old struct kept",
        "never waited for",
        "pulled up",
        "a tuned number",
        "a better name",
        "an import made local",
        "a placeholder",
        "a common name",
        "a default made in the body",
        "options handed on",
        "a wider type, converted",
        "a pinned release",
        "a model's label",
        "a null handed on in its own file",
        "a library's style variable",
        "new of a boolean",
        "a media type",
        "null as before",
        "an optional whose default the body makes",
        "inherited, and read from a looser type",
    ],
)
def test_nothing_is_shown(repo, base, head):
    assert shown(repo, base, head) == []


@pytest.mark.parametrize(
    ("paths", "is_shown"),
    [
        (["web/one.py"], False),
        (["web/one.py", "jobs/two.py"], True),
        (["lib/one.py", "lib/two.py"], False),
        (["lib/one.py", "lib/two.py", "lib/three.py"], True),
        (["web/one.py", "examples/two.py", "web/mocks/three.py"], False),
    ],
)
def test_a_new_result_needs_callers_that_the_author_may_not_have_in_mind(repo, paths, is_shown):
    base = {"lib/a.py": _SIZE % 10} | dict.fromkeys(paths, _SIZED)
    assert shown(repo, base, {"lib/a.py": _SIZE % 20}) == (sorted(paths) if is_shown else [])


def test_the_readers_of_a_changed_quantity_are_shown(repo):
    readers = _files("use{}.ts", 'import { VALUE } from "./a";\nexport const f = () => wait(VALUE);\n')
    assert shown(repo, {"a.ts": _LIMITS % 5} | readers, {"a.ts": _LIMITS % 5000}) == sorted(readers)


def test_a_variable_that_most_pages_of_a_layout_lack_is_not_missed(repo):
    view = "from flask import render_template\ndef show():\n    return render_template('page0.html', %s=1)\n"
    pages = _files("templates/page{}.html", '{% extends "layout.html" %}\n')
    base = {"views.py": view % "query", "templates/layout.html": "{{ query }}\n"} | pages
    assert shown(repo, base, {"views.py": view % "search"}) == []
    alone = dict.fromkeys(["templates/page1.html", "templates/page2.html"], "")
    assert shown(repo, base | alone, {"views.py": view % "search"}) == ["templates/layout.html"]


def test_a_link_to_another_projects_page_is_not_stale(repo):
    page = "See [TokenChecker](https://example.com/checker).\n\nCall `TokenChecker`.\n"
    repo.commit({"a.py": "class TokenChecker: ...\n", "README.md": page})
    repo.write({"a.py": "\n"})
    report = json.loads(run_reviewbot("local", "--repo", repo.path, "--format", "json").stdout)
    assert [mention["line"] for mention in report["mentions"] if mention["stale"]] == [3]


def test_a_new_override_is_shown_only_to_callers_in_other_files(repo):
    lamp = "from base import Case\nclass Lamp(Case):\n%s    def run(self):\n        return self.start()\n"
    base = {"base.py": _BASE_CASE, "lamp.py": lamp % "", "job.py": "from lamp import Lamp\nLamp().start()\n"}
    assert shown(repo, base, {"lamp.py": lamp % "    def start(self):\n        return 2\n"}) == ["job.py"]


@pytest.mark.parametrize(
    ("definition", "pointer", "use", "expected"),
    [("[]int", "", ".Len()", []), ("struct{ N int }", "*", ".N", ["use.go"])],
)
def test_a_nil_is_an_ordinary_value_of_a_named_slice(repo, definition, pointer, use, expected):
    find = f"package p\n\ntype Songs {definition}\n\nfunc Find(n int) {pointer}Songs {{\n%s\treturn load()\n}}\n"
    base = {"go.mod": "module p\n", "find.go": find % "", "use.go": f"package p\n\nvar n = Find(0){use}\n"}
    assert shown(repo, base, {"find.go": find % "\tif n == 0 {\n\t\treturn nil\n\t}\n"}) == expected


def test_a_field_that_another_type_now_declares_is_no_new_target(repo):
    types = "export type Item = { gone: boolean }\nexport type Live = %s\n"
    users = _files("use{}.ts", 'import { Live } from "./a";\nexport const f = (item: Live) => item.gone;\n')
    base = {"a.ts": types % "Item & { kept: true }"} | users
    assert shown(repo, base, {"a.ts": types % "{ gone: false; kept: true } & Item"}) == []


@pytest.mark.parametrize("method", ["def __init__(self): self.on = True", "def start(self): return -super().start()"])
def test_a_new_constructor_or_an_override_that_calls_its_base_captures_nothing(repo, method):
    case = "class Case:\n    def __init__(self): pass\n    def start(self): return 1\n"
    lamp = "from base import Case\nclass Lamp(Case):\n    size = 1\n"
    base = {"base.py": case, "lamp.py": lamp, "job.py": "from lamp import Lamp\nLamp().start()\n"}
    assert shown(repo, base, {"lamp.py": f"{lamp}    {method}\n"}) == []


@pytest.mark.parametrize(("value", "expected"), [(250, []), (100, ["job.py"])])
def test_a_default_that_keeps_its_value_under_another_name_is_not_new(repo, value, expected):
    base = {"a.py": "SLOW = 250\ndef fade(ms=SLOW): ...\n", "job.py": "from a import fade\nfade()\n"}
    assert shown(repo, base, {"a.py": f"SLOW = 250\nSNAP = {value}\ndef fade(ms=SNAP): ...\n"}) == expected


_FADE = "%s\ndef fade(span=%s(hours=2)): ...\n"
_DELETE = "pub fn delete() -> Result<(), Error> {\n    %s\n}\n"
_DATE = "%s function LinkDate() { return 1 }\n%s"


@pytest.mark.parametrize(
    ("base", "head"),
    [
        (
            {"a.py": _FADE % ("from datetime import timedelta", "timedelta"), "b.py": "from a import fade\nfade()\n"},
            {"a.py": _FADE % ("import datetime", "datetime.timedelta")},
        ),
        (
            {
                "Cargo.toml": '[package]\nname = "app"\n',
                "src/lib.rs": "mod db;\nfn purge() {\n    db::delete().ok();\n}\n",
                "src/db.rs": _DELETE % "db_run! { conn: { remove(conn) } }",
            },
            {"src/db.rs": _DELETE % 'std::fs::remove_file("db")'},
        ),
        (
            {"a.tsx": _DATE % ("export default", ""), "b.tsx": 'import D from "./a";\nexport const B = () => <D />;\n'},
            {"a.tsx": 'import React from "react";\n' + _DATE % ("", "export default React.memo(LinkDate);\n")},
        ),
        (
            {"a.js": "export const push = { apply(to) {} };\n", "b.js": "export const f = (g) => g.apply(null);\n"},
            {"a.js": "export const push = {};\n"},
        ),
        (
            {"a.ts": "export const url = process.env.OIDC_LOGIN_URL;\n", ".env.sample": "OIDC_LOGIN_URL=\n"},
            {"a.ts": "export const url = (app: string) => process.env[`${app}_LOGIN_URL`];\n"},
        ),
        (
            {"styles/globals.css": "a { top: 0 }\n", "web/app.tsx": 'import "@/styles/globals.css";\n'},
            {"styles/globals.css": None, "web/styles/globals.css": "a { top: 0 }\n"},
        ),
        ({"a.js": "let a;\n"}, {"copy.js": "".join(f'require("./part{number}");\n' for number in range(3))}),
        (
            {"a.ts": "export default function load() {}\n"},
            {"b.ts": 'export let load: typeof import("./a").default;\n'},
        ),
    ],
)
def test_a_rewrite_that_alters_nothing_for_its_users_is_not_shown(repo, base, head):
    assert shown(repo, base, head) == []


def test_an_override_that_calls_its_base_need_not_catch_what_that_now_raises(repo):
    case = "class Case:\n    def start(self, n):\n%s        return n\n"
    lamp = "from base import Case\nclass Lamp(Case):\n    def start(self, n):\n        return super().start(n)\n"
    base = {"base.py": case % "", "lamp.py": lamp, "job.py": "from base import Case\ndef f(n): Case().start(n)\n"}
    assert shown(repo, base, {"base.py": case % "        if not n:\n            raise KeyError(n)\n"}) == ["job.py"]


@pytest.mark.parametrize(("key", "expected"), [("active_tag", []), ("other_tag", ["templates/list.html"])])
def test_a_variable_that_a_helper_now_gathers_is_still_passed(repo, key, expected):
    view = "from flask import render_template\nfrom rows import row\n"
    view += 'def page():\n    return render_template("list.html", %s)\n'
    base = {
        "view.py": view % "active_tag=1",
        "rows.py": "def row(): ...\n",
        "templates/list.html": "{{ active_tag }}\n",
    }
    head = {"view.py": view % "**row()", "rows.py": f"def row():\n    return dict(size=2, {key}=1)\n"}
    assert shown(repo, base, head) == expected


def test_a_printed_notice_is_logging(repo):
    pick = "def pick(view):\n    if view == 'all':\n%s        return 1\n"
    base = {"a.py": pick % "", "b.py": "from a import pick\npick('all')\n", "c.py": "from a import pick\npick('one')\n"}
    assert shown(repo, base, {"a.py": pick % "        print('This view will be removed')\n"}) == []


@pytest.mark.parametrize(("head", "expected"), [({}, []), ({"ci/tox_suite.ini": "[tox]\n"}, [".dockerignore"])])
def test_an_ignored_file_matters_only_if_it_moved(repo, head, expected):
    repo.commit({"old/tox_suite.ini": "[tox]\n", "old/kept.ini": "", ".dockerignore": "old/tox_suite.ini\n"})
    repo.branch("topic")
    repo.commit({"old/tox_suite.ini": None} | head)
    report = json.loads(run_reviewbot("local", "--repo", repo.path, "--format", "json").stdout)
    assert [finding["path"] for finding in report["findings"] if finding["inline"]] == expected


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
    scan = "export function scan(text: string) {\n  const { canScan } = read();\n%s  send(text);\n}\n"
    base = {"a.ts": scan % "", "b.ts": f'import {{ scan }} from "./a";\nexport function go(text) {{\n  {caller}\n}}\n'}
    head = {"a.ts": scan % '  if (!canScan) throw new Error("off");\n'}
    assert shown(repo, base, head) == ["b.ts"] * is_shown


def test_a_products_name_in_prose_is_no_field(repo):
    options = "package p\n\ntype Options struct {\n\tPort int\n%s}\n"
    repo.commit({"a.go": options % "\tSQLite bool\n", "README.md": "We use SQLite here.\n\nSet `SQLite` to do so.\n"})
    repo.write({"a.go": options % ""})
    report = json.loads(run_reviewbot("local", "--repo", repo.path, "--format", "json").stdout)
    assert [mention["line"] for mention in report["mentions"] if mention["stale"]] == [3]


_FAILING = "class Gone(Exception): ...\ndef load(a):\n%s    return a\n"
_OLD, _NEW = "    if not a:\n        raise KeyError\n", "    if a < 0:\n        raise Gone\n"
_CALLER = "from a import load\ndef show(a):\n    load(a)\n"
_CATCHER = "from a import load\ndef show(a):\n    try:\n        load(a)\n    except KeyError:\n        pass\n"


@pytest.mark.parametrize(
    ("earlier", "caller", "is_shown"),
    [
        ("", _CALLER, True),
        (_OLD, _CATCHER, True),
        (_OLD, _CALLER, False),
        ("", _CALLER.replace("show", "main"), False),
        ("", "from a import load\nload(size)\n", False),
    ],
    ids=["its first", "the old one is caught", "the old one escapes too", "main", "a script"],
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
    ("old", "new", "is_shown"),
    [
        ('"Saveing file"', '"Saving file"', False),
        ("None", "False", False),
        ('"3.13"', "max(range(3))", False),
        ("range(1)", "range(7)", True),
        ('"a"', '"b"', True),
    ],
)
def test_a_default_that_is_only_reworded_is_no_news(repo, old, new, is_shown):
    base = {"a.py": f"def tell(status={old}): ...\n", "b.py": "from a import tell\ndef f():\n    tell()\n"}
    assert shown(repo, base, {"a.py": f"def tell(status={new}): ...\n"}) == ["b.py"] * is_shown


def test_a_field_of_a_receivers_new_type_captures_nothing(repo):
    types = "package p\n\ntype Old struct{ On bool }\n%s\ntype Server struct{ conf %s }\n"
    base = {"a.go": types % ("", "Old"), "b.go": "package p\n\nfunc F(s Server) bool { return s.conf.On }\n"}
    assert shown(repo, base, {"a.go": types % ("\ntype New struct{ On bool }\n", "New")}) == []


@pytest.mark.parametrize(("folder", "is_shown"), [("testdata/reset", False), ("share", True)])
def test_a_deleted_sample_is_not_the_file_that_the_product_names(repo, folder, is_shown):
    base = {f"{folder}/zoo_leases.json": "{}\n", "db.go": 'package p\n\nconst data = "zoo_leases.json"\n'}
    assert shown(repo, base, {f"{folder}/zoo_leases.json": None}) == ["db.go"] * is_shown


def test_code_that_is_commented_out_describes_nothing(repo):
    repo.commit({"a.ts": "export function pollUpload() {}\n", "b.ts": "// pollUpload(\n\n// pollUpload waits.\n"})
    repo.write({"a.ts": "export {};\n"})
    report = json.loads(run_reviewbot("local", "--repo", repo.path, "--format", "json").stdout)
    assert [mention["line"] for mention in report["mentions"] if mention["stale"]] == [3]


@pytest.mark.parametrize(("embedded", "is_shown"), [("", False), ("\tBase\n", True)])
def test_a_new_field_captures_a_site_only_if_it_hides_another(repo, embedded, is_shown):
    types = "package p\n\ntype Base struct{ On bool }\n\ntype Conf struct {\n%s}\n"
    base = {"a.go": types % "\tBase\n", "b.go": "package p\n\nfunc F(c Conf) bool { return c.On }\n"}
    assert shown(repo, base, {"a.go": types % f"{embedded}\tOn bool\n"}) == ["b.go"] * is_shown


def test_a_computed_default_that_is_too_long_to_quote_is_no_news(repo):
    stamp = "def stamp(at=datetime.now().astimezone(tz=timezone.utc).strftime(%s)): ...\n"
    base = {"a.py": stamp % "DAY", "b.py": "from a import stamp\ndef f():\n    stamp()\n"}
    assert shown(repo, base, {"a.py": stamp % "FORMATS.day"}) == []


@pytest.mark.parametrize(("left", "is_shown"), [(None, False), ("check(kind='draft')\n", True)])
def test_deleted_files_make_no_sweep(repo, left, is_shown):
    uses = _files("use{}.py", "check(kind='entered-in-error')\n")
    base = uses | {"b.py": "send(kind='entered-in-error')\n"}
    assert shown(repo, base, dict.fromkeys(uses, left)) == ["b.py"] * is_shown


_ROW = "export interface Row { id: string%s }\nexport function show(row: Row) {}\n"


@pytest.mark.parametrize(
    ("config", "is_isolated", "is_shown"),
    [("jest", True, False), ("eslint", False, False), ("jest", False, True), ("test", True, True)],
)
def test_a_wrong_type_breaks_nothing_where_no_compiler_looks(repo, config, is_isolated, is_shown):
    base = {
        "tsconfig.json": json.dumps({"include": ["src"], "compilerOptions": {"isolatedModules": is_isolated}}),
        f"tsconfig.{config}.json": '{"extends": "./tsconfig.json", "include": ["src", "test"]}',
        "src/a.ts": _ROW % "",
        "test/b.ts": 'import { show } from "../src/a";\nshow({ id: "" });\n',
    }
    assert shown(repo, base, {"src/a.ts": _ROW % "; size: number"}) == ["test/b.ts"] * is_shown


@pytest.mark.parametrize(("first", "breaks"), [("", []), ('"use strict";', [2, 3]), ("export {};", [2, 3])])
def test_a_script_that_is_not_strict_makes_a_global_of_what_it_writes(repo, first, breaks):
    script = first + "%s\nfunction set(n) { layoutRows = n; }\nfunction get() { return layoutRows.size; }\n"
    repo.commit({"main.js": script % "var layoutRows = 1;"})
    repo.write({"main.js": script % ""})
    report = json.loads(run_reviewbot("local", "--repo", repo.path, "--format", "json").stdout)
    assert sorted(finding["line"] for finding in report["findings"] if finding["verdict"] == "breaks") == breaks


@pytest.mark.parametrize(("function", "is_shown"), [("quote", False), ("split", True)])
def test_a_callee_that_is_only_imported_in_another_way_is_no_news(repo, function, is_shown):
    text = "%s\ndef line(a, exact=False):\n    if exact:\n        return %s(a)\n    return a\n"
    callers = "from a import line\ndef f(a):\n    return line(a, True)\ndef g(a):\n    return line(a)\n"
    base = {"a.py": text % ("import pipes", "pipes.quote"), "b.py": callers}
    assert shown(repo, base, {"a.py": text % (f"from shlex import {function}", function)}) == ["b.py"] * is_shown


@pytest.mark.parametrize(
    ("result", "value", "is_shown"),
    [(": Promise<number>", "send()", False), ("", "Promise.resolve(1)", False), ("", "1", True)],
)
def test_async_is_no_news_where_it_returned_a_promise(repo, result, value, is_shown):
    text = f"export %sfunction load(){result} {{ return {value}; }}\n"
    base = {"a.ts": text % "", "b.ts": 'import { load } from "./a";\nexport function f() { return load(); }\n'}
    assert shown(repo, base, {"a.ts": text % "async "}) == ["b.ts"] * is_shown


_FINDING = "def find(db):\n    user = db.first()\n%s    return user\n"
_NULL_GUARD = "    if not user:\n        return None\n"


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


@pytest.mark.parametrize(("left", "is_shown"), [("# run: push $ZOO_REPO\n", False), ("run: ls\n", True)])
def test_a_read_that_is_commented_out_is_meant_to_come_back(repo, left, is_shown):
    base = {"job.yml": "run: push $ZOO_REPO\n", ".env": "ZOO_REPO=a\n"}
    assert shown(repo, base, {"job.yml": left}) == [".env"] * is_shown


@pytest.mark.parametrize(("use", "is_shown"), [("topic_list", False), ("topic_list(all)", True)])
def test_a_templates_variable_is_not_the_macro_of_its_name(repo, use, is_shown):
    base = {"a.html": "<p>\n{% macro topic_list(topics) %}{% endmacro %}\n", "b.html": f"{{{{ {use} }}}}\n"}
    assert shown(repo, base, {"a.html": "<p>\n"}) == ["b.html"] * is_shown


@pytest.mark.parametrize(("name", "is_shown"), [("write", False), ("write_header", True)])
def test_a_plain_word_that_others_still_have_is_no_likely_break(repo, name, is_shown):
    method = f"    def {name}(self): ...\n"
    others = {f"c{number}.py": f"class C{number}:\n    def {name}(self, size): ...\n" for number in range(2)}
    base = others | {"a.py": f"class Eater:\n    size = 1\n{method}", "b.py": f"def f(out):\n    out.{name}()\n"}
    assert shown(repo, base, {"a.py": "class Eater:\n    size = 1\n"}) == ["b.py"] * is_shown


def test_a_renamed_file_may_keep_its_old_name_as_a_title(repo):
    text = "# A basic zoo-bot.yml\nversion: 2\nupdates: weekly\n"
    repo.commit({"zoo-bot.yml": text, "ci.sh": "# See zoo-bot.yml\n"})
    repo.write({"zoo-bot.yml": None, "zoo-bot.off.yml": text})
    report = json.loads(run_reviewbot("local", "--repo", repo.path, "--format", "json").stdout)
    assert [mention["path"] for mention in report["mentions"] if mention["stale"]] == ["ci.sh"]


@pytest.mark.parametrize(("old", "is_shown"), [("OrderedSet(a.names)", False), ("a.keys", True)])
def test_a_conversion_that_is_dropped_is_no_news(repo, old, is_shown):
    text = "from lib import OrderedSet\ndef names(a, own=True):\n    if not own:\n        return []\n    return %s\n"
    callers = "from a import names\ndef f(a):\n    return names(a)\ndef g(a):\n    return names(a, False)\n"
    assert shown(repo, {"a.py": text % old, "b.py": callers}, {"a.py": text % "a.names"}) == ["b.py"] * is_shown


@pytest.mark.parametrize("failure", ["return None", "raise OSError"])
@pytest.mark.parametrize(("argument", "is_shown"), [("", False), (", quick", True)])
def test_a_failure_behind_a_new_option_concerns_only_those_who_pass_it(repo, failure, argument, is_shown):
    base = {
        "a.py": "def build(db, quick=False):\n    return db.scan(1)\n",
        "b.py": f"from a import build\ndef f(db, quick):\n    return build(db{argument}).size\n",
    }
    head = {"a.py": f"def build(db, quick=False):\n    if quick:\n        {failure}\n    return db.scan(2)\n"}
    assert shown(repo, base, head) == ["b.py"] * is_shown


@pytest.mark.parametrize(("holder", "is_shown"), [("app.config", False), ("row", True)])
def test_an_optional_setting_needs_no_writer(repo, holder, is_shown):
    base = {"a.py": f'size = 1\n{holder}["NO_LOGIN"] = True\n', "b.py": f'print({holder}.get("NO_LOGIN"))\n'}
    assert shown(repo, base, {"a.py": "size = 1\n"}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("key", "is_shown"), [("exclude", False), ("include", True)])
def test_a_tool_may_still_leave_out_a_deleted_file(repo, key, is_shown):
    base = {"zoo_setup.py": "size = 1\n", "setup.cfg": f"[flake8]\n{key} = .git,zoo_setup.py\n"}
    assert shown(repo, base, {"zoo_setup.py": None}) == ["setup.cfg"] * is_shown


@pytest.mark.parametrize(
    ("name", "path", "text", "is_stale"),
    [
        ("sync_all", "docs/usage.md", "Call `sync_all`.", True),
        ("sync_all", "docs/changes_1.x.md", "Call `sync_all`.", False),
        ("sync_all", "b.py", "# As `jobs.sync_all` does.", True),
        ("sync_all", "b.py", "# As `os.sync_all` does.", False),
        ("send_digest", "docs/usage.md", "Run `send_digest`.", False),
        ("ZOO_LIMIT", "docs/usage.md", "Set `ZOO_LIMIT`.", False),
    ],
)
def test_a_mention_of_a_namesake_or_of_the_past_is_not_stale(repo, name, path, text, is_stale):
    rest = 'size = getattr(settings, "ZOO_LIMIT", 1)\n'
    repo.commit({"jobs/send_digest.py": f"{rest}def {name}(): ...\n", path: f"{text}\n"})
    repo.write({"jobs/send_digest.py": rest})
    report = json.loads(run_reviewbot("local", "--repo", repo.path, "--format", "json").stdout)
    assert [mention["path"] for mention in report["mentions"] if mention["stale"]] == [path] * is_stale


@pytest.mark.parametrize(("arguments", "is_shown"), [("1, db, tries=2", False), ("1", True)])
def test_a_call_that_is_rewritten_for_a_new_decorator_is_no_likely_break(repo, arguments, is_shown):
    call = "from a import load\ndef f(db):\n    load(%s)\n"
    head = {"a.py": "from lib import retry\n@retry\ndef load(a, db): ...\n", "b.py": call % arguments}
    assert shown(repo, {"a.py": "def load(a): ...\n", "b.py": call % "1"}, head) == ["b.py"] * is_shown


@pytest.mark.parametrize(("path", "is_shown"), [("a.py", False), ("b.py", True)])
def test_a_member_that_is_removed_in_sight_of_its_use_is_left_to_a_base(repo, path, is_shown):
    text = "from lib import Input\nclass Field(Input):\n    size = 1\n%s"
    use = "def f(field: Field):\n    return field.view_position()\n"
    own, other = (use, "") if path == "a.py" else ("", f"from a import Field\n{use}")
    base = {"a.py": text % "    def view_position(self): ...\n" + own, "b.py": other}
    assert shown(repo, base, {"a.py": text % "" + own}) == [path] * is_shown


def test_an_override_that_only_added_to_its_base_may_go(repo):
    text = "from django.db import models\nclass Tag(models.Model):\n    size = 1\n%s"
    override = "    def save(self):\n        self.size = 2\n        super().save()\n"
    base = {"a.py": text % override, "b.py": "from a import Tag\ndef f(tag: Tag):\n    tag.save()\n"}
    assert shown(repo, base, {"a.py": text % ""}) == []


@pytest.mark.parametrize(("users", "is_shown"), [(12, False), (2, True)])
def test_a_kind_of_the_projects_usual_exception_is_handled_far_away(repo, users, is_shown):
    text = _FAILING.replace("class Gone(Exception)", "class Failure(Exception): ...\nclass Gone(Failure)")
    base = {f"c{number}.py": "from a import Failure\n" for number in range(users)} | {
        "a.py": text % "",
        "b.py": _CALLER,
    }
    assert shown(repo, base, {"a.py": text % _NEW}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("name", "is_shown"), [("zoo_quota", False), ("zoo_limit", True)])
def test_a_forms_field_may_be_wrapped_over_lines(repo, name, is_shown):
    base = {"a.html": '<input type="text" name="zoo_quota">\n', "b.py": 'print(request.POST["zoo_quota"])\n'}
    assert shown(repo, base, {"a.html": f'<input type="text"\n       name="{name}">\n'}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("new", "is_shown"), [("PDF_CACHE_FOR_MAIL", False), ("SHOP_PDF_CACHE", True)])
def test_a_setting_for_a_special_case_replaces_nothing(repo, new, is_shown):
    base = dict.fromkeys(["a.py", "b.py"], "print(settings.PDF_CACHE)\n")
    assert shown(repo, base, {"a.py": f"print(settings.{new})\n"}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("added", "is_shown"), [("path.mkdir()", False), ("return 0", True)])
def test_a_new_step_for_some_callers_is_for_their_sake(repo, added, is_shown):
    text = "def load(path=None):\n%s    return 1\n"
    callers = "from a import load\ndef f(path):\n    return load(path)\ndef g():\n    return load()\n"
    head = {"a.py": text % f"    if path:\n        {added}\n"}
    assert shown(repo, {"a.py": text % "", "b.py": callers}, head) == ["b.py"] * is_shown


@pytest.mark.parametrize(("path", "is_shown"), [("changes/9342.removal", False), ("changes/hooks.cfg", True)])
def test_a_fragment_of_a_changelog_may_name_what_is_removed(repo, path, is_shown):
    base = {"zoo/__init__.py": "", "zoo/types.py": "size = 1\nclass UuidType: ...\n", path: "zoo.types.UuidType\n"}
    assert shown(repo, base, {"zoo/types.py": "size = 1\n"}) == [path] * is_shown


@pytest.mark.parametrize(("result", "is_shown"), [("state.value", False), ("state", True)])
def test_an_exception_in_place_of_a_crash_is_no_news(repo, result, is_shown):
    text = f"def load(state):\n%s    return {result}\n"
    head = {"a.py": text % "    if state is None:\n        raise ValueError\n"}
    assert shown(repo, {"a.py": text % "", "b.py": _CALLER}, head) == ["b.py"] * is_shown


def test_a_method_of_an_unknown_receiver_is_no_ambiguous_call_of_a_function(repo):
    users = _files("use{}.py", "from lib.a import add\ndef f(n):\n    return add(n) + 1\n")
    text = "def add(n):\n    return n / %d\n"
    base = users | {"lib/a.py": text % 2, "b.py": "def g(post):\n    post.tags.add(1)\n"}
    assert shown(repo, base, {"lib/a.py": text % 3}) == sorted(users)


def test_a_class_that_a_library_now_supplies_is_no_news(repo):
    base = {"a.py": "class Bus: ...\n", "b.py": "from a import Bus\ndef f():\n    return Bus()\n"}
    assert shown(repo, base, {"a.py": "from lib import Bus\n"}) == []


@pytest.mark.parametrize(
    ("use", "is_shown"),
    [('open(str(out / "%s"), "w")', False), ('(out / "%s").write_text("")', False), ('open(out / "%s")', True)],
)
def test_code_may_write_a_file_that_is_deleted(repo, use, is_shown):
    base = {"zoo_flags.js": "flags = 1;\n", "b.py": use % "zoo_flags.js" + "\n"}
    assert shown(repo, base, {"zoo_flags.js": None}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("maker", "is_shown"), [("Base.StatusField", False), ("models.IntegerField", True)])
def test_a_field_that_a_helper_makes_may_need_no_migration(repo, maker, is_shown):
    model = "from django.db import models\nfrom lib import Base\nclass Job(models.Model):\n    status = %s()\n"
    base = {
        "app/models.py": model % "models.CharField",
        "app/migrations/0001_initial.py": "# Migration of Job status\n",
    }
    assert shown(repo, base, {"app/models.py": model % maker}) == ["app/models.py"] * is_shown


@pytest.mark.parametrize(("entry", "is_shown"), [('"{0}": Status.{0},', False), ('Status.{0}: "{0}",', True)])
def test_a_table_that_only_gives_an_enums_members_needs_no_new_one(repo, entry, is_shown):
    enum = "from enum import Enum\nclass Status(Enum):\n    ON = 1\n    OFF = 2\n"
    table = "from a import Status\nNAMES = {\n" + "\n".join(map(entry.format, ("ON", "OFF"))) + "\n}\n"
    assert shown(repo, {"a.py": enum, "b.py": table}, {"a.py": enum + "    IDLE = 3\n"}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("argument", "is_shown"), [("None", False), ("key", True)])
def test_null_means_the_same_for_a_replaced_parameter(repo, argument, is_shown):
    base = {
        "a.py": "def load(key):\n    return get(key)\n",
        "b.py": f"from a import load\nx = lambda key: load({argument})\n",
    }
    assert shown(repo, base, {"a.py": "def load(key_ids):\n    return get(*key_ids)\n"}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("other", "is_shown"), [('panic("no")', False), ("", True)])
def test_a_file_that_panics_may_do_so_in_one_more_place(repo, other, is_shown):
    text = f"package p\n\nfunc Open() {{ {other} }}\n\nfunc Size(n int) int {{\n%s\treturn n\n}}\n"
    base = {"a.go": text % "", "b.go": "package p\n\nfunc F(n int) { Size(n) }\n"}
    assert shown(repo, base, {"a.go": text % '\tif n < 0 {\n\t\tpanic("no")\n\t}\n'}) == ["b.go"] * is_shown


@pytest.mark.parametrize(("new", "is_shown"), [("field(db, key)", False), ("sql.text(key)", True)])
def test_a_helper_in_place_of_a_librarys_call_is_no_news(repo, new, is_shown):
    text = "import sql\nfrom c import field\ndef load(db, key=None):\n    if key:\n        return %s\n    return db\n"
    callers = "from a import load\ndef f(db):\n    return load(db, 'a')\ndef g(db):\n    return load(db)\n"
    base = {"a.py": text % "sql.extract(key)", "b.py": callers, "c.py": "def field(db, key):\n    return db.get(key)\n"}
    assert shown(repo, base, {"a.py": text % new}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("named", "is_shown"), [("tools/install.ps1", False), ("tools/schema.sh", True)])
def test_a_folder_that_is_gone_may_still_be_where_a_build_writes(repo, named, is_shown):
    base = {"tools/schema.sh": "ls\n", "release.yml": f"run: pack {named}\n"}
    assert shown(repo, base, {"tools/schema.sh": None}) == ["release.yml"] * is_shown


@pytest.mark.parametrize(("folder", "is_shown"), [("public", False), ("old", True)])
def test_an_address_is_the_same_once_its_file_is_in_the_served_folder(repo, folder, is_shown):
    base = {"web/img/zoo-icon.svg": "<svg/>\n", "web/worker.js": 'notify({ icon: "img/zoo-icon.svg" });\n'}
    head = {"web/img/zoo-icon.svg": None, f"web/{folder}/img/zoo-icon.svg": "<svg/>\n"}
    assert shown(repo, base, head) == ["web/worker.js"] * is_shown


def test_an_interface_may_go_with_the_clause_that_implements_it(repo):
    own = "export class Roles%s {\n  list() { return 1; }\n}\n"
    base = {
        "a.ts": "export interface Store { list(): number }\n",
        "b.ts": 'import { Store } from "./a";\n' + own % " implements Store",
    }
    assert shown(repo, base, {"a.ts": None, "b.ts": own % ""}) == []


def test_a_variable_may_take_a_default_imports_place(repo):
    use = "\nexport function f() { return config.size; }\n"
    base = {"a.ts": "export default { size: 1 };\n", "b.ts": 'import config from "./a";' + use}
    assert shown(repo, base, {"b.ts": "const { config } = data;" + use}) == []


@pytest.mark.parametrize(("leaves", "is_shown"), [("raise ValueError", False), ("return 0", True)])
def test_a_limit_on_arguments_may_be_tuned(repo, leaves, is_shown):
    text = f"def size(n):\n    if n > %d:\n        {leaves}\n    return n\n"
    users = _files("use{}.py", _SIZED)
    assert shown(repo, users | {"lib/a.py": text % 10}, {"lib/a.py": text % 20}) == sorted(users) * is_shown


@pytest.mark.parametrize(("value", "is_shown"), [('data["total_posts"] > 5', False), ("5", True)])
def test_a_key_that_is_only_copied_comes_from_elsewhere(repo, value, is_shown):
    base = {"a.py": f'checks = {{\n    "total_posts": {value},\n}}\n', "b.py": 'print(user["total_posts"])\n'}
    assert shown(repo, base, {"a.py": "checks = {\n}\n"}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("name", "is_shown"), [("HTTPException", False), ("Timeout", True)])
def test_a_frameworks_response_is_meant_to_escape(repo, name, is_shown):
    text = f"from lib import {name}\ndef load(a):\n%s    return a\n"
    head = {"a.py": text % f"    if a < 0:\n        raise {name}()\n"}
    assert shown(repo, {"a.py": text % "", "b.py": _CALLER}, head) == ["b.py"] * is_shown


@pytest.mark.parametrize(("folder", "is_shown"), [("paraglide", False), ("other", True)])
def test_a_tool_writes_the_folder_that_its_config_names(repo, folder, is_shown):
    base = {"vite.config.ts": f'export default {{ outdir: "./src/{folder}" }};\n', "src/a.ts": "export {};\n"}
    assert shown(repo, base, {"src/a.ts": 'import "./paraglide/runtime";\nexport {};\n'}) == ["src/a.ts"] * is_shown


def test_the_compiler_also_checks_what_its_files_import(repo):
    base = {
        "tsconfig.json": '{"files": ["src/main.ts"]}',
        "src/main.ts": 'import "./b";\n',
        "src/a.ts": _ROW % "",
        "src/b.ts": 'import { show } from "./a";\nshow({ id: "" });\n',
    }
    repo.commit(base)
    repo.write({"src/a.ts": _ROW % "; size: number"})
    report = json.loads(run_reviewbot("local", "--repo", repo.path, "--format", "json").stdout)
    assert [finding["path"] for finding in report["findings"] if finding["verdict"] == "breaks"] == ["src/b.ts"]


@pytest.mark.parametrize(
    ("new", "is_shown"), [("round(n * 2)", False), ("str(n * 2).strip()", False), ("abs(n * 2)", True)]
)
def test_a_result_that_is_only_tidied_is_no_news(repo, new, is_shown):
    text, users = "def size(n):\n    return %s\n", _files("use{}.py", _SIZED)
    assert shown(repo, users | {"lib/a.py": text % "n * 2"}, {"lib/a.py": text % new}) == sorted(users) * is_shown


def test_an_interface_that_is_put_before_a_type_captures_nothing(repo):
    types = "package p\n\ntype Store struct{}\n\nfunc (Store) Check() {}\n%s\ntype Server struct{ store %s }\n"
    base = {"a.go": types % ("", "Store"), "b.go": "package p\n\nfunc F(s Server) { s.store.Check() }\n"}
    assert shown(repo, base, {"a.go": types % ("\ntype Checker interface{ Check() }\n", "Checker")}) == []


def test_a_component_that_is_rewritten_in_a_folder_captures_nothing(repo):
    base = {"File.ts": "export function File() { return 1; }\n", "b.ts": 'import { File } from "./File";\nFile();\n'}
    head = {"File.ts": None, "File/index.ts": "export const File = memo(draw, [theme, size]);\n"}
    assert shown(repo, base, head) == []


def test_untyped_code_keeps_the_fields_of_an_interface_that_is_deleted(repo):
    base = {"visit.ts": "export interface Visit { br_chrome: number }\n", "b.js": "// Visit\nsum(visit.br_chrome);\n"}
    assert shown(repo, base, {"visit.ts": None}) == []


@pytest.mark.parametrize(
    ("old", "new", "blamed"),
    [
        ("import config\ndef f(row: Row):\n", "def f(row: Row):\n", "b.py::<module>"),
        ("def f(row: Row, config):\n", "def f(row: Row):\n", "b.py::f"),
    ],
)
def test_a_lost_name_is_blamed_on_what_bound_it(repo, old, new, blamed):
    text = "from a import Row\n%s    return row.size(config.limit)\n"
    row = "class Row:\n    def size(self, limit%s): ...\n"
    repo.commit({"a.py": row % "", "b.py": text % old})
    repo.write({"a.py": row % ", exact=True", "b.py": text % new})
    report = json.loads(run_reviewbot("local", "--repo", repo.path, "--format", "json").stdout)
    assert {finding["changed"] for finding in report["findings"] if finding["verdict"] == "breaks"} == {blamed}


@pytest.mark.parametrize(
    ("arguments", "is_shown"),
    [
        ("view_func=books", False),
        ('"books", other', False),
        ('view_func=View.as_view("books")', False),
        ('"all"', True),
    ],
)
def test_a_rule_that_is_added_by_a_call_keeps_its_endpoint(repo, arguments, is_shown):
    text = 'from flask import Flask\nfrom lib import View, other\napp = Flask("a")\n%sdef books(): ...\n%s'
    base = {"a.py": text % ('@app.route("/b")\n', ""), "b.py": 'from flask import url_for\nurl_for("books")\n'}
    assert shown(repo, base, {"a.py": text % ("", f'app.add_url_rule("/b", {arguments})\n')}) == ["b.py"] * is_shown
