"""Code that is reached through a symbolic link is not missing."""

import pytest

from tests.support.shown import local_report

# The folder that a link replaces, the file in it, and its users.
CASES = {
    "python": (
        "app/common",
        {"app/common/keys.py": "def load():\n    pass\n", "app/common/__init__.py": ""},
        {
            "app/__init__.py": "",
            "app/a.py": "from .common.keys import load\nload()\n",
            "app/b.py": "import app.common.keys\napp.common.keys.load()\n",
            "app/c.py": "from . import common\nprint(common)\n",
        },
    ),
    "typescript": (
        "app/common",
        {"app/common/keys.ts": "export function load() {}\n"},
        {"tsconfig.json": "{}", "app/a.ts": 'import { load } from "./common/keys";\nload();\n'},
    ),
    "go": (
        "app/common",
        {"app/common/keys.go": "package common\n\nfunc Load() {}\n"},
        {
            "app/go.mod": "module example.com/app\n",
            "app/a.go": 'package app\n\nimport "example.com/app/common"\n\nfunc Run() { common.Load() }\n',
        },
    ),
    "java": (
        "src/main/java/app/common",
        {"src/main/java/app/common/Keys.java": "package app.common;\npublic class Keys {}\n"},
        {"src/main/java/app/A.java": "package app;\nimport app.common.Keys;\nclass A { Keys keys; }\n"},
    ),
    "rust": (
        "src/common",
        {"src/common/mod.rs": "pub fn load() {}\n"},
        {"Cargo.toml": '[package]\nname = "app"\n', "src/lib.rs": "mod common;\nfn run() { common::load(); }\n"},
    ),
}


def broken(repo):
    return {finding["path"] for finding in local_report(repo)["findings"] if finding["verdict"] == "breaks"}


@pytest.mark.parametrize(("folder", "held", "users"), CASES.values(), ids=CASES)
def test_a_folder_that_became_a_link_breaks_nothing(repo, tmp_path_factory, folder, held, users):
    repo.commit(held | users)
    moved = (repo.path / folder).rename(tmp_path_factory.mktemp("elsewhere") / "common")
    assert broken(repo)

    (repo.path / folder).symlink_to(moved)
    assert not broken(repo)


def test_a_link_of_the_same_name_in_another_package_hides_no_break(repo):
    _, held, users = CASES["python"]
    repo.commit(held | users | {"tool/__init__.py": ""})
    (repo.path / "tool/common").symlink_to("../shared")
    for path in held:
        (repo.path / path).unlink()

    assert broken(repo) == {"app/a.py", "app/b.py", "app/c.py"}


def test_a_name_that_moved_behind_a_link_breaks_nothing(repo):
    repo.commit({"app/__init__.py": "", "app/a.py": "class Status:\n    OK = 1\n\nprint(Status.OK)\n"})
    (repo.path / "app/common").symlink_to("../shared")
    repo.write(
        {
            "shared/status.py": "class Status:\n    OK = 1\n",
            "app/a.py": "from .common.status import Status\n\nprint(Status.OK)\n",
            "test_a.py": 'from unittest.mock import patch\n\npatch("app.common.status.Status")\n',
        }
    )

    assert not broken(repo)


@pytest.mark.parametrize(("name", "gaps"), [("load", ["app/common"]), ("save", [])])
def test_a_link_is_a_gap_if_code_beside_it_holds_an_altered_name(repo, name, gaps):
    shared = "def load():\n    pass\n\ndef save():\n    pass\n"
    repo.write({"shared/keys.py": shared, "app/__init__.py": "", "app/a.py": "from .common.keys import load\nload()\n"})
    (repo.path / "app/common").symlink_to("../shared")
    repo.commit()
    repo.write({"shared/keys.py": shared.replace(f"{name}()", f"{name}(key)")})

    assert [gap["path"] for gap in local_report(repo)["gaps"]] == gaps
