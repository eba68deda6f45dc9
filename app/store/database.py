"""Open the store, bring it up to date, and run its work off the event loop."""

import asyncio
import contextlib
import errno
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Concatenate, ParamSpec, Protocol, TypeVar

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from alembic.util import CommandError
from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, make_url
from sqlalchemy.exc import ArgumentError, DataError, DBAPIError, IntegrityError, SQLAlchemyError

from app.store.engines import is_file, read_engine, with_driver, write_engine
from app.toml_files import InputError

P = ParamSpec("P")
T = TypeVar("T")
W = TypeVar("W")
_UNSYNCED: set[object] = set()
_READS: dict[object, str] = {}  # the kind of each

FILE_NAME = "chatkeep.db"
THROW_AWAY = "sqlite://"
MIGRATIONS = Path(__file__).with_name("migrations")
_DAMAGE_CODES = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
_DAMAGED = "the file is damaged. Start Chatkeep again, and it carries on from the newest good backup"
_FULL = "the disk is full. Make some room on it"
NEWER = "it comes from a newer Chatkeep. Update Chatkeep to open it"
_READERS, MOST_READS_WAITING = 2, 500  # of each kind
_MIGRATION_LOCK = 0x6B656570
_POSTGRES_DISK_FULL = "53100"
_DEADLOCK, _DEADLOCK_TRIES = "40P01", 3


class StoreError(Exception):
    """A transaction failed. It changed nothing, unless the connection broke as it committed."""


class StoreRefusedError(StoreError):
    """The values do not fit, so trying again would fail again."""


class StoreFullError(StoreError):
    """It failed for lack of room."""


class StoreBusyError(StoreError):
    """A read was refused, and not tried."""

    def __init__(self) -> None:
        super().__init__("too many reads are waiting")


class Store(Protocol):
    async def run(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Call `work(connection, ...)` in one transaction, which any exception rolls back."""


def unsynced(work: W) -> W:
    """Marks work whose commit to SQLite does not wait for the disk.

    It survives a crash. A power cut can undo it, until any other commit has followed.
    """
    _UNSYNCED.add(work)
    return work


def quick_read(work: W) -> W:
    """Marks work that only reads a few rows. It runs beside the writes, and sees what they have committed."""
    _READS[work] = "quick"
    return work


def slow_read(work: W) -> W:
    """As `quick_read`, for work that may pass over many rows. It holds up no quick one."""
    _READS[work] = "slow"
    return work


def is_read(work: object) -> bool:
    return work in _READS


def store_url(database_url: str, data_dir: Path) -> str:
    if database_url:
        return database_url
    make_folder(data_dir)
    return file_url(data_dir / FILE_NAME)


def file_url(file: Path) -> str:
    return URL.create("sqlite", database=str(file)).render_as_string()


def store_file(database_url: str, data_dir: Path) -> Path | None:
    """None if the store is not a SQLite file."""
    if not database_url:
        return data_dir / FILE_NAME
    try:
        url = make_url(database_url)
    except (ArgumentError, ValueError):
        return None
    return Path(url.database) if url.database and is_file(url) else None


def make_folder(data_dir: Path) -> None:
    try:
        data_dir.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"The data folder {data_dir} cannot be made: {error.strerror}.") from None


class Database:
    """With one thread, as SQLite always has, transactions commit and answer in the order they were asked.

    Work that is marked as a read has threads and connections of its own.
    """

    def __init__(self, url: str, *, threads: int = 1, checks_file: bool = True) -> None:
        """Raises InputError if the store cannot be opened, is damaged, or comes from a newer release."""
        try:
            self._engine = write_engine(make_url(url), threads)
        except (ArgumentError, ImportError, ValueError):
            raise InputError("server.database_url: no installed database driver understands it.") from None
        where = self._engine.url.database if self._engine.name == "sqlite" else "server.database_url"
        try:
            with self._engine.begin() as connection:
                if checks_file:
                    _check_file(connection)
                _migrate(connection)
        except (SQLAlchemyError, CommandError, StoreError) as error:
            self._engine.dispose()
            raise InputError(f"The store at {where} cannot be opened: {cause_of(error)}.") from None
        self._thread = ThreadPoolExecutor(1 if self._engine.name == "sqlite" else threads, "store")
        self._read_engine = read_engine(self._engine.url, 2 * _READERS)
        self._readers = {kind: ThreadPoolExecutor(_READERS, f"{kind} reads") for kind in ("quick", "slow")}
        self._places = {kind: threading.Semaphore(MOST_READS_WAITING) for kind in self._readers}

    async def run(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Call `work(connection, ...)` in one transaction, which any exception rolls back."""
        return await asyncio.wrap_future(self._submit(work, *args, **kwargs))

    def run_now(self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """As `run`, for a caller that may block."""
        return self._submit(work, *args, **kwargs).result()

    def _submit(
        self, work: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> Future[T]:
        if self._read_engine is None or not is_read(work):
            return self._thread.submit(self._transact, work, *args, **kwargs)
        places = self._places[_READS[work]]
        if not places.acquire(blocking=False):
            raise StoreBusyError
        reading = self._readers[_READS[work]].submit(_read, self._read_engine, work, *args, **kwargs)
        reading.add_done_callback(lambda _: places.release())
        return reading

    def _transact(
        self, work: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        tries = 0
        while True:
            try:
                with self._syncing(work not in _UNSYNCED), self._engine.begin() as connection:
                    return work(connection, *args, **kwargs)
            except (DataError, IntegrityError, OverflowError) as error:
                raise StoreRefusedError(cause_of(error)) from None
            except SQLAlchemyError as error:
                tries, cause = tries + 1, cause_of(error)
                if _code(error) != _DEADLOCK or tries == _DEADLOCK_TRIES:
                    raise (StoreFullError if cause == _FULL else StoreError)(cause) from None

    @contextlib.contextmanager
    def _syncing(self, wanted: bool) -> Iterator[None]:
        if wanted or not is_file(self._engine.url):
            yield
            return
        with contextlib.closing(self._engine.raw_connection()) as connection:
            connection.cursor().execute("PRAGMA synchronous = NORMAL")
            try:
                yield
            finally:
                connection.cursor().execute("PRAGMA synchronous = FULL")

    def close(self) -> None:
        for readers in self._readers.values():
            readers.shutdown(cancel_futures=True)
        if self._read_engine:
            self._read_engine.dispose()
        # Last, since SQLite's last connection folds the journal into the file.
        self._thread.shutdown()
        self._engine.dispose()


def _read(
    engine: Engine, work: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs
) -> T:
    try:
        with engine.begin() as connection:
            return work(connection, *args, **kwargs)
    except SQLAlchemyError as error:
        raise StoreError(cause_of(error)) from None


def probe(url: str) -> str | None:
    """A store's revision, read without changing it. Raises StoreError, which shows no part of the URL."""
    try:
        engine = create_engine(with_driver(make_url(url)), poolclass=NullPool)
    except (ArgumentError, ImportError, ValueError):
        raise StoreError("no installed database driver understands it") from None
    try:
        with engine.connect() as connection:
            stored = MigrationContext.configure(connection).get_current_revision()
    except (SQLAlchemyError, CommandError):
        raise StoreError("the database does not answer, or refuses the login") from None
    if stored is not None and stored not in revisions():
        raise StoreError(NEWER)
    return stored


def _code(error: BaseException) -> str:
    cause = getattr(error, "orig", error)
    return str(getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None) or "")


def is_damage(error: BaseException) -> bool:
    return _code(error).startswith(_DAMAGE_CODES)


def cause_of(error: Exception) -> str:
    """Why a store or a file failed, in words that are safe to show."""
    code = _code(error)
    if is_damage(error):
        return _DAMAGED
    if code in ("SQLITE_FULL", _POSTGRES_DISK_FULL) or getattr(error, "errno", None) == errno.ENOSPC:
        return _FULL
    if code.startswith("SQLITE_IOERR"):
        return "the disk failed to read or write. Check that it is connected and has room"
    if code.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY")):
        return "the file cannot be opened for writing. Check that its folder exists and is not read-only"
    if isinstance(error, OSError):
        return error.strerror or type(error).__name__
    if not isinstance(error, SQLAlchemyError):
        return str(error)
    # SQLAlchemy's own text holds the statement and its values.
    text = str(error.orig if isinstance(error, DBAPIError) else type(error).__name__)
    return text.strip().partition("\n")[0]


def _check_file(connection: Connection) -> None:
    """Damage is refused now, before a write can make it worse."""
    if (
        connection.engine.name == "sqlite"
        and connection.exec_driver_sql("PRAGMA quick_check").scalar() != "ok"
    ):
        raise StoreError(_DAMAGED)


def _alembic() -> Config:
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


@cache
def revisions() -> tuple[str, ...]:
    """Those that this release knows, newest first."""
    return tuple(script.revision for script in ScriptDirectory.from_config(_alembic()).walk_revisions())


def _migrate(connection: Connection) -> None:
    if connection.engine.name == "postgresql":
        # Servers start together, and loading the migrations can be slow.
        connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '60s'")
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
    stored = MigrationContext.configure(connection).get_current_revision()
    if stored is not None and stored not in revisions():
        raise StoreError(NEWER)
    config = _alembic()
    config.attributes["connection"] = connection
    command.upgrade(config, "head")
