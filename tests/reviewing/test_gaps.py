"""A review never reads as clean where it did not look."""

import json

import pytest

from tests.support.repos import run_reviewbot

PAY = "def charge(card):\n    return card\n"
NEW_PAY = "def charge(card, currency):\n    return card\n"
JOB = "from pay import charge\n\n\ndef settle(card):\n    return charge(card)\n"
SHOP = {"pay.py": PAY, "job.py": JOB}
TS_PAY = "export function charge(card: string) {}\n"
NEW_TS_PAY = "export function charge(card: string, currency: string) {}\n"
PADDING = "# padding\n" * 200
BROKEN = "def oops(:\n    pass\n"


def change(repo, base, head):
    repo.commit(base)
    repo.branch("topic")
    repo.commit(head)


def local(repo, *arguments, **env):
    env = {f"REVIEWBOT_{name.upper()}": str(value) for name, value in env.items()}
    return run_reviewbot("local", "--repo", repo.path, *arguments, env=env)


def gated(repo, fail_on="breaks", **env):
    """Return the exit status under `--fail-on`, and the report."""
    result = local(repo, "--fail-on", fail_on, "--format", "json", **env)
    assert result.exit_code in (0, 1), result.stderr
    return result.exit_code, json.loads(result.stdout)


def blocking(report):
    return [(gap["path"], gap["cause"]) for gap in report["gaps"] if gap["hides"]]


def breaks(report):
    return [(finding["path"], finding["line"]) for finding in report["findings"] if finding["verdict"] == "breaks"]


@pytest.mark.parametrize(
    ("base", "head", "path", "cause"),
    [
        ({}, {"pay.py": NEW_PAY + PADDING}, "pay.py", "unreadable"),
        ({"pay.py": PAY + PADDING}, {"pay.py": NEW_PAY + PADDING}, "pay.py", "unreadable"),
        ({"pay.py": PAY + PADDING}, {"pay.py": NEW_PAY}, "pay.py", "unreadable"),
        ({"pay.py": PAY + PADDING}, {"pay.py": None}, "pay.py", "unreadable"),
        ({"job.py": JOB + PADDING}, {"pay.py": NEW_PAY}, "job.py", "unreadable"),
        ({}, {"pay.py": NEW_PAY.replace("):", ":")}, "pay.py", "syntax-error"),
        ({}, {"extra.py": BROKEN}, "extra.py", "syntax-error"),
        ({"pay.py": PAY + BROKEN}, {"pay.py": PAY + BROKEN.replace("oops", "whoops")}, "pay.py", "syntax-error"),
        ({"pyproject.toml": "[project]\n"}, {"pyproject.toml": "[project\n"}, "pyproject.toml", "syntax-error"),
        ({"a.ts": TS_PAY, "tsconfig.json": "{}"}, {"tsconfig.json": '{"a": '}, "tsconfig.json", "syntax-error"),
        ({"a.go": "package a\n", "go.mod": "module a\n"}, {"go.mod": "<<<<<<< a\n"}, "go.mod", "syntax-error"),
        ({"src/lib.rs": "", "Cargo.toml": ""}, {"Cargo.toml": "[package\n"}, "Cargo.toml", "syntax-error"),
        (
            {"lib/a.ts": TS_PAY, "b.ts": 'import { charge } from "@/a";\ncharge("c");\n', "tsconfig.json": "{,"},
            {"lib/a.ts": NEW_TS_PAY},
            "tsconfig.json",
            "syntax-error",
        ),
    ],
)
def test_what_could_not_be_reviewed_does_not_pass(repo, base, head, path, cause):
    change(repo, SHOP | base, head)
    status, report = gated(repo, max_file_bytes=1500)
    assert (status, blocking(report)) == (1, [(path, cause)])
    assert "ignore-paths" in report["gaps"][0]["remedy"]


@pytest.mark.parametrize(
    ("base", "head"),
    [
        ({"tests/data/bad.py": BROKEN}, {"tests/data/bad.py": BROKEN + "x = = 1\n"}),
        ({"sample.py": BROKEN}, {"sample.py": "x = = 1\n" + BROKEN}),
        ({}, {"testdata/bad.py": BROKEN}),
        ({"pay.py": PAY + "\n\n" + BROKEN}, {"pay.py": PAY.replace("return card", "return 1") + "\n\n" + BROKEN}),
        ({"table.py": PADDING}, {"table.py": PADDING * 2}),
        ({"big.py": "charge = 1\n" + PADDING}, {"pay.py": PAY.replace("return card", "return 1")}),
        ({"lib/a.ts": TS_PAY, "bundle.js": "function charge() {}\n" * 100}, {"lib/a.ts": NEW_TS_PAY}),
        ({}, {"native.c": "int main( {\n"}),
        ({}, {"tests/fixtures/pyproject.toml": "[project\n"}),
        ({}, {"View.coffee": "view = 1\n", "node_modules/a/a.js": "function (\n"}),
    ],
)
def test_what_can_hide_no_break_passes(repo, base, head):
    change(repo, SHOP | base, head)
    status, report = gated(repo, max_file_bytes=1500)
    assert (status, blocking(report)) == (0, [])
    assert all(gap["routine"] for gap in report["gaps"])


@pytest.mark.parametrize(
    ("base", "text", "expected"),
    [
        ({".reviewbot.toml": 'ignore-paths = ["extra.py"]'}, BROKEN, 0),
        ({}, "# reviewbot: ignore\n" + BROKEN, 0),
        ({".reviewbot.toml": "allow-markers = false"}, "# reviewbot: ignore\n" + BROKEN, 1),
    ],
)
def test_a_gap_can_be_accepted_on_purpose(repo, base, text, expected):
    change(repo, SHOP | base, {"extra.py": text})
    status, report = gated(repo)
    assert (status, [gap["path"] for gap in report["gaps"]]) == (expected, ["extra.py"])


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_without_a_gate_the_headline_says_that_the_review_is_incomplete(repo, form):
    change(repo, SHOP, {"extra.py": BROKEN})
    result = local(repo, "--format", form)
    assert result.exit_code == 0
    assert "review is incomplete" in result.stdout.splitlines()[0]
    assert "syntax error at line 1" in result.stdout
    assert "ignore-paths" in result.stdout


def test_a_missing_blob_does_not_pass(repo, tmp_path, monkeypatch):
    change(repo, SHOP, {"pay.py": NEW_PAY})
    repo.switch("main")
    clone = repo.clone(tmp_path / "clone", "--filter=blob:none", "--branch=topic")
    monkeypatch.setenv("GIT_NO_LAZY_FETCH", "1")
    status, report = gated(clone)
    assert (status, blocking(report)) == (1, [("pay.py", "unreadable")])


def test_changed_files_past_the_limit_do_not_pass(repo):
    change(repo, {f"m{n}.py": "x = 1\n" for n in range(4)}, {f"m{n}.py": "x = 2\n" for n in range(4)})
    status, report = gated(repo, max_changed_files=2)
    assert (status, blocking(report)) == (1, [("m2.py", "limit")])


def test_a_cut_search_for_callers_of_a_body_fails_only_a_gate_on_affected(repo):
    users = {f"u{n}.py": JOB for n in range(6)}
    change(repo, SHOP | users, {"pay.py": PAY.replace("return card", "print(card)\n    return card")})
    assert gated(repo, "breaks", max_searched_files=2)[0] == 0
    status, report = gated(repo, "affected", max_searched_files=2)
    assert (status, blocking(report)) == (1, [("pay.py", "limit")])


def test_a_body_that_can_break_its_callers_is_followed_past_the_limit(repo):
    users = {f"u{n}.py": "from pay import split\n\na, b = split()\n" for n in range(6)}
    change(
        repo, users | {"pay.py": "def split():\n    return 1, 2\n"}, {"pay.py": "def split():\n    return 1, 2, 3\n"}
    )
    assert len(breaks(gated(repo, max_searched_files=2)[1])) == 6


def test_reformatted_and_vendored_files_do_not_use_up_the_limit(repo):
    names = [f"a{n}.py" for n in range(6)] + [f"_vendor/v{n}.py" for n in range(4)]
    base = dict.fromkeys(names, "x = {'a':1}\n") | {"z.py": "def f():\n if a:\n  b()\n  c()\n"}
    head = dict.fromkeys(names, '# Licence\nx = {\n    "a": 1,\n}\n') | {"z.py": "def f():\n if a:\n  b()\n c()\n"}
    change(repo, SHOP | base, head | {"pay.py": NEW_PAY, "job.py": JOB.replace("(card)\n", "(\n        card\n    )\n")})
    _, report = gated(repo, max_changed_files=2)
    assert (breaks(report), blocking(report)) == ([("job.py", 5)], [])
    assert [change["symbol"] for change in report["changes"]] == ["pay.py::charge", "z.py::f"]


@pytest.mark.parametrize(
    ("path", "text", "why", "routine"),
    [
        ("Pay.coffee", 'import { charge } from "./pay"\n', "", False),
        ("page.html", "<a onclick='charge()'>\n", "", True),
        ("bin/run", "node pay charge\n", "", True),
        ("gen.ts", '// @generated\nimport { charge } from "./pay";\n', "generated code", False),
        ("node_modules/a/a.js", "charge();\n", "vendored code", True),
        ("a.min.js", "charge();\n", "build output", True),
        ("old/a.ts", 'import { charge } from "../pay";\n', "excluded by the settings", True),
    ],
)
def test_an_unread_file_that_holds_an_altered_name_is_named(repo, path, text, why, routine):
    bystanders = {"Other.coffee": "<p>recharge</p>\n", "notes.txt": "charge\n", "_vendor/a.py": "charge()\n"}
    change(
        repo,
        {"pay.ts": TS_PAY, path: text, ".reviewbot.toml": 'exclude = ["old/"]'} | bystanders,
        {"pay.ts": NEW_TS_PAY},
    )
    status, report = gated(repo)
    gaps = [(gap["path"], gap["reason"], gap["routine"]) for gap in report["gaps"]]
    undone = f"read: {why}" if why else "parsed: it is searched only as text"
    assert (status, gaps) == (0, [(path, f"holds `charge`, and was not {undone}", routine)])
    assert "no affected callers found" not in local(repo).stdout


def test_a_word_that_an_unread_file_holds_by_chance_is_no_gap(repo):
    code = {
        "theme.ts": "export default { dark: true };\n",
        "door.ts": "export class Door { open() {} shut() {} }\n",
        "door.spec.ts": "class Fake { fetch() {} loadAll() {} other() {} }\n",
    }
    others = {
        "Dockerfile": "RUN rustup default stable\n",
        "ci.yml": "run: git fetch && open loadAll\n",
        "Old.coffee": "x.default\n",
        "wiring.yml": "class: Door\ncall: open\n",
    }
    head = {"theme.ts": "export {};\n", "door.ts": "export class Door { shut() {} }\n"}
    change(repo, code | others, head | {"door.spec.ts": "class Fake { other() {} }\n"})
    assert [gap["path"] for gap in gated(repo)[1]["gaps"]] == ["wiring.yml"]


def test_generated_code_that_names_a_type_which_remains_is_no_news(repo):
    generated = '// @generated\nimport type { Card } from "./pay";\nexport let card: Card;\n'
    card = "export type Card = Base & { %s };\n"
    change(repo, {"pay.ts": card % "a: 1", "gen.ts": generated}, {"pay.ts": card % "a: 1; b?: 2"})
    assert [(gap["path"], gap["routine"]) for gap in gated(repo)[1]["gaps"]] == [("gen.ts", True)]


def test_generated_code_whose_names_only_move_within_their_package_is_no_news(repo):
    row = "package m\n\ntype Row struct{}\n"
    generated = "// Code generated by a tool. DO NOT EDIT.\npackage m\n\nvar r Row\n"
    base = {"go.mod": "module m\n", "a.go": f"{row}\nvar x = 1\n", "json.go": generated}
    change(repo, base, {"a.go": "package m\n\nvar x = 1\n", "row.go": row})
    assert [gap["routine"] for gap in json.loads(local(repo, "--format", "json").stdout)["gaps"]] == [True]


def test_a_generated_file_that_is_also_too_large_leaves_the_review_complete(repo):
    generated = f"# @generated\n{PADDING}size = %d\n"
    change(repo, {"icons.py": generated % 1, "a.py": "import icons\n"}, {"icons.py": generated % 2})
    gaps = json.loads(local(repo, "--format", "json", max_file_bytes=1000).stdout)["gaps"]
    assert [(gap["reason"], gap["routine"]) for gap in gaps] == [("generated code", True)]


def test_an_unread_file_is_not_named_for_a_new_body(repo):
    change(repo, {"pay.ts": TS_PAY, "Pay.coffee": "charge()\n"}, {"pay.ts": TS_PAY.replace("{}", "{ run() }")})
    assert "no affected callers found" in local(repo).stdout


@pytest.mark.parametrize("arguments", [(), ("--head", "topic")])
def test_a_moved_submodule_is_named(repo, arguments):
    (repo.path / "lib").mkdir()
    for branch, commit in (("main", "1" * 40), ("topic", "2" * 40)):
        repo.git("checkout", "--quiet", "-B", branch)
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{commit},lib")
        repo.commit(SHOP)
    shown = local(repo, *arguments).stdout
    assert "no affected callers in what could be seen" in shown
    assert "lib (the submodule moved" in shown


@pytest.mark.parametrize(
    ("head", "caller"),
    [
        ({"jobs/job.py": "# @generated\n" + JOB}, ("jobs/job.py", 6)),
        ({"jobs/pyvenv.cfg": ""}, ("jobs/job.py", 5)),
        ({"jobs/job.py": None, "_vendor/job.py": JOB}, ("_vendor/job.py", 5)),
        ({"jobs/job.py": None, "jobs/job_pb2.py": JOB}, ("jobs/job_pb2.py", 5)),
    ],
)
def test_a_change_cannot_mark_its_broken_caller_as_foreign(repo, head, caller):
    change(repo, {"pay.py": PAY, "jobs/job.py": JOB}, {"pay.py": NEW_PAY} | head)
    assert breaks(gated(repo)[1]) == [caller]


def test_a_change_cannot_mark_its_broken_caller_as_built(repo):
    job = 'import { charge } from "./pay";\ncharge("c");\n'
    change(
        repo, {"pay.ts": TS_PAY, "job.ts": job}, {"pay.ts": NEW_TS_PAY, "job.ts": job + "//# sourceMappingURL=a.map\n"}
    )
    assert breaks(gated(repo)[1]) == [("job.ts", 2)]


@pytest.mark.parametrize("options", [("--depth=1",), ("--single-branch",), ("--single-branch", "--bare")])
@pytest.mark.parametrize("pushed", ["topic", "develop"])
def test_a_clone_of_only_the_pushed_branch_is_refused(repo, tmp_path, options, pushed):
    repo.commit(SHOP)
    repo.branch(pushed)
    repo.commit({"pay.py": NEW_PAY})
    repo.switch("main")
    result = local(repo.clone(tmp_path / "clone", f"--branch={pushed}", *options), "--head", "HEAD")
    assert result.exit_code == 2
    assert "compared with itself" in result.stderr
    assert "git fetch" in result.stderr


def test_uncommitted_work_in_a_shallow_clone_of_the_default_branch_is_reviewed(repo, tmp_path):
    repo.commit(SHOP)
    clone = repo.clone(tmp_path / "clone", "--depth=1")
    assert local(clone).exit_code == 2
    clone.write({"pay.py": NEW_PAY})
    assert breaks(gated(clone)[1]) == [("job.py", 5)]


def test_a_treeless_clone_gives_the_whole_answer_at_once(repo, tmp_path):
    change(repo, {"src/pay.py": PAY, "src/job.py": JOB}, {"src/pay.py": NEW_PAY})
    repo.switch("main")
    _, report = gated(repo.clone(tmp_path / "clone", "--filter=tree:0", "--branch=topic"))
    assert (breaks(report), report["gaps"]) == ([("src/job.py", 5)], [])


def test_during_a_merge_the_other_sides_changes_are_not_the_branchs(repo):
    change(repo, SHOP, {"fee.py": "def fee():\n    return 1\n"})
    repo.switch("main")
    repo.commit({"pay.py": NEW_PAY})
    repo.switch("topic")
    repo.git("merge", "--no-commit", "--no-ff", "main")
    status, report = gated(repo)
    assert (status, [change["symbol"] for change in report["changes"]]) == (0, ["fee.py::fee"])


@pytest.mark.parametrize(
    ("namesake", "files", "edit", "expected"),
    [
        (
            ("plugins/p{}.py", "def setup(hub):\n    return setup(hub)\n"),
            {
                "plugins/__init__.py": "",
                "plugins/hue.py": "def setup(hub):\n    return 1\n",
                "direct.py": "from plugins.hue import setup as start\n\nstart(1)\n",
                "barrel.py": "from plugins.hue import *\nfrom plugins import hue as lamp\n",
                "starred.py": "from barrel import setup\n\nsetup(1)\n",
                "lamps.py": "import barrel\n\nbarrel.lamp.setup(1)\n",
                "loader.py": "def load(plugin):\n    plugin.setup(1)\n",
            },
            "plugins/hue.py",
            ["direct.py", "lamps.py", "starred.py"],
        ),
        (
            ("p{}/a.go", "package p\n\nfunc Setup() int { return 1 }\n"),
            {
                "go.mod": "module m\n",
                "hue/a.go": "package hue\n\nfunc Setup() int { return 1 }\n",
                "hue/b.go": "package hue\n\nvar x = Setup()\n",
                "main.go": 'package main\n\nimport "m/hue"\n\nfunc main() { hue.Setup() }\n',
            },
            "hue/a.go",
            ["hue/b.go", "main.go"],
        ),
    ],
    ids=["python", "go"],
)
def test_a_common_names_callers_are_found_through_imports(repo, namesake, files, edit, expected):
    namesakes = {namesake[0].format(number): namesake[1] for number in range(510)}
    change(repo, namesakes | files, {edit: files[edit].replace("return 1", "return 2")})
    _, report = gated(repo, max_searched_files=50)
    assert sorted(finding["path"] for finding in report["findings"]) == expected
    assert [gap["routine"] for gap in report["gaps"]] == [True]


def test_a_common_members_users_are_found_through_the_files_that_pass_its_type_on(repo):
    lamp = "class Lamp:\n    def setup(self):\n        return 1\n"
    files = {
        "plugins/__init__.py": "",
        "plugins/hue.py": lamp,
        "maker.py": "from plugins.hue import Lamp\n\n\ndef make():\n    return Lamp()\n",
        "far.py": "from maker import make\n\nmake().setup()\n",
        "loader.py": "def load(plugin):\n    plugin.setup()\n",
    }
    namesakes = {f"plugins/p{number}.py": lamp.replace("1", str(number + 2)) for number in range(510)}
    change(repo, namesakes | files, {"plugins/hue.py": lamp.replace("self)", "self, hub)")})
    _, report = gated(repo)
    assert [(finding["path"], finding["verdict"]) for finding in report["findings"]] == [("far.py", "breaks")]
    assert ["guesses at `setup`" in gap["reason"] for gap in report["gaps"]] == [True]


def test_an_edit_to_only_bytes_that_are_not_utf_8_is_a_gap(repo):
    change(repo, {"sign.py": b'SIGN = "\xa3"\n'}, {"sign.py": b'SIGN = "\xa5"\n'})
    [gap] = gated(repo)[1]["gaps"]
    assert (gap["path"], gap["reason"]) == ("sign.py", "it is not UTF-8, so an edit to its other bytes is not seen")


@pytest.mark.parametrize(("folder", "status"), [("jobs", 1), (".scaffold/job", 0), ("{{cookiecutter.name}}", 0)])
def test_a_syntax_error_in_a_generators_pattern_hides_no_break(repo, folder, status):
    pattern = "package a\ntype {{ .Name }} struct {\n\tent.Schema\n}\nfunc ({{ .Name }}) Mixin() []ent.Mixin {\n}\n"
    base = {"pay.go": "package p\nfunc Mixin() {}\n", f"{folder}/job.go": pattern}
    change(repo, base, {"pay.go": "package p\nfunc Mixin(a int) {}\n"})
    assert gated(repo)[0] == status


@pytest.mark.parametrize(("script", "routine"), [("from pay cimport charge\n", False), ("pay --charge\n", True)])
def test_an_unparsed_program_is_news_only_if_it_takes_in_the_module(repo, script, routine):
    change(repo, {"pay.py": PAY, "job.pyx": script}, {"pay.py": NEW_PAY})
    assert [gap["routine"] for gap in gated(repo)[1]["gaps"]] == [routine]


def test_the_terminal_names_a_quiet_callers_file_and_shows_its_line_if_it_fails_the_review(repo):
    change(repo, SHOP, {"pay.py": PAY.replace("return card", "return card.number")})
    assert "1 symbol with callers in job.py, none broken (--all)" in local(repo).stdout
    failed = local(repo, "--fail-on", "affected")
    assert failed.exit_code == 1
    assert "job.py:5" in failed.stdout
