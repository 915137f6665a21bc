"""Apparent faults that are no breaks, and the blame for those that are."""

import json

import pytest

from reviewbot import pipeline
from reviewbot.config import Settings
from reviewbot.git.repo import Repository
from reviewbot.reviewing.selection import worth_a_comment
from tests.support.repos import run_reviewbot
from tests.support.reviews import check_review
from tests.support.shown import local_report, shown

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
    report = local_report(repo)
    assert sorted(finding["line"] for finding in report["findings"] if finding["verdict"] == "breaks") == breaks


@pytest.mark.parametrize(("name", "is_shown"), [("write", False), ("write_header", True)])
def test_a_plain_word_that_others_still_have_is_no_likely_break(repo, name, is_shown):
    method = f"    def {name}(self): ...\n"
    others = {f"c{number}.py": f"class C{number}:\n    def {name}(self, size): ...\n" for number in range(2)}
    base = others | {"a.py": f"class Eater:\n    size = 1\n{method}", "b.py": f"def f(out):\n    out.{name}()\n"}
    assert shown(repo, base, {"a.py": "class Eater:\n    size = 1\n"}) == ["b.py"] * is_shown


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


@pytest.mark.parametrize(("maker", "is_shown"), [("Base.StatusField", False), ("models.IntegerField", True)])
def test_a_field_that_a_helper_makes_may_need_no_migration(repo, maker, is_shown):
    model = "from django.db import models\nfrom lib import Base\nclass Job(models.Model):\n    status = %s()\n"
    base = {
        "app/models.py": model % "models.CharField",
        "app/migrations/0001_initial.py": "# Migration of Job status\n",
    }
    assert shown(repo, base, {"app/models.py": model % maker}) == ["app/models.py"] * is_shown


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
    report = local_report(repo)
    assert [finding["path"] for finding in report["findings"] if finding["verdict"] == "breaks"] == ["src/b.ts"]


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
    report = local_report(repo)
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


_ENUM = "import enum\nclass Status(enum.Enum):\n    OPEN = 1\n    DONE = 2\n    LATE = 3\n"


@pytest.mark.parametrize(
    "head", [{"states.py": _ENUM.replace("Status", "State")}, {"states.py": "", "kinds.py": _ENUM}]
)
def test_an_enum_that_goes_with_its_members_gets_one_comment(repo, head):
    user = "from states import Status\ndef f():\n    return Status.OPEN, Status.DONE\n"
    repo.commit({"states.py": f"{_ENUM}LIMIT = 1\n", "use.py": user})
    repo.write({path: f"{text}LIMIT = 1\n" if path == "states.py" else text for path, text in head.items()})
    with Repository.open(repo.path) as opened:
        review = pipeline.review(opened, "main", None, Settings(embeddings=False))
    assert len({finding.changed for finding in review.findings}) > 1
    assert [impact.change.symbol_kind for impact in worth_a_comment(review)] == ["enum"]


def test_a_removed_module_says_nothing_of_a_library_that_a_bare_folder_is_named_after():
    check_review("""
        #- pyproject.toml
        [project]
        name = "shop"
        + description = "The shop"
        #- shop/__init__.py
        #- shop/utils.py
        - x = 1
        #- rules/celery/sample.py
        from celery.utils.log import get_task_logger  # unresolved
        from shop.utils import x  # breaks [missing-module]
    """)


@pytest.mark.parametrize(("added", "is_shown"), [('router.register("jobs", JobViewSet)\n', False), ("", True)])
def test_a_route_may_move_to_a_router_that_names_it_in_its_own_way(repo, added, is_shown):
    start = "from django.urls import path\nfrom lib import JobViewSet, UIRouter, view\nrouter = UIRouter()\n"
    base = {
        "urls.py": f'{start}urlpatterns = [path("jobs/", view, name="job_list")]\n',
        "b.py": 'from django.urls import reverse\nreverse("job_list")\n',
    }
    assert shown(repo, base, {"urls.py": f"{start}{added}urlpatterns = router.urls\n"}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("head", "is_shown"), [('{% extends layout|default:"frame.html" %}', False), ("<p>", True)])
def test_a_block_may_move_to_a_parent_that_is_chosen_at_run_time(repo, head, is_shown):
    base = {
        "templates/root.html": "{% block all %}{% endblock %}",
        "templates/form.html": '{% extends "root.html" %}{% block all %}{% block buttons %}{% endblock %}{% endblock%}',
        "templates/page.html": '{% extends "form.html" %}{% block buttons %}Save{% endblock %}',
    }
    assert shown(repo, base, {"templates/form.html": head}) == ["templates/page.html"] * is_shown


@pytest.mark.parametrize(("listed", "is_shown"), [("flush_log", False), ("other", True)])
def test_a_name_that_the_change_lists_may_be_loaded_lazily(repo, listed, is_shown):
    base = {"audit.py": "def flush_log():\n    return 1\n", "b.py": "from audit import flush_log\nflush_log()\n"}
    lazy = f'from lib import load\nNAMES = ["{listed}"]\ndef __getattr__(name):\n    return load(NAMES, name)\n'
    head = {"audit.py": None, "audit/__init__.py": lazy, "audit/services.py": base["audit.py"]}
    assert shown(repo, base, head) == ["b.py"] * is_shown


@pytest.mark.parametrize(("name", "is_shown"), [("form", False), ("row", True)])
def test_a_template_may_pass_on_what_its_view_no_longer_does(repo, name, is_shown):
    view = (
        'from django.shortcuts import render\ndef edit(request):\n    return render(request, "edit.html", {"%s": 1})\n'
    )
    include = '{% include "fields.html" %}'
    base = {"views.py": view % "form", "templates/edit.html": include, "templates/fields.html": "{{ form.title }}"}
    loop = '{% for NAME in forms %}{% include "fields.html" with NAME=NAME %}{% endfor %}'.replace("NAME", name)
    head = {"views.py": view % "forms", "templates/edit.html": loop}
    assert shown(repo, base, head) == ["templates/fields.html"] * is_shown


@pytest.mark.parametrize(("required", "is_shown"), [("fastapi==0.1", False), ("other==0.1", True)])
def test_a_library_wins_over_a_bare_folder_of_its_name(repo, required, is_shown):
    user = "from fastapi import status\nprint(status.OK)\n"
    base = {"requirements.txt": required, "fastapi/status.py": "OK = 200\nx = 1\n", "auth.py": user}
    assert shown(repo, base, {"fastapi/status.py": "x = 1\n"}) == ["auth.py"] * is_shown


@pytest.mark.parametrize(("settings", "is_shown"), [("", False), ('PROCESSORS = ["views.coverage"]\n', True)])
def test_a_function_that_only_looks_like_a_context_processor_passes_nothing(repo, settings, is_shown):
    view = 'import django\ndef coverage(request):\n    return {"private": False}\n'
    base = {"views.py": view, "settings.py": settings, "templates/base.html": "{% if private %}a{% endif %}"}
    found = shown(repo, base, {"views.py": "import django\n", "settings.py": "x = 1\n"})
    assert found == ["templates/base.html"] * is_shown


@pytest.mark.parametrize(("heir", "is_shown"), [("class Texas(State):\n    def path(self): ...\n", False), ("", True)])
def test_a_class_may_leave_a_new_abstract_method_to_its_subclasses(repo, heir, is_shown):
    root = "from abc import ABC, abstractmethod\nclass Document(ABC):\n    size = 1\n"
    base = {"a.py": root, "b.py": f"from a import Document\nclass State(Document): ...\n{heir}"}
    assert shown(repo, base, {"a.py": f"{root}    @abstractmethod\n    def path(self): ...\n"}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("folder", "is_routine"), [("templates", True), ("static", False)])
def test_a_script_that_a_template_engine_fills_in_has_no_syntax_error(repo, folder, is_routine):
    repo.commit({f"{folder}/menu.js": "const a = 1;\n"})
    repo.write({f"{folder}/menu.js": "{% if a %} const a = {{ a }}; {% endif %}\n"})
    assert [gap["routine"] for gap in local_report(repo)["gaps"]] == [is_routine]


@pytest.mark.parametrize(("name", "is_shown"), [("Mode", False), ("Other", True)])
def test_a_class_that_is_ported_to_kotlin_is_a_gap(repo, name, is_shown):
    user = "package app;\nclass User { Mode mode() { return Mode.LIST; } }\n"
    base = {"app/Mode.java": "package app;\npublic enum Mode { LIST }\n", "app/User.java": user}
    head = {"app/Mode.java": None, f"app/{name}.kt": f"package app\nenum class {name} {{ LIST }}\n"}
    assert shown(repo, base, head) == ["app/User.java"] * is_shown
    assert any("takes the place of" in gap["reason"] for gap in local_report(repo)["gaps"]) is not is_shown


@pytest.mark.parametrize(("modifier", "is_shown"), [("static", False), ("", True)])
def test_a_guess_means_no_static_method_of_a_class_that_is_never_named(repo, modifier, is_shown):
    user = "class User { void run(library.View view) { view.of(this).clearCache(1); } }\n"
    base = {"Images.java": f"class Images {{ {modifier} void clearCache(int a) {{}} }}\n", "User.java": user}
    base["Store.java"] = "class Store { void clearCache() {} }\n"
    assert shown(repo, base, {"Images.java": "class Images {}\n"}) == ["User.java"] * is_shown


@pytest.mark.parametrize(("call", "is_shown"), [("func Use(s Store) { s.Key() }\n", False), ("", True)])
def test_a_go_method_may_outlive_its_place_in_an_interface(repo, call, is_shown):
    kind = "package p\n\ntype Repo interface {\n\tSize() int\n%s}\n"
    own = "package p\n\ntype Store struct{}\n\nfunc (Store) Size() int { return 1 }\nfunc (Store) Key() {}\n"
    base = {"a.go": kind % "\tKey()\n", "b.go": own + call}
    assert shown(repo, base, {"a.go": kind % ""}) == ["b.go"] * is_shown


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.ts", "export const map: (any) => number = (row) => row.size;\n"),
        ("a.tsx", "export const Box = styled.div.attrs({}) <{ width: number }>`\n  top: 0;\n`\n"),
    ],
    ids=["a parameter named like a type", "a space before a tag's type arguments"],
)
def test_valid_code_that_the_grammar_rejects_is_no_gap(repo, path, text):
    repo.commit({path: "export const a = 1;\n"})
    repo.write({path: text})
    assert local_report(repo)["gaps"] == []


@pytest.mark.parametrize(("table", "is_break"), [("    [[tool.mypy.overrides]]\n    module = [", False), ("  [", True)])
def test_an_indented_table_ends_the_setting_above_it(repo, table, is_break):
    config = f'[tool.mypy]\nplugins =\n{table}\n      "shop.unit.version",\n    ]\n'
    repo.commit(
        {"shop/__init__.py": "", "shop/unit/__init__.py": "", "shop/unit/version.py": "x = 1\n", "a.toml": config}
    )
    repo.write({"shop/unit/version.py": None})
    assert any(finding["verdict"] == "breaks" for finding in local_report(repo)["findings"]) is is_break


@pytest.mark.parametrize(("rest", "is_shown"), [(", **options", False), ("", True)])
def test_an_override_may_take_new_options_among_its_keywords(repo, rest, is_shown):
    root = "class Search:\n    def get(self%s): ...\n"
    base = {"a.py": root % rest, "b.py": f"from a import Search\nclass Full(Search):\n    def get(self{rest}): ...\n"}
    assert shown(repo, base, {"a.py": root % f", fresh=False{rest}"}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("prefix", "is_break"), [("", False), ("async ", True)])
def test_a_new_annotation_does_not_make_a_result_unawaitable(repo, prefix, is_break):
    user = "from a import find\nasync def f():\n    await find()\n"
    text = "import lib\n%sdef find() -> %s:\n    return lib.find()\n"
    repo.commit({"a.py": text % (prefix, "int"), "b.py": user})
    repo.write({"a.py": text % ("", "int | None")})
    assert any(finding["verdict"] == "breaks" for finding in local_report(repo)["findings"]) is is_break


@pytest.mark.parametrize(("guard", "is_said"), [("TYPE_CHECKING", True), ("LATE", False)])
def test_a_break_that_only_a_type_checker_meets_says_so(repo, guard, is_said):
    user = f"from typing import TYPE_CHECKING\nfrom flags import LATE\nif {guard}:\n    from a import Event\n"
    repo.commit({"a.py": "class Event: ...\n", "b.py": user})
    repo.write({"a.py": "LIMIT = 1\n"})
    (finding,) = local_report(repo)["findings"]
    assert (finding["verdict"], "only for type checking" in finding["reason"]) == ("breaks", is_said)


@pytest.mark.parametrize("meta", ["", "metaclass=Meta"])
@pytest.mark.parametrize(("filling", "is_break"), [("", True), ("        setattr(self, name, 1)\n", False)])
def test_a_metaclass_alone_replaces_no_field(repo, meta, filling, is_break):
    node = f"from a import State\nclass Meta(type): ...\nclass Node({meta}):\n"
    node += f"    def __init__(self, name):\n        self.state = State()\n{filling}"
    user = "from node import Node\ndef f(node: Node):\n    node.state.end(1)\n"
    repo.commit({"a.py": "class State:\n    def end(self, item): ...\n", "node.py": node, "b.py": user})
    repo.write({"a.py": "class State:\n    def end(self): ...\n"})
    assert any(finding["verdict"] == "breaks" for finding in local_report(repo)["findings"]) is is_break


@pytest.mark.parametrize(
    ("use", "words"),
    [("show({ test: %s });", "no `label` in `test`"), ("export const item: Item = { test: %s };", "its `test` lacks")],
)
def test_a_field_that_an_inner_object_lacks_is_named_with_its_place(repo, use, words):
    text = "export type Test = { id: number%s };\nexport type Item = { test: Test };\n"
    text += "export function show(item: Item) {}\n"
    repo.commit({"a.ts": text % "", "b.ts": 'import { show, Item } from "./a";\n' + use % "{ id: 1 }"})
    repo.write({"a.ts": text % "; label: string"})
    (reason,) = [finding["reason"] for finding in local_report(repo)["findings"] if finding["verdict"] == "breaks"]
    assert words in reason


@pytest.mark.parametrize(("key", "is_shown"), [("link", False), ("other", True)])
def test_a_view_that_still_sets_a_variable_may_pass_it_in_a_way_that_is_not_read(repo, key, is_shown):
    view = "from django.shortcuts import render\nimport lib\ndef page(request):\n    context = {'%s': 1}\n"
    view += "    return render(request, 'page.html', %s)\n"
    base = {"views.py": view % ("link", "context"), "templates/page.html": "{{ link }}\n"}
    head = {"views.py": view % (key, "lib.flatten(context)")}
    assert shown(repo, base, head) == ["templates/page.html"] * is_shown


@pytest.mark.parametrize(("bases", "is_break"), [("ValueError, ABC", False), ("dict, ABC", False), ("ABC", True)])
def test_a_built_in_base_constructs_an_abstract_class(repo, bases, is_break):
    text = f"from abc import ABC, abstractmethod\nclass Root({bases}):\n%s    def code(self): ...\n"
    repo.commit({"a.py": text % "", "b.py": "from a import Root\nclass Own(Root): ...\nmade = Own()\n"})
    repo.write({"a.py": text % "    @abstractmethod\n"})
    assert any(finding["verdict"] == "breaks" for finding in local_report(repo)["findings"]) is is_break


@pytest.mark.parametrize(("owner", "is_break"), [("global", False), ("window", False), ("tools", True)])
def test_a_member_of_the_global_object_is_a_global(repo, owner, is_break):
    repo.commit(
        {"a.js": f"{owner}.trace = () => 1;\n", "b.js": "function trace() {}\nexport const f = () => trace();\n"}
    )
    repo.write({"b.js": "export const f = () => trace();\n"})
    assert any(finding["verdict"] == "breaks" for finding in local_report(repo)["findings"]) is is_break


@pytest.mark.parametrize(("path", "is_shown"), [("tests/test_a.py", False), ("a.py", True)])
def test_product_code_is_not_guessed_to_use_a_tests_class(repo, path, is_shown):
    base = {path: "class Stub:\n    def run_quietly(self): ...\n", "b.py": "def f(job):\n    job.run_quietly()\n"}
    assert shown(repo, base, {path: "class Stub: ...\n"}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("path", "is_shown"), [("b.pyi", False), ("b.py", True)])
def test_a_stub_is_shown_only_for_a_proof_about_old_code(repo, path, is_shown):
    base = {"a.py": "from lib import *\nclass Pin: ...\n", path: "import a\nLED: a.Pin\n"}
    assert shown(repo, base, {"a.py": "from lib import *\n"}) == [path] * is_shown
    assert shown(repo, {path: "\n"}, {path: "def pull(mode=PERIODIC): ...\n"}) == [path] * is_shown


@pytest.mark.parametrize(("header", "is_incomplete"), [("# @generated\n", False), ("", True)])
def test_a_generated_file_that_is_too_large_hides_no_listed_caller(repo, header, is_incomplete):
    data = f"{header}from a import load\nload()\n" + "# padding\n" * 250_000
    repo.commit({"a.py": "def load(): ...\n", "data.py": data})
    repo.write({"a.py": "def load(path): ...\n"})
    assert ("incomplete" in run_reviewbot("local", "--repo", repo.path).stdout) is is_incomplete


@pytest.mark.parametrize(("name", "is_likely"), [("__init__", False), ("start", True)])
def test_an_outside_base_that_comes_first_mostly_has_its_own_constructor(repo, name, is_likely):
    user = "import lib\nfrom a import Base\nclass Own(lib.Actor, Base):\n"
    user += f"    def {name}(self):\n        super().{name}()\n"
    repo.commit({"a.py": f"class Base:\n    def {name}(self): ...\n", "b.py": user})
    repo.write({"a.py": f"class Base:\n    def {name}(self, config): ...\n"})
    calls = [finding for finding in local_report(repo)["findings"] if finding["line"] == 5]
    assert [finding["likely_breaks"] for finding in calls] == [is_likely]


@pytest.mark.parametrize(("beside", "expected"), [("", []), ("export const other = 1;\n", ["use.js"])])
def test_a_transpiler_may_make_a_lone_default_object_the_module(repo, beside, expected):
    base = {"common.js": f"export default {{\n  plugin: 1,\n}};\n{beside}"}
    assert shown(repo, base, {"use.js": 'import { plugin } from "./common";\nconsole.log(plugin);\n'}) == expected


@pytest.mark.parametrize(("receiver", "expected"), [("page.actions", []), ("page", ["use.js"])])
def test_a_guess_whose_receiver_is_rewritten_is_not_likely_to_break(repo, receiver, expected):
    page, user = "export class Page {\n  draw() {}\n%s}\n", "export function f(page) {\n  return %s.csrfToken();\n}\n"
    base = {"page.js": page % "  csrfToken() {}\n", "use.js": user % "page"}
    assert shown(repo, base, {"page.js": page % "", "use.js": user % receiver}) == expected


def test_fields_that_lack_one_migration_for_one_edit_get_one_comment(repo):
    field = "models.CharField(max_length={0})"
    model = f"from django.db import models\nclass Pin(models.Model):\n    url = {field}\n    referer = {field}\n"
    repo.commit({"app/models.py": model.format(9), "app/migrations/0001_initial.py": "# Migration of Pin\n"})
    repo.write({"app/models.py": model.format(99)})
    with Repository.open(repo.path) as opened:
        review = pipeline.review(opened, "main", None, Settings(embeddings=False))
    assert [len(impact.likely) for impact in worth_a_comment(review)] == [2]


@pytest.mark.parametrize(("returned", "expected"), [("{ csrfToken }", []), ("csrfToken()", ["use.js"])])
def test_a_guess_may_mean_a_member_of_an_object_that_is_returned(repo, returned, expected):
    page = "export class Page {\n  draw() {}\n%s}\n"
    base = {
        "page.js": page % "  csrfToken() {}\n",
        "use.js": "export function f(props) {\n  return props.actions.csrfToken();\n}\n",
        "hook.js": f"export function useActions() {{\n  const csrfToken = () => 1;\n  return {returned};\n}}\n",
    }
    assert shown(repo, base, {"page.js": page % ""}) == expected


@pytest.mark.parametrize(("base", "expected"), [("unittest.TestCase", []), ("object", ["test_rows.py"])])
def test_a_removed_hook_is_left_to_a_librarys_base(repo, base, expected):
    helper = f"import unittest\nclass Helper({base}):\n    size = 1\n"
    rows = "from helper import Helper\nclass Rows(Helper):\n    def setUp(self):\n        super().setUp()\n"
    files = {"helper.py": f"{helper}    def setUp(self): print(1)\n", "test_rows.py": rows}
    assert shown(repo, files, {"helper.py": helper}) == expected


@pytest.mark.parametrize(("use", "expected"), [("pass", []), ("self.get()", ["rows.py"])])
def test_an_override_misses_only_a_base_that_was_called(repo, use, expected):
    view = "from library import View\nclass Resource(View):\n    def run(self): %s\n"
    rows = "from view import Resource\nclass Rows(Resource):\n    def get(self): return 1\n"
    base = {"view.py": view % use + "    def get(self): abort(405)\n", "rows.py": rows}
    assert shown(repo, base, {"view.py": view % "pass"}) == expected


@pytest.mark.parametrize(("path", "expected"), [("tests/a.test.tsx", []), ("src/b.test.tsx", ["breaks"])])
def test_a_test_that_no_compiler_checks_may_leave_out_a_prop(repo, path, expected):
    editor = "export function Editor(props: { text: string%s }) { return <p />; }\n"
    test = 'import { Editor } from "../src/a";\nrender(<Editor text="a" />);\n'
    repo.commit({"tsconfig.json": '{"include": ["src"]}', "src/a.tsx": editor % "", path: test})
    repo.write({"src/a.tsx": editor % "; onSubmit: () => void"})
    assert [found["verdict"] for found in local_report(repo)["findings"] if found["inline"]] == expected


@pytest.mark.parametrize(("kind", "expected"), [("GenericForeignKey", []), ("ForeignKey", ["app/models.py"])])
def test_a_generic_key_has_no_column_to_migrate(repo, kind, expected):
    model = "from django.db import models\nfrom keys import *\nclass Log(models.Model):\n    about = %s('a', 'b')\n"
    base = {"app/models.py": model % f"Old{kind}", "app/migrations/0001.py": "class Migration: ...  # Log about\n"}
    assert shown(repo, base, {"app/models.py": model % f"New{kind}"}) == expected


@pytest.mark.parametrize(("product", "is_shown"), [("main.go", False), ("main.py", True)])
def test_a_sample_of_another_languages_syntax_is_not_checked(repo, product, is_shown):
    base = {product: "package main\n" if product.endswith("go") else "\n"}
    assert shown(repo, base, {"tests/indent/calls.py": "some_function(1)\n"}) == ["tests/indent/calls.py"] * is_shown


_LISTENER = "package p; public class L { public L(int a) {} int size; }"


@pytest.mark.parametrize(
    ("files", "code", "is_shown"),
    [
        ({"play/p/L.java": _LISTENER}, "Object f() { return new L(1) {}; }", False),
        ({}, "Object f() { return new L(1, 2) {}; }", True),
        ({}, "int size; class In extends L { In() { super(size); } }", False),
        ({}, "class In extends L { In() { super(1); size = 2; } }", True),
    ],
)
def test_java_may_mean_another_builds_class_or_an_outer_field(repo, files, code, is_shown):
    head = {"main/q/U.java": f"package q; import p.L; class U {{ {code} }}"}
    assert shown(repo, {"free/p/L.java": _LISTENER} | files, head) == ["main/q/U.java"] * is_shown


@pytest.mark.parametrize(("name", "is_shown"), [("_window", False), ("_other", True)])
def test_a_helper_may_now_set_what_its_class_did(repo, name, is_shown):
    tab = "from library import Widget\nclass Tab(Widget):\n    def open(self):\n        %s\n"
    base = {"tab.py": tab % "self._window = 1", "use.py": "from tab import Tab\nprint(Tab()._window)\n"}
    head = {"tab.py": tab % "pass", "helper.py": f"def open_in(tab):\n    tab.{name} = 1\n"}
    assert shown(repo, base, head) == ["use.py"] * is_shown


def test_a_translation_of_qt_is_no_typescript(repo):
    text = '<?xml version="1.0"?>\n<!DOCTYPE TS>\n<TS version="2.1">%s</TS>\n'
    repo.commit({"app.de.ts": text % ""})
    repo.write({"app.de.ts": text % "<context/>"})
    assert [gap["routine"] for gap in local_report(repo)["gaps"]] == [True]


def test_a_packages_first_file_takes_away_no_generated_class(repo):
    base = {"src/org/shop/b/U.java": "package org.shop.b; import org.shop.BuildConfig; class U { BuildConfig own; }"}
    assert shown(repo, base, {"src/org/shop/L.java": "package org.shop; class L {}"}) == []
