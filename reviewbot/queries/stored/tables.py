"""Writes nodes and edges into the tables, one file at a time."""

from array import array
from collections.abc import Collection, Iterable, Iterator

import apsw

from reviewbot.resolve.graph.model import MODULE_PREFIX, Edge, FileNode, Node, SymbolNode

_MODULES = f"id >= '{MODULE_PREFIX}' AND id < '{MODULE_PREFIX[:-1]};'"


class Tables:
    def __init__(self, connection: apsw.Connection) -> None:
        self._connection = connection
        self._numbers = _Numbers(connection)

    def add(self, path: str, rows: Iterable[Node | Edge]) -> None:
        numbers, file = self._numbers, self._numbers[path]
        nodes: list[tuple[apsw.SQLiteValue, ...]] = []
        edges = []
        for row in rows:
            if isinstance(row, Edge):
                edges.append((
                    file, row.type, numbers[row.source], numbers[row.target], row.line, row.target_line,
                    row.confidence, row.ambiguous, row.evidence, row.column,
                ))  # fmt: skip
            elif isinstance(row, SymbolNode):
                details = row.name, row.qualified_name, row.kind, row.start_line, row.end_line, row.signature
                nodes.append((numbers[row.id], file, "Symbol", *details, None, None))
            elif isinstance(row, FileNode):
                nodes.append((numbers[row.id], file, "File", *[None] * 6, row.language, row.blob))
        self._connection.executemany(f"INSERT OR IGNORE INTO _nodes VALUES ({', '.join('?' * 11)})", nodes)
        self._connection.executemany(f"INSERT INTO _edges VALUES ({', '.join('?' * 10)})", edges)

    def describe(self, path: str, problem: str | None, is_read: bool | None, reads: Collection[int]) -> None:
        """Record a file's problem and reads. `is_read` is None for a document that is not a source."""
        row = self._numbers[path], problem, is_read, array("I", reads).tobytes()
        self._connection.execute("INSERT OR REPLACE INTO _files VALUES (?, ?, ?, ?)", row)

    def remove(self, path: str) -> None:
        for table in ("_edges", "_nodes", "_files"):
            self._connection.execute(f"DELETE FROM {table} WHERE file = ?", (self._numbers[path],))

    def unread(self) -> set[str]:
        query = "SELECT id FROM _files JOIN _ids ON number = file WHERE NOT is_read"
        return {path for (path,) in self._connection.execute(query)}

    def readers(self, reads: set[int]) -> Iterator[str]:
        """Yield the files whose rows depend on any of these reads."""
        for path, own in self._connection.execute("SELECT id, reads FROM _files JOIN _ids ON number = file"):
            if not reads.isdisjoint(memoryview(own).cast("I")):
                yield path

    def move_targets(self, moves: Collection[tuple[str, int, int]]) -> None:
        """Update edges' target lines, through negative values since one overload may move to another's line."""
        update = "UPDATE _edges SET target_line = ? WHERE target = ? AND target_line = ?"
        self._connection.executemany(update, [(-new, self._numbers[symbol], old) for symbol, old, new in moves])
        self._connection.executemany(update, [(new, self._numbers[symbol], -new) for symbol, _, new in moves])

    def list_modules(self) -> None:
        """Rebuild the nodes of the outside modules that are still imported."""
        self._connection.execute(f"""
            DELETE FROM _nodes WHERE file IS NULL;
            INSERT OR IGNORE INTO _nodes (node, type, name)
                SELECT number, 'Module', substr(id, {len(MODULE_PREFIX) + 1}) FROM _ids
                WHERE {_MODULES} AND EXISTS (SELECT 1 FROM _edges WHERE target = number);
        """)


class _Numbers(dict[str, int]):
    def __init__(self, connection: apsw.Connection) -> None:
        self._connection = connection

    def __missing__(self, node_id: str) -> int:
        query = "INSERT INTO _ids (id) VALUES (?) ON CONFLICT DO UPDATE SET id = id RETURNING number"
        number = self[node_id] = int(self._connection.execute(query, (node_id,)).get)
        return number
