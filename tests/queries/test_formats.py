import json
import sqlite3
from contextlib import closing

import networkx

from tests.queries.shop import CHARGE, ask, refusal, text


def exported(repo, *options):
    return [json.loads(line) for line in text(repo, "export", *options).splitlines()]


def test_sqlite_has_the_tables_of_sql(shop, tmp_path):
    for _ in range(2):
        text(shop, "export", "--format", "sqlite", "--output", tmp_path / "graph.db")
    with closing(sqlite3.connect(tmp_path / "graph.db")) as database:
        for query in ("select * from nodes order by id", "select * from edges order by 1, 2, 3, 5, 10"):
            cursor, answer = database.execute(query), ask(shop, "sql", query)
            assert ([column[0] for column in cursor.description], list(map(list, cursor))) == (
                answer["columns"],
                answer["rows"],
            )
    assert "needs --output" in refusal(shop, "export", "--format", "sqlite")
    assert "cannot be written" in refusal(shop, "export", "--output", tmp_path / "no" / "such")


def test_graphml_is_read_by_networkx(shop):
    shop.write({'a "<&>.py': "def f(a='<&\x01>'): ...\n"})
    graph = networkx.parse_graphml(text(shop, "export", "--format", "graphml"), force_multigraph=True)
    rows = exported(shop)
    assert set(graph) == {row["id"] for row in rows if "id" in row}
    assert graph.number_of_edges() == sum("source" in row for row in rows)
    assert graph.nodes[CHARGE]["start_line"] == 20
    assert [(edge["type"], edge["ambiguous"]) for edge in graph["job.py::settle"][CHARGE].values()] == [
        ("CALLS", False)
    ]


def test_mermaid_draws_a_neighbourhood(shop):
    assert text(shop, "export", "--format", "mermaid", "--near", "nightly", "--type", "calls").splitlines() == [
        "flowchart LR", '  subgraph f0["job.py"]', '    n0["nightly"]', '    n1["settle"]', "  end", "  n0 --> n1",
    ]  # fmt: skip
    shop.write({'x"]-->y.py': "def f(): f()\n"})
    drawn = text(shop, "export", "--format", "mermaid")
    assert ("-.->" in drawn, '"x#34;#93;#45;#45;#62;y.py"' in drawn) == (True, True)


def test_a_picture_too_large_is_refused_and_the_earlier_file_stays(shop, tmp_path):
    shop.write({"many.py": "".join(f"def f{number}(): f0()\n" for number in range(600))})
    (picture := tmp_path / "out" / "graph.mmd").parent.mkdir()
    picture.write_text("earlier")
    assert "--near" in refusal(shop, "export", "--format", "mermaid", "--output", picture)
    assert [file.read_text() for file in picture.parent.iterdir()] == ["earlier"]


def test_types_narrow_the_edges(shop):
    rows = exported(shop, "--type", "mentions")
    assert {row["path"] for row in rows if "source" in row} == {"README.md", "docs/ops.rst"}
