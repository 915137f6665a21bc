"""Names that a library, a macro or another package may supply, though the repository lacks them."""

import pytest

from tests.support.shown import local_report, shown

_USER = "package org.shop;\nimport %s;\nclass Till { Call call; }\n"


def test_a_java_package_in_the_projects_namespace_may_be_a_librarys(repo):
    base = {
        "org/shop/Call.java": "package org.shop;\npublic class Call {}\n",
        "org/shop/Till.java": _USER % "org.shop.Call",
    }
    assert shown(repo, base, {"org/shop/Till.java": _USER % "org.shop.reporter.Call"}) == []


@pytest.mark.parametrize("is_added", [True, False])
def test_a_copy_of_a_librarys_class_says_nothing_of_the_rest_of_its_package(repo, is_added):
    own = {f"org/shop/C{number}.java": f"package org.shop;\nclass C{number} {{}}\n" for number in range(20)}
    user = "package org.shop;\nimport com.lib.net.Call;\nimport com.lib.net.Reply;\nclass Till { Call a; Reply b; }\n"
    path, copy = "com/lib/net/Call.java", "package com.lib.net;\npublic class Call {}\n"
    base = own | {"org/shop/Till.java": user} | ({} if is_added else {path: copy})
    assert shown(repo, base, {path: copy if is_added else None}) == []


@pytest.mark.parametrize(("attribute", "expected"), [("#[graphql_object]\n", []), ("", ["src/user.rs"])])
def test_a_macro_on_a_block_may_publish_its_methods(repo, attribute, expected):
    value = f"pub struct Value;\n{attribute}impl Value {{\n    %sfn title(&self) {{}}\n}}\n"
    base = {
        "Cargo.toml": '[package]\nname = "a"\n',
        "src/lib.rs": "mod user;\nmod value;\n",
        "src/value.rs": value % "pub ",
        "src/user.rs": "use crate::value::Value;\nfn show(value: Value) { value.title(); }\n",
    }
    assert shown(repo, base, {"src/value.rs": value % ""}) == expected


@pytest.mark.parametrize(("statement", "expected"), [("static_regex!(TAGS, 1);", []), ("", ["src/lib.rs"])])
def test_a_new_macro_may_define_the_name_that_it_is_given(repo, statement, expected):
    text = "use regexes::static_regex;\npub fn strip() -> u8 {\n    %s\n    TAGS.count_ones()\n}\n"
    base = {
        "Cargo.toml": '[package]\nname = "a"\nedition = "2021"\n[dependencies]\nregexes = "1"\n',
        "src/lib.rs": text % "static TAGS: u8 = 1;",
    }
    assert shown(repo, base, {"src/lib.rs": text % statement}) == expected


@pytest.mark.parametrize(("other", "expected"), [("shop/theme.html", []), ("shop/list.html", ["views.py"])])
def test_a_template_may_come_from_where_its_neighbour_does(repo, other, expected):
    views = "from django.shortcuts import render\n"
    views += "".join(
        f"def v{at}(request): return render(request, '{name}')\n" for at, name in enumerate([other, "shop/form.html"])
    )
    base = {"views.py": views, "templates/shop/form.html": "a\n", "templates/shop/list.html": "b\n"}
    assert shown(repo, base, {"templates/shop/form.html": None}) == expected


def test_a_helper_that_the_change_adds_may_give_a_module_its_names(repo):
    helper = "import sys\ndef deprecated(names):\n    sys.modules[__name__].__dict__.update(names)\n"
    base = {
        "lib/__init__.py": "from lib.http import Stream\n",
        "lib/http.py": "class Stream: ...\n",
        "lib/compat.py": helper,
        "use.py": "from lib import Stream\n",
    }
    assert shown(repo, base, {"lib/__init__.py": "from lib.compat import deprecated\ndeprecated(OLD)\n"}) == []


def test_a_go_type_that_now_embeds_an_interface_inherits_the_methods_that_it_drops(repo):
    head = 'package p\n\nimport "context"\n\ntype Task struct{ context.Context }\n'
    old = head.replace("{ c", "{ ctx c") + "\nfunc (t Task) Err() error { return t.ctx.Err() }\n"
    base = {"go.mod": "module p\n", "task.go": old, "use.go": "package p\n\nfunc F(t Task) error { return t.Err() }\n"}
    assert shown(repo, base, {"task.go": head}) == []


def test_an_override_that_follows_a_librarys_signature_may_leave_it_the_old_one(repo):
    store = "import lib.Provider;\nclass Store implements Provider {\n  @Override public void save(int a%s) {}\n}\n"
    base = {"Store.java": store % "", "Use.java": "class Use { void f(Store store) { store.save(1); } }\n"}
    repo.commit(base)
    repo.write({"Store.java": store % ", boolean b"})
    assert [(found["verdict"], found["likely_breaks"]) for found in local_report(repo)["findings"]] == [
        ("ambiguous", False)
    ]


@pytest.mark.parametrize(("error", "expected"), [("ValidationError", []), ("KeyError", ["tests/test_a.py"])])
def test_a_test_may_expect_a_validating_library_to_refuse_a_call(repo, error, expected):
    test = f"import pytest\nfrom a import make\ndef test_a():\n    with pytest.raises({error}):\n        make(size=1)\n"
    base = {"a.py": "def make(size=0): ...\n", "tests/test_a.py": f"from lib import ValidationError\n{test}"}
    assert shown(repo, base, {"a.py": "def make(): ...\n"}) == expected


def test_a_guess_at_a_member_of_a_type_that_is_gone_is_no_likely_break(repo):
    base = {
        "a.py": "x = 1\nclass Smart:\n    def get_title(self): ...\n",
        "b.py": "class Hash:\n    def get_title(self, size): ...\n",
        "use.py": "def f(widget):\n    widget.get_title()\n",
    }
    assert shown(repo, base, {"a.py": "x = 1\n"}) == []


def test_a_copied_module_may_give_way_to_the_installed_one(repo):
    user = "%s\ndef size(data):\n    return rarfile.load_bytes(data)\n"
    base = {
        "app/__init__.py": "",
        "app/rarfile.py": "def load_bytes(data): ...\n",
        "app/use.py": user % "from app import rarfile",
    }
    assert shown(repo, base, {"app/rarfile.py": None, "app/use.py": user % "import rarfile"}) == []


def test_a_derived_method_takes_the_place_of_one_that_was_written_out(repo):
    written = "pub struct Code;\nimpl Default for Code {\n    fn default() -> Self { Code }\n}\n"
    base = {
        "Cargo.toml": '[package]\nname = "a"\n',
        "src/lib.rs": "mod code;\npub fn make() { code::Code::default(); }\n",
        "src/code.rs": written,
    }
    assert shown(repo, base, {"src/code.rs": "#[derive(Default)]\npub struct Code;\n"}) == []


@pytest.mark.parametrize(("loader", "expected"), [("", []), ("mod part;\n", ["src/part.rs"])])
def test_a_rust_file_that_no_crate_loads_is_not_checked(repo, loader, expected):
    base = {"Cargo.toml": '[package]\nname = "a"\n', "src/lib.rs": "\n"}
    assert shown(repo, base, {"src/lib.rs": f"{loader}\n", "src/part.rs": "fn f() -> u8 { size }\n"}) == expected


def test_a_name_that_a_function_misses_is_sought_only_at_the_top_of_a_starred_module(repo):
    repo.commit({"app/__init__.py": "", "app/fields.py": "x = 1\n"})
    functions = "".join(f"def f{number}(): ...\n" for number in range(5))
    repo.write({"app/use.py": f"from app.fields import *\n{functions}def last():\n    return size\n"})
    report = local_report(repo)
    assert ([found["verdict"] for found in report["findings"]], report["gaps"]) == (["breaks"], [])


@pytest.mark.parametrize(("source", "expected"), [("site_url", []), ("old_url", ["api.py"])])
def test_a_serializers_extra_kwargs_may_name_a_fields_source(repo, source, expected):
    model = "from django.db import models\nclass Shop(models.Model):\n    site_url = models.URLField()\n%s"
    api = "from rest_framework import serializers\nfrom models import Shop\n"
    api += "class Api(serializers.ModelSerializer):\n%s"
    api += "    class Meta:\n        model = Shop\n        fields = ['home_page']\n"
    api += f"        extra_kwargs = {{'home_page': {{'source': '{source}'}}}}\n"
    base = {
        "models.py": model % "    old_url = models.URLField()\n",
        "api.py": api % "    home_page = serializers.URLField()\n",
    }
    assert shown(repo, base, {"models.py": model % "", "api.py": api % ""}) == expected


def test_overloads_that_only_a_type_checker_reads_stop_no_call(repo):
    body = "def export(level=1): return level\n"
    told = "".join(f"@overload\ndef export(level: {name}): ...\n" for name in ("int", "str"))
    base = {"a.py": body, "b.py": "from a import export\nexport()\n"}
    assert shown(repo, base, {"a.py": f"from typing import overload\n{told}{body}"}) == []


def test_a_public_type_in_an_extern_block_is_parsed_and_seen(repo):
    repo.commit({"Cargo.toml": '[package]\nname = "a"\nedition = "2021"\n', "src/lib.rs": "\n"})
    library = "mod tip;\nuse crate::tip::Tip;\npub fn show(tip: Tip) {}\n"
    repo.write({"src/lib.rs": library, "src/tip.rs": 'extern "C" {\n    pub type Tip;\n}\n'})
    report = local_report(repo)
    assert (report["findings"], report["gaps"]) == ([], [])


def test_enum_sets_copy_is_an_enum_set(repo):
    user = "import java.util.*;\nclass A { void f(Set<String> all) { %s } }\n"
    assert shown(repo, {"A.java": user % ""}, {"A.java": user % "EnumSet<String> some = EnumSet.copyOf(all);"}) == []


@pytest.mark.parametrize(("annotation", "expected"), [("@Slf4j ", []), ("", ["A.java"])])
def test_a_new_annotation_may_generate_the_field_that_it_replaces(repo, annotation, expected):
    text = "import lombok.*;\nimport lib.Logger;\n%s@Getter class A {\n%s  void f() { log.info(); }\n}\n"
    base = {"A.java": text % ("", "  static Logger log;\n")}
    assert shown(repo, base, {"A.java": text % (annotation, "")}) == expected


@pytest.mark.parametrize(("base", "expected"), [(" implements lib.ShopApi", []), ("", ["web/a.js"])])
def test_a_controllers_new_interface_may_declare_its_routes(repo, base, expected):
    text = (
        "import org.springframework.web.bind.annotation.*;\n@RestController\nclass Shop%s {\n  %s void pens() {}\n}\n"
    )
    files = {"Shop.java": text % ("", '@GetMapping("/api/pens")'), "web/a.js": 'fetch("/api/pens");\n'}
    assert shown(repo, files, {"Shop.java": text % (base, "@Override" * bool(base))}) == expected


def test_a_field_that_becomes_a_decorated_method_may_still_be_read(repo):
    base = {"a.py": "class Row:\n    event = make()\n", "b.py": "from a import Row\nRow().event.log()\n"}
    head = "from lib import declared_attr\nclass Row:\n    @declared_attr\n    def event(cls): ...\n"
    assert shown(repo, base, {"a.py": head}) == []


@pytest.mark.parametrize(
    ("old", "new", "is_shown"), [("timezone.utc", "UTC", False), ("{}", "None", False), ("timezone.utc", "CET", True)]
)
def test_a_default_that_is_only_spelled_anew_changes_nothing(repo, old, new, is_shown):
    text = "from lib import CET, UTC, timezone\ndef parse(text, zone=%s):\n    return text.at(zone)\n"
    base = {"a.py": text % old, "b.py": "from a import parse\ndef f(text): return parse(text)\n"}
    assert shown(repo, base, {"a.py": text % new}) == ["b.py"] * is_shown
