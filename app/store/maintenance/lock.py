"""One copy of the game for each store. It is SQLite's own file lock, so it ends with its process."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from app.store.database import FILE_NAME, cause_of, is_damage, make_folder
from app.toml_files import InputError

WAIT_SECONDS = 2.0  # for a copy that is just quitting


class InUseError(InputError):
    """Another copy holds the lock."""


@contextlib.contextmanager
def locked(data_dir: Path, store: Path | None, *, wait: bool = True) -> Iterator[None]:
    """Hold the data folder, and the store's file if it lies elsewhere. Raises InputError."""
    make_folder(data_dir)
    files = {file.with_suffix(".lock").resolve() for file in (data_dir / FILE_NAME, store) if file}
    with contextlib.ExitStack() as stack:
        for file in sorted(files):
            try:
                stack.callback(_acquire(file, WAIT_SECONDS if wait else 0).close)
            except (sqlite3.Error, OSError) as error:
                if getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY":
                    raise InUseError(
                        f"Chatkeep is already running with the data in {file.parent}. Close that copy first."
                    ) from None
                raise InputError(f"The folder {file.parent} cannot be used: {cause_of(error)}.") from None
        yield


def _acquire(file: Path, seconds: float) -> sqlite3.Connection:
    try:
        return _begin(file, seconds)
    except sqlite3.Error as error:
        if not is_damage(error):
            raise
    file.write_bytes(b"")
    return _begin(file, seconds)


def _begin(file: Path, seconds: float) -> sqlite3.Connection:
    connection = sqlite3.connect(file, timeout=seconds, isolation_level=None, check_same_thread=False)
    try:
        # With no journal nothing is ever written, so a full disk can be locked too.
        connection.execute("PRAGMA journal_mode = OFF")
        connection.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error:
        connection.close()
        raise
    return connection
