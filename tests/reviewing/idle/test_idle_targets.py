"""Sites that reach another definition, with no need of a comment."""

import pytest

from tests.support.shown import copies, shown

_BASE_CASE = "class Case:\n    def start(self):\n        return 1\n"


def test_a_new_override_is_shown_only_to_callers_in_othercopies(repo):
    lamp = "from base import Case\nclass Lamp(Case):\n%s    def run(self):\n        return self.start()\n"
    base = {"base.py": _BASE_CASE, "lamp.py": lamp % "", "job.py": "from lamp import Lamp\nLamp().start()\n"}
    assert shown(repo, base, {"lamp.py": lamp % "    def start(self):\n        return 2\n"}) == ["job.py"]


def test_a_field_that_another_type_now_declares_is_no_new_target(repo):
    types = "export type Item = { gone: boolean }\nexport type Live = %s\n"
    users = copies("use{}.ts", 'import { Live } from "./a";\nexport const f = (item: Live) => item.gone;\n')
    base = {"a.ts": types % "Item & { kept: true }"} | users
    assert shown(repo, base, {"a.ts": types % "{ gone: false; kept: true } & Item"}) == []


@pytest.mark.parametrize("method", ["def __init__(self): self.on = True", "def start(self): return -super().start()"])
def test_a_new_constructor_or_an_override_that_calls_its_base_captures_nothing(repo, method):
    case = "class Case:\n    def __init__(self): pass\n    def start(self): return 1\n"
    lamp = "from base import Case\nclass Lamp(Case):\n    size = 1\n"
    base = {"base.py": case, "lamp.py": lamp, "job.py": "from lamp import Lamp\nLamp().start()\n"}
    assert shown(repo, base, {"lamp.py": f"{lamp}    {method}\n"}) == []


def test_a_field_of_a_receivers_new_type_captures_nothing(repo):
    types = "package p\n\ntype Old struct{ On bool }\n%s\ntype Server struct{ conf %s }\n"
    base = {"a.go": types % ("", "Old"), "b.go": "package p\n\nfunc F(s Server) bool { return s.conf.On }\n"}
    assert shown(repo, base, {"a.go": types % ("\ntype New struct{ On bool }\n", "New")}) == []


@pytest.mark.parametrize(("embedded", "is_shown"), [("", False), ("\tBase\n", True)])
def test_a_new_field_captures_a_site_only_if_it_hides_another(repo, embedded, is_shown):
    types = "package p\n\ntype Base struct{ On bool }\n\ntype Conf struct {\n%s}\n"
    base = {"a.go": types % "\tBase\n", "b.go": "package p\n\nfunc F(c Conf) bool { return c.On }\n"}
    assert shown(repo, base, {"a.go": types % f"{embedded}\tOn bool\n"}) == ["b.go"] * is_shown


def test_an_override_that_only_added_to_its_base_may_go(repo):
    text = "from django.db import models\nclass Tag(models.Model):\n    size = 1\n%s"
    override = "    def save(self):\n        self.size = 2\n        super().save()\n"
    base = {"a.py": text % override, "b.py": "from a import Tag\ndef f(tag: Tag):\n    tag.save()\n"}
    assert shown(repo, base, {"a.py": text % ""}) == []


def test_a_class_that_a_library_now_supplies_is_no_news(repo):
    base = {"a.py": "class Bus: ...\n", "b.py": "from a import Bus\ndef f():\n    return Bus()\n"}
    assert shown(repo, base, {"a.py": "from lib import Bus\n"}) == []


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


def test_an_interface_that_is_put_before_a_type_captures_nothing(repo):
    types = "package p\n\ntype Store struct{}\n\nfunc (Store) Check() {}\n%s\ntype Server struct{ store %s }\n"
    base = {"a.go": types % ("", "Store"), "b.go": "package p\n\nfunc F(s Server) { s.store.Check() }\n"}
    assert shown(repo, base, {"a.go": types % ("\ntype Checker interface{ Check() }\n", "Checker")}) == []


def test_a_component_that_is_rewritten_in_a_folder_captures_nothing(repo):
    base = {"File.ts": "export function File() { return 1; }\n", "b.ts": 'import { File } from "./File";\nFile();\n'}
    head = {"File.ts": None, "File/index.ts": "export const File = memo(draw, [theme, size]);\n"}
    assert shown(repo, base, head) == []


def test_a_package_that_is_imported_in_anothers_place_captures_nothing(repo):
    user = 'package job\n\nimport model "shop/%s"\n\nfunc Run() any { return model.Filter{} }\n'
    kind = "package model\n\ntype Filter struct{ %s int }\n"
    base = {"go.mod": "module shop\n", "model/a.go": kind % "ID", "job/a.go": user % "model"}
    assert shown(repo, base, {"old/a.go": kind % "Key", "job/a.go": user % "old"}) == []


def test_a_default_that_is_imported_from_another_file_captures_nothing(repo):
    user = 'import List from "./%s";\nexport const page = () => List();\n'
    base = {"list.js": "export default function List() {}\n", "page.js": user % "list.js"}
    head = {"old.js": "export default function OldList() {}\n", "page.js": user % "old.js"}
    assert shown(repo, base, head | {"list.js": "export default function List(search) {}\n"}) == []


@pytest.mark.parametrize(("imported", "expected"), [("example.org/kit/signals", []), ("m/signals", ["main.go"])])
def test_a_go_import_may_move_to_a_library_of_the_same_name(repo, imported, expected):
    user = 'package main\n\nimport "%s"\n\nfunc main() {\n\tsignals.Wait()\n}\n'
    base = {
        "go.mod": "module m\n\nrequire example.org/kit v1.0.0\n",
        "signals/a.go": "package signals\n\nfunc Wait() {}\n",
        "main.go": user % "m/signals",
    }
    assert shown(repo, base, {"signals/a.go": None, "main.go": user % imported}) == expected
