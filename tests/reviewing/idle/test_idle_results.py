"""New bodies, values and defaults that call for no comment."""

import pytest

from tests.support.shown import copies, shown

_READERS = copies("use{}.ts", 'import { VALUE } from "./a";\nexport const f = () => go(VALUE.HOME);\n')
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
_FADE = "%s\ndef fade(span=%s(hours=2)): ...\n"
_DELETE = "pub fn delete() -> Result<(), Error> {\n    %s\n}\n"
_DATE = "%s function LinkDate() { return 1 }\n%s"


@pytest.mark.parametrize(
    ("base", "head"),
    [
        ({"a.ts": _ROUTES} | _READERS, {"a.ts": _ROUTES.replace('"/",', '"/home",')}),
        (
            {"a.ts": _STYLE} | copies("use{}.ts", 'import { ROW_CLASSES } from "./a";\nshow(ROW_CLASSES);\n'),
            {"a.ts": _STYLE.replace("xs", "sm")},
        ),
        (
            {"a.ts": _HOOK % "function go() {}"}
            | copies("use{}.ts", 'import { useNav } from "./a";\nconst { go } = useNav();\ngo();\n'),
            {"a.ts": _HOOK % "const go = cached(() => {});"},
        ),
        (
            {"s.go": _SERVICE} | {f"a{number}.go": _ADAPTER.format(number) for number in range(3)},
            {"s.go": _SERVICE.replace("+ 1", "* 2")},
        ),
        (
            {"app/tests_e2e/base.py": _BASE_CASE}
            | copies("app/tests_e2e/e2e_{}.py", "from .base import Case\ndef f():\n    return Case().start()\n"),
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
            {"a.ts": _LIMITS % 5} | copies("use{}.ts", 'import { VALUE } from "./a";\nwait(VALUE);\n'),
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
            {"lib/a.py": _PAINT % ("str", "")} | copies("use{}.py", "from lib.a import paint\nprint(paint(name))\n"),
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
            copies("use{}.py", 'send("application/x-www-form-urlencoded")\n')
            | {"kept.py": 'send("application/x-www-form-urlencoded")\n'},
            copies("use{}.py", "pass\n"),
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
    readers = copies("use{}.ts", 'import { VALUE } from "./a";\nexport const f = () => wait(VALUE);\n')
    assert shown(repo, {"a.ts": _LIMITS % 5} | readers, {"a.ts": _LIMITS % 5000}) == sorted(readers)


@pytest.mark.parametrize(("value", "expected"), [(250, []), (100, ["job.py"])])
def test_a_default_that_keeps_its_value_under_another_name_is_not_new(repo, value, expected):
    base = {"a.py": "SLOW = 250\ndef fade(ms=SLOW): ...\n", "job.py": "from a import fade\nfade()\n"}
    assert shown(repo, base, {"a.py": f"SLOW = 250\nSNAP = {value}\ndef fade(ms=SNAP): ...\n"}) == expected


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


def test_a_printed_notice_is_logging(repo):
    pick = "def pick(view):\n    if view == 'all':\n%s        return 1\n"
    base = {"a.py": pick % "", "b.py": "from a import pick\npick('all')\n", "c.py": "from a import pick\npick('one')\n"}
    assert shown(repo, base, {"a.py": pick % "        print('This view will be removed')\n"}) == []


@pytest.mark.parametrize(
    ("old", "new", "is_shown"),
    [
        ('"Saveing file"', '"Saving file"', False),
        ("None", "False", False),
        ('"3.13"', "max(range(3))", False),
        ("range(1)", "range(7)", True),
        ("3600", "(60 * 60)", False),
        ('"a"', '"b"', True),
    ],
)
def test_a_default_that_is_only_reworded_is_no_news(repo, old, new, is_shown):
    base = {"a.py": f"def tell(status={old}): ...\n", "b.py": "from a import tell\ndef f():\n    tell()\n"}
    assert shown(repo, base, {"a.py": f"def tell(status={new}): ...\n"}) == ["b.py"] * is_shown


def test_a_computed_default_that_is_too_long_to_quote_is_no_news(repo):
    stamp = "def stamp(at=datetime.now().astimezone(tz=timezone.utc).strftime(%s)): ...\n"
    base = {"a.py": stamp % "DAY", "b.py": "from a import stamp\ndef f():\n    stamp()\n"}
    assert shown(repo, base, {"a.py": stamp % "FORMATS.day"}) == []


@pytest.mark.parametrize(("function", "is_shown"), [("quote", False), ("split", True)])
def test_a_callee_that_is_only_imported_in_another_way_is_no_news(repo, function, is_shown):
    text = "%s\ndef line(a, exact=False):\n    if exact:\n        return %s(a)\n    return a\n"
    callers = "from a import line\ndef f(a):\n    return line(a, True)\ndef g(a):\n    return line(a)\n"
    base = {"a.py": text % ("import pipes", "pipes.quote"), "b.py": callers}
    assert shown(repo, base, {"a.py": text % (f"from shlex import {function}", function)}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("old", "is_shown"), [("OrderedSet(a.names)", False), ("a.keys", True)])
def test_a_conversion_that_is_dropped_is_no_news(repo, old, is_shown):
    text = "from lib import OrderedSet\ndef names(a, own=True):\n    if not own:\n        return []\n    return %s\n"
    callers = "from a import names\ndef f(a):\n    return names(a)\ndef g(a):\n    return names(a, False)\n"
    assert shown(repo, {"a.py": text % old, "b.py": callers}, {"a.py": text % "a.names"}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("added", "is_shown"), [("path.mkdir()", False), ("return 0", True)])
def test_a_new_step_for_some_callers_is_for_their_sake(repo, added, is_shown):
    text = "def load(path=None):\n%s    return 1\n"
    callers = "from a import load\ndef f(path):\n    return load(path)\ndef g():\n    return load()\n"
    head = {"a.py": text % f"    if path:\n        {added}\n"}
    assert shown(repo, {"a.py": text % "", "b.py": callers}, head) == ["b.py"] * is_shown


def test_a_method_of_an_unknown_receiver_is_no_ambiguous_call_of_a_function(repo):
    users = copies("use{}.py", "from lib.a import add\ndef f(n):\n    return add(n) + 1\n")
    text = "def add(n):\n    return n / %d\n"
    base = users | {"lib/a.py": text % 2, "b.py": "def g(post):\n    post.tags.add(1)\n"}
    assert shown(repo, base, {"lib/a.py": text % 3}) == sorted(users)


@pytest.mark.parametrize(("entry", "is_shown"), [('"{0}": Status.{0},', False), ('Status.{0}: "{0}",', True)])
def test_a_table_that_only_gives_an_enums_members_needs_no_new_one(repo, entry, is_shown):
    enum = "from enum import Enum\nclass Status(Enum):\n    ON = 1\n    OFF = 2\n"
    table = "from a import Status\nNAMES = {\n" + "\n".join(map(entry.format, ("ON", "OFF"))) + "\n}\n"
    assert shown(repo, {"a.py": enum, "b.py": table}, {"a.py": enum + "    IDLE = 3\n"}) == ["b.py"] * is_shown


@pytest.mark.parametrize(
    ("use", "is_shown"), [("raise Failed(Status.{})", False), ("return x.equals(Status.{})", True)]
)
def test_code_that_only_fails_with_an_enums_members_needs_no_new_one(repo, use, is_shown):
    enum = "from enum import Enum\nclass Status(Enum):\n    ON = 1\n    OFF = 2\n"
    user = f"from a import Status\ndef f(x):\n    if x:\n        {use.format('ON')}\n    {use.format('OFF')}\n"
    assert shown(repo, {"a.py": enum, "b.py": user}, {"a.py": enum + "    IDLE = 3\n"}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("argument", "is_shown"), [("None", False), ("key", True)])
def test_null_means_the_same_for_a_replaced_parameter(repo, argument, is_shown):
    base = {
        "a.py": "def load(key):\n    return get(key)\n",
        "b.py": f"from a import load\nx = lambda key: load({argument})\n",
    }
    assert shown(repo, base, {"a.py": "def load(key_ids):\n    return get(*key_ids)\n"}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("new", "is_shown"), [("field(db, key)", False), ("sql.text(key)", True)])
def test_a_helper_in_place_of_a_librarys_call_is_no_news(repo, new, is_shown):
    text = "import sql\nfrom c import field\ndef load(db, key=None):\n    if key:\n        return %s\n    return db\n"
    callers = "from a import load\ndef f(db):\n    return load(db, 'a')\ndef g(db):\n    return load(db)\n"
    base = {"a.py": text % "sql.extract(key)", "b.py": callers, "c.py": "def field(db, key):\n    return db.get(key)\n"}
    assert shown(repo, base, {"a.py": text % new}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("leaves", "is_shown"), [("raise ValueError", False), ("return 0", True)])
def test_a_limit_on_arguments_may_be_tuned(repo, leaves, is_shown):
    text = f"def size(n):\n    if n > %d:\n        {leaves}\n    return n\n"
    users = copies("use{}.py", _SIZED)
    assert shown(repo, users | {"lib/a.py": text % 10}, {"lib/a.py": text % 20}) == sorted(users) * is_shown


@pytest.mark.parametrize(
    ("new", "is_shown"), [("round(n * 2)", False), ("str(n * 2).strip()", False), ("abs(n * 2)", True)]
)
def test_a_result_that_is_only_tidied_is_no_news(repo, new, is_shown):
    text, users = "def size(n):\n    return %s\n", copies("use{}.py", _SIZED)
    assert shown(repo, users | {"lib/a.py": text % "n * 2"}, {"lib/a.py": text % new}) == sorted(users) * is_shown


@pytest.mark.parametrize(("start", "is_shown"), [("https://zoo.example/", False), ("code-", True)])
def test_an_address_that_moves_is_no_news(repo, start, is_shown):
    text, users = f'def size(n):\n    return "{start}%s"\n', copies("use{}.py", _SIZED)
    assert shown(repo, users | {"lib/a.py": text % "a"}, {"lib/a.py": text % "b"}) == sorted(users) * is_shown


@pytest.mark.parametrize(("read", "is_shown"), [("self.store", False), ("self.backup", True)])
def test_a_property_stands_for_the_field_behind_it(repo, read, is_shown):
    text = "class Item:\n    store = _store = backup = None\n    def folder(self):\n        return 2 * %s\n"
    users = copies("app/user{}.py", "from item import Item\ndef f():\n    return Item().folder()\n")
    found = shown(repo, {"item.py": text % "self._store"} | users, {"item.py": text % read})
    assert found == list(users) * is_shown


@pytest.mark.parametrize(("result", "is_shown"), [("list[str]", False), ("dict[str, int]", True)])
def test_an_annotation_in_newer_syntax_is_no_new_result(repo, result, is_shown):
    text, user = "def names() -> %s:\n    return %s()\n", "from a import names\ndef f():\n    %s = names()\n"
    base = {"a.py": text % ("List[str]", "load"), "b.py": user % "x", "c.py": user % "x"}
    assert shown(repo, base, {"a.py": text % (result, "fetch"), "b.py": user % "y"}) == ["c.py"] * is_shown


@pytest.mark.parametrize(("key", "is_shown"), [("headers", False), ("other", True)])
def test_a_keyword_may_now_be_read_by_its_name(repo, key, is_shown):
    user = "from a import request\ndef f():\n    request(%s)\n"
    base = {"a.py": "def request(headers=None, **more): ...\n", "b.py": user % "headers=1", "c.py": user % "headers=1"}
    head = {"a.py": f'def request(**more): more.get("{key}")\n', "b.py": user % ""}
    assert shown(repo, base, head) == ["c.py"] * is_shown


@pytest.mark.parametrize(("value", "is_shown"), [("True", False), ("False", True)])
def test_a_default_may_move_to_a_constant_of_another_file(repo, value, is_shown):
    base = {"a.py": "def fetch(follow=True): ...\n"} | copies("app/user{}.py", "from a import fetch\nfetch()\n")
    head = {"a.py": "from limits import FOLLOW\ndef fetch(follow=FOLLOW): ...\n", "limits.py": f"FOLLOW = {value}\n"}
    assert bool(shown(repo, base, head)) is is_shown


@pytest.mark.parametrize(
    ("value", "is_shown"), [('self.data.read().expect("a").size', False), ("self.data.read().size + 1", True)]
)
def test_unwrapping_a_lock_gives_the_same_result(repo, value, is_shown):
    text = "pub struct Session { data: lib::Lock }\nimpl Session {\n    pub fn size(&self) -> u8 { %s }\n}\n"
    users = copies("src/user{}.rs", "pub fn f(session: crate::Session) -> u8 { session.size() }\n")
    start = "mod user0;\nmod user1;\nmod user2;\n"
    base = {"src/lib.rs": start + text % "self.data.read().size"} | users
    assert bool(shown(repo, base, {"src/lib.rs": start + text % value})) is is_shown


@pytest.mark.parametrize(("value", "is_shown"), [("true", False), ("false", True)])
def test_an_options_default_may_move_to_a_constant(repo, value, is_shown):
    text = "export function fetch({ follow = %s }) {}\n"
    base = {"a.js": text % "true"} | copies("app/user{}.js", 'import { fetch } from "../a.js";\nfetch({});\n')
    assert bool(shown(repo, base, {"a.js": f"const FOLLOW = {value};\n" + text % "FOLLOW"})) is is_shown


@pytest.mark.parametrize(("key", "is_shown"), [("has_events", False), ("title", True)])
def test_a_string_follows_the_field_that_it_names(repo, key, is_shown):
    model = "class Thread:\n    %s: bool = False\n    title: str = ''\n"
    text = "def mark(thread, commit=True):\n    if commit:\n        thread.save(fields=['%s'])\n"
    users = {f"use{n}.py": f"from lib.a import mark\ndef f(t):\n    mark(t, {n < 2})\n" for n in range(3)}
    base = {"lib/model.py": model % "has_updates", "lib/a.py": text % "has_updates"} | users
    assert bool(shown(repo, base, {"lib/model.py": model % "has_events", "lib/a.py": text % key})) is is_shown


@pytest.mark.parametrize(("factory", "is_shown"), [("list", False), ("lambda: [1]", True)])
def test_an_empty_default_of_another_kind_concerns_nobody(repo, factory, is_shown):
    text = "from dataclasses import dataclass, field\n@dataclass\nclass Result:\n"
    text += "    ids: object = field(default_factory=%s)\n"
    base = {"a.py": text % "set", "b.py": "from a import Result\ndef f():\n    return Result()\n"}
    assert shown(repo, base, {"a.py": text % factory}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("lost", "is_shown"), [("Gauge, ", False), ("", True)])
def test_a_match_that_left_members_to_its_last_arm_may_leave_a_new_one(repo, lost, is_shown):
    user = "use crate::Kind;\npub fn f(k: Kind) -> u8 {\n match k { Kind::Count | Kind::Unknown => 1, _ => 0 } }\n"
    text = "mod b;\npub enum Kind { Count, Unknown, %s}\n"
    base = {
        "Cargo.toml": '[package]\nname = "p"\n',
        "src/lib.rs": text % (lost + lost.replace("Gauge", "Set")),
        "src/b.rs": user,
    }
    assert shown(repo, base, {"src/lib.rs": text % "Other(u8)"}) == ["src/b.rs"] * is_shown


@pytest.mark.parametrize(("earlier", "is_shown"), [("{}", False), ("config()", True)])
def test_a_new_call_in_an_old_function_is_not_a_rewritten_one(repo, earlier, is_shown):
    user = "from a import config\ndef f():\n    return %s\n"
    base = {"a.py": "def config() -> dict:\n    return {}\n", "b.py": user % earlier, "c.py": user % "config()['k']"}
    head = {
        "a.py": "from lib import Config\ndef config() -> Config:\n    return Config()\n",
        "b.py": user % "config().k",
    }
    assert shown(repo, base, head) == ["c.py"] * is_shown


@pytest.mark.parametrize(("refresh", "is_shown"), [("focus(view)", False), ("pass", True)])
def test_a_call_that_the_change_moves_elsewhere_is_no_lost_effect(repo, refresh, is_shown):
    text = "from lib.view import focus, refresh\ndef show(view):\n    refresh(view)\n%s"
    helpers = "def focus(view):\n    view.line = 1\ndef refresh(view):\n    view.draw()\n    %s\n"
    base = {"lib/a.py": text % "    focus(view)\n", "lib/view.py": helpers % "pass"}
    base |= copies("use{}.py", "from lib.a import show\ndef f(view):\n    show(view)\n")
    assert bool(shown(repo, base, {"lib/a.py": text % "", "lib/view.py": helpers % refresh})) is is_shown


@pytest.mark.parametrize(("imported", "name"), [("Job", "Job"), ("Job as Task", "Task")])
def test_a_call_by_a_classs_name_or_an_alias_can_be_left_behind(repo, imported, name):
    text = "class Job:\n    def __init__(self, %s, **rest): ...\n"
    user = f"from a import {imported}\ndef f():\n    return {name}(%s=1)\n"
    base = {"a.py": text % "size=0", "b.py": user % "size", "c.py": user % "size"}
    assert shown(repo, base, {"a.py": text % "count=0, *, late=1", "b.py": user % "count"}) == ["c.py"]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [("100", "None", []), ("100", "0", ["b.py"]), ("'error'", "Level.ERROR", []), ("'error'", "Level.INFO", ["b.py"])],
)
def test_a_default_that_becomes_null_or_gains_a_name_is_no_concern_of_constructors(repo, old, new, expected):
    record = "import dataclasses\nfrom lib import Level\n@dataclasses.dataclass\nclass Player:\n    mode: object = %s\n"
    base = {"a.py": record % old, "b.py": "from a import Player\ndef f():\n    return Player()\n"}
    assert shown(repo, base, {"a.py": record % new}) == expected


@pytest.mark.parametrize(("value", "expected"), [("True", []), ("False", ["b.py"])])
def test_a_keyword_may_follow_its_parameters_new_name(repo, value, expected):
    text = "def size(node, %s=False):\n    if not %s:\n        return size(node.top, %s=%s)\n    return 1\n"
    base = {"a.py": text % (*["flat"] * 3, "True"), "b.py": "from a import size\ndef f(n):\n    return size(n)\n"}
    base["c.py"] = "from a import size\ndef g(n):\n    return size(n, True)\n"
    assert shown(repo, base, {"a.py": text % (*["alone"] * 3, value)}) == expected


@pytest.mark.parametrize(("new", "is_shown"), [("(86400 * 7)", False), ("86400 * 30 * 1000", True)])
def test_a_limit_that_is_written_as_a_product_may_be_tuned(repo, new, is_shown):
    base = {"a.py": "def keep(expiration=(86400 * 30)): ...\n", "b.py": "from a import keep\ndef f():\n    keep()\n"}
    assert shown(repo, base, {"a.py": f"def keep(expiration={new}): ...\n"}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("use", "is_shown"), [("add(size=Size.%s, name='a')", False), ("add(a is Size.%s)", True)])
def test_members_that_are_passed_by_keyword_are_no_cases(repo, use, is_shown):
    size = "from enum import Enum\nclass Size(Enum):\n    ONE = 1\n    TWO = 2\n"
    base = {"a.py": size, "b.py": f"from a import Size\ndef f(a, add):\n    {use % 'ONE'}\n    {use % 'TWO'}\n"}
    assert shown(repo, base, {"a.py": f"{size}    MANY = 3\n"}) == ["b.py"] * is_shown


@pytest.mark.parametrize(
    ("old", "new", "is_shown"),
    [
        (r're.search(r"\.(\d)+$", a)', r're.search(r"\.(\d+)$", a)', False),
        ("a + a", 'a + a + ":avif"', False),
        ("a / 10", "a / 600", True),
    ],
)
def test_a_mended_pattern_or_a_longer_text_is_used_as_before(repo, old, new, is_shown):
    users = {f"{name}/use.py": "from a import key\ndef f(a):\n    return key(a)\n" for name in "bc"}
    text = "import re\ndef key(a):\n    return %s\n"
    assert shown(repo, {"a.py": text % old} | users, {"a.py": text % new}) == sorted(users) * is_shown


@pytest.mark.parametrize(
    ("old", "new", "is_shown"),
    [
        ("keys=_form.ALL", "keys=Form.ALL", False),
        ("keys=Form.ONE", "keys=Form.ALL", True),
        ("delay=0", "delay=9", False),
    ],
)
def test_a_default_may_name_its_constant_anew_or_tune_a_delay(repo, old, new, is_shown):
    base = {"a.py": f"from lib import *\ndef tell({old}): ...\n", "b.py": "from a import tell\ndef f():\n    tell()\n"}
    assert shown(repo, base, {"a.py": f"from lib import *\ndef tell({new}): ...\n"}) == ["b.py"] * is_shown
