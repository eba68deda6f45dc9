"""Take charge of the store for one run: lock it, check it, back it up and trim it."""

import contextlib
import logging
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path

from app.config import DataSettings, Settings
from app.store.database import NEWER, Database, StoreError, cause_of, store_file, store_url
from app.store.maintenance import backups, pruning
from app.store.maintenance import restore as store_restore
from app.store.maintenance.background_check import checking, damage_note
from app.store.maintenance.backups import FILE_TROUBLE
from app.store.maintenance.health import StoreHealth, check, glance
from app.store.maintenance.lock import locked
from app.toml_files import InputError

logger = logging.getLogger(__name__)
BIG_STORE_BYTES = 8_000_000  # A smaller one is checked and backed up in about half a second.


@contextlib.contextmanager
def open_store(
    settings: Settings, data_dir: Path, *, on_damage: Callable[[], None] | None = None
) -> Iterator[Database]:
    """Raises InputError, also in place of a StoreError that the caller lets through.

    With `on_damage`, a big store is checked and backed up while it is in use. If it is damaged, that is
    called from another thread; the caller should then close the store and open it again, which recovers.
    """
    database_url, data = settings.server.database_url.get_secret_value(), settings.data
    store, url = store_file(database_url, data_dir), store_url(database_url, data_dir)
    with locked(data_dir, store), contextlib.ExitStack() as stack:
        is_checked = store is not None and _prepare(
            url, store, data_dir, data, may_wait=on_damage is not None
        )
        database = stack.enter_context(contextlib.closing(Database(url, checks_file=store is None)))
        try:
            with (
                checking(store, data.backups, on_damage)
                if store and on_damage and not is_checked
                else contextlib.nullcontext()
            ):
                yield database
        except StoreError as error:
            raise InputError(f"Progress cannot be saved: {error}.") from None


@contextlib.contextmanager
def prepared_store(database_url: str, data_dir: Path, data: DataSettings) -> Iterator[str]:
    """As `open_store`, for a caller that opens the URL itself."""
    store, url = store_file(database_url, data_dir), store_url(database_url, data_dir)
    with locked(data_dir, store):
        if store:
            _prepare(url, store, data_dir, data, may_wait=False)
        yield url


def _prepare(url: str, store: Path, data_dir: Path, data: DataSettings, *, may_wait: bool) -> bool:
    """False if the whole check and the start's backup are still to be done, as `may_wait` allows."""
    if may_wait and _opens_unchecked(store, data.backups):
        _trim(url, store, data)
        return False
    try:
        health = _sound(store, data_dir)
        damage_note(store).unlink(missing_ok=True)
    except FILE_TROUBLE as error:
        raise InputError(f"The store at {store} cannot be opened: {cause_of(error)}.") from None
    back_up_at_start(store, health, data.backups)
    if health.is_good:
        _trim(url, store, data)
    return True


def _opens_unchecked(store: Path, keep: int) -> bool:
    """True for a big store that looks sound and, if it must be upgraded, is now backed up."""
    with contextlib.suppress(*FILE_TROUBLE):  # The whole check meets the same trouble, and explains it.
        if store.stat().st_size > BIG_STORE_BYTES and not damage_note(store).exists():
            health = glance(store)
            if health.state == "older":
                logger.info(
                    "This release upgrades the store, after a backup. That takes a few seconds, once."
                )
                backups.make_if_changed(store, health, "upgrade", keep, hurried=True)
            return health.is_good
    return False


def compact(store: Path) -> None:
    """Give the room of deleted rows back to the disk, and leave no trace of them. Raises sqlite3.Error."""
    with contextlib.closing(sqlite3.connect(store, isolation_level=None)) as connection:
        connection.execute("VACUUM")
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _sound(store: Path, data_dir: Path) -> StoreHealth:
    health = check(store)
    if health.state == "newer":
        raise StoreError(NEWER)
    # An empty file is a first start that was cut short, unless there has been progress to back up.
    if health.state == "damaged" or (health.state == "blank" and backups.listed(store)):
        store_restore.recover(store, data_dir)
        return check(store)
    if health.state == "missing" and backups.listed(store):
        logger.warning(
            "The store %s is gone, so the game starts afresh. To go back, quit and run `chatkeep restore`.",
            store,
        )
    return health


def back_up_at_start(store: Path, health: StoreHealth, keep: int) -> None:
    try:
        if health.state == "older":
            backups.make_if_changed(store, health, "upgrade", keep)
        elif health.players:
            backups.make_if_changed(store, health, "start", keep)
    except FILE_TROUBLE as error:
        trouble = f"No backup could be made in {backups.folder_of(store)}: {cause_of(error)}."
        if health.state == "older":
            raise InputError(f"{trouble} This release must upgrade the store, and needs one first.") from None
        logger.warning("%s The game starts without one.", trouble)


def _trim(url: str, store: Path, data: DataSettings) -> None:
    with contextlib.suppress(*FILE_TROUBLE):  # It needs some room itself, and the game can do without.
        with contextlib.closing(Database(url, checks_file=False)) as database:
            database.run_now(pruning.prune, data.log_megabytes)
            database.run_now(pruning.prune_contents)
            free_pages = database.run_now(lambda c: c.exec_driver_sql("PRAGMA freelist_count").scalar_one())
            pages = database.run_now(lambda c: c.exec_driver_sql("PRAGMA page_count").scalar_one())
        if free_pages > pages / 4:
            compact(store)
