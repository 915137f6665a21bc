"""Changes that look alarming, and that call for no comment."""

import json

import pytest

from tests.support.repos import run_reviewbot


def _files(pattern, text):
    return {pattern.format(number): text for number in range(3)}


_READERS = _files("use{}.ts", 'import { VALUE } from "./a";\nexport const f = () => go(VALUE.HOME);\n')
_ROUTES = 'export const VALUE = {\n  HOME: "/",\n  LIST: "/list",\n};\n'
_HOOK = "export function useNav() {\n  %s\n  return { go };\n}\n"
_SERVICE = "package p\n\ntype S struct{}\n\nfunc (S) Get(n int) int { return n + 1 }\n"
_ADAPTER = "package p\n\ntype A{0} struct{{ s S }}\n\nfunc (a A{0}) Get(n int) int {{ return a.s.Get(n) }}\n"
_STYLE = 'export const ROW_CLASSES = "text-xs muted";\n'
_BASE_CASE = "class Case:\n    def start(self):\n        return 1\n"


def shown(repo, base, head):
    repo.commit(base)
    repo.write(head)
    report = json.loads(run_reviewbot("local", "--repo", repo.path, "--format", "json").stdout)
    return sorted({finding["path"] for finding in report["findings"] if finding["inline"]})


@pytest.mark.parametrize(
    ("base", "head"),
    [
        ({"a.ts": _ROUTES} | _READERS, {"a.ts": _ROUTES.replace("/list", "/all")}),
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
    ],
    ids=[
        "another entry",
        "styling",
        "a hook's inner function",
        "adapters",
        "end-to-end tests",
        "any",
        "bare folder",
        "named struct",
        "hub",
        "old struct kept",
    ],
)
def test_nothing_is_shown(repo, base, head):
    assert shown(repo, base, head) == []


def test_the_readers_of_a_changed_entry_are_shown(repo):
    assert shown(repo, {"a.ts": _ROUTES} | _READERS, {"a.ts": _ROUTES.replace('"/",', '"/home",')}) == sorted(_READERS)
