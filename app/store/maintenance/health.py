"""Look at a store's file without changing it."""

import contextlib
import hashlib
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from sqlalchemy import JSON

from app.store.database import is_damage, revisions
from app.store.tables import metadata

# Sending, pruning and a change of content are not progress.
_NOT_PROGRESS = ("outbox", "strays", "contents", "ledger")


@dataclass(frozen=True)
class StoreHealth:
    state: Literal["missing", "blank", "damaged", "newer", "older", "current"]
    players: int = 0
    fingerprint: str = ""  # equal for two stores with the same progress

    @property
    def is_good(self) -> bool:
        return self.state in ("older", "current")


def beside(file: Path, ending: str) -> Path:
    return file.with_name(file.name + ending)


@contextlib.contextmanager
def reading(file: Path) -> Iterator[sqlite3.Connection]:
    # A writer would fold a crash's journal into the file; a reader would leave a new journal behind.
    mode = "ro" if beside(file, "-wal").exists() else "rw"
    address = f"file:{quote(bytes(file), safe='')}?mode={mode}"
    with contextlib.closing(sqlite3.connect(address, uri=True, isolation_level=None)) as connection:
        yield connection


def examine(file: Path) -> StoreHealth:
    """Raises sqlite3.Error or OSError if the file is out of reach, which is not damage."""
    if not file.exists():
        return StoreHealth("missing")
    if file.is_file() and not file.stat().st_size:
        return StoreHealth("blank")  # SQLite would delete the journal beside it.
    try:
        with reading(file) as connection:
            connection.execute("BEGIN")
            return _examine(connection)
    except UnicodeDecodeError:
        return StoreHealth("damaged")
    except sqlite3.Error as error:
        # A table or column that is gone is a plain SQLITE_ERROR, and text that is not UTF-8 has no code.
        if is_damage(error) or getattr(error, "sqlite_errorname", "SQLITE_ERROR") == "SQLITE_ERROR":
            return StoreHealth("damaged")
        raise


def _examine(connection: sqlite3.Connection) -> StoreHealth:
    tables = sorted(
        name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
    )
    if not tables:
        return StoreHealth("blank")
    stamps = connection.execute("SELECT version_num FROM alembic_version").fetchall()
    if len(stamps) != 1:
        return StoreHealth("damaged")
    if stamps[0][0] not in revisions():
        return StoreHealth("newer")
    is_current = stamps[0][0] == revisions()[0]
    if connection.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
        return StoreHealth("damaged")
    if is_current and not _rows_are_readable(connection):
        return StoreHealth("damaged")
    (players,) = connection.execute("SELECT count(*) FROM players").fetchone()
    return StoreHealth("current" if is_current else "older", players, _fingerprint(connection, tables))


def _rows_are_readable(connection: sqlite3.Connection) -> bool:
    """SQLite checks its pages, and not what a row holds."""
    for table in metadata.sorted_tables:
        columns = ", ".join(f"[{column.name}]" for column in table.columns)
        broken = [
            f"NOT json_valid(ifnull([{c.name}], 'null'))" for c in table.columns if isinstance(c.type, JSON)
        ]
        if connection.execute(
            f"SELECT {columns} FROM {table.name} WHERE {' OR '.join(broken) or 0}"
        ).fetchone():
            return False
    return True


def _fingerprint(connection: sqlite3.Connection, tables: list[str]) -> str:
    digest = hashlib.sha256()
    for table in tables:
        if table not in _NOT_PROGRESS:
            rows = sorted(map(repr, connection.execute(f"SELECT * FROM [{table}]")))
            digest.update(repr((table, rows)).encode())
    return digest.hexdigest()
