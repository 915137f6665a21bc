import subprocess
import sys
from pathlib import Path

import pytest

from tests.queries.shop import ask, refusal, text

LANGUAGES = {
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
        {"a.ts": "export function OLD() {}\n", "b.ts": "import { OLD } from './a'\nOLD()\nconst o = { SHORT }\n"},
        "a.ts::old",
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
    assert [(one["path"], one["why"]) for one in answer["left_alone"]] == [("README.md", "text")]
    assert contents(shop)["pay/__init__.py"] == b"from .core import bill as bill\n\n__all__ = ['bill']\n"
    subprocess.run([sys.executable, "-B", "-c", "import job; assert job.settle(5) == 5"], cwd=shop.path, check=True)


def test_overrides_are_renamed_together_and_guesses_are_left_alone(shop):
    answer = ask(shop, "rename", "Bank.send", "transmit", "--apply")
    assert answer["symbols"] == ["pay/core.py::Bank.send", "pay/core.py::Gateway.send"]
    assert [(one["path"], one["line"], one["why"]) for one in answer["left_alone"]] == [("job.py", 14, "guessed")]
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
def test_a_file_that_is_not_utf8_is_refused(repo, encoding):
    repo.commit({"a.py": "def old(): ...  # déjà\n".encode(encoding)})
    assert "a.py is not UTF-8" in refusal(repo, "rename", "old", "newer", "--apply")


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
