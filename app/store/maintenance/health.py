"""Look at a store's file without changing it."""

import contextlib
import hashlib
import sqlite3
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from sqlalchemy import JSON

from app.store.database import is_damage, revisions
from app.store.tables import metadata

# Sending, pruning and a change of content are not progress.
_NOT_PROGRESS = ("outbox", "strays", "contents", "ledger")
_ROWS_AT_A_GLANCE, _ALL_ROWS = 1000, -1
_STEPS_BETWEEN_LOOKS_AT_STOP = 200_000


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
def reading(file: Path, stop: threading.Event | None = None) -> Iterator[sqlite3.Connection]:
    """Once `stop` is set, a long statement raises sqlite3.Error."""
    with contextlib.closing(sqlite3.connect(_address(file), uri=True, isolation_level=None)) as connection:
        if stop:
            connection.set_progress_handler(stop.is_set, _STEPS_BETWEEN_LOOKS_AT_STOP)
        yield connection


def _address(file: Path) -> str:
    # A writer would fold a crash's journal into the file; a reader would leave a new journal behind.
    mode = "ro" if beside(file, "-wal").exists() else "rw"
    return f"file:{quote(bytes(file), safe='')}?mode={mode}"


def examine(file: Path) -> StoreHealth:
    """Raises sqlite3.Error or OSError if the file is out of reach, which is not damage."""
    return _look(file, _examine)


def check(file: Path, *, stop: threading.Event | None = None) -> StoreHealth:
    """As `examine`, without the fingerprint."""
    return _look(file, partial(_check, pragma="integrity_check"), stop)


def check_pages(file: Path) -> StoreHealth:
    """As `check`, but several times quicker, since it does not match each index to its table."""
    return _look(file, partial(_check, pragma="quick_check"))


def glance(file: Path) -> StoreHealth:
    """As `check`, from the first rows of each table. It counts no players."""
    return _look(file, partial(_read_rows, most=_ROWS_AT_A_GLANCE))


def has_same_progress(file: Path, other: Path, stop: threading.Event | None = None) -> bool:
    """Whether their fingerprints would be equal. False too if either cannot be read."""
    with contextlib.suppress(sqlite3.Error, UnicodeDecodeError), reading(file, stop) as connection:
        connection.execute("ATTACH ? AS other", (_address(other),))
        connection.execute("BEGIN")
        return not any(
            _differs(connection, table) for table in _tables(connection) if table not in _NOT_PROGRESS
        )
    return False


def _differs(connection: sqlite3.Connection, table: str) -> bool:
    columns = [name for _, name, *_ in connection.execute(f"PRAGMA main.table_info([{table}])")]
    alike = " AND ".join(f"a.[{column}] IS b.[{column}]" for column in columns)
    counts = f"(SELECT count(*) FROM main.[{table}]) != (SELECT count(*) FROM other.[{table}])"
    changed = (
        f"SELECT 1 FROM main.[{table}] a WHERE NOT EXISTS (SELECT 1 FROM other.[{table}] b WHERE {alike})"
    )
    return bool(connection.execute(f"SELECT 1 WHERE {counts} OR EXISTS ({changed})").fetchone())


def _look(
    file: Path, how: Callable[[sqlite3.Connection], StoreHealth], stop: threading.Event | None = None
) -> StoreHealth:
    if not file.exists():
        return StoreHealth("missing")
    if file.is_file() and not file.stat().st_size:
        return StoreHealth("blank")  # SQLite would delete the journal beside it.
    try:
        with reading(file, stop) as connection:
            connection.execute("BEGIN")
            return how(connection)
    except UnicodeDecodeError:
        return StoreHealth("damaged")
    except sqlite3.Error as error:
        # A table or column that is gone is a plain SQLITE_ERROR, and text that is not UTF-8 has no code.
        if is_damage(error) or getattr(error, "sqlite_errorname", "SQLITE_ERROR") == "SQLITE_ERROR":
            return StoreHealth("damaged")
        raise


def _examine(connection: sqlite3.Connection) -> StoreHealth:
    health = _check(connection, "integrity_check")
    return replace(health, fingerprint=_fingerprint(connection)) if health.is_good else health


def _check(connection: sqlite3.Connection, pragma: str) -> StoreHealth:
    health = _read_rows(connection, _ALL_ROWS)
    if not health.is_good:
        return health
    if connection.execute(f"PRAGMA {pragma}(1)").fetchone() != ("ok",):
        return StoreHealth("damaged")
    return replace(health, players=connection.execute("SELECT count(*) FROM players").fetchone()[0])


def _tables(connection: sqlite3.Connection) -> list[str]:
    return sorted(
        name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
    )


def _read_rows(connection: sqlite3.Connection, most: int) -> StoreHealth:
    if not _tables(connection):
        return StoreHealth("blank")
    stamps = connection.execute("SELECT version_num FROM alembic_version").fetchall()
    if len(stamps) != 1:
        return StoreHealth("damaged")
    if stamps[0][0] not in revisions():
        return StoreHealth("newer")
    if stamps[0][0] != revisions()[0]:
        return StoreHealth("older")
    return StoreHealth("current" if _rows_are_readable(connection, most) else "damaged")


def _rows_are_readable(connection: sqlite3.Connection, most: int) -> bool:
    """SQLite checks its pages, and not what a row holds."""
    for table in metadata.sorted_tables:
        columns = ", ".join(f"[{column.name}]" for column in table.columns)
        broken = [
            f"NOT json_valid(ifnull([{c.name}], 'null'))" for c in table.columns if isinstance(c.type, JSON)
        ]
        rows = f"SELECT {columns} FROM {table.name} LIMIT {most}"
        if connection.execute(f"SELECT 1 FROM ({rows}) WHERE {' OR '.join(broken) or 0}").fetchone():
            return False
    return True


def _fingerprint(connection: sqlite3.Connection) -> str:
    digest = hashlib.sha256()
    for table in _tables(connection):
        if table not in _NOT_PROGRESS:
            rows = sorted(map(repr, connection.execute(f"SELECT * FROM [{table}]")))
            digest.update(repr((table, rows)).encode())
    return digest.hexdigest()
