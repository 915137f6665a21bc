"""Which file a Python import means."""

import pytest

from reviewbot.frameworks import with_frameworks
from reviewbot.languages.language import Origin
from reviewbot.languages.registry import language_named
from tests.support.memory import MemoryFiles


def resolve(importer, specifier, *paths, **texts):
    files = dict.fromkeys((importer, *paths), "") | {name.replace("_", "."): text for name, text in texts.items()}
    module = with_frameworks(language_named("python")).modules(MemoryFiles(files)).resolve(importer, specifier)
    return (module.files or (module.key,))[0] if module.origin is Origin.REPOSITORY else module.origin


@pytest.mark.parametrize(
    ("importer", "specifier", "paths", "expected"),
    [
        ("a/b/c.py", "..d", "a/d.py a/b/d.py", "a/d.py"),
        ("a/b/c.py", ".", "a/b/__init__.py", "a/b/__init__.py"),
        ("a/c.py", ".d", "a/d.py a/d/__init__.py", "a/d/__init__.py"),
        ("a/c.py", ".d", "a/d.py a/d.pyi a/d/x.py", "a/d.py"),
        ("a/c.py", ".d", "a/d.pyi", "a/d.pyi"),
        ("a/c.py", ".d", "", Origin.MISSING),
        ("a/c.py", ".d", "a/d.pyx", Origin.EXTERNAL),
        ("a/c.py", ".d_pb2", "", Origin.EXTERNAL),
        ("c.py", "...d", "d.py", Origin.EXTERNAL),
        ("tests/t.py", "p.m", "src/p/__init__.py src/p/m.py", "src/p/m.py"),
        ("tests/t.py", "p.gone", "src/p/__init__.py", Origin.MISSING),
        ("tests/t.py", "helpers", "tests/helpers.py helpers.py", "tests/helpers.py"),
        ("p/m.py", "util", "p/__init__.py p/util.py", Origin.EXTERNAL),
        ("p/m.py", "json", "p/__init__.py p/json.py json/x.py", Origin.EXTERNAL),
        ("job.py", "ns.m", "ns/m.py", "ns/m.py"),
        ("one/ns/a.py", "ns.b", "one/setup.py two/setup.py two/ns/b.py", "two/ns/b.py"),
        (
            "one/app/m.py",
            "core",
            "one/setup.py two/pyproject.toml two/src/core/__init__.py",
            "two/src/core/__init__.py",
        ),
        ("two/t.py", "app", "one/app/__init__.py two/app/__init__.py", "two/app/__init__.py"),
        ("p/m.py", "requests", "tests/data/requests/__init__.py", Origin.EXTERNAL),
        ("examples/celery/app.py", "celery", "examples/celery/pyproject.toml", Origin.EXTERNAL),
        ("m.py", "collections.abc", "", Origin.PRELUDE),
    ],
)
def test_layouts(importer, specifier, paths, expected):
    assert resolve(importer, specifier, *paths.split()) == expected


@pytest.mark.parametrize(
    "config",
    [
        {"pyproject_toml": '\ufeff[tool.setuptools.packages.find]\nwhere = ["code"]'},
        {"pyproject_toml": '[tool.setuptools]\npackage-dir = {"" = "code"}'},
        {"pyproject_toml": '[tool.poetry]\npackages = [{include = "m", from = "code"}]'},
        {"pyproject_toml": '[tool.pytest.ini_options]\npythonpath = ["./code/"]'},
        {"setup_cfg": "[options]\npackage_dir =\n    = code"},
        {"setup_py": "setup(package_dir={'': 'code'})"},
        {"pytest_ini": "[pytest]\npythonpath = other code"},
    ],
)
def test_config_names_source_roots(config):
    assert resolve("tests/t.py", "m", "code/m.py", **config) == "code/m.py"


@pytest.mark.parametrize("text", ["", "[[[", "tool = 3", "[tool.setuptools]\npackage-dir = [1, {a = 2}]"])
def test_broken_config_is_ignored(text):
    assert resolve("t.py", "m", "code/m.py", pyproject_toml=text, setup_cfg="package_dir") == Origin.EXTERNAL


def test_a_module_that_git_ignores_may_exist():
    assert resolve("p/m.py", "._version", _gitignore="*.pyc\np/_version.py") == Origin.EXTERNAL
    assert resolve("p/m.py", "._version", _gitignore="*.pyc\nq/_version.py") == Origin.MISSING


def test_a_package_that_registers_modules_may_have_any():
    files = MemoryFiles({"p/__init__.py": "import sys\nsys.modules['p.old'] = new\n", "m.py": ""})
    assert with_frameworks(language_named("python")).modules(files).resolve("m.py", "p.old").origin is Origin.EXTERNAL
