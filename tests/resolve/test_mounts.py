"""A repository's imports reach the files of a package that is put beside it."""

import json

import pytest

from reviewbot.facts import Role
from reviewbot.resolve.graph.graph import Graph
from reviewbot.resolve.mounts import Mount, MountedFiles, unmounted
from tests.support.memory import MemoryFiles


def imported(own, package, earlier=None):
    """Return what each import of the repository's first file means."""
    mount = Mount("lib", MemoryFiles(package), own, earlier and MemoryFiles(earlier))
    graph = Graph(MountedFiles(MemoryFiles(own), [mount]))
    source = graph.source(next(iter(own)))
    found = [graph.usage(source, site).resolution for site in source.facts.sites if site.role is Role.IMPORT]
    return [unmounted(each.targets[0].id) if each.targets else each.status.name for each in found]


@pytest.mark.parametrize("root", ["", "src/"])
def test_python_imports_reach_a_wheel_and_a_source_tree(root):
    package = {f"{root}lib/__init__.py": "from lib.core import run", f"{root}lib/core.py": "def run(): ..."}
    own = {"app.py": "from lib import run, gone\nimport lib.absent\nimport other"}
    assert imported(own, package) == [f"{root}lib/core.py::run", "MISSING", "MISSING", "EXTERNAL"]


def test_neither_side_takes_the_others_module_of_the_same_name():
    package = {"lib/__init__.py": "from util import run", "util.py": "def run(): ..."}
    own = {"app.py": "from lib import run\nfrom util import mine", "util.py": "def mine(): ...\ndef run(): ..."}
    assert imported(own, package) == ["util.py::run", "util.py::mine"]


def test_another_distribution_may_add_to_a_namespace_package():
    own = {"app.py": "from corp.lib import run\nfrom corp.other import run"}
    assert imported(own, {"corp/lib/__init__.py": "def run(): ..."}) == ["corp/lib/__init__.py::run", "EXTERNAL"]


def test_a_top_level_module_that_the_earlier_version_had_is_missing():
    assert imported({"app.py": "import old"}, {"new.py": ""}, earlier={"old.py": ""}) == ["MISSING"]


@pytest.mark.parametrize(("importer", "target"), [("app.ts", "types/main.d.ts::run"), ("app.js", "out/main.mjs::run")])
def test_a_compiler_gets_a_built_packages_types_and_the_runtime_its_code(importer, target):
    exports = {".": {"react-native": "./native.js", "import": "./out/main.mjs"}}
    package = {
        "package.json": json.dumps({"name": "lib", "exports": exports, "types": "types/main.d.ts"}),
        "native.js": "export function run() {}",
        "out/main.mjs": "export function run() {}",
        "types/main.d.ts": "export declare function run(): void",
        "src/main.ts": "export function run() {}",
    }
    own = {importer: "import { run } from 'lib'\nimport 'lib/absent'\nimport 'other'"}
    assert imported(own, package) == [target, "MISSING", "EXTERNAL"]


def test_a_package_that_is_not_built_is_read_by_its_sources():
    package = {
        "packages/lib/package.json": json.dumps({"name": "lib", "main": "dist/index.js"}),
        "packages/lib/src/index.ts": "export function run() {}",
    }
    assert imported({"app.ts": "import { run } from 'lib'"}, package) == ["packages/lib/src/index.ts::run"]


def test_a_language_taken_from_one_version_gives_the_others_own_map():
    own = MemoryFiles({"app.py": "import lib"})
    old, new = (MountedFiles(own, [Mount("lib", MemoryFiles({path: ""}), own.paths)]) for path in ("lib.py", "lib.pyi"))
    assert new.language("app.py").modules(old).resolve("app.py", "lib").files == ("<package lib>/lib.py",)
