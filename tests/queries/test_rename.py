import subprocess
import sys
from pathlib import Path

import pytest

from tests.queries.shop import ask, refusal, text

LANGUAGES = {
    "a route's name": (
        {
            "urls.py": "from django.urls import path\napp_name = 'z'\nurlpatterns = [path('', print, name='OLD')]\n",
            "a.py": "from django.urls import reverse\nreverse('z:OLD')\n",
            "templates/a.html": "{% url 'z:OLD' %}\n",
        },
        "old",
    ),
    "an alias stays": (
        {
            "a.py": "def OLD(): ...\n",
            "b.py": "from a import OLD as other\nother()\n",
            "c.py": "def f(old): return old\n",
        },
        "a.py::old",
    ),
    "a field and its keyword": (
        {"a.py": "from dataclasses import dataclass\n@dataclass\nclass P:\n    OLD: int\nold = 1\nP(OLD=old).OLD\n"},
        "P.old",
    ),
    "typescript": (
        {"a.ts": "export function OLD() {}\n", "b.ts": "import { OLD } from './a'\nOLD('old')\nconst o = { SHORT }\n"},
        "a.ts::old",
    ),
    "global": (
        {"a.py": "OLD = 0\ndef f():\n    global OLD\n    OLD += 1\ndef g():\n    global x, OLD\n    del OLD\n"},
        "old",
    ),
    "nonlocal": (
        {"a.py": "def f():\n    def OLD(): ...\n    def g():\n        nonlocal OLD\n        OLD = OLD()\n"},
        "f.old",
    ),
    "a stub": (
        {"a.py": "def OLD(): ...\n", "a.pyi": "def OLD() -> None: ...\n", "b.py": "def old(): ...\n"},
        "a.py::old",
    ),
    "a list of exports": ({"a.ts": "function OLD() {}\nexport { OLD }\nexport default OLD\n"}, "old"),
    "a closing tag": (
        {
            "a.tsx": "export function OLD(p: any) { return null }\n",
            "b.tsx": "import * as ui from './a'\nconst x = <ui.OLD a={ui.OLD}>\n<ui.OLD>old</ui.OLD></ui.OLD>\n",
        },
        "old",
    ),
    "go": (
        {
            "go.mod": "module m\n",
            "a.go": "package m\ntype I interface{ OLD() }\ntype T int\nfunc (T) OLD() {}\nfunc f(i I) { i.OLD() }\n",
        },
        "T.old",
    ),
    "rust": (
        {
            "Cargo.toml": '[package]\nname = "c"\n',
            "src/lib.rs": "struct OLD;\nimpl OLD { fn make() -> OLD { OLD } }\nfn f() { OLD::make(); }\n",
        },
        "old",
    ),
    "java": (
        {
            "A.java": "class A { void OLD() {} void OLD(int i) {} }",
            "B.java": "class B extends A { void OLD() { OLD(1); } }",
        },
        "B.old",
    ),
}


def contents(repo):
    files = (file for file in repo.path.rglob("*") if file.is_file() and ".git" not in file.parts)
    return {file.relative_to(repo.path).as_posix(): file.read_bytes() for file in files}


def test_a_preview_writes_nothing_and_applying_it_leaves_the_code_running(shop):
    shop.write({"requests/adapters.py": ""})
    before = contents(shop)
    assert "+    return bill(card, Bank())" in text(shop, "rename", "charge_card", "bill")
    assert contents(shop) == before
    answer = ask(shop, "rename", "charge_card", "bill", "--apply")
    assert [(left["path"], left["why"]) for left in answer["left_alone"]] == [("README.md", "text")]
    assert contents(shop)["pay/__init__.py"] == b"from .core import bill as bill\n\n__all__ = ['bill']\n"
    subprocess.run([sys.executable, "-B", "-c", "import job; assert job.settle(5) == 5"], cwd=shop.path, check=True)


def test_overrides_are_renamed_together_and_guesses_are_left_alone(shop):
    assert "job.py:14" in refusal(shop, "rename", "Bank.send", "transmit", "--apply")
    answer = ask(shop, "rename", "Bank.send", "transmit", "--apply", "--force")
    assert answer["symbols"] == ["pay/core.py::Bank.send", "pay/core.py::Gateway.send"]
    assert [(left["path"], left["line"], left["why"]) for left in answer["left_alone"]] == [("job.py", 14, "guessed")]
    assert shop.git("diff", "--name-only") == "pay/core.py"


@pytest.mark.parametrize("case", LANGUAGES)
def test_exactly_the_marked_names_change(repo, case):
    files, symbol = LANGUAGES[case]
    repo.commit({path: code.replace("OLD", "old").replace("SHORT", "old") for path, code in files.items()})
    text(repo, "rename", symbol, "fresh", "--apply")
    wanted = {
        path: code.replace("OLD", "fresh").replace("SHORT", "old: fresh").encode() for path, code in files.items()
    }
    assert contents(repo) == wanted


def test_a_java_type_takes_its_file_and_constructor_along(repo):
    repo.commit({"Old.java": "public class Old { Old() {} }", "U.java": "class U { Old o = new Old(); }"})
    text(repo, "rename", "Old", "Fresh", "--apply")
    assert contents(repo) == {
        "Fresh.java": b"public class Fresh { Fresh() {} }",
        "U.java": b"class U { Fresh o = new Fresh(); }",
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_encoding_line_ends_and_mode_stay(repo, encoding):
    code = "def {0}(): ...\r\nx = 'déjà old', {0}()\r\n{0}()"
    repo.commit({"a.py": code.format("old").encode(encoding)})
    (repo.path / "a.py").chmod(0o755)
    text(repo, "rename", "old", "newer", "--apply")
    assert contents(repo) == {"a.py": code.format("newer").encode(encoding)}
    assert (repo.path / "a.py").stat().st_mode & 0o777 == 0o755


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_file_keeps_its_encoding(repo, encoding):
    repo.commit({"a.py": "def old(): ...  # déjà\n".encode(encoding)})
    ask(repo, "rename", "old", "newer", "--apply")
    assert (repo.path / "a.py").read_bytes() == "def newer(): ...  # déjà\n".encode(encoding)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("charge_card", "retry_with_backoff", "is taken already"),
        ("Bank.send", "__init__", "is taken already"),
        ("charge_card", "card", "would mean something else"),
        ("charge_card", "settle", "would mean something else"),
        ("charge_card", "class", "syntax error"),
        ("charge_card", "a.b", "not a new identifier"),
        ("Billing", "Fees", "cannot be renamed"),
    ],
)
def test_a_rename_that_would_do_harm_is_refused(shop, old, new, said):
    assert said in refusal(shop, "rename", old, new, "--apply")
    assert shop.git("status", "--porcelain") == ""


GO = {"go.mod": "module m\n"}
CARGO = {"Cargo.toml": '[package]\nname = "c"\n'}
UNSAFE = {
    "unexported": (GO | {"a.go": "package m\nfunc Old() {}\n"}, "Old", "fresh", "would not be exported"),
    "entry point": (GO | {"a.go": "package main\nfunc main() {}\n"}, "main", "start", "meaning of its own"),
    "outside interface": (GO | {"a.go": "package m\ntype T int\nfunc (T) Swap() {}\n"}, "Swap", "B", "another type"),
    "shape": ({"a.ts": "interface I { old(): 1 }\nclass A { old() {} }\n"}, "A.old", "b", "another type"),
    "protocol": ({"a.py": "class A:\n    def __len__(self): ...\n"}, "__len__", "size", "meaning of its own"),
    "mangled": ({"a.py": "class A:\n    def old(self): ...\n"}, "old", "__old", "meaning of its own"),
    "keyword": ({"a.ts": "export function old() {}\n"}, "old", "delete", "`delete`"),
    "no longer a test": ({"test_a.py": "def test_old(): ...\n"}, "test_old", "check", "mean something else"),
    "unread base": ({"a.py": "from x import B\nclass A(B):\n    def old(self): ...\n"}, "old", "fresh", "a base"),
    "slots": ({"a.py": "class A:\n    __slots__ = ['old']\n    def f(self): self.old = 1\n"}, "A.old", "b", "a.py:2"),
    "index": ({"a.ts": "class A { old = 1 }\nnew A()['old']\n"}, "A.old", "fresh", "a.ts:2"),
    "literal": ({"a.ts": "interface A { old: 1 }\nconst a = { old: 1 }\nconst b: A[] = [a]\n"}, "A.old", "b", "a.ts:2"),
    "fallback": ({"a.py": "try: from x import old\nexcept OSError:\n    def old(): ...\n"}, "old", "b", "also imports"),
    "inner global": ({"a.py": "old = 1\ndef f(old):\n    def g():\n        global old\n"}, "old", "b", "a.py:4"),
    "two imports": (
        {"a.ts": "export const old = 1\n", "b.ts": "import { old } from './a'\nimport { b } from 'z'\n"},
        *("old", "b", "taken already"),
    ),
    "unread": ({"a.ts": "export const old = 1\n", "b.elm": "import { old } from './a'\n"}, "old", "b", "b.elm:1"),
    "ref": (CARGO | {"src/lib.rs": "struct S { old: u8 }\nfn f(S { ref old }: S) {}\n"}, "old", "b", "lib.rs:2"),
    "foreign trait": (CARGO | {"src/lib.rs": "struct S;\nimpl x::T for S { fn old() {} }\n"}, "old", "b", "implements"),
}


@pytest.mark.parametrize("case", UNSAFE)
def test_a_rename_that_may_break_what_the_graph_lacks_is_refused(repo, case):
    files, old, new, said = UNSAFE[case]
    repo.commit(files)
    assert said in refusal(repo, "rename", old, new, "--apply")
    assert repo.git("status", "--porcelain") == ""


def test_leftovers_in_skipped_files_are_listed(repo):
    use = "from a import old\n"
    repo.commit({".reviewbot.toml": 'exclude = ["x/"]', "a.py": "def old(): ...\n", "x/b.py": use, "x/c.txt": use})
    left = ask(repo, "rename", "old", "fresh", "--apply")["left_alone"]
    assert [(entry["path"], entry["why"]) for entry in left] == [("x/b.py", "unread"), ("x/c.txt", "text")]


def test_a_file_that_changed_since_the_preview_stops_it(shop):
    text(shop, "rename", "charge_card", "bill")
    shop.commit({"job.py": contents(shop)["job.py"] + b"# Later.\n"})
    assert "Changed since the preview: job.py" in refusal(shop, "rename", "charge_card", "bill", "--apply")
    assert "Only the working tree" in refusal(shop, "rename", "charge_card", "bill", "--apply", "--ref", "main")
    assert shop.git("status", "--porcelain") == ""
    text(shop, "rename", "charge_card", "bill")
    assert ask(shop, "rename", "charge_card", "bill", "--apply")["applied"]


def test_a_failure_at_the_last_file_puts_the_others_back(shop, monkeypatch):
    replace, failures = Path.replace, [OSError(5, "Input/output error")]

    def failing(file, target):
        if Path(target).name == "core.py" and failures:
            raise failures.pop()
        return replace(file, target)

    monkeypatch.setattr(Path, "replace", failing)
    assert "Nothing was changed" in refusal(shop, "rename", "charge_card", "bill", "--apply")
    assert shop.git("status", "--porcelain") == ""


def test_a_models_field_is_renamed_in_lookups_and_needs_force(repo):
    model = "from django.db import models\nclass Pen(models.Model):\n    size = models.IntegerField()\n"
    repo.commit({"m.py": model, "u.py": "from m import Pen\nPen.objects.filter(size__gt=1).order_by('-size')\n"})
    assert "needs a migration" in refusal(repo, "rename", "Pen.size", "area", "--apply")
    text(repo, "rename", "Pen.size", "area", "--apply", "--force")
    assert "filter(area__gt=1).order_by('-area')" in (repo.path / "u.py").read_text()
