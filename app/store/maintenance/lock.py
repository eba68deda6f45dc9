"""One copy of the game for each store. The lock is the system's own, so it ends with its process."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from app.store.database import FILE_NAME, cause_of, make_folder
from app.toml_files import InputError

WAIT_SECONDS = 2.0  # for a copy that is just quitting


class InUseError(InputError):
    """Another copy holds the lock."""


@contextlib.contextmanager
def locked(data_dir: Path, store: Path | None, *, wait: bool = True) -> Iterator[None]:
    """Hold the data folder, and the store's file if it lies elsewhere. Raises InputError."""
    make_folder(data_dir)
    seconds = WAIT_SECONDS if wait else 0
    files = {file.with_suffix(".lock").resolve() for file in (data_dir / FILE_NAME, store) if file}
    with contextlib.ExitStack() as stack:
        for file in sorted(files):
            try:
                stack.enter_context(
                    FileLock(file.with_suffix(".in-use"), seconds, thread_local=False, fallback_to_soft=False)
                )
                stack.enter_context(_first_release_locked_out(file, seconds))
            except Timeout:
                raise InUseError(
                    f"Chatkeep is already running with the data in {file.parent}. Close that copy first."
                ) from None
            except (sqlite3.Error, OSError) as error:
                raise InputError(f"The folder {file.parent} cannot be used: {cause_of(error)}.") from None
        yield


@contextlib.contextmanager
def _first_release_locked_out(file: Path, seconds: float) -> Iterator[None]:
    """That release takes SQLite's lock on `file`, and knows no other. Raises Timeout if it is running."""
    with contextlib.closing(sqlite3.connect(file, seconds, check_same_thread=False)) as connection:
        try:
            # With no journal nothing is ever written, so a full disk can be locked too.
            connection.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            # Any other fault is rubbish in the file, which a running copy would have cleared.
            if error.sqlite_errorname == "SQLITE_BUSY":
                raise Timeout(str(file)) from None
        yield
