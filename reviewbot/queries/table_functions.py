"""A Python function as a table-valued function of SQLite.

`apsw.ext.make_virtual_module` accepts a plan in which an argument is not known yet, and then leaves it out. So in a
join such as `nodes, callers(nodes.id)` the function would be called once, with nothing.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from typing import Any, cast

import apsw

from reviewbot.queries.answers import QueryError

Row = tuple[Any, ...]


def register(connection: apsw.Connection, function: Callable[..., Iterable[Row]], columns: tuple[str, ...]) -> None:
    """Make a function available as a table. Each parameter's annotation converts its argument."""
    module = cast(Any, _Function(function, columns))
    connection.create_module(function.__name__, module, use_bestindex_object=True, eponymous_only=True, read_only=True)
    # Declaring a table's columns counts as a write, so it is done before any guard is set.
    connection.execute(f"SELECT 1 FROM pragma_table_info('{function.__name__}')").fetchall()


class _Function:
    """An SQLite virtual-table module, which also serves as its only table."""

    def __init__(self, function: Callable[..., Iterable[Row]], columns: tuple[str, ...]) -> None:
        self._function, self._columns = function, columns
        self._signature = inspect.signature(function)
        self._names = [*columns, *self._signature.parameters]

    def Connect(self, *arguments: object) -> tuple[str, _Function]:
        hidden = [f"{name} HIDDEN" for name in self._signature.parameters]
        return f"CREATE TABLE ignored ({', '.join([*self._columns, *hidden])})", self

    def BestIndexObject(self, plan: apsw.IndexInfo) -> bool:
        given: list[str] = []
        for at in range(plan.nConstraint):
            column = plan.get_aConstraint_iColumn(at)
            if column >= len(self._columns) and plan.get_aConstraint_op(at) == apsw.SQLITE_INDEX_CONSTRAINT_EQ:
                if not plan.get_aConstraint_usable(at):
                    return False
                if self._names[column] not in given:
                    given.append(self._names[column])
                    plan.set_aConstraintUsage_argvIndex(at, len(given))
                    plan.set_aConstraintUsage_omit(at, True)
        plan.idxStr, plan.estimatedRows, plan.estimatedCost = " ".join(given), 20, 1000.0
        return True

    def Open(self) -> _Cursor:
        return _Cursor(self._rows)

    def Disconnect(self) -> None:
        pass

    def _rows(self, given: dict[str, Any]) -> list[Row]:
        if None in given.values():
            return []
        name, parameters = self._function.__name__, self._signature.parameters
        try:
            bound = self._signature.bind(**{key: parameters[key].annotation(value) for key, value in given.items()})
        except (TypeError, ValueError, OverflowError):
            usage = f"Write {name}({', '.join(parameters)})"
            raise QueryError(f"{name}() lacks an argument or got a wrong one.", usage) from None
        bound.apply_defaults()
        return [(*row, *bound.args) for row in self._function(*bound.args)]


class _Cursor:
    def __init__(self, rows_for: Callable[[dict[str, Any]], list[Row]]) -> None:
        self._rows_for = rows_for
        self._rows: list[Row] = []
        self._at = 0

    def Filter(self, number: int, given: str | None, values: Row) -> None:
        self._rows, self._at = self._rows_for(dict(zip((given or "").split(), values, strict=True))), 0

    def Eof(self) -> bool:
        return self._at >= len(self._rows)

    def Column(self, column: int) -> Any:
        return self._rows[self._at][column]

    def Next(self) -> None:
        self._at += 1

    def Rowid(self) -> int:
        return self._at

    def Close(self) -> None:
        pass
