"""The graph in the formats of other tools."""

import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Final
from xml.sax.saxutils import escape, quoteattr

import msgspec

from reviewbot.queries.answers import QueryError
from reviewbot.resolve.graph.model import Edge, Node, SymbolNode

MOST_DRAWN: Final = 500
"""Mermaid's own default limit on edges."""
NODE_FIELDS: Final = {
    "type": "string", "id": "string", "path": "string", "name": "string", "qualified_name": "string", "kind": "string",
    "start_line": "int", "end_line": "int", "signature": "string", "language": "string", "blob": "string",
}  # fmt: skip
EDGE_FIELDS: Final = {
    "type": "string", "source": "string", "target": "string", "path": "string", "line": "int", "target_line": "int",
    "confidence": "double", "ambiguous": "boolean", "evidence": "string", "column": "int",
}  # fmt: skip
_SQL_TYPES = {"string": "TEXT", "int": "INTEGER", "boolean": "INTEGER", "double": "REAL"}
_ROWS_AT_ONCE = 500
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
Row = Node | Edge


def jsonl(rows: Iterable[Row]) -> Iterator[bytes]:
    encode, pending = msgspec.json.Encoder().encode_lines, iter(rows)
    while batch := list(islice(pending, _ROWS_AT_ONCE)):
        yield encode(batch)


def graphml(rows: Iterable[Row]) -> Iterator[bytes]:
    """Stream GraphML, so that a large graph is not held in memory twice."""
    yield b'<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for element, fields in (("node", NODE_FIELDS), ("edge", EDGE_FIELDS)):
        for name, kind in fields.items():
            if name not in ("id", "source", "target"):
                yield f'<key id="{element}_{name}" for="{element}" attr.name="{name}" attr.type="{kind}"/>\n'.encode()
    yield b'<graph edgedefault="directed">\n'
    for row in rows:
        element, fields = "edge" if isinstance(row, Edge) else "node", msgspec.to_builtins(row)
        ends = " ".join(f"{end}={quoteattr(fields.pop(end))}" for end in ("id", "source", "target") if end in fields)
        texts = {
            name: str(value).lower() if type(value) is bool else str(value)
            for name, value in fields.items()
            if value is not None
        }
        data = "".join(f'<data key="{element}_{name}">{escape(text)}</data>' for name, text in texts.items())
        yield _NOT_IN_XML.sub("\ufffd", f"<{element} {ends}>{data}</{element}>\n").encode()
    yield b"</graph>\n</graphml>\n"


def mermaid(rows: Iterable[Row]) -> Iterator[bytes]:
    """Draw a box for each file, and one arrow for all edges of a type between two symbols. A guess is dotted."""
    nodes: dict[str, Node] = {}
    arrows: dict[tuple[str, str, str], bool] = {}
    for row in rows:
        if not isinstance(row, Edge):
            nodes[row.id] = row
        elif row.type != "DEFINES":
            key = row.source, row.type, row.target
            arrows[key] = arrows.get(key, True) and row.ambiguous
        if len(arrows) > MOST_DRAWN:
            raise QueryError(
                f"The picture would have more than {MOST_DRAWN} arrows, which Mermaid does not draw.",
                "Draw a part of the graph, with --near SYMBOL or --type CALLS.",
            )
    ends = sorted({end for source, _, target in arrows for end in (source, target)})
    names = {end: f"n{number}" for number, end in enumerate(ends)}
    boxes: dict[str, list[str]] = {}
    for end in ends:
        node = nodes.get(end)
        path, label = (node.path, node.qualified_name) if isinstance(node, SymbolNode) else ("", end)
        boxes.setdefault(path, []).append(f'{names[end]}["{_literal(label)}"]')
    lines = ["flowchart LR", *(f"  {entry}" for entry in boxes.pop("", ()))]
    for number, (path, entries) in enumerate(boxes.items()):
        lines += [f'  subgraph f{number}["{_literal(path)}"]', *(f"    {entry}" for entry in entries), "  end"]
    for (source, kind, target), is_guess in arrows.items():
        label = "" if kind == "CALLS" else f"|{kind.lower()}|"
        lines.append(f"  {names[source]} {'-.->' if is_guess else '-->'}{label} {names[target]}")
    return (f"{line}\n".encode() for line in lines)


def write_sqlite(rows: Iterable[Row], file: Path) -> None:
    """Write the two tables that `sql` has."""
    import sqlite3

    try:
        with closing(sqlite3.connect(file)) as connection, connection:
            inserts = {}
            for table, fields in (("nodes", NODE_FIELDS), ("edges", EDGE_FIELDS)):
                columns = ", ".join(f'"{name}" {_SQL_TYPES[kind]}' for name, kind in fields.items())
                connection.execute(f"CREATE TABLE {table} ({columns})")
                inserts[table] = f"INSERT INTO {table} VALUES ({', '.join('?' * len(fields))})", fields
            for row in rows:
                insert, fields = inserts["edges" if isinstance(row, Edge) else "nodes"]
                connection.execute(insert, list(map(msgspec.to_builtins(row).get, fields)))
            for table, column in (("nodes", "id"), ("edges", "source"), ("edges", "target")):
                connection.execute(f"CREATE INDEX {table}_by_{column} ON {table} ({column})")
    except sqlite3.OperationalError as error:
        raise OSError(0, str(error)) from None


def _literal(text: str) -> str:
    return "".join(letter if letter.isalnum() or letter in "./" else f"#{ord(letter)};" for letter in text)
