import json

import pytest

from reviewbot.resolve.graph.graph import Graph
from tests.support.repos import run_reviewbot
from tests.support.reviews import unrelated_edit

FILLER = "".join(f"\n\ndef filler_{number}():\n    return {number}\n" for number in range(4))
RATES = "def postage(grams):\n    return grams\n"
NEW_RATES = "def postage(grams, zone):\n    return grams * zone\n"
CALLER = "from rates import postage\n\n\ndef label():\n    return postage(900)\n"


@pytest.fixture(params=["alone", "unrelated edit on main", "unrelated edit on topic"])
def diverge(request, repo):
    """Build the two branches. Every test also runs with an unrelated edit on each, which must change no verdict."""
    before, after = unrelated_edit(["rates.py"])

    def build(fork, head, main):
        repo.commit(fork | before)
        repo.branch("topic")
        head_commit = repo.commit(head | after if request.param.endswith("topic") else head)
        repo.switch("main")
        tip = repo.commit(main | after if request.param.endswith("main") else main)
        repo.switch("topic")
        return head_commit, tip

    return build


def review(repo, *arguments):
    result = run_reviewbot("local", "--repo", repo.path, "--base", "main", "--format", "json", *arguments)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def breaks(report):
    return [
        (finding["path"], finding["line"], finding["after_merge"], finding["commit"])
        for finding in report["findings"]
        if finding["verdict"] == "breaks"
    ]


@pytest.mark.parametrize("arguments", [("--head", "topic"), ()], ids=["commit", "working tree"])
def test_a_caller_that_landed_on_the_base_branch(repo, diverge, arguments):
    _, tip = diverge({"rates.py": RATES}, {"rates.py": NEW_RATES}, {"parcels.py": CALLER})
    objects = repo.git("count-objects")
    assert breaks(review(repo, *arguments)) == [("parcels.py", 5, True, tip)]
    assert repo.git("count-objects") == objects


def test_a_new_call_to_what_the_base_branch_has_changed(repo, diverge):
    head, _ = diverge({"rates.py": RATES}, {"parcels.py": CALLER}, {"rates.py": NEW_RATES})
    assert breaks(review(repo, "--head", "topic")) == [("parcels.py", 5, True, head)]


def test_a_bug_that_is_met_only_in_the_merge_is_a_gap(repo, diverge, monkeypatch):
    diverge({"rates.py": RATES}, {"rates.py": NEW_RATES}, {"parcels.py": CALLER})

    def usage(graph, source, site):
        if source.path == "parcels.py":
            raise ZeroDivisionError
        return real(graph, source, site)

    real = Graph.usage
    monkeypatch.setattr(Graph, "usage", usage)
    (gap,) = review(repo)["gaps"]
    assert gap["path"] == "rates.py"
    assert "after the merge, a bug in reviewbot" in gap["reason"]


def test_a_caller_that_fits_both_forms_is_quiet(repo, diverge):
    optional = RATES.replace("grams)", "grams, zone=1)")
    diverge({"rates.py": RATES}, {"rates.py": optional}, {"parcels.py": CALLER})
    assert breaks(review(repo, "--head", "topic")) == []


def test_a_file_that_both_sides_edited_gives_the_line_of_the_side_that_wrote_the_site(repo, diverge):
    padded = "import os\nimport sys\n\n\n" + NEW_RATES + FILLER
    later = RATES + FILLER + "\n\ndef stamp():\n    return postage(20)\n"
    _, tip = diverge({"rates.py": RATES + FILLER}, {"rates.py": padded}, {"rates.py": later})
    assert breaks(review(repo, "--head", "topic")) == [("rates.py", later.count("\n"), True, tip)]


def test_an_edit_on_the_base_branch_follows_a_file_that_the_head_renamed(repo, diverge):
    head = {"rates.py": None, "tariff.py": RATES + FILLER, "parcels.py": CALLER.replace("rates", "tariff")}
    commit, _ = diverge({"rates.py": RATES + FILLER}, head, {"rates.py": NEW_RATES + FILLER})
    assert breaks(review(repo, "--head", "topic")) == [("parcels.py", 5, True, commit)]


def test_a_break_that_needs_no_merge_is_reported_once(repo, diverge):
    fork = {"rates.py": RATES, "parcels.py": CALLER}
    head, _ = diverge(fork, {"rates.py": NEW_RATES}, {"parcels.py": CALLER + "    # weighed\n" + FILLER})
    assert breaks(review(repo, "--head", "topic")) == [("parcels.py", 5, False, head)]


def test_what_the_base_branch_broke_by_itself_is_not_blamed_on_the_head(repo, diverge):
    fork = {"rates.py": RATES, "parcels.py": CALLER + FILLER}
    head = {"parcels.py": CALLER + FILLER.replace("return 3", "return 33")}
    diverge(fork, head, {"rates.py": NEW_RATES})
    assert breaks(review(repo, "--head", "topic")) == []


@pytest.mark.parametrize("on_main", [RATES.replace("grams)", "grams, rush=False)"), None], ids=["edited", "deleted"])
def test_a_conflict_is_a_gap_and_proves_nothing(repo, diverge, on_main):
    diverge({"rates.py": RATES}, {"rates.py": NEW_RATES}, {"rates.py": on_main, "parcels.py": CALLER})
    report = review(repo, "--head", "topic")
    assert breaks(report) == []
    assert [gap["path"] for gap in report["gaps"] if "conflicts" in gap["reason"]] == ["rates.py"]


def test_a_file_that_one_side_deletes_and_the_other_edits_is_not_missing(repo, diverge):
    on_main = {"rates.py": f"{RATES}\nLIGHT = 1\n", "parcels.py": CALLER, "pyproject.toml": "[project]\n"}
    diverge({"rates.py": RATES}, {"rates.py": None, "setup.cfg": "[metadata]\n"}, on_main)
    assert breaks(review(repo, "--head", "topic")) == []


def test_a_new_import_of_what_the_base_branch_deleted(repo, diverge):
    head, _ = diverge({"rates.py": RATES}, {"parcels.py": CALLER}, {"rates.py": None})
    assert breaks(review(repo, "--head", "topic")) == [("parcels.py", 1, True, head), ("parcels.py", 5, True, head)]


def test_a_conflict_in_a_document_is_routine(repo, diverge):
    diverge({"NEWS.md": "# News\n"}, {"NEWS.md": "# Ours\n"}, {"NEWS.md": "# Theirs\n"})
    assert [gap["routine"] for gap in review(repo, "--head", "topic")["gaps"] if gap["path"] == "NEWS.md"] == [True]


def test_headline_blames_the_base_branch_though_the_change_edits_the_symbol_too(repo, diverge):
    rates = "def postage(grams%s):\n    low = 1\n    high = 2\n    step = 3\n    return %s\n"
    head = {"rates.py": rates % ("", "round(grams)"), "label.py": CALLER}
    diverge({"rates.py": rates % ("", "grams")}, head, {"rates.py": rates % (", zone", "grams")})
    result = run_reviewbot("local", "--repo", repo.path, "--base", "main", "--format", "markdown")
    assert "| changed on the base branch |" in result.stdout


@pytest.mark.parametrize(("on_main", "count"), [("func Save(n string) {}\n", 0), ("", 1)])
def test_a_call_of_what_a_conflicted_file_defines_proves_nothing(repo, diverge, on_main, count):
    make = "package p\n\nfunc Make() %s { return %s }\n"
    fork = {"go.mod": "module p\n", "make.go": make % ("int", "1"), "save.go": "package p\n"}
    head = {"save.go": "package p\nfunc Save(n int) {}\n", "use.go": "package p\n\nfunc Use() { Save(Make()) }\n"}
    diverge(fork, head, {"make.go": make % ("string", '""'), "save.go": f"package p\n{on_main}"})
    assert len(breaks(review(repo, "--head", "topic"))) == count
