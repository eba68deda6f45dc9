"""How each kind of database is connected to, for writing and for reading."""

from typing import Any

from sqlalchemy import URL, Connection, Engine, StaticPool, create_engine, event

from app.toml_files import InputError

_PRAGMAS = ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "journal_size_limit = 8000000")
# A paused process must not keep its locks, and a database that has gone must not keep a thread.
_POSTGRES_LIMITS = "SET idle_in_transaction_session_timeout = '5s'; SET lock_timeout = '20s'"
_POSTGRES_SOCKET = {"connect_timeout": "5", "tcp_user_timeout": "10000", "keepalives_idle": "10"}


def is_file(url: URL) -> bool:
    return url.get_backend_name() == "sqlite" and not url.query and url.database not in (None, "", ":memory:")


def with_driver(url: URL) -> URL:
    """Hosting companies hand out postgres:// addresses."""
    if "@" in (url.host or ""):  # The end of the password, which an error about the host would show.
        raise InputError("server.database_url: write each @ in the password as %40.")
    if url.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
        return url.set(drivername="postgresql+psycopg", query={**_POSTGRES_SOCKET, **url.query})
    return url


def _postgres_engine(url: URL, threads: int) -> Engine:
    engine = create_engine(url, pool_pre_ping=True, pool_size=threads)

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        connection.execute(_POSTGRES_LIMITS)
        connection.commit()

    return engine


def write_engine(url: URL, threads: int) -> Engine:
    url = with_driver(url)
    if url.get_backend_name() == "postgresql":
        return _postgres_engine(url, threads)
    if url.get_backend_name() != "sqlite":
        raise ValueError("only SQLite and PostgreSQL")
    engine = create_engine(url, poolclass=StaticPool, connect_args={"check_same_thread": False})

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        connection.isolation_level = None
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def lock_at_once(connection: Connection) -> None:
        # SQLite has no FOR UPDATE, and a read that later writes can fail without waiting.
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    return engine


def read_engine(url: URL, threads: int) -> Engine | None:
    """Its connections refuse to write. None for a store in memory, which only one connection can reach."""
    if url.get_backend_name() == "postgresql":
        return _postgres_engine(url, threads).execution_options(
            postgresql_readonly=True, isolation_level="REPEATABLE READ"
        )
    if not is_file(url):
        return None
    engine = create_engine(url, pool_size=threads)

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        connection.isolation_level = None
        connection.execute("PRAGMA query_only = ON")

    @event.listens_for(engine, "begin")
    def see_one_moment(connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN")

    return engine
