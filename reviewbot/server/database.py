"""The job store: DBOS's tables and a few of ours, in SQLite or Postgres."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from dbos import DBOS
from dbos import error as dbos_error
from sqlalchemy.dialects import postgresql, sqlite

from reviewbot.errors import ReviewbotError
from reviewbot.server.jobs import FORMAT_VERSION
from reviewbot.server.logs import redact

_FILE = "jobs.sqlite"
_CREATION_LOCK = 0x7265_7669_6577
_metadata = sa.MetaData()

marks = sa.Table(
    "reviewbot_marks",
    _metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("value", sa.BigInteger, nullable=False),
)
workers = sa.Table(
    "reviewbot_workers",
    _metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("alive_until", sa.Double, nullable=False),
)
repositories = sa.Table(
    "reviewbot_repositories",
    _metadata,
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("installation", sa.BigInteger, nullable=False),
)
pulls = sa.Table(
    "reviewbot_pulls",
    _metadata,
    sa.Column("repository", sa.BigInteger, primary_key=True),
    sa.Column("number", sa.BigInteger, primary_key=True),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("skip_label", sa.Text, nullable=False),
    sa.Column("base_tip", sa.Text, nullable=False),
)


class StoreError(ReviewbotError):
    """The job store cannot be used."""


class Database:
    def __init__(self, url: str, folder: Path, *, create: bool = True) -> None:
        """Open Postgres at `url`, or else SQLite in `folder`. Without `create`, the store must exist."""
        self.is_shared = bool(url)
        with store_errors():
            address = _postgres(url) if url else _sqlite(folder, create)
            self.url = address.render_as_string(hide_password=False)
            arguments = {"connect_timeout": 3} if url else {"timeout": 8, "isolation_level": "IMMEDIATE"}
            self.engine = sa.create_engine(address, connect_args=arguments, pool_pre_ping=True, pool_timeout=5)
            self._check_format(create)
            if create:
                DBOS.migrate(self.url)

    def run(self, statement: sa.Executable) -> list[Any]:
        with self.engine.begin() as connection:
            result = connection.execute(statement)
            return list(result) if result.returns_rows else []

    def put(self, table: sa.Table, **row: object) -> None:
        insert = postgresql.insert(table) if self.is_shared else sqlite.insert(table)
        self.run(insert.values(row).on_conflict_do_update(index_elements=list(table.primary_key), set_=row))

    def _check_format(self, create: bool) -> None:
        with self.engine.begin() as connection:
            if self.is_shared:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_CREATION_LOCK)))
            found = None
            if sa.inspect(connection).has_table(marks.name):
                found = connection.scalar(sa.select(marks.c.value).where(marks.c.name == "format"))
            if found is None and not create:
                raise _no_store("the database")
            if found is None:
                _metadata.create_all(connection)
                connection.execute(marks.insert().values(name="format", value=FORMAT_VERSION))
            elif found > FORMAT_VERSION:
                raise StoreError(
                    f"The job store is in format {found}, and this reviewbot reads format {FORMAT_VERSION}.",
                    "Upgrade reviewbot, or restore a backup from before the upgrade.",
                )


@contextmanager
def store_errors() -> Iterator[None]:
    """Turn the database's errors into `StoreError`."""
    try:
        yield
    except (sa.exc.SQLAlchemyError, sqlite3.Error, dbos_error.DBOSException, OSError) as error:
        reason = " ".join(redact(str(getattr(error, "orig", None) or error)).split())[:300]
        raise StoreError(
            f"The job store cannot be used: {reason}",
            "Check REVIEWBOT_DATABASE_URL and its server or, without that, REVIEWBOT_DATA_DIR and its disk.",
        ) from None


def _postgres(url: str) -> sa.URL:
    try:
        return sa.make_url(url).set(drivername="postgresql+psycopg")
    except (ValueError, sa.exc.ArgumentError):
        raise StoreError(
            "REVIEWBOT_DATABASE_URL cannot be read.", "Percent-encode any `@`, `:` or `/` in its password."
        ) from None


def _sqlite(folder: Path, create: bool) -> sa.URL:
    file = folder / _FILE
    if create:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        os.close(os.open(file, os.O_CREAT | os.O_RDWR, 0o600))
        # So that a reader never holds up the webhook's write. Every commit is still synced to disk.
        with closing(sqlite3.connect(file)) as connection:
            connection.execute("PRAGMA journal_mode = WAL")
    elif not file.exists():
        raise _no_store(str(folder))
    return sa.URL.create("sqlite", database=str(file))


def _no_store(place: str) -> StoreError:
    return StoreError(
        f"There is no job store in {place}.",
        "Set REVIEWBOT_DATA_DIR and REVIEWBOT_DATABASE_URL as they are set for `reviewbot serve`.",
    )
