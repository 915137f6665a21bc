"""What a review leaves unread to save time never holds a break."""

import json
from collections import Counter

import pytest

from tests.support.repos import run_reviewbot

HOLDERS = 510
"""More files than may hold a name that is searched for everywhere."""


def reviewed(repo, base, head, **settings):
    repo.commit(base)
    repo.branch("topic")
    repo.commit(head)
    env = {f"REVIEWBOT_{name.upper()}": str(value) for name, value in settings.items()}
    return json.loads(run_reviewbot("local", "--repo", repo.path, "--format", "json", env=env).stdout)


def broken(report):
    return sorted({finding["path"] for finding in report["findings"] if finding["verdict"] == "breaks"})


def namesakes(text, suffix="py"):
    return {f"app/plugins/p{number}.{suffix}": text.replace("NUMBER", str(number)) for number in range(HOLDERS)}


PACKAGES = {"app/__init__.py": "", "app/plugins/__init__.py": ""}
SETUP = "def setup(hub):\n    return NUMBER\n"
WAYS_TO_A_FUNCTION = {
    "app/plugins/near.py": "from . import hue\n\nhue.setup(1)\n",
    "app/named.py": "from .plugins.hue import (\n    other,  # first\n    setup,\n)\n",
    "app/further.py": "from app.named import setup\n",
    "furthest.py": "from app.further import setup\n\nsetup(1)\n",
    "dotted.py": "import app\n\napp.plugins.hue.setup(1)\n",
    "aliased.py": "import app.plugins as all_of\n\nall_of.hue.setup(1)\n",
    "continued.py": "from app.plugins.hue \\\n    import setup\n\nsetup(1)\n",
    "holder.py": "from app.plugins import hue\n\n\nclass Hub:\n    setup = staticmethod(hue.setup)\n",
    "lazy.py": "def run():\n    from app.plugins.hue import setup\n    setup(1)\n",
}


def test_a_common_function_breaks_its_callers_however_they_import_it(repo):
    hue = "def other(): ...\n\n\ndef setup(hub):\n    return hub\n"
    files = PACKAGES | namesakes(SETUP) | WAYS_TO_A_FUNCTION | {"app/plugins/hue.py": hue}
    report = reviewed(repo, files, {"app/plugins/hue.py": hue.replace("(hub)", "(hub, name)")})
    expected = ["aliased.py", "app/plugins/near.py", "continued.py", "dotted.py", "furthest.py", "lazy.py"]
    assert broken(report) == expected


def test_a_common_export_breaks_its_callers_behind_barrels(repo):
    hue = "export function setup(hub: number) { return hub; }\n"
    files = namesakes("export function setup() { return NUMBER; }\n", "ts") | {
        "app/hue.ts": hue,
        "app/named.ts": 'export { setup } from "./hue";\n',
        "app/starred.ts": 'export * from "./named";\n',
        "app/spaced.ts": 'export * as lamp from "./hue";\n',
        "first.ts": 'import { setup } from "./app/starred";\nsetup(1);\n',
        "second.ts": 'import { lamp } from "./app/spaced";\nlamp.setup(1);\n',
    }
    report = reviewed(repo, files, {"app/hue.ts": hue.replace("number", "number, name: string")})
    assert broken(report) == ["first.ts", "second.ts"]


LAMP = "class Lamp:\n    def setup(self):\n        return NUMBER\n"


@pytest.mark.parametrize(
    "edited",
    [
        "from app.base import Lamp\n\n\nclass Hue(Lamp):\n    def setup(self, hub):\n        return hub\n",
        "from app.base import Lamp\n\n\nclass Hue:\n    pass\n",
    ],
    ids=["replaced", "no longer inherited"],
)
def test_a_common_member_breaks_the_users_of_a_subclass(repo, edited):
    files = PACKAGES | namesakes(LAMP) | {"app/base.py": LAMP.replace("NUMBER", "0")}
    files["app/hue.py"] = "from app.base import Lamp\n\n\nclass Hue(Lamp):\n    pass\n"
    files["job.py"] = "from app.hue import Hue\n\nHue().setup()\n"
    assert "job.py" in broken(reviewed(repo, files, {"app/hue.py": edited}))


def test_callers_past_the_budget_are_a_gap_and_breaks_are_still_found(repo):
    shop = "class Till:\n    def total(self):\n        return 1\n\n\ndef charge(card): ...\n"
    cheap = "from shop import Till\n\n\nclass Cheap(Till):\n    def total(self):\n        return 2\n"
    user = "from shop import Till, charge\n\n\ndef run(till: Till):\n    charge(till.total())\n"
    files = {"shop.py": shop, "cheap.py": cheap} | {f"user{number}.py": user for number in range(12)}
    files |= {f"sum{number}.py": "def run(till):\n    till.total()\n" for number in range(12)}
    head = {"shop.py": shop.replace("(card)", "(card, fee)"), "cheap.py": cheap.replace("2", "3")}
    report = reviewed(repo, files, head, max_searched_files=5)
    assert len(broken(report)) == 12
    assert [(gap["path"], gap["hides"]) for gap in report["gaps"]] == [("cheap.py", "affected")]


def test_a_common_overrides_callers_are_found_without_reading_its_siblings(repo):
    base = "class Lamp:\n    def setup(self): ...\n\n    def start(self):\n        self.setup()\n"
    lamp = (
        "from app.base import Lamp\n\n\nclass Own(Lamp):\n    def setup(self):\n        return self.setup() + NUMBER\n"
    )
    files = PACKAGES | namesakes(lamp) | {"app/base.py": base, "app/hue.py": lamp.replace("NUMBER", "1")}
    files["job.py"] = "from app.base import Lamp\n\n\ndef run(lamp: Lamp):\n    lamp.setup()\n"
    report = reviewed(repo, files, {"app/hue.py": lamp.replace("NUMBER", "2")}, max_searched_files=20)
    assert sorted(finding["path"] for finding in report["findings"]) == ["app/base.py", "job.py"]
    assert not any(gap["hides"] for gap in report["gaps"])


def test_namesakes_that_every_file_can_reach_each_keep_their_own_callers(repo):
    def ring(parameters):
        text = "from p{} import Job as Next\n\nclass Job:\n    def run(self{}): ...\n\nNext().run()\n"
        return {f"p{at}.py": text.format((at + 1) % HOLDERS, parameters.get(at, "")) for at in range(HOLDERS)}

    others = {
        "held.py": "from p9 import Job\n\ngo = Job().run\n",
        "further.py": "from held import go\n\ngo()\n",
        "heir.py": "from p5 import Job\n\nclass Heir(Job):\n    def run(self): ...\n",
    }
    report = reviewed(repo, ring({}) | others, ring(dict.fromkeys((2, 5, 9), ", size")))
    found = {(found["changed"], found["path"]) for found in report["findings"] if found["rule"]}
    expected = {2: ["p1.py"], 5: ["p4.py", "heir.py"], 9: ["p8.py", "further.py"]}
    assert found == {(f"p{at}.py::Job.run", path) for at, paths in expected.items() for path in paths}


@pytest.mark.parametrize(
    ("body", "gate", "callers", "breaks"),
    [
        ("print(1)\n    return size, 1", "never", 0, 0),
        ("print(1)\n    return size, 1", "affected", 30, 0),
        ("return size * 60, 1", "never", 30, 0),
        ("if size:\n        print(1)\n    return size, 1", "never", 30, 0),
        ("return size, 1, 2", "never", 30, 30),
    ],
    ids=["nothing to show", "a gate on every caller", "another result", "for some callers", "a break"],
)
def test_a_wide_change_lists_a_bodys_many_callers_only_if_they_could_be_shown(repo, body, gate, callers, breaks):
    wait = "def wait(size):\n    %s\n"
    others = {f"other{number}.py": f"def other{number}(): return 1\n" for number in range(9)}
    users = {f"use{number}.py": "from wait import wait\n\nsoon, late = wait(0)\n" for number in range(30)}
    users |= {"near.py": "from other1 import other1\n\nother1()\n", ".reviewbot.toml": f'fail-on = "{gate}"\n'}
    head = {path: text.replace("return 1", "return 2") for path, text in others.items()} | {"wait.py": wait % body}
    report = reviewed(repo, others | users | {"wait.py": wait % "return size, 1"}, head, max_searched_files=50)
    assert Counter(found["path"][:3] for found in report["findings"]) == Counter(nea=1, use=callers)
    assert len(broken(report)) == breaks
    gaps = [(gap["path"], gap["routine"], gap["hides"]) for gap in report["gaps"]]
    assert gaps == [("wait.py", True, None)] * (not callers)
