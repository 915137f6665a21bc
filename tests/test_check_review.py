"""`check_review` must refuse a sample that would pass for the wrong reason."""

import pytest

from reviewbot.resolve.graph.graph import Graph
from tests.support.memory import MemoryFiles
from tests.support.reviews import check_review, check_self_comparison

EDIT = """\
#- pay.py
- def charge(card): ...
+ def charge(card, currency): ...
def refund(): ...
class Base:
    def run(self): ...
#- job.py
"""


def test_a_sample_with_right_markers_passes():
    check_review(f"""{EDIT}\
import json, pay
pay.charge(1)       # breaks [missing-argument]: `currency`
pay.refund()        # nothing
+ pay.refund()      # nothing
json.dumps(1)       # unresolved
pay.refund()        # A comment
total = 1           # type: int
class Job(pay.Base):
    def run(self): ...  # nothing
""")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("import pay\npay.refund()  # braeks", "unknown marker"),
        ("import pay\npay.refund()  #nothing", "unknown marker"),
        ("import pay\npay.refund()  # breaks missing-argument", "unknown marker"),
        ("import pay\npay.charge(1)", "expected no break"),
        ("import pay\npay.charge(1)  # nothing", "expected pay.charge"),
        ("import pay\npay.charge(1)  # unresolved", "expected pay.charge"),
        ("import pay\npay.charge(1)  # breaks", "must name its rule"),
        ("import pay\npay.charge(1)  # breaks [missing-name]", "expected pay.charge"),
        ("import pay\npay.charge(1)  # breaks [missing-argument]: `card`", "expected pay.charge"),
        ("import pay\npay.refund()  # breaks [missing-argument]", "got nothing"),
        ("from pya import charge\ncharge(1)  # nothing", "does not resolve"),
        ("from pay import chrage\nchrage(1)  # nothing", "does not resolve"),
        ("import pay\npay.chrage(1)  # nothing", "does not resolve"),
        ("import pay\n+ pay.chrage(1)  # nothing", "does not have"),
        ("import pay\nclass Job(pay.Bsae):\n    def run(self): ...  # nothing", "does not resolve"),
        ("import pay\npay.refund()  # unresolved", "mark it `nothing`"),
        ("import pay\n- pay.refund()  # nothing", "the head lacks"),
    ],
)
def test_a_wrong_sample_fails(code, message):
    with pytest.raises(AssertionError, match=message):
        check_review(f"{EDIT}{code}\n")


def test_a_finding_that_depends_on_an_unrelated_file_fails(monkeypatch):
    def users(graph, definition):
        return [] if any("unrelated" in path for path in graph.files.paths) else real(graph, definition)

    real = Graph.users
    monkeypatch.setattr(Graph, "users", users)
    with pytest.raises(AssertionError, match="an unrelated edit"):
        check_review("#- a.py\n- def f(): return 1\n+ def f(): return 2\ndef g(): return f()  # affected\n")


def test_a_snapshot_that_differs_from_itself_fails(monkeypatch):
    def facts(files, path):
        versions.setdefault(files, MemoryFiles({path: f"def f{len(versions)}(): ...\n"}))
        return real(versions[files], path)

    real, versions = MemoryFiles.facts, {}
    monkeypatch.setattr(MemoryFiles, "facts", facts)
    with pytest.raises(AssertionError, match="differs from itself"):
        check_self_comparison({"a.py": "def f0(): ...\n"})
