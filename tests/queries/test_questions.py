import json
import subprocess

import pytest

from reviewbot.config import Settings
from reviewbot.queries import browsing, symbols, walks
from reviewbot.queries.stored.build import stored_graph
from reviewbot.queries.workspace import Workspace
from reviewbot.resolve.graph.model import SymbolNode
from tests.queries.shop import CHARGE, FILES, RETRY, ask, refusal, sources, text
from tests.support.repos import GitRepo, run_reviewbot


def ids(answer):
    return [symbol["id"] for symbol in answer["symbols"]]


def test_find_takes_a_name_a_part_or_a_pattern(shop):
    assert ids(ask(shop, "find", "BACKOFF")) == [RETRY]
    assert ids(ask(shop, "find", "B*.send")) == ["pay/core.py::Bank.send"]
    assert ids(ask(shop, "find", "send", "--under", "mail.py")) == ["mail.py::Mailer.send"]
    assert ids(ask(shop, "find", "mail", "--kind", "class")) == ["mail.py::Mailer"]
    cut = ask(shop, "find", "send", "--limit", 1)
    assert (len(cut["symbols"]), cut["total"], cut["truncated"]) == (1, 3, True)


@pytest.mark.parametrize(
    "name",
    ["charge_card", "charge_card()", "pay.charge_card", CHARGE, "core.py::charge_card", "core.py:22", "job.py:6:14"],
)
def test_a_symbol_goes_by_many_names(shop, name):
    assert ask(shop, "callers", name)["subject"] == CHARGE


def test_an_id_is_taken_as_it_is_written(shop):
    shop.write({"api.md": "# run\n\n# run()\n"})
    assert ask(shop, "hover", "api.md::run()")["symbol"]["start_line"] == 3


def test_an_ambiguous_name_lists_its_candidates_and_an_unknown_one_near_names(shop):
    said = refusal(shop, "callers", "send")
    assert all(item in said for item in ("pay/core.py::Bank.send", "pay/core.py::Gateway.send", "mail.py::Mailer.send"))
    assert f"Did you mean:\n  {CHARGE}" in refusal(shop, "callers", "chrage_card")
    assert "pay/core.py" in refusal(shop, "outline", "pay/cor.py")
    assert "has no line 99" in refusal(shop, "definition", "job.py:99")
    assert "has no symbols" in refusal(shop, "hover", "settings.ini:1")


def test_callers_go_to_a_depth_and_down_to_a_confidence(shop):
    found = ask(shop, "callers", "charge_card", "--depth", 2)["edges"]
    assert [(item["source"], item["hops"], item["code"]) for item in found] == [
        ("job.py::settle", 1, "return charge_card(card, Bank())"),
        ("job.py::nightly", 2, "settle(1)"),
    ]
    everyone = ask(shop, "callers", "Gateway.send")["edges"]
    assert [(item["source"], item["ambiguous"]) for item in everyone] == [(CHARGE, False), ("job.py::untyped", True)]
    assert sources(ask(shop, "callers", "Gateway.send", "--min-confidence", 0.8)) == [CHARGE]
    assert "GUESS" in text(shop, "callers", "Gateway.send")


def test_calls_of_an_overridden_method_are_listed_apart(shop):
    answer = ask(shop, "callers", "Bank.send")
    assert (sources(answer), sources(answer, "indirect")) == (["job.py::untyped"], [CHARGE])


def test_callees(shop):
    found = ask(shop, "callees", "nightly", "--depth", 2)["edges"]
    assert {("job.py::settle", 1), (CHARGE, 2)} <= {(item["target"], item["hops"]) for item in found}


def test_references_have_every_sort_of_use_with_documents_last(shop):
    found = [(edge["type"], edge["path"]) for edge in ask(shop, "references", "charge_card")["edges"]]
    assert {("IMPORTS", "job.py"), ("CALLS", "job.py")} <= set(found)
    assert found[-1] == ("MENTIONS", "README.md")
    assert sources(ask(shop, "references", "Gateway", "--type", "inherits")) == ["pay/core.py::Bank"]


def test_references_to_an_interface_name_the_types_that_implement_it_silently(repo):
    code = "package p\ntype Door interface { Open(); Shut() }\ntype Gate struct{}\n"
    code += "func (Gate) Open() {}\nfunc (Gate) Shut() {}\ntype Tin struct{}\nfunc (Tin) Open() {}\n"
    repo.commit({"go.mod": "module m\n", "p.go": code})
    assert sources(ask(repo, "references", "Door"), "indirect") == ["p.go::Gate.Open"]


def test_a_path_goes_through_dispatch(shop):
    answer = ask(shop, "path", "nightly", "retry_with_backoff")
    assert [edge["type"] for edge in answer["edges"]] == ["CALLS", "CALLS", "CALLS", "OVERRIDES", "CALLS"]
    assert answer["confidence"] >= 0.8
    assert "may dispatch to pay/core.py::Bank.send" in text(shop, "path", "nightly", "retry_with_backoff")
    assert text(shop, "path", "retry_with_backoff", "nightly").startswith("No path")
    assert ask(shop, "path", "nightly", "retry_with_backoff", "--max-hops", 4)["edges"] == []


def test_definition_counts_columns_in_characters(shop):
    shop.write({"wide.py": "from job import settle, nightly\nx = '日本語日本語', settle(nightly)\n"})
    [meant] = ask(shop, "definition", "wide.py:2:16")["definitions"]
    assert (meant["node"]["id"], meant["line"]) == ("job.py::settle", 5)
    assert "nightly: job.py::nightly" in text(shop, "definition", "wide.py:2")


def test_hover(shop):
    answer = ask(shop, "hover", "charge_card")
    assert answer["signatures"] == ["def charge_card(card, gateway: Gateway)"]
    assert answer["documentation"] == "Take money from a customer."
    assert ask(shop, "hover", "Bank.send")["bases"] == ["pay/core.py::Gateway.send"]
    assert text(shop, "hover", "charge_card", "--source", "--limit", 2).endswith("It goes on from line 22.\n")
    shop.write({"a.go": "package a\n\n// Run starts it.\nfunc Run() {}\n"})
    assert ask(shop, "hover", "Run")["documentation"] == "Run starts it."


def test_outline_of_code_and_of_a_document(shop):
    assert ids(ask(shop, "outline", "mail.py")) == ["mail.py::Mailer", "mail.py::Mailer.send"]
    assert text(shop, "outline", "docs/ops.rst") == "docs/ops.rst: 2 symbols\n    1  Running\n    4    Outages\n"
    assert "when throttled" in ask(shop, "hover", "docs/ops.rst::Running.Outages", "--source")["source"]
    assert "has no outline" in refusal(shop, "outline", "settings.ini")


def test_importers(shop):
    assert sources(ask(shop, "importers", "requests")) == ["pay/core.py::<module>"]
    assert {edge["path"] for edge in ask(shop, "importers", "pay/core.py")["edges"]} == {"job.py", "pay/__init__.py"}
    assert "requests.adapters" in ask(shop, "importers", "requests.adaptors")["notices"][0]


def test_context_obeys_hops_types_direction_and_limit(shop):
    def reached(*options):
        return {
            reached["node"]["id"]: reached["hops"] for reached in ask(shop, "context", "charge_card", *options)["nodes"]
        }

    assert reached("--type", "calls", "--direction", "in") == {CHARGE: 0, "job.py::settle": 1, "job.py::nightly": 2}
    assert reached("--type", "calls", "--direction", "out") == {CHARGE: 0, "pay/core.py::Gateway.send": 1}
    assert reached("--hops", 1)["README.md::Shop.Billing"] == 1
    assert len(reached("--limit", 3)) == 3
    assert "stopped at 3 nodes" in text(shop, "context", "charge_card", "--limit", 3)
    assert "pay/core.py::<module> imports" in text(shop, "context", "module:requests.adapters", "--hops", 1)


def test_a_question_is_put_to_the_working_tree_a_ref_or_a_time(repo, tmp_path):
    for year in (2020, 2022):
        repo.commit({"a.py": f"def made_{year}(): ...\n"})
        when = {"GIT_COMMITTER_DATE": f"{year}-06-01T12:00:00Z"}
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv(*when.popitem())
            subprocess.run(["git", "commit", "--quiet", "--amend", "--no-edit"], cwd=repo.path, check=True)
    repo.write({"a.py": "def made_now(): ...\n"})
    assert ids(ask(repo, "find", "made")) == ["a.py::made_now"]
    assert ids(ask(repo, "find", "made", "--ref", "main")) == ["a.py::made_2022"]
    then = ask(repo, "find", "made", "--as-of", "2021-01-01")
    assert (ids(then), then["commit"]) == (["a.py::made_2020"], repo.git("rev-parse", "main~"))
    assert ids(ask(GitRepo(repo.clone(tmp_path / "bare", "--bare").path), "find", "made")) == ["a.py::made_2022"]
    assert "no commit as old" in refusal(repo, "find", "made", "--as-of", "2019-01-01")
    assert "is not a time" in refusal(repo, "find", "made", "--as-of", "soonish")


def test_diff_gives_the_body_the_syntax_and_the_references(shop):
    core = (shop.path / "pay/core.py").read_text()
    shop.write({"pay/core.py": core.replace("gateway.send(card)", "gateway.send(retry_with_backoff(card))")})
    shop.write({"late.py": "import pay\ndef late(): pay.charge_card(1, 2)\n", "job.py": "\n\n" + FILES["job.py"]})
    answer = ask(shop, "diff", "charge_card")
    assert "+    return gateway.send(retry_with_backoff(card))" in answer["body"]
    assert [(change["old"], change["new"]) for change in answer["syntax"]] == [("card", "retry_with_backoff(card)")]
    assert (sources(answer, "references_added"), answer["references_removed"]) == (["late.py::late"], [])
    assert [edge["target"] for edge in answer["uses_added"]] == [RETRY]


def test_diff_follows_a_rename_and_sees_through_layout(shop):
    core = (shop.path / "pay/core.py").read_text()
    shop.commit({"pay/core.py": core.replace("retry_with_backoff", "retry").replace("send(card)", "send( card )")})
    assert f"was {RETRY}" in text(shop, "diff", "retry_with_backoff", "--base", "main~", "--head", "main")
    assert "only comments or layout differ" in text(shop, "diff", "charge_card", "--base", "main~")


def test_an_answer_says_what_could_not_be_seen(shop, monkeypatch):
    monkeypatch.setenv("REVIEWBOT_MAX_FILE_BYTES", "2000")
    shop.write({"big.py": "from pay import charge_card\n" + "charge_card(1, 2)\n" * 200})
    assert "Not seen: big.py" in ask(shop, "callers", "charge_card")["notices"][-1]


def test_control_characters_are_not_printed(shop):
    shop.write({"evil.py": "from job import nightly\nnightly()  # \x1b[2J\n"})
    assert "\\x1b[2J" in text(shop, "callers", "nightly")


def test_on_demand_stored_and_exported_edges_are_the_same(shop):
    exported = [json.loads(line) for line in text(shop, "export").splitlines()]
    types = (*walks.USES, "MENTIONS")
    with Workspace(shop.open(), Settings()) as workspace:
        view = workspace.view()
        found = symbols.find(view, "n", limit=999)
        for node in stored_graph(view).everything():
            if isinstance(node, SymbolNode):
                live = list(view.live.into(node.id, types))
                assert (view.live.node(node.id), live) == (node, list(stored_graph(view).into(node.id, types)))
                wanted = [row for row in exported if row.get("target") == node.id and row["type"] in types]
                assert sorted(edge.line for edge in live) == sorted(row["line"] for row in wanted)
        assert symbols.find(view, "n", limit=999) == found


def test_browsing(shop):
    with Workspace(shop.open(), Settings()) as workspace:
        view = workspace.view()
        top = browsing.list_files(view)
        assert (top.folders, top.files) == ({"docs": 1, "pay": 2}, ["README.md", "job.py", "mail.py", "settings.ini"])
        assert browsing.list_files(view, "pay/").files == ["pay/__init__.py", "pay/core.py"]
        assert browsing.list_files(view, "*.rst").files == ["docs/ops.rst"]
        first, rest = (browsing.read_file(view, "settings.ini", from_line=line, limit=1) for line in (1, 2))
        assert (first.lines, first.truncated, rest.lines, rest.truncated) == (["[shop]"], True, ["timeout = 30"], False)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("callers cha", "charge_card"),
        ("hover Bank.s", "Bank.send"),
        ("outline ma", "mail.py"),
        ("find x --ref m", "main"),
    ],
)
def test_the_shell_completes_symbols_files_and_refs(shop, monkeypatch, typed, offered):
    monkeypatch.chdir(shop.path)
    words = {"COMP_WORDS": f"reviewbot {typed}", "COMP_CWORD": str(len(typed.split()))}
    assert run_reviewbot(env={"_REVIEWBOT_COMPLETE": "bash_complete", **words}).stdout == f"plain,{offered}\n"


def test_product_code_comes_before_tests_and_an_empty_answer_says_what_was_not_seen(repo):
    repo.commit(
        {
            "lib.py": "class Till:\n    def ring(self): ...\ndef unused_total(): ...\n",
            "a_test.py": "from lib import Till\ndef test_it(): Till().ring()\n",
            "shop.py": "def sell(till): till.ring()\n",
            "node_modules/old.py": "from lib import unused_total\nunused_total()\n",
        }
    )
    assert [edge["path"] for edge in ask(repo, "callers", "Till.ring")["edges"]] == ["shop.py", "a_test.py"]
    [notice] = ask(repo, "callers", "unused_total")["notices"]
    assert "reflection" in notice
    assert "node_modules/old.py" in notice
