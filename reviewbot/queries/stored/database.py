"""The tables of the full graph, and the questions that it answers."""

from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, Final

import apsw

from reviewbot.queries.answers import DamagedError
from reviewbot.queries.stored.caching import DAMAGE
from reviewbot.resolve.graph.model import Edge, EdgeType, FileNode, ModuleNode, Node, SymbolNode

# An ID is stored once and known by its number. Only the two views are public.
SCHEMA: Final = """
    CREATE TABLE _ids (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE);
    CREATE TABLE _files (file INTEGER PRIMARY KEY, problem TEXT, is_read INTEGER, reads BLOB NOT NULL);
    CREATE TABLE _questions (question BLOB PRIMARY KEY, answer INTEGER NOT NULL) WITHOUT ROWID;
    CREATE TABLE _nodes (
        node INTEGER PRIMARY KEY, file INTEGER, type TEXT NOT NULL, name TEXT, qualified_name TEXT, kind TEXT,
        start_line INTEGER, end_line INTEGER, signature TEXT, language TEXT, blob TEXT
    );
    CREATE TABLE _edges (
        file INTEGER NOT NULL, type TEXT NOT NULL, source INTEGER NOT NULL, target INTEGER NOT NULL,
        line INTEGER NOT NULL, target_line INTEGER, confidence REAL NOT NULL, ambiguous INTEGER NOT NULL,
        evidence TEXT NOT NULL, column INTEGER NOT NULL
    );
    CREATE VIEW nodes AS
        SELECT type, own.id AS id, place.id AS path, name, qualified_name, kind, start_line, end_line, signature,
            language, blob
        FROM _nodes JOIN _ids AS own ON own.number = node LEFT JOIN _ids AS place ON place.number = file;
    CREATE VIEW edges AS
        SELECT type, start.id AS source, finish.id AS target, place.id AS path, line, target_line, confidence,
            ambiguous, evidence, column
        FROM _edges JOIN _ids AS start ON start.number = _edges.source
            JOIN _ids AS finish ON finish.number = _edges.target JOIN _ids AS place ON place.number = file;
"""
INDEXES: Final = """
    CREATE INDEX IF NOT EXISTS _nodes_by_file ON _nodes (file);
    CREATE INDEX IF NOT EXISTS _nodes_by_name ON _nodes (name);
    CREATE INDEX IF NOT EXISTS _edges_by_file ON _edges (file);
    CREATE INDEX IF NOT EXISTS _edges_by_source ON _edges (source, confidence);
    CREATE INDEX IF NOT EXISTS _edges_by_target ON _edges (target, confidence);
"""
_SYMBOLS = "SELECT id, path, name, qualified_name, kind, start_line, end_line, signature FROM nodes WHERE kind NOT NULL"
_IN_A_SOURCE = "(SELECT is_read FROM _files JOIN _ids ON number = file WHERE _ids.id = nodes.path)"
_EDGES = """
    SELECT DISTINCT * FROM edges WHERE {end} = ? AND confidence >= ? AND instr(?, type)
    ORDER BY confidence DESC, path, line, column, type, source, target, target_line
"""
_INTO, _OUT_OF = _EDGES.format(end="target"), _EDGES.format(end="source")


class StoredGraph:
    """The full graph in SQLite. Unlike `LiveGraph`, it has every type of edge."""

    def __init__(self, connection: apsw.Connection, resolved: int) -> None:
        self.connection = connection
        self.resolved = resolved
        """How many files had to be resolved to make it."""

    @cached_property
    def gaps(self) -> dict[str, str]:
        return dict(self.rows("SELECT id, problem FROM _files JOIN _ids ON number = file WHERE problem NOT NULL"))

    def node(self, node_id: str) -> Node | None:
        return next(map(_node, self.rows("SELECT * FROM nodes WHERE id = ?", node_id)), None)

    def symbols_in(self, path: str) -> list[SymbolNode]:
        return self._symbols("path = ?", path)

    def symbols_named(self, name: str) -> list[SymbolNode]:
        return self._symbols(f"name = ? AND {_IN_A_SOURCE}", name)

    def symbols_holding(self, fragment: str) -> list[SymbolNode]:
        """Return the symbols whose name contains this text, in any case. SQLite folds only ASCII."""
        fragment = fragment.lower()
        found = self._symbols(f"instr(lower(name), ?) AND {_IN_A_SOURCE}", fragment if fragment.isascii() else "")
        return [symbol for symbol in found if fragment in symbol.name.lower()]

    def into(self, node_id: str, types: Collection[EdgeType], least: float = 0.0) -> Iterator[Edge]:
        return map(_edge, self.rows(_INTO, node_id, least, " ".join(types)))

    def out_of(self, node_id: str, types: Collection[EdgeType], least: float = 0.0) -> Iterator[Edge]:
        return map(_edge, self.rows(_OUT_OF, node_id, least, " ".join(types)))

    def degree(self, node_id: str, least: float) -> int:
        """Count the other symbols that use a node."""
        query = """
            SELECT count(DISTINCT source) FROM _edges WHERE target = (SELECT number FROM _ids WHERE id = ?)
                AND confidence >= ? AND source != target AND type NOT IN ('DEFINES', 'CONTAINS')
        """
        return int(next(self.rows(query, node_id, least))[0])

    def everything(self) -> Iterator[Node | Edge]:
        yield from map(_node, self.rows("SELECT * FROM nodes ORDER BY id"))
        yield from map(_edge, self.rows("SELECT * FROM edges"))

    def rows(self, query: str, *values: Any) -> Iterator[Any]:
        return rows_of(self.connection, query, *values)

    def _symbols(self, condition: str, value: str) -> list[SymbolNode]:
        query = f"{_SYMBOLS} AND {condition} ORDER BY path, start_line, id"
        return [SymbolNode(*row) for row in self.rows(query, value)]


def rows_of(connection: apsw.Connection, query: str, *values: Any) -> Iterator[Any]:
    try:
        yield from connection.execute(query, values)
    except DAMAGE:
        raise damaged(connection) from None


def damaged(connection: apsw.Connection) -> DamagedError:
    """Delete a corrupt database and those that it may have been copied from, and return the error to raise."""
    file = Path(connection.filename)
    for sibling in file.parent.glob(f"{file.name.partition('-')[0]}-*.sqlite"):
        sibling.unlink(missing_ok=True)
    return DamagedError("The cached graph was damaged, and has been removed.", "Ask again, and it is rebuilt.")


def _node(row: Any) -> Node:
    kind, node_id, path, name, *details, language, blob = row
    if kind == "Symbol":
        return SymbolNode(node_id, path, name, *details)
    return FileNode(node_id, path, language, blob) if kind == "File" else ModuleNode(node_id, name)


def _edge(row: Any) -> Edge:
    kind, source, target, path, line, target_line, confidence, ambiguous, evidence, column = row
    return Edge(kind, source, target, path, line, target_line, confidence, bool(ambiguous), evidence, column)
