import os
from pathlib import Path

import pytest

from tests.queries.shop import CHARGE, RETRY, ask, refusal, rows, text
from tests.support.repos import run_reviewbot


def test_the_tables_join(shop):
    query = """select name, count(*) from nodes join edges on target = id
               where edges.type = 'CALLS' and not ambiguous and kind = 'function' group by 1 order by 1"""
    assert rows(shop, query) == [["charge_card", 1], ["retry_with_backoff", 1], ["settle", 1]]
    assert text(shop, "sql", "-- Two = cells.\nselect 1 as a, null as b") == "a  b\n1  NULL\n"
    assert ask(shop, "sql", "select id from nodes where 0")["columns"] == ["id"]


def test_the_questions_are_table_functions(shop):
    assert rows(shop, "select source, hops from callers('charge_card', 2)") == [
        ["job.py::settle", 1],
        ["job.py::nightly", 2],
    ]
    assert rows(shop, "select target from callees('Bank.send')") == [[RETRY]]
    assert rows(shop, "select source from references_to('Gateway') where type = 'INHERITS'") == [["pay/core.py::Bank"]]
    assert rows(shop, "select id from context('charge_card', 1, 'calls', 'in')") == [[CHARGE], ["job.py::settle"]]
    assert rows(shop, "select id, line from definition('job.py', 6, 14)") == [[CHARGE, 20]]
    joined = "select n.name, c.source from nodes n, callers(n.id) c where n.path = 'job.py' and n.kind = 'function'"
    deep = "select count(*) from (select 1 as d union select 2), callers('charge_card', d) group by d"
    assert rows(shop, deep) == [[1], [2]]
    assert rows(shop, joined) == [["settle", "job.py::nightly"]]


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("delete from _edges", "only be read"),
        ("create temp table t (a)", "only be read"),
        ("attach 'other.db' as other", "only be read"),
        ("vacuum into 'other.db'", "only be read"),
        ("pragma writable_schema = 1", "only be read"),
        ("select 1; select 2", "exactly one statement"),
        ("", "exactly one statement"),
        ("select nothing_such from nodes", "edges(type, source"),
        ("select zeroblob(1e9)", "too big"),
        ("select * from callers('send')", "names 3 symbols"),
        ("select * from callers", "Write callers(symbol"),
        ("select * from context('settle', 1, 'knows')", "unknown direction or type"),
    ],
)
def test_what_is_not_one_valid_read_is_refused(shop, monkeypatch, query, said):
    monkeypatch.chdir(shop.path)
    assert said in refusal(shop, "sql", query)
    assert shop.git("status", "--porcelain") == ""


def test_time_and_rows_are_limited(shop):
    endless = "with recursive n(i) as (select 1 union all select i + 1 from n) select {} from n"
    assert "more than 0.05 seconds" in refusal(shop, "sql", endless.format("count(*)"), "--timeout", 0.05)
    answer = ask(shop, "sql", endless.format("i"), "--limit", 2)
    assert (answer["rows"], answer["truncated"]) == ([[1], [2]], True)


def test_documents_are_nodes_and_mentions_are_edges(shop, tmp_path):
    query = "select source, target from edges join nodes on id = source where edges.type = 'MENTIONS' order by 1"
    own = [["README.md::Shop.Billing", CHARGE], ["docs/ops.rst::Running.Outages", RETRY]]
    assert rows(shop, query) == own
    (tmp_path / "incident.txt").write_text("Never shorten the wait in retry_with_backoff.\n")
    text(shop, "ingest", tmp_path / "incident.txt")
    assert rows(shop, query) == [*own, ["ingested:incident.txt::<module>", RETRY]]
    assert "Never shorten" in text(shop, "search", "shorten")
    assert "Never shorten" in text(shop, "references", "retry_with_backoff")
    assert "ingested:incident.txt" in text(shop, "context", "retry_with_backoff", "--hops", 1)
    text(shop, "ingest", "--remove", "incident.txt")
    assert rows(shop, query) == own
    assert ask(shop, "search", "shorten")["hits"] == []


@pytest.mark.parametrize("kept", [0, 1])
def test_a_damaged_graph_is_rebuilt(shop, kept):
    query = "select * from edges order by 1, 2, 3, 5"
    before = rows(shop, query)
    [file] = Path(os.environ["REVIEWBOT_CACHE_DIR"]).glob("*/graph-*.sqlite")
    data, start = file.read_bytes(), kept * 2 * 4096
    file.write_bytes(data[:start] + b"\xff" * (len(data) - start))
    assert rows(shop, query) == before


def test_without_a_cache_the_graph_is_in_memory(shop, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("REVIEWBOT_CACHE_DIR", str(tmp_path / "file" / "cache"))
    answer = ask(shop, "sql", "select source from callers('settle')")
    assert (answer["rows"], "cannot be used" in answer["notices"][0]) == ([["job.py::nightly"]], True)


def test_help_lists_the_tables():
    assert "references_to(symbol" in run_reviewbot("sql", "--help").stdout
