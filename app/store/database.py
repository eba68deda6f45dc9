"""Open the store, bring it up to date, and run its work off the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from alembic.util import CommandError
from sqlalchemy import URL, Connection, Engine, StaticPool, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, SQLAlchemyError

from app.toml_files import InputError

P = ParamSpec("P")
T = TypeVar("T")

FILE_NAME = "chatkeep.db"
THROW_AWAY = "sqlite://"
_DAMAGE_CODES = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
_DAMAGED = "the file is damaged. Put a backup in its place, or move it away to start afresh"


class StoreError(Exception):
    """A transaction failed and changed nothing."""


def store_url(database_url: str, data_dir: Path) -> str:
    if database_url:
        return database_url
    try:
        data_dir.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"The data folder {data_dir} cannot be made: {error.strerror}.") from None
    return URL.create("sqlite", database=str(data_dir / FILE_NAME)).render_as_string()


class Database:
    """One thread does all the work, so transactions commit, and answer, in the order they were asked for."""

    def __init__(self, url: str) -> None:
        """Raises InputError if the store cannot be opened, is damaged, or comes from a newer release."""
        try:
            self._engine = _engine(make_url(url))
        except (ArgumentError, ImportError, ValueError):
            raise InputError("server.database_url: no installed database driver understands it.") from None
        where = self._engine.url.database if self._engine.name == "sqlite" else "server.database_url"
        try:
            with self._engine.begin() as connection:
                _check_file(connection)
                _migrate(connection)
        except (SQLAlchemyError, CommandError, StoreError) as error:
            self._engine.dispose()
            raise InputError(f"The store at {where} cannot be opened: {_cause(error)}.") from None
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="store")

    async def run(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Call `work(connection, ...)` in one transaction, which any exception rolls back."""

        def transact() -> T:
            try:
                with self._engine.begin() as connection:
                    return work(connection, *args, **kwargs)
            except SQLAlchemyError as error:
                raise StoreError(_cause(error)) from None

        return await asyncio.get_running_loop().run_in_executor(self._thread, transact)

    def close(self) -> None:
        self._thread.shutdown()
        self._engine.dispose()


def _cause(error: Exception) -> str:
    if not isinstance(error, SQLAlchemyError):
        return str(error)
    if getattr(getattr(error, "orig", None), "sqlite_errorname", "").startswith(_DAMAGE_CODES):
        return _DAMAGED
    # SQLAlchemy's own text holds the statement and its values.
    return str(error.orig if isinstance(error, DBAPIError) else type(error).__name__).strip()


def _engine(url: URL) -> Engine:
    if url.get_backend_name() != "sqlite":
        return create_engine(url, pool_pre_ping=True)
    engine = create_engine(url, poolclass=StaticPool, connect_args={"check_same_thread": False})

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        connection.isolation_level = None
        for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def lock_at_once(connection: Connection) -> None:
        # SQLite has no FOR UPDATE, and a read that later writes can fail without waiting.
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    return engine


def _check_file(connection: Connection) -> None:
    """Damage is refused now, before a write can make it worse."""
    if (
        connection.engine.name == "sqlite"
        and connection.exec_driver_sql("PRAGMA quick_check").scalar() != "ok"
    ):
        raise StoreError(_DAMAGED)


def _migrate(connection: Connection) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    stored = MigrationContext.configure(connection).get_current_revision()
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    if stored is not None and stored not in known:
        raise StoreError("it comes from a newer Chatkeep. Update Chatkeep to open it")
    command.upgrade(config, "head")
